"""Everything about one definition, in one call."""

import asyncio

from codeintel.analysis import names
from codeintel.analysis.blaming import blamed
from codeintel.analysis.calls import to_edges
from codeintel.analysis.indirect import callers_of
from codeintel.analysis.names import Name
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.resolution.meanings import Found
from codeintel.analysis.resolution.resolver import Resolver
from codeintel.analysis.source import Defined
from codeintel.analysis.workspace import Workspace, for_all
from codeintel.backends.protocols import Document, History
from codeintel.model.code import Excerpt, File, Kind, Symbol
from codeintel.model.errors import Error, Unsupported
from codeintel.model.history import Commit
from codeintel.model.reports import SymbolContext
from codeintel.model.results import Gap, GapKind
from codeintel.query.categories import is_a, is_aside
from codeintel.syntax.facts import Use
from codeintel.transport.tasks import both, meanwhile

MOST_FILES = 100
MOST_REQUESTS = 30
BLAME_SECONDS = 3.0


async def symbol_context(workspace: Workspace, name: Name, narrowing: Narrowing) -> SymbolContext:
    async with meanwhile(_blame_early(workspace, name)):
        return await _gather(workspace, name, narrowing)


async def _gather(workspace: Workspace, name: Name, narrowing: Narrowing) -> SymbolContext:
    await workspace.anticipate(name.words[-1:])
    (chosen, *rivals), declarations = await names.require(workspace, name, narrowing.scope.languages)
    symbol = chosen.symbol
    excerpt = chosen.source.document.excerpt(symbol.start_line, symbol.end_line, symbol)
    most = await _most_files(workspace, chosen)
    callers = callers_of(workspace, [chosen], narrowing, most, "The call graph reads them all.", pointers=False)
    links, (constants, last_change) = await both(
        callers, both(_constants(workspace, chosen), _last_change(workspace, chosen.source.document, excerpt))
    )
    if name.path:  # Only that file was read to find it.
        found = await names.find(workspace, Name((symbol.name,)))
        declarations = [d for d in found if d.definition.is_declaration]
    edges = sorted(to_edges(links), key=lambda edge: (edge.certainty.doubt, is_aside(edge.caller.path)))
    return SymbolContext(
        symbol,
        excerpt,
        _declaration(chosen, declarations),
        constants,
        tuple(edge for edge in edges if not is_a("tests", edge.caller.path)),
        tuple(edge for edge in edges if is_a("tests", edge.caller.path)),
        last_change,
        tuple(rival.symbol for rival in rivals),
        workspace.gaps + narrowing.gaps,
    )


async def _most_files(workspace: Workspace, chosen: Defined) -> int:
    """On a server, tests and docs are read only as far as they fit in one round trip with the project's own source."""
    if not workspace.backend.is_remote:
        return MOST_FILES
    own = sum(not is_aside(mention.file.path) for mention in await workspace.mentions([chosen.definition.name]))
    return min(max(own, MOST_REQUESTS), MOST_FILES)


async def _blame_early(workspace: Workspace, name: Name) -> None:
    """Blame is a server's slowest answer, so it is asked for as soon as one file is likely to be the one."""
    if isinstance(workspace.backend, History) and workspace.backend.is_remote and name.words and not name.path:
        files = [mention.file for mention in await workspace.mentions(name.words[-1:]) if mention.may_define]
        if len(likely := [file for file in files if not is_aside(file.path) and not _is_header(file)]) == 1:
            await workspace.backend.blame(Excerpt(*likely[0].where, 1, 0, ""))


def _is_header(file: File) -> bool:
    return ".h" in file.path[-4:]


def _declaration(chosen: Defined, declarations: list[Defined]) -> Symbol | None:
    own = chosen.definition
    fitting = [
        d
        for d in declarations
        if d != chosen
        and d.definition.qualname.split(".")[-2:] == own.qualname.split(".")[-2:]
        and (d.source is chosen.source or (chosen.source.parsed.language.links and not own.is_private))
        and d.source.family == chosen.source.family
        and (d.source is chosen.source or not d.definition.is_private)
    ]
    fitting.sort(key=lambda d: (d.definition.arity != own.arity, not _is_header(d.source.file)))
    return fitting[0].symbol if fitting else None


async def _constants(workspace: Workspace, chosen: Defined) -> tuple[Symbol, ...]:
    source = chosen.source
    resolver = Resolver(workspace, search_program=False)

    def constant(use: Use) -> list[Defined]:
        meaning = resolver.meaning(source, use)
        return [d for d in meaning.targets if d.definition.kind is Kind.CONSTANT] if isinstance(meaning, Found) else []

    def job(_: object) -> list[list[Defined]]:
        own = {d.name for d in source.parsed.definitions if d.kind is Kind.CONSTANT}
        uses = source.parsed.uses_in(chosen.definition)
        return for_all(constant, [use for use in uses if use.name in own or (use.name.isupper() and use.name[1:])])

    [found] = await workspace.settle(job, [None])
    outside = (d for part in found for d in part if d.definition.parent is not chosen.definition and d != chosen)
    return tuple(d.symbol for d in dict.fromkeys(outside))


async def _last_change(workspace: Workspace, document: Document, excerpt: Excerpt) -> Commit | None:
    backend = workspace.backend
    try:
        async with asyncio.timeout(BLAME_SECONDS):
            # A reformatting is not what anyone wants to know, and OpenGrok never tells of one.
            runs = await blamed(backend, document, excerpt, spacing=False) if isinstance(backend, History) else None
    except TimeoutError:
        message = f"Finding the last change took over {BLAME_SECONDS:.0f} seconds."
        workspace.notes.append(Gap(GapKind.TIMEOUT, backend.name, message, "Ask for the blame of these lines."))
        return None
    except Error as error:
        if type(error) is not Unsupported:
            workspace.notes.append(Gap(GapKind.UNAVAILABLE, backend.name, str(error)))
        return None
    commits = {run.commit for run in runs or () if run.commit}
    # What came before the oldest of several commits cannot be the last change.
    workspace.notes += [
        gap for gap in (runs.gaps if runs else ()) if gap.kind is not GapKind.SHALLOW or len(commits) < 2
    ]
    return max(commits, key=lambda commit: (commit.date, commit.id), default=None)
