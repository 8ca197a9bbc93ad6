"""Which tools there are. `all` follows from the library; `core` is a choice of them, worded for few tokens."""

from collections.abc import Sequence
from typing import Annotated, Any

import attrs

import codeintel
from codeintel import Client, Operation
from codeintel_mcp.grep import search_code
from codeintel_mcp.tools import MOST, Tool, suggestion

NAMES = ("core", "all", "grep", "code")
_MOST_LISTED = 40
"""Some clients take no more."""
_NO_TOOLS = {"stream", "folder_map"}
"""A stream has no pages, and a reply must end. A folder map is an option of `dependency_map`."""
_SPARE = ("symbol_history", "contributors", "show", "count", "repos")
"""What a tool of `core` can also do, and so the first to leave a list that is too long."""


async def _search(
    code: Client, *, peek: Annotated[bool, "Only count the hits in each file."] = False, **options: Any
) -> object:
    if not peek:
        return await code.search(**options)
    return await code.count(**{name: options[name] for name in options.keys() - {"context", "hits_per_file"}})


async def _explore(
    code: Client,
    query: Annotated[str, "A question in plain words. Names, quoted text, paths and stack traces help."],
    *,
    scope_hint: Annotated[str | None, "Only this file or folder."] = None,
    max_results: Annotated[int, "The most places to give."] = 10,
    **options: Any,
) -> object:
    if max_results < 1:
        raise codeintel.QueryError(f"max_results must be 1 or more, got {max_results}.")
    return await code.explore(query, path=scope_hint, limit=min(max_results, MOST), **options)


async def _history(
    code: Client,
    *,
    peek: Annotated[bool, "Only count each author's commits."] = False,
    symbol: Annotated[str | None, "Only the commits that shaped this definition, with their diffs."] = None,
    **options: Any,
) -> object:
    if symbol:
        if unfit := [*sorted(options.keys() - {"path", "repo", "rev", "limit", "cursor"}), *["peek"] * peek]:
            raise codeintel.QueryError(f"symbol gives all of a definition's commits, so leave out {', '.join(unfit)}.")
        return await code.symbol_history(symbol, defined_in=options.pop("path", None), **options)
    if peek and (others := options.keys() & {"message", "author", "changed"}):
        raise codeintel.QueryError(f"peek counts all commits, so leave out {' and '.join(sorted(others))}.")
    return await (code.contributors if peek else code.history)(**options)


async def _diff(
    code: Client, *, commit: Annotated[str | None, "One commit, in place of base and head."] = None, **options: Any
) -> object:
    if not commit:
        return await code.diff(**options)
    # Some models fill in every default.
    if options.pop("base", "HEAD") != "HEAD" or "head" in options:
        raise codeintel.QueryError("Give either commit, or base and head.")
    return await code.show(commit, **options)


async def _dependency_map(
    code: Client,
    *,
    by_folder: Annotated[bool, "Roll it up by folder, counting the imports."] = False,
    levels: Annotated[int | None, "Roll it up to folders this many levels below the top."] = None,
    **options: Any,
) -> object:
    if by_folder or levels:
        return await code.folder_map(levels=levels or None, **options)
    return await code.dependency_map(**options)


@attrs.frozen
class _Core:
    method: str
    description: str
    listed: str
    """Its optional parameters that `core` shows."""
    defaults: dict[str, object] = attrs.field(factory=dict)
    through: Any = None
    """A function that joins another method to this one, or renames its parameters."""
    renamed: str = ""
    """The method's parameters that `through` has under other names."""


_CORE = {
    "search": _Core(
        "search",
        "Find lines by literal text or ripgrep regex, in any case; (?s) spans lines; peek counts by file",
        "regex case_sensitive word context repo rev path language glob skip hits_per_file peek limit",
        {"limit": 50},
        _search,
    ),
    "explore_repository": _Core(
        "explore",
        "Find code by a question in plain words, when you know no name; best first",
        "scope_hint max_results repo",
        through=_explore,
        renamed="question path limit",
    ),
    "find_files": _Core("find_files", "Find files by part of a path, or a glob", "repo"),
    "list": _Core("ls", "List a folder; with no path, the top level or the repositories", "path repo"),
    "read": _Core(
        "read",
        "Read a file, path:10-40, or a definition by name",
        "start end expand repo rev",
    ),
    "outline": _Core("outline", "List a file's definitions; verbose adds signatures", "variables verbose repo"),
    "symbol_context": _Core(
        "symbol_context",
        "Start here for a name (Pool.acquire) or path:line: its source, callers, tests and last change",
        "defined_in used_at verbose repo",
    ),
    "call_graph": _Core(
        "call_graph",
        "Callers or callees of a name or path:line; or its call paths to another",
        "direction depth to defined_in path skip verbose repo",
    ),
    "hierarchy": _Core("hierarchy", "Subclasses, implementations or overrides of a name", "direction repo"),
    "dependency_map": _Core(
        "dependency_map",
        "What a file or folder imports, or what imports it; with cycles",
        "direction depth by_folder repo",
        through=_dependency_map,
    ),
    "history": _Core(
        "history",
        "Commits, newest first, through renames; verbose adds messages and files; peek counts by author",
        "path symbol message author changed since until verbose peek repo rev limit",
        {"limit": 20},
        _history,
    ),
    "blame": _Core("blame", "Who last changed each line of a file, path:10-40 or definition", "repo rev"),
    "diff": _Core(
        "diff",
        "One commit's message and changes; or base to head, by default the working tree",
        "commit base head path repo",
        through=_diff,
    ),
}
_HELP = {
    "context": "Lines around each hit",
    "expand": "Widen to the enclosing definition",
    "skip": "Any of tests, docs, vendored, generated",
    "used_at": "path:line of a use",
    "changed": "Text added or removed",
    "scope_hint": "A folder",
    "symbol": "A definition to follow, with diffs",
    "since": "2024-03-05 or 7d",
}
"""The only help that `core` gives beyond names and descriptions."""


def choose(code: Client, toolsets: Sequence[str], disabled: Sequence[str], more: Sequence[Tool] = ()) -> list[Tool]:
    """The tools of some toolsets that the source can serve, and some more, but for those switched off."""
    able = {operation.name: operation for operation in codeintel.operations(code)}
    tools: dict[str, Tool] = {}
    if {"core", "all"} & {*toolsets}:
        served = {name: core for name, core in _CORE.items() if core.method in able}
        tools |= {name: _tool(name, core, able[core.method], "all" in toolsets) for name, core in served.items()}
    if "all" in toolsets:
        others = able.keys() - {core.method for core in _CORE.values()} - _NO_TOOLS
        tools |= {name: Tool.of(operation) for name, operation in able.items() if name in others}
    if "grep" in toolsets:
        tools["searchCode"] = Tool.of(Operation("searchCode", search_code))
    tools |= {tool.name: tool for tool in more}
    known = {*_CORE, *able, *(operation.name for operation in codeintel.operations()), "searchCode"}
    known = known - {"ls", "explore", *_NO_TOOLS} | {"api", "execute", "notes"}
    for name in {*disabled} - known:
        raise codeintel.ConfigError(f"There is no tool {name!r} to disable.{suggestion(name, known)}")
    tools = {name: tool for name, tool in tools.items() if name not in disabled}
    unlisted = [name for name in _SPARE if name in tools][: max(len(tools) - _MOST_LISTED, 0)]
    return [attrs.evolve(tool, is_listed=name not in unlisted) for name, tool in tools.items()]


def methods(tools: Sequence[str]) -> list[str]:
    """The methods behind some tools."""
    return [_CORE[name].method if name in _CORE else name for name in tools]


def _tool(name: str, core: _Core, operation: Operation, whole: bool) -> Tool:
    own = [parameter for parameter in operation.parameters if parameter.name not in core.renamed.split()]
    if core.through:
        operation = Operation(name, core.through)
        own += operation.parameters
    listed = [*(parameter.name for parameter in own if parameter.required), *core.listed.split(), "cursor"]
    brief = None if whole else {name: _HELP.get(name, "") for name in listed}
    return Tool(name, core.description, operation, own, core.defaults, brief)
