"""Commits, blame, authors and refs."""

import heapq
import re
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from itertools import groupby, islice

import attrs

from codeintel.backends.authors import Tally
from codeintel.backends.patches import parse_patch
from codeintel.backends.places import readings
from codeintel.backends.sourcegraph import graphql, queries
from codeintel.backends.sourcegraph.commits import as_git, commit_of, git_date, logged
from codeintel.backends.sourcegraph.files import Files, Spot, the_one
from codeintel.backends.sourcegraph.graphql import Question, Variables
from codeintel.backends.sourcegraph.queries import Area
from codeintel.backends.sourcegraph.server import Server, doubted
from codeintel.backends.sourcegraph.wire import Data
from codeintel.model.code import Excerpt
from codeintel.model.errors import Error, NotFound, Unavailable
from codeintel.model.history import Blame, Commit, Contributor, FileDiff, Ref, RefKind
from codeintel.model.results import Gap, GapKind, Results
from codeintel.query.commits import CommitFilter
from codeintel.query.languages import language_of
from codeintel.query.pattern import Pattern
from codeintel.query.scope import Scope
from codeintel.transport.tasks import attempt, each, meanwhile

MOST_WALKED = 40_000
"""Commits of one repository. More would cost more than a server allows by default."""
MOST_DIFFED = 1000
"""How many commits' diffs are read to see whether they changed some text."""
_FIRST_WALKED = 500
_MOST_IN_ONE = 101
"""For a first page of up to this many, the commits and their files are one request."""
_DIFFS_AT_ONCE = 10
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

_Patch = tuple[Commit, Sequence[FileDiff]]


def _pathspec(path: str) -> str:
    """The server hands a path to git, which would read these marks as a pattern."""
    return f":(literal){path}" if re.search(r"^:|[*?[\\]", path) else path


def limited_to(path: str) -> Data:
    return {"paths": [_pathspec(path)]} if path else {}


def log_of(repo: str, rev: str, path: str, *, follow: bool) -> Data:
    return {"repo": repo, "rev": rev, "follow": follow, **({"under": _pathspec(path)} if path else {})}


async def with_parent(server: Server, question: Question, rows: Sequence[Variables]) -> list[Data | Error]:
    """Ask about commits' diffs. That of a first commit fails, unless it is given the empty tree as its base."""
    answers = await server.ask_repos(question, rows)
    failed = [index for index, answer in enumerate(answers) if isinstance(answer, Error)]
    again = await server.ask_repos(question, [{**rows[index], "base": EMPTY_TREE} for index in failed])
    for index, answer in zip(failed, again, strict=True):
        if not isinstance(answer, Error) and not answer["commit"]["parents"]:
            answers[index] = answer
    return answers


@attrs.frozen
class Commits:
    files: Files

    @property
    def server(self) -> Server:
        return self.files.server

    async def spots(self, scope: Scope, *also_at: str, may_lack: bool = False) -> Results[Spot]:
        """Every repository; or, given a path, the one that has or once had it."""
        try:
            spots = await self.files.spots(scope, may_lack=may_lack)
        except NotFound as absent:
            if not scope.path:
                raise
            if not (spots := await self._former(scope, also_at)):
                raise doubted(absent, spots.gaps) from None
        return Results.whole([the_one(spots, scope)] if scope.path else (s for s in spots if s.commit), spots.gaps)

    async def _former(self, scope: Scope, also_at: Sequence[str]) -> Results[Spot]:
        tops = await self.files.spots(Scope(scope.repo, scope.rev), may_lack=True)
        heads, gaps = {spot.repo: spot.commit for spot in tops if spot.commit}, tops.gaps
        for reading in readings(list(heads), scope.path):
            rows = [
                {**log_of(repo, rev, path, follow=False), "first": 1}
                for repo, path in reading.items()
                for rev in (heads[repo], *also_at)
            ]
            answers = self.server.across(await self.server.ask_repos(graphql.LOG, rows), gaps, may_lack=True)
            gaps = answers.gaps
            if had := {answer["name"] for answer in answers if logged(answer)}:
                return Results.whole((Spot(repo, reading[repo], heads[repo], {}) for repo in sorted(had)), gaps)
        return Results(gaps=gaps)

    async def compared(
        self, scope: Scope, base: str, question: Question, row: Callable[[Spot], Variables]
    ) -> tuple[Spot, Data, Sequence[Gap]]:
        """The one repository that has both the scope's revision and `base`, and its answer about them."""
        spots = await self.spots(scope, base, may_lack=True)
        answers = await self.server.ask_repos(question, [row(spot) for spot in spots])
        if all(isinstance(answer, NotFound) for answer in answers):  # This says which revision, and suggests near ones.
            await self.files.spots(Scope(scope.repo, base))
        found = self.server.across(answers, spots.gaps, may_lack=True)
        by_repo = {answer["name"]: answer for answer in found}
        spot = the_one(found.holding(spot for spot in spots if spot.repo in by_repo), scope)
        return spot, by_repo[spot.repo], found.gaps

    async def log(self, scope: Scope, wanted: CommitFilter, start: int, stop: int | None) -> Results[Commit]:
        async def in_one(repo: str, path: str, *, follow: bool) -> Data | Error:
            """It fails if the page holds a first commit, whose diff needs a base."""
            asked = log_of(repo, scope.rev or "HEAD", path, follow=follow)
            [answer] = await self.server.ask_repos(graphql.WHOLE_LOG, [{**asked, "first": stop}])
            return answer

        is_short = not start and stop and stop <= _MOST_IN_ONE and wanted == CommitFilter()
        likely = (
            [in_one(scope.repo, scope.path, follow=bool(language_of(scope.path)))] if is_short and scope.repo else []
        )
        async with meanwhile(*likely):
            spots = await self.spots(scope)
            if is_short and len(spots) == 1:
                answer = await in_one(spots[0].repo, spots[0].path, follow=not spots[0].is_dir)
                if not isinstance(answer, Error):
                    return Results(tuple(self._logged(answer)), gaps=spots.gaps)
        find = self._changing if wanted.changed else self._walk
        walks = self.server.across(await each(lambda spot: attempt(find(spot, wanted, stop)), spots), spots.gaps)
        merged = heapq.merge(*walks, key=lambda commit: commit.date, reverse=True)
        page = await self.completed(list(islice(merged, start, stop)))
        return Results(page.items, gaps=[*walks.gaps, *(g for w in walks for g in w.gaps), *page.gaps])

    async def contributors(self, scope: Scope, wanted: CommitFilter) -> Results[Contributor]:
        """The server's own list has no dates, and does not follow renames."""
        people, spots = Tally(), await self.spots(scope)

        async def count(spot: Spot) -> tuple[Gap, ...]:
            commits = await self._walk(spot, wanted, None)
            for commit in commits:
                people.add(commit)
            return commits.gaps

        counted = self.server.across(await each(lambda spot: attempt(count(spot)), spots, width=4), spots.gaps)
        return Results.whole(people.ranked, [*counted.gaps, *(gap for gaps in counted for gap in gaps)])

    async def _walk(self, spot: Spot, wanted: CommitFilter, most: int | None) -> Results[Commit]:
        """Commits without parents or files. Each try starts over, since the cursor repeats commits past a rename."""
        follow = not spot.is_dir
        asked = log_of(spot.repo, spot.commit, spot.path, follow=follow)
        # This goes by the later date of committing, so it only ends the walk early.
        asked["since"] = git_date(wanted.since)
        question = graphql.LOG_SINCE if asked["since"] else graphql.LOG
        # The filter would hide the commit of a rename.
        if wanted.message and not follow and wanted.message.isascii() and wanted.message.isprintable():
            asked["text"] = wanted.message
        first = min(max(most or MOST_WALKED, 0 if wanted == CommitFilter() else _FIRST_WALKED), MOST_WALKED)
        while True:
            read = self._logged(await self.server.ask_repo(question, first=first, **asked))
            commits = list(filter(wanted.admits, read))
            if len(read) < first or (most and len(commits) >= most):
                return Results.whole(commits[:most])
            if first == MOST_WALKED:
                message = f"Only the latest {MOST_WALKED:,} commits of {spot.label} were read."
                return Results.whole(commits, [self.server.gap(GapKind.LIMIT, message, "Give a path or a date.")])
            first = min(first * 10, MOST_WALKED)

    def _logged(self, answer: Data) -> list[Commit]:
        return [commit_of(self.server.name, answer["name"], node) for node in logged(answer)]

    async def _changing(self, spot: Spot, wanted: CommitFilter, most: int | None) -> Results[Commit]:
        """Each candidate's own diff decides: the search takes a rename for a change, and does not follow one."""
        server, text, path = self.server, wanted.changed or "", spot.path
        if not spot.is_dir:
            walk = await self._walk(spot, CommitFilter(since=wanted.since), MOST_DIFFED + 1)
            ids, is_cut, gaps = [commit.id for commit in walk], len(walk) > MOST_DIFFED, list(walk.gaps)
        else:
            term = queries.matching(Pattern.any_of([text], case_sensitive=False))
            found = await server.search(
                f"type:diff {Area(spot.repo, path, spot.commit).filters} {term}", 20 * MOST_DIFFED
            )
            rows = sorted(found.rows, key=lambda row: (row.logged or {})["committerDate"], reverse=True)
            ids = list(dict.fromkeys(row.commit for row in rows))
            is_cut, gaps = found.is_cut or len(ids) > MOST_DIFFED, found.gaps(server.name)
        commits: list[Commit] = []
        async with aclosing(self._diffs(spot, ids[:MOST_DIFFED])) as diffs:
            async for diff in diffs:
                if isinstance(diff, Gap):
                    gaps.append(diff)
                    continue
                commit, files = diff
                lines = (line for file in files for hunk in file.hunks for line in hunk.lines if line[:1] in "+-")
                if wanted.admits(commit) and any(text.lower() in line[1:].lower() for line in lines):
                    commits.append(commit)
                if len(commits) == most:
                    return Results.whole(commits, gaps)
        message = f"Not every commit of {spot.label} that may have changed that text was read."
        return Results.whole(commits, gaps + [server.gap(GapKind.LIMIT, message, "Give a path.")] * is_cut)

    async def _diffs(self, spot: Spot, ids: Sequence[str]) -> AsyncGenerator[_Patch | Gap]:
        """What each commit but a merge did at a path. As in git, only a file is followed through renames."""
        server, path, done = self.server, spot.path, 0
        while batch := ids[done : done + _DIFFS_AT_ONCE]:
            for patch in await self._patches(spot.repo, batch, path):
                done += 1
                if isinstance(patch, Error):
                    yield server.gap(GapKind.SKIPPED, f"A commit's diff was not read: {patch}")
                    continue
                commit, files = patch
                if len(commit.parents or ()) > 1:
                    continue
                if not files and not spot.is_dir:
                    message = f"{spot.label} came from another file, whose changes were not read."
                    yield server.gap(GapKind.SKIPPED, message, "Ask a checkout.")
                    return
                if not spot.is_dir and (path, None) in [(file.path, file.old_path) for file in files]:
                    # Only the whole diff tells a new file from a renamed one.
                    [(_, whole)] = server.across(await self._patches(spot.repo, [commit.id], ""))
                    files = [file for file in whole if file.path == path]
                yield commit, files
                if renamed := [f.old_path for f in files if f.path == path and f.old_path and f.old_path != path]:
                    path = renamed[0]
                    break

    async def _patches(self, repo: str, ids: Sequence[str], path: str) -> list[_Patch | Error]:
        def patch(node: Data) -> _Patch:
            return commit_of(self.server.name, repo, node), parse_patch(as_git(node["diff"]["fileDiffs"]["rawDiff"]))

        rows = [{"repo": repo, "rev": oid, **limited_to(path)} for oid in ids]
        answers = await with_parent(self.server, graphql.PATCH, rows)
        return [answer if isinstance(answer, Error) else patch(answer["commit"]) for answer in answers]

    async def completed(self, commits: Sequence[Commit]) -> Results[Commit]:
        """The commits with their parents and files, each of which costs the server a git command."""
        rows = [{"repo": commit.repo, "rev": commit.id} for commit in commits]
        whole, gaps = [], []
        for commit, answer in zip(commits, await with_parent(self.server, graphql.TOUCHED, rows), strict=True):
            if isinstance(answer, Error):
                gaps.append(self.server.gap(GapKind.SKIPPED, f"The files of {commit.id} are unknown: {answer}"))
            whole.append(
                commit if isinstance(answer, Error) else commit_of(commit.origin, commit.repo, answer["commit"])
            )
        return Results.whole(whole, gaps)

    async def named(self, repo: str, ids: Sequence[str]) -> Results[Commit]:
        rows = [{"repo": repo, "rev": oid} for oid in ids]
        answers = self.server.across(await with_parent(self.server, graphql.TOUCHED, rows))
        return answers.holding(commit_of(self.server.name, repo, answer["commit"]) for answer in answers)

    async def blame(self, lines: Excerpt) -> Results[Blame]:
        """The whole file is asked for, so that the request need not wait for the lines to be known."""
        server, asked = self.server, log_of(lines.repo, lines.rev or "HEAD", lines.path, follow=True)
        answer = await attempt(server.ask_repo(graphql.BLAME, **asked, path=lines.path, first=_FIRST_WALKED))
        if not lines.end:  # The server fails on an empty file.
            return Results.whole([])
        [answer] = server.across([answer])
        hunks = (answer["commit"]["blob"] or {}).get("blame", ())
        owners = {number: hunk["rev"] for hunk in hunks for number in range(hunk["startLine"], hunk["endLine"])}
        if any(number not in owners for number, _ in lines.numbered()):
            raise Unavailable(f"Sourcegraph's blame of {lines.path} does not have the lines that were read.")
        commits = {commit.id: commit for commit in self._logged(answer)}
        others = sorted({owners[number] for number, _ in lines.numbered()} - commits.keys())
        more = server.across(
            await server.ask_repos(graphql.SIGNED, [{"repo": lines.repo, "rev": oid} for oid in others])
        )
        commits |= {one["commit"]["oid"]: commit_of(server.name, lines.repo, one["commit"]) for one in more}
        runs = []
        for oid, run in groupby(lines.numbered(), lambda line: owners[line[0]]):
            numbers, texts = zip(*run, strict=True)
            runs.append(Blame(*lines.where, numbers[0], numbers[-1], "\n".join(texts), commits.get(oid)))
        return Results.whole(runs, more.gaps)

    async def refs(self, scope: Scope) -> Results[Ref]:
        server, repos = self.server, await self.files.repos(scope)
        answers = server.across(await server.ask_repos(graphql.REFS, [{"repo": repo} for repo in repos]), repos.gaps)
        refs = (
            Ref(server.name, answer["name"], node["abbrevName"], kind, node["target"]["oid"])
            for answer in answers
            for key, kind in (("branches", RefKind.BRANCH), ("tags", RefKind.TAG))
            for node in sorted(answer[key]["nodes"], key=lambda node: node["abbrevName"])
        )
        return Results.whole(refs, answers.gaps)
