"""Which commits a question about history wants."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Self

import attrs

from codeintel.model.errors import QueryError
from codeintel.model.history import Commit
from codeintel.query.pattern import check_text

Moment = str | datetime | date | timedelta

_UNITS = {
    "s|secs?|seconds?": timedelta(seconds=1),
    "mins?|minutes?": timedelta(minutes=1),
    "h|hours?": timedelta(hours=1),
    "d|days?": timedelta(days=1),
    "w|weeks?": timedelta(weeks=1),
    "mo|months?": timedelta(days=30),
    "y|years?": timedelta(days=365),
}
_DAYS = ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


@attrs.frozen
class CommitFilter:
    """Text is literal and matches in any letter case. Dates are authors' dates, and both ends count."""

    message: str | None = None
    author: str | None = None
    changed: str | None = None
    since: datetime | None = None
    until: datetime | None = None

    @classmethod
    def of(
        cls,
        message: str | None = None,
        author: str | None = None,
        changed: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
    ) -> Self:
        for name, text in {"message": message, "author": author, "changed": changed}.items():
            if text is not None:
                check_text(text, f"The {name} filter")
        if changed and "\n" in changed:
            raise QueryError("The changed filter matches within one line, but holds a line break.")
        first = None if since is None else _moment(since, time.min)
        last = None if until is None else _moment(until, time.max)
        if first and last and first > last:
            raise QueryError(f"since ({first:%Y-%m-%d %H:%M}) is after until ({last:%Y-%m-%d %H:%M}).")
        return cls(message, author, changed, first, last)

    def admits(self, commit: Commit) -> bool:
        """Checks all but `changed`, for which a backend needs the diffs."""
        return (
            (not self.message or self.message.casefold() in commit.message.casefold())
            and (not self.author or self.author.casefold() in f"{commit.author} <{commit.email}>".casefold())
            and (not self.since or commit.date >= self.since)
            and (not self.until or commit.date <= self.until)
        )


def _moment(given: Moment, time_of_day: time) -> datetime:
    """An aware time. A bare day takes `time_of_day`, and no zone means the local one."""
    try:
        value = _read(given) if isinstance(given, str) else given
        if isinstance(value, timedelta):
            return datetime.now(UTC) - value
        moment = value if isinstance(value, datetime) else datetime.combine(value, time_of_day)
        moment.astimezone(UTC)  # A server is sent that, and it may lie past the year 9999.
        return moment if moment.tzinfo else moment.astimezone()
    except (OverflowError, ValueError, OSError) as error:
        raise QueryError(f"The date {given!r} is out of range.") from error


def _read(text: str) -> date | timedelta:
    word = text.strip().lower()
    if word in ("today", "yesterday"):
        return datetime.now().astimezone().date() - timedelta(days=word == "yesterday")
    for spelling, unit in _UNITS.items():
        if found := re.fullmatch(rf"(\d+)[ .]*(?:{spelling})(?:[ .]+ago)?", word):
            return int(found[1]) * unit
    for iso in (date.fromisoformat, datetime.fromisoformat):
        with suppress(ValueError):
            return iso(word.upper())
    for layout in _DAYS:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-/., ]+", " ", word), layout).astimezone().date()
    if re.fullmatch(r"\d\d?[-/.]\d\d?[-/.]\d+", word):
        raise QueryError(f"The date {text!r} could start with its day or its month: write it as 2024-03-05.")
    raise QueryError(f"Cannot read the date {text!r}: write 2024-03-05, 2024-03-05T14:30Z, 24h, 7d or 6mo.")


def for_git(since: datetime | None) -> datetime | None:
    """None if it is too early for git, which would give no commits and no error."""
    return since if since and since.year > 1973 else None
