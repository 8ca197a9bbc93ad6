"""Which files a scope names, and their text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import batched, groupby

import attrs
from cachetools import TTLCache

from codeintel.backends.places import Reading, covers, label, missing, only, readings
from codeintel.backends.protocols import Binary, Document, Listing, to_document
from codeintel.backends.zoekt import clauses
from codeintel.backends.zoekt.server import Rows, Server
from codeintel.backends.zoekt.view import View
from codeintel.backends.zoekt.wire import Row, Search
from codeintel.model.code import File
from codeintel.model.errors import Error, NotFound, QueryError, Unavailable, Unsupported
from codeintel.model.progress import report
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.languages import language_of
from codeintel.query.scope import Scope
from codeintel.transport.tasks import each, meanwhile

MOST_LISTED = 100_000
READ_AT_ONCE = 20
"""At Zoekt's own limit of 2 MiB a file, this many fit in one reply."""
_FEW_FILES = 8
_NAMESAKES = 200

Texts = dict[File, Document | Error]


@attrs.frozen
class Files:
    server: Server
    _brought_by: TTLCache[File, Search]
    """The search whose reply, which is likely still kept, holds a file's text."""

    async def few(self, scope: Scope, clause: str | None, most: int) -> Rows | None:
        """The files that match, with their text, if there are few. Reading them then costs no round trip."""
        with suppress(Unsupported):  # The reply is too large.
            found = await self.server.find(scope, clause, most, whole=True)
            if not found.is_cut:
                self._brought_by.update({} if found.faults else {found.view.file(r): found.search for r in found.rows})
                return found
        return None

    async def named(self, scope: Scope, clause: str | None) -> Rows:
        """The files that match, with a gap if there are too many to list."""
        found = await self.server.find(scope, clause, MOST_LISTED)
        message = f"Over {MOST_LISTED:,} files fit, and only so many were considered."
        gap = Gap(GapKind.LIMIT, self.server.name, message, "Give a repository or a path.")
        return attrs.evolve(found, faults=(*found.faults, gap)) if found.is_cut else found

    async def reading(self, scope: Scope, seen: Rows, *, is_all: bool = False) -> Reading:
        """What the scope's path means. Files that were `seen` can settle that without a request."""
        every = readings(list(seen.view.repos), scope.path)
        options = [{repo: path for repo, path in option.items() if repo in seen.view.branches} for option in every]
        for option in options if is_all else options[:1]:
            if "" in option.values() or any(covers(option, (row.repo, row.path)) for row in seen.rows):
                return option
        if not is_all:
            return await self.reading(scope, await self.named(scope, clauses.in_path(scope)), is_all=True)
        _check_whole(seen)
        raise missing(scope, [row.path for row in (await self._namesakes(scope)).rows])

    async def _namesakes(self, scope: Scope) -> Rows:
        return await self.server.find(scope, clauses.path_holding(scope.path.rpartition("/")[2]), _NAMESAKES)

    async def listings(self, scope: Scope, holding: str = "") -> Results[Listing]:
        found = await self.named(scope, clauses.all_of(clauses.in_path(scope), clauses.path_holding(holding)))
        return _listings(scope, await self.reading(scope, found, is_all=not holding), found)

    async def locate(self, scope: Scope) -> File:
        if not scope.path:
            view = await self.server.view(scope)
            return only([view.root(repo).file("") for repo in view.branches], scope, label)
        # What does not look like a file is most often a definition's name, and so is missing.
        async with meanwhile(*([] if language_of(scope.path) else [self._namesakes(scope)])):
            clause = clauses.in_path(scope)
            found = await self.few(scope, clause, _FEW_FILES) or await self.named(scope, clause)
            listings = _listings(scope, await self.reading(scope, found, is_all=True), found)
        return only([listing.root.file(listing.folder) for listing in listings], scope, label)

    async def read(self, files: Sequence[File]) -> list[Document | Error]:
        """What is wrong with one file is a value; what is wrong with the server is raised."""
        texts: Texts = {}
        earlier, by_rev = defaultdict(list), defaultdict(list)
        for file in files:
            if search := self._brought_by.get(file):
                earlier[search, file.rev].append(file)

        async def again(key: tuple[Search, str | None]) -> None:
            texts.update(_texts(earlier[key], await self.server.ask(Scope(rev=key[1]), key[0])))

        async def afresh(batch: Sequence[File]) -> None:
            report("Reading", len(texts), len(files))
            texts.update(await self._fetch(batch))

        await each(again, earlier)
        for file in sorted({*files} - texts.keys(), key=label):
            by_rev[file.rev].append(file)
        await each(afresh, [batch for same in by_rev.values() for batch in batched(same, READ_AT_ONCE, strict=False)])
        return [texts[file] for file in files]

    async def _fetch(self, files: Sequence[File]) -> Texts:
        """Files of one revision."""
        rev, texts, wanted = files[0].rev, Texts(), []
        for repo, group in groupby(files, lambda file: file.repo):
            own = list(group)
            try:
                branch = (await self.server.view(Scope(repo, rev))).branches[repo]
            except NotFound as error:
                texts |= dict.fromkeys(own, error)
                continue
            paths = clauses.at_paths(file.path for file in own)
            wanted.append(clauses.all_of(clauses.in_repo(repo), clauses.on_branch(branch), paths))
        if not wanted:
            return texts
        search = Search(clauses.query(None, clauses.any_of(wanted)), MOST_LISTED, whole=True)
        try:
            found = await self.server.ask(Scope(rev=rev), search)
        except Unsupported as error:  # The reply is too large, which need not be so for each file.
            parts = await each(self._fetch, [[file] for file in files]) if files[1:] else [{files[0]: error}]
            return {file: text for part in parts for file, text in part.items()}
        texts |= _texts(files, found)
        if absent := [file for file in files if file not in texts]:
            _check_whole(found)
            texts |= zip(absent, await each(self._why_absent, absent), strict=True)
        return texts

    async def _why_absent(self, file: File) -> Error:
        if not language_of(file.path):
            inside = await self.server.find(Scope(file.repo, file.rev), clauses.under(file.path), _FEW_FILES)
            if inside.rows or inside.is_cut:
                return QueryError(f"{file.path or file.repo!r} is a folder, not a file.")
        return NotFound(f"No file {file.path!r}{f' at {file.rev}' if file.rev else ''}.")


def _check_whole(found: Rows) -> None:
    """Only a search that ran to its end shows that something is not there."""
    if found.faults:
        raise Unavailable(found.faults[0].message)


def _listings(scope: Scope, reading: Reading, found: Rows) -> Results[Listing]:
    paths = defaultdict(list)
    for row in found.rows:
        if covers(reading, (row.repo, row.path)):
            paths[row.repo].append(row.path)
    listings = (
        Listing(found.view.root(repo), folder, scope.narrow(paths[repo]))
        for repo, folder in reading.items()
        if paths[repo] or not folder
    )
    return Results.whole(listings, found.gaps)


def _texts(files: Iterable[File], found: Rows) -> Texts:
    rows = {(row.repo, row.path): row for row in found.rows}
    return {file: _document(found.view, row) for file in files if (row := rows.get((file.repo, file.path)))}


def _document(view: View, row: Row) -> Document | Error:
    if reason := row.skipped_since:
        kind = Binary if "binary" in reason and not language_of(row.path) else Unsupported
        return kind(f"{row.path!r} is not indexed: Zoekt skipped it ({reason}).")
    return to_document(view.file(row), row.data)
