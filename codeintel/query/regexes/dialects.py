"""A tree as the same regex for another engine. RE2 cannot say all that a tree does: see `query/re2.py`."""

import re
from typing import Literal

from codeintel.query.regexes.tree import Assertion, Cased, Class, Group, Node, Repeat

Dialect = Literal["rust", "python"]
# The `regex` package pairs these letters as Turkish does; ripgrep does not.
_TURKISH = str.maketrans({a: f"{a}(?<!(?-i:{b}))" for a, b in ("iİ", "İi", "Iı", "ıI")})  # noqa: RUF001


def escape(text: str) -> str:
    """Text as a pattern that matches it, in any dialect and inside a class."""
    return re.sub(r"[\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f]", lambda c: f"\\x{ord(c[0]):02x}", text)


def render(node: Node, dialect: Dialect, *, multiline: bool = False) -> str:
    """The pattern for Rust's regex crate, or for the `regex` package in its V1 mode."""

    def spell(node: Node) -> str:
        match node:
            case str():
                return escape(node) if dialect == "rust" else escape(node).translate(_TURKISH)
            case Class(text):
                return _class(text, dialect, multiline=multiline)
            case Assertion(rust, python):
                return rust if dialect == "rust" else python
            case Repeat(inner, _, suffix):
                return f"(?:{spell(inner)}){suffix}"
            case Group(branches):
                return f"(?:{'|'.join(''.join(map(spell, branch)) for branch in branches)})"
            case Cased(inner, sensitive):
                return f"(?{'-' * sensitive}i:{spell(inner)})"

    return spell(node)


def _class(text: str, dialect: Dialect, *, multiline: bool) -> str:
    # U+FFFD stands for bytes that are not UTF-8, which ripgrep puts in no class.
    never = "" if multiline else r"\r\n\uFFFD"
    # Within another class, or one that it makes of `[^a]|b`, the regex package would negate before it folded case.
    if dialect == "python" and re.search(r"--|&&|~~|.\[\^|\\P", text):
        return rf"[^\x00{never}](?<={text})"
    if dialect == "python" and text.startswith("[^"):
        return f"{text[:-1]}{never}]"
    return f"[{text}--[{never}]]" if never else text
