"""A result's rows: as JSON records, and in flat columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import attrs

from codeintel.model.changes import Affected, Changes, Impact, SymbolChange
from codeintel.model.code import Entry, File, Hit, Span, Symbol
from codeintel.model.findings import Finding, Findings
from codeintel.model.graphs import CallEdge, CallGraph, Dependency, DependencyMap, FolderDependency, FolderMap
from codeintel.model.hierarchy import Hierarchy, Inheritance
from codeintel.model.history import Change, Commit, Diff, FileDiff, Hunk
from codeintel.model.reports import Overview, SymbolContext
from codeintel.model.results import Results
from codeintel.model.serial import to_data
from codeintel.render.wording import totals

_HOME = {"{}_origin": "origin", "{}_repo": "repo"}
# A value inside a row gives these columns, by name and attribute. `{}` is the name of the field that holds it.
_INSIDE: Mapping[type, Mapping[str, str]] = {
    Symbol: {"{}": "qualname", **_HOME, "{}_path": "path", "{}_line": "line"},
    File: {"{}": "path", **_HOME},
    Entry: {"{}": "path", **_HOME},
    Commit: {"{}": "id", **{name: name for name in ("author", "email", "date", "subject")}},
}
# A value in a row's list is cut down to this.
_LISTED: Mapping[type, Callable[[Any], object]] = {
    Hit: lambda hit: f"{hit.path}:{hit.line}",
    Span: attrgetter("start", "end"),
    Symbol: attrgetter("qualname"),
    FileDiff: attrgetter("path"),
    Hunk: lambda hunk: "\n".join(hunk.lines),
}


@attrs.frozen
class Column:
    type: type
    of: Callable[[Any], Any]
    """A row's cell, which may be None."""


def rows_of(result: object) -> tuple[type | None, Sequence[Any]]:
    """The rows, after their type if it is known. A result with nothing to list is its own row."""
    match result:
        case Findings():
            return Finding, result
        case Results():
            return type(result[0]) if result else None, result
        case CallGraph():
            return CallEdge, result.edges
        case Hierarchy():
            return Inheritance, result.edges
        case DependencyMap():
            return Dependency, result.edges
        case FolderMap():
            return FolderDependency, result.edges
        case Diff():
            return FileDiff, result.files
        case Change():
            return rows_of(result.diff)
        case SymbolContext():
            return CallEdge, [*result.callers, *result.tests]
        case Changes():
            return SymbolChange, result.symbols
        case Impact():
            return Affected, [*result.callers, *result.tests]
        case Overview():
            return (Entry, result.entries) if result.lines is None else (Symbol, result.symbols)
    return type(result), [result]


def to_records(result: object) -> list[dict[str, Any]]:
    return [to_data(row) for row in rows_of(result)[1]]


@cache
def columns(kind: type) -> Mapping[str, Column]:
    found = dict(pair for field in attrs.fields(kind) if field.name != "gaps" for pair in _spread(field))
    return found | ({"subject": Column(str, attrgetter("subject"))} if kind is Commit else {})


def _spread(field: attrs.Attribute[Any]) -> Iterator[tuple[str, Column]]:
    name, kind = field.name, _required(field.type)

    def column(kind: type, make: Callable[[Any], object]) -> Column:
        return Column(kind, lambda row: None if (held := getattr(row, name)) is None else make(held))

    if kind in _INSIDE:
        for title, inner in _INSIDE[kind].items():
            yield title.format(name), column(columns(kind)[inner].type, attrgetter(inner))
    elif kind is Diff:
        yield "files", column(list, lambda diff: [file.path for file in diff.files])
        yield "added", column(int, lambda diff: totals(diff.files)[0])
        yield "removed", column(int, lambda diff: totals(diff.files)[1])
    elif get_origin(kind) in (tuple, Results):
        cut = _LISTED.get(get_args(kind)[0], to_data)
        yield name, column(list, lambda items: [*map(cut, items)])
    elif isinstance(kind, type) and issubclass(kind, StrEnum):
        yield name, column(str, str)
    else:
        yield name, Column(kind, attrgetter(name))


def _required(annotation: Any) -> Any:
    options = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
    return next(option for option in options if option is not NoneType)
