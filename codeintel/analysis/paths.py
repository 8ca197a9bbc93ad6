"""The shortest chains of calls from one definition to another.

The search goes back from the end, since one search for names gives a whole level of callers, and only callers are
followed through macros. Where that grows wide, a search onward from the start may meet it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import attrs

from codeintel.analysis import calls, names
from codeintel.analysis.calls import WIDEST, Caller
from codeintel.analysis.indirect import callees_of, callers_of
from codeintel.analysis.names import Name
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.resolution.verdicts import Link, weakest
from codeintel.analysis.source import Defined
from codeintel.analysis.workspace import Workspace
from codeintel.model.code import TYPES, Certainty
from codeintel.model.errors import counted
from codeintel.model.graphs import CallEdge, CallGraph, CallPath, EdgeKind, edges_of
from codeintel.model.results import Gap, GapKind
from codeintel.query.categories import Skipper, is_aside
from codeintel.syntax.facts import Role
from codeintel.transport.tasks import both

DEPTH = 10
LISTED = 5
MOST_PATHS = 1000
MOST_SURE = 1000
"""How many definitions' callers are sought for a path of calls."""
MOST_DOUBTFUL = 300
"""How many more for each weaker kind of path, since guesses multiply."""
FEW = 30
"""Up to so many definitions in a level, their callers are always sought."""

Level = dict[Caller, dict[Caller, list[Link]]]
"""The callers that are first reached at some distance from the end, each with its links to those one step nearer."""


@attrs.frozen
class _Tier:
    follows: Callable[[Link], bool]
    noun: str
    most: int


_TIERS = (
    _Tier(lambda link: link.certainty is not Certainty.NAME_ONLY and link.use.role is Role.CALL, "Paths", MOST_SURE),
    _Tier(lambda link: link.certainty is not Certainty.NAME_ONLY, "Paths through uses as a value", MOST_DOUBTFUL),
    _Tier(lambda link: True, "Paths through matches by name only", MOST_DOUBTFUL),
)
"""Each is tried only if those before it give no path."""


async def call_paths(
    workspace: Workspace, start: Name, end: Name, depth: int, narrowing: Narrowing, limit: int
) -> CallGraph:
    await workspace.anticipate([*start.words[-1:], *end.words[-1:]])
    starts, (ends, _) = await both(
        calls.roots_of(workspace, start, narrowing), names.require(workspace, end, narrowing.scope.languages)
    )
    # Most callers are tests, and a path between two other definitions seldom goes through one.
    files = [*(source.file for source, _ in starts), *(d.source.file for d in ends)]
    searched = narrowing
    if all(Skipper("tests").keeps(file.repo, file.path) for file in files):
        searched = attrs.evolve(narrowing, skipper=Skipper([*narrowing.skipper.categories, "tests"]))
    search = _Search(workspace, searched, starts, [(d.source, d.definition) for d in ends], depth)
    levels: list[Level] = []
    for tier in _TIERS:
        if levels := await search.levels(tier):
            break
    paths, total = _best(levels, starts, min(limit, MOST_PATHS))
    if total > len(paths):
        message = f"Showing the surest {len(paths):,} of {total:,} shortest paths."
        search.note(message, "Raise the limit." * (limit < MOST_PATHS))
    gaps = workspace.gaps + (searched.gaps if narrowing.skipper.categories else narrowing.gaps)
    if not paths and not narrowing.skipper.categories and searched.skipper.gaps(workspace.backend.name):
        gaps.append(Gap(GapKind.SKIPPED, workspace.backend.name, "Paths through tests were not sought."))
    return CallGraph(
        tuple(source.symbol(definition) for source, definition in starts),
        "callees",
        depth,
        edges_of(paths),
        gaps,
        to=tuple(d.symbol for d in ends),
        paths=tuple(paths),
    )


@attrs.define
class _Search:
    workspace: Workspace
    narrowing: Narrowing
    starts: Sequence[Caller]
    ends: Sequence[Caller]
    depth: int
    _links: dict[Caller, list[Link]] = attrs.Factory(dict)
    _ahead: dict[Caller, list[Link]] = attrs.Factory(dict)
    """The calls of each definition that was reached from the start: only those that the search onward came by."""
    _front: Sequence[Caller] = attrs.Factory(lambda self: self.starts, takes_self=True)
    _is_too_deep: bool = False

    async def levels(self, tier: _Tier) -> list[Level]:
        """Those that lead back to a start; or none."""
        levels: list[Level] = []
        seen, frontier, known = set(self.ends), list(self.ends), len(self._links)
        unfollowed, is_met = 0, False
        while frontier and len(levels) < self.depth:
            is_met = is_met or (len(frontier) > FEW and await self._meets(frontier))
            room = 0 if is_met else min(WIDEST, tier.most - (len(self._links) - known))
            unfollowed += await self._fetch(frontier, room)
            level: Level = defaultdict(lambda: defaultdict(list))
            for callee in frontier:
                for link in filter(tier.follows, self._links.get(callee, self._ahead.get(callee, ()))):
                    # A start that is also an end is reached again by recursion.
                    if (caller := (link.source, link.use.owner)) not in seen or caller in self.starts:
                        level[caller][callee].append(link)
            levels.append(level)
            if any(start in level for start in self.starts):
                break
            seen.update(level)
            frontier = [(source, d) for source, d in level if d and d.kind not in TYPES]
        else:
            levels = []
            if frontier and not self._is_too_deep:
                self._is_too_deep = True
                message = f"{tier.noun} of over {counted(self.depth, 'call')} were not sought."
                self.note(message, "Raise the depth." * (self.depth < calls.DEEPEST))
        if unfollowed:
            missing = "Other paths" if is_met else tier.noun
            message = f"{missing} may be missing: the callers of {counted(unfollowed, 'definition')} were not sought."
            self.note(message, "" if is_met else "Narrow the question.")
        return levels

    async def _meets(self, frontier: Sequence[Caller]) -> bool:
        """Go on from the start by sure calls, for as long as that is the narrower side."""
        while not (is_met := any(each in self._ahead for each in frontier)) and 0 < len(self._front) < len(frontier):
            reached: dict[Caller, list[Link]] = defaultdict(list)
            for link in filter(_TIERS[0].follows, await callees_of(self.workspace, self._front, self.narrowing)):
                callee = link.target.source, link.target.definition
                if callee not in self._ahead and self.narrowing.keeps(link.target.source.file):
                    reached[callee].append(link)
            self._ahead |= reached
            self._front = [(source, d) for source, d in reached if d and d.kind not in TYPES]
        return is_met

    async def _fetch(self, frontier: Sequence[Caller], room: int) -> int:
        """Find the callers of as many as there is room for, in one search. Gives the number left out."""
        new = [Defined(source, d) for source, d in frontier if d and (source, d) not in self._links]
        near = {source for source, _ in self.starts}
        new.sort(key=lambda d: (d.source not in near, is_aside(d.source.file.path)))
        self._links |= {(d.source, d.definition): [] for d in new[:room]}
        links = await callers_of(self.workspace, new[:room], self.narrowing) if new[:room] else []
        calls.note_vague(self.workspace, links)
        for link in links:
            if not link.is_vague:
                self._links[link.target.source, link.target.definition].append(link)
        return len(new[room:])

    def note(self, message: str, remedy: str = "") -> None:
        self.workspace.notes.append(Gap(GapKind.LIMIT, self.workspace.backend.name, message, remedy))


def _best(levels: Sequence[Level], starts: Sequence[Caller], most: int) -> tuple[list[CallPath], int]:
    """The surest paths, and the number of all. That can be exponential, so each step keeps only the best."""
    reached: dict[Caller, list[tuple[CallEdge, ...]]] = {start: [()] for start in starts if levels}
    counts = dict.fromkeys(reached, 1)
    for level in reversed(levels):
        longer: dict[Caller, list[tuple[CallEdge, ...]]] = defaultdict(list)
        before, counts = counts, defaultdict(int)
        for caller, paths in reached.items():
            for callee, links in level.get(caller, {}).items():
                surest = calls.to_edges(links)[0]
                longer[callee] += [(*path, surest) for path in paths]
                counts[callee] += before[caller]
        reached = {callee: sorted(paths, key=_rank)[:most] for callee, paths in longer.items()}
    best = sorted((path for paths in reached.values() for path in paths), key=_rank)[:most]
    found = [CallPath(path, weakest(*map(_as_call, path))) for path in best]
    return found, sum(counts.values())


def _rank(path: Sequence[CallEdge]) -> tuple[object, ...]:
    doubts = [_as_call(edge) for edge in path]
    places = [
        (edge.caller.home, edge.caller.path, edge.sites[0].line, edge.callee.path, edge.callee.line) for edge in path
    ]
    return doubts.count(Certainty.NAME_ONLY), doubts.count(Certainty.POSSIBLE), places


def _as_call(edge: CallEdge) -> Certainty:
    """A function that is passed on may never be called."""
    is_passed = edge.kind is EdgeKind.REFERENCE and edge.certainty is not Certainty.NAME_ONLY
    return Certainty.POSSIBLE if is_passed else edge.certainty
