"""What changed since a date or a base, by commit and by definition."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from itertools import batched

import attrs

from codeintel.analysis.changes.comparison import compare
from codeintel.analysis.changes.pieces import Difference, Key, Reported, differences, with_renames
from codeintel.analysis.changes.sources import lineages_of, stretch_of
from codeintel.analysis.source import Source
from codeintel.backends.protocols import Backend, Document, Lineage, Stretch
from codeintel.model.changes import Changes, SymbolChange
from codeintel.model.code import File
from codeintel.model.errors import Error, NotFound, counted
from codeintel.model.history import Diff, Status
from codeintel.model.results import Gap, GapKind
from codeintel.query.scope import Scope
from codeintel.transport.tasks import both, compute

MOST_EDITS = 1000
"""How many times a file is read before and after a commit, to tell which of its definitions that changed."""
_EDITS_AT_ONCE = 50
_UNCOMMITTED = ""

_Name = tuple[str, Key, str]
"""What a piece goes by for a while: its path, its key, and the signature that tells overloads apart."""


@attrs.frozen
class _Edit:
    """One commit's change to one file."""

    commit: str
    new: File
    olds: tuple[File, ...]
    """In each parent."""


class _Trails[N, V]:
    """What happened to things that may have had several names."""

    def __init__(self) -> None:
        self._aliases: dict[N, set[N]] = defaultdict(set)
        self._events: dict[N, list[V]] = defaultdict(list)

    def add(self, names: Sequence[N], events: Sequence[V] = ()) -> None:
        for name in names:
            self._aliases[name].update(names)
        self._events[names[0]] += events

    def of(self, names: Iterable[N]) -> list[V]:
        found = dict.fromkeys(names)
        queue = list(found)
        for name in queue:
            queue += (new := self._aliases[name] - found.keys())
            found |= dict.fromkeys(new)
        return [event for name in found for event in self._events[name]]


async def what_changed(backend: Backend, scope: Scope, start: str | datetime | None) -> Changes:
    stretch = await stretch_of(backend, scope, start)
    source = lineages_of(backend, stretch.diff.origin)[0]
    found, uncommitted = await both(compare(backend, stretch), _uncommitted(source, stretch, scope))
    files: _Trails[str, _Edit] = _Trails()
    for edit in [*_committed(stretch), *uncommitted]:
        files.add([file.path for file in (edit.new, *edit.olds)], [edit])
    for file in found.diff.files:
        files.add([file.path, file.old_path or file.path])

    @cache
    def edits_of(paths: frozenset[str]) -> tuple[list[_Edit], set[str]]:
        edits = files.of(paths)
        return edits, {edit.commit for edit in edits}

    order = {commit: at for at, commit in enumerate([_UNCOMMITTED, *(commit.id for commit in stretch.commits)])}
    # Where a file changed once, that is what changed each of its definitions.
    parsed = map(edits_of, {_paths(each.change) for each in found.changes if each.differences})
    unsure = {edit for edits, ids in parsed if len(ids) > 1 for edit in edits}
    latest = sorted(unsure, key=lambda edit: (order[edit.commit], edit.new.path))[:MOST_EDITS]
    pieces, read = await _follow(source, latest)

    def credited(each: Reported) -> SymbolChange:
        _, ids = edits_of(_paths(each.change))
        if each.differences and len(ids) > 1:
            events = pieces.of(name for difference in each.differences for name in _names(difference))
            ids = {commit for commit, is_edited in events if is_edited or each.change.status is Status.RENAMED}
        commits = tuple(sorted(ids - {_UNCOMMITTED}, key=order.__getitem__))
        return attrs.evolve(each.change, commits=commits, uncommitted=_UNCOMMITTED in ids)

    gaps = found.gaps
    if left := len(unsure) - read:
        message = f"{counted(left, 'edit')} of files went unread, so some definitions list only some of their commits."
        gaps.append(Gap(GapKind.LIMIT, source.name, message, "Give a path, or start nearer."))
    return Changes(tuple(stretch.commits), tuple(map(credited, found.changes)), found.diff, gaps)


def _paths(change: SymbolChange) -> frozenset[str]:
    return frozenset([change.symbol.path, (change.old or change.symbol).path])


def _file(diff: Diff, rev: str | None, path: str) -> File:
    return File(diff.origin, diff.repo, rev, path, None)


def _committed(stretch: Stretch) -> Iterable[_Edit]:
    diff = stretch.diff
    last: dict[str, str] = {}
    """The commit that last changed each file, which stands in for a parent that is not known."""
    for commit in reversed(stretch.commits):
        for path, olds in stretch.edited.get(commit.id, {}).items():
            parents: Sequence[str | None] = [last.get(path, diff.base)] if commit.parents is None else commit.parents
            before = tuple(_file(diff, rev, old) for rev, old in zip(parents, olds, strict=False) if rev)
            yield _Edit(commit.id, _file(diff, commit.id, path), before)
            last[path] = commit.id


async def _uncommitted(source: Lineage, stretch: Stretch, scope: Scope) -> list[_Edit]:
    if source.is_remote or scope.rev:
        return []
    if stretch.commits:
        stretch = await source.stretch(attrs.evolve(scope, repo=stretch.diff.repo), None)
    diff = stretch.diff
    return [
        _Edit(
            _UNCOMMITTED,
            _file(diff, None, file.path),
            (_file(diff, diff.base, file.old_path),) if file.old_path else (),
        )
        for file in diff.files
    ]


def _names(difference: Difference) -> list[_Name]:
    return [(p.symbol.path, p.key, p.symbol.signature) for p in (difference.new, difference.old) if p]


async def _follow(source: Lineage, edits: Sequence[_Edit]) -> tuple[_Trails[_Name, tuple[str, bool]], int]:
    """Each piece's commits, with whether they changed its text; and how many of the edits could be read."""

    def sides(edit: _Edit) -> list[list[Difference]] | None:
        read = [documents[file] for file in (edit.new, *edit.olds)]
        if any(isinstance(each, Error) and not isinstance(each, NotFound) for each in read):
            return None
        new, *olds = (Source(each) if isinstance(each, Document) else None for each in read)
        return [with_renames(differences(old, new)) for old in olds or [None]]

    pieces: _Trails[_Name, tuple[str, bool]] = _Trails()
    count = 0
    for batch in batched(edits, _EDITS_AT_ONCE, strict=False):
        wanted = dict.fromkeys(file for edit in batch for file in (edit.new, *edit.olds))
        past, present = [file for file in wanted if file.rev], [file for file in wanted if not file.rev]
        read = [*await source.versions(past), *await source.read(present)]
        documents = dict(zip([*past, *present], read, strict=True))
        for edit, found in zip(batch, await compute(sides, batch, "Comparing"), strict=True):
            if found is None:
                continue
            count += 1
            # A merge did itself only what differs from every parent.
            touched = set.intersection(*({_names(d)[0] for d in side} for side in found))
            edited = touched.intersection(*({_names(d)[0] for d in side if d.is_edit} for side in found))
            for names in (_names(difference) for side in found for difference in side):
                pieces.add(names, [(edit.commit, names[0] in edited)] if names[0] in touched else [])
    return pieces, count
