"""Hierarchies: as a tree, and in few tokens as each definition's neighbours."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from codeintel.model.code import Symbol
from codeintel.model.hierarchy import Hierarchy, Inheritance, Relation
from codeintel.render import wording
from codeintel.render.adjacency import by_kind
from codeintel.render.code import apart
from codeintel.render.graphs import remark
from codeintel.render.style import Style
from codeintel.render.walking import SUBTYPES, SUPERTYPES, Way, neighbours, trees

_PASSIVE = {
    Relation.EXTENDS: "extended by",
    Relation.IMPLEMENTS: "implemented by",
    Relation.OVERRIDES: "overridden by",
    Relation.EMBEDS: "embedded by",
}


def tree(found: Hierarchy, style: Style) -> Iterator[str]:
    external = _external(found, style)

    def heading(symbol: Symbol) -> str:
        return f"{_name(symbol, style)}  {style.place(symbol, symbol.line)}"

    def rows(way: Way, edges: Sequence[Inheritance], node: Symbol) -> Iterator[tuple[str, Inheritance | None]]:
        shown, guesses = wording.guesses_apart(edges, listed=style.guesses)
        for edge in shown:
            yield f"{_verb(edge, way)} {heading(way.far(edge))}{remark(wording.doubt(edge), style)}", edge
        if guesses:
            yield style.paint("faint", f"{len(guesses):,} by name only; {wording.BY_FLAG}"), None
        if way is SUPERTYPES and node in external:
            yield f"external: {', '.join(external[node])}", None

    return apart([heading(root), *lines] for root, lines in trees(found, rows, style))


def by_parent(found: Hierarchy, style: Style) -> Iterator[str]:
    def entry(edge: Inheritance, way: Way) -> tuple[str, Symbol, str]:
        far, how = way.far(edge), ", ".join(filter(None, [_verb(edge, way), wording.doubt(edge)]))
        return how, far, f"{_name(far, style)} {far.line}"

    external = _external(found, style)
    for way, node, edges in neighbours(found):
        shown, guesses = wording.guesses_apart(edges, listed=style.guesses)
        title = f"{_name(node, style)} {style.place(node, node.line)}"
        for how, lines in by_kind((entry(edge, way) for edge in shown), style).items():
            yield from (f"{title} {how}:", *(f" {line}" for line in lines))
        if guesses:
            yield f"{title} has {len(guesses):,} by name only; {wording.BY_VERBOSE}"
        if not edges and not (way is SUPERTYPES and node in external):
            yield f"{title}: no {way.name} {wording.absent(found)}"
    for node, bases in external.items():
        yield f"{_name(node, style)} has external bases: {', '.join(bases)}"


def _verb(edge: Inheritance, way: Way) -> str:
    return _PASSIVE[edge.kind] if way is SUBTYPES else edge.kind


def _name(symbol: Symbol, style: Style) -> str:
    return style.paint("name", symbol.qualname) + " (anonymous)" * symbol.signature.startswith(f"new {symbol.name}(")


def _external(found: Hierarchy, style: Style) -> dict[Symbol, list[str]]:
    bases: dict[Symbol, list[str]] = defaultdict(list)
    for hit in found.external:
        if hit.symbol:
            bases[hit.symbol] += [style.text(hit.text[span.start : span.end]) for span in hit.spans]
    return bases
