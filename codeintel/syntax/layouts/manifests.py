"""Reading manifests, which may be broken or hostile: a value of the wrong type counts as absent."""

import posixpath
import re
import tomllib
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

from codeintel.model.text import load_json
from codeintel.syntax.layout import Project, folders_above, kept

Table = dict[str, Any]

_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(rf"(?s){_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"(?s){_STRING}|,(?=\s*+[\]}}])")


@kept
def read(project: Project, path: str) -> Table:
    """A TOML file, or a JSON one that may have comments and trailing commas."""
    text = project.text(path) if project.has(path) else ""
    try:
        if path.endswith(".toml"):
            return tomllib.loads(text)
        return table(load_json(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)).strip() or "{}"))
    except ValueError, RecursionError:
        project.complain(f"{path} is not valid {'TOML' if path.endswith('.toml') else 'JSON'}.")
        return {}


def read_all(project: Project, paths: Iterable[str]) -> dict[str, Table]:
    """Those that exist, in one round trip."""
    present = list(filter(project.has, paths))
    project.texts(present)
    return {path: read(project, path) for path in present}


def above(path: str, project: Project, *names: str) -> list[str]:
    """The files with some names in the folders that hold a path, nearest first."""
    places = (posixpath.join(folder, name) for folder in folders_above(path) for name in names)
    return list(filter(project.has, places))


def table(value: object, *keys: str) -> Table:
    """The table that some keys lead to."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def strings(value: object) -> list[str]:
    """One string, or those in a list."""
    return [item for item in listed(value) if isinstance(item, str)]


def matches(glob: str, path: str, *, or_above: bool = False) -> bool:
    """Whether a glob names a path; with `or_above`, or a folder that holds it."""
    parts, reached = path.split("/"), {0}
    for step in glob.replace("[", "[[]").split("/") if glob else ():
        if step == "**" and reached:
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and fnmatchcase(parts[at], step)}
    return bool(reached) if or_above else len(parts) in reached
