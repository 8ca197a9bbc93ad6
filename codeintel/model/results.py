"""What every answer says about itself: whether it is whole, and if not, why."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Self, overload

import attrs

from codeintel.model.display import Table, Value

NEXT_PAGE = "Raise the limit, or go on from the cursor."
WITHIN_PAGE = "~"
"""In a cursor, what follows this is a place in the page, which only `fit` reads."""


class GapKind(StrEnum):
    LIMIT = "limit"
    """Cut by `limit=`, or by one of our stated bounds."""
    TIMEOUT = "timeout"
    SKIPPED = "skipped"
    """Files that could not be read or parsed, or could be only in part."""
    FILTERED = "filtered"
    """Left out by `skip=` or by ignore rules."""
    SHALLOW = "shallow"
    """History that the clone does not hold, or that a server may not have followed."""
    UNSUPPORTED = "unsupported"
    """What this kind of source does not know, or that we had to guess."""
    UNAVAILABLE = "unavailable"
    """A repository or source that could not answer."""
    FALLBACK = "fallback"
    """A later source of a chain answered, whose code may be older or newer."""


@attrs.frozen
class Gap(Value):
    """Something that was not looked at, so that an answer may be missing part of the truth."""

    kind: GapKind
    origin: str
    message: str
    remedy: str = ""


def distinct(gaps: Iterable[Gap]) -> tuple[Gap, ...]:
    return tuple(dict.fromkeys(gaps))


class Answer:
    """Any result. Its gaps tell "nothing found" from "not searched"."""

    __slots__ = ()
    gaps: tuple[Gap, ...]

    @property
    def complete(self) -> bool:
        return not self.gaps


@attrs.frozen
class Results[T](Answer, Table, Sequence[T]):
    """One page of values. Iterating never fetches: pass `cursor` back for the next page."""

    items: tuple[T, ...] = ()
    total: int | None = None
    """Items on all pages; None if they were not counted."""
    cursor: str | None = None
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)

    @classmethod
    def whole(cls, items: Iterable[T], gaps: Iterable[Gap] = ()) -> Self:
        """Results with no further page."""
        held = tuple(items)
        return cls(held, len(held), None, gaps)

    def holding[U](self, items: Iterable[U], gaps: Iterable[Gap] = ()) -> Results[U]:
        """The same page, with its items regrouped. Their total is known only if this is the only page."""
        held = tuple(items)
        return Results(held, len(held) if self.total == len(self) else None, self.cursor, [*self.gaps, *gaps])

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        return self.items[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)
