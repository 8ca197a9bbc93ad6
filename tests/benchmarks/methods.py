"""Every method through the library, the command line and MCP, on seeded questions about some checkouts."""

import argparse
import asyncio
import random
import sys
import time
from pathlib import Path
from statistics import median

import mcp

import codeintel
from codeintel.model.code import FUNCTIONS, TYPES
from codeintel.syntax import parsed
from tests.benchmarks.local import CLI
from tests.benchmarks.measure import run

_TOOLS = {"ls": "list", "explore": "explore_repository"}
_NO_TOOLS = {"stream", "folder_map"}


async def questions(code, chance):
    """The arguments of each method, from a random function, a type, and a commit's subject."""
    files = await code.find_files("*", language=["c", "go", "python"], skip="tests,docs,vendored", limit=None)
    symbols = [symbol for file in chance.sample(list(files), min(len(files), 8)) for symbol in await code.outline(file)]
    function = chance.choice([symbol for symbol in symbols if symbol.kind in FUNCTIONS and not symbol.is_declaration])
    kind = chance.choice([symbol for symbol in symbols if symbol.kind in TYPES] or [function])
    commit = chance.choice([one for one in await code.history(function.path, limit=20) if len(one.parents) == 1])
    text, file, folder = {"text": function.name}, {"path": function.path}, {"path": function.path.rpartition("/")[0]}
    name, place = {"name": function.name}, {"name": f"{function.path}:{function.line}"}
    return {
        **dict.fromkeys(["search", "count", "stream", "search_and_read"], text),
        **dict.fromkeys(["read", "outline", "guidance", "history", "blame", "contributors", "dependency_map"], file),
        **dict.fromkeys(["definitions", "references", "symbol_context", "call_graph"], name),
        **{method: {} for method in ["repos", "refs", "health", "overview"]},
        **dict.fromkeys(["ls", "folder_map"], folder if folder["path"] else file),
        "batch_search": {"queries": [function.name, kind.name]},
        "explore": {"question": commit.subject},
        "find_files": {"pattern": Path(function.path).stem},
        "hierarchy": {"name": kind.name},
        "symbol_history": place,
        "diff": {"base": commit.parents[0], "head": commit.id},
        "show": {"rev": commit.id},
        "what_changed": {"base": "HEAD~5"},
        "impact": {"rev": commit.id},
    }


async def by_library(code, operation, arguments):
    parsed._parses.clear()
    started, asked = time.perf_counter(), operation.ask(code, **arguments)
    if isinstance(asked, codeintel.Stream):
        async with asked:
            assert [hit async for hit in asked]
    else:
        await asked
    return time.perf_counter() - started


def by_command(folder, operation, arguments):
    words = [operation.name.replace("_", "-"), "--json"]
    words += [
        f"--{p.name}={arguments[p.name]}" for p in operation.parameters if p.name in arguments and not p.positional
    ]
    values = [arguments[p.name] for p in operation.parameters if p.name in arguments and p.positional]
    done = run(
        [CLI, *words, *["--"] * bool(values), *(values[0] if operation.name == "batch_search" else values)], folder
    )
    assert done.output.startswith(b"{"), operation.name
    return done.seconds


async def by_tool(client, operation, arguments):
    if operation.name in _NO_TOOLS:
        return None
    arguments = {"query" if name == "question" else name: value for name, value in arguments.items()}
    started = time.perf_counter()
    reply = await client.call_tool(_TOOLS.get(operation.name, operation.name), arguments)
    assert not reply.is_error, reply.content
    return time.perf_counter() - started


async def measure(folder, rounds, seed):
    """For each method, its times by each of the three ways."""
    chance, times = random.Random(seed), {}
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "codeintel_mcp", "-s", str(folder), "--toolset", "all"]
    )
    async with codeintel.connect(folder, models=False) as code, mcp.Client(server) as client:
        for _ in range(rounds):
            asked = await questions(code, chance)
            for operation in (each for each in codeintel.operations() if each.name in asked):
                arguments = asked[operation.name]
                row = (
                    await by_library(code, operation, arguments),
                    by_command(folder, operation, arguments),
                    await by_tool(client, operation, arguments),
                )
                print(folder.name, operation.name, arguments, f"{row[0]:.2f} s", file=sys.stderr)
                times.setdefault(operation.name, []).append(row)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    measured = [asyncio.run(measure(folder, given.rounds, given.seed)) for folder in given.folders]
    ways = [f"{folder.name}: library | CLI | MCP" for folder in given.folders]
    print(f"| Median ms | {' | '.join(ways)} |\n|---|{'---|' * 3 * len(ways)}")
    for name in measured[0]:
        columns = (column for times in measured for column in zip(*times[name], strict=True))
        print(f"| `{name}` | {' | '.join('' if None in c else f'{1000 * median(c):,.0f}' for c in columns)} |")


if __name__ == "__main__":
    main()
