import os
import tomllib
from concurrent.futures import ThreadPoolExecutor

import keyring
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from keyring.backends import fail, null

from codeintel import ConfigError, ConfigFile, Unavailable, connect
from codeintel.configuring.editing import with_source

SERVER = {"url": "zoekt+http://z.test:1"}
ADDED = '\n[sources.new]\nurl = "zoekt+http://z.test:1"\n'
TEXT = """\
# Mine, café.

default   = 'b'  # for now

# The first.
[sources.b]
url = "opengrok+https://b.test"  # old
timeout = 5

# The second.
[sources.a]
folder = "."
"""
posix = pytest.mark.skipif(os.name == "nt", reason="Needs POSIX permissions and symlinks.")


@pytest.fixture
def old(file):
    file.parent.mkdir()
    file.write_bytes(TEXT.encode())
    return file


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_new_source_is_all_that_changes(old, encoding, newline):
    old.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    ConfigFile().save("new", SERVER)
    assert old.read_bytes() == (TEXT + ADDED).replace("\n", newline).encode(encoding)
    assert os.listdir(old.parent) == [old.name]


def test_replacing_drops_the_old_settings_and_keeps_the_comments(old):
    with pytest.raises(ConfigError, match="already has a source named b"):
        ConfigFile().save("b", SERVER)
    ConfigFile().save("b", SERVER, replace=True)
    assert old.read_text("utf-8") == TEXT.replace("opengrok+https://b.test", SERVER["url"]).replace("timeout = 5\n", "")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("default = 'a' # why\nsources.a.folder = '.'", "default = 'new' # why\nsources.a.folder = '.'\n"),
        ("# File.\n\n# Of a.\n[sources.a]\n", '# File.\n\ndefault = "new"\n\n# Of a.\n[sources.a]\n'),
        ("# Of a.\n[sources.a]\n", 'default = "new"\n\n# Of a.\n[sources.a]\n'),
    ],
)
def test_the_default_parts_no_comment_from_its_subject(old, before, after):
    old.write_bytes(before.encode())
    ConfigFile().save("new", SERVER, default=True)
    assert old.read_text() == after + ADDED


def test_another_part_of_the_file_keeps_its_comment():
    text = "[sources.a]\nfolder = '.'\n\n# Of the rest.\n[rest.x]\nkey = 1\n"
    assert with_source(text.encode(), "new", SERVER).decode() == text + ADDED


LAYOUTS = [
    "",
    "[sources]",
    "sources = {}",
    "sources = { a = { folder = '.' } }\r\n# mixed\n",
    "sources = {\n  a = { folder = '.' },  # one\n  b = { url = 'u' },\n}\n",
    "sources.a.folder = '.'\nsources.b.url = 'u'\nsources.a.x = 1\n",
    "[sources]\na = { folder = '.' }\nb.url = 'u'\n",
    "[sources.a]\nurl = 'u'\n[sources.a.token]\nenv = 'T'\n# kept\n[sources.b]\nurl = '''\nu'''\n",
    "[sources.a]\nurl = 'u'\n[rest]\nx = 1\n[sources.b]\nurl = 'u'\n[sources.a.headers]\nX = 'y'\n",
]


@pytest.mark.parametrize("text", LAYOUTS)
@settings(max_examples=15, derandomize=True, deadline=None)
@given(name=st.sampled_from(["a", "b", "c", "1"]), value=st.text(), default=st.booleans())
def test_any_layout_takes_any_text(text, name, value, default):
    table = {"url": value, "token": {"env": value}}
    expected = tomllib.loads(text) | ({"default": name} if default else {})
    expected.setdefault("sources", {})[name] = table
    after = with_source(text.encode(), name, table, default=default).decode()
    assert tomllib.loads(after) == expected
    assert after.count("# ") >= text.count("# ")


@posix
def test_a_symlink_and_permissions_stay_and_a_new_file_is_private(old, tmp_path):
    old.chmod(0o640)
    (tmp_path / "link").symlink_to(old)
    ConfigFile(tmp_path / "link").save("new", SERVER)
    assert (tmp_path / "link").is_symlink()
    assert (old.read_text("utf-8"), old.stat().st_mode & 0o777) == (TEXT + ADDED, 0o640)
    ConfigFile(tmp_path / "a" / "b.toml").save("new", SERVER)
    assert (tmp_path / "a" / "b.toml").stat().st_mode & 0o777 == 0o600


def test_the_file_is_read_again_when_it_is_saved(old):
    config = ConfigFile()
    old.write_text("[sources.a\n")
    with pytest.raises(ConfigError, match="not TOML"):
        config.save("new", SERVER, replace=True)
    assert old.read_text() == "[sources.a\n"


def test_writers_at_once_lose_nothing_that_they_acknowledge(old):
    def save(name):
        try:
            ConfigFile().save(name, SERVER)
        except ConfigError:
            return None
        return name

    save("first")
    with ThreadPoolExecutor(4) as pool:
        saved = set(pool.map(save, [f"s{n}" for n in range(20)])) - {None}
    assert saved
    assert set(ConfigFile().names) == {"a", "b", "first", *saved}


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("a/b", SERVER, "A source's name"),
        ("opengrok", SERVER, "A variable defines"),
        ("new", SERVER | {"token": "hunter2"}, "^token is a secret"),
        ("new", {"url": "zoekt+http://me:hunter2@z.test"}, "^url holds a password"),
        ("new", SERVER | {"timout": 1}, "Did you mean timeout"),
    ],
)
def test_what_could_not_be_used_is_not_saved(file, monkeypatch, name, table, message):
    monkeypatch.setenv("OPENGROK_BASE_URL", "https://grok.test")
    with pytest.raises(ConfigError, match=message):
        ConfigFile().save(name, table)
    assert not file.parent.exists()


def test_a_secret_stays_in_the_keychain_only_if_the_file_is_written(file, keychain):
    ConfigFile().save("new", SERVER, "first")
    file.with_name("config.toml.lock").touch()
    for name in ("new", "other"):
        with pytest.raises(ConfigError, match="Another process"):
            ConfigFile().save(name, SERVER, "second", replace=True)
    assert keychain.entries == {"codeintel/new@z.test:1": "first"}
    assert file.read_text() == ADDED[1:] + 'token = { keychain = "new@z.test:1" }\n'


@pytest.mark.parametrize("kind", [fail.Keyring, null.Keyring])
def test_with_no_keychain_nothing_is_saved(file, monkeypatch, kind):
    monkeypatch.setattr(keyring.core, "_keyring_backend", kind())
    with pytest.raises(Unavailable, match="keychain"):
        ConfigFile().save("new", SERVER, "hunter2")
    assert not file.parent.exists()


def test_a_keychains_own_error_is_one_of_ours_when_reading_too(file, keychain, monkeypatch):
    ConfigFile().save("new", {"url": "zoekt+http://127.0.0.1:9"}, "secret")
    monkeypatch.setattr(type(keychain), "get_password", lambda *_: {}["the bus is gone"])
    with pytest.raises(ConfigError, match=r"missing or locked here \(KeyError\)\. Use env or file"):
        connect("new")
