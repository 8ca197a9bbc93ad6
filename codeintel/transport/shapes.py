"""The types in a server's JSON, checked before any of it is used or kept."""

from collections.abc import Callable
from typing import Any

import attrs

type Shape = type | list[Shape] | dict[str, Shape] | Nullable | Callable[[Any], object]
"""An exact type; a list of one shape; an object, which may lack any key and have others; or a function that raises."""


@attrs.frozen
class Nullable:
    shape: Shape


def fitted(value: Any, shape: Shape) -> Any:
    """The value, or else a TypeError or a ValueError."""
    if isinstance(shape, type):
        if type(value) is not shape:
            raise TypeError(f"a {type(value).__name__} in place of a {shape.__name__}")
    elif isinstance(shape, dict):
        for key, inner in fitted(value, dict).items():
            if (wanted := shape.get(key)) is not None and type(inner) is not wanted:
                fitted(inner, wanted)
    elif isinstance(shape, list):
        for item in fitted(value, list):
            fitted(item, shape[0])
    elif isinstance(shape, Nullable):
        if value is not None:
            fitted(value, shape.shape)
    else:
        shape(value)
    return value
