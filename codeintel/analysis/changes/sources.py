"""Which source is asked about the past."""

from codeintel.backends.protocols import Backend, Lineage, is_mixed, leaves
from codeintel.model.errors import Unsupported


def lineage_of(backend: Backend, origin: str) -> Lineage:
    """A value's own source; or, in a chain of copies, the first that has history."""
    able = [leaf for leaf in leaves(backend) if isinstance(leaf, Lineage)]
    for leaf in sorted(able, key=lambda leaf: leaf.name != origin):
        if leaf.name == origin or not is_mixed(backend):
            return leaf
    raise Unsupported(f"{origin} has no history; a git checkout has.")
