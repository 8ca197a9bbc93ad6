"""The questions. Parameters, defaults and help are written here once; the adapters follow from them."""

from collections.abc import Mapping, Sequence
from types import TracebackType
from typing import Annotated, Any, Literal, Protocol, Self

import attrs

from codeintel import options as o
from codeintel.analysis.aiming import Aim, id_of
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.search import Stream
from codeintel.analysis.shaping import Sieve
from codeintel.backends.protocols import Backend, History, Refs, Stretches, Unordered, is_mixed, no_history
from codeintel.model.changes import Changes, Impact
from codeintel.model.code import Count, Entry, Excerpt, File, Hit, Located, Repo, Symbol
from codeintel.model.compiling import CompileInfo
from codeintel.model.errors import ConfigError, QueryError
from codeintel.model.findings import Findings
from codeintel.model.graphs import CallGraph, DependencyMap, FolderMap
from codeintel.model.hierarchy import Hierarchy
from codeintel.model.history import Blame, Change, Commit, Contributor, Diff, Ref
from codeintel.model.reports import Health, Outcome, Overview, SymbolContext
from codeintel.model.results import Results
from codeintel.query.categories import Skipper
from codeintel.query.commits import CommitFilter
from codeintel.query.paging import Page, check_limit
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope, as_tuple
from codeintel.transport.patience import as_calls
lazy from codeintel.analysis import (
    browsing,
    calls,
    changes,
    compiling,
    context,
    dependencies,
    explore,
    folders,
    inheritance,
    paths,
    precision,
    reading,
    search,
    symbols,
)
lazy from codeintel.analysis.names import Name
lazy from codeintel.analysis.workspace import Workspace


class Reviewer(Protocol):
    """A second stage for `explore`, such as a language model."""

    async def review(
        self, code: Client, question: str, found: Findings, filters: Mapping[str, Any], limit: int | None, answer: bool
    ) -> Findings:
        """`filters` are the question's own, as keywords of `search`. Nothing outside them may be read or cited."""


def no_model() -> ConfigError:
    return ConfigError("A written answer needs a model: add one to [models] in the config file.")


@as_calls
class Client:
    """Answers questions about a source of code. Get one from `codeintel.connect`."""

    def __init__(self, backend: Backend, reviewer: Reviewer | None = None) -> None:
        self.backend = backend
        self._aim = Aim(backend)
        self._reviewer = reviewer

    def __repr__(self) -> str:
        return f"Client({self.backend!r})"

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.backend.aclose()

    @property
    def is_mixed(self) -> bool:
        """Whether it has several sources of different code, so that a path is best printed with its source's name."""
        return is_mixed(self.backend)

    # Text

    async def search(
        self,
        text: o.Text,
        *,
        regex: o.Regex = False,
        case_sensitive: o.CaseSensitive = False,
        word: o.Word = False,
        context: o.Context = 0,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        repo_contains: o.RepoContains = None,
        path_contains: o.PathContains = None,
        hits_per_file: o.HitsPerFile = None,
        files_per_repo: o.FilesPerRepo = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Results[Hit]:
        """Find lines that hold some text."""
        pattern = Pattern.of(text, regex=regex, case_sensitive=case_sensitive, word=word, context=context)
        scope = Scope.of(repo, rev, path, language, glob, path_contains)
        sieve = Sieve(self.backend, Skipper(skip), repo_contains, hits_per_file, files_per_repo)
        page = Page.of(limit, cursor, attrs.evolve(pattern, context=0), scope, sieve.question)
        return await search.search(pattern, scope, sieve, page)

    async def count(
        self,
        text: o.Text,
        *,
        regex: o.Regex = False,
        case_sensitive: o.CaseSensitive = False,
        word: o.Word = False,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        repo_contains: o.RepoContains = None,
        path_contains: o.PathContains = None,
        files_per_repo: o.FilesPerRepo = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Results[Count]:
        """Count the lines that hold some text, in each file. The limit counts files."""
        pattern = Pattern.of(text, regex=regex, case_sensitive=case_sensitive, word=word)
        scope = Scope.of(repo, rev, path, language, glob, path_contains)
        sieve = Sieve(self.backend, Skipper(skip), repo_contains, files_per_repo=files_per_repo, counting=True)
        return await search.count(pattern, scope, sieve, Page.of(limit, cursor, pattern, scope, sieve.question))

    def stream(
        self,
        text: o.Text,
        *,
        regex: o.Regex = False,
        case_sensitive: o.CaseSensitive = False,
        word: o.Word = False,
        context: o.Context = 0,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
    ) -> Stream:
        """Give every line that holds some text, as it is found."""
        pattern = Pattern.of(text, regex=regex, case_sensitive=case_sensitive, word=word, context=context)
        backend = self.backend.unordered() if isinstance(self.backend, Unordered) else self.backend
        return Stream(backend, pattern, Scope.of(repo, rev, path, language, glob), Skipper(skip))

    async def search_and_read(
        self,
        text: o.Text,
        *,
        regex: o.Regex = False,
        case_sensitive: o.CaseSensitive = False,
        word: o.Word = False,
        context: o.Context = 5,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        limit: o.Limit = 10,
        cursor: o.Cursor = None,
    ) -> Results[Excerpt]:
        """Find some text, and read the definition round each hit.

        A hit outside any definition, or in a long one, gets `context` lines. The limit counts hits.
        """
        pattern = Pattern.of(text, regex=regex, case_sensitive=case_sensitive, word=word, context=context)
        scope, sieve = Scope.of(repo, rev, path, language, glob), Sieve(self.backend, Skipper(skip))
        bare = attrs.evolve(pattern, context=0)
        hits = await search.search(bare, scope, sieve, Page.of(limit, cursor, bare, scope, sieve.question))
        return await search.read_round(Workspace(self.backend, scope), hits, context)

    async def batch_search(
        self,
        queries: Annotated[Sequence[str], "The texts to find."],
        *,
        regex: o.Regex = False,
        case_sensitive: o.CaseSensitive = False,
        word: o.Word = False,
        context: o.Context = 0,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        limit: Annotated[int | None, "The most to give for each query."] = 20,
    ) -> Results[Outcome]:
        """Run several searches at once.

        A line is listed under the first query that finds it. One bad query does not fail the others.
        """

        async def ask(text: str) -> Results[Hit]:
            return await self.search(
                text,
                regex=regex,
                case_sensitive=case_sensitive,
                word=word,
                context=context,
                repo=repo,
                rev=rev,
                path=path,
                language=language,
                glob=glob,
                skip=skip,
                limit=limit,
            )

        return await search.batch(self.backend.name, as_tuple(queries), ask)

    async def explore(
        self,
        question: Annotated[str, "A question in plain words. Names, quoted text, paths and stack traces help."],
        *,
        answer: Annotated[bool, "Also have the configured model write a short answer, with citations."] = False,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        limit: o.Limit = 10,
    ) -> Findings:
        """Find the code that answers a question, best first, each place with its reason and confidence."""
        check_limit(limit)
        if answer and not self._reviewer:
            raise no_model()
        scope = Scope.of(repo, rev, path, language, glob)
        found = await explore.explore(self.backend, question, scope, Skipper(skip), limit)
        if not self._reviewer:
            return found
        filters = {"repo": repo, "rev": rev, "path": path, "language": language, "glob": glob, "skip": skip}
        return await self._reviewer.review(self, question, found, filters, limit, answer)

    # Files

    async def repos(self, *, limit: o.Limit = None, cursor: o.Cursor = None) -> Results[Repo]:
        """List the repositories."""
        page = Page.of(limit, cursor, "repos")
        found = await self.backend.repos(page.stop)
        return page.results(found[page.start :], found.total, self.backend.name, found.gaps)

    async def find_files(
        self,
        pattern: Annotated[str, "Part of a path, in any letter case; or a glob."],
        *,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Results[File]:
        """Find files by their paths."""
        scope, skipper = Scope.of(repo, rev, path, language, glob), Skipper(skip)
        page = Page.of(limit, cursor, pattern, scope, skipper.categories)
        return await browsing.find_files(self.backend, pattern, scope, skipper, page)

    async def ls(self, path: o.AnyPath = None, *, repo: o.Repo = None, rev: o.Rev = None) -> Results[Entry]:
        """List what a folder holds."""
        return await self.backend.entries(self._aim.at_path(path, repo, rev))

    async def read(
        self,
        path: o.Lines,
        *,
        start: o.Start = None,
        end: o.End = None,
        expand: Annotated[bool, "Widen the lines to the definition round them."] = False,
        repo: o.Repo = None,
        rev: o.Rev = None,
    ) -> Excerpt:
        """Read a file, some of its lines, or a definition."""
        path, workspace = self._aim.at_code(path, repo, rev)
        return await reading.read(workspace, path, start, end, expand=expand)

    async def overview(self, path: o.AnyPath = None, *, repo: o.Repo = None, rev: o.Rev = None) -> Overview:
        """Take a first look at a file, a folder or the whole source."""
        scope = self._aim.at_path(path, repo, rev)
        return await browsing.overview(Workspace(self.backend, scope), scope)

    async def guidance(self, path: o.AnyPath = None, *, repo: o.Repo = None, rev: o.Rev = None) -> Results[Excerpt]:
        """Read the AGENTS.md and CLAUDE.md files that apply to a path, nearest first."""
        scope = self._aim.at_path(path, repo, rev)
        return await browsing.guidance(Workspace(self.backend, scope), scope)

    async def compile_info(self, path: o.FilePath, *, repo: o.Repo = None, rev: o.Rev = None) -> Results[CompileInfo]:
        """Show how a C or C++ file is compiled, by compile_commands.json."""
        scope = self._aim.at_path(path, repo, rev)
        return await compiling.compile_info(Workspace(self.backend, scope), scope)

    # Symbols

    async def outline(
        self,
        path: o.FilePath,
        *,
        variables: Annotated[bool, "Also list constants, variables and fields."] = False,
        repo: o.Repo = None,
        rev: o.Rev = None,
    ) -> Results[Symbol]:
        """List a file's types and functions; or, if it has none, its variables."""
        scope = self._aim.at_path(path, repo, rev)
        return await symbols.outline(Workspace(self.backend, scope), Name(path=scope.path), variables=variables)

    async def definitions(
        self,
        name: o.Name,
        *,
        defined_in: o.DefinedIn = None,
        used_at: o.UsedAt = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Results[Symbol]:
        """Find where a name is defined. Prototypes are given only if there is no body."""
        scope = Scope.of(repo, rev, path, language, glob)
        asked, workspace, narrowing = await self._aim.at_name(name, defined_in, used_at, scope, skip)
        page = Page.of(limit, cursor, "definitions", asked, scope, narrowing.skipper.categories)
        found = await symbols.definitions(workspace, asked, narrowing)
        return page.cut(found, self.backend.name, workspace.gaps + narrowing.gaps)

    async def references(
        self,
        name: o.Name,
        *,
        defined_in: o.DefinedIn = None,
        used_at: o.UsedAt = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Results[Hit]:
        """Find where a name is used in code, each with its certainty. Comments, strings and imports are left out."""
        scope = Scope.of(repo, rev, path, language, glob)
        asked, workspace, narrowing = await self._aim.at_name(name, defined_in, used_at, scope, skip)
        page = Page.of(limit, cursor, "references", asked, scope, narrowing.skipper.categories)
        found = await precision.references(workspace, asked, narrowing)
        return page.cut(found, self.backend.name, workspace.gaps + narrowing.gaps)

    async def symbol_context(
        self,
        name: o.Name,
        *,
        defined_in: o.DefinedIn = None,
        used_at: o.UsedAt = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
    ) -> SymbolContext:
        """Give a definition's source, declaration, constants, callers, tests and last change.

        Of several definitions it takes the likeliest, and lists the others as rivals. The filters narrow the callers.
        """
        scope = Scope.of(repo, rev, path, language, glob)
        asked, workspace, narrowing = await self._aim.at_name(name, defined_in, used_at, scope, skip)
        return await context.symbol_context(workspace, asked, narrowing)

    async def call_graph(
        self,
        name: o.Name,
        *,
        direction: Annotated[Literal["callers", "callees", "both"], "Which way to go."] = "callers",
        depth: Annotated[int | None, "How many steps to follow: by default 1, or up to 10 with to."] = None,
        to: Annotated[str | Located | None, "Give the shortest paths of calls from the name to this one."] = None,
        defined_in: o.DefinedIn = None,
        used_at: o.UsedAt = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
        limit: Annotated[int | None, "The most edges to give; with to, the most paths, by default 5."] = None,
    ) -> CallGraph:
        """Find who calls a function, what it calls, or how it reaches another, with how sure each edge is."""
        depth = depth if depth is not None else paths.DEPTH if to else 1
        calls.check_walk(direction, ("callers", "callees", "both"), depth)
        check_limit(limit)
        scope = Scope.of(repo, rev, path, language, glob)
        # Both ends are read at one revision, which either may bring.
        if isinstance(to, Located) and to.rev and not rev and not isinstance(used_at or name, Located):
            scope = attrs.evolve(scope, repo=to.repo, rev=to.rev)
        asked, workspace, narrowing = await self._aim.at_name(name, defined_in, used_at, scope, skip)
        if to is None:
            return await calls.call_graph(workspace, asked, direction, depth, narrowing, limit)
        if isinstance(to, Located):
            to = attrs.evolve(to, rev=workspace.scope.rev, path=self._aim.at_path(to, repo, rev).path)
        return await paths.call_paths(workspace, asked, Name.of(to), depth, narrowing, limit or paths.LISTED)

    async def hierarchy(
        self,
        name: o.Name,
        *,
        direction: Annotated[Literal["subtypes", "supertypes", "both"], "Which way to go."] = "subtypes",
        depth: o.Depth = calls.DEEPEST,
        defined_in: o.DefinedIn = None,
        used_at: o.UsedAt = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
        path: o.Under = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
    ) -> Hierarchy:
        """Find a type's subclasses and implementations, or a method's overrides; or what it extends or overrides."""
        calls.check_walk(direction, ("subtypes", "supertypes", "both"), depth)
        scope = Scope.of(repo, rev, path, language, glob)
        asked, workspace, narrowing = await self._aim.at_name(name, defined_in, used_at, scope, skip)
        return await inheritance.hierarchy(workspace, asked, direction, depth, narrowing)

    async def dependency_map(
        self,
        path: Annotated[str | Located, "A file or folder."],
        *,
        direction: Annotated[Literal["uses", "used_by", "both"], "Which way to go."] = "uses",
        depth: o.Depth = 1,
        repo: o.Repo = None,
        rev: o.Rev = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
    ) -> DependencyMap:
        """Find which files a file imports, or which import it."""
        calls.check_walk(direction, ("uses", "used_by", "both"), depth)
        scope = self._aim.at_path(path, repo, rev)
        narrowing = await Narrowing.of(self.backend, Scope.of(language=language, glob=glob), Skipper(skip))
        return await dependencies.dependency_map(Workspace(self.backend, scope), scope, direction, depth, narrowing)

    async def folder_map(
        self,
        path: o.AnyPath = None,
        *,
        levels: Annotated[int | None, "Count a deeper folder as the one this many levels below the top."] = None,
        direction: Annotated[Literal["uses", "used_by", "both"], "Which way to go."] = "uses",
        depth: o.Depth = 1,
        repo: o.Repo = None,
        rev: o.Rev = None,
        language: o.Language = None,
        glob: o.Glob = None,
        skip: o.Skip = None,
    ) -> FolderMap:
        """Roll a dependency map up by folder, with the number of imports behind each edge."""
        folders.check_levels(levels)
        found = await self.dependency_map(
            path or "", direction=direction, depth=depth, repo=repo, rev=rev, language=language, glob=glob, skip=skip
        )
        return folders.rolled_up(found, levels)

    # History

    async def history(
        self,
        path: o.AnyPath = None,
        *,
        message: Annotated[str | None, "Only commits whose message holds this text."] = None,
        author: Annotated[str | None, "Only commits whose author's name or address holds this text."] = None,
        changed: Annotated[str | None, "Only commits that add or remove a line with this text."] = None,
        since: o.Since = None,
        until: o.Until = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Annotated[Results[Commit], History]:
        """List commits, newest first. A file is followed through renames."""
        scope, wanted = self._aim.at_path(path, repo, rev), CommitFilter.of(message, author, changed, since, until)
        page = Page.of(limit, cursor, scope, message, author, changed, since, until)
        # One more than the page holds tells whether there is another.
        found = await self._history.log(scope, wanted, page.start, page.stop and page.stop + 1)
        total = None if limit and len(found) > limit else page.start + len(found)
        return page.results(found[:limit], total, self.backend.name, found.gaps)

    async def blame(
        self,
        path: o.Lines,
        *,
        start: o.Start = None,
        end: o.End = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
    ) -> Annotated[Results[Blame], History]:
        """Give the commit that last changed each run of lines."""
        path, workspace = self._aim.at_code(path, repo, rev, History)
        return await reading.blame(workspace, self._history, path, start, end)

    async def diff(
        self,
        base: Annotated[str | Commit, "The older revision."] = "HEAD",
        head: Annotated[str | Commit | None, "The newer one; by default, the tracked files as they are now."] = None,
        *,
        path: o.Under = None,
        repo: o.Repo = None,
    ) -> Annotated[Diff, History]:
        """Compare two revisions."""
        scope = self._aim.at_home_of(head, Scope.of(repo, None if head is None else id_of(head), path))
        return await self._history.diff(self._aim.at_home_of(base, scope), id_of(base))

    async def show(
        self,
        rev: Annotated[str | Commit, "The commit."] = "HEAD",
        *,
        path: o.Under = None,
        repo: o.Repo = None,
    ) -> Annotated[Change, History]:
        """Give one commit, and what it changed."""
        return await self._history.show(self._aim.at_home_of(rev, Scope.of(repo, id_of(rev), path)))

    async def what_changed(
        self,
        path: o.AnyPath = None,
        *,
        since: o.Since = None,
        base: o.Base = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
    ) -> Annotated[Changes, Stretches]:
        """List the commits and definitions that changed since a date or a base; by default, the uncommitted.

        Given only a revision, the change is that one commit.
        """
        if since is not None and base is not None:
            raise QueryError("Give either since or base.")
        start = CommitFilter.of(since=since).since if base is None else id_of(base)
        return await changes.what_changed(
            self.backend, self._aim.at_home_of(base, self._aim.at_path(path, repo, rev)), start
        )

    async def symbol_history(
        self,
        name: o.Name,
        *,
        defined_in: o.DefinedIn = None,
        used_at: o.UsedAt = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Annotated[Results[Change], Stretches]:
        """List the commits that shaped a definition, newest first, each with its part of the diff.

        It is followed through renames, and from file to file.
        """
        asked, workspace, _ = await self._aim.at_name(name, defined_in, used_at, Scope.of(repo, rev), None)
        page = Page.of(limit, cursor, "symbol_history", asked, repo, rev)
        found = await changes.symbol_history(workspace, asked)
        return page.cut(found, self.backend.name, found.gaps)

    async def impact(
        self,
        path: Annotated[str | Located | None, "Only the changes in this file or folder."] = None,
        *,
        base: o.Base = None,
        depth: o.Depth = 3,
        repo: o.Repo = None,
        rev: o.Rev = None,
    ) -> Annotated[Impact, Stretches]:
        """Find the definitions that changed, their callers and the tests that reach them, each with the reason.

        With no base, the change is what is not committed; or, given a revision, that one commit.
        """
        calls.check_depth(depth)
        scope = self._aim.at_home_of(base, self._aim.at_path(path, repo, rev))
        return await changes.impact(self.backend, scope, None if base is None else id_of(base), depth)

    async def refs(
        self, *, repo: o.Repo = None, limit: o.Limit = None, cursor: o.Cursor = None
    ) -> Annotated[Results[Ref], Refs]:
        """List branches and tags."""
        source = self.backend if isinstance(self.backend, Refs) else self._history
        page, found = Page.of(limit, cursor, "refs", repo), await source.refs(Scope(repo))
        return page.cut(found, self.backend.name, found.gaps)

    async def contributors(
        self,
        path: o.AnyPath = None,
        *,
        since: o.Since = None,
        until: o.Until = None,
        repo: o.Repo = None,
        rev: o.Rev = None,
        limit: o.Limit = 100,
        cursor: o.Cursor = None,
    ) -> Annotated[Results[Contributor], History]:
        """List authors, with the most commits first."""
        scope = self._aim.at_path(path, repo, rev)
        page = Page.of(limit, cursor, "contributors", scope, since, until)
        found = await self._history.contributors(scope, CommitFilter.of(since=since, until=until))
        return page.cut(found, self.backend.name, found.gaps)

    async def health(self) -> Results[Health]:
        """Check that the source can answer."""
        return await self.backend.health()

    @property
    def _history(self) -> History:
        if not isinstance(self.backend, History):
            raise no_history(self.backend.name)
        return self.backend
