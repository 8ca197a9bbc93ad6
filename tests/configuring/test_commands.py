"""`codeintel setup` with flags, and `codeintel status`. The clients are stand-in scripts."""

import asyncio
import json
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from tests.adapters.test_cli import cli
from tests.configuring.conftest import TOKEN
from tests.fixture.standin import stand_in


async def run(*words, input=""):
    return await asyncio.to_thread(cli, ".", *map(str, words), input=input)


def sources(file):
    return tomllib.loads(file.read_text())["sources"]


@pytest.mark.parametrize(("flags", "key"), [("--token-stdin", "token"), ("--username me --password-stdin", "password")])
async def test_a_piped_secret_goes_to_the_keychain_and_then_works(file, server, keychain, flags, key):
    status, out, err = await run("setup", f"opengrok+{server.url}", *flags.split(), input=f"\ufeff{TOKEN}\r\n")
    assert (status, err) == (0, "")
    assert keychain.entries == {f"codeintel/{sources(file)['opengrok'][key]['keychain']}": TOKEN}
    assert TOKEN not in out + file.read_text()
    assert (await run("status"))[0] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("URL --token-stdin", "refused us"),
        ("URL --token-env NOT_SET", "NOT_SET, which is empty"),
        ("URL --token-env s3cret", "not the secret itself"),
        ("URL --password-stdin", "goes with --username"),
        ("URL --username me --password-file none", "cannot be read"),
        ("zoekt+http://me:s3cret@127.0.0.1", "Leave the user name"),
        ("http://127.0.0.1", "what kind of server"),
        ("nowhere", "no folder"),
        ("nowhere@2", "no folder"),
        ("zoekt+http://127.0.0.1\N{FULLWIDTH COLON}1", "URL looks like"),
        (". --token-stdin", "Only a server"),
        ("", "in a terminal"),
    ],
)
async def test_a_failure_saves_nothing(file, server, keychain, words, message):
    status, out, err = await run("setup", *words.replace("URL", f"opengrok+{server.url}").split(), input="s3cret")
    assert (status, keychain.entries, file.exists()) == (2, {}, False)
    assert message in out + err
    assert "s3cret" not in out + err


async def test_with_no_keychain_it_says_what_to_use(file, server, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    status, _, err = await run("setup", f"opengrok+{server.url}", "--token-stdin", input=TOKEN)
    assert (status, file.exists()) == (2, False)
    assert "--token-env or --token-file" in err


async def test_a_source_is_replaced_only_if_asked(file, project):
    first, second = project({"a": ""}), project({"b": ""})
    assert (await run("setup", first))[0] == 0
    assert (await run("setup", second, "--name", "project"))[0] == 2
    assert sources(file) == {"project": {"folder": str(first)}}
    assert (await run("setup", second, "--name", "project", "--replace", "--default"))[0] == 0
    assert (await run("ls"))[1] == "b\n"


async def test_each_client_gets_its_own_command(file, script, tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "bus")
    for name in ("claude", "codex", "gemini", "code"):
        script(name, f'[ "$2" = get ] && exit 1; printf "%s\\n" "$@" > {tmp_path}/{name}.words')
    clients = [f"--client={name}" for name in ("claude", "codex", "gemini", "vscode", "cursor")]
    status, out, _ = await run("setup", "zoekt+http://z.test", "--no-check", "--token-env", "T", *clients)
    words = {path.stem: path.read_text().splitlines() for path in tmp_path.glob("*.words")}
    entry = json.loads(re.search(r"(?ms)^\{.*^\}", out)[0])["mcpServers"]["codeintel-z"]
    command, args = entry["command"], ["-s", "z", "--config", str(file)]
    assert (status, entry["args"], Path(command).is_file()) == (0, args, True)
    assert json.loads(words["code"].pop()) == {"name": "codeintel-z", **entry}
    assert words == {
        "claude": ["mcp", "add", "--scope", "user", "--transport", "stdio", "codeintel-z", "--", command, *args],
        "codex": ["mcp", "add", "codeintel-z", "--env", "DBUS_SESSION_BUS_ADDRESS=bus", "--", command, *args],
        "gemini": ["mcp", "add", "codeintel-z", command, "--scope", "user", "--env=T=$T", "--", *args],
        "code": ["--add-mcp"],
    }
    assert 'env_vars = ["T"]' in out


async def test_a_client_that_fails_gives_the_line_to_run_and_an_entry_is_kept(file, script, project):
    script("claude", "echo no room >&2; exit 3")
    script("codex", '[ "$2" = get ]')
    status, out, _ = await run("setup", project({"a": ""}), "--client", "claude", "--client", "codex")
    assert (status, list(sources(file))) == (1, ["project"])
    assert re.search(r"(?s)status 3. no room.*\n  claude mcp add .*Codex: it has codeintel-project already", out)
    assert (await run("setup", "project", "--client", "codex"))[0] == 0


async def test_the_manuals_examples_run(file, script, tmp_path, monkeypatch):
    (tmp_path / "src/app").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    script("claude", "true"), script("codex", "true")
    page = (Path(__file__).parents[2] / "docs/setup.md").read_text()
    for line in re.findall(r"(?m)^codeintel (setup [^<\n]*)", page):
        assert (await run(*shlex.split(line), *["--no-check"] * ("+https" in line), input=TOKEN))[0] == 0
    assert list(sources(file)) == ["app", "work", "sg"]


async def test_status_reports_every_source_whatever_ails_the_others(file, server, monkeypatch):
    monkeypatch.setenv("T", TOKEN)
    async with stand_in(lambda request: asyncio.Event().wait()) as hung:
        file.parent.mkdir()
        file.write_text(f"""
            [sources]
            hung = {{ url = "opengrok+{hung.url}" }}
            typo = {{ url = "opengrok+{server.url}", timout = 1 }}
            unset = {{ url = "opengrok+{server.url}", token = {{ env = "NOT_SET" }} }}
            good = {{ url = "opengrok+{server.url}", token = {{ env = "T" }} }}
            refused = {{ url = "opengrok+{server.url}" }}
            both = {{ together = ["good", "refused"] }}
        """)
        status, out, _ = await run("status", "--json", "--timeout", 3)
    report = json.loads(out)
    assert (status, report["ok"], report["file"]) == (1, False, str(file))
    found = {source["origin"]: " ".join(source["problems"]) or source["ok"] for source in report["sources"]}
    assert found.pop("good") is True
    expected = {"hung": "3 seconds", "typo": "timeout?", "unset": "NOT_SET", "refused": "401", "both": "refused: "}
    assert {name: text for name, text in expected.items() if text in found[name]} == expected
    assert (await run("status", "good"))[0] == 0
    assert (await run("status", "good", "typo"))[1].endswith("Not ok: typo\n")


async def test_status_tells_a_missing_file_from_a_broken_one(file):
    status, out, _ = await run("status")
    assert (status, "codeintel setup makes it" in out, "local: ok" in out) == (0, True, True)
    assert (await run("status", "--config", file))[0] == 2
    file.parent.mkdir()
    file.write_text("default = 'gone'")
    status, out, _ = await run("status", "--json")
    assert (status, "names no source" in json.loads(out)["problem"]) == (2, True)


async def test_a_saved_source_brings_its_variables_to_one_more_client(file, script):
    script("codex", "true")
    file.parent.mkdir()
    file.write_text("""
        [sources]
        a = { url = "zoekt+http://z.test", token = { env = "A" }, headers = { X-Key = { env = "KEY" } } }
        b = { url = "zoekt+http://z.test", token = { env = "B" } }
        other = { url = "zoekt+http://z.test", token = { env = "OTHER" } }
        both = { together = ["a", "b", "both"] }
    """)
    assert 'env_vars = ["A", "KEY", "B"]' in (await run("setup", "both", "--client", "codex"))[1]


async def test_a_client_is_not_given_a_config_file_that_is_not_there(file, script, tmp_path, monkeypatch):
    monkeypatch.setenv("SRC_ENDPOINT", "http://s.test")
    script("gemini", f'echo "$@" > {tmp_path}/words')
    assert (await run("setup", "sourcegraph", "--client", "gemini"))[0] == 0
    assert (tmp_path / "words").read_text().endswith("--env=SRC_ENDPOINT=$SRC_ENDPOINT -- -s sourcegraph\n")


async def test_status_checks_the_models_part_too(file):
    file.parent.mkdir()
    file.write_text("sources.a.folder = '.'\n[models]\nturn = 1\n")
    status, out, _ = await run("status")
    assert (status, "Did you mean turns?" in out) == (1, True)
    assert (await run("status", "a"))[0] == 0
