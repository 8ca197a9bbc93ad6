"""Seeded, damaged input."""

import json

NASTY = [
    "",
    " ",
    "\n",
    "\r\n",
    "\t",
    "\0",
    "\\",
    '"',
    "'",
    "/",
    "..",
    "*",
    "-1",
    "é",
    "²",
    "İ",
    "😀",
    "\ufeff",
    "\udc80",
]
HUGE = ["9" * 30, "9" * 5000, "(" * 3000, "[" * 3000, "{" * 3000, "a/" * 3000]
VALUES = [None, True, 0, -1, 0.5, 10**30, "", "*", "..", "/", "a\0", "\ud800", [], [[]], [None], {}, {"": {}}]


def soup(chance, words, most=8):
    """Some of the words, which are apart by spaces, with a rare nasty one."""
    pools = [words.split()] * 200 + [NASTY] * 20 + [HUGE]
    return "".join(chance.choice(chance.choice(pools)) for _ in range(chance.randint(1, most)))


def damaged(chance, text, words="{ } [ ] < > , ; : = #"):
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, other = (chance.randrange(len(text) + 1) for _ in range(2))
        size = chance.choice([0, 1, 1, 3, 10, 60])
        put = chance.choice(["", soup(chance, words, 3), text[other : other + chance.randrange(60)]])
        text = text[:at] + put + ("" if chance.random() < 0.05 else text[at + size :])
    return text


def damaged_bytes(chance, data, *words):
    return as_bytes(damaged(chance, data.decode(errors="surrogateescape"), *words))


def as_bytes(text):
    return text.encode(errors="surrogateescape")


def retyped(chance, value):
    """A copy of a JSON value with one part of it replaced."""
    if not isinstance(value, dict | list) or not value or chance.random() < 0.15:
        return chance.choice([*VALUES, damaged(chance, value if isinstance(value, str) else json.dumps(value))])
    key = chance.choice([*value] if isinstance(value, dict) else range(len(value)))
    copy = value.copy()
    copy[key] = retyped(chance, value[key])
    return copy
