"""What a backend supplies. Everything clever is written once, above these few primitives.

Each takes a batch where it can, because on a server every call is a round trip. Each raises
if it has no answer at all, and reports a partial answer with gaps.
"""

from collections.abc import AsyncGenerator, Callable, Collection, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Protocol, runtime_checkable
from urllib.parse import quote

import attrs

from codeintel.backends.places import only
from codeintel.model.code import Entry, Excerpt, File, Hit, Home, Repo, Symbol
from codeintel.model.compiling import GivenCommands
from codeintel.model.errors import Error, Unsupported
from codeintel.model.history import Blame, Change, Commit, Contributor, Diff, Ref
from codeintel.model.reports import Health
from codeintel.model.results import Gap, Results
from codeintel.model.text import BYTE_ORDER_MARKS, decode, encode_path, split_lines
from codeintel.query.commits import CommitFilter
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope


@attrs.frozen
class Root:
    """A repository at one revision, which turns paths into files."""

    origin: str
    repo: str
    rev: str | None
    url: str | None
    """A file's URL is this, a slash, its path and `query`."""
    query: str = ""

    @property
    def home(self) -> Home:
        return self.origin, self.repo

    def file(self, path: str) -> File:
        url = self.url and f"{self.url}/{quote(encode_path(path))}{self.query}"
        return File(self.origin, self.repo, self.rev, path, url)


@attrs.frozen
class Listing:
    """Files as bare paths, since a listing can be large and few of them are needed as values."""

    root: Root
    folder: str
    """The path that was asked for, without its repository's name."""
    paths: Sequence[str]
    """Sorted."""
    compile_commands: GivenCommands | None = None


def entries_of(listings: Sequence[Listing], scope: Scope) -> list[Entry]:
    """What is directly in a folder; or, for several repositories, each one's part of it."""
    if inner := [listing for listing in listings if listing.folder]:
        apart = len({listing.root.origin for listing in listings}) > 1
        only(inner, scope, lambda each: f"{each.root.origin}/" * apart + f"{each.root.repo}/{each.folder}")
    if len(listings) > 1:
        return [Entry(*each.root.file(each.folder).where, True) for each in listings if each.paths or not each.folder]
    [listing] = listings
    depth = listing.folder.count("/") + 2 if listing.folder else 1
    children = {"/".join(parts[:depth]): len(parts) > depth for parts in (p.split("/") for p in listing.paths)}
    return [Entry(*listing.root.file(path).where, is_dir) for path, is_dir in sorted(children.items())]


@attrs.frozen
class Document:
    file: File
    text: str = attrs.field(repr=False)
    is_utf16: bool = False

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def excerpt(self, start: int, end: int, symbol: Symbol | None = None) -> Excerpt:
        """Those of the lines from `start` to `end` that exist."""
        start, end = max(start, 1), min(end, len(self.lines))
        return Excerpt(*self.file.where, start, end, "\n".join(self.lines[start - 1 : end]), symbol)


class Binary(Unsupported):
    """Binary files are not text, so a search that passes over one has no gap."""


def to_document(file: File, data: bytes) -> Document | Error:
    text = decode(data)
    if "\0" in text:
        return Binary(f"{file.path!r} is a binary file.")
    return Document(file, text, data.startswith(BYTE_ORDER_MARKS))


@attrs.frozen
class Matches:
    """The hits in one file, in line order."""

    hits: Sequence[Hit]
    resume: str
    """Given to `search`, starts it again at this file."""


@attrs.frozen
class Mention:
    """A file that holds a name as a whole word, or that a server could not rule out."""

    file: File
    may_define: bool
    """False only if it is certain that the file defines none of the names."""


@attrs.frozen
class Step:
    """A commit that changed a file."""

    id: str
    parents: tuple[str, ...] | None
    """For each of its parents, the latest step that this holds. None if the source does not know them."""


@attrs.frozen
class Stretch:
    """The commits from one point to another, newest first, and what they come to."""

    diff: Diff
    commits: Sequence[Commit]
    edited: Mapping[str, Mapping[str, Sequence[str]]]
    """By commit: each path that is as in none of its parents, with what it is called in each of them."""
    ends: tuple[Root, Root]
    """The repository at the diff's base, and at the revision that was asked for."""

    def with_gaps(self, gaps: Sequence[Gap]) -> Stretch:
        return attrs.evolve(self, diff=attrs.evolve(self.diff, gaps=[*self.diff.gaps, *gaps]))


def no_history(origin: str) -> Unsupported:
    return Unsupported(f"{origin} has no history; a git checkout has.")


def no_working_tree(origin: str) -> Unsupported:
    return Unsupported(f"{origin} has no uncommitted changes to show. Give a base or a date, or ask a checkout.")


Spellings = frozenset[str]
"""A word as pieces of one line, in lower case. A file holds it if it has any, in any case, even inside a word."""


@attrs.frozen
class Survey:
    """A repository's files, and which of them hold each of some words."""

    listing: Listing
    counts: Sequence[Mapping[str, int]]
    """For each word, about how often each path holds it; 1 from a source that does not count."""


Wants = Callable[[str], bool]
"""Whether a repository's hits are still wanted. Asking before each file saves work, and changes no answer."""

DefinitionShape = Callable[[str], Pattern | None]
"""For a language, a pattern that every line defining one of the names matches; None if there is none."""


@runtime_checkable
class Backend(Protocol):
    """Files and search, which every source has."""

    @property
    def name(self) -> str:
        """The `origin` of its values."""

    @property
    def is_remote(self) -> bool:
        """Whether each file that is read costs a request, and an answer is remembered for a while."""

    async def repos(self, most: int | None) -> Results[Repo]:
        """The first repositories by name, since a server may hold millions. The total is None if it is not known."""

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        """The files in scope, for each repository that has the scope's path.

        Paths that lack the letters `holding`, in any case, may be left out.
        """

    async def entries(self, scope: Scope) -> Results[Entry]:
        """What is directly in the scope's folder."""

    async def locate(self, scope: Scope) -> File:
        """The one file or folder that the scope's path names."""

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        """Each file's text, or what is wrong with it."""

    def search(self, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants) -> AsyncGenerator[Matches | Gap]:
        """Every hit, in an order that stays the same from call to call. Closing it stops the work."""

    async def mentions(self, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
        """The files of code that hold any of the names. `shape` serves a source with no symbol index."""

    async def health(self) -> Results[Health]: ...

    async def aclose(self) -> None: ...


@runtime_checkable
class Surveys(Protocol):
    """A source that can tell which files hold some words without reading or sending their lines."""

    async def survey(self, words: Sequence[Spellings], scope: Scope) -> Results[Survey]: ...


@runtime_checkable
class Precise(Protocol):
    """A compiler's index, which some servers have for some files."""

    async def precise_uses(self, symbol: Symbol) -> Results[Hit]:
        """Every place that the index has for a definition. Raises `Unsupported` if none covers its file."""


@runtime_checkable
class Unordered(Protocol):
    """A source whose hits come in no fixed order, so that `search` must wait for many to sort them."""

    def unordered(self) -> Backend:
        """The same source, whose `search` gives each file as it is found, and cannot be resumed."""


@runtime_checkable
class Refs(Protocol):
    """Branches and tags, which a source may know without their history."""

    async def refs(self, scope: Scope) -> Results[Ref]: ...


@runtime_checkable
class History(Refs, Protocol):
    """Commits, which some sources have."""

    async def log(self, scope: Scope, wanted: CommitFilter, start: int, stop: int | None) -> Results[Commit]:
        """A slice of the commits, newest first. A file is followed through renames."""

    async def blame(self, lines: Excerpt, spacing: bool = True) -> Results[Blame]:
        """`spacing` says whether a change of white space alone counts, if the source gives a choice."""

    async def diff(self, scope: Scope, base: str) -> Diff:
        """From `base` to the scope's revision."""

    async def show(self, scope: Scope) -> Change:
        """The commit at the scope's revision."""

    async def contributors(self, scope: Scope, wanted: CommitFilter) -> Results[Contributor]:
        """Authors, with the most commits first."""


@runtime_checkable
class Stretches(History, Protocol):
    """What led to a revision."""

    async def stretch(self, scope: Scope, start: str | datetime | None) -> Stretch:
        """To the scope's revision, or to the current files with those that are untracked.

        It starts where they parted from the revision `start`, or where they stood at that moment, or at the latest
        commit.
        """


@runtime_checkable
class Lineage(Backend, Stretches, Protocol):
    """The versions of a file. A file names its source, so this is asked of that one alone."""

    def steps(self, file: File) -> AsyncGenerator[Results[Step]]:
        """Runs of the commits that changed a path, back from the file's revision. Closing it stops the work."""

    async def versions(self, files: Sequence[File]) -> list[Document | Error]:
        """As `read`, for the files of one checkout at many commits."""

    async def commits(self, file: File, ids: Sequence[str]) -> Results[Commit]:
        """Some of a file's steps, in full."""


@runtime_checkable
class Noting(Protocol):
    """A source that may answer `locate` or `read` only in part."""

    @property
    def gaps(self) -> Sequence[Gap]:
        """In a view for one call, those of the primitives whose results have no place for any."""

    def for_one_call(self, needs: type = object) -> Backend:
        """A view that remembers who failed. Given a choice, it reads from a source that has the protocol `needs`."""


@runtime_checkable
class Several(Noting, Protocol):
    """A backend that is made of others. Its values keep their `origin`."""

    @property
    def members(self) -> Sequence[Backend]: ...

    @property
    def is_mixed(self) -> bool:
        """Whether its sources hold different code, and are not copies of each other."""


def is_mixed(backend: Backend) -> bool:
    return isinstance(backend, Several) and backend.is_mixed


def leaves(backend: Backend) -> list[Backend]:
    return [leaf for each in backend.members for leaf in leaves(each)] if isinstance(backend, Several) else [backend]
