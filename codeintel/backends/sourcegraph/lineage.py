"""A file's versions, and the stretch of history that leads to a revision."""

from collections.abc import AsyncGenerator
from datetime import UTC, datetime

from codeintel.backends.places import only
from codeintel.backends.protocols import Step, Stretch, no_working_tree
from codeintel.backends.sourcegraph import graphql
from codeintel.backends.sourcegraph.changes import diff_of
from codeintel.backends.sourcegraph.commits import as_git, commit_of
from codeintel.backends.sourcegraph.files import Spot
from codeintel.backends.sourcegraph.history import EMPTY_TREE, Commits, limited_to, log_of
from codeintel.backends.sourcegraph.server import Server
from codeintel.backends.sourcegraph.wire import Data
from codeintel.model.code import File
from codeintel.model.errors import NotFound, Unsupported
from codeintel.model.results import GapKind, Results
from codeintel.query.scope import Scope, is_under
from codeintel.transport.tasks import both

MOST_COMMITS = 1000
"""Of a file, or of a stretch. The server runs git for the parents of each."""


async def steps(server: Server, file: File) -> AsyncGenerator[Results[Step]]:
    asked, given = log_of(file.repo, file.rev or "HEAD", file.path, follow=False), 0
    for first in (MOST_COMMITS // 10, MOST_COMMITS):
        nodes = (await server.ask_repo(graphql.STEPS, first=first, **asked))["commit"]["ancestors"]["nodes"]
        yield Results.whole(Step(node["oid"], _parents(node)) for node in nodes[given:])
        if (given := len(nodes)) < first:
            return
    message = f"Only the latest {MOST_COMMITS:,} commits of {file.path} were read."
    yield Results(gaps=[server.gap(GapKind.LIMIT, message, "Ask again at the oldest, or ask a checkout.")])


async def stretch(commits: Commits, scope: Scope, start: str | datetime | None) -> Stretch:
    server = commits.server
    if start is None:
        raise no_working_tree(server.name)
    spots = await commits.spots(scope, *[start] if isinstance(start, str) else [])
    if isinstance(start, str):
        rows = [{"repo": spot.repo, "rev": spot.commit, "old": start, "first": MOST_COMMITS + 1} for spot in spots]
        answers = await server.ask_repos(graphql.AHEAD, rows)
        if all(isinstance(answer, NotFound) for answer in answers):  # This says which revision, and suggests near ones.
            await commits.files.spots(Scope(scope.repo, start))
        answer = only(server.across(answers), scope, lambda answer: answer["name"])
        spot = next(spot for spot in spots if spot.repo == answer["name"])
        nodes = _bounded(answer["ahead"]["commits"]["nodes"])
        base = _merge_base(nodes) if nodes else spot.commit
    else:
        spot = only(spots, scope, lambda spot: spot.repo)
        base, nodes = await _since(server, spot, start)
    row = {"repo": spot.repo, "rev": spot.commit, "base": base or EMPTY_TREE, **limited_to(spot.path)}
    compared, found = await both(
        server.ask_repo(graphql.PATCH, **row),
        commits.completed([commit_of(server.name, spot.repo, node) for node in nodes]),
    )
    patch = as_git(compared["commit"]["diff"]["fileDiffs"]["rawDiff"])
    gaps = [*(gap for gap in spots.gaps if gap.kind is GapKind.LIMIT), *found.gaps]
    own = (c for c in found if not spot.path or (len(c.parents or ()) < 2 and _touches(c.files, spot.path)))
    return Stretch(diff_of(server, spot.repo, base, spot.commit, patch, gaps), tuple(own))


async def _since(server: Server, spot: Spot, moment: datetime) -> tuple[str | None, list[Data]]:
    """The last commit of the branch itself before a moment, and all that came after it."""
    asked = {**log_of(spot.repo, spot.commit, "", follow=False), "first": MOST_COMMITS + 1}
    after = {"after": moment.astimezone(UTC).isoformat(timespec="seconds")} if moment.year > 1973 else {}
    nodes = _bounded((await server.ask_repo(graphql.STEPS, **asked, **after))["commit"]["ancestors"]["nodes"])
    first_parents = {node["oid"]: next(iter(_parents(node)), None) for node in nodes}
    base: str | None = spot.commit
    while base in first_parents:
        base = first_parents[base]
    if base is None:
        return None, (await server.ask_repo(graphql.LOG, **asked))["commit"]["ancestors"]["nodes"]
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
