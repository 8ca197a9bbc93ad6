"""Which sources are asked about the past."""

from datetime import UTC, datetime

import attrs

from codeintel.backends.protocols import Backend, Lineage, Stretch, Stretches, is_mixed, leaves, no_history
from codeintel.query.scope import Scope

_BEFORE_ALL = datetime.fromtimestamp(0, UTC)


def lineages_of(backend: Backend, origin: str) -> list[Lineage]:
    """A value's own source and then, in a chain of copies, the others; but only those that may have history."""
    able = sorted((leaf for leaf in leaves(backend) if isinstance(leaf, Lineage)), key=lambda leaf: leaf.name != origin)
    if found := [leaf for leaf in able if leaf.name == origin or not is_mixed(backend)]:
        return found
    raise no_history(origin)


async def stretch_of(backend: Backend, scope: Scope, start: str | datetime | None) -> Stretch:
    """A revision with no start stands for that one commit, since nothing in it is uncommitted."""
    if not isinstance(backend, Stretches):
        raise no_history(backend.name)
    if start is not None or not scope.rev:
        return await backend.stretch(scope, start)
    shown = await backend.show(scope)
    own = shown.diff
    scope = attrs.evolve(scope, origin=own.origin, repo=own.repo, rev=own.head)
    return (await backend.stretch(scope, own.base or _BEFORE_ALL)).with_gaps(shown.gaps)
