"""The commits that shaped one definition, through renames and moves."""

import heapq

import attrs

from codeintel.analysis import reading
from codeintel.analysis.changes.edits import Edit, Walk
from codeintel.analysis.changes.likeness import Version
from codeintel.analysis.changes.origins import origin_of
from codeintel.analysis.changes.sources import lineages_of
from codeintel.analysis.changes.tracking import version_of
from codeintel.analysis.names import Name
from codeintel.analysis.source import Defined
from codeintel.analysis.workspace import Workspace
from codeintel.backends.protocols import Lineage
from codeintel.model.errors import Error
from codeintel.model.history import Change, Commit, Diff
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.scope import Scope
from codeintel.transport.tasks import attempt, both, each
lazy from codeintel.backends.comparing import Part, patch_of_part
lazy from codeintel.backends.patches import parse_patch

_Start = tuple[Defined, Commit | None]
"""A definition as it once was, and the commit that then renamed or moved it."""


async def symbol_history(workspace: Workspace, name: Name) -> Results[Change]:
    start = await reading.one_definition(workspace, name)
    *others, last = lineages_of(workspace.backend, start.source.file.origin)
    gaps = workspace.gaps
    for source in others:
        if not isinstance(found := await attempt(_Story(source).run(start)), Error):
            break
        gaps.append(Gap(GapKind.FALLBACK, source.name, f"{source.name} could not give the history: {found}"))
    else:
        found = await _Story(last).run(start)
    return Results.whole(found, [*gaps, *found.gaps])


class _Story:
    def __init__(self, source: Lineage) -> None:
        self._source = source
        self._seen: set[str] = set()
        self._told: list[tuple[Commit, Edit]] = []
        self._gaps: list[Gap] = []

    async def run(self, start: Defined) -> Results[Change]:
        # Each time that it seems to be new, the story goes on from what it was before, if anything.
        starts: list[_Start] = [(start, None)]
        while starts:
            starts += await self._tell(*starts.pop(0))
        return Results.whole((_change(commit, edit) for commit, edit in self._told if edit.tells), self._gaps)

    async def _tell(self, start: Defined, later: Commit | None) -> list[_Start]:
        """Add what happened to it under this name and in this file, and give what it was before."""
        file, walk = start.source.file, Walk(self._source, start)
        if isinstance(failure := await attempt(walk.run()), Error):
            if not self._told:
                raise failure
            self._lose(f"The trail is lost at {file.path}: {failure}")
        self._gaps += walk.gaps
        if not (walk.edits or walk.gaps or file.rev):
            return [(old, None) for old in await self._uncommitted(start)]
        edits = {edit.id: edit for edit in walk.edits if edit.id not in self._seen}
        self._seen.update(edits)
        commits = await self._source.commits(file, list(edits))
        self._gaps += commits.gaps
        new = [commit for commit in commits if not edits[commit.id].old and commit.parents != ()]
        merges = [(c, parent) for c in commits for parent in c.parents or () if edits[c.id].is_one_sided(c)]
        olds, merged = await both(
            each(lambda commit: self._before(edits[commit.id]), new),
            each(lambda merge: self._on_branch(edits[merge[0].id], merge[1]), merges),
        )
        for commit, old in zip(new, olds, strict=True):
            edits[commit.id] = attrs.evolve(edits[commit.id], old=version_of(old) if old else None)
        self._add([(commit, edits[commit.id]) for commit in commits], later)
        starts = zip([*olds, *merged], [*new, *(commit for commit, _ in merges)], strict=True)
        return [(old, commit) for old, commit in starts if old]

    def _add(self, part: list[tuple[Commit, Edit]], later: Commit | None) -> None:
        """Dates order only what is on different branches, since a commit may have been written before its parent."""
        at = next((at for at, (commit, _) in enumerate(self._told, 1) if commit is later), 0)
        self._told[at:] = list(heapq.merge(self._told[at:], part, key=lambda pair: pair[0].date, reverse=True))

    async def _uncommitted(self, start: Defined) -> list[Defined]:
        diff = await attempt(self._source.diff(Scope(start.symbol.repo), "HEAD"))
        if isinstance(diff, Diff) and (old := await self._origin(version_of(start), diff)):
            return [old]
        self._lose(f"{start.symbol.qualname} is in no commit yet.")
        return []

    async def _before(self, edit: Edit) -> Defined | None:
        symbol = edit.new.symbol
        change = await attempt(self._source.show(Scope(symbol.repo, edit.id)))
        old = None if isinstance(change, Error) else await self._origin(edit.new, change.diff)
        if not old and (isinstance(change, Error) or change.gaps):
            why = change if isinstance(change, Error) else change.gaps[0].message
            self._lose(f"If {edit.id[:10]} moved or renamed {symbol.qualname}, what came before may be missing. {why}")
        return old

    async def _on_branch(self, edit: Edit, parent: str) -> Defined | None:
        """What it was on a branch that still had it in its old place."""
        symbol = edit.new.symbol
        diff = await attempt(self._source.diff(Scope(symbol.repo, edit.id), parent))
        if isinstance(diff, Error):
            self._lose(f"What {edit.id[:10]} merged is missing: {diff}")
            return None
        old = await self._origin(edit.new, diff)
        return old if old and (old.symbol.path, old.symbol.qualname) != (symbol.path, symbol.qualname) else None

    async def _origin(self, new: Version, diff: Diff) -> Defined | None:
        if isinstance(old := await attempt(origin_of(self._source, new, diff)), Error):
            self._lose(f"What {new.symbol.qualname} was before may be missing: {old}")
            return None
        return old

    def _lose(self, message: str) -> None:
        self._gaps.append(Gap(GapKind.SHALLOW, self._source.name, message))


def _change(commit: Commit, edit: Edit) -> Change:
    def part(version: Version) -> Part:
        return Part(version.symbol.path, version.symbol.start_line, version.text)

    patch = patch_of_part(part(edit.old) if edit.old else None, part(edit.new), moved=edit.moved)
    # A merge is compared with the first of its parents that had the definition.
    is_plain = commit.parents is not None and len(commit.parents) < 2
    base = edit.old.symbol.rev if edit.old and not is_plain else next(iter(commit.parents or ()), None)
    unified = patch.decode(errors="backslashreplace")
    return Change(commit, Diff(commit.origin, commit.repo, base, commit.id, parse_patch(patch), unified))
