"""The command line, built from the library's own description of its methods.

It uses argparse because start-up is a large part of every command's time.
"""

import argparse
import os
from collections.abc import Sequence
from typing import Any
lazy from importlib.metadata import version

lazy import argcomplete

import codeintel
from codeintel_cli import housekeeping

SHELLS = ("bash", "zsh", "fish", "powershell")

# Each method's own name, with dashes, works too.
_COMMANDS = {
    "symbol_context": "context",
    "call_graph": "calls",
    "dependency_map": "deps",
    "folder_map": "folders",
    "find_files": "files",
}
_GRAPHS = ("call_graph", "hierarchy", "dependency_map", "folder_map", "impact")
_LETTERS = {"regex": "-e", "word": "-w", "context": "-C", "glob": "-g", "language": "-t", "limit": "-n"}
_EPILOG = """\
Text that starts with a dash goes after --, as in: codeintel search -- '->next'
The exit status is 0 if something was found, 1 if nothing was, and 2 on an error."""


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print("codeintel", version("codeintel-sdk"))
        parser.exit()


class _Words(argparse.Action):
    def __call__(self, parser: object, namespace: object, values: Any, option_string: object = None) -> None:
        setattr(namespace, self.dest, " ".join(values))


def parse(words: Sequence[str]) -> argparse.Namespace:
    completing = "_ARGCOMPLETE" in os.environ
    parser = _new(argparse.ArgumentParser, prog="codeintel", description=codeintel.__doc__)
    parser.add_argument("--version", action=_Version, nargs=0, help="Show the version.")
    _add_shared(parser, "source")
    parser.set_defaults(source=[], later_source=[], config=None, fallback=False)
    parser.set_defaults(json=False, color="auto", guesses=False, format="tree")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)
    for operation in codeintel.operations():
        dashed = operation.name.replace("_", "-")
        name, *aliases = names = list(dict.fromkeys([_COMMANDS.get(operation.name, dashed), dashed]))
        command = _new(
            commands.add_parser,
            name,
            aliases=aliases,
            help=operation.summary,
            description=operation.description,
        )
        command.set_defaults(operation=operation)
        if completing or any(name in words for name in names):
            _add_parameters(command, operation)
    housekeeping.add_commands(commands)
    completion = commands.add_parser("completion", help="Print a script that sets up tab completion.")
    completion.add_argument("shell", choices=SHELLS)
    if completing:
        argcomplete.autocomplete(parser)
    given, left = parser.parse_known_args(words or ["--help"])
    if left:
        quoting = "" if left[0].startswith("-") else "Put quotes round an argument that has spaces. "
        advice = f"{quoting}For the options, see: codeintel {given.command} --help"
        parser.error(f"unrecognized arguments: {' '.join(left)}\n{advice}")
    if given.json and given.format != "tree":
        parser.error(f"--json and --format {given.format} cannot go together")
    if "nodes" in given and given.format == "tree":
        parser.error("--nodes goes with --format dot, mermaid or svg")
    return given


def _new(make: Any, *args: str, **kwargs: Any) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser: argparse.ArgumentParser = make(*args, **kwargs, epilog=_EPILOG, formatter_class=layout, allow_abbrev=False)
    return parser


def _add_shared(parser: argparse.ArgumentParser, sources: str) -> None:
    """These work before the command and after it."""
    group = parser.add_argument_group("source and output", argument_default=argparse.SUPPRESS)
    about = "A folder, a server such as opengrok+URL, or a name from the config file; repeatable."
    group.add_argument("-s", "--source", dest=sources, metavar="SOURCE", action="append", help=about)
    group.add_argument(
        "--fallback", action="store_true", help="Ask the sources in turn until one can answer, not together."
    )
    group.add_argument("--config", metavar="FILE", help="The file that names sources, in place of your own.")
    group.add_argument("--json", action="store_true", help="Print JSON.")
    group.add_argument("--color", choices=("auto", "always", "never"), help="When to use colour.")


def _add_parameters(command: argparse.ArgumentParser, operation: codeintel.Operation) -> None:
    for parameter in operation.parameters:
        shown = parameter.default is not None and parameter.type is not bool
        settings: dict[str, Any] = {
            "default": parameter.default,
            "help": parameter.help + (f" Default: {parameter.default}." if shown else ""),
        }
        if parameter.name == "question":
            # Unlike a search's text, it means the same after the shell has split it.
            command.add_argument(parameter.name, nargs="+", action=_Words, **settings)
            continue
        if parameter.positional:
            count = "+" if parameter.many else None if parameter.required else "?"
            command.add_argument(parameter.name, nargs=count, **settings)
            continue
        if parameter.type is bool:
            settings["action"] = "store_true"
        elif parameter.name == "limit":
            settings |= {"type": limit, "help": f"{settings['help']} 'all' lifts it."}
        else:
            settings |= {"type": parameter.type, "choices": parameter.choices or None}
            settings["action"] = "append" if parameter.many else "store"
        letter = [_LETTERS[parameter.name]] if parameter.name in _LETTERS else []
        command.add_argument(*letter, "--" + parameter.name.replace("_", "-"), **settings)
    if operation.name in ("symbol_context", "call_graph", "hierarchy", "impact"):
        command.add_argument("--guesses", action="store_true", help="List the edges that match by name only.")
    if operation.name in _GRAPHS:
        _add_formats(command)
    _add_shared(command, "later_source")


def _add_formats(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("drawing", argument_default=argparse.SUPPRESS)
    about = "How to write the graph; svg needs the viz extra. Default: tree."
    group.add_argument("--format", choices=("tree", "dot", "mermaid", "svg"), help=about)
    about = "The most nodes to draw, with the rest counted; 'all' lifts it. Default: all for dot, else 100."
    group.add_argument("--nodes", type=limit, help=about)


def limit(text: str) -> int | None:
    return None if text.lower() in ("all", "none") else int(text)
