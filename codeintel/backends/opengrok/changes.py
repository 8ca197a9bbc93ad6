"""Diffs, made here from a file's two versions: the server's own have no context and ignore line endings."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

import attrs

from codeintel.backends.opengrok.history import MOST_REPOS, Commits, Trail, position
from codeintel.backends.opengrok.server import Server
from codeintel.backends.places import label, only
from codeintel.backends.protocols import Stretch, no_working_tree
from codeintel.model.code import File
from codeintel.model.errors import Ambiguous, AuthError, Error, NotFound, Unavailable, Unsupported, some
from codeintel.model.history import Change, Diff
from codeintel.model.results import Gap, GapKind
from codeintel.query.scope import Scope, is_under
from codeintel.transport.tasks import attempt, both, each, meanwhile
lazy from codeintel.backends.comparing import make_patch
lazy from codeintel.backends.patches import parse_patch

MOST_FILES = 500
_UNSEEN = "OpenGrok cannot show files that were deleted, nor that a file was renamed."


@attrs.frozen
class Changes:
    commits: Commits

    @property
    def server(self) -> Server:
        return self.commits.server

    async def diff(self, scope: Scope, base: str) -> Diff:
        files, head = self.commits.files, scope.rev
        guesses = await files.guesses(attrs.evolve(scope, rev=None))
        likely = guesses if scope.path and len(guesses) == 1 else []
        async with meanwhile(*(self._of_file(file, base, head) for file in likely)):
            places = await self._places(scope)
            if scope.path and await files.is_file(places[0]):
                return await self._of_file(places[0], base, head)
        place, trail, (old, new) = await self._find(places, scope, [base, head])
        return (await self._between(place, trail, old, new, head)).diff

    async def stretch(self, scope: Scope, start: str | datetime | None) -> Stretch:
        if start is None:
            raise no_working_tree(self.server.name)
        base = [start] if isinstance(start, str) else []
        place, trail, [new, *old] = await self._find(await self._places(scope), scope, [scope.rev, *base])
        if isinstance(start, datetime):
            trail = await self.commits.trail(trail.file, lambda trail: trail.entries[-1].date < start)
            old = [max((at + 1 for at, entry in enumerate(trail.entries) if entry.date >= start), default=0)]
            if old[0] == len(trail.entries) < trail.total:
                raise Unsupported(f"That is over {len(trail.entries):,} commits ago. Start nearer, or ask a checkout.")
        # One line of history parts from a later commit at its own end.
        found = await self._between(place, trail, max(*old, new), new, scope.rev)
        message = "OpenGrok knows no parents, so the commits are those that it lists after the start."
        unsure = Gap(GapKind.UNSUPPORTED, self.server.name, message, "Where branches merge, ask a checkout.")
        gaps = [*found.diff.gaps, unsure, *self.commits.caveats(trail.entries[new : old[0]])]
        return attrs.evolve(found, diff=attrs.evolve(found.diff, gaps=gaps))

    async def _between(self, place: File, trail: Trail, old: int, new: int, head: str | None) -> Stretch:
        """From one place in a trail to another. Just past its end is the start of history."""
        entries = trail.entries[min(old, new) : max(old, new)]
        commits = [self.commits.commit(place.repo, entry) for entry in entries]
        base = trail.entries[old].id if old < len(trail.entries) else None
        diff = await self._compare(place, {p for c in commits for p in c.files}, base, head and trail.entries[new].id)
        message = f"{_UNSEEN} The files compared are those of the commits listed in between, which may miss a branch."
        return Stretch(
            attrs.evolve(diff, gaps=[*diff.gaps, Gap(GapKind.UNSUPPORTED, diff.origin, message)]),
            [commit for commit in commits if not place.path or any(is_under(p, place.path) for p in commit.files)],
            {commit.id: {path: [path] for path in commit.files} for commit in commits},
            (self.server.root(place.repo, base), self.server.root(place.repo, head)),
        )

    async def show(self, scope: Scope) -> Change:
        place, trail, [index] = await self._find(await self._places(scope), scope, [scope.rev])
        entry = trail.entries[index]
        commit = self.commits.commit(place.repo, entry)
        gaps = [Gap(GapKind.UNSUPPORTED, commit.origin, _UNSEEN), *self.commits.caveats([entry])]
        base = None
        if index + 1 < trail.total and (await self.server.home()).keeps(f"{entry.id}^"):
            base = f"{entry.id}^"
        elif index + 1 < trail.total:
            base = trail.entries[index + 1].id
            message = f"OpenGrok does not know a commit's parent. {base[:10]}, which it lists next, is a guess."
            gaps.append(Gap(GapKind.UNSUPPORTED, commit.origin, message, "Where branches merge, ask a checkout."))
        diff = await self._compare(place, commit.files, base, entry.id)
        diff = attrs.evolve(diff, gaps=[*diff.gaps, *gaps])
        return Change(commit, diff, diff.gaps)

    async def _places(self, scope: Scope) -> list[File]:
        files, current = self.commits.files, attrs.evolve(scope, rev=None)
        places = [await files.locate(current)] if scope.path else await files.guesses(current)
        if len(places) > MOST_REPOS:
            raise Ambiguous("Say which repository.", map(label, places))
        return places

    async def _find(
        self, places: Sequence[File], scope: Scope, revs: Sequence[str | None]
    ) -> tuple[File, Trail, list[int]]:
        """The one place whose repository has the revisions, that repository's commits, and where each is in them."""

        async def search(place: File) -> tuple[File, Trail, list[int]]:
            checkout = await self.server.checkout_of(place)
            ids = [None if await self.server.is_newest(place, rev) else rev for rev in revs]
            if name := next((rev for rev in ids if rev and not re.fullmatch(r"[0-9a-fA-F]{4,}", rev)), None):
                raise Unsupported(
                    f"OpenGrok cannot tell which commit {name!r} is. Give an id from the history, or ask a checkout."
                )

            def positions(trail: Trail) -> list[int | None]:
                return [position(trail, rev) if rev else 0 for rev in ids]

            # A server without projects does not list its checkouts, and has no history of its root.
            guess = "" if (await self.server.home()).projects else place.path.partition("/")[0]
            top = attrs.evolve(place, path=checkout.path if checkout else guess)
            # The commit after one that is wanted may serve as its base.
            trail = await self.commits.trail(top, lambda t: {*positions(t)}.isdisjoint({None, len(t.entries) - 1}))
            found = positions(trail)
            if None in found or (len(trail.entries) - 1 in found and len(trail.entries) < trail.total):
                wanted = some(rev for rev in ids if rev)
                raise NotFound(
                    f"No commit {wanted} among the {len(trail.entries):,} that OpenGrok lists for {label(top)}."
                )
            return place, trail, [index or 0 for index in found]

        outcomes = await each(lambda place: attempt(search(place)), places, width=4)
        if found := [outcome for outcome in outcomes if not isinstance(outcome, Error)]:
            return only(found, scope, lambda outcome: outcome[0].repo)
        error = min((error for error in outcomes if isinstance(error, Error)), key=lambda e: isinstance(e, NotFound))
        if isinstance(error, NotFound) and len(places) > 1:
            raise NotFound(f"{error} Nor in {some(place.repo for place in places[1:])}.")
        raise error

    async def _of_file(self, file: File, base: str, head: str | None) -> Diff:
        (old, new), trail = await both(
            self._versions(file, base, head), attempt(self.commits.trail(file, lambda _: True))
        )
        # The server says the same of a revision that it lacks as of a file that was not there.
        if absent := [rev for rev, version in ((base, old), (head, new)) if version is None]:
            found = await attempt(self._find([file], Scope(), absent))
            if isinstance(found, AuthError | Unavailable):
                raise found
            if isinstance(found, Error):
                raise await self.commits.files.absent(attrs.evolve(file, rev=absent[0]))

        async def in_full(rev: str | None) -> str | None:
            index = position(trail, rev) if rev and isinstance(trail, Trail) else None
            return trail.entries[index].id if index is not None and isinstance(trail, Trail) else rev

        return await self._diff(file.repo, {file.path: (old, new)}, await in_full(base), await in_full(head))

    async def _compare(self, place: File, paths: Iterable[str], base: str | None, head: str | None) -> Diff:
        wanted = sorted(path for path in paths if is_under(path, place.path))
        root, gaps = self.server.root(place.repo), []
        found = await each(lambda path: self._versions(root.file(path), base, head), wanted[:MOST_FILES])
        versions = dict(zip(wanted, found, strict=False))
        if len(wanted) > MOST_FILES:
            message = f"{len(wanted):,} files changed; the first {MOST_FILES} were compared."
            gaps.append(Gap(GapKind.LIMIT, root.origin, message, "Give a path."))
        if gone := [path for path, pair in versions.items() if pair == (None, None)]:
            gaps.append(
                Gap(GapKind.SKIPPED, root.origin, f"OpenGrok cannot read files that are gone today: {some(gone)}.")
            )
        return attrs.evolve(await self._diff(place.repo, versions, base, head), gaps=gaps)

    async def _versions(self, file: File, base: str | None, head: str | None) -> tuple[bytes | None, bytes | None]:
        """No base is the start of history, and no head the current file."""

        async def at(rev: str | None) -> bytes | None:
            try:
                return await self.server.content(attrs.evolve(file, rev=rev), whole=True)
            except NotFound:
                return None

        return await both(at(base), at(head)) if base else (None, await at(head))

    async def _diff(
        self, repo: str, versions: dict[str, tuple[bytes | None, bytes | None]], base: str | None, head: str | None
    ) -> Diff:
        def work() -> Diff:
            patch = b"".join(make_patch(path, *pair) for path, pair in versions.items())
            return Diff(self.server.name, repo, base, head, parse_patch(patch), patch.decode(errors="backslashreplace"))

        return await asyncio.to_thread(work)
