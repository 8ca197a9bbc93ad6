"""The parts of a file that can be an answer: its definitions, and runs of paragraphs where there are none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import batched, groupby

import attrs

from codeintel.analysis.explore.lines import COMMENT, role_of
from codeintel.analysis.explore.paths import is_data
from codeintel.analysis.explore.traces import Pointer
from codeintel.analysis.source import Source
from codeintel.backends.protocols import Document
from codeintel.model.code import TYPES, VARIABLES, Kind
from codeintel.syntax.facts import Definition
from codeintel.syntax.languages import rules_for

_LONGEST_SECTION = 50


@attrs.frozen
class Region:
    start: int
    end: int
    preface: int
    """Where the comment above it starts; or its own start."""
    name: str = ""
    definition: Definition | None = None
    members: frozenset[int] = frozenset()
    """The lines of a type's methods and inner types. They answer for themselves, or the type would always win."""

    def holds(self, line: int) -> bool:
        return self.preface <= line <= self.end and line not in self.members

    def numbered(self, document: Document) -> list[tuple[int, str]]:
        lines = enumerate(document.lines[self.preface - 1 : self.end], self.preface)
        return [(number, line) for number, line in lines if number not in self.members]

    def text(self, document: Document) -> str:
        return "\n".join(line for _, line in self.numbered(document))


def regions(source: Source) -> list[Region]:
    document = source.document
    parsed = source.try_parse() if rules_for(source.file.path, document.text) else None
    # A namespace is nearly the whole file, and says nothing of where to look.
    found = [
        Region(d.start_line, d.end_line, _preface(document, d.start_line), d.name, d)
        for d in (parsed.definitions if parsed else ())
        if d.kind is not Kind.MODULE
    ]
    members: dict[Definition | None, set[int]] = defaultdict(set)
    for region in found:
        if (d := region.definition) and d.parent and d.parent.kind in TYPES and d.kind not in VARIABLES:
            members[d.parent].update(range(max(region.preface, d.parent.line + 1), region.end + 1))
    found = [attrs.evolve(r, members=frozenset(members[r.definition])) if r.definition in members else r for r in found]
    at = 1
    for start, end in [*sorted((region.preface, region.end) for region in found), (len(document.lines) + 1, 0)]:
        found += _sections(document, range(at, start))
        at = max(at, end + 1)
    return found or [Region(1, 1, 1)]


def line_meant(pointer: Pointer, among: Sequence[Region]) -> int:
    """A trace may be of another version of the file. Its function's name then says more than its line does."""
    line = pointer.line or 0
    named = [d for r in among if (d := r.definition) and d.name == pointer.function and d.kind not in VARIABLES]
    if not named or any(d.start_line <= line <= d.end_line for d in named):
        return line
    return min(named, key=lambda d: (d.is_declaration, abs(d.line - line))).line


def _preface(document: Document, line: int) -> int:
    while line > 1 and COMMENT.match(document.lines[line - 2]):
        line -= 1
    return line


def _sections(document: Document, numbers: range) -> Iterator[Region]:
    """A section starts at each paragraph that seems to define something, or that would make it too long."""
    section, in_code = None, not is_data(document.file.path)
    for paragraph in _paragraphs(document, numbers):
        name = next(filter(None, (role_of(document.lines[number - 1], in_code)[1] for number in paragraph)), "")
        if section and not name and paragraph[-1] - section.start < _LONGEST_SECTION:
            section = attrs.evolve(section, end=paragraph[-1])
            continue
        if section:
            yield section
        section = Region(paragraph[0], paragraph[-1], paragraph[0], name)
    if section:
        yield section


def _paragraphs(document: Document, numbers: range) -> Iterator[tuple[int, ...]]:
    for is_text, run in groupby(numbers, lambda number: bool(document.lines[number - 1].strip())):
        yield from batched(run if is_text else (), _LONGEST_SECTION, strict=False)
