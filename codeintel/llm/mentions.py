"""The places that a model's sentence cites, in the ways that models write them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from codeintel.query.languages import language_of

_RANGE = r"L?(\d{1,12})(?: ?(?:[-\u2013\u2014]|\.\.|to) ?L?(\d{1,12}))?"
# A further number is a line only where it ends a phrase, unlike that of "in a.py:5, 3 times".
_RANGES = rf"(?P<ranges>{_RANGE}(?:(?:,? and|,) ?{_RANGE}(?=[],;)]|\.(?!\d)|$| (?:and|of|in) ))*)"
_AFTER_PATH = re.compile(rf"(?::|: (?=[\d-]+\])|#(?=L)|`?,? (?:at |on )?\(?[Ll]ines? ){_RANGES}")
_BEFORE_PATH = re.compile(rf"\b[Ll]ines? {_RANGES} (?:of|in) [`\[]?")
_PATH_ALONE = re.compile(r"(?<!\S)\[([^\s\[\]:#]+)\]")
_BETWEEN_WORDS = r"[\s\[\]()`'\"*,;]"


class Cited(NamedTuple):
    path: str
    start: int
    end: int


def cited(text: str, shown: Collection[str]) -> list[Cited]:
    """`shown` are the paths that the model has seen. Another one, with no line, is cited at its first."""
    found = [
        Cited(path, int(start), int(end or start))
        for path, ranges in _with_lines(text, shown)
        for start, end in re.findall(_RANGE, ranges)
    ]
    alone = (path for path in _PATH_ALONE.findall(text) if language_of(path) and full_path(path, shown) not in shown)
    return [*found, *(Cited(path, 1, 1) for path in alone)]


def full_path(path: str, shown: Collection[str]) -> str:
    """Models often shorten a path to its end."""
    path = path.removeprefix("./")
    longer = [label for label in shown if label.endswith(f"/{path}")]
    return longer[0] if len(longer) == 1 and path not in shown else path


def _with_lines(text: str, shown: Collection[str]) -> Iterator[tuple[str, str]]:
    # A path may hold spaces and brackets, so one that was shown wins over a shorter word.
    for match in _AFTER_PATH.finditer(text):
        before = text[: match.start()]
        path = max([re.split(_BETWEEN_WORDS, before)[-1], *filter(before.endswith, shown)], key=len)
        is_bracketed = re.search(r"(^|\s)\[[^]]*$", before) and re.search(r"[^\W\d]", path)
        if _is_path(path, shown) or (is_bracketed and "://" not in path):
            yield path, match["ranges"]
    for match in _BEFORE_PATH.finditer(text):
        after = text[match.end() :]
        path = max([re.split(_BETWEEN_WORDS, after)[0].rstrip(".:"), *filter(after.startswith, shown)], key=len)
        if _is_path(path, shown):
            yield path, match["ranges"]


def _is_path(word: str, shown: Collection[str]) -> bool:
    """Unlike the `localhost` of `localhost:8080`, or the start of a slice."""
    return full_path(word, shown) in shown or ("://" not in word and bool("/" in word or language_of(word)))
