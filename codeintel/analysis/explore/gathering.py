"""From every file in scope to the few that are worth reading, by their paths and the survey alone."""

from bisect import insort
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from codeintel.analysis.explore import paths
from codeintel.analysis.explore.inquiry import Inquiry
from codeintel.backends.protocols import Survey
from codeintel.model.code import File
from codeintel.model.results import Results
from codeintel.query.categories import Skipper
from codeintel.query.languages import language_of

MOST_READ = 40


def shortlist(inquiry: Inquiry, definers: Collection[File], skipper: Skipper) -> Results[File]:
    """The most promising first. The total is of the files that have anything of the question."""
    bonuses: dict[File, float] = defaultdict(float, dict.fromkeys(definers, 0.7))
    for file, pointers in inquiry.pointed.items():
        bonuses[file] += 3 * max(strength for _, strength in pointers)
    scored: list[tuple[float, int, str]] = []
    for index, survey in enumerate(inquiry.surveys):
        root, scores = survey.listing.root, _promise(inquiry, survey)
        for file, bonus in bonuses.items():
            # A definer that the survey did not find is out of scope.
            if file.home == root.home and (file.path in scores or file in inquiry.pointed):
                scores[file.path] += bonus
        scored += [(-score, index, path) for path, score in scores.items() if skipper.keeps(root.repo, path)]
    best: list[tuple[float, int, str]] = []
    for score, index, path in sorted(scored):
        # Telling a file's kind is slow, and can only lower its score.
        if len(best) == MOST_READ and score > best[-1][0]:
            break
        is_wanted = paths.kind_of(path) in {"source", *inquiry.asks_for}
        insort(best, (score if is_wanted else score * 0.6, index, path))
        del best[MOST_READ:]
    return Results(tuple(inquiry.surveys[index].listing.root.file(path) for _, index, path in best), len(scored))


def _promise(inquiry: Inquiry, survey: Survey) -> dict[str, float]:
    """A rough score for each of a repository's files that has anything of the question."""
    vocabulary = inquiry.vocabulary
    scores: dict[str, float] = defaultdict(float)
    for weight, counts in inquiry.counts(survey):
        for path, count in counts.items():
            scores[path] += weight * (1 - 2.4 / (count + 3))

    @cache
    def of_folder(folder: str) -> float:
        return 0.15 * inquiry.weigh(vocabulary.within(folder))

    @cache
    def of_title(title: str) -> float:
        has = vocabulary.within(title)
        return 0.35 * inquiry.weigh(has) + 0.15 * vocabulary.share(title) if has else 0

    for path in survey.listing.paths:
        # A Dockerfile need not say that it is one. Files of no known language may be pictures.
        if (score := of_title(paths.title(path))) and (path in scores or language_of(path)):
            scores[path] += score
        if path in scores:
            scores[path] += of_folder(path.rpartition("/")[0])
    return scores
