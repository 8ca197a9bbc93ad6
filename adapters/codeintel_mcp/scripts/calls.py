"""`code`, as a script sees it: the client's methods, within bounds, and with a record of what they left out."""

import asyncio
import logging
from collections import Counter
from collections.abc import Mapping
from typing import Any

import codeintel
from codeintel_mcp import replies
from codeintel_mcp.audit import Audit
from codeintel_mcp.scripts.values import Values
from codeintel_mcp.tools import Tool

MOST_CALLS = 200
MOST_EXPLORES = 3
"""Each may be put to a paid model."""
MOST_AT_ONCE = 8
MOST_ITEMS = 10_000
_LONGEST_ERROR = 2000
_INSTEAD = {"Pattern": " Give its .pattern, with regex=True.", "coroutine": " Await it first."}

_log = logging.getLogger(__name__)


class Calls:
    """Those of one script."""

    def __init__(self, code: codeintel.Client, methods: Mapping[str, Tool], audit: Audit) -> None:
        self.values = Values()
        self._code, self._methods, self._audit = code, methods, audit
        self._made = Counter[str]()
        self._turn = asyncio.Semaphore(MOST_AT_ONCE)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._is_over = False
        self._left_out: list[tuple[str, str | None]] = []
        """Each with the cursor that makes up for it."""
        self._followed: set[str] = set()

    def names(self) -> dict[str, object]:
        """What the prelude and the script look up."""
        return {"_methods": list(self._methods), "_ask": self._call, "page": self.values.page}

    @property
    def left_out(self) -> list[str]:
        """Every gap and failure, whether or not the script looked."""
        return list(dict.fromkeys(text for text, cursor in self._left_out if cursor not in self._followed))

    async def aclose(self) -> None:
        """The sandbox lets calls run on after their script has ended."""
        self._is_over = True
        if unfinished := [task for task in self._tasks if task.cancel()]:
            self._left_out.append((f"Calls that the script did not await were cancelled: {len(unfinished)}.", None))
            await asyncio.wait(unfinished)

    async def _call(self, name: str, values: list[object], named: dict[str, object]) -> object:
        if self._is_over:
            return None
        tool = self._methods[name]
        task = asyncio.current_task()
        assert task
        self._tasks.add(task)
        try:
            with self._audit.call(tool.name, "script_call") as options:
                self._count(tool.name)
                async with self._turn:
                    # An argument or an answer can be large enough to hold up other callers.
                    options |= await asyncio.to_thread(self._options, tool, values, named)
                    found = await tool.operation.ask(self._code, **options)
                    return await asyncio.to_thread(self._noted, tool.name, options, found)
        except codeintel.Error as error:
            text = f"{replies.kind(error)}: {replies.failure(error, _LONGEST_ERROR)}"
        except Exception as error:
            _log.exception("%s crashed", tool.name)
            text = replies.fault(error)
        finally:
            self._tasks.discard(task)
        self._left_out.append((f"{tool.name} failed: {text}", None))
        raise RuntimeError(text)

    def _count(self, name: str) -> None:
        self._made[name] += 1
        if self._made.total() > MOST_CALLS:
            raise codeintel.QueryError(f"A script may make {MOST_CALLS} calls.")
        if name == "explore" and self._made[name] > MOST_EXPLORES:
            raise codeintel.QueryError(f"A script may call explore {MOST_EXPLORES} times.")

    def _options(self, tool: Tool, values: list[object], named: dict[str, object]) -> dict[str, Any]:
        positions = [parameter.name for parameter in tool.own if parameter.positional and parameter.name not in named]
        if len(values) > len(positions):
            raise codeintel.QueryError(f"{tool.name} was given too many arguments by position. Name them.")
        named = dict(zip(positions, values, strict=False)) | named
        for name, value in named.items():
            _check_data(name, value)
        if named.get("limit", 0) is None and "limit" in tool.parameters and tool.parameters["limit"].default:
            named["limit"] = MOST_ITEMS
        return tool.options({name: self.values.taken(value) for name, value in named.items()}, MOST_ITEMS)

    def _noted(self, name: str, options: Mapping[str, Any], found: object) -> object:
        gaps: list[codeintel.Gap] = []
        given = self.values.given(found, gaps)
        for gap in gaps:
            is_paging = isinstance(found, codeintel.Results) and "cursor" in gap.remedy
            cursor = getattr(found, "cursor", None) if is_paging else None
            self._left_out.append((f"{name}: {gap.message} {gap.remedy}".rstrip(), cursor))
        self._followed.update(filter(None, [options.get("cursor")]))
        return given


def _check_data(name: str, value: object) -> None:
    """The prelude sends a TypeError, which names the type, in place of what is not data."""
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, TypeError):
            raise codeintel.QueryError(f"{name} takes plain data, not a {item}.{_INSTEAD.get(str(item), '')}")
