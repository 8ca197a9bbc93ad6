"""Search with the library's own meaning: the index nominates files, and their text decides."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from itertools import batched

from codeintel.backends.judging import broken_off
from codeintel.backends.places import covers
from codeintel.backends.protocols import Binary, Document, Matches, Wants
from codeintel.backends.zoekt import clauses, patterns, skipped
from codeintel.backends.zoekt.files import READ_AT_ONCE, Files
from codeintel.backends.zoekt.server import Rows
from codeintel.backends.zoekt.wire import Row
from codeintel.model.code import File
from codeintel.model.errors import Error
from codeintel.model.progress import report
from codeintel.model.results import Gap, GapKind
from codeintel.query.matcher import Matcher
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import attempt, both, in_order

_FEW_FILES = 40
_BATCHES_AHEAD = 4


async def search(
    files: Files, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants
) -> AsyncGenerator[Matches | Gap]:
    """Files come by repository and path. Zoekt's own order changes from call to call, and it has no cursor."""
    matcher = Matcher(pattern)
    found, unindexed = await both(_nominate(files, pattern, scope), skipped.find(files.server, scope))
    reading = await files.reading(scope, found)

    def in_scope(row: Row) -> bool:
        return covers(reading, (row.repo, row.path)) and bool(scope.narrow([row.path]))

    async def read(batch: Sequence[File]) -> tuple[Sequence[File], list[Document | Error] | Error]:
        return batch, await attempt(files.read(batch))

    for gap in [*found.gaps, *skipped.gaps(unindexed, pattern, in_scope)]:
        yield gap
    first, known = tuple((resume or "").split("\0")), {(row.repo, row.path) for row in unindexed.rows}
    rows = (row for row in found.rows if first <= (row.repo, row.path) not in known and in_scope(row))
    wanted, done = (found.view.file(row) for row in rows if wants(row.repo)), 0
    batches = batched(wanted, READ_AT_ONCE, strict=False)
    async with aclosing(in_order(read, batches, _BATCHES_AHEAD)) as fetched:
        async for batch, documents in fetched:
            if isinstance(documents, Error):
                if not done:
                    raise documents
                yield broken_off(batch[0], documents)
                return
            for file, document in zip(batch, documents, strict=True):
                report("Matching", done := done + 1)
                if isinstance(document, Document):
                    try:
                        hits = await asyncio.to_thread(matcher.hits, document.file, document.text)
                    except TimeoutError as error:
                        yield broken_off(file, error)
                        return
                    if hits:
                        yield Matches(hits, f"{file.repo}\0{file.path}")
                elif not isinstance(document, Binary):
                    yield Gap(GapKind.SKIPPED, file.origin, f"{file.path} was not searched: {document}")


async def _nominate(files: Files, pattern: Pattern, scope: Scope) -> Rows:
    clause = clauses.within(scope, patterns.candidates(pattern))
    return await files.few(scope, clause, _FEW_FILES) or await files.named(scope, clause)
