"""What both ways of joining sources share: their members, and what one call has learnt of them."""

import asyncio
import copy
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Self, cast

from codeintel.backends.notes import Notes
from codeintel.backends.protocols import Backend, History, Noting, Refs, Several, Stretches, Unordered, leaves
from codeintel.model.errors import (
    Ambiguous,
    AuthError,
    ConfigError,
    Error,
    NotFound,
    QueryError,
    Unavailable,
    Unfound,
    Unsupported,
)
from codeintel.model.reports import Health
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.scope import Scope
from codeintel.transport.tasks import each

type Work[T] = Callable[[Backend], Awaitable[T]]
type Ask[T] = Callable[[Backend, Scope], Awaitable[T]]


class Slow(Unavailable):
    """A source outlasted our patience."""


class Members(Notes):
    _is_nested = False
    """Whether it is a member of another join, whose other members wait for it."""

    def __init__(self, *members: Backend, name: str | None = None, patience: float = 20) -> None:
        """`patience` is how many seconds a server may keep the others waiting."""
        if not members or not all(isinstance(member, Backend) for member in members):
            raise ConfigError(f"{type(self).__name__} takes one backend object or more.")
        if not patience > 0:
            raise ConfigError(f"patience must be over 0 seconds, got {patience}.")
        self.members: Sequence[Backend] = [_nested(member) for member in members]
        self.name = name or "+".join(member.name for member in members)
        self.is_remote = any(member.is_remote for member in members)
        self.patience = patience
        self._down: dict[str, Error] = {}
        names = (name for member in members for name in _names(member))
        for shared, count in Counter(names).items():
            if count > 1:
                raise ConfigError(f"{count} sources are named {shared!r}. Give each once, with its own name.")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.members))})"

    def for_one_call(self, needs: type = object) -> Self:
        view = super().for_one_call(needs)
        view._down = {}
        view.members = [member.for_one_call(needs) if isinstance(member, Noting) else member for member in self.members]
        return view

    def unordered(self) -> Self:
        view = copy.copy(self)
        view.members = [member.unordered() if isinstance(member, Unordered) else member for member in self.members]
        return view

    @property
    def gaps(self) -> list[Gap]:
        return [*super().gaps, *(gap for member in self.members if isinstance(member, Noting) for gap in member.gaps)]

    async def aclose(self) -> None:
        await each(lambda member: member.aclose(), self.members)

    async def health(self) -> Results[Health]:
        async def check(member: Backend) -> Sequence[Health]:
            found = await self._attempt(member, lambda member: member.health())
            kind = type(member).__name__.lower()
            return [Health(member.name, kind, False, 0, {}, (str(found),))] if isinstance(found, Error) else found

        return Results.whole(state for states in await each(check, self.members) for state in states)

    def _owner(self, origin: str | None) -> Backend | None:
        return next((member for member in self.members if origin in {leaf.name for leaf in leaves(member)}), None)

    async def _attempt[T](self, member: Backend, work: Work[T], *, alone: bool = False) -> T | Error:
        """One call waits for a source that is down only once. The next call asks it afresh."""
        if member.name in self._down:
            return self._down[member.name]
        # A join times its own members, and remembers which of them are down. A disk is never late.
        is_leaf = not isinstance(member, Several)
        is_timed = is_leaf and member.is_remote and not alone
        try:
            async with asyncio.timeout(self.patience if is_timed else None):
                return await work(member)
        except TimeoutError:
            failure: Error = Slow(f"It gave no answer in {self.patience:g} seconds; patience sets that.")
        except Error as error:
            failure = error
        if self._is_for_one_call and is_leaf and isinstance(failure, Unavailable) and not isinstance(failure, Unfound):
            self._down[member.name] = failure
        return failure


def _nested(member: Backend) -> Backend:
    if isinstance(member, Members):
        member = copy.copy(member)
        member._is_nested = True
    return member


def _names(member: Backend) -> list[str]:
    """A join of one source may have that source's name."""
    own = [leaf.name for leaf in leaves(member)]
    return own if member.name in own else [*own, member.name]


def history(member: Backend) -> History:
    if not isinstance(member, History):
        raise Unsupported("It has no history; a git checkout has.")
    return member


def with_stretches(member: Backend) -> Stretches:
    if not isinstance(history(member), Stretches):
        raise Unsupported("It cannot say what led to a revision; a git checkout can.")
    return cast("Stretches", member)


def with_refs(member: Backend) -> Refs:
    return member if isinstance(member, Refs) else history(member)


def gap_for(origin: str, error: Error) -> Gap:
    kinds = {Slow: GapKind.TIMEOUT, Unavailable: GapKind.UNAVAILABLE, AuthError: GapKind.UNAVAILABLE}
    kind = next((kind for known, kind in kinds.items() if isinstance(error, known)), GapKind.UNSUPPORTED)
    return Gap(kind, origin, f"{origin} did not answer: {error}")


def joined(errors: Mapping[str, Error]) -> Error:
    """The error when no source answered: of the gravest kind, with every reason."""
    if len({(type(error), str(error)) for error in errors.values()}) == 1 and len(errors) > 1:
        return next(iter(errors.values()))
    for error in errors.values():
        if isinstance(error, Ambiguous):
            return error
    order = (QueryError, ConfigError, AuthError, Unavailable, Unsupported, NotFound, Error)
    kind = next(kind for kind in order if any(isinstance(error, kind) for error in errors.values()))
    if kind in (AuthError, Unavailable) and any(isinstance(error, NotFound) for error in errors.values()):
        kind = Unfound
    return kind(" ".join(f"{origin}: {error}" for origin, error in errors.items()))
