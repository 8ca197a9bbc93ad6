"""Whether one definition is another, after an edit, a rename or a move."""

import re
from collections.abc import Iterable
from functools import cached_property

import attrs
lazy from rapidfuzz.distance import Indel

from codeintel.model.code import FUNCTIONS, TYPES, Symbol

_SAME_NAME = 0.2
_LONGER_NAME = 0.35
_OTHER_NAME = 0.65
"""The share of their words that two definitions must have in common, in order."""


@attrs.frozen
class Version:
    """A definition as it once was. It keeps nothing else of its file."""

    symbol: Symbol
    text: str = attrs.field(repr=False)

    @cached_property
    def words(self) -> list[str]:
        return re.findall(r"\w+", self.text)

    def likeness(self, other: Version) -> float:
        """From 0 to 1."""
        return Indel.normalized_similarity(self.words, other.words)


def nearest[V: Version](version: Version, candidates: Iterable[V]) -> V | None:
    return max(candidates, key=version.likeness, default=None)


def forerunners[V: Version](new: Version, olds: Iterable[V]) -> list[V]:
    """Those of some older definitions that may have become this one, likeliest first."""

    def lead(old: Version) -> float:
        a, b = old.symbol, new.symbol
        is_kin = a.kind is b.kind or any({a.kind, b.kind} <= kinds for kinds in (FUNCTIONS, TYPES))
        if not is_kin or a.is_declaration != b.is_declaration:
            return -1
        short, long = sorted((_parts(a.name), _parts(b.name)), key=len)
        needed = _SAME_NAME if a.name == b.name else _LONGER_NAME if short <= long else _OTHER_NAME
        return old.likeness(new) - needed

    leads = sorted(((lead(old), old) for old in olds), key=lambda pair: -pair[0])
    return [old for margin, old in leads if margin >= 0]


def _parts(name: str) -> set[str]:
    return {part.lower() for part in re.findall(r"[A-Z]*[^\W_A-Z]+|[A-Z]+", name)}
