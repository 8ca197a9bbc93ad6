"""Graphs in few tokens: each node's neighbours, by file or folder. Unlike a tree, it can show any part of a graph."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from codeintel.model.code import TYPES, Certainty, Symbol
from codeintel.model.errors import some
from codeintel.model.graphs import CallEdge, CallGraph, DependencyMap, EdgeKind
from codeintel.model.results import Answer
from codeintel.render import graphs, wording
from codeintel.render.style import Style
from codeintel.render.walking import CALLERS, USES, Way, neighbours


def by_folder(paths: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Paths, each with a note to follow it."""
    folders: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for path, note in paths:
        folder, slash, name = path.rpartition("/")
        folders[folder + slash].append((name, note))
    for folder, names in folders.items():
        if len(names) == 1:
            yield folder + "".join(names[0])
        else:
            listed = ((json.dumps(name, ensure_ascii=False) if "," in name else name) + note for name, note in names)
            yield f"{folder or './'}: {', '.join(listed)}"


def by_kind(entries: Iterable[tuple[str, Symbol, str]], style: Style) -> dict[str, list[str]]:
    """Each entry is a kind of edge, a symbol, and the words for it. Each kind gets a line for each file."""
    kinds: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for kind, symbol, words in entries:
        kinds[style.text(kind)][style.path(symbol)].append(words)
    return {kind: [f"{path}: {'; '.join(said)}" for path, said in files.items()] for kind, files in kinds.items()}


def call_graph(graph: CallGraph, style: Style) -> Iterator[str]:
    if graph.to:
        yield from graphs.call_paths(graph, style)
        return
    for way, node, edges in neighbours(graph):
        yield from calls(f"{way.name} of {graphs.placed(node, style)}", edges, way, graph, style)
    # A function that calls itself is plain from its own line.
    yield from graphs.call_cycles((group for group in graph.cycles if len(group) > 1), style)


def calls(
    title: str, edges: Sequence[CallEdge], way: Way, whole: Answer, style: Style, most: int | None = None
) -> Iterator[str]:
    def entry(edge: CallEdge) -> tuple[str, Symbol, str]:
        far, sites = way.far(edge), wording.sites(edge)
        lines = sites if way is CALLERS else f"{far.line} (used at {sites})"
        return _how(edge), far, f"{style.text(wording.name(far))} {lines}"

    shown, guesses = wording.guesses_apart(edges, listed=style.guesses)
    yield f"{title}:{'' if edges else f' none {wording.absent(whole)}'}"
    kinds = by_kind(map(entry, shown[:most]), style)
    yield from (f" {line}" for line in kinds.pop("", ()))
    for how, lines in kinds.items():
        yield from (f" {how}:", *(f"  {line}" for line in lines))
    if most and len(shown) > most:
        yield f" {len(shown) - most:,} more in the call graph"
    if guesses:
        # Where the calls are, and what names they use, are facts; only where they lead is a guess.
        hints = dict.fromkeys(style.path(e.caller) if way is CALLERS else style.text(e.callee.name) for e in guesses)
        yield f" {len(guesses):,} by name only ({some(hints)}); {wording.BY_VERBOSE}"


def _how(edge: CallEdge) -> str:
    doubt = "" if edge.certainty is Certainty.RESOLVED else f"{edge.certainty} ({edge.reason})"
    use = "as a type" if edge.callee.kind in TYPES else "as a value"
    return ", ".join(filter(None, [use * (edge.kind is EdgeKind.REFERENCE), doubt]))


def dependency_map(found: DependencyMap, style: Style) -> Iterator[str]:
    outside = graphs.outside(found, style)
    for way, node, edges in neighbours(found):
        uses = way is USES
        paths = (style.path(way.far(edge)) for edge in edges)
        notes = (f":{edge.line}" * (not uses) + " (types only)" * edge.type_only for edge in edges)
        rows = [*by_folder(zip(paths, notes, strict=True)), *(outside.pop(node, ()) if uses else ())]
        none = "" if rows else f" none {wording.absent(found)}"
        yield f"{style.path(node)} {'imports' if uses else 'is imported by'}:{none}"
        yield from (f" {row}" for row in rows)
    yield from (f"{style.path(file)} imports, {row}" for file, rows in outside.items() for row in rows)
    yield from graphs.cycles(found.cycles, style.path, style)
