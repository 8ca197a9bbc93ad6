"""References, made certain by a compiler's index where the source has one."""

import attrs

from codeintel.analysis import names, symbols
from codeintel.analysis.names import Name
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.workspace import Workspace
from codeintel.backends.protocols import Precise, leaves
from codeintel.model.code import Certainty, Hit
from codeintel.model.errors import Error, Unsupported
from codeintel.model.results import Gap, GapKind
from codeintel.transport.tasks import attempt, both, compute, each

MOST_RIVALS = 10
"""For a name with more definitions than this, the index is not asked."""


async def references(workspace: Workspace, name: Name, narrowing: Narrowing) -> list[Hit]:
    """An index covers only some files, so what it lacks is kept, with the certainty that parsing gives."""
    parsed, precise = await both(symbols.references(workspace, name, narrowing), _precise(workspace, name))
    hits = {(hit.home, hit.path, hit.line): hit for hit in (*parsed, *filter(narrowing.keeps, precise))}
    return [hits[place] for place in sorted(hits)]


async def _precise(workspace: Workspace, name: Name) -> list[Hit]:
    backend = workspace.backend
    indexes = {source.name: source for source in leaves(backend) if isinstance(source, Precise)}
    if not indexes:
        return []
    targets = [d.symbol for d in names.principal(await names.find(workspace, name)) if d.source.file.origin in indexes]
    asked = targets if len(targets) <= MOST_RIVALS else []
    places: list[tuple[str, Hit]] = []
    for target, answer in zip(
        asked, await each(lambda t: attempt(indexes[t.origin].precise_uses(t)), asked), strict=True
    ):
        if not isinstance(answer, Error):
            workspace.notes += answer.gaps
            places += [(target.name, hit) for hit in answer if workspace.scope.repo in (None, hit.repo)]
        elif type(answer) is not Unsupported:
            workspace.notes.append(Gap(GapKind.UNAVAILABLE, target.origin, f"The precise index was not used: {answer}"))
    await workspace.load({workspace.file(hit.home, hit.path) for _, hit in places})

    def as_use(place: tuple[str, Hit]) -> Hit | None:
        """The index also lists definitions and imports, and may be of an older commit."""
        word, hit = place
        source = workspace.source(hit.home, hit.path)
        if not source or not source.try_parse():
            return None
        uses = [use for use in source.parsed.uses(word) if use.line == hit.line]
        ours = source.hit(uses, Certainty.PRECISE) if uses else None
        return attrs.evolve(ours, spans=hit.spans) if ours and ours.text == hit.text else None

    return list(filter(None, await compute(as_use, places, "Parsing", width=1)))
