"""One try at a request: its headers, its redirects and its body. No error of httpx's gets past this."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing, suppress
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus

import attrs
import httpx

from codeintel.model.errors import AuthError, ConfigError, Error, QueryError, TooLarge, Unavailable
from codeintel.transport.address import Address
from codeintel.transport.cancelling import gently, handshake_guard
from codeintel.transport.clients import client_for
from codeintel.transport.password import Password
from codeintel.transport.settings import Settings
from codeintel.transport.unpacking import CODINGS, PIECE, unpacked

SIGN_IN_ADVICE = "Set this source's token, its username and password, or the headers that its proxy expects."
_MOST_REDIRECTS = 5
_BROKEN = (httpx.HTTPError, httpx.InvalidURL, OSError)


@attrs.frozen
class Request:
    place: str
    query: str = ""
    """Encoded."""
    accept: str = "application/json"
    json: bytes | None = None
    """The body of a POST."""
    enough: Callable[[bytes], bool] | None = None
    busy: tuple[int, ...] = (429, 502, 503, 504)
    """The statuses that are worth another try."""

    @property
    def url(self) -> str:
        return f"{self.place}?{self.query}" if self.query else self.place


@attrs.frozen
class Reply:
    url: str
    """What was asked for, without its query."""
    status: int
    media_type: str
    body: bytes = attrs.field(repr=False)

    @classmethod
    def of(cls, request: Request, response: httpx.Response, body: bytes = b"") -> Reply:
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        return cls(request.place, response.status_code, media_type, body)


class Passing(Exception):
    """A failure that may be over by the next try."""

    def __init__(self, reason: str, pause: float = 0.0) -> None:
        super().__init__(reason)
        self.pause = pause


class Exchange:
    """Belongs to one event loop."""

    def __init__(
        self, address: Address, settings: Settings, unwanted_cookies: Collection[str], scheme: Callable[[str], str]
    ) -> None:
        self._url = address.url
        self._settings = settings
        self._unwanted_cookies = unwanted_cookies
        self._client = settings.get("client") or client_for(address, settings)
        self._headers = {name.title(): value for name, value in settings.get("headers", {}).items()}
        if token := settings.get("token"):
            self._headers["Authorization"] = f"{scheme(token)} {token}"
        username = settings.get("username")
        self._password = Password(address.url, username, settings.get("password") or "") if username else None

    async def aclose(self) -> None:
        if "client" not in self._settings:
            await gently(self._client.aclose)

    async def whole(self, request: Request) -> Reply:
        async with aclosing(await self.start(request)) as response:
            try:
                return Reply.of(request, response, await self._body(response, request))
            except _BROKEN as error:
                raise self._translated(error) from error

    async def start(self, request: Request) -> httpx.Response:
        """The response at the end of any redirects, still open."""
        try:
            url = httpx.URL(request.url)
        except httpx.InvalidURL as error:
            raise QueryError(f"Cannot make a request of {self._url}: {error}.") from error
        try:
            for _ in range(_MOST_REDIRECTS + 1):
                response = await self._send(request, url)
                failure = self._failure(request, response)
                if not failure and not response.has_redirect_location:
                    return response
                async with aclosing(response):
                    if failure:
                        raise failure
                    await self._body(response, request)  # So that the connection can be used again.
                url = self._same_origin(url.join(response.headers["location"]))
        except _BROKEN as error:
            raise self._translated(error) from error
        raise AuthError(f"{request.place} redirects in a circle, as a sign-in that failed does. {SIGN_IN_ADVICE}")

    async def pieces(self, response: httpx.Response) -> AsyncGenerator[bytes]:
        """A stream may go on for long, so it is each of its lines that is capped."""
        seconds = self._settings["timeout"]
        pieces, line, left = unpacked(response), 0, seconds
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
                self._check_size(max(lines), self._url)
                line = lines[-1]
                yield piece
        except TimeoutError:
            raise Unavailable(f"{self._url} was silent for {seconds:g} seconds in all; timeout sets that.") from None
        except _BROKEN as error:
            raise Unavailable(f"{self._url} broke off its reply.") from error
        finally:
            await pieces.aclose()

    async def _send(self, asked: Request, url: httpx.URL) -> httpx.Response:
        client = self._client
        for name in self._unwanted_cookies:
            client.cookies.delete(name)
        sent_as = {"Content-Type": "application/json"} if asked.json else {}
        request = client.build_request(
            "POST" if asked.json else "GET",
            url,
            # The parameters of a caller's own client would take the place of the URL's.
            params=url.params if client.params else None,
            content=asked.json,
            headers={"Accept": asked.accept, "Accept-Encoding": CODINGS, **sent_as, **self._headers},
            timeout=None,
            extensions={"trace": handshake_guard()} if url.scheme == "https" else None,
        )
        auth = self._password or httpx.USE_CLIENT_DEFAULT
        return await client.send(request, stream=True, auth=auth, follow_redirects=False)

    async def _body(self, response: httpx.Response, request: Request) -> bytes:
        enough, pieces, size = request.enough, [], 0
        async with aclosing(unpacked(response)) as body:
            async for piece in body:
                pieces.append(piece)
                if enough and size < PIECE <= size + len(piece) and enough(start := b"".join(pieces)[:PIECE]):
                    return start
                self._check_size(size := size + len(piece), request.place)
        return b"".join(pieces)

    def _check_size(self, size: int, url: str) -> None:
        if size > (most := self._settings["reply_megabytes"]) * 2**20:
            raise TooLarge(f"The reply from {url} is over {most:g} MiB; reply_megabytes sets that.")

    def _same_origin(self, url: httpx.URL) -> httpx.URL:
        """Neither credentials nor questions go to a host that the user did not name."""
        ours = httpx.URL(self._url)
        if (url.scheme, url.raw_host, url.port) != (ours.scheme, ours.raw_host, ours.port):
            raise AuthError(
                f"{self._url} redirects to {url.scheme}://{url.netloc.decode()}, which is not followed. "
                f"If the server is there, change this source's URL; otherwise it wants a sign-in. {SIGN_IN_ADVICE}"
            )
        return url

    def _failure(self, request: Request, response: httpx.Response) -> Error | Passing | None:
        """What a status means whichever kind of server is behind it."""
        if response.status_code == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            return self._refused_by_proxy()
        return _busy(response) if response.status_code in request.busy else None

    def _translated(self, error: Exception) -> Error | Passing:
        url, reason = self._url, str(error).rstrip(".") or type(error).__name__
        if isinstance(error, httpx.ProxyError) and reason.startswith("407"):
            return self._refused_by_proxy()
        if "CERTIFICATE_VERIFY_FAILED" in reason:
            advice = "If its CA is private, set ca to it."
            return ConfigError(f"The certificate of {url} is not trusted: {reason}. {advice}")
        if "ALERT_CERTIFICATE" in reason or "ALERT_UNKNOWN_CA" in reason or "ALERT_BAD_CERTIFICATE" in reason:
            return AuthError(f"{url} wants a client certificate that it trusts: set certificate and key.")
        return Passing(f"did not answer: {reason}")

    def _refused_by_proxy(self) -> AuthError:
        return AuthError(f"The proxy to {self._url} refused us (HTTP 407). Put its credentials in proxy.")


def _busy(response: httpx.Response) -> Passing:
    asked = response.headers.get("retry-after", "").strip()
    pause = 0.0
    with suppress(ValueError, OverflowError):
        pause = mktime_tz(date) - time.time() if (date := parsedate_tz(asked)) else float(int(asked))
    advice = f", and asks us to wait {pause:.0f} seconds" if pause >= 1 else ""
    return Passing(f"is busy or down (HTTP {response.status_code}){advice}", pause)
