"""Call graphs: one batched search for each level."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from codeintel.model.code import TYPES, Certainty
from codeintel.model.errors import NotFound, QueryError, counted, some
from codeintel.model.graphs import CallEdge, CallGraph, EdgeKind
from codeintel.model.results import Gap, GapKind
from codeintel.query.languages import is_code
from codeintel.transport.tasks import both
lazy from codeintel.analysis import names
lazy from codeintel.analysis.indirect import callees_of, callers_of
lazy from codeintel.analysis.matching import note_last_level
lazy from codeintel.analysis.names import Name
lazy from codeintel.analysis.narrowing import Narrowing
lazy from codeintel.analysis.resolution.verdicts import MOST_GUESSES, Link
lazy from codeintel.analysis.source import Defined, Source
lazy from codeintel.analysis.workspace import Workspace
lazy from codeintel.syntax.facts import Definition, Role, Use

DEEPEST = 20
WIDEST = 500
"""How many definitions of one level are followed to the next."""

type Caller = tuple[Source, Definition | None]


def check_walk(direction: str, directions: Sequence[str], depth: int) -> None:
    if direction not in directions:
        raise QueryError(f"direction must be one of {', '.join(directions)}; got {direction!r}.")
    check_depth(depth)


def check_depth(depth: int) -> None:
    if not 1 <= depth <= DEEPEST:
        raise QueryError(f"depth must be from 1 to {DEEPEST}, got {depth}.")


async def call_graph(
    workspace: Workspace, name: Name, direction: str, depth: int, narrowing: Narrowing, limit: int | None
) -> CallGraph:
    await workspace.anticipate(name.words[-1:] if direction != "callees" else ())
    roots = await roots_of(workspace, name, narrowing)

    async def walk(way: str) -> list[list[CallEdge]]:
        return await _levels(workspace, roots, way, depth, narrowing) if direction in (way, "both") else []

    callers, callees = await both(walk("callers"), walk("callees"))
    levels = [level for at in range(depth) for side in (callers, callees) for level in side[at : at + 1]]
    edges = tuple(dict.fromkeys(edge for level in levels for edge in level))
    gaps = workspace.gaps + narrowing.gaps
    if limit is not None and len(edges) > limit:
        message = f"Showing {limit:,} of {len(edges):,} edges."
        gaps.append(Gap(GapKind.LIMIT, workspace.backend.name, message, "Raise the limit."))
    symbols = tuple(source.symbol(definition) for source, definition in roots)
    return CallGraph(symbols, direction, depth, edges[:limit], gaps)


async def roots_of(workspace: Workspace, name: Name, narrowing: Narrowing) -> list[Caller]:
    try:
        meant, _ = await names.require(workspace, name, narrowing.scope.languages)
    except NotFound as undefined:
        # A file is the caller of what its top level calls. `main.py` reads as a name too, which wins.
        path = name.path if not name.words else "" if name.path else ".".join(name.words)
        try:
            if is_code(path) and not name.column:
                return [(await names.open_named(workspace, Name(path=path, file=name.file)), None)]
        except NotFound:
            pass
        raise undefined from None
    kept = [d for d in meant if narrowing.skipper.keeps(d.source.file.repo, d.source.file.path)]
    return [(d.source, d.definition) for d in kept or meant]


async def _levels(
    workspace: Workspace, roots: list[Caller], way: str, depth: int, narrowing: Narrowing
) -> list[list[CallEdge]]:
    levels: list[list[CallEdge]] = []
    seen, frontier = set(roots), roots
    while frontier and len(levels) < depth:
        if len(frontier) > WIDEST:
            message = f"Level {len(levels)} has {len(frontier):,} definitions; {WIDEST} were followed."
            workspace.notes.append(Gap(GapKind.LIMIT, workspace.backend.name, message, "Narrow the question."))
        if way == "callers":
            targets = [Defined(source, d) for source, d in frontier[:WIDEST] if d]
            links = await callers_of(workspace, targets, narrowing) if targets else []
        else:
            links = await callees_of(workspace, frontier[:WIDEST], narrowing)
            links = [link for link in links if narrowing.keeps(link.target.source.file)]
        note_vague(workspace, links)
        levels.append(to_edges(link for link in links if not link.is_vague))
        if len(levels) < depth:
            note_last_level(workspace, links)
        # A guess is not followed, since each would multiply; nor is a use as a value, which is no call.
        reached = [
            (link.source, link.use.owner) if way == "callers" else (link.target.source, link.target.definition)
            for link in links
            if link.use.role is Role.CALL and link.certainty is not Certainty.NAME_ONLY
        ]
        frontier = [(s, d) for s, d in dict.fromkeys(reached) if d and d.kind not in TYPES and (s, d) not in seen]
        seen.update(frontier)
    return levels


def note_vague(workspace: Workspace, links: Iterable[Link]) -> None:
    if vague := [link for link in links if link.is_vague]:
        message = (
            f"{counted(len(vague), 'use')} of {some(sorted({link.use.name for link in vague}))} could each be of "
            f"over {MOST_GUESSES} definitions, by name only, and got no edge."
        )
        remedy = "Ask for the callers of one definition."
        workspace.notes.append(Gap(GapKind.LIMIT, workspace.backend.name, message, remedy))


def to_edges(links: Iterable[Link]) -> list[CallEdge]:
    """One edge for each caller, callee, kind and certainty; surest first, then in the order of their files."""
    groups: dict[tuple[object, ...], list[Link]] = defaultdict(list)
    for link in links:
        groups[link.source, link.use.owner, link.target, link.use.role is Role.CALL, link.certainty].append(link)
    edges = []
    for first, *others in groups.values():
        lines: dict[int, list[Use]] = defaultdict(list)
        for link in (first, *others):
            lines[link.use.line].append(link.use)
        sites = tuple(first.source.hit(lines[line], first.certainty) for line in sorted(lines))
        kind = EdgeKind.CALL if first.use.role is Role.CALL else EdgeKind.REFERENCE
        caller = first.source.symbol(first.use.owner)
        edges.append(CallEdge(caller, first.target.symbol, kind, first.certainty, first.reason, sites))
    return sorted(
        edges,
        key=lambda e: (
            e.certainty.doubt,
            e.kind,
            e.caller.home,
            e.caller.path,
            e.sites[0].line,
            e.callee.path,
        ),
    )
