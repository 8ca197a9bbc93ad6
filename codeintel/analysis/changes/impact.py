"""Who is affected by a change: the users of what changed, theirs in turn, and the tests among them."""

from collections.abc import Iterable, Sequence

import attrs

from codeintel.analysis.calls import WIDEST, note_vague, to_edges
from codeintel.analysis.changes.comparison import Comparison, compare
from codeintel.analysis.changes.pieces import Difference
from codeintel.analysis.indirect import callers_of
from codeintel.analysis.matching import note_last_level
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.resolution.verdicts import Link
from codeintel.analysis.source import Defined
from codeintel.analysis.workspace import Workspace
from codeintel.backends.protocols import Backend
from codeintel.model.changes import Affected, Impact
from codeintel.model.code import FUNCTIONS, Certainty, Kind, Symbol
from codeintel.model.errors import Unsupported, counted, some
from codeintel.model.graphs import CallEdge, EdgeKind
from codeintel.model.history import Status
from codeintel.model.results import Gap, GapKind
from codeintel.query.categories import Skipper, is_a
from codeintel.query.scope import Scope
from codeintel.syntax.facts import Use
from codeintel.transport.tasks import attempt, compute


async def impact(backend: Backend, scope: Scope, base: str | None, depth: int) -> Impact:
    found = await compare(backend, scope, base)
    walk = _Walk(found.new, Narrowing(backend.name, Scope(), Skipper()))
    differences = [d for each in found.changes for d in each.differences]
    for d in differences:
        if d.new and d.new.definition:
            walk.start_at(Defined(d.new.source, d.new.definition), _VERDICTS[d.status])
    await walk.run(depth, await _left_behind(found, differences, walk))
    _note_unfollowed(found)
    diff, affected = found.diff, walk.affected
    return Impact(
        diff.origin,
        diff.repo,
        diff.base,
        diff.head,
        tuple(each.change for each in found.changes),
        tuple(each for each in affected if not is_a("tests", each.symbol.path)),
        tuple(each for each in affected if is_a("tests", each.symbol.path)),
        found.gaps,
    )


_VERDICTS = {Status.ADDED: "is new", Status.MODIFIED: "changed", Status.RENAMED: "was renamed or moved"}


class _Walk:
    def __init__(self, workspace: Workspace, narrowing: Narrowing) -> None:
        self._workspace, self.narrowing = workspace, narrowing
        self._starts: dict[Defined, None] = {}
        self.verdicts: dict[Symbol, str] = {}
        """What became of each definition that changed."""
        self._reached: dict[Symbol, Affected] = {}

    @property
    def affected(self) -> list[Affected]:
        return sorted(self._reached.values(), key=lambda each: (len(each.through), each.certainty.doubt))

    def start_at(self, defined: Defined, verdict: str) -> None:
        symbol = defined.symbol
        self._starts[defined], self.verdicts[symbol] = None, verdict
        if is_a("tests", symbol.path) and symbol.kind in FUNCTIONS:
            self._reached[symbol] = Affected(symbol, (), Certainty.RESOLVED, f"it {verdict}", ())

    async def run(self, depth: int, stale: Sequence[Link]) -> None:
        workspace, frontier, followed = self._workspace, list(self._starts), {*self._starts}
        for level in range(depth):
            if len(frontier) > WIDEST:
                self._note(
                    f"{len(frontier):,} definitions are {level} steps away; {WIDEST} were followed.", "Give a path."
                )
            links = await callers_of(workspace, frontier[:WIDEST], self.narrowing) if frontier else []
            note_vague(workspace, links)
            note_last_level(workspace, links)
            links = [*(() if level else stale), *(link for link in links if not link.is_vague)]
            self._take(to_edges(links))
            # A guess is not followed, since each would multiply.
            users = (
                Defined(k.source, k.use.owner) for k in links if k.use.owner and k.certainty is not Certainty.NAME_ONLY
            )
            frontier = [user for user in dict.fromkeys(users) if user not in followed]
            followed.update(frontier)
        if beyond := [user for user in frontier if not is_a("tests", user.source.file.path)]:
            message = (
                f"The users of {counted(len(beyond), 'definition')}, {counted(depth, 'step')} away, were not sought."
            )
            self._note(message, "Raise the depth.")

    def _take(self, edges: Iterable[CallEdge]) -> None:
        """Each definition keeps its nearest way to a change, and of those the surest. Any way beats a guess."""
        for each in sorted(map(self._extended, edges), key=lambda each: each.certainty.doubt):
            known = self._reached.get(each.symbol)
            is_better = not known or (known.certainty is Certainty.NAME_ONLY and each.certainty is not known.certainty)
            if is_better and each.symbol not in each.through:
                self._reached[each.symbol] = each

    def _extended(self, edge: CallEdge) -> Affected:
        rest = None if edge.callee in self.verdicts else self._reached[edge.callee]
        verb = "calls" if edge.kind is EdgeKind.CALL else "uses"
        doubt = "" if edge.certainty is Certainty.RESOLVED else f" ({edge.certainty}: {edge.reason})"
        reason = f"{verb} {edge.callee.qualname}{doubt}, which {rest.reason if rest else self.verdicts[edge.callee]}"
        certainty = max(edge.certainty, (rest or edge).certainty, key=lambda certainty: certainty.doubt)
        return Affected(edge.caller, (edge.callee, *(rest.through if rest else ())), certainty, reason, edge.sites)

    def _note(self, message: str, remedy: str) -> None:
        self._workspace.notes.append(Gap(GapKind.LIMIT, self._workspace.backend.name, message, remedy))


async def _left_behind(found: Comparison, differences: Sequence[Difference], walk: _Walk) -> list[Link]:
    """The uses of what is gone. They are resolved in the old code, and count if they are still in the new."""
    gone = {}
    for d in differences:
        if d.old and d.old.definition and d.status in (Status.DELETED, Status.RENAMED):
            gone[Defined(d.old.source, d.old.definition)] = d.new and d.new.symbol
    # To find nothing that spells a name is much quicker than a search of another revision.
    names = {old.definition.name for old in gone}
    if not gone or not await found.new.mentions(names):
        return []
    links = await attempt(callers_of(found.old, list(gone)[:WIDEST], walk.narrowing))
    if isinstance(links, Unsupported):
        message = f"What still uses {some(sorted(names))}, as it was before, is not known: {links}"
        found.new.notes.append(Gap(GapKind.UNSUPPORTED, found.diff.origin, message))
        return []
    if isinstance(links, Exception):
        raise links
    for old, new in gone.items():
        walk.verdicts[old.symbol] = f"is now {new.qualname} in {new.path}" if new else "was deleted"
    paths = {file.old_path: file.path for file in found.diff.files}
    files = {
        k.source: found.new.file(k.source.file.home, paths.get(k.source.file.path, k.source.file.path)) for k in links
    }
    sources = {source.file.path: source for source in await found.new.load({*files.values()})}

    def now(link: Link) -> list[Link]:
        source = sources.get(files[link.source].path)
        parsed = source.try_parse() if source and not link.is_vague else None
        uses = parsed.uses(link.use.name) if parsed else ()
        same = (use for use in uses if _trait(use) == _trait(link.use))
        return [attrs.evolve(link, source=source, use=use) for use in same if source]

    return [link for each in await compute(now, links, "Resolving") for link in each]


def _trait(use: Use) -> object:
    return use.owner and use.owner.qualname, use.expression.chain


def _note_unfollowed(found: Comparison) -> None:
    changes = (each.change for each in found.changes if each.change.status is not Status.ADDED)
    paths = [c.symbol.path for c in changes if c.symbol.kind is Kind.FILE and not is_a("docs", c.symbol.path)]
    if paths:
        message = f"Changes outside any definition were not followed, in {counted(len(paths), 'file')}: {some(paths)}."
        remedy = "The dependency map says what imports a file."
        found.new.notes.append(Gap(GapKind.UNSUPPORTED, found.diff.origin, message, remedy))
