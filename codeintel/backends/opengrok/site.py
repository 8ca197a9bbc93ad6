"""What we know of one server: its projects, where its files are, and which revisions it takes."""

import time
from collections.abc import Callable, Sequence
from urllib.parse import quote, urlsplit

from codeintel.backends.opengrok import pages, rest
from codeintel.backends.opengrok.routes import Router, Routes
from codeintel.backends.opengrok.wire import PLAIN_REV, Home
from codeintel.backends.places import check_repo
from codeintel.backends.protocols import Root
from codeintel.model.code import File, Located
from codeintel.model.errors import ConfigError, Error, NotFound, Unsupported, suggest
from codeintel.model.reports import Checkout
from codeintel.model.text import encode_path
from codeintel.query.scope import Scope, is_under
from codeintel.transport.http import Http, Query, Reply
from codeintel.transport.tasks import attempt, both

_HOME_SECONDS = 60


class Site:
    def __init__(self, name: str, http: Http) -> None:
        self.name = name
        self.http = http
        self.router = Router()
        self._home: Home | None = None
        self._home_until = 0.0

    # Where things are

    @property
    def tree_name(self) -> str:
        """The name that we give to the whole tree of a server that has no projects."""
        return urlsplit(self.http.url).path.rpartition("/")[2] or "source"

    @property
    def lone_repo(self) -> str | None:
        return None if self._home is None or self._home.projects else self.tree_name

    def root(self, repo: str, rev: str | None = None) -> Root:
        url = f"{self.http.url}/xref" + ("" if self.lone_repo else f"/{quote(encode_path(repo))}")
        return Root(self.name, repo, rev, url, f"?r={quote(rev, safe='')}" if rev else "")

    def path_of(self, file: Located) -> str:
        return "/" + "/".join(filter(None, ["" if self.lone_repo else file.repo, file.path]))

    def page_of(self, view: str, file: Located) -> str:
        return view + quote(encode_path(self.path_of(file)))

    def split(self, path: str) -> tuple[str, str]:
        """A path of the server's as a repository and a path within it."""
        repo, _, inner = path[1:].partition("/")
        return (self.lone_repo, path[1:]) if self.lone_repo else (repo, inner)

    # What it holds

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
            self.router.try_again()
        try:
            # The page needs no token, and also has the version, the file types and the branches.
            home = await self.router.first({"page home": from_page, "api projects": from_api})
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
        known = (await self.home()).projects or [self.lone_repo or ""]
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
        await self.check_rev(scope.rev)

    async def check_rev(self, rev: str | None) -> None:
        # A plain id is always kept, so a request for it need not wait for the version.
        if rev and not PLAIN_REV.fullmatch(rev) and not (await self.home()).keeps(rev):
            raise Unsupported(
                f"This OpenGrok drops most punctuation from a revision, so it would misread {rev!r}. "
                "Give a commit's id, or ask a checkout."
            )

    # Asking

    async def api[T](self, route: str, read: Callable[[Reply], T], query: Query | None = None) -> T:
        return await self.http.get(f"api/v1/{route}", query or {}, read)

    async def about[T](self, repo: str | None, routes: Routes[T]) -> T:
        """Ask about a repository, without waiting to learn whether the server has it."""
        if self._home and time.monotonic() < self._home_until:
            await self.repos(repo)
            return await self.router.first(routes)
        assumed = self.lone_repo, self.router.has_pages
        _, answer = await both(self.repos(repo), attempt(self.router.first(routes)))
        if (self.lone_repo, self.router.has_pages) != assumed:
            return await self.router.first(routes)
        if isinstance(answer, Error):
            raise answer
        return answer
