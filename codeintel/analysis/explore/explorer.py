"""Gather candidates for a question, and rank them."""

from codeintel.backends.protocols import Backend
from codeintel.model.findings import Findings
from codeintel.query.categories import Skipper
from codeintel.query.scope import Scope


class Explorer:
    """One for each client."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def explore(self, question: str, scope: Scope, skipper: Skipper, limit: int | None) -> Findings:
        raise NotImplementedError
