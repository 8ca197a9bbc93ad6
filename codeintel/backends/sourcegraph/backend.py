"""The protocols for a Sourcegraph, and what only it offers."""

from collections.abc import AsyncGenerator, Collection, Sequence
from copy import copy
from datetime import datetime
from typing import Annotated, Literal, Self, Unpack
from urllib.parse import quote

from codeintel import options as o
from codeintel.backends.notes import Notes
from codeintel.backends.protocols import (
    DefinitionShape,
    Document,
    Listing,
    Matches,
    Mention,
    Spellings,
    Step,
    Stretch,
    Survey,
    Wants,
)
from codeintel.backends.sourcegraph import changes, deep, lineage, native, precise, status
from codeintel.backends.sourcegraph.files import Files
from codeintel.backends.sourcegraph.history import Commits
from codeintel.backends.sourcegraph.mentions import mentions
from codeintel.backends.sourcegraph.search import search
from codeintel.backends.sourcegraph.server import Server
from codeintel.backends.sourcegraph.survey import survey
from codeintel.model.code import Entry, Excerpt, File, FileMatch, Hit, Repo, Symbol
from codeintel.model.errors import Error, QueryError
from codeintel.model.history import Activity, Blame, Change, Commit, Contributor, Diff, Ref
from codeintel.model.reports import Conversation, Health
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.commits import CommitFilter
from codeintel.query.paging import Page
from codeintel.query.pattern import Pattern, check_text
from codeintel.query.scope import Scope
from codeintel.transport.http import Http
from codeintel.transport.settings import Settings

MOST_LISTED_REPOS = 10_000
"""How many are listed when no limit is given."""

Wait = Annotated[int, "How many seconds to wait for the answer."]


class Sourcegraph(Notes):
    """A Sourcegraph instance."""

    is_remote = True

    def __init__(self, url: str, *, name: str | None = None, **settings: Unpack[Settings]) -> None:
        """`url` is that of its home page, such as `https://sourcegraph.example.com`."""
        self._http = Http(url, settings, scheme=_scheme)
        self.url = self._http.url
        self.name = name or self.url.partition("://")[2]
        self._server = Server(self.name, self._http)
        self._files = Files(self._server)
        self._commits = Commits(self._files)
        self._ordered = True

    def __repr__(self) -> str:
        return f"Sourcegraph({self.url!r})"

    # What only Sourcegraph offers

    async def query(
        self,
        query: Annotated[str, "Patterns and filters, such as: type:symbol lang:go Pool"],
        *,
        limit: o.Limit = 25,
        cursor: o.Cursor = None,
    ) -> Results[FileMatch]:
        """Search in Sourcegraph's own syntax. The limit counts files; commits come under their repository."""
        check_text(query.strip(), "The query")
        return await native.query(self._files, query, Page.of(limit, cursor, query))

    async def activity(
        self,
        author: Annotated[str, "Part of a person's name or address."],
        *,
        since: o.Since = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Results[Activity]:
        """List the repositories that a person has committed to, with the most commits first."""
        page = Page.of(limit, cursor, "activity", author, since)
        found = await native.activity(self._server, CommitFilter.of(author=author, since=since))
        return page.cut(found, self.name, found.gaps)

    async def precise(
        self,
        path: Annotated[str, "A file."],
        line: Annotated[int, "A line of it that holds the name."],
        name: Annotated[str, "The name, as it is written there. Of several, the first counts."],
        *,
        find: Annotated[Literal["definitions", "references"], "What to find."] = "definitions",
        repo: o.Repo = None,
        rev: o.Rev = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Results[Hit]:
        """Find a name's definitions or references in a compiler's index, across repositories. It never guesses."""
        check_text(name, "The name")
        if find not in ("definitions", "references"):
            raise QueryError(f"find must be definitions or references; got {find!r}.")
        page = Page.of(limit, cursor, path, line, name, find, repo, rev)
        file, gaps = await self._files.locate(Scope.of(repo, rev, path))
        found = await precise.locations(self._files, file, line, name, references=find == "references")
        return page.cut(found, self.name, [*gaps, *found.gaps])

    async def deep_search(
        self, question: Annotated[str, "A question about the code, in words."], *, wait: Wait = 45
    ) -> Annotated[Conversation, o.STARTS_WORK]:
        """Ask Deep Search, the server's own agent. This starts a conversation there, and counts against a quota."""
        check_text(question.strip(), "The question")
        return await deep.ask(self._server, question, wait)

    async def deep_search_read(
        self, name: Annotated[str, "A conversation's name or number."], *, wait: Wait = 0
    ) -> Conversation:
        """Read the latest answer in a Deep Search conversation."""
        return await deep.read(self._server, name, wait)

    # The protocols

    def unordered(self) -> Self:
        twin = copy(self)
        twin._ordered = False
        return twin

    async def aclose(self) -> None:
        await self._http.aclose()

    async def repos(self, most: int | None) -> Results[Repo]:
        names = await self._server.repos(most or MOST_LISTED_REPOS)
        gap = self._server.gap(
            GapKind.LIMIT, f"Only the first {len(names):,} repositories were listed.", "Give a limit."
        )
        repos = tuple(Repo(self.name, name, f"{self.url}/{quote(name)}") for name in names)
        return Results(repos, names.total, gaps=[gap] * (most is None and names.total is None))

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        return await self._files.listings(scope, holding)

    async def entries(self, scope: Scope) -> Results[Entry]:
        return await self._files.entries(scope)

    async def locate(self, scope: Scope) -> File:
        file, gaps = await self._files.locate(scope)
        self._note(gaps)
        return file

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        return await self._files.read(files)

    def search(self, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants) -> AsyncGenerator[Matches | Gap]:
        return search(self._files, pattern, scope, resume, wants, ordered=self._ordered)

    async def survey(self, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
        return await survey(self._files, words, scope)

    async def mentions(self, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
        return await mentions(self._files, names, scope, shape)

    async def precise_uses(self, symbol: Symbol) -> Results[Hit]:
        file = File(*symbol.where)
        return await precise.locations(self._files, file, symbol.line, symbol.name, references=True, if_alone=True)

    async def health(self) -> Results[Health]:
        return Results.whole([await status.health(self._server)])

    async def log(self, scope: Scope, wanted: CommitFilter, start: int, stop: int | None) -> Results[Commit]:
        return await self._commits.log(scope, wanted, start, stop)

    async def blame(self, lines: Excerpt, spacing: bool = True) -> Results[Blame]:
        return await self._commits.blame(lines)

    async def diff(self, scope: Scope, base: str) -> Diff:
        return await changes.diff(self._commits, scope, base)

    async def show(self, scope: Scope) -> Change:
        return await changes.show(self._commits, scope)

    async def stretch(self, scope: Scope, start: str | datetime | None) -> Stretch:
        return await lineage.stretch(self._commits, scope, start)

    def steps(self, file: File) -> AsyncGenerator[Results[Step]]:
        return lineage.steps(self._server, file)

    async def versions(self, files: Sequence[File]) -> list[Document | Error]:
        return await lineage.versions(self._files, files)

    async def commits(self, file: File, ids: Sequence[str]) -> Results[Commit]:
        return await self._commits.named(file.repo, ids)

    async def refs(self, scope: Scope) -> Results[Ref]:
        return await self._commits.refs(scope)

    async def contributors(self, scope: Scope, wanted: CommitFilter) -> Results[Contributor]:
        return await self._commits.contributors(scope, wanted)


def _scheme(token: str) -> str:
    """OAuth tokens have their own prefix. Old servers ignore a bearer token, and answer as they would anyone."""
    return "Bearer" if token.startswith("sgo_") else "token"
