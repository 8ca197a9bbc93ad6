"""A checkout's files are those that git tracks or does not ignore, whatever searches them."""

import pytest

from codeintel import GapKind, NotFound
from tests.fixture.answers import gap_kinds, paths
from tests.fixture.checkout import checkout, commit, git, init, write


def hits_in(*names):
    return dict.fromkeys(names, "hit\n")


async def visible(code):
    """The files that hold `hit`, once a search, a listing and reading have agreed on them."""
    hits = await code.search("hit")
    assert hits.gaps == ()
    listed = [file for file in await code.find_files("*") if (await code.read(file)).text == "hit"]
    assert paths(hits) == paths(listed)
    return paths(hits)


@pytest.mark.parametrize(
    ("glob", "expected"),
    [("*.py", ["a.py", "src/b.py"]), ("*", ["a.py", "c.txt", "src/b.py"]), ("./src/*.py", ["src/b.py"])],
)
async def test_r5_globs_only_narrow_and_start_at_the_root(project, local, monkeypatch, glob, expected):
    files = hits_in("a.py", "src/b.py", "c.txt", "skip.py", "gen/d.py")
    folder = project({".gitignore": "skip.py\ngen/\n", **files}, git=True)
    write(folder, hits_in(".git/e.py"))
    monkeypatch.chdir(project(hits_in("src/elsewhere.py")))
    assert paths(await local(folder).search("hit", glob=glob)) == expected


@pytest.mark.parametrize("outer_is_checkout", [False, True])
async def test_r6_rules_above_a_checkout_do_not_reach_it(project, local, outer_is_checkout):
    inner = checkout(project({".gitignore": "*\n"}, git=outer_is_checkout) / "inner", hits_in("a.txt"))
    write(inner, hits_in("new.txt"))
    assert await visible(local(inner)) == ["a.txt", "new.txt"]


@pytest.mark.parametrize("root", ["", "ignored"])
@pytest.mark.parametrize("committed", [False, True])
async def test_r6_ignoring_everything_is_not_finding_nothing(project, local, root, committed):
    folder = init(project({".gitignore": "*\n", "ignored/a.txt": "hit\n"}))
    if committed:
        commit(folder)
    hits = await local(folder / root).search("hit")
    assert (list(hits), gap_kinds(hits)) == ([], [GapKind.FILTERED])


async def test_r7_tracked_files_are_found_once(project, local):
    files = hits_in(".github/ci.yml", "src/build/plan.py", "node_modules/a.js", "out/forced.log", "out/other.log")
    folder = project({".gitignore": "out/\n", **files}, git=True)
    git(folder, "add", "--force", "out/forced.log")
    commit(folder, message="hit")
    git(folder, "worktree", "add", "--quiet", ".wt/copy")
    assert await visible(local(folder)) == [
        ".github/ci.yml",
        "node_modules/a.js",
        "out/forced.log",
        "src/build/plan.py",
    ]


@pytest.mark.parametrize("tracked", [False, True])
@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("*.{js,css}\n", ["1.txt", "a.js", "b.txt"]),
        ("[[:digit:]].txt\n", ["a.js", "b.txt"]),
        ("*.txt\n![[:digit:]].txt\n", ["1.txt", "a.js"]),
        ("\ufeffa.js\r\nb.txt\r\n", ["1.txt"]),
        ("a.js\t\n", ["1.txt", "a.js", "b.txt"]),
        ("[a\n", ["1.txt", "a.js", "b.txt"]),
    ],
)
async def test_rules_mean_what_they_mean_to_git(project, local, rules, expected, tracked):
    folder = project({"README": "", **({".gitignore": rules} if tracked else {})}, git=True)
    write(folder, {".gitignore": rules, **hits_in("1.txt", "a.js", "b.txt")})
    assert await visible(local(folder)) == expected


@pytest.mark.parametrize(
    ("rules", "path"),
    [
        (b"*.txt\n# caf\xe9\n!a.txt\n", "a.txt"),
        ("a[!x]b\n", "a/b"),
        ("a.txt\N{NO-BREAK SPACE}\n", "a.txt"),
        ("*.txt\n![\\]a].txt\n", "a.txt"),
        ("a\\/\n", "a/b"),
        ("[a\n", "[a"),
        ("*.txt\n![a-Z].txt\n", "a.txt"),
        ("*.txt\n!a/***\n", "a/b/c.txt"),
    ],
)
async def test_a_rule_that_ripgrep_misreads_hides_nothing(project, local, rules, path):
    assert await visible(local(project({".gitignore": rules, **hits_in(path)}, git=True))) == [path]


async def test_an_exception_after_a_byte_order_mark_counts(project, local):
    files = {".gitignore": "*.txt\n", "a/.gitignore": "\ufeff!b.txt\r\n", **hits_in("a/b.txt")}
    folder = project(files, git=True)
    assert await visible(local(folder)) == ["a/b.txt"]


async def test_rules_behind_a_symlink_hide_no_tracked_file(project, local):
    folder = project({"rules": "*.txt\n", **hits_in("a.txt")}, git=True)
    (folder / ".gitignore").symlink_to("rules")
    assert await visible(local(folder)) == ["a.txt"]


async def test_rules_ignore_letter_case_where_git_does(project, local):
    folder = project(hits_in("readme.md", "tracked.LOG"), git=True)
    git(folder, "config", "core.ignoreCase", "true")
    write(folder, {".gitignore": "*.md\n!README.md\n*.log\n", **hits_in("new.LOG")})
    assert await visible(local(folder)) == ["readme.md", "tracked.LOG"]


async def test_braces_in_the_rules_of_a_subfolder(project, local):
    folder = project({"web/.gitignore": "*.{js,css}\n"}, git=True)
    write(folder, hits_in("web/a.js"))
    assert await visible(local(folder)) == ["web/a.js"]


async def test_all_of_gits_rules_count_and_none_of_ripgreps(project, local, git_config):
    git_config(f"[core]\nexcludesFile = {project({'rules': 'mine.txt'}).as_posix()}/rules\n")
    folder = project({".ignore": "a.txt\n", ".rgignore": "b.txt\n"}, git=True)
    write(folder, {".git/info/exclude": "private.txt\n", **hits_in("a.txt", "b.txt", "mine.txt", "private.txt")})
    assert await visible(local(folder)) == ["a.txt", "b.txt"]
    for path in ("mine.txt", "private.txt"):
        with pytest.raises(NotFound, match="ignored"):
            await local(folder).read(path)


async def test_a_plain_folder_has_no_rules(project, local):
    folder = project({".gitignore": "*\n", ".ignore": "*\n", **hits_in(".hidden/a.txt", "b.txt")})
    assert await visible(local(folder)) == [".hidden/a.txt", "b.txt"]


async def test_a_folder_in_a_checkout_keeps_the_rules_above_it(project, local):
    folder = project({".gitignore": "*.log\n", **hits_in("a.txt", "app/b.txt", "app/c.log")}, git=True)
    assert await visible(local(folder / "app")) == ["b.txt"]


async def test_a_tracked_file_is_whatever_is_on_disk_now(project, local):
    folder = project({".gitignore": ".env\n", **hits_in("src/deleted", "src/folder", "src/link", "src/kept")})
    (folder / "src/file").symlink_to("kept")
    commit(init(folder))
    write(folder, dict.fromkeys(["src/deleted", "src/folder", "src/link", "src/file"]))
    write(folder, hits_in("src/file", "src/folder/new", "src/folder/.env"))
    (folder / "src/link").symlink_to("kept")
    expected = ["src/file", "src/folder/new", "src/kept"]
    assert await visible(local(folder)) == paths(await local(folder).search("hit", path="src")) == expected


async def test_a_sparse_checkout_has_the_files_on_disk(project, local):
    folder = project(hits_in("in/a.txt", "out/b.txt"), git=True)
    git(folder, "sparse-checkout", "set", "in")
    assert await visible(local(folder)) == ["in/a.txt"]
    assert paths(await local(folder).search("hit", rev="HEAD")) == ["in/a.txt", "out/b.txt"]


async def test_a_file_in_conflict_is_listed_once(project, local):
    folder = project(hits_in("a.txt"), git=True)
    blob = git(folder, "rev-parse", "HEAD:a.txt")
    stages = f"0 {'0' * 40}\ta.txt\n" + "".join(f"100644 {blob} {stage}\ta.txt\n" for stage in (1, 2, 3))
    git(folder, "update-index", "--index-info", stdin=stages.encode())
    assert await visible(local(folder)) == ["a.txt"]


@pytest.mark.parametrize("outer_is_checkout", [False, True])
async def test_a_nested_clone_has_its_own_rules(project, local, outer_is_checkout):
    folder = project({".gitignore": "*.txt\n"}, git=outer_is_checkout)
    inner = checkout(folder / "a/b/inner", {".gitignore": "*.log\n", **hits_in("a.txt", "forced.log", "other.log")})
    git(inner, "add", "--force", "forced.log")
    assert await visible(local(folder)) == ["a/b/inner/a.txt", "a/b/inner/forced.log"]


@pytest.mark.parametrize("rule", ["inner", "inner/", "deps/"])
async def test_an_ignored_clone_is_not_part_of_the_checkout(project, local, rule):
    folder = project({".gitignore": rule, **hits_in("a.txt")}, git=True)
    checkout(folder / "deps/inner", hits_in("b.txt"))
    code = local(folder)
    assert await visible(code) == ["a.txt"]
    for rev in (None, "HEAD"):
        with pytest.raises(NotFound):
            await code.read("deps/inner/b.txt", rev=rev)
    with pytest.raises(NotFound):
        await code.show(path="deps/inner/b.txt")
