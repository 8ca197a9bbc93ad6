"""Answers that gather several kinds of value."""

import attrs

from codeintel.model.code import Entry, Excerpt, Hit, Symbol
from codeintel.model.display import Table, Value
from codeintel.model.graphs import CallEdge
from codeintel.model.history import Commit
from codeintel.model.results import Answer, Gap, Results, distinct


@attrs.frozen
class SymbolContext(Answer, Table):
    """What someone needs to know before changing a definition."""

    symbol: Symbol
    excerpt: Excerpt
    declaration: Symbol | None
    """Its prototype, in a language that has them."""
    constants: tuple[Symbol, ...]
    callers: tuple[CallEdge, ...]
    """From outside tests."""
    tests: tuple[CallEdge, ...]
    last_change: Commit | None
    rivals: tuple[Symbol, ...]
    """Other definitions of the name."""
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)


@attrs.frozen
class Overview(Answer, Table):
    """A first look at a file, a folder or a whole source."""

    origin: str
    repos: tuple[str, ...]
    path: str
    files: int
    languages: dict[str, int] = attrs.field(hash=False)
    """Files by language, commonest first."""
    commits: tuple[Commit, ...] = ()
    """The latest few."""
    entries: tuple[Entry, ...] = ()
    """For a folder: what it holds."""
    lines: int | None = None
    """For a file: its length. `symbols` and `imports` are also for files."""
    symbols: tuple[Symbol, ...] = ()
    imports: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)


@attrs.frozen
class Outcome(Value):
    """What one query of a batch gave."""

    query: str
    hits: Results[Hit]
    repeats: int = 0
    """Hits that are not listed because an earlier query gave the same line."""
    error: str | None = None


@attrs.frozen
class Health(Value):
    """The state of a source."""

    origin: str
    backend: str
    ok: bool
    """False if it cannot be searched, or lacks something that it should offer."""
    seconds: float = attrs.field(eq=False)
    """How long the check took."""
    details: dict[str, str] = attrs.field(hash=False)
    """Versions and counts, by name."""
    problems: tuple[str, ...] = ()


@attrs.frozen
class Term(Value):
    """A word of a server's index."""

    text: str
    score: int
    """Higher is better; for a popular term, how often it was searched for."""
    repos: tuple[str, ...]


@attrs.frozen
class Group(Value):
    name: str
    repos: tuple[str, ...]


@attrs.frozen
class Checkout(Value):
    """A folder under version control, on a server."""

    repo: str
    path: str
    kind: str | None
    """Such as `git` or `Mercurial`."""
    remote: str | None
    branch: str | None
    head: str | None
    """The start of a commit's id."""


@attrs.frozen
class Conversation(Answer, Table):
    """The latest question put to a server's own agent, and its answer."""

    origin: str
    name: str
    """What reads it again."""
    state: str
    """`processing`, `completed`, `canceled` or `error`. Any but `completed` has a gap."""
    question: str
    answer: str
    """In Markdown, and written by a model."""
    url: str | None = attrs.field(default=None, eq=False, repr=False)
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)
