"""The files that hold each of some words, by name alone."""

from collections.abc import Sequence

from codeintel.backends.protocols import Spellings, Survey
from codeintel.backends.sourcegraph.files import Files
from codeintel.backends.sourcegraph.nominating import Nominator
from codeintel.backends.surveying import word_by_word
from codeintel.model.results import Results
from codeintel.query.scope import Scope


async def survey(files: Files, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
    return await word_by_word(
        files.listings(scope, ""), lambda pattern: Nominator(files, pattern, scope, scope.languages).places(), words
    )
