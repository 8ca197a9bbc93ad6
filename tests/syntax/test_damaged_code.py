"""Code that is half typed is still answered."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import codeintel
from tests.syntax.test_outlines import CASES, source

EDITS = st.lists(
    st.tuples(st.integers(0, 250), st.integers(0, 12), st.text("(){}<>#/*\\\"'.:;,é\n f", max_size=6)), max_size=4
)


@pytest.mark.parametrize("path", CASES)
@settings(max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(edits=EDITS)
def test_any_edit_leaves_symbols_and_sites_that_fit_the_text(project, path, edits):
    text = source(path)
    for at, length, typed in edits:
        text = text[:at] + typed + text[at + length :]
    code, lines = codeintel.sync.connect(project({path: text})), text.split("\n")
    code.dependency_map(path)
    for symbol in code.outline(path):
        assert 1 <= symbol.start_line <= symbol.line <= symbol.end_line <= len(lines)
        assert symbol.name.split()[0] in lines[symbol.line - 1]
        for edge in code.call_graph(symbol, direction="callees").edges:
            assert all(site.text == lines[site.line - 1] for site in edge.sites)


def test_a_file_of_the_usual_size_is_stopped_at_the_time_limit(project, monkeypatch):
    monkeypatch.setattr("codeintel.syntax.trees.SECONDS", 0.1)
    # To the end, it would take the parser minutes.
    with pytest.raises(codeintel.Unsupported, match="takes over"):
        codeintel.sync.connect(project({"a.c": "* < " * 25_000})).outline("a.c")
