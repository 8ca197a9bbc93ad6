"""Who is affected by a change."""

import pytest

import codeintel
from codeintel import Certainty

CORE = (
    "LIMIT = 3\n\n\ndef parse(text):\n    return text.split()\n\n\ndef size(text):\n    return min(len(text), LIMIT)\n"
)


@pytest.fixture
def repo(repo):
    files = {
        "app/__init__.py": "",
        "app/core.py": CORE,
        "app/load.py": "from app.core import parse\n\n\ndef load(path):\n    return parse(path)\n",
        "app/main.py": "from app.load import load\n\n\ndef main():\n    return list(map(load, []))\n",
        "tests/test_app.py": """
            from app import core, main


            def test_main():
                assert main.main()


            def test_size():
                assert core.size("")
            """,
    }
    repo.commit("Add", files)
    return repo


def reasons(affected):
    return {each.symbol.qualname: each.reason for each in affected}


def test_callers_and_tests_each_say_how_they_reach_the_change(repo):
    repo.write({"app/core.py": CORE.replace("split()", "split(',')")})
    found = repo.code.impact()
    assert [change.symbol.qualname for change in found.changed] == ["parse"]
    assert reasons(found.callers) == {
        "load": "calls parse, which changed",
        "main": "uses load, which calls parse, which changed",
    }
    [test] = found.tests
    assert (test.symbol.name, [step.name for step in test.through]) == ("test_main", ["main", "load", "parse"])
    assert (test.certainty, test.sites[0].line, found.gaps) == (Certainty.RESOLVED, 5, ())
    assert "  test_main tests/test_app.py:5: calls main, which uses load" in codeintel.to_text(found)


def test_the_first_commit_adds_everything(repo):
    found = repo.code.impact("app/load.py", rev="HEAD")
    assert (found.base, reasons(found.callers)) == (None, {"main": "uses load, which is new"})


def test_stopping_short_is_a_gap(repo):
    repo.write({"app/core.py": CORE.replace("split()", "split(',')")})
    found = repo.code.impact(depth=1)
    assert (list(reasons(found.callers)), found.tests, found.gaps[0].remedy) == (["load"], (), "Raise the depth.")


def test_a_constant_affects_its_users_and_a_revision_is_one_commit(repo):
    commit = repo.commit("Raise the limit", {"app/core.py": CORE.replace("3", "4")})
    repo.commit("Add a note", {"README.md": "Hello\n"})
    for found in (repo.code.impact(rev=commit), repo.code.impact(base="HEAD~2")):
        assert reasons(found.tests) == {"test_size": "calls size, which uses LIMIT, which changed"}
    assert codeintel.to_text(repo.code.impact()) == "No changes.\n"


def test_what_still_uses_a_deleted_or_renamed_definition(repo):
    repo.write({"app/core.py": "LIMIT = 3\n\n\ndef text_size(text):\n    return min(len(text), LIMIT)\n"})
    repo.write({"app/load.py": "# A new line.\n" + (repo.folder / "app/load.py").read_text()})
    found = repo.code.impact("app/core.py")
    assert reasons(found.callers)["load"] == "calls parse, which was deleted"
    assert reasons(found.tests) == {
        "test_size": "calls size, which is now text_size in app/core.py",
        "test_main": "calls main, which uses load, which calls parse, which was deleted",
    }
    assert [(site.line, site.rev) for each in found.callers if each.symbol.name == "load" for site in each.sites] == [
        (6, None)
    ]


def test_an_import_of_a_deleted_definition_is_affected_and_a_mended_caller_is_not(repo):
    repo.commit("Export", {"app/__init__.py": "from app.core import parse\n"})
    repo.write({"app/core.py": CORE.replace("def parse(text):\n    return text.split()\n", "")})
    repo.write({"app/load.py": "def load(path):\n    return path\n"})
    found = reasons(repo.code.impact().callers)
    assert found == {"app/__init__.py": "imports parse, which was deleted", "main": "uses load, which changed"}


def test_a_changed_test_is_listed_and_other_files_are_a_gap(repo):
    test = (repo.folder / "tests/test_app.py").read_text()
    repo.write(
        {
            "tests/test_app.py": test.replace('""', '"x"'),
            "app/load.py": "import os\n" + (repo.folder / "app/load.py").read_text(),
        }
    )
    found = repo.code.impact()
    assert reasons(found.tests) == {"test_size": "it changed"}
    assert "app/load.py" in found.gaps[0].message


def test_a_changed_test_that_is_a_callback_is_listed_by_its_file(repo):
    repo.commit("Test", {"web/a.test.js": "it('adds', () => {\n  expect(1).toBe(1);\n});\n"})
    repo.write({"web/a.test.js": "it('adds', () => {\n  expect(2).toBe(2);\n});\n"})
    assert reasons(repo.code.impact().tests) == {"web/a.test.js": "it changed"}


def test_doubt_is_carried_along_and_a_guess_is_not_followed(repo):
    shapes = "class Base:\n    def area(self):\n        return 0\nclass Disc(Base):\n    def area(self):\n        return {}\n"
    users = "from shapes import Base\ndef total(shape: Base):\n    return shape.area()\ndef report():\n    return total(None)\n"
    repo.commit(
        "Shapes",
        {
            "shapes.py": shapes.format(1),
            "users.py": users,
            "far.py": "def guess(x):\n    x.area()\ndef top():\n    guess(1)\n",
        },
    )
    repo.write({"shapes.py": shapes.format(2)})
    found = {each.symbol.name: each.certainty for each in repo.code.impact().callers}
    assert found == {"total": Certainty.POSSIBLE, "report": Certainty.POSSIBLE, "guess": Certainty.NAME_ONLY}
    assert "1 by name only (far.py); --guesses lists them" in codeintel.to_text(repo.code.impact())
    assert "1 by name only (far.py); verbose lists them" in codeintel.fit(repo.code.impact())


def test_what_kept_its_name_is_said_to_have_moved(repo):
    size = "def size(text):\n    return len(text.strip())\n"
    repo.commit("Add", {"old.py": size, "use.py": "import old\ndef run():\n    old.size('')\n"})
    repo.write({"old.py": "", "new.py": size})
    assert [each.reason for each in repo.code.impact().callers] == ["calls size, which moved to new.py"]
