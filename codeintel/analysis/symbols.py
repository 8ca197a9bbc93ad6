"""Outlines, definitions and references."""

from collections import defaultdict

from codeintel.analysis import names
from codeintel.analysis.names import Name
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.source import Source
from codeintel.analysis.workspace import Workspace
from codeintel.model.code import VARIABLES, Certainty, Hit, Symbol
from codeintel.model.results import Results
from codeintel.syntax.facts import Use
from codeintel.transport.tasks import compute
lazy from codeintel.analysis.links import links_to


async def outline(workspace: Workspace, name: Name, *, variables: bool) -> Results[Symbol]:
    source = await names.open_named(workspace, name)
    workspace.note_damage(source)
    return Results.whole(symbols_of(source, variables=variables), workspace.gaps)


def symbols_of(source: Source, *, variables: bool = False) -> list[Symbol]:
    every = source.parsed.definitions
    shown = [definition for definition in every if variables or definition.kind not in VARIABLES]
    return sorted(map(source.symbol, shown or every), key=lambda symbol: symbol.line)


async def definitions(workspace: Workspace, name: Name, narrowing: Narrowing) -> list[Symbol]:
    found = [d for d in await names.find(workspace, name) if narrowing.keeps(d.source.file)]
    return [d.symbol for d in sorted(names.principal(found), key=lambda d: d.place)]


async def references(workspace: Workspace, name: Name, narrowing: Narrowing) -> list[Hit]:
    await workspace.anticipate(name.words[-1:])
    targets = await names.find(workspace, name)
    lines: dict[tuple[Source, int], list[tuple[Certainty, Use]]] = defaultdict(list)
    if targets or name.path or len(name.words) > 1:
        targets = targets or (await names.require(workspace, name))[0]
        for link in await links_to(workspace, targets, narrowing):
            lines[link.source, link.use.line].append((link.certainty, link.use))
    else:
        # Defined somewhere that we cannot see, as `printf` is; so every use of the word may be of it.
        [word] = name.words
        files = [mention.file for mention in await workspace.mentions([word]) if narrowing.keeps(mention.file)]
        sources = await workspace.load(workspace.within_bound(files, f"mention {word}"))
        found = await compute(lambda s: s.parsed.uses(word) if s.try_parse() else (), sources, "Parsing")
        for source, uses in zip(sources, found, strict=True):
            for use in uses:
                lines[source, use.line].append((Certainty.NAME_ONLY, use))
    hits = [
        source.hit([use for _, use in uses], min((certainty for certainty, _ in uses), key=lambda c: c.doubt))
        for (source, _), uses in lines.items()
    ]
    return sorted(hits, key=lambda hit: (hit.home, hit.path, hit.line))
