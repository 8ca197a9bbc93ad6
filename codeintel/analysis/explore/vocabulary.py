"""How much an identifier has of each of a question's words."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from codeintel.analysis.explore.synonyms import abbreviations, synonyms
from codeintel.analysis.explore.words import identifiers, spellings, split, stem

Likeness = dict[int, float]
"""By a word's place in the question: 1 for a form of it, and less for what only resembles it."""

_ABBREVIATED = 0.8
_RELATED = 0.6
_WITHIN = 0.4
_SYNONYM = 0.4
_LONGEST = 200
"""A longer run of letters is data."""


def joined(parts: Iterable[Likeness]) -> Likeness:
    """The best that any part has of each word."""
    best: Likeness = {}
    for part in parts:
        for index, likeness in part.items():
            if likeness > best.get(index, 0):
                best[index] = likeness
    return best


class Vocabulary(dict[str, Likeness]):
    """Any identifier is a key. It remembers, since code says the same things over and over."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._stems = [stem(word) for word in words]
        self._others = [
            dict.fromkeys(map(stem, synonyms(word)), _SYNONYM)
            | dict.fromkeys(map(stem, abbreviations(word)), _ABBREVIATED)
            for word in words
        ]
        others = {other for word in words for other in synonyms(word) | abbreviations(word)}
        starts = {piece[:4] for word in words for piece in spellings(word)}.union(*map(spellings, others))
        self._may_hold = re.compile("|".join(map(re.escape, sorted(starts))) or "(?!)").search

    def __missing__(self, identifier: str) -> Likeness:
        if len(identifier) > _LONGEST or not self._may_hold(identifier.lower()):
            found = {}
        elif (parts := split(identifier)) == [identifier]:
            found = self._same(identifier) or self._similar(identifier)
        else:
            # `WebSocket` is also a spelling of websocket, and `SHA_256` of sha256.
            runs = ["".join(parts), *map("".join, pairwise(parts))]
            found = joined([*map(self.__getitem__, parts), *map(self._same, runs)])
        self[identifier] = found
        return found

    def within(self, text: str) -> Likeness:
        return joined(map(self.__getitem__, identifiers(text)))

    def share(self, name: str) -> float:
        """How much of a name the question accounts for, from 0 to 1."""
        parts = split(name)
        if self._same("".join(parts)):
            return 1
        return sum(max(self[part].values(), default=0) for part in parts) / max(len(parts), 1)

    def _same(self, word: str) -> Likeness:
        root = stem(word)
        return {self._stems.index(root): 1} if root in self._stems else {}

    def _similar(self, word: str) -> Likeness:
        return {index: alike for index in range(len(self._words)) if (alike := self._likeness(word, index))}

    def _likeness(self, other: str, index: int) -> float:
        word, root = self._words[index], self._stems[index]
        if word.isdigit():
            return 0
        # They start alike: for six letters, or for all of the shorter one's stem.
        enough = max(4, min(6, len(root), len(stem(other))))
        is_related = len(other) >= enough and word.startswith(other[:enough])
        is_within = root in other and (len(root) >= 4 or not root.isascii())
        return max(self._others[index].get(stem(other), 0), _RELATED * is_related, _WITHIN * is_within)
