"""The places that answer a question in plain words."""

import attrs

from codeintel.model.code import Located, Symbol
from codeintel.model.results import Results


@attrs.frozen
class Finding(Located):
    """Some lines that may answer a question."""

    line: int
    end_line: int
    symbol: Symbol | None
    """The definition that the lines are, or are in."""
    reason: str
    confidence: float
    """The chance, from 0 to 1, that this is a right answer."""
    text: str
    """The line that says most about it."""
    text_line: int | None = attrs.field(default=None, kw_only=True)
    """That line's number. It may be in the comment above `line`."""


@attrs.frozen(repr=False)
class Findings(Results[Finding]):
    """Best first."""

    answer: str | None = attrs.field(default=None, kw_only=True)
    """A few sentences with citations, if a model was asked to write them."""
