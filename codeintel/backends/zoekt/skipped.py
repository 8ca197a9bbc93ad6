"""The files whose text the indexer left out. No search finds it, and no count of Zoekt's says so."""

from collections import defaultdict
from collections.abc import Callable

from codeintel.backends.zoekt import clauses
from codeintel.backends.zoekt.server import Rows, Server
from codeintel.backends.zoekt.wire import Row
from codeintel.model.errors import counted, some
from codeintel.model.results import Gap, GapKind
from codeintel.query.languages import language_of
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope

MOST_SKIPPED = 10_000
_TRIGRAM = 3
"""A shorter file is skipped, and cannot hold a literal of this length."""


async def find(server: Server, scope: Scope) -> Rows:
    return await server.find(scope, clauses.within(scope, clauses.skipped()), MOST_SKIPPED, whole=True)


def gaps(found: Rows, pattern: Pattern, matters: Callable[[Row], bool]) -> list[Gap]:
    """For those that may hold a match."""
    is_long = min(map(len, pattern.literals), default=0) >= _TRIGRAM
    by_reason = defaultdict(list)
    for row in filter(matters, found.rows):
        reason = row.skipped_since or ""
        if "binary" in reason and language_of(row.path):
            by_reason[f"{reason}, as UTF-16 does"].append(row.path)
        elif reason and "binary" not in reason and not (is_long and "too few" in reason):
            by_reason[reason].append(row.path)
    messages = [
        f"Zoekt did not index {counted(len(paths), 'file')} ({reason}): {some(paths, 5)}."
        for reason, paths in sorted(by_reason.items())
    ]
    messages += [f"Zoekt did not index over {MOST_SKIPPED:,} files."] * found.is_cut
    return [*found.faults, *(Gap(GapKind.SKIPPED, found.view.origin, text, "Search a checkout.") for text in messages)]
