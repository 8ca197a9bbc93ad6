"""A stretch of history, as the definitions that differ between its two ends."""

import asyncio
from collections.abc import Sequence

import attrs

from codeintel.analysis.changes.pieces import Difference, Reported, differences, reported, with_renames
from codeintel.analysis.workspace import Workspace
from codeintel.backends.protocols import Backend, Root, Stretch
from codeintel.model.changes import SymbolChange
from codeintel.model.code import Kind, Symbol
from codeintel.model.history import Diff, FileDiff, Status
from codeintel.model.results import Gap
from codeintel.query.scope import Scope
from codeintel.syntax.languages import rules_for
from codeintel.transport.tasks import both, compute


@attrs.frozen
class Comparison:
    diff: Diff
    old: Workspace
    new: Workspace
    changes: Sequence[Reported]

    @property
    def gaps(self) -> list[Gap]:
        return [*self.diff.gaps, *self.old.gaps, *self.new.gaps]


async def compare(backend: Backend, stretch: Stretch) -> Comparison:
    diff, home = stretch.diff, (stretch.diff.origin, stretch.diff.repo)
    start, end = stretch.ends
    old, new = (Workspace(backend, Scope(diff.repo, root.rev, origin=diff.origin)) for root in (start, end))
    code = (new.file(home, file.path) for file in diff.files if not file.binary and rules_for(file.path))
    paths = {file.path for file in new.within_bound(code, "of code changed", remedy="Give a path.")}
    files = [file for file in diff.files if file.path in paths]
    loaded = await both(
        old.load([old.file(home, file.old_path) for file in files if file.old_path]),
        new.load([new.file(home, file.path) for file in files if file.status is not Status.DELETED]),
    )
    before, after = ({source.file.path: source for source in sources} for sources in loaded)

    def within(file: FileDiff) -> list[Difference]:
        a, b = before.get(file.old_path or ""), after.get(file.path)
        is_read = bool(a) == bool(file.old_path) and bool(b) == (file.status is not Status.DELETED)
        found = differences(a, b) if is_read and all(source.try_parse() for source in (a, b) if source) else []
        for piece in (difference.piece for difference in found):
            new.note_damage(piece.source, piece.symbol.line if piece.definition else None)
        return found

    def whole(file: FileDiff) -> Reported:
        def symbol(root: Root, path: str) -> Symbol:
            return Symbol(*root.file(path).where, path.rpartition("/")[2], path, Kind.FILE, 1, 1, 1, "")

        was = symbol(start, file.old_path) if file.old_path and file.status is Status.RENAMED else None
        now = symbol(start if file.status is Status.DELETED else end, file.path)
        return Reported(SymbolChange(now, file.status, file.added, file.removed, was), ())

    by_path = dict(zip((file.path for file in files), await compute(within, files, "Parsing"), strict=True))
    changes = await asyncio.to_thread(lambda: reported(with_renames([d for each in by_path.values() for d in each])))
    changes += [whole(file) for file in diff.files if not by_path.get(file.path)]
    changes.sort(key=lambda each: each.change.symbol.path)
    return Comparison(diff, old, new, changes)
