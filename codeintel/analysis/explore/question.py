"""What a question holds: places, quoted text, names and ordinary words."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Self

import attrs

from codeintel.analysis.explore.words import FILLERS, split, stem
from codeintel.model.errors import QueryError
from codeintel.query.languages import language_of
from codeintel.query.pattern import check_text

MOST_WORDS = 24
MOST_NAMES = 8
MOST_QUOTES = 4
_LONGEST_PIECE = 120

# The line follows as in Python's traces, C#'s, PHP's two kinds, and everyone else's.
_PLACE = re.compile(
    r"""(?:(?P<package>(?<![\w.$])(?:[a-z_]\w*+\.)++)[\w$]++\.[\w$<>]++\()?
    (?P<path>(?<![\w.@+~/\\-])[\w.@+~/\\-]++)
    (?:(?:",\ line\ |:line\ |\ on\ line\ |\((?=\d+[,)])|\#L|:)(?P<line>\d{1,9})(?::\d+)?)?""",
    re.VERBOSE,
)
_FRAME = re.compile(r'\s*(?:at |from |File "|#\d+ |\S+:\d+(?::in | \+0x|\s*$))')
_BANNER = re.compile(
    r"Traceback \(most recent call last\)|Exception in thread \S+|goroutine \d+ \[.*|[Ss]tack \w*trace:"
)
_QUOTE = re.compile(r"""(?<!\w)(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|\u201c([^\u201c\u201d\n]+)\u201d)(?!\w)""")
_MESSAGE = re.compile(r"(?m)^\W*[\w.$]*(?:Error|Exception|panic): (.+)")
_NAME = re.compile(r"[^\W\d]\w*+(?:(?:\.|::|->|#|\\)[^\W\d]\w*+)*+(?:\(\))?")
_IN_CODE = re.compile(r"[_.:>#\\(]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")


@attrs.frozen
class Pointer:
    """A path, as a person or a stack trace gives it."""

    path: str
    line: int | None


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
    """Of a stack trace, the innermost frame comes first."""
    is_name: bool
    """Whether it is one name, and nothing else."""
    left_out: tuple[str, ...]
    """What there was no room for."""

    @classmethod
    def of(cls, text: str) -> Self:
        text = text.removeprefix("\ufeff").strip()
        check_text(text, "The question")
        pointers: list[Pointer] = []
        prose, frames = [], []
        for line in _BANNER.sub("", text).splitlines():
            found, rest = _pointers(line)
            pointers += found
            if _FRAME.match(line) and any(pointer.line for pointer in found):
                frames.append(re.sub(r"^\s*(?:at|from|File)\b", "", rest))
            else:
                prose.append(rest)
        if "most recent call last" in text or re.search(r'(?m)^\s*File "', text):
            pointers.reverse()
        said = "\n".join(prose)
        quoted = [match[match.lastindex or 0].strip() for match in _QUOTE.finditer(said)]
        is_name = bool(_NAME.fullmatch(said.strip("`'\"? "))) and not pointers
        names = _once(_names(said, quoted, is_name), key=lambda name: name.text)
        phrases = [*(q for q in quoted if not _NAME.fullmatch(q)), *map(str.strip, _MESSAGE.findall(said))]
        quotes = _once(phrase[:_LONGEST_PIECE] for phrase in phrases if len(phrase) > 2)
        words = _once(_words(said) or _words(" ".join(frames)) or ([] if pointers else split(said)), key=stem)
        if not (words or quotes or pointers):
            raise QueryError("The question has no word, name, path or quoted text to look for.")
        left_out = [*words[MOST_WORDS:], *(name.text for name in names[MOST_NAMES:]), *quotes[MOST_QUOTES:]]
        return cls(
            words[:MOST_WORDS], names[:MOST_NAMES], quotes[:MOST_QUOTES], _once(pointers), is_name, tuple(left_out)
        )


def _pointers(line: str) -> tuple[list[Pointer], str]:
    """A line's paths, and the rest of it. A path with no line may be a name too, as `response.json` is, so it stays."""
    found = []

    def take(match: re.Match[str]) -> str:
        path = match["path"].replace("\\", "/").rstrip(".")
        if not (language_of(path) or re.search(r"/.*\w\.\w+$", path)):
            return match[0]
        folder = (match["package"] or "").replace(".", "/")
        found.append(Pointer(folder + path, int(match["line"]) if match["line"] else None))
        return " " if match["line"] else path.rpartition("/")[2].rpartition(".")[0] if "/" in path else match[0]

    rest = _PLACE.sub(take, line)
    return found, rest


def _names(text: str, quoted: list[str], is_name: bool) -> list[Name]:
    found = []
    for match in _NAME.finditer(text):
        *owners, last = re.findall(r"\w+", match[0])
        is_sure = is_name or match[0] in quoted or bool(_IN_CODE.search(match[0]))
        is_file = owners and language_of(match[0])
        if 1 < len(last) <= _LONGEST_PIECE and not is_file and (is_sure or (last[0].isupper() and _words(last))):
            found.append(Name(last, "".join(owners[-1:]), is_sure))
    return sorted(found, key=lambda name: not name.is_sure)


def _words(text: str) -> list[str]:
    tokens = (split(token) for token in re.findall(r"\w+", re.sub(r"(?<=\w)['\u2019](?:s|t|re|ve|ll|d)\b", "", text)))
    return [
        word
        for parts in tokens
        for word in parts
        if 1 < len(word) <= _LONGEST_PIECE and (word not in FILLERS or (len(parts) > 1 and len(word) > 2))
    ]


def _once[T](items: Iterable[T], key: Callable[[T], Hashable] = lambda item: item) -> tuple[T, ...]:
    first: dict[Hashable, T] = {}
    for item in items:
        first.setdefault(key(item), item)
    return tuple(first.values())
