"""Commits and blame, from a server that has one line of history for each path, and no parents."""

import asyncio
import heapq
import re
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import suppress
from itertools import groupby, islice

import attrs

from codeintel.backends.authors import Tally
from codeintel.backends.opengrok.files import Files
from codeintel.backends.opengrok.server import Server, looks_like_file
from codeintel.backends.opengrok.wire import Logged
from codeintel.backends.places import label, only, readings
from codeintel.backends.protocols import Step
from codeintel.model.code import Excerpt, File
from codeintel.model.errors import Ambiguous, AuthError, Error, NotFound, Unavailable, Unsupported, counted, some
from codeintel.model.history import Blame, Commit, Contributor
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.commits import CommitFilter
from codeintel.query.scope import Scope, is_under
from codeintel.transport.tasks import attempt, both, each, meanwhile

MOST_COMMITS = 20_000
MOST_REPOS = 20
FILES_SECONDS = 10.0
_RECENT = 1000
"""The server walks a folder's whole log for any number of commits, so we ask for these, and then for all."""


@attrs.frozen
class Trail:
    """The commits of one file or folder, newest first."""

    file: File
    entries: Sequence[Logged]
    total: int
    is_of_file: bool = False
    gaps: tuple[Gap, ...] = ()


@attrs.frozen
class Commits:
    files: Files

    @property
    def server(self) -> Server:
        return self.files.server

    async def log(self, scope: Scope, wanted: CommitFilter, start: int, stop: int | None) -> Results[Commit]:
        if wanted.changed:
            raise Unsupported("OpenGrok cannot search what commits changed; a checkout can.")

        def admitted(trail: Trail) -> list[tuple[Commit, Logged]]:
            commits = ((self.commit(trail.file.repo, entry), entry) for entry in trail.entries)
            return list(islice((pair for pair in commits if wanted.admits(pair[0])), stop))

        guesses = await self.files.guesses(scope)
        likely = guesses if len(guesses) == 1 and looks_like_file(guesses[0]) else []
        async with meanwhile(*(self.server.log(_folder_of(file), _RECENT) for file in likely)):
            trails = await self.trails(scope, lambda trail: len(admitted(trail)) == stop)
            merged = heapq.merge(*map(admitted, trails), key=lambda pair: pair[0].date, reverse=True)
            found = list(islice(merged, start, stop))
            page = Results(tuple(commit for commit, _ in found))
            if found and trails[0].is_of_file:
                page = await self._with_files(trails[0].file, page)
        gaps = [*trails.gaps, *page.gaps, *self.caveats([entry for _, entry in found])]
        if stop is None or start + len(found) < stop:
            gaps += [gap for trail in trails for gap in self._ends(trail)]
        message = "OpenGrok does not know a commit's parents or time zone, nor the files that it deleted."
        return attrs.evolve(page, gaps=gaps + [Gap(GapKind.UNSUPPORTED, self.server.name, message)] * bool(found))

    async def contributors(self, scope: Scope, wanted: CommitFilter) -> Results[Contributor]:
        trails, people = await self.trails(scope, lambda _: False), Tally()
        for trail in trails:
            for entry in trail.entries:
                if wanted.admits(commit := self.commit(trail.file.repo, entry)):
                    people.add(commit)
        gaps = [gap for trail in trails for gap in self._ends(trail) + self.caveats(trail.entries)]
        return Results.whole(people.ranked, [*trails.gaps, *gaps])

    async def blame(self, lines: Excerpt) -> Results[Blame]:
        file = File(*lines.where)
        trail, annotations = await both(
            self.trail(attrs.evolve(file, rev=None), lambda _: False), attempt(self.server.annotations(file))
        )
        if isinstance(annotations, Error):
            raise annotations
        ids, entries = annotations.ids, {entry.id: entry.dated(annotations.dates) for entry in trail.entries}
        texts = lines.numbered()
        runs = []
        for entry, run in groupby(texts, lambda line: entries.get(ids[line[0] - 1]) if line[0] <= len(ids) else None):
            numbers, text = zip(*run, strict=True)
            commit = self.commit(file.repo, entry) if entry else None
            runs.append(Blame(*lines.where, numbers[0], numbers[-1], "\n".join(text), commit))
        blamed = [entries[run.commit.id] for run in runs if run.commit]
        gaps, surviving = self.caveats(blamed), {*ids}
        oldest = next((entry.id for entry in reversed(trail.entries) if entry.id in surviving), None)
        if any(entry.id == oldest for entry in blamed):
            gaps += self._ends(trail) if oldest == trail.entries[-1].id else [_rewritten(file, str(oldest))]
        if len(blamed) < len(runs):
            message = f"Some lines of {file.path} are from no commit in the history that OpenGrok has of it."
            gaps.append(Gap(GapKind.SHALLOW, file.origin, message))
        return Results.whole(runs, gaps)

    async def steps(self, file: File) -> AsyncGenerator[Results[Step]]:
        trail, first = await self.trail(attrs.evolve(file, rev=None), lambda _: False), 0
        if file.rev and not await self.server.is_newest(file, file.rev):
            first = await self._first_at(trail, file.rev)
        yield Results.whole(Step(entry.id, None) for entry in trail.entries[first:])
        yield Results(gaps=self._ends(trail))

    async def _first_at(self, trail: Trail, rev: str) -> int:
        """Where a file's trail starts at a commit that may not have changed it, by the order of its repository's."""
        checkout = await self.server.checkout_of(trail.file)
        whole = await self.trail(attrs.evolve(trail.file, path=checkout.path if checkout else ""), lambda _: False)
        if (at := position(whole, rev.removesuffix("^"))) is None:
            raise Unsupported(f"OpenGrok has the history of one branch, not of {rev}; a checkout has all.")
        later = {entry.id for entry in whole.entries[: at + rev.endswith("^")]}
        return sum(entry.id in later for entry in trail.entries)

    async def named(self, file: File, ids: Sequence[str]) -> Results[Commit]:
        trail = await self.trail(attrs.evolve(file, rev=None), lambda _: False)
        entries = [entry for entry in trail.entries if entry.id in ids]
        found = await self._with_files(file, Results.whole(self.commit(file.repo, entry) for entry in entries))
        return found.holding(found, self.caveats(entries))

    async def trails(self, scope: Scope, is_enough: Callable[[Trail], bool]) -> Results[Trail]:
        """A trail for each repository; or, given a path, for the one that has or once had it."""
        current = attrs.evolve(scope, rev=None)
        guesses = await self.files.guesses(current)
        if scope.path:
            async with meanwhile(*(self.trail(file, lambda _: True) for file in guesses if len(guesses) == 1)):
                file = await attempt(self.files.locate(current))
                if isinstance(file, NotFound):
                    outcomes: Sequence[Trail | Error] = [await self._deleted(current, file)]
                else:
                    outcomes = [file if isinstance(file, Error) else await self.trail(file, is_enough)]
        elif len(guesses) > MOST_REPOS:
            raise Ambiguous("Say which repository's history.", map(label, guesses))
        else:
            outcomes = await each(lambda file: attempt(self.trail(file, is_enough)), guesses, width=4)
        trails = [outcome for outcome in outcomes if isinstance(outcome, Trail)]
        errors = [outcome for outcome in outcomes if isinstance(outcome, Error)]
        if not trails:
            raise errors[0]
        for trail in trails if scope.rev else ():
            if not await self.server.is_newest(trail.file, scope.rev):
                raise Unsupported(f"OpenGrok has the history of one branch, not of {scope.rev}; a checkout has all.")
        gaps = [Gap(GapKind.UNAVAILABLE, self.server.name, str(error)) for error in errors]
        return Results.whole(trails, gaps + [gap for trail in trails for gap in trail.gaps])

    async def trail(self, file: File, is_enough: Callable[[Trail], bool]) -> Trail:
        for most in (MOST_COMMITS,) if looks_like_file(file) else (_RECENT, MOST_COMMITS):
            log = await self.server.log(file, most)
            if not log or not log.entries:
                known = (await self.server.home()).checkouts
                inner = [c.path for c in known if c.repo == file.repo and c.path and is_under(c.path, file.path)]
                advice = f" It has repositories in {some(inner)}: give one as the path." if inner else ""
                if self.server.path_of(file) == "/":
                    advice = " It has no projects, so give a file or a folder as the path."
                raise Unsupported(f"OpenGrok has no history of {label(file)}.{advice}")
            is_of_file = bool(file.path) and not any(entry.files for entry in log.entries)
            trail = Trail(file, log.entries, log.total, is_of_file)
            if log.total <= most or is_enough(trail):
                break
        return trail

    def commit(self, repo: str, entry: Logged) -> Commit:
        named = re.fullmatch(r"(.*?) ?<([^<>]*)>", entry.author)
        author, email = named.groups() if named else (entry.author, "")
        message = entry.message.replace("\r\n", "\n").strip()
        files = tuple(sorted(self.server.split(path)[1] for path in entry.files))
        return Commit(self.server.name, repo, entry.id, author, email, entry.date, message, None, files)

    def caveats(self, entries: Sequence[Logged]) -> list[Gap]:
        if not any(entry.is_dated_by_day for entry in entries):
            return []
        message = "OpenGrok's pages give some commits only a day, in the server's time zone; those are at 00:00 UTC."
        return [Gap(GapKind.UNSUPPORTED, self.server.name, message, "Its REST API has exact dates.")]

    def _ends(self, trail: Trail) -> list[Gap]:
        """What may lie beyond a trail's oldest commit."""
        if trail.total > len(trail.entries):
            message = f"{label(trail.file)} has {trail.total:,} commits; the newest {len(trail.entries):,} were read."
            return [Gap(GapKind.LIMIT, self.server.name, message, "Give a narrower path.")]
        if not trail.is_of_file:
            return []
        message = (
            f"OpenGrok's history of {trail.file.path} starts at {trail.entries[-1].id[:10]}. "
            "If that commit renamed the file, what came before is missing."
        )
        return [Gap(GapKind.SHALLOW, self.server.name, message)]

    async def _with_files(self, file: File, page: Results[Commit]) -> Results[Commit]:
        """A file's history names no files, but its folder's names all that each commit changed."""
        ids = {commit.id for commit in page}
        folder: Trail | Error | None = None
        with suppress(TimeoutError):
            async with asyncio.timeout(FILES_SECONDS):
                folder = await attempt(self.trail(_folder_of(file), lambda t: ids <= {e.id for e in t.entries}))
        entries = folder.entries if isinstance(folder, Trail) else ()
        files = {entry.id: self.commit(file.repo, entry).files for entry in entries if entry.id in ids}
        commits = tuple(attrs.evolve(commit, files=files.get(commit.id) or (file.path,)) for commit in page)
        message = f"OpenGrok did not say what else {counted(len(ids) - len(files), 'commit')} changed."
        return Results(commits, gaps=[Gap(GapKind.UNAVAILABLE, file.origin, message)] * (len(files) < len(ids)))

    async def _deleted(self, scope: Scope, missing: NotFound) -> Trail:
        """The commits that changed a path that is gone, picked from those of its repository."""
        repos = await self.server.repos(scope.repo)
        failures: list[Error] = []

        async def picked(place: tuple[str, str]) -> Trail:
            root, (repo, path) = self.server.root(place[0]), place
            whole = await attempt(self.trail(root.file(""), lambda _: False))
            if isinstance(whole, AuthError | Unavailable):
                failures.append(whole)
            entries = () if isinstance(whole, Error) else whole.entries
            own = [e for e in entries if any(is_under(changed, path) for changed in self.commit(repo, e).files)]
            message = f"OpenGrok does not show the commit that deleted or renamed {path}."
            gaps = (
                Gap(GapKind.UNSUPPORTED, root.origin, message),
                *(self._ends(whole) if isinstance(whole, Trail) else ()),
            )
            return Trail(root.file(path), own, len(own), gaps=gaps)

        for reading in readings(repos, scope.path):
            trails = await each(picked, reading.items(), width=4) if len(reading) <= MOST_REPOS else []
            if found := [trail for trail in trails if trail.entries]:
                return only(found, scope, lambda trail: label(trail.file))
        raise min(failures, key=str, default=missing)


def position(trail: Trail, rev: str) -> int | None:
    """Where a commit is in a trail. Either id may be the shorter: old servers give eight characters."""
    wanted = rev.lower()
    if not re.fullmatch(r"[0-9a-f]{4,}", wanted):
        return None
    found = [i for i, entry in enumerate(trail.entries) if entry.id.startswith(wanted) or wanted.startswith(entry.id)]
    if len(found) > 1:
        raise Ambiguous(f"Several commits start with {rev}.", (trail.entries[index].id for index in found))
    return next(iter(found), None)


def _folder_of(file: File) -> File:
    return attrs.evolve(file, rev=None, path=file.path.rpartition("/")[0])


def _rewritten(file: File, commit_id: str) -> Gap:
    """A path can have history from before the file that is there now was moved to it."""
    message = (
        f"By OpenGrok's blame no line of {file.path} is older than {commit_id[:10]}. "
        "If that commit renamed the file, what came before is missing."
    )
    return Gap(GapKind.SHALLOW, file.origin, message)
