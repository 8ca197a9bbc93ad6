"""Cancelling httpx so that it leaves no socket open."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, cast

import anyio


async def gently[T](work: Callable[[], Awaitable[T]]) -> T:
    """httpcore shields its clean-up from anyio's cancelling, but not from asyncio's. This turns one into the other."""
    scope = anyio.CancelScope()

    async def run() -> T | None:
        with scope:
            return await work()
        return None

    task = asyncio.create_task(run())
    try:
        await asyncio.wait([task])
    except asyncio.CancelledError:
        scope.cancel()
        while not task.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([task])
        if not task.cancelled():
            task.exception()  # So that asyncio does not log it.
        raise
    return cast("T", task.result())


def handshake_guard() -> Callable[[str, dict[str, Any]], Awaitable[None]]:
    """For a request's `trace`. httpcore forgets a connection whose TLS handshake is cancelled, and leaves it open."""
    opened = []

    async def trace(event: str, about: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            opened.append(about["return_value"])
        elif event.endswith("start_tls.failed") and opened:
            await opened.pop().aclose()

    return trace
