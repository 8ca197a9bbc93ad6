"""What changed since a date or a base, by commit and by definition."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import batched

import attrs

from codeintel.analysis.changes.comparison import Comparison, compare
from codeintel.analysis.changes.pieces import Key, Reported, differences
from codeintel.analysis.changes.sources import lineage_of
from codeintel.analysis.source import Source
from codeintel.backends.protocols import Backend, Document, Lineage
from codeintel.model.changes import Changes, SymbolChange
from codeintel.model.code import File
from codeintel.model.errors import Error, NotFound, counted
from codeintel.model.results import Gap, GapKind
from codeintel.query.scope import Scope
from codeintel.transport.tasks import compute

MOST_EDITS = 1000
"""How many times a file is read before and after a commit, to tell which of its definitions that changed."""
_EDITS_AT_ONCE = 50
_UNCOMMITTED = ""


@attrs.frozen
class _Edit:
    """One commit's change to one file."""

    commit: str
    path: str
    before: str | None
    former_path: str | None
    """What the file was called at the start, if it has been renamed since."""


async def what_changed(backend: Backend, scope: Scope, start: str | datetime | None) -> Changes:
    found = await compare(backend, scope, start)
    source = lineage_of(backend, found.diff.origin)
    edits = _edits(found, await _dirty(source, found, scope))
    # Where a file changed once, that is what changed each of its definitions.
    parsed = {path for each in found.changes if each.differences for path in _paths(each.change)}
    unsure = [edit for path in parsed if len(edits[path]) > 1 for edit in edits[path]]
    order = {commit: at for at, commit in enumerate([_UNCOMMITTED, *(commit.id for commit in found.commits)])}
    unsure = sorted({*unsure}, key=lambda edit: (order[edit.commit], edit.path))
    touched = await _touched(source, found, unsure[:MOST_EDITS])

    def credited(each: Reported) -> SymbolChange:
        keys = {piece.key for d in each.differences for piece in (d.old, d.new) if piece}
        own = {edit for path in _paths(each.change) for edit in edits[path]}
        ids = {edit.commit for edit in own if len(edits[edit.path]) == 1 or not keys or keys & touched.get(edit, set())}
        commits = tuple(sorted(ids - {_UNCOMMITTED}, key=order.__getitem__))
        return attrs.evolve(each.change, commits=commits, uncommitted=_UNCOMMITTED in ids)

    gaps = found.gaps
    if left := len(unsure) - len(touched):
        message = f"{counted(left, 'edit')} of files went unread, so some definitions list only some of their commits."
        gaps.append(Gap(GapKind.LIMIT, source.name, message, "Give a path, or start nearer."))
    return Changes(tuple(found.commits), tuple(map(credited, found.changes)), found.diff, gaps)


def _paths(change: SymbolChange) -> set[str]:
    return {change.symbol.path, (change.old or change.symbol).path}


async def _dirty(source: Lineage, found: Comparison, scope: Scope) -> Collection[str]:
    """The files that differ from the latest commit."""
    if source.is_remote or scope.rev:
        return ()
    diff = (await source.stretch(attrs.evolve(scope, repo=found.diff.repo), None)).diff if found.commits else found.diff
    return {path for file in diff.files for path in (file.path, file.old_path) if path}


def _edits(found: Comparison, dirty: Collection[str]) -> dict[str, list[_Edit]]:
    """By each name that a file has had. A merge only brings in what other commits did."""
    former = {file.path: file.old_path for file in found.diff.files if file.old_path not in (None, file.path)}
    edits: dict[str, list[_Edit]] = defaultdict(list)
    for commit in reversed(found.commits):
        for path in commit.files if len(commit.parents or ()) < 2 else ():
            listed = edits[path][-1].commit if edits[path] else found.diff.base
            before = listed if commit.parents is None else next(iter(commit.parents), None)
            edits[path].append(_Edit(commit.id, path, before, former.get(path)))
    for path in dirty:
        edits[path].append(_Edit(_UNCOMMITTED, path, "HEAD", former.get(path)))
    for path, old in former.items():
        edits[path] = edits[old or ""] = [*edits[old or ""], *edits[path]]
    return edits


async def _touched(source: Lineage, found: Comparison, edits: Sequence[_Edit]) -> dict[_Edit, set[Key]]:
    """The keys of the pieces that each edit changed, unless a version could not be read."""

    def file(rev: str | None, path: str) -> File:
        return File(found.diff.origin, found.diff.repo, rev or None, path, None)

    def olds(edit: _Edit) -> list[File]:
        return [file(edit.before, path) for path in (edit.path, edit.former_path) if path and edit.before]

    def keys(edit: _Edit) -> set[Key] | None:
        new, *before = read = [documents[each] for each in (file(edit.commit, edit.path), *olds(edit))]
        if any(isinstance(each, Error) and not isinstance(each, NotFound) for each in read):
            return None
        a, b = (next((Source(d) for d in side if isinstance(d, Document)), None) for side in (before, [new]))
        changed = (d for d in differences(a, b) if not (d.old and d.new and d.old.text == d.new.text))
        # Only the file itself is changed by its renaming.
        return {d.piece.key for d in changed} | ({("", False)} if a and a.file.path != edit.path else set())

    touched: dict[_Edit, set[Key]] = {}
    for batch in batched(edits, _EDITS_AT_ONCE, strict=False):
        wanted = dict.fromkeys(each for edit in batch for each in (file(edit.commit, edit.path), *olds(edit)))
        past, present = [each for each in wanted if each.rev], [each for each in wanted if not each.rev]
        read = [*await source.versions(past), *await source.read(present)]
        documents = dict(zip([*past, *present], read, strict=True))
        changed = zip(batch, await compute(keys, batch, "Comparing"), strict=True)
        touched |= {edit: each for edit, each in changed if each is not None}
    return touched
