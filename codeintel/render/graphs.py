"""Call graphs and dependency maps, as indented trees."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from codeintel.model.code import Certainty, Entry, File, Kind, Symbol
from codeintel.model.errors import some
from codeintel.model.graphs import CallEdge, CallGraph, CallPath, Dependency, DependencyMap, EdgeKind, FolderMap, Import
from codeintel.model.results import Answer, GapKind
from codeintel.render.code import apart
from codeintel.render.style import Style

_MOST_IN_CYCLE = 20
_MOST_OUTSIDE = 10
_VERBS = {
    ("callers", EdgeKind.CALL): "called by",
    ("callers", EdgeKind.REFERENCE): "used as a value by",
    ("callees", EdgeKind.CALL): "calls",
    ("callees", EdgeKind.REFERENCE): "uses as a value",
}


def call_graph(graph: CallGraph, style: Style) -> Iterator[str]:
    if graph.to:
        return call_paths(graph, style)
    ways = ("callers", "callees") if graph.direction == "both" else (graph.direction,)
    around: dict[tuple[str, Symbol], list[CallEdge]] = defaultdict(list)
    for edge in graph.edges:
        around["callers", edge.callee].append(edge)
        around["callees", edge.caller].append(edge)

    def far(edge: CallEdge, way: str) -> Symbol:
        return edge.caller if way == "callers" else edge.callee

    def tree(root: Symbol, way: str) -> Iterator[str]:
        # Each definition is opened once, where it is nearest the root.
        opened_by: dict[Symbol, CallEdge | None] = {root: None}
        level = [root]
        for _ in range(graph.depth - 1):
            steps = [edge for node in level for edge in around[way, node] if edge.is_followed]
            level = [far(e, way) for e in steps if opened_by.setdefault(far(e, way), e) is e]

        def branch(node: Symbol, indent: str) -> Iterator[str]:
            for edge in listed(around[way, node], style):
                yield indent + describe(edge, way, style)
                if opened_by.get(far(edge, way)) is edge:
                    yield from branch(far(edge, way), indent + "  ")
            yield from (indent + line for line in guesses(around[way, node], way, style))

        yield from branch(root, "  ")
        if not around[way, root]:
            yield f"  no {way} {absent(graph)}"

    def block(root: Symbol) -> Iterator[str]:
        yield f"{style.paint('name', root.qualname)}  {style.place(root, root.line)}"
        yield from guided((line for way in ways for line in tree(root, way)), style)

    return apart([*map(block, graph.roots), *filter(None, [list(call_cycles(graph.cycles, style))])])


def guided(branches: Iterable[str], style: Style) -> Iterable[str]:
    """On a terminal, lines that are indented by two spaces a level get a tree's guides."""
    if not style.terminal:
        return branches
    drawn: list[str] = []
    goes_on: list[bool] = []
    # From the bottom up, since a guide shows whether a sibling follows.
    for line in reversed([*branches]):
        text = line.lstrip(" ")
        depth = (len(line) - len(text)) // 2
        *above, has_sibling = [*goes_on, *[False] * depth][:depth]
        guide = "".join("│  " if more else "   " for more in above) + ("├─ " if has_sibling else "└─ ")
        drawn.append(style.paint("faint", guide) + text)
        goes_on = [*above, True]
    return reversed(drawn)


def call_cycles(groups: Iterable[Sequence[Symbol]], style: Style) -> Iterator[str]:
    return cycles(groups, lambda symbol: _placed(symbol, style), style)


def cycles[T](groups: Iterable[Sequence[T]], name: Callable[[T], str], style: Style) -> Iterator[str]:
    return (f"cycle: {some(map(name, group), len(group) if style.verbose else _MOST_IN_CYCLE)}" for group in groups)


def call_paths(graph: CallGraph, style: Style) -> Iterator[str]:
    def block(path: CallPath) -> Iterator[str]:
        start = path.edges[0].caller
        yield f"{style.paint('name', start.qualname)}  {style.place(start, start.line)}"
        yield from guided((f"  {describe(edge, 'callees', style)}" for edge in path.edges), style)

    if not graph.paths:
        start, end = (some(_placed(symbol, style) for symbol in ends) for ends in (graph.roots, graph.to))
        yield f"no path found from {start} to {end}"
    elif graph.paths[0].certainty is Certainty.NAME_ONLY:
        yield "Only guesses lead there: each path has a step that matches by name only."
    yield from apart(map(block, graph.paths))


def _placed(symbol: Symbol, style: Style) -> str:
    return f"{style.text(symbol.qualname)} {style.place(symbol, symbol.line)}"


def folder_map(found: FolderMap, style: Style) -> Iterator[str]:
    def name(folder: Entry) -> str:
        return f"{style.path(folder) or '.'}/"

    for source, edges in groupby(found.edges, lambda edge: edge.source):
        targets = (f"{name(e.target)} ({e.imports:,}{', types only' * e.type_only})" for e in edges)
        yield f"{name(source)} imports {', '.join(targets)}"
    if not found.edges:
        yield f"no imports between folders {absent(found)}"
    yield from cycles(found.cycles, name, style)
    unresolved = [f"{style.text(i.module)} {style.place(i.source, i.line)}" for i in found.unresolved]
    for label, modules in (("external", [*map(style.text, found.external)]), ("unresolved", unresolved)):
        if modules:
            yield f"{label}: {some(modules, len(modules) if style.verbose else _MOST_OUTSIDE)}"


def absent(answer: Answer) -> str:
    """In an answer that was cut, to see none is not to know that there are none."""
    return "shown" if is_cut(answer) else "found"


def is_cut(answer: Answer) -> bool:
    return any(gap.kind is GapKind.LIMIT for gap in answer.gaps)


def listed(edges: Sequence[CallEdge], style: Style) -> list[CallEdge]:
    return [edge for edge in edges if style.guesses or edge.certainty is not Certainty.NAME_ONLY]


def guesses(edges: Sequence[CallEdge], way: str, style: Style) -> list[str]:
    count = len(edges) - len(listed(edges, style))
    return (
        [style.paint("faint", f"{count:,} {way if count > 1 else way[:-1]} by name only; ask for guesses to list them")]
        if count
        else []
    )


def describe(edge: CallEdge, way: str, style: Style) -> str:
    lines = ",".join(str(site.line) for site in edge.sites)
    doubt = "" if edge.certainty is Certainty.RESOLVED else f"  [{edge.certainty}: {edge.reason}]"
    if way == "callers":
        name = "the top level" if edge.caller.kind is Kind.FILE else style.paint("name", edge.caller.qualname)
        place = style.place(edge.caller, lines)
    else:
        name = style.paint("name", edge.callee.qualname)
        place = f"{style.place(edge.callee, edge.callee.line)}  {style.paint('faint', f'(at {lines})')}"
    return f"{_VERBS[way, edge.kind]} {name}  {place}{style.paint('faint', doubt)}"


def dependency_map(found: DependencyMap, style: Style) -> Iterator[str]:
    ways = ("uses", "used_by") if found.direction == "both" else (found.direction,)
    around: dict[tuple[str, File], list[Dependency]] = defaultdict(list)
    for edge in found.edges:
        around["uses", edge.source].append(edge)
        around["used_by", edge.target].append(edge)
    others: dict[tuple[str, File], list[Import]] = defaultdict(list)
    for label, imports in (("external", found.external), ("unresolved", found.unresolved)):
        for imported in imports:
            others[label, imported.source].append(imported)

    def block(root: File) -> Iterator[str]:
        yield style.path(root)
        yield from guided((line for way in ways for line in tree(root, way)), style)

    def tree(root: File, way: str) -> Iterator[str]:
        def far(edge: Dependency) -> File:
            return edge.target if way == "uses" else edge.source

        opened_by: dict[File, Dependency | None] = dict.fromkeys(found.roots)
        level = [root]
        for _ in range(found.depth - 1):
            level = [far(e) for node in level for e in around[way, node] if opened_by.setdefault(far(e), e) is e]

        def branch(node: File, indent: str) -> Iterator[str]:
            for edge in around[way, node]:
                note = style.paint("faint", "  [types only]" * edge.type_only)
                if way == "uses":
                    at = style.paint("faint", f"(at {edge.line})")
                    yield f"{indent}imports {style.path(edge.target)}  {at}{note}"
                else:
                    yield f"{indent}imported by {style.place(edge.source, edge.line)}{note}"
                if opened_by.get(far(edge)) is edge:
                    yield from branch(far(edge), indent + "  ")
            for label in ("external", "unresolved") if way == "uses" else ():
                if imports := others[label, node]:
                    yield f"{indent}{label}: {style.text(', '.join(imported.module for imported in imports))}"

        yield from list(branch(root, "  ")) or [f"  no {'imports' if way == 'uses' else 'importers'} found"]

    yield from apart(map(block, found.roots))
    if found.direction == "used_by":
        for imported in found.unresolved:
            yield f"unresolved: {style.text(imported.module)}  {style.place(imported.source, imported.line)}"
    if found.cycles:
        yield from ["", *cycles(found.cycles, style.path, style)]
