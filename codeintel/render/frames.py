"""Results for pandas."""

from datetime import datetime
from typing import Any

lazy import pandas

from codeintel.model.changes import Impact
from codeintel.model.errors import QueryError
from codeintel.model.reports import SymbolContext
from codeintel.model.serial import to_data
from codeintel.render.extras import require
from codeintel.render.records import columns, rows_of
from codeintel.render.summaries import all_gaps

# A column has one zone, and authors have many.
_TYPES: dict[type, Any] = {datetime: "datetime64[us, UTC]", str: "str", int: "Int64", float: "float64", bool: "bool"}


def to_pandas(result: object, expected: type | None) -> pandas.DataFrame:
    require("pandas")
    kind, rows = rows_of(result)
    if kind and expected and kind is not expected:
        raise QueryError(f"The rows are of {kind.__name__}, not of {expected.__name__}.")
    plan = columns(known) if (known := kind or expected) else {}
    frame = pandas.DataFrame(
        {name: pandas.Series([*map(one.of, rows)], dtype=_TYPES.get(one.type, object)) for name, one in plan.items()}
    )
    if isinstance(result, SymbolContext | Impact):
        frame["is_test"] = frame.index >= len(result.callers)
    frame.attrs["gaps"] = [*map(to_data, all_gaps(result))]
    return frame
