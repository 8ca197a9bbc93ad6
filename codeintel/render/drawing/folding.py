"""As much of a graph as can be read, with the rest counted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count

import attrs

from codeintel.model.errors import QueryError, counted
from codeintel.render.drawing.shapes import Arrow, Drawing, Node, Stroke

_EDGES_PER_NODE = 2
_SIBLINGS_PER_LEVEL = 6
"""So many of a node's neighbours come before the first of theirs, so that one hub does not fill the picture."""


def folded(whole: Drawing, most: int | None, guesses: int | None = None) -> Drawing:
    """If it has to be folded, no more than `guesses` of the nodes that stay are there by a guess."""
    if most is not None and most < 1:
        raise QueryError(f"nodes must be at least 1; got {most}.")
    # Two imports of one file are one arrow.
    arrows = [*{(arrow.start, arrow.end, arrow.words): arrow for arrow in whole.arrows}.values()]
    if most is None or (len(whole.nodes) <= most and len(arrows) <= most * _EDGES_PER_NODE):
        return attrs.evolve(whole, arrows=tuple(arrows))
    around: dict[Node, list[tuple[Node, Arrow]]] = {node: [] for node in whole.nodes}
    for arrow in arrows:
        for near, far in {arrow.start: arrow.end, arrow.end: arrow.start}.items():
            around[near].append((far, arrow))
    kept: set[Node] = set()
    room = most * _EDGES_PER_NODE
    guessed = 0
    for node, is_guess in _by_importance(around):
        guessed += is_guess
        if (is_guess and guesses is not None and guessed > guesses) or (arrows and not around[node]):
            continue
        room -= sum(far in kept or far is node for far, _ in around[node])
        if len(kept) == most or (kept and room < 0):
            break
        kept.add(node)
    drawn = tuple(arrow for arrow in arrows if arrow.start in kept and arrow.end in kept)
    hidden = Counter(node for node in kept for far, _ in around[node] if far not in kept)
    left = sum(not (arrow.start in kept and arrow.end in kept) for arrow in whole.arrows)
    note = f"Not drawn: {counted(len(whole.nodes) - len(kept), 'node')} and {counted(left, 'edge')}."
    nodes = tuple(node for node in whole.nodes if node in kept)
    return attrs.evolve(whole, nodes=nodes, arrows=drawn, hidden=hidden, folded=note)


def _by_importance(around: Mapping[Node, Sequence[tuple[Node, Arrow]]]) -> Iterator[tuple[Node, bool]]:
    """Outward from the roots: the surest and best connected first, and then the guesses, which are marked."""
    strokes, turn = list(Stroke), count()
    seen: set[Node] = set()
    waiting: list[tuple[bool, int, int, Node]] = []
    weights = {node: sum(arrow.weight for _, arrow in steps) for node, steps in around.items()}
    busiest = sorted(around, key=lambda node: -weights[node])
    for starts in ([node for node in busiest if node.is_root and around[node]], busiest):
        for rank, node in enumerate(starts):
            heappush(waiting, (False, rank, next(turn), node))
        while waiting:
            was_guess, cost, _, node = heappop(waiting)
            if node in seen:
                continue
            seen.add(node)
            yield node, was_guess
            onward = [(far, arrow) for far, arrow in around[node] if far not in seen]
            onward.sort(key=lambda step: (strokes.index(step[1].stroke), -weights[step[0]]))
            for rank, (far, arrow) in enumerate(onward, cost + _SIBLINGS_PER_LEVEL):
                heappush(waiting, (was_guess or arrow.stroke is Stroke.DOTTED, rank, next(turn), far))
