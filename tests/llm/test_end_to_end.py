"""The real ranker and a stand-in model, through the library, the command line and MCP."""

import asyncio
import os
import sys

import mcp
import pytest

import codeintel
from tests.adapters.test_cli import cli
from tests.llm.standins import AGAIN, call, failure, finish, places

QUESTION = "Where do we sleep before each attempt?"
ANSWER = "It sleeps in a loop [src/upload.py:9-10]."
TURNS = call("read", path="src/upload.py"), finish(AGAIN, answer=[ANSWER])


@pytest.fixture
async def model(serve):
    return await serve(*TURNS, *TURNS)


@pytest.fixture
async def config(serve, model, tmp_path):
    tables = [
        f'[[models.providers]]\nkind = "{one.kind}"\nmodels = "m"\nurl = "{one.server.url}"\n'
        for one in (await serve(failure(503)), model)
    ]
    (tmp_path / "config.toml").write_text("".join(tables))
    return str(tmp_path / "config.toml")


async def test_a_blocking_client_remembers_until_a_new_file_matches(folder, config, model):
    def ask():
        with codeintel.sync.connect(folder, config=config) as code:
            for text in ("", "", "def sleep_before_attempt(): ...\n"):
                (folder / "src/new.py").write_text(text)
                found = code.explore(QUESTION, answer=True)
                yield found.answer, places(found)[0], len(model.requests)

    assert await asyncio.to_thread(list, ask()) == [(ANSWER, AGAIN, 2), (ANSWER, AGAIN, 2), (ANSWER, AGAIN, 4)]


async def test_the_command_prints_the_answer_and_nothing_of_the_sdks(folder, config):
    status, output, errors = await asyncio.to_thread(cli, folder, "explore", "--answer", QUESTION, "--config", config)
    assert (status, output.startswith(f"{ANSWER}\nsrc/upload.py:8-11 send_again")) == (0, True)
    assert [line.split(": ")[:2] for line in errors.splitlines()] == [["codeintel", "fallback"]]


async def test_the_tool_gives_the_answer(folder, config):
    arguments = ["-m", "codeintel_mcp", "-s", str(folder), "--config", config, "--toolset", "all"]
    async with mcp.Client(
        mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    ) as client:
        result = await client.call_tool("explore_repository", {"query": QUESTION, "answer": True})
    assert result.content[0].text.startswith(f"{ANSWER}\nsrc/upload.py:8-11 send_again")


async def test_a_model_sees_more_candidates_than_the_limit(folder, serve):
    model = await serve(finish(AGAIN, answer=[ANSWER]))
    async with codeintel.connect(folder, models=codeintel.Models(model.provider())) as code:
        found = await code.explore("Where do we send?", answer=True, limit=1)
    assert (places(found), "src/upload.py:4-5" in model.heard, len(model.requests)) == ([AGAIN], True, 1)
