"""One question's way through the model stage: from memory, or by checking, and then by searching."""

import asyncio
from collections.abc import Hashable, Mapping, Sequence
from contextlib import AsyncExitStack
from typing import Any, Self

import attrs
from cachetools import LRUCache

from codeintel.client import Client
from codeintel.config import Models
from codeintel.llm.citations import Citations, apart
from codeintel.llm.conversation import Conversation, Verdict
from codeintel.llm.failover import Choice, Failover, Stopped
from codeintel.llm.tools import CHECKING, SEARCHING, Tools
from codeintel.model.errors import Error
from codeintel.model.findings import Finding, Findings
from codeintel.model.results import Gap, GapKind
from codeintel.transport.tasks import each

_CANDIDATES = 8
_REMEMBERED = 256
_CHECK = "Which of the candidates answer it? Read more of them only if you must."
_SEARCH = "The candidates may all be wrong. Search until you are sure, and call several tools at once where you can."


@attrs.frozen
class _Memory:
    """A verdict, and all that it rests on. It stands while the same calls would show the model the same things."""

    calls: Sequence[tuple[str, str]]
    verdict: Verdict
    digests: frozenset[bytes]


@attrs.define
class _Attempt:
    """What a model was shown of the source as it is now, and what holds of its verdict."""

    tools: Tools
    citations: Citations
    candidates: str
    verdict: Verdict = attrs.Factory(lambda: Verdict(places=[]))
    chosen: Sequence[Finding] = ()
    answer: str | None = None

    @classmethod
    async def of(cls, code: Client, found: Findings, filters: Mapping[str, Any]) -> Self:
        tools = await Tools.of(code, filters)
        shown = await each(tools.candidate, found[:_CANDIDATES])
        return cls(tools, Citations(code, tools, found), "\n\n".join(shown) or "None.")

    async def take(self, verdict: Verdict) -> None:
        chosen, answer = await self.citations.findings(verdict), await self.citations.answer(verdict)
        self.verdict, self.chosen, self.answer = verdict, chosen, answer

    async def repeats(self, memory: _Memory) -> bool:
        await each(lambda call: self.tools.call(*call), memory.calls)
        await self.take(memory.verdict)
        return self.tools.digests == memory.digests


class Reviews:
    """What outlasts a question: the models' cooldowns, and their verdicts."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._choices = [Choice(provider, name) for provider in models.providers for name in provider.models]
        self._memory: LRUCache[Hashable, _Memory] = LRUCache(_REMEMBERED)

    async def review(
        self,
        code: Client,
        question: str,
        found: Findings,
        filters: Mapping[str, Any],
        limit: int | None,
        answer: bool,
        is_promising: bool,
    ) -> Findings:
        gaps = list(found.gaps)

        def note(kind: GapKind, message: str, remedy: str = "") -> None:
            gaps.append(Gap(kind, code.backend.name, message, remedy))

        attempt, closing = None, AsyncExitStack()
        failover = Failover(self._choices, self._models, closing)
        try:
            async with closing, asyncio.timeout(self._models.deadline):
                ranked = await _candidates(code, question, found, filters, limit)
                places = ((one.where, one.line, one.end_line) for one in ranked)
                key = question.strip(), repr(filters), answer, is_promising, *places
                if not (attempt := await self._recall(key, code, ranked, filters)):
                    attempt = await _Attempt.of(code, ranked, filters)
                    await self._ask(attempt, failover, question, answer, is_promising)
        except Stopped as stop:
            kind, message, remedy = stop.args
            note(kind, failover.with_failures(message), remedy)
        except TimeoutError:
            late = f"The model did not finish in {self._models.deadline:g} s."
            note(GapKind.TIMEOUT, failover.with_failures(late), "Raise deadline in [models].")
        except Error as error:
            note(GapKind.UNAVAILABLE, f"The model's work could not be checked. {error}")
        else:
            if not attempt.chosen:
                note(GapKind.UNSUPPORTED, "The model found no place that answers, so these are only the ranked ones.")
            elif answer and not attempt.answer:
                note(GapKind.UNSUPPORTED, "The model wrote no answer with a citation that holds.")
            elif not (attempt.citations.dropped or attempt.tools.gaps):
                self._memory[key] = _Memory(attempt.tools.calls, attempt.verdict, frozenset(attempt.tools.digests))
            if failover.failures:
                note(GapKind.FALLBACK, failover.with_failures(f"{failover.current} answered."))
        if not attempt:
            return attrs.evolve(found, gaps=gaps)
        if attempt.citations.dropped:
            note(GapKind.FILTERED, attempt.citations.complaint)
        items = tuple(apart(attempt.chosen, found))
        total = len(items) if found.total == len(found) else None
        if limit and total and total > limit:
            note(GapKind.LIMIT, f"Showing the best {limit:,} of {total:,} places.", "Raise the limit.")
        return Findings(items[:limit], total, None, [*gaps, *attempt.tools.gaps], answer=attempt.answer)

    async def _recall(
        self, key: Hashable, code: Client, found: Findings, filters: Mapping[str, Any]
    ) -> _Attempt | None:
        if not (memory := self._memory.get(key)):
            return None
        attempt = await _Attempt.of(code, found, filters)
        return attempt if await attempt.repeats(memory) else None

    async def _ask(
        self, attempt: _Attempt, failover: Failover, question: str, answer: bool, is_promising: bool
    ) -> None:
        conversation = Conversation(failover, attempt.tools, self._models, answer=answer)
        prompt = f"Candidates:\n\n{attempt.candidates}\n\nQuestion: {question}\n\n"
        if is_promising:
            await attempt.take(await conversation.run(prompt + _CHECK, CHECKING, 2))
        if not attempt.chosen:
            await attempt.take(await conversation.run(prompt + _SEARCH, SEARCHING, self._models.turns))


async def _candidates(
    code: Client, question: str, found: Findings, filters: Mapping[str, Any], limit: int | None
) -> Findings:
    """A low limit cuts what is returned, and must not cut what a model chooses from."""
    if len(found) != limit or len(found) >= _CANDIDATES or found.total == len(found):
        return found
    # A client with no reviewer only ranks.
    return await Client(code.backend).explore(question, limit=_CANDIDATES, **filters)
