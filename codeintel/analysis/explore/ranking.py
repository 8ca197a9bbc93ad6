"""Files in order, then the places in them, each with the chance that it is right."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import attrs

from codeintel.analysis.explore import signs, weights
from codeintel.analysis.explore.inquiry import Inquiry
from codeintel.analysis.explore.lines import Line, matching
from codeintel.analysis.explore.regions import Region, regions
from codeintel.analysis.explore.signs import Signs
from codeintel.analysis.source import Source
from codeintel.model.code import TYPES

MOST_IN_FILE = 20


@attrs.frozen
class Candidate:
    """A file that was read."""

    source: Source
    lines: Sequence[Line]
    signs: Signs

    @property
    def score(self) -> float:
        return weights.score(self.signs, weights.FILE)

    @property
    def is_relevant(self) -> bool:
        """A survey also finds a word's letters where they are part of another word."""
        return bool(self.lines) or any(self.signs[sign] for sign in ("title share", "quote", "pointer"))


@attrs.frozen
class Place:
    candidate: Candidate
    region: Region
    lines: Sequence[Line]
    signs: Signs
    score: float
    """On the scale of the files' scores. The best place in a file has the file's own."""


def candidate(inquiry: Inquiry, source: Source) -> Candidate:
    lines = matching(source.document, inquiry.vocabulary)
    return Candidate(source, lines, signs.of_file(inquiry, source.document, lines))


def places(inquiry: Inquiry, file: Candidate) -> list[Place]:
    """A file's best, in order. None holds a better one, or lies in one unless that is a type."""
    found = sorted(every_place(inquiry, file), key=lambda place: -place.score)
    chosen: list[Place] = []
    for place in found:
        if not any(_repeats(place.region, better.region) for better in chosen):
            behind = place.score - found[0].score + weights.AGAIN * math.log2(1 + len(chosen))
            chosen.append(attrs.evolve(place, score=file.score + behind))
        if len(chosen) == MOST_IN_FILE:
            break
    return chosen


def every_place(inquiry: Inquiry, file: Candidate) -> Iterator[Place]:
    """The regions that have anything of the question; or, if only the path has, the first."""
    document, numbers = file.source.document, [line.number for line in file.lines]
    every, is_any = regions(file.source), False
    has_more_than_words = file.signs["quote"] or file.signs["pointer"]
    for region in every:
        within = file.lines[bisect_left(numbers, region.preface) : bisect_right(numbers, region.end)]
        lines = [line for line in within if region.holds(line.number)]
        if lines or has_more_than_words:
            shown = signs.of_region(inquiry, document, region, lines)
            if lines or shown["quote"] or shown["pointer"]:
                is_any = True
                yield Place(file, region, lines, shown, weights.score(shown, weights.REGION))
    if not is_any:
        yield Place(file, min(every, key=lambda region: region.start), (), {}, 0)


def _repeats(region: Region, better: Region) -> bool:
    is_member = better.definition and better.definition.kind in TYPES and better.start < region.start <= better.end
    return region.start <= better.end and better.start <= region.end and not is_member


def doubts(ranked: Sequence[Place], files: Sequence[Candidate]) -> list[Signs]:
    """For each place, the signs that it is right. All but its share are the same for each, so the order holds."""
    top = ranked[0]
    coverage = max(top.candidate.signs[sign] for sign in ("passage", "quote", "pointer"))
    # A file can be far ahead of the rest and still have little of the question. Then "none of these" is its rival.
    total = sum(math.exp(file.score - top.score) for file in files) + math.exp(2.5 - 8 * coverage)
    within = sum(math.exp(place.score - top.score) for place in ranked if place.candidate is top.candidate)
    common = {"base": 1, "coverage": coverage, "lead": min(top.score, 16) / 10, "focus": 1 / within}
    shares = (math.exp(max(place.score - top.score, -30)) / total for place in ranked)
    return [common | {"share": math.log(share / (1.02 - share))} for share in shares]


def confidence(shown: Signs) -> float:
    return min(round(1 / (1 + math.exp(-weights.score(shown, weights.CONFIDENCE))), 2), 0.99)
