"""A few of the calls that `tests.benchmarks.faults` makes by the thousand. The servers' replies are recorded ones."""

import os
from urllib.parse import urlsplit

import pytest

import codeintel
from codeintel.backends import server_class
from tests.faults.children import FaultyChildren
from tests.faults.network import FaultyProxy
from tests.faults.recorded import replayed
from tests.faults.trials import FINE, Trials
from tests.fixture import opengrok, sourcegraph, zoekt

NAMES = ["search", "repos", "ls", "read", "outline", "callers", "history", "blame"]
PATIENT = 60
"""How long things take is for the benchmark to judge."""


def failures(verdicts):
    assert {"right", "error", "cancelled"} <= {verdict.outcome for verdict in verdicts}
    return [verdict for verdict in verdicts if verdict.outcome not in FINE]


@pytest.mark.parametrize("setup", [kind.RECORDED[0] for kind in (opengrok, sourcegraph, zoekt)], ids=lambda s: s.kind)
async def test_a_faulty_server_gives_no_wrong_answer_and_a_cancel_leaves_nothing(setup, monkeypatch):
    monkeypatch.setattr("codeintel.transport.http._FIRST_PAUSE", 0.001)
    monkeypatch.setattr("codeintel.backends.sourcegraph.server.AT_ONCE", 1)
    with FaultyProxy(replayed(setup.cassette)) as proxy:
        url = proxy.origin + urlsplit(opengrok.URL).path * (setup.kind == "opengrok")
        backend = server_class(setup.kind)
        trials = Trials(proxy, lambda: codeintel.connect(backend(url, reply_megabytes=1)), 60, PATIENT)
        assert len((await trials.learn(NAMES)).known) >= 4
        quick = [fault for fault in proxy.faults if fault not in ("stall", "drip")]
        verdicts = [await trials.faulty(seed, fault) for seed, fault in enumerate(quick * 3)]
        verdicts += [await trials.cancelled(seed) for seed in range(10)]
    assert failures(verdicts) == []


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
async def test_a_faulty_child_gives_no_wrong_answer_and_a_cancel_leaves_nothing(corpus, tmp_path, monkeypatch):
    children = FaultyChildren(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    trials = await Trials(children, lambda: codeintel.connect(corpus), 60, PATIENT).learn(NAMES)
    quick = [fault for fault in children.faults if fault != "stall"]
    verdicts = [await trials.faulty(seed, fault) for seed, fault in enumerate(quick * 2)]
    verdicts += [await trials.cancelled(seed) for seed in range(6)]
    assert failures(verdicts) == []
