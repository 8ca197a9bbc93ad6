"""The order in which text goes through a graph of any kind: as a tree, or node by node."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

import attrs

from codeintel.model.code import Certainty
from codeintel.model.graphs import CallEdge, CallGraph, DependencyMap
from codeintel.model.hierarchy import Hierarchy, Inheritance
from codeintel.render.style import Style
from codeintel.render.wording import absent

Graph = CallGraph | Hierarchy | DependencyMap
type Node = Any
type Edge = Any
"""Of the graph's own kind."""


@attrs.frozen
class Way:
    """A direction in which edges are followed."""

    name: str
    near: Callable[[Edge], Node] = attrs.field(converter=attrgetter)
    far: Callable[[Edge], Node] = attrs.field(converter=attrgetter)

    def around(self, edges: Iterable[Edge]) -> defaultdict[Node, list[Edge]]:
        found = defaultdict(list)
        for edge in edges:
            found[self.near(edge)].append(edge)
        return found


CALLERS, CALLEES = Way("callers", "callee", "caller"), Way("callees", "caller", "callee")
SUPERTYPES, SUBTYPES = Way("supertypes", "child", "parent"), Way("subtypes", "parent", "child")
USES, USED_BY = Way("uses", "source", "target"), Way("used_by", "target", "source")
_WAYS = {CallGraph: (CALLERS, CALLEES), Hierarchy: (SUPERTYPES, SUBTYPES), DependencyMap: (USES, USED_BY)}
_NOUNS = {USES: "imports", USED_BY: "importers"}


def trees(
    graph: Graph, rows: Callable[[Way, Sequence[Edge], Node], Iterable[tuple[str, Edge | None]]], style: Style
) -> Iterator[tuple[Node, Iterable[str]]]:
    """Each root, with the lines under it. `rows` gives a node's lines, each with the edge that it tells of, if any."""
    arounds = {way: way.around(graph.edges) for way in _ways(graph)}
    # A folder's files import each other, and each has a tree of its own.
    stops = {*graph.roots} if isinstance(graph, DependencyMap) else set()

    def tree(root: Node, way: Way) -> list[tuple[int, str]]:
        around = arounds[way]
        opened = {id(edge) for edge in _openings([root], way, around, _depth(graph), stops)}

        def branch(node: Node, depth: int) -> Iterator[tuple[int, str]]:
            for line, edge in rows(way, around[node], node):
                yield depth, line
                if id(edge) in opened:
                    yield from branch(way.far(edge), depth + 1)

        return [*branch(root, 1)] or [(1, f"no {_NOUNS.get(way, way.name)} {absent(graph)}")]

    return ((root, indented([row for way in arounds for row in tree(root, way)], style)) for root in graph.roots)


def indented(rows: Sequence[tuple[int, str]], style: Style) -> Iterable[str]:
    """Each row has its depth, from 1. On a terminal they get a tree's guides."""
    if not style.terminal:
        return ("  " * depth + text for depth, text in rows)
    drawn: list[str] = []
    goes_on: list[bool] = []
    # From the bottom up, since a guide shows whether a sibling follows.
    for depth, text in reversed(rows):
        *above, has_sibling = [*goes_on, *[False] * depth][:depth]
        guide = "".join("│  " if more else "   " for more in above) + ("├─ " if has_sibling else "└─ ")
        drawn.append(style.paint("faint", guide) + text)
        goes_on = [*above, True]
    return reversed(drawn)


def neighbours(graph: Graph) -> Iterator[tuple[Way, Node, Sequence[Edge]]]:
    """The roots, then each node that they lead to, with its edges. Every edge is given."""
    given: set[int] = set()
    ways = _ways(graph)
    for way in ways:
        around = way.around(graph.edges)
        reached = map(way.far, _openings(graph.roots, way, around, _depth(graph)))
        for node in [*graph.roots, *filter(around.get, reached)]:
            given.update(map(id, around[node]))
            yield way, node, around[node]
    # In a part of a graph, what leads to these is in an earlier part.
    apart = ways[0].around(edge for edge in graph.edges if id(edge) not in given)
    yield from ((ways[0], node, edges) for node, edges in apart.items())


def _ways(graph: Graph) -> list[Way]:
    return [way for way in _WAYS[type(graph)] if graph.direction in (way.name, "both")]


def _depth(graph: Graph) -> int:
    return len(graph.edges) + 1 if isinstance(graph, Hierarchy) else graph.depth


def _openings(
    roots: Sequence[Node], way: Way, around: defaultdict[Node, list[Edge]], depth: int, stops: Container[Node] = ()
) -> Iterator[Edge]:
    """The edge by which each node is first reached, nearest first, for those nodes whose own edges are within depth."""
    seen, level = {*roots}, list(roots)
    while level and (depth := depth - 1) > 0:
        edges, level = [edge for node in level for edge in around[node] if _is_followed(edge)], []
        for edge in edges:
            if (far := way.far(edge)) not in seen and far not in stops:
                seen.add(far)
                level.append(far)
                yield edge


def _is_followed(edge: Edge) -> bool:
    if isinstance(edge, Inheritance):
        return edge.certainty is not Certainty.NAME_ONLY
    return not isinstance(edge, CallEdge) or edge.is_followed
