"""Basic authentication that does not lock an account. Five refusals do that on Tomcat, and one call can make more."""

import asyncio
import time
from collections.abc import AsyncGenerator
from http import HTTPStatus
from urllib.parse import unquote, urlsplit

import httpx

from codeintel.model.errors import AuthError

_PAUSE = 10.0


class Password(httpx.BasicAuth):
    """Requests go one at a time until the server has taken it. Once refused, it is held back for a few seconds.

    An account may be let into only the API or only the pages, so each of the two has to refuse it.
    """

    def __init__(self, url: str, username: str, password: str) -> None:
        super().__init__(username, password)
        self._refusal = f"{url} refused the username or the password (HTTP 401)."
        self._api = f"{unquote(urlsplit(url).path)}/api/"
        self._turn = asyncio.Lock()
        self._is_taken = False
        self._held_until = {True: 0.0, False: 0.0}

    async def async_auth_flow(self, request: httpx.Request) -> AsyncGenerator[httpx.Request, httpx.Response]:
        signed = next(self.auth_flow(request))
        is_api = request.url.path.startswith(self._api)
        async with self._turn:
            if not self._is_taken:
                if time.monotonic() < self._held_until[is_api]:
                    raise AuthError(self._refusal)
                response = yield signed
                self._is_taken = response.is_success
                if _asks_for_one(response):
                    self._held_until[is_api] = time.monotonic() + _PAUSE
                    raise AuthError(self._refusal)
                return
        yield signed


def _asks_for_one(response: httpx.Response) -> bool:
    """A 401 with no such challenge wants something else, such as a token."""
    challenge = response.headers.get("www-authenticate", "")
    return response.status_code == HTTPStatus.UNAUTHORIZED and "basic" in challenge.lower()
