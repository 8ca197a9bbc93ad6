"""Who is affected by a change: the users of what changed, theirs in turn, and the tests among them."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from codeintel.analysis.calls import WIDEST, note_vague, to_edges
from codeintel.analysis.changes.comparison import Comparison, compare
from codeintel.analysis.changes.leftovers import imports_left, uses_left
from codeintel.analysis.changes.pieces import Difference
from codeintel.analysis.changes.sources import stretch_of
from codeintel.analysis.indirect import callers_of
from codeintel.analysis.matching import note_last_level
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.resolution.verdicts import Link, weakest
from codeintel.analysis.source import Defined
from codeintel.analysis.workspace import MOST_FILES
from codeintel.backends.protocols import Backend
from codeintel.model.changes import Affected, Impact
from codeintel.model.code import FUNCTIONS, Certainty, Kind, Symbol
from codeintel.model.errors import counted, some
from codeintel.model.graphs import CallEdge, EdgeKind
from codeintel.model.history import Status
from codeintel.model.results import Gap, GapKind
from codeintel.query.categories import Skipper, is_a
from codeintel.query.scope import Scope

_FURTHER_FILES = 300
"""How many files are read for each step after the first. A few steps from a wide change, every file is in reach."""
_VERDICTS = {Status.ADDED: "is new", Status.MODIFIED: "changed", Status.RENAMED: "was renamed or moved"}


async def impact(backend: Backend, scope: Scope, start: str | datetime | None, depth: int) -> Impact:
    found = await compare(backend, await stretch_of(backend, scope, start))
    affected = await _Walk(found).run(depth)
    changed, diff = tuple(each.change for each in found.changes), found.diff
    callers = tuple(each for each in affected if not _is_test(each.symbol))
    tests = tuple(each for each in affected if _is_test(each.symbol))
    return Impact(diff.origin, diff.repo, diff.base, diff.head, changed, callers, tests, found.gaps)


def _is_test(symbol: Symbol) -> bool:
    return is_a("tests", symbol.path)


def _became(old: Symbol, new: Symbol) -> str:
    return f"moved to {new.path}" if old.qualname == new.qualname else f"is now {new.qualname} in {new.path}"


def _changed_test(symbol: Symbol, status: Status) -> Affected:
    return Affected(symbol, (), Certainty.RESOLVED, f"it {_VERDICTS[status]}", ())


class _Walk:
    def __init__(self, found: Comparison) -> None:
        self._found = found
        self._everything = Narrowing(found.diff.origin, Scope(), Skipper())
        self._present: list[Defined] = []
        self._gone: list[Defined] = []
        self._verdicts: dict[Symbol, str] = {}
        """What became of each of those."""
        self._reached: dict[Symbol, Affected] = {}
        for each in found.changes:
            for difference in each.differences:
                self._start_at(difference)

    def _start_at(self, difference: Difference) -> None:
        old, new, status = difference.old, difference.new, difference.status
        if new and new.definition:
            self._present.append(Defined(new.source, new.definition))
            self._verdicts[new.symbol] = _VERDICTS[status]
            if _is_test(new.symbol) and new.symbol.kind in FUNCTIONS:
                self._reached[new.symbol] = _changed_test(new.symbol, status)
        if old and old.definition and status is not Status.MODIFIED:
            self._gone.append(Defined(old.source, old.definition))
            self._verdicts[old.symbol] = _became(old.symbol, new.symbol) if new else "was deleted"

    async def run(self, depth: int) -> list[Affected]:
        gone, followed = self._bounded(self._gone), set(self._present)
        # In turn, so that one search for the names serves both.
        links, imports = await uses_left(self._found, gone, self._everything), await imports_left(self._found, gone)
        frontier = self._present
        for step in range(depth):
            links += await self._uses(frontier, _FURTHER_FILES if step else MOST_FILES)
            self._take(to_edges(links))
            # A guess is not followed, since each would multiply.
            sure = (link for link in links if link.certainty is not Certainty.NAME_ONLY)
            users = dict.fromkeys(Defined(link.source, link.use.owner) for link in sure if link.use.owner)
            frontier, links = [user for user in users if user not in followed], []
            followed.update(frontier)
        for file, hit, old in imports:
            reason = f"imports {old.name}, which {self._verdicts[old]}"
            self._reached.setdefault(file, Affected(file, (old,), Certainty.POSSIBLE, reason, (hit,)))
        self._add_test_files()
        self._note_ends(frontier, depth)
        return sorted(self._reached.values(), key=lambda each: (len(each.through), each.certainty.doubt))

    def _add_test_files(self) -> None:
        """Where tests are callbacks, as in JavaScript, one that changed is in no definition."""
        listed = {symbol.path for symbol in self._reached}
        for each in self._found.changes:
            symbol, status = each.change.symbol, each.change.status
            is_code = symbol.kind is Kind.FILE and each.differences and status is not Status.DELETED
            if is_code and _is_test(symbol) and symbol.path not in listed:
                self._reached[symbol] = _changed_test(symbol, status)

    async def _uses(self, targets: Sequence[Defined], most_files: int) -> list[Link]:
        workspace, targets = self._found.new, self._bounded(targets)
        links = await callers_of(workspace, targets, self._everything, most_files, "Give a path.") if targets else []
        note_vague(workspace, links)
        note_last_level(workspace, links)
        return [link for link in links if not link.is_vague]

    def _take(self, edges: Iterable[CallEdge]) -> None:
        """Each definition keeps its nearest way to a change, and of those the surest. Any way beats a guess."""
        for each in sorted(map(self._extended, edges), key=lambda each: each.certainty.doubt):
            known = self._reached.get(each.symbol)
            is_better = not known or (known.certainty is Certainty.NAME_ONLY and each.certainty is not known.certainty)
            if is_better and each.symbol not in each.through:
                self._reached[each.symbol] = each

    def _extended(self, edge: CallEdge) -> Affected:
        rest = None if edge.callee in self._verdicts else self._reached[edge.callee]
        verb = "calls" if edge.kind is EdgeKind.CALL else "uses"
        doubt = "" if edge.certainty is Certainty.RESOLVED else f" ({edge.certainty}: {edge.reason})"
        reason = f"{verb} {edge.callee.qualname}{doubt}, which {rest.reason if rest else self._verdicts[edge.callee]}"
        certainty = weakest(edge.certainty, (rest or edge).certainty)
        return Affected(edge.caller, (edge.callee, *(rest.through if rest else ())), certainty, reason, edge.sites)

    def _bounded(self, targets: Sequence[Defined]) -> Sequence[Defined]:
        if len(targets) > WIDEST:
            self._note(GapKind.LIMIT, f"Of {len(targets):,} definitions, {WIDEST} were followed.", "Give a path.")
        return sorted(targets, key=lambda target: _is_test(target.symbol))[:WIDEST]

    def _note_ends(self, frontier: Sequence[Defined], depth: int) -> None:
        if beyond := sum(not _is_test(user.symbol) for user in frontier):
            message = f"The users of {counted(beyond, 'definition')}, {counted(depth, 'step')} away, were not sought."
            self._note(GapKind.LIMIT, message, "Raise the depth.")
        changed = (each.change.symbol for each in self._found.changes if each.change.status is not Status.ADDED)
        if paths := [symbol.path for symbol in changed if symbol.kind is Kind.FILE and not is_a("docs", symbol.path)]:
            message = f"Changes outside any definition were not followed: {some(paths)}."
            self._note(GapKind.UNSUPPORTED, message, "The dependency map says what imports a file.")

    def _note(self, kind: GapKind, message: str, remedy: str) -> None:
        self._found.new.notes.append(Gap(kind, self._found.diff.origin, message, remedy))
