"""What each sign is worth, as the logarithm of the odds that it gives.

`tests/benchmarks/explore_fit.py` fits these to labelled questions. It leaves alone those of the signs that too few of
its questions show, which are set by judgement.
"""

from collections.abc import Mapping

FILE_FITTED = {
    "code": 2.41,
    "prose": 2.0,
    "head": 1.01,
    "line": 2.76,
    "passage": 1.86,
    "type": 0.92,
    "function": 2.86,
    "title share": 2.1,
    "title subject": 1.07,
    "folder": 2.64,
    "folder share": 1.28,
    "depth": -1.45,
    "declarations": -1.36,
    "tests": -4.15,
    "docs": -4.01,
    "data": -2.08,
    "other": -3.2,
    "lone name held": 0.85,
    "lone name defined": 2.06,
    "lone name type": 2.99,
    "lone name title": 0.1,
    "sure name held": 1.15,
    "sure name defined": 1.34,
    "sure name title": 1.23,
    "maybe name held": 0.59,
    "maybe name defined": 0.9,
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
    "data asked for": -1.0,
}

REGION_FITTED = {
    "name": 4.01,
    "name share": 0.78,
    "words": 4.63,
    "density": 1.69,
    "size": 2.39,
    "oversize": -1.57,
    "minor": -1.56,
    "nameless": -1.63,
}
REGION = REGION_FITTED | {
    "pointer": 30.0,
    "quote": 10.0,
    "lone name": 10.0,
    "sure name": 3.0,
    "maybe name": 0.5,
    "held": 3.0,
    "owner": 4.0,
    "named type": 8.0,
}

AGAIN = -1.5
"""For each better finding in the same file."""

CONFIDENCE = {"share": 0.8, "lead": 0.0, "coverage": 2.0, "focus": 0.0, "base": -1.5}


def score(signs: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * value for name, value in signs.items())
