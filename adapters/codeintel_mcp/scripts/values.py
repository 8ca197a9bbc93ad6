"""The library's values on their way into a script, and back. They cross as named tuples: data, and no methods."""

import itertools
import json
from collections import deque
from datetime import date, timedelta
from functools import cache
from typing import Any

import attrs
from pydantic_monty import MontyClassProxy, MontyNamedTuple

import codeintel

MOST_IN = 128 << 20
"""Roughly, the bytes of answers that one script may be given."""
MOST_OUT = 8 << 20
"""The same, for its result or one argument."""
_OVERHEAD = 16


@cache
def fields(kind: Any) -> dict[str, Any]:
    """The types of what a script sees of a value, by name: its fields, and the properties that are plain data."""
    if not attrs.has(kind):
        return {}
    properties = {name: getattr(kind, name) for name in dir(kind) if name[0] != "_"}
    gives = {name: it.fget.__annotations__.get("return") for name, it in properties.items() if isinstance(it, property)}
    own = {field.name: field.type for field in attrs.fields(attrs.resolve_types(kind)) if field.name[0] != "_"}
    return own | {name: gives[name] for name in gives if gives[name] in (str, int, bool)}


@attrs.define
class _Allowance:
    most: int
    refusal: str
    spent: int = 0

    def spend(self, value: object) -> None:
        self.spent += _OVERHEAD + (len(value) if isinstance(value, (str, bytes)) else 0)
        if self.spent > self.most:
            raise codeintel.QueryError(self.refusal.format(f"{self.most >> 20} MB"))


class Values:
    """What one script has been given."""

    def __init__(self) -> None:
        self._pages: dict[str, codeintel.Results[Any]] = {}
        self._numbers = itertools.count()
        self._allowance = _Allowance(MOST_IN, "The script has been given over {} of answers. Ask for less.")

    def given(self, value: Any, gaps: list[codeintel.Gap]) -> Any:
        """A value as a script sees it. The gaps that it holds, however deep, are added to `gaps`."""
        self._allowance.spend(value)
        if value is None or isinstance(value, (str, int)):
            return value
        if isinstance(value, tuple):
            return tuple([self.given(item, gaps) for item in value])
        if isinstance(value, codeintel.Outcome):
            # Its batch has told them, and named the query.
            gaps = []
        if isinstance(value, codeintel.Answer):
            gaps += value.gaps
            if isinstance(value, codeintel.Results):
                # The sandbox has no sequence with attributes, so its name is what leads `page` back to the rest.
                self._pages[name := f"Results_{next(self._numbers)}"] = value
                items = [self.given(item, gaps) for item in value]
                return MontyNamedTuple(name, tuple(f"_{index}" for index in range(len(items))), items)
        names = tuple(fields(value.__class__))
        return self._record(type(value).__name__, value, names, gaps) if names else value

    def page(self, results: object) -> object:
        if (found := self._pages.get(getattr(results, "_type_name", ""))) is None:
            raise TypeError("page takes the Results that a method gave, whole.")
        return self._record("Page", found, tuple(name for name in fields(found.__class__) if name != "items"), [])

    def _record(self, kind: str, value: object, names: tuple[str, ...], gaps: list[codeintel.Gap]) -> object:
        return MontyNamedTuple(kind, names, [self.given(getattr(value, name), gaps) for name in names])

    def taken(self, value: object) -> Any:
        """What a script handed over: the library's own value if it is one that can be passed on or shown; else data."""
        name = getattr(value, "_type_name", "")
        if name in self._pages:
            return self._pages[name]
        if isinstance(value, date | timedelta):
            return value
        try:
            data = _data(value, _Allowance(MOST_OUT, "That value is over {}. Keep only what you need."))
        except RecursionError:
            raise codeintel.QueryError("That value is nested too deeply.") from None
        kind: Any = getattr(codeintel, name) if name in codeintel.__all__ else None
        # A script may have a named tuple of its own that is called Hit.
        is_ours = isinstance(kind, type) and getattr(value, "_fields", None) == tuple(fields(kind))
        if is_ours and issubclass(kind, codeintel.Located | codeintel.Commit | codeintel.Answer):
            return codeintel.from_json(json.dumps(data), kind)
        return data


def _data(value: object, allowance: _Allowance) -> Any:
    """JSON's types only. A list can hold itself twice, forty times over, so each step is paid for."""
    allowance.spend(value)
    match value:
        case int() if value.bit_length() > 1024:
            raise codeintel.QueryError("That number is too large to write.")
        case None | str() | int() | float():
            return value
        case MontyNamedTuple() if not value._type_name.startswith("Results_"):
            return _data(value._asdict(), allowance)
        case MontyClassProxy():
            return _data(value.attributes, allowance)
        case dict():
            pairs = ((_data(key, allowance), _data(item, allowance)) for key, item in value.items())
            return {key if isinstance(key, str) else json.dumps(key): item for key, item in pairs}
        case list() | tuple() | set() | frozenset() | deque():
            return [_data(item, allowance) for item in value]
        case date():
            return value.isoformat()
    return str(value)
