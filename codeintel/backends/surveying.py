"""Which files hold which words: from a source that can tell, or else by searching it."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from codeintel.backends.places import Place
from codeintel.backends.protocols import Backend, Listing, Spellings, Survey, Surveys
from codeintel.model.results import Gap, Results
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import both, each


async def survey(backend: Backend, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
    if isinstance(backend, Surveys):
        return await backend.survey(words, scope)

    async def holders(pattern: Pattern) -> Results[Place]:
        found = [item async for item in backend.search(pattern, scope, None, lambda repo: True)]
        places = ((item.hits[0].repo, item.hits[0].path) for item in found if not isinstance(item, Gap))
        return Results.whole(places, (item for item in found if isinstance(item, Gap)))

    return await word_by_word(backend.listings(scope), holders, words)


async def word_by_word(
    listings: Awaitable[Results[Listing]],
    holders: Callable[[Pattern], Awaitable[Results[Place]]],
    words: Sequence[Spellings],
) -> Results[Survey]:
    """One request for each word, all at once. The listing decides what is in scope, so `holders` may give more."""
    patterns = [Pattern.any_of(spellings, case_sensitive=False) for spellings in words]
    listed, found = await both(listings, each(holders, patterns, len(patterns)))
    by_repo: dict[str, list[set[str]]] = defaultdict(lambda: [set() for _ in words])
    for index, places in enumerate(found):
        for repo, path in places:
            by_repo[repo][index].add(path)
    surveys = (
        Survey(listing, [dict.fromkeys(held.intersection(listing.paths), 1) for held in by_repo[listing.root.repo]])
        for listing in listed
    )
    return Results.whole(surveys, [*listed.gaps, *(gap for places in found for gap in places.gaps)])


def tally(text: str, path: str, words: Sequence[Spellings], counts: Sequence[dict[str, int]]) -> None:
    """Add a file to the counts of each word that its text holds."""
    lowered = text.lower()
    for spellings, found in zip(words, counts, strict=True):
        if times := sum(map(lowered.count, spellings)):
            found[path] = times
