"""Findings as text."""

from collections.abc import Iterator

from codeintel.model.findings import Findings
from codeintel.model.text import split_lines
from codeintel.render.style import Style, extent


def findings(found: Findings, style: Style) -> Iterator[str]:
    yield from map(style.text, split_lines(found.answer or ""))
    for one in found:
        yield f"{style.place(one, extent(one.line, one.end_line))} {style.text(one.reason)}"
