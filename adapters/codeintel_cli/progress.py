"""A line of progress on a terminal's standard error, shown only once the work has taken a while."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import codeintel

_PATIENCE = 0.7
_ERASE = "\r\x1b[K"


@asynccontextmanager
async def showing_progress() -> AsyncIterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    latest = [codeintel.Progress("Working", 0, None)]
    shown = False

    async def redraw() -> None:
        nonlocal shown
        await asyncio.sleep(_PATIENCE)
        while True:
            shown = True
            print(f"{_ERASE}{latest[-1]}...", end="", file=sys.stderr, flush=True)
            await asyncio.sleep(0.1)

    task = asyncio.create_task(redraw())
    try:
        with codeintel.on_progress(lambda progress: latest.__setitem__(0, progress)):
            yield
    finally:
        task.cancel()
        if shown:
            print(_ERASE, end="", file=sys.stderr, flush=True)
