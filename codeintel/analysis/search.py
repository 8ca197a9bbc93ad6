"""Text search: a page of it, a stream of it, several at once, or with the code round each hit."""

import asyncio
from bisect import bisect_right
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing
from operator import attrgetter
from types import TracebackType
from typing import Self

import attrs

from codeintel.analysis.shaping import Sieve
from codeintel.backends.protocols import Backend
from codeintel.model.code import Count, Excerpt, File, Hit, Home
from codeintel.model.errors import Error, QueryError
from codeintel.model.reports import Outcome
from codeintel.model.results import NEXT_PAGE, Answer, Gap, GapKind, Results, distinct
from codeintel.query.categories import Skipper
from codeintel.query.paging import Page
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import attempt, compute, each
lazy from codeintel.analysis.source import Source
lazy from codeintel.analysis.workspace import Workspace

COUNT_AHEAD = 2000
"""How many hits past a full page we count before we leave the total unknown. On a server we count none."""
LONGEST_EXCERPT = 120
MOST_QUERIES = 100
_NO_PAGES = "Raise the limit, or search for it alone."


async def search(pattern: Pattern, scope: Scope, sieve: Sieve, page: Page, ahead: int = COUNT_AHEAD) -> Results[Hit]:
    backend = sieve.backend
    resume, last_line, earlier = position = page.position or ("", 0, {})
    sieve.files.update(earlier)
    hits: list[Hit] = []
    gaps: list[Gap] = []
    stopped_in: str | None = None
    beyond, allowance = 0, 0 if backend.is_remote else ahead
    async with aclosing(backend.search(pattern, await sieve.narrowed(scope), resume or None, sieve.wants)) as items:
        async for item in items:
            if isinstance(item, Gap):
                gaps.append(item)
                continue
            repo, again = item.hits[0].repo, item.resume == resume
            kept = sieve.sift(item.hits)
            first = bisect_right(kept, last_line, key=attrgetter("line")) if again else 0
            if taken := kept[first : None if page.limit is None else first + page.limit - len(hits)]:
                hits += taken
                position = item.resume, taken[-1].line, sieve.before(item.hits[0])
            if beyond := beyond + len(kept) - first - len(taken):
                # Hits that a cap drops cost as much to find as those that it keeps.
                allowance -= len(item.hits) - len(taken)
                if allowance < 0:
                    stopped_in = repo
                    break
    total = None if allowance < 0 else page.start + len(hits) + beyond
    gaps += sieve.gaps(hits, stopped_in, resumed=bool(resume))
    return page.results(hits, total, backend.name, gaps, position)


async def count(pattern: Pattern, scope: Scope, sieve: Sieve, page: Page) -> Results[Count]:
    firsts = await search(pattern, scope, sieve, page, 10 * COUNT_AHEAD)
    counts = tuple(Count(*hit.where, sieve.hits[hit.home, hit.path]) for hit in firsts)
    return Results(counts, firsts.total, firsts.cursor, firsts.gaps)


class Stream(Answer):
    """Hits as they are found. Leaving the `async with` block ends the search; `gaps` is final after the last hit."""

    def __init__(self, backend: Backend, pattern: Pattern, scope: Scope, skipper: Skipper) -> None:
        self.gaps = ()
        self._files = self._search(backend, pattern, scope, skipper)
        self._held: Iterator[Hit] = iter(())
        self._turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        # A read that was cancelled from another thread may still be unwinding.
        async with self._turn:
            await self._files.aclose()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Hit:
        while (hit := next(self._held, None)) is None:
            if not (hits := await self.next_file()):
                raise StopAsyncIteration
            self._held = iter(hits)
        return hit

    async def next_file(self) -> Sequence[Hit]:
        """All the hits of the next file that has any; none at the end."""
        async with self._turn:
            # CPython takes a tuple given as anext's default for the arguments of StopIteration.
            return await anext(self._files, None) or ()

    async def _search(
        self, backend: Backend, pattern: Pattern, scope: Scope, skipper: Skipper
    ) -> AsyncGenerator[Sequence[Hit]]:
        async with aclosing(backend.search(pattern, scope, None, lambda repo: True)) as items:
            async for item in items:
                if isinstance(item, Gap):
                    self.gaps = distinct([*self.gaps, item])
                elif skipper.keeps(item.hits[0].repo, item.hits[0].path):
                    yield item.hits
        self.gaps += tuple(skipper.gaps(backend.name))


async def batch(origin: str, queries: Sequence[str], ask: Callable[[str], Awaitable[Results[Hit]]]) -> Results[Outcome]:
    if not 0 < len(queries) <= MOST_QUERIES:
        raise QueryError(f"A batch has 1 to {MOST_QUERIES} queries, got {len(queries)}.")

    answers = await each(lambda query: attempt(ask(query)), queries, width=8)
    errors = [answer for answer in answers if isinstance(answer, Error)]
    if len(errors) == len(answers):
        raise errors[0]
    seen: set[tuple[Home, str, int]] = set()
    outcomes, gaps = [], []
    for query, answer in zip(queries, answers, strict=True):
        if isinstance(answer, Error):
            # Its fault may be that it is not UTF-8.
            outcomes.append(Outcome(query.encode(errors="backslashreplace").decode(), Results(), error=str(answer)))
            gaps.append(Gap(GapKind.SKIPPED, origin, f"{query!r} was not searched: {answer}"))
            continue
        new = tuple(hit for hit in answer if (hit.home, hit.path, hit.line) not in seen)
        seen.update((hit.home, hit.path, hit.line) for hit in new)
        outcomes.append(Outcome(query, attrs.evolve(answer, items=new), len(answer) - len(new)))
        for gap in answer.gaps:
            remedy = _NO_PAGES if gap.remedy == NEXT_PAGE else gap.remedy
            gaps.append(attrs.evolve(gap, message=f"{query!r}: {gap.message}", remedy=remedy))
    return Results.whole(outcomes, gaps)


async def read_round(workspace: Workspace, hits: Results[Hit], context: int) -> Results[Excerpt]:
    """The definition round each hit; or, if that is long or missing, `context` lines. Overlaps are joined."""
    by_file: dict[File, list[Hit]] = {}
    for hit in hits:
        by_file.setdefault(File(*hit.where), []).append(hit)

    def excerpts(source: Source) -> list[Excerpt]:
        found: list[Excerpt] = []
        for hit in by_file[source.file]:
            inside = source.enclosing(hit.line)
            hit = attrs.evolve(hit, symbol=inside)
            start, end = hit.line - context, hit.line + context
            if inside and inside.end_line - inside.start_line < LONGEST_EXCERPT:
                start, end = inside.start_line, inside.end_line
            held: tuple[Hit, ...] = (hit,)
            while found and found[-1].end >= start:
                last = found.pop()
                start, end, held = min(start, last.start), max(end, last.end), last.hits + held
            found.append(attrs.evolve(source.document.excerpt(start, end, held[0].symbol), hits=held))
        return found

    parts = await compute(excerpts, await workspace.load(by_file), "Parsing")
    return hits.holding((excerpt for part in parts for excerpt in part), workspace.gaps)
