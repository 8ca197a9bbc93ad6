"""Graphs on the command line."""

import pytest

import codeintel
from tests.adapters.test_cli import cli, on_terminal, posix


@posix
def test_a_terminal_gets_a_tree(corpus):
    assert on_terminal(corpus / "harbor", "calls", "now", "--depth", "3", NO_COLOR="1") == (
        "now  harbor/clock.py:4\n"
        "└─ called by Pool.acquire  harbor/pool.py:15\n"
        "   ├─ called by dock  harbor/dock.py:7\n"
        "   │  └─ called by arrive  harbor/dock.py:11\n"
        "   └─ called by test_first_berth  tests/test_pool.py:6\n"
    )


@pytest.mark.parametrize(
    ("words", "ask", "status"),
    [
        ("calls now --format svg", lambda code: code.call_graph("now").to_svg(), 0),
        ("deps harbor --format dot --nodes 2", lambda code: code.dependency_map("harbor").to_dot(nodes=2), 0),
        ("folders --format mermaid --nodes all", lambda code: code.folder_map().to_mermaid(), 0),
        ("hierarchy Pool --format dot", lambda code: code.hierarchy("Pool").to_dot(), 1),
        ("impact --rev next --format mermaid", lambda code: code.impact(rev="next").to_mermaid(), 0),
        ("impact", lambda code: "No changes.\n", 1),
        ("what-changed", lambda code: "No changes.\n", 1),
    ],
)
def test_each_format_is_the_librarys(corpus, words, ask, status):
    with codeintel.sync.connect(corpus / "harbor") as code:
        assert cli(corpus / "harbor", *words.split())[:2] == (status, ask(code))


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--format dot --json", "together"), ("--nodes 5", "goes with"), ("--format dot --nodes 0", "at least 1")],
)
def test_options_that_make_no_sense_are_refused(corpus, words, cause):
    status, output, error = cli(corpus / "harbor", "calls", "now", *words.split())
    assert (status, output) == (2, "")
    assert cause in error
