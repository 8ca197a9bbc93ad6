"""What each sign is worth, as the logarithm of the odds that it gives.

`tests/benchmarks/explore_fit.py` fits these to labelled questions. It leaves alone those of the signs that too few of
its questions show, which are set by judgement.
"""

from collections.abc import Mapping

FILE_FITTED = {
    "code": 2.33,
    "prose": 1.98,
    "head": 1.01,
    "line": 2.78,
    "passage": 2.03,
    "type": 0.55,
    "function": 2.75,
    "title share": 2.17,
    "title subject": 1.06,
    "folder": 2.56,
    "folder share": 1.32,
    "depth": -1.6,
    "declarations": -1.5,
    "tests": -4.17,
    "docs": -4.17,
    "data": -2.19,
    "other": -3.29,
    "lone name held": 0.84,
    "lone name defined": 1.99,
    "lone name type": 3.17,
    "lone name title": 0.11,
    "sure name held": 0.39,
    "sure name title": 0.82,
    "maybe name held": 0.62,
    "maybe name defined": 0.91,
}
FILE = FILE_FITTED | {
    "pointer": 16.0,
    "quote": 8.0,
    "lone name owner": 3.0,
    "sure name defined": 3.0,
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
"""For the second finding in a file, and again each time that their number doubles."""

NEIGHBOUR = 0.5
"""For calling the best place, or being called by it. A less likely one gives less."""

CONFIDENCE = {
    "share": 0.85,
    "lead": 0.65,
    "coverage": 0.15,
    "focus": 0.62,
    "base": -0.95,
}


def score(signs: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * value for name, value in signs.items())
