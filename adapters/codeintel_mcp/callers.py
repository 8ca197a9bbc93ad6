"""Who is calling, and how much of the server each may hold."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from weakref import WeakValueDictionary

import codeintel

CALLER = ContextVar[str | None]("caller", default=None)
"""`token:NAME` or `oauth:ISSUER#SUBJECT`. With no authentication it is None: the user who started the server."""

MOST_IN_FLIGHT_EACH = 64


class Turns:
    """Calls wait for their turn, so that one caller's burst neither swamps the source nor shuts the others out."""

    def __init__(self, *, running: int, each: int) -> None:
        """The most that may run at once: for all callers, and for one."""
        self._running, self._each = asyncio.Semaphore(running), each
        self._shares = WeakValueDictionary[str | None, asyncio.Semaphore]()
        self._in_flight = Counter[str | None]()

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        caller = CALLER.get()
        if self._in_flight[caller] >= MOST_IN_FLIGHT_EACH:
            raise codeintel.Unavailable(f"You have {MOST_IN_FLIGHT_EACH} calls in flight, the most that one may.")
        self._in_flight += Counter([caller])
        try:
            async with self._shares.setdefault(caller, asyncio.Semaphore(self._each)), self._running:
                yield
        finally:
            self._in_flight -= Counter([caller])
