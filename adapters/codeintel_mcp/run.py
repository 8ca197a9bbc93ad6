"""The command line, and putting the server together."""

import argparse
import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy from mcp.server import Server
lazy from mcp.server.stdio import stdio_server

import codeintel
from codeintel_mcp import loading, sources, toolsets
from codeintel_mcp.audit import Audit
from codeintel_mcp.callers import Turns
lazy from codeintel_mcp import notes, scripts
lazy from codeintel_mcp.server import build
lazy from codeintel_mcp.web import Door

BUDGETS = (8, 16, 32)


def main() -> None:
    given = parser().parse_args()
    logging.basicConfig(format="codeintel-mcp: %(name)s: %(message)s", level=logging.WARNING)
    # Other loggers stay quiet: those of HTTP libraries would write headers.
    logging.getLogger(__package__).setLevel(logging.DEBUG if given.verbose else logging.WARNING)
    # The thread that waits on standard input would outlast a KeyboardInterrupt.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(_serve(given))
    except codeintel.Error as error:
        print(f"codeintel-mcp: {error}", file=sys.stderr)
        sys.exit(2)


def parser() -> argparse.ArgumentParser:
    about = "Offer codeintel to an agent, as an MCP server on standard input and output, or on HTTP."
    made = argparse.ArgumentParser(prog="codeintel-mcp", description=about, allow_abbrev=False)
    add = made.add_argument
    add("--version", action="version", version=f"codeintel-mcp {version('codeintel-sdk')}")
    about = "A folder, a server such as opengrok+URL, or a name from the config file; repeatable."
    add("-s", "--source", action="append", default=[], help=about)
    add("--fallback", action="store_true", help="Ask the sources in turn until one can answer, not together.")
    add("--config", metavar="FILE", help="The file that names sources, in place of your own.")
    add("--toolset", action="append", choices=toolsets.NAMES, help="The tools to offer; repeatable. Default: core.")
    add("--disable", action="append", default=[], metavar="TOOL", help="Leave this tool out; repeatable.")
    add("--budget", type=int, choices=BUDGETS, default=16, help="The largest reply, in KB. Default: 16.")
    add("-v", "--verbose", action="store_true", help="Log each call to standard error.")
    about = "Keep notes that outlast a restart: for these sources, or for the workspace of this name."
    add("--notes", nargs="?", const="", metavar="NAME", help=about)
    add("--audit-log", type=_path, metavar="FILE", help="Append a line of JSON for each call.")

    add = made.add_argument_group("HTTP").add_argument
    add("--http", metavar="[HOST:]PORT", help="Serve Streamable HTTP; by default on 127.0.0.1.")
    add("--url", help="The address that clients use, if it is not that one: https://code.example.com/mcp.")
    add("--allow-origin", action="append", default=[], metavar="ORIGIN", help="Accept this Origin too; repeatable.")
    about = "Accept these bearer tokens: a name and a token on each line. CODEINTEL_MCP_TOKEN may hold one."
    add("--tokens", type=_path, metavar="FILE", help=about)
    add("--jwks", metavar="URL", help="Accept OAuth tokens (JWTs) that are signed by these keys.")
    add("--issuer", metavar="URL", help="Who must have issued them.")
    add("--audience", help="Whom they must be for. Default: --url.")
    return made


def _path(text: str) -> Path:
    """A client starts us with no shell to read the ~."""
    return Path(os.path.expanduser(text))


async def _serve(given: argparse.Namespace) -> None:
    needed = ["mcp", *["filelock"] * (given.notes is not None), *["pydantic_monty"] * _has_code(given)]
    if not all(map(find_spec, needed)):
        raise codeintel.ConfigError("This needs the mcp extra. In a checkout of codeintel: pip install '.[mcp]'")
    for flag in ("url", "allow_origin", "tokens", "jwks", "issuer", "audience"):
        if getattr(given, flag) and given.http is None:
            raise codeintel.ConfigError(f"--{flag.replace('_', '-')} needs --http.")
    door = None if given.http is None else Door.of(given)
    if not door:
        loading.load_for_stdio()
    async with assembled(given, door) as server:
        if door:
            await door.serve(server, Audit(given.audit_log))
        else:
            async with stdio_server() as (reader, writer):
                await server.run(reader, writer, server.create_initialization_options())


@asynccontextmanager
async def assembled(given: argparse.Namespace, door: Door | None = None) -> AsyncIterator[Server[Any]]:
    """The server that some flags describe, on no transport yet."""
    audit, budget = Audit(given.audit_log), given.budget * 1024
    async with AsyncExitStack() as stack:
        code = codeintel.connect(*given.source, config=given.config, fallback=given.fallback)
        await stack.enter_async_context(code)
        if door and door.verifier:
            noted = None if given.notes is None else notes.home()
            sources.keep_out(code, {"the tokens": given.tokens, "the audit log": audit.file, "all notes": noted})
        more = [] if given.notes is None else [notes.tool(code, given.notes, budget)]
        if _has_code(given):
            more += await stack.enter_async_context(scripts.tools(code, budget, audit, toolsets.methods(given.disable)))
        tools = toolsets.choose(code, given.toolset or ["core"], given.disable, more)
        audit.write("start", release=version("codeintel-sdk"), tools=[tool.name for tool in tools])
        yield build(code, tools, budget, audit, Turns(running=32, each=8) if door else None)


def _has_code(given: argparse.Namespace) -> bool:
    return "code" in (given.toolset or ())
