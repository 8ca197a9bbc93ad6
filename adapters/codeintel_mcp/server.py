"""The protocol: lists, calls, progress and cancellation."""

import asyncio
import itertools
import json
import logging
import time
from collections.abc import Awaitable, Sequence
from contextlib import nullcontext
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

import codeintel
from codeintel_mcp import replies
from codeintel_mcp.audit import Audit
from codeintel_mcp.callers import CALLER, Turns
from codeintel_mcp.prompts import PROMPTS
from codeintel_mcp.tools import Tool

_log = logging.getLogger(__name__)
_PROGRESS_SECONDS = 0.5

Context = ServerRequestContext[Any]


def build(code: codeintel.Client, tools: Sequence[Tool], budget: int, audit: Audit, turns: Turns | None) -> Server[Any]:
    by_name = {tool.name: tool for tool in tools}
    prompts = {name: prompt for name, prompt in PROMPTS.items() if prompt.tools <= by_name.keys()}

    async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        _check_first_page(params)
        return types.ListToolsResult(tools=[_listed(tool) for tool in tools if tool.is_listed])

    async def answer(tool: Tool, options: dict[str, Any]) -> str:
        async with turns.take() if turns else nullcontext():
            return await replies.answer(code, tool, options, budget)

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in by_name:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {params.name[:100]!r}. Use: {', '.join(by_name)}.")
        tool, started = by_name[params.name], time.monotonic()
        try:
            with CALLER.set(_caller(context)), audit.call(tool.name) as options:
                options |= tool.options(params.arguments or {})
                text = await _with_progress(context, answer(tool, options))
        except codeintel.Error as error:
            _log.debug("%s failed: %s", tool.name, type(error).__name__)
            return _result(replies.failure(error, budget), is_error=True)
        except Exception as error:
            _log.exception("%s crashed", tool.name)
            return _result(replies.fault(error), is_error=True)
        _log.debug("%s gave %d characters in %.2f s", tool.name, len(text), time.monotonic() - started)
        # Clients that prefer structured content hide the text, so text replies have none.
        return _result(text, **({"structured_content": json.loads(text)} if options.get("json") else {}))

    async def list_prompts(context: Context, params: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
        _check_first_page(params)
        return types.ListPromptsResult(
            prompts=[
                types.Prompt(
                    name=name,
                    description=prompt.description,
                    arguments=[types.PromptArgument(name=prompt.argument, description=prompt.about, required=True)],
                )
                for name, prompt in prompts.items()
            ]
        )

    async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name not in prompts:
            raise MCPError(types.INVALID_PARAMS, f"There is no prompt {params.name[:100]!r}.")
        prompt = prompts[params.name]
        if not (value := (params.arguments or {}).get(prompt.argument)):
            raise MCPError(types.INVALID_PARAMS, f"{params.name} needs the argument {prompt.argument}.")
        content = types.TextContent(type="text", text=prompt.text(value))
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    return Server(
        "codeintel",
        version=version("codeintel-sdk"),
        instructions=f"Answers about the code in {code.backend!r}. A line that starts with ! says what was left out.",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


def _check_first_page(params: types.PaginatedRequestParams | None) -> None:
    if params and params.cursor:
        raise MCPError(types.INVALID_PARAMS, "A list comes whole, so no cursor is valid.")


def _caller(context: Context) -> str | None:
    user = context.request.scope.get("user") if context.request else None
    return user.access_token.subject if user else None


def _listed(tool: Tool) -> types.Tool:
    hints = (
        {"read_only_hint": True}
        if tool.operation.is_read_only and not tool.writes
        else {"read_only_hint": False, "destructive_hint": False}
    )
    annotations = types.ToolAnnotations.model_validate(hints)
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema(), annotations=annotations)


def _result(text: str, **more: Any) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], **more)


async def _with_progress(context: Context, work: Awaitable[str]) -> str:
    """The work has a task of its own: the SDK cancels at every await, which would break off its tidying up."""
    latest = [codeintel.Progress("Working", 0, None)]
    with codeintel.on_progress(lambda progress: latest.__setitem__(0, progress)):
        task = asyncio.ensure_future(work)
    try:
        # Progress must rise, and each stage of the work counts from 0.
        for tick in itertools.count(1):
            if (await asyncio.wait([task], timeout=_PROGRESS_SECONDS))[0]:
                break
            await context.session.report_progress(tick, message=str(latest[0]))
        return task.result()
    finally:
        task.cancel()
