"""A repository's files as they are on disk: those tracked or not ignored, and never `.git`."""

import asyncio
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import attrs

from codeintel.backends.local import disk, gitgrep
from codeintel.backends.local.git import Git
from codeintel.backends.local.ripgrep import Ripgrep, can_match
from codeintel.backends.local.tree import Tree, too_large
from codeintel.backends.protocols import Document, to_document
from codeintel.model.errors import Error, NotFound, QueryError, Unavailable
from codeintel.model.results import Gap, GapKind
from codeintel.model.text import decode_path, encode_path
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope, is_under
from codeintel.transport.tasks import both, compute, each

_TRACKED_YET_IGNORED = ("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
_RULES = (".gitignore", ".rgignore")
_DISPUTED_RULE = re.compile(
    r"""\A\uFEFF!           # An exception after a byte order mark
    | ^!.*\[.*-             # An exception with a range, which may fall: [a-Z]
    | ^(?!\#).*(
        \{                  # *.{js,css}
        | \*{3}             # Only git reads this as **
        | \[[!^:]           # [[:digit:]]; and [!a], which may match a slash
        | \[[^]\n]*(\\|$)   # A class with an escape, or with no end
        | \\[/\\]           # An escaped slash or backslash
        | [^\S\ \r\n]\s*$   # A tab or the like at the end
    )""",
    re.MULTILINE | re.VERBOSE,
)
"""Rules that ripgrep reads otherwise than git."""


@attrs.define
class Worktree(Tree):
    program: str | None = None

    @cached_property
    def ripgrep(self) -> Ripgrep | None:
        folder, timeout = self.repository.folder, self.repository.timeout
        return Ripgrep(self.program, folder, timeout, self.unreadable) if self.program else None

    async def find(self, path: str) -> str | None:
        return self._follow(path)

    async def paths(self) -> list[str]:
        found = sorted(await self._under(self.path))
        has_rules = self.repository.git(self.repository.mount(self.path)) is not None
        if not found and has_rules and await asyncio.to_thread(disk.holds_files, self.repository.on_disk(self.path)):
            message = f"Ignore rules leave no file in {self.label}."
            self.notes.append(Gap(GapKind.FILTERED, self.root.origin, message, "Check .gitignore."))
        return found

    async def nominate(self, pattern: Pattern, scope: Scope) -> list[str]:
        if self.ripgrep and not can_match(pattern) and pattern.literals:
            pattern = Pattern.any_of(pattern.literals, case_sensitive=False)
        ripgrep = self.ripgrep if can_match(pattern) else None
        if ripgrep and (found := await self._walk(ripgrep, pattern)) is not None:
            return sorted(scope.narrow(found))
        paths = scope.narrow(await self.paths())
        if ripgrep:
            paths = await ripgrep.among(pattern, paths)
        elif needles := gitgrep.needles(pattern):
            paths = await gitgrep.on_disk(self.repository, paths, needles)
        return sorted(paths)

    async def read(self, paths: Sequence[str]) -> list[Document | Error]:
        def follow(path: str) -> str | Error:
            try:
                return self._follow(path) or NotFound(f"No file {path!r} in {self.root.repo}.")
            except QueryError as error:
                return error

        def load(path: str | Error) -> Document | Error:
            if isinstance(path, Error):
                return path
            if path not in visible:
                return NotFound(f"{path!r} is ignored by git, so it is not one of {self.root.repo}'s files.")
            return self._load(path)

        targets = await asyncio.to_thread(lambda: list(map(follow, paths)))
        visible = set(await self._visible(path for path in targets if isinstance(path, str)))
        return await compute(load, targets, "Reading", width=1)

    def _follow(self, path: str) -> str | None:
        """Where a path really is, after symlinks; None if that is nowhere of ours."""
        folder = self.repository.folder
        real = os.path.realpath(self.repository.on_disk(path))
        if real != folder and not real.startswith(os.path.join(folder, "")):
            raise QueryError(f"{path!r} leads outside the repository, through a symlink.")
        inside = decode_path(os.fsencode(real[len(folder) :].replace(os.sep, "/"))).lstrip("/")
        ours = ".git" not in inside.lower().split("/") and self._is_ours(inside)
        return inside if ours and os.path.exists(real) else None

    def _is_ours(self, path: str) -> bool:
        return not any(is_under(path, other) for other in self.repository.apart)

    def _load(self, path: str) -> Document | Error:
        place = Path(self.repository.on_disk(path))
        try:
            status = place.stat()
            if not stat.S_ISREG(status.st_mode):
                return QueryError(f"{path!r} is a folder or a device, not a file.")
            return too_large(path, status.st_size) or to_document(self.root.file(path), place.read_bytes())
        except OSError as error:
            return Unavailable(f"Cannot read {path!r}: {error.strerror}.")

    async def _walk(self, ripgrep: Ripgrep, pattern: Pattern) -> list[str] | None:
        """Matching files by ripgrep's own walk, which is twice as fast as a listing; None if it may miss."""
        repository = self.repository
        git = repository.git("")
        if self.path or repository.apart or (git and git.top != git.cwd):
            return None
        if git is None:
            return await self._visible(await ripgrep.walk(pattern, pruned=False))
        if os.path.lexists(repository.on_disk(".gitmodules")):
            return None
        walked, forced = await both(ripgrep.walk(pattern, pruned=True), self._forced(git))
        if forced is None:
            return None
        found, missed = await both(self._visible(walked), ripgrep.among(pattern, forced))
        # A nested clone may track ignored files too.
        for mount in {repository.mount(path.rpartition("/")[0]) for path in found} - {""}:
            missed += await ripgrep.among(pattern, await self._under(mount))
        # With nothing tracked, ignore rules may have left nothing to search, which a listing will tell.
        return [*{*found, *missed}] if found or await git.tracks_anything() else None

    async def _forced(self, git: Git) -> list[str] | None:
        """The tracked files that ripgrep's walk may pass over; None if it may pass over others."""

        def sift(names: list[str]) -> list[str] | None:
            if any(_is_disputed(self.repository.on_disk(name)) for name in (*_RULES, *names) if name.endswith(_RULES)):
                return None
            return disk.regular_files(self.repository, names, self.unreadable)

        # To ripgrep, letter case always counts. Ignoring the files of rules brings the tracked ones along.
        command = ("-c", "core.ignoreCase=false", *_TRACKED_YET_IGNORED, *(f"--exclude={name}" for name in _RULES))
        return await asyncio.to_thread(sift, await git.on_names(*command))

    async def _visible(self, paths: Iterable[str]) -> list[str]:
        """Those paths that the checkout which owns them, and each checkout round that, leaves in view."""
        groups: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            groups[self.repository.mount(path.rpartition("/")[0])].append(path)

        async def of(mount: str) -> list[str]:
            git = self.repository.git(mount)
            if git is None:
                return groups[mount]
            if not await self.includes(mount):
                return []
            own = {path.removeprefix(f"{mount}/") if mount else path: path for path in groups[mount]}
            names = b"".join(b"./%s\0" % encode_path(path) for path in own)
            # With the index, check-ignore takes time in proportion to its size for every path.
            ruled = await git.on_names("check-ignore", "--no-index", "--stdin", "-z", stdin=names)
            ignored = {name[2:] for name in ruled}
            if ignored:
                ignored -= set(await git.on_names(*_TRACKED_YET_IGNORED))
            return [path for name, path in own.items() if name not in ignored]

        return [path for part in await each(of, list(groups)) for path in part]

    async def includes(self, mount: str) -> bool:
        """A submodule is part of us, and so is a clone that is not ignored. A worktree would double every hit."""
        if not mount:
            return True
        outer = self.repository.mount(mount.rpartition("/")[0])
        if not await self.includes(outer):
            return False
        git = self.repository.git(outer)
        if git and await git.on_names("ls-files", "-z", *git.limited_to(mount[len(outer) :].lstrip("/"))):
            return True
        if git and not os.path.isdir(self.repository.on_disk(f"{mount}/.git")):
            return False
        return bool(await self._visible([mount]))

    async def _under(self, path: str) -> list[str]:
        mount = self.repository.mount(path)
        if not await self.includes(mount):
            return []
        git = self.repository.git(mount)
        if git is None:
            files, others = await asyncio.to_thread(disk.walk, self.repository, path, self.unreadable)
        else:
            names = await self._listed(git, mount, path)
            files = await asyncio.to_thread(disk.regular_files, self.repository, names, self.unreadable)
            others = list(names.difference(files))
        nested = [name for name in others if self._is_ours(name) and self.repository.mount(name) == name != mount]
        for part in await each(self._under, nested):
            files += part
        return files

    async def _listed(self, git: Git, mount: str, path: str) -> set[str]:
        """What a checkout tracks or does not ignore: files, symlinks, and the other checkouts inside it."""
        limit = git.limited_to(path[len(mount) :].lstrip("/"))
        tracked, others = await both(
            git.on_names("ls-files", "-z", *limit),
            git.on_names("ls-files", "-z", "--others", "--exclude-standard", *limit, unreadable=self.unreadable),
        )
        prefix = mount + "/" * bool(mount)
        return {prefix + name.removesuffix("/") for name in (*tracked, *others)}


def _is_disputed(rules: str) -> bool:
    """Whether a file of rules may hide from ripgrep what it does not hide from git."""
    if os.path.islink(rules):  # git does not follow it.
        return True
    if not os.path.isfile(rules):
        return False
    try:
        # ripgrep 13 cannot be told to heed .gitignore alone.
        return rules.endswith(".rgignore") or bool(_DISPUTED_RULE.search(Path(rules).read_bytes().decode()))
    except UnicodeDecodeError:  # ripgrep stops reading there, and so misses any later `!` rule.
        return True
    except OSError:  # Neither can read it.
        return False
