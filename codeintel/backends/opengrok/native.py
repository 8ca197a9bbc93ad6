"""Searches in OpenGrok's own syntax, with each of its lines checked against the file."""

import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from codeintel.backends.opengrok.files import Files
from codeintel.backends.opengrok.wire import Line, Row
from codeintel.backends.protocols import Document
from codeintel.model.code import FileMatch, Hit
from codeintel.model.errors import Error, QueryError, suggest
from codeintel.model.results import Gap, GapKind, Results
from codeintel.model.text import make_hit
from codeintel.query.paging import Page
from codeintel.query.pattern import check_text
from codeintel.transport.tasks import attempt, both, compute, each

SORTS = ("relevancy", "fullpath", "lastmodtime")
MOST_FILES = 2000
_TEXT_FIELDS = ("full", "defs", "refs")
_NEGATED = re.compile(r'(?<!\S)(?:[-!]|NOT\s+)(?:"[^"]*"|\([^()]*\)|\S+)')


async def query(files: Files, fields: Mapping[str, str], repo: str | None, sort: str, page: Page) -> Results[FileMatch]:
    server = files.server
    if not fields:
        raise QueryError("Give at least one of full, defs, refs, path, hist and type.")
    for name, text in fields.items():
        check_text(text, name)
    if not any(_NEGATED.sub("", text).strip() for text in fields.values()):
        raise QueryError("OpenGrok finds nothing for a query that only leaves out. Add something that must match.")
    if sort not in SORTS:
        raise QueryError(f"sort must be one of {', '.join(SORTS)}; got {sort!r}.")
    if "type" in fields and (known := (await server.home()).types):
        for kind in {*re.findall(r"\w+", fields["type"])} - {"OR", "file", *known}:
            raise QueryError(f"This OpenGrok has no type {kind!r}.{suggest(kind, known)}")
    found = await server.search(fields, repo, page.start, min(page.limit or MOST_FILES, MOST_FILES), sort)
    gaps: list[Gap] = []

    async def match(row: Row) -> FileMatch:
        name, path = server.split(row.path)
        file = server.root(name).file(path)
        # A commit is sent once for each time that its message matches.
        commits = (*dict.fromkeys(line.text for line in row.lines if line.number is None and "hist" in fields),)
        lines: Sequence[Line] | Error = [line for line in row.lines if line.number]
        words = {field: text for field, text in fields.items() if field in _TEXT_FIELDS}
        if not words:
            return FileMatch(*file.where, (), commits)
        if row.is_cut:
            lines, _ = await both(attempt(server.more(file, words)), files.document(file))
        if isinstance(lines, Error):
            gaps.append(Gap(GapKind.LIMIT, server.name, f"OpenGrok may have left out some lines of {path}."))
            lines = [line for line in row.lines if line.number]
        document = await files.document(file) if lines else Error()
        [hits] = await compute(lambda d: _checked(d, lines), [document], "") if isinstance(document, Document) else [()]
        return FileMatch(*file.where, hits, commits)

    matches = await each(match, found.rows)
    total = None if found.is_floor else found.total
    return page.results(matches, total, server.name, sorted(gaps, key=attrs.astuple))


def _checked(document: Document, lines: Sequence[Line]) -> tuple[Hit, ...]:
    spans: dict[int, set[tuple[int, int]]] = {}
    for line in lines:
        for number, span in _places(document.lines, line):
            spans.setdefault(number, set()).add(span)
    return tuple(make_hit(document.file, n, document.lines[n - 1], sorted(spans[n])) for n in sorted(spans))


def _places(lines: Sequence[str], hint: Line) -> Iterator[tuple[int, tuple[int, int]]]:
    """Where a hint's marks really are: on the nearest line with its text, or else wherever its words are nearby."""
    text = hint.text.strip("… \ufeff\r\n")
    at = min(hint.number or 1, len(lines))
    for distance in range(len(lines)):
        for number in (at - distance, at + distance):
            if 0 < number <= len(lines) and (found := lines[number - 1].find(text)) >= 0:
                shift = found - hint.text.find(text)
                yield from ((number, (start + shift, end + shift)) for start, end in hint.marks)
                return
    for number in range(max(at - 2, 1), min(at + 2, len(lines)) + 1):
        for word in hint.marked:
            yield from ((number, found.span()) for found in re.finditer(re.escape(word), lines[number - 1]))
