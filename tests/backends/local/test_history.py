"""Where git, run in the obvious way, gives a wrong history or blame."""

import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from codeintel import GapKind, NotFound, QueryError, Unavailable, Unsupported, connect
from tests.fixture.answers import gap_kinds, pages, paths, subjects
from tests.fixture.checkout import THREE, TWO, commit, git, init, write

SQL = "".join(f"select {number};\n" for number in range(10))


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    folder = init(tmp_path_factory.mktemp("renamed"))
    commit(folder, {"q.sql": SQL + "-- [Café]\n"}, "Write the query", date="2024-01-01T12:00:00Z")
    commit(folder, {"other.txt": "[café]\n"}, "Write something else", date="2024-02-01T12:00:00Z")
    commit(folder, {"q.sql": None, "r.sql": SQL + "-- [Café]\n"}, "Move", author=TWO, date="2024-03-01T12:00:00Z")
    commit(folder, {"r.sql": SQL}, "Tidy the query", author=THREE, date="2024-04-01T12:00:00Z")
    return connect(folder)


async def test_g1_the_users_settings_change_nothing(corpus, git_config):
    code = connect(corpus / "harbor")

    async def answers():
        return [
            await code.diff("v0.1", "next"),
            await code.diff("v0.1"),
            await code.show("v0.1"),
            await code.show("v1.0"),
            await code.history(),
            await code.history("harbor/pool.py", changed="berth"),
            await code.blame("harbor/pool.py"),
            await code.refs(),
        ]

    clean = await answers()
    git_config(
        "[diff]\nnoprefix\nmnemonicPrefix\nexternal = false\ncontext = 9\nrenames = false\nsuppressBlankEmpty\n"
        "algorithm = patience\nrelative\n[color]\nui = always\ndiff = always\n[core]\nabbrev = 20\nquotePath\n"
        "bigFileThreshold = 1\n"
        "[log]\nshowSignature\nshowRoot = false\ndecorate = full\ndate = relative\ndiffMerges = separate\n"
        "[format]\npretty = oneline\n[i18n]\nlogOutputEncoding = latin1\n[blame]\nshowEmail\nblankBoundary\n"
        "[grep]\npatternType = fixed\n"
    )
    assert await answers() == clean


async def test_g2_blame_needs_no_file_of_ignored_revisions(project, git_config):
    git_config("[blame]\nignoreRevsFile = .git-blame-ignore-revs\n")
    [run] = await connect(project({"a.txt": "one\n"}, git=True)).blame("a.txt")
    assert run.commit.subject == "Add files"


async def test_g3_a_path_is_never_quoted(project):
    folder = project({"é b.py": "one\n"}, git=True)
    commit(folder, {"é b.py": "two\n"})
    code = connect(folder)
    assert paths(await code.ls()) == paths((await code.diff("HEAD~1")).files) == ["é b.py"]
    assert [commit.files for commit in await code.history("é b.py")] == [("é b.py",)] * 2


async def test_g4_a_path_is_neither_a_pattern_nor_a_revision(project):
    folder = init(project({}))
    for path in ("app/[id]/p.ts", "app/i/p.ts", "main"):
        commit(folder, {path: f"{path}\n"}, path)
    code = connect(folder)
    assert (
        subjects(await code.history("app/[id]/p.ts")) == subjects(await code.history("app/[id]")) == ["app/[id]/p.ts"]
    )
    assert subjects(await code.history("main", rev="main")) == ["main"]
    assert subjects(run.commit for run in await code.blame("main", rev="main")) == ["main"]
    with pytest.raises(QueryError, match="not a revision"):
        await code.history(rev="--all")


async def test_g5_a_shallow_clone_is_marked_as_cut_off(project, tmp_path):
    origin = project({"a.txt": "one\n"}, git=True)
    commit(origin, {"b.txt": "two\n"}, "Boundary")
    git(tmp_path, "clone", "--quiet", "--depth=1", origin.as_uri(), "shallow")
    code = connect(tmp_path / "shallow")
    runs, commits, of_file, change = (
        await code.blame("a.txt"),
        await code.history(),
        await code.history("a.txt"),
        await code.show(),
    )
    for answer in (runs, commits, of_file, change, await code.contributors()):
        assert gap_kinds(answer) == [GapKind.SHALLOW]
    assert [(run.commit, run.uncommitted) for run in runs] == [(None, False)]
    assert [(commit.subject, commit.files) for commit in commits] == [("Boundary", ())]
    assert (list(of_file), change.diff.files) == ([], ())
    with pytest.raises(NotFound, match="shallow"):
        await code.diff("HEAD~1")


@pytest.fixture(params=["chown", "pretend"])
def foreign(request, project, script):
    """A checkout that git takes for another user's."""
    folder = project({".gitignore": "*.log\n", "a.txt": "hit\n", "forced.log": "hit\n", "b.log": "hit\n"}, git=True)
    git(folder, "add", "--force", "forced.log")
    if request.param == "pretend":
        script("git", f"GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec '{shutil.which('git')}' \"$@\"")
    elif os.geteuid() == 0:
        os.chown(folder, 12345, 12345)
    else:
        pytest.skip("only the superuser can give a folder away")
    return folder


async def test_g6_another_users_checkout_has_files_but_no_history(foreign, local):
    code = local(foreign)
    assert paths(await code.search("hit")) == ["a.txt", "forced.log"]
    assert (await code.read("a.txt")).text == "hit"
    with pytest.raises(NotFound, match="ignored"):
        await code.read("b.log")
    for ask in (code.history, code.blame):
        with pytest.raises(Unavailable, match=r"safe\.directory"):
            await ask("a.txt")


async def test_g6_a_checkout_with_no_commits_has_an_empty_history(project, local):
    code = local(init(project({"a.txt": "hit\n"})))
    assert paths(await code.search("hit")) == ["a.txt"]
    assert [(run.text, run.uncommitted) for run in await code.blame("a.txt")] == [("hit", True)]
    for answer in (await code.history(), await code.refs(), await code.contributors()):
        assert (list(answer), answer.gaps) == ([], ())
    with pytest.raises(NotFound, match="no commits yet"):
        await code.show()


async def test_g6_a_plain_folder_has_no_history(project, local):
    code = local(project({"a.txt": "hit\n"}))
    assert paths(await code.search("hit")) == ["a.txt"]
    assert (await code.read("a.txt")).text == "hit"
    for ask in (code.history, code.refs, code.diff, code.show, code.contributors, lambda: code.blame("a.txt")):
        with pytest.raises(Unsupported, match="not a git checkout"):
            await ask()


async def test_g8_dates_are_read_by_us_and_not_by_git(project):
    folder, now = init(project({})), datetime.now(UTC)
    midnight = datetime(2024, 3, 5).astimezone()
    dates = {"eve": midnight - timedelta(seconds=1), "midnight": midnight}
    dates |= {f"{hours}h": now - timedelta(hours=hours) for hours in (169, 167, 25, 23)}
    for message, date in dates.items():
        commit(folder, message=message, date=date.isoformat(timespec="seconds"))
    code = connect(folder)
    assert subjects(await code.history(since="2024-03-05")) == ["23h", "25h", "167h", "169h", "midnight"]
    assert subjects(await code.history(until="2024-03-04")) == ["eve"]
    assert subjects(await code.history(since="7d")) == ["23h", "25h", "167h"]
    assert subjects(await code.history(since="24h")) == ["23h"]
    with pytest.raises(QueryError, match="banana"):
        await code.history(since="banana")


async def test_g9_pages_follow_a_rename(renamed):
    assert [(commit.subject, commit.files) for [commit] in await pages(renamed.history, "r.sql", limit=1)] == [
        ("Tidy the query", ("r.sql",)),
        ("Move", ("r.sql",)),
        ("Write the query", ("q.sql",)),
    ]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"message": "query"}, ["Tidy the query", "Write the query"]),
        ({"author": "one@"}, ["Write the query"]),
        ({"until": "2024-02-15"}, ["Write the query"]),
        ({"since": "2023-12-01", "until": "2024-03-15"}, ["Move", "Write the query"]),
        ({"changed": "[CAFÉ]"}, ["Tidy the query", "Write the query"]),
        ({"changed": "select 3"}, ["Write the query"]),
    ],
)
async def test_a_filter_that_hides_a_rename_still_follows_it(renamed, filters, expected):
    assert subjects(await renamed.history("r.sql", **filters)) == expected


async def test_a_rename_changes_no_line_whatever_the_users_settings(renamed, git_config):
    git_config("[diff]\nrenames = false\n")
    assert subjects(await renamed.history(changed="select 3")) == ["Write the query"]


async def test_dates_are_those_of_writing_and_not_of_committing(project):
    folder = init(project({}))
    git(folder, "commit", "--allow-empty", "--message=Rebased", "--date=2020-01-01T12:00:00Z")
    assert subjects(await connect(folder).history(since="2023-01-01")) == []
    assert subjects(await connect(folder).history(until="2021-01-01")) == ["Rebased"]


async def test_odd_messages_and_empty_commits_do_not_shift_the_others(project):
    folder = project({"a.txt": ""}, git=True)
    git(folder, "commit", "--quiet", "--allow-empty", "--allow-empty-message", "--message=")
    commit(folder, {"b.txt": ""}, "Two\nlines\n\ndiff --git a/x b/x\n%x00")
    assert [(commit.subject, commit.files) for commit in await connect(folder).history()] == [
        ("Two lines", ("b.txt",)),
        ("", ()),
        ("Add files", ("a.txt",)),
    ]


async def test_the_mailmap_joins_an_authors_names(project):
    folder = project({".mailmap": "Author One <one@example.com> <two@example.com>\n"}, git=True)
    commit(folder, author=TWO)
    assert [(person.name, person.commits) for person in await connect(folder).contributors()] == [("Author One", 2)]


async def test_blame_marks_lines_that_are_not_committed(project):
    folder = project({"a.txt": "one\nthree", "empty.txt": ""}, git=True)
    write(folder, {"a.txt": "one\ntwo\nthree", "new.txt": "new\n"})
    code = connect(folder)
    assert [(run.start, run.uncommitted) for run in await code.blame("a.txt")] == [(1, False), (2, True), (3, False)]
    assert [(run.commit, run.uncommitted) for run in await code.blame("new.txt")] == [(None, True)]
    assert list(await code.blame("empty.txt")) == []


async def test_every_ref_is_a_revision_that_leads_to_its_commit(project, tmp_path):
    origin = project({"a.txt": ""}, git=True)
    git(origin, "tag", "--annotate", "--message=Inner", "inner")
    git(origin, "tag", "--annotate", "--message=Outer", "outer", "inner")
    git(origin, "tag", "key", "HEAD:a.txt")
    git(tmp_path, "clone", "--quiet", str(origin), "clone")
    code = connect(tmp_path / "clone")
    refs = await code.refs()
    assert [ref.name for ref in refs] == ["main", "origin/main", "inner", "outer"]
    assert [(await code.show(ref.name)).commit.id for ref in refs] == [ref.commit for ref in refs]


async def test_a_partial_clone_fetches_nothing(project, tmp_path):
    origin = project({"old.txt": SQL}, git=True)
    commit(origin, {"old.txt": None, "new.txt": SQL + "more\n"}, "Move")
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--quiet", "--filter=blob:none", origin.as_uri(), "partial")
    objects = set((tmp_path / "partial/.git/objects").rglob("*"))
    code = connect(tmp_path / "partial")
    assert subjects(await code.history()) == ["Move", "Add files"]
    for ask in (code.show, lambda: code.read("old.txt", rev="HEAD~1"), lambda: code.search("select", rev="HEAD~1")):
        with pytest.raises(Unavailable, match="partial clone"):
            await ask()
    assert set((tmp_path / "partial/.git/objects").rglob("*")) == objects


async def test_a_partial_clone_gives_a_files_history_back_to_where_it_appears(project, tmp_path):
    origin = project({"old.txt": SQL}, git=True)
    commit(origin, {"old.txt": None, "new.txt": SQL + "more\n"}, "Move")
    commit(origin, {"new.txt": SQL + "other\n"}, "Edit")
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--quiet", "--filter=blob:none", origin.as_uri(), "partial")
    commits = await connect(tmp_path / "partial").history("new.txt")
    assert (subjects(commits), gap_kinds(commits)) == (["Edit", "Move"], [GapKind.SKIPPED])


async def test_a_file_is_followed_out_of_the_folder_whatever_the_users_settings(project, git_config):
    git_config("[diff]\nrelative\n")
    folder = project({"old/q.sql": SQL}, git=True)
    commit(folder, {"old/q.sql": None, "new/q.sql": SQL}, "Move")
    assert subjects(await connect(folder / "new").history("q.sql")) == ["Move", "Add files"]


@pytest.mark.parametrize("damage", ["", "1" * 40 + "\n"])
async def test_a_damaged_branch_is_no_empty_history(project, damage):
    folder = project({"a.txt": ""}, git=True)
    write(folder, {".git/refs/heads/main": damage})
    with pytest.raises(Unavailable, match=r"broken|bad object"):
        await connect(folder).history()
    assert not (await connect(folder).health())[0].ok


async def test_a_reformatting_is_blamed_but_is_not_the_last_change(project):
    folder = project({"a.c": "int f(void) {\n  return 1;\n}\n"}, git=True)
    write(folder, {"a.c": "int f(void) {\n\treturn 1;\n}\n"})
    git(folder, "commit", "--all", "--message=Use tabs", date="2024-06-01T12:00:00+00:00")
    code = connect(folder)
    newest, oldest = await code.history()
    assert [run.commit for run in await code.blame("a.c:2")] == [newest]
    assert (await code.symbol_context("f")).last_change == oldest
