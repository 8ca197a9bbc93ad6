"""What the `code` toolset costs: `nox -s bench -- scripts SOURCE`, where SOURCE holds flask. See docs/benchmarks.md."""

import argparse
import asyncio
import json
import os
import statistics
import sys
import time

import mcp

from tests.benchmarks.measure import Table
from tests.benchmarks.tokens import listed, tokens

FOUR_STEPS = """
import asyncio
[symbol] = await code.definitions("Flask.finalize_request", repo="flask")
source, blame, graph = await asyncio.gather(code.read(symbol), code.blame(symbol), code.call_graph(symbol, depth=2))
{
    "where": f"{symbol.path}:{source.start}-{source.end}",
    "returns": source.text.split("\\n")[-1].strip(),
    "authors": sorted({run.commit.author for run in blame if run.commit}),
    "calls": sorted(f"{edge.caller.name} > {edge.callee.name}" for edge in graph.edges if edge.is_followed),
}
"""
CALLS = {
    "full_dispatch_request > finalize_request",
    "handle_exception > finalize_request",
    "wsgi_app > full_dispatch_request",
    "wsgi_app > handle_exception",
}


def serving(source):
    command = ["-m", "codeintel_mcp", "-s", source, "--toolset", "code"]
    return mcp.Client(mcp.StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ)))


async def timed(client, tool, **arguments):
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    assert bool(result.is_error) == (tool == "execute" and not arguments), result.content[0].text
    return time.perf_counter() - started, result.content[0].text


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a folder that holds a checkout of flask, or a server that indexes one")
    source = parser.parse_args().source
    async with serving(source) as client:
        size = tokens(await listed(client)) + tokens(client.instructions) + tokens((await timed(client, "api"))[1])
        first, _ = await timed(client, "execute", script="1")
        took, reply = await timed(client, "execute", script=FOUR_STEPS)
        # No call does less than one that is refused for want of its argument.
        pairs = [
            ((await timed(client, "execute", script="1"))[0], (await timed(client, "execute"))[0]) for _ in range(300)
        ]
    print(f"{reply}\nThe first script, which starts a worker: {first * 1000:.0f} ms")
    print(f"The four steps: {took * 1000:.0f} ms, {tokens(FOUR_STEPS)} tokens in and {tokens(reply)} out")
    found, _ = json.JSONDecoder().raw_decode(reply)
    is_right = found["where"] == "src/flask/app.py:1021-1051" and found["authors"] and {*found["calls"]} >= CALLS
    table = Table()
    table.count("Tokens of the list, instructions and stubs", size, 2000, size <= 2000)
    table.count("Find, read, blame and trace in one script", bool(is_right), 1, bool(is_right))
    ours, baseline = map(statistics.median, zip(*pairs, strict=True))
    cells = [f"{ours * 1000:.1f} ms", f"trivial call {baseline * 1000:.1f} ms", f"{ours / baseline:.2f}", "3"]
    table.row("A script that makes no call", cells, ours <= 3 * baseline)
    return table.missed > 0


if __name__ == "__main__":
    raise SystemExit(asyncio.run(main()))
