"""Sources that hold different code: all are asked at once, and one that fails is a gap."""

import heapq
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import islice

import attrs

from codeintel.backends.protocols import (
    Backend,
    DefinitionShape,
    Document,
    Listing,
    Matches,
    Mention,
    Spellings,
    Stretch,
    Survey,
    Wants,
)
from codeintel.backends.several.members import Ask, Members, gap_for, history, joined, with_refs, with_stretches
from codeintel.backends.several.prefixes import meanings
from codeintel.backends.several.turns import Feed, Search, Standing, in_turns
from codeintel.backends.surveying import survey
from codeintel.model.code import Entry, Excerpt, File, Repo
from codeintel.model.errors import Ambiguous, Error, NotFound, Unsupported
from codeintel.model.history import Blame, Change, Commit, Contributor, Diff, Ref
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.commits import CommitFilter
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope, is_under
from codeintel.transport.tasks import attempt, each

MOST_LISTED = 1000
"""Repositories from each source in the top folder."""


class Together(Members):
    """Several sources as one. A path or a repository may start with its source's name."""

    is_mixed = True

    async def repos(self, most: int | None) -> Results[Repo]:
        found, gaps = await self._all(lambda member, _: member.repos(most), Scope())
        merged = sorted((repo for repos in found.values() for repo in repos), key=lambda repo: repo.name)
        totals = [repos.total for repos in found.values()]
        total = None if None in totals else sum(filter(None, totals))
        return Results(tuple(merged[:most]), total, None, [*gaps, *(g for repos in found.values() for g in repos.gaps)])

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        return _chained(*await self._all(lambda member, scope: member.listings(scope, holding), scope))

    async def entries(self, scope: Scope) -> Results[Entry]:
        if scope.path or scope.repo:
            found, gaps = await self._only(lambda member, scope: member.entries(scope), scope)
            return found.holding(found, gaps)
        if scope.rev:
            # Only the sources can tell which repositories have it. One with a single repository lists its top folder.
            inside = _chained(*await self._all(lambda member, scope: member.entries(scope), scope))
            roots = {e.home: attrs.evolve(e, path="", url=None, is_dir=True) if e.path else e for e in inside}
            return Results.whole(sorted(roots.values(), key=lambda root: root.repo), inside.gaps)
        repos = await self.repos(MOST_LISTED)
        cut = Gap(
            GapKind.LIMIT, self.name, f"Only the first {MOST_LISTED:,} repositories are listed.", "Page through repos."
        )
        tops = (Entry(repo.origin, repo.name, None, "", repo.url, True) for repo in repos)
        return Results.whole(tops, [*repos.gaps, *[cut] * (repos.total != len(repos))])

    async def locate(self, scope: Scope) -> File:
        file, gaps = await self._only(lambda member, scope: member.locate(scope), scope)
        self._note(gaps)
        return file

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        # In a chain it is asked for another source's files, which then bear its own name.
        repos = sorted({file.repo for file in files if file.origin == self.name and not self._owner(self.name)})
        roots = dict(zip(repos, await each(lambda repo: attempt(self.locate(Scope(repo))), repos), strict=True))
        homes = {(self.name, repo): root.origin for repo, root in roots.items() if isinstance(root, File)}
        lost = {(self.name, repo): root for repo, root in roots.items() if isinstance(root, Error)}
        files = [attrs.evolve(file, origin=homes[file.home]) if file.home in homes else file for file in files]
        owners = {origin: self._owner(origin) for origin in {file.origin for file in files}}

        async def read(member: Backend) -> dict[File, Document | Error]:
            own = [file for file in files if owners[file.origin] is member]
            found = await self._attempt(member, lambda member: member.read(own), alone=True) if own else []
            return dict.fromkeys(own, found) if isinstance(found, Error) else dict(zip(own, found, strict=True))

        found = {file: document for part in await each(read, self.members) for file, document in part.items()}
        return [found.get(file) or lost.get(file.home) or NotFound(f"No source {file.origin!r}.") for file in files]

    async def search(self, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants) -> Search:
        standing = Standing.of(resume, len(self.members))
        feeds: dict[int, Feed] = {}
        started: list[Feed] = []

        async def begin(member: Backend, scope: Scope) -> Matches | None:
            index = self.members.index(member)
            mark = standing.marks[index]
            feeds[index] = Feed(
                partial(member.search, pattern, scope, mark, wants), mark if index != standing.turn else None
            )
            started.append(feeds[index])
            return await feeds[index].next()

        async def advance(index: int) -> Matches | Error | None:
            is_alone = len(feeds) == 1 and not self._is_nested
            return await self._attempt(self.members[index], lambda _: feeds[index].next(), alone=is_alone)

        try:
            # Every source is heard before the first hit, since a caller whose page is full stops listening.
            firsts, gaps = await self._all(begin, scope)
            for gap in gaps:
                yield gap
            heads = [firsts.get(member.name) for member in self.members]
            async for item in in_turns(
                heads, standing, started, advance, lambda i, e: gap_for(self.members[i].name, e)
            ):
                yield item
        finally:
            await each(Feed.aclose, started)

    async def survey(self, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
        return _chained(*await self._all(lambda member, scope: survey(member, words, scope), scope))

    async def mentions(self, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
        return _chained(*await self._all(lambda member, scope: member.mentions(names, scope, shape), scope))

    async def log(self, scope: Scope, wanted: CommitFilter, start: int, stop: int | None) -> Results[Commit]:
        found, gaps = await self._of_one_path(lambda m, scope: history(m).log(scope, wanted, 0, stop), scope)
        merged = heapq.merge(*found.values(), key=lambda commit: commit.date, reverse=True)
        return Results(tuple(islice(merged, start, stop)), gaps=_chained(found, gaps).gaps)

    async def contributors(self, scope: Scope, wanted: CommitFilter) -> Results[Contributor]:
        found = _chained(*await self._of_one_path(lambda m, scope: history(m).contributors(scope, wanted), scope))
        return found.holding(sorted(found, key=lambda person: -person.commits))

    async def refs(self, scope: Scope) -> Results[Ref]:
        return _chained(*await self._all(lambda member, scope: with_refs(member).refs(scope), scope))

    async def blame(self, lines: Excerpt, spacing: bool = True) -> Results[Blame]:
        own = Scope(lines.repo, origin=lines.origin)
        return (await self._only(lambda member, _: history(member).blame(lines, spacing), own))[0]

    async def diff(self, scope: Scope, base: str) -> Diff:
        found, gaps = await self._only(lambda member, scope: history(member).diff(scope, base), scope)
        return attrs.evolve(found, gaps=[*found.gaps, *gaps])

    async def stretch(self, scope: Scope, start: str | datetime | None) -> Stretch:
        found, gaps = await self._only(lambda member, scope: with_stretches(member).stretch(scope, start), scope)
        return found.with_gaps(gaps)

    async def show(self, scope: Scope) -> Change:
        found, gaps = await self._only(lambda member, scope: history(member).show(scope), scope)
        return attrs.evolve(found, gaps=[*found.gaps, *gaps])

    async def _all[T](self, ask: Ask[T], scope: Scope) -> tuple[dict[str, T], list[Gap]]:
        """Each answer by its source's name, and a gap for each source that might have had one."""
        outcomes = await self._outcomes(ask, scope)
        errors = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Error)}
        found = {name: outcome for name, outcome in outcomes.items() if not isinstance(outcome, Error)}
        if any(isinstance(error, Ambiguous) for error in errors.values()):
            raise _ambiguous(outcomes, scope)
        # To lack what another source has is no fault, unless it is a revision of repositories that were not named.
        lacks = (NotFound,) if scope.repo or scope.path or not scope.rev else ()
        gaps = [gap_for(name, error) for name, error in errors.items() if not _is_just(error, lacks)]
        if not found:
            self._note([gap for gap in gaps if gap.kind is not GapKind.UNSUPPORTED])
            raise joined(errors)
        return found, gaps

    async def _only[T](self, ask: Ask[T], scope: Scope) -> tuple[T, list[Gap]]:
        found, gaps = await self._all(ask, scope)
        if len(found) > 1:
            raise _ambiguous(found, scope)
        return next(iter(found.values())), [gap for gap in gaps if gap.kind is not GapKind.UNSUPPORTED]

    async def _of_one_path[T](self, ask: Ask[T], scope: Scope) -> tuple[dict[str, T], list[Gap]]:
        found, gaps = await self._all(ask, scope)
        if scope.path and len(found) > 1:
            raise _ambiguous(found, scope)
        return found, gaps

    async def _outcomes[T](self, ask: Ask[T], scope: Scope) -> dict[str, T | Error]:
        if scope.repo and (owner := self._owner(scope.origin)):
            return {owner.name: await self._attempt(owner, lambda member: ask(member, scope), alone=True)}
        absent: dict[str, Error] = {}
        for meaning in meanings(self.members, scope):
            found = await self._attempt(meaning.member, partial(_if_there, ask, meaning.own), alone=True)
            if not isinstance(found, NotFound):
                return {meaning.member.name: found}
            absent[meaning.member.name] = found
        # A folder or a repository may have a source's name.
        asked = await each(lambda member: self._attempt(member, partial(_if_there, ask, scope)), self.members)
        return {
            member.name: absent.get(member.name, outcome) if isinstance(outcome, NotFound) else outcome
            for member, outcome in zip(self.members, asked, strict=True)
        }


async def _if_there[T](ask: Ask[T], scope: Scope, member: Backend) -> T:
    """That a source cannot answer matters only if it has the repository and the path."""
    try:
        return await ask(member, scope)
    except Unsupported:
        if scope.repo or scope.path:
            with suppress(Ambiguous):
                await member.locate(Scope(scope.repo, path=scope.path, origin=scope.origin))
        raise


def _is_just(error: Error, kinds: tuple[type[Error], ...]) -> bool:
    return isinstance(error, kinds) and gap_for("", error).kind is GapKind.UNSUPPORTED


def _chained[T](found: dict[str, Results[T]], gaps: Sequence[Gap]) -> Results[T]:
    parts = found.values()
    return Results.whole((item for part in parts for item in part), [*gaps, *(g for part in parts for g in part.gaps)])


def _ambiguous(outcomes: Mapping[str, object], scope: Scope) -> Ambiguous:
    def printed(source: str, *parts: str) -> str:
        """A path does not repeat a name that its source and its repository share. A repository's name must."""
        rest = "/".join(filter(None, parts))
        return rest if scope.path and is_under(parts[0], source) else f"{source}/{rest}".rstrip("/")

    candidates = []
    for name, outcome in outcomes.items():
        if isinstance(outcome, Ambiguous):
            candidates += [printed(name, candidate) for candidate in outcome.candidates]
        elif isinstance(outcome, File):
            candidates.append(printed(outcome.origin, outcome.repo, outcome.path))
        elif not isinstance(outcome, Error):
            value = outcome.diff if isinstance(outcome, Change | Stretch) else outcome
            candidates.append(printed(name, scope.repo or getattr(value, "repo", "") * (not scope.path), scope.path))
    return Ambiguous(f"Several sources have {scope.path!r}." if scope.path else "Say which repository.", candidates)
