"""Finding one definition in each version of its file, with few of them parsed."""

import re
from collections.abc import Sequence
from typing import Self

import attrs

from codeintel.analysis.changes.likeness import Version, nearest
from codeintel.analysis.source import Defined, Source
from codeintel.backends.protocols import Document
from codeintel.model.code import Symbol
from codeintel.model.text import LONGEST_LINE

_REMEMBERED = 8
"""How many shapes are tried. Branches that are open at one time may have one each."""


def version_of(defined: Defined) -> Version:
    source, symbol = defined.source, defined.symbol
    if is_minified(defined):
        return Version(symbol, source.parsed.text(defined.definition.extent))
    return Version(symbol, source.document.excerpt(symbol.start_line, symbol.end_line).text)


def is_minified(defined: Defined) -> bool:
    """Whether it has only a part of a very long line, which may hold thousands more."""
    d = defined.definition
    return len(defined.source.document.lines[d.line - 1]) > LONGEST_LINE + d.extent[1] - d.extent[0]


@attrs.frozen
class _Shape:
    """A definition's heading, and its other lines that are indented no further. Between them may be any body.

    It spares parsing every version, which is the slowest way to find one.
    """

    symbol: Symbol
    above: str
    heading: str
    rest: re.Pattern[str]
    balance: Sequence[int]

    @classmethod
    def of(cls, version: Version, document: Document) -> Self | None:
        """None if that would not find this very version again."""
        symbol, lines = version.symbol, version.text.split("\n")
        size = symbol.line - symbol.start_line + 1
        indent = re.escape(lines[0].removesuffix(lines[0].lstrip()))
        body = rf"(?:\s*\n{indent}[ \t]+\S.*)*+"
        outer = (line for line in lines[size:] if line.strip() and not re.match(rf"{indent}[ \t]", line))
        # A comment at the margin does not end a body that goes on below it.
        end = rf"(?!(?:\s*\n[ \t]*#.*)++\s*\n{indent}[ \t]+\S)"
        rest = re.compile(body + "".join(rf"\s*\n{re.escape(line)}$" + body for line in outer) + end, re.MULTILINE)
        # The line above shows that no decorator is left out. If that is too common, the one above it may not be.
        for reach in (1, 3):
            above = "\n".join(document.lines[max(symbol.start_line - 1 - reach, 0) : symbol.start_line - 1])
            above = f"\n{above}\n" if symbol.start_line > 1 else ""
            shape = cls(symbol, above, "\n".join(lines[:size]), rest, _balance(version.text))
            if shape.within(document) == version:
                return shape
        return None

    def within(self, document: Document) -> Version | None:
        text, anchor = f"\n{document.text}\n", f"{self.above or '\n'}{self.heading}\n"
        at = text.find(anchor)
        start, end = at + len(self.above or "\n"), at + len(anchor) - 1
        if at < 0 or (at and not self.above) or text.find(anchor, end) >= 0 or not (rest := self.rest.match(text, end)):
            return None
        own, first = text[start : rest.end()], text.count("\n", 0, start)
        if _balance(own) != self.balance:
            return None
        line = first + self.heading.count("\n")
        symbol = attrs.evolve(self.symbol, rev=document.file.rev, start_line=first, line=line)
        return Version(attrs.evolve(symbol, end_line=first + own.count("\n")), own)


def _balance(text: str) -> list[int]:
    """It changes if a body is cut short at a bracket, or at a line of a string, that stands at the margin."""
    return [*(text.count(a) - text.count(b) for a, b in ("()", "[]", "{}")), *(text.count(q * 3) % 2 for q in "\"'")]


class Tracker:
    """Blocking. It is shown versions from the newest back, and expects each to be like the last."""

    def __init__(self, start: Defined) -> None:
        self._shapes: list[_Shape] = []
        self._learn(version_of(start), start.source)
        self.unparsed: dict[str, str] = {}
        """Why not, by revision."""

    def find(self, document: Document) -> Version | None:
        for shape in self._shapes:
            if found := shape.within(document):
                return found
        source = Source(document)
        if found := self._among(namesakes(source, self._latest.symbol)):
            self._learn(found, source)
        if source.problem:
            self.unparsed[document.file.rev or ""] = source.problem
        return found

    def _learn(self, version: Version, source: Source) -> None:
        self._latest = version
        self._rivals = [other for other in namesakes(source, version.symbol) if other != version]
        # In a version that has only the rival, a shape that fits them both would take that for it.
        self._shapes = [s for s in self._shapes if source.document.text.count(f"{s.above}{s.heading}\n") < 2]
        if shape := _Shape.of(version, source.document):
            self._shapes = [shape, *self._shapes[: _REMEMBERED - 1]]

    def _among(self, candidates: list[Version]) -> Version | None:
        """An overload, or another platform's version, is not this one just because this one is missing."""
        latest, taken = self._latest, {rival.symbol.signature for rival in self._rivals}

        def is_rival(other: Version) -> bool:
            if other.symbol.signature != latest.symbol.signature:
                return other.symbol.signature in taken
            return other.symbol.signature in taken and nearest(other, [latest, *self._rivals]) is not latest

        fitting = [other for other in candidates if not is_rival(other)]
        return nearest(latest, [v for v in fitting if v.symbol.signature == latest.symbol.signature] or fitting)


def namesakes(source: Source, symbol: Symbol) -> list[Version]:
    """A file's definitions of the same qualname; or, for a prototype, its prototypes."""
    named = map(version_of, source.named(symbol.name))
    return [
        v for v in named if (v.symbol.qualname, v.symbol.is_declaration) == (symbol.qualname, symbol.is_declaration)
    ]
