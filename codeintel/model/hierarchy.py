"""Which types extend which, and which methods override which."""

from enum import StrEnum

import attrs

from codeintel.model.code import Certainty, Hit, Symbol
from codeintel.model.display import Graph, Value
from codeintel.model.results import Answer, Gap, distinct


class Relation(StrEnum):
    EXTENDS = "extends"
    IMPLEMENTS = "implements"
    """The parent is an interface or a trait, or a member of one, and the child is not."""
    OVERRIDES = "overrides"
    EMBEDS = "embeds"
    """A Go struct has the parent's methods, but cannot stand for it."""


@attrs.frozen
class Inheritance(Value):
    child: Symbol
    parent: Symbol
    kind: Relation
    certainty: Certainty
    reason: str


@attrs.frozen
class Hierarchy(Answer, Graph):
    roots: tuple[Symbol, ...]
    direction: str
    edges: tuple[Inheritance, ...]
    """Nearest the roots first, then surest first."""
    external: tuple[Hit, ...]
    """Among the supertypes, where a base is named that leads to no definition in the source."""
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)
