"""A pattern as an RE2 regex that matches on every line that the pattern does, and perhaps on more.

It is for Zoekt and Sourcegraph. They see a file's bytes, with its carriage returns and byte order mark, and their
classes and word edges know only ASCII. Both take short cuts for a literal, some of which miss, so a class is given
U+0001 where it would pass for one. It never gets a NUL: a class from there to U+10FFFF is read as a negated one.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import regex

from codeintel.query.pattern import Pattern
from codeintel.query.regexes import Assertion, Cased, Class, Group, Node, Repeat, escape, may_be_empty, render

STRAY_BYTES = r"[\x01\x{FFFD}]+"
"""Bytes that are not UTF-8. Go's regexes read each as U+FFFD; as a literal, that character would be looked for."""
_EDGE = Assertion(r"\b", r"\b")
_ANCHORS = {"^": r"^\x{FEFF}?", "$": r"\r?$"}


def widened(pattern: Pattern, *, sensitive: bool, folds: Callable[[str], bool] = str.isascii) -> str | None:
    """None if a match may be empty, which an index does not report.

    `sensitive` is how the server will match, and needs `keeps_case`. Otherwise, `folds` says of a letter in a literal
    whether the server finds its other forms.
    """
    if may_be_empty(pattern.regex.tree):
        return None

    def character(char: str) -> str:
        if char in "\n\ufffd":
            return r"\r?\n" if char == "\n" else STRAY_BYTES
        if char.isascii():  # With no index, Sourcegraph would look for the T of `t|T` in text that it has made small.
            return escape(char if sensitive else char.lower())
        spelled = char if char.isalnum() else rf"\x{{{ord(char):X}}}"
        return spelled if sensitive or char.lower() == char.upper() or folds(char) else rf"(?i:[{spelled}\x01])"

    def spell(node: Node, exact: bool, counted: bool) -> str:
        """`exact` is whether letter case matters here to the pattern, and `counted` whether this is within a count."""
        match node:
            case str():
                return "".join(map(character, node))
            case Class():
                return _class(node, exact=exact, sensitive=sensitive, multiline=pattern.regex.multiline)
            case Assertion(rust, _):
                return _ANCHORS.get(rust, "")
            case Cased(inner, inner_exact):
                return spell(inner, inner_exact, counted)
            case Repeat(inner, least, suffix):
                # RE2 refuses counts within counts that multiply to over 1,000, and reads {01} as text.
                times = ("+" if least else "*") if counted and "{" in suffix else re.sub(r"\b0+(?=\d)", "", suffix)
                return f"(?:{spell(inner, exact, counted or '{' in suffix)}){times}"
            case Group(branches):
                spelled = (
                    "".join(
                        r"\b" if _is_ascii_edge(nodes, at, exact=exact) else spell(inner, exact, counted)
                        for at, inner in enumerate(nodes)
                    )
                    for nodes in branches
                )
                return f"(?:{'|'.join(spelled)})"

    edge = (_EDGE,) * pattern.word
    return spell(Group(tuple((*edge, *nodes, *edge) for nodes in branches_of(pattern))), pattern.case_sensitive, False)


def branches_of(pattern: Pattern) -> Sequence[tuple[Node, ...]]:
    tree = pattern.regex.tree
    return tree.branches if isinstance(tree, Group) else [(tree,)]


def keeps_case(pattern: Pattern) -> bool:
    """Whether the server may match letter case. It reads `f|F` as one letter, and then looks up only `F`."""

    def keeps(node: Node) -> bool:
        match node:
            case Cased(inner, sensitive):
                return sensitive and keeps(inner)
            case Repeat(inner, _, _):
                return keeps(inner)
            case Group([branch]):
                return all(map(keeps, branch))
            case Group(branches):
                words = {b[0].casefold() for b in branches if len(b) == 1 and isinstance(b[0], str)}
                return len(words) == len(branches)
        return True

    return pattern.case_sensitive and keeps(pattern.regex.tree)


@lru_cache(maxsize=256)
def _class(node: Class, *, exact: bool, sensitive: bool, multiline: bool) -> str:
    """For ASCII, what the matcher takes it for. A class that may hold any other character gets them all."""
    source = f"(?V1{'' if exact else 'i'}-f){render(node, 'python', multiline=multiline)}"
    members = "".join(regex.findall(source, "".join(map(chr, range(1, 128)))))
    codes = {*map(ord, members + "\r" * ("\n" in members) + ("" if sensitive else members.swapcase()))}
    firsts, lasts = (sorted(code for code in codes if code + step not in codes) for step in (-1, 1))
    runs = "".join(rf"\x{a:02x}" + rf"-\x{b:02x}" * (a < b) for a, b in zip(firsts, lasts, strict=True))
    if not node.text.isascii() or re.search(r"\^|\\[^x]", node.text):
        others = r"\x{80}-\x{10FFFF}"
    else:  # These are i, s and k in other forms.
        others = r"\x01" if exact else r"\x01\x{130}\x{131}\x{17F}\x{212A}"
    # Across lines, one character of ours may be a CRLF, or several stray bytes.
    return f"[{runs}{others}]{'+' * multiline}"


def _is_ascii_edge(branch: Sequence[Node], index: int, *, exact: bool) -> bool:
    """A word's edge is one to the server too, if it is beside an ASCII word.

    Beside other text, Zoekt's short cut for a literal between two edges would miss some matches.
    """
    if branch[index] != _EDGE:
        return False
    # Beyond ASCII, k and s have other forms.
    letter = r"\w" if exact else r"[^\WksKS]"
    beside = ((branch[index - 1 : index], rf"\w*{letter}"), (branch[index + 1 : index + 2], rf"{letter}\w*"))
    return any(isinstance(n, str) and re.fullmatch(word, n, re.ASCII) for nodes, word in beside for n in nodes)
