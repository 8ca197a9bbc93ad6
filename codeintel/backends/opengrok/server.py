"""A server's operations, each with its routes: the REST API, the web pages, or both."""

from collections.abc import Awaitable, Mapping
from datetime import datetime

import attrs

from codeintel.backends.opengrok import pages, rest
from codeintel.backends.opengrok.site import Site
from codeintel.backends.opengrok.wire import Annotations, Failed, Line, Log, Rows, content
from codeintel.model.code import File, Located
from codeintel.model.errors import Error, NotFound, QueryError, Unsupported
from codeintel.model.text import decode
from codeintel.transport.http import Query
from codeintel.transport.tasks import attempt, each, meanwhile

_REST_FIELDS = {"defs": "def", "refs": "symbol"}
_ROWS_ON_A_PAGE = 5000
"""A row of a page costs the server over ten times what one of REST's does, so many more would outlast the timeout."""
_COUNTS_ALL_SINCE = (1, 14, 12)
"""Before it, a search stops somewhere past a threshold and calls that the total. These are the thresholds."""
_COUNTED_BY_REST = 32_767
_COUNTED_BY_PAGE = 1000
_COUNTED_WITHOUT_PROJECTS = 125


class Server(Site):
    async def search(self, fields: Mapping[str, str], repo: str | None, start: int, count: int, sort: str = "") -> Rows:
        """Some of the files that match. Only pages keep to a sort, so with one they come first."""
        stop = start + count

        async def from_api() -> Rows:
            query = {_REST_FIELDS.get(field, field): text for field, text in fields.items()}
            where: Query = {"projects": repo} if repo else {}
            try:
                found = await self.api("search", rest.rows, {**query, **where, "start": start, "maxresults": count})
            except Failed as error:
                if error.status != 400:
                    raise
                reason = await attempt(from_page())  # Only the page says why.
                if isinstance(reason, QueryError):
                    raise reason from error
                raise QueryError("OpenGrok cannot run that query.") from error
            if self.lone_repo and found.total == _COUNTED_WITHOUT_PROJECTS:
                return await from_page()
            found = await doubted(found, _COUNTED_BY_REST)
            # REST has no files past its total. A page has, and counts at least as far as it is asked to show.
            return await from_page() if found.is_floor and found.total <= stop else found

        async def from_page() -> Rows:
            first = await page(start)
            later = await each(page, range(start + _ROWS_ON_A_PAGE, min(first.total, stop), _ROWS_ON_A_PAGE), width=2)
            found = Rows(first.total, tuple(row for part in [first, *later] for row in part.rows))
            return await doubted(found, max(_COUNTED_BY_PAGE, stop))

        def page(at: int) -> Awaitable[Rows]:
            where = {"project": repo} if repo else {"searchall": "true"}
            part: Query = {"start": at, "n": min(stop - at, _ROWS_ON_A_PAGE), "sort": sort or "relevancy"}
            # Without xrd, a lone match redirects to its file.
            return self.http.get("search", {**fields, **where, **part, "xrd": 1}, pages.rows)

        async def doubted(found: Rows, counted: int) -> Rows:
            is_floor = found.total > counted and (await self.home()).is_before(*_COUNTS_ALL_SINCE)
            return attrs.evolve(found, is_floor=is_floor)

        routes = {"page search": from_page} if sort else {}
        routes |= {"api search": from_api, "page search": from_page} if sort in ("", "relevancy") else {}
        return await self.about(repo, routes)

    async def more(self, file: File, fields: Mapping[str, str]) -> tuple[Line, ...]:
        """Every line of one file that a query matches."""
        return await self.http.get(self.page_of("more", file), fields, pages.more)

    async def content(self, file: File, *, whole: bool = False) -> bytes:
        """A file's bytes; or, unless `whole`, only the start of a large binary one."""
        enough = None if whole else _is_binary

        def from_page() -> Awaitable[bytes]:
            return self.http.get(self.page_of("raw", file), {"r": file.rev} if file.rev else {}, content, enough=enough)

        def from_api() -> Awaitable[bytes]:
            query = {"path": self.path_of(file)}
            return self.http.get("api/v1/file/content", query, content, accept="application/octet-stream")

        await self.check_rev(file.rev)
        try:
            # The page is quicker, open on every version, and alone takes a revision.
            return await self.about(file.repo, {"page raw": from_page} | ({} if file.rev else {"api file": from_api}))
        except Failed as error:
            # So 1.7 says that a file did not exist yet.
            if file.rev and error.status == 500 and (await self.home()).is_before(1, 13):
                raise NotFound(f"No file {file.path!r} at {file.rev}.") from error
            if error.status == 400 and "\\" in file.path:
                raise Unsupported("This server refuses a path with a backslash. Write / between folders.") from error
            raise

    async def folder(self, file: File) -> tuple[str, ...]:
        """The names in a folder. That of a folder ends in a slash."""

        async def from_page() -> tuple[str, ...]:
            links = await self.http.get(self.page_of("xref", file).rstrip("/") + "/", {}, pages.folder)
            return tuple("".join(link.partition("/")[:2]) for link in links if link != "..")

        async def from_api() -> tuple[str, ...]:
            found = await self.api("list", rest.folder, {"path": self.path_of(file)})
            return tuple(path.removeprefix(self.path_of(file) + "/") for path in found)

        return await self.about(file.repo, {"page folder": from_page, "api list": from_api})

    async def log(self, file: File, most: int) -> Log | None:
        """The newest commits of a file or folder; None if it has no history."""

        async def from_api() -> Log | None:
            if self.path_of(file) == "/":
                return None
            return await self.api("history", rest.log, {"path": self.path_of(file), "max": most})

        async def dates() -> dict[str, datetime]:
            found = await attempt(self.http.get(self.page_of("rss", file), {}, pages.feed))
            return {} if isinstance(found, Error) else found

        async def from_page() -> Log | None:
            async with meanwhile(*([dates()] if looks_like_file(file) else [])):
                log = await attempt(self.http.get(self.page_of("history", file), {"n": most}, pages.log))
                if isinstance(log, NotFound):
                    return None
                if isinstance(log, Error):
                    raise log
                # A folder's feed is drawn from a few files, and its dates are cut to the hour.
                exact = await dates() if log and not any(entry.files for entry in log.entries) else {}
            return log and Log(log.total, tuple(entry.dated(exact) for entry in log.entries))

        return await self.about(file.repo, {"api history": from_api, "page history": from_page})

    async def annotations(self, file: File) -> Annotations:
        def from_api() -> Awaitable[Annotations]:
            at = {"revision": file.rev} if file.rev else {}
            return self.api("annotation", rest.annotations, {"path": self.path_of(file), **at})

        async def from_page() -> Annotations:
            # With no revision it redirects to the newest, which costs a round trip.
            checkout = await self.checkout_of(file)
            rev = file.rev or ("HEAD" if checkout and checkout.kind == "git" else None)
            query = {"a": "true", **({"r": rev} if rev else {})}
            return await self.http.get(self.page_of("xref", file), query, pages.annotations)

        await self.check_rev(file.rev)
        return await self.about(file.repo, {"api annotation": from_api, "page annotation": from_page})


def looks_like_file(file: Located) -> bool:
    """A guess, good only for choosing what to ask first."""
    return "." in file.path.rpartition("/")[2]


def _is_binary(start: bytes) -> bool:
    return "\0" in decode(start)
