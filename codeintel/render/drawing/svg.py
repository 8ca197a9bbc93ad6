"""Pictures. They take the colour of the text round them, and have no ids or styles to clash with a page's."""

from collections.abc import Iterator
from unicodedata import east_asian_width

from codeintel.render.drawing.building import drawing_of
from codeintel.render.drawing.folding import folded
from codeintel.render.drawing.layout import Point, Route, lay_out
from codeintel.render.drawing.shapes import Arrow, Drawing, Node, Stroke
from codeintel.render.labels import one_line
from codeintel.render.markup import Markup, link, markup

_FONT = "ui-monospace, SFMono-Regular, Menlo, Consolas, DejaVu Sans Mono, monospace"
_ADVANCE = 0.605
"""The width of a character in those fonts, for each pixel of their size."""
_NAME, _SMALL, _LINE, _MARGIN = 12, 10, 14, 8
_ACCENT = "#3b82f6"
_DASHES = {Stroke.SOLID: "none", Stroke.DASHED: "6 4", Stroke.DOTTED: "0.5 4"}
_SMALLEST = 0.6
"""A picture shrinks to this much of its size, and then scrolls."""


def to_svg(graph: object, most: int | None) -> str:
    """A file of its own, so it has a background, a title and the gaps."""
    drawing = folded(drawing_of(graph), most)
    body, size = _body(drawing)
    title = one_line(drawing.title)
    width = max(size.real, _width(title, _NAME) + 2 * _MARGIN, 480)
    caption = [*drawing.caption(int((width - 2 * _MARGIN) / (_SMALL * _ADVANCE)))]
    top = _LINE + _MARGIN
    height = top + size.imag + _LINE * len(caption) + _MARGIN
    notes = (_text(line, complex(_MARGIN, top + size.imag + _LINE * n), _SMALL) for n, line in enumerate(caption, 1))
    return str(
        markup(
            t'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" color="#1f2328" '
            t'viewBox="0 0 {width:.0f} {height:.0f}" font-family="{_FONT}" fill="currentColor">'
            t'<rect width="100%" height="100%" fill="#fff"/>'
            t'<g font-weight="bold">{_text(title, complex(_MARGIN, _LINE + 4), _NAME)}</g>'
            t'<g transform="translate(0 {top})">{body}</g>{notes}</svg>\n'
        )
    )


def inline(drawing: Drawing) -> Markup:
    body, size = _body(drawing)
    return markup(
        t'<svg role="img" aria-label="{drawing.title}" viewBox="0 0 {size.real:.0f} {size.imag:.0f}" '
        t'font-family="{_FONT}" fill="currentColor" '
        t'style="width:100%;max-width:{size.real:.0f}px;min-width:{size.real * _SMALLEST:.0f}px">{body}</svg>'
    )


def _body(drawing: Drawing) -> tuple[Markup, Point]:
    layout = lay_out(drawing, {node: _size(drawing.lines(node)) for node in drawing.nodes})
    arrows = (_arrow(arrow, route) for arrow, route in layout.routes.items())
    nodes = (_node(node, drawing.lines(node), centre, layout.sizes[node]) for node, centre in layout.centres.items())
    legend, at = [], complex(0, layout.size.imag + 22)
    for meaning, stroke, is_hollow in _keys(drawing):
        line = _line(Route([at, at, at + 24, at + 24], at + 32, None), stroke, is_hollow=is_hollow)
        legend.append(t'<g opacity=".75">{line}{_text(meaning, at + 38 + 3.5j, _SMALL)}</g>')
        at += 56 + _width(meaning, _SMALL)
    size = complex(max(layout.size.real, at.real), at.imag + 4 if legend else layout.size.imag)
    body = markup(t'<g transform="translate({_MARGIN} {_MARGIN})">{arrows}{nodes}{legend}</g>')
    return body, size + 2 * complex(_MARGIN, _MARGIN)


def _keys(drawing: Drawing) -> Iterator[tuple[str, Stroke, bool]]:
    doubts = {arrow.stroke: arrow.doubt for arrow in drawing.arrows}
    yield from ((doubts[stroke], stroke, False) for stroke in Stroke if doubts.get(stroke))
    yield from ((word, Stroke.SOLID, True) for word in sorted({arrow.hollow for arrow in drawing.arrows} - {""}))


def _width(text: str, size: int) -> float:
    return sum(1 if east_asian_width(character) in "WF" else _ADVANCE for character in text) * size


def _size(lines: list[str]) -> Point:
    name, *rest = lines
    return complex(max([_width(name, _NAME), *(_width(line, _SMALL) for line in rest)]) + 20, _LINE * len(lines) + 10)


def _text(text: str, at: Point, size: int) -> Markup:
    return markup(t'<text x="{at.real:.1f}" y="{at.imag:.1f}" font-size="{size}">{text}</text> ')


def _node(node: Node, lines: list[str], centre: Point, size: Point) -> Markup:
    corner = centre - size / 2
    name, *rest = lines
    paint = (
        t'fill="{_ACCENT}" fill-opacity=".16" stroke="{_ACCENT}" stroke-width="2"'
        if node.is_root
        else t'fill-opacity=".05" stroke="currentColor" stroke-opacity=".3"'
    )
    details = (_text(line, corner + complex(10, 15 + _LINE * n), _SMALL) for n, line in enumerate(rest, 1))
    return link(
        node.url,
        t"<g><title>{node.full_name}</title> "
        t'<rect x="{corner.real:.1f}" y="{corner.imag:.1f}" width="{size.real:.1f}" height="{size.imag:.1f}" rx="6" '
        t'{paint}/><g font-weight="600">{_text(name, corner + 10 + 16j, _NAME)}</g><g opacity=".7">{details}</g></g>',
    )


def _arrow(arrow: Arrow, route: Route) -> Markup:
    about = ": ".join(filter(None, [arrow.words, arrow.reason]))
    label = route.label and t'<g text-anchor="middle">{_text(arrow.label, route.label + 4j, _SMALL)}</g>'
    line = _line(route, arrow.stroke, is_hollow=bool(arrow.hollow))
    return markup(t'<g>{about and t"<title>{about}</title> "}<g opacity=".55">{line}</g>{label}</g>')


def _line(route: Route, stroke: Stroke, *, is_hollow: bool) -> Markup:
    def spelled(*points: Point) -> str:
        return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)

    start, *pieces = route.curve
    base = pieces[-1]
    across = (route.tip - base) * 0.42j
    # Many heads may meet at one node and hide a hollow one, so its tail is marked too.
    ring = t'<circle cx="{start.real:.1f}" cy="{start.imag:.1f}" r="3" fill="none"/>' if is_hollow else None
    return markup(
        t'<g stroke="currentColor" stroke-width="{1.8 if stroke is Stroke.DOTTED else 1.2}" stroke-linecap="round">'
        t'<path d="M{spelled(start)}C{spelled(*pieces)}" fill="none" stroke-dasharray="{_DASHES[stroke]}"/>'
        t'<polygon points="{spelled(route.tip, base + across, base - across)}" stroke-width="1" '
        t'fill="{"none" if is_hollow else "currentColor"}"/>{ring}</g>'
    )
