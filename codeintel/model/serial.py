"""Values to JSON and back. docs/json.md is the contract."""

import json
from functools import cache
from typing import Any, get_origin

import attrs
lazy from cattrs import BaseValidationError, Converter, transform_error
lazy from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn
lazy from cattrs.preconf.json import make_converter

from codeintel.model.errors import QueryError


@cache
def _converter() -> Converter:
    def is_value(kind: Any) -> bool:
        return attrs.has(get_origin(kind) or kind)

    converter = make_converter(unstruct_collection_overrides={tuple: list})
    # Without these, cattrs takes Results for a plain sequence and drops its gaps.
    converter.register_unstructure_hook_factory(is_value, lambda c: make_dict_unstructure_fn(c, converter))
    converter.register_structure_hook_factory(is_value, lambda c: make_dict_structure_fn(c, converter))
    return converter


def to_data(value: object) -> Any:
    return _converter().unstructure(value)


def to_json(value: object) -> str:
    """Any codeintel value as one line of JSON."""
    return json.dumps(to_data(value), ensure_ascii=False)


def from_json[T](text: str | bytes, kind: type[T]) -> T:
    """The value that `to_json` wrote. `kind` is its type, such as `Results[Hit]`."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise QueryError(f"Not JSON: {error}") from error
    if not isinstance(data, dict):
        raise QueryError(f"Not the JSON of a {kind.__name__}: it is not an object.")
    try:
        return _converter().structure(data, kind)
    except BaseValidationError as error:
        raise QueryError(f"Not the JSON of a {kind.__name__}: {transform_error(error)[0]}") from error
