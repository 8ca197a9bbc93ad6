"""A pattern as a clause that cannot miss: it names every file that may match, and the matcher has the last word."""

import attrs

from codeintel.backends.zoekt.clauses import any_of, cased
from codeintel.query import re2
from codeintel.query.pattern import Pattern
from codeintel.query.regexes import Group

_UNEVEN = "ßåṡβεθικμπρσφω"
"""Letters with a form that neither `upper` nor `lower` leads to, such as the ohm sign or a final sigma."""


def candidates(pattern: Pattern) -> str | None:
    """None if any file may match. Each branch is a clause, since the index alone answers one that is a literal."""

    def clause(branch: Pattern) -> str | None:
        sensitive = re2.keeps_case(branch)
        source = re2.widened(branch, sensitive=sensitive, folds=_folds)
        return source and cased("content", source, sensitive=sensitive)

    regexes = (attrs.evolve(pattern.regex, tree=Group((nodes,))) for nodes in re2.branches_of(pattern))
    return any_of(clause(attrs.evolve(pattern, regex=regex)) for regex in regexes)


def _folds(letter: str) -> bool:
    """Where case is ignored, Zoekt expects a literal's letters to have one small form, and of the same size."""
    sizes = {len(form.encode()) for form in (letter, letter.lower(), letter.upper())}
    return len(sizes) == 1 and letter.lower() not in _UNEVEN and letter.upper().lower() not in _UNEVEN
