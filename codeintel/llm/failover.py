"""The models in order: the first that works is asked, and one that fails is left alone for a while."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from copy import replace
from time import monotonic

import attrs
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from codeintel.config import Models, Provider
from codeintel.llm.providers import open_model
from codeintel.model.errors import ConfigError
from codeintel.model.results import GapKind
from codeintel.render.extras import how_to_install

_LONGEST_REST = 3600
"""Seconds, however long a server asks for."""
_REASONS: dict[type[Exception], str] = {
    TimeoutError: "it did not reply in time",
    ImportError: f"its SDK is missing. {how_to_install('llm')}",
    exceptions.ModelAuthenticationError: "it refused the key",
    exceptions.ModelQuotaExceededError: "its quota is spent",
    exceptions.ModelRateLimitError: "it limits the rate of requests",
    exceptions.ModelNotFoundError: "it has no such model",
    exceptions.ModelContextWindowExceededError: "its context is too short",
    exceptions.ContentFilterError: "it declined the question",
    exceptions.OutputTokenLimitExceeded: "it ran out of tokens before it wrote anything",
    exceptions.ModelTimeoutError: "it did not reply in time",
    exceptions.ModelConnectionError: "it could not be reached",
    exceptions.ModelHTTPError: "it gave an error",
}
_PASSING = (
    ConfigError,
    exceptions.ContentFilterError,
    exceptions.ModelContextWindowExceededError,
    exceptions.OutputTokenLimitExceeded,
)
"""These start no rest: a key that is put in place works at once, and another question may fare better."""


class Stopped(Exception):
    """The model stage cannot go on. The arguments are a gap's kind, message and remedy."""

    def __init__(self, kind: GapKind, message: str, remedy: str = "") -> None:
        super().__init__(kind, message, remedy)


@attrs.define(eq=False)
class Choice:
    """One of the user's models, with what outlasts a question."""

    provider: Provider
    name: str
    rests_until: float = 0
    trouble: str = ""

    def __str__(self) -> str:
        return f"{self.name} at {self.provider.address.url}"


class Failover:
    """The models, for one question. The next one takes a conversation up where the last one failed."""

    def __init__(self, choices: Sequence[Choice], models: Models, closing: AsyncExitStack) -> None:
        self._left = list(choices)
        self._cooldown = models.cooldown
        self._closing = closing
        self._model: Model | None = None
        self.failures: list[str] = []

    @property
    def current(self) -> Choice:
        return self._left[0]

    def with_failures(self, message: str) -> str:
        return " ".join([message, *self.failures])

    async def ask(
        self, messages: Sequence[ModelMessage], offered: ModelRequestParameters, settings: ModelSettings
    ) -> ModelResponse:
        while self._left:
            choice = self.current
            if (rest := choice.rests_until - monotonic()) > 0:
                self.pass_over(f"{choice.trouble}, so it rests for {rest:.0f} s more")
                continue
            try:
                return _checked(await self._request(messages, offered, settings))
            except Exception as error:  # A reply of the wrong shape makes an SDK raise errors of any kind.
                choice.trouble = _reason(error)
                if not isinstance(error, _PASSING):
                    asked = min(getattr(error, "retry_after", None) or 0, _LONGEST_REST)
                    choice.rests_until = monotonic() + max(self._cooldown, asked)
                self.pass_over(choice.trouble)
        raise Stopped(GapKind.UNAVAILABLE, "No model could answer.")

    async def _request(
        self, messages: Sequence[ModelMessage], offered: ModelRequestParameters, settings: ModelSettings
    ) -> ModelResponse:
        provider = self.current.provider
        if not self._model:
            self._model, http = await asyncio.to_thread(open_model, provider, self.current.name)
            self._closing.push_async_callback(http.aclose)
        # llama.cpp ignores a demand for one tool, so the others are taken away. That costs a cached prompt.
        if settings.get("tool_choice") == "none" and provider.kind == "openai-compatible":
            offered = replace(offered, function_tools=[])
        async with asyncio.timeout(provider.timeout):
            # An Agent would print a banner, and ask its maker's server for the latest version.
            return await model_request(
                self._model, messages, model_settings=settings, model_request_parameters=offered, instrument=False
            )

    def pass_over(self, reason: str) -> None:
        """Leave the current model out of the rest of this question."""
        self.failures.append(f"{self._left.pop(0)}: {reason.removesuffix('.')}.")
        self._model = None


def _checked(reply: ModelResponse) -> ModelResponse:
    """An Agent would raise these, and a direct request does not."""
    if reply.finish_reason == "content_filter":
        raise exceptions.ContentFilterError("The model declined.")
    if reply.finish_reason == "length" and not (reply.text or reply.tool_calls):
        raise exceptions.OutputTokenLimitExceeded("The model only thought.")
    if not reply.parts:
        raise exceptions.UnexpectedModelBehavior("The reply is empty.")
    return reply


def _reason(error: Exception) -> str:
    """In our own words, since a server's may repeat the key or the code."""
    if isinstance(error, ConfigError):
        return str(error)
    known = (reason for kind, reason in _REASONS.items() if isinstance(error, kind))
    reason = next(known, f"its reply could not be used ({type(error).__name__})")
    return f"{reason} (HTTP {error.status_code})" if isinstance(error, exceptions.ModelHTTPError) else reason
