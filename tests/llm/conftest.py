from contextlib import AsyncExitStack

import attrs
import pytest

import codeintel
from codeintel.config import Models
from tests.fixture.standin import stand_in
from tests.llm.standins import Scripted

FILES = {
    "src/upload.py": "import time\n\n\ndef send(blob):\n    return post(blob)\n\n\n"
    "def send_again(blob):\n    for attempt in range(3):\n        time.sleep(attempt)\n        send(blob)\n",
    "src/backoff.py": "def pause(attempt):\n    return 2**attempt\n",
    "private/vault.py": "def unlock_vault():\n    return send('swordfish')\n",
    "tests/test_upload.py": "def test_send():\n    send('swordfish')\n",
}


@pytest.fixture
def folder(project):
    return project(FILES)


@pytest.fixture
async def serve():
    """`await serve(turn, ...)` starts a stand-in provider."""
    async with AsyncExitStack() as running:

        async def start(*turns, kind="openai-compatible", **more):
            model = Scripted(kind, list(turns), **more)
            model.server = await running.enter_async_context(stand_in(model.answer))
            return model

        yield start


@attrs.define
class Ranking:
    confidence: float = 0.5
    places: tuple = (("src/upload.py", 4, 5), ("src/upload.py", 8, 11))


@pytest.fixture
def ranking(monkeypatch):
    """A stand-in for the ranker, so that a test sets the candidates and how sure the first is."""
    ranking = Ranking()

    async def explore(backend, question, scope, skipper, limit):
        code = codeintel.Client(backend)
        found = [
            codeintel.Finding(*(await code.read(path)).where, start, end, None, "ranked", ranking.confidence / n, "")
            for n, (path, start, end) in enumerate(ranking.places[:limit], 1)
        ]
        return codeintel.Findings(tuple(found), len(found) if len(found) == len(ranking.places) else None)

    monkeypatch.setattr("codeintel.analysis.explore.explore", explore)
    return ranking


@pytest.fixture
def client(folder, ranking):
    """`client(stand_in_or_provider, ..., **budgets)`."""

    def connect(*providers, source=(folder,), **settings):
        providers = [one.provider() if isinstance(one, Scripted) else one for one in providers]
        return codeintel.connect(*source, models=Models(providers, **settings))

    return connect
