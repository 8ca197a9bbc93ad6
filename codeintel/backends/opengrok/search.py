"""Search with the library's own meaning: the index nominates files, and their text decides."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from urllib.parse import quote_plus

import attrs

from codeintel.backends.judging import broken_off
from codeintel.backends.opengrok import lucene
from codeintel.backends.opengrok.files import Files
from codeintel.backends.places import Place, covers
from codeintel.backends.protocols import Binary, Document, Matches, Wants
from codeintel.model.code import File, Hit
from codeintel.model.errors import Error, NotFound, QueryError, counted, some
from codeintel.model.progress import report
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.matcher import Matcher
from codeintel.query.pattern import Pattern
from codeintel.query.regexes import Assertion, Group
from codeintel.query.scope import Scope
from codeintel.transport.tasks import both, in_order

MOST_SCANNED = 2000
"""How many files one search reads in vain, or with no help from the index."""
MOST_NOMINATED = 100_000
MOST_UNINDEXED = 50
_NOMINATED_AT_ONCE = 2000
_READ_AHEAD = 24
_UNINDEXED_LISTED = 1000
_LONGEST_QUERY = 3500
"""Once encoded. The rest of a URL is for the path and the project."""


@attrs.frozen
class _Plan:
    clause: str | None
    gaps: tuple[Gap, ...] = ()


@attrs.define
class Searcher:
    files: Files
    allows_leading_wildcards: bool = True

    async def search(
        self, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants
    ) -> AsyncGenerator[Matches | Gap]:
        """Files come in runs of the server's order, each run sorted. Most searches have one run."""
        await self.files.server.check_indexed(scope)
        number, _, place = (resume or "0").partition("\0")
        if not number.isdecimal():
            raise QueryError("That cursor belongs to another source.")
        start, skipped = int(number), tuple(place.split("\0"))
        matcher, spent, read = Matcher(pattern), 0, 0
        while True:
            plan, nominated = await self._nominate(pattern, scope, start)
            for gap in plan.gaps + nominated.gaps:
                yield gap
            files = [
                self.files.server.root(repo, scope.rev).file(path)
                for repo, path in nominated
                if (repo, path) >= skipped
            ]
            wanted = (file for file in files if wants(file.repo))
            async with aclosing(in_order(self._fetch, wanted, _READ_AHEAD)) as fetched:
                async for file, found in fetched:
                    outcome = await _hits(matcher, found) if isinstance(found, Document) else found
                    if isinstance(outcome, Error | TimeoutError):
                        if not read and isinstance(outcome, Error):
                            raise outcome
                        yield broken_off(file, outcome)
                        return
                    report("Matching", read := read + 1)
                    if isinstance(outcome, Gap):
                        yield outcome
                    elif outcome:
                        yield Matches(outcome, f"{start}\0{file.repo}\0{file.path}")
                    spent += not (outcome and plan.clause)
                    if spent >= MOST_SCANNED and (file is not files[-1] or nominated.cursor):
                        yield self._gave_up(f"it read {MOST_SCANNED:,} files that the index could not rule out")
                        return
            if not nominated.cursor:
                return
            start, skipped = start + _NOMINATED_AT_ONCE, ("",)
            if start >= MOST_NOMINATED:
                yield self._gave_up(f"the index named over {MOST_NOMINATED:,} files")
                return

    async def holders(self, pattern: Pattern, scope: Scope) -> Results[Place]:
        """The files that the index cannot rule out, none of which is read. Some may be outside the scope."""
        plan = self._plan(pattern)
        if plan.clause is None:
            message = f"OpenGrok's index cannot look for {some(sorted(pattern.literals))}."
            return Results(gaps=[Gap(GapKind.UNSUPPORTED, self.files.server.name, message)])
        query = lucene.paths_only(plan.clause, self.files.in_path(scope.path))
        try:
            found = await self.files.matching(query, scope.repo, MOST_NOMINATED)
        except QueryError as error:
            self._forbid_leading_wildcards(error, plan, pattern)
            return await self.holders(pattern, scope)
        cut = [self._gave_up(f"the index named over {MOST_NOMINATED:,} files")] * ((found.total or 0) > MOST_NOMINATED)
        return attrs.evolve(found, gaps=[*plan.gaps, *cut])

    async def unindexed(self, scope: Scope) -> Results[Place]:
        """The first files whose text is not in the index, or not all of it."""
        query = lucene.paths_only(lucene.UNINDEXED, self.files.in_path(scope.path))
        return await self.files.matching(query, scope.repo, _UNINDEXED_LISTED)

    def _forbid_leading_wildcards(self, error: QueryError, plan: _Plan, pattern: Pattern) -> None:
        """Raises the error again, unless they caused it."""
        if "first character" not in str(error) or plan == self._plan(pattern, leading_wildcards=False):
            raise error
        self.allows_leading_wildcards = False

    async def _nominate(self, pattern: Pattern, scope: Scope, start: int) -> tuple[_Plan, Results[Place]]:
        server, in_path = self.files.server, self.files.in_path(scope.path)

        async def indexed() -> tuple[_Plan, Sequence[Place], int]:
            plan = self._plan(pattern)
            try:
                query = lucene.paths_only(plan.clause, in_path)
                found = await server.search({"full": query}, scope.repo, start, _NOMINATED_AT_ONCE)
            except QueryError as error:
                self._forbid_leading_wildcards(error, plan, pattern)
                return await indexed()
            return plan, [server.split(row.path) for row in found.rows], found.total

        (plan, places, total), others = await both(indexed(), self.unindexed(scope))
        reading = await self.files.reading(scope, [*places, *others])
        hidden = [place for place in others if covers(reading, place) and scope.narrow([place[1]])]
        gaps = []
        if plan.clause and (len(hidden) > MOST_UNINDEXED or len(others) < (others.total or 0)):
            count = counted(len(hidden) + (others.total or 0) - len(others), "file")
            message = f"OpenGrok did not index {count} as plain text, and any text in them may have been missed."
            gaps.append(Gap(GapKind.SKIPPED, server.name, message, "Give a repository or a path."))
            hidden = []
        # Each of those is matched in the first run alone.
        wanted = {place for place in places if covers(reading, place) and scope.narrow([place[1]])}
        wanted = wanted - {*hidden} if start else wanted | {*hidden}
        more = start + _NOMINATED_AT_ONCE < total
        return plan, Results(tuple(sorted(wanted)), total, "more" if more else None, gaps)

    def _plan(self, pattern: Pattern, *, leading_wildcards: bool = True) -> _Plan:
        allowed = leading_wildcards and self.allows_leading_wildcards
        if (clause := lucene.candidates(pattern, leading_wildcards=allowed)) or allowed:
            return _Plan(clause if clause and len(quote_plus(clause)) <= _LONGEST_QUERY else None)
        at_start = attrs.evolve(pattern.regex, tree=Group(((Assertion("^", "^"), pattern.regex.tree),)))
        clause = lucene.candidates(attrs.evolve(pattern, regex=at_start), leading_wildcards=False)
        message = "This OpenGrok forbids leading wildcards, so a match that starts inside a word may be missing."
        gap = Gap(GapKind.UNSUPPORTED, self.files.server.name, message, "Search for whole words.")
        return _Plan(clause, (gap,) if clause else ())

    async def _fetch(self, file: File) -> tuple[File, Document | Gap | Error | None]:
        try:
            document = await self.files.document(file)
        except Error as error:
            return file, error
        if isinstance(document, Binary | NotFound):  # The index may lag behind a deletion.
            return file, None
        if isinstance(document, Error):
            return file, Gap(GapKind.SKIPPED, file.origin, f"{file.path} was not searched: {document}")
        return file, document

    def _gave_up(self, reason: str) -> Gap:
        remedy = "Put a whole word in the pattern, or give a repository or a path."
        return Gap(GapKind.LIMIT, self.files.server.name, f"The search ended early, since {reason}.", remedy)


async def _hits(matcher: Matcher, document: Document) -> Sequence[Hit] | TimeoutError:
    """Call it for one file at a time: the matcher's bound is by the clock, so threads would spend each other's."""
    try:
        return await asyncio.to_thread(matcher.hits, document.file, document.text)
    except TimeoutError as error:
        return error
