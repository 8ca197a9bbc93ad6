import os
import re
from pathlib import Path

import keyring
import pytest

from tests.fixture.keychain import InFile
from tests.fixture.standin import found, page, reply, stand_in

TOKEN = "hunter2"


@pytest.fixture
def file(tmp_path, monkeypatch):
    """The config file, which is not there yet."""
    monkeypatch.setenv("CODEINTEL_CONFIG", str(tmp_path / "new" / "config.toml"))
    return tmp_path / "new" / "config.toml"


@pytest.fixture(autouse=True)
def keychain(tmp_path, monkeypatch):
    (tmp_path / "keychain").write_text("{}")
    monkeypatch.setenv("KEYCHAIN_FILE", str(tmp_path / "keychain"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.fixture.keychain.InFile")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
    monkeypatch.setattr(keyring.core, "_keyring_backend", InFile())
    return InFile()


@pytest.fixture
async def server():
    """A stand-in OpenGrok that wants the token, or the password of `me`."""

    def answer(request):
        if request.headers.get("authorization") not in (f"Bearer {TOKEN}", "Basic bWU6aHVudGVyMg=="):
            return page("", 401)
        return (
            found("/p/a.c")
            if "search" in request.path
            else reply("[]")
            if re.match("/source/.*/p", request.path)
            else None
        )

    async with stand_in(answer) as running:
        yield running
