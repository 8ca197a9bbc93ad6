"""The protocols for an OpenGrok, and what only it offers."""

import re
from collections.abc import AsyncGenerator, Collection, Sequence
from datetime import datetime
from typing import Annotated, Literal, Unpack, get_args
from urllib.parse import quote

from codeintel import options as o
from codeintel.backends.opengrok import native, rest, status
from codeintel.backends.opengrok.changes import Changes
from codeintel.backends.opengrok.files import Files
from codeintel.backends.opengrok.history import Commits
from codeintel.backends.opengrok.mentions import mentions
from codeintel.backends.opengrok.search import Searcher
from codeintel.backends.opengrok.server import Server
from codeintel.backends.opengrok.survey import survey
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
from codeintel.model.code import Entry, Excerpt, File, FileMatch, Hit, Links, Located, Repo, Symbol
from codeintel.model.errors import Error, QueryError
from codeintel.model.history import Blame, Change, Commit, Contributor, Diff, Ref
from codeintel.model.reports import Checkout, Group, Health, Term
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.commits import CommitFilter
from codeintel.query.paging import Page, check_limit
from codeintel.query.pattern import Pattern, check_text
from codeintel.query.scope import Scope
from codeintel.transport.http import Http
from codeintel.transport.settings import Settings
from codeintel.transport.tasks import each

Field = Literal["full", "defs", "refs", "path", "hist"]
InField = Annotated[Field, "The field of the index."]

# Sent back, these stand in for a project that is missing or unknown, and for a sort.
_MISLEADING_COOKIES = ("OpenGrokProject", "OpenGrokSorting")


class OpenGrok:
    """An OpenGrok server, each of whose projects is a repository."""

    is_remote = True

    def __init__(self, url: str, *, name: str | None = None, **settings: Unpack[Settings]) -> None:
        """`url` is that of its home page, such as `https://grok.example.com/source`."""
        self._http = Http(url, settings, unwanted_cookies=_MISLEADING_COOKIES)
        self.url = self._http.url
        self.name = name or self.url.partition("://")[2]
        self._server = Server(self.name, self._http)
        self._files = Files(self._server)
        self._searcher = Searcher(self._files)
        self._commits = Commits(self._files)

    def __repr__(self) -> str:
        return f"OpenGrok({self.url!r})"

    # What only OpenGrok offers

    async def query(
        self,
        full: Annotated[str | None, "A Lucene query of the files' text."] = None,
        *,
        defs: Annotated[str | None, "Of the names that they define."] = None,
        refs: Annotated[str | None, "Of the names that they use."] = None,
        path: Annotated[str | None, "Of their paths."] = None,
        hist: Annotated[str | None, "Of their commit messages."] = None,
        type: Annotated[str | None, "One of OpenGrok's file types, such as cxx."] = None,
        repo: o.Repo = None,
        sort: Annotated[Literal["relevancy", "fullpath", "lastmodtime"], "The order of the files."] = "relevancy",
        limit: o.Limit = 25,
        cursor: o.Cursor = None,
    ) -> Results[FileMatch]:
        """Search in OpenGrok's own Lucene syntax, as its search form does. The limit counts files."""
        given = {"full": full, "defs": defs, "refs": refs, "path": path, "hist": hist, "type": type}
        fields = {field: text for field, text in given.items() if text is not None}
        return await native.query(self._files, fields, repo, sort, Page.of(limit, cursor, fields, repo, sort))

    async def suggest(
        self, text: Annotated[str, "The start of a word."], *, field: InField = "full", repo: o.Repo = None
    ) -> Results[Term]:
        """Complete a word from the index, best first."""
        check_text(text, "The text")
        _check_field(field)
        # The server would read any more as a query, and complete only its last word.
        if not re.fullmatch(r"\w+", text):
            raise QueryError(f"OpenGrok completes one word of letters, digits and underscores; got {text!r}.")
        # The caret counts UTF-16 code units.
        query = {"field": field, field: text, "caret": str(len(text.encode("utf-16-le")) // 2)}
        repos = await self._server.repos(repo)
        # A server without projects refuses any that is named, and gives its terms to one with no name.
        named = {"projects[]": repos} if (await self._server.home()).projects else {}
        found, is_partial = await self._server.api("suggest", rest.suggestions, {**query, **named})
        terms = found if named else (Term(term.text, term.score, tuple(repos)) for term in found)
        gap = Gap(GapKind.TIMEOUT, self.name, "OpenGrok ran out of time, so better suggestions may be missing.")
        return Results.whole(terms, [gap] * is_partial)

    async def popular(
        self,
        repo: Annotated[str, "A project."],
        *,
        field: InField = "full",
        limit: Annotated[int, "The most to give."] = 20,
    ) -> Results[Term]:
        """Give the terms that are searched for most. The server wants a token."""
        _check_field(field)
        check_limit(limit)
        await self._server.repos(repo)
        await self._server.check_has_projects("say what is searched for most")
        route = f"suggest/popularity/{quote(repo, safe='')}"
        counts = await self._server.api(route, rest.counts, {"field": field, "pageSize": limit})
        return Results.whole(Term(text, count, (repo,)) for text, count in counts)

    async def groups(self) -> Results[Group]:
        """List the groups of projects. The server wants a token."""

        async def group(name: str) -> Group:
            return Group(name, await self._server.api(f"groups/{quote(name, safe='')}/allprojects", rest.names))

        return Results.whole(await each(group, await self._server.api("groups", rest.names)))

    async def checkouts(self, repo: o.Repo = None) -> Results[Checkout]:
        """List the version-controlled folders in the projects, which OpenGrok calls repositories."""
        return Results.whole(await status.checkouts(self._server, repo))

    async def links(self, path: Annotated[str, "A file."], *, repo: o.Repo = None, rev: o.Rev = None) -> Results[Links]:
        """Give the URLs of a file's page and of its download."""
        file = await self.locate(Scope.of(repo, rev, path))
        return Results.whole([Links(*file.where, self.download_url(file))])

    def link(self, value: Located) -> str:
        """A value's page, at its line if it has one."""
        line = (
            value.line if isinstance(value, Hit | Symbol) else value.start if isinstance(value, Excerpt | Blame) else 0
        )
        return f"{self._server.root(value.repo, value.rev).file(value.path).url}{f'#{line}' if line else ''}"

    def download_url(self, value: Located) -> str:
        return f"{self.url}/{self._server.page_of('download', value)}{self._server.root(value.repo, value.rev).query}"

    # The protocols

    async def aclose(self) -> None:
        await self._http.aclose()

    async def repos(self, most: int | None) -> Results[Repo]:
        names = await self._server.repos()
        return Results(tuple(Repo(self.name, name, self._server.root(name).url) for name in names[:most]), len(names))

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        return await self._files.listings(scope, holding)

    async def entries(self, scope: Scope) -> Results[Entry]:
        return await self._files.entries(scope)

    async def locate(self, scope: Scope) -> File:
        return await self._files.locate(scope)

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        return await self._files.read(files)

    def search(self, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants) -> AsyncGenerator[Matches | Gap]:
        return self._searcher.search(pattern, scope, resume, wants)

    async def survey(self, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
        return await survey(self._searcher, words, scope)

    async def mentions(self, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
        return await mentions(self._server, names, scope, shape)

    async def health(self) -> Results[Health]:
        return Results.whole([await status.health(self._server)])

    async def log(self, scope: Scope, wanted: CommitFilter, start: int, stop: int | None) -> Results[Commit]:
        return await self._commits.log(scope, wanted, start, stop)

    async def blame(self, lines: Excerpt, spacing: bool = True) -> Results[Blame]:
        return await self._commits.blame(lines)

    async def diff(self, scope: Scope, base: str) -> Diff:
        return await Changes(self._commits).diff(scope, base)

    async def show(self, scope: Scope) -> Change:
        return await Changes(self._commits).show(scope)

    async def stretch(self, scope: Scope, start: str | datetime | None) -> Stretch:
        return await Changes(self._commits).stretch(scope, start)

    def steps(self, file: File) -> AsyncGenerator[Results[Step]]:
        return self._commits.steps(file)

    async def versions(self, files: Sequence[File]) -> list[Document | Error]:
        return await self.read(files)

    async def commits(self, file: File, ids: Sequence[str]) -> Results[Commit]:
        return await self._commits.named(file, ids)

    async def refs(self, scope: Scope) -> Results[Ref]:
        return await status.refs(self._server, scope.repo)

    async def contributors(self, scope: Scope, wanted: CommitFilter) -> Results[Contributor]:
        return await self._commits.contributors(scope, wanted)


def _check_field(field: str) -> None:
    if field not in get_args(Field):
        raise QueryError(f"field must be one of {', '.join(get_args(Field))}; got {field!r}.")
