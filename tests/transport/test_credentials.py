"""Who gets a secret, against stand-in servers."""

import asyncio
import base64
import logging
import ssl
import traceback
from datetime import UTC, datetime, timedelta

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

import codeintel
from codeintel import AuthError, ConfigError
from tests.fixture.standin import reply, stand_in
from tests.transport.test_http import text

SECRET = "hunter2"
BASIC = "Basic " + base64.b64encode(f"mé:{SECRET}".encode()).decode()
CREDENTIALS = [
    ({"token": SECRET}, "authorization", f"Bearer {SECRET}"),
    ({"username": "mé", "password": SECRET}, "authorization", BASIC),
    ({"headers": {"X-Api-Key": SECRET}}, "x-api-key", SECRET),
]


@pytest.mark.parametrize(("settings", "header", "value"), CREDENTIALS)
async def test_credentials_follow_a_redirect_within_the_origin(serve, settings, header, value):
    code, server = await serve(
        lambda r: reply("one") if "moved" in r.path else reply(status=302, Location="moved"), **settings
    )
    assert await text(code) == "one"
    assert {request.headers[header] for request in server.requests} == {value}


@pytest.mark.parametrize("settings", [settings for settings, _, _ in CREDENTIALS])
async def test_nothing_follows_a_redirect_to_another_origin(serve, settings):
    async with stand_in(lambda request: reply("stolen")) as other:
        code, _ = await serve(lambda request: reply(status=307, Location=f"{other.url}?ticket={SECRET}"), **settings)
        with pytest.raises(AuthError, match="not followed") as caught:
            await text(code)
    assert other.requests == []
    assert SECRET not in str(caught.value)


async def test_a_circle_of_redirects_ends(serve):
    code, _ = await serve(lambda request: reply(status=302, Location=request.path))
    with pytest.raises(AuthError, match="circle"):
        await text(code)


async def test_a_password_in_the_url_is_sent_and_never_shown(caplog):
    caplog.set_level(logging.DEBUG)
    async with (
        stand_in(lambda request: reply(status=401)) as server,
        codeintel.connect("opengrok+" + server.url.replace("//", f"//m%C3%A9:{SECRET}@")) as code,
    ):
        with pytest.raises(AuthError) as caught:
            await text(code)
        health = codeintel.to_json(await code.health())
    assert server.requests[0].headers["authorization"] == BASIC
    shown = [repr(code), code.backend.name, health, caplog.text, *traceback.format_exception(caught.value)]
    assert [each for each in shown if SECRET in each or BASIC[6:] in each] == []


@pytest.mark.parametrize(
    "source",
    [
        f"opengrok+https://me:{SECRET}@/x",
        f"opengrok+https://me:{SECRET}/a@grok.test",
        f"https://me:{SECRET}@grok.test",
        f"me:{SECRET}@grok.test",
        f"me:{SECRET}@grok.test/source",
        f"opengrok+https://grok.test/?token={SECRET}",
        f"opengrok+https://me:{SECRET}@grok.test/\udcff",
    ],
)
def test_a_bad_url_is_refused_without_being_repeated(source):
    with pytest.raises(ConfigError) as caught:
        codeintel.connect(source)
    assert SECRET not in str(caught.value)


@pytest.mark.parametrize("settings", [{"token": f"{SECRET}\n"}, {"headers": {"X-Key": f"{SECRET}\r\nHost: x"}}])
def test_a_value_that_would_break_its_header_is_refused_without_being_repeated(settings):
    with pytest.raises(ConfigError, match="printable ASCII") as caught:
        codeintel.OpenGrok("https://grok.test", **settings)
    assert SECRET not in str(caught.value)


@pytest.fixture
def private(tmp_path):
    """A private authority's file, a client's certificate from it, and a context for a server."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("client").private_key_and_cert_chain_pem.write_to_path(tmp_path / "client.pem")
    return tmp_path / "ca.pem", tmp_path / "client.pem", context


async def test_n8_a_private_authority_is_named_in_a_setting(serve, private):
    ca, _, context = private
    code, _ = await serve(lambda request: reply("one"), context)
    with pytest.raises(ConfigError, match=r"not trusted.*set ca"):
        await text(code)
    code, _ = await serve(lambda request: reply("one"), context, ca=ca)
    assert await text(code) == "one"


async def test_a_client_certificate_is_presented(serve, private):
    ca, certificate, context = private
    context.verify_mode = ssl.CERT_REQUIRED
    code, _ = await serve(lambda request: reply("one"), context, ca=ca, retries=0)
    with pytest.raises(codeintel.Error):
        await text(code)
    code, _ = await serve(lambda request: reply("one"), context, ca=ca, certificate=certificate)
    assert await text(code) == "one"


async def test_a_file_that_is_no_certificate_is_named(serve):
    code, _ = await serve(lambda request: reply("one"), ca=__file__)
    with pytest.raises(ConfigError, match="ca is not a usable"):
        await text(code)


async def test_a_variable_that_names_no_certificates_is_named(serve, private, monkeypatch):
    ca, _, context = private
    monkeypatch.setenv("SSL_CERT_FILE", str(ca.with_name("absent.pem")))
    code, _ = await serve(lambda request: reply("one"), context)
    with pytest.raises(ConfigError, match="SSL_CERT_FILE is not a usable"):
        await text(code)


async def test_a_password_goes_with_the_username_in_the_url():
    async with stand_in(lambda request: None) as server:
        grok = codeintel.OpenGrok(server.url.replace("//", "//m%C3%A9@"), password=SECRET)
        async with codeintel.connect(grok) as code:
            await code.repos()
    assert server.requests[0].headers["authorization"] == BASIC


async def test_a_refused_password_is_sent_once_each_to_the_pages_and_the_api_and_then_held_back(monkeypatch):
    is_locked = True

    def answer(request):
        if is_locked:
            return reply(status=401, WWW_Authenticate='Basic realm="grok"')
        return reply("one") if "/raw/" in request.path else None

    async with stand_in(answer) as server:
        code = codeintel.connect(codeintel.OpenGrok(server.url, username="me", password=SECRET))
        async with code:
            for question in (code.search, code.definitions, code.blame):
                with pytest.raises(AuthError, match="refused the username or the password"):
                    await question("a.c", repo="p")
            assert (len(server.requests), len(server.asked("/api/"))) == (2, 1)
        monkeypatch.setattr("codeintel.transport.password._PAUSE", 0)
        async with codeintel.connect(codeintel.OpenGrok(server.url, username="me", password=SECRET)) as code:
            with pytest.raises(AuthError):
                await text(code)
            is_locked = False
            assert await text(code) == "one"


@pytest.mark.parametrize("opened", ["/api/", "/raw/"])
async def test_a_password_that_opens_only_the_api_or_only_the_pages_is_not_held_back(opened):
    """Apache answers a known user whom `Require user` leaves out as it does a wrong password."""

    def answer(request):
        if ("/api/" in request.path) != (opened == "/api/"):
            return reply(status=401, WWW_Authenticate='Basic realm="grok"')
        if "projects" in request.path:
            return reply('["p"]', kind="application/json")
        return None if request.path == "/source/" else reply("one")

    async with (
        stand_in(answer) as server,
        codeintel.connect(codeintel.OpenGrok(server.url, username="me", password=SECRET)) as code,
    ):
        assert await text(code) == "one"


async def test_a_cancelled_first_request_gives_up_its_turn():
    arrived, never = asyncio.Event(), asyncio.Event()

    async def answer(request):
        if not arrived.is_set():
            arrived.set()
            await never.wait()
        return reply("one") if "/raw/" in request.path else None

    async with (
        stand_in(answer) as server,
        codeintel.connect(codeintel.OpenGrok(server.url, username="me", password=SECRET, timeout=5)) as code,
    ):
        first = asyncio.create_task(text(code))
        await arrived.wait()
        first.cancel()
        await asyncio.wait([first])
        assert await text(code) == "one"


async def test_requests_run_together_once_the_password_is_taken(serve):
    together = asyncio.Barrier(3)

    async def answer(request):
        await together.wait()
        return reply("one")

    code, _ = await serve(answer, username="me", password=SECRET, timeout=5)
    await code.repos()
    assert await asyncio.gather(*(text(code, f"{name}.txt") for name in "abc")) == ["one"] * 3


async def test_a_private_authority_needs_no_key_usage(serve, private):
    """As `openssl req -x509` makes it."""
    ca, _, context = private
    authority, now = trustme.CA(), datetime.now(UTC)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    name = x509.load_pem_x509_certificate(authority.cert_pem.bytes()).subject
    plain = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    plain = plain.add_extension(x509.BasicConstraints(True, None), critical=True).sign(key, hashes.SHA256())
    code, _ = await serve(lambda request: reply("one"), context, ca=ca)
    with pytest.raises(ConfigError, match="not trusted"):
        await text(code)
    ca.write_bytes(plain.public_bytes(serialization.Encoding.PEM))
    code, _ = await serve(lambda request: reply("one"), context, ca=ca)
    assert await text(code) == "one"


@pytest.mark.parametrize("kind", [codeintel.OpenGrok, codeintel.Sourcegraph, codeintel.Zoekt])
@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_proxy_that_wants_credentials_says_so(kind, scheme):
    async with stand_in(lambda request: reply(status=407)) as proxy:
        backend = kind(f"{scheme}://grok.test", proxy=proxy.url.removesuffix("/source"))
        async with codeintel.connect(backend) as code:
            with pytest.raises(AuthError, match=r"proxy.*407"):
                await code.repos()
