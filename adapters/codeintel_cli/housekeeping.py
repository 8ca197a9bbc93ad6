"""The flags of the commands that are about the config file. Their code is loaded only if they run."""

import argparse
from typing import Any

lazy from codeintel_cli import setup, status

_AGENTS = ("claude", "codex", "gemini", "vscode", "cursor", "other")
_SETUP = "With no SOURCE it asks questions. With one it asks none, and a secret is never given as an argument."
_SETUP_STATUS = "The exit status is 0 if all was done, 1 if a client could not be told, and 2 if nothing was saved."
_STATUS_STATUS = "The exit status is 0 if all is well, 1 if a source is not, and 2 if the config file is broken."


def add_commands(commands: Any) -> None:
    about = "Try a source, save it in the config file, and tell your agents of it."
    command = _command(commands, "setup", about, _SETUP, _SETUP_STATUS)
    command.set_defaults(run=lambda given: setup.run(given))
    add = command.add_argument
    about = "A folder, or a server such as opengrok+URL. With only --client, the name of a saved source."
    add("place", nargs="?", metavar="SOURCE", help=about)
    add("--name", help="The name to save it under. Default: from the folder's, or the server's.")
    add("--username", help="For basic authentication, with a password.")
    secret = command.add_mutually_exclusive_group().add_argument
    for key in ("token", "password"):
        secret(f"--{key}-stdin", action="store_true", help=f"Read the {key} from a pipe, and put it in the keychain.")
        secret(f"--{key}-env", metavar="VARIABLE", help=f"The {key} is in this variable, whenever it is needed.")
        secret(f"--{key}-file", metavar="FILE", help=f"The {key} is in this file, whenever it is needed.")
    add("--ca", metavar="FILE", help="A PEM file of certificate authorities to trust.")
    add("--default", action="store_true", help="Use it when no source is given.")
    add("--replace", action="store_true", help="Replace a source of the same name.")
    add("--no-check", action="store_true", help="Save it without trying it.")
    add("--client", action="append", default=[], choices=_AGENTS, help="Add the MCP server to it; repeatable.")

    about = "Check the config file, and every source in it."
    command = _command(commands, "status", about, "", _STATUS_STATUS)
    command.set_defaults(run=lambda given: status.run(given))
    add = command.add_argument
    add("names", nargs="*", metavar="SOURCE", help="Check only these.")
    add("--timeout", type=seconds, default=20, metavar="SECONDS", help="How long to wait for each. Default: 20.")
    add("--json", action="store_true", default=argparse.SUPPRESS, help="Print JSON.")


def _command(commands: Any, name: str, about: str, more: str, epilog: str) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=about, description=f"{about} {more}", epilog=epilog, allow_abbrev=False
    )
    about = "The file that names sources, in place of your own."
    command.add_argument("--config", metavar="FILE", default=argparse.SUPPRESS, help=about)
    return command


def seconds(text: str) -> float:
    if not 0 < (number := float(text)) < 1e9:
        raise ValueError(text)
    return number
