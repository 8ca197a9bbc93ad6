"""The `code` toolset: what a script can do, and what it cannot."""

import asyncio
import json
import os
import re
import signal
from pathlib import Path

import attrs
import pytest
from pydantic_monty._binary import find_monty_binary

import codeintel
from codeintel_mcp import scripts
from codeintel_mcp.audit import Audit
from codeintel_mcp.callers import CALLER
from codeintel_mcp.scripts import sandbox
from tests.adapters.mcp.conftest import on_stdio, serve, until
from tests.fixture.processes import running

PAGE = (Path(__file__).parents[3] / "docs/scripts.md").read_text("utf-8")
FILES = {f"src/{n}.py": f"def f{n}(): return 'hit'\n" for n in range(8)}


@pytest.fixture
async def code(project):
    async with codeintel.connect(project(FILES)) as code:
        yield code


@pytest.fixture
async def run(code):
    """The tool without a server round it."""
    async with scripts.tools(code, 8192, Audit(), []) as (_, execute):
        yield lambda script: execute.operation.ask(code, script=script)


async def test_the_manuals_script_gives_what_is_shown(corpus):
    script, shown = re.search(r"(?ms)^```py\n(.*?)^```\n\n```text\n(.*?)\n```$", PAGE).groups()
    async with serve(corpus / "harbor", "--toolset", "code") as agent:
        assert list(await agent.tools()) == ["api", "execute"]
        assert await agent.ask("execute", script=script) == shown


async def test_the_stubs_hold_every_method_and_field_and_each_method_runs(corpus):
    needed = {"text": "berth", "queries": ["berth"], "question": "berth", "pattern": "pool", "name": "Pool"}
    async with serve(corpus / "harbor", "--toolset", "code") as agent:
        stubs = await agent.ask("api")
        assert re.search(r"(?m)^Hit\(Located\): line:int text spans:\[Span\]", stubs)
        for operation in codeintel.operations():
            if operation.name in ("stream", "compile_info"):
                continue
            assert f"\n{operation.name}(" in stubs
            assert operation.summary in await agent.ask("api", name=operation.name)
            taken = [p.name for p in operation.parameters if p.required or p.name == "path"]
            call = f"await code.{operation.name}(**{ {name: needed.get(name, 'harbor/pool.py') for name in taken} })"
            # As compact text, and as data.
            assert await agent.ask("execute", script=call)
            assert (await agent.ask("execute", script=f"[{call}]")).startswith("[")
        assert "mean blame" in await agent.refused("api", name="blaim")


async def test_a_script_has_a_servers_own_methods_but_none_that_is_off_or_starts_work():
    async with serve("sourcegraph+http://127.0.0.1:9", "--toolset", "code", "--disable", "list") as agent:
        assert (await agent.ask("api", name="sourcegraph_query")).startswith("sourcegraph_query(query, limit=25")
        for name in ("sourcegraph_deep_search", "ls", "aclose", "backend"):
            assert "has no attribute" in await agent.refused("execute", script=f"await code.{name}('x')")


async def test_values_are_data_that_can_be_compared_and_passed_back(run, monkeypatch):
    monkeypatch.setattr(codeintel.Hit, "to_pandas", lambda self: 1, raising=False)
    script = """
hits = await code.search("hit")
again = await code.search("hit", limit="2")
[len(hits), len({*hits, *again}), hits[-1].path, (await code.read(hits[1])).text, bool(await code.search("absent")),
 hasattr(hits[0], "to_pandas"), hasattr(hits, "to_records"), hasattr(await code.read(hits[0]), "numbered")]"""
    shown = (await run(script)).partition("\n!")[0]
    assert json.loads(shown) == [8, 8, "src/7.py", "def f1(): return 'hit'", False, False, False, False]
    assert await run("await code.read('src/0.py')") == "src/0.py\n1:def f0(): return 'hit'"
    assert await run("print('a'); {(1, 2): {3}}") == 'a\n{"[1, 2]":[3]}'
    assert await run("import collections\ncollections.namedtuple('Hit', 'path')('mine')") == '{"path":"mine"}'


async def test_an_argument_may_be_a_path_any_collection_or_text_that_looks_like_a_repr(run):
    script = """
import pathlib
type = str = isinstance = None
batch = await code.batch_search({"f1(": 1, "re.compile('a')": 2}.keys(), path=pathlib.Path("src"))
[[outcome.query, len(outcome.hits)] for outcome in batch]"""
    assert json.loads(await run(script)) == [["f1(", 1], ["re.compile('a')", 0]]


async def test_a_gap_or_failure_that_is_ignored_is_reported(run):
    assert re.fullmatch(r"2\n! search: .*cursor\.", await run("len(await code.search('hit', limit=2))"))
    swallowed = await run("try:\n  await code.read('no.py')\nexcept Exception:\n  pass\n'fine'")
    assert swallowed.startswith("fine\n! read failed: NotFound: ")
    batch = await run("len(await code.batch_search(['hit', '('], regex=True, limit=1))")
    assert re.fullmatch(r"2\n! batch_search: 'hit': Showing .*\n! batch_search: '\(' was not searched.*", batch)
    flood = await run("await code.search('hit', limit=1)\nprint('é' * 100_000)")
    assert len(flood.encode()) <= 8192
    assert re.search(r"é\n! Cut to fit: .* of 200,000 bytes.*\n! search: ", flood)


async def test_a_page_that_was_followed_is_no_gap(run):
    script = """
first = await code.search("hit", limit=5)
rest = await code.search("hit", limit=5, cursor=page(first).cursor)
[page(first).total, page(first).gaps[0].kind, len(rest)]"""
    assert json.loads(await run(script)) == [8, "limit", 3]
    assert json.loads(await run("page(await code.search('hit'))"))["total"] == 8


async def test_calls_overlap_within_a_bound_and_end_with_their_script(slow_ripgrep, run, record):
    script = "import asyncio\nawait asyncio.gather(*[code.search(str(n)) for n in range(20)])"
    task = asyncio.create_task(run(script))
    await until(lambda: len(running(record)) > 1)
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
    await until(lambda: not running(record))
    assert len(record.read_text().split()) <= 8


async def test_one_callers_scripts_leave_workers_for_the_others(slow_ripgrep, run, record):
    with CALLER.set("token:ana"):
        flood = asyncio.gather(*(run("await code.search('hit')") for _ in range(sandbox.WORKERS)))
    await until(lambda: len(running(record)) >= sandbox.WORKERS // 2)
    assert await run("1 + 1") == "2"
    assert len(running(record)) == sandbox.WORKERS // 2
    flood.cancel()
    await asyncio.gather(flood, return_exceptions=True)
    await until(lambda: not running(record))


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("open('src/0.py').read()", "PermissionError"),
        ("import os\nos.environ", "not supported"),
        ("import socket", "No module"),
        ("await code.read('../outside')", "QueryError"),
        ("while True: pass", "TimeoutError"),
        ("import asyncio\nawait asyncio.sleep(9)", "stopped after"),
        ("x = 'a' * 2**30", "MemoryError"),
        ("def f(): f()\nf()", "RecursionError"),
        ("for _ in range(200): print('a' * 10_000)", "MemoryError"),
        ("a = ['a' * 1000]\nfor _ in range(40): a = [a, a]\na", "over 8 MB"),
        ("a = []\nfor _ in range(5000): a = [a]\na", "nested too deeply"),
        ("while True: await code.repos()", "may make 200 calls"),
        ("await code.search('a', langauge='go')", "mean language"),
        ("await code.search('a', True)", "by position"),
        ("await code.search((await code.ls())[0])", "takes one string"),
        ("await code.read(await code.ls())", "not a whole Results. Pick from its items"),
        ("import re\nawait code.search(re.compile('hit'))", r"text takes plain data, not a Pattern.*\.pattern"),
        ("await code.batch_search(['hit', b'hit'])", "queries takes plain data, not a bytes"),
        ("await code.search(code.read('src/0.py'))", "Await it first"),
        ("await code.search(lambda: 'hit')", "not a function"),
        ("(await code.ls()).total", r"page\(results\)"),
        ("def (", "SyntaxError"),
        ("code.repos()", "if it is awaited"),
        ("async def main(): pass\nmain()", "if it is awaited"),
        ("len(code.repos())", "if it is awaited"),
        ("(await code.ls())[0]['path']", "write value.field"),
        ("import json\njson.dumps((await code.ls())[0])", "written as JSON for you"),
        ("import asyncio\nawait asyncio.gather(code.ls(), return_exceptions=True)", "catches RuntimeError"),
        ("try: await code.ls('no')\nexcept NotFound: pass", "is a RuntimeError"),
        ("from codeintel import code", "needs no import"),
    ],
)
async def test_a_bad_script_is_told_why_and_the_next_one_runs(run, monkeypatch, script, cause):
    if cause == "TimeoutError":
        monkeypatch.setitem(sandbox.LIMITS, "max_feed_duration_secs", 0.1)
    with monkeypatch.context() as patch:
        if cause == "stopped after":
            patch.setattr(sandbox, "SECONDS", 0.1)
        with pytest.raises(codeintel.QueryError, match=cause) as refusal:
            await run(script)
    assert len(str(refusal.value).encode()) <= 8192
    assert await run("1 + 1") == "2"


async def test_a_worker_that_is_killed_leaves_the_server_serving(project, script, record, monkeypatch):
    monkeypatch.setenv("MONTY_BIN", script("worker", f"echo $$ >> '{record}'\nexec '{find_monty_binary()}' \"$@\""))
    async with on_stdio(project(FILES), "--toolset", "code") as agent:
        assert await agent.ask("execute", script="print(1)") == "1"
        endless = asyncio.create_task(agent.refused("execute", script="while True: pass"))
        assert "search(" in await agent.ask("api")
        os.kill(running(record)[0], signal.SIGKILL)
        assert await endless
        assert await agent.ask("execute", script="2") == "2"
    await until(lambda: not running(record))


async def test_a_script_asks_the_paid_stage_three_times_at_most(code):
    asked = []

    class Reviewer:
        async def review(self, code, question, found, *rest):
            asked.append(question)
            return attrs.evolve(found, answer="a stand-in's")

    script = """
import asyncio
async def ask():
    try:
        return page(await code.explore("f1", answer=True)).answer
    except RuntimeError:
        return None
await asyncio.gather(*[ask() for _ in range(10)])"""
    reviewed = codeintel.Client(code.backend, Reviewer())
    async with scripts.tools(reviewed, 8192, Audit(), []) as (_, execute):
        reply = await execute.operation.ask(reviewed, script=script)
    assert len(asked) == reply.count("a stand-in's") == 3
    assert "! explore failed: QueryError: A script may call explore 3 times." in reply
