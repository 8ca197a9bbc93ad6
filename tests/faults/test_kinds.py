"""One test for each kind of fault that seeded calls have found. The servers and the children are stand-ins."""

import asyncio
import gzip
import json
import shutil
import tracemalloc

import pytest

import codeintel
from codeintel import Unavailable, Unsupported
from codeintel.backends.local.ripgrep import find_ripgrep
from tests.backends.sourcegraph import handmade
from tests.fixture.standin import page, reply, stand_in
from tests.transport.conftest import serve  # noqa: F401
from tests.transport.test_http import text

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("body", "coding"),
    [(gzip.compress(b"one two")[:-10], "gzip"), (b"one", "gzip"), (b"one", "br"), (b"one", "gzip, gzip")],
    ids=["cut", "damaged", "unknown", "twice"],
)
async def test_a_body_that_cannot_be_unpacked_is_no_file(serve, body, coding):
    code, _ = await serve(lambda request: reply(body, Content_Encoding=coding))
    with pytest.raises(Unavailable, match="packed"):
        await text(code)


async def test_every_member_of_a_gzip_body_is_read(serve):
    body = gzip.compress(b"x" * 200_000) + gzip.compress(b"y")
    code, _ = await serve(lambda request: reply(body, Content_Encoding="GZIP"))
    assert await text(code) == "x" * 200_000 + "y"


async def test_a_bomb_is_unpacked_no_further_than_the_limit(serve):
    bomb = reply(gzip.compress(b"x" * 40_000_000), Content_Encoding="gzip")
    code, _ = await serve(lambda request: bomb, reply_megabytes=1)
    await code.repos()
    tracemalloc.start()
    try:
        with pytest.raises(Unsupported):
            await text(code)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("wait", ["Fri, 31 Dec 99999 23:59:59 GMT", "9" * 400, "-1", "nan"], ids=lambda wait: wait[:9])
async def test_a_retry_after_that_makes_no_sense_is_passed_over(serve, wait):
    code, _ = await serve(lambda request: reply("", 429, Retry_After=wait))
    with pytest.raises(Unavailable, match="429"):
        await text(code)


async def test_one_call_stops_asking_a_server_that_has_hung_and_the_next_asks_again():
    def answer(request):
        return asyncio.Event().wait() if "search" in request.path else None

    async with (
        stand_in(answer) as server,
        codeintel.connect(codeintel.OpenGrok(server.url, timeout=1, concurrency=1)) as code,
    ):
        await code.repos()
        with pytest.raises(Unavailable, match="did not answer"):
            await code.batch_search([f"word{number}" for number in range(8)])
        assert len(server.asked("search")) <= 2
        with pytest.raises(Unavailable):
            await code.search("another")
        assert "another" in server.requests[-1].target or "another" in server.requests[-2].target


async def test_a_cancelled_handshake_closes_its_socket():
    greeted, closed = asyncio.Event(), asyncio.Event()

    async def silent(reader, writer):
        await reader.read(1)
        greeted.set()
        try:
            await reader.read()
        finally:
            closed.set()
            writer.close()

    async with await asyncio.start_server(silent, "127.0.0.1") as server:
        async with codeintel.connect(f"zoekt+https://127.0.0.1:{server.sockets[0].getsockname()[1]}") as code:
            asking = asyncio.create_task(code.repos())
            await greeted.wait()
            asking.cancel()
            await asyncio.wait([asking])
        async with asyncio.timeout(20):
            await closed.wait()


async def test_a_value_of_the_wrong_type_is_neither_used_nor_kept():
    names = [7, "r"]
    async with (
        stand_in(lambda r: handmade.each_row(r, lambda row: handmade.page([{"name": names.pop(0)}]))) as server,
        codeintel.connect(codeintel.Sourcegraph(server.url)) as code,
    ):
        with pytest.raises(Unavailable, match="not Sourcegraph's"):
            await code.repos()
        assert [repo.name for repo in await code.repos()] == ["r"]


async def test_a_route_that_was_refused_is_tried_again_after_a_while():
    refusals = [page("", 403)]
    empty = '<html><meta name="generator" content="OpenGrok"><div id="results"></div></html>'

    def answer(request):
        if request.path.endswith("v1/search"):
            nothing = reply(json.dumps({"resultCount": 0, "results": {}}), kind="application/json")
            return refusals.pop() if refusals else nothing
        return page(empty) if request.path.endswith("search") else None

    async with stand_in(answer) as server, codeintel.connect(codeintel.OpenGrok(server.url)) as code:
        assert [(await code.health())[0].details["search"] for _ in range(2)] == ["web pages", "REST"]


@pytest.mark.parametrize(("status", "after"), [(1, "head -c 3"), (0, "head -n 2"), (0, "sed s/line_number/other/")])
@pytest.mark.skipif(not find_ripgrep(), reason="needs ripgrep")
def test_a_ripgrep_that_stops_short_is_an_error(project, script, status, after):
    real = find_ripgrep()
    whole = "" if status else f'case "$*" in *--json*) ;; *) exec {real} "$@";; esac'
    local = codeintel.Local(
        project({"a.txt": "x\n"}), ripgrep=script("rg", f'{whole}\n{real} "$@" | {after}; exit {status}')
    )
    with pytest.raises(Unavailable, match="ripgrep"):
        codeintel.sync.connect(local).search("x")


def test_status_1_from_git_log_is_no_empty_history(project, script):
    folder = project({"a.txt": "x\n"}, git=True)
    script("git", f'case "$*" in *" log "*) exit 1;; esac; exec {shutil.which("git")} "$@"')
    with pytest.raises(Unavailable, match="status 1"):
        codeintel.sync.connect(folder).history()


def test_a_git_that_is_killed_is_not_taken_for_a_partial_clone(project, script):
    folder = project({"a.txt": "x\n"}, git=True)
    script("git", f'case "$*" in *--no-renames*) ;; *--no-walk*) kill -9 $$;; esac; exec {shutil.which("git")} "$@"')
    with pytest.raises(Unavailable, match="git failed"):
        codeintel.sync.connect(folder).history()


async def test_history_that_is_too_large_to_read_is_a_gap_in_an_overview():
    def answer(request):
        return handmade.as_json(" " * 2**21) if handmade.asks(request, "ancestors") else handmade.answering(request)

    async with (
        stand_in(answer) as server,
        codeintel.connect(codeintel.Sourcegraph(server.url, reply_megabytes=1)) as code,
    ):
        assert any("over 1 MiB" in gap.message for gap in (await code.overview(repo="r")).gaps)
