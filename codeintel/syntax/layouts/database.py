"""compile_commands.json, laid over a repository: https://clang.llvm.org/docs/JSONCompilationDatabase.html"""

import json
import posixpath
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import attrs

from codeintel.model.errors import Error, Unsupported
from codeintel.model.text import load_json
from codeintel.syntax.layout import Project, folders_above, kept
from codeintel.syntax.layouts.commands import Command, is_windows, joined, read_command
from codeintel.syntax.layouts.manifests import above

NAME = "compile_commands.json"
_NEIGHBOURS = 8
_lock = threading.Lock()


@attrs.define(eq=False)
class _Entry:
    directory: str
    file: str
    line: str | list[str]
    _command: Command | None = None

    @property
    def command(self) -> Command:
        """Read on demand, since a question needs few of a large database's commands."""
        self._command = self._command or read_command(self.line, self.directory, self.file)
        return self._command


class Database:
    def __init__(self, name: str, entries: Sequence[_Entry], top: str | None, project: Project) -> None:
        """`top` is where the repository was when the database was written."""
        self.name = name
        self._top = top
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        for entry in entries:
            if (path := self.inside(entry.file)) and project.has(path):
                self._entries[path].append(entry)
        self.paths = sorted(self._entries)

    def commands(self, path: str) -> list[Command]:
        return [entry.command for entry in self._entries.get(path, ())]

    def neighbours(self, path: str) -> list[str]:
        """A few compiled files: those named like this one, and a spread of those in the nearest folder with any."""
        found = list(self._between(path.rpartition(".")[0], ".", "/"))
        for folder in folders_above(path):
            if near := self._between(folder, "/", "0") if folder else self.paths:
                return found + near[:: -(-len(near) // _NEIGHBOURS)]
        return found

    def inside(self, place: str) -> str | None:
        """The repository's name for a path of the database; None if it lies outside."""
        if not _is_absolute(place):
            return None if place.partition("/")[0] == ".." else "" if place == "." else place
        if self._top is None:
            return None
        start, top = f"{place}/"[: len(self._top) + 1], f"{self._top}/"
        is_under = start == top or (is_windows(place) and start.lower() == top.lower())
        return place[len(top) :] if is_under else None

    def _between(self, start: str, low: str, high: str) -> list[str]:
        return self.paths[bisect_left(self.paths, start + low) : bisect_left(self.paths, start + high)]


def database_for(path: str, project: Project) -> Database | Error | None:
    """The one that was given; or else, as with clangd, the nearest in the file's folders or in their `build`."""
    if given := _given(project):
        return given
    found = tracked_database(path, project)
    return _tracked(project, found) if found else None


def tracked_database(path: str, project: Project) -> str | None:
    return next(iter(above(path, project, NAME, f"build/{NAME}")), None)


@kept
def _given(project: Project) -> Database | Error | None:
    if not (given := project.compile_commands):
        return None
    try:
        entries = _entries(given.read(), given.file, posixpath.dirname(joined("", given.file)))
    except Error as error:
        return error
    here = Database(given.file, entries, joined("", given.folder), project)
    if here.paths:
        return here
    top = _top(entries, "", project)
    # It may describe another of the source's repositories, which has files of the same names.
    is_ours = top is not None and (given.is_alone or posixpath.basename(top) == project.name)
    return Database(given.file, entries, top if is_ours else None, project)


@kept
def _tracked(project: Project, path: str) -> Database | Error:
    folder = posixpath.dirname(path)
    try:
        entries = _entries(project.text(path), path, folder)
    except Error as error:
        return error
    served = posixpath.dirname(folder) if posixpath.basename(folder) == "build" else folder
    return Database(path, entries, _top(entries, served, project), project)


def _top(entries: Sequence[_Entry], served: str, project: Project) -> str | None:
    """Where the repository was on the machine that built it: the one folder that explains the most entries."""
    explained: dict[str, dict[str, _Entry]] = defaultdict(dict)
    for entry in entries:
        parts = entry.file.split("/") if _is_absolute(entry.file) else []
        for cut in range(1, len(parts)):
            if project.has(path := "/".join(parts[cut:])):
                explained[entry.file[: -len(path) - 1]][path] = entry

    def merit(top: str) -> tuple[int, int, int]:
        return sum(path.startswith(f"{served}/") for path in explained[top]), len(explained[top]), -len(top)

    top = max(explained, key=merit, default=None)
    if top is None or len(explained[top]) > 1 or posixpath.basename(top) == project.name:
        return top
    # One base name proves nothing, unless the compiler ran there and the database knows no folder beside it.
    [(path, entry)] = explained[top].items()
    is_whole = all(f"{place}/".startswith(f"{top}/") for place in [entry.directory, *(e.file for e in entries)])
    return top if "/" in path or is_whole else None


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or is_windows(path)


def _entries(text: str, name: str, folder: str) -> Sequence[_Entry]:
    with _lock:  # Jobs that run together must not each parse it.
        entries = _parse(text, folder)
    if isinstance(entries, str):
        raise Unsupported(f"{name} is not a compilation database: {entries}.")
    return entries


@lru_cache(maxsize=4)
def _parse(text: str, folder: str) -> list[_Entry] | str:
    """Its entries, or what is wrong. Nothing is quoted, since a file that is given may be a secret one."""
    try:
        items = load_json(text)
    except json.JSONDecodeError as error:
        return f"it is not JSON at line {error.lineno}, column {error.colno} ({error.msg})" if text else "it is empty"
    except RecursionError, ValueError:
        return "its JSON is too deep, or has too long a number"
    if not isinstance(items, list):
        return "it is not a list"
    entries = []
    for number, item in enumerate(items, 1):
        match item:
            case {"directory": str(directory), "file": str(file)}:
                line = item.get("arguments") or item.get("command")
            case _:
                return f'entry {number:,} lacks "directory" or "file"'
        if not (isinstance(line, str) or (isinstance(line, list) and all(isinstance(word, str) for word in line))):
            return f'entry {number:,} has no "command" or "arguments"'
        directory = joined(folder, directory)
        entries.append(_Entry(directory, joined(directory, file), line))
    return entries
