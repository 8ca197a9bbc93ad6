"""Results as records and data frames."""

import json

import attrs
import pandas
import pytest

import codeintel as ci
from tests.render.values import everything


@pytest.fixture(scope="module")
def code(corpus):
    with ci.sync.connect(corpus / "harbor") as client:
        yield client


def test_every_result_has_records_and_a_flat_frame_with_its_gaps():
    for answer in (value for value in everything("x") if isinstance(value, ci.Answer)):
        frame, records = answer.to_pandas(), answer.to_records()
        assert json.loads(json.dumps(records)) == records
        assert len(frame) == len(records)
        assert frame.attrs["gaps"] == [{"kind": "skipped", "origin": "x", "message": "x", "remedy": "x"}]
        cells = [cell for row in frame.values for one in row for cell in (one if type(one) is list else [one])]
        assert not any(attrs.has(type(cell)) for cell in cells)


def test_dates_of_several_zones_make_one_column(code):
    commits = code.history()
    frame = commits.to_pandas()
    assert len({commit.date.utcoffset() for commit in commits}) == 3
    assert frame["date"].dtype == "datetime64[us, UTC]"
    assert [*frame["date"]] == [commit.date for commit in commits]
    assert frame.explode("files").query("files == 'harbor/dock.py'")["subject"].tolist() == ["Dock ships"]


def test_values_inside_a_row_become_columns(code):
    graph = code.call_graph("now")
    assert graph.to_records() == json.loads(ci.to_json(graph))["edges"]
    [edge] = graph.to_pandas().to_dict("records")
    assert [edge[name] for name in ("caller", "caller_line", "callee_path", "certainty", "sites")] == [
        *("Pool.acquire", 12, "harbor/clock.py", "resolved", ["harbor/pool.py:15"])
    ]
    story = code.symbol_history("Pool").to_pandas()
    assert story[["subject", "added"]].values.tolist()[0] == ["Release berths", 3]
    uses = code.symbol_context("Pool.acquire").to_pandas()
    assert uses[["caller", "is_test"]].values.tolist() == [["dock", False], ["test_first_berth", True]]


def test_what_is_absent_is_missing_and_keeps_its_type(project):
    folder = project({"a.txt": "old\n"}, git=True)
    (folder / "a.txt").write_text("old\nnew\n")
    with ci.sync.connect(folder) as code:
        frame = code.blame("a.txt").to_pandas()
    assert frame["date"].dt.year.fillna(0).tolist() == [2024, 0]
    assert frame["author"].isna().tolist() == [False, True]


def test_an_empty_result_keeps_its_columns(code):
    none = code.history(author="nobody")
    assert none.to_pandas().empty
    for empty, full in [
        (none.to_pandas(ci.Commit), code.history().to_pandas()),
        (code.call_graph("arrive").to_pandas(), code.call_graph("now").to_pandas()),
        (code.diff().to_pandas(), code.show().to_pandas()),
    ]:
        pandas.testing.assert_frame_equal(empty, full.head(0))
    with pytest.raises(ci.QueryError, match="of Commit, not of Hit"):
        code.history().to_pandas(ci.Hit)


def test_no_findings_still_have_their_columns():
    assert "confidence" in ci.Findings().to_pandas()
