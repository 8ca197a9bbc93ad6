"""Lines of a file, by its path or by the name of something in it."""

import re
from contextlib import suppress

import attrs

from codeintel.analysis import names
from codeintel.analysis.blaming import blamed
from codeintel.analysis.names import Name, split_location
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import Workspace
from codeintel.backends.protocols import Document, History, is_mixed
from codeintel.model.code import Excerpt, File, Hit, Kind, Located, Symbol
from codeintel.model.errors import Ambiguous, NotFound, QueryError, Unfound, counted
from codeintel.model.history import Blame
from codeintel.model.results import Results
from codeintel.model.text import make_hit
from codeintel.query.languages import language_of
from codeintel.query.scope import clean_path
from codeintel.transport.tasks import compute, meanwhile

Lines = tuple[int | None, int | None]
_MOST_MARKED = 200


async def read(
    workspace: Workspace, target: str | Located, start: int | None, end: int | None, *, expand: bool = False
) -> Excerpt:
    return (await _read(workspace, target, start, end, expand=expand))[1]


async def _read(
    workspace: Workspace, target: str | Located, start: int | None, end: int | None, *, expand: bool = False
) -> tuple[Document, Excerpt]:
    _check_lines(start, end)
    source, lines, symbol = await _open(workspace, target)
    if start or end:
        lines, symbol = (start or lines[0], end), None
    start, end = lines
    length = len(source.document.lines)
    if start and end and end < start:
        raise QueryError(f"The range ends (line {end}) before it starts (line {start}).")
    if start and start > max(length, 1):
        raise QueryError(f"{source.file.path} has {counted(length, 'line')}, so there is no line {start}.")
    asked: list[Hit] = []
    if expand and start:
        wanted = source.document.excerpt(start, min(end or start, start + _MOST_MARKED))
        asked = [make_hit(source.file, number, text, ()) for number, text in wanted.numbered()]
        ends = await compute(source.enclosing, [start, end or start], "Parsing", width=1)
        symbol = ends[0]
        start = min([start, *(around.start_line for around in ends if around)])
        end = max([end or lines[0] or start, *(around.end_line for around in ends if around)])
    excerpt = source.document.excerpt(start or 1, end or length, symbol)
    return source.document, attrs.evolve(excerpt, hits=(*asked,), gaps=workspace.gaps)


async def blame(
    workspace: Workspace, history: History, target: str | Located, start: int | None, end: int | None
) -> Results[Blame]:
    async def early() -> None:
        """A server blames a whole file, so it need not wait for us to read the lines."""
        path, repo = (
            (split_location(target)[0], workspace.scope.repo) if isinstance(target, str) else (target.path, target.repo)
        )
        if workspace.backend.is_remote and repo and language_of(path) and not workspace.is_of_several:
            await history.blame(
                Excerpt(*workspace.file((workspace.backend.name, repo), clean_path(path)).where, 1, 0, "")
            )

    async with meanwhile(early()):
        document, lines = await _read(workspace, target, start, end)
        runs = await blamed(history, document, lines)
    return runs.holding(runs, lines.gaps)


def _check_lines(*lines: int | None) -> None:
    for line in lines:
        if line is not None and line < 1:
            raise QueryError(f"Lines count from 1, so there is no line {line}.")


async def _open(workspace: Workspace, target: str | Located) -> tuple[Source, Lines, Symbol | None]:
    if isinstance(target, Symbol) and target.kind is not Kind.FILE:
        return await _definition(workspace, Name.of(target))
    if isinstance(target, Located):
        source = await workspace.open(File(*target.where))
        if isinstance(target, Hit):
            return source, (target.line, target.line), None
        return source, (target.start, target.end) if isinstance(target, Excerpt | Blame) else (None, None), None

    async def by_path(path: str) -> Source:
        return await workspace.open(await workspace.locate(clean_path(path)))

    path, lines = split_location(target)
    _check_lines(*lines or ())
    is_name = re.fullmatch(r"(.+\.\w+::?)?[\w$#~]+((\.|::)[\w$#~]+)*", target) and not language_of(target)
    # On a server, learning that there is no such file takes as long as finding the definition.
    early = is_name and not lines and workspace.backend.is_remote
    async with meanwhile(
        *([names.find(Workspace(workspace.backend, workspace.scope), Name.of(target))] if early else [])
    ):
        try:
            return await by_path(path), (lines[0], lines[1] or lines[0]) if lines else (None, None), None
        except NotFound as missing:
            if lines:  # Its name may really hold a colon and a number.
                with suppress(NotFound):
                    return await by_path(target), (None, None), None
            if lines or not is_name:
                raise
            try:
                return await _definition(workspace, Name.of(target))
            except NotFound as undefined:
                kind = Unfound if Unfound in (type(undefined), type(missing)) else NotFound
                raise kind(f"{undefined} {missing}") from None


async def _definition(workspace: Workspace, name: Name) -> tuple[Source, Lines, Symbol]:
    found = await one_definition(workspace, name)
    return found.source, (found.symbol.start_line, found.symbol.end_line), found.symbol


async def one_definition(workspace: Workspace, name: Name) -> Defined:
    found, _ = await names.require(workspace, name)
    if len(found) > 1:
        apart = is_mixed(workspace.backend)
        prefixed = apart or len({d.source.file.repo for d in found}) > 1
        places = [
            f"{(s.origin + '/') * (apart and s.origin != s.repo)}{(s.repo + '/') * prefixed}"
            f"{s.path}:{s.start_line}-{s.end_line}"
            for s in (d.symbol for d in found)
        ]
        raise Ambiguous(f"{name} has {len(found)} definitions.", places)
    return found[0]
