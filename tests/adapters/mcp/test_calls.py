"""Arguments as models really send them, and replies as clients really show them."""

import json
import re

import pytest

from tests.adapters.mcp.conftest import over_both

FILES = {
    **{f"src/{n}.py": f"x = [1]\ndef init(): return 'hit {n}'\n" for n in range(8)},
    "1.txt": "hit\n",
    "big.txt": "".join(f"The line that has the number {n} is here\n" for n in range(1, 20_001)),
}


@over_both
async def test_m3_loose_arguments_are_read(serve, project):
    async with serve(project(FILES)) as agent:
        reply = await agent.ask("search", text="hit", limit="5", glob='["src"]', repo="", rev=None, word="false")
        assert reply.startswith("Showing 5 hits in 5 files\nsrc/0.py\n")
        assert "of 8." in reply
        assert (await agent.ask("search", text="hit", limit=2.0)).startswith("Showing 2 hits")
        assert "1:x = [1]" in await agent.ask("search", text="[1]", skip="tests", language=[])
        assert "1:x = [1]" in await agent.ask("search", text=1, path="src")
        assert await agent.ask("find_files", pattern=".", glob="[12].txt") == "1.txt"


@over_both
async def test_m4_a_wrong_argument_is_an_error_that_teaches(serve, project):
    async with serve(project(FILES)) as agent:
        error = await agent.refused("search", text="x", langauge="go")
        assert "Did you mean language? It takes: text, regex," in error
        assert "needs the argument text" in await agent.refused("search", text="")
        assert 'limit takes one integer, not "many"' in await agent.refused("search", text="x", limit="many")
        assert "path takes one string" in await agent.refused("read", path=["a", "b"])
        assert "callers, callees" in await agent.refused("call_graph", name="init", direction="up")
        assert "set regex" in await agent.ask("search", text="def .*hit")
        assert len(await agent.refused("search", text="x", **{"é" * 50_000: 1})) < 16384


async def test_an_ambiguous_name_lists_candidates_that_are_accepted(serve, project):
    async with serve(project(FILES)) as agent:
        _, *candidates = (await agent.refused("read", path="init")).split("\n")
        assert len(candidates) == 8
        assert "'hit 7'" in await agent.ask("read", path=candidates[-1])
        assert "other definitions: init src/1.py:2, " in await agent.ask("symbol_context", name="init")


@pytest.mark.parametrize("kilobytes", [8, 32])
@over_both
async def test_m5_a_large_answer_is_cut_and_goes_on(serve, project, kilobytes):
    async with serve(project(FILES), "--budget", str(kilobytes)) as agent:
        for tool, arguments in (("read", {}), ("search", {"text": "e", "limit": 10**9})):
            numbers, cursor = [], None
            for _ in range(3):
                reply = await agent.ask(tool, path="big.txt", cursor=cursor, **arguments)
                assert len(reply.encode()) <= kilobytes * 1024
                numbers += re.findall(r"(?m)^(\d+):The line that has the number \1 is here$", reply)
                [cursor] = re.findall(r"\n! .* Repeat with cursor=(\S+)$", reply)
            assert numbers == [str(n) for n in range(1, len(numbers) + 1)]
            assert len(numbers) > kilobytes * 40


@over_both
async def test_m6_every_kind_of_client_gets_all_of_it_once(serve, project):
    async with serve(project(FILES)) as agent:
        assert not any(tool.output_schema for tool in (await agent.tools()).values())
        text = await agent.client.call_tool("search", {"text": "e"})
        # With no structured content, a client that prefers it shows the text.
        assert text.structured_content is None
        assert "there are more" in text.content[0].text
        data = await agent.client.call_tool("search", {"text": "e", "json": True})
        assert data.structured_content == json.loads(data.content[0].text)
        assert data.structured_content["gaps"][0]["remedy"].endswith(data.structured_content["cursor"])
        assert 2 * len(data.content[0].text.encode()) <= 16384
