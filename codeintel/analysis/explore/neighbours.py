"""A definition gains from a likely answer that calls it, or that it calls.

Calls are matched by name, among files that are parsed anyway. Resolving them would mean reading more.
"""

import math
from collections.abc import Iterator, Sequence

import attrs

from codeintel.analysis.explore import weights
from codeintel.analysis.explore.ranking import Place
from codeintel.syntax.facts import Role

AMONG_FILES = 5
"""The same for any limit, or a limit would change the order."""
_GIVERS = 5
_TAKERS = 20
_WORTH_TELLING = 0.5


def lift(ranked: Sequence[Place]) -> list[Place]:
    """Takes places in order. With their new scores they may be out of it."""

    def lifted(place: Place) -> Place:
        for other in ranked[:_GIVERS]:
            if link := next(_links(place, other), ""):
                likelihood = math.exp((other.score - ranked[0].score) / 2)
                score = place.score + weights.NEIGHBOUR * likelihood
                return attrs.evolve(place, score=score, link=link if likelihood >= _WORTH_TELLING else "")
        return place

    return [*map(lifted, ranked[:_TAKERS]), *ranked[_TAKERS:]]


def _links(place: Place, other: Place) -> Iterator[str]:
    ours, theirs = place.region.definition, other.region.definition
    # A call to one's own name is more often to a base or a delegate than to the namesake that was found.
    if ours and theirs and ours.name != theirs.name and place.candidate.source.family == other.candidate.source.family:
        if _calls(place, other):
            yield f"seems to call {theirs.qualname}"
        if _calls(other, place):
            yield f"seems to be called by {theirs.qualname}"


def _calls(caller: Place, callee: Place) -> bool:
    parsed, name = caller.candidate.source.parsed, callee.region.name
    # A file that has its own definition of the name most likely means that one.
    if callee.candidate is not caller.candidate and any(not d.is_declaration for d in parsed.named(name)):
        return False
    uses = parsed.uses(name)
    return any(caller.region.holds(use.line) and (use.role is Role.CALL or use.is_applied) for use in uses)
