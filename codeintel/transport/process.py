"""Child processes.

They are read from threads, not through asyncio's own subprocess support, which the event
loop of a notebook on Windows lacks. A child never inherits our standard input.
"""

import asyncio
import os
import shutil
import subprocess
import tempfile
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import IO

import attrs

from codeintel.model.errors import Unavailable

# Threads that only wait on pipes. In the default pool they would starve the parsers.
_waiters = ThreadPoolExecutor(256, "codeintel-pipe")

# Windows allows 32,767 characters for a whole command.
_ARGUMENT_ROOM = 20_000


@attrs.frozen
class Exit:
    command: Sequence[str | bytes]
    code: int
    stdout: bytes
    """What had not been read before."""
    stderr: str


@attrs.define
class Child:
    _command: Sequence[str | bytes]
    _process: subprocess.Popen[bytes]
    _stdout: IO[bytes]
    _stderr: IO[bytes]

    async def output(self, separator: bytes) -> AsyncIterator[bytes]:
        """Standard output as it comes, in pieces that each end with `separator`."""
        held: list[bytes] = []
        while data := await asyncio.wrap_future(_waiters.submit(self._stdout.read, 1 << 18)):
            head, found, tail = data.rpartition(separator)
            if found:
                yield b"".join([*held, head, found])
                held.clear()
            held.append(tail)

    async def finish(self) -> Exit:
        def wait() -> tuple[bytes, int]:
            return self._stdout.read(), self._process.wait()

        stdout, code = await asyncio.wrap_future(_waiters.submit(wait))
        self._stderr.seek(0)
        return Exit(self._command, code, stdout, self._stderr.read().decode(errors="backslashreplace").strip())


@contextmanager
def spawn(
    command: Sequence[str | bytes], cwd: str, env: Mapping[str, str] | None = None, stdin: bytes = b""
) -> Iterator[Child]:
    """A running child, which is ended when the block is left."""
    with ExitStack() as files:
        try:
            # Files, unlike pipes, never fill up while we wait for something else.
            feed, errors = (files.enter_context(tempfile.TemporaryFile()) for _ in range(2))
            feed.write(stdin)
            feed.seek(0)
            process = subprocess.Popen(
                command, bufsize=0, cwd=cwd, env=env, stdin=feed, stdout=subprocess.PIPE, stderr=errors
            )
        except OSError as error:
            raise Unavailable(f"Could not run {os.fsdecode(command[0])} in {cwd}: {error.strerror}.") from error
        with process:
            try:
                assert process.stdout
                yield Child(command, process, process.stdout, errors)
            finally:
                process.kill()
                process.wait()


def find_program(name: str, *also_in: str) -> str | None:
    """A program's full path. Relative folders on PATH do not count: they would lead into the checkout."""
    for folder in filter(os.path.isabs, [*os.get_exec_path(), *also_in]):
        if found := shutil.which(os.path.join(folder, name + ".exe" * (os.name == "nt"))):
            return found
    return None


def batches(arguments: Iterable[str]) -> Iterator[list[str]]:
    """Runs of arguments, each short enough for one command."""
    batch: list[str] = []
    size = 0
    for argument in arguments:
        batch.append(argument)
        size += len(argument) + 5
        if size > _ARGUMENT_ROOM:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
