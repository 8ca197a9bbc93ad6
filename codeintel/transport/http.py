"""The one way that a backend talks to a server: pooled, bounded, shared, cached and retried."""

import asyncio
import json
import random
import ssl
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, asynccontextmanager, nullcontext, suppress
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from typing import Any

import attrs
import httpx
import tenacity
from aiolimiter import AsyncLimiter

from codeintel.model.errors import AuthError, ConfigError, Error, QueryError, TooLarge, Unavailable
from codeintel.transport.address import Address
from codeintel.transport.cancelling import gently, handshake_guard
from codeintel.transport.patience import share_of_timeout
from codeintel.transport.settings import Settings, checked
from codeintel.transport.sharing import Shared
from codeintel.transport.unpacking import CODINGS, PIECE, unpacked

Query = Mapping[str, str | int | Sequence[str]]

LONGEST_URL = 6000
"""Servers allow 8 KiB for the URL and the headers together."""
SIGN_IN_ADVICE = "Set this source's token, its username and password, or the headers that its proxy expects."
_MOST_REDIRECTS = 5
_FIRST_PAUSE = 0.1
_BUSY = (429, 502, 503, 504)
_BROKEN = (httpx.HTTPError, httpx.InvalidURL, OSError)


@attrs.frozen
class Reply:
    url: str
    """What was asked for, without its query."""
    status: int
    media_type: str
    body: bytes = attrs.field(repr=False)


@attrs.frozen
class _Request:
    url: httpx.URL
    accept: str
    json: bytes | None = None
    """The body of a POST."""
    enough: Callable[[bytes], bool] | None = None
    busy: tuple[int, ...] = _BUSY
    """The statuses that are worth another try."""

    @property
    def place(self) -> str:
        return str(self.url.copy_with(query=None))


class _Passing(Exception):
    """A failure that may be over by the next try."""

    def __init__(self, reason: str, pause: float = 0.0) -> None:
        super().__init__(reason)
        self.pause = pause


@attrs.frozen
class _Pool:
    """What belongs to one event loop."""

    loop: asyncio.AbstractEventLoop
    client: httpx.AsyncClient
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
        self._origin = address.origin
        self._settings = checked({**settings, **in_url})
        self._unwanted_cookies = unwanted_cookies
        self._scheme = scheme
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
        if pool and pool.loop is asyncio.get_running_loop() and "client" not in self._settings:
            await gently(pool.client.aclose)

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
        return await self._ask(_Request(self._url(path, query), accept, enough=enough), read)

    async def post[T](self, path: str, data: object, read: Callable[[Reply], T]) -> T:
        """Like `get`, for a question that is sent as JSON. It is retried and shared, so it must change nothing."""
        return await self._ask(_Request(self._url(path, {}), "application/json", json.dumps(data).encode()), read)

    async def call(self, path: str, data: object) -> Reply:
        """A POST that changes something, or asks what is changing: it is sent once, and its reply is not kept."""
        pool = self._open()
        request = _Request(self._url(path, {}), "application/json", json.dumps(data).encode(), busy=())
        async with pool.places, pool.pace:
            return await self._insist(partial(self._whole, pool, request), retries=0)

    @asynccontextmanager
    async def stream(
        self, path: str, query: Query, *, accept: str
    ) -> AsyncIterator[tuple[Reply, AsyncIterator[bytes]]]:
        """A reply with no body, and the body as it comes. Leaving the block closes the connection.

        It is retried only until its head arrives, and neither shared nor kept. Then the timeout counts only the time
        that is spent waiting for the server, since the reader sets the pace.
        """
        pool, request = self._open(), _Request(self._url(path, query), accept)
        async with AsyncExitStack() as stack:

            async def start() -> httpx.Response:
                response = await self._follow(pool, request)
                stack.push_async_callback(gently, response.aclose)
                return response

            # The place is given back early, since the reader may have to make other requests before it reads on.
            async with pool.places, pool.pace:
                response = await self._insist(start, self._settings["retries"])
            yield _reply(request, response, b""), await stack.enter_async_context(aclosing(self._pieces(response)))

    def _url(self, path: str, query: Query) -> httpx.URL:
        try:
            url = httpx.URL(f"{self.url}/{path}", params=query or None)
        except httpx.InvalidURL as error:
            raise QueryError(f"Cannot make a request of {self.url}: {error}.") from error
        if len(str(url)) > LONGEST_URL:
            raise QueryError(f"The question needs a URL of {len(str(url)):,} bytes; the most is {LONGEST_URL:,}.")
        return url

    async def _ask[T](self, request: _Request, read: Callable[[Reply], T]) -> T:
        pool = self._open()

        async def fetch() -> tuple[T, int]:
            async with pool.places, pool.pace:
                reply = await self._insist(partial(self._whole, pool, request), self._settings["retries"])
            return await asyncio.to_thread(read, reply), len(reply.body)

        return await pool.shared.get((request, read), fetch)

    def _open(self) -> _Pool:
        loop, settings = asyncio.get_running_loop(), self._settings
        if self._pool is None or self._pool.loop is not loop:
            self._pool = _Pool(
                loop,
                settings.get("client") or _client(settings, secure=self._origin[0] == "https"),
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
            retry=tenacity.retry_if_exception_type(_Passing),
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
        except _Passing as error:
            raise Unavailable(f"{self.url} {error}.") from error.__cause__
        return reply

    async def _whole(self, pool: _Pool, request: _Request) -> Reply:
        async with aclosing(await self._follow(pool, request)) as response:
            try:
                return _reply(request, response, await self._body(response, request))
            except _BROKEN as error:
                raise _translated(self.url, error) from error

    async def _follow(self, pool: _Pool, request: _Request) -> httpx.Response:
        """The response at the end of any redirects, still open."""
        asked = request.place
        try:
            for _ in range(_MOST_REDIRECTS + 1):
                response = await self._send(pool.client, request)
                if response.status_code not in request.busy and not response.has_redirect_location:
                    return response
                async with aclosing(response):
                    if response.status_code in request.busy:
                        raise _busy(response)
                    await self._body(response, request)  # So that the connection can be used again.
                request = attrs.evolve(request, url=self._same_origin(request.url.join(response.headers["location"])))
        except _BROKEN as error:
            raise _translated(self.url, error) from error
        raise AuthError(f"{asked} redirects in a circle, as a sign-in that failed does. {SIGN_IN_ADVICE}")

    async def _send(self, client: httpx.AsyncClient, asked: _Request) -> httpx.Response:
        settings = self._settings
        for name in self._unwanted_cookies:
            client.cookies.delete(name)
        # Pages spell their dates in the language that is asked for.
        headers = httpx.Headers({"Accept": asked.accept, "Accept-Encoding": CODINGS, "Accept-Language": "en-US"})
        headers.update({"Content-Type": "application/json"} if asked.json else {})
        headers.update(settings.get("headers", {}))
        if token := settings.get("token"):
            headers["Authorization"] = f"{self._scheme(token)} {token}"
        username = settings.get("username")
        auth = (username, settings.get("password") or "") if username else httpx.USE_CLIENT_DEFAULT
        request = client.build_request(
            "POST" if asked.json else "GET", asked.url, content=asked.json, headers=headers, timeout=None
        )
        if asked.url.scheme == "https":
            request.extensions["trace"] = handshake_guard()
        return await client.send(request, stream=True, auth=auth, follow_redirects=False)

    async def _body(self, response: httpx.Response, request: _Request) -> bytes:
        enough, pieces, size = request.enough, [], 0
        async with aclosing(unpacked(response)) as body:
            async for piece in body:
                pieces.append(piece)
                if enough and size < PIECE <= size + len(piece) and enough(start := b"".join(pieces)[:PIECE]):
                    return start
                self._check_size(size := size + len(piece), request.place)
        return b"".join(pieces)

    async def _pieces(self, response: httpx.Response) -> AsyncGenerator[bytes]:
        """A stream may go on for long, so it is each of its lines that is capped."""
        pieces, line, left = unpacked(response), 0, self.timeout
        try:
            while True:
                started = time.monotonic()
                async with asyncio.timeout(left):
                    piece = await gently(lambda: anext(pieces, None))
                left -= time.monotonic() - started
                if piece is None:
                    return
                first, *others = map(len, piece.split(b"\n"))
                lines = [line + first, *others]
                self._check_size(max(lines), self.url)
                line = lines[-1]
                yield piece
        except TimeoutError:
            raise Unavailable(
                f"{self.url} was silent for {self.timeout:g} seconds in all; timeout sets that."
            ) from None
        except _BROKEN as error:
            raise Unavailable(f"{self.url} broke off its reply.") from error
        finally:
            await pieces.aclose()

    def _check_size(self, size: int, url: str) -> None:
        if size > (most := self._settings["reply_megabytes"]) * 2**20:
            raise TooLarge(f"The reply from {url} is over {most:g} MiB; reply_megabytes sets that.")

    def _same_origin(self, url: httpx.URL) -> httpx.URL:
        """Neither credentials nor questions go to a host that the user did not name."""
        ours = httpx.URL(self.url)
        if (url.scheme, url.host, url.port) != (ours.scheme, ours.host, ours.port):
            raise AuthError(
                f"{self.url} redirects to {url.scheme}://{url.netloc.decode()}, which is not followed. "
                f"If the server is there, change this source's URL; otherwise it wants a sign-in. {SIGN_IN_ADVICE}"
            )
        return url


def _client(settings: Settings, *, secure: bool) -> httpx.AsyncClient:
    key = "SSL_CERT_FILE"
    try:
        # Loading the public authorities is most of the cost of a client.
        context = httpx.create_ssl_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if secure:
            context.load_default_certs()
        if ca := settings.get(key := "ca"):
            context.load_verify_locations(ca)
        if certificate := settings.get(key := "certificate"):
            # With no password given, OpenSSL would ask for an encrypted key's on the terminal.
            context.load_cert_chain(certificate, settings.get("key"), password="")
    except OSError as error:
        raise ConfigError(f"{key} is not a usable, unencrypted PEM file: {error.strerror}.") from error
    try:
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
        return httpx.AsyncClient(verify=context, proxy=settings.get("proxy"), limits=limits)
    except ValueError, ImportError, httpx.InvalidURL:
        raise ConfigError("proxy, or the proxy in the environment, is not an http:// or https:// URL.") from None


def _reply(request: _Request, response: httpx.Response, body: bytes) -> Reply:
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Reply(request.place, response.status_code, media_type, body)


def _busy(response: httpx.Response) -> _Passing:
    asked = response.headers.get("retry-after", "").strip()
    pause = 0.0
    with suppress(ValueError, OverflowError):
        pause = mktime_tz(date) - time.time() if (date := parsedate_tz(asked)) else float(int(asked))
    advice = f", and asks us to wait {pause:.0f} seconds" if pause >= 1 else ""
    return _Passing(f"is busy or down (HTTP {response.status_code}){advice}", pause)


def _translated(url: str, error: Exception) -> Error | _Passing:
    reason = str(error).rstrip(".") or type(error).__name__
    if "CERTIFICATE_VERIFY_FAILED" in reason:
        return ConfigError(f"The certificate of {url} is not trusted: {reason}. If its CA is private, set ca to it.")
    if "ALERT_CERTIFICATE" in reason or "ALERT_UNKNOWN_CA" in reason or "ALERT_BAD_CERTIFICATE" in reason:
        return AuthError(f"{url} wants a client certificate that it trusts: set certificate and key.")
    return _Passing(f"did not answer: {reason}")
