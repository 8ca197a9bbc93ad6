"""What one call has fetched, and the loop that fetches more in batches.

Resolving a name is plain blocking code. When it needs something that is not here yet, it raises
`Wanted`. `settle` gathers what all the jobs want, fetches that in one round, and runs them again.
So a server sees one round trip for each step of depth, however many names are being resolved.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial
from itertools import batched
from typing import Any

import attrs

from codeintel.analysis.project import Index
from codeintel.analysis.source import Defined, Source
from codeintel.backends.protocols import Backend, Listing, Mention, Noting, Root, Several, is_mixed
from codeintel.model.code import File, Home
from codeintel.model.errors import AuthError, Error, NotFound, Unavailable, Unfound, counted, some
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query import regexes
from codeintel.query.categories import is_aside
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.syntax.languages import rules_for, rules_named
from codeintel.transport.tasks import both, compute, each

MOST_FILES = 2000
"""How many files one search for names may lead us to parse."""
_FEW_FILES = 30
_NAMES_AT_ONCE = 200


class Wanted(Exception):
    """Files to read, names to find the definitions of, repositories to list, and words to search for."""

    def __init__(
        self,
        files: Iterable[File] = (),
        names: Iterable[str] = (),
        repos: Iterable[Home] = (),
        words: Iterable[str] = (),
    ) -> None:
        self.files, self.names, self.repos, self.words = set(files), set(names), set(repos), set(words)

    @classmethod
    def all(cls, wants: Sequence[Wanted]) -> Wanted:
        return cls(
            (file for want in wants for file in want.files),
            (name for want in wants for name in want.names),
            (repo for want in wants for repo in want.repos),
            (word for want in wants for word in want.words),
        )


def for_all[A, B](job: Callable[[A], B], items: Iterable[A]) -> list[B]:
    """Like `map`, but raises what all the items want and not just the first."""
    results: list[B] = []
    wants: list[Wanted] = []
    for item in items:
        try:
            results.append(job(item))
        except Wanted as wanted:
            wants.append(wanted.with_traceback(None))
    if wants:
        raise Wanted.all(wants)
    return results


class Workspace:
    def __init__(self, backend: Backend, scope: Scope, needs: type = object) -> None:
        self.is_of_several = isinstance(backend, Several)
        self.backend = backend.for_one_call(needs) if isinstance(backend, Noting) else backend
        self.scope = Scope(scope.repo, scope.rev, origin=scope.origin)
        """Names are looked up in all of it, however the results are narrowed."""
        self.notes: list[Gap] = []
        self.known: dict[Hashable, Any] = {}
        """What the jobs have worked out, for each other to use."""
        self._sources: dict[File, Source | Error] = {}
        self._indexes: dict[Home, Index] = {}
        self._mentions: dict[str, Sequence[Mention]] = {}
        self._searching: dict[tuple[str, ...], asyncio.Lock] = defaultdict(asyncio.Lock)
        """So that tasks which want the same search wait for one."""
        self._definers: dict[str, Sequence[Source]] = {}
        self._definitions: dict[tuple[str, str], list[Defined]] = {}

    # For jobs, which run off the event loop.

    def source(self, repo: Home, path: str) -> Source | None:
        return next(iter(self.sources(repo, [path])), None)

    def sources(self, repo: Home, paths: Iterable[str]) -> list[Source]:
        files = [self.file(repo, path) for path in paths]
        if missing := [file for file in files if file not in self._sources]:
            raise Wanted(files=missing)
        return [source for file in files if isinstance(source := self._sources[file], Source)]

    def project(self, repo: Home) -> Index:
        if repo not in self._indexes:
            raise Wanted(repos=[repo])
        return self._indexes[repo]

    def defining(self, name: str, beside: str = "") -> list[Defined]:
        """Every definition of a name, in the files that hold the text `beside`."""
        if name not in self._definers:
            raise Wanted(names=[name])
        if (name, beside) not in self._definitions:
            sources = (source for source in self._definers[name] if beside in source.document.text)
            self._definitions[name, beside] = [found for source in sources for found in source.named(name)]
        return self._definitions[name, beside]

    def defining_in(self, name: str, repo: Home, keeps: Callable[[str], bool]) -> list[Defined]:
        """Those in some of a repository's files, which are the only ones that are read."""
        if name not in self._mentions:
            raise Wanted(words=[name])
        files = (mention.file for mention in self._mentions[name] if mention.may_define)
        sources = self.sources(repo, [file.path for file in files if file.home == repo and keeps(file.path)])
        return [found for source in sources for found in source.named(name)]

    def is_rare(self, name: str) -> bool:
        """Whether a name is already known to be in few files."""
        return name in self._mentions and len(self._mentions[name]) <= _FEW_FILES

    def file(self, repo: Home, path: str) -> File:
        return File(*repo, self.scope.rev, path, None)

    # For the event loop.

    async def settle[A, B](self, job: Callable[[A], B], items: Sequence[A], doing: str = "Resolving") -> list[B]:
        def attempt(index: int) -> tuple[B] | Wanted:
            try:
                return (job(items[index]),)
            except Wanted as wanted:
                return wanted.with_traceback(None)

        results: dict[int, B] = {}
        while pending := [index for index in range(len(items)) if index not in results]:
            outcomes = dict(zip(pending, await compute(attempt, pending, doing), strict=True))
            results |= {index: outcome[0] for index, outcome in outcomes.items() if isinstance(outcome, tuple)}
            wants = Wanted.all([outcome for outcome in outcomes.values() if isinstance(outcome, Wanted)])
            await both(both(self.load(wants.files), self.index(wants.repos)), self._look_up(wants))
        return [results[index] for index in range(len(items))]

    async def _look_up(self, wants: Wanted) -> None:
        await both(self.mentions(wants.words - wants.names), self.find_definers(wants.names))

    async def load(self, files: Collection[File]) -> list[Source]:
        """Those of the files that can be read."""
        if missing := sorted({file for file in files if file not in self._sources}, key=_order):
            for file, document in zip(missing, await self.backend.read(missing), strict=True):
                self._sources.setdefault(file, document if isinstance(document, Error) else Source(document))
        return [source for file in files if isinstance(source := self._sources[file], Source)]

    async def load_with_listings(self, files: Collection[File]) -> list[Source]:
        """The same, and in the same round what following their imports will need."""
        loaded, _ = await both(self.load(files), self.index({file.home for file in files}))
        return loaded

    async def locate_with_listing(self, scope: Scope) -> File:
        """Where a path is. If the scope says whose listing will be needed, that is fetched meanwhile."""
        likely = [(self.backend.name, scope.repo)] if scope.repo and not self.is_of_several else []
        file, _ = await both(self.backend.locate(scope), self.index(likely))
        return file

    async def locate(self, path: str) -> File:
        return await self.backend.locate(attrs.evolve(self.scope, path=path))

    async def open(self, file: File) -> Source:
        """A file that the user named, so that a failure is an error."""
        await self.load([file])
        source = self._sources[file]
        if isinstance(source, Error):
            raise source
        return source

    async def index(self, repos: Iterable[Home]) -> None:
        async def one(repo: Home) -> None:
            try:
                listings = await self.backend.listings(Scope(repo[1], self.scope.rev, origin=repo[0]))
            except Unavailable as error:
                if not is_mixed(self.backend):
                    raise
                # It failed in the middle of the call, and the other sources' part of the answer still stands.
                gap = Gap(GapKind.UNAVAILABLE, repo[0], f"Imports in {repo[1]} were not followed: {error}")
                listings = Results.whole([Listing(Root(*repo, self.scope.rev, None), "", ())], [gap])
            self.notes += listings.gaps
            self._indexes[repo] = Index(listings[0], partial(self._texts, repo), self.notes)

        await each(one, sorted({*repos} - self._indexes.keys()))

    async def mentions(self, names: Collection[str]) -> list[Mention]:
        """The files that hold any of the names, and perhaps some that hold a name asked for with them."""

        async def search(batch: tuple[str, ...]) -> None:
            async with self._searching[batch]:
                if not self._mentions.keys() >= {*batch}:
                    found = await self.backend.mentions(batch, self.scope, partial(_definition_shape, batch))
                    self.notes += found.gaps
                    self._mentions |= dict.fromkeys(batch, found)

        new = sorted({*names} - self._mentions.keys())
        await each(search, batched(new, _NAMES_AT_ONCE, strict=False))
        batches = {id(found): found for name in sorted(names) if (found := self._mentions[name])}
        return list(dict.fromkeys(mention for found in batches.values() for mention in found))

    async def anticipate(self, names: Collection[str]) -> None:
        """Fetch together what a question about the users of some names would otherwise ask for in turn."""

        async def users() -> None:
            found = await self.mentions(names)
            await self.load([mention.file for mention in found] if len(found) <= _FEW_FILES else [])

        async def only_repository() -> None:
            repos = [self.scope.repo] if self.scope.repo else [repo.name for repo in await self.backend.repos(2)]
            await self.index([(self.backend.name, repo) for repo in repos] if len(repos) == 1 else [])

        # Which of several sources to ask may depend on where the definition is found.
        if not self.is_of_several:
            await both(users(), only_repository())

    async def find_definers(self, names: Collection[str], *, in_any_language: bool = False, beside: str = "") -> None:
        """Read the files that may define the names, and parse those that hold the text `beside`."""
        if new := sorted({*names} - self._definers.keys()):
            files = [mention.file for mention in await self.mentions(new) if mention.may_define]
            files = [file for file in files if in_any_language or rules_for(file.path)]
            sources = await self.load(self.within_bound(files, f"may define {some(new)}"))
            self._definers |= dict.fromkeys(new, sources)
        holding = (s for s in {s: None for name in names for s in self._definers[name]} if beside in s.document.text)
        await compute(lambda source: source.holds(names) and source.try_parse(), list(holding), "Parsing")

    def within_bound(self, files: Iterable[File], that: str, most: int = MOST_FILES, remedy: str = "") -> list[File]:
        """The files, or a gap and those that matter most: in the given order, the project's own source first."""
        ranked = list(dict.fromkeys(files))
        if len(ranked) <= most:
            return ranked
        ranked.sort(key=lambda file: is_aside(file.path))
        left = [file.path for file in ranked[most:]]
        message = f"{len(ranked):,} files {that}; {len(left):,} of them were not read: {some(left)}."
        self.notes.append(Gap(GapKind.LIMIT, self.backend.name, message, remedy or "Narrow the question."))
        return ranked[:most]

    def note_damage(self, source: Source, line: int | None = None) -> None:
        """Say so if a line, or any part of a file, lies in code that the parser could not follow."""
        damage = [(start, end) for start, end in source.parsed.damage if line is None or start <= line <= end]
        if damage:
            lines = some(f"{start}-{end}" for start, end in damage)
            message = f"{source.file.path} was parsed only in part: definitions in lines {lines} may be missing."
            self.notes.append(Gap(GapKind.SKIPPED, self.backend.name, message))

    def note_hiding_places(self, name: str) -> None:
        """Say where a definition that was not found may lie."""
        for source in self._definers[name]:
            if name in source.document.text and source.try_parse() and source.parsed.damage:
                for number, line in enumerate(source.document.lines, 1):
                    if name in line:
                        self.note_damage(source, number)

    @property
    def gaps(self) -> list[Gap]:
        """What was noted, and each file that was needed but could not be read or parsed."""
        skipped = defaultdict(list)
        for file in sorted(self._sources, key=_order):
            source = self._sources[file]
            if isinstance(source, Source) and source.problem:
                skipped[f"not parsed, since {source.problem}"].append(file.path)
            elif isinstance(source, Unfound) or not isinstance(source, Source | NotFound):
                skipped["not read"].append(f"{file.path} ({source})")
        noted = [*(self.backend.gaps if isinstance(self.backend, Noting) else ()), *self.notes]
        return noted + [
            Gap(GapKind.SKIPPED, self.backend.name, f"{counted(len(paths), 'file')} {why}: {some(paths, 5)}.")
            for why, paths in skipped.items()
        ]

    def not_found(self, message: str) -> Error:
        """The error for what was not found, with the gaps. It is the source's, if a failure may have hidden it."""
        message = " ".join([message, *dict.fromkeys(gap.message for gap in self.gaps)])
        for kind in (AuthError, Unavailable):
            if any(isinstance(source, kind) for source in self._sources.values()):
                return kind(message)
        has_failed = any(gap.kind in (GapKind.UNAVAILABLE, GapKind.TIMEOUT) for gap in self.gaps)
        return (Unfound if has_failed else NotFound)(message)

    def _texts(self, repo: Home, paths: Sequence[str]) -> list[str]:
        sources = for_all(partial(self.source, repo), paths)
        return [source.document.text if source else "" for source in sources]


def _order(file: File) -> tuple[Home, str]:
    return file.home, file.path


def _definition_shape(names: Iterable[str], language: str) -> Pattern | None:
    rules = rules_named(language)
    words = list(names)
    if rules is None or not all(word.isidentifier() for word in words):
        return None
    tree = regexes.parse(rules.defining.replace("NAME", rf"(?:{'|'.join(words)})\b"))
    return Pattern(tree, case_sensitive=True)
