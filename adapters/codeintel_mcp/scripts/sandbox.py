"""Running a script in a worker process, and fitting what it gives to the budget."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Annotated

import pydantic_monty as monty

import codeintel
from codeintel_mcp import replies
from codeintel_mcp.audit import Audit
from codeintel_mcp.callers import Turns
from codeintel_mcp.scripts import stubs
from codeintel_mcp.scripts.calls import MOST_CALLS, Calls
from codeintel_mcp.scripts.prelude import PRELUDE
from codeintel_mcp.tools import Tool

SECONDS = 60
"""In all, with the waits for answers."""
WORKERS = 8
LIMITS = monty.ResourceLimits(max_feed_duration_secs=5, max_memory=256 << 20, max_suspensions=10 * MOST_CALLS)
MOST_PRINTED = 1 << 20
_LONGEST_GAP = 400
_ROOM_FOR_CUT = 120
_UNAWAITED = "A call gives its answer only if it is awaited: `await code.METHOD(...)`."
_ADVICE = {
    r"AttributeError: 'Results_": "Here Results is a tuple. page(results) has its total, cursor and gaps.",
    r"\w+: .*'coroutine'": _UNAWAITED,
    r"TypeError: (tuple indices|.* not JSON serializable)": (
        "Values are named tuples: write value.field. The last expression is written as JSON for you."
    ),
    r"NotImplementedError: gather": "To pass over a failure, gather an async function that catches RuntimeError.",
    r"NameError: name '(NotFound|Ambiguous|QueryError)'": "A failure is a RuntimeError that starts with its kind.",
    r"ModuleNotFoundError: No module named 'code": "`code` needs no import.",
    r"TimeoutError|MemoryError|RuntimeError: suspension": "The script passed a bound. Do less in each one.",
    r"AttributeError|NameError": "The api tool lists the methods and fields.",
}
"""By how an error starts. The first that fits is given."""


@asynccontextmanager
async def tools(
    code: codeintel.Client, budget: int, audit: Audit, disabled: Sequence[str]
) -> AsyncIterator[list[Tool]]:
    """`disabled` names the methods that a script may not call. No worker starts before the first script."""
    # A loop must not start work on a server, where it counts against a quota.
    offered = [each for each in codeintel.operations(code) if each.is_read_only]
    offered = [each for each in offered if each.name not in (*disabled, "stream")]
    methods = {operation.name: Tool.of(operation, is_text=True) for operation in offered}

    async def api(_: object, name: Annotated[str | None, "A method, for its help."] = None) -> str:
        """Typed stubs for execute. Read them first."""
        return stubs.of_one(offered, name) if name else stubs.of_all(offered)

    async def execute(_: object, script: Annotated[str, ""]) -> str:
        """Run Python that asks about the code, as in `await code.search("x")`. Gives its prints and last expression."""
        async with turns.take():
            return await _run(pool, code, Calls(code, methods, audit), script, budget)

    turns = Turns(running=WORKERS, each=WORKERS // 2)
    async with monty.AsyncMonty(min_processes=0, max_processes=WORKERS) as pool:
        yield [Tool.of(codeintel.Operation(method.__name__, method), is_text=True) for method in (api, execute)]


async def _run(pool: monty.AsyncMonty, code: codeintel.Client, calls: Calls, script: str, budget: int) -> str:
    printed, result, problem = monty.CollectString(MOST_PRINTED), "", ""
    try:
        async with aclosing(calls), asyncio.timeout(SECONDS), pool.checkout(limits=LIMITS) as session:
            await session.feed_run(PRELUDE, external_lookup=calls.names())
            last = await session.feed_run(script, external_lookup=calls.names(), print_callback=printed)
        if isinstance(last, str) and re.fullmatch(r"<coroutine .*>", last):
            raise codeintel.QueryError(_UNAWAITED)
        result = "" if last is None else await _shown(code, await asyncio.to_thread(calls.values.taken, last))
    except (monty.MontySyntaxError, monty.MontyRuntimeError) as error:
        problem = error.display() + _advice(str(error))
    except (monty.MontyError, codeintel.QueryError) as error:
        problem = str(error)
    except TimeoutError:
        problem = f"The script was stopped after {SECONDS} seconds."
    # An uncaught failure is in the traceback already.
    left_out = [text for text in calls.left_out if not problem.endswith(text.partition(" failed: ")[2] or text)]
    ending = [*filter(None, [replies.shortened(problem, budget // 4)]), *_gaps(left_out, budget // 4)]
    body = _cut((printed.output + result).removesuffix("\n"), budget - len("\n".join(["", *ending]).encode()))
    text = "\n".join(filter(None, [body, *ending]))
    if problem:
        raise codeintel.QueryError(text)
    return text or "The script gave nothing. End it with an expression, or print."


def _advice(error: str) -> str:
    return next((f"\n{advice}" for start, advice in _ADVICE.items() if re.match(start, error)), "")


async def _shown(code: codeintel.Client, result: object) -> str:
    """An answer as a tool would give it, text as it is, and anything else as JSON with an item on each line."""
    if isinstance(result, codeintel.Answer):
        repos = await replies.has_several_repos(code)
        text = await asyncio.to_thread(codeintel.fit, result, MOST_PRINTED, repos=repos, origins=code.is_mixed)
        # They are told with those of the script's other calls.
        gaps = tuple(f"! {gap.message}" for gap in result.gaps)
        return "\n".join(line for line in text.split("\n") if not line.startswith(gaps))
    if isinstance(result, codeintel.Located | codeintel.Commit):
        return codeintel.to_json(result)
    if isinstance(result, list):
        return "[" + ",\n".join(map(_json, result)) + "]"
    if isinstance(result, dict):
        return "{" + ",\n".join(f"{_json(key)}:{_json(value)}" for key, value in result.items()) + "}"
    return result if isinstance(result, str) else _json(result)


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)


def _gaps(texts: Sequence[str], room: int) -> list[str]:
    lines: list[str] = []
    for text in texts:
        line = f"! {replies.shortened(' '.join(text.split()), _LONGEST_GAP)}"
        if (room := room - len(line.encode()) - 1) < 0:
            return [*lines, f"! And {len(texts) - len(lines):,} more gaps and failures."]
        lines.append(line)
    return lines


def _cut(text: str, room: int) -> str:
    data = text.encode(errors="backslashreplace")
    if len(data) <= room:
        return data.decode()
    head = data[: room - _ROOM_FOR_CUT]
    lines = head.rpartition(b"\n")[0]
    kept = (lines if len(lines) > len(head) // 2 else head).decode(errors="ignore")
    return (
        f"{kept}\n! Cut to fit: {len(kept.encode()):,} of {len(data):,} bytes. Have the script give less, or a slice."
    )
