"""The commits that shaped one definition."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import codeintel
from codeintel import GapKind, Status
from tests.analysis.changes.conftest import Repo
from tests.fixture.checkout import commit, git

OTHER = "def other():\n    return 'something else'\n"


def load(name="load", tries=3, pause=1, indent=""):
    lines = [
        f"def {name}(path):",
        f"    for attempt in range({tries}):",
        "        if data := read_all(path):",
        "            return parse(data)",
        "        log_failure(path, attempt)",
        "        notify_watchers(path)",
        f"        sleep({pause})",
    ]
    return "".join(f"{indent}{line}\n" for line in lines)


def story(code, name, **options):
    return [change.commit.subject for change in code.symbol_history(name, **options)]


def edits(change):
    return [line for file in change.diff.files for hunk in file.hunks for line in hunk.lines if line[0] != " "]


def test_each_commit_has_only_its_part_of_the_diff_at_the_files_own_lines(repo):
    repo.commit("Add", {"a.py": f"{OTHER}\n\n{load()}"})
    parent = repo.commit("Change the other", {"a.py": f"{OTHER.replace('else', 'more')}\n\n{load()}"})
    repo.commit("Change both", {"a.py": f"import os\n{OTHER}\n\n{load(tries=5)}", "b.py": "x = 1\n"})
    changed, added = found = repo.code.symbol_history("load")
    assert (changed.commit.subject, added.commit.subject, found.complete, found.total) == (
        "Change both",
        "Add",
        True,
        2,
    )
    assert edits(changed) == ["-    for attempt in range(3):", "+    for attempt in range(5):"]
    assert "@@ -5,5 +6,5 @@" in changed.diff.unified
    assert (changed.diff.base, changed.diff.head, changed.commit.files) == (parent, changed.commit.id, ("a.py", "b.py"))
    assert (added.diff.base, added.diff.files[0].added) == (None, 7)


def test_it_is_followed_through_renames_and_moves(repo):
    repo.commit("Add", {"a.py": load("fetch") + OTHER})
    repo.commit("Retry more", {"a.py": load("fetch", 4) + OTHER})
    repo.commit("Rename it", {"a.py": load("load", 4) + OTHER})
    repo.commit("Rename its file", {"a.py": None, "b.py": load("load", 4) + OTHER})
    repo.commit("Move it", {"b.py": OTHER, "c.py": "import os\n" + load("load", 4, 2)})
    repo.commit("Put it in a class", {"c.py": "import os\nclass Store:\n" + load("load", 4, 2, "    ")})
    repo.commit("Rename the class", {"c.py": "import os\nclass Shop:\n" + load("load", 4, 2, "    ")})
    found = repo.code.symbol_history("Shop.load")
    subjects = ["Put it in a class", "Move it", "Rename its file", "Rename it", "Retry more", "Add"]
    assert ([change.commit.subject for change in found], found.gaps) == (subjects, ())
    [moved] = found[1].diff.files
    assert (moved.old_path, moved.path, moved.status) == ("b.py", "c.py", Status.RENAMED)
    assert edits(found[1]) == ["-        sleep(1)", "+        sleep(2)"]


def test_a_signature_changed_before_its_class_was_renamed_is_found(repo):
    repo.commit("Add", {"a.py": "class Store:\n" + load(indent="    ").replace("(path):\n  ", "(path, x):\n  ", 1)})
    repo.commit("Drop x", {"a.py": "class Store:\n" + load(indent="    ")})
    repo.commit("Rename the class", {"a.py": "class Shop:\n" + load(indent="    ")})
    assert story(repo.code, "Shop.load") == ["Drop x", "Add"]


def test_a_move_within_its_file_is_told_and_passed(repo):
    filler = "".join(f"def f{n}():\n    return {n}\n" for n in range(10))
    repo.commit("Add", {"a.py": load() + filler})
    repo.commit("Move down", {"a.py": filler + load()})
    assert story(repo.code, "load") == ["Move down", "Add"]


def test_a_body_that_left_a_wrapper_behind_keeps_its_past(repo):
    repo.commit("Add", {"a.py": load()})
    repo.commit("Retry more", {"a.py": load(tries=4)})
    repo.commit("Split", {"a.py": "def load(path):\n    return fetch(str(path))\n" + load("fetch", 4)})
    assert story(repo.code, "fetch") == story(repo.code, "load") == ["Split", "Retry more", "Add"]


def test_a_copy_or_a_replacement_is_new(repo):
    repo.commit("Add", {"a.py": load() + OTHER})
    repo.commit("Copy", {"a.py": load() + "def fresh(n):\n    print(n * 2)\n", "b.py": load("again")})
    assert story(repo.code, "again") == story(repo.code, "fresh") == ["Copy"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("@cache\n" + load(), load()),
        (load(), "@cache\n" + load()),
        (load() + "\n    raise Timeout\n", load()),
        (load() + '    """\nat the margin\n"""\n', load()),
    ],
)
def test_lines_at_either_end_count(repo, before, after):
    repo.commit("Add", {"a.py": f"{OTHER}\n{before}\nx = 1\n"})
    repo.commit("Edit", {"a.py": f"{OTHER}\n{after}\nx = 1\n"})
    assert story(repo.code, "load") == ["Edit", "Add"]


@pytest.mark.parametrize(
    "middle", ["# print(path)\n", '    log("""\nat the margin\n""")\n', "    log(\n        path,\n)\n"]
)
def test_a_line_at_the_margin_does_not_end_it(repo, middle):
    for subject, text in [("Add", f"{middle}    return 1\n"), ("Edit", f"{middle}    return 2\n"), ("Tidy", "")]:
        repo.commit(subject, {"a.py": f"{OTHER}\n{load()}{text}"})
    assert story(repo.code, "load") == ["Tidy", "Edit", "Add"]


def test_a_namesake_that_has_gone_since_does_not_lend_its_past(repo):
    a, b = (f"class {name}:\n    x = 1\n\n" for name in "AB")
    repo.commit("Add A", {"a.py": a + load(indent="    ")})
    repo.commit("Add B", {"a.py": a + load(indent="    ") + b + load(tries=9, indent="    ")})
    repo.commit("Drop A", {"a.py": "import os\n" + b + load(tries=9, indent="    ")})
    [added] = repo.code.symbol_history("B.load")
    assert (added.commit.subject, added.diff.files[0].removed) == ("Add B", 0)


def test_a_like_definition_added_above_it_is_no_move(repo):
    a, b = (f"class {name}:\n" + load(indent="    ") for name in "AB")
    repo.commit("Add A", {"a.py": a})
    repo.commit("Add B", {"a.py": "class B:\n    x = 1\n" + load(indent="    ") + a.replace("A:", "A: # First")})
    repo.commit("Add more", {"a.py": b + b.replace("B", "C") + a})
    assert story(repo.code, "A.load") == ["Add A"]


def test_a_rebased_move_keeps_its_place(repo):
    repo.commit("Add", {"a.py": load()})
    repo.commit("Fix", {"a.py": load(tries=4)})
    repo.write({"a.py": None, "b.py": load(tries=4)})
    commit(repo.folder, message="Move", date="2023-01-01T12:00:00+00:00")
    assert story(repo.code, "load") == ["Move", "Fix", "Add"]


def test_its_own_renamed_file_is_searched_before_those_that_lost_a_use(repo):
    users = {f"use{n}.py": "load(1)\nnotify_watchers(path)\n" for n in range(5)}
    repo.commit("Add", {"a.py": load(), **users})
    repo.commit("Move", {"a.py": None, "z.py": load(), **dict.fromkeys(users)})
    assert story(repo.code, "load") == ["Move", "Add"]


def test_namesakes_stay_apart(repo):
    def java(*methods):
        return {
            "A.java": "class A {\n" + "".join(f"  int f({t} x) {{\n    return {n};\n  }}\n" for t, n in methods) + "}\n"
        }

    repo.commit("Add int", java(("int", 1)))
    repo.commit("Add long", java(("long", 1), ("int", 1)))
    repo.commit("Change int", java(("long", 1), ("int", 2)))
    assert story(repo.code, "A.java:2") == ["Add long"]
    assert story(repo.code, "A.java:5") == ["Change int", "Add int"]
    with pytest.raises(codeintel.Ambiguous) as several:
        repo.code.symbol_history("A.f")
    assert story(repo.code, several.value.candidates[0]) == ["Add long"]


def test_the_same_method_of_another_class_is_not_it(repo):
    repo.commit("Add A", {"a.py": "class A:\n    x = 1\n\n" + load(indent="    ")})
    both = "class A:\n    x = 1\n\n" + load(indent="    ") + "class B:\n    x = 1\n\n" + load(indent="    ")
    repo.commit("Add B", {"a.py": both})
    assert (story(repo.code, "A.load"), story(repo.code, "B.load")) == (["Add A"], ["Add B"])


def test_both_branches_are_followed_and_only_a_merge_that_joins_them_is_told(repo):
    repo.commit("Add", {"a.py": load() + OTHER})
    repo.git("switch", "-qc", "side")
    repo.commit("Pause longer", {"a.py": load(pause=2) + OTHER})
    repo.git("switch", "-q", "trunk")
    repo.commit("Retry more", {"a.py": load(tries=4) + OTHER.replace("else", "more")})
    repo.git("merge", "-q", "-m", "Merge", "side")
    assert story(repo.code, "load") == ["Merge", "Retry more", "Pause longer", "Add"]
    assert story(repo.code, "other") == ["Retry more", "Add"]
    assert story(repo.code, "load", rev="side") == ["Pause longer", "Add"]


def test_a_branch_that_edited_it_in_its_old_file_is_followed(repo):
    repo.commit("Add", {"a.py": load()})
    repo.git("switch", "-qc", "stable")
    repo.git("switch", "-q", "trunk")
    repo.commit("Move", {"a.py": None, "b.py": load()})
    repo.git("switch", "-q", "stable")
    repo.commit("Fix", {"a.py": load(tries=4)})
    repo.git("switch", "-q", "trunk")
    repo.git("merge", "-q", "-m", "Merge", "stable")
    assert story(repo.code, "load") == ["Merge", "Fix", "Move", "Add"]


def test_pages_run_on_across_a_move(repo):
    for tries in range(3):
        repo.commit(f"Try {tries}", {"a.py": load(tries=tries) + OTHER})
    repo.commit("Move", {"a.py": OTHER, "b.py": load(tries=2)})
    repo.commit("Try 9", {"b.py": load(tries=9)})
    subjects, cursor = [], None
    for _ in range(5):
        page = repo.code.symbol_history("load", limit=1, cursor=cursor)
        subjects, cursor = [*subjects, page[0].commit.subject], page.cursor
    assert (subjects, cursor) == (["Try 9", "Move", "Try 2", "Try 1", "Try 0"], None)


def test_what_is_not_committed(repo):
    repo.write({"a.py": load()})
    assert "in no commit" in repo.code.symbol_history("load").gaps[0].message
    repo.commit("Add", {"a.py": load("fetch") + OTHER, "c.py": "def kept():\n    return 1\n"})
    repo.write({"a.py": OTHER + "def fresh():\n    pass\n", "b.py": load(), "c.py": "\n\ndef kept(x):\n    return 2\n"})
    assert story(repo.code, "load") == story(repo.code, "kept") == ["Add"]
    fresh = repo.code.symbol_history("fresh")
    assert (len(fresh), "in no commit" in fresh.gaps[0].message) == (0, True)


def test_a_shallow_clones_oldest_commit_is_not_its_author(repo, tmp_path):
    for tries in range(3):
        repo.commit(f"Try {tries}", {"a.py": load(tries=tries)})
    git(tmp_path, "clone", "-q", "--depth=2", repo.folder.as_uri(), "clone")
    found = codeintel.sync.connect(tmp_path / "clone").symbol_history("load")
    assert ([c.commit.subject for c in found], [gap.kind for gap in found.gaps]) == (["Try 2"], [GapKind.SHALLOW])


def test_line_ends_and_odd_paths_change_nothing(repo):
    repo.commit("Add", {"app/é [1].py": load()})
    repo.commit("Save on Windows", {"app/é [1].py": ("\ufeff" + load().replace("\n", "\r\n")).encode()})
    repo.commit("Move", {"app/é [1].py": None, 'app/"b".py': load(tries=4)})
    for code, prefix in ((repo.code, "app/"), (codeintel.sync.connect(repo.folder / "app"), "")):
        moved, _ = code.symbol_history("load")
        assert (moved.diff.files[0].old_path, moved.diff.files[0].path) == (f"{prefix}é [1].py", f'{prefix}"b".py')


def test_a_folder_with_no_history_says_so(project):
    with pytest.raises(codeintel.Unsupported, match="not a git checkout"):
        codeintel.sync.connect(project({"a.py": load()})).symbol_history("load")


def test_a_chain_falls_back_to_a_copy_that_has_history(repo, tmp_path):
    repo.commit("Add", {"a.py": load()})
    export = shutil.copytree(repo.folder, tmp_path / "export/repo", ignore=shutil.ignore_patterns(".git"))
    chain = codeintel.FirstOf(codeintel.Local(export, name="export"), codeintel.Local(repo.folder, name="clone"))
    found = codeintel.sync.connect(chain).symbol_history("load")
    assert ([c.commit.subject for c in found], [gap.origin for gap in found.gaps]) == (["Add"], ["export"])


_VERSIONS = st.tuples(
    st.sampled_from(["", "@cache\n"]), st.sampled_from(["a", "a, b"]), st.integers(0, 2), st.booleans()
)


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(_VERSIONS, _VERSIONS), min_size=1, max_size=6))
def test_a_commit_is_told_if_and_only_if_the_text_changed(tmp_path_factory, versions):
    def text(name, version):
        decorator, parameters, number, has_tail = version
        return f"{decorator}def {name}({parameters}):\n    x = {number}\n" + "\n    return x\n" * has_tail

    repo = Repo(tmp_path_factory.mktemp("repo"))
    for at, (first, second) in enumerate(versions):
        repo.commit(str(at), {"a.py": text("first", first) + text("second", second)})
    for side, name in enumerate(["first", "second"]):
        changed = [str(at) for at in range(len(versions)) if not at or versions[at][side] != versions[at - 1][side]]
        assert story(repo.code, name) == changed[::-1]
