"""The one way that a backend talks to a server: pooled, bounded, shared, cached and retried."""

import asyncio
import json
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager, nullcontext
from functools import partial
from typing import Any
from urllib.parse import urlencode

import attrs
import httpx
import tenacity
from aiolimiter import AsyncLimiter

from codeintel.model.errors import QueryError, Unavailable
from codeintel.transport.address import Address
from codeintel.transport.cancelling import gently
from codeintel.transport.exchange import SIGN_IN_ADVICE, Exchange, Passing, Reply, Request
from codeintel.transport.patience import share_of_timeout
from codeintel.transport.settings import Settings, checked
from codeintel.transport.sharing import Shared

__all__ = ["SIGN_IN_ADVICE", "Http", "Query", "Reply"]

Query = Mapping[str, str | int | Sequence[str]]

LONGEST_URL = 6000
"""Servers allow 8 KiB for the URL and the headers together."""
_FIRST_PAUSE = 0.1


@attrs.frozen
class _Pool:
    """What belongs to one event loop."""

    loop: asyncio.AbstractEventLoop
    exchange: Exchange
    places: asyncio.Semaphore
    pace: AbstractAsyncContextManager[Any]
    shared: Shared


class Http:
    def __init__(
        self,
        url: str,
        settings: Settings,
        *,
        unwanted_cookies: Collection[str] = (),
        scheme: Callable[[str], str] = lambda token: "Bearer",
    ) -> None:
        """`scheme` gives the word that goes before a token in the Authorization header."""
        address = Address.of(url)
        pair = {"username": address.username, "password": address.password}
        in_url = {key: value for key, value in pair.items() if value}
        self.url = address.url
        self._settings = checked({**settings, **in_url})
        self._new_exchange = partial(Exchange, address, self._settings, unwanted_cookies, scheme)
        self._pool: _Pool | None = None

    @property
    def timeout(self) -> float:
        return self._settings["timeout"]

    @property
    def has_token(self) -> bool:
        return "token" in self._settings

    def forget(self) -> None:
        if self._pool:
            self._pool.shared.forget()

    async def aclose(self) -> None:
        pool, self._pool = self._pool, None
        if pool and pool.loop is asyncio.get_running_loop():
            await pool.exchange.aclose()

    async def get[T](
        self,
        path: str,
        query: Query,
        read: Callable[[Reply], T],
        *,
        accept: str = "*/*",
        enough: Callable[[bytes], bool] | None = None,
    ) -> T:
        """What `read` makes of a reply, off the event loop. That is kept for a while, unless `read` raises.

        `enough` sees the start of the body, and may end the download there.
        """
        return await self._ask(self._get(path, query, accept, enough), read)

    async def post[T](self, path: str, data: object, read: Callable[[Reply], T]) -> T:
        """Like `get`, for a question that is sent as JSON. It is retried and shared, so it must change nothing."""
        return await self._ask(self._post(path, data), read)

    async def call(self, path: str, data: object) -> Reply:
        """A POST that changes something, or asks what is changing: it is sent once, and its reply is not kept."""
        pool, request = self._open(), attrs.evolve(self._post(path, data), busy=())
        async with pool.places, pool.pace:
            return await self._insist(partial(pool.exchange.whole, request), retries=0)

    @asynccontextmanager
    async def stream(
        self, path: str, query: Query, *, accept: str
    ) -> AsyncIterator[tuple[Reply, AsyncIterator[bytes]]]:
        """A reply with no body, and the body as it comes. Leaving the block closes the connection.

        It is retried only until its head arrives, and neither shared nor kept. Then the timeout counts only the time
        that is spent waiting for the server, since the reader sets the pace.
        """
        pool, request = self._open(), self._get(path, query, accept)
        async with AsyncExitStack() as stack:

            async def start() -> httpx.Response:
                response = await pool.exchange.start(request)
                stack.push_async_callback(gently, response.aclose)
                return response

            # The place is given back early, since the reader may have to make other requests before it reads on.
            async with pool.places, pool.pace:
                response = await self._insist(start, self._settings["retries"])
            pieces = await stack.enter_async_context(aclosing(pool.exchange.pieces(response)))
            yield Reply.of(request, response), pieces

    def _get(self, path: str, query: Query, accept: str, enough: Callable[[bytes], bool] | None = None) -> Request:
        request = Request(f"{self.url}/{path}", urlencode(query, doseq=True), accept, enough=enough)
        if len(request.url) > LONGEST_URL:
            raise QueryError(f"The question needs a URL of {len(request.url):,} bytes; the most is {LONGEST_URL:,}.")
        return request

    def _post(self, path: str, data: object) -> Request:
        return Request(f"{self.url}/{path}", json=json.dumps(data).encode())

    async def _ask[T](self, request: Request, read: Callable[[Reply], T]) -> T:
        pool = self._open()

        async def fetch() -> tuple[T, int]:
            async with pool.places, pool.pace:
                reply = await self._insist(partial(pool.exchange.whole, request), self._settings["retries"])
            return await asyncio.to_thread(read, reply), len(reply.body)

        return await pool.shared.get((request, read), fetch)

    def _open(self) -> _Pool:
        loop, settings = asyncio.get_running_loop(), self._settings
        if self._pool is None or self._pool.loop is not loop:
            self._pool = _Pool(
                loop,
                self._new_exchange(),
                asyncio.Semaphore(settings["concurrency"]),
                AsyncLimiter(1, 1 / settings["rate"]) if settings["rate"] else nullcontext(),
                Shared(settings["cache_seconds"], settings["cache_megabytes"] * 2**20),
            )
        return self._pool

    async def _insist[T](self, send: Callable[[], Awaitable[T]], retries: int) -> T:
        seconds = self._settings["timeout"]

        def pause(state: tenacity.RetryCallState) -> float:
            asked: float = getattr(state.outcome and state.outcome.exception(), "pause", 0.0)
            return max(asked, _FIRST_PAUSE * 3.0 ** (state.attempt_number - 1) * random.uniform(0.5, 1))

        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(Passing),
            wait=pause,
            stop=tenacity.stop_after_attempt(retries + 1) | tenacity.stop_before_delay(seconds),
            reraise=True,
        )
        try:
            with share_of_timeout(self) as share:
                async with asyncio.timeout(seconds * share):
                    reply: T = await retrying(gently, send)
        except TimeoutError:
            raise Unavailable(f"{self.url} did not answer in {seconds:g} seconds; timeout sets that.") from None
        except Passing as error:
            raise Unavailable(f"{self.url} {error}.") from error.__cause__
        return reply
