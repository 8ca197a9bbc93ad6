"""Which definitions changed, and who is affected."""

import attrs

from codeintel.model.code import Certainty, Hit, Symbol
from codeintel.model.display import Graph, Table, Value
from codeintel.model.history import Commit, Diff, Status
from codeintel.model.results import Answer, Gap, distinct


@attrs.frozen
class SymbolChange(Value):
    """How a definition differs between two versions. A file stands for its lines that are in no definition."""

    symbol: Symbol
    """As it is now; or as it was, if it is deleted."""
    status: Status
    added: int
    removed: int
    old: Symbol | None = None
    """What it was, if it was renamed or moved."""
    commits: tuple[str, ...] = ()
    """The ids of those that changed it, newest first. Only `what_changed` looks for them."""
    uncommitted: bool = False
    """True if it differs from the latest commit."""


@attrs.frozen
class Changes(Answer, Table):
    """All that happened between a commit and a later state."""

    commits: tuple[Commit, ...]
    """Newest first."""
    symbols: tuple[SymbolChange, ...]
    diff: Diff
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)


@attrs.frozen
class Affected(Value):
    """A definition that reaches a changed one."""

    symbol: Symbol
    through: tuple[Symbol, ...]
    """What it uses, what that uses, and so on to what changed. Empty for a test that changed itself."""
    certainty: Certainty
    """That of the weakest step."""
    reason: str
    sites: tuple[Hit, ...]
    """Where it uses the first of them."""


@attrs.frozen
class Impact(Answer, Graph):
    origin: str
    repo: str
    base: str | None
    """A commit id; None before the first commit."""
    head: str | None
    """A commit id; None for the working tree."""
    changed: tuple[SymbolChange, ...]
    callers: tuple[Affected, ...]
    """From outside tests; nearest first."""
    tests: tuple[Affected, ...]
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)
