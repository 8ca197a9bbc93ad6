"""An httpx client for one server: whom it trusts, and through which proxy it goes."""

import ssl
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx

from codeintel.model.errors import ConfigError
from codeintel.transport.address import Address
from codeintel.transport.settings import Settings


def client_for(address: Address, settings: Settings) -> httpx.AsyncClient:
    context = _tls(settings, secure=address.origin[0] == "https")
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
    proxy = settings.get("proxy") or _usual_proxy(*address.origin)
    try:
        return httpx.AsyncClient(verify=context, proxy=proxy, limits=limits, trust_env=False)
    except ValueError, ImportError, httpx.InvalidURL:
        raise ConfigError("proxy, or the proxy in the environment, is not an http:// or https:// URL.") from None


def _usual_proxy(scheme: str, host: str, port: int) -> str | None:
    """httpx sets up all that the environment names, and fails on a SOCKS proxy or an IPv6 range that it never uses."""
    proxies = getproxies()
    url = proxies.get(scheme) or proxies.get("all")
    if not url or any(exempts(entry, scheme, host, port) for entry in proxies.get("no", "").split(",")):
        return None
    # On Windows and macOS, the system's settings have exceptions of their own.
    if proxy_bypass(f"{host}:{port}"):
        return None
    return url if "://" in url else f"http://{url}"


def exempts(entry: str, scheme: str, host: str, port: int) -> bool:
    """Whether an entry of NO_PROXY covers a server. urllib knows no ranges, brackets or schemes, and `*` only alone."""
    name = entry.strip().lower().removeprefix(f"{scheme}://").removeprefix("all://").rstrip("/")
    with suppress(ValueError):
        return ip_address(host) in ip_network(name, strict=False)
    name = name.removesuffix(f":{port}")
    return name == "*" or f".{host.rstrip('.')}".endswith(f".{name.strip('*.[]')}")


def _tls(settings: Settings, *, secure: bool) -> ssl.SSLContext:
    key = "SSL_CERT_FILE"
    try:
        # Loading the public authorities is most of the cost of a client.
        context = httpx.create_ssl_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if secure:
            context.load_default_certs()
        if ca := settings.get(key := "ca"):
            context.load_verify_locations(ca)
            # Python wants extensions that `openssl req -x509` leaves out. The chain and the name are still checked.
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if certificate := settings.get(key := "certificate"):
            # With no password given, OpenSSL would ask for an encrypted key's on the terminal.
            context.load_cert_chain(certificate, settings.get("key"), password="")
    except OSError as error:
        raise ConfigError(f"{key} is not a usable, unencrypted PEM file: {error.strerror}.") from error
    return context
