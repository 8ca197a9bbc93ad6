"""Search with the library's own meaning: the server nominates lines or files, and the shared matcher decides."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from itertools import batched

import attrs

from codeintel.backends.protocols import Binary, Document, Matches, Wants
from codeintel.backends.sourcegraph import graphql
from codeintel.backends.sourcegraph.events import Row
from codeintel.backends.sourcegraph.files import Files
from codeintel.backends.sourcegraph.nominating import Nominator
from codeintel.model.code import File, Hit
from codeintel.model.errors import Error, NotFound, some
from codeintel.model.results import Gap, GapKind
from codeintel.query.matcher import Matcher
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope

MOST_SCANNED = 2000
"""How many files one search reads in vain."""
_FILES_AT_ONCE = 50


async def search(
    files: Files, pattern: Pattern, scope: Scope, resume: str | None, wants: Wants, *, ordered: bool
) -> AsyncGenerator[Matches | Gap]:
    server, judge = files.server, _Judge(files, pattern, scope.rev, Matcher(pattern))
    repo, _, path = (resume or "").partition("\0")
    nominator = Nominator(files, pattern, scope, scope.languages)
    parts = nominator.sorted(lambda name: name >= repo and wants(name)) if ordered else nominator.as_found()
    has_hits = False
    try:
        async with aclosing(parts):
            async for part in parts:
                for gap in part.gaps:
                    yield gap
                for rows in batched((row for row in part if row.place >= (repo, path)), _FILES_AT_ONCE, strict=False):
                    if judge.in_vain >= MOST_SCANNED:
                        message = f"The search ended early, after reading {judge.in_vain:,} files with no match."
                        yield server.gap(GapKind.LIMIT, message, "Put some text in the pattern, or give a path.")
                        return
                    for item in await judge.check([row for row in rows if wants(row.repo)]):
                        has_hits |= isinstance(item, Matches)
                        yield item
    except TimeoutError:
        yield server.gap(
            GapKind.TIMEOUT, "The regex took too long; the rest was not searched.", "Simplify its repeats."
        )
    except Error as error:
        if not has_hits:
            raise
        yield server.gap(GapKind.UNAVAILABLE, f"The search ended early: {error}")


def plain_lines(row: Row) -> dict[int, str] | None:
    """A row's lines as we would decode them; None if that cannot be told from them."""
    if row.lines is None or any("\ufffd" in line.text or "\0" in line.text for line in row.lines.values()):
        return None
    return {n: line.text.removeprefix("\ufeff" * (n == 1)).removesuffix("\r") for n, line in sorted(row.lines.items())}


@attrs.define
class _Judge:
    files: Files
    pattern: Pattern
    rev: str | None
    matcher: Matcher
    in_vain: int = 0
    _heads: dict[str, str | None] = attrs.Factory(dict)

    async def check(self, rows: Sequence[Row]) -> list[Matches | Gap]:
        server, stale = self.files.server, await self._stale(rows)
        needs_text = self.pattern.context or self.pattern.regex.multiline
        files = {server.root(row.repo, self.rev).file(row.path): row for row in rows}
        lines = {f: None if needs_text or row.repo in stale else plain_lines(row) for f, row in files.items()}
        unread = [file for file in files if lines[file] is None]
        documents = dict(zip(unread, await self.files.read(unread), strict=True))
        message = f"Sourcegraph's index of {some(stale)} is behind its files, so the newest matches may be missing."
        found: list[Matches | Gap] = [server.gap(GapKind.SKIPPED, message)] if stale else []

        def match() -> None:
            for file in files:
                document = documents.get(file)
                if isinstance(document, Error) and not isinstance(document, Binary | NotFound):
                    found.append(server.gap(GapKind.SKIPPED, f"{file.path} was not searched: {document}"))
                elif hits := self._hits(file, document, lines[file] or {}):
                    found.append(Matches(hits, f"{file.repo}\0{file.path}"))
                else:
                    self.in_vain += document is not None

        await asyncio.to_thread(match)
        return found

    def _hits(self, file: File, document: Document | Error | None, lines: dict[int, str]) -> list[Hit]:
        if isinstance(document, Document):
            return self.matcher.hits(file, document.text)
        numbers, hits = list(lines), self.matcher.hits(file, "".join(f"{line}\n" for line in lines.values()))
        return [attrs.evolve(hit, line=numbers[hit.line - 1]) for hit in hits]

    async def _stale(self, rows: Sequence[Row]) -> list[str]:
        """The repositories whose matches are from an older commit than a read would give."""
        if self.rev:
            return []
        new = sorted({row.repo for row in rows if row.commit} - self._heads.keys())
        asked = [{"repo": repo, "rev": "HEAD", "path": ""} for repo in new]
        for repo, answer in zip(new, await self.files.server.ask_repos(graphql.KIND, asked), strict=True):
            self._heads[repo] = None if isinstance(answer, Error) else answer["commit"]["oid"]
        return sorted({row.repo for row in rows if row.commit and row.commit != self._heads[row.repo]})
