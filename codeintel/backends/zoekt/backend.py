"""The protocols for a Zoekt, and what only it offers."""

from collections.abc import AsyncGenerator, Collection, Sequence
from typing import Annotated, Unpack

from cachetools import TTLCache

from codeintel import options as o
from codeintel.backends.protocols import (
    DefinitionShape,
    Document,
    Listing,
    Matches,
    Mention,
    Spellings,
    Survey,
    Wants,
    entries_of,
)
from codeintel.backends.zoekt import native, status
from codeintel.backends.zoekt.files import Files
from codeintel.backends.zoekt.mentions import mentions
from codeintel.backends.zoekt.search import search
from codeintel.backends.zoekt.server import Server
from codeintel.backends.zoekt.survey import survey
from codeintel.model.code import Entry, File, FileMatch, Repo
from codeintel.model.errors import Error
from codeintel.model.history import Ref
from codeintel.model.reports import Health
from codeintel.model.results import Gap, Results
from codeintel.query.paging import Page
from codeintel.query.pattern import Pattern, check_text
from codeintel.query.scope import Scope
from codeintel.transport.http import Http
from codeintel.transport.settings import Settings, checked

_FILES_REMEMBERED = 10_000


class Zoekt:
    """A `zoekt-webserver` that was started with `-rpc`. It has files and branches, but no history."""

    is_remote = True

    def __init__(self, url: str, *, name: str | None = None, **settings: Unpack[Settings]) -> None:
        """`url` is that of its home page, such as `http://localhost:6070`."""
        self._http = Http(url, settings)
        self.url = self._http.url
        self.name = name or self.url.partition("://")[2]
        self._server = Server(self.name, self._http)
        seconds = checked({"cache_seconds": settings.get("cache_seconds")})["cache_seconds"]
        self._files = Files(self._server, TTLCache(_FILES_REMEMBERED, seconds))

    def __repr__(self) -> str:
        return f"Zoekt({self.url!r})"

    # What only Zoekt offers

    async def query(
        self,
        text: Annotated[str, "A query, such as `sym:acquire lang:python`."],
        *,
        rev: o.Rev = None,
        limit: o.Limit = 25,
        cursor: o.Cursor = None,
    ) -> Results[FileMatch]:
        """Search in Zoekt's own syntax, which reaches its ctags symbols. The limit counts files."""
        check_text(text, "The query")
        return await native.query(self._server, text, Scope.of(rev=rev).rev, Page.of(limit, cursor, text, rev))

    # The protocols

    async def aclose(self) -> None:
        await self._http.aclose()

    async def repos(self, most: int | None) -> Results[Repo]:
        return await status.repos(self._server, most)

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        return await self._files.listings(scope, holding)

    async def entries(self, scope: Scope) -> Results[Entry]:
        if not scope.path and len((view := await self._server.view(scope)).branches) > 1:
            return Results.whole((Entry(*view.root(repo).file("").where, True) for repo in view.branches), view.gaps)
        listings = await self.listings(scope)
        return Results.whole(entries_of(listings, scope), listings.gaps)

    async def locate(self, scope: Scope) -> File:
        return await self._files.locate(scope)

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        return await self._files.read(files)

    def search(self, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants) -> AsyncGenerator[Matches | Gap]:
        return search(self._files, pattern, scope, resume, wants)

    async def survey(self, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
        return await survey(self._files, words, scope)

    async def mentions(self, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
        return await mentions(self._files, names, scope, shape)

    async def health(self) -> Results[Health]:
        return Results.whole([await status.health(self._server)])

    async def refs(self, scope: Scope) -> Results[Ref]:
        return await status.refs(self._server, scope.repo)
