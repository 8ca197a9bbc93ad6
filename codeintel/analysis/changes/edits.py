"""The commits that changed a definition while it had one name, in one file."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from itertools import batched

import attrs
lazy from rapidfuzz.distance import LCSseq

from codeintel.analysis.changes.likeness import Version, nearest
from codeintel.analysis.changes.tracking import Tracker
from codeintel.analysis.source import Defined
from codeintel.backends.protocols import Binary, Document, Lineage, Step
from codeintel.model.code import File
from codeintel.model.errors import Error, NotFound, counted
from codeintel.model.history import Commit
from codeintel.model.progress import report
from codeintel.model.results import Gap, GapKind

_STEPS_AT_ONCE = 50
_NEIGHBOURHOOD = 200
_PATIENCE = 10
"""Without parents, a definition is taken to be new once this many versions in a row lack it."""


@attrs.frozen
class Edit:
    id: str
    new: Version
    old: Version | None
    """None if it was not there, by this name and in this file."""
    moved: bool = False
    """It is as it was, in another part of the file."""
    sides: int = 1
    """How many of the commit's parents had it."""

    @property
    def tells(self) -> bool:
        """False if only what holds it was renamed."""
        old, new = self.old, self.new
        return self.moved or not old or (old.text, old.symbol.path) != (new.text, new.symbol.path)

    def is_one_sided(self, commit: Commit) -> bool:
        return 0 < self.sides < len(commit.parents or ())


class Walk:
    def __init__(self, source: Lineage, start: Defined) -> None:
        self._source, self._file = source, start.source.file
        self._tracker = Tracker(start)
        self._found: dict[str, Version | None] = {}
        self._unread: dict[str, str] = {}
        self._awaited: set[str] = set()
        """The steps that have it and are yet to come, on any branch."""
        self._passed: set[str] = set()
        """git lists a parent before its child if their dates say so."""
        self._documents: dict[str, Document | Error] = {}
        """Those of the steps that are yet to come."""
        self._unlinked: list[tuple[str, Version | None]] = []
        self.edits: list[Edit] = []
        self.gaps: list[Gap] = []

    async def run(self) -> None:
        async with aclosing(self._source.steps(self._file)) as runs:
            async for run in runs:
                for steps in batched(run, _STEPS_AT_ONCE, strict=False):
                    if await self._read(steps):
                        return self._finish()
                self.gaps += run.gaps
        return self._finish()

    async def _read(self, steps: Sequence[Step]) -> bool:
        """Whether these are the last that matter."""
        report("Reading versions", len(self._found))
        named = dict.fromkeys(rev for step in steps for rev in (step.id, *(step.parents or ())))
        ids = [rev for rev in named if rev not in self._documents]
        read = await self._source.versions([File(*self._file.home, rev, self._file.path, None) for rev in ids])
        self._documents.update(zip(ids, read, strict=True))
        is_last = await asyncio.to_thread(any, map(self._take, steps))
        for step in steps:
            self._documents.pop(step.id, None)
        return is_last

    def _take(self, step: Step) -> bool:
        new = self._find(step.id)
        if step.parents is None:
            if step.id not in self._unread:
                self._unlinked.append((step.id, new))
            return len(self._unlinked) > _PATIENCE and not any(found for _, found in self._unlinked[-_PATIENCE:])
        self._awaited.discard(step.id)
        self._passed.add(step.id)
        if new or step.id in self._unread:
            olds = {parent: old for parent in step.parents if (old := self._find(parent))}
            unread = self._unread.keys() & step.parents
            self._awaited |= {*olds, *unread} - self._passed
            if new and (olds or not unread):
                self._compare(step, new, [*olds.values()])
        return not self._awaited

    def _compare(self, step: Step, new: Version, olds: Sequence[Version]) -> None:
        same = next((old for old in olds if old.text == new.text), None)
        if not same:
            self.edits.append(Edit(step.id, new, next(iter(olds), None), sides=len(olds)))
        elif len(step.parents or ()) == 1 and self._has_moved(same, new):
            self.edits.append(Edit(step.id, new, same, moved=True))

    def _has_moved(self, old: Version, new: Version) -> bool:
        """Whether to hold it in its place would keep fewer of the file's lines than a shortest edit does."""
        before, after = (self._documents[version.symbol.rev or ""] for version in (old, new))
        if not (isinstance(before, Document) and isinstance(after, Document)):
            return False
        # Comparing whole files is slow, and needless if it has the same neighbour.
        at = after.text.find(new.text)
        if after.text[max(at - _NEIGHBOURHOOD, 0) : at + len(new.text)] in before.text:
            return False
        a, b, i, j = before.lines, after.lines, old.symbol.start_line - 1, new.symbol.start_line - 1
        return LCSseq.similarity(a[:i], b[:j]) + LCSseq.similarity(a[i:], b[j:]) < LCSseq.similarity(a, b)

    def _find(self, rev: str) -> Version | None:
        if rev not in self._found:
            document = self._documents[rev]
            self._found[rev] = self._tracker.find(document) if isinstance(document, Document) else None
            if isinstance(document, Error) and not isinstance(document, NotFound | Binary):
                self._unread[rev] = str(document)
            elif rev in self._tracker.unparsed:
                self._unread[rev] = self._tracker.unparsed[rev]
        return self._found[rev]

    def _finish(self) -> None:
        origin, path = self._file.origin, self._file.path
        if self._unlinked:
            self.edits = guessed(self._unlinked)
            message = (
                f"{origin} knows no parents, so each version is compared with the earlier one that is most like it."
            )
            self.gaps.append(Gap(GapKind.UNSUPPORTED, origin, message, "Where branches merge, ask a checkout."))
        if self._unread:
            why = next(iter(self._unread.values()))
            message = f"{counted(len(self._unread), 'version')} of {path} could not be read or parsed: {why}"
            self.gaps.append(Gap(GapKind.SKIPPED, origin, message))


def guessed(listed: Sequence[tuple[str, Version | None]]) -> list[Edit]:
    """The edits in a list of commits, newest first, in which those of several branches may take turns."""
    versions = [(commit, version) for commit, version in reversed(listed) if version]
    earlier: dict[str, Version] = {}
    """By their text, the latest last."""
    edits = []
    for at, (commit, version) in enumerate(versions):
        last = versions[at - 1][1]
        if version.text not in earlier:
            edits.append(Edit(commit, version, nearest(version, reversed(earlier.values()))))
        elif version.text != last.text and _is_undone(last, version, [later for _, later in versions[at + 1 :]]):
            edits.append(Edit(commit, version, last))
        earlier.pop(version.text, None)
        earlier[version.text] = version
    return edits[::-1]


def _is_undone(left: Version, again: Version, later: Sequence[Version]) -> bool:
    """A text that comes again is a revert, or only another branch's turn. In a revert, one of the two dies out."""
    leanings = {version.likeness(left) > version.likeness(again) for version in {v.text: v for v in later}.values()}
    return True not in leanings
