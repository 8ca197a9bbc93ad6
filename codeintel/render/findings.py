"""Findings as text."""

from collections.abc import Iterator, Sequence

from codeintel.model.findings import Finding, Findings
from codeintel.model.text import split_lines
from codeintel.render.style import Style, extent

_LONGEST_TEXT = 160
_WORTH_SHOWING = 0.1
"""For a model, a less likely finding gets no more than its place and name."""


def answered(found: Findings, style: Style) -> Iterator[str]:
    yield from map(style.text, split_lines(found.answer or ""))
    yield from findings(found, style)


def findings(found: Sequence[Finding], style: Style) -> Iterator[str]:
    for one in found:
        yield f"{_heading(one, style)} {style.paint('faint', one.reason)}"
        yield from _line(one, style, "    ")


def terse(found: Sequence[Finding], style: Style) -> Iterator[str]:
    if isinstance(found, Findings):
        yield from map(style.text, split_lines(found.answer or ""))
    for rank, one in enumerate(found):
        if not rank or one.confidence >= _WORTH_SHOWING or style.verbose:
            yield f"{_heading(one, style)} {style.text(one.reason)}"
            yield from _line(one, style, " ")
        else:
            yield _heading(one, style)


def _heading(one: Finding, style: Style) -> str:
    name = f" {style.paint('name', one.symbol.qualname)}" if one.symbol else ""
    return f"{style.place(one, extent(one.line, one.end_line))}{name} ({one.confidence:.0%})"


def _line(one: Finding, style: Style, indent: str) -> Iterator[str]:
    if one.text:
        number = f"{style.paint('line', str(one.text_line))}: " if one.text_line else ""
        yield indent + number + style.text(one.text[:_LONGEST_TEXT] + "…" * (len(one.text) > _LONGEST_TEXT))
