"""How a language's imports lead to files."""

import posixpath
from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto
from functools import wraps
from typing import Any, ClassVar, Protocol

import attrs

from codeintel.model.compiling import GivenCommands
from codeintel.syntax.facts import ImportedName
lazy from codeintel.syntax.parsed import Parsed


class Outside(Enum):
    """Where an import leads, if to none of the repository's files."""

    EXTERNAL = auto()
    UNRESOLVED = auto()


Located = Sequence[str] | Outside


class Project(Protocol):
    """One repository's files, as far as import rules need them."""

    @property
    def name(self) -> str: ...

    @property
    def compile_commands(self) -> GivenCommands | None: ...

    @property
    def memory(self) -> dict[Hashable, Any]:
        """For `kept`."""

    def has(self, path: str) -> bool: ...

    def under(self, folder: str) -> Sequence[str]:
        """The files in a folder, at any depth."""

    def ending(self, tail: str) -> Sequence[str]:
        """The paths that are `tail` or end in a slash and `tail`."""

    def folders_ending(self, tail: str) -> Sequence[str]:
        """The same, for folders."""

    def inside(self, folder: str) -> Sequence[str]:
        """The files directly in a folder."""

    def text(self, path: str) -> str:
        """A manifest's text; empty if it cannot be read. On a server, the first reading of each is a round trip."""

    def texts(self, paths: Sequence[str]) -> list[str]:
        """The same for several, in one round trip."""

    def complain(self, problem: str) -> None:
        """Make a gap of a sentence about a broken manifest."""


def kept[*Keys, T](derive: Callable[[Project, *Keys], T]) -> Callable[[Project, *Keys], T]:
    """Remember a function's results for as long as the project, which is one call and so is never stale."""

    @wraps(derive)
    def remembering(project: Project, /, *keys: *Keys) -> T:
        key = derive, keys
        if key not in project.memory:
            project.memory[key] = derive(project, *keys)
        result: T = project.memory[key]
        return result

    return remembering


class Layout:
    """By itself, that of a language whose imports are not followed."""

    has_rules: ClassVar[bool] = False
    other_importers: ClassVar[frozenset[str]] = frozenset()
    """Languages that can import this one's files, and whose imports are not followed."""
    stubs: ClassVar[tuple[str, ...]] = ()
    """The endings of files that only a type checker reads."""
    statement: ClassVar[str] = r"(?s).+"
    """A regex whose matches hold all of a file's imports, and perhaps more. It spares parsing most files."""

    def needs(self, parsed: Parsed, path: str, project: Project) -> list[ImportedName]:
        """What a file depends on, marked as `implied` where no statement says so."""
        stated = [imported for imported in parsed.imports if imported.module and not imported.implied]
        return [attrs.evolve(each, type_only=True) for each in stated] if path.endswith(self.stubs) else stated

    def locate(self, imported: ImportedName, path: str, project: Project) -> Located:
        """The files of the module that the file at `path` imports."""
        return Outside.UNRESOLVED

    def submodule(self, path: str, name: str, project: Project) -> Located:
        """The module called `name` within the one at `path`."""
        return Outside.UNRESOLVED

    def shares_names(self, path: str, other: str) -> bool:
        """Whether two files see each other's top-level names with no import."""
        return False

    def can_name(self, path: str, other: str) -> bool:
        """False if no import could give a file the names of another."""
        return True

    def import_words(self, path: str, project: Project) -> set[str]:
        """Words, one of which an import of this file spells, unless it comes from `inner_folder`."""
        return {stem(path)}

    def inner_folder(self, path: str, project: Project) -> str | None:
        """A folder whose files can import this one without naming it."""
        return None


def stem(path: str) -> str:
    return path.rpartition("/")[2].rsplit(".", 1)[0]


def join(*parts: str) -> str:
    """A path in the listing's spelling, in which the root is empty."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def folders_above(path: str) -> list[str]:
    """The folders that hold a path, nearest first; the last is the root, which is empty."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(len(parts) - 1, -1, -1)]


def shared_depth(path: str, other: str) -> int:
    """How many parts two paths share, from their start."""
    shared = posixpath.commonpath([path, other])
    return shared.count("/") + 1 if shared else 0


def closest(paths: Sequence[str], to: str) -> list[str]:
    """Those of the paths that share the deepest folder with another."""
    groups = ([path for path in paths if not folder or path.startswith(folder + "/")] for folder in folders_above(to))
    return next(filter(None, groups), []) if paths else []


def only_best(paths: Sequence[str], merit: Callable[[str], tuple[int, ...]]) -> Located:
    """The path with the most merit, unless there is a tie."""
    most = max(map(merit, paths))
    best = [path for path in paths if merit(path) == most]
    return best if len(best) == 1 else Outside.UNRESOLVED
