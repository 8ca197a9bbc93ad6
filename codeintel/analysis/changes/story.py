"""The commits that shaped one definition, through renames and moves."""

import heapq

import attrs

from codeintel.analysis import reading
from codeintel.analysis.changes.edits import Edit, Walk
from codeintel.analysis.changes.likeness import Version
from codeintel.analysis.changes.origins import origin_of
from codeintel.analysis.changes.sources import lineage_of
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


async def symbol_history(workspace: Workspace, name: Name) -> Results[Change]:
    start = await reading.one_definition(workspace, name)
    story = _Story(lineage_of(workspace.backend, start.source.file.origin))
    # Each time that it seems to be new, the story goes on from what it was before, if anything.
    starts = [start]
    while starts:
        starts += await story.tell(starts.pop(0))
    changes = heapq.merge(*story.parts, key=lambda change: change.commit.date, reverse=True)
    return Results.whole(changes, workspace.gaps + story.gaps)


class _Story:
    def __init__(self, source: Lineage) -> None:
        self._source = source
        self._seen: set[str] = set()
        self.parts: list[list[Change]] = []
        self.gaps: list[Gap] = []

    async def tell(self, start: Defined) -> list[Defined]:
        """Add what happened to it under this name and in this file, and give what it was before."""
        file, walk = start.source.file, Walk(self._source, start)
        if isinstance(failure := await attempt(walk.run()), Error):
            if not self.parts:
                raise failure
            self._lose(f"The trail is lost at {file.path}: {failure}")
        self.gaps += walk.gaps
        if not (walk.edits or walk.gaps or file.rev):
            return await self._uncommitted(start)
        edits = {edit.id: edit for edit in walk.edits if edit.id not in self._seen}
        self._seen.update(edits)
        new = [edit for edit in edits.values() if not edit.old]
        commits, olds = await both(self._source.commits(file, list(edits)), each(self._before, new))
        for edit, old in zip(new, olds, strict=True):
            edits[edit.id] = attrs.evolve(edit, old=version_of(old) if old else None)
        self.gaps += commits.gaps
        self.parts.append([_change(commit, edits[commit.id]) for commit in commits if edits[commit.id].tells])
        merges = [(edits[c.id], parent) for c in commits for parent in c.parents or () if edits[c.id].is_one_sided(c)]
        return [old for old in [*olds, *await each(self._on_branch, merges)] if old]

    async def _uncommitted(self, start: Defined) -> list[Defined]:
        diff = await attempt(self._source.diff(Scope(start.symbol.repo), "HEAD"))
        if isinstance(diff, Diff) and (old := await origin_of(self._source, version_of(start), diff)):
            return [old]
        self._lose(f"{start.symbol.qualname} is in no commit yet.")
        return []

    async def _before(self, edit: Edit) -> Defined | None:
        symbol = edit.new.symbol
        change = await attempt(self._source.show(Scope(symbol.repo, edit.id)))
        old = None if isinstance(change, Error) else await origin_of(self._source, edit.new, change.diff)
        if not old and (isinstance(change, Error) or change.gaps):
            why = change if isinstance(change, Error) else change.gaps[0].message
            self._lose(f"If {edit.id[:10]} moved or renamed {symbol.qualname}, what came before may be missing. {why}")
        return old

    async def _on_branch(self, merge: tuple[Edit, str]) -> Defined | None:
        """What it was on a branch that still had it in its old place."""
        edit, parent = merge
        symbol = edit.new.symbol
        diff = await attempt(self._source.diff(Scope(symbol.repo, edit.id), parent))
        if isinstance(diff, Error):
            self._lose(f"What {edit.id[:10]} merged is missing: {diff}")
            return None
        old = await origin_of(self._source, edit.new, diff)
        return old if old and (old.symbol.path, old.symbol.qualname) != (symbol.path, symbol.qualname) else None

    def _lose(self, message: str) -> None:
        self.gaps.append(Gap(GapKind.SHALLOW, self._source.name, message))


def _change(commit: Commit, edit: Edit) -> Change:
    def part(version: Version) -> Part:
        return Part(version.symbol.path, version.symbol.start_line, version.text)

    patch = patch_of_part(part(edit.old) if edit.old else None, part(edit.new), moved=edit.moved)
    # A merge is compared with the first of its parents that had the definition.
    is_plain = commit.parents is not None and len(commit.parents) < 2
    base = edit.old.symbol.rev if edit.old and not is_plain else next(iter(commit.parents or ()), None)
    unified = patch.decode(errors="backslashreplace")
    return Change(commit, Diff(commit.origin, commit.repo, base, commit.id, parse_patch(patch), unified))
