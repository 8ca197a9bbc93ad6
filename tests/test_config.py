import base64
import os
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

import codeintel
from codeintel import ConfigError
from tests.adapters.test_cli import cli
from tests.fixture.standin import stand_in

SECRET = "hunter2"
URL = 'url = "opengrok+https://grok.test/source"'


@pytest.fixture
def config(tmp_path, monkeypatch):
    """`config(text)` writes the user's config file."""
    monkeypatch.setenv("CODEINTEL_CONFIG", str(tmp_path / "config.toml"))

    def write(text, encoding="utf-8"):
        (tmp_path / "config.toml").write_bytes(text.encode(encoding))

    write("")
    return write


@pytest.fixture
async def server():
    async with stand_in(lambda request: None) as running:
        yield running


class Keychain(KeyringBackend):
    priority = 0

    def get_password(self, service, username):
        return {("codeintel", "work"): SECRET}.get((service, username))

    def set_password(self, service, username, password): ...


async def sent(server, *source, header="authorization"):
    async with codeintel.connect(*source) as code:
        await code.repos()
    return server.requests[-1].headers.get(header)


def basic(pair):
    return "Basic " + base64.b64encode(pair.encode()).decode()


@pytest.mark.parametrize(
    ("mark", "end", "encoding"), [("", "\n", "utf-8"), ("\ufeff", "\r\n", "utf-8"), ("", "\r\n", "utf-16")]
)
async def test_a_source_has_a_name_and_one_is_the_default(config, corpus, mark, end, encoding):
    config(mark + end.join(['default = "port"', "[sources.port]", f"folder = '{corpus / 'harbor'}'"]), encoding)
    for code in (codeintel.connect(), codeintel.connect("port")):
        assert [(repo.origin, repo.name) for repo in await code.repos()] == [("port", "harbor")]


@pytest.mark.skipif(os.name == "nt", reason="Windows has its own folder for this")
def test_the_users_own_file_is_read_and_one_in_the_checkout_is_not(tmp_path, monkeypatch):
    for name in ("config.toml", "codeintel.toml", ".codeintel.toml", "codeintel/config.toml"):
        Path(tmp_path, name).parent.mkdir(exist_ok=True)
        Path(tmp_path, name).write_text(f'default = "work"\n[sources.work]\n{URL}')
    monkeypatch.chdir(tmp_path)
    for folder, name in ((os.environ["XDG_CONFIG_HOME"], "local"), (".", "local"), (str(tmp_path), "work")):
        monkeypatch.setenv("XDG_CONFIG_HOME", folder)
        monkeypatch.setenv("HOME", str(tmp_path / "home"))
        assert codeintel.connect().backend.name == name


def test_a_name_wins_over_a_folder_and_the_flag_over_the_variable(config, corpus, tmp_path):
    (tmp_path / "other.toml").write_text(f"[sources.harbor]\nfolder = '{corpus / 'beacon'}'")
    assert cli(corpus, "-s", "harbor", "repos")[1] == "harbor\n"
    assert cli(corpus, "-s", "harbor", "repos", "--config", str(tmp_path / "other.toml"))[1] == "beacon\n"
    assert cli(corpus, "--config", str(tmp_path / "other.toml"), "-s", "./harbor", "repos")[1] == "harbor\n"


@pytest.mark.parametrize("store", ['env = "GROK_SECRET"', 'file = "secret.txt"', 'keychain = "work"'])
async def test_a_secret_comes_from_a_variable_a_file_or_the_keychain(config, server, tmp_path, monkeypatch, store):
    monkeypatch.setenv("GROK_SECRET", SECRET)
    monkeypatch.setattr(keyring.core, "_keyring_backend", Keychain())
    (tmp_path / "secret.txt").write_bytes(f"\ufeff{SECRET}\r\n".encode())
    start = f'url = "opengrok+{server.url}"'
    config(
        f'[sources.a]\n{start}\ntoken = {{ {store} }}\n[sources.b]\n{start}\nusername = "me"\npassword = {{ {store} }}\n'
        f"[sources.c]\n{start}\nheaders = {{ X-Key = {{ {store} }} }}"
    )
    assert await sent(server, "a") == f"Bearer {SECRET}"
    assert await sent(server, "b") == basic(f"me:{SECRET}")
    assert await sent(server, "c", header="x-key") == SECRET


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (f'{URL}\ntoken = "{SECRET}"', r"sources\.work\.token is a secret"),
        (f'{URL}\nheaders = {{ Cookie = "{SECRET}" }}', r"sources\.work\.headers\.Cookie is a secret"),
        (f'{URL}\nproxy = "http://me:{SECRET}@proxy.test"', r"sources\.work\.proxy is a secret"),
        (f'url = "opengrok+https://me:{SECRET}@grok.test"', r"sources\.work\.url holds a password"),
        (
            f'{URL}\ntoken = {{ env = "UNSET_VARIABLE" }}',
            r"sources\.work\.token comes from the variable UNSET_VARIABLE",
        ),
        (f'{URL}\ntoken = {{ file = "absent" }}', r"sources\.work\.token: .*absent cannot be read"),
        (
            f'{URL}\ntoken = {{ keychain = "work" }}',
            r"sources\.work\.token comes from the keychain\. The keychain is missing",
        ),
        (f"{URL}\nTimeout = 3", r"sources\.work\.Timeout is not a setting\. Did you mean timeout"),
        (f'{URL}\ntimeout = "3"', r"sources\.work\.timeout must be a number"),
        (f'{URL}\nca = "absent.pem"', r"sources\.work\.ca must name a file"),
        ('url = "https://grok.test"', r"sources\.work\.url must be like"),
        ('folder = "absent"', r"sources\.work\.folder .*absent is not a folder"),
        ("timeout = 3", r"sources\.work must be a table with one of url, folder"),
        (f"{URL}\ntoken = {SECRET}", r"not TOML.*line 3"),
        (f"{URL}\n[source.other]", r"source is not a setting\. Did you mean sources"),
    ],
)
def test_an_error_names_the_file_and_the_key_and_no_secret(config, monkeypatch, lines, message):
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    config(f"[sources.work]\n{lines}")
    with pytest.raises(ConfigError, match=rf"config\.toml: .*{message}") as caught:
        codeintel.connect("work")
    assert SECRET not in str(caught.value)


def test_an_unknown_name_or_a_missing_file_is_an_error(config, tmp_path):
    config(f"[sources.work]\n{URL}")
    with pytest.raises(ConfigError, match="Did you mean work"):
        codeintel.connect("wrok")
    with pytest.raises(ConfigError, match="cannot be read"):
        codeintel.connect("work", config=tmp_path / "absent.toml")


@pytest.mark.parametrize("variable", ["OPENGROK_PASSWORD", "OPENGROK_PASSWORD_FILE"])
async def test_the_variables_define_a_source_and_go_to_its_origin_alone(
    config, server, tmp_path, monkeypatch, variable
):
    (tmp_path / "secret.txt").write_text(f"{SECRET}\n")
    monkeypatch.setenv("OPENGROK_BASE_URL", f"{server.url}/")
    monkeypatch.setenv("OPENGROK_USERNAME", "me")
    monkeypatch.setenv(variable, str(tmp_path / "secret.txt") if variable.endswith("FILE") else SECRET)
    assert codeintel.connect("opengrok").backend.name == "opengrok"
    assert await sent(server, "opengrok") == await sent(server, f"opengrok+{server.url}") == basic(f"me:{SECRET}")
    async with stand_in(lambda request: None) as other:
        config(f'[sources.other]\nurl = "opengrok+{other.url}"')
        assert await sent(other, "other") is await sent(other, f"opengrok+{other.url}") is None


async def test_the_variables_complete_a_user_and_replace_no_other(config, server, monkeypatch):
    monkeypatch.setenv("OPENGROK_BASE_URL", server.url.replace("//", "//me@"))
    monkeypatch.setenv("OPENGROK_PASSWORD", SECRET)
    monkeypatch.setenv("OWN", "Custom own")
    config(f'[sources.own]\nurl = "opengrok+{server.url}"\nheaders = {{ authorization = {{ env = "OWN" }} }}')
    assert await sent(server, "opengrok") == basic(f"me:{SECRET}")
    assert await sent(server, "opengrok+" + server.url.replace("//", "//you@")) == basic("you:")
    assert await sent(server, "own") == "Custom own"


@pytest.mark.parametrize("store", ['env = "GROK_SECRET"', 'file = "secret.txt"'])
async def test_only_a_password_keeps_the_spaces_round_it(config, server, tmp_path, monkeypatch, store):
    monkeypatch.setenv("GROK_SECRET", f"{SECRET} \r\n")
    (tmp_path / "secret.txt").write_bytes(f"{SECRET} \r\n".encode())
    start = f'url = "opengrok+{server.url}"'
    config(
        f'[sources.a]\n{start}\ntoken = {{ {store} }}\n[sources.b]\n{start}\nusername = "me"\npassword = {{ {store} }}'
    )
    assert await sent(server, "a") == f"Bearer {SECRET}"
    assert await sent(server, "b") == basic(f"me:{SECRET} ")
    monkeypatch.setenv("OPENGROK_BASE_URL", server.url)
    monkeypatch.setenv("OPENGROK_TOKEN", f"{SECRET} \r")
    assert await sent(server, "opengrok") == f"Bearer {SECRET}"


async def test_sourcegraphs_variables_define_a_source_and_go_to_its_origin_alone(monkeypatch):
    async def header(server, source):
        async with codeintel.connect(source) as code:
            with pytest.raises(codeintel.Error):
                await code.repos(limit=1)
        return server.requests[-1].headers.get("authorization")

    async with stand_in(lambda request: None) as own, stand_in(lambda request: None) as other:
        monkeypatch.setenv("SRC_ENDPOINT", own.url)
        monkeypatch.setenv("SRC_ACCESS_TOKEN", f"sgp_{SECRET}\n")
        assert await header(own, "sourcegraph") == await header(own, f"sourcegraph+{own.url}") == f"token sgp_{SECRET}"
        assert await header(other, f"sourcegraph+{other.url}") is await header(own, f"zoekt+{own.url}") is None
