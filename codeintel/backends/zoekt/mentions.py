"""The files that hold some names. Their lines tell which may define one, since ctags misses some definitions."""

import re
from collections.abc import Collection
from contextlib import suppress

from codeintel.backends.judging import by_shape
from codeintel.backends.protocols import DefinitionShape, Mention
from codeintel.backends.zoekt import patterns, skipped
from codeintel.backends.zoekt.files import Files
from codeintel.backends.zoekt.server import Rows
from codeintel.backends.zoekt.wire import Row
from codeintel.model.errors import Unsupported
from codeintel.model.results import Results
from codeintel.model.text import decode
from codeintel.query.languages import is_code
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import both, compute

_FEW_FILES = 100
_MOST_LINES = 20_000


async def mentions(files: Files, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
    pattern = Pattern.any_of(names, case_sensitive=True, word=True)
    found, unindexed = await both(_holding(files, pattern, scope), skipped.find(files.server, scope))
    to_line_end = re.compile(f"(?:{'|'.join(map(re.escape, names))}).*".encode())
    mention = by_shape(shape)

    def judge(row: Row) -> Mention:
        file = found.view.file(row)
        lines = [line.data.removesuffix(b"\n") for line in row.lines] or [
            row.data[row.data.rfind(b"\n", 0, tail.start()) + 1 : tail.end()] for tail in to_line_end.finditer(row.data)
        ]
        return mention(file, decode(b"\n".join([*lines, b""]))) if lines else Mention(file, may_define=True)

    rows = [row for row in found.rows if is_code(row.path) and not row.skipped_since]
    gaps = [*found.gaps, *skipped.gaps(unindexed, pattern, lambda row: is_code(row.path))]
    return Results.whole(await compute(judge, rows, "Searching", width=1), gaps)


async def _holding(files: Files, pattern: Pattern, scope: Scope) -> Rows:
    """Whole files if they are few; else their lines if those are; else only their names."""
    clause = patterns.candidates(pattern)
    if found := await files.few(scope, clause, _FEW_FILES):
        return found
    with suppress(Unsupported):  # The reply is too large.
        found = await files.server.find(scope, clause, _MOST_LINES, lines=True)
        if not found.is_cut:
            return found
    return await files.named(scope, clause)
