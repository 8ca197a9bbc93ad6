"""Part of a repository, on disk or at a commit, for the length of one call."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from functools import cached_property

import attrs

from codeintel.backends.local.repository import Repository
from codeintel.backends.local.ripgrep import Ripgrep, can_match
from codeintel.backends.protocols import Binary, Document, Root
from codeintel.model.code import Hit
from codeintel.model.errors import Error, Unsupported, some
from codeintel.model.progress import report
from codeintel.model.results import Gap, GapKind
from codeintel.query.packed import hits_of
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import compute
lazy from codeintel.query.matcher import Matcher

LARGEST_FILE = 256 * 2**20
_READ_AT_ONCE = 100


@attrs.define
class Tree(ABC):
    repository: Repository
    rev: str | None
    path: str
    """The file or folder that the call is about; empty for all."""
    unreadable: dict[str, str] = attrs.field(factory=dict, init=False)
    notes: list[Gap] = attrs.field(factory=list, init=False)

    @abstractmethod
    async def find(self, path: str) -> str | None:
        """A file's or folder's own path, after symlinks; None if there is no such thing."""

    @abstractmethod
    async def paths(self) -> list[str]:
        """Every file, sorted."""

    @abstractmethod
    async def nominate(self, pattern: Pattern, scope: Scope) -> list[str]:
        """The files that may match, sorted. Where ripgrep can match the pattern, they do."""

    @abstractmethod
    async def read(self, paths: Sequence[str]) -> list[Document | Error]: ...

    @property
    def ripgrep(self) -> Ripgrep | None:
        return None

    @cached_property
    def root(self) -> Root:
        return self.repository.root(self.rev)

    @property
    def label(self) -> str:
        return f"{self.root.repo}/{self.path}".rstrip("/")

    @property
    def gaps(self) -> list[Gap]:
        if not self.unreadable:
            return self.notes
        named = some(f"{path} ({reason})" for path, reason in sorted(self.unreadable.items()))
        return [*self.notes, Gap(GapKind.SKIPPED, self.root.origin, f"Not searched in {self.root.repo}: {named}.")]

    async def matching(self, pattern: Pattern, paths: Sequence[str]) -> list[str]:
        if self.ripgrep and can_match(pattern):
            return await self.ripgrep.among(pattern, paths)
        return [hits[0].path async for hits in self.hits(pattern, paths)]

    async def hits(self, pattern: Pattern, paths: Sequence[str]) -> AsyncGenerator[Sequence[Hit]]:
        """Each matching file's hits, in the order of `paths`."""
        ripgrep = self.ripgrep if can_match(pattern) else None
        async with aclosing(
            ripgrep.hits(pattern, self.root, paths) if ripgrep else self._match_here(pattern, paths)
        ) as files:
            async for hits in files:
                yield hits

    async def _match_here(self, pattern: Pattern, paths: Sequence[str]) -> AsyncGenerator[Sequence[Hit]]:
        matcher = Matcher(pattern)
        slow: list[str] = []

        def match(read: tuple[str, Document | Error]) -> Sequence[Hit] | None:
            """None from the first file that takes too long: the rest would only be as slow."""
            path, document = read
            if isinstance(document, Error):
                if not isinstance(document, Binary):
                    self.unreadable[path] = str(document)
                return []
            try:
                return None if slow else hits_of(document.file, matcher.rows(document.text))
            except TimeoutError:
                slow.append(path)
                return None

        for start in range(0, len(paths), _READ_AT_ONCE):
            batch = paths[start : start + _READ_AT_ONCE]
            found = await compute(match, list(zip(batch, await self.read(batch), strict=True)), "Matching", 1)
            report("Matching", start + len(batch), len(paths))
            for hits in found:
                if hits is None:
                    message = f"The regex took too long in {slow[0]}; the rest of {self.label} was not searched."
                    self.notes.append(Gap(GapKind.TIMEOUT, self.root.origin, message, "Simplify its repeats."))
                    return
                if hits:
                    yield hits


def too_large(path: str, size: int) -> Error | None:
    if size <= LARGEST_FILE:
        return None
    return Unsupported(f"{path!r} is {size >> 20:,} MiB; the most that can be read is {LARGEST_FILE >> 20} MiB.")
