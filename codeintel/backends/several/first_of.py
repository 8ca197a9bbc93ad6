"""Sources that hold the same code: the first that can answer does."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Self

import attrs

from codeintel.backends.protocols import (
    Backend,
    Binary,
    DefinitionShape,
    Document,
    Listing,
    Matches,
    Mention,
    Spellings,
    Stretch,
    Survey,
    Wants,
    is_mixed,
    leaves,
)
from codeintel.backends.several.members import Ask, Members, history, joined, with_refs, with_stretches
from codeintel.backends.several.prefixes import meanings
from codeintel.backends.several.turns import Feed, Search
from codeintel.backends.surveying import survey
from codeintel.model.code import Entry, Excerpt, File, Repo
from codeintel.model.errors import AuthError, Error, NotFound, QueryError, Unavailable, Unsupported
from codeintel.model.history import Blame, Change, Commit, Contributor, Diff, Ref
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.commits import CommitFilter
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope

_CANNOT = (AuthError, NotFound, Unavailable, Unsupported)


class FirstOf(Members):
    """A fallback chain. Its sources must give their repositories the same names."""

    _settled: str | None = None
    """Where one call found its file. Names are then looked up there too, so that they lead to that very file."""

    @property
    def is_mixed(self) -> bool:
        return any(map(is_mixed, self.members))

    def for_one_call(self, needs: type = object) -> Self:
        view = super().for_one_call(needs)
        able = [member for member in self.members if any(isinstance(leaf, needs) for leaf in leaves(member))]
        unable = Unsupported(f"It has no {needs.__name__.lower()}.")
        view._settled, view._down = None, {m.name: unable for m in self.members if able and m not in able}
        return view

    async def repos(self, most: int | None) -> Results[Repo]:
        return await self._results(lambda member, _: member.repos(most), Scope())

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        return await self._results(lambda member, scope: member.listings(scope, holding), scope)

    async def entries(self, scope: Scope) -> Results[Entry]:
        return await self._results(lambda member, scope: member.entries(scope), scope)

    async def locate(self, scope: Scope) -> File:
        file, gaps = await self._first(lambda member, scope: member.locate(scope), scope)
        self._note(gaps)
        self._settled = file.origin if self._is_for_one_call else None
        return file

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        found: dict[File, Document | Error] = {}
        for origin in dict.fromkeys(file.origin for file in files):
            left = [file for file in files if file.origin == origin]
            for member in (order := self._order(origin)):
                moved = [file if member is self._owner(origin) else _moved(file, member) for file in left]
                read = await self._attempt(member, partial(_read, moved), alone=member is order[-1]) if left else []
                for file, document in zip(left, [read] * len(left) if isinstance(read, Error) else read, strict=True):
                    if isinstance(before := found.setdefault(file, document), Error) and isinstance(document, Document):
                        found[file] = document
                        self._note([_fell_back(origin, member, before)])
                # A file that is gone or binary there is so everywhere.
                left = [
                    f for f in left if isinstance(found[f], _CANNOT) and not isinstance(found[f], NotFound | Binary)
                ]
        return [found[file] for file in files]

    async def search(self, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants) -> Search:
        """Later pages stay with the source of the first, since another has another order."""
        name, _, mark = (resume or "").partition("\n")
        feeds: list[Feed] = []

        async def begin(member: Backend, scope: Scope) -> tuple[Backend, Matches | None]:
            feeds.append(Feed(partial(member.search, pattern, scope, mark or None, wants)))
            return member, await feeds[-1].next()

        among = [member for member in self.members if not resume or member.name == name]
        if not among:
            raise QueryError("That cursor belongs to other sources.")
        try:
            (member, item), gaps = await self._first(begin, scope, among)
            if resume and member is not self.members[0]:
                gaps.append(_fell_back(self.members[0].name, member, Error("It did not give the first page.")))
            while True:
                for gap in gaps + feeds[-1].take_gaps():
                    yield gap
                if item is None:
                    return
                yield Matches(item.hits, f"{member.name}\n{item.resume}")
                found = await self._attempt(member, lambda _: feeds[-1].next(), alone=not self._is_nested)
                if isinstance(found, Error):
                    raise found
                item, gaps = found, []
        finally:
            for feed in feeds:
                await feed.aclose()

    async def survey(self, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
        return await self._results(lambda member, scope: survey(member, words, scope), scope)

    async def mentions(self, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
        return await self._results(lambda member, scope: member.mentions(names, scope, shape), scope)

    async def log(self, scope: Scope, wanted: CommitFilter, start: int, stop: int | None) -> Results[Commit]:
        return await self._results(lambda member, scope: history(member).log(scope, wanted, start, stop), scope)

    async def contributors(self, scope: Scope, wanted: CommitFilter) -> Results[Contributor]:
        return await self._results(lambda member, scope: history(member).contributors(scope, wanted), scope)

    async def refs(self, scope: Scope) -> Results[Ref]:
        return await self._results(lambda member, scope: with_refs(member).refs(scope), scope)

    async def blame(self, lines: Excerpt, spacing: bool = True) -> Results[Blame]:
        async def blame(member: Backend, _: Scope) -> Results[Blame]:
            source = history(member)
            return await source.blame(
                lines if member is self._owner(lines.origin) else await _same(lines, member), spacing
            )

        return await self._results(blame, Scope(lines.repo, origin=lines.origin))

    async def diff(self, scope: Scope, base: str) -> Diff:
        found, gaps = await self._first(lambda member, scope: history(member).diff(scope, base), scope)
        return attrs.evolve(found, gaps=[*gaps, *found.gaps])

    async def stretch(self, scope: Scope, start: str | datetime | None) -> Stretch:
        found, gaps = await self._first(lambda member, scope: with_stretches(member).stretch(scope, start), scope)
        return found.with_gaps(gaps)

    async def show(self, scope: Scope) -> Change:
        found, gaps = await self._first(lambda member, scope: history(member).show(scope), scope)
        return attrs.evolve(found, gaps=[*gaps, *found.gaps])

    async def _results[T](self, ask: Ask[Results[T]], scope: Scope) -> Results[T]:
        found, gaps = await self._first(ask, scope)
        return attrs.evolve(found, gaps=[*gaps, *found.gaps])

    async def _first[T](self, ask: Ask[T], scope: Scope, among: Sequence[Backend] = ()) -> tuple[T, list[Gap]]:
        def in_order(origin: str | None) -> list[Backend]:
            return [member for member in self._order(origin or self._settled) if member in (among or self.members)]

        # Paths are printed with their source's name only if some of the sources hold different code.
        for meaning in meanings(self.members, scope) if self.is_mixed else ():
            order = in_order(meaning.rest.origin)
            with suppress(NotFound):
                return await self._down_the_chain(
                    ask, [(member, meaning.own if member is meaning.member else meaning.rest) for member in order]
                )
        return await self._down_the_chain(ask, [(member, scope) for member in in_order(scope.origin)])

    async def _down_the_chain[T](self, ask: Ask[T], steps: Sequence[tuple[Backend, Scope]]) -> tuple[T, list[Gap]]:
        errors: dict[str, Error] = {}
        for member, scope in steps:
            is_alone = member is steps[-1][0] and not self._is_nested
            found = await self._attempt(member, partial(_asked, ask, scope), alone=is_alone)
            if not isinstance(found, Error):
                return found, [_fell_back(name, member, error) for name, error in errors.items()]
            if not isinstance(found, _CANNOT):
                raise found
            errors[member.name] = found
        # They hold the same code, so what one lacks they all lack.
        is_absent = type(error := joined(errors)) is Unsupported and any(
            isinstance(e, NotFound) for e in errors.values()
        )
        raise NotFound(str(error)) if is_absent else error

    def _order(self, origin: str | None) -> list[Backend]:
        """A value leads back to its own source first."""
        owner = self._owner(origin)
        return sorted(self.members, key=lambda member: member is not owner)


async def _asked[T](ask: Ask[T], scope: Scope, member: Backend) -> T:
    return await ask(member, scope)


async def _read(files: Sequence[File], member: Backend) -> list[Document | Error]:
    return await member.read(files)


def _moved(file: File | Excerpt, member: Backend) -> File:
    return File(member.name, file.repo, file.rev, file.path, None)


async def _same(lines: Excerpt, member: Backend) -> Excerpt:
    """The same lines in another source. An index may lag, and its line numbers must not be put on newer text."""
    [document] = await member.read([_moved(lines, member)])
    if isinstance(document, Error):
        raise document
    if (same := document.excerpt(lines.start, lines.end)).text != lines.text:
        raise NotFound(f"Its lines {lines.start}-{lines.end} of {lines.path} are not those of {lines.origin}.")
    return same


def _fell_back(origin: str, to: Backend, error: Error) -> Gap:
    return Gap(GapKind.FALLBACK, origin, f"{to.name} answered in place of {origin}: {error}")
