"""Hierarchies: as a tree, and in few tokens as each definition's neighbours."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from codeintel.model.code import Certainty, Symbol
from codeintel.model.hierarchy import Hierarchy, Inheritance, Relation
from codeintel.render.adjacency import neighbours
from codeintel.render.code import apart
from codeintel.render.graphs import absent, guided
from codeintel.render.style import Style

_PASSIVE = {
    Relation.EXTENDS: "extended by",
    Relation.IMPLEMENTS: "implemented by",
    Relation.OVERRIDES: "overridden by",
    Relation.EMBEDS: "embedded by",
}


def tree(found: Hierarchy, style: Style) -> Iterator[str]:
    around: dict[tuple[str, Symbol], list[Inheritance]] = defaultdict(list)
    for edge in found.edges:
        for way in _ways(found):
            around[way, _ends(edge, way)[0]].append(edge)
    external = _external(found, style)

    def branch(node: Symbol, way: str, indent: str, opened: set[Symbol]) -> Iterator[str]:
        opened.add(node)
        for edge in _listed(around[way, node], style):
            far = _ends(edge, way)[1]
            doubt = style.paint("faint", f"  [{_doubt(edge)}]" if _doubt(edge) else "")
            yield f"{indent}{_verb(edge, way)} {_name(far, style)}  {style.place(far, far.line)}{doubt}"
            if far not in opened and edge.certainty is not Certainty.NAME_ONLY:
                yield from branch(far, way, indent + "  ", opened)
        if guesses := len(around[way, node]) - len(_listed(around[way, node], style)):
            yield indent + style.paint("faint", f"{guesses:,} by name only; ask for guesses to list them")
        if way == "supertypes" and node in external:
            yield f"{indent}external: {', '.join(external[node])}"

    def block(root: Symbol) -> Iterator[str]:
        yield f"{_name(root, style)}  {style.place(root, root.line)}"
        ways = (list(branch(root, way, "  ", set())) or [f"  no {way} {absent(found)}"] for way in _ways(found))
        yield from guided((line for lines in ways for line in lines), style)

    return apart(map(block, found.roots))


def by_parent(found: Hierarchy, style: Style) -> Iterator[str]:
    def step(edge: Inheritance, way: str) -> tuple[Symbol, Symbol | None]:
        near, far = _ends(edge, way)
        return near, None if edge.certainty is Certainty.NAME_ONLY else far

    ways = {way: partial(step, way=way) for way in _ways(found)}
    for way, node, edges in neighbours(found.roots, found.edges, len(found.edges) + 1, ways):
        groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for edge in _listed(edges, style):
            far, how = _ends(edge, way)[1], ", ".join(filter(None, [_verb(edge, way), _doubt(edge)]))
            groups[how][style.path(far)].append(f"{_name(far, style)} {far.line}")
        title = f"{_name(node, style)} {style.place(node, node.line)}"
        for how, files in groups.items():
            yield f"{title} {style.text(how)}:"
            yield from (f" {path}: {'; '.join(names)}" for path, names in files.items())
        if guesses := len(edges) - len(_listed(edges, style)):
            yield f"{title} has {guesses:,} by name only; verbose lists them"
        if not edges and not (way == "supertypes" and any(hit.symbol == node for hit in found.external)):
            yield f"{title}: no {way} {absent(found)}"
    for node, bases in _external(found, style).items():
        yield f"{_name(node, style)} has external bases: {', '.join(bases)}"


def _ways(found: Hierarchy) -> Sequence[str]:
    return ("supertypes", "subtypes") if found.direction == "both" else (found.direction,)


def _ends(edge: Inheritance, way: str) -> tuple[Symbol, Symbol]:
    return (edge.parent, edge.child) if way == "subtypes" else (edge.child, edge.parent)


def _verb(edge: Inheritance, way: str) -> str:
    return _PASSIVE[edge.kind] if way == "subtypes" else edge.kind


def _doubt(edge: Inheritance) -> str:
    return "" if edge.certainty is Certainty.RESOLVED else f"{edge.certainty}: {edge.reason}"


def _name(symbol: Symbol, style: Style) -> str:
    return style.paint("name", symbol.qualname) + " (anonymous)" * symbol.signature.startswith(f"new {symbol.name}(")


def _listed(edges: Sequence[Inheritance], style: Style) -> list[Inheritance]:
    return [edge for edge in edges if style.guesses or edge.certainty is not Certainty.NAME_ONLY]


def _external(found: Hierarchy, style: Style) -> dict[Symbol, list[str]]:
    bases: dict[Symbol, list[str]] = defaultdict(list)
    for hit in found.external:
        if hit.symbol:
            bases[hit.symbol] += [style.text(hit.text[span.start : span.end]) for span in hit.spans]
    return bases
