"""One checkout's commits, blame, diffs and refs."""

import re
from collections.abc import AsyncGenerator, Collection, Iterator, Sequence
from contextlib import aclosing, suppress
from datetime import UTC, datetime, time
from itertools import groupby, takewhile

import attrs

from codeintel.backends.local.git import Lacking, Revision
from codeintel.backends.local.repository import Owned
from codeintel.model.code import Excerpt
from codeintel.model.history import Blame, Change, Commit, Diff, Ref, RefKind
from codeintel.model.progress import report
from codeintel.model.results import Gap, GapKind, Results
from codeintel.model.text import decode_path, encode_path
from codeintel.query.commits import CommitFilter, for_git
from codeintel.transport.tasks import both
lazy from codeintel.backends.patches import parse_patch

# With -z a commit is an empty field, these six, and then its files.
# The date is raw because git gives up on writing any other kind for the epoch in a zone west of Greenwich.
_FORMAT = ("-z", "--date=raw", "--format=%x00%H%x00%aN%x00%aE%x00%ad%x00%P%x00%B")
_FIELDS = 7
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color")


@attrs.frozen
class Log:
    """The history of a path, or of all of a checkout."""

    owned: Owned

    async def walk(self, rev: str | None, wanted: CommitFilter) -> AsyncGenerator[Commit | Gap]:
        """Commits without their files, newest first."""
        git, path = self.owned.git, self.owned.path
        head = await git.head(rev)
        if head is None:
            return
        options = _narrowing(wanted)
        is_file = path and not await git.run("ls-tree", "-d", head.id, *git.limited_to(path))
        reached = False
        async with aclosing(self._followed(head, options) if is_file else self._logged(head, options)) as items:
            async for item in items:
                if isinstance(item, Gap):
                    yield item
                    continue
                reached |= item.id in head.cut
                # With no parent to compare it with, a clone's oldest commit seems to touch everything.
                if wanted.admits(item) and not (item.id in head.cut and (path or wanted.changed)):
                    yield item
        if reached or (head.cut and (path or wanted.changed)):
            yield self.cut_off()

    async def _followed(self, head: Revision, options: Sequence[str]) -> AsyncGenerator[Commit | Gap]:
        """A plain walk is much quicker, but passes over side branches that left the file as it was."""
        given = set()
        try:
            async with aclosing(self._logged(head, [*options, "--follow"])) as commits:
                async for commit in commits:
                    given.add(commit.id)
                    yield commit
        except Lacking:
            # Where a file first appears, git compares its contents with those of every other.
            message = f"{self.owned.repository.name} is a partial clone, so it cannot tell if the file was renamed."
            yield Gap(GapKind.SKIPPED, self.owned.repository.origin, message, "Ask for an earlier name's history.")
            async with aclosing(self._logged(head, [*options, "--full-history", "--no-merges"])) as commits:
                async for commit in commits:
                    if commit.id not in given:
                        yield commit

    async def _logged(self, head: Revision, options: Sequence[str]) -> AsyncGenerator[Commit]:
        git = self.owned.git
        command = ["log", *_FORMAT, *_PLAIN, *options, head.id, *git.limited_to(self.owned.path)]
        with git.start(*command, env={"LC_ALL": "C.UTF-8"}) as child:
            fields: list[bytes] = []
            seen = 0
            async for piece in child.output(b"\0"):
                fields += piece.split(b"\0")[:-1]
                whole = len(fields) - len(fields) % _FIELDS
                for start in range(0, whole, _FIELDS):
                    yield self._commit(fields[start + 1 : start + _FIELDS])
                del fields[:whole]
                report("Reading commits", seen := seen + whole // _FIELDS)
            git.checked(await child.finish())

    async def first(self, rev: str | None, wanted: CommitFilter, most: int | None) -> Results[Commit]:
        commits: list[Commit] = []
        gaps: list[Gap] = []
        async with aclosing(self.walk(rev, wanted)) as items:
            async for item in items:
                if isinstance(item, Gap):
                    gaps.append(item)
                    continue
                commits.append(item)
                if len(commits) == most:
                    break
        return Results.whole(commits, gaps)

    async def commits(self, ids: Collection[str], cut: Collection[str] | None = None) -> dict[str, Commit]:
        """Commits with their files. `cut` is where a shallow clone stops, if that is known."""
        git = self.owned.git
        if not ids:
            return {}
        options = ("--name-only", "--diff-merges=first-parent", "--ignore-submodules=none")
        command = ("log", "--no-walk=unsorted", "--stdin", "--relative", *_FORMAT, *_PLAIN, *options)
        output = await git.on_commits(ids, *command)
        if cut is None:
            cut = (await git.resolve(next(iter(ids)))).cut
        return {commit.id: commit for commit in self._with_files(output, cut)}

    def _with_files(self, output: bytes, cut: Collection[str]) -> Iterator[Commit]:
        fields = iter(output.split(b"\0")[1:])
        for commit_id in fields:
            facts = [commit_id, *(next(fields) for _ in range(_FIELDS - 2))]
            names = [decode_path(name) for name in takewhile(bool, fields)]
            names[:1] = [name.removeprefix("\n") for name in names[:1]]
            yield self._commit(facts, () if commit_id.decode() in cut else names)

    def _commit(self, facts: Sequence[bytes], files: Sequence[str] = ()) -> Commit:
        commit_id, author, email, date, parents, message = (fact.decode(errors="replace") for fact in facts)
        repository = self.owned.repository
        return Commit(
            repository.origin,
            repository.name,
            commit_id,
            author,
            email,
            _date(date),
            message.replace("\r\n", "\n").strip(),
            tuple(parents.split()),
            tuple(self.owned.prefix + name for name in files),
        )

    def cut_off(self) -> Gap:
        repository = self.owned.repository
        message = f"{repository.name} is a shallow clone, so its history is cut off."
        return Gap(GapKind.SHALLOW, repository.origin, message, "Run `git fetch --unshallow`.")

    async def blame(self, lines: Excerpt, spacing: bool) -> Results[Blame]:
        git = self.owned.git
        head = await git.head(lines.rev)
        ids: dict[int, str] = {}
        if head and lines.end:
            options = ["--incremental", "--no-textconv", "--no-ignore-revs-file", f"-L{lines.start},{lines.end}"]
            options += [] if spacing else ["-w"]
            at = [head.id] if lines.rev else []
            done = await git.on_contents("blame", *options, *at, "--", encode_path(self.owned.path))
            output = b"" if "no such path" in done.stderr else git.checked(done)
            for found, start, count in re.findall(rb"(?m)^([0-9a-f]{40,}) \d+ (\d+) (\d+)$", output):
                if found.strip(b"0"):
                    ids |= dict.fromkeys(range(int(start), int(start) + int(count)), found.decode())
        cut = set(ids.values()) & head.cut if head else set()
        commits = await self.commits(set(ids.values()) - cut, cut)
        runs = []
        for commit_id, run in groupby(lines.numbered(), lambda n: ids.get(n[0])):
            numbers, texts = zip(*run, strict=True)
            commit = commits.get(commit_id or "")
            runs.append(Blame(*lines.where, numbers[0], numbers[-1], "\n".join(texts), commit, not commit_id))
        return Results.whole(runs, [self.cut_off()] if cut else [])

    async def show(self, head: Revision) -> Change:
        if head.id in head.cut:
            commit, gaps = (await self.commits([head.id], head.cut))[head.id], [self.cut_off()]
            return Change(commit, Diff(commit.origin, commit.repo, None, head.id, gaps=gaps), gaps)
        commits, diff = await both(self.commits([head.id], head.cut), self.diff(None, head.id))
        return Change(commits[head.id], attrs.evolve(diff, base=next(iter(commits[head.id].parents or ()), None)))

    async def diff(self, base: str | None, head: str | None) -> Diff:
        """Between two commit ids. No base is the head's first parent; no head is the working tree."""
        git, repository, prefix = self.owned.git, self.owned.repository, self.owned.prefix
        options = [*_PLAIN, "--patch", "--find-renames", "--relative", "--ignore-submodules=dirty"]
        options += [f"--src-prefix=a/{prefix}", f"--dst-prefix=b/{prefix}"]
        ends = [*(end for end in (base, head) if end), *git.limited_to(self.owned.path)]
        # Unlike `git diff`, these neither refresh the index nor heed the user's diff settings.
        if head:
            patch = await git.run(
                "diff-tree", "--root", "--diff-merges=first-parent", "--no-commit-id", *options, *ends
            )
        else:
            patch = git.checked(await git.on_contents("diff-index", *options, *ends))
        # The length of the ids on an index line varies with the clone.
        patch = re.sub(rb"(?m)^index [0-9a-f]+\.\..*\n", b"", patch)
        patch = re.sub(rb'(?m)^rename (?:from|to) "?', lambda words: words[0] + encode_path(prefix), patch)
        unified = patch.decode(errors="backslashreplace")
        return Diff(repository.origin, repository.name, base, head, parse_patch(patch), unified)

    async def refs(self) -> list[Ref]:
        git, repository = self.owned.git, self.owned.repository
        layout = "--format=%(objectname)^{commit} %(refname) %(symref)"
        listed = await git.run("for-each-ref", layout, "refs/heads", "refs/remotes", "refs/tags")
        # A tag may lead to another tag, or to something that is no commit.
        peeled = await git.run("cat-file", "--batch-check=%(objectname) %(rest)", stdin=listed)
        refs = []
        for commit_id, folder, name in re.findall(r"(?m)^(\w+) refs/(\w+)/([^ \n]+) ?$", decode_path(peeled)):
            kind = RefKind.TAG if folder == "tags" else RefKind.BRANCH
            refs.append(Ref(repository.origin, repository.name, name, kind, commit_id))
        return refs


def _narrowing(wanted: CommitFilter) -> list[str]:
    """git's own --grep, --author and --until would hide the commit of a rename from --follow."""
    options = []
    if wanted.changed:
        options += ["--regexp-ignore-case", "-G" + re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", wanted.changed)]
    if since := for_git(wanted.since):
        # This goes by the later date of committing, so it only ends the walk early.
        options.append(f"--since=@{int(since.timestamp())}")
    return options


def _date(raw: str) -> datetime:
    """Real histories hold commits with no date, or a zone such as +51800."""
    seconds, _, zone = raw.partition(" ")
    moment = datetime.fromtimestamp(0, UTC)
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromtimestamp(int(seconds), UTC)
        moment = moment.astimezone(time.fromisoformat(f"00{zone}").tzinfo)
    return moment
