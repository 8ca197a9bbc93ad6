"""Seeded calls under faults, and cancelled ones: `nox -s bench -- faults SOURCE`. See docs/benchmarks.md."""

import argparse
import asyncio
import os
import resource
import tempfile
import warnings
from collections import Counter
from contextlib import contextmanager
from urllib.parse import urlsplit

import codeintel
from codeintel.backends import SERVERS, server_class
from tests.faults.children import FaultyChildren
from tests.faults.network import FaultyProxy, live
from tests.faults.trials import FINE, Trials


@contextmanager
def trials_of(source, token, timeout):
    kind, _, url = source.partition("+")
    if kind not in SERVERS:
        with tempfile.TemporaryDirectory() as folder:
            children = FaultyChildren(folder)
            os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
            local = codeintel.Local(source, timeout=timeout)
            # The fixture has two repositories, and each may be waited for in turn.
            yield Trials(children, lambda: codeintel.connect(local), timeout, 2 * timeout)
        return
    with FaultyProxy(live(url)) as proxy:
        place, settings = proxy.origin + urlsplit(url).path, {"token": token, "timeout": timeout, "reply_megabytes": 4}
        yield Trials(proxy, lambda: codeintel.connect(server_class(kind)(place, **settings)), timeout, timeout * 0.8)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source", help="the folder that tests.fixture.build makes, or KIND+URL of a plain HTTP server of it"
    )
    parser.add_argument("--token-env", metavar="VARIABLE", help="the variable that holds the server's token")
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--cancels", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0, help="of the first call; each next one has one more")
    parser.add_argument("--timeout", type=float, default=1, help="of a request, in seconds")
    parser.add_argument("--fault", help="only this one")
    given = parser.parse_args()
    warnings.simplefilter("error")
    counts = Counter()
    with trials_of(given.source, given.token_env and os.environ[given.token_env], given.timeout) as trials:
        if not (await trials.learn()).known:
            parser.error("the source answers none of the questions")
        for index in range(given.calls + given.cancels):
            is_faulty, seed = index < given.calls, given.seed + index
            verdict = await (trials.faulty(seed, given.fault) if is_faulty else trials.cancelled(seed))
            counts[verdict.fault if is_faulty else "cancel", verdict.outcome] += 1
            if verdict.outcome not in FINE:
                print(f"{seed} {verdict.fault}, {verdict.question}: {verdict.outcome}: {verdict.detail}", flush=True)
    outcomes = list(dict.fromkeys([*FINE, *(outcome for _, outcome in counts)]))
    print(f"| Fault | {' | '.join(outcomes)} |\n{'|---' * (len(outcomes) + 1)}|")
    for fault in [*trials.spoiler.faults, "cancel"]:
        print(f"| {fault} | {' | '.join(str(counts[fault, outcome]) for outcome in outcomes)} |")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{len(trials.known)} questions; at most {peak >> 10} MiB of memory")
    return len(outcomes) > len(FINE)


if __name__ == "__main__":
    raise SystemExit(asyncio.run(main()))
