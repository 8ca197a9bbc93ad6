"""The files that hold each of some words, by name alone."""

from collections.abc import Sequence

from codeintel.backends.opengrok.search import Searcher
from codeintel.backends.protocols import Spellings, Survey
from codeintel.backends.surveying import word_by_word
from codeintel.model.errors import counted, some
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.scope import Scope
from codeintel.transport.tasks import both


async def survey(searcher: Searcher, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
    indexed = word_by_word(searcher.files.listings(scope), lambda pattern: searcher.holders(pattern, scope), words)
    surveys, others = await both(indexed, searcher.unindexed(scope))
    unindexed = set(others)
    paths = [path for s in surveys for path in s.listing.paths if (s.listing.root.repo, path) in unindexed]
    count = len(paths) + (others.total or 0) - len(others)
    message = f"OpenGrok did not index {counted(count, 'file')} as plain text: {some(paths)}."
    gap = Gap(GapKind.SKIPPED, searcher.files.server.name, message, "Ask a checkout.")
    return surveys.holding(surveys, [gap] * bool(count))
