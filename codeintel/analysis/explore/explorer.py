"""The door to the rest, which is loaded on first use: compiling its patterns would slow every other command."""

from codeintel.backends.protocols import Backend
from codeintel.model.findings import Findings
from codeintel.query.categories import Skipper
from codeintel.query.scope import Scope
lazy from codeintel.analysis.explore.steps import explore


class Explorer:
    """One for each client."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def explore(self, question: str, scope: Scope, skipper: Skipper, limit: int | None) -> Findings:
        return await explore(self._backend, question, scope, skipper, limit)
