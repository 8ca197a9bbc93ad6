"""Which files import which."""

import re
from collections.abc import Sequence
from itertools import compress

import attrs

from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.source import Source
from codeintel.analysis.workspace import Workspace, for_all
from codeintel.backends.protocols import Root
from codeintel.model.code import File
from codeintel.model.errors import NotFound, Unsupported, counted, some
from codeintel.model.graphs import Dependency, DependencyMap, Import
from codeintel.model.results import Gap, GapKind
from codeintel.query.languages import is_code, language_of
from codeintel.query.scope import Scope
from codeintel.syntax.facts import ImportedName
from codeintel.syntax.languages import rules_for
from codeintel.syntax.layout import Layout, Outside, Project, kept, stem
from codeintel.syntax.parsed import Parsed
from codeintel.transport.tasks import both, compute, meanwhile

_SEARCH = "Search for the module's name instead."
_UNKNOWN = "an unknown language"


@attrs.frozen
class _Imports:
    edges: list[Dependency] = attrs.Factory(list)
    external: list[Import] = attrs.Factory(list)
    unresolved: list[Import] = attrs.Factory(list)


async def dependency_map(
    workspace: Workspace, scope: Scope, direction: str, depth: int, narrowing: Narrowing
) -> DependencyMap:
    # Most importers name a file by its stem, so a server can be asked for them before its listing has come.
    is_early = workspace.backend.is_remote and direction != "uses" and is_code(scope.path)
    async with meanwhile(*([Workspace(workspace.backend, scope).mentions([stem(scope.path)])] if is_early else [])):
        return await _map(workspace, scope, direction, depth, narrowing)


async def _map(workspace: Workspace, scope: Scope, direction: str, depth: int, narrowing: Narrowing) -> DependencyMap:
    start = await workspace.locate_with_listing(scope)
    await both(workspace.index([start.home]), workspace.load([start] if is_code(start.path) else []))
    project = workspace.project(start.home)
    mapper = _Mapper(workspace, project.root, narrowing)
    if paths := project.under(start.path):
        files = [mapper.root.file(path) for path in paths if is_code(path)]
        if not (files := list(filter(narrowing.keeps, files))):
            raise NotFound(f"No source files in {start.path or start.repo}.")
        roots = workspace.within_bound(mapper.followed(files), f"are in {start.path or start.repo}")
    else:
        source = await workspace.open(start)
        rules = rules_for(start.path, source.document.text)
        if not (rules and rules.layout.has_rules):
            language = rules.family if rules else language_of(start.path) or _UNKNOWN
            raise Unsupported(f"Imports are not followed in {language} ({start.path}). {_SEARCH}")
        await compute(lambda source: source.parsed, [source], "Parsing")
        roots = [start]

    async def walk(way: str) -> list[_Imports]:
        return await mapper.levels(roots, way, depth) if direction in (way, "both") else []

    uses, used_by = await both(walk("uses"), walk("used_by"))
    return DependencyMap(
        tuple(roots),
        direction,
        depth,
        tuple(dict.fromkeys(edge for part in uses + used_by for edge in part.edges)),
        tuple(found for part in uses for found in part.external),
        tuple(dict.fromkeys(found for part in uses + used_by for found in part.unresolved)),
        workspace.gaps + narrowing.gaps,
    )


def _layout(path: str) -> Layout:
    rules = rules_for(path)
    return rules.layout if rules else Layout()


def _leads_to_code(edge: Dependency) -> bool:
    """What C includes is C, whatever its ending. A script may import data or a picture."""
    rules = rules_for(edge.source.path)
    return is_code(edge.target.path) or bool(rules and rules.links)


@kept
def _needs(project: Project, parsed: Parsed, path: str) -> list[ImportedName]:
    return parsed.language.layout.needs(parsed, path, project)


@attrs.frozen
class _Mapper:
    workspace: Workspace
    root: Root
    narrowing: Narrowing

    async def levels(self, roots: list[File], way: str, depth: int) -> list[_Imports]:
        found: list[_Imports] = []
        seen, frontier = set(roots), roots
        for _ in range(depth):
            frontier = self.followed(frontier)
            level = await (self._uses(frontier) if way == "uses" else self._used_by(frontier))
            found += level
            edges = (edge for part in level for edge in part.edges if _leads_to_code(edge))
            reached = (edge.target if way == "uses" else edge.source for edge in edges)
            frontier = [file for file in dict.fromkeys(reached) if file not in seen]
            seen.update(frontier)
        return found

    def followed(self, files: Sequence[File]) -> list[File]:
        """Those in a language that has import rules. The others are a gap."""
        self._note_unfollowed([file.path for file in files if not _layout(file.path).has_rules])
        return [file for file in files if _layout(file.path).has_rules]

    def _note_unfollowed(self, paths: Sequence[str], that: str = "") -> None:
        if paths:
            languages = some(sorted({language_of(path) or _UNKNOWN for path in paths}))
            message = f"Imports are not followed in {languages}, so not in {counted(len(paths), 'file')}{that}"
            gap = Gap(GapKind.SKIPPED, self.root.origin, f"{message}: {some(paths, 5)}.", _SEARCH)
            self.workspace.notes.append(gap)

    async def _uses(self, files: Sequence[File]) -> list[_Imports]:
        found = await self._read(self.workspace.within_bound(files, "are in one level"))
        return [attrs.evolve(part, edges=[e for e in part.edges if self.narrowing.keeps(e.target)]) for part in found]

    async def _used_by(self, files: Sequence[File]) -> list[_Imports]:
        workspace, project = self.workspace, self.workspace.project(self.root.home)
        ruled = [(file.path, rules) for file in files if (rules := rules_for(file.path))]

        def clues(file: File) -> tuple[set[str], str | None]:
            layout = _layout(file.path)
            return layout.import_words(file.path, project), layout.inner_folder(file.path, project)

        found = await workspace.settle(clues, files)
        words = {word for spelled, _ in found for word in spelled}
        inner = {folder for _, folder in found if folder is not None}
        paths = {m.file.path for m in await workspace.mentions(words) if m.file.home == self.root.home}
        others = {language for _, rules in ruled for language in rules.layout.other_importers}
        unread = [p for p in sorted(paths) if language_of(p) in others and self.narrowing.keeps(self.root.file(p))]
        self._note_unfollowed(unread, f" with {some(sorted(words))}")
        within = {path for folder in inner for path in project.under(folder)}
        paths |= within
        families = {rules.family for _, rules in ruled}
        kin = [self.root.file(p) for p in sorted(paths) if (rules := rules_for(p)) and rules.family in families]
        candidates = workspace.within_bound(filter(self.narrowing.keeps, kin), f"may import {some(sorted(words))}")
        targets, spelled = set(files), re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)")

        def may_import(source: Source) -> bool:
            path, text = source.file.path, source.document.text
            return path in within or any(map(spelled.search, re.findall(_layout(path).statement, text)))

        sources = await workspace.load(candidates)
        likely = [source.file for source in compress(sources, await compute(may_import, sources, "Parsing"))]
        return [
            _Imports(
                [edge for edge in part.edges if edge.target in targets],
                unresolved=[i for i in part.unresolved if spelled.search(i.module)],
            )
            for part in await self._read(likely)
        ]

    async def _read(self, files: Sequence[File]) -> list[_Imports]:
        return await self.workspace.settle(self._imports, await self.workspace.load(files), "Parsing")

    def _imports(self, source: Source) -> _Imports:
        """One entry for each file or module that is imported, at the first line that needs it at run time."""
        parsed, project = source.try_parse(), self.workspace.project(self.root.home)
        statements = _needs(project, parsed, source.file.path) if parsed else []
        found = _Imports()
        seen: set[str] = {source.file.path}
        located = zip(statements, for_all(lambda i: self._locate(source, i), statements), strict=True)
        for imported, paths in sorted(located, key=lambda item: (item[0].type_only, item[0].implied, item[0].line)):
            facts = source.file, imported.module, imported.line, imported.type_only
            if not isinstance(paths, Outside):
                targets = (self.root.file(path) for path in paths if path not in seen)
                found.edges.extend(Dependency(*facts, target, imported.implied) for target in targets)
                seen.update(paths)
            elif not imported.implied and f"\0{imported.module}" not in seen:
                (found.external if paths is Outside.EXTERNAL else found.unresolved).append(Import(*facts))
                seen.add(f"\0{imported.module}")
        for part in (found.edges, found.external, found.unresolved):
            part.sort(key=lambda entry: entry.line)
        return found

    def _locate(self, source: Source, imported: ImportedName) -> Sequence[str] | Outside:
        language, project = source.parsed.language, self.workspace.project(self.root.home)
        paths = language.layout.locate(imported, source.file.path, project)
        if isinstance(paths, Outside):
            return paths
        inner = language.layout.submodule(paths[0], imported.name, project) if imported.name else Outside.UNRESOLVED
        paths = paths if isinstance(inner, Outside) else inner
        # A namespace package has no file, so a name that is none of its modules leads nowhere.
        is_lost = imported.name and isinstance(inner, Outside) and not project.has(paths[0])
        return Outside.UNRESOLVED if is_lost else [path for path in paths if project.has(path)]
