"""The one matcher, which has the last word wherever a backend can only nominate files."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import regex

from codeintel.model.code import File, Hit
from codeintel.model.errors import QueryError
from codeintel.model.text import make_hit, split_lines
from codeintel.query.pattern import Pattern
from codeintel.query.regexes import render

SECONDS = 2.0
"""For each megabyte, or part of one. Unlike ripgrep's, this engine backtracks."""
_QUICK = 0.005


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
        matches = list(self._matches(text))
        if not matches:
            return []
        lines = split_lines(text)
        starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        spans: dict[int, list[tuple[int, int]]] = {}
        for start, end in matches:
            last = min(bisect_right(starts, max(start, end - 1)), len(lines))
            for index in range(bisect_right(starts, start) - 1, last):
                spans.setdefault(index, []).append((max(start - starts[index], 0), end - starts[index]))
        reach = self._context
        return [
            make_hit(file, i + 1, lines[i], found, lines[max(i - reach, 0) : i], lines[i + 1 : i + 1 + reach])
            for i, found in spans.items()
        ]

    def _matches(self, text: str) -> Iterator[tuple[int, int]]:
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
