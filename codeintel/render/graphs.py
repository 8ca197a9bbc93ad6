"""Call graphs and dependency maps, as indented trees."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from codeintel.model.code import Certainty, Entry, File, Kind, Symbol
from codeintel.model.errors import some
from codeintel.model.graphs import CallEdge, CallGraph, CallPath, Dependency, DependencyMap, EdgeKind, FolderMap
from codeintel.render import wording
from codeintel.render.code import apart
from codeintel.render.style import Style
from codeintel.render.walking import CALLEES, CALLERS, USES, Way, indented, trees

_MOST_IN_CYCLE = 20
_MOST_OUTSIDE = 10
_VERBS = {
    (CALLERS, EdgeKind.CALL): "called by",
    (CALLERS, EdgeKind.REFERENCE): "used as a value by",
    (CALLEES, EdgeKind.CALL): "calls",
    (CALLEES, EdgeKind.REFERENCE): "uses as a value",
}


def call_graph(graph: CallGraph, style: Style) -> Iterator[str]:
    def rows(way: Way, edges: Sequence[CallEdge], _: Symbol) -> Iterator[tuple[str, CallEdge | None]]:
        shown, guesses = wording.guesses_apart(edges, listed=style.guesses)
        yield from ((describe(edge, way, style), edge) for edge in shown)
        yield from ((line, None) for line in guessed(guesses, way, style))

    if graph.to:
        return call_paths(graph, style)
    blocks = [[_heading(root, style), *lines] for root, lines in trees(graph, rows, style)]
    return apart(filter(None, [*blocks, list(call_cycles(graph.cycles, style))]))


def call_paths(graph: CallGraph, style: Style) -> Iterator[str]:
    def block(path: CallPath) -> Iterator[str]:
        yield _heading(path.edges[0].caller, style)
        yield from indented([(1, describe(edge, CALLEES, style)) for edge in path.edges], style)

    if not graph.paths:
        start, end = (some(placed(symbol, style) for symbol in ends) for ends in (graph.roots, graph.to))
        yield f"no path found from {start} to {end}"
    elif graph.paths[0].certainty is Certainty.NAME_ONLY:
        yield "Only guesses lead there: each path has a step that matches by name only."
    yield from apart(map(block, graph.paths))


def describe(edge: CallEdge, way: Way, style: Style) -> str:
    if way is CALLERS:
        name = "the top level" if edge.caller.kind is Kind.FILE else style.paint("name", edge.caller.qualname)
        far = f"{name}  {style.place(edge.caller, wording.sites(edge))}"
    else:
        far = f"{_heading(edge.callee, style)}  {style.paint('faint', f'(at {wording.sites(edge)})')}"
    return f"{_VERBS[way, edge.kind]} {far}{remark(wording.doubt(edge), style)}"


def guessed(guesses: Sequence[CallEdge], way: Way, style: Style) -> Iterator[str]:
    if guesses:
        noun = way.name if len(guesses) > 1 else way.name[:-1]
        yield style.paint("faint", f"{len(guesses):,} {noun} by name only; {wording.BY_FLAG}")


def remark(text: str, style: Style) -> str:
    return style.paint("faint", text and f"  [{text}]")


def _heading(symbol: Symbol, style: Style) -> str:
    return f"{style.paint('name', symbol.qualname)}  {style.place(symbol, symbol.line)}"


def placed(symbol: Symbol, style: Style) -> str:
    return f"{style.text(symbol.qualname)} {style.place(symbol, symbol.line)}"


def call_cycles(groups: Iterable[Sequence[Symbol]], style: Style) -> Iterator[str]:
    return cycles(groups, lambda symbol: placed(symbol, style), style)


def cycles[T](groups: Iterable[Sequence[T]], name: Callable[[T], str], style: Style) -> Iterator[str]:
    return (f"cycle: {some(map(name, group), len(group) if style.verbose else _MOST_IN_CYCLE)}" for group in groups)


def dependency_map(found: DependencyMap, style: Style) -> Iterator[str]:
    others = outside(found, style)

    def rows(way: Way, edges: Sequence[Dependency], node: File) -> Iterator[tuple[str, Dependency | None]]:
        for edge in edges:
            note = remark("types only" * edge.type_only, style)
            if way is USES:
                yield f"imports {style.path(edge.target)}  {style.paint('faint', f'(at {edge.line})')}{note}", edge
            else:
                yield f"imported by {style.place(edge.source, edge.line)}{note}", edge
        if way is USES:
            yield from ((line, None) for line in others.get(node, ()))

    yield from apart([style.path(root), *lines] for root, lines in trees(found, rows, style))
    if found.direction == "used_by":
        for imported in found.unresolved:
            yield f"unresolved: {style.text(imported.module)}  {style.place(imported.source, imported.line)}"
    if found.cycles:
        yield from ["", *cycles(found.cycles, style.path, style)]


def outside(found: DependencyMap, style: Style) -> dict[File, list[str]]:
    """For each file, lines that name its imports that lead to no file."""
    modules: dict[File, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for label, imports in (("external", found.external), ("unresolved", found.unresolved)):
        for imported in imports:
            modules[imported.source][label].append(imported.module)
    return {
        file: [style.text(f"{label}: {', '.join(names)}") for label, names in labels.items()]
        for file, labels in modules.items()
    }


def folder_map(found: FolderMap, style: Style) -> Iterator[str]:
    def name(folder: Entry) -> str:
        return f"{style.path(folder) or '.'}/"

    for source, edges in groupby(found.edges, lambda edge: edge.source):
        targets = (f"{name(e.target)} ({e.imports:,}{', types only' * e.type_only})" for e in edges)
        yield f"{name(source)} imports {', '.join(targets)}"
    if not found.edges:
        yield f"no imports between folders {wording.absent(found)}"
    yield from cycles(found.cycles, name, style)
    unresolved = [f"{style.text(i.module)} {style.place(i.source, i.line)}" for i in found.unresolved]
    for label, modules in (("external", [*map(style.text, found.external)]), ("unresolved", unresolved)):
        if modules:
            yield f"{label}: {some(modules, len(modules) if style.verbose else _MOST_OUTSIDE)}"
