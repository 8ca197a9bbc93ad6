"""Whatever a client gives can be passed back, and goes to JSON and back."""

import json

import attrs
import pytest

import codeintel as ci
from codeintel import Results
from tests.fixture.answers import paths, places, subjects

QUESTIONS = {
    "search": (Results[ci.Hit], lambda code: code.search("flotsam", context=1, limit=6)),
    "count": (Results[ci.Count], lambda code: code.count("berth")),
    "search_and_read": (Results[ci.Excerpt], lambda code: code.search_and_read("acquire")),
    "batch_search": (Results[ci.Outcome], lambda code: code.batch_search(["berth", "("], regex=True, limit=2)),
    "explore": (ci.Findings, lambda code: code.explore("where is a berth acquired?")),
    "repos": (Results[ci.Repo], lambda code: code.repos()),
    "find_files": (Results[ci.File], lambda code: code.find_files("odd")),
    "ls": (Results[ci.Entry], lambda code: code.ls("odd")),
    "read": (ci.Excerpt, lambda code: code.read("acquire")),
    "overview": (ci.Overview, lambda code: code.overview("harbor/pool.py")),
    "guidance": (Results[ci.Excerpt], lambda code: code.guidance("native")),
    "outline": (Results[ci.Symbol], lambda code: code.outline("native/ring.h")),
    "definitions": (Results[ci.Symbol], lambda code: code.definitions("now")),
    "references": (Results[ci.Hit], lambda code: code.references("acquire")),
    "symbol_context": (ci.SymbolContext, lambda code: code.symbol_context("ring_push")),
    "call_graph": (ci.CallGraph, lambda code: code.call_graph("dock", direction="both")),
    "dependency_map": (ci.DependencyMap, lambda code: code.dependency_map("harbor/clock.py", direction="both")),
    "folder_map": (ci.FolderMap, lambda code: code.folder_map("tests")),
    "hierarchy": (ci.Hierarchy, lambda code: code.hierarchy("Pool", direction="both")),
    "history": (Results[ci.Commit], lambda code: code.history(limit=5)),
    "blame": (Results[ci.Blame], lambda code: code.blame("harbor/pool.py")),
    "diff": (ci.Diff, lambda code: code.diff("e44803c5", "c69a0cf4")),
    "show": (ci.Change, lambda code: code.show("main", repo="harbor")),
    "what_changed": (ci.Changes, lambda code: code.what_changed("harbor/clock.py", since="2020-01-01", repo="harbor")),
    "symbol_history": (Results[ci.Change], lambda code: code.symbol_history("Pool.release")),
    "impact": (ci.Impact, lambda code: code.impact("harbor/dock.py", base="e44803c5")),
    "refs": (Results[ci.Ref], lambda code: code.refs()),
    "contributors": (Results[ci.Contributor], lambda code: code.contributors()),
    "health": (Results[ci.Health], lambda code: code.health()),
}


def test_every_method_with_a_result_is_asked():
    # The fixture has no compile_commands.json.
    assert {operation.name for operation in ci.operations()} == {*QUESTIONS, "stream", "compile_info"}


@pytest.mark.parametrize("method", QUESTIONS)
async def test_a_result_goes_to_json_and_back(code, method):
    kind, ask = QUESTIONS[method]
    answer = await ask(code)
    sent = ci.to_json(answer).encode()
    received = ci.from_json(sent, kind)
    assert (received, hash(received)) == (answer, hash(answer))
    assert ci.to_json(received).encode() == sent


async def test_records_are_the_items_of_the_json(code):
    commits = await code.history(message="release")
    assert commits.to_records() == json.loads(ci.to_json(commits))["items"]
    assert commits.to_records()[0]["date"] == commits[0].date.isoformat()


async def test_a_value_leads_back_to_its_own_repository(code):
    files = await code.find_files("README.md")
    assert [(await code.read(file, end=1)).text for file in files] == ["# Beacon", "# Harbor"]
    assert [subjects(await code.history(file)) for file in files] == [["Add the light"], ["Add the berth pool"]]


async def test_an_entry_leads_back_even_where_a_folder_is_named_like_its_repository(code):
    _, root = await code.ls()
    [package] = [entry for entry in await code.ls(root) if entry.path == "harbor"]
    assert "harbor/pool.py" in paths(await code.ls(package))


async def test_a_hit_leads_back_to_its_own_revision(code):
    [hit] = await code.search("no free berth", repo="harbor", rev="v0.1")
    excerpt = await code.read(hit, expand=True)
    assert (excerpt.rev, excerpt.path, excerpt.start, excerpt.end) == ("v0.1", "harbor/berths.py", 12, 16)
    assert places(await code.definitions(hit)) == ["harbor/berths.py:12"]
    assert len(await code.outline(hit)) == 3
    assert subjects(await code.history(hit)) == ["Add the berth pool"]
    assert [(run.start, run.end) for run in await code.blame(hit)] == [(14, 14)]


async def test_a_symbol_picks_itself_from_its_rivals(code):
    _, symbol = await code.definitions("now")
    assert (await code.read(symbol)).text == "def now():\n    return time.monotonic()"
    assert (await code.symbol_context(symbol)).symbol == symbol
    assert places(await code.references(symbol)) == ["harbor/pool.py:15"]
    assert (await code.call_graph(symbol)).roots == (symbol,)


async def test_a_printed_name_or_location_is_accepted(code):
    for symbol in await code.outline("harbor/pool.py"):
        for spelling in (symbol.qualname, f"{symbol.path}:{symbol.line}", f"{symbol.repo}/{symbol.path}:{symbol.line}"):
            assert list(await code.definitions(spelling)) == [symbol]


async def test_a_commit_leads_back_to_its_own_repository(code):
    newer, older = await code.history(repo="beacon")
    change = await code.show(newer)
    assert change.commit == newer
    assert (await code.diff(older, newer)).files == change.diff.files


async def test_a_value_from_another_source_is_refused(code):
    [hit] = await code.search("no free berth")
    with pytest.raises(ci.QueryError, match="elsewhere"):
        await code.read(attrs.evolve(hit, origin="elsewhere"))
