"""The commits that shaped one definition, through renames and moves."""

import asyncio
from collections.abc import Sequence

import attrs

from codeintel.analysis import reading
from codeintel.analysis.changes.edits import Edit, Walk
from codeintel.analysis.changes.likeness import Version, forerunner
from codeintel.analysis.changes.sources import lineage_of
from codeintel.analysis.changes.tracking import version_of
from codeintel.analysis.names import Name
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import Workspace
from codeintel.backends.protocols import Document, Lineage
from codeintel.model.code import File, Symbol
from codeintel.model.errors import Error
from codeintel.model.history import Change, Commit, Diff, FileDiff
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.paging import Page
from codeintel.query.scope import Scope
from codeintel.syntax.languages import rules_for
from codeintel.transport.tasks import attempt, both, each
lazy from codeintel.backends.comparing import Part, patch_of_part
lazy from codeintel.backends.patches import parse_patch

_MOST_SUSPECTS = 4
"""How many of a commit's files are parsed to find where a definition came from."""


async def symbol_history(workspace: Workspace, name: Name, page: Page) -> Results[Change]:
    start = await reading.one_definition(workspace, name)
    story = _Story(lineage_of(workspace.backend, start.source.file.origin), page.stop and page.stop + 1)
    await story.follow(start)
    found = story.changes
    total = None if page.stop and len(found) > page.stop else len(found)
    return page.results(found[page.start : page.stop], total, workspace.backend.name, workspace.gaps + story.gaps)


class _Story:
    def __init__(self, source: Lineage, most: int | None) -> None:
        self._source, self._most = source, most
        self._told: dict[str, Change] = {}
        self.gaps: list[Gap] = []

    @property
    def changes(self) -> list[Change]:
        return list(self._told.values())

    async def follow(self, start: Defined) -> None:
        """Each time that it seems to be new, go on from what it was before, if anything."""
        queue = [start]
        while queue and (self._most is None or len(self._told) < self._most):
            queue += await self._leg(queue.pop(0), is_first=not self._told)

    async def _leg(self, start: Defined, *, is_first: bool) -> list[Defined]:
        file = start.source.file
        walk = Walk(self._source, start, self._most and self._most - len(self._told))
        if isinstance(failure := await attempt(walk.run()), Error):
            if is_first:
                raise failure
            self.gaps.append(Gap(GapKind.SHALLOW, file.origin, f"The trail is lost at {file.path}: {failure}"))
        self.gaps += walk.gaps
        if not walk.edits and not file.rev and not any(gap.kind is GapKind.SHALLOW for gap in walk.gaps):
            return await self._uncommitted(start)
        edits = [edit for edit in walk.edits if edit.id not in self._told]
        commits, olds = await both(
            self._source.commits(file, [edit.id for edit in edits]),
            each(self._before, [edit for edit in edits if not edit.old]),
        )
        self.gaps += commits.gaps
        known, before = {commit.id: commit for commit in commits}, dict(olds)
        for edit in (edit for edit in edits if edit.id in known):
            old = before.get(edit.id)
            self._told[edit.id] = _change(known[edit.id], attrs.evolve(edit, old=version_of(old)) if old else edit)
        return [old for old in before.values() if old]

    async def _uncommitted(self, start: Defined) -> list[Defined]:
        symbol = start.symbol
        diff = await attempt(self._source.diff(Scope(symbol.repo), "HEAD"))
        if isinstance(diff, Diff) and (old := await self._origin(version_of(start), diff)):
            return [old]
        self.gaps.append(Gap(GapKind.SHALLOW, symbol.origin, f"{symbol.qualname} is in no commit yet."))
        return []

    async def _before(self, edit: Edit) -> tuple[str, Defined | None]:
        symbol = edit.new.symbol
        change = await attempt(self._source.show(Scope(symbol.repo, edit.id)))
        if isinstance(change, Error):
            message = f"If {edit.id[:10]} moved or renamed {symbol.qualname}, what came before is missing: {change}"
            self.gaps.append(Gap(GapKind.SHALLOW, symbol.origin, message))
            return edit.id, None
        old = await self._origin(edit.new, change.diff)
        if change.gaps and not old:
            message = (
                f"If {edit.id[:10]} moved {symbol.qualname} from a file that is gone, what came before is missing."
            )
            self.gaps.append(Gap(GapKind.SHALLOW, symbol.origin, message, "Ask a checkout."))
        return edit.id, old

    async def _origin(self, new: Version, diff: Diff) -> Defined | None:
        """The definition that a diff turned into this one."""
        suspects = _suspects(new, diff.files) if diff.base else []
        olds = [File(diff.origin, diff.repo, diff.base, file.old_path or "", None) for file in suspects]
        news = [File(diff.origin, diff.repo, diff.head, file.path, None) for file in suspects]
        read = self._source.versions if diff.head else self._source.read
        before, after = await both(self._source.versions(olds), read(news))

        def find() -> Defined | None:
            gone = {
                version_of(defined): defined
                for old, now in zip(before, after, strict=True)
                if isinstance(old, Document)
                for defined in _gone(Source(old), Source(now) if isinstance(now, Document) else None, new.symbol)
            }
            found = forerunner(new, gone)
            return gone[found] if found else None

        return await asyncio.to_thread(find)


def _suspects(new: Version, files: Sequence[FileDiff]) -> list[FileDiff]:
    """Its own file, and those that lost the most of its lines."""
    symbol, rules = new.symbol, rules_for(new.symbol.path)
    own = {line.strip() for line in new.text.split("\n") if sum(map(str.isalnum, line)) > 3}

    def evidence(file: FileDiff) -> int:
        lost = {line[1:].strip() for hunk in file.hunks for line in hunk.lines if line[0] == "-"}
        if file.path == symbol.path:
            return 2 * len(own) + 2 if lost or file.old_path != file.path else 0
        return len(lost & own) + len(own) * any(symbol.name in line for line in lost)

    kin = (f for f in files if f.old_path and (r := rules_for(f.old_path)) and rules and r.family == rules.family)
    ranked = sorted(((evidence(file), file) for file in kin), key=lambda pair: -pair[0])
    return [file for weight, file in ranked[:_MOST_SUSPECTS] if weight]


def _gone(old: Source, now: Source | None, symbol: Symbol) -> list[Defined]:
    """What a file's old version defines and its new one does not, counting `symbol` as not there."""
    before, after = old.try_parse(), now and now.try_parse()
    own = (symbol.name, symbol.line) if now and now.file.path == symbol.path else None
    kept = {(d.qualname, d.is_declaration) for d in (after.definitions if after else ()) if (d.name, d.line) != own}
    olds = before.definitions if before else ()
    return [Defined(old, d) for d in olds if (d.qualname, d.is_declaration) not in kept]


def _change(commit: Commit, edit: Edit) -> Change:
    def part(version: Version) -> Part:
        return Part(version.symbol.path, version.symbol.start_line, version.text)

    patch = patch_of_part(part(edit.old) if edit.old else None, part(edit.new), moved=edit.moved)
    # A merge is compared with the first of its parents that had the definition.
    is_plain = commit.parents is not None and len(commit.parents) < 2
    base = edit.old.symbol.rev if edit.old and not is_plain else next(iter(commit.parents or ()), None)
    unified = patch.decode(errors="backslashreplace")
    return Change(commit, Diff(commit.origin, commit.repo, base, commit.id, parse_patch(patch), unified))
