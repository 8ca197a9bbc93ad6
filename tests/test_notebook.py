"""The example notebook, in a real kernel."""

from pathlib import Path

import nbclient
import nbformat

from codeintel import sync

NOTEBOOK = Path(__file__).parent.parent / "docs" / "history.ipynb"


def test_it_is_stored_without_outputs_and_its_function_is_here():
    cells = [cell for cell in nbformat.read(NOTEBOOK, 4).cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    exec(cells[0].source, given := {})
    with sync.connect(NOTEBOOK.parent / given["SOURCE"]) as code:
        assert code.definitions(given["FUNCTION"])


def test_it_runs(corpus, tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(NOTEBOOK, 4)
    [given] = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    given.source += f"\nSOURCE, REPO, FUNCTION = {str(corpus)!r}, 'harbor', 'Pool.acquire'"
    nbclient.execute(notebook, timeout=120)
    outputs = [output.data for cell in notebook.cells for output in cell.get("outputs", ())]
    blame, story, callers, history, *tables = (output["text/html"] for output in outputs)
    assert "Add the berth pool" in blame
    assert "<ins" in story
    assert all("<svg" in picture for picture in (callers, history))
    churn, owners, pairs = (output["text/plain"].split("\n") for output in outputs[-len(tables) :])
    assert ["harbor/pool.py", "2", "1", "2024-03-05", "12:00:00+00:00"] in map(str.split, churn)
    assert ["harbor/pool.py", "2", "Author", "Two", "1.0"] in map(str.split, owners)
    assert pairs[0].split() == ["path", "path_too", "together", "overlap"]
