"""Child processes.

They are read from threads, not through asyncio's own subprocess support, which the event
loop of a notebook on Windows lacks. A child never inherits our standard input.
"""

import asyncio
import os
import shutil
import subprocess
import tempfile
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import IO

import attrs
lazy import psutil

from codeintel.model.errors import Unavailable
from codeintel.transport.patience import share_of_timeout

# Threads that only wait on pipes. In the default pool they would starve the parsers.
_waiters = ThreadPoolExecutor(256, "codeintel-pipe")

# Windows allows 32,767 characters for a whole command.
_ARGUMENT_ROOM = 20_000
_LOOKS = 10
"""How often in one timeout we look at a silent child."""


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
    _cwd: str
    _timeout: float
    _process: subprocess.Popen[bytes]
    _stdout: IO[bytes]
    _stderr: IO[bytes]

    async def output(self, separator: bytes) -> AsyncIterator[bytes]:
        """Standard output as it comes, in pieces that each end with `separator`."""
        held: list[bytes] = []
        while data := await self._unless_stalled(lambda: self._stdout.read(1 << 18)):
            head, found, tail = data.rpartition(separator)
            if found:
                yield b"".join([*held, head, found])
                held.clear()
            held.append(tail)

    async def finish(self) -> Exit:
        stdout, code = await self._unless_stalled(lambda: (self._stdout.read(), self._process.wait()))
        self._stderr.seek(0)
        return Exit(self._command, code, stdout, self._stderr.read().decode(errors="backslashreplace").strip())

    async def _unless_stalled[T](self, read: Callable[[], T]) -> T:
        """An honest search may say nothing for an hour, so only time without computing counts against a child."""
        reading = asyncio.wrap_future(_waiters.submit(read))
        try:
            with share_of_timeout(self._cwd) as share:
                spent, idle = None, 0
                while not (await asyncio.wait([reading], timeout=self._timeout * share / _LOOKS))[0]:
                    before, spent = spent, _work_done(self._process.pid)
                    idle = idle + 1 if spent == before else 0
                    if idle == _LOOKS:
                        raise TimeoutError
            return reading.result()
        except TimeoutError:
            program = os.path.basename(os.fsdecode(self._command[0]))
            raise Unavailable(f"{program} stalled in {self._cwd}: it did no work for {self._timeout:g} s.") from None
        finally:
            reading.cancel()


def _work_done(pid: int) -> object:
    """By a process and all below it, since the program on PATH may only start the real one.

    CPU time moves in ticks, which a reader of a slow disk takes long to earn. But each read wakes it.
    """
    try:
        process = psutil.Process(pid)
        return [(each.cpu_times(), each.num_ctx_switches()) for each in (process, *process.children(recursive=True))]
    except psutil.Error:
        return None


@contextmanager
def spawn(
    command: Sequence[str | bytes], cwd: str, timeout: float, env: Mapping[str, str] | None = None, stdin: bytes = b""
) -> Iterator[Child]:
    """A running child, which is ended when the block is left. Waiting fails once it has been idle for `timeout`."""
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
                yield Child(command, cwd, timeout, process, process.stdout, errors)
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
