"""Children end when their answer is no longer wanted, and one that fails is never an empty answer."""

import asyncio
import shutil
import sys

import pytest

from codeintel import ConfigError, GapKind, Local, Unavailable, connect, sync
from tests.fixture.answers import gap_kinds, paths
from tests.fixture.checkout import commit, init
from tests.fixture.engines import RIPGREPS
from tests.fixture.processes import running


@pytest.fixture(params=RIPGREPS)
def flood(request, project, script, record):
    """A source with more hits than a pipe holds, so that ripgrep is still running after the first."""
    ripgrep = script("rg", f"echo $$ >> '{record}'\nexec '{RIPGREPS[request.param]}' \"$@\"")
    return Local(project({f"{number}.txt": "hit\n" * 1000 for number in range(40)}), ripgrep=ripgrep)


async def test_leaving_a_stream_ends_ripgrep(flood, record):
    async with connect(flood).stream("hit") as stream:
        await anext(stream)
        assert len(running(record)) == 1
    assert running(record) == []


def test_leaving_a_blocking_stream_ends_ripgrep(flood, record):
    with sync.connect(flood).stream("hit") as stream:
        next(iter(stream))
        assert len(running(record)) == 1
    assert running(record) == []


async def test_a_full_page_ends_ripgrep(flood, record):
    assert len(await connect(flood).search("hit", limit=1)) == 1
    assert running(record) == []


@pytest.mark.parametrize(("program", "method"), [("rg", "search"), ("git", "search"), ("git", "history")])
async def test_a_cancel_ends_the_child(project, script, record, program, method):
    folder = project({"hit": "hit\n"}, git=True)
    script(program, f"echo $$ >> '{record}'\nexec sleep 600")
    task = asyncio.create_task(getattr(connect(folder), method)("hit"))
    while not running(record) and not task.done():
        await asyncio.sleep(0.01)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert running(record) == []


@pytest.mark.parametrize(("program", "method"), [("rg", "search"), ("git", "history")])
async def test_a_child_that_stalls_is_ended(project, script, record, program, method):
    folder = project({"hit": "hit\n"})
    if program == "git":
        commit(init(folder))
    script(program, f"echo $$ >> '{record}'\nexec sleep 600")
    with pytest.raises(Unavailable, match=f"{program} stalled"):
        await getattr(connect(Local(folder, timeout=0.2)), method)("hit")
    assert running(record) == []


@pytest.mark.parametrize("work", ["pass", "time.sleep(0.2)"], ids=["computing", "slow disk"])
async def test_a_child_that_works_in_silence_outlasts_the_timeout(project, script, work):
    folder = project({"a.txt": "hit\n"}, git=True)
    busy = f"'{sys.executable}' -c 'import time\nend = time.time() + 2\nwhile time.time() < end: {work}'"
    script("git", f'case "$*" in *-Ghit*) {busy};; esac; exec \'{shutil.which("git")}\' "$@"')
    assert len(await connect(Local(folder, timeout=1)).history(changed="hit")) == 1


async def test_a_readers_own_time_is_no_stall(flood):
    async with connect(Local(flood.folder, timeout=1)).stream("hit") as stream:
        await anext(stream)
        await asyncio.sleep(1.5)
        assert len([hit async for hit in stream]) == 40 * 1000 - 1


def test_a_timeout_is_a_number_above_zero(project):
    with pytest.raises(ConfigError, match="timeout must be"):
        Local(project({}), timeout=0)


@pytest.mark.parametrize("program", ["rg", "git"])
@pytest.mark.parametrize("body", ["echo broken >&2; exit 3", "echo broken >&2; kill -9 $$"])
async def test_a_child_that_fails_is_an_error(project, script, program, body):
    folder = project({"a.txt": "hit\n"}, git=True)
    script(program, body)
    with pytest.raises(Unavailable, match="broken"):
        await connect(folder).search("hit")


async def test_a_ripgrep_that_is_not_there_is_named(project):
    folder = project({"a.txt": "hit\n"})
    code = connect(Local(folder, ripgrep=str(folder / "no-rg")))
    with pytest.raises(Unavailable, match="no-rg"):
        await code.search("hit")
    [health] = await code.health()
    assert not health.ok


async def test_without_git_the_error_says_how_to_get_it(project, monkeypatch):
    folder = project({"a.txt": "hit\n"}, git=True)
    monkeypatch.setenv("PATH", str(project({})))
    with pytest.raises(Unavailable, match=r"git-scm\.com"):
        await connect(folder).history()


async def test_git_alone_is_enough(project, monkeypatch):
    folder, programs = project({"a.txt": "hit\n"}, git=True), project({})
    (programs / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(programs))
    assert paths(await connect(Local(folder, ripgrep=False)).search("hit")) == ["a.txt"]


async def test_a_regex_that_backtracks_for_ever_is_a_gap(project, monkeypatch):
    monkeypatch.setattr("codeintel.query.matcher.SECONDS", 0.2)
    folder = project({"a.txt": "ab;\n", "b.txt": "a" * 200 + "!;\n"})
    hits = await connect(Local(folder, ripgrep=False)).search(r"^(\w|\w\w)+;", regex=True)
    assert (paths(hits), gap_kinds(hits)) == (["a.txt"], [GapKind.TIMEOUT])


async def test_other_work_does_not_use_up_a_regexs_time(project):
    code = connect(Local(project({"a.txt": "abcdefghi\n" * 2000}), ripgrep=False))
    search = asyncio.ensure_future(code.search(".", regex=True, limit=None))

    def hold_the_interpreter():
        while not search.done():
            pass

    await asyncio.to_thread(hold_the_interpreter)
    assert (len(search.result()), search.result().gaps) == (2000, ())
