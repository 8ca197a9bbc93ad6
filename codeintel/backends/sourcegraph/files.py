"""Which files a scope names, and their text."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

import attrs

from codeintel.backends.places import missing, only, readings
from codeintel.backends.protocols import Binary, Document, Listing, to_document
from codeintel.backends.sourcegraph import graphql, queries
from codeintel.backends.sourcegraph.graphql import Question
from codeintel.backends.sourcegraph.queries import Area
from codeintel.backends.sourcegraph.server import MOST_REPOS, NoRevision, Server, doubted
from codeintel.backends.sourcegraph.wire import Data
from codeintel.model.code import Entry, File
from codeintel.model.errors import Error, NotFound, QueryError, TooLarge, Unsupported
from codeintel.model.progress import report
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.scope import Scope
from codeintel.transport.tasks import attempt, both, each

MOST_LISTED = 100_000
"""How many paths are taken from a search of all repositories."""
_NAMESAKES = 200


@attrs.frozen
class Spot:
    """A file or folder, at a commit."""

    repo: str
    path: str
    commit: str
    """Empty for a repository that has none."""
    node: Data
    """What the server said of it. Empty if it is not there."""

    @property
    def is_dir(self) -> bool:
        return self.node.get("__typename") == "GitTree"

    @property
    def entries(self) -> list[tuple[str, bool]]:
        """Each path in it, and whether that is a folder; or, for a file, its own."""
        held = {e["path"]: bool(e["isDirectory"] or e["submodule"]) for e in self.node.get("entries", ())}
        return sorted(held.items()) if self.is_dir else [(self.path, False)]

    @property
    def label(self) -> str:
        return f"{self.repo}/{self.path}".rstrip("/")


@attrs.frozen
class Files:
    server: Server

    async def repos(self, scope: Scope) -> Results[str]:
        """The repositories that may have the scope's path, in our order: the server's ignores letter case."""
        server = self.server
        if scope.repo:
            return Results.whole([scope.repo])
        if (first := await server.repos(MOST_REPOS)).total is not None:
            return Results.whole(sorted(first))
        message = f"This Sourcegraph has over {MOST_REPOS} repositories, and not all were asked."
        gap = server.gap(GapKind.LIMIT, message, "Give a repository.")
        if not scope.path:
            return Results.whole(sorted(first), [gap])
        starts = [*accumulate(scope.path.split("/"), "{}/{}".format)]
        named, holders = await both(
            server.repos(MOST_REPOS, names=starts),
            server.search(f"type:path select:repo {Area(path=scope.path).filters}", MOST_REPOS),
        )
        names = [*named, *sorted({row.repo for row in holders.rows} - {*named})[:MOST_REPOS]]
        # The search sees only default branches.
        gaps = [] if named else holders.gaps(server.name) + [gap] * bool(holders.is_cut or scope.rev)
        return Results.whole(sorted(names), gaps)

    async def spots(self, scope: Scope, question: Question = graphql.KIND, *, may_lack: bool = False) -> Results[Spot]:
        """The scope's path, in each repository that has it. One that lacks the revision is a gap, unless `may_lack`."""
        server, repos = self.server, await self.repos(scope)
        doubts = repos.gaps
        for reading in readings(repos, scope.path):
            rows = [{"repo": repo, "rev": scope.rev or "HEAD", "path": path} for repo, path in reading.items()]
            # Of several files, none is going to be read.
            asked = graphql.KIND if question is graphql.TEXT and len(rows) > 1 else question
            answers = await server.ask_repos(asked, rows)
            outcomes = [_spot(*pair, scope) for pair in zip(reading.items(), answers, strict=True)]
            found = server.across(outcomes, doubts, may_lack=may_lack)
            if spots := [spot for spot in found if spot.node]:
                return Results.whole(spots, found.gaps)
            for answer in answers:
                if isinstance(answer, TooLarge):  # Then the path is not known to be missing.
                    raise answer
            doubts = server.across(outcomes, doubts, may_lack=True).gaps
        if not scope.path:
            return Results.whole([], doubts)
        raise doubted(await self._missing(scope), doubts)

    async def _missing(self, scope: Scope) -> NotFound:
        name = scope.path.rpartition("/")[2]
        query = queries.joined(Area(scope.repo).filters, queries.paths(Scope(), name[: max(len(name) // 2, 3)]))
        found = await attempt(self.server.search(query, _NAMESAKES))
        return missing(scope, [] if isinstance(found, Error) else sorted({r.path for r in found.rows} - {scope.path}))

    async def locate(self, scope: Scope) -> tuple[File, Sequence[Gap]]:
        """It asks what `read` will, so that reading the file costs nothing more."""
        try:
            spots = await self.spots(scope, graphql.TEXT, may_lack=True)
        except Unsupported:  # The file is too large to read.
            spots = await self.spots(scope, may_lack=True)
        spot = the_one(spots, scope)
        return self.server.root(spot.repo, scope.rev).file(spot.path), spots.gaps

    async def listings(self, scope: Scope, holding: str) -> Results[Listing]:
        if holding and not (scope.repo or scope.path or scope.rev):
            return await self._searched(scope, holding)

        def paths(spot: Spot) -> list[str]:
            return [path for path, is_dir in spot.entries if not is_dir]

        spots = await self.spots(scope, graphql.FILES)
        listings = (Listing(self.server.root(s.repo, scope.rev), s.path, scope.narrow(paths(s))) for s in spots)
        return Results.whole(listings, spots.gaps)

    async def _searched(self, scope: Scope, holding: str) -> Results[Listing]:
        server, paths = self.server, defaultdict(list)
        found = await server.search(queries.joined(Area().filters, queries.paths(scope, holding)), MOST_LISTED)
        for repo, path in sorted({row.place for row in found.rows}):
            paths[repo].append(path)
        cut = server.gap(GapKind.LIMIT, "Sourcegraph did not list all the paths that may fit.", "Give a repository.")
        listings = (Listing(server.root(repo), "", scope.narrow(held)) for repo, held in paths.items())
        return Results.whole(listings, found.gaps(server.name) + [cut] * found.is_cut)

    async def entries(self, scope: Scope) -> Results[Entry]:
        root = self.server.root
        if not (scope.path or scope.rev) and len(repos := await self.repos(scope)) > 1:
            return Results.whole((Entry(*root(repo).file("").where, True) for repo in repos), repos.gaps)
        spots = await self.spots(scope, graphql.ENTRIES)
        if not scope.path and len(spots) != 1:
            return Results.whole((Entry(*root(s.repo, scope.rev).file("").where, True) for s in spots), spots.gaps)
        spot = the_one(spots, scope)
        return Results.whole((Entry(*root(spot.repo, scope.rev).file(p).where, d) for p, d in spot.entries), spots.gaps)

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        async def one(pair: tuple[File, Data | Error]) -> Document | Error:
            file, answer = pair
            return answer if isinstance(answer, Error) else await self.document(file, answer["commit"])

        report("Reading", 0, len(files))
        rows = [{"repo": file.repo, "rev": file.rev or "HEAD", "path": file.path} for file in files]
        return await each(one, zip(files, await self.server.ask_repos(graphql.TEXT, rows), strict=True))

    async def document(self, file: File, commit: Data) -> Document | Error:
        """From a commit that was asked for the file's text."""
        node, absent = commit["path"], NotFound(f"No file {file.path!r}.")
        if not node or "content" not in node:
            return QueryError(f"{file.path or file.repo!r} is a folder, not a file.") if node else absent
        text = node["content"]
        if node["binary"] and "\0" in text:
            return Binary(f"{file.path!r} is a binary file.")
        # JSON has lost any bytes that are not UTF-8.
        data = await self.server.raw(file.repo, commit["oid"], file.path) if "\ufffd" in text else text.encode()
        return absent if data is None else to_document(self.server.root(file.repo, file.rev).file(file.path), data)


def the_one(spots: Results[Spot], scope: Scope) -> Spot:
    if not spots:
        raise doubted(NotFound("This Sourcegraph shows this user no repository with a commit."), spots.gaps)
    return only(spots, scope, lambda spot: spot.label)


def _spot(place: tuple[str, str], answer: Data | Error, scope: Scope) -> Spot | Error:
    # The server would hand it to git as a pattern, or refuses it as an option.
    if place[1].startswith((":", "-")):
        return Unsupported(f"Sourcegraph cannot open {place[1]!r}, or any path that starts with ':' or '-'.")
    if isinstance(answer, NoRevision) and not scope.rev:
        return Spot(*place, "", {} if place[1] else {"__typename": "GitTree"})
    return (
        answer if isinstance(answer, Error) else Spot(*place, answer["commit"]["oid"], answer["commit"]["path"] or {})
    )
