"""Which files a scope names, and their text."""

from collections import defaultdict
from collections.abc import Awaitable, Iterable, Sequence

import attrs

from codeintel.backends.opengrok import lucene
from codeintel.backends.opengrok.server import Server, looks_like_file
from codeintel.backends.opengrok.wire import Rows
from codeintel.backends.places import Place, Reading, covers, label, missing, only, readings
from codeintel.backends.protocols import Document, Listing, to_document
from codeintel.model.code import Entry, File
from codeintel.model.errors import Error, NotFound, QueryError, Unavailable, Unsupported, suggest
from codeintel.model.progress import report
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.scope import Scope
from codeintel.transport.tasks import attempt, both, each

MOST_LISTED = 250_000
_LISTED_AT_ONCE = 25_000
_READS_QUEUED = 128
"""More than any sensible concurrency, which is what limits them."""
_FEW_REPOS = 8
"""For up to this many, asking each for a path is quicker than searching for it."""


@attrs.frozen
class Files:
    server: Server

    async def matching(self, query: str, repo: str | None, most: int) -> Results[Place]:
        """The first files that a query finds, sorted."""

        def page(start: int) -> Awaitable[Rows]:
            return self.server.search({"full": query}, repo, start, min(_LISTED_AT_ONCE, most - start))

        pages = [await page(0)]
        # An older server's total may grow from one page to the next.
        while starts := range(len(pages) * _LISTED_AT_ONCE, min(pages[-1].total, most), _LISTED_AT_ONCE):
            pages += await each(page, starts, width=4)
        places = {self.server.split(row.path) for found in pages for row in found.rows}
        return Results(tuple(sorted(places)), pages[-1].total)

    def in_path(self, path: str) -> str | None:
        """A clause for every reading of a path. The name that we give a whole tree is in none of the server's paths."""
        first, _, rest = path.partition("/")
        return lucene.in_path(rest if first == self.server.tree_name else path)

    async def listed(self, scope: Scope, holding: str = "") -> Results[Place]:
        """The files of every reading of the scope's path, and some more.

        The API's own list of a project's files is quicker, but keeps those that were deleted.
        """
        query = lucene.paths_only(self.in_path(scope.path), lucene.path_holding(holding))
        found = await self.matching(query, scope.repo, MOST_LISTED)
        if (found.total or 0) <= MOST_LISTED:
            return found
        message = f"{found.total:,} files are in scope; {MOST_LISTED:,} were listed."
        return attrs.evolve(found, gaps=[Gap(GapKind.LIMIT, self.server.name, message, "Give a repository or a path.")])

    async def reading(self, scope: Scope, seen: Iterable[Place] = ()) -> Reading:
        """What the scope's path means. Files that were `seen` can settle that without a request."""
        options = readings(await self.server.repos(scope.repo), scope.path)
        if "" in options[0].values() or any(covers(options[0], place) for place in seen):
            return options[0]
        name = lucene.paths_only(lucene.in_path(scope.path.rpartition("/")[2]))
        listed, namesakes = await both(self.listed(scope), self.matching(name, scope.repo, _LISTED_AT_ONCE))
        for option in options:
            if "" in option.values() or any(covers(option, place) for place in listed):
                return option
        raise missing(scope, [path for _, path in namesakes])

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        await self.server.check_indexed(scope)
        found = await self.listed(scope, holding)
        reading = await self.reading(scope, found)
        paths = defaultdict(list)
        for repo, path in found:
            if covers(reading, (repo, path)):
                paths[repo].append(path)
        listings = (
            Listing(self.server.root(repo, scope.rev), folder, scope.narrow(paths[repo]))
            for repo, folder in reading.items()
            if paths[repo] or not folder
        )
        return Results.whole(listings, found.gaps)

    async def guesses(self, scope: Scope) -> list[File]:
        """What the scope's path most likely names, known without asking about it."""
        repos = [scope.repo] if scope.repo else await self.server.repos()
        return [self.server.root(repo, scope.rev).file(path) for repo, path in readings(repos, scope.path)[0].items()]

    async def locate(self, scope: Scope) -> File:
        guesses = await self.guesses(scope)
        if not scope.path:
            await self.server.repos(scope.repo)
        elif len(guesses) > _FEW_REPOS:
            guesses = []
        else:
            guesses = [file for file, exists in zip(guesses, await each(self._exists, guesses), strict=True) if exists]
        if not guesses:
            listings = await self.listings(Scope(scope.repo, None, scope.path))
            guesses = [listing.root.file(listing.folder) for listing in listings]
        file = only(guesses, scope, label)
        return self.server.root(file.repo, scope.rev).file(file.path)

    async def is_file(self, file: File) -> bool:
        found = await attempt(self.server.content(file)) if file.path else NotFound()
        if isinstance(found, Error) and not isinstance(found, NotFound):
            raise found
        return not isinstance(found, NotFound)

    async def _is_folder(self, file: File) -> bool:
        names = await attempt(self.server.folder(file))
        if isinstance(names, Unavailable):
            raise names
        return not isinstance(names, Error) and bool(names)

    async def _exists(self, file: File) -> bool:
        if looks_like_file(file):
            return await self.is_file(file)
        return not file.path or any(await both(self.is_file(file), self._is_folder(file)))

    async def entries(self, scope: Scope) -> Results[Entry]:
        await self.server.check_indexed(scope)
        if not scope.path and len(repos := await self.server.repos(scope.repo)) > 1:
            return Results.whole(Entry(*self.server.root(repo, scope.rev).file("").where, True) for repo in repos)
        file = await self.locate(scope)
        if await self.is_file(file):
            return Results.whole([Entry(*file.where, False)])
        root = self.server.root(file.repo, file.rev)
        children = {f"{file.path}/{name}".strip("/"): name.endswith("/") for name in await self.server.folder(file)}
        return Results.whole(Entry(*root.file(path).where, is_dir) for path, is_dir in sorted(children.items()))

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        async def read(numbered: tuple[int, File]) -> Document | Error:
            report("Reading", numbered[0], len(files))
            return await self.document(numbered[1])

        return await each(read, enumerate(files), _READS_QUEUED)

    async def document(self, file: File) -> Document | Error:
        """What is wrong with this one file is a value; what is wrong with the server is raised."""
        try:
            data = await self.server.content(file)
        except NotFound:
            await self.server.repos(file.repo)
            if not looks_like_file(file) and await self._is_folder(file):
                return QueryError(f"{file.path or file.repo!r} is a folder, not a file.")
            return await self.absent(file)
        except Unsupported as error:
            return error
        return to_document(self.server.root(file.repo, file.rev).file(file.path), data)

    async def absent(self, file: File) -> NotFound:
        if not file.rev:
            return NotFound(f"No file {file.path!r}.")
        home, log = await both(self.server.home(), attempt(self.server.log(attrs.evolve(file, rev=None), 1000)))
        entries = log.entries if log and not isinstance(log, Error) else ()
        known = {tag for entry in entries for tag in entry.tags.split(", ")}
        known |= {checkout.branch or "" for checkout in home.checkouts if checkout.repo == file.repo}
        return NotFound(
            f"No file {file.path!r} at {file.rev}: the revision is unknown, or the file did not exist then, "
            f"or it is gone today.{suggest(file.rev, known - {file.rev})}"
        )
