"""What a question holds: paths, quoted text, names and ordinary words."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Self

import attrs

from codeintel.analysis.explore.traces import Pointer, take_apart
from codeintel.analysis.explore.words import FILLERS, identifiers, split, stem
from codeintel.model.errors import QueryError
from codeintel.query import pattern
from codeintel.query.languages import is_code, language_of

LONGEST = 100_000
"""More than a search text may be, since a stack trace can be long."""
MOST_WORDS = 24
MOST_NAMES = 8
MOST_QUOTES = 4
_LONGEST_PIECE = 120

_QUOTE = re.compile(r"""(?<!\w)(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|\u201c([^\u201c\u201d\n]+)\u201d)(?!\w)""")
_MESSAGE = re.compile(
    r"""^[ \t]*+(?:Caused\ by:\ |Uncaught\ )?
    (?:[\w.$]*(?i:error|exception|panic|fatal|warning)|(?:[a-z_]\w*+\.)++[A-Z]\w*+):\ (.+)""",
    re.MULTILINE | re.VERBOSE,
)
_VALUE = re.compile(rf"{_QUOTE.pattern}|(?<!\w)b'[^'\n]*'|(?<!\S)[^\s\d/\\]*+[\d/\\]\S*|: ")
"""What a program puts into a message as it runs: a quoted value, a number, a path, or a cause after a colon."""
_OPTION = re.compile(r"(?<![\w-])--(\w++(?:-\w++)++)")
_NAME = re.compile(r"[^\W\d]\w*+(?:(?:\.|::|->|#|\\)[^\W\d]\w*+)*+(?:\(\))?")
_IN_CODE = re.compile(r"[_.:>#\\(]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_CONTRACTION = re.compile(r"(?<=\w)['\u2019](?:s|t|re|ve|ll|d)\b")
_NUMBERED = re.compile(r"[A-Za-z]{1,3}\d+")
"""Such as mp3 and IPv6, whose letters say little alone."""


@attrs.frozen
class Name:
    text: str
    """Its last part: `acquire` in `Pool.acquire`."""
    owner: str
    is_sure: bool
    """Whether it is written as only code is. A word with a capital may be a name, or not."""


@attrs.frozen
class Question:
    words: tuple[str, ...]
    """In lower case and in order, one for each stem."""
    names: tuple[Name, ...]
    quotes: tuple[str, ...]
    pointers: tuple[Pointer, ...]
    is_lone: bool
    """Whether it is one name or path, and nothing else."""
    left_out: tuple[str, ...]
    """What there was no room for."""

    @classmethod
    def of(cls, text: str) -> Self:
        text = text.removeprefix("\ufeff").strip()
        _check(text)
        pointers, frames, said = take_apart(text)
        quoted = [match[match.lastindex or 0].strip() for match in _QUOTE.finditer(said)]
        is_lone = bool(_NAME.fullmatch(said.strip("`'\"? "))) or (bool(pointers) and len(text.split()) == 1)
        names = _once(_names(said, set(quoted), is_lone), key=lambda name: name.text)
        phrases = [
            *(quote for quote in quoted if not _NAME.fullmatch(quote)),
            *map(_fixed_part, _MESSAGE.findall(said)),
            *_OPTION.findall(said),
            # A question about a file of settings is often about the code that reads it.
            *(p.path.rpartition("/")[2] for p in pointers if not (is_lone or p.line or is_code(p.path))),
        ]
        quotes = _once(phrase[:_LONGEST_PIECE] for phrase in phrases if len(phrase) > 2)
        words = _once(_words(said) or _words(frames) or ([] if pointers else split(said[:_LONGEST_PIECE])), key=stem)
        if not (words or quotes or pointers):
            raise QueryError("The question has no word, name, path or quoted text to look for.")
        left_out = (*words[MOST_WORDS:], *(name.text for name in names[MOST_NAMES:]), *quotes[MOST_QUOTES:])
        return cls(words[:MOST_WORDS], names[:MOST_NAMES], quotes[:MOST_QUOTES], _once(pointers), is_lone, left_out)


def _check(text: str) -> None:
    if len(text) > LONGEST:
        raise QueryError(f"The question is {len(text):,} characters long; the most is {LONGEST:,}.")
    for start in range(0, len(text) or 1, pattern.LONGEST):
        pattern.check_text(text[start : start + pattern.LONGEST], "The question")


def _fixed_part(message: str) -> str:
    """The longest piece of a message that may be in the source as it is."""
    longest = max(map(str.strip, _VALUE.sub("\n", message).split("\n")), key=len)
    return longest if " " in longest else message.strip()


def _names(text: str, quoted: set[str], is_lone: bool) -> list[Name]:
    found = []
    for match in _NAME.finditer(text):
        *owners, last = identifiers(match[0])
        is_sure = is_lone or match[0] in quoted or bool(_IN_CODE.search(match[0]))
        is_file = owners and language_of(match[0])
        if 1 < len(last) <= _LONGEST_PIECE and not is_file and (is_sure or (last[0].isupper() and _words(last))):
            found.append(Name(last, "".join(owners[-1:]), is_sure))
    return sorted(found, key=lambda name: not name.is_sure)


def _words(text: str) -> list[str]:
    tokens = identifiers(_CONTRACTION.sub("", text))
    return [
        word[:_LONGEST_PIECE]
        for parts in ([token.lower()] if _NUMBERED.fullmatch(token) else split(token) for token in tokens)
        for word in parts
        if len(word) > 1 and (word not in FILLERS or (len(parts) > 1 and len(word) > 2))
    ]


def _once[T](items: Iterable[T], key: Callable[[T], Hashable] = lambda item: item) -> tuple[T, ...]:
    first: dict[Hashable, T] = {}
    for item in items:
        first.setdefault(key(item), item)
    return tuple(first.values())
