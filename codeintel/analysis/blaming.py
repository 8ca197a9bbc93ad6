"""Blame by our lines, which in UTF-16 are not git's: it also ends one inside any character that holds the byte 0A."""

from itertools import accumulate, groupby, pairwise

import attrs

from codeintel.backends.protocols import Document, History
from codeintel.model.code import Excerpt
from codeintel.model.history import Blame
from codeintel.model.results import Results


async def blamed(history: History, document: Document, lines: Excerpt, *, spacing: bool = True) -> Results[Blame]:
    wide = document.lines[: lines.end] if document.is_utf16 else ()
    strays = [line.encode("utf-16-le").count(b"\n") for line in wide]
    if not any(strays):
        return await history.blame(lines, spacing)
    # Where git starts each of our lines, and the one after them.
    starts = list(accumulate((1 + count for count in strays), initial=1))[lines.start - 1 :]
    blank = "\n" * (starts[-1] - starts[0] - 1)
    found = await history.blame(attrs.evolve(lines, start=starts[0], end=starts[-1] - 1, text=blank), spacing)
    by_piece = {number: run for run in found for number in range(run.start, run.end + 1)}
    latest = (max((by_piece[number] for number in range(*ends)), key=_recency) for ends in pairwise(starts))
    runs = []
    for _, group in groupby(enumerate(latest, lines.start), lambda line: (line[1].commit, line[1].uncommitted)):
        numbers, (run, *_) = zip(*group, strict=True)
        own = document.excerpt(numbers[0], numbers[-1])
        runs.append(attrs.evolve(run, start=own.start, end=own.end, text=own.text))
    return Results.whole(runs, found.gaps)


def _recency(run: Blame) -> tuple[bool, float]:
    return run.uncommitted, run.commit.date.timestamp() if run.commit else 0
