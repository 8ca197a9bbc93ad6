"""A provider's model, through its maker's SDK, with nothing taken from the SDK's own variables."""

from collections.abc import Awaitable, Callable

import httpx2
from pydantic_ai.models import Model
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.profiles.openai import OpenAIModelProfile
lazy from anthropic import AsyncAnthropic
lazy from google import genai
lazy from openai import AsyncOpenAI
lazy from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
lazy from pydantic_ai.models.google import GoogleModel
lazy from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
lazy from pydantic_ai.providers.anthropic import AnthropicProvider
lazy from pydantic_ai.providers.google import GoogleProvider
lazy from pydantic_ai.providers.openai import OpenAIProvider
lazy from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

from codeintel.config import Provider
from codeintel.model.errors import AuthError

_NO_KEY = "unused"
"""What an SDK is given, so that it looks for no key of its own and never holds the real one."""
_KEY_HEADERS = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}
_HEADERS = {
    "accept",
    "accept-encoding",
    "anthropic-beta",
    "anthropic-version",
    "content-length",
    "content-type",
    "host",
    "user-agent",
}
"""All that may be sent. The SDKs add others: some describe this machine, and some come from variables."""
_QUIET = ModelProfile(deprecation=None)
"""Or else a warning is printed for a model that is soon to be retired."""


def open_model(provider: Provider, name: str) -> tuple[Model, httpx2.AsyncClient]:
    """A model, and the client to close after it. This blocks: it fetches the key and may load an SDK."""
    url = provider.address.url
    http = httpx2.AsyncClient(
        timeout=None,
        event_hooks={"request": [_signer(provider)]},
        # A model on this machine is chosen so that no code leaves it, as it would through a proxy.
        trust_env=provider.address.origin[1] not in ("localhost", "127.0.0.1", "::1"),
    )
    if provider.kind == "anthropic":
        claude = AsyncAnthropic(api_key=_NO_KEY, base_url=url, http_client=http, max_retries=0, open_telemetry=False)
        anthropic = AnthropicProvider(anthropic_client=claude)
        return AnthropicModel(name, provider=anthropic, profile=_QUIET, settings=_claude_settings(name)), http
    if provider.kind == "gemini":
        options = genai.types.HttpOptions(base_url=url, api_version="v1beta", httpx_async_client=http)
        plain = genai.client.DebugConfig(client_mode=None)
        gemini = genai.Client(vertexai=False, api_key=_NO_KEY, http_options=options, debug_config=plain)
        return GoogleModel(name, provider=GoogleProvider(client=gemini), profile=_QUIET), http
    sdk = AsyncOpenAI(api_key=_NO_KEY, base_url=url, http_client=http, max_retries=0)
    if provider.kind == "openai":
        unkept = OpenAIResponsesModelSettings(openai_store=False)
        maker = OpenAIProvider(openai_client=sdk)
        return OpenAIResponsesModel(name, provider=maker, profile=_QUIET, settings=unkept), http
    # Some servers, such as Ollama, ignore the newer name of the limit on a reply.
    older = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=False)
    server = OpenAICompatibleProvider(provider.kind, openai_client=sdk)
    return OpenAIChatModel(name, provider=server, profile=older), http


def _claude_settings(name: str) -> AnthropicModelSettings:
    """A last turn has fewer tools, and newer models refuse their own thinking back once the tools have changed."""
    if not (AnthropicProvider.model_profile(name) or {}).get("anthropic_binds_thinking_blocks"):
        return {}
    return {"anthropic_thinking": {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}}


def _signer(provider: Provider) -> Callable[[httpx2.Request], Awaitable[None]]:
    key, own = provider.fetch_key(), httpx2.URL(provider.address.url)
    header = _KEY_HEADERS.get(provider.kind, "authorization")

    async def sign(request: httpx2.Request) -> None:
        if (request.url.scheme, request.url.netloc) != (own.scheme, own.netloc):
            raise AuthError("A request was about to go to another origin.")
        for name in request.headers.keys() - _HEADERS:
            del request.headers[name]
        if key:
            request.headers[header] = f"Bearer {key}" if header == "authorization" else key

    return sign
