"""The server as a process: starting, cancelling and ending."""

import asyncio
import json
import re
import socket
import subprocess
import sys

import pytest

from tests.adapters.mcp.conftest import COMMAND, NEW, OLD, PROTOCOLS, calling, listening, on_http, on_stdio, until
from tests.fixture.processes import running


@pytest.mark.parametrize(("wire", "protocol"), [(on_stdio, OLD), (on_http, NEW)])
async def test_m1_m2_m7_with_everything_on_the_list_is_flat_and_short_and_nothing_is_asked_or_run(
    wire, protocol, project, script, record, monkeypatch
):
    home = project({"a/b.py": ""}, git=True)
    for program in ("rg", "git", "monty"):
        monkeypatch.setenv("MONTY_BIN", script(program, f"echo $$ >> '{record}'"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.setblocking(False)
        kinds, port = ("opengrok", "sourcegraph", "zoekt"), silent.getsockname()[1]
        flags = [f"--source={kind}+http://user:secret@127.0.0.1:{port}/{kind}" for kind in kinds]
        flags += ["-v", "--notes", "--toolset=all", "--toolset=grep", "--toolset=code"]
        async with wire(home, *flags, protocol=protocol) as agent:
            tools = await agent.tools()
            assert "secret" not in agent.client.instructions
            # What is left off the list is still taken.
            assert "count" not in tools
            assert "needs the argument text" in await agent.refused("count")
            assert len((await agent.ask("api")).encode()) <= 8192
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert record.read_text() == ""

    assert {"search", *(f"{kind}_query" for kind in kinds)} <= tools.keys()
    assert len(tools) <= 40
    writers = [name for name, tool in tools.items() if not tool.annotations.read_only_hint]
    assert writers == ["sourcegraph_deep_search", "notes"]
    for name, tool in tools.items():
        assert re.fullmatch(r"\w{1,60}", f"mcp__codeintel__{name}")
        assert tool.input_schema.keys() <= {"type", "properties", "required"}
        for schema in tool.input_schema["properties"].values():
            assert schema.keys() <= {"type", "items", "enum", "default", "description"}
            assert schema["type"] in ("string", "integer", "boolean", "array")
            assert schema.get("items") == ({"type": "string"} if schema["type"] == "array" else None)


async def cancels(agent, record):
    reports = []

    async def note(done, total, message):
        reports.append((done, message))

    search = asyncio.create_task(agent.client.call_tool("search", {"text": "hit"}, progress_callback=note))
    await until(lambda: running(record) and len(reports) > 1)
    assert await agent.ask("read", path="a.txt") == "a.txt\n1:hit"
    search.cancel()
    await until(lambda: not running(record))
    assert await agent.ask("list") == "a.txt"
    assert reports[1][0] > reports[0][0]
    assert reports[1][1] == "Searching"


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_m8_a_cancel_ends_the_child_and_other_calls_go_on(project, slow_ripgrep, record, protocol):
    async with on_stdio(project({"a.txt": "hit\n"}), protocol=protocol) as agent:
        await cancels(agent, record)


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_m7_m8_output_is_protocol_only_and_closing_input_ends_all(project, slow_ripgrep, record, protocol):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": protocol, "capabilities": {}, "clientInfo": client}
    meta = {"protocolVersion": protocol, "clientCapabilities": {}, "clientInfo": client}
    envelope = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
    opening = [{"id": 0, "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    opening, envelope = (opening, {}) if protocol == OLD else ([], envelope)
    calls = [{"name": "read", "arguments": {"path": "a.txt"}}, {"name": "search", "arguments": {"text": "hit"}}]
    messages = [*opening, *({"id": n, "method": "tools/call", "params": c | envelope} for n, c in enumerate(calls, 1))]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    server = await asyncio.create_subprocess_exec(COMMAND, "-v", "-s", project({"a.txt": "hit\n"}), **pipes)
    server.stdin.write("".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages).encode())
    async with asyncio.timeout(60):
        while json.loads(await server.stdout.readline())["id"] != 1:
            pass
        await until(lambda: running(record))
        server.stdin.close()
        rest, log = await server.communicate()
    assert (server.returncode, running(record)) == (0, [])
    assert all(json.loads(line)["jsonrpc"] == "2.0" for line in rest.splitlines())
    assert b"read gave" in log
    assert b"Traceback" not in log


async def test_m7_m8_on_http_a_cancel_ends_the_child_a_signal_ends_all_and_output_is_empty(
    project, slow_ripgrep, record
):
    async with listening(project({"a.txt": "hit\n"}), "-v") as server:
        for protocol in PROTOCOLS:
            async with calling(server.url, protocol=protocol) as agent:
                await cancels(agent, record)

        async def search(protocol):
            async with calling(server.url, protocol=protocol) as agent:
                await agent.ask("search", text=protocol)

        clients = asyncio.gather(*map(search, PROTOCOLS), return_exceptions=True)
        await until(lambda: len(running(record)) == 2)
    clients.cancel()
    await asyncio.gather(clients, return_exceptions=True)
    assert (server.returncode, server.output, running(record)) == (0, b"", [])
    assert b"read gave" in server.log
    assert b"Traceback" not in server.log


def test_standard_input_needs_no_web_server_or_client():
    script = "import sys, codeintel_mcp; codeintel_mcp.main(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert {"mcp", "httpx2", "uvicorn"} & {*done.stdout.split()} == {"mcp"}


def test_without_the_extra_it_says_how_to_get_it():
    script = "import sys; sys.modules['mcp'] = None; import codeintel_mcp; codeintel_mcp.main()"
    done = subprocess.run([sys.executable, "-c", script], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 2
    assert "[mcp]" in done.stderr
