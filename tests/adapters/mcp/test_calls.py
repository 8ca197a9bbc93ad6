"""Arguments as models really send them, and replies as clients really show them."""

import asyncio
import json
import re

import pytest
import pytest_asyncio

from tests.adapters.mcp.conftest import PROTOCOLS, on_http, on_stdio, serve
from tests.fixture.checkout import write

pytestmark = pytest.mark.asyncio(loop_scope="module")

FILES = {
    **{f"src/{n}.py": f"x = [1]\ndef init(): return 'hit {n}'\n" for n in range(8)},
    "1.txt": "hit\n",
    "big.txt": "".join(f"The line that has the number {n} is here\n" for n in range(1, 20_001)),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("calls"), FILES)
    return folder


@pytest_asyncio.fixture(
    scope="module",
    loop_scope="module",
    params=[(wire, protocol) for wire in (on_stdio, on_http) for protocol in PROTOCOLS],
    ids=lambda param: f"{param[0].__name__}-{param[1]}",
)
async def agent(request, folder):
    """One process for all these tests. A client must end in the task that began it, and a fixture has two."""
    (wire, protocol), ready, done = request.param, asyncio.Future(), asyncio.Event()

    async def hold():
        async with wire(folder, "--budget", "8", protocol=protocol) as agent:
            ready.set_result(agent)
            await done.wait()

    holder = asyncio.create_task(hold())
    yield await next(asyncio.as_completed([ready, holder]))
    done.set()
    await holder


async def test_m3_loose_arguments_are_read(agent):
    reply = await agent.ask("search", text="hit", limit="5", glob='["src"]', repo="", rev=None, word="false")
    assert reply.startswith("Showing 5 hits in 5 files\nsrc/0.py\n")
    assert "of 8." in reply
    assert (await agent.ask("search", text="hit", limit=2.0)).startswith("Showing 2 hits")
    assert "1:x = [1]" in await agent.ask("search", text="[1]", skip="tests", language=[])
    assert "1:x = [1]" in await agent.ask("search", text=1, path="src")
    assert await agent.ask("find_files", pattern=".", glob="[12].txt") == "1.txt"


async def test_m4_a_wrong_argument_is_an_error_that_teaches(agent):
    error = await agent.refused("search", text="x", langauge="go")
    assert "Did you mean language? It takes: text, regex," in error
    assert "needs the argument text" in await agent.refused("search", text="")
    assert 'limit takes one integer, not "many"' in await agent.refused("search", text="x", limit="many")
    assert "path takes one string" in await agent.refused("read", path=["a", "b"])
    assert "callers, callees" in await agent.refused("call_graph", name="init", direction="up")
    assert "set regex" in await agent.ask("search", text="def .*hit")
    assert len(await agent.refused("search", text="x", **{"é" * 50_000: 1})) <= 8192


async def test_an_ambiguous_name_lists_candidates_that_are_accepted(folder):
    async with serve(folder) as agent:
        _, *candidates = (await agent.refused("read", path="init")).split("\n")
        assert len(candidates) == 8
        assert "'hit 7'" in await agent.ask("read", path=candidates[-1])
        assert "other definitions: init src/1.py:2, " in await agent.ask("symbol_context", name="init")


async def goes_on(agent, kilobytes, pages):
    for tool, arguments in (("read", {}), ("search", {"text": "b", "limit": 10**9})):
        numbers, cursor = [], None
        for _ in range(pages):
            reply = await agent.ask(tool, path="big.txt", cursor=cursor, **arguments)
            assert len(reply.encode()) <= kilobytes * 1024
            numbers += re.findall(r"(?m)^(\d+):The line that has the number \1 is here$", reply)
            [cursor] = re.findall(r"\n! .* Repeat with cursor=(\S+)$", reply)
        assert numbers == [str(n) for n in range(1, len(numbers) + 1)]
        assert len(numbers) > kilobytes * pages * 13


async def test_m5_a_large_answer_is_cut_and_goes_on(agent):
    await goes_on(agent, 8, pages=2)


@pytest.mark.parametrize(("flags", "kilobytes", "pages"), [((), 16, 1), (("--budget", 32), 32, 3)])
async def test_each_budget_is_filled_and_kept(folder, flags, kilobytes, pages):
    async with serve(folder, *flags) as agent:
        await goes_on(agent, kilobytes, pages)


async def test_m6_every_kind_of_client_gets_all_of_it_once(agent):
    assert not any(tool.output_schema for tool in (await agent.tools()).values())
    text = await agent.client.call_tool("search", {"text": "b"})
    # With no structured content, a client that prefers it shows the text.
    assert text.structured_content is None
    assert "there are more" in text.content[0].text
    data = await agent.client.call_tool("search", {"text": "b", "json": True})
    assert data.structured_content == json.loads(data.content[0].text)
    assert data.structured_content["gaps"][0]["remedy"].endswith(data.structured_content["cursor"])
    assert 2 * len(data.content[0].text.encode()) <= 8192
