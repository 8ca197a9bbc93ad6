import asyncio
import os
import shutil
import subprocess
import sysconfig
from contextlib import asynccontextmanager

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from codeintel_mcp import run

COMMAND = shutil.which("codeintel-mcp", path=sysconfig.get_path("scripts"))


class Agent:
    def __init__(self, client):
        self.client = client

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}

    async def ask(self, tool, /, **arguments):
        return await self._text(tool, arguments, is_error=False)

    async def refused(self, tool, /, **arguments):
        return await self._text(tool, arguments, is_error=True)

    async def _text(self, tool, arguments, is_error):
        result = await self.client.call_tool(tool, arguments)
        [content] = result.content
        assert bool(result.is_error) == is_error, content.text
        return content.text


PROTOCOLS = NEW, OLD = "2026-07-28", "2025-11-25"


@pytest.fixture(scope="session", autouse=True)
def _no_token():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("CODEINTEL_MCP_TOKEN", raising=False)
        yield


@pytest.fixture(autouse=True)
def data_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data"


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


@asynccontextmanager
async def listening(source, *flags):
    """The installed command on a free port of loopback. It gains `url`, and once it has ended, `output` and `log`."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    server = await asyncio.create_subprocess_exec(COMMAND, "-s", source, "--http", "0", *flags, **pipes)
    try:
        first = (await server.stderr.readline()).decode()
        assert "listening on " in first
        server.url = first.split()[-1]
        yield server
    finally:
        if server.returncode is None:
            server.terminate()
        server.output, server.log = await server.communicate()


@asynccontextmanager
async def talking(server, protocol=NEW):
    async with mcp.Client(server, **({"mode": "legacy"} if protocol == OLD else {})) as client:
        assert client.protocol_version == protocol
        yield Agent(client)


def http_client(**options):
    # No test speaks TLS, and loading the certificates takes longer than a request.
    return httpx2.AsyncClient(verify=False, timeout=60, limits=httpx2.Limits(max_connections=200), **options)


@asynccontextmanager
async def calling(url, token=None, protocol=NEW):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with (
        http_client(headers=headers) as http,
        talking(streamable_http_client(url, http_client=http), protocol) as agent,
    ):
        yield agent


@pytest.fixture
def slow_ripgrep(script, record):
    script("rg", f"echo $$ >> '{record}'\nexec sleep 600")


@asynccontextmanager
async def serve(source, *flags, protocol=NEW):
    """The official client's side of a server in this process, which saves the second that the command takes to start."""
    given = run.parser().parse_args(["-s", *map(str, (source, *flags))])
    async with run.assembled(given) as server, talking(server, protocol) as agent:
        yield agent


@asynccontextmanager
async def on_http(source, *flags, protocol=NEW):
    async with listening(source, *flags) as server, calling(server.url, protocol=protocol) as agent:
        yield agent


def on_stdio(source, *flags, protocol=NEW):
    arguments = ["-s", *map(str, (source, *flags))]
    return talking(mcp.StdioServerParameters(command=COMMAND, args=arguments, env=dict(os.environ)), protocol)
