"""The items that an answer can be cut between, and the same answer with only some of them."""

from collections.abc import Callable, Sequence
from typing import Any

import attrs

from codeintel.model.changes import Changes, Impact
from codeintel.model.code import Excerpt, File, FileMatch, Hit, Span, Symbol
from codeintel.model.graphs import CallEdge, CallGraph, CallPath, Dependency, DependencyMap, FolderMap, Import, edges_of
from codeintel.model.hierarchy import Hierarchy, Inheritance
from codeintel.model.history import Blame, Change, Diff, FileDiff, Hunk
from codeintel.model.reports import Conversation, Outcome, Overview, SymbolContext
from codeintel.model.results import Results


@attrs.frozen
class Parts:
    noun: str
    items: Sequence[Any]
    join: Callable[[int, Sequence[Any]], Any]
    """The value again, from a run of its items and the index of the first."""


def parts_of(value: object) -> Parts:
    """A value that cannot be cut has no items."""
    match value:
        case Results():
            return _field(value, "items", "item")
        case Outcome():
            hits = _field(value.hits, "items", "hit")
            return attrs.evolve(hits, join=lambda first, some: attrs.evolve(value, hits=hits.join(first, some)))
        case FileMatch():
            return _field(value, "hits", "hit")
        case Excerpt() | Blame() if value.end:
            return Parts("line", value.text.split("\n"), lambda first, some: _lines(value, first, some))
        case Change():
            files = parts_of(value.diff)
            return attrs.evolve(files, join=lambda first, some: attrs.evolve(value, diff=files.join(first, some)))
        case Diff():
            return _field(attrs.evolve(value, unified=""), "files", "file")
        case FileDiff():
            return _field(value, "hunks", "hunk")
        case Hunk():
            return Parts("line", value.lines, lambda first, some: _hunk(value, first, some))
        case CallGraph() if value.to:
            return Parts("path", value.paths, lambda _, some: _paths(value, some))
        case CallGraph():
            return _cycles_first(_calls(value))
        case Hierarchy():
            return _hierarchy(value)
        case FolderMap():
            return _cycles_first(_fields(value, "item", "edges", "unresolved", "external", "roots"))
        case DependencyMap():
            return _cycles_first(_imports(value))
        case SymbolContext():
            return _fields(value, "item", "constants", "callers", "rivals", "tests")
        case Changes():
            # The patch would say it all again, and `diff` gives that.
            bare = attrs.evolve(value, diff=attrs.evolve(value.diff, files=(), unified=""))
            return _fields(bare, "item", "symbols", "commits")
        case Impact():
            return _fields(value, "item", "changed", "callers", "tests")
        case Conversation():
            return Parts("line", value.answer.split("\n"), lambda _, some: attrs.evolve(value, answer="\n".join(some)))
        case Overview():
            return _fields(value, "item", "commits", "imports", "entries", "symbols")
    return Parts("item", (), lambda *_: value)


def _field(value: Any, name: str, noun: str) -> Parts:
    return Parts(noun, getattr(value, name), lambda _, some: attrs.evolve(value, **{name: tuple(some)}))


def _fields(value: Any, noun: str, *names: str) -> Parts:
    def join(_: int, some: Sequence[tuple[str, object]]) -> Any:
        return attrs.evolve(value, **{name: tuple(item for field, item in some if field == name) for name in names})

    return Parts(noun, [(name, item) for name in names for item in getattr(value, name)], join)


def _lines(value: Excerpt | Blame, first: int, some: Sequence[str]) -> Excerpt | Blame:
    start, end = value.start + first, value.start + first + len(some) - 1
    if isinstance(value, Blame):
        return attrs.evolve(value, start=start, end=end, text="\n".join(some))
    hits = tuple(hit for hit in value.hits if start <= hit.line <= end)
    return attrs.evolve(value, start=start, end=end, text="\n".join(some), hits=hits)


def _hunk(hunk: Hunk, first: int, some: Sequence[str]) -> Hunk:
    def side(start: int, length: int, others: str) -> tuple[int, int]:
        passed, held = (sum(not line.startswith(others) for line in lines) for lines in (hunk.lines[:first], some))
        # A side with no lines is numbered for the line above it.
        return start + (not length) + passed - (not held), held

    old, new = side(hunk.old_start, hunk.old_lines, "+"), side(hunk.new_start, hunk.new_lines, "-")
    return Hunk(*old, *new, tuple(some), hunk.heading)


def _cycles_first(parts: Parts) -> Parts:
    """The first part has the cycles of the whole graph, which its own edges may not show."""

    def join(first: int, some: Sequence[Any]) -> Any:
        part = parts.join(first, some)
        return attrs.evolve(part, cycles=()) if first else part

    return attrs.evolve(parts, join=join)


def _hierarchy(found: Hierarchy) -> Parts:
    def ends(items: Sequence[object]) -> set[Symbol]:
        return {
            *_only(Symbol, items),
            *(end for edge in _only(Inheritance, items) for end in (edge.child, edge.parent)),
        }

    def join(_: int, some: Sequence[object]) -> Hierarchy:
        roots = tuple(filter(ends(some).__contains__, found.roots))
        return attrs.evolve(found, roots=roots, edges=_only(Inheritance, some), external=_only(Hit, some))

    joined = ends(found.edges)
    return Parts("edge", [*found.edges, *found.external, *(root for root in found.roots if root not in joined)], join)


def _paths(graph: CallGraph, some: Sequence[CallPath]) -> CallGraph:
    return attrs.evolve(graph, paths=tuple(some), edges=edges_of(some))


def _calls(graph: CallGraph) -> Parts:
    def ends(items: Sequence[CallEdge | Symbol]) -> set[Symbol]:
        return {*_only(Symbol, items), *(end for edge in _only(CallEdge, items) for end in (edge.caller, edge.callee))}

    def join(_: int, some: Sequence[CallEdge | Symbol]) -> CallGraph:
        return attrs.evolve(
            graph, roots=tuple(filter(ends(some).__contains__, graph.roots)), edges=_only(CallEdge, some)
        )

    joined = ends(graph.edges)
    return Parts("edge", [*graph.edges, *(root for root in graph.roots if root not in joined)], join)


def _imports(found: DependencyMap) -> Parts:
    def ends(items: Sequence[Import]) -> set[File]:
        return {*(item.source for item in items), *(edge.target for edge in _only(Dependency, items))}

    joined = ends([*found.edges, *found.external, *found.unresolved])
    lone = attrs.evolve(found, roots=tuple(root for root in found.roots if root not in joined))
    parts = _fields(lone, "import", "edges", "unresolved", "external", "roots")

    def join(first: int, some: Sequence[Any]) -> DependencyMap:
        part: DependencyMap = parts.join(first, some)
        named = {*part.roots, *ends([*part.edges, *part.external, *part.unresolved])}
        return attrs.evolve(part, roots=tuple(root for root in found.roots if root in named))

    return attrs.evolve(parts, join=join)


def _only[T](kind: type[T], items: Sequence[object]) -> tuple[T, ...]:
    return tuple(item for item in items if isinstance(item, kind))


_LINES = {"text", "answer", "lines", "before", "after"}
_TEXTS = {*_LINES, "signature", "message", "remedy", "error", "query", "question", "heading", "commits"}
_LISTS = {"after", "spans", "sites", "gaps", "repos", "commits", "problems", "cycles"}
_PER_ITEM = 100


def clipped(value: Any, width: int, lost: set[str], name: str = "") -> Any:
    """The value with no line, message or minor list much longer than `width`. `lost` gains the names of those cut."""
    if attrs.has(type(value)):
        fields = attrs.fields_dict(type(value))
        short: Any = type(value)(**{field: clipped(getattr(value, field), width, lost, field) for field in fields})
        if isinstance(value, Hit) and short.text != value.text:
            spans = tuple(Span(span.start, min(span.end, width)) for span in short.spans if span.start < width)
            return attrs.evolve(short, spans=spans, clipped=True)
        return short
    if isinstance(value, tuple):
        most = width // _PER_ITEM + 1
        is_minor = name in _LISTS or (name == "files" and all(isinstance(item, str) for item in value))
        kept = value[-most:] if name == "before" else value[:most] if is_minor else value
        if len(kept) < len(value):
            lost.add("context" if name in _LINES else name)
        return tuple(clipped(item, width, lost, name) for item in kept)
    if isinstance(value, str) and name in _TEXTS:
        # An excerpt's lines are counted, so each one stays.
        lines = value.split("\n") if name in ("text", "answer") else [value]
        if max(map(len, lines)) > width:
            lost.add("lines" if name in _LINES else name)
        return "\n".join(line if len(line) <= width else line[:width] + "…" for line in lines)
    return value
