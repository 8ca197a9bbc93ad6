"""A file's versions, and the stretch of history that leads to a revision or to the working tree."""

import asyncio
import os
import re
from collections.abc import AsyncGenerator, Sequence
from datetime import datetime
from itertools import compress, islice
from pathlib import Path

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
from codeintel.model.history import Diff, Status
from codeintel.model.results import Gap, GapKind, Results
from codeintel.model.text import decode_path, encode_path
from codeintel.transport.tasks import attempt, both, each
lazy from codeintel.backends.comparing import make_patch
lazy from codeintel.backends.patches import parse_patch

MOST_UNTRACKED = 2000


async def steps(owned: Owned, rev: str | None) -> AsyncGenerator[Results[Step]]:
    """git walks on while the caller works."""
    git = owned.git
    # Without --remove-empty, git would search all that came before the file for an earlier one of its name.
    command = ("rev-list", "--parents", "--remove-empty", rev or "HEAD", *git.limited_to(owned.path))
    with git.start(*command, env={"GIT_FLUSH": "1"}) as child:
        head = await git.head(rev)
        if head is None:
            return
        async for piece in child.output(b"\n"):
            rows = [line.split() for line in piece.decode().splitlines()]
            # With no parent to compare it with, a clone's oldest commit seems to add everything.
            whole = [Step(own, tuple(parents)) for own, *parents in rows if own not in head.cut]
            yield Results.whole(whole, [Log(owned).cut_off()] * (len(whole) < len(rows)))
        git.checked(await child.finish())


async def versions(owned: Owned, files: Sequence[File]) -> list[Document | Error]:
    names = [_blob(owned, file.rev, file.path) for file in files]
    return [
        NotFound(f"No file {file.path!r} at {file.rev}.")
        if blob is None
        else too_large(file.path, len(blob)) or to_document(file, blob)
        for file, blob in zip(files, await read_blobs(owned.git, names), strict=True)
    ]


def _blob(owned: Owned, rev: str | None, path: str) -> bytes:
    return b"%s:./%s" % (os.fsencode(rev or "HEAD"), encode_path(path.removeprefix(owned.prefix)))


async def stretch(log: Log, rev: str | None, start: str | datetime | None) -> Stretch:
    git = log.owned.git
    head = await git.head(rev)
    base, gaps = await _base(log, head, start)
    span = [head.id, *([f"^{base}"] if base else []), *git.limited_to(log.owned.path)] if head else []
    ids = (await git.run("rev-list", *span)).decode().split() if head and head.id != base else []
    old = base or (await git.run("hash-object", "-t", "tree", "--stdin")).decode().strip()
    cut = head.cut.intersection(ids) if head else frozenset()
    diff, (commits, edited) = await both(
        log.diff(old, head.id if head and rev else None),
        both(log.commits(ids, cut), _edited(log.owned, [each for each in ids if each not in cut])),
    )
    diff = attrs.evolve(diff, base=base, gaps=[log.cut_off()] if cut else gaps)
    if not rev:
        diff = await _with_untracked(log.owned, diff)
    ends = log.owned.repository.root(base), log.owned.repository.root(rev)
    return Stretch(await _with_submodules(log.owned, diff), tuple(commits.values()), edited, ends)


async def _edited(owned: Owned, ids: Sequence[str]) -> dict[str, dict[str, list[str]]]:
    if not ids:
        return {}
    git = owned.git
    command = ("diff-tree", "--stdin", "-z", "-r", "--root", "--name-status", "-c", "--combined-all-paths")
    fields = iter(decode_path(await git.on_commits(ids, *command, paths=git.limited_to(""))).split("\0")[:-1])
    # --relative would leave a merge's paths as they are.
    depth = len(Path(git.cwd).relative_to(git.top).parts)
    edited: dict[str, dict[str, list[str]]] = {}
    for field in fields:
        if re.fullmatch("[0-9a-f]+", field):
            files = edited[field] = {}
            continue
        # A merge's status has a letter for each parent, and a rename's has a score.
        count = 1 if len(field) == 1 else 2 if field[-1].isdigit() else len(field) + 1
        *olds, path = (owned.prefix + name.split("/", depth)[-1] for name in islice(fields, count))
        files[path] = olds or [path]
    return edited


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


async def _with_submodules(owned: Owned, diff: Diff) -> Diff:
    """git's own look into one would heed its settings, and run its filters."""
    git, repository = owned.git, owned.repository
    if not os.path.exists(os.path.join(git.top, ".gitmodules")):
        return diff
    entries = await git.on_names("ls-files", "-z", "--stage", *git.limited_to(owned.path))
    mounts = dict.fromkeys(owned.prefix + entry.partition("\t")[2] for entry in entries if entry.startswith("160000"))
    moved = {file.path for file in diff.files}

    async def differs(mount: str) -> bool:
        if mount in moved or diff.head or repository.mount(mount) != mount:
            return mount in moved
        inner = await attempt(stretch(Log(repository.owner(mount)), None, None))
        return isinstance(inner, Error) or bool(inner.diff.files or inner.diff.gaps)

    left = list(compress(mounts, await each(differs, mounts)))
    message = f"What changed inside submodules is left out: {some(left)}."
    gap = Gap(GapKind.SKIPPED, diff.origin, message, "Give one as the path.")
    return attrs.evolve(diff, gaps=[*diff.gaps, gap]) if left else diff


async def _with_untracked(owned: Owned, diff: Diff) -> Diff:
    """git's own diff passes over new files until they are staged, and takes one that left the index for deleted."""
    git, repository = owned.git, owned.repository
    names = await git.on_names("ls-files", "-z", "--others", "--exclude-standard", *git.limited_to(owned.path))
    if not names:
        return diff
    unread: dict[str, str] = {}
    paths = sorted(await asyncio.to_thread(disk.regular_files, repository, [owned.prefix + n for n in names], unread))
    deleted = {file.path for file in diff.files if file.status is Status.DELETED}
    back = [path for path in paths[:MOST_UNTRACKED] if path in deleted]
    olds = dict(zip(back, await read_blobs(git, [_blob(owned, diff.base, path) for path in back]), strict=True))

    def patch_of(path: str) -> bytes:
        try:
            with open(repository.on_disk(path), "rb") as file:
                if error := too_large(path, os.fstat(file.fileno()).st_size):
                    unread[path] = str(error)
                    return b""
                return make_patch(path, olds.get(path), file.read())
        except OSError as failure:
            unread[path] = str(failure.strerror)
            return b""

    def work() -> Diff:
        patch = b"".join(map(patch_of, paths[:MOST_UNTRACKED]))
        left = [*sorted(unread), *paths[MOST_UNTRACKED:]]
        message = f"Untracked files that are too large, too many or unreadable were left out: {some(left)}."
        gap = Gap(GapKind.SKIPPED, diff.origin, message, "Ignore them, or give a path.")
        files = [*(file for file in diff.files if file.path not in olds), *parse_patch(patch)]
        sections = re.split(r"(?m)^(?=diff --git )", diff.unified)
        kept = (each for each in sections if not (olds and any(f.path in olds for f in parse_patch(each.encode()))))
        return attrs.evolve(
            diff,
            files=tuple(sorted(files, key=lambda file: file.path)),
            unified="".join(kept) + patch.decode(errors="backslashreplace"),
            gaps=[*diff.gaps, *[gap] * bool(left)],
        )

    return await asyncio.to_thread(work)
