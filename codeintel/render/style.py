"""How text is laid out and coloured."""

import re
from collections.abc import Iterable

import attrs

from codeintel.model.code import Located, Span

_CODES = {
    "path": "35",
    "line": "32",
    "match": "1;31",
    "name": "1",
    "faint": "2",
    "commit": "33",
    "added": "32",
    "removed": "31",
    "hunk": "36",
}
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""With those that reorder a line, so that code would read otherwise than it runs."""


@attrs.frozen
class Style:
    terminal: bool = False
    """Group lines under their file's name, and show control characters harmlessly."""
    color: bool = False
    repos: bool = False
    """Start each path with its repository's name, as is needed where a source has several."""
    guesses: bool = False
    """List the edges that match by name only, instead of counting them."""
    verbose: bool = False
    """In compact text, add what is left out to save tokens."""
    origins: bool = False
    """Start each path with its source's name and its repository's, as is needed where there are several sources."""

    def text(self, text: str) -> str:
        """Text from a repository, which must not be able to drive a terminal."""
        return _escaped(text) if self.terminal or self.color else text

    def paint(self, role: str, text: str) -> str:
        return f"\x1b[{_CODES[role]}m{self.text(text)}\x1b[0m" if self.color and text else self.text(text)

    @property
    def bare(self) -> Style:
        """For a value whose repository has just been named."""
        return attrs.evolve(self, repos=False, origins=False)

    def prefix(self, origin: str, repo: str) -> str:
        """A source that is named for its only repository is not written twice."""
        return f"{origin}/{repo}" if self.origins and origin != repo else repo * (self.repos or self.origins)

    def path(self, value: Located) -> str:
        return self.paint("path", _escaped("/".join(filter(None, (self.prefix(*value.home), value.path)))))

    def place(self, value: Located, lines: object) -> str:
        return f"{self.path(value)}:{self.paint('line', str(lines))}"

    def marked(self, text: str, spans: Iterable[Span]) -> str:
        if not self.color:
            return self.text(text)
        pieces, at = [], 0
        for span in spans:
            pieces += [self.text(text[at : span.start]), self.paint("match", text[span.start : span.end])]
            at = span.end
        return "".join(pieces) + self.text(text[at:])


def _escaped(text: str) -> str:
    return _CONTROLS.sub(lambda control: f"\\x{n:02x}" if (n := ord(control[0])) < 256 else f"\\u{n:04x}", text)


def extent(start: int, end: int) -> str:
    return str(start) if start == end else f"{start}-{end}"
