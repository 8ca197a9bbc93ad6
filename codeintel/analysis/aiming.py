"""Where a question points. Its arguments are text, or earlier values that lead back to their own source."""

import attrs

from codeintel.analysis.narrowing import Narrowing
from codeintel.backends.protocols import Backend, leaves
from codeintel.model.code import Located
from codeintel.model.errors import QueryError
from codeintel.model.history import Commit
from codeintel.options import Skip, UsedAt
from codeintel.query.categories import Skipper
from codeintel.query.scope import Scope, check_rev
lazy from codeintel.analysis.names import Name
lazy from codeintel.analysis.workspace import Workspace


@attrs.frozen
class Aim:
    backend: Backend

    def at_path(self, path: str | Located | None, repo: str | None, rev: str | None) -> Scope:
        """A value brings its repository and, unless another is asked for, its revision."""
        if not isinstance(path, Located):
            return Scope.of(repo, rev, path)
        return self.at_home_of(path, Scope.of(path.repo, rev or path.rev, path.path))

    def at_home_of(self, value: Located | Commit | str | None, scope: Scope) -> Scope:
        if not isinstance(value, Located | Commit):
            return scope
        if value.origin not in {source.name for source in leaves(self.backend)}:
            raise QueryError(f"That value is from the source {value.origin!r}, not {self.backend.name!r}.")
        return attrs.evolve(scope, repo=value.repo, origin=value.origin)

    def at_code(
        self, target: str | Located, repo: str | None, rev: str | None, needs: type = object
    ) -> tuple[str | Located, Workspace]:
        """A path, a location or a name, and the workspace in which to look it up."""
        if isinstance(target, str):
            return target, Workspace(self.backend, Scope.of(repo, rev), needs)
        own = self.at_path(target, repo, rev)
        # A revision belongs to one repository; current files may be used from any.
        repo = own.repo if own.rev else repo
        scope = Scope(repo, own.rev, origin=own.origin if repo in (None, own.repo) else None)
        return attrs.evolve(target, rev=own.rev, path=own.path), Workspace(self.backend, scope)

    async def at_name(
        self, name: str | Located, defined_in: str | None, used_at: UsedAt, scope: Scope, skip: Skip
    ) -> tuple[Name, Workspace, Narrowing]:
        if defined_in and used_at:
            raise QueryError("Give either defined_in or used_at.")
        place, workspace = self.at_code(used_at or name, scope.repo, scope.rev)
        asked = Name.used(name, place) if used_at else Name.of(place, defined_in)
        narrowing = await Narrowing.of(self.backend, attrs.evolve(scope, rev=workspace.scope.rev), Skipper(skip))
        return asked, workspace, narrowing


def id_of(rev: str | Commit) -> str:
    return rev.id if isinstance(rev, Commit) else check_rev(rev)
