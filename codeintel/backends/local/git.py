"""Running git so that it writes nothing, runs nothing else, and ignores how the user likes output."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress

import attrs

from codeintel.model.errors import NotFound, Unavailable, suggest
from codeintel.model.text import decode_path, encode_path
from codeintel.transport.process import Child, Exit, find_program, spawn

_SETTINGS = {
    # A repository could use these to run a program.
    "core.fsmonitor": "",  # Before 2.36, git would run a program named "false".
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    # These would change what we read.
    "color.ui": "false",
    "color.grep": "false",
    "core.bigFileThreshold": "512m",  # A larger file is binary.
    "core.quotePath": "false",
    "diff.algorithm": "myers",
    "diff.indentHeuristic": "true",
    "diff.orderFile": os.devnull,
    "diff.relative": "false",
    "diff.renameLimit": "1000",
    "diff.renames": "true",
    "diff.suppressBlankEmpty": "false",
    "grep.fullName": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "log.follow": "false",
    "log.showRoot": "true",
    "submodule.recurse": "false",
}
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    # A partial clone would fetch what it lacks, from wherever its config says.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
}
# Other GIT_ variables, set inside a hook for one, would point git at some other repository.
_INHERITED = ("GIT_CONFIG_", "GIT_EXEC_PATH")
_FATAL = 128
OLDEST = (2, 31)
"""The first with --config-env and --diff-merges=first-parent."""
TOO_OLD = "This git is too old: history needs 2.31 or later. Get it from https://git-scm.com."


class Lacking(Unavailable):
    """git needed what a partial clone does not hold."""


@attrs.frozen
class Revision:
    id: str
    cut: frozenset[str]
    """The commits at which a shallow clone's history stops."""


@attrs.frozen
class Git:
    """git, in a folder of a checkout. Paths go in and come out relative to that folder."""

    cwd: str
    top: str
    timeout: float

    def start(
        self, *args: str | bytes, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> AbstractContextManager[Child]:
        program = find_program("git")
        if program is None:
            raise Unavailable("git is not installed, or is not on PATH. Get it from https://git-scm.com.")
        kept = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_INHERITED)}
        settings = [word for name, value in _SETTINGS.items() for word in ("-c", f"{name}={value}")]
        # --work-tree, because the repository's core.worktree could name any folder.
        command = [program, "--no-pager", f"--work-tree={self.top}", *settings, *args]
        # Past a damaged .git, git would go on to the checkout round it.
        ceiling = {"GIT_CEILING_DIRECTORIES": os.path.dirname(self.top)}
        return spawn(command, self.cwd, self.timeout, {**kept, **_ENVIRONMENT, **ceiling, **(env or {})}, stdin)

    async def attempt(self, *args: str | bytes, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> Exit:
        with self.start(*args, stdin=stdin, env=env) as child:
            return await child.finish()

    async def run(self, *args: str | bytes, stdin: bytes = b"") -> bytes:
        return self.checked(await self.attempt(*args, stdin=stdin))

    def checked(self, done: Exit) -> bytes:
        """The output, unless git failed."""
        if done.code == 0 or _found_none(done):
            return done.stdout
        if "safe.directory" in done.stderr:
            raise Unavailable(
                f"git will not read {self.top}, which belongs to another user. "
                "If you trust it, add it to git's safe.directory setting."
            )
        if re.search(r"(unknown|unrecognized) .*--(config-env|diff-merges)|^usage: git diff-tree", done.stderr):
            raise Unavailable(TOO_OLD)
        # An older git says only that it was not let fetch, and a newer one may say only what it could not read.
        if re.search(r"promisor|transport '\w+' not allowed|Cannot read blob|unable to read tree", done.stderr):
            raise Lacking(f"{self.top} is a partial clone, or a damaged one, and lacks some of this. We never fetch.")
        raise Unavailable(f"git failed in {self.cwd} (status {done.code}): {done.stderr}")

    async def on_commits(self, ids: Iterable[str], *args: str, paths: Sequence[str | bytes] = ()) -> bytes:
        """Run a command that lists commits' files. A partial clone may lack the contents by which renames are found."""
        asked = "".join(f"{each}\n" for each in ids).encode()
        try:
            return await self.run(*args, "--find-renames", *paths, stdin=asked)
        except Lacking:
            return await self.run(*args, "--no-renames", *paths, stdin=asked)

    async def on_contents(self, *args: str | bytes) -> Exit:
        """Run a command that reads working files, with every content filter switched off."""
        keys = await self.run("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        off = [b"--config-env=%s=CODEINTEL_OFF" % key for key in keys.split(b"\0")[:-1]]
        return await self.attempt(*off, *args, env={"CODEINTEL_OFF": ""})

    async def on_names(
        self, *args: str | bytes, stdin: bytes = b"", unreadable: dict[str, str] | None = None
    ) -> list[str]:
        """Ask which files are tracked or ignored, even of a checkout that git refuses to open."""
        # check-ignore refuses any setting for pathspecs.
        env = {"GIT_LITERAL_PATHSPECS": "0" if "check-ignore" in args else "1"}
        done = await self.attempt(*args, stdin=stdin, env=env)
        if "safe.directory" in done.stderr or "not a git repository" in done.stderr:
            # An empty repository lends its config, so that the untrusted one is never read.
            with tempfile.TemporaryDirectory() as empty:
                env["GIT_DIR"] = empty
                own = os.path.join(self.top, ".git")
                # The index does not say how long its ids are, and what git assumes depends on its version and settings.
                env["GIT_DEFAULT_HASH"] = _hash_of(own)
                self.checked(await self.attempt("init", "--quiet", "--template=", env=env))
                if os.path.isdir(own):
                    env["GIT_INDEX_FILE"] = os.path.join(own, "index")
                    args = ("-c", f"core.excludesFile={os.path.join(own, 'info', 'exclude')}", *args)
                done = await self.attempt(*args, stdin=stdin, env=env)
        if unreadable is not None:
            unreadable.update(re.findall(r"could not open directory '(.*)/': (.*)", done.stderr))
        return decode_path(self.checked(done)).split("\0")[:-1]

    async def tracks_anything(self) -> bool:
        return bool(await self.on_names("ls-files", "-z"))

    async def find(self, rev: str) -> Revision | None:
        done = await self.attempt("rev-parse", "--git-path", "shallow", "--verify", "-q", f"{rev}^{{commit}}")
        if done.code == _FATAL and "@{" in rev:
            return None  # `main@{9999}` and `main@{upstream}` are fatal where other unknown names are not.
        shallow, _, found = os.fsdecode(self.checked(done)).strip().partition("\n")
        return Revision(found, _read_ids(os.path.join(self.cwd, shallow))) if done.code == 0 else None

    async def head(self, rev: str | None = None) -> Revision | None:
        """A revision, or else the latest commit; None if there are no commits yet."""
        if rev:
            return await self.resolve(rev)
        if found := await self.find("HEAD"):
            return found
        # rev-parse says the same of a branch that is damaged.
        if "does not have any commits" not in (done := await self.attempt("log", "--max-count=0")).stderr:
            self.checked(done)
        return None

    async def resolve(self, rev: str) -> Revision:
        if found := await self.find(rev):
            return found
        head = await self.head()
        names = await self.run("for-each-ref", "--format=%(refname:short)")
        advice = suggest(rev, names.decode(errors="replace").split())
        if head is None:
            advice += " It has no commits yet."
        elif head.cut:
            advice += " This is a shallow clone, so its history is cut off: run `git fetch --unshallow`."
        raise NotFound(f"No revision {rev!r} in {os.path.basename(self.top)}.{advice}")

    def limited_to(self, path: str) -> Sequence[str | bytes]:
        """The arguments that end a command, to keep it to a path or else to our folder."""
        return ["--", encode_path(path or ".")] if path or self.cwd != self.top else ["--"]


def _found_none(done: Exit) -> bool:
    """Status 1 means that for these commands. For others it is a failure; on Windows, that they were ended."""
    may_find_none = not {"grep", "check-ignore", "config", "merge-base"}.isdisjoint(done.command) and not done.stdout
    return done.code == 1 and (may_find_none or "rev-parse" in done.command)


def _hash_of(git_dir: str) -> str:
    config = os.path.join(git_dir, "config")
    with suppress(OSError):
        if os.path.isfile(config):
            with open(config, "rb") as file:
                if re.search(rb"(?im)^[ \t]*objectformat *= *sha256", file.read(2**20)):
                    return "sha256"
    return "sha1"


def _read_ids(path: str) -> frozenset[str]:
    if not os.path.exists(path):
        return frozenset()
    with open(path, encoding="ascii") as file:
        return frozenset(file.read().split())
