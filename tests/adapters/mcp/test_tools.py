"""What is listed, and what each tool answers."""

import json
import re

import mcp
import pytest

import codeintel
from tests.adapters.mcp.conftest import PROTOCOLS, serve

CORE = {
    "search": ({"text": "no free berth"}, "harbor/harbor/pool.py\n14:raise"),
    "explore_repository": ({"query": "When is there no free berth?", "max_results": 1}, "harbor/pool.py"),
    "find_files": ({"pattern": "ring."}, "harbor/native/: ring.c, ring.h"),
    "list": ({}, "./: beacon/, harbor/"),
    "read": ({"path": "Pool.acquire"}, "12:    def acquire(self, ship):"),
    "outline": ({"path": "harbor/harbor/pool.py"}, " 12-16 acquire"),
    "symbol_context": ({"name": "Pool.acquire", "repo": "harbor"}, "callers:\n harbor/dock.py: dock 7\n"),
    "call_graph": ({"name": "Pool.acquire", "depth": 2}, "harbor/harbor/dock.py: arrive 11"),
    "hierarchy": ({"name": "Pool"}, "no subtypes found"),
    "dependency_map": ({"path": "harbor/clock.py", "direction": "used_by", "repo": "harbor"}, " harbor/pool.py:3"),
    "history": ({"path": "harbor/harbor/pool.py"}, "Author Two: Release berths"),
    "blame": ({"path": "harbor/harbor/pool.py:12"}, "12 e44803c5ab 2024-01-10 Author One"),
    "diff": ({"base": "main", "head": "next", "repo": "harbor"}, "-MAX_BERTHS = 4\n+MAX_BERTHS = 16"),
}
OTHERS = {
    "count": ({"text": "berth"}, "11 hits in 8 files"),
    "search_and_read": ({"text": "no free berth"}, "12-    def acquire(self, ship):"),
    "batch_search": ({"queries": ["no free berth", "absent"]}, "# absent (0 hits)"),
    "repos": ({}, "beacon\nharbor"),
    "overview": ({"repo": "harbor"}, "Languages: python"),
    "guidance": ({"path": "harbor/harbor/pool.py"}, "AGENTS.md"),
    "compile_info": ({"path": "harbor/native/ring.c"}, "No compile_commands.json"),
    "definitions": ({"name": "acquire"}, "12-16 Pool.acquire"),
    "references": ({"name": "Pool.acquire"}, "7:return pool.acquire(ship)"),
    "show": ({"rev": "next", "repo": "harbor"}, "+MAX_BERTHS = 16"),
    "what_changed": ({"base": "main", "rev": "next", "repo": "harbor"}, "MAX_BERTHS"),
    "symbol_history": ({"name": "Pool.acquire"}, "Add the berth pool"),
    "impact": ({"rev": "next", "repo": "harbor"}, "MAX_BERTHS"),
    "refs": ({"repo": "harbor"}, "branch next"),
    "contributors": ({"repo": "harbor"}, "Author One <one@example.com>"),
    "health": ({}, "local: ok"),
}
EVERYTHING = ("--toolset", "all", "--toolset", "grep")
GROK = "opengrok+http://127.0.0.1:9/source"


async def test_every_tool_answers_in_text_and_in_json(corpus):
    async with serve(corpus, "--toolset", "all") as agent:
        assert list(await agent.tools()) == [*CORE, *OTHERS]
        for tool, (arguments, expected) in (CORE | OTHERS).items():
            if tool == "compile_info":  # The fixture has no database.
                assert expected in await agent.refused(tool, **arguments)
                continue
            assert expected in await agent.ask(tool, **arguments)
            assert "gaps" in json.loads(await agent.ask(tool, json=True, **arguments))


def test_all_has_every_method():
    others = {"ls", "explore", "stream", "folder_map"}
    assert {operation.name for operation in codeintel.operations()} - {*CORE, *OTHERS} == others


async def test_core_is_the_default_and_joins_methods(corpus):
    async with serve(corpus) as agent:
        assert list(await agent.tools()) == list(CORE)
        assert "pool.py (4)" in await agent.ask("search", text="berth", peek=True, context=2)
        assert "Author Two: Release berths\n" in await agent.ask("diff", commit="5d6e6781b1", base="HEAD")
        assert "Author One <one@example.com>: " in await agent.ask("history", peek=True, repo="harbor")
        assert "leave out author" in await agent.refused("history", peek=True, author="One")
        story = await agent.ask("history", symbol="acquire", path="harbor/pool.py", repo="harbor", peek=False)
        assert "+    def acquire(self, ship):" in story
        assert "leave out since" in await agent.refused("history", symbol="acquire", since="7d")
        assert "max_results must" in await agent.refused("explore_repository", query="berth", max_results=0)
        assert "either" in await agent.refused("diff", commit="main", base="next")
        # An option that core does not list is still taken.
        assert await agent.ask("find_files", pattern="ring", language="go") == "Nothing found."
        with pytest.raises(mcp.MCPError, match="symbol_context"):
            await agent.ask("health")


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_a_server_adds_its_own_tools_which_are_read_only(protocol):
    async with serve(GROK, *EVERYTHING, protocol=protocol) as agent:
        tools = await agent.tools()
    own = {"opengrok_" + name for name in ("query", "suggest", "popular", "groups", "checkouts", "links")}
    assert tools.keys() == {*CORE, *OTHERS, *own, "searchCode"}
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    assert tools["call_graph"].input_schema["properties"]["direction"]["enum"] == ["callers", "callees", "both"]


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_a_tool_that_is_off_takes_its_prompts_with_it(corpus, protocol):
    async with serve(corpus, "--disable", "blame", "--disable", "list", protocol=protocol) as agent:
        assert (await agent.tools()).keys() == CORE.keys() - {"blame", "list"}
        prompts = [prompt.name for prompt in (await agent.client.list_prompts()).prompts]
        assert prompts == ["explain-symbol", "find-feature", "review-file"]
        [message] = (await agent.client.get_prompt("explain-symbol", {"name": "{a} `b`"})).messages
        assert "{a} `b`" in message.content.text
        with pytest.raises(mcp.MCPError, match="needs the argument name"):
            await agent.client.get_prompt("explain-symbol", {})


async def test_a_list_has_no_second_page(corpus):
    async with serve(corpus) as agent:
        for listing in (agent.client.list_tools, agent.client.list_prompts):
            with pytest.raises(mcp.MCPError, match="no cursor is valid"):
                await listing(cursor="2")


def test_a_source_is_offered_only_what_it_can_serve(corpus):
    class NoHistory(codeintel.Local):
        log = None

    every, able = (codeintel.operations(code) for code in (None, codeintel.connect(NoHistory(corpus))))
    assert {o.name for o in every} - {o.name for o in able} == {
        "history",
        "blame",
        "diff",
        "show",
        "contributors",
        "what_changed",
        "symbol_history",
        "impact",
    }


async def test_search_code_has_the_fields_and_defaults_of_its_models(corpus):
    async with serve(corpus, "--toolset", "grep") as agent:
        assert list(await agent.tools()) == ["searchCode"]

        async def files(**arguments):
            found = json.loads(await agent.ask("searchCode", json=True, peek=True, **{"query": "berth"} | arguments))
            return {item["path"].rpartition("/")[2] for item in found["items"]}

        own = {"README.md", "guide.md", "dock.py", "pool.py"}
        assert await files() == own
        assert await files(includeTests=True) == own | {"test_pool.py"}
        assert await files(includeVendored=True) == own | {"tide.py", "schema_pb2.py"}
        assert await files(repo="eac") == await files(maxFilesPerRepo=1) == await files(maxResults=1) == {"README.md"}
        assert await files(path="r/do") == {"dock.py"}
        assert await files(language=["Python", "Go"]) == {"dock.py", "pool.py"}
        assert await files(query="BERTH", matchCase=True) == await files(
            query="(?s)class.*ship", useRegexp=True, path="pool"
        )
        assert await files(query="bert", matchWholeWords=True) == set()
        text = await agent.ask("searchCode", query="berth", path="pool.py", repo="har")
        assert text.startswith("4 hits in 1 file\nharbor/harbor/pool.py\n1:")
        assert re.findall(r"(?m)^(\d+)[:-]", text) == [str(n) for n in range(1, 20)]
        assert "Skipping tests left out 1 matching file" in text
        for name, value in (("maxResults", 0), ("maxFilesPerRepo", 0), ("contextLines", -1)):
            assert (await agent.refused("searchCode", query="hit", **{name: value})).startswith(f"{name} must be")


async def test_more_sources_add_no_tools_and_those_that_are_down_are_gaps(corpus):
    async with serve(corpus, "-s", GROK, "-s", f"{GROK}2", "--toolset", "all") as agent:
        tools = await agent.tools()
        assert len(tools) == len(CORE | OTHERS) + 6
        assert tools["opengrok_groups"].input_schema["required"] == ["source"]
        assert "must be one of 127.0.0.1:9/source, " in await agent.refused("opengrok_groups", source="local")
        reply = await agent.ask("search", text="no free berth")
        assert "\nlocal/harbor/harbor/pool.py\n14:" in reply
        assert reply.count("! 127.0.0.1:9/source") == 2
        assert "14:" in await agent.ask("read", path="local/harbor/harbor/pool.py:14")
