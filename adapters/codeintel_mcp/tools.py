"""A tool: an operation's parameters as a flat schema, and a model's loose arguments as options."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, Any

import attrs

import codeintel
from codeintel import Parameter, QueryError

MOST = 1000
"""The largest page. More would not fit a reply, and could fill the memory."""

_TYPES = {str: "string", int: "integer", bool: "boolean"}
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}


def _reply(
    _: object,
    *,
    cursor: Annotated[str | None, "Go on from the reply that gave this cursor."] = None,
    verbose: Annotated[bool, "Add what is left out for brevity."] = False,
    json: Annotated[bool, "Reply in JSON."] = False,
) -> None:
    """The options of every reply."""


_OF_REPLY = codeintel.Operation("", _reply).parameters


@attrs.frozen
class Tool:
    name: str
    description: str
    operation: codeintel.Operation
    own: Sequence[Parameter]
    """What the operation is given."""
    defaults: Mapping[str, object] = attrs.field(factory=dict)
    brief: Mapping[str, str] | None = None
    """If set, the only parameters that are listed, with shorter help. The others are still accepted."""
    is_text: bool = False
    """Its operation writes the reply itself, so the options of a reply do not apply."""
    writes: bool = False
    is_listed: bool = True

    @classmethod
    def of(cls, operation: codeintel.Operation, *, is_text: bool = False, writes: bool = False) -> Tool:
        description = " ".join(operation.description.split())
        return cls(operation.name, description, operation, operation.parameters, is_text=is_text, writes=writes)

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in (*self.own, *(() if self.is_text else _OF_REPLY))}

    def schema(self) -> dict[str, Any]:
        helps = self.brief or {name: parameter.help for name, parameter in self.parameters.items()}
        properties = {
            name: dict(_keywords(parameter, self.defaults.get(name, parameter.default), helps[name]))
            for name, parameter in self.parameters.items()
            if name in helps
        }
        required = [name for name, parameter in self.parameters.items() if parameter.required]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def options(self, arguments: Mapping[str, Any], most: int = MOST) -> dict[str, Any]:
        parameters = self.parameters
        for name in arguments.keys() - parameters.keys():
            near = suggestion(name, parameters)
            raise QueryError(f"{self.name} has no argument {name!r}.{near} It takes: {', '.join(parameters)}.")
        # Some models must give every field, and fill those that they do not want with null or nothing.
        given = {name: _read(parameters[name], value) for name, value in arguments.items() if value not in (None, "")}
        for name in (name for name, parameter in parameters.items() if parameter.required and name not in given):
            raise QueryError(f"{self.name} needs the argument {name}. {parameters[name].help}")
        if "limit" in given and parameters["limit"].default:
            given["limit"] = min(given["limit"], most)
        return {**self.defaults, **given}


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error; or nothing."""
    return "".join(f" Did you mean {word}?" for word in get_close_matches(name, known, 1))


def _keywords(parameter: Parameter, default: object, help_text: str) -> Iterator[tuple[str, object]]:
    yield "type", "array" if parameter.many else _TYPES[parameter.type]
    if parameter.many:
        yield "items", {"type": _TYPES[parameter.type]}
    if parameter.choices:
        yield "enum", list(parameter.choices)
    if default:
        yield "default", default
    if help_text:
        yield "description", help_text


def _read(parameter: Parameter, value: object) -> Any:
    if not parameter.many:
        return _scalar(parameter, value)
    if isinstance(value, str):
        # A list may come as its own JSON. A glob such as [12] is JSON too, but holds no string.
        with suppress(ValueError, RecursionError):
            items = json.loads(value)
            value = items if isinstance(items, list) and all(isinstance(item, str) for item in items) else value
    return [_scalar(parameter, item) for item in (value if isinstance(value, list) else [value]) if item != ""]


def _scalar(parameter: Parameter, value: object) -> object:
    # A script may pass on a value that it was given.
    if isinstance(value, parameter.accepts) and not isinstance(value, int):
        return value
    if parameter.type is str and (isinstance(value, str) or type(value) is int):
        return str(value)
    word = str(value).strip().lower()
    if parameter.type is bool and word in _TRUTHS:
        return _TRUTHS[word]
    if parameter.type is int:
        with suppress(ValueError):
            return int(word.removesuffix(".0"))
    wanted = _TYPES[parameter.type]
    article = "a list of" if parameter.many else "one"
    shown = json.dumps(value, default=lambda other: type(other).__name__)
    if isinstance(value, codeintel.Results):
        shown = "a whole Results. Pick from its items"
    raise QueryError(f"{parameter.name} takes {article} {wanted}{'s' * parameter.many}, not {shown:.100}.")
