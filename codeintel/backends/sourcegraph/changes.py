"""Diffs, as git would give them."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import attrs

from codeintel.backends.comparing import make_patch
from codeintel.backends.patches import parse_patch
from codeintel.backends.sourcegraph import graphql
from codeintel.backends.sourcegraph.commits import as_git, commit_of
from codeintel.backends.sourcegraph.files import the_one
from codeintel.backends.sourcegraph.history import Commits, limited_to, with_parent
from codeintel.backends.sourcegraph.server import Server, doubted
from codeintel.backends.sourcegraph.wire import Data
from codeintel.model.errors import NotFound, Unsupported
from codeintel.model.history import Change, Diff, Status
from codeintel.model.results import Gap, GapKind
from codeintel.query.scope import Scope
from codeintel.transport.tasks import both, each, meanwhile

MOST_COMPARED = 300
"""How many files are read to compare two revisions of which the first is not an ancestor of the second."""


async def show(commits: Commits, scope: Scope) -> Change:
    server, spots = commits.server, await commits.spots(scope, may_lack=True)
    spot = the_one(spots, scope)
    rows = [{"repo": spot.repo, "rev": spot.commit, **limited_to(spot.path)}]
    [answer] = server.across(await with_parent(server, graphql.PATCH, rows))
    commit = commit_of(server.name, spot.repo, answer["commit"])
    base = commit.parents[0] if commit.parents else None
    diff = diff_of(server, spot.repo, base, commit.id, as_git(answer["commit"]["diff"]["fileDiffs"]["rawDiff"]))
    if not spot.path:
        return Change(attrs.evolve(commit, files=tuple(file.path for file in diff.files)), diff, spots.gaps)
    whole = await commits.completed([commit])
    return Change(whole[0], diff, spots.gaps + whole.gaps)


async def diff(commits: Commits, scope: Scope, base: str) -> Diff:
    server = commits.server

    def row(repo: str, path: str) -> Data:
        return {"repo": repo, "rev": scope.rev or "HEAD", "old": base, **limited_to(path)}

    async with meanwhile(*([server.ask_each(graphql.COMPARISON, [row(scope.repo, scope.path)])] if scope.repo else [])):
        spot, answer, gaps = await commits.compared(scope, base, graphql.COMPARISON, lambda s: row(s.repo, s.path))
    if not answer["base"]:
        raise doubted(NotFound(f"No revision {base!r} in {spot.repo}."), gaps)
    repo, old, new = spot.repo, answer["base"]["oid"], answer["commit"]["oid"]
    patch = as_git(answer["ahead"]["fileDiffs"]["rawDiff"])
    if not answer["behind"]["commits"]["nodes"]:
        return diff_of(server, repo, old, new, patch, gaps)
    # The server compares from where the two parted, so the files that either changed since are compared here.
    back = await server.ask_repo(graphql.COMPARISON, repo=repo, rev=old, old=new, **limited_to(spot.path))
    changed = (*parse_patch(patch), *parse_patch(as_git(back["ahead"]["fileDiffs"]["rawDiff"])))
    paths = sorted({name for file in changed for name in (file.path, file.old_path) if name})
    if len(paths) > MOST_COMPARED:
        raise Unsupported(
            f"{base} is not an ancestor of {scope.rev or 'HEAD'}, so their {len(paths):,} changed files would have "
            f"to be read; the most is {MOST_COMPARED}. Give a path, or ask a checkout."
        )
    folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents}

    async def content(commit: str, path: str) -> bytes | None:
        # What is a file at one end may be a folder at the other.
        if path in folders:
            node = (await server.ask_repo(graphql.KIND, repo=repo, rev=commit, path=path))["commit"]["path"]
            if node != {"__typename": "GitBlob"}:
                return None
        return await server.raw(repo, commit, path)

    async def compared(path: str) -> bytes:
        return make_patch(path, *await both(content(old, path), content(new, path)))

    found = diff_of(server, repo, old, new, b"".join(await each(compared, paths)), gaps)
    if {Status.ADDED, Status.DELETED} <= {file.status for file in found.files}:
        message = "Between these revisions, a renamed file shows as one deleted and one added."
        return attrs.evolve(found, gaps=[*gaps, server.gap(GapKind.UNSUPPORTED, message, "Ask a checkout.")])
    return found


def diff_of(server: Server, repo: str, base: str | None, head: str, patch: bytes, gaps: Sequence[Gap] = ()) -> Diff:
    return Diff(server.name, repo, base, head, parse_patch(patch), patch.decode(errors="backslashreplace"), gaps)
