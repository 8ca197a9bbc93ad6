"""A question, with what a survey tells of it: which files hold each part, and so how much each part says."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from codeintel.analysis.explore import paths
from codeintel.analysis.explore.question import Question
from codeintel.analysis.explore.synonyms import abbreviations
from codeintel.analysis.explore.traces import Pointer
from codeintel.analysis.explore.vocabulary import Likeness, Vocabulary
from codeintel.analysis.explore.words import spellings
from codeintel.backends.protocols import Spellings, Survey
from codeintel.model.code import File

_SHORTEST = 3
"""Nearly every file holds a shorter piece of text, and an index cannot look for one."""


def sought(question: Question) -> list[Spellings]:
    """What to survey: the question's words, and its names and quotes as they are."""
    found = [*map(_of_word, question.words), *map(_of_text, _exact(question))]
    if long_enough := [each for each in dict.fromkeys(found) if each]:
        return long_enough
    return [frozenset(question.words)] if question.words else []


class Inquiry:
    def __init__(self, question: Question, surveys: Sequence[Survey]) -> None:
        self.question = question
        self.surveys = surveys
        self.vocabulary = Vocabulary(question.words)
        self.asks_for = paths.kinds_asked_for(question)
        self._files = sum(len(survey.listing.paths) for survey in surveys)
        self._holders = {each: sum(len(s.counts[i]) for s in surveys) for i, each in enumerate(sought(question))}
        rarities = [self._rarity(_of_word(word)) for word in question.words]
        self.weights = [rarity / sum(rarities) for rarity in rarities]
        """Each word's share of what the question says. They add up to 1."""
        self.pointed: dict[File, list[tuple[Pointer, float]]] = defaultdict(list)
        """The pointers into each file, with a strength from 0 to 1."""
        self._follow_pointers()

    def weigh(self, has: Likeness) -> float:
        """How much of the question something has, from 0 to 1."""
        weights = self.weights
        return sum([weights[index] * likeness for index, likeness in has.items()])

    def holders(self, text: str) -> int:
        """How many files hold a name or a quote."""
        return self._holders.get(_of_text(text), 0)

    def rarity(self, text: str) -> float:
        """Of a name or a quote: 1 if a single file holds it, and less the more that do."""
        return self._rarity(_of_text(text)) / _rarity(1, self._files)

    def counts(self, survey: Survey) -> Iterator[tuple[float, Mapping[str, int]]]:
        """For each part of the question that was surveyed, its weight and its counts in one repository."""
        weights: dict[Spellings, float] = defaultdict(float)
        for word, weight in zip(self.question.words, self.weights, strict=True):
            weights[_of_word(word)] += weight
        for text in _exact(self.question):
            weights[_of_text(text)] += self.rarity(text)
        return zip((weights.get(each, 1) for each in self._holders), survey.counts, strict=True)

    def _rarity(self, of: Spellings) -> float:
        # What was not counted, or is nowhere, must not outweigh the rest.
        return _rarity(self._holders.get(of) or self._files / 4, self._files)

    def _follow_pointers(self) -> None:
        names = tuple({pointer.path.rpartition("/")[2] for pointer in self.question.pointers})
        near = [(s.listing.root, [path for path in s.listing.paths if path.endswith(names)]) for s in self.surveys]
        followed = 0
        for pointer in self.question.pointers:
            files = [root.file(path) for root, among in near for path in paths.meant_by(pointer, among)]
            # Each frame further out says less, and so does a name that many files have.
            strength = (0.5 + 0.5 / (1 + followed)) / math.sqrt(len(files) or 1)
            # A file that is only named in passing is a hint.
            strength *= 1 if pointer.line or self.question.is_lone else 0.35
            for file in files:
                self.pointed[file].append((pointer, strength))
            followed += bool(files)


def _exact(question: Question) -> list[str]:
    return [*(name.text for name in question.names if name.is_sure), *question.quotes]


def _of_word(word: str) -> Spellings:
    return frozenset().union(*(_of_text(piece) for form in (word, *abbreviations(word)) for piece in spellings(form)))


def _of_text(text: str) -> Spellings:
    # Python lowers a dotted capital I to two characters, which no engine matches with it.
    piece = max(text.lower().split("i\N{COMBINING DOT ABOVE}"), key=len)
    return frozenset([piece] if len(piece) >= _SHORTEST or not piece.isascii() else [])


def _rarity(holders: float, files: int) -> float:
    """BM25's, but flatter: the rarest word of a question is often just one that programmers do not use."""
    return math.pow(0.5 + math.log(1 + (max(files - holders, 0) + 0.5) / (holders + 0.5)), 0.7)
