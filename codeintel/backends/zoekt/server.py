"""The two requests that Zoekt answers, with each way that it has of answering only in part."""

from collections.abc import Sequence

import attrs

from codeintel.backends.zoekt import clauses, wire
from codeintel.backends.zoekt.view import View, crash
from codeintel.backends.zoekt.wire import Catalog, Found, Row, Search
from codeintel.model.errors import some
from codeintel.model.results import Gap, GapKind
from codeintel.query.scope import Scope
from codeintel.transport.http import Http, Reply
from codeintel.transport.tasks import both
from codeintel.transport.unkept import Partial, even_partial

_SEARCH_SHARE = 0.75
"""Of the timeout. The rest is for Zoekt to send what it has found by then."""


@attrs.frozen
class Rows:
    """The files that a search found in a view, sorted."""

    search: Search
    view: View
    rows: Sequence[Row]
    is_cut: bool
    """Whether there are more matches than were asked for. Which of them came is a matter of chance."""
    faults: tuple[Gap, ...]

    @property
    def gaps(self) -> list[Gap]:
        return [*self.view.gaps, *self.faults]


@attrs.frozen
class Server:
    name: str
    http: Http

    async def catalog(self) -> Catalog:
        return await even_partial(self.http.post("api/list", {"Q": ""}, _whole_catalog))

    async def view(self, scope: Scope) -> View:
        return View.of(self.name, await self.catalog(), scope.repo, scope.rev)

    async def find(
        self, scope: Scope, clause: str | None, most: int, *, whole: bool = False, lines: bool = False
    ) -> Rows:
        """With no revision it asks of every branch: `branch:HEAD` would hide the repositories that have none."""
        if scope.rev:
            branches = (await self.view(scope)).branches.values()
            clause = clauses.all_of(clauses.any_of(map(clauses.on_branch, branches)), clause)
        return await self.ask(scope, Search(clauses.query(scope.repo, clause, lines=lines), most, whole))

    async def ask(self, scope: Scope, search: Search) -> Rows:
        view, found = await both(self.view(scope), self._found(search))
        faults = [crash(self.name)] * found.crashed
        if _timed_out(found, search.most):
            message = "Zoekt ran out of time, and did not search every file."
            faults.append(Gap(GapKind.TIMEOUT, self.name, message, "Give a repository or a path, or raise timeout."))
        rows = sorted(filter(view.shows, found.rows), key=lambda row: (row.repo, row.path))
        if nameless := [row.repo for row in rows if not row.path]:
            message = f"Zoekt lost the name of a file in {some(nameless)}, as it does if the name holds a newline."
            faults.append(Gap(GapKind.SKIPPED, self.name, message, "Ask a checkout."))
        return Rows(search, view, [row for row in rows if row.path], found.matches > search.most, tuple(faults))

    async def _found(self, search: Search) -> Found:
        body = search.body(self.http.timeout * _SEARCH_SHARE)
        return await even_partial(self.http.post("api/search", body, _Whole(search.most)))


def _timed_out(found: Found, most: int) -> bool:
    return found.stopped and found.matches <= most


def _whole_catalog(reply: Reply) -> Catalog:
    catalog = wire.catalog(reply)
    if catalog.crashed:
        raise Partial(catalog)
    return catalog


@attrs.frozen
class _Whole:
    """A reader that equals its like, as requests must to be shared."""

    most: int

    def __call__(self, reply: Reply) -> Found:
        found = wire.found(reply)
        if found.crashed or _timed_out(found, self.most):
            raise Partial(found)
        return found
