"""The files that hold some names. The reply's lines tell which are worth reading first, or at all."""

from collections.abc import Collection, Sequence

from codeintel.backends.judging import by_shape, once_each
from codeintel.backends.opengrok import lucene
from codeintel.backends.opengrok.server import Server
from codeintel.backends.opengrok.wire import Row, Rows
from codeintel.backends.protocols import DefinitionShape, Mention
from codeintel.model.errors import QueryError, some
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.languages import is_code
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import compute, each

MOST_MENTIONS = 5000
_NAMES_AT_ONCE = 40


async def mentions(server: Server, names: Collection[str], scope: Scope, shape: DefinitionShape) -> Results[Mention]:
    """This asks the full-text index: `refs` leaves out a language's keywords, and `defs` what ctags misses."""
    await server.check_indexed(scope)
    wanted = sorted(names)
    batches = [wanted[i : i + _NAMES_AT_ONCE] for i in range(0, len(wanted), _NAMES_AT_ONCE)]

    async def search(batch: Sequence[str]) -> Rows:
        query = lucene.candidates(Pattern.any_of(batch, case_sensitive=True, word=True), leading_wildcards=False)
        if query is None:
            raise QueryError(f"OpenGrok cannot look up {some(batch)}: its index has no word for that.")
        return await server.search({"full": query}, scope.repo, 0, MOST_MENTIONS)

    mention = by_shape(shape)

    def judge(found: tuple[Sequence[str], Row]) -> Mention | None:
        batch, row = found
        repo, path = server.split(row.path)
        file = server.root(repo, scope.rev).file(path)
        marked = {word for line in row.lines for word in line.marked}
        # The lines of a phrase may be joined or missing, and a file's last line may lose its end.
        if row.is_cut or not marked or not all(map(lucene.is_token, batch)):
            return Mention(file, may_define=True)
        if marked.isdisjoint(batch) and {word.lower() for word in marked} <= {name.lower() for name in batch}:
            return None  # The index ignores letter case.
        return mention(file, "\n".join(line.text.lstrip("\ufeff") for line in row.lines))

    replies = list(zip(batches, await each(search, batches), strict=True))
    rows = [(batch, row) for batch, reply in replies for row in reply.rows if is_code(row.path)]
    found = await compute(judge, rows, "Searching", width=1)
    gaps = [
        Gap(
            GapKind.LIMIT,
            server.name,
            f"Over {MOST_MENTIONS:,} files hold {some(batch)}; that many were considered.",
            "Give a repository.",
        )
        for batch, reply in replies
        if reply.total > MOST_MENTIONS
    ]
    return Results.whole(once_each(found), gaps)
