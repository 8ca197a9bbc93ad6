"""Finding one definition in each version of its file."""

from typing import Self

import attrs

from codeintel.analysis.changes.likeness import Version, nearest
from codeintel.analysis.source import Defined, Source
from codeintel.backends.protocols import Document
from codeintel.model.code import Symbol

_REMEMBERED = 8
"""How many texts are looked for. Branches that are open at one time have one each."""


def version_of(defined: Defined) -> Version:
    symbol = defined.symbol
    return Version(symbol, defined.source.document.excerpt(symbol.start_line, symbol.end_line).text)


@attrs.frozen
class _Setting:
    """A version between the two lines next to it. Where all that is found again, nothing need be parsed."""

    version: Version
    text: str
    lines_above: int
    ends: tuple[bool, bool]
    """Whether it is at the start of its file, and at the end."""

    @classmethod
    def of(cls, version: Version, document: Document) -> Self:
        symbol, lines = version.symbol, document.lines
        first = next((n for n in range(symbol.start_line - 2, -1, -1) if lines[n].strip()), -1)
        last = next((n for n in range(symbol.end_line, len(lines)) if lines[n].strip()), len(lines))
        text = "\n".join(lines[max(first, 0) : last + 1])
        return cls(version, text, symbol.start_line - 1 - max(first, 0), (first < 0, last == len(lines)))

    def within(self, document: Document) -> Version | None:
        whole = document.text
        at = whole.find(self.text)
        end = at + len(self.text)
        if at < 0 or (self.ends[0] and at) or (self.ends[1] and whole[end:].strip()) or self.text in whole[end:]:
            return None
        old = self.version.symbol
        shift = whole.count("\n", 0, at) + self.lines_above + 1 - old.start_line
        line, start, end = (number + shift for number in (old.line, old.start_line, old.end_line))
        symbol = attrs.evolve(old, rev=document.file.rev, line=line, start_line=start, end_line=end)
        return Version(symbol, self.version.text)


class Tracker:
    """Blocking. It is shown versions from the newest back, and expects each to be like the last."""

    def __init__(self, start: Defined) -> None:
        self._latest = version_of(start)
        self._settings = [_Setting.of(self._latest, start.source.document)]
        self._rivals = _namesakes(start.source, start.symbol)
        self._rivals.remove(self._latest)
        self.unparsed: dict[str, str] = {}
        """Why not, by revision."""

    def find(self, document: Document) -> tuple[Version | None, object]:
        """The definition, if the file has it; and a token that is the same wherever its neighbours are."""
        for setting in self._settings[:_REMEMBERED]:
            if found := setting.within(document):
                return found, setting
        source = Source(document)
        found = self._among(_namesakes(source, self._latest.symbol))
        if source.problem:
            self.unparsed[document.file.rev or ""] = source.problem
        if found:
            self._settings.insert(0, _Setting.of(found, document))
        return found, self._settings[0]

    def _among(self, namesakes: list[Version]) -> Version | None:
        """An overload, or another platform's version, is not this one just because this one is missing."""

        def is_rival(other: Version) -> bool:
            closest = nearest(other, [self._latest, *self._rivals])
            return closest is not self._latest and other.symbol.signature in signatures

        signatures = {rival.symbol.signature for rival in self._rivals}
        own = self._latest.symbol.signature
        exact = [other for other in namesakes if other.symbol.signature == own and own not in signatures]
        found = nearest(self._latest, exact or [other for other in namesakes if not is_rival(other)])
        if found:
            self._latest, self._rivals = found, [other for other in namesakes if other is not found]
        return found


def _namesakes(source: Source, symbol: Symbol) -> list[Version]:
    return [
        version_of(defined)
        for defined in source.named(symbol.name)
        if (defined.definition.qualname, defined.definition.is_declaration) == (symbol.qualname, symbol.is_declaration)
    ]
