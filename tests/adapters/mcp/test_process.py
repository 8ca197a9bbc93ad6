"""The server as a process: starting, cancelling and ending."""

import asyncio
import json
import socket
import subprocess
import sys

import pytest

from tests.adapters.mcp.conftest import COMMAND, calling, listening, over_both, until
from tests.fixture.processes import running


@over_both
async def test_m7_starting_asks_no_server(serve):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.setblocking(False)
        async with serve(f"opengrok+http://user:secret@127.0.0.1:{silent.getsockname()[1]}/source", "-v") as agent:
            assert "search" in await agent.tools()
            assert "secret" not in agent.client.instructions
        with pytest.raises(BlockingIOError):
            silent.accept()


@over_both
async def test_m7_starting_runs_no_program(serve, project, script, record, monkeypatch):
    home = project({"a/b.py": ""}, git=True)
    for program in ("rg", "git", "monty"):
        monkeypatch.setenv("MONTY_BIN", script(program, f"echo $$ >> '{record}'"))
    async with serve(home, "--toolset", "core", "--toolset", "code", "--notes") as agent:
        assert "search" in await agent.tools()
    assert record.read_text() == ""


@over_both
async def test_m8_a_cancel_ends_the_child_and_other_calls_go_on(serve, project, slow_ripgrep, record):
    reports = []

    async def note(done, total, message):
        reports.append((done, message))

    async with serve(project({"a.txt": "hit\n"})) as agent:
        search = asyncio.create_task(agent.client.call_tool("search", {"text": "hit"}, progress_callback=note))
        await until(lambda: running(record) and len(reports) > 1)
        assert await agent.ask("read", path="a.txt") == "a.txt\n1:hit"
        search.cancel()
        await until(lambda: not running(record))
        assert await agent.ask("list") == "a.txt"
    assert reports[1][0] > reports[0][0]
    assert reports[1][1] == "Searching"


async def test_m7_m8_output_is_protocol_only_and_closing_input_ends_all(project, slow_ripgrep, record, protocol):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": protocol, "capabilities": {}, "clientInfo": client}
    meta = {"protocolVersion": protocol, "clientCapabilities": {}, "clientInfo": client}
    envelope = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
    opening = [{"id": 0, "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    opening, envelope = (opening, {}) if protocol < "2026" else ([], envelope)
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


async def test_m7_m8_on_http_output_is_empty_and_a_signal_ends_all(project, slow_ripgrep, record, protocol):
    async with listening(project({"a.txt": "hit\n"}), "-v") as server:

        async def search():
            async with calling(server.url, protocol=protocol) as agent:
                await agent.ask("read", path="a.txt")
                await agent.ask("search", text="hit")

        client = asyncio.create_task(search())
        await until(lambda: running(record))
    client.cancel()
    await asyncio.gather(client, return_exceptions=True)
    assert (server.returncode, server.output, running(record)) == (0, b"", [])
    assert b"read gave" in server.log
    assert b"Traceback" not in server.log


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-s", "no/such"], "not a folder"),
        (["--disable", "blaim"], "mean blame"),
        (["--budget", "7"], "invalid choice"),
    ],
)
def test_a_bad_start_names_the_cause(flags, cause):
    done = subprocess.run([COMMAND, *flags], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_without_the_extra_it_says_how_to_get_it():
    script = "import sys; sys.modules['mcp'] = None; import codeintel_mcp; codeintel_mcp.main()"
    done = subprocess.run([sys.executable, "-c", script], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 2
    assert "[mcp]" in done.stderr
