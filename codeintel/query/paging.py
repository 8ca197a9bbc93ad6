"""Limits and cursors. A cursor holds a position and a mark of its question, and no state of ours."""

import base64
import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from codeintel.model.errors import QueryError
from codeintel.model.results import NEXT_PAGE, WITHIN_PAGE, Gap, GapKind, Results

_COUNTLESS = 10**9
"""No answer has so many items, and twice as many would not fit a server's integers."""


@attrs.frozen
class Page:
    limit: int | None
    start: int
    """How many items earlier pages held."""
    position: tuple[str, int, dict[str, int]] | None
    """Where a search goes on: the backend's mark for a file, its last line given, and counts of files before it."""
    _question: int

    @classmethod
    def of(cls, limit: int | None, cursor: str | None, *question: object) -> Page:
        check_limit(limit)
        limit = None if limit and limit >= _COUNTLESS else limit
        mark = zlib.crc32(repr(question).encode())
        cursor = cursor and cursor.partition(WITHIN_PAGE)[0]
        if not cursor:
            return cls(limit, 0, None, mark)
        match _unpack(cursor):
            case [int(asked), *_] if asked != mark:
                raise QueryError("That cursor belongs to another question: repeat the one that gave it.")
            case [_, int(start), *_] if not 0 <= start < _COUNTLESS:
                pass
            case [_, int(start)]:
                return cls(limit, start, None, mark)
            case [_, int(start), str(file), int(line), dict(earlier)] if all(type(n) is int for n in earlier.values()):
                return cls(limit, start, (file, line, earlier), mark)
        raise QueryError(f"{cursor!r} is not a cursor that we gave.")

    @property
    def stop(self) -> int | None:
        return None if self.limit is None else self.start + self.limit

    def cut[T](self, items: Sequence[T], origin: str, gaps: Iterable[Gap] = ()) -> Results[T]:
        """This page of all the items."""
        return self.results(items[self.start : self.stop], len(items), origin, gaps)

    def results[T](
        self,
        items: Sequence[T],
        total: int | None,
        origin: str,
        gaps: Iterable[Gap],
        position: Iterable[object] = (),
    ) -> Results[T]:
        """A page that is already cut. No total means that there are more, uncounted."""
        end = self.start + len(items)
        if total is not None and end >= total:
            return Results(tuple(items), total, None, gaps)
        packed = json.dumps([self._question, end, *position], separators=(",", ":"))
        cursor = base64.urlsafe_b64encode(packed.encode(), padded=False).decode()
        rest = "; there are more" if total is None else f" of {total:,}"
        message = f"Showing {self.start + 1:,} to {end:,}{rest}."
        gap = Gap(GapKind.LIMIT, origin, message, NEXT_PAGE)
        return Results(tuple(items), total, cursor, [*gaps, gap])


def check_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise QueryError(f"limit must be 1 or more, got {limit}.")


def _unpack(cursor: str) -> Any:
    try:
        return json.loads(base64.b64decode(cursor, b"-_", padded=False, ignorechars=b" \r\n"))
    except ValueError, RecursionError:
        return None
