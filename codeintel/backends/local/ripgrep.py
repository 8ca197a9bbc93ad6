"""Running ripgrep."""

import sysconfig
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import pairwise

import attrs

from codeintel.backends.local.events import Reader
from codeintel.backends.protocols import Root, Spellings
from codeintel.backends.surveying import tally
from codeintel.model.code import Hit
from codeintel.model.errors import QueryError, Unavailable
from codeintel.model.text import decode_path, encode_path
from codeintel.query.pattern import Pattern
from codeintel.query.regexes import may_be_empty, render
from codeintel.transport.process import Child, Exit, batches, find_program, spawn
from codeintel.transport.tasks import each

# Without --no-mmap, ripgrep looks for NUL bytes only near the start of a file that it was given by name.
_ALWAYS = ("--no-config", "--crlf", "--no-mmap", "--path-separator=/", "--file=-")
# Only .gitignore files prune a walk. git has the last word on what is ignored, and knows the other rules.
_WALK = (
    "--hidden",
    "--glob=!.git",
    "--no-ignore-dot",
    "--no-ignore-exclude",
    "--no-ignore-global",
    "--no-ignore-parent",
    "--no-ignore-messages",
)
_EACH_MATCH = (
    "--fixed-strings",
    "--ignore-case",
    "--only-matching",
    "--no-crlf",
    "--heading",
    "--with-filename",
    "--null",
)


def find_ripgrep() -> str | None:
    # The `rg` extra puts it beside our own command, which need not be on PATH.
    return find_program("rg", sysconfig.get_path("scripts"))


def can_match(pattern: Pattern) -> bool:
    """Whether every ripgrep that we support gives this pattern's exact hits."""
    regex = pattern.regex
    # ripgrep finds the edges of an empty word inside a character, and between \r and \n.
    empty_word = may_be_empty(regex.tree) and (pattern.word or "\\B" in render(regex.tree, "rust"))
    return regex.portable and not regex.multiline and not empty_word


@attrs.frozen
class Ripgrep:
    program: str
    folder: str
    timeout: float
    unreadable: dict[str, str]
    """Gains the reason for each path that could not be read."""

    async def walk(self, pattern: Pattern, *, pruned: bool) -> list[str]:
        """The files that match, of those in the folder; if `pruned`, of those that no .gitignore hides."""
        return await self._names(pattern, [*_WALK, *["--no-ignore"] * (not pruned), "./"])

    async def among(self, pattern: Pattern, paths: Sequence[str]) -> list[str]:
        found = await each(lambda batch: self._names(pattern, _operands(batch)), batches(paths), width=2)
        return [path for part in found for path in part]

    async def count(self, words: Sequence[Spellings], paths: Sequence[str]) -> list[dict[str, int]]:
        """For each word, how often each text file holds it. One pass serves all the words."""
        counts: list[dict[str, int]] = [{} for _ in words]
        # The first that fits is printed, and a longer piece shows the shorter ones within it.
        pieces = "\n".join(sorted(frozenset().union(*words), key=len, reverse=True)).encode()

        async def count(batch: Sequence[str]) -> None:
            for path, matches in _matches_by_file(await self._run(pieces, *_EACH_MATCH, *_operands(batch))):
                tally(matches, path, words, counts)

        await each(count, batches(paths), width=3)
        return counts

    async def hits(self, pattern: Pattern, root: Root, paths: Sequence[str]) -> AsyncGenerator[Sequence[Hit]]:
        """Each text file's hits. With one thread, ripgrep keeps to the order of `paths`."""
        options = [*_options(pattern), "--json", "--threads=1", f"--context={pattern.context}"]
        for batch in batches(paths):
            with self._start(_text(pattern), *options, *_operands(batch)) as child:
                reader = Reader(root, pattern.context)
                async for lines in child.output(b"\n"):
                    for hits in reader.feed(lines):
                        yield hits
                self._check(await child.finish(), is_whole=reader.is_done)

    async def _names(self, pattern: Pattern, where: Sequence[str | bytes]) -> list[str]:
        found = await self._run(_text(pattern), *_options(pattern), "--files-with-matches", "--null", *where)
        return [name[2:] for name in decode_path(found).split("\0")[:-1]]

    def _start(self, patterns: bytes, *args: str | bytes) -> AbstractContextManager[Child]:
        return spawn([self.program, *_ALWAYS, *args], self.folder, self.timeout, stdin=patterns)

    async def _run(self, patterns: bytes, *args: str | bytes) -> bytes:
        with self._start(patterns, *args) as child:
            done = await child.finish()
        self._check(done, is_whole=done.code != 1 or not done.stdout)
        return done.stdout

    def _check(self, done: Exit, *, is_whole: bool) -> None:
        """Status 2 is for both a bad pattern and an unreadable file. On Windows, 1 is also for being ended."""
        if done.code in (0, 1) and is_whole:
            return
        complaints = [line.removeprefix("rg: ") for line in done.stderr.split("\n")]
        if done.code == 2 and complaints[0].startswith("./"):
            for complaint in complaints:
                reason = complaint.rpartition(": ")[2].partition(" (os error")[0]
                self.unreadable[complaint[2:].partition(": ")[0]] = reason
        elif done.code == 2 and "regex" in done.stderr:
            raise QueryError(f"Bad regex: {complaints[-1].removeprefix('error: ')}")
        else:
            raise Unavailable(f"ripgrep failed (status {done.code}): {done.stderr or 'its output is cut short.'}")


def _options(pattern: Pattern) -> list[str]:
    return [*["--ignore-case"] * (not pattern.case_sensitive), *["--word-regexp"] * pattern.word]


def _text(pattern: Pattern) -> bytes:
    return render(pattern.regex.tree, "rust").encode()


def _operands(paths: Sequence[str]) -> list[str | bytes]:
    # Even after `--`, a bare `-` would mean standard input.
    return ["--no-ignore", *(b"./" + encode_path(path) for path in paths)]


def _matches_by_file(output: bytes) -> Iterator[tuple[str, str]]:
    """A file is printed as its name, a NUL, a line for each match, and an empty line. A binary one gets a remark."""
    for before, after in pairwise((b"\n\n" + output).split(b"\0")):
        matches = after.partition(b"\n\n")[0]
        if b": binary file matches (" not in matches:
            yield decode_path(before.rpartition(b"\n\n./")[2]), matches.decode(errors="replace")
