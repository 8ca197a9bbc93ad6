"""What fourteen questions cost a model, through MCP: `nox -s bench -- tokens FOLDER`. See docs/benchmarks.md."""

import argparse
import ast
import asyncio
import json
import os
import re
import sys
import time
from pathlib import Path

import bpe_openai
import mcp

from tests.benchmarks.measure import Table

ENCODING = bpe_openai.get_encoding("o200k_base")


def questions(folder):
    """Each call, with patterns for the facts that its reply must hold, and for what it must not."""

    def source(path, start, end):
        lines = Path(folder, path).read_text("utf-8").split("\n")
        return [rf"(?m)^{number}:{re.escape(lines[number - 1])}$" for number in range(start, end + 1)]

    def hits(path, *numbers):
        return [rf"(?m)^{re.escape(path)}\n(\d+:.*\n)*{number}:" for number in numbers]

    def calls(*sites):
        return [rf"(?m)^ {re.escape(path)}: .*\b{name} {line}\b" for path, name, line in map(str.split, sites)]

    def files(*paths):
        return [
            rf"src/flask/{folder}(: .*\b)?{name}\.py"
            for folder, name in (re.match(r"(.*/|)(.*)", p).groups() for p in paths)
        ]

    kinds = ast.ClassDef, ast.FunctionDef
    defined = [
        n for n in ast.walk(ast.parse(Path(folder, "flask/src/flask/ctx.py").read_bytes())) if isinstance(n, kinds)
    ]
    binders = [890, 896, 902, 908, 914, 920, 926, 932, 942, 951, 969, 974, 979, 984, 989]
    finalizers = calls("src/flask/app.py handle_exception 948", "src/flask/app.py full_dispatch_request 1019")
    commits = ["4a3eb31f", "3ab698dc", "64a6ed9a", "63dd3e60", "45b805f6"]
    return [
        (
            "search",
            {"text": "loop->time + timeout", "repo": "libuv"},
            [*hits("src/timer.c", 78), *hits("src/win/core.c", 441)],
            [],
        ),
        (
            "search",
            {"text": r"func \(c \*Context\) ShouldBind\w+\(", "regex": True, "repo": "gin"},
            hits("context.go", *binders),
            ["861"],
        ),
        (
            "read",
            {"path": "preprocess_request", "repo": "flask"},
            ["src/flask/app.py", *source("flask/src/flask/app.py", 1366, 1392)],
            [],
        ),
        (
            "symbol_context",
            {"name": "uv_timer_start", "repo": "libuv"},
            [
                "src/timer.c:67-94",
                *source("libuv/src/timer.c", 67, 94),
                "include/uv.h:978",
                *calls(
                    "src/timer.c uv_timer_again 118", "src/fs-poll.c poll_cb 232", "src/win/pipe.c eof_timer_start 2378"
                ),
            ],
            [],
        ),
        (
            "symbol_context",
            {"name": "Flask.finalize_request", "repo": "flask"},
            ["src/flask/app.py:1021-1051", *source("flask/src/flask/app.py", 1021, 1051), *finalizers],
            [],
        ),
        (
            "symbol_context",
            {"name": "Context.AbortWithStatus", "repo": "gin"},
            [
                "context.go:223-227",
                *source("gin/context.go", 223, 227),
                *calls("auth.go BasicAuthForRealm 60", "auth.go BasicAuthForProxy 109"),
                *calls("context.go AbortWithError 249", "recovery.go defaultHandleRecovery 115"),
            ],
            [],
        ),
        (
            "outline",
            {"path": "src/flask/ctx.py", "repo": "flask"},
            [rf"(?m)^ *{node.lineno}-{node.end_lineno} (class )?{node.name}$" for node in defined],
            [r"\b(129|131|181|183)\b"],
        ),
        (
            "call_graph",
            {"name": "uv__io_close", "repo": "libuv"},
            calls("src/unix/kqueue.c uv_fs_event_stop 651", "src/unix/aix.c uv_fs_event_stop 847")
            + calls("src/unix/udp.c uv__udp_close 60", "src/unix/stream.c uv__stream_close 1547"),
            [],
        ),
        (
            "call_graph",
            {"name": "finalize_request", "depth": 2, "repo": "flask"},
            [*finalizers, r"handle_exception .*\n .*wsgi_app 1600", r"full_dispatch_request .*\n .*wsgi_app 1597"],
            [r"(?m)^ \S.*\b26[367]\b"],
        ),
        (
            "dependency_map",
            {"path": "src/flask/blueprints.py", "repo": "flask"},
            files("cli", "globals", "helpers", "wrappers", "sansio/blueprints", "sansio/scaffold")
            + [rf"external: .*\b{name}\b" for name in ("__future__", "os", "datetime", "typing")],
            [r"typing\.py"],
        ),
        (
            "dependency_map",
            {"path": "src/flask/ctx.py", "direction": "used_by", "repo": "flask"},
            files("__init__", "app", "globals", "templating", "sansio/app"),
            [],
        ),
        (
            "blame",
            {"path": "recovery.go:105-116", "repo": "gin"},
            [
                rf"{run}\w* \d{{4}}-\d\d-\d\d \w.*:"
                for run in ("105-108 45b805f6", "109-114 4a3eb31f", "115-116 4cabdd30")
            ],
            [],
        ),
        (
            "history",
            {"path": "recovery.go", "limit": 5, "repo": "gin"},
            ["\n".join(rf"{commit}\w* \d{{4}}-\d\d-\d\d \w.*: .*\(#\d+\)" for commit in commits)],
            [],
        ),
        (
            "diff",
            {"base": "3ab698dc", "head": "4a3eb31f", "path": "recovery.go", "repo": "gin"},
            [r"recovery\.go \+6 -1", r"(?m)^-func defaultHandleRecovery.*(\n\+.*){6}"],
            [],
        ),
    ]


def tokens(value):
    return len(ENCODING.encode(value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))))


async def listed(client):
    return [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="holds checkouts of flask, gin and libuv")
    parser.add_argument("--source", help="a server that indexes the same, to ask in place of the folder")
    parser.add_argument("--show", action="store_true", help="print the tool list and the replies")
    given = parser.parse_args()
    command = ["-m", "codeintel_mcp", "-s", given.source or given.folder]
    started = time.perf_counter()
    async with mcp.Client(
        mcp.StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    ) as client:
        tools = await listed(client)
        listing, right, spent = tokens(tools) + tokens(client.instructions), 0, 0
        print(f"tool list: {listing} tokens, {time.perf_counter() - started:.1f} s after the start")
        print(*[client.instructions, *map(json.dumps, tools)] * given.show, sep="\n", end="\n" * given.show)
        asked = [question for question in questions(given.folder) if question[0] in {tool["name"] for tool in tools}]
        for tool, arguments, facts, errors in asked:
            started = time.perf_counter()
            [reply] = (await client.call_tool(tool, arguments)).content
            took = time.perf_counter() - started
            faults = [f for f in facts if not re.search(f, reply.text)] + [
                e for e in errors if re.search(e, reply.text)
            ]
            right += not faults
            spent += tokens(tool) + tokens(arguments) + tokens(reply.text)
            print(
                f"{tool} {next(iter(arguments.values()))}: {tokens(reply.text)} tokens, {took * 1000:.0f} ms", *faults
            )
            print(reply.text * given.show, end="\n\n" * given.show)
    table = Table()
    table.count("Tokens of the tool list and instructions", listing, 2000, listing <= 2000)
    table.count("Questions whose facts are all in one reply", right, 14, right == 14)
    table.count("All tokens: list, calls and replies", listing + spent, 6000, listing + spent <= 6000)
    return table.missed > 0


if __name__ == "__main__":
    raise SystemExit(asyncio.run(main()))
