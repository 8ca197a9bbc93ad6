"""Streamable HTTP: where it listens, and whom it lets in."""

import argparse
import asyncio
import ipaddress
import logging
import os
import re
import signal
import socket
import sys
from itertools import product
from typing import Any
from urllib.parse import SplitResult, urlsplit

import attrs
import uvicorn
from mcp.server import Server
from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from codeintel import ConfigError
from codeintel_mcp.audit import Audit
from codeintel_mcp.tokens import Signed, Static

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_PORTS = ("", ":*")
_MOST_CONNECTIONS = 1000
_MOST_SESSIONS = 1000
_REFUSALS = (401, 403, 421)


@attrs.frozen
class Door:
    """Settings that have been checked. Nothing is bound until `serve`."""

    host: str
    port: int
    public: SplitResult | None
    origins: list[str]
    verifier: Static | Signed | None
    issuer: str | None

    @classmethod
    def of(cls, given: argparse.Namespace) -> Door:
        if not (address := re.fullmatch(r"(?:([\w.-]+|\[[\w:.]+\]):)?(\d{1,5})", given.http)) or int(address[2]) >> 16:
            raise ConfigError("--http takes a port, or an address and a port: 8000, 127.0.0.1:8000 or [::1]:8000.")
        host, public = address[1] or "127.0.0.1", given.url and _url("--url", given.url)
        verifier = _verifier(given)
        for name in filter(None, (host, public and public.hostname)):
            if not (verifier or _is_loopback(name)):
                raise ConfigError(
                    f"{name} is not loopback, so callers must prove who they are: give --tokens or --jwks."
                )
        if not (public or _is_loopback(host)):
            raise ConfigError(f"To listen on {host}, give --url: the address that clients use, to check Host against.")
        origins = [origin.removesuffix("/") for origin in given.allow_origin]
        if not all(re.fullmatch(r"[\w+.-]+://[\w.:\[\]-]+", origin) for origin in origins):
            raise ConfigError("--allow-origin takes a scheme and a host, with no path or *: https://app.example.com.")
        return cls(host, int(address[2]), public, origins, verifier, given.issuer)

    async def serve(self, server: Server[Any], audit: Audit) -> None:
        with self._listen() as listener:
            url = f"http://{self.host}:{listener.getsockname()[1]}{self._path}"
            config = uvicorn.Config(
                _noting_refusals(self._app(server, url), audit),
                log_config=None,
                # A query string may hold a token.
                access_log=False,
                ws="none",
                limit_concurrency=_MOST_CONNECTIONS,
                timeout_graceful_shutdown=1,
            )
            web = uvicorn.Server(config)
            logging.getLogger("uvicorn.error").addFilter(_is_news)
            # When it has stopped, uvicorn raises the signal again. By default, that would leave our children running.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, web.handle_exit)
            print(f"codeintel-mcp: listening on {url}", file=sys.stderr, flush=True)
            await web.serve([listener])

    @property
    def _path(self) -> str:
        return (self.public.path or "/") if self.public else "/mcp"

    def _listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host.strip("[]"), self.port), family=family)
        except OSError as error:
            raise ConfigError(f"Cannot listen on {self.host}:{self.port}: {error.strerror}.") from error
        # asyncio sets this only on sockets of its own making. Without it, each reply waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    def _app(self, server: Server[Any], url: str) -> ASGIApp:
        hosts = [*_LOOPBACK, self.host, *([re.sub(r":\d+$", "", self.public.netloc)] if self.public else [])]
        security = TransportSecuritySettings(
            allowed_hosts=[*map("".join, product(hosts, _PORTS))],
            allowed_origins=[*map("".join, product(("http://", "https://"), _LOOPBACK, _PORTS)), *self.origins],
        )
        # Static tokens have no issuer to tell clients of. A JWT's audience is checked with its signature.
        resource = self.public.geturl() if self.public and self.issuer else None
        auth = {"issuer_url": self.issuer or url, "resource_server_url": resource, "validate_token_resource": False}
        return server.streamable_http_app(
            streamable_http_path=self._path,
            max_sessions=_MOST_SESSIONS,
            transport_security=security,
            auth=AuthSettings.model_validate(auth) if self.verifier else None,
            token_verifier=self.verifier,
        )


def _verifier(given: argparse.Namespace) -> Static | Signed | None:
    # Taken out, so that no child inherits it.
    single = os.environ.pop("CODEINTEL_MCP_TOKEN", None)
    is_static = given.tokens is not None or single is not None
    if all(value is None for value in (given.jwks, given.issuer, given.audience)):
        return Static(given.tokens, single) if is_static else None
    if is_static:
        raise ConfigError("Use either static tokens (--tokens, CODEINTEL_MCP_TOKEN) or --jwks.")
    if not (given.jwks and given.issuer and given.url):
        raise ConfigError("OAuth needs all of --jwks, --issuer and --url.")
    for flag, text in (("--jwks", given.jwks), ("--issuer", given.issuer)):
        if (url := _url(flag, text)).scheme != "https" and not _is_loopback(url.hostname or ""):
            raise ConfigError(f"{flag} must be https, or anyone on the way could pass for it.")
    return Signed(given.jwks, given.issuer, given.audience or given.url)


def _url(flag: str, text: str) -> SplitResult:
    url = re.fullmatch(r"(?ai)https?://(?:[\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?(/[!-~]*)?", text)
    if not url or int(url[1] or 0) >> 16:
        raise ConfigError(f"{flag} takes a URL such as https://example.com/path, with no password.")
    return urlsplit(text)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_news(record: logging.LogRecord) -> bool:
    """uvicorn logs each call that it cancels, on stopping, as a crash."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


def _noting_refusals(app: ASGIApp, audit: Audit) -> ASGIApp:
    async def noting(scope: Scope, receive: Receive, send: Send) -> None:
        async def watch(message: Message) -> None:
            if message.get("status") in _REFUSALS:
                audit.write("refused", status=message["status"], address=(scope.get("client") or [None])[0])
            await send(message)

        await app(scope, receive, watch)

    return noting
