"""One server's requests. Each operation has routes, and remembers those that this server closes to us."""

import re
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime
from urllib.parse import quote, urlsplit

from codeintel.backends.opengrok import pages, rest
from codeintel.backends.opengrok.wire import Annotations, Failed, Home, Line, Log, Rows, content
from codeintel.backends.places import check_repo
from codeintel.backends.protocols import Root
from codeintel.model.code import File, Located
from codeintel.model.errors import AuthError, ConfigError, Error, NotFound, QueryError, Unsupported, suggest
from codeintel.model.reports import Checkout
from codeintel.model.text import decode, encode_path
from codeintel.query.scope import Scope, is_under
from codeintel.transport.http import Http, Query, Reply
from codeintel.transport.tasks import attempt, both, meanwhile

type Routes[T] = Mapping[str, Callable[[], Awaitable[T]]]

_HOME_SECONDS = 60
_COUNTED_WITHOUT_PROJECTS = 125
"""Where an older server has no projects, its REST search stops here and calls that the total."""
_REST_FIELDS = {"defs": "def", "refs": "symbol"}


class Server:
    def __init__(self, name: str, http: Http) -> None:
        self.name = name
        self.http = http
        self.closed: set[str] = set()
        self._home: Home | None = None
        self._home_until = 0.0

    # Where things are

    @property
    def tree_name(self) -> str:
        """The name that we give to the whole tree of a server that has no projects."""
        return urlsplit(self.http.url).path.rpartition("/")[2] or "source"

    @property
    def _lone_repo(self) -> str | None:
        return None if self._home is None or self._home.projects else self.tree_name

    def root(self, repo: str, rev: str | None = None) -> Root:
        url = f"{self.http.url}/xref" + ("" if self._lone_repo else f"/{quote(encode_path(repo))}")
        return Root(self.name, repo, rev, url, f"?r={quote(rev, safe='')}" if rev else "")

    def path_of(self, file: Located) -> str:
        return "/" + "/".join(filter(None, ["" if self._lone_repo else file.repo, file.path]))

    def page_of(self, view: str, file: Located) -> str:
        return view + quote(encode_path(self.path_of(file)))

    def split(self, path: str) -> tuple[str, str]:
        """A path of the server's as a repository and a path within it."""
        repo, _, inner = path[1:].partition("/")
        return (self._lone_repo, path[1:]) if self._lone_repo else (repo, inner)

    # Operations

    def forget(self) -> None:
        self.http.forget()
        self._home_until = 0.0

    async def home(self) -> Home:
        async def from_api() -> Home:
            projects, version = await both(self.api("projects/indexed", rest.names), self.version())
            return Home(version, projects)

        async def from_page() -> Home:
            return await self.http.get("", {}, pages.home)

        if self._home and time.monotonic() < self._home_until:
            return self._home
        if self._home:
            # One refusal may have been a proxy's bad moment.
            self.closed &= {"page home"}
        try:
            # The page needs no token, and also has the version, the file types and the branches.
            home = await self.first({"page home": from_page, "api projects": from_api})
        except NotFound as error:
            advice = "Its URL needs the context path, which is often /source."
            raise ConfigError(f"There is no OpenGrok at {self.http.url} (HTTP 404). {advice}") from error
        self._home, self._home_until = home, time.monotonic() + _HOME_SECONDS
        return home

    async def version(self) -> str:
        found = await attempt(self.api("system/version", rest.text))
        return "" if isinstance(found, Error) else found.partition(" ")[0]

    async def repos(self, name: str | None = None) -> Sequence[str]:
        """All of them, or the one that is named. The server itself answers for an unknown one as for an empty one."""
        known = (await self.home()).projects or [self._lone_repo or ""]
        check_repo(name, known)
        return [name] if name else known

    async def check_has_projects(self, need: str) -> None:
        if not (await self.home()).projects:
            raise Unsupported(f"An OpenGrok without projects cannot {need}.")

    async def checkout_of(self, file: File) -> Checkout | None:
        around = [c for c in (await self.home()).checkouts if c.repo == file.repo and is_under(file.path, c.path)]
        return max(around, key=lambda checkout: len(checkout.path), default=None)

    async def is_newest(self, file: File, rev: str | None) -> bool:
        """Whether a revision names the commit that the server has checked out."""
        if rev in (None, "HEAD"):
            return True
        checkout = await self.checkout_of(file)
        return checkout is not None and rev == checkout.branch

    async def check_indexed(self, scope: Scope) -> None:
        for repo in await self.repos(scope.repo) if scope.rev else ():
            if not await self.is_newest(self.root(repo).file(""), scope.rev):
                checkout = await self.checkout_of(self.root(repo).file(""))
                advice = suggest(scope.rev or "", [checkout.branch]) if checkout and checkout.branch else ""
                raise Unsupported(
                    f"OpenGrok searches and lists only what it has checked out of {repo}, not {scope.rev}.{advice} "
                    "It can read, outline and blame one file at a revision; a checkout can do the rest."
                )
        await self._check_rev(scope.rev)

    async def search(self, fields: Mapping[str, str], repo: str | None, start: int, count: int, sort: str = "") -> Rows:
        """Some of the files that match. Only pages keep to a sort, so with one they come first."""

        async def from_api() -> Rows:
            query = {_REST_FIELDS.get(field, field): text for field, text in fields.items()}
            where: Query = {"projects": repo} if repo else {}
            try:
                found = await self.api("search", rest.rows, {**query, **where, "start": start, "maxresults": count})
            except Failed as error:
                if error.status != 400:
                    raise
                reason = await attempt(from_page())  # Only the page says why.
                raise (
                    reason if isinstance(reason, QueryError) else QueryError("OpenGrok cannot run that query.")
                ) from error
            if self._lone_repo and found.total == _COUNTED_WITHOUT_PROJECTS:
                return await from_page()
            return found

        async def from_page() -> Rows:
            where = {"project": repo} if repo else {"searchall": "true"}
            # Without xrd, a lone match redirects to its file.
            query: Query = {**fields, **where, "start": start, "n": count, "sort": sort or "relevancy", "xrd": 1}
            return await self.http.get("search", query, pages.rows)

        routes = {"page search": from_page} if sort else {}
        routes |= {"api search": from_api, "page search": from_page} if sort in ("", "relevancy") else {}
        return await self._about(repo, routes)

    async def more(self, file: File, fields: Mapping[str, str]) -> tuple[Line, ...]:
        """Every line of one file that a query matches."""
        return await self.http.get(self.page_of("more", file), fields, pages.more)

    async def paths(self, repo: str) -> tuple[str, ...] | None:
        """All of a project's files at once; None if we may not ask."""

        async def from_api() -> tuple[str, ...] | None:
            return await self.api(f"projects/{quote(repo, safe='')}/files", rest.names)

        async def not_at_all() -> None:
            return None

        routes: Routes[tuple[str, ...] | None] = {"api files": from_api, "search": not_at_all}
        found = await self._about(repo, routes) if self.http.has_token else None
        return None if self._lone_repo else found

    async def content(self, file: File, *, whole: bool = False) -> bytes:
        """A file's bytes; or, unless `whole`, only the start of a large binary one."""
        enough = None if whole else _is_binary

        def from_page() -> Awaitable[bytes]:
            return self.http.get(self.page_of("raw", file), {"r": file.rev} if file.rev else {}, content, enough=enough)

        def from_api() -> Awaitable[bytes]:
            query = {"path": self.path_of(file)}
            return self.http.get("api/v1/file/content", query, content, accept="application/octet-stream")

        await self._check_rev(file.rev)
        try:
            # The page is quicker, open on every version, and alone takes a revision.
            return await self._about(file.repo, {"page raw": from_page} | ({} if file.rev else {"api file": from_api}))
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

        return await self._about(file.repo, {"page folder": from_page, "api list": from_api})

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

        return await self._about(file.repo, {"api history": from_api, "page history": from_page})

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

        await self._check_rev(file.rev)
        return await self._about(file.repo, {"api annotation": from_api, "page annotation": from_page})

    async def api[T](self, route: str, read: Callable[[Reply], T], query: Query | None = None) -> T:
        return await self.http.get(f"api/v1/{route}", query or {}, read)

    # Routes

    async def first[T](self, routes: Routes[T]) -> T:
        """The answer by the first route that is open. One counts as closed once a later one has answered for it."""
        # Search is open on every version, so only a proxy closes it, and that closes all of the API.
        shut = {*self.closed, *(name for name in routes if name.startswith("api") and "api search" in self.closed)}
        refusals: dict[str, Error] = {}
        for name in sorted(routes, key=lambda name: name in shut):
            try:
                answer = await routes[name]()
            except (AuthError, NotFound) as error:
                # The API's 404 may mean that the route is missing, but a page's is final.
                if isinstance(error, NotFound) and name.startswith("page"):
                    raise
                refusals[name] = error
            else:
                self.closed = (self.closed | (refusals.keys() if answer is not None else set())) - {name}
                return answer
        # Forbidden must never look absent, so the API's 404 counts only where it is known to answer for the pages.
        telling = NotFound if "page home" in self.closed else AuthError
        raise max(reversed(refusals.values()), key=lambda error: isinstance(error, telling))

    async def _about[T](self, repo: str | None, routes: Routes[T]) -> T:
        """Ask about a repository, without waiting to learn whether the server has it."""
        if self._home and time.monotonic() < self._home_until:
            await self.repos(repo)
            return await self.first(routes)
        assumed = self._lone_repo, "page home" in self.closed
        _, answer = await both(self.repos(repo), attempt(self.first(routes)))
        if (self._lone_repo, "page home" in self.closed) != assumed:
            return await self.first(routes)
        if isinstance(answer, Error):
            raise answer
        return answer

    async def _check_rev(self, rev: str | None) -> None:
        if rev and not re.fullmatch(r"[A-Za-z0-9:]+", rev) and not (await self.home()).is_before(1, 14):
            raise Unsupported(
                f"This OpenGrok drops all but letters and digits from a revision, so it would misread {rev!r}. "
                "Give a commit's id, or ask a checkout."
            )


def looks_like_file(file: Located) -> bool:
    """A guess, good only for choosing what to ask first."""
    return "." in file.path.rpartition("/")[2]


def _is_binary(start: bytes) -> bool:
    return "\0" in decode(start)
