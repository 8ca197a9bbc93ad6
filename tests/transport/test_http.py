"""Sharing, caching, retries and bounds, against a stand-in server."""

import asyncio
import gzip
import os
import time

import httpx
import pytest

import codeintel
from codeintel import ConfigError, NotFound, Unavailable, Unsupported
from codeintel.transport.address import Address
from codeintel.transport.clients import exempts
from tests.fixture.standin import HOME, page, reply, stand_in


async def text(code, path="a.txt"):
    return (await code.read(path, repo="p")).text


def in_turn(*replies):
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


async def test_identical_reads_are_one_request_at_once_and_later(serve):
    code, server = await serve(lambda request: reply("one"))
    assert await asyncio.gather(*(text(code) for _ in range(20))) == ["one"] * 20
    assert await text(code) == "one"
    assert len(server.asked("/raw/")) == 1


@pytest.mark.parametrize("settings", [{"cache_seconds": 0}, {"cache_megabytes": 0.0001}], ids=["old", "large"])
async def test_the_cache_is_bounded_in_age_and_size(serve, settings):
    content = "one"
    code, _ = await serve(lambda request: reply(content), **settings)
    assert await text(code) == "one"
    content = "two"
    assert await text(code) == "two"


async def test_a_failure_is_not_cached(serve):
    code, _ = await serve(in_turn(reply(status=500), reply("one")))
    with pytest.raises(Unavailable, match="HTTP 500"):
        await text(code)
    assert await text(code) == "one"


async def test_one_caller_who_cancels_leaves_a_shared_request_to_the_others(serve):
    arrived, release = asyncio.Event(), asyncio.Event()

    async def answer(request):
        arrived.set()
        await release.wait()
        return reply("one")

    code, server = await serve(answer)
    leaver, stayer = asyncio.create_task(text(code)), asyncio.create_task(text(code))
    await arrived.wait()
    leaver.cancel()
    await asyncio.wait([leaver])
    release.set()
    assert (await stayer, len(server.asked("/raw/"))) == ("one", 1)


@pytest.mark.parametrize("steps", range(0, 60, 3))
async def test_a_cancel_at_any_point_leaves_no_task(serve, steps):
    code, _ = await serve(lambda request: asyncio.Event().wait())
    task = asyncio.create_task(code.blame("a.py", repo="p"))
    for _ in range(steps):
        await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task])
    assert [
        t for t in asyncio.all_tasks() if "/codeintel/" in t.get_coro().cr_code.co_filename.rpartition("/tests/")[2]
    ] == []


@pytest.mark.parametrize(
    "fault",
    [reply(status=429), reply(status=503), b"", reply("the whole file")[:-5]],
    ids=["429", "503", "reset", "cut-short"],
)
async def test_a_passing_fault_is_retried_a_few_times(serve, fault):
    code, _ = await serve(in_turn(fault, fault, reply("one")))
    assert await text(code) == "one"
    code, server = await serve(in_turn(fault), retries=2)
    with pytest.raises(Unavailable, match=r"127\.0\.0\.1"):
        await text(code)
    assert len(server.asked("/raw/")) == 3


async def test_retry_after_is_obeyed(serve):
    code, _ = await serve(in_turn(reply(status=429, Retry_After=1), reply("one")))
    started = time.monotonic()
    assert await text(code) == "one"
    assert time.monotonic() - started >= 0.99


@pytest.mark.parametrize("wait", ["3600", "Fri, 31 Dec 2100 23:59:59 GMT"])
async def test_a_wait_past_the_deadline_is_an_error_at_once(serve, wait):
    code, server = await serve(in_turn(reply(status=503, Retry_After=wait)))
    with pytest.raises(Unavailable, match="asks us to wait"):
        await text(code)
    assert len(server.asked("/raw/")) == 1


async def test_a_stalled_request_ends_at_the_deadline(serve):
    code, _ = await serve(lambda request: asyncio.Event().wait(), timeout=0.2)
    with pytest.raises(Unavailable, match=r"0\.2 seconds; timeout"):
        await text(code)


async def test_concurrency_is_bounded(serve):
    running, most = 0, 0

    async def answer(request):
        nonlocal running, most
        running += 1
        most = max(most, running)
        await asyncio.sleep(0.02)
        running -= 1
        return reply("one")

    code, _ = await serve(answer, concurrency=3)
    await asyncio.gather(*(text(code, f"{number}.txt") for number in range(12)))
    assert 2 <= most <= 3


async def test_a_rate_spaces_requests_out(serve):
    code, server = await serve(lambda request: reply("one"), rate=50)
    started = time.monotonic()
    await asyncio.gather(*(text(code, f"{number}.txt") for number in range(10)))
    assert time.monotonic() - started >= (len(server.requests) - 1) / 50 * 0.95


@pytest.mark.parametrize(
    "large",
    [reply("x" * 3_000_000), reply(gzip.compress(b"x" * 30_000_000), Content_Encoding="gzip")],
    ids=["plain", "gzip"],
)
async def test_a_body_past_the_cap_is_refused(serve, large):
    code, _ = await serve(lambda request: large, reply_megabytes=1)
    with pytest.raises(Unsupported, match="reply_megabytes"):
        await text(code)


async def test_only_the_start_of_a_binary_file_is_fetched(serve):
    code, _ = await serve(lambda request: reply(b"\0" * 3_000_000), reply_megabytes=1)
    with pytest.raises(Unsupported, match="binary"):
        await text(code)


async def test_the_callers_own_client_is_used_and_left_open():
    def answer(request):
        body = request.headers["x-own"] if "/raw/" in request.url.path else HOME
        return httpx.Response(200, text=body, headers={"content-type": "text/plain"})

    async with httpx.AsyncClient(transport=httpx.MockTransport(answer), headers={"x-own": "mine"}) as client:
        async with codeintel.connect(codeintel.OpenGrok("https://grok.test/source", client=client)) as code:
            assert await text(code) == "mine"
        assert not client.is_closed


async def test_a_proxy_gets_every_request():
    async with stand_in(lambda request: reply("one") if "/raw/" in request.path else None) as proxy:
        grok = codeintel.OpenGrok("http://grok.test/source", proxy=proxy.url.removesuffix("/source"))
        async with codeintel.connect(grok) as code:
            assert await text(code) == "one"
    assert {request.target for request in proxy.requests} == {
        "http://grok.test/source/",
        "http://grok.test/source/raw/p/a.txt",
    }


async def test_the_parameters_of_the_callers_own_client_join_ours(serve):
    async with httpx.AsyncClient(params={"key": "mine"}, trust_env=False) as client:
        code, server = await serve(lambda request: reply("one"), client=client)
        await code.read("a.txt", repo="p", rev="abc123")
    assert {"key": "mine", "r": "abc123"} in [request.query for request in server.asked("/raw/")]


@pytest.mark.parametrize(
    ("variables", "is_used"),
    [
        ({"http_proxy": "http://{}"}, True),
        ({"all_proxy": "{}"}, True),
        ({"https_proxy": "http://{}"}, False),
        ({"http_proxy": "http://{}", "all_proxy": "socks5://{}", "no_proxy": "fd00::/8,[::1]"}, True),
        ({"all_proxy": "socks5://{}", "no_proxy": "a.test, 127.0.0.1"}, False),
        ({"HTTP_PROXY": "{}", "NO_PROXY": "a.test, *"}, False),
        ({"HTTP_PROXY": "{}", "NO_PROXY": "127.0.0.0/8"}, False),
        ({"HTTP_PROXY": "{}", "NO_PROXY": "http://127.0.0.1"}, False),
        ({"HTTP_PROXY": "{}", "NO_PROXY": "https://127.0.0.1,127.0.0.1:1,127.0.0.2/32,"}, True),
    ],
)
async def test_only_the_proxy_variables_that_apply_to_the_server_count(serve, monkeypatch, variables, is_used):
    async with stand_in(lambda request: reply("proxy") if "/raw/" in request.path else None) as proxy:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        for name, value in variables.items():
            monkeypatch.setenv(name, value.format(proxy.url.split("/")[2]))
        code, _ = await serve(lambda request: reply("server"))
        assert await text(code) == ("proxy" if is_used else "server")


@pytest.mark.parametrize(
    ("entry", "server", "is_exempt"),
    [
        ("[::1]", "http://[::1]:8080", True),
        ("[::1]:8080", "http://[::1]:8080", True),
        ("[::1]:8080", "http://[::1]", False),
        ("::1", "https://[0::1]", True),
        ("A.test:443", "https://x.a.TEST", True),
        ("*.a.test", "http://x.a.test", True),
        ("all://*.a.test", "http://x.a.test", True),
        ("https://a.test/", "https://a.test", True),
        (".a.test", "http://ba.test", False),
    ],
)
def test_the_forms_of_no_proxy(entry, server, is_exempt):
    assert exempts(entry, *Address.of(server).origin) == is_exempt


async def test_the_session_cookie_is_kept_and_the_misleading_ones_are_not(serve):
    cookies = (f"{name}=1; Path=/" for name in ("JSESSIONID", "OpenGrokProject", "OpenGrokSorting", "last"))
    code, server = await serve(lambda request: reply("one", Set_Cookie=next(cookies)))
    for name in "abcd":
        await text(code, f"{name}.txt")
    assert server.requests[-1].headers["cookie"] == "JSESSIONID=1"


async def test_a_path_stays_one_path(serve):
    code, server = await serve(lambda request: page("", 404))
    with pytest.raises(NotFound):
        await code.read(codeintel.File(code.backend.name, "p", None, "a b?r=1#;%2e/é.txt", None))
    assert [request.target for request in server.asked("/raw/")] == [
        "/source/raw/p/a%20b%3Fr%3D1%23%3B%252e/%C3%A9.txt"
    ]


async def test_the_blocking_client_reaches_a_server_and_its_own_methods(serve):
    _, server = await serve(lambda request: reply("one"))

    def work():
        with codeintel.sync.connect(f"opengrok+{server.url}") as code:
            return code.read("a.txt").text, codeintel.sync.wait(code.backend.repos(None))[0].name

    assert await asyncio.to_thread(work) == ("one", "p")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"timeuot": 1}, "Did you mean timeout"),
        ({"timeout": 0}, "timeout must be a number, above 0"),
        ({"retries": 1.5}, "retries must be a whole number"),
        ({"rate": True}, "rate must be a number"),
        ({"password": "x"}, "password is set, but username is not"),
        ({"username": "a", "token": "b"}, "only one"),
        ({"username": "a", "password": "\udcff"}, "password must be text, in valid UTF-8"),
        ({"ca": "absent.pem"}, "ca must name a file"),
        ({"headers": {"a b": "c"}}, "headers must have plain names"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(ConfigError, match=message):
        codeintel.OpenGrok("https://grok.test/source", **settings)
