"""Files in order, then the places in them, each with the chance that it is right."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import attrs

from codeintel.analysis.explore import signs, weights
from codeintel.analysis.explore.inquiry import Inquiry
from codeintel.analysis.explore.lines import Line, matching
from codeintel.analysis.explore.question import Question
from codeintel.analysis.explore.regions import Region, line_meant, regions
from codeintel.analysis.explore.signs import Signs
from codeintel.analysis.explore.traces import Pointer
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
    """On the scale of the files' scores. The best place in a file starts with the file's own."""
    pointer: Pointer | None = None
    """The strongest that leads here."""
    link: str = ""
    """How a call joins it to a likely answer, in words."""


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
    pointers = [(line_meant(p, every), p, strength) for p, strength in inquiry.pointed.get(document.file, ())]
    for region in every:
        within = file.lines[bisect_left(numbers, region.preface) : bisect_right(numbers, region.end)]
        lines = [line for line in within if region.holds(line.number)]
        if lines or has_more_than_words:
            here = ((pointer, strength) for line, pointer, strength in pointers if region.holds(line))
            pointer, strength = max(here, key=lambda pair: pair[1], default=(None, 0))
            shown = signs.of_region(inquiry, document, region, lines) | {"pointer": strength}
            if lines or shown["quote"] or shown["pointer"]:
                is_any = True
                yield Place(file, region, lines, shown, weights.score(shown, weights.REGION), pointer)
    if not is_any:
        yield Place(file, min(every, key=lambda region: region.start), (), {}, 0)


def _repeats(region: Region, better: Region) -> bool:
    is_member = better.definition and better.definition.kind in TYPES and better.start < region.start <= better.end
    return region.start <= better.end and better.start <= region.end and not is_member


def doubts(question: Question, ranked: Sequence[Place], files: Sequence[Candidate]) -> list[Signs]:
    """For each place, the signs that it is right. All but its share are the same for each, so the order holds."""
    top = ranked[0]
    coverage = _coverage(question, top)
    best = {place.candidate.source: place.score for place in reversed(ranked)}
    # A file can be far ahead of the rest and still have little of the question. Then "none of these" is its rival.
    total = sum(math.exp(best.get(file.source, file.score) - top.score) for file in files) + math.exp(
        2.5 - 8 * coverage
    )
    within = sum(math.exp(place.score - top.score) for place in ranked if place.candidate is top.candidate)
    common = {"base": 1, "coverage": coverage, "lead": min(top.score, 16) / 10, "focus": 1 / within}
    shares = (math.exp(max(place.score - top.score, -30)) / total for place in ranked)
    return [common | {"share": math.log(share / (1.02 - share))} for share in shares]


def _coverage(question: Question, place: Place) -> float:
    """How much of the question a place's file has, from 0 to 1."""
    file = place.candidate.signs
    is_exact = question.is_lone and (question.pointers or len(question.words) > 1)
    if is_exact and not file.get("pointer" if question.pointers else "lone name held"):
        # Part of a name or a path is no answer to it, though another spelling of it is.
        return all(math.isclose(place.signs.get(sign, 0), 1) for sign in ("name share", "words"))
    return max(file[sign] for sign in ("passage", "quote", "pointer"))


def confidence(shown: Signs) -> float:
    return min(round(1 / (1 + math.exp(-weights.score(shown, weights.CONFIDENCE))), 2), 0.99)
