"""Who calls what, and which file imports which."""

from collections.abc import Iterable
from enum import StrEnum

import attrs

from codeintel.model.code import Certainty, Entry, File, Hit, Symbol
from codeintel.model.cycles import strong_groups
from codeintel.model.display import Graph, Value
from codeintel.model.results import Answer, Gap, distinct


class EdgeKind(StrEnum):
    CALL = "call"
    REFERENCE = "reference"
    """The callee is used as a value, so it may be called somewhere else."""


@attrs.frozen
class CallEdge(Value):
    caller: Symbol
    callee: Symbol
    kind: EdgeKind
    certainty: Certainty
    reason: str
    sites: tuple[Hit, ...]

    @property
    def is_followed(self) -> bool:
        """Whether it is a call, and more than a guess."""
        return self.kind is EdgeKind.CALL and self.certainty is not Certainty.NAME_ONLY


@attrs.frozen
class CallPath(Value):
    """A chain of calls, in which each edge's callee is the next one's caller."""

    edges: tuple[CallEdge, ...]
    certainty: Certainty
    """That of its weakest edge. A use as a value counts as `possible`."""


def edges_of(paths: Iterable[CallPath]) -> tuple[CallEdge, ...]:
    """Each once, nearest the start first."""
    steps = zip(*(path.edges for path in paths), strict=True)
    return tuple(dict.fromkeys(edge for step in steps for edge in step))


@attrs.frozen
class CallGraph(Answer, Graph):
    roots: tuple[Symbol, ...]
    """Every definition of the name that was asked about."""
    direction: str
    depth: int
    edges: tuple[CallEdge, ...]
    """Nearest the roots first, then surest first."""
    cycles: tuple[tuple[Symbol, ...], ...] = attrs.field(kw_only=True)
    """The groups that all reach each other by these edges, guesses and uses as a value apart."""
    to: tuple[Symbol, ...] = attrs.field(default=(), kw_only=True)
    """If paths were asked for, every definition of the name that they lead to."""
    paths: tuple[CallPath, ...] = attrs.field(default=(), kw_only=True)
    """The shortest, surest first. The graph's edges are then theirs."""
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)

    @cycles.default
    def _cycles(self) -> tuple[tuple[Symbol, ...], ...]:
        return strong_groups((edge.caller, edge.callee) for edge in self.edges if edge.is_followed)


@attrs.frozen
class Import(Value):
    """An import statement's mention of a module."""

    source: File
    module: str
    """As it is written."""
    line: int
    type_only: bool
    """True if only a type checker follows it."""


@attrs.frozen
class Dependency(Import):
    """An import that leads to a file."""

    target: File
    implicit: bool = False
    """True if no import says so: code names a class of its own Java package, or spells a path in full."""


@attrs.frozen
class DependencyMap(Answer, Graph):
    roots: tuple[File, ...]
    direction: str
    depth: int
    edges: tuple[Dependency, ...]
    external: tuple[Import, ...]
    """Imports of the standard library or of other projects."""
    unresolved: tuple[Import, ...]
    """Imports that look like the project's own, but lead to no single file."""
    cycles: tuple[tuple[File, ...], ...] = attrs.field(kw_only=True)
    """The groups that all reach each other by these edges, at run time."""
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)

    @cycles.default
    def _cycles(self) -> tuple[tuple[File, ...], ...]:
        return strong_groups((edge.source, edge.target) for edge in self.edges if not edge.type_only)


@attrs.frozen
class FolderDependency(Value):
    source: Entry
    target: Entry
    imports: int
    """How many import statements lead from the one's files to the other's."""
    type_only: bool
    """True if only a type checker follows any of them."""


@attrs.frozen
class FolderMap(Answer, Graph):
    """A dependency map, rolled up. Imports within a folder are no edges."""

    roots: tuple[Entry, ...]
    direction: str
    edges: tuple[FolderDependency, ...]
    external: tuple[str, ...]
    """The modules of the standard library and of other projects, the most imported first."""
    unresolved: tuple[Import, ...]
    cycles: tuple[tuple[Entry, ...], ...] = attrs.field(kw_only=True)
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)

    @cycles.default
    def _cycles(self) -> tuple[tuple[Entry, ...], ...]:
        return strong_groups((edge.source, edge.target) for edge in self.edges if not edge.type_only)
