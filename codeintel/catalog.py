"""`Client`'s methods as data, from which the adapters build their commands and tools."""

import builtins
import inspect
from collections.abc import Callable, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from codeintel.backends.protocols import Backend, History, Precise, Refs, leaves
from codeintel.client import Client
from codeintel.model.errors import QueryError
from codeintel.options import STARTS_WORK


@attrs.frozen
class Parameter:
    name: str
    help: str
    type: type[str | int | bool]
    """What text from a command line or a tool call becomes."""
    default: Any
    required: bool
    positional: bool
    many: bool
    """It takes a list."""
    nullable: bool
    choices: tuple[str, ...]
    accepts: tuple[builtins.type, ...] = ()
    """Every class that a program may pass, such as `Located`."""


@attrs.frozen
class Operation:
    name: str
    method: Callable[..., Any]
    """Its parameters are those that are `Annotated` with their help."""
    owners: Sequence[Backend] = ()
    """For a backend's own method: the sources that have it."""

    @property
    def description(self) -> str:
        return inspect.getdoc(self.method) or ""

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @property
    def is_read_only(self) -> bool:
        return STARTS_WORK not in getattr(self.method.__annotations__["return"], "__metadata__", ())

    @property
    def returns(self) -> Any:
        """The type of its result, such as `Results[Hit]`."""
        declared = self.method.__annotations__["return"]
        return get_args(declared)[0] if hasattr(declared, "__metadata__") else declared

    @property
    def parameters(self) -> list[Parameter]:
        declared = inspect.signature(self.method).parameters.values()
        names = tuple(owner.name for owner in self.owners)
        choice = Parameter("source", "The source to ask.", str, None, True, False, False, False, names)
        return [*map(_parameter, filter(_has_help, declared)), *[choice] * (len(names) > 1)]

    def ask(self, code: Client, /, **options: Any) -> Any:
        if not self.owners:
            return self.method(code, **options)
        owners = {owner.name: owner for owner in self.owners}
        if (name := options.pop("source", self.owners[0].name)) not in owners:
            raise QueryError(f"source must be one of {', '.join(owners)}; got {name!r}.")
        return self.method(owners[name], **options)


def operations(code: Client | None = None) -> list[Operation]:
    """Every question that a client answers; or those that this one can, with its backend's own. No source is asked."""
    every = [Operation(name, method) for name, method in _methods(Client).items() if name != "aclose"]
    if code is None:
        return every
    sources, shared = leaves(code.backend), {*vars(Backend), *vars(History), *vars(Refs), *vars(Precise)}
    return [
        *(each for each in every if any(isinstance(source, _needs(each.method)) for source in sources)),
        *(
            Operation(f"{kind.__name__.lower()}_{name}", method, [source for source in sources if type(source) is kind])
            for kind in dict.fromkeys(map(type, sources))
            for name, method in _methods(kind).items()
            if name not in shared and _is_described(method)
        ),
    ]


def _methods(kind: type) -> dict[str, Callable[..., Any]]:
    return {name: method for name, method in vars(kind).items() if inspect.isfunction(method) and name[0] != "_"}


def _needs(method: Callable[..., Any]) -> type:
    """A method's result is `Annotated` with the protocol that it needs, if not every backend has it."""
    protocols: tuple[type, ...] = getattr(method.__annotations__["return"], "__metadata__", (object,))
    return protocols[0]


def _is_described(method: Callable[..., Any]) -> bool:
    _, *declared = inspect.signature(method).parameters.values()
    return bool(method.__doc__) and all(map(_has_help, declared)) and inspect.iscoroutinefunction(method)


def _has_help(declared: inspect.Parameter) -> bool:
    return hasattr(declared.annotation, "__metadata__")


def _parameter(declared: inspect.Parameter) -> Parameter:
    annotation, help_text = get_args(declared.annotation)
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    required = declared.default is declared.empty
    return Parameter(
        name=declared.name,
        help=help_text,
        type=bool if bool in options else int if int in options else str,
        default=None if required else declared.default,
        required=required,
        positional=declared.kind is not declared.KEYWORD_ONLY,
        many=any(get_origin(option) is Sequence for option in options),
        nullable=NoneType in options,
        choices=get_args(annotation) if get_origin(annotation) is Literal else (),
        accepts=tuple(option for option in options if isinstance(option, type)),
    )
