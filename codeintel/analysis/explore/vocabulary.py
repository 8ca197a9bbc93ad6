"""How much an identifier has of each of a question's words."""

import re
from collections.abc import Iterable, Sequence
from os.path import commonprefix

from codeintel.analysis.explore.synonyms import abbreviations, synonyms
from codeintel.analysis.explore.words import identifiers, spellings, split, stem

Likeness = dict[int, float]
"""By a word's place in the question: 1 for a form of it, and less for what only resembles it."""

_ABBREVIATED = 0.8
_RELATED = 0.6
_WITHIN = 0.4
_SYNONYM = 0.4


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
        self.words = words
        self._stems = [stem(word) for word in words]
        self._others = [
            dict.fromkeys(map(stem, synonyms(word)), _SYNONYM)
            | dict.fromkeys(map(stem, abbreviations(word)), _ABBREVIATED)
            for word in words
        ]
        starts = {piece[:4] for word in words for piece in spellings(word)}
        starts |= {
            piece for word in words for other in synonyms(word) | abbreviations(word) for piece in spellings(other)
        }
        self._may_hold = re.compile("|".join(map(re.escape, sorted(starts))) or "(?!)").search

    def __missing__(self, identifier: str) -> Likeness:
        if not self._may_hold(identifier.lower()):
            found = {}
        elif (parts := split(identifier)) == [identifier]:
            found = {index: alike for index in range(len(self.words)) if (alike := self._likeness(identifier, index))}
        else:
            # `WebSocket` is also a spelling of websocket.
            whole = stem("".join(parts))
            found = joined(
                [*map(self.__getitem__, parts), {i: 1 for i, root in enumerate(self._stems) if root == whole}]
            )
        self[identifier] = found
        return found

    def within(self, text: str) -> Likeness:
        return joined(map(self.__getitem__, identifiers(text)))

    def share(self, name: str) -> float:
        """How much of a name the question accounts for, from 0 to 1."""
        parts = split(name)
        if stem("".join(parts)) in self._stems:
            return 1
        return sum(max(self[part].values(), default=0) for part in parts) / max(len(parts), 1)

    def _likeness(self, other: str, index: int) -> float:
        word, root = self.words[index], self._stems[index]
        if stem(other) == root:
            return 1
        shared = len(commonprefix([word, other]))
        is_related = shared >= 6 or (shared >= 4 and shared >= min(len(root), len(stem(other))))
        is_within = len(root) >= 4 and root in other
        return max(self._others[index].get(stem(other), 0), _RELATED * is_related, _WITHIN * is_within)
