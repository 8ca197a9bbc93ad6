"""The one matcher, which has the last word wherever a backend can only nominate files."""

import time
from array import array
from collections.abc import Iterable, Iterator
from itertools import batched, chain, groupby
from operator import itemgetter

import regex

from codeintel.model.code import File, Hit
from codeintel.model.errors import QueryError
from codeintel.model.text import make_hit, split_lines
from codeintel.query.packed import Row
from codeintel.query.pattern import Pattern
from codeintel.query.regexes import render

SECONDS = 2.0
"""For each megabyte, or part of one. Unlike ripgrep's, this engine backtracks."""
_QUICK = 0.005
_Range = tuple[int, int]


class Matcher:
    def __init__(self, pattern: Pattern) -> None:
        source = render(pattern.regex.tree, "python", multiline=pattern.regex.multiline)
        if pattern.word:
            # U+FFFD stands for bytes that are not UTF-8, next to which ripgrep finds no edge of a word.
            source = rf"(?<![\w\uFFFD])(?:{source})(?![\w\uFFFD])"
        # (?-f) is simple case folding, as in ripgrep: ß does not match ss.
        flags = "(?V1m-f)" if pattern.case_sensitive else "(?V1mi-f)"
        try:
            self._regex = regex.compile(flags + source)
        except regex.error as error:
            raise QueryError(f"Bad regex: {error.args[0].partition(' at position')[0]}.") from error
        self._context = pattern.context

    def hits(self, file: File, text: str) -> list[Hit]:
        """One hit for each line that a match touches. Call it off the event loop; it may raise TimeoutError."""
        return [make_hit(file, *row) for row in self.rows(text)]

    def rows(self, text: str) -> Iterator[Row]:
        """The same, one at a time. The text is never split, since its lines would take several times its size."""
        # All are found first, so that only the regex spends its time.
        edges = array("q", chain.from_iterable(self._matches(text)))
        number, counted = 1, 0
        for (start, end), touching in groupby(_by_line(text, edges), itemgetter(0)):
            number += text.count("\n", counted, start)
            counted = start
            spans = [span for _, span in touching]
            yield number, text[start:end], spans, *_around(text, start, end, self._context)

    def _matches(self, text: str) -> Iterator[_Range]:
        deadline = time.thread_time() + SECONDS * (1 + len(text) // 1_000_000)
        at = 0
        while at <= len(text):
            left = max(deadline - time.thread_time(), 0)
            try:
                # To give up the GIL for each quick match would be to wait for it as often.
                found = self._regex.search(text, at, concurrent=False, timeout=min(left, _QUICK))
            except TimeoutError:
                found = self._regex.search(text, at, concurrent=True, timeout=left)
            if found is None:
                return
            yield found.span()
            # After an empty match ripgrep moves on, where finditer would try for a longer one.
            at = max(found.end(), found.start() + 1)


def _by_line(text: str, edges: Iterable[int]) -> Iterator[tuple[_Range, _Range]]:
    """For each line that each match touches: where the line is in the text, and the match in the line."""
    start = end = -1
    for first, last in batched(edges, 2, strict=True):
        if first > end:
            start, end = text.rfind("\n", 0, first) + 1, _line_end(text, first)
        while start < len(text):  # No line follows the last line break.
            yield (start, end), (max(first - start, 0), last - start)
            if last <= end + 1:
                break
            start, end = end + 1, _line_end(text, end + 1)


def _around(text: str, start: int, end: int, reach: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The lines before a line, and those after it."""
    top, bottom = start, end
    for _ in range(reach):
        top, bottom = text.rfind("\n", 0, max(top - 1, 0)) + 1, _line_end(text, bottom + 1)
    return tuple(split_lines(text[top:start])), tuple(split_lines(text[end + 1 : bottom + 1]))


def _line_end(text: str, at: int) -> int:
    found = text.find("\n", at)
    return len(text) if found < 0 else found
