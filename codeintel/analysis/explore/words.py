"""Words, as they are spelled in a question and in code."""

import re
import threading
from functools import lru_cache

import Stemmer  # type: ignore[import-not-found]

_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_IDENTIFIER = re.compile(r"\w+")
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()

FILLERS = frozenset(
    """a about above actually after again against all along also am an and another any anything anywhere are around as
    at be because been being below between both but by can cannot code codebase could defined did do does doesn doing
    don done during each eg either else etc every for from further gets getting had happen happens has have having he
    her here him his how i ie if implement implementation implementations implemented implementing implements in inside
    instead into is isn it its itself just let like live lives located logic look looking made many may me might more
    most much must my no nor not of off on once one ones only onto or other others our out over own per please
    responsible same shall she should so some someone something somewhere such tell than that the their them themselves
    then there these they thing things this those through to too under until up upon us use used uses using various
    very via want was way ways we were what whatever when whenever where whether which while who whom whose why will
    with within without work works would yet you your""".split()  # noqa: SIM905
)
"""They say nothing of what is sought, unless they are part of a name."""


def identifiers(text: str) -> list[str]:
    return _IDENTIFIER.findall(text)


def split(text: str) -> list[str]:
    """`parseHTTPHeader2` is parse, http, header and 2."""
    return [word.lower() for word in _WORD.findall(text)]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """What a word's forms have in common. In code a parser is what parses, so the doer is one of them."""
    with _stemming:
        root: str = _stemmer.stemWord(word.replace("isation", "ization"))
    return re.sub(r"(?<=\w\w([gnpt]))\1er$|(?<=\w{4})(?:er|or|e)$", "", root)


def spellings(word: str) -> frozenset[str]:
    """The fewest pieces of text, one of which is in each usual form of a word."""
    root = stem(word)
    forms = {word, root, re.sub(r"i$", "y", root), re.sub(r"e$", "ing", root)}
    return frozenset(form for form in forms if not any(other != form and other in form for other in forms))
