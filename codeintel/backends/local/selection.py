"""Which of a folder's repositories a call is about, and what happens when only some can answer."""

import os
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import attrs

from codeintel.backends.local.repository import Owned, Repository, discover
from codeintel.backends.local.tree import Tree
from codeintel.backends.local.worktree import Worktree
from codeintel.backends.places import check_repo, missing, only, unanswered
from codeintel.model.errors import Error, NotFound, Unavailable
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.commits import CommitFilter
from codeintel.query.scope import Scope, is_under
from codeintel.transport.tasks import attempt, each
lazy from codeintel.backends.local.history import Log
lazy from codeintel.backends.local.snapshot import Snapshot

REPOS_AT_ONCE = 8


@attrs.frozen
class Selector:
    origin: str
    folder: str
    ripgrep: str | None
    timeout: float

    async def repositories(self, name: str | None) -> list[Repository]:
        if not os.path.isdir(self.folder):
            raise NotFound(f"The folder {self.folder} is gone.")
        return named(await discover(self.origin, self.folder, self.timeout), name)

    async def _readings(self, scope: Scope) -> list[list[tuple[Repository, str]]]:
        """What a path may mean, likeliest first: one that starts with a repository's name, or one in any."""
        known = await self.repositories(scope.repo)
        prefixed = [
            (repository, scope.path[len(repository.name) + 1 :])
            for repository in known
            if scope.path and (is_under(scope.path, repository.name) or is_under(repository.name, scope.path))
        ]
        # An owner's folder may hold loose files beside its checkouts.
        prefixed += [(r, scope.path) for r in known if any(name.startswith(f"{scope.path}/") for name in r.apart)]
        prefixed.sort(key=lambda place: place[0].name)
        literal = [(repository, scope.path) for repository in known]
        return [places for places in ([prefixed, literal] if len(known) > 1 else [literal, prefixed]) if places]

    async def tree(self, repository: Repository, rev: str | None, path: str) -> Tree:
        if rev is None:
            return Worktree(repository, None, path, self.ripgrep)
        owned = await _owner(repository, path)
        return Snapshot(repository, rev, path, owned, (await owned.git.resolve(rev)).id)

    async def trees(self, scope: Scope, *, may_lack: bool = False) -> tuple[list[Tree], list[Gap]]:
        """A tree for each repository that has the scope's path."""

        async def holder(place: tuple[Repository, str]) -> Tree | None:
            tree = await self.tree(place[0], scope.rev, place[1])
            found = await tree.find(tree.path) if tree.path else ""
            return None if found is None else attrs.evolve(tree, path=found)

        for places in await self._readings(scope):
            trees, gaps = await self.across(holder, places, may_lack=may_lack)
            if any(trees):
                return [tree for tree in trees if tree], gaps
        raise await self._missing(scope)

    async def of_trees[B](self, ask: Callable[[Tree], Awaitable[B]], scope: Scope) -> Results[B]:
        """The answer of each tree that can give one, with every gap met on the way."""
        trees, gaps = await self.trees(scope)
        found, failed = await self.across(ask, trees)
        return Results.whole(found, gaps + failed + [gap for tree in trees for gap in tree.gaps])

    async def _missing(self, scope: Scope) -> NotFound:
        listings = await self.of_trees(lambda tree: tree.paths(), Scope(scope.repo, scope.rev))
        return missing(scope, [path for listing in listings for path in listing])

    async def logs(self, scope: Scope, *also_at: str, may_lack: bool = False) -> tuple[list[Log], list[Gap]]:
        """A log for each repository; or, given a path, for the one that has or once had it."""

        async def present(place: tuple[Repository, str]) -> Log | None:
            repository, path = place
            found = await Worktree(repository, None, path).find(path) if path else ""
            # Today's symlinks say nothing of another revision.
            log = Log(await _owner(repository, path if found is None or scope.rev else found))
            return None if found is None else log

        async def past(place: tuple[Repository, str]) -> Log | None:
            log = Log(await _owner(*place))
            found = await each(lambda rev: log.first(rev, CommitFilter(), 1), [scope.rev, *also_at])
            return log if any(found) else None

        readings = await self._readings(scope)
        for holder, places in ((holder, places) for holder in (present, past) for places in readings):
            found, gaps = await self.across(holder, places, may_lack=may_lack or bool(scope.path))
            logs = [log for log in found if log]
            if logs and not scope.path:
                return logs, gaps
            if logs:
                return [only(logs, scope, _label)], gaps
        raise await self._missing(scope)

    async def at_commit[B](self, ask: Callable[[Log], Awaitable[B]], scope: Scope, rev: str) -> Results[B]:
        """Ask of the repositories that have a revision. A commit's id may be from one of their submodules."""

        async def nested(log: Log) -> list[Log]:
            repository = log.owned.repository
            folders = {path.rpartition("/")[0] for path in await Worktree(repository, None, "").paths()}
            return [Log(repository.owner(mount)) for mount in sorted({*map(repository.mount, folders)} - {""})]

        async def among(logs: Sequence[Log]) -> Results[B]:
            found, failed = await self.across(ask, logs, may_lack=True)
            return Results.whole(found, gaps + failed)

        logs, gaps = await self.logs(scope, rev, may_lack=True)
        try:
            return await among(logs)
        except NotFound:
            if not scope.path and re.fullmatch(r"[0-9a-f]{7,}", rev):
                with suppress(Error):
                    inner = [log for part in await each(nested, logs) for log in part]
                    if found := await among(inner):
                        return found
            raise

    async def across[A, B](
        self, ask: Callable[[A], Awaitable[B]], parts: Sequence[A], *, may_lack: bool = False
    ) -> tuple[list[B], list[Gap]]:
        """Ask of several repositories. One that cannot answer is a gap, unless none can.

        With `may_lack`, only one that failed is: a question about a single repository expects the rest to lack it.
        """
        outcomes = await each(lambda part: attempt(ask(part)), parts, REPOS_AT_ONCE)
        errors = [outcome for outcome in outcomes if isinstance(outcome, Error)]
        if errors and len(errors) == len(parts):
            raise unanswered(errors)
        failures = [error for error in errors if isinstance(error, Unavailable) or not may_lack]
        gaps = [Gap(GapKind.UNAVAILABLE, self.origin, str(error)) for error in failures]
        return [outcome for outcome in outcomes if not isinstance(outcome, Error)], gaps


async def _owner(repository: Repository, path: str) -> Owned:
    if not await Worktree(repository, None, path).includes(repository.mount(path)):
        raise NotFound(f"{path!r} is in an ignored clone or a worktree, which is not part of {repository.name}.")
    return repository.owner(path)


def named(repositories: list[Repository], name: str | None) -> list[Repository]:
    check_repo(name, [repository.name for repository in repositories])
    return [repository for repository in repositories if name in (None, repository.name)]


def _label(log: Log) -> str:
    return f"{log.owned.repository.name}/{log.owned.prefix}{log.owned.path}".rstrip("/")
