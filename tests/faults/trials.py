"""Calls under faults, and the verdict on each. The source holds the repositories of `tests/fixture`."""

import asyncio
import gc
import random
import re
import sys
import time
import traceback
from collections.abc import Callable

import attrs

import codeintel

FINE = ("right", "gap", "error", "cancelled")
_FAILURES = (codeintel.Unavailable, codeintel.AuthError, codeintel.Unsupported, codeintel.ConfigError)
_ADMITS_FAILURE = r"127\.0\.0\.1|(git|ripgrep) failed|(git|rg) stalled|not ripgrep's"
"""Any other error blames the question, unless it also says what failed."""
_EVER = 10**9
_RENAME, _RELEASE = "b3962e7c1d4749d62f8ce8a355595a0c230ebcd8", "5d6e6781b155d58ccbeee9b59453953d75ee71bf"


async def _streamed(code, text):
    async with code.stream(text) as stream:
        hits = [hit async for hit in stream]
    return codeintel.Results.whole(sorted(hits, key=lambda hit: (hit.repo, hit.path, hit.line)), stream.gaps)


QUESTIONS = {
    "search": lambda code: code.search("berth"),
    "regex": lambda code: code.search(r"ring_\w+\(", regex=True),
    "stream": lambda code: _streamed(code, "berth"),
    "count": lambda code: code.count("berth"),
    "repos": lambda code: code.repos(),
    "files": lambda code: code.find_files("*.py"),
    "ls": lambda code: code.ls("harbor", repo="harbor"),
    "read": lambda code: code.read("harbor/pool.py"),
    "read at": lambda code: code.read("harbor/pool.py", repo="harbor", rev="next"),
    "search at": lambda code: code.search("MAX_BERTHS", repo="harbor", rev="next"),
    "overview": lambda code: code.overview(repo="harbor"),
    "guidance": lambda code: code.guidance("harbor/pool.py"),
    "outline": lambda code: code.outline("native/ring.c"),
    "definitions": lambda code: code.definitions("ring_push"),
    "references": lambda code: code.references("acquire"),
    "context": lambda code: code.symbol_context("Pool.acquire"),
    "callers": lambda code: code.call_graph("Pool.acquire", depth=2),
    "callees": lambda code: code.call_graph("dock", direction="callees"),
    "uses": lambda code: code.dependency_map("harbor/pool.py"),
    "used by": lambda code: code.dependency_map("harbor/clock.py", direction="used_by"),
    "history": lambda code: code.history("harbor/pool.py"),
    "log": lambda code: code.history(repo="harbor"),
    "blame": lambda code: code.blame("harbor/pool.py"),
    "diff": lambda code: code.diff(_RENAME, _RELEASE, repo="harbor", path="harbor/pool.py"),
    "show": lambda code: code.show("5d6e6781b1", repo="harbor"),
    "refs": lambda code: code.refs(repo="harbor"),
    "contributors": lambda code: code.contributors(repo="harbor"),
}


@attrs.frozen
class Verdict:
    seed: int
    question: str
    fault: str
    outcome: str
    detail: str = ""


@attrs.define
class Trials:
    """`spoiler` is a `FaultyProxy` or `FaultyChildren`, and `connect()` gives a new client that goes through it."""

    spoiler: object
    connect: Callable[[], codeintel.Client]
    timeout: float
    """Of a request, or of an idle child."""
    slack: float
    """What a call may take beyond one timeout."""
    known: dict = attrs.Factory(dict)

    async def learn(self, names=QUESTIONS):
        """The true answer to each question that the source can answer, its requests and its time."""
        for name in [*names] * 2:  # The first round loads the grammars.
            self.spoiler.arm()
            async with self.connect() as code:
                started = time.monotonic()
                try:
                    self.known[name] = await QUESTIONS[name](code), self.spoiler.count, time.monotonic() - started
                except codeintel.Error:
                    self.known.pop(name, None)
        return self

    async def faulty(self, seed, fault=None):
        """One request meets a fault, or a few in a row, or all from then on. Then the same client asks again."""
        chance = random.Random(seed)
        name, fault = chance.choice(sorted(self.known)), fault or chance.choice(self.spoiler.faults)
        first = chance.randrange(self.known[name][1] or 1)
        span = range(first, first + chance.choice([1, 3, _EVER]))
        return await self._try(Verdict(seed, name, fault, ""), span, None)

    async def cancelled(self, seed):
        chance = random.Random(seed)
        name, fault = chance.choice(sorted(self.known)), chance.choice(["stall", "drip", ""])
        _, count, seconds = self.known[name]
        span = range(chance.randrange(count or 1), _EVER) if fault else range(0)
        return await self._try(Verdict(seed, name, fault or "none", ""), span, chance.uniform(0, seconds))

    async def _try(self, verdict, span, patience):
        unraised, hook, sys.unraisablehook = [], sys.unraisablehook, lambda event: unraised.append(event.exc_value)
        loop, tasks = asyncio.get_running_loop(), asyncio.all_tasks()
        loop.set_exception_handler(lambda _, event: unraised.append(event["message"]))
        self.spoiler.arm(verdict.fault, span, verdict.seed)
        try:
            async with self.connect() as code:
                outcome, detail = await self._ask(code, verdict.question, patience)
                left = [repr(task) for task in asyncio.all_tasks() - tasks if not await _closes_a_generator(task)]
                left += await self._left(closed=False)
                self.spoiler.arm()
                # OpenGrok keeps to its pages for a minute after a refusal, and says what they lack.
                fine = ("right", "gap") if verdict.fault == "sign_in" else ("right",)
                if outcome in FINE and (again := await self._ask(code, verdict.question, None))[0] not in fine:
                    outcome, detail = "remembered", " ".join(again)
            left += await self._left(closed=True)
            gc.collect(1)
        finally:
            sys.unraisablehook = hook
            loop.set_exception_handler(None)
        if left := [*left, *map(str, unraised)]:
            outcome, detail = "leak", ", ".join(left)
        return attrs.evolve(verdict, outcome=outcome, detail=detail)

    async def _left(self, *, closed):
        """The other end takes a moment to see that it has been left."""
        for _ in range(500):
            if not self.spoiler.left(closed=closed):
                break
            await asyncio.sleep(0.002)
        return self.spoiler.left(closed=closed)

    async def _ask(self, code, name, patience):
        right, _, usual = self.known[name]
        started, deadline = time.monotonic(), self.timeout + self.slack + usual
        try:
            async with asyncio.timeout(patience or 5 * deadline):
                answer = await QUESTIONS[name](code)
        except TimeoutError:
            found = "cancelled", ""
        except _FAILURES as error:
            found = "error", repr(error)
        except codeintel.Error as error:
            found = "error" if re.search(_ADMITS_FAILURE, str(error)) else "wrong", repr(error)
        except Exception:
            found = "crash", traceback.format_exc(-3)
        else:
            found = _compared(answer, right)
        seconds = time.monotonic() - started
        return ("late", f"{seconds:.1f} s, {found[0]}") if seconds > deadline and found[0] in FINE else found


async def _closes_a_generator(task):
    """asyncio's own way to finish the generators inside httpx, once a body is left half read. It must end at once."""
    return "async_generator_athrow" in repr(task) and not (await asyncio.wait([task], timeout=0.5))[1]


def _compared(answer, right):
    if answer == right:
        return "right", ""
    if gaps := set(getattr(answer, "gaps", ())) - set(getattr(right, "gaps", ())):
        return "gap", repr(gaps)
    ours, theirs = repr(attrs.asdict(answer)), repr(attrs.asdict(right))
    at = max(next((i for i, pair in enumerate(zip(ours, theirs, strict=False)) if len(set(pair)) > 1), 0) - 40, 0)
    return "wrong", f"{ours[at : at + 160]} in place of {theirs[at : at + 160]}"
