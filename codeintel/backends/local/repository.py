"""Which repositories a folder holds, and which checkout owns each file."""

import os
from pathlib import Path

import attrs

from codeintel.backends.local.git import Git
from codeintel.backends.protocols import Root
from codeintel.model.errors import Unsupported
from codeintel.model.text import decode_path, encode_path


@attrs.frozen
class Repository:
    """A checkout, a folder inside one, or a plain folder, as it is during one call."""

    origin: str
    name: str
    folder: str
    top: str | None
    """The checkout that `folder` is or lies in."""
    timeout: float
    apart: frozenset[str] = frozenset()
    """Folders inside it that are repositories of their own."""
    _mounts: dict[str, str] = attrs.field(factory=dict, init=False, eq=False)

    def root(self, rev: str | None) -> Root:
        return Root(self.origin, self.name, rev, None if rev else Path(self.folder).as_uri())

    def on_disk(self, path: str) -> str:
        return os.path.join(self.folder, os.fsdecode(encode_path(path))) if path else self.folder

    def mount(self, folder: str) -> str:
        """The nested checkout (a submodule, say) that a folder is or lies in; empty if none."""
        passed = []
        while folder and folder not in self._mounts:
            passed.append(folder)
            place = os.path.normpath(self.on_disk(folder))
            # Through a symlink, any checkout on the machine could be reached.
            if is_checkout(place) and os.path.realpath(place) == place:
                break
            folder = folder.rpartition("/")[0]
        found = self._mounts.get(folder, folder)
        self._mounts.update(dict.fromkeys(passed, found))
        return found

    def git(self, mount: str) -> Git | None:
        if mount:
            return Git(self.on_disk(mount), self.on_disk(mount), self.timeout)
        return Git(self.folder, self.top, self.timeout) if self.top else None

    def owner(self, path: str) -> Owned:
        """A path as the checkout that holds its history sees it."""
        mount = self.mount(path)
        git = self.git(mount)
        if git is None:
            raise Unsupported(f"{self.folder} is not a git checkout, so it has no history or revisions.")
        return Owned(self, git, mount + "/" * bool(mount), path[len(mount) :].lstrip("/"))


@attrs.frozen
class Owned:
    repository: Repository
    git: Git
    prefix: str
    """Put before one of git's paths, it makes one of ours."""
    path: str


def is_checkout(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


async def discover(origin: str, folder: str, timeout: float) -> list[Repository]:  # noqa: ASYNC109
    """The repositories in a folder, by name."""
    name = decode_path(os.fsencode(os.path.basename(folder))) or "root"
    top = next((str(up) for up in (Path(folder), *Path(folder).parents) if is_checkout(str(up))), None)
    inside, loose = ([], True) if top == folder else _checkouts_in(folder, "", levels=2)
    # Checkouts inside a tracked folder are its submodules.
    if not inside or (top and await Git(folder, top, timeout).tracks_anything()):
        return [Repository(origin, name, folder, top, timeout)]
    found = []
    for path in inside:
        checkout = os.path.join(folder, os.fsdecode(encode_path(path)))
        found.append(Repository(origin, path, checkout, checkout, timeout))
    if loose:
        name += "-files" * any(path.partition("/")[0] == name for path in inside)
        found.append(Repository(origin, name, folder, top, timeout, frozenset(inside)))
    return sorted(found, key=lambda repository: repository.name)


def _checkouts_in(folder: str, prefix: str, levels: int) -> tuple[list[str], bool]:
    """The checkouts a few levels down, and whether anything that is not hidden lies beside them."""
    found: list[str] = []
    loose = False
    try:
        entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except OSError:
        return [], True  # A search of it will say what is wrong.
    for entry in entries:
        if not entry.is_dir(follow_symlinks=False):
            loose = True
        elif is_checkout(entry.path):
            found.append(decode_path(os.fsencode(prefix + entry.name)))
        elif levels == 1:
            loose = True
        else:
            deeper, beside = _checkouts_in(entry.path, f"{prefix}{entry.name}/", levels - 1)
            found += deeper
            loose |= beside
    return found, loose
