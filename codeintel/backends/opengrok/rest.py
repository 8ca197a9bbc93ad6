"""Replies of the REST API, read into values."""

import html
import json
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import wraps
from http import HTTPStatus
from typing import Any

from codeintel.backends.opengrok.wire import Annotations, Line, Log, Logged, Row, Rows, check_status, not_opengrok
from codeintel.model.errors import Unavailable
from codeintel.model.reports import Term
from codeintel.transport.http import Reply
from codeintel.transport.shapes import Nullable, Shape, fitted

_EPOCH = datetime.fromtimestamp(0, UTC)
_MANY_FILES = 100
_FEW_MATCHES = 10
"""Where more files match than _MANY_FILES, older servers give only this many matches in each, with no sign."""
_LOGGED: Shape = {
    "revision": str,
    "date": int,
    "files": [str],
    **dict.fromkeys(["author", "message", "tags"], Nullable(str)),
}


def _from_json[T](shape: Shape) -> Callable[[Callable[[Any], T]], Callable[[Reply], T]]:
    def wrap(read: Callable[[Any], T]) -> Callable[[Reply], T]:
        @wraps(read)
        def checked(reply: Reply) -> T:
            data = text(reply)
            try:
                return read(fitted(None if reply.status == HTTPStatus.NO_CONTENT else json.loads(data), shape))
            except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
                raise Unavailable(f"{reply.url} gave JSON that is cut short, or is not OpenGrok's.") from error

        return checked

    return wrap


def text(reply: Reply) -> str:
    check_status(reply)
    if reply.body and reply.media_type not in ("application/json", "text/plain"):
        raise not_opengrok(reply)
    return reply.body.decode(errors="replace")


@_from_json({"resultCount": int, "results": dict})
def rows(data: Any) -> Rows:
    total, files = data["resultCount"], data["results"]
    fitted([*files.values()], [[{"line": str, "lineNumber": str}]])
    # A line that starts with <html> is a definition that the scan did not reach.
    scanned = {path: [e["line"] for e in found if not e["line"].startswith("<html>")] for path, found in files.items()}
    is_capped = total > _MANY_FILES and all(len(lines) <= _FEW_MATCHES for lines in scanned.values())

    def row(path: str) -> Row:
        lines = [_line(entry) for entry in files[path] if (entry["line"], entry["lineNumber"]) != ("...", "")]
        is_full = is_capped and "".join(scanned[path]).count("<b>") >= _FEW_MATCHES
        return Row(path, tuple(lines), is_full or len(scanned[path]) < len(files[path]))

    return Rows(total, tuple(map(row, files)))


def _line(entry: Any) -> Line:
    pieces = re.split(r"</?b>", entry["line"].removeprefix("<html>").removesuffix("\r"))
    return Line.of(entry["lineNumber"], ((html.unescape(piece), bool(i % 2)) for i, piece in enumerate(pieces)))


@_from_json(Nullable({"total": int, "entries": [_LOGGED]}))
def log(data: Any) -> Log | None:
    def logged(entry: Any) -> Logged:
        date = _EPOCH + timedelta(milliseconds=entry["date"])
        author, message, tags = (entry[key] or "" for key in ("author", "message", "tags"))
        return Logged(entry["revision"], author, date, message, tuple(entry["files"]), tags)

    return None if data is None else Log(data["total"], tuple(map(logged, data["entries"])))


@_from_json([{"revision": str}])
def annotations(data: Any) -> Annotations:
    return Annotations(tuple(line["revision"] for line in data))


@_from_json([Nullable({"path": str, "isDirectory": bool})])
def folder(data: Any) -> tuple[str, ...]:
    """Paths; a folder's ends in a slash. A symlink that the server will not follow comes as null."""
    return tuple(entry["path"] + "/" * entry["isDirectory"] for entry in data if entry is not None)


@_from_json([str])
def names(data: Any) -> tuple[str, ...]:
    return tuple(sorted(data))


@_from_json(str)
def moment(data: Any) -> datetime:
    return datetime.fromisoformat(data).astimezone(UTC)


@_from_json({"suggestions": [{"phrase": str, "score": int, "projects": [str]}], "partialResult": bool})
def suggestions(data: Any) -> tuple[tuple[Term, ...], bool]:
    """The terms, and whether the server ran out of time."""
    terms = (Term(each["phrase"], each["score"], tuple(sorted(each["projects"]))) for each in data["suggestions"])
    return tuple(terms), data["partialResult"]


@_from_json([dict])
def counts(data: Any) -> tuple[tuple[str, int], ...]:
    return tuple((term, fitted(count, int)) for pair in data for term, count in pair.items())
