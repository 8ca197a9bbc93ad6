"""The requests, with no thought of what they are for."""

from collections.abc import AsyncGenerator, Sequence
from itertools import batched
from urllib.parse import quote

import attrs

from codeintel.backends.places import check_repo, unanswered
from codeintel.backends.protocols import Root
from codeintel.backends.sourcegraph import events, graphql, wire
from codeintel.backends.sourcegraph.events import Events, Found
from codeintel.backends.sourcegraph.graphql import Question, Variables
from codeintel.backends.sourcegraph.wire import Data
from codeintel.model.errors import Error, NotFound, Unfound, Unsupported, suggest
from codeintel.model.results import Gap, GapKind, Results, distinct
from codeintel.model.text import encode_path
from codeintel.transport.http import Http, Query
from codeintel.transport.tasks import attempt, both, each
from codeintel.transport.unkept import even_partial

MOST_REPOS = 100
"""How many repositories a question that names none is put to, unless it is a search."""
AT_ONCE = 25
"""Questions in one request. By default a server allows 500 aliases, and 500 repeats of a field."""
_REPOS_AT_ONCE = 1000
_LONGEST_SEARCH = 60
"""In seconds. By default a server gives no more, and does not say so."""
_STREAM = ".api/search/stream"


class NoRevision(NotFound):
    """The repository is there."""


@attrs.frozen
class Server:
    name: str
    http: Http

    def root(self, repo: str, rev: str | None = None) -> Root:
        return Root(self.name, repo, rev, f"{self.http.url}/{_at(repo, rev)}/-/blob")

    def gap(self, kind: GapKind, message: str, remedy: str = "") -> Gap:
        return Gap(kind, self.name, message, remedy)

    # GraphQL

    async def ask_each(self, question: Question, rows: Sequence[Variables]) -> list[Data | Error | None]:
        """What is wrong with one row is a value; what is wrong with the server is raised."""

        async def ask(batch: Sequence[Variables]) -> list[Data | Error | None]:
            try:
                read = graphql.Answers(question, len(batch))
                return await even_partial(self.http.post(".api/graphql", graphql.request(question, batch), read))
            except graphql.NotInSchema as error:
                return await self.ask_each(question.older, batch) if question.older else [error] * len(batch)
            except Unsupported as error:  # Together, they may be too large or cost too much.
                if len(batch) == 1:
                    return [error]
                return [answer for [answer] in await each(lambda row: ask([row]), batch)]

        batches = batched(rows, AT_ONCE, strict=False)
        return [answer for part in await each(ask, batches, width=8) for answer in part]

    async def ask(self, question: Question, **variables: object) -> Data:
        [answer] = await self.ask_each(question, [variables])
        if isinstance(answer, Error):
            raise answer
        return answer or {}

    async def ask_repos(self, question: Question, rows: Sequence[Variables]) -> list[Data | Error]:
        """Each row names a `repo`, and perhaps a `rev`. If none has an answer, the first error suggests near names."""
        answers = [_known(answer, row) for answer, row in zip(await self.ask_each(question, rows), rows, strict=True)]
        if answers and all(isinstance(answer, Error) for answer in answers):
            advised = await attempt(self._advise(answers[0], rows[0]))
            answers[0] = advised if isinstance(advised, NotFound) else answers[0]
        return answers

    async def ask_repo(self, question: Question, **variables: object) -> Data:
        [answer] = await self.ask_repos(question, [variables])
        if isinstance(answer, Error):
            raise answer
        return answer

    async def _advise(self, error: Data | Error, row: Variables) -> None:
        repo, rev = str(row["repo"]), str(row.get("rev"))
        if isinstance(error, NoRevision):
            refs = await self.ask(graphql.REFS, repo=repo)
            known = [ref["abbrevName"] for kind in ("branches", "tags") if refs for ref in refs[kind]["nodes"]]
            raise NoRevision(f"{error}{suggest(rev, known)}")
        if isinstance(error, _NoRepo):
            first, near = await both(self.repos(MOST_REPOS), self.repos(MOST_REPOS, text=repo.rpartition("/")[2][:4]))
            if namesakes := [name for name in near if name.endswith(f"/{repo}")]:
                raise NotFound(f"{error} Did you mean {' or '.join(namesakes[:3])}?")
            check_repo(repo, dict.fromkeys([*near, *first]))

    async def repos(self, most: int, **filters: object) -> Results[str]:
        """The first names. The total is None if there are more."""
        names: list[str] = []
        while True:
            page = await self.ask(graphql.REPOS, first=min(most - len(names), _REPOS_AT_ONCE), **filters)
            names += [node["name"] for node in page["nodes"]]
            if not page["pageInfo"]["hasNextPage"]:
                return Results.whole(names)
            if len(names) >= most or not page["nodes"]:
                return Results(tuple(names))
            filters["after"] = page["pageInfo"]["endCursor"]

    def across[T](
        self, answers: Sequence[T | Error], gaps: Sequence[Gap] = (), *, may_lack: bool = False
    ) -> Results[T]:
        """A repository that cannot answer is a gap, after those so far, unless none can.

        `may_lack` is for a revision that only one of them need have.
        """
        errors = [answer for answer in answers if isinstance(answer, Error)]
        if errors and len(errors) == len(answers):
            raise doubted(unanswered(errors), gaps)
        failures = (error for error in errors if not (may_lack and isinstance(error, NotFound)))
        gaps = [*gaps, *(self.gap(GapKind.UNAVAILABLE, str(error)) for error in failures)]
        return Results.whole((answer for answer in answers if not isinstance(answer, Error)), gaps)

    # Search

    @property
    def _seconds(self) -> float:
        """The server stops before we do, so that what it found is not lost."""
        return min(self.http.timeout * 0.8, _LONGEST_SEARCH)

    def bounds(self, most: int | None) -> tuple[str, str]:
        # A limit is reported even when it is just met.
        return f"count:{'all' if most is None else most + 1}", f"timeout:{max(int(self._seconds * 1000), 1)}ms"

    def bounded(self, query: str, most: int | None) -> str:
        return " ".join([*self.bounds(most), query])

    async def search(self, query: str, most: int) -> Found:
        return await self.search_as_given(self.bounded(query, most))

    async def search_as_given(self, query: str) -> Found:
        read = events.Whole(self._seconds)
        return await even_partial(self.http.get(_STREAM, _parameters(query), read, accept=events.MEDIA_TYPE))

    async def stream(self, query: str) -> AsyncGenerator[Found]:
        """Matches as they come, and last how the search ended."""
        parameters = _parameters(self.bounded(query, None))
        async with self.http.stream(_STREAM, parameters, accept=events.MEDIA_TYPE) as (reply, pieces):
            wire.check(reply, events.MEDIA_TYPE)
            stream = Events(reply.url, self._seconds)
            while piece := await attempt(anext(pieces, b"")):
                if isinstance(piece, Error):
                    yield stream.ending(broken=piece)
                    return
                if rows := stream.feed(piece):
                    yield Found(tuple(rows), False, ())
            yield stream.ending()

    # Files

    async def raw(self, repo: str, commit: str, path: str) -> bytes | None:
        """A file's bytes. For a folder, they are the names in it."""
        route = f"{_at(repo, commit)}/-/raw/{quote(encode_path(path))}"
        return await self.http.get(route, {}, wire.raw, accept="text/plain")


def doubted(error: Error, gaps: Sequence[Gap]) -> Error:
    """What was not found may be where the gaps are, so its error tells of them."""
    untold = [gap.message for gap in distinct(gaps) if gap.message not in str(error)]
    if not (untold and isinstance(error, NotFound)):
        return error
    has_failed = isinstance(error, Unfound) or any(gap.kind is not GapKind.LIMIT for gap in gaps)
    return (Unfound if has_failed else NotFound)(" ".join([str(error), *untold[:3]]))


class _NoRepo(NotFound):
    pass


def _known(answer: Data | Error | None, row: Variables) -> Data | Error:
    if isinstance(answer, Error):
        return answer
    # The server also answers to a name in another letter case, and to a former one.
    if answer is None or answer["name"] != row["repo"]:
        return _NoRepo(f"No repository {row['repo']!r}.")
    if "commit" in answer and answer["commit"] is None:
        return NoRevision(f"No revision {row['rev']!r} in {row['repo']}.")
    return answer


def _parameters(query: str) -> Query:
    return {"q": query, "v": "V3", "t": "standard", "cm": "true", "cl": 0}


def _at(repo: str, rev: str | None) -> str:
    return quote(repo) + (f"@{quote(rev)}" if rev else "")
