"""What a server says, in one shape whether it came as JSON or as a page. A path here starts at the server's root."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from http import HTTPStatus
from itertools import takewhile
from typing import Self

import attrs

from codeintel.model.errors import AuthError, NotFound, Unavailable
from codeintel.model.reports import Checkout
from codeintel.transport.http import SIGN_IN_ADVICE, Reply

PLAIN_REV = re.compile(r"[A-Za-z0-9:]+")


@attrs.frozen
class Home:
    version: str
    projects: tuple[str, ...]
    """Sorted. A server may have none, and is then one repository."""
    types: tuple[str, ...] = ()
    indexed: str = ""
    checkouts: tuple[Checkout, ...] = ()

    def is_before(self, *version: int) -> bool:
        """False if the version is unknown."""
        return bool(self._numbers) and self._numbers < version

    def keeps(self, rev: str) -> bool:
        """Whether a page gets a revision as it was sent (Laundromat.launderRevision in OpenGrok)."""
        kept = rev.replace(".", "") if self._numbers >= (1, 14, 17) else rev
        return self.is_before(1, 14, 2) or bool(PLAIN_REV.fullmatch(kept))

    @property
    def _numbers(self) -> tuple[int, ...]:
        return tuple(map(int, takewhile(str.isdecimal, re.split(r"[.-]", self.version))))


@attrs.frozen
class Line:
    """A hint at a line: its number may be off, and its text cut short or joined to the next."""

    number: int | None
    text: str
    marks: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, number: str, pieces: Iterable[tuple[str, bool]]) -> Self:
        """From runs of text, each marked or not."""
        text, marks = "", []
        for piece, marked in pieces:
            if marked:
                marks.append((len(text), len(text) + len(piece)))
            text += piece
        return cls(int(number) if number.isdecimal() else None, text, tuple(marks))

    @property
    def marked(self) -> list[str]:
        return [self.text[start:end] for start, end in self.marks]


@attrs.frozen
class Row:
    path: str
    lines: tuple[Line, ...]
    is_cut: bool
    """More lines may match than are given."""


@attrs.frozen
class Rows:
    total: int
    """Files, on all pages."""
    rows: tuple[Row, ...]
    is_floor: bool = False
    """The server may have stopped counting."""


@attrs.frozen
class Logged:
    id: str
    author: str
    """As `Name <address>`."""
    date: datetime
    message: str
    files: tuple[str, ...]
    """Empty in the history of a file."""
    tags: str
    is_dated_by_day: bool = False

    def dated(self, exact: Mapping[str, datetime]) -> Self:
        return attrs.evolve(self, date=exact[self.id], is_dated_by_day=False) if self.id in exact else self


@attrs.frozen
class Annotations:
    ids: tuple[str, ...]
    """The commit of each line."""
    dates: Mapping[str, datetime] = attrs.Factory(dict)
    """Exact dates, from a page; the history's page has only days."""


@attrs.frozen
class Log:
    total: int
    entries: tuple[Logged, ...]


class Failed(Unavailable):
    """The server answered with an error, which trying again will not mend."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def check_status(reply: Reply) -> None:
    if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise AuthError(f"{reply.url} refused us (HTTP {reply.status}). {SIGN_IN_ADVICE}")
    if reply.status == HTTPStatus.NOT_FOUND:
        raise NotFound(f"There is nothing at {reply.url} (HTTP 404).")
    if reply.status not in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
        raise Failed(f"{reply.url} failed (HTTP {reply.status}).", reply.status)


def not_opengrok(reply: Reply) -> AuthError:
    kind = reply.media_type or "a reply"
    return AuthError(f"{reply.url} gave {kind} that is not OpenGrok's: most likely a sign-in page. {SIGN_IN_ADVICE}")


def content(reply: Reply) -> bytes:
    """A file is always labelled as plain text or bytes, even if it is HTML."""
    check_status(reply)
    if reply.media_type not in ("text/plain", "application/octet-stream"):
        raise not_opengrok(reply)
    return reply.body
