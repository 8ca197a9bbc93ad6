"""Ask the library, and print what it says."""

import argparse
import asyncio
import io
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from itertools import batched
from typing import Any, NoReturn

lazy from argcomplete.shell_integration import shellcode

import codeintel
from codeintel_cli import arguments
from codeintel_cli.progress import showing_progress
from codeintel_cli.terminal import harmless, wants_color

FOUND, NOTHING, ERROR, INTERRUPTED = 0, 1, 2, 130
_AT_ONCE = 20_000
"""How many hits of one file are laid out together."""


def run_and_exit() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    status = _run(sys.argv[1:])
    sys.stderr.flush()
    # Freeing every parsed file on the way out would add a tenth to a large question's time.
    os._exit(status)


def _run(words: Sequence[str]) -> int:
    try:
        given = arguments.parse(words)
        if "run" in given:
            status: int = given.run(given)
        else:
            status = _completion(given.shell) if "shell" in given else asyncio.run(_answer(given))
        sys.stdout.flush()
    except codeintel.Error as error:
        _warn(str(error))
        return ERROR
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return FOUND
    except Exception:
        # Python's own status for a crash, 1, would say that nothing was found.
        traceback.print_exc()
        return ERROR
    return status


async def _answer(given: argparse.Namespace) -> int:
    operation: codeintel.Operation = given.operation
    options = {parameter.name: getattr(given, parameter.name) for parameter in operation.parameters}
    async with codeintel.connect(
        *given.source, *given.later_source, config=given.config, fallback=given.fallback
    ) as code:
        asked = operation.ask(code, **options)
        if isinstance(asked, codeintel.Stream):
            return await _stream(asked, await _style(given, code), as_json=given.json)
        async with showing_progress():
            answer = await asked
        # By now a server has named its repositories, so this costs no request.
        style = await _style(given, code)
    sys.stdout.write(_written(answer, given, style))
    _report(answer)
    return _status(answer)


def _written(answer: Any, given: argparse.Namespace, style: codeintel.Style) -> str:
    if given.json:
        return codeintel.to_json(answer) + "\n"
    if given.format == "tree":
        return codeintel.to_text(answer, style)
    draw: Callable[..., str] = getattr(answer, f"to_{given.format}")
    return draw(nodes=given.nodes) if "nodes" in given else draw()


async def _style(given: argparse.Namespace, code: codeintel.Client) -> codeintel.Style:
    terminal, color = sys.stdout.isatty(), wants_color(given.color)
    is_moot = given.json or given.operation.name == "health" or code.is_mixed
    several = not is_moot and len(await code.repos(limit=2)) > 1
    return codeintel.Style(terminal, color, several, given.guesses, origins=code.is_mixed)


async def _stream(stream: codeintel.Stream, style: codeintel.Style, *, as_json: bool) -> int:
    status = NOTHING
    async with stream:
        while hits := await stream.next_file():
            if as_json:
                sys.stdout.writelines(codeintel.to_json(hit) + "\n" for hit in hits)
            else:
                sys.stdout.write("\n" * (style.terminal and status == FOUND))
                sys.stdout.writelines(codeintel.to_text(some, style) for some in batched(hits, _AT_ONCE, strict=False))
            status = FOUND
    _report(stream)
    return status


def _report(answer: codeintel.Answer) -> None:
    sys.stdout.flush()
    for gap in answer.gaps:
        _warn(f"{gap.kind}: {gap.message} {gap.remedy}".rstrip())
    if isinstance(answer, codeintel.Results) and answer.cursor:
        _warn(f"next page: --cursor {answer.cursor}")


def _status(answer: object) -> int:
    match answer:
        case codeintel.Results([codeintel.Health(), *_] as sources):
            return FOUND if all(source.ok for source in sources) else ERROR
        case codeintel.Results([codeintel.Outcome(), *_] as outcomes):
            if any(outcome.error for outcome in outcomes):
                return ERROR
            found = any(outcome.hits for outcome in outcomes)
        case codeintel.CallGraph():
            found = bool(answer.edges)
        case codeintel.Hierarchy():
            found = bool(answer.edges or answer.external)
        case codeintel.DependencyMap() | codeintel.FolderMap():
            found = bool(answer.edges or answer.external or answer.unresolved)
        case codeintel.Diff():
            found = bool(answer.files)
        case codeintel.Changes():
            found = bool(answer.commits or answer.symbols or answer.diff.files)
        case codeintel.Impact():
            found = bool(answer.changed or answer.callers or answer.tests)
        case _:
            found = bool(answer)
    return FOUND if found else NOTHING


def _warn(message: str) -> None:
    print("codeintel:", harmless(message), file=sys.stderr)


def _completion(shell: str) -> int:
    print(shellcode(["codeintel"], shell=shell))
    return FOUND
