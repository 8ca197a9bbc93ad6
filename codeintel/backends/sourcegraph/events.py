"""The search stream, read into values."""

import json
from collections.abc import Iterator, Mapping

import attrs

from codeintel.backends.sourcegraph.queries import PLACEHOLDER
from codeintel.backends.sourcegraph.shapes import EVENTS
from codeintel.backends.sourcegraph.wire import Data, check, understanding
from codeintel.model.errors import Error, QueryError, Unavailable
from codeintel.model.results import Gap, GapKind
from codeintel.transport.http import Reply
from codeintel.transport.shapes import fitted
from codeintel.transport.unkept import Partial

MEDIA_TYPE = "text/event-stream"
_CUTS = ("shard-match-limit", "document-match-limit", "display")
_SKIPS = {
    "shard-timeout": GapKind.TIMEOUT,
    "repository-limit": GapKind.LIMIT,
    "repository-fork": GapKind.FILTERED,
    "excluded-archive": GapKind.FILTERED,
}


@attrs.frozen
class Line:
    text: str
    """As it is stored, but for the line feed."""
    spans: tuple[tuple[int, int], ...] = ()


@attrs.frozen
class Row:
    """A match: a repository, a file, or a commit."""

    repo: str
    path: str = ""
    commit: str = ""
    lines: Mapping[int, Line] | None = None
    """By number, from 1. None if the server gave none, or not whole."""
    symbols: tuple[tuple[int, str], ...] = ()
    """Each one's line and name."""
    logged: Data | None = None
    """For a commit: all that the server said of it."""
    rev: str = ""
    """As the query named it."""

    @property
    def place(self) -> tuple[str, str]:
        return self.repo, self.path

    @property
    def may_be_placeholder(self) -> bool:
        return bool(self.lines and 1 in self.lines and self.lines[1].text.startswith(PLACEHOLDER))


@attrs.frozen
class Found:
    rows: tuple[Row, ...]
    is_cut: bool
    """There were more matches than were asked for, or than came."""
    notes: tuple[tuple[GapKind, str], ...]

    def gaps(self, origin: str) -> list[Gap]:
        return [Gap(kind, origin, message) for kind, message in self.notes]


class Events:
    """One stream. Feed it each piece as it comes, and then ask how it ended."""

    def __init__(self, url: str, seconds: float) -> None:
        """`seconds` is the time that the server was given."""
        self._url, self._seconds = url, seconds
        self._held: list[bytes] = []
        self._name = b""
        self._last: dict[bytes, Data] = {}
        self._matches = 0

    def feed(self, piece: bytes) -> list[Row]:
        *whole, rest = piece.split(b"\n")
        if whole:
            whole[0], self._held = b"".join([*self._held, whole[0]]), []
        self._held.append(rest)
        with understanding(self._url):
            return [row for line in whole for row in self._line(line)]

    def _line(self, line: bytes) -> Iterator[Row]:
        # Any other line is passed over: some versions repeat an error's text on one.
        key, _, value = line.partition(b":")
        if key == b"event":
            self._name = value.strip()
        elif key == b"data" and self._name == b"matches":
            for match in fitted(json.loads(value), EVENTS[self._name]):
                if "repository" in match:
                    ranges = sum(len(chunk["ranges"]) for chunk in match.get("chunkMatches") or ())
                    self._matches += ranges or len(match.get("symbols") or match.get("ranges") or ()) or 1
                    yield _row(match)
        elif key == b"data" and self._name in EVENTS:
            self._last[self._name] = fitted(json.loads(value), EVENTS[self._name])

    def ending(self, rows: tuple[Row, ...] = (), broken: Error | None = None) -> Found:
        """`broken` is why no more came. A failure is raised if nothing was found before it."""
        with understanding(self._url):
            progress, alert = self._last.get(b"progress", {}), self._last.get(b"alert")
            if alert and not progress:
                raise QueryError(f"Sourcegraph refused the query: {_said(alert, 'description')}")
            failures = [f"failed: {self._last[b'error']['message']}"] if b"error" in self._last else []
            failures += [f"ended before it was done. {broken or ''}".strip()] * (b"done" not in self._last)
            if failures and not self._matches:
                raise Unavailable(f"The search at {self._url} {failures[0]}")
            notes = [(GapKind.UNAVAILABLE, f"The search {failure}") for failure in failures]
            skips = progress.get("skipped") or ()
            notes += [
                (_SKIPS.get(skip["reason"], GapKind.UNAVAILABLE), _said(skip, "message"))
                for skip in skips
                if skip["reason"] not in _CUTS
            ]
            if alert:
                kind = GapKind.TIMEOUT if "Timed out" in alert["title"] else GapKind.UNAVAILABLE
                notes.append((kind, _said(alert, "description")))
            # A deadline that passes early leaves no other sign, and nor does an event that is too large to send.
            if progress.get("durationMs", 0) >= self._seconds * 1000:
                notes.append((GapKind.TIMEOUT, f"The search ran out of its {self._seconds:g} seconds."))
            is_cut = any(skip["reason"] in _CUTS for skip in skips) or progress.get("matchCount", 0) > self._matches
            return Found(rows, is_cut, tuple(notes))


@attrs.frozen
class Whole:
    """Reads a stream that has all come."""

    seconds: float

    def __call__(self, reply: Reply) -> Found:
        check(reply, MEDIA_TYPE)
        events = Events(reply.url, self.seconds)
        found = events.ending(tuple(events.feed(reply.body)))
        if found.notes:
            raise Partial(found)
        return found


def _said(note: Data, key: str) -> str:
    return " ".join(f"{note['title']}: {note.get(key) or ''}".split()).removesuffix(":")


def _row(match: Data) -> Row:
    if match["type"] == "commit":
        return Row(match["repository"], commit=match["oid"], logged=match)
    chunks = match.get("chunkMatches") or ()
    is_whole = chunks and not any(chunk.get("contentTruncated") for chunk in chunks)
    lines = {number: line for chunk in chunks for number, line in _lines(chunk)} if is_whole else None
    symbols = tuple((symbol["line"], symbol["name"]) for symbol in match.get("symbols") or ())
    [rev, *_] = match.get("branches") or [""]
    return Row(match["repository"], match.get("path", ""), match.get("commit", ""), lines, symbols, rev=rev)


def _lines(chunk: Data) -> Iterator[tuple[int, Line]]:
    first, texts = chunk["contentStart"]["line"], chunk["content"].removesuffix("\n").split("\n")
    spans: list[list[tuple[int, int]]] = [[] for _ in texts]
    for start, end in ((each["start"], each["end"]) for each in chunk["ranges"]):
        for line in range(max(start["line"], first), min(end["line"] + 1, first + len(texts))):
            last = end["column"] if line == end["line"] else len(texts[line - first])
            spans[line - first].append((start["column"] if line == start["line"] else 0, last))
    for index, text in enumerate(texts):
        yield first + index + 1, Line(text, tuple(sorted(spans[index])))
