"""A file's versions, and the stretch of history that leads to a revision or to the working tree."""

import asyncio
import os
from collections.abc import AsyncGenerator, Sequence
from datetime import datetime

import attrs

from codeintel.backends.local import disk
from codeintel.backends.local.git import Revision
from codeintel.backends.local.history import Log
from codeintel.backends.local.repository import Owned
from codeintel.backends.local.snapshot import read_blobs
from codeintel.backends.local.tree import too_large
from codeintel.backends.protocols import Document, Step, Stretch, to_document
from codeintel.model.code import File
from codeintel.model.errors import Error, NotFound, QueryError, some
from codeintel.model.history import Diff
from codeintel.model.results import Gap, GapKind, Results
from codeintel.model.text import encode_path
from codeintel.transport.tasks import both
lazy from codeintel.backends.comparing import make_patch
lazy from codeintel.backends.patches import parse_patch

MOST_UNTRACKED = 2000


async def steps(owned: Owned, rev: str | None) -> AsyncGenerator[Results[Step]]:
    """git walks on while the caller works."""
    git = owned.git
    command = ("log", "--parents", "--format=%H %P", rev or "HEAD", *git.limited_to(owned.path))
    with git.start(*command, env={"GIT_FLUSH": "1"}) as child:
        head = await (git.resolve(rev) if rev else git.find("HEAD"))
        if head is None:
            return
        async for piece in child.output(b"\n"):
            rows = [line.split() for line in piece.decode().splitlines()]
            # With no parent to compare it with, a clone's oldest commit seems to add everything.
            whole = [Step(own, tuple(parents), is_linked=True) for own, *parents in rows if own not in head.cut]
            yield Results.whole(whole, [Log(owned).cut_off()] * (len(whole) < len(rows)))
        git.checked(await child.finish())


async def versions(owned: Owned, files: Sequence[File]) -> list[Document | Error]:
    names = (b"%s:./%s" % (os.fsencode(f.rev or "HEAD"), encode_path(f.path.removeprefix(owned.prefix))) for f in files)
    return [
        NotFound(f"No file {file.path!r} at {file.rev}.")
        if blob is None
        else too_large(file.path, len(blob)) or to_document(file, blob)
        for file, blob in zip(files, await read_blobs(owned.git, list(names)), strict=True)
    ]


async def stretch(log: Log, rev: str | None, start: str | datetime | None) -> Stretch:
    git = log.owned.git
    head = await (git.resolve(rev) if rev else git.find("HEAD"))
    base, gaps = await _base(log, head, start)
    span = [head.id, *([f"^{base}"] if base else []), *git.limited_to(log.owned.path)] if head else []
    ids = (await git.run("rev-list", *span)).decode().split() if head and head.id != base else []
    old = base or (await git.run("hash-object", "-t", "tree", "--stdin")).decode().strip()
    diff, commits = await both(
        log.diff(old, head.id if head and rev else None), log.commits(ids, head.cut if head else ())
    )
    diff = attrs.evolve(diff, base=base, gaps=gaps)
    return Stretch(diff if rev else await _with_untracked(log.owned, diff), tuple(commits.values()))


async def _base(log: Log, head: Revision | None, start: str | datetime | None) -> tuple[str | None, list[Gap]]:
    git = log.owned.git
    if isinstance(start, str):
        other = await git.resolve(start)
        if found := head and (await git.run("merge-base", other.id, head.id)).decode().strip():
            return found, []
        if other.cut:
            raise NotFound(f"This shallow clone lacks the commit where we left {start}: run `git fetch --unshallow`.")
        raise QueryError(f"{start} shares no history with this revision. A diff compares any two.")
    if head is None or start is None:
        return head.id if head else None, []
    before = f"--min-age={max(int(start.timestamp()) - 1, 0)}"
    found = (await git.run("rev-list", "--first-parent", "--max-count=1", before, head.id, "--")).decode().strip()
    if found or not head.cut:
        return found or None, []
    oldest = (await git.run("rev-list", "--first-parent", "--max-parents=0", head.id, "--")).decode().strip()
    return (oldest, [log.cut_off()]) if oldest in head.cut else (None, [])


async def _with_untracked(owned: Owned, diff: Diff) -> Diff:
    """git's own diff passes over new files until they are staged."""
    git, repository = owned.git, owned.repository
    names = await git.on_names("ls-files", "-z", "--others", "--exclude-standard", *git.limited_to(owned.path))
    unread: dict[str, str] = {}

    def patch_of(path: str) -> bytes:
        try:
            with open(repository.on_disk(path), "rb") as file:
                if error := too_large(path, os.fstat(file.fileno()).st_size):
                    unread[path] = str(error)
                    return b""
                return make_patch(path, None, file.read())
        except OSError as failure:
            unread[path] = str(failure.strerror)
            return b""

    def work() -> Diff:
        known = {file.path for file in diff.files}
        paths = sorted({*disk.regular_files(repository, (owned.prefix + name for name in names), unread)} - known)
        patch = b"".join(map(patch_of, paths[:MOST_UNTRACKED]))
        left = [*sorted(unread), *paths[MOST_UNTRACKED:]]
        message = f"Untracked files that are too large, too many or unreadable were left out: {some(left)}."
        return attrs.evolve(
            diff,
            files=tuple(sorted([*diff.files, *parse_patch(patch)], key=lambda file: file.path)),
            unified=diff.unified + patch.decode(errors="backslashreplace"),
            gaps=[
                *diff.gaps,
                *[Gap(GapKind.SKIPPED, diff.origin, message, "Ignore them, or give a path.")] * bool(left),
            ],
        )

    return await asyncio.to_thread(work) if names else diff
