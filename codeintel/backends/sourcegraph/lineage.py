"""A file's versions, and the stretch of history that leads to a revision."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from datetime import datetime
from itertools import batched, pairwise, takewhile

from codeintel.backends.protocols import Document, Step, Stretch, no_working_tree
from codeintel.backends.sourcegraph import graphql
from codeintel.backends.sourcegraph.changes import diff_of
from codeintel.backends.sourcegraph.commits import as_git, commit_of, git_date, logged
from codeintel.backends.sourcegraph.files import Files, Spot, the_one
from codeintel.backends.sourcegraph.history import EMPTY_TREE, Commits, limited_to, log_of, with_parent
from codeintel.backends.sourcegraph.server import Server
from codeintel.backends.sourcegraph.wire import Data
from codeintel.model.code import File
from codeintel.model.errors import Error, Unavailable, Unsupported
from codeintel.model.results import GapKind, Results
from codeintel.query.scope import Scope, is_under
from codeintel.transport.tasks import attempt, both, each

MOST_COMMITS = 1000
"""Of a file, or of a stretch. The server runs git for the parents of each."""
_LINKS = 50
"""How many steps are linked at a time."""


async def steps(server: Server, file: File) -> AsyncGenerator[Results[Step]]:
    """git's log of a path forks only at a merge that it lists. So from any commit, each step follows the next in the
    log until the first merge, and a log from each side of each merge says how all are linked.
    """
    parents: dict[str, tuple[str, ...]] = {}
    logs: dict[str, list[str]] = {}
    links: dict[str, list[str]] = {}
    """From a commit to the latest step that it holds, if any."""

    def log(rev: str, first: int) -> Data:
        return {**log_of(file.repo, rev, file.path, follow=False), "first": first}

    def learn(rev: str) -> None:
        links[rev] = logs[rev][:1]
        for own, earlier in takewhile(lambda pair: len(parents.get(pair[0], ())) == 1, pairwise(logs[rev])):
            links[parents[own][0]] = [earlier]

    async def link(ids: Iterable[str]) -> None:
        revs = list(dict.fromkeys(parent for own in ids for parent in parents[own] if parent not in links))
        for rev, answer in zip(revs, await server.ask_repos(graphql.IDS, [log(r, _LINKS) for r in revs]), strict=True):
            if isinstance(answer, Error):
                raise answer
            logs[rev] = [node["oid"] for node in logged(answer)]
            learn(rev)

    top, cursor = file.rev or "HEAD", None
    while left := MOST_COMMITS - len(parents):
        # Pages double: most walks end early, and git starts over for each page.
        answer = await server.ask_repo(graphql.STEPS, **log(top, min(len(parents) or _LINKS, left)), after=cursor)
        top, page = answer["commit"]["oid"], {node["oid"]: _parents(node) for node in logged(answer)}
        rest = answer["commit"]["ancestors"]["pageInfo"]
        if rest["hasNextPage"] and page.keys() <= parents.keys():
            raise Unavailable(f"{server.name} says that the log of {file.path} goes on, but gets no further in it.")
        parents |= page
        logs[top] = list(parents)
        for rev in logs:
            learn(rev)
        for run in batched(page, _LINKS, strict=False):
            await link(own for own in run if len(parents[own]) > 1)
            for own in run:
                await link([own])
            yield Results.whole(
                Step(own, tuple(dict.fromkeys(step for parent in parents[own] for step in links[parent])))
                for own in run
            )
        if not rest["hasNextPage"]:
            return
        cursor = rest["endCursor"]
    message = f"Only the latest {MOST_COMMITS:,} commits of {file.path} were read."
    yield Results(gaps=[server.gap(GapKind.LIMIT, message, "Ask again at the oldest, or ask a checkout.")])


async def versions(files: Files, wanted: Sequence[File]) -> list[Document | Error]:
    """Most versions in a run of steps come with the log from the first. That spares the server one git in three."""

    async def from_log(run: Sequence[File]) -> dict[File, Document | Error]:
        first, by_rev = run[0], {file.rev: file for file in run}
        asked = log_of(first.repo, first.rev or "HEAD", first.path, follow=False)
        answer = await attempt(files.server.ask_repo(graphql.VERSIONS, **asked, path=first.path, first=len(run)))
        nodes = [] if isinstance(answer, Error) else logged(answer)
        return {file: await files.document(file, node) for node in nodes if (file := by_rev.get(node["oid"]))}

    is_run = len(wanted) > 2 and len({(file.repo, file.path) for file in wanted}) == 1
    parts = await each(from_log, batched(wanted, 25, strict=False) if is_run else ())
    found = {file: document for part in parts for file, document in part.items()}
    rest = [file for file in wanted if file not in found]
    found |= zip(rest, await files.read(rest), strict=True)
    return [found[file] for file in wanted]


async def stretch(commits: Commits, scope: Scope, start: str | datetime | None) -> Stretch:
    server = commits.server
    if start is None:
        raise no_working_tree(server.name)
    if isinstance(start, str):

        def ahead(spot: Spot) -> Data:
            return {"repo": spot.repo, "rev": spot.commit, "old": start, "first": MOST_COMMITS + 1}

        spot, answer, gaps = await commits.compared(scope, start, graphql.AHEAD, ahead)
        nodes = _bounded(answer["ahead"]["commits"]["nodes"])
        base = _merge_base(nodes) if nodes else spot.commit
    else:
        spots = await commits.spots(scope, may_lack=True)
        spot, gaps = the_one(spots, scope), spots.gaps
        base, nodes = await _since(server, spot, start)
    row = {"repo": spot.repo, "rev": spot.commit, "base": base or EMPTY_TREE, **limited_to(spot.path)}
    compared, (found, edited) = await both(
        server.ask_repo(graphql.PATCH, **row),
        both(
            commits.completed([commit_of(server.name, spot.repo, node) for node in nodes]),
            _edited(server, spot.repo, nodes),
        ),
    )
    patch = as_git(compared["commit"]["diff"]["fileDiffs"]["rawDiff"])
    gaps = [*gaps, *found.gaps]
    own = (c for c in found if not spot.path or (len(c.parents or ()) < 2 and _touches(c.files, spot.path)))
    ends = server.root(spot.repo, base), server.root(spot.repo, scope.rev)
    return Stretch(diff_of(server, spot.repo, base, spot.commit, patch, gaps), tuple(own), edited, ends)


async def _edited(server: Server, repo: str, nodes: list[Data]) -> dict[str, dict[str, list[str]]]:
    """It shares the requests of `completed`. The server cannot say what a merge did itself."""
    answers = await with_parent(server, graphql.TOUCHED, [{"repo": repo, "rev": node["oid"]} for node in nodes])
    return {
        commit["oid"]: {
            file["newPath"] or file["oldPath"]: [file["oldPath"] or file["newPath"]]
            for file in commit["diff"]["fileDiffs"]["nodes"]
        }
        for commit in (answer["commit"] for answer in answers if not isinstance(answer, Error))
        if len(commit["parents"]) < 2
    }


async def _since(server: Server, spot: Spot, moment: datetime) -> tuple[str | None, list[Data]]:
    """The last commit of the branch itself before a moment, and all that came after it."""
    asked = {**log_of(spot.repo, spot.commit, "", follow=False), "first": MOST_COMMITS + 1}
    nodes = _bounded(logged(await server.ask_repo(graphql.STEPS, **asked, since=git_date(moment))))
    first_parents = {node["oid"]: next(iter(_parents(node)), None) for node in nodes}
    base: str | None = spot.commit
    while base in first_parents:
        base = first_parents[base]
    if base is None:
        return None, _bounded(logged(await server.ask_repo(graphql.LOG, **asked)))
    return base, _bounded((await server.ask_repo(graphql.AHEAD, **asked, old=base))["ahead"]["commits"]["nodes"])


def _merge_base(nodes: list[Data]) -> str | None:
    """The server does not name it. It is the latest of the parents that are not themselves ahead."""
    ahead = {node["oid"] for node in nodes}
    behind = (parent for node in nodes for parent in node["parents"] if parent["oid"] not in ahead)
    latest = max(behind, key=lambda parent: parent["committer"]["date"], default=None)
    return latest["oid"] if latest else None


def _touches(files: tuple[str, ...], path: str) -> bool:
    return any(is_under(file, path) for file in files)


def _parents(node: Data) -> tuple[str, ...]:
    return tuple(parent["oid"] for parent in node["parents"])


def _bounded(nodes: list[Data]) -> list[Data]:
    if len(nodes) > MOST_COMMITS:
        raise Unsupported(f"That is over {MOST_COMMITS:,} commits ago. Start nearer, or ask a checkout.")
    return nodes
