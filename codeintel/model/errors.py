"""Everything that codeintel raises on purpose.

Error
├── QueryError    the question is malformed
├── NotFound      it names something that is not there
├── Ambiguous     it names several things
├── AuthError     the source refused the credentials
├── Unavailable   the source, or a program it needs, did not answer
├── Unsupported   the source cannot answer this kind of question
└── ConfigError   the source is described wrongly
"""

from collections.abc import Iterable
lazy from difflib import get_close_matches


class Error(Exception):
    """The base of every codeintel error."""


class QueryError(Error):
    """A pattern, date, range, path or option is malformed."""


class NotFound(Error):
    """A file, name, revision or repository does not exist."""


class Ambiguous(Error):
    """Several things fit. Each of `candidates` is accepted in place of what was asked."""

    def __init__(self, message: str, candidates: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)

    def __str__(self) -> str:
        return f"{self.args[0]} Choose one of: {some(self.candidates, 10)}"


class AuthError(Error):
    """The source refused the credentials."""


class Unavailable(Error):
    """The source, or a program that it needs, did not answer."""


class Unfound(NotFound, Unavailable):
    """Nothing that answered has it, and something did not answer."""


class Unsupported(Error):
    """The source cannot answer this kind of question."""


class TooLarge(Unsupported):
    """A reply is over its limit. Unlike what a source never has, that must not be left out in silence."""


class ConfigError(Error):
    """A source is described wrongly."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, naming what `word` may have meant; or nothing."""
    spellings = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold(), spellings)
    return f" Did you mean {' or '.join(spellings[name] for name in near)}?" if near else ""


def some(names: Iterable[str], most: int = 3) -> str:
    """The first few names, and a count of the rest."""
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
