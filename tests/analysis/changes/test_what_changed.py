"""What changed since a base or a date, by commit and by definition."""

import os

import pytest

import codeintel
from codeintel import GapKind
from tests.analysis.changes.conftest import Repo
from tests.analysis.changes.test_symbol_history import load
from tests.fixture.checkout import git


def functions(**bodies):
    return "".join(f"# About {name}.\ndef {name}():\n    return {body}\n\n\n" for name, body in bodies.items())


def told(found):
    return [(change.symbol.qualname, change.status.value) for change in found.symbols]


def subjects(found):
    return [commit.subject for commit in found.commits]


def test_changes_start_at_the_merge_base_and_hold_untracked_files(repo):
    five = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
    start = repo.commit("Add", {"a.py": functions(**five), ".gitignore": ".env\n"})
    repo.commit("Move on", {"a.py": functions(**five | {"five": 55}), "later.py": "x = 1\n"})
    repo.git("switch", "-qc", "topic", start)
    edit = repo.commit("Edit two", {"a.py": functions(**five | {"two": 22})})
    repo.write({"a.py": functions(one=1, two=22, three=3, five=5), "notes.txt": "hello\n", ".env": "KEY=secret\n"})
    found = repo.code.what_changed(base="trunk")
    assert told(found) == [("two", "modified"), ("four", "deleted"), ("notes.txt", "added")]
    assert [(c.commits, c.uncommitted) for c in found.symbols] == [((edit,), False), ((), True), ((), True)]
    assert [(c.added, c.removed) for c in found.symbols] == [(1, 1), (0, 3), (1, 0)]
    assert (subjects(found), found.diff.base, found.diff.head, found.gaps) == (["Edit two"], start, None, ())
    assert repo.code.read(found.symbols[1].symbol).text == "def four():\n    return 4"
    assert found.symbols[2].symbol.url == repo.code.read("notes.txt").url == (repo.folder / "notes.txt").as_uri()
    assert "+hello" in found.diff.unified
    assert "secret" not in codeintel.to_json(found)
    assert told(repo.code.what_changed()) == [("four", "deleted"), ("notes.txt", "added")]
    assert told(repo.code.what_changed(base="trunk", rev="topic")) == [("two", "modified")]
    assert told(repo.code.what_changed("notes.txt", base="trunk")) == [("notes.txt", "added")]


def test_a_revision_with_no_start_is_that_one_commit(repo):
    first = repo.commit("Add", {"a.py": functions(one=1, two=2)})
    edit = repo.commit("Edit two", {"a.py": functions(one=1, two=22)})
    repo.commit("Edit one", {"a.py": functions(one=11, two=22)})
    found = repo.code.what_changed(rev=edit)
    assert (subjects(found), told(found), found.symbols[0].commits) == (["Edit two"], [("two", "modified")], (edit,))
    assert subjects(repo.code.what_changed(rev=first)) == ["Add"]


def test_each_definition_names_its_own_commits(repo):
    repo.commit("Add", {"a.py": functions(one=1, two=2, three=3)})
    first = repo.commit("Edit one", {"a.py": functions(one=11, two=2, three=3)})
    both = repo.commit("Edit both", {"a.py": functions(one=111, two=22, three=3)})
    renamed = repo.commit("Rename", {"a.py": None, "b.py": functions(one=111, two=22, three=3)})
    found = repo.code.what_changed(since="2024-01-02T00:00Z")
    assert subjects(found) == ["Rename", "Edit both", "Edit one"]
    assert {c.symbol.qualname: c.commits for c in found.symbols} == {
        "b.py": (renamed,),
        "one": (both, first),
        "two": (both,),
    }
    assert told(found) == [("b.py", "renamed"), ("one", "modified"), ("two", "modified")]
    assert f"{both[:10]} 2024-01-03 Author One: Edit both\n  one, two\n" in codeintel.to_text(found)


def test_since_a_date_holds_older_work_that_was_merged_since(repo):
    repo.commit("Add", {"a.py": functions(one=1)})
    repo.git("switch", "-qc", "side")
    repo.commit("Old work", {"b.py": functions(two=2)})
    repo.git("switch", "-q", "trunk")
    repo.commit("Other", {"c.py": functions(three=3)})
    repo.git("merge", "-q", "-m", "Merge", "side")
    found = repo.code.what_changed(since="2024-01-04T00:00Z")
    assert (subjects(found), told(found)) == (["Merge", "Old work"], [("b.py", "added"), ("two", "added")])
    everything = repo.code.what_changed(since="1960-01-01")
    assert (everything.diff.base, len(everything.commits), len(everything.diff.files)) == (None, 4, 3)
    assert codeintel.to_text(repo.code.what_changed(since="1d")) == "No changes.\n"


def test_members_nesting_renames_and_moves(repo):
    long = "(path):\n    data = read_all(path)\n    check_header(data)\n    return parse(data, strict=True)\n"
    pool = (
        "class Pool:\n    def a(self):\n        def inner():\n            return {}\n    def b(self):\n        pass\n"
    )
    gone = "class Gone:\n    def c(self):\n        pass\n"
    repo.commit(
        "Add", {"a.py": f"import os\n{pool.format(1)}{gone}def fetch{long}def moves():\n    go(1)\n", "b.py": "y = 1\n"}
    )
    repo.write({"a.py": f"import re\n{pool.format(2)}def load{long}", "b.py": "y = 1\ndef moves():\n    go(1)\n"})
    found = repo.code.what_changed()
    assert sorted(told(found)) == [
        ("Gone", "deleted"),
        ("Pool.a", "modified"),
        ("a.py", "modified"),
        ("load", "renamed"),
        ("moves", "renamed"),
    ]
    assert [(c.old.path, c.old.name) for c in found.symbols if c.old] == [("a.py", "fetch"), ("a.py", "moves")]


def test_an_overload_and_a_prototype_are_each_their_own(repo):
    def cpp(a, b):
        return {"a.cpp": f"int f(int);\nint f(int x) {{ return {a}; }}\nint f(long x) {{ return {b}; }}\n"}

    repo.commit("Add", cpp(1, 2))
    repo.write(cpp(1, 3))
    assert [change.symbol.line for change in repo.code.what_changed().symbols] == [3]


def test_asking_leaves_the_index_alone_and_runs_nothing(repo, tmp_path):
    repo.commit("Add", {"a.py": functions(one=1), ".gitattributes": "* filter=x diff=x\n"})
    for key in ("filter.x.clean", "diff.x.textconv", "core.fsmonitor"):
        repo.git("config", key, f"touch {tmp_path / 'marker'}; cat")
    os.utime(repo.folder / "a.py", (1, 1))
    index = (repo.folder / ".git/index").read_bytes()
    (repo.folder / "link").symlink_to(repo.folder / ".git/config")
    assert told(repo.code.what_changed()) == []
    assert ((repo.folder / ".git/index").read_bytes(), (tmp_path / "marker").exists()) == (index, False)


def test_before_the_first_commit_everything_is_new(repo):
    repo.write({"a.py": functions(one=1), "b.bin": b"\0"})
    repo.git("add", "a.py")
    assert told(repo.code.what_changed()) == [("a.py", "added"), ("one", "added"), ("b.bin", "added")]


def test_a_shallow_clone_does_not_seem_to_add_every_file(repo, tmp_path):
    repo.commit("Add", {"a.py": functions(one=1), "b.py": functions(two=2)})
    repo.commit("Edit", {"a.py": functions(one=11)})
    git(tmp_path, "clone", "-q", "--depth=1", repo.folder.as_uri(), "clone")
    code = codeintel.sync.connect(tmp_path / "clone")
    found = code.what_changed(since="2020-01-01")
    assert (told(found), [gap.kind for gap in found.gaps]) == ([], [GapKind.SHALLOW])
    with pytest.raises(codeintel.NotFound, match="shallow"):
        code.what_changed(base="HEAD~1")


def test_bad_input_names_its_cause(repo):
    repo.commit("Add", {"a.py": functions(one=1)})
    repo.git("switch", "-q", "--orphan", "apart")
    repo.commit("Start again", {"b.py": "x = 1\n"})
    for options, cause in [
        ({"since": "7d", "base": "trunk"}, "either since or base"),
        ({"since": "banana"}, "Cannot read the date"),
        ({"base": "--all"}, "not a revision"),
        ({"base": "trunc"}, "trunk"),
        ({"base": "trunk"}, "shares no history"),
        ({"path": "c.py"}, "c.py"),
    ]:
        with pytest.raises(codeintel.Error, match=cause):
            repo.code.what_changed(**options)


def credits(found):
    subject = {commit.id: commit.subject for commit in found.commits}
    return {c.symbol.qualname: [subject[each] for each in c.commits] for c in found.symbols}


def test_commits_are_credited_through_names_that_neither_end_has(repo):
    five = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
    start = repo.commit("Add", {"p/a.py": functions(**five), "p/z.py": load("fetch"), "p/k.py": functions(k=1)})
    repo.commit("Rename", {"p/a.py": None, "p/b.py": functions(**five), "p/z.py": load("get")})
    repo.commit("Edit", {"p/b.py": functions(**five | {"one": 9}), "p/z.py": load("get", 5)})
    repo.commit("Again", {"p/b.py": None, "p/c.py": functions(**five | {"one": 9}), "p/z.py": load("load", 5)})
    repo.commit("Move out", {"p/k.py": None, "k.py": functions(k=1)})
    assert credits(repo.code.what_changed("p", base=start)) == {
        "p/c.py": ["Again", "Rename"],
        "one": ["Edit"],
        "p/k.py": ["Move out"],
        "k": ["Move out"],
        "load": ["Again", "Edit", "Rename"],
    }


def test_overloads_have_their_own_commits(repo):
    def java(a, b):
        return {"A.java": f"class A {{\n  int f(int x) {{ return {a}; }}\n  int f(long x) {{ return {b}; }}\n}}\n"}

    start, first, second = repo.commit("Add", java(1, 1)), repo.commit("A", java(2, 1)), repo.commit("B", java(2, 2))
    assert [change.commits for change in repo.code.what_changed(base=start).symbols] == [(first,), (second,)]


@pytest.mark.parametrize("root", ["", "p"])
def test_a_merge_is_credited_with_what_it_did_itself(repo, root):
    start = repo.commit("Add", {"p/a.py": functions(one=1, two=2, three=3), "top.txt": "1\n"})
    repo.git("switch", "-qc", "side")
    repo.commit("Side", {"p/a.py": functions(one=11, two=2, three=3)})
    repo.git("switch", "-q", "trunk")
    repo.commit("Trunk", {"p/a.py": functions(one=1, two=2, three=33)})
    repo.git("merge", "-q", "--no-commit", "side")
    repo.commit("Merge", {"p/a.py": functions(one=11, two=22, three=33), "top.txt": "2\n"})
    found = credits(codeintel.sync.connect(repo.folder / root).what_changed(base=start))
    assert found == {"one": ["Side"], "two": ["Merge"], "three": ["Trunk"]} | ({} if root else {"top.txt": ["Merge"]})


def test_a_file_that_left_the_index_is_not_deleted(repo):
    repo.commit("Add", {"a.py": functions(one=1, two=2), "b.py": functions(three=3), "c.txt": "1\n"})
    repo.git("rm", "-q", "--cached", "a.py", "b.py")
    repo.write({"a.py": functions(one=11, two=2), "c.txt": "2\n"})
    found = repo.code.what_changed()
    assert told(found) == [("one", "modified"), ("c.txt", "modified")]
    assert (found.diff.unified.count("diff --git"), "deleted" in found.diff.unified) == (2, False)


def test_changes_inside_a_submodule_are_a_gap_until_it_is_the_path(repo, tmp_path):
    lib = Repo(tmp_path / "lib")
    lib.commit("Add", {"a.py": functions(one=1, two=2), "b.py": "import a\ndef use():\n    a.two()\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(lib.folder), "lib")
    repo.commit("Add lib", {})
    assert repo.code.what_changed().gaps == ()
    repo.write({"lib/a.py": functions(one=1)})
    found = repo.code.what_changed()
    assert ([gap.message for gap in found.gaps], codeintel.to_text(found)) == (
        ["What changed inside submodules is left out: lib."],
        "No changes found.\n",
    )
    assert told(repo.code.what_changed("lib")) == [("two", "deleted")]
    assert "What used two before the change is not known" in repo.code.impact("lib").gaps[0].message


def test_in_minified_code_a_definition_is_not_its_whole_line(repo):
    line = "".join(f"function f{n}(a){{return a+{n}}}" for n in range(100))
    repo.commit("Add", {"a.js": line})
    repo.commit("Edit", {"a.js": line.replace("a+5}", "a-5}")})
    assert told(repo.code.what_changed(base="HEAD~1")) == [("a.js", "modified"), ("f5", "modified")]
    assert [len(repo.code.symbol_history(name)) for name in ("f5", "f6")] == [2, 1]


def test_a_merged_branch_that_a_shallow_clone_cuts_off_is_a_gap(repo, tmp_path):
    repo.commit("Add", {"a.py": functions(one=1), "b.py": functions(two=2)})
    repo.git("switch", "-qc", "side")
    repo.commit("Side", {"b.py": functions(two=22)})
    repo.git("switch", "-q", "trunk")
    repo.commit("Trunk", {"c.txt": "1\n"})
    repo.git("merge", "-q", "-m", "Merge", "side")
    git(tmp_path, "clone", "-q", "--depth=2", repo.folder.as_uri(), "clone")
    found = codeintel.sync.connect(tmp_path / "clone").what_changed(base="HEAD~1")
    assert (told(found), [gap.kind for gap in found.gaps]) == ([("two", "modified")], [GapKind.SHALLOW])
