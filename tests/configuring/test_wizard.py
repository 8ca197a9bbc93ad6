"""The questions of `codeintel setup`, in a pty."""

import asyncio
import os
import re
import select
import subprocess
import sys
import tomllib

import pytest

from tests.adapters.test_cli import COMMAND, posix
from tests.configuring.conftest import TOKEN

pytestmark = posix
_IN_PTY = (
    "import os, sys, termios; os.login_tty(0); termios.tcsetwinsize(0, (50, 200)); os.execv(sys.argv[1], sys.argv[1:])"
)
_PROMPT = re.compile(rb"(home page|Numbers?|shown\)|name|for it|\(y/n\)|path)( \[.*\])?: $")


def _converse(answers):
    ours, theirs = os.openpty()
    with subprocess.Popen([sys.executable, "-c", _IN_PTY, COMMAND, "setup"], stdin=theirs) as child:
        os.close(theirs)
        screen, seen, answers = b"", 0, list(answers)
        try:
            while select.select([ours], [], [], 30)[0] and (data := os.read(ours, 65536)):
                screen += data
                if _PROMPT.search(screen, seen) and answers:
                    seen = len(screen)
                    # Readline prints its prompt a moment before Python can see a signal.
                    select.select([ours], [], [], 0.3 * (answers[0] == "\x03"))
                    os.write(ours, (answers.pop(0) + "\n").encode())
        except OSError:
            pass
        finally:
            os.close(ours)
    return child.returncode, screen.decode()


async def converse(*answers):
    return await asyncio.to_thread(_converse, answers)


async def test_a_new_user_mends_a_url_and_a_token(file, server, keychain):
    url = server.url.removesuffix("/source")
    status, screen = await converse(
        *["grok", url, "9", "1", "2", "wrong", "sign-in", "2", TOKEN, "2", server.url, "my work", "work", "y", "5"]
    )
    entry = "work@" + url.removeprefix("http://")
    table = {"url": f"opengrok+{server.url}", "token": {"keychain": entry}}
    assert (status, tomllib.loads(file.read_text())) == (0, {"default": "work", "sources": {"work": table}}), screen
    assert keychain.entries == {f"codeintel/{entry}": TOKEN}
    assert TOKEN not in screen
    assert '"codeintel-work": {' in screen


async def test_a_file_that_cannot_be_written_is_refused_before_any_question(file):
    file.parent.touch()
    status, screen = await converse()
    assert (status, screen.count("\n")) == (2, 1)
    assert f"no file can be made in {file.parent}" in screen


async def test_a_secret_is_not_sent_to_the_next_server(file, server):
    other = server.url.replace("127.0.0.1", "localhost")
    await converse(f"opengrok+{server.url}", "2", "wrong", "2", f"opengrok+{other}", "1", "leave")
    asked = [request.headers for request in server.requests if "localhost" in request.headers["host"]]
    assert {headers.get("authorization") for headers in asked} == {None}


async def test_with_no_keychain_it_asks_where_the_secret_will_be(file, server, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    status, screen = await converse(f"opengrok+{server.url}", "3", "me", TOKEN, "", "", "", "")
    assert status == 0
    assert file.read_text().endswith('username = "me"\npassword = { env = "OPENGROK_PASSWORD" }\n')
    assert "Set OPENGROK_PASSWORD to the password" in screen


@pytest.mark.parametrize("token", ["ABC123", "/a+b="])
async def test_a_secret_that_is_pasted_again_is_not_saved_as_its_place(file, server, monkeypatch, token):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    status, screen = await converse(f"opengrok+{server.url}", "2", token, "save", "", "", "", token, "")
    assert (status, "the token itself" in screen) == (0, True)
    assert file.read_text().endswith('token = { env = "OPENGROK_TOKEN" }\n')


@pytest.mark.parametrize(
    ("answered", "key", "expected"),
    [*((n, "\x03", 130) for n in (1, 2, 4, 6)), *((n, "\x04", 2) for n in (0, 2, 3, 5))],
)
async def test_leaving_at_any_question_changes_nothing(file, server, keychain, answered, key, expected):
    file.parent.mkdir()
    file.write_text("sources.work.folder = '.'\n")
    status, screen = await converse(*[f"opengrok+{server.url}", "2", TOKEN, "work", "y", "y"][:answered], key)
    assert (status, keychain.entries, os.listdir(file.parent)) == (expected, {}, [file.name]), screen
    assert file.read_text() == "sources.work.folder = '.'\n"
    assert screen.endswith("Nothing was changed.\r\n")
