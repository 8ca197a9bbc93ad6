"""Mermaid's flowcharts."""

import re
from collections.abc import Iterable

from codeintel.render.drawing.building import drawing_of
from codeintel.render.drawing.folding import folded
from codeintel.render.drawing.shapes import Stroke

# A label is read as Markdown, HTML, maths and icon names, so only what means nothing in any of them stays as it is.
_SPECIAL = re.compile(r"[^\w ./,]|(?<![^\W_])_|_(?![^\W_])|(?<=\d)\.(?= )|(?<=direction) |^ | $")
# Mermaid 11 still acts on these once it has decoded them, unless something invisible parts them.
_JOINTS = re.compile(r"(?<=\$)(?=\$)|(?<=\\)(?=n)|(?<=:)(?=fa-)|(?<=\ufb02)(?=°)|(?<=¶)(?=ß)")


def to_mermaid(graph: object, most: int | None) -> str:
    drawing = folded(drawing_of(graph), most)
    ids = {node: f"n{number}" for number, node in enumerate(drawing.nodes)}
    lines = [f"{name}({_label(drawing.lines(node))})" for node, name in ids.items()]
    for arrow in drawing.arrows:
        line = "-->" if arrow.stroke is Stroke.SOLID else "-.->"
        lines.append(f"{ids[arrow.start]} {line}{f'|{_label([arrow.words])}|' * bool(arrow.words)} {ids[arrow.end]}")
    if roots := [name for node, name in ids.items() if node.is_root]:
        lines += ["classDef asked stroke-width:3px", f"class {','.join(roots)} asked"]
    if caption := [*drawing.caption()]:
        lines += [f"note[{_label(caption)}]", "style note fill:none,stroke-dasharray:3"]
    return "".join([f"flowchart {'RL' if drawing.leftward else 'LR'}\n", *(f"  {line}\n" for line in lines)])


def _label(lines: Iterable[str]) -> str:
    parted = (_JOINTS.sub("\N{WORD JOINER}", line) for line in lines)
    label = "<br>".join(_SPECIAL.sub(lambda found: f"#{ord(found[0])};", line) for line in parted)
    return f'"{label or " "}"'
