"""What every kind of graph has in common."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from textwrap import wrap

import attrs

from codeintel.render.labels import abridged, one_line

Facts = Mapping[str, str | int | bool]
_WIDEST = 34


@attrs.frozen(eq=False)
class Node:
    name: str
    place: str
    """What tells it from others of that name."""
    full_name: str
    url: str | None
    is_root: bool
    facts: Facts


class Stroke(StrEnum):
    """Surest first."""

    SOLID = "solid"
    DASHED = "dashed"
    DOTTED = "dotted"


@attrs.frozen(eq=False)
class Arrow:
    start: Node
    end: Node
    facts: Facts
    stroke: Stroke = Stroke.SOLID
    doubt: str = ""
    """What a stroke that is not solid means."""
    hollow: str = ""
    """What its head means, if that is hollow."""
    label: str = ""
    """A count or a relation: our own word, never a repository's."""
    reason: str = ""
    weight: int = 1
    """How many edges it stands for."""

    @property
    def words(self) -> str:
        """All that the arrow means, for a format with no legend."""
        return ", ".join(filter(None, [self.label, self.hollow, self.doubt]))


@attrs.frozen
class Drawing:
    title: str
    nodes: tuple[Node, ...]
    arrows: tuple[Arrow, ...]
    gaps: tuple[str, ...]
    leftward: bool = False
    """Arrows point to the left, as they do to a base class."""
    hidden: Mapping[Node, int] = attrs.field(factory=dict)
    """For a node that is drawn, how many of its edges are not."""
    folded: str = ""
    """A sentence on all that was left out."""

    def lines(self, node: Node) -> list[str]:
        """What is written in a node. The first line is its name."""
        more = f"+{self.hidden[node]:,} more" if node in self.hidden else ""
        name, place = (abridged(one_line(text), _WIDEST) for text in (node.name, node.place))
        return [name, *filter(None, [place, more])]

    def caption(self, width: int = 100) -> Iterator[str]:
        for note in filter(None, [self.folded, *(f"! {gap}" for gap in self.gaps)]):
            yield from wrap(one_line(note), width)
