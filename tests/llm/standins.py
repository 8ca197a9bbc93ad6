"""Stand-ins for the providers' servers, on loopback. Their replies are made by hand, in each one's wire format."""

import inspect
import json

import attrs

from codeintel.config import Provider
from tests.fixture.standin import StandIn, reply

KINDS = ["anthropic", "gemini", "openai", "openai-compatible"]
KEY = "sk-hunter2"


def call(tool, **arguments):
    return [(tool, arguments)]


def finish(*places, **more):
    """Each place is a path, its first and last lines, and perhaps a reason."""
    names = ("path", "start", "end", "reason")
    return call(
        "finish", places=[{"reason": "it retries", **dict(zip(names, p, strict=False))} for p in places], **more
    )


def failure(status, **headers):
    """It repeats the key, as some servers do."""
    error = {"type": "error", "error": {"type": "error", "code": status, "message": f"No, {KEY}."}}
    return reply(json.dumps(error), status, "application/json", **headers)


def spoken(request, turn, tokens):
    """`turn` is text, or a list of calls."""
    text = turn if isinstance(turn, str) else None
    calls = [] if text else [(f"call_{len(request.body)}_{n}", *one) for n, one in enumerate(turn)]
    if request.path.endswith("/messages"):
        content = [{"type": "tool_use", "id": id, "name": name, "input": given} for id, name, given in calls]
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "m",
            "content": content or [{"type": "text", "text": text}],
            "stop_reason": "end_turn" if text else "tool_use",
            "usage": {"input_tokens": tokens, "output_tokens": 20},
        }
    if request.path.endswith(":generateContent"):
        parts = [{"functionCall": {"name": name, "args": given}} for _, name, given in calls] or [{"text": text}]
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": tokens, "candidatesTokenCount": 20},
        }
    functions = [(id, {"name": name, "arguments": json.dumps(given)}) for id, name, given in calls]
    if request.path.endswith("/responses"):
        output = [{"type": "function_call", "id": f"fc_{id}", "call_id": id, **function} for id, function in functions]
        words = [{"type": "output_text", "text": text, "annotations": []}]
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1,
            "model": "m",
            "status": "completed",
            "output": output or [{"type": "message", "id": "msg_1", "role": "assistant", "content": words}],
            "usage": {"input_tokens": tokens, "output_tokens": 20, "total_tokens": tokens + 20},
        }
    assert request.path.endswith("/chat/completions")
    tool_calls = [{"type": "function", "id": id, "function": function} for id, function in functions]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
    return {
        "id": "chat_1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop" if text else "tool_calls"}],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 20, "total_tokens": tokens + 20},
    }


@attrs.define
class Scripted:
    """Gives its turns in order, and then the last for ever. A turn may be a whole reply, or a function that gives one."""

    kind: str
    turns: list
    tokens: int = 100
    server: StandIn = None

    async def answer(self, request):
        turn = self.turns.pop(0) if len(self.turns) > 1 else self.turns[0]
        turn = turn() if callable(turn) else turn
        turn = await turn if inspect.isawaitable(turn) else turn
        if isinstance(turn, bytes):
            return turn
        return reply(json.dumps(spoken(request, turn, self.tokens)), kind="application/json")

    def provider(self, models="m", **settings):
        return Provider(self.kind, models, **{"url": self.server.url, "key": KEY, **settings})

    @property
    def requests(self):
        return self.server.requests

    @property
    def heard(self):
        return "\n".join(request.body.decode() for request in self.requests)

    def body(self, index):
        return json.loads(self.requests[index].body)

    def offered(self, index):
        return {tool["function"]["name"] for tool in self.body(index)["tools"]}

    def results(self, index=-1):
        return [message["content"] for message in self.body(index)["messages"] if message["role"] == "tool"]


def places(found):
    return [(one.path, one.line, one.end_line) for one in found]


def said(found):
    return " ".join(f"{gap.kind}: {gap.message} {gap.remedy}" for gap in found.gaps)


QUESTION = "Where do we retry failed uploads?"
SEND, AGAIN, PAUSE = ("src/upload.py", 4, 5), ("src/upload.py", 8, 11), ("src/backoff.py", 1, 2)
