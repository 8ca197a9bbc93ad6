"""The text that a model reads."""

import pytest

import codeintel
from codeintel import fit
from tests.fixture.checkout import commit
from tests.render.values import everything

FILES = {
    "shapes.py": "class Shape:\n    def area(self): ...\n\nclass Box(Shape):\n    def area(self):\n        return 1\n",
    "use.py": "from shapes import Box, Shape\n\ndef sure():\n    Box().area()\n    print(Box.area)\n\n"
    "def maybe(shape: Shape):\n    shape.area()\n\ndef guess(thing):\n    thing.area()\n",
    "notes/a, b.txt": "area\x1b[2J\rx\n",
    "notes/c.txt": "",
}


@pytest.fixture
def code(project):
    return codeintel.sync.connect(project(FILES, git=True))


def test_edges_are_grouped_by_how_sure_they_are(code):
    graph = code.call_graph("Box.area")
    [reason] = {edge.reason for edge in graph.edges if edge.certainty == "possible"}
    assert fit(graph).split("\n") == [
        "callers of Box.area shapes.py:5:",
        " use.py: sure 4",
        " as a value:",
        "  use.py: sure 5",
        f" possible ({reason}):",
        "  use.py: maybe 8",
        " 1 by name only (use.py); verbose lists them",
    ]
    assert "guess 11" in fit(graph, verbose=True)


def test_none_is_found_only_if_nothing_was_cut(code):
    assert fit(code.call_graph("guess")).endswith(": none found")
    assert "none found" not in fit(code.call_graph("area", limit=1)) + codeintel.to_text(
        code.call_graph("area", limit=1)
    )


def test_a_tally_of_one_page_says_so(code):
    assert fit(code.search("area", limit=2)).startswith("Showing 2 hits in 2 files\n")


def test_an_outline_nests_and_can_have_signatures(code):
    assert fit(code.outline("shapes.py")) == "shapes.py\n1-2 class Shape\n 2 area\n4-6 class Box\n 5-6 area"
    assert "4-6 class Box: class Box(Shape)" in fit(code.outline("shapes.py"), verbose=True)


def test_files_share_their_folder_and_a_comma_is_quoted(code):
    assert fit(code.find_files(".txt"), repos=True) == 'project/notes/: "a, b.txt", c.txt'
    assert fit(code.ls()) == "./: notes/, shapes.py, use.py"


def test_a_files_text_cannot_start_a_line_of_its_own(code):
    assert fit(code.search("area", path="notes")).split("\n")[2:] == [r"1:area\x1b[2J\x0dx"]


def test_nothing_is_said_in_words(code):
    answers = code.search("absent"), code.diff(), code.read("notes/c.txt")
    assert list(map(fit, answers)) == ["Nothing found.", "No changes.", "notes/c.txt\n(empty)"]


def test_blame_describes_a_commit_once(project):
    folder = project({"a.txt": "1\n2\n3\n"}, git=True)
    commit(folder, {"a.txt": "1\ntwo\n3\n"}, "Spell it\n\nFor the reader.")
    code = codeintel.sync.connect(folder)
    second, first = (commit.id[:10] for commit in code.history())
    assert fit(code.blame("a.txt")).split("\n")[1:] == [
        f"1 {first} 2024-01-01 Author One: Add files",
        f"2 {second} 2024-01-01 Author One: Spell it",
        f"3 {first}",
    ]
    assert "Spell it\n For the reader.\n files: a.txt\n" in fit(code.history(), verbose=True)


def test_a_terminal_is_not_given_characters_that_reorder_a_line():
    assert codeintel.Style(terminal=True).text("a\u202eb\x1b") == r"a\u202eb\x1b"


@pytest.mark.parametrize("value", everything("text"), ids=lambda value: type(value).__name__)
def test_any_value_has_text_alone_and_in_a_page(value):
    page = value if isinstance(value, codeintel.Answer) else codeintel.Results.whole([value])
    assert codeintel.fit(page)
    assert codeintel.to_text(value) or not value


def test_a_tree_that_was_cut_does_not_say_that_there_is_nothing():
    cut = [codeintel.Gap(codeintel.GapKind.LIMIT, "local", "Cut.")]
    file = codeintel.File("local", "repo", None, "a.py", None)
    found = codeintel.DependencyMap((file,), "used_by", 1, (), (), (), gaps=cut)
    assert codeintel.to_text(found) == "a.py\n  no importers shown\n"
