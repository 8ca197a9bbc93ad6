"""The files that may match a pattern, with their lines if the server's can be relied on."""

from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import aclosing

import attrs

from codeintel.backends.places import Place
from codeintel.backends.sourcegraph import graphql, queries
from codeintel.backends.sourcegraph.events import Found, Row
from codeintel.backends.sourcegraph.files import Files
from codeintel.backends.sourcegraph.queries import Area
from codeintel.model.errors import Error, Unsupported, counted, some
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope, is_under
from codeintel.transport.tasks import attempt, both, each, in_order, meanwhile

MOST_MATCHES = 5000
"""Past this many, the server is asked for less: for repositories, and then for the paths in each."""
MOST_FILES = 100_000
MOST_MATCHING_REPOS = 1000
MOST_UNINDEXED = 50
LARGEST_UNINDEXED = 8 * 2**20
_REPOS_AHEAD = 4
_NARROW = "Give a repository or a path, or search for something rarer."


@attrs.frozen
class Nominator:
    files: Files
    pattern: Pattern
    scope: Scope
    skipped_in: tuple[str, ...]
    """The languages in which files that the index skipped matter; or all."""
    most: int = attrs.Factory(lambda: MOST_MATCHES)

    @property
    def query(self) -> str | None:
        return queries.content(self.pattern, self.scope)

    async def sorted(self, wanted: Callable[[str], bool]) -> AsyncGenerator[Results[Row]]:
        """By repository and path. The server's own order changes from call to call, so each part must come whole."""
        scope, server = self.scope, self.files.server
        is_plain = scope.repo and not scope.rev
        async with meanwhile(*([self._ask(Area(scope.repo, scope.path))] if is_plain else [])):
            areas = await self._areas()
            yield Results(gaps=areas.gaps)
            if [*areas] == [Area()]:
                found, skipped = await self._ask(Area())
                if found and not found.is_cut:
                    yield self._merged(Area(), found, skipped)
                    return
                repos = await server.search(f"select:repo {self._query_in(Area())}", MOST_MATCHING_REPOS)
                message = f"Over {MOST_MATCHING_REPOS:,} repositories may match, and not all were searched."
                yield Results(
                    gaps=repos.gaps(server.name) + [server.gap(GapKind.LIMIT, message, _NARROW)] * repos.is_cut
                )
                areas = Results.whole(map(Area, sorted({row.repo for row in (*repos.rows, *skipped)})), skipped.gaps)
                yield Results(gaps=areas.gaps)
            asked = (area for area in areas if wanted(area.repo or ""))
            async with aclosing(in_order(self._within, asked, _REPOS_AHEAD)) as parts:
                async for part in parts:
                    yield part

    async def as_found(self) -> AsyncGenerator[Results[Row]]:
        """Each file once, as soon as the server has found it."""
        server, areas = self.files.server, await self._areas()
        yield Results(gaps=areas.gaps)
        for area in areas:
            seen: set[tuple[str, str]] = set()
            async with aclosing(server.stream(self._query_in(area))) as stream:
                async for found in stream:
                    part = self._merged(area, found, Results())
                    yield Results(tuple(row for row in part if row.place not in seen), gaps=part.gaps)
                    seen.update(row.place for row in part)
            skipped = await self._skipped(area)
            yield Results(tuple(row for row in skipped if row.place not in seen), gaps=skipped.gaps)

    async def places(self) -> Results[Place]:
        """The files that the index says match, without their lines."""
        server, areas = self.files.server, await self._areas()

        async def within(area: Area) -> Results[Row]:
            query = f"select:file {self._query_in(area)}"
            found, skipped = await both(server.search(query, MOST_FILES), self._skipped(area))
            unread = self._not_searched(f"Sourcegraph did not index {some(row.path for row in skipped)}.")
            part = self._merged(area, found, Results(gaps=[*skipped.gaps, *[unread] * bool(skipped)]))
            unindexed = {row.place for row in skipped}
            return part.holding(row for row in part if row.place not in unindexed)

        parts = await each(within, areas, _REPOS_AHEAD)
        gaps = [*areas.gaps, *(gap for part in parts for gap in part.gaps)]
        return Results.whole((row.place for part in parts for row in part), gaps)

    async def _areas(self) -> Results[Area]:
        scope = self.scope
        if not (scope.repo or scope.path or scope.rev):
            return Results.whole([Area()])
        spots = await self.files.spots(scope)
        return Results.whole((Area(s.repo, s.path, scope.rev and s.commit) for s in spots if s.commit), spots.gaps)

    def _query_in(self, area: Area) -> str:
        return queries.joined(area.filters, self.query or queries.paths(self.scope))

    async def _ask(self, area: Area) -> tuple[Found | None, Results[Row]]:
        """None if the reply is too large."""

        async def lines() -> Found | None:
            try:
                return await self.files.server.search(self._query_in(area), self.most)
            except Unsupported:
                return None

        return await both(lines(), self._skipped(area))

    async def _within(self, area: Area) -> Results[Row]:
        found, skipped = await self._ask(area)
        if not found or found.is_cut:
            found = await self.files.server.search(f"select:file {self._query_in(area)}", MOST_FILES)
        if found.is_cut and self.query:  # The index still counts every match, and nearly every file must have some.
            found = await self.files.server.search(f"{area.filters} {queries.paths(self.scope)}", MOST_FILES)
        return self._merged(area, found, skipped)

    def _merged(self, area: Area, found: Found, skipped: Results[Row]) -> Results[Row]:
        # While a repository is being indexed, its files may come twice.
        rows = {row.place: row for row in (*self._in_scope(area, found.rows), *skipped)}
        server = self.files.server
        cut = server.gap(GapKind.LIMIT, f"Sourcegraph did not send every match in {area.repo or 'scope'}.", _NARROW)
        gaps = [*found.gaps(server.name), *skipped.gaps, *[cut] * found.is_cut]
        return Results.whole((rows[place] for place in sorted(rows)), gaps)

    def _in_scope(self, area: Area, rows: Iterable[Row]) -> list[Row]:
        """The server's filters are wider than ours."""
        return [
            row
            for row in rows
            if area.repo in (None, row.repo)
            and is_under(row.path, area.path)
            and self.scope.narrow([row.path])
            # If the words are really there, the file is among those skipped.
            and not row.may_be_placeholder
        ]

    async def _skipped(self, area: Area) -> Results[Row]:
        """Text that the index lacks: it is too large, too small, or in UTF-16. The server gives no sign of it."""
        server = self.files.server
        if self.query is None:
            return Results()
        query = server.bounded(queries.joined(area.filters, queries.skipped(self.skipped_in)), 4 * MOST_UNINDEXED)
        answer = await attempt(server.ask(graphql.SIZES, query=query))
        if isinstance(answer, Error):
            return Results(gaps=[self._not_searched(f"The files that Sourcegraph did not index are unknown: {answer}")])
        shortest = min(map(len, self.pattern.literals), default=1)
        sizes = {
            (match["repository"]["name"], match["file"]["path"]): match["file"]["byteSize"]
            for match in answer["results"]["results"]
            if not match["file"]["binary"] and match["file"]["byteSize"] >= shortest
        }
        rows: Sequence[Row] = self._in_scope(area, (Row(*place) for place in sorted(sizes)))
        if answer["results"]["limitHit"] or len(rows) > MOST_UNINDEXED:
            return Results(
                gaps=[self._not_searched("Sourcegraph did not index many files, and they were not searched.")]
            )
        large = [row.path for row in rows if sizes[row.place] > LARGEST_UNINDEXED]
        gap = self._not_searched(
            f"Too large for Sourcegraph to index or for us to read: {counted(len(large), 'file')}, {some(large)}."
        )
        return Results.whole((row for row in rows if sizes[row.place] <= LARGEST_UNINDEXED), [gap] * bool(large))

    def _not_searched(self, message: str) -> Gap:
        return self.files.server.gap(GapKind.SKIPPED, message, "Give a repository, a path or a language.")
