"""Graphs for networkx."""

from collections import Counter

lazy import networkx

from codeintel.render.drawing.building import drawing_of
from codeintel.render.drawing.shapes import Node
from codeintel.render.extras import require


def to_networkx(graph: object) -> networkx.MultiDiGraph[str]:
    """It holds only strings and numbers, so that networkx can write it to any of its formats."""
    require("networkx")
    drawing = drawing_of(graph)
    uses, keys = Counter[str](), dict[Node, str]()
    namesakes = Counter(node.name for node in drawing.nodes)
    for node in drawing.nodes:
        key = node.name if node.name == node.facts.get("name") and namesakes[node.name] == 1 else node.full_name
        uses[key] += 1
        # Overloads may share a line.
        keys[node] = key + f" ({uses[key]})" * (uses[key] > 1)
    network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph(name=drawing.title, gaps="\n".join(drawing.gaps))
    network.add_nodes_from((key, {**node.facts}) for node, key in keys.items())
    network.add_edges_from((keys[arrow.start], keys[arrow.end], {**arrow.facts}) for arrow in drawing.arrows)
    return network
