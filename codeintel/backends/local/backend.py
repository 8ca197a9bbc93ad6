"""The protocols, for a folder: each call goes to the repositories that it is about."""

import heapq
import os
from collections import defaultdict
from collections.abc import AsyncGenerator, Collection, Sequence
from contextlib import aclosing
from datetime import datetime
from functools import partial
from itertools import islice

import attrs

from codeintel.backends.authors import Tally
from codeintel.backends.local.repository import Owned, Repository
from codeintel.backends.local.ripgrep import find_ripgrep
from codeintel.backends.local.selection import REPOS_AT_ONCE, Selector, named
from codeintel.backends.local.tree import Tree
from codeintel.backends.notes import Notes
from codeintel.backends.places import only
from codeintel.backends.protocols import (
    DefinitionShape,
    Document,
    Listing,
    Matches,
    Mention,
    Spellings,
    Step,
    Stretch,
    Survey,
    Wants,
    entries_of,
)
from codeintel.model.code import Entry, Excerpt, File, Hit, Located, Repo
from codeintel.model.compiling import GivenCommands
from codeintel.model.errors import ConfigError, Error, QueryError
from codeintel.model.history import Blame, Change, Commit, Contributor, Diff, Ref
from codeintel.model.progress import report
from codeintel.model.reports import Health
from codeintel.model.results import Gap, Results
from codeintel.query.commits import CommitFilter
from codeintel.query.languages import is_code, language_of
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.settings import checked
from codeintel.transport.tasks import compute, each
lazy from codeintel.backends.judging import by_shape
lazy from codeintel.backends.local import lineage
lazy from codeintel.backends.local.given import read_given
lazy from codeintel.backends.local.health import check_health
lazy from codeintel.backends.local.history import Log
lazy from codeintel.backends.local.survey import survey

_FEW_FILES = 8
"""Parsing this many is about as quick as asking which of them may define a name."""


class Local(Notes):
    """A checkout, a plain folder, or a folder of checkouts (`name` or `owner/name`)."""

    is_remote = False

    def __init__(
        self,
        folder: str | os.PathLike[str] = ".",
        *,
        name: str = "local",
        ripgrep: str | bool = True,
        compile_commands: str | os.PathLike[str] | None = None,
        timeout: float = 60,
    ):
        """`ripgrep` is the program's path; or True to look for it; or False to use git grep.

        `compile_commands` is a compile_commands.json, which may be ignored or elsewhere; a relative path starts at
        `folder`. Only its flags are ever shown.

        `timeout` is how many seconds ripgrep or git may do no work before it is ended.
        """
        if not os.path.isdir(os.path.expanduser(folder) or "."):
            raise ConfigError(f"The source {os.fspath(folder)!r} is not a folder.")
        self.folder = os.path.realpath(os.path.expanduser(folder))
        self.name = name
        program = find_ripgrep() if ripgrep is True else os.path.abspath(ripgrep) if ripgrep else None
        self.timeout = checked({"timeout": timeout})["timeout"]
        self._select = Selector(name, self.folder, program, self.timeout)
        self.compile_commands = None
        if compile_commands is not None:
            if not isinstance(compile_commands, str | os.PathLike) or "\0" in os.fspath(compile_commands):
                raise ConfigError("compile_commands must be a path.")
            self.compile_commands = os.path.abspath(os.path.join(self.folder, os.path.expanduser(compile_commands)))

    def __repr__(self) -> str:
        return f"Local({self.folder!r})"

    async def aclose(self) -> None:
        """Nothing outlives a call."""

    async def repos(self, most: int | None) -> Results[Repo]:
        found = await self._select.repositories(None)
        return Results(tuple(Repo(self.name, r.name, r.root(None).url) for r in found[:most]), len(found))

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        async def listing(tree: Tree) -> Listing:
            # It describes the files on disk, and no other revision.
            file, folder = None if tree.rev else self.compile_commands, tree.repository.folder
            given = GivenCommands(file, partial(read_given, file), folder, folder == self.folder) if file else None
            return Listing(tree.root, tree.path, scope.narrow(await tree.paths()), given)

        return await self._select.of_trees(listing, scope)

    async def entries(self, scope: Scope) -> Results[Entry]:
        listings = await self.listings(scope)
        return Results.whole(entries_of(listings, scope), listings.gaps)

    async def locate(self, scope: Scope) -> File:
        trees, gaps = await self._select.trees(scope, may_lack=True)
        self._note(gaps)
        tree = only(trees, scope, lambda tree: tree.label)
        return tree.root.file(tree.path)

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        known = await self._select.repositories(None)
        groups: dict[tuple[Repository, str | None, str], list[File]] = defaultdict(list)
        for file in files:
            if not file.path:
                raise QueryError(f"{file.repo} is a repository's top folder, not a file.")
            [repository] = named(known, file.repo)
            groups[repository, file.rev, repository.mount(file.path) if file.rev else ""].append(file)

        async def read(key: tuple[Repository, str | None, str]) -> dict[File, Document | Error]:
            documents = await (await self._select.tree(*key)).read([file.path for file in groups[key]])
            return dict(zip(groups[key], documents, strict=True))

        found = {file: document for part in await each(read, groups) for file, document in part.items()}
        return [found[file] for file in files]

    async def search(
        self, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants
    ) -> AsyncGenerator[Matches | Gap]:
        async def nominate(tree: Tree) -> tuple[Tree, list[str]]:
            return tree, [p for p in await tree.nominate(pattern, scope) if (tree.root.repo, p) >= (repo, path)]

        repo, _, path = (resume or "").partition("\0")
        trees, gaps = await self._select.trees(scope)
        trees = [tree for tree in trees if tree.root.repo >= repo and wants(tree.root.repo)]
        for start in range(0, len(trees), REPOS_AT_ONCE):
            report("Searching", start, len(trees) if start else None)
            nominated, failed = await self._select.across(nominate, trees[start : start + REPOS_AT_ONCE])
            # Gaps go first too, since a caller whose page is full stops listening.
            for gap in gaps + failed + [gap for tree, _ in nominated for gap in tree.gaps]:
                yield gap
            for tree, paths in nominated:
                async with aclosing(tree.hits(pattern, paths)) as files:
                    async for hits in files:
                        yield Matches(hits, f"{tree.root.repo}\0{hits[0].path}")
                        if not wants(tree.root.repo):
                            break
                for gap in tree.gaps:
                    yield gap

    async def survey(self, words: Sequence[Spellings], scope: Scope) -> Results[Survey]:
        report("Searching")
        return await self._select.of_trees(lambda tree: survey(tree, words, scope), scope)

    async def mentions(self, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
        words = Pattern.any_of(names, case_sensitive=True, word=True)

        async def within(tree: Tree) -> list[Mention]:
            paths = list(filter(is_code, await tree.nominate(words, scope)))
            if not tree.ripgrep:
                return await _mentions_here(tree, words, paths, shape)
            by_language = defaultdict(list)
            for path in paths:
                by_language[language_of(path) or ""].append(path)

            async def definers(language: str) -> list[str]:
                among = by_language[language]
                pattern = shape(language) if len(among) > _FEW_FILES else None
                return await tree.matching(pattern, among) if pattern else among

            defining = {path for part in await each(definers, by_language) for path in part}
            return [Mention(tree.root.file(path), path in defining) for path in paths]

        report("Searching")
        found = await self._select.of_trees(within, scope)
        return Results.whole((mention for part in found for mention in part), found.gaps)

    async def health(self) -> Results[Health]:
        return Results.whole([await check_health(self._select)])

    async def log(self, scope: Scope, wanted: CommitFilter, start: int, stop: int | None) -> Results[Commit]:
        async def first(log: Log) -> tuple[Log, Results[Commit]]:
            return log, await log.first(scope.rev, wanted, stop)

        logs, gaps = await self._select.logs(scope)
        walks, failed = await self._select.across(first, logs)
        merged = heapq.merge(*(commits for _, commits in walks), key=lambda commit: commit.date, reverse=True)
        page = list(islice(merged, start, stop))

        async def with_files(log: Log) -> list[Commit]:
            ids = [commit.id for commit in page if commit.repo == log.owned.repository.name]
            return list((await log.commits(ids)).values())

        full = {(c.repo, c.id): c for part in await each(with_files, [log for log, _ in walks]) for c in part}
        gaps += failed + [gap for _, commits in walks for gap in commits.gaps]
        return Results(tuple(full[commit.repo, commit.id] for commit in page), gaps=gaps)

    async def contributors(self, scope: Scope, wanted: CommitFilter) -> Results[Contributor]:
        people = Tally()

        async def count(log: Log) -> None:
            async for item in log.walk(scope.rev, wanted):
                if isinstance(item, Gap):
                    gaps.append(item)
                else:
                    people.add(item)

        logs, gaps = await self._select.logs(scope)
        _, failed = await self._select.across(count, logs)
        return Results.whole(people.ranked, gaps + failed)

    async def refs(self, scope: Scope) -> Results[Ref]:
        logs, gaps = await self._select.logs(scope)
        found, failed = await self._select.across(Log.refs, logs)
        return Results.whole((ref for part in found for ref in part), gaps + failed)

    async def blame(self, lines: Excerpt, spacing: bool = True) -> Results[Blame]:
        return await Log(await self._owned(lines)).blame(lines, spacing)

    async def diff(self, scope: Scope, base: str) -> Diff:
        async def ends(log: Log) -> tuple[Log, str, str | None]:
            git = log.owned.git
            return log, (await git.resolve(base)).id, scope.rev and (await git.resolve(scope.rev)).id

        found = await self._select.at_commit(ends, scope, base)
        log, old, new = only(found, scope, lambda item: item[0].owned.repository.name)
        diff = await log.diff(old, new)
        return attrs.evolve(diff, gaps=[*diff.gaps, *found.gaps])

    async def show(self, scope: Scope) -> Change:
        async def show(log: Log) -> Change:
            return await log.show(await log.owned.git.resolve(scope.rev or "HEAD"))

        found = await self._select.at_commit(show, scope, scope.rev or "HEAD")
        change = only(found, scope, lambda change: change.commit.repo)
        return attrs.evolve(change, gaps=[*change.gaps, *found.gaps])

    async def stretch(self, scope: Scope, start: str | datetime | None) -> Stretch:
        async def having(log: Log) -> Log:
            await each(log.owned.git.resolve, revs)
            return log

        revs = [rev for rev in (start, scope.rev) if isinstance(rev, str)]
        logs = await self._select.at_commit(having, scope, next(iter(revs), "HEAD"))
        found = await lineage.stretch(only(logs, scope, lambda log: log.owned.repository.name), scope.rev, start)
        return found.with_gaps(logs.gaps)

    async def steps(self, file: File) -> AsyncGenerator[Results[Step]]:
        async with aclosing(lineage.steps(await self._owned(file), file.rev)) as runs:
            async for run in runs:
                yield run

    async def versions(self, files: Sequence[File]) -> list[Document | Error]:
        return await lineage.versions(await self._owned(files[0]), files) if files else []

    async def commits(self, file: File, ids: Sequence[str]) -> Results[Commit]:
        return Results.whole((await Log(await self._owned(file)).commits(ids, cut=())).values())

    async def _owned(self, file: Located) -> Owned:
        [repository] = await self._select.repositories(file.repo)
        return repository.owner(file.path)


async def _mentions_here(tree: Tree, words: Pattern, paths: Sequence[str], shape: DefinitionShape) -> list[Mention]:
    """Our own matcher is slow with a definition's shape, so it gets only the lines that hold a name."""
    judge = by_shape(shape)

    def mention(hits: Sequence[Hit]) -> Mention:
        file = tree.root.file(hits[0].path)
        if any(hit.clipped for hit in hits):
            return Mention(file, True)
        return judge(file, "\n".join(hit.text for hit in hits))

    found = [hits async for hits in tree.hits(words, paths)]
    if len(found) <= _FEW_FILES:
        return [Mention(tree.root.file(hits[0].path), True) for hits in found]
    return await compute(mention, found, "Matching", 1)
