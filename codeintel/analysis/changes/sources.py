"""Which sources are asked about the past."""

from codeintel.backends.protocols import Backend, Lineage, Stretches, is_mixed, leaves
from codeintel.model.errors import Unsupported


def lineages_of(backend: Backend, origin: str) -> list[Lineage]:
    """A value's own source and then, in a chain of copies, the others; but only those that may have history."""
    able = sorted((leaf for leaf in leaves(backend) if isinstance(leaf, Lineage)), key=lambda leaf: leaf.name != origin)
    if found := [leaf for leaf in able if leaf.name == origin or not is_mixed(backend)]:
        return found
    raise _no_history(origin)


def with_stretches(backend: Backend) -> Stretches:
    if isinstance(backend, Stretches):
        return backend
    raise _no_history(backend.name)


def _no_history(origin: str) -> Unsupported:
    return Unsupported(f"{origin} has no history; a git checkout has.")
