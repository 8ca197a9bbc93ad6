"""What a model must know to write a script, in few tokens. It all follows from the library's own annotations."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import attrs

import codeintel
from codeintel import Operation, Parameter
from codeintel_mcp.scripts.calls import MOST_CALLS, MOST_ITEMS
from codeintel_mcp.scripts.values import fields
from codeintel_mcp.tools import suggestion

_GROUPS = {
    "match": ("regex", "case_sensitive", "word"),
    "which": ("defined_in", "used_at"),
    "scope": ("repo", "rev", "path", "language", "glob", "skip"),
    "at": ("repo", "rev"),
    "paged": ("limit", "cursor"),
}
"""Options that many methods share, and that are written out once."""
_PREFACE = f"""\
# Write `await code.METHOD(...)`, up to {MOST_CALLS} times, naming optional arguments. A failure raises RuntimeError.
# No files, network, yield or del. Import asyncio (to gather calls), re, json, collections, itertools or datetime.
# Unmarked types are str; ? is optional. A name or path may be "Pool.acquire", "a.py:12" or a value.
# Values are named tuples. Results[T] is a tuple of T; page(results) has .total .cursor .gaps.
# Other answers have .gaps too. Gaps and failures are added to the reply. limit=None gives {MOST_ITEMS}.\
"""


def of_all(operations: Sequence[Operation]) -> str:
    """A server's own methods are only named, so that the size is the same for any source."""
    shared = [operation for operation in operations if not operation.owners]
    own = [operation.name for operation in operations if operation.owners]
    known = {parameter.name: parameter for operation in reversed(shared) for parameter in operation.parameters}
    groups = [
        f"{group}: {', '.join(_option(known[name], defaults=False) for name in names if name in known)}"
        for group, names in _GROUPS.items()
    ]
    methods = [_method(operation, _grouped(operation.parameters)) for operation in shared]
    more = [f"# Ask api(name) about: {' '.join(own)}"] * bool(own)
    return "\n".join([_PREFACE, *groups, *methods, *more, *_classes(operation.returns for operation in shared)])


def of_one(operations: Sequence[Operation], name: str) -> str:
    by_name = {operation.name: operation for operation in operations}
    if not (operation := by_name.get(name.removeprefix("code."))):
        raise codeintel.QueryError(f"There is no method {name!r}.{suggestion(name, by_name)}")
    helps = [f"{parameter.name}: {parameter.help}" for parameter in operation.parameters]
    signature = _method(operation, map(_option, operation.parameters))
    return "\n".join([signature, operation.description, *helps, *_classes([operation.returns])])


def _method(operation: Operation, options: Iterable[str]) -> str:
    return f"{operation.name}({', '.join(options)}) -> {_type(operation.returns)}"


def _grouped(parameters: Sequence[Parameter]) -> list[str]:
    left, groups = {parameter.name: parameter for parameter in parameters}, []
    for group, names in _GROUPS.items():
        if all(name in left and not left[name].positional for name in names):
            left = {name: parameter for name, parameter in left.items() if name not in names}
            groups.append(f"**{group}")
    return [*map(_option, left.values()), *groups]


def _option(parameter: Parameter, *, defaults: bool = True) -> str:
    if choices := sorted(parameter.choices, key=lambda choice: choice != parameter.default):
        return f"{parameter.name}={'|'.join(map(repr, choices))}"
    if parameter.default is not None and (defaults or parameter.type is bool):
        return f"{parameter.name}={parameter.default!r}"
    kind = ":list" if parameter.many else ":int" * (parameter.type is int)
    return f"{parameter.name}{'?' * (defaults and not parameter.required)}{kind}"


def _type(kind: Any) -> str:
    origin, inner = get_origin(kind), [each for each in get_args(kind) if each not in (NoneType, ...)]
    if origin is UnionType:
        return "|".join(map(_type, inner))
    if origin:
        return f"{'' if origin is tuple else origin.__name__}[{','.join(map(_type, inner))}]"
    if issubclass(kind, codeintel.Results):
        return _type(kind.__orig_bases__[0])
    return str(kind.__name__)


def _classes(kinds: Iterable[Any]) -> Iterator[str]:
    found: dict[Any, None] = {}
    for kind in [*kinds, codeintel.Gap]:
        _reach(kind, found)
    for kind in found:
        if issubclass(kind, Enum):
            yield f"{kind.__name__} = {' '.join(member.value for member in kind)}"
            continue
        base = next((base for base in kind.__bases__ if base in found), None)
        names = [name for name in fields(kind) if name not in (*(fields(base) if base else ()), "gaps", "complete")]
        listed = " ".join(_field(name, fields(kind)[name]) for name in names)
        yield f"{kind.__name__}{f'({base.__name__})' if base else ''}: {listed}".removesuffix(": ")


def _field(name: str, kind: Any) -> str:
    text = _type(kind)
    return f"{name}{'?' * (NoneType in get_args(kind))}{f':{text}' * (text != 'str')}"


def _reach(kind: Any, found: dict[type, None]) -> None:
    """Adds the values and enums that a type leads to."""
    inner = get_args(kind)
    if isinstance(kind, type) and kind not in found:
        if issubclass(kind, codeintel.Results):
            inner = kind.__orig_bases__  # type: ignore[attr-defined]
        elif issubclass(kind, Enum):
            found[kind] = None
        elif attrs.has(kind):
            found[kind] = None
            inner = (*kind.__bases__, *fields(kind).values())
    for each in inner:
        _reach(each, found)
