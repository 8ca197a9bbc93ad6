"""Each kind of graph as nodes and arrows."""

from collections.abc import Callable, Sequence
from functools import cache

from codeintel.model.changes import Affected, Impact
from codeintel.model.code import Certainty, Entry, Located, Symbol
from codeintel.model.graphs import CallEdge, CallGraph, Dependency, DependencyMap, EdgeKind, FolderDependency, FolderMap
from codeintel.model.hierarchy import Hierarchy, Inheritance, Relation
from codeintel.render import wording
from codeintel.render.drawing.shapes import Arrow, Drawing, Facts, Node, Stroke
from codeintel.render.labels import gap_text, link_to, style_for
from codeintel.render.style import Style
from codeintel.render.summaries import all_gaps, summary

Edge = CallEdge | Inheritance | Dependency | FolderDependency
Step = Edge | Affected
_DOUBTS = {Certainty.POSSIBLE: (Stroke.DASHED, "possible"), Certainty.NAME_ONLY: (Stroke.DOTTED, "name only")}
_SURE, _TYPES_ONLY = (Stroke.SOLID, ""), (Stroke.DASHED, "types only")


def drawing_of(graph: object) -> Drawing:
    roots: Sequence[Located]
    edges: Sequence[Step]
    match graph:
        case CallGraph():
            roots, edges = [*graph.roots, *graph.to], graph.edges
        case Hierarchy() | DependencyMap() | FolderMap():
            roots, edges = graph.roots, graph.edges
        case Impact():
            reached = [*graph.callers, *graph.tests]
            roots = [
                *(change.symbol for change in graph.changed),
                *(each.symbol for each in reached if not each.through),
            ]
            edges = [each for each in reached if each.through]
        case _:
            raise TypeError(f"A {type(graph).__name__} is not a graph.")
    places = dict.fromkeys([*roots, *(end for edge in edges for end in ends(edge))])
    style, asked = style_for(place.home for place in places), {*roots}
    # Where everything was asked about, to mark it all would say nothing.
    marked = asked if len(asked) < len(places) or len(asked) <= 2 else set()
    node = cache(lambda place: _node(place, style, is_root=place in marked))
    arrows = tuple(_arrow(edge, node) for edge in edges)
    gaps = tuple(map(gap_text, all_gaps(graph)))
    return Drawing(summary(graph), tuple(map(node, places)), arrows, gaps, isinstance(graph, Hierarchy))


def ends(edge: Step) -> tuple[Located, Located]:
    if isinstance(edge, Affected):
        return edge.symbol, edge.through[0]
    if isinstance(edge, CallEdge):
        return edge.caller, edge.callee
    return (edge.child, edge.parent) if isinstance(edge, Inheritance) else (edge.source, edge.target)


def _node(place: Located, style: Style, *, is_root: bool) -> Node:
    facts: Facts = {"origin": place.origin, "repo": place.repo, "path": place.path}
    path = style.path(place)
    folder, slash, name = path.rpartition("/")
    if isinstance(place, Symbol):
        facts = {**facts, "name": place.qualname, "kind": str(place.kind), "line": place.line}
        name, at = wording.name(place), f"{path}:{place.line}"
        return Node(name, at, f"{name} {at}", link_to(place, place.line), is_root, facts)
    end = "/" * isinstance(place, Entry)
    return Node((name or ".") + end, folder + slash, (path or ".") + end, link_to(place), is_root, facts)


def _arrow(edge: Step, node: Callable[[Located], Node]) -> Arrow:
    start, end = map(node, ends(edge))
    facts: Facts
    if isinstance(edge, Affected):
        facts = {"certainty": str(edge.certainty), "reason": edge.reason, "sites": len(edge.sites)}
        return Arrow(start, end, facts, *_DOUBTS.get(edge.certainty, _SURE), reason=edge.reason)
    if isinstance(edge, CallEdge | Inheritance):
        facts = {"kind": str(edge.kind), "certainty": str(edge.certainty), "reason": edge.reason}
        stroke, doubt = _DOUBTS.get(edge.certainty, _SURE)
        if isinstance(edge, CallEdge):
            hollow = "used as a value" * (edge.kind is EdgeKind.REFERENCE)
            return Arrow(start, end, {**facts, "sites": len(edge.sites)}, stroke, doubt, hollow, reason=edge.reason)
        hollow, label = "implements" * (edge.kind is Relation.IMPLEMENTS), "embeds" * (edge.kind is Relation.EMBEDS)
        return Arrow(start, end, facts, stroke, doubt, hollow, label, edge.reason)
    stroke, doubt = _TYPES_ONLY if edge.type_only else _SURE
    if isinstance(edge, Dependency):
        facts = {"module": edge.module, "line": edge.line, "type_only": edge.type_only, "implicit": edge.implicit}
        return Arrow(start, end, facts, stroke, doubt)
    facts = {"imports": edge.imports, "type_only": edge.type_only}
    return Arrow(start, end, facts, stroke, doubt, label=f"{edge.imports:,}", weight=edge.imports)
