"""Telling an MCP client of the server: by its own command, since its files are its own."""

import json
import os
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Callable, Mapping
from pathlib import Path

import attrs

import codeintel
from codeintel_cli.terminal import say

_PATIENCE = 60
_BUS = "DBUS_SESSION_BUS_ADDRESS"
"""On Linux it leads to the keychain."""


@attrs.frozen
class Server:
    name: str
    command: str
    args: list[str]
    variables: list[str]
    """That the source reads."""

    @classmethod
    def of(cls, source: str, config: codeintel.ConfigFile) -> Server:
        """With full paths, since a client starts it in another folder and with other variables."""
        folders = os.pathsep.join([sysconfig.get_path("scripts"), *filter(os.path.isabs, os.get_exec_path())])
        command = shutil.which("codeintel-mcp", path=folders) or "codeintel-mcp"
        # A source that variables define needs no file, and one that is named must exist.
        file = ["--config", str(config.path)] * config.path.exists()
        return cls(f"codeintel-{source}", command, ["-s", source, *file], config.variables(source))

    @property
    def entry(self) -> dict[str, object]:
        return {"type": "stdio", "command": self.command, "args": self.args}


@attrs.frozen
class Agent:
    title: str
    program: str = ""
    adding: Callable[[Server], list[str]] | None = None
    has_get: bool = False
    """Whether `mcp get NAME` tells if it has a server."""
    file: str = "its list of MCP servers"
    """Where the snippet goes, if it has no command."""

    @property
    def path(self) -> str | None:
        found = shutil.which(self.program) if self.program else None
        return found if found and os.path.isabs(found) else None


def _claude(server: Server) -> list[str]:
    return ["mcp", "add", "--scope", "user", "--transport", "stdio", server.name, "--", server.command, *server.args]


def _codex(server: Server) -> list[str]:
    # It passes on only a few variables, and its command cannot add to them.
    bus = ["--env", f"{_BUS}={os.environ[_BUS]}"] if os.environ.get(_BUS) else []
    return ["mcp", "add", server.name, *bus, "--", server.command, *server.args]


def _gemini(server: Server) -> list[str]:
    # It holds back what looks like a secret, unless the entry names it; and it expands this at each start.
    secrets = [f"--env={variable}=${variable}" for variable in server.variables]
    return ["mcp", "add", server.name, server.command, "--scope", "user", *secrets, "--", *server.args]


def _vscode(server: Server) -> list[str]:
    return ["--add-mcp", json.dumps({"name": server.name, **server.entry})]


AGENTS: Mapping[str, Agent] = {
    "claude": Agent("Claude Code", "claude", _claude, has_get=True),
    "codex": Agent("Codex", "codex", _codex, has_get=True),
    "gemini": Agent("Gemini CLI", "gemini", _gemini),
    "vscode": Agent("VS Code", "code", _vscode),
    "cursor": Agent("Cursor", file="~/.cursor/mcp.json"),
    "other": Agent("Another client"),
}


def register(agent: Agent, server: Server) -> bool:
    """False if its command is missing or failed."""
    say()
    if not agent.adding:
        say(f"{agent.title}: add this to {agent.file}.")
        say(json.dumps({"mcpServers": {server.name: server.entry}}, indent=2))
        return True
    words, problem = agent.adding(server), ""
    if not (program := agent.path):
        problem = f"{agent.program} is not on PATH."
    elif agent.has_get and not _failure([program, "mcp", "get", server.name]):
        say(f"{agent.title}: it has {server.name} already, which is left as it is.")
    elif not (problem := _failure([program, *words])):
        say(f"{agent.title}: added {server.name}.")
    if problem:
        line = (subprocess.list2cmdline if os.name == "nt" else shlex.join)([agent.program, *words])
        say(f"{agent.title}: {problem}\nTo add the server yourself:\n  {line}")
    if agent is AGENTS["codex"] and server.variables:
        say(f"  In its config.toml, add env_vars = {json.dumps(server.variables)} under [mcp_servers.{server.name}].")
    return not problem


def _failure(command: list[str]) -> str:
    try:
        # Away from any checkout, whose own settings the client would read.
        done = subprocess.run(
            command, cwd=Path.home(), stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE, check=False
        )
    except subprocess.TimeoutExpired:
        return f"its command did not end in {_PATIENCE} seconds."
    except OSError as error:
        return f"its command cannot be run: {error.strerror}."
    said = (done.stderr or done.stdout).decode(errors="replace").strip()
    return f"its command failed with status {done.returncode}. {said[-1000:]}".strip() if done.returncode else ""
