"""Graphviz's language."""

from codeintel.render.drawing.building import drawing_of
from codeintel.render.drawing.folding import folded
from codeintel.render.drawing.shapes import Stroke
from codeintel.render.labels import one_line, shortened

# In a label, Graphviz reads both backslash escapes and HTML entities.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def to_dot(graph: object, most: int | None) -> str:
    drawing = folded(drawing_of(graph), most)
    ids = {node: f"n{number}" for number, node in enumerate(drawing.nodes)}
    # Some versions refuse a long string, but join short ones.
    caption = " + ".join(
        f'"{line.translate(_ESCAPES)}\\l"' for line in [one_line(shortened(drawing.title, 200)), *drawing.caption()]
    )
    lines = [
        f"graph [rankdir={'RL' if drawing.leftward else 'LR'}, fontname=Helvetica, labeljust=l, label={caption}]",
        "node [shape=box, style=rounded, fontname=Helvetica, fontsize=11]",
        "edge [fontname=Helvetica, fontsize=9]",
    ]
    for node, name in ids.items():
        url = node.url and node.url.translate(_ESCAPES)
        lines.append(name + _with(label=_label(*drawing.lines(node)), URL=url, penwidth="2.5" * node.is_root))
    for arrow in drawing.arrows:
        style = "" if arrow.stroke is Stroke.SOLID else arrow.stroke
        looks = _with(label=_label(arrow.words), style=style, arrowhead="empty" * bool(arrow.hollow))
        lines.append(f"{ids[arrow.start]} -> {ids[arrow.end]}{looks}")
    return "".join(["digraph {\n", *(f"  {line}\n" for line in lines), "}\n"])


def _label(*lines: str) -> str:
    return r"\n".join(line.translate(_ESCAPES) for line in lines)


def _with(**settings: str | None) -> str:
    listed = ", ".join(f'{name}="{value}"' for name, value in settings.items() if value)
    return f" [{listed}]" if listed else ""
