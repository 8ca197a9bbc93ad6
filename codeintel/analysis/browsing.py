"""Finding one's way round: files, folders, a first look, and the notes left for agents."""

import posixpath
import re
from collections import Counter

import attrs

from codeintel.backends.protocols import Backend, History, entries_of
from codeintel.model.code import Excerpt, File
from codeintel.model.errors import Ambiguous, Error, NotFound, Unfound, Unsupported
from codeintel.model.history import Commit
from codeintel.model.reports import Overview
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.categories import Skipper
from codeintel.query.commits import CommitFilter
from codeintel.query.languages import language_of
from codeintel.query.paging import Page
from codeintel.query.pattern import check_text
from codeintel.query.scope import Scope
from codeintel.syntax.layout import folders_above
from codeintel.transport.tasks import both, compute
lazy from codeintel.analysis.symbols import symbols_of
lazy from codeintel.analysis.workspace import Workspace

GUIDANCE_FILES = ("AGENTS.md", "CLAUDE.md")
_RECENT_COMMITS = 5


async def find_files(backend: Backend, pattern: str, scope: Scope, skipper: Skipper, page: Page) -> Results[File]:
    check_text(pattern, "The pattern")
    as_glob = Scope.of(glob=pattern) if any(mark in pattern for mark in "*?[{") else None
    piece = pattern.removeprefix("./").casefold()
    words = re.findall(r"[a-z\d_]+", re.sub(r"^!.*|[\[{].*[\]}]", "*", piece), re.ASCII)
    listings = await backend.listings(scope, max(words, key=len, default=""))
    found = []
    for listing in listings:
        globbed = set(as_glob.narrow(listing.paths)) if as_glob else ()
        named = (path for path in listing.paths if path in globbed or piece in path.casefold())
        found += [(listing.root, path) for path in named if skipper.keeps(listing.root.repo, path)]
    files = [root.file(path) for root, path in found[page.start : page.stop]]
    return page.results(files, len(found), backend.name, [*listings.gaps, *skipper.gaps(backend.name)])


async def overview(workspace: Workspace, scope: Scope) -> Overview:
    backend = workspace.backend
    listings, commits = await both(backend.listings(scope), _recent(backend, scope))
    entries = tuple(entries_of(listings, scope))
    paths = [path for listing in listings for path in listing.paths]
    languages = Counter(filter(None, map(language_of, paths)))
    folder = listings[0].folder
    facts = (
        listings[0].root.origin if len(listings) == 1 else backend.name,
        tuple(listing.root.repo for listing in listings),
        folder,
        len(paths),
        dict(sorted(languages.items(), key=lambda item: (-item[1], item[0]))),
        commits.items,
    )
    gaps = listings.gaps + commits.gaps
    if paths != [folder]:
        return Overview(*facts, entries=entries, gaps=gaps)
    source = await workspace.open(listings[0].root.file(folder))
    [parsed] = await compute(lambda source: source.try_parse(), [source], "Parsing")
    symbols = [s for s in symbols_of(source) if s.qualname.count(".") < 2] if parsed else []
    imports = dict.fromkeys(i.module for i in (parsed.imports if parsed else ()) if i.module and not i.implied)
    lines = len(source.document.lines)
    return Overview(*facts, (), lines, tuple(symbols), tuple(imports), [*gaps, *workspace.gaps])


async def guidance(workspace: Workspace, scope: Scope) -> Results[Excerpt]:
    start = await _nearest_existing(workspace, scope)
    folders = dict.fromkeys([start.path, *folders_above(start.path)])
    paths = [posixpath.join(folder, name) for folder in folders for name in GUIDANCE_FILES]
    sources = await workspace.load([workspace.file(start.home, path) for path in paths])
    # CLAUDE.md is often a link to AGENTS.md.
    documents = dict.fromkeys(source.document for source in sources)
    return Results.whole((document.excerpt(1, len(document.lines)) for document in documents), workspace.gaps)


async def _nearest_existing(workspace: Workspace, scope: Scope) -> File:
    """Guidance is also wanted for a file that is about to be written."""
    backend = workspace.backend
    try:
        return await backend.locate(scope)
    except NotFound as missing:
        if isinstance(missing, Unfound):
            workspace.notes.append(Gap(GapKind.UNAVAILABLE, backend.name, f"The nearest folder was taken. {missing}"))
        try:
            return await backend.locate(attrs.evolve(scope, path=posixpath.dirname(scope.path)))
        except (NotFound, Ambiguous) as error:
            raise (error if isinstance(error, Unfound) else missing) from None


async def _recent(backend: Backend, scope: Scope) -> Results[Commit]:
    try:
        return (
            await backend.log(scope, CommitFilter(), 0, _RECENT_COMMITS) if isinstance(backend, History) else Results()
        )
    except Error as error:
        if type(error) is Unsupported:
            return Results()
        return Results(gaps=[Gap(GapKind.UNAVAILABLE, backend.name, str(error))])
