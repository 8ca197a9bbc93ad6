"""Where gits differ. Another one is a stand-in script, which says what git 2.30, 2.31 or 2.56 does."""

import shutil

import pytest

from codeintel import Unavailable, connect
from tests.fixture.answers import paths, subjects
from tests.fixture.checkout import commit, git


def failing(word, message):
    return f'case "$*" in *{word}*) echo "{message}" >&2; exit 128;; esac; '


def real():
    return f"exec '{shutil.which('git')}' \"$@\""


async def test_a_git_that_is_too_old_is_named_as_the_cause(project, script):
    code = connect(project({"a.txt": "x\n"}, git=True))
    version = 'case "$*" in --version) echo git version 2.30.2; exit;; esac; '
    script("git", version + failing("--diff-merges", "fatal: unknown value for --diff-merges: first-parent") + real())
    with pytest.raises(Unavailable, match=r"2\.31 or later"):
        await code.history()
    assert "2.31 or later" in (await code.health())[0].problems[0]


async def test_an_older_git_takes_the_file_monitors_setting_for_a_program(project, script):
    code = connect(project({"a.txt": "x\n"}, git=True))
    script("git", failing("core.fsmonitor=[a-z]", "it ran") + real())
    assert paths(await code.search("x")) == ["a.txt"]


async def test_an_older_git_does_not_say_that_a_clone_is_partial(project, script):
    code = connect(project({"a.txt": "x\n"}, git=True))
    without_renames = f'case "$*" in *--no-renames*) {real()};; esac; '
    script("git", without_renames + failing("--find-renames", "fatal: transport 'https' not allowed") + real())
    assert subjects(await code.history()) == ["Add files"]
    with pytest.raises(Unavailable, match="partial clone"):
        await code.diff("HEAD")


async def test_a_newer_git_does_not_say_so_in_blame(project, script):
    code = connect(project({"a.txt": "x\n"}, git=True))
    script("git", failing("--incremental", "fatal: Cannot read blob d00491f for path a.txt") + real())
    with pytest.raises(Unavailable, match="partial clone"):
        await code.blame("a.txt")


@pytest.mark.parametrize(("own", "usual"), [("sha1", "sha256"), ("sha256", "sha1")])
async def test_another_users_index_is_read_with_its_own_hash(project, script, own, usual):
    folder = project({"a.txt": "hit\n", "b.txt": "hit\n"})
    git(folder, "init", "--quiet", f"--object-format={own}")
    commit(folder)
    commit(folder, {".gitignore": "*.txt\n"})
    default = f"export GIT_DEFAULT_HASH=${{GIT_DEFAULT_HASH:-{usual}}}; "
    script("git", f"{default}GIT_TEST_ASSUME_DIFFERENT_OWNER=1 {real()}")
    assert paths(await connect(folder).search("hit")) == ["a.txt", "b.txt"]
