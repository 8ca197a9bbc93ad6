"""Commits, and what they changed."""

from datetime import datetime
from enum import StrEnum

import attrs

from codeintel.model.code import Located
from codeintel.model.display import Table, Value
from codeintel.model.results import Answer, Gap, distinct


@attrs.frozen
class Commit(Value):
    origin: str
    repo: str
    id: str
    author: str
    email: str
    date: datetime
    """When it was authored, in the author's time zone if the source knows it."""
    message: str
    parents: tuple[str, ...] | None = ()
    """None if the source does not know them."""
    files: tuple[str, ...] = ()
    """Every path that it changed, as named then. A merge is compared with its first parent."""

    @property
    def subject(self) -> str:
        """The first paragraph of the message, on one line."""
        return " ".join(self.message.partition("\n\n")[0].split())


@attrs.frozen
class Blame(Located):
    """A run of lines that one commit changed last."""

    start: int
    end: int
    text: str
    commit: Commit | None
    """None for lines that are not committed, or are older than a shallow clone."""
    uncommitted: bool = False


@attrs.frozen
class Contributor(Value):
    origin: str
    name: str
    email: str
    """From their latest commit."""
    commits: int
    first: datetime
    last: datetime


@attrs.frozen
class Activity(Value):
    """One person's commits to a repository."""

    origin: str
    repo: str
    commits: int
    last: datetime


class RefKind(StrEnum):
    BRANCH = "branch"
    TAG = "tag"


@attrs.frozen
class Ref(Value):
    origin: str
    repo: str
    name: str
    kind: RefKind
    commit: str


@attrs.frozen
class Hunk(Value):
    """One `@@` block of a unified diff."""

    old_start: int
    old_lines: int
    new_start: int
    new_lines: int
    lines: tuple[str, ...]
    """Each starts with a space, `+` or `-`, and has no line ending."""
    heading: str = ""
    """The nearest line above that starts like a definition."""


class Status(StrEnum):
    ADDED = "added"
    DELETED = "deleted"
    MODIFIED = "modified"
    RENAMED = "renamed"


@attrs.frozen
class FileDiff(Value):
    path: str
    old_path: str | None
    """None if the file was added."""
    status: Status
    added: int
    removed: int
    hunks: tuple[Hunk, ...]
    binary: bool = False


@attrs.frozen
class Diff(Answer, Table):
    origin: str
    repo: str
    base: str | None
    """A commit id; None before the first commit."""
    head: str | None
    """A commit id; None for the working tree."""
    files: tuple[FileDiff, ...] = ()
    unified: str = attrs.field(default="", repr=False)
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)


@attrs.frozen
class Change(Answer, Table):
    """A commit, with its diff from its first parent."""

    commit: Commit
    diff: Diff
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)
