"""What counts as a repository, and which checkout answers for a file."""

import shutil

import pytest

from codeintel import ConfigError, GapKind, NotFound, Unsupported, connect
from tests.fixture.answers import gap_kinds, paths, subjects
from tests.fixture.checkout import checkout, commit, git, write


async def found(code, **options):
    return [(hit.repo, hit.path) for hit in await code.search("hit", **options)]


@pytest.fixture
def with_submodule(project):
    library = project({"x.c": "int hit;\n"}, git=True)
    commit(library, {"x.c": "int hit;\nint more;\n"}, "Grow the library")
    folder = project({"main.c": "int hit;\n"}, git=True)
    git(folder, "submodule", "--quiet", "add", str(library), "lib")
    commit(folder, message="Add the library")
    return folder


@pytest.mark.parametrize("git", [False, True])
async def test_a_folder_is_one_repository_named_after_it(project, local, git):
    folder = project({"src/a b.txt": "hit\n"}, git=git)
    [hit] = await local(folder).search("hit")
    assert (hit.origin, hit.repo, hit.url) == ("local", "project", (folder / "src/a b.txt").as_uri())


async def test_an_empty_folder_has_nothing(project, local):
    code = local(project({}))
    for answer in (await code.search("hit"), await code.ls(), await code.definitions("hit")):
        assert (list(answer), answer.gaps) == ([], ())


async def test_checkouts_are_named_by_their_folders(project, local):
    folder = project({})
    for name in ("solo", "owner/one", "owner/two"):
        checkout(folder / name, {"a.txt": f"hit {name}\n"})
    code = local(folder)
    assert [repo.name for repo in await code.repos()] == ["owner/one", "owner/two", "solo"]
    assert await found(code, repo="owner/two") == [("owner/two", "a.txt")]
    assert await found(code, path="owner") == [("owner/one", "a.txt"), ("owner/two", "a.txt")]
    assert (await code.read("owner/one/a.txt")).text == "hit owner/one"
    with pytest.raises(NotFound, match="owner/one"):
        await code.search("hit", repo="one")


async def test_loose_files_beside_checkouts_are_a_repository_too(project, local):
    folder = project({"notes.txt": "hit\n", "owner/more.txt": "hit\n"})
    checkout(folder / "owner/one", {"a.txt": "hit\n"})
    code = local(folder)
    assert await found(code) == [("owner/one", "a.txt"), ("project", "notes.txt"), ("project", "owner/more.txt")]
    assert await found(code, path="owner") == [("owner/one", "a.txt"), ("project", "owner/more.txt")]
    assert [(entry.repo, entry.path) for entry in await code.ls("owner")] == [("owner/one", ""), ("project", "owner")]
    commits = await code.history()
    assert ([commit.repo for commit in commits], gap_kinds(commits)) == (["owner/one"], [GapKind.UNAVAILABLE])


async def test_a_checkout_that_appears_is_seen_by_the_next_call(project, local):
    folder = project({})
    checkout(folder / "one", {"a.txt": "hit\n"})
    code = local(folder)
    assert await found(code) == [("one", "a.txt")]
    checkout(folder / "two", {"b.txt": "hit\n"})
    assert await found(code) == [("one", "a.txt"), ("two", "b.txt")]


async def test_a_damaged_checkout_is_a_gap_among_others(project, local):
    folder = project({})
    for name in ("bad", "good"):
        checkout(folder / name, {"a.txt": "hit\n"})
    write(folder, {"bad/.git/index": "damaged"})
    hits = await local(folder).search("hit")
    assert ([hit.repo for hit in hits], gap_kinds(hits)) == (["good"], [GapKind.UNAVAILABLE])


async def test_an_empty_dot_git_does_not_borrow_the_outer_history(project, local):
    folder = project({"a.txt": "outer\n"}, git=True)
    write(folder, {"inner/a.txt": "hit\n"})
    (folder / "inner/.git").mkdir()
    code = local(folder / "inner")
    assert await found(code) == [("inner", "a.txt")]
    assert not (await code.health())[0].ok


async def test_g7_paths_start_at_a_root_inside_a_checkout(project, local):
    folder = project({"app/a.txt": "hit\n", "app/old.txt": "moved\n", "other.txt": "hit\n"}, git=True)
    commit(folder, {"other.txt": "hit again\n"}, "Outside")
    commit(folder, {"app/a.txt": "hit\nmore\n", "app/old.txt": None, "app/new.txt": "moved\n", "other.txt": ""}, "Both")
    code = local(folder / "app")
    assert await found(code) == await found(code, rev="HEAD~2") == [("app", "a.txt")]
    assert [(c.subject, c.files) for c in await code.history()] == [
        ("Both", ("a.txt", "new.txt")),
        ("Add files", ("a.txt", "old.txt")),
    ]
    assert subjects(await code.history("new.txt")) == ["Both", "Add files"]
    assert subjects(run.commit for run in await code.blame("a.txt")) == ["Add files", "Both"]
    for diff in (await code.diff("HEAD~2"), (await code.show()).diff):
        assert [(file.old_path, file.path) for file in diff.files] == [("a.txt", "a.txt"), ("old.txt", "new.txt")]


async def test_g7_a_linked_worktree_has_its_own_head(project, local, tmp_path):
    git(project({"a.txt": "old\n"}, git=True), "worktree", "add", "--quiet", str(tmp_path / "linked"))
    commit(tmp_path / "linked", {"a.txt": "hit\n"}, "On the branch")
    code = local(tmp_path / "linked")
    assert await found(code) == await found(code, rev="HEAD") == [("linked", "a.txt")]
    assert subjects(await code.history("a.txt")) == ["On the branch", "Add files"]


async def test_g7_git_variables_do_not_lead_elsewhere(project, local, monkeypatch):
    ours, other = project({"a.txt": "hit\n"}, git=True), project({"b.txt": "hit\n"}, git=True)
    for name, place in {"GIT_DIR": ".git", "GIT_WORK_TREE": "", "GIT_INDEX_FILE": ".git/index"}.items():
        monkeypatch.setenv(name, str(other / place))
    assert await found(local(ours)) == await found(local(ours), rev="HEAD") == [("project", "a.txt")]
    assert [commit.files for commit in await local(ours).history()] == [("a.txt",)]


async def test_g7_a_submodule_answers_for_its_files(with_submodule, local):
    code = local(with_submodule)
    assert paths(await code.search("hit")) == ["lib/x.c", "main.c"]
    assert subjects(run.commit for run in await code.blame("lib/x.c")) == ["Add files", "Grow the library"]
    commits = await code.history("lib/x.c")
    assert [(c.subject, c.files) for c in commits] == [("Grow the library", ("lib/x.c",)), ("Add files", ("lib/x.c",))]
    assert paths((await code.show(commits[0], path="lib")).diff.files) == ["lib/x.c"]


async def test_a_commit_of_a_submodule_is_accepted_back(with_submodule):
    code = connect(with_submodule)
    newer, older = await code.history("lib/x.c")
    assert (await code.show(newer)).commit == newer
    assert paths((await code.diff(older, newer)).files) == ["lib/x.c"]


async def test_a_submodule_is_a_gap_at_an_outer_revision(with_submodule, local):
    code = local(with_submodule)
    hits = await code.search("hit", rev="HEAD")
    assert (paths(hits), gap_kinds(hits)) == (["main.c"], [GapKind.SKIPPED])
    [hit] = await code.search("hit", path="lib", rev="HEAD~1")
    assert (hit.path, (await code.read(hit.path, rev=hit.rev)).text) == ("lib/x.c", "int hit;")


async def test_a_submodule_that_is_not_checked_out_has_no_files(with_submodule, local):
    git(with_submodule, "submodule", "--quiet", "deinit", "lib")
    assert paths(await local(with_submodule).search("hit")) == ["main.c"]


async def test_a_root_may_be_reached_through_a_symlink(project, local, tmp_path):
    (tmp_path / "link").symlink_to(project({"a.txt": "hit\n"}, git=True))
    assert await found(local(tmp_path / "link")) == [("project", "a.txt")]


async def test_the_default_source_is_the_folder_at_the_time_of_connecting(project, monkeypatch):
    monkeypatch.chdir(project({"a.txt": "hit\n"}))
    code = connect()
    monkeypatch.chdir(project({"b.txt": "hit\n"}))
    assert await found(code) == [("project", "a.txt")]


async def test_a_source_must_be_a_folder_that_is_there(project):
    folder = project({"a.txt": "hit\n"})
    for source in (folder / "a.txt", folder / "missing", "nul\0", 7):
        with pytest.raises(ConfigError):
            connect(source)
    code = connect(folder)
    shutil.rmtree(folder)
    with pytest.raises(NotFound, match="is gone"):
        await code.search("hit")


async def test_a_plain_folder_has_no_revisions(project):
    with pytest.raises(Unsupported, match="not a git checkout"):
        await connect(project({"a.txt": "hit\n"})).search("hit", rev="HEAD")


@pytest.mark.parametrize(
    ("method", "arguments", "options"),
    [
        ("read", ["a.py"], {"rev": "v2"}),
        ("blame", ["a.py"], {"rev": "v2"}),
        ("outline", ["a.py"], {"rev": "v2"}),
        ("history", ["gone.py"], {"rev": "v2"}),
        ("show", ["v2"], {}),
        ("diff", ["v2~", "v2"], {}),
        ("what_changed", [], {"base": "v2~", "rev": "v2"}),
        ("impact", [], {"rev": "v2"}),
    ],
)
async def test_a_checkout_that_failed_is_a_gap_and_one_that_lacks_the_revision_is_not(
    tmp_path, method, arguments, options
):
    own = checkout(tmp_path / "own", {"a.py": "def f():\n    return 1\n", "gone.py": ""})
    commit(own, {"a.py": "def f():\n    return 2\n", "gone.py": None})
    git(own, "tag", "v2")
    other = checkout(tmp_path / "other", {"b.py": ""})
    ask = getattr(connect(tmp_path), method)
    assert "unavailable" not in gap_kinds(await ask(*arguments, **options))
    write(other, {".git/HEAD": "junk"})
    assert "unavailable" in gap_kinds(await ask(*arguments, **options))
    assert "unavailable" not in gap_kinds(await ask(*arguments, **options, repo="own"))
