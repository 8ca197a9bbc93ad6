"""One call: ask the library, and fit what it says to the budget. Nothing here knows the protocol."""

import asyncio
import re
from collections.abc import Mapping
from typing import Any

import codeintel
from codeintel_mcp.tools import Tool

_MOST_CANDIDATES = 40
_ROOM_FOR_ADVICE = 200


async def answer(code: codeintel.Client, tool: Tool, options: Mapping[str, Any], budget: int) -> str:
    taken = {parameter.name for parameter in tool.own}
    found = await tool.operation.ask(code, **{name: options[name] for name in options.keys() & taken})
    if tool.is_text:
        return str(found)
    as_json = options.get("json", False)
    advice = "" if found or as_json or tool.name == "explore_repository" else _after_nothing(options)
    # searchCode's repo is only part of a name, and may be of several.
    is_one = (options.get("repo") and tool.name != "searchCode") or tool.name == "health"
    text = await asyncio.to_thread(
        codeintel.fit,
        found,
        # JSON is sent twice, as text and as structured content.
        budget // 2 if as_json else budget - _ROOM_FOR_ADVICE * bool(advice),
        cursor=options.get("cursor"),
        json=as_json,
        repos=not (as_json or is_one) and await has_several_repos(code),
        origins=code.is_mixed,
        verbose=options.get("verbose", False),
    )
    return f"{text}\n{advice}" if advice else text


async def has_several_repos(code: codeintel.Client) -> bool:
    """Whether a path needs its repository's name. Mixed sources print it anyway, after their own."""
    return not code.is_mixed and len(await code.repos(limit=2)) > 1


def _after_nothing(options: Mapping[str, Any]) -> str:
    text, flag = (options["query"], "useRegexp") if "query" in options else (options.get("text", ""), "regex")
    if options.get(flag) or "field" in options:
        return ""
    if re.search(r"\.[*+]|\\[wsdb(.]|\w\|\w", text):
        return f"The text was taken literally. If it is a regex, set {flag}."
    return "The words must stand together, in that order. Try one, or a name." if len(text.split()) > 1 else ""


def failure(error: codeintel.Error, budget: int) -> str:
    """What went wrong, and what to try."""
    match error:
        case codeintel.Ambiguous(candidates=candidates):
            rest = [f"and {len(candidates) - _MOST_CANDIDATES:,} more"] * (len(candidates) > _MOST_CANDIDATES)
            text = "\n".join([f"{error.args[0]} Repeat with one of:", *candidates[:_MOST_CANDIDATES], *rest])
        case codeintel.AuthError() | codeintel.ConfigError():
            text = f"{error} Another call will not help: tell the user."
        case codeintel.Unavailable():
            text = f"{error} Try once more, then tell the user."
        case _:
            text = str(error)
    return shortened(text, budget)


def fault(error: Exception) -> str:
    """The text of an error that we did not plan for may hold anything, so only its kind is told."""
    return f"codeintel has a fault ({type(error).__name__}). Ask in another way."


def shortened(text: str, budget: int) -> str:
    """An error may repeat an argument of any length, and ends with the advice, so its middle is what goes."""
    data, half = text.encode(errors="backslashreplace"), budget // 2 - 2
    return (data if len(data) <= budget else data[:half] + "…".encode() + data[-half:]).decode(errors="ignore")


def kind(error: BaseException) -> str:
    """Its nearest public class."""
    return next((each.__name__ for each in type(error).__mro__ if each.__name__ in codeintel.__all__), "fault")
