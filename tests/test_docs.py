"""The manual's examples run, in the fixture's `harbor` checkout, and its tables are true."""

import ast
import inspect
import json
import re
import shlex
import sys
from pathlib import Path

import attrs
import mcp
import pytest

import codeintel
from tests import manual
from tests.adapters.test_cli import cli
from tests.fixture import zoekt
from tests.fixture.checkout import write
from tests.fixture.opengrok import RECORDED, SETUPS, URL

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", PAGES[page])


COMMANDS = [
    example.partition("\n")[::2]
    for page in PAGES
    for block in blocks(page, "console")
    for example in re.split(r"(?m)^\$ codeintel ", block)[1:]
]


@pytest.mark.parametrize(("command", "expected"), COMMANDS, ids=[command for command, _ in COMMANDS])
def test_commands_print_what_is_shown(corpus, command, expected):
    output = cli(corpus / "harbor", *shlex.split(command))[1]
    assert output.startswith(expected[:-4]) if expected.endswith("...\n") else output == expected


async def test_tool_calls_give_what_is_shown(corpus):
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "codeintel_mcp", "-s", str(corpus / "harbor")]
    )
    async with mcp.Client(server) as client:
        for block in blocks("mcp.md", "mcp"):
            tool, arguments, expected = re.fullmatch(r"(?s)(\w+) (.*?)\n(.*)\n", block).groups()
            assert (await client.call_tool(tool, json.loads(arguments))).content[0].text == expected


def test_every_link_leads_to_a_page_and_a_heading():
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (ROOT if page == "README.md" else ROOT / "docs") / (path or page)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8", "replace").lower())
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], page


async def names_after(page, server="", shown="https://grok.example.com/source"):
    source = "\n".join(blocks(page, "python")).replace(shown, server)
    names = {}
    if inspect.iscoroutine(running := eval(compile(source, page, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)):
        await running
    return names


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") and page not in ("opengrok.md", "sourcegraph.md", "zoekt.md")],
)
async def test_python_examples_run(corpus, monkeypatch, page):
    monkeypatch.chdir(corpus / "harbor")
    assert "code" in await names_after(page)


@pytest.mark.parametrize(
    "setup", [setup for setup in SETUPS if setup == RECORDED[0]], ids=lambda s: f"opengrok-{s.name}"
)
async def test_the_opengrok_examples_run(setup):
    with setup.playing():
        assert "code" in await names_after("opengrok.md", URL)


@pytest.mark.parametrize("setup", zoekt.SETUPS, ids=lambda setup: setup.id)
async def test_the_zoekt_examples_run(setup):
    with setup.playing():
        assert "code" in await names_after("zoekt.md", setup.url, "http://127.0.0.1:6070")


def test_the_config_example_loads(tmp_path, monkeypatch):
    file = tmp_path / "config.toml"
    write(tmp_path, {file.name: blocks("sources.md", "toml")[0], "lab-password": "secret\n", "src/a.txt": ""})
    for name, value in {"WORK_TOKEN": "secret", "HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    assert codeintel.connect(config=file).backend.name == "work"
    names = ["lab", "mine", "everything"]
    assert [codeintel.connect(name, config=file).backend.name for name in names] == names


def test_the_readmes_question_has_an_answer_here_and_ci_runs_its_test_command():
    ask, test = (line for line in blocks("README.md", "sh")[0].split("\n") if line.startswith("python3"))
    status, output, _ = cli(ROOT, *shlex.split(ask.rpartition("codeintel ")[2]))
    assert status == 0
    assert "called by" in output
    assert test in (ROOT / ".ci/run").read_text().split("\n")


def test_the_json_page_lists_every_field_of_every_value():
    rows = re.findall(r"(?m)^\| `(\w+)` \| (.*?) \|", PAGES["json.md"])
    location = "`origin`, `repo`, `rev`, `path`, `url`"
    listed = {name: re.findall(r"`(\w+)", fields.replace("*Location*", location)) for name, fields in rows}
    others = {"Located", "Models", "Operation", "Parameter", "Progress", "Provider", "Style"}
    values = {
        name: value for name in {*codeintel.__all__} - others if isinstance(value := getattr(codeintel, name), type)
    }
    assert listed == {name: list(attrs.fields_dict(value)) for name, value in values.items() if attrs.has(value)}


def test_the_pages_that_follow_from_the_code_are_current():
    for page, text in manual.pages():
        assert page.read_text("utf-8") == text, "Run `python -m tests.manual`."


def test_the_library_page_lists_every_method():
    assert {operation.name for operation in codeintel.operations()} <= {*re.findall(r"`(\w+)\(", PAGES["library.md"])}
