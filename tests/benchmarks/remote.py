"""Fourteen questions through a slow proxy: `nox -s bench -- remote SOURCE FOLDER`. See docs/benchmarks.md."""

import argparse
import asyncio
import multiprocessing
import os
import time
from contextlib import contextmanager
from statistics import median

import attrs

import codeintel
from codeintel.backends import server_class
from codeintel.backends.protocols import History
from codeintel.syntax import parsed
from codeintel.transport.tasks import attempt
from tests.benchmarks.measure import Table
from tests.fixture.proxy import Proxy, in_series
from tests.fixture.standin import page

DELAY = 0.040
QUESTIONS = [
    ("libuv", "search", ["loop->time + timeout"], {}),
    ("gin", "search", [r"func \(c \*Context\) ShouldBind\w+\("], {"regex": True}),
    ("flask", "read", ["preprocess_request"], {}),
    ("libuv", "symbol_context", ["uv_timer_start"], {}),
    ("flask", "symbol_context", ["Flask.finalize_request"], {}),
    ("gin", "symbol_context", ["Context.AbortWithStatus"], {}),
    ("flask", "outline", ["src/flask/ctx.py"], {}),
    ("libuv", "call_graph", ["uv__io_close"], {}),
    ("flask", "call_graph", ["finalize_request"], {"depth": 2}),
    ("flask", "dependency_map", ["src/flask/blueprints.py"], {}),
    ("flask", "dependency_map", ["src/flask/ctx.py"], {"direction": "used_by"}),
    ("gin", "blame", ["recovery.go"], {"start": 105, "end": 116}),
    ("gin", "history", ["recovery.go"], {"limit": 5}),
    ("gin", "diff", ["3ab698dc", "4a3eb31f"], {"path": "recovery.go"}),
]
OF_HISTORY = ("blame", "history", "diff")
TARGETS = {"opengrok": (29, 1.25), "sourcegraph": (26, 1.25), "zoekt": (16, 1.5)}
"""Round trips in series, and the time in all over that of the critical path."""


@attrs.frozen
class Server:
    kind: str
    url: str
    token: str | None = attrs.field(repr=False)

    def connect(self, url):
        return codeintel.connect(server_class(self.kind)(url, name="local", token=self.token))

    @property
    def has_history(self):
        return isinstance(self.connect(self.url).backend, History)

    def agrees(self, answer, right):
        return essence(answer, self.has_history) == essence(right, self.has_history)


def essence(answer, has_history=True):
    """What a right answer shares with the local backend's."""
    match answer:
        case codeintel.SymbolContext():
            last_change = has_history and essence(answer.last_change)
            return answer.excerpt, answer.declaration, answer.constants, answer.callers, last_change
        case codeintel.Commit():
            return answer.id[:8], answer.author, answer.date, answer.message
        case codeintel.Blame():
            return answer.start, answer.end, answer.text, essence(answer.commit)
        case codeintel.Results():
            return [*map(essence, answer)]
        case codeintel.Diff():
            return answer.unified
        case codeintel.CallGraph():
            return answer.edges
    return answer


@contextmanager
def slow_proxy(url, closed=None):
    """Its URL, and a function that gives the requests since the last call. It has its own process, so its own GIL."""
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.Process(target=_run_proxy, args=(url, closed, theirs), daemon=True)
    child.start()
    try:
        yield ours.recv(), lambda: ours.send(None) or ours.recv()
    finally:
        child.kill()


def _run_proxy(url, closed, pipe):
    async def serve():
        async with Proxy(url, DELAY, closed) as proxy:
            pipe.send(proxy.url)
            while await asyncio.to_thread(pipe.recv) is None:
                pipe.send(proxy.seen)
                proxy.seen = []

    asyncio.run(serve())


def answer_to(question, code):
    repo, method, arguments, options = question
    return getattr(code, method)(*arguments, repo=repo, **options)


async def ask(server, url, seen, question):
    parsed._parses.clear()
    parsed._trees.clear()
    async with server.connect(url) as code:
        started = time.monotonic()
        answer = await answer_to(question, code)
        ended = time.monotonic()
    await asyncio.sleep(0.5)  # For requests that were cancelled.
    requests = [request for request in seen() if started <= request.start]
    return answer, ended - started, len(requests), *in_series([r for r in requests if r.end <= ended])


async def ask_all(server, closed, expected, repeats):
    rows = []
    with slow_proxy(server.url, closed) as (url, seen):
        for question, right in expected:
            # The first run loads the grammars, and warms the server up.
            _, *runs = [await ask(server, url, seen, question) for _ in range(repeats + 1)]
            answers, *figures = zip(*runs, strict=True)
            rows.append((all(server.agrees(answer, right) for answer in answers), *map(median, figures)))
            is_right, seconds, requests, trips, path = rows[-1]
            print(
                f"{question[1]} {question[2][0]}: {'right' if is_right else 'WRONG'}, {requests} requests,",
                f"{trips} in series, {seconds * 1000:.0f} ms on a path of {path * 1000:.0f}",
            )
    return map(sum, zip(*rows, strict=True))


async def reads_at_once(server):
    with slow_proxy(server.url) as (url, seen):
        async with server.connect(url) as code:
            await code.repos()
            await asyncio.sleep(0.1)  # The proxy notes a request once it is over.
            seen()
            await asyncio.gather(*(code.read("recovery.go", repo="gin") for _ in range(20)))
        await asyncio.sleep(0.1)
        return len(seen())


class Guarded(Proxy):
    """Gives a hand-made sign-in page in place of every reply, until it is opened."""

    is_open = False

    async def _forward(self, head, body):
        if self.is_open:
            async for piece in super()._forward(head, body):
                yield piece
        else:
            yield page("<html><title>Sign in</title><form><input name=password></form></html>")


async def fooled_by_sign_in(server, expected):
    """How many questions get past a sign-in page, or are wrong on the same client once it has gone."""
    fooled = 0
    for question, right in expected:
        async with Guarded(server.url) as proxy, server.connect(proxy.url) as code:
            refusal = await attempt(answer_to(question, code))
            proxy.is_open = True
            answer = await answer_to(question, code)
        fooled += not (isinstance(refusal, codeintel.AuthError) and server.agrees(answer, right))
    return fooled


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="KIND+URL of a plain HTTP server that indexes flask, gin and libuv")
    parser.add_argument("folder", help="holds checkouts of the same")
    parser.add_argument("--token-env", metavar="VARIABLE", help="the variable that holds the server's token")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    kind, _, url = given.source.partition("+")
    if kind not in TARGETS:
        parser.error(f"the source starts with one of {', '.join(f'{kind}+' for kind in TARGETS)}")
    if given.token_env and given.token_env not in os.environ:
        parser.error("--token-env names a variable that is not set")
    server = Server(kind, url, given.token_env and os.environ[given.token_env])
    disk = codeintel.connect(codeintel.Local(given.folder))
    asked = [question for question in QUESTIONS if server.has_history or question[1] not in OF_HISTORY]
    expected = [(question, await answer_to(question, disk)) for question in asked]
    right, seconds, _, trips, path = await ask_all(server, None, expected, given.repeats)
    closed = await ask_all(server, "/api/", expected, given.repeats) if kind == "opengrok" else None
    reads, fooled, table = await reads_at_once(server), await fooled_by_sign_in(server, expected), Table()
    most_trips, most_time = TARGETS[kind]
    table.count("Right from one call", right, len(expected), right == len(expected))
    table.count("Round trips in series", trips, most_trips, trips <= most_trips)
    table.ratio("Time in all", seconds, path, "critical path", most_time)
    if closed:
        right, _, _, trips, _ = closed
        table.count("With `/api` closed: right", right, 14, right == 14)
        table.count("With `/api` closed: round trips", trips, 44, trips <= 44)
    table.count("Requests for 20 identical reads at once", reads, 1, reads == 1)
    table.count("Questions that a sign-in page fools or spoils", fooled, 0, not fooled)
    return table.missed > 0


if __name__ == "__main__":
    raise SystemExit(asyncio.run(main()))
