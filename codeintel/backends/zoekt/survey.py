"""The files that hold each of some words, by name alone."""

from collections.abc import Sequence

from codeintel.backends.places import Place
from codeintel.backends.protocols import Spellings, Survey
from codeintel.backends.surveying import word_by_word
from codeintel.backends.zoekt import clauses, patterns, skipped
from codeintel.backends.zoekt.files import Files
from codeintel.model.results import Results
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import both


async def survey(files: Files, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
    async def holders(pattern: Pattern) -> Results[Place]:
        clause = clauses.within(scope, patterns.candidates(pattern))
        found, unindexed = await both(files.named(scope, clause), skipped.find(files.server, scope))
        gaps = skipped.gaps(unindexed, pattern, lambda row: bool(scope.narrow([row.path])))
        # The text of such a file is a note from the indexer.
        places = {(row.repo, row.path) for row in found.rows} - {(row.repo, row.path) for row in unindexed.rows}
        return Results.whole(places, [*found.gaps, *gaps])

    return await word_by_word(files.listings(scope), holders, words)
