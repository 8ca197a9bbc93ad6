"""The files that hold some names. The reply's lines tell which may define one."""

from collections.abc import Collection, Sequence
from contextlib import aclosing
from itertools import batched

import attrs

from codeintel.backends.judging import by_shape, once_each
from codeintel.backends.protocols import DefinitionShape, Mention
from codeintel.backends.sourcegraph.events import Row
from codeintel.backends.sourcegraph.files import Files
from codeintel.backends.sourcegraph.nominating import Nominator
from codeintel.backends.sourcegraph.search import plain_lines
from codeintel.model.errors import some
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.languages import LANGUAGES, endings_of, is_code
from codeintel.query.matcher import Matcher
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import compute, each

MOST_MENTIONS = 5000
_MOST_MATCHES = 30_000
_NAMES_AT_ONCE = 40
_CODE = tuple(name for name in LANGUAGES if any(map(is_code, endings_of((name,)))))


async def mentions(files: Files, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
    """This searches the text: the symbol index misses what ctags does, and is cut with no sign."""
    server = files.server
    gaps: list[Gap] = []
    mention = by_shape(shape)

    async def search(batch: Sequence[str]) -> list[Mention | None]:
        pattern = Pattern.any_of(batch, case_sensitive=True, word=True)
        words = Matcher(pattern)
        rows: list[Row] = []
        async with aclosing(Nominator(files, pattern, scope, _CODE, _MOST_MATCHES).sorted(lambda repo: True)) as parts:
            async for part in parts:
                gaps.extend(part.gaps)
                rows += [row for row in part if is_code(row.path)]
                if len(rows) > MOST_MENTIONS:
                    message = f"Over {MOST_MENTIONS:,} files hold {some(batch)}; the rest were not considered."
                    gaps.append(server.gap(GapKind.LIMIT, message, "Give a repository."))
                    break

        def judge(row: Row) -> Mention | None:
            file, lines = server.root(row.repo, scope.rev).file(row.path), plain_lines(row)
            if lines is None:
                return Mention(file, may_define=True)
            text = "\n".join(lines.values())
            try:
                return mention(file, text) if words.hits(file, text) else None
            except TimeoutError:
                return Mention(file, may_define=True)

        return await compute(judge, rows[:MOST_MENTIONS], "Searching", width=1)

    parts = await each(search, batched(sorted(names), _NAMES_AT_ONCE, strict=False))
    return Results.whole(once_each(m for part in parts for m in part), sorted(gaps, key=attrs.astuple))
