"""Each maker's real SDK, against stand-in servers."""

import asyncio
import json
import logging

import pytest

from tests.fixture.standin import page, reply
from tests.llm.standins import AGAIN, KEY, KINDS, PAUSE, QUESTION, SEND, call, failure, finish, places, said, spoken

THOUGHT = {"type": "thinking", "thinking": "Hm.", "signature": "s"}
each_kind = pytest.mark.parametrize("kind", KINDS)


def credentials(request):
    return {name: value for name, value in request.headers.items() if name == "authorization" or name.endswith("key")}


@each_kind
async def test_a_model_searches_and_answers(client, serve, ranking, kind):
    ranking.confidence = 0.1
    looks = call("search", text="2**attempt") + call("read", path="src/upload.py")
    model = await serve("Let me think.", looks, finish(PAUSE, answer=["It doubles [src/backoff.py:2]."]), kind=kind)
    found = await client(model, turns=3).explore(QUESTION, answer=True)
    assert (said(found), found.answer) == ("", "It doubles [src/backoff.py:2].")
    assert places(found) == [PAUSE, SEND, AGAIN]
    assert "src/backoff.py:2 return 2**attempt" in model.requests[2].body.decode()


@each_kind
async def test_only_the_named_key_is_sent_and_only_to_its_own_server(client, serve, monkeypatch, kind):
    model, other = await serve(finish(AGAIN), kind=kind), await serve(finish(AGAIN), kind=kind)
    for maker in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI", "GOOGLE_GEMINI"):
        for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{maker}_{name}", "ambient")
        monkeypatch.setenv(f"{maker}_CUSTOM_HEADERS", "Authorization: ambient\nX-Gateway: ambient")
        monkeypatch.setenv(f"{maker}_BASE_URL", other.server.url)
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    monkeypatch.setenv("http_proxy", other.server.url)
    monkeypatch.setenv("no_proxy", "")
    for key in (f"{KEY}\r\n", None):
        assert said(await client(model.provider(key=key)).explore(QUESTION)) == ""
    expected = {"anthropic": {"x-api-key": KEY}, "gemini": {"x-goog-api-key": KEY}}
    assert [*map(credentials, model.requests)] == [expected.get(kind, {"authorization": f"Bearer {KEY}"}), {}]
    assert "ambient" not in repr(model.requests)
    assert other.requests == []


@each_kind
async def test_a_redirect_is_not_followed(client, serve, kind):
    other = await serve(finish(AGAIN), kind=kind)
    model = await serve(reply("", 307, Location=other.server.url), kind=kind)
    assert "No model could answer" in said(await client(model).explore(QUESTION))
    assert other.requests == []


@each_kind
async def test_every_failure_passes_on_at_once_and_shows_no_key(client, serve, caplog, capfd, kind):
    caplog.set_level(logging.DEBUG)
    faults = [*map(failure, (400, 401, 404, 429, 500, 503)), b"", page("Sign in"), reply("{}", kind="application/json")]
    model = await serve(*faults, finish(AGAIN), kind=kind)
    found = await client(model.provider([*(f"bad{n}" for n in range(len(faults))), "good"])).explore(QUESTION)
    assert places(found) == [AGAIN, SEND]
    assert len(model.requests) == len(faults) + 1
    assert said(found).startswith(f"fallback: good at {model.server.url} answered. bad0 at ")
    assert "it refused the key (HTTP 401)" in said(found)
    assert KEY not in repr(found) + repr(model.provider())
    assert [record for record in caplog.records if record.levelno > logging.INFO] == []
    assert capfd.readouterr() == ("", "")


@each_kind
async def test_the_next_provider_takes_up_another_makers_conversation(client, serve, kind):
    first = await serve(call("read", path="src/backoff.py"), failure(503), kind=KINDS[KINDS.index(kind) - 1])
    second = await serve(finish(PAUSE), kind=kind)
    found = await client(first, second.provider(key="second")).explore(QUESTION)
    assert places(found)[0] == PAUSE
    assert "return 2**attempt" in second.heard
    assert KEY not in repr(second.requests)


@each_kind
async def test_a_model_that_hangs_is_passed_over(client, serve, kind):
    stuck, good = await serve(asyncio.Event().wait, kind=kind), await serve(finish(AGAIN))
    found = await client(stuck.provider(timeout=0.05), good).explore(QUESTION)
    assert places(found) == [AGAIN, SEND]
    assert "did not reply in time" in said(found)


async def test_a_model_rests_after_a_failure_and_is_then_tried_again(client, serve, monkeypatch):
    now = [0]
    monkeypatch.setattr("codeintel.llm.failover.monotonic", lambda: now[0])
    first = await serve(failure(503), failure(429, Retry_After=300), finish(AGAIN))
    second = await serve(finish(AGAIN))
    code, asked = client(first, second, cooldown=60), []
    for now[0] in (0, 59, 61, 360, 362):
        found = await code.explore(f"{QUESTION} {now}")
        asked.append((len(first.requests), len(second.requests), found.complete))
    assert asked == [(1, 1, False), (1, 2, False), (2, 3, False), (2, 4, False), (3, 4, True)]


async def test_if_all_fail_the_ranked_findings_come_back(client, serve):
    model = await serve(failure(503))
    code = client(model.provider(["a", "b"]))
    for words in ("HTTP 503", "rests for"):
        found = await code.explore(QUESTION, answer=True)
        assert (places(found), found.answer, len(model.requests)) == ([SEND, AGAIN], None, 2)
        assert said(found).startswith("unavailable: No model could answer. a at ")
        assert words in said(found)


@pytest.mark.parametrize("turn", ["It is in upload.py.", call("finish", places="upload"), call("shell", line="ls")])
async def test_a_model_that_cannot_use_the_tools_is_passed_over(client, serve, turn):
    poor, good = await serve(turn), await serve(finish(AGAIN))
    found = await client(poor, good).explore(QUESTION)
    assert (places(found), len(poor.requests)) == ([AGAIN, SEND], 2)
    assert "did not use the tools" in said(found)


async def test_openai_is_asked_to_keep_nothing_and_a_retired_model_prints_no_warning(client, serve):
    for kind, name in (("anthropic", "claude-haiku-4-5"), ("gemini", "gemini-2.5-flash"), ("openai", "gpt-4")):
        model = await serve(finish(AGAIN), kind=kind)
        assert said(await client(model.provider(name)).explore(QUESTION)) == ""
    assert model.body(0)["store"] is False


@pytest.mark.parametrize(("name", "binds"), [("claude-haiku-5-5", True), ("claude-haiku-4-5", False)])
async def test_claude_takes_its_last_turn_though_its_thinking_was_bound_to_more_tools(client, serve, name, binds):
    def last():
        """It refuses as pydantic-ai says that Anthropic does."""
        first, second = model.body(0), model.body(-1)
        if not binds or first["tools"] == second["tools"] or "block_binding" in second.get("thinking", {}):
            return finish(PAUSE)
        error = {"type": "invalid_request_error", "message": "The block is bound to a different conversation."}
        return reply(json.dumps({"type": "error", "error": error}), 400, "application/json")

    model = await serve(call("read", path="src/backoff.py"), last, kind="anthropic")
    found = await client(model.provider(name)).explore(QUESTION)
    assert (places(found)[0], said(found), len(model.requests)) == (PAUSE, "", 2)
    assert ("thinking" in model.body(1), "anthropic-beta" in model.requests[1].headers) == (binds, binds)


@pytest.mark.parametrize(
    ("kind", "ending", "words"),
    [
        ("anthropic", {"content": [], "stop_reason": "refusal"}, "declined"),
        ("anthropic", {"stop_reason": "refusal"}, "declined"),
        ("anthropic", {"content": [THOUGHT], "stop_reason": "max_tokens"}, "ran out of tokens"),
        ("gemini", {"candidates": None, "promptFeedback": {"blockReason": "SAFETY"}}, "declined"),
        ("gemini", {"candidates": [{"finishReason": "MAX_TOKENS"}]}, "ran out of tokens"),
        (
            "openai",
            {"output": [], "status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
            "ran out of tokens",
        ),
    ],
)
async def test_a_model_that_gives_up_on_one_question_is_asked_the_next(client, serve, kind, ending, words):
    def ended():
        return reply(json.dumps(spoken(model.requests[0], "No.", 100) | ending), kind="application/json")

    model = await serve(ended, finish(AGAIN), kind=kind)
    code = client(model)
    assert words in said(await code.explore(QUESTION))
    assert (said(await code.explore(QUESTION)), len(model.requests)) == ("", 2)
