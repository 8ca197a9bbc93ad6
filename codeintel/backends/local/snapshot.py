"""A repository's files at a commit."""

import io
import re
from collections.abc import Sequence

import attrs

from codeintel.backends.local import gitgrep
from codeintel.backends.local.git import Git
from codeintel.backends.local.repository import Owned
from codeintel.backends.local.tree import Tree, too_large
from codeintel.backends.protocols import Document, to_document
from codeintel.model.errors import Error, NotFound, QueryError, Unavailable, some
from codeintel.model.results import Gap, GapKind
from codeintel.model.text import decode_path, encode_path
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.process import batches
from codeintel.transport.tasks import both, each


@attrs.frozen
class _Entry:
    mode: str
    id: str
    size: int

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


async def read_blobs(git: Git, names: Sequence[bytes]) -> list[bytes | None]:
    """Each by its id or as `commit:path`. None is what is not there, or is no file."""
    # git would read a name with a line break as two.
    asked = b"".join(b"\n" if b"\n" in name else name + b"\n" for name in names)
    reply = io.BytesIO(await git.run("cat-file", "--batch", stdin=asked))

    def next_blob() -> bytes | None:
        header = re.fullmatch(rb"[0-9a-f]+ (\w+) (\d+)\n", reply.readline())
        data = header and reply.read(int(header[2]))
        reply.read(bool(header))
        return data if header and header[1] == b"blob" else None

    return [next_blob() for _ in names]


@attrs.define
class Snapshot(Tree):
    owned: Owned
    commit: str

    async def find(self, path: str) -> str | None:
        return path if path + "/" == self.owned.prefix or path in await self._entries([path]) else None

    async def paths(self) -> list[str]:
        entries = await self._list("-r", self.commit, *self.owned.git.limited_to(self.owned.path))
        if submodules := [path for path, entry in entries.items() if entry.mode == "160000"]:
            message = f"Submodules are left out at a revision: {some(submodules)}."
            remedy = "Give one as the path, with a revision of its own."
            self.notes.append(Gap(GapKind.SKIPPED, self.root.origin, message, remedy))
        return sorted(path for path, entry in entries.items() if entry.is_file)

    async def nominate(self, pattern: Pattern, scope: Scope) -> list[str]:
        needles = gitgrep.needles(pattern)
        if not needles:
            return scope.narrow(await self.paths())
        git, prefix = self.owned.git, self.owned.prefix
        paths, found = await both(self.paths(), gitgrep.in_commit(git, self.commit, self.owned.path, needles))
        return scope.narrow(path for path in paths if path.removeprefix(prefix) in found)

    async def read(self, paths: Sequence[str]) -> list[Document | Error]:
        entries = await self._entries(paths)
        ids = {entry.id for path, entry in entries.items() if entry.is_file and not too_large(path, entry.size)}
        blobs = dict(zip(ids, await read_blobs(self.owned.git, [each.encode() for each in ids]), strict=True))

        def load(path: str) -> Document | Error:
            entry = entries.get(path)
            if entry is None:
                return NotFound(f"No file {path!r} in {self.root.repo} at {self.rev}.")
            if not entry.is_file:
                return QueryError(f"{path!r} is a folder or a symlink at {self.rev}, not a file.")
            if (blob := blobs.get(entry.id)) is None:
                return too_large(path, entry.size) or Unavailable(f"A partial clone, or a damaged one, lacks {path!r}.")
            return to_document(self.root.file(path), blob)

        return list(map(load, paths))

    async def _entries(self, paths: Sequence[str]) -> dict[str, _Entry]:
        async def among(batch: list[str]) -> dict[str, _Entry]:
            names = (encode_path(path.removeprefix(self.owned.prefix)) for path in batch)
            return await self._list("--long", self.commit, "--", *names)

        return {path: entry for part in await each(among, batches(paths)) for path, entry in part.items()}

    async def _list(self, *args: str | bytes) -> dict[str, _Entry]:
        entries = {}
        for line in decode_path(await self.owned.git.run("ls-tree", "-z", *args)).split("\0")[:-1]:
            facts, _, path = line.partition("\t")
            mode, _, object_id, size, *_ = *facts.split(), ""
            entries[self.owned.prefix + path] = _Entry(mode, object_id, int(size) if size.isdigit() else 0)
        return entries
