"""Files, and places in them. Lines count from 1, and a range includes both ends."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise

import attrs

from codeintel.model.display import Table, Value
from codeintel.model.results import Answer, Gap, distinct

Home = tuple[str, str]
"""A source's name and a repository's. Two sources may each have a repository of one name."""


@attrs.frozen
class Located(Value):
    """Where a value is. Any such value can be passed back to lead to its own file."""

    origin: str
    """The name of the source."""
    repo: str
    rev: str | None
    """The revision as it was asked for; None for the current files."""
    path: str
    """Relative to the repository, with `/`. A byte that is not UTF-8 is spelled `\\xe9`."""
    url: str | None = attrs.field(eq=False, repr=False)

    @property
    def home(self) -> Home:
        return self.origin, self.repo

    @property
    def where(self) -> tuple[str, str, str | None, str, str | None]:
        """The five fields above, to start another value in the same file."""
        return self.origin, self.repo, self.rev, self.path, self.url


@attrs.frozen
class File(Located):
    """A file of a repository."""


@attrs.frozen
class Entry(Located):
    """A file or folder in a listing."""

    is_dir: bool


@attrs.frozen
class Links(Located):
    """A file's addresses on a server. `url` is its page."""

    download: str


@attrs.frozen
class Repo(Value):
    origin: str
    name: str
    url: str | None = attrs.field(default=None, eq=False, repr=False)


class Kind(StrEnum):
    FILE = "file"
    """The top level of a file, as a caller."""
    MODULE = "module"
    CLASS = "class"
    STRUCT = "struct"
    INTERFACE = "interface"
    ENUM = "enum"
    TYPE = "type"
    FUNCTION = "function"
    METHOD = "method"
    MACRO = "macro"
    CONSTANT = "constant"
    VARIABLE = "variable"
    FIELD = "field"


TYPES = frozenset({Kind.CLASS, Kind.STRUCT, Kind.INTERFACE, Kind.ENUM, Kind.TYPE})
FUNCTIONS = frozenset({Kind.FUNCTION, Kind.METHOD, Kind.MACRO})
VARIABLES = frozenset({Kind.CONSTANT, Kind.VARIABLE, Kind.FIELD})


class Certainty(StrEnum):
    """How sure it is that a use of a name leads to a given definition; surest first."""

    PRECISE = "precise"
    """A compiler's index on a server says so."""
    RESOLVED = "resolved"
    """Scope, an import or the receiver's known type leads there."""
    POSSIBLE = "possible"
    """It can get there, through a base class, an interface or other stated evidence."""
    NAME_ONLY = "name_only"
    """The name matches, and nothing rules it out."""

    @property
    def doubt(self) -> int:
        """A sort key that puts the surest first."""
        return list(Certainty).index(self)


@attrs.frozen
class Symbol(Located):
    """A definition."""

    name: str
    qualname: str
    """Dotted, within its file."""
    kind: Kind
    line: int
    """The line of the name."""
    start_line: int
    """The first line, with decorators and the return type."""
    end_line: int
    signature: str
    is_declaration: bool = False
    """True for a prototype or an overload's signature, whose body is elsewhere."""


@attrs.frozen
class Span:
    """A half-open range of characters (not bytes) in a line; 0 <= start <= end."""

    start: int
    end: int

    def __attrs_post_init__(self) -> None:
        if not 0 <= self.start <= self.end:
            raise ValueError(f"A span needs 0 <= start <= end, got {self!r}.")


@attrs.frozen
class Hit(Located):
    """A line that matched."""

    line: int
    text: str
    """Without its line ending."""
    spans: tuple[Span, ...]
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    clipped: bool = False
    """True if the line was so long that `text` is a piece of it, with `…` at each cut."""
    symbol: Symbol | None = None
    """The definition around the line, where the method parsed the file."""
    certainty: Certainty | None = None
    """For a reference: how sure it is. None for a match of plain text."""


@attrs.frozen
class Count(Located):
    """A file that matched."""

    hits: int
    """How many of its lines did."""


@attrs.frozen
class FileMatch(Located):
    """A file that a query in a server's own syntax matched: by its text, its path or its history."""

    hits: tuple[Hit, ...]
    commits: tuple[str, ...] = ()
    """The commits that matched, each as the server describes it."""


@attrs.frozen
class Excerpt(Located, Answer, Table):
    """Whole lines of a file. An empty file has start 1 and end 0."""

    start: int
    end: int
    text: str
    """The lines, joined by `\\n` whatever the file's line ending."""
    symbol: Symbol | None = None
    """The definition that the lines were chosen to show."""
    hits: tuple[Hit, ...] = ()
    """The lines that matched, or that were asked for and widened."""
    folds: tuple[tuple[int, int], ...] = ()
    """The runs of lines that `fit` took out of the text."""
    gaps: tuple[Gap, ...] = attrs.field(default=(), converter=distinct)

    def numbered(self) -> Iterator[tuple[int, str]]:
        """Each line of the text, after its number."""
        folds = [(0, self.start - 1), *self.folds, (self.end + 1, 0)]
        numbers = (number for (_, last), (first, _) in pairwise(folds) for number in range(last + 1, first))
        return zip(numbers, self.text.split("\n"), strict=False)
