"""What each sign is worth, as the logarithm of the odds that it gives.

`tests/benchmarks/explore_fit.py` fits these to labelled questions. It leaves alone those of the signs that too few of
its questions show, which are set by judgement.
"""

from collections.abc import Mapping

FILE_FITTED = {
    "code": 2.3,
    "prose": 1.9,
    "head": 1.2,
    "line": 2.8,
    "passage": 1.0,
    "type": 1.7,
    "function": 2.3,
    "title share": 1.5,
    "title subject": 1.0,
    "folder": 3.6,
    "folder share": 1.0,
    "depth": -1.4,
    "declarations": -1.0,
    "retired": -1.0,
    "tests": -4.4,
    "docs": -4.0,
    "data": -3.9,
    "other": -2.0,
    "lone name held": 1.1,
    "lone name defined": 3.0,
    "lone name type": 3.0,
    "lone name title": 1.5,
    "sure name held": 0.7,
    "sure name defined": 1.5,
    "sure name title": 1.0,
    "maybe name held": 0.5,
    "maybe name defined": 1.5,
}
FILE = FILE_FITTED | {
    "pointer": 16.0,
    "quote": 8.0,
    "lone name owner": 3.0,
    "sure name owner": 1.5,
    "vendored": -3.0,
    "generated": -4.0,
    "tests asked for": 0.0,
    "docs asked for": 0.0,
    "data asked for": -1.5,
}

REGION_FITTED = {
    "name": 3.1,
    "name share": 1.9,
    "words": 5.0,
    "density": 3.4,
    "size": 3.5,
    "oversize": -3.0,
    "minor": -2.5,
    "nameless": -1.6,
}
REGION = REGION_FITTED | {
    "pointer": 30.0,
    "quote": 10.0,
    "lone name": 10.0,
    "sure name": 3.0,
    "maybe name": 0.5,
    "owner": 4.0,
    "named type": 8.0,
}

AGAIN = -1.5
"""For each better finding in the same file."""

CONFIDENCE = {"share": 0.8, "lead": 0.0, "coverage": 2.0, "focus": 0.0, "base": -1.5}


def score(signs: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * value for name, value in signs.items())
