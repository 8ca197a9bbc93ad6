"""Turning the model stage on, and leaving it off."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import codeintel
from codeintel import ConfigError
from codeintel.config import Config, Models, Provider
from tests.llm.standins import AGAIN, KEY, QUESTION, SEND, finish, places, said

PROVIDER = '[[models.providers]]\nkind = "openai"\nmodels = "m"\nurl = "http://127.0.0.1:1"\n'


@pytest.fixture
def config(tmp_path, monkeypatch, ranking):
    def write(text, encoding="utf-8"):
        (tmp_path / "config.toml").write_bytes(text.encode(encoding))
        return tmp_path / "config.toml"

    monkeypatch.setenv("CODEINTEL_CONFIG", str(write("")))
    return write


def provider(model, more=""):
    return f'[[models.providers]]\nkind = "{model.kind}"\nmodels = ["m"]\nurl = "{model.server.url}"\n{more}\n'


@pytest.mark.parametrize("text", ["", "[models]\nturns = 3"])
async def test_a_key_in_the_environment_does_not_turn_it_on(config, folder, serve, monkeypatch, text):
    model = await serve(finish(AGAIN))
    config(text)
    for maker in ("OPENAI", "ANTHROPIC", "GOOGLE_GEMINI"):
        monkeypatch.setenv(f"{maker}_API_KEY", KEY)
        monkeypatch.setenv(f"{maker}_BASE_URL", model.server.url)
    found = await codeintel.connect(folder).explore(QUESTION)
    assert (places(found), found.complete, model.requests) == ([SEND, AGAIN], True, [])
    with pytest.raises(ConfigError, match="needs a model"):
        await codeintel.connect(folder).explore(QUESTION, answer=True)


@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
async def test_the_files_models_serve_any_source_unless_others_are_given(
    config, folder, serve, monkeypatch, end, encoding
):
    model, other = await serve(finish(AGAIN)), await serve(finish(AGAIN))
    monkeypatch.setenv("MODEL_KEY", KEY)
    config(provider(model, 'key = { env = "MODEL_KEY" }').replace("\n", end), encoding)
    for source in (folder, codeintel.Local(folder)):
        assert places(await codeintel.connect(source).explore(QUESTION)) == [AGAIN, SEND]
    assert places(await codeintel.connect(folder, models=False).explore(QUESTION)) == [SEND, AGAIN]
    await codeintel.connect(folder, models=Models(other.provider())).explore(QUESTION)
    assert [request.headers["authorization"] for request in model.requests] == [f"Bearer {KEY}"] * 2
    assert len(other.requests) == 1


async def test_a_missing_key_fails_over_and_is_looked_for_again(config, folder, serve, tmp_path):
    first, second = await serve(finish(AGAIN)), await serve(finish(AGAIN))
    config(provider(first, 'key = { file = "key" }') + provider(second))
    code = codeintel.connect(folder)
    assert "key cannot be read" in said(await code.explore(QUESTION))
    (tmp_path / "key").write_text(f"{KEY}\n{KEY}")
    assert said(await code.explore("And now?")).endswith("key must be printable ASCII, with no space in it. ")
    (tmp_path / "key").write_text(f"{KEY}\n")
    assert (await code.explore("And at last?")).complete
    assert (len(first.requests), len(second.requests)) == (1, 2)


async def test_a_key_function_that_fails_is_named_and_asked_again(client, serve):
    model, keys = await serve(finish(AGAIN)), {}
    code = client(model.provider(key=lambda: keys[KEY]))
    assert said(await code.explore(QUESTION)).endswith("key is a function that raised KeyError. ")
    keys[KEY] = KEY
    assert (await code.explore(QUESTION)).complete


async def test_a_key_in_place_of_its_variables_name_is_not_repeated(config, folder, serve):
    config(provider(await serve(finish(AGAIN)), f'key = {{ env = "{KEY}" }}'))
    told = said(await codeintel.connect(folder).explore(QUESTION))
    assert ("give its name" in told, KEY in told) == (True, False)


def test_a_kind_may_be_written_as_its_maker_writes_it(config):
    assert Config.load(config(PROVIDER.replace("openai", "OpenAI"))).models().providers[0].kind == "openai"


async def test_a_checkouts_file_is_not_read_after_a_change_of_folder(config, folder, serve, tmp_path, monkeypatch):
    model = await serve(finish(AGAIN))
    (folder / "config.toml").write_text(provider(model))
    monkeypatch.chdir(tmp_path)
    code = codeintel.connect(folder, config="config.toml")
    monkeypatch.chdir(folder)
    assert (places(await code.explore(QUESTION)), model.requests) == ([SEND, AGAIN], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("models = 3", r"models must be a table"),
        ('[models.providers]\nkind = "openai"', r"models must be a table, with a \[\[models\.providers"),
        ("[models]\nturn = 3", r"models\.turn is not a setting\. Did you mean turns"),
        (f"[models]\nturns = 1.5\n{PROVIDER}", r"models\.turns must be a whole number, 1 or more"),
        (f"[models]\ndeadline = nan\n{PROVIDER}", r"models\.deadline must be a number"),
        (f"[models]\ncheck_below = 80\n{PROVIDER}", r"models\.check_below must be a number, from 0 to 1"),
        (f'{PROVIDER}{PROVIDER}key = "{KEY}"', r"models\.providers\[1\]\.key is a secret"),
        (f'{PROVIDER}api_key = "{KEY}"', r"\]\.api_key is not a setting\. Did you mean key"),
        (PROVIDER.replace("openai", "open-ai"), r"\]\.kind must be one of .* Did you mean openai"),
        (PROVIDER.replace('"openai"', "[]"), r"\]\.kind must be one of"),
        (PROVIDER.replace('"m"', "[]"), r"\]\.models must be a model's name"),
        (PROVIDER.replace("//", f"//me:{KEY}@"), r"\]\.url holds a user or a password"),
        (PROVIDER.replace(":1", f":1?key={KEY}"), r"\]\.url: A server's URL looks like"),
    ],
)
async def test_an_error_names_the_setting_and_hinders_no_other_method(config, folder, text, message):
    config(text)
    code = codeintel.connect(folder)
    assert await code.search("send")
    with pytest.raises(ConfigError, match=rf"config\.toml: .*{message}") as caught:
        await code.explore(QUESTION)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Provider("anthropic", "m"), "key must be set"),
        (lambda: Provider("openai-compatible", "m"), "url must be set"),
        (lambda: Models([]), "providers must be"),
        (lambda: codeintel.connect(".", models="m"), "models must be a codeintel.Models"),
    ],
)
def test_an_argument_is_checked_at_once(make, message):
    with pytest.raises(ConfigError, match=message):
        make()


def test_the_manuals_config_loads(config):
    page = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")
    models = Config.load(config(re.search(r"(?s)```toml\n(.*?)```", page)[1])).models()
    assert ([one.kind for one in models.providers], models.tokens) == (["anthropic", "openai-compatible"], 40_000)


async def test_a_missing_extra_says_how_to_install_it(client, serve, monkeypatch):
    monkeypatch.setitem(sys.modules, "codeintel.llm.review", None)
    found = await client(await serve(finish(AGAIN))).explore(QUESTION)
    assert places(found) == [SEND, AGAIN]
    assert "pip install '.[llm]'" in said(found)


def test_connecting_to_a_folder_loads_neither_the_config_nor_an_sdk(folder):
    script = "import sys, codeintel; codeintel.connect('./'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"codeintel.llm"} == {name for name in loaded if re.search("llm|codeintel.config|pydantic", name)}
