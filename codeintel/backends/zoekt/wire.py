"""Requests and replies of the JSON API, as values. No I/O."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from http import HTTPStatus
from typing import Any

import attrs

from codeintel.backends.zoekt.clauses import PLACEHOLDER
from codeintel.model.errors import AuthError, ConfigError, QueryError, Unavailable
from codeintel.model.text import decode_path
from codeintel.transport.http import SIGN_IN_ADVICE, Reply
from codeintel.transport.shapes import Nullable, Shape, fitted

_NO_API = "Start zoekt-webserver with -rpc, and give the URL of its home page."
_PLACEHOLDER = re.compile(PLACEHOLDER.encode())
# Go writes an empty list as null.
_LINE: Shape = {
    "FileName": bool,
    "LineNumber": int,
    "Line": Nullable(str),
    "LineFragments": [{"LineOffset": int, "MatchLength": int}],
}
_FILE: Shape = {
    "Repository": str,
    "FileName": str,
    "Branches": Nullable([str]),
    "Content": Nullable(str),
    "LineMatches": Nullable([_LINE]),
}
_ABOUT: Shape = {"Name": str, "URL": str, "FileURLTemplate": str, "Branches": Nullable([{"Name": str, "Version": str}])}
_REPLY: Shape = {
    "Result": {
        "Files": Nullable([_FILE]),
        "MatchCount": int,
        "FilesSkipped": int,
        "ShardsSkipped": int,
        "Crashes": int,
    },
    "List": {"Repos": Nullable([{"Repository": _ABOUT, "Stats": {"Documents": int}}]), "Crashes": int},
}


@attrs.frozen
class Search:
    query: str
    most: int
    """How many matches are wanted: files, or lines if the query gives them."""
    whole: bool = False
    """Whether to send each file's text."""

    def body(self, seconds: float) -> object:
        """Zoekt stops at its limits with no sign, so they are one higher than ours, and the count tells."""
        limits = dict.fromkeys(("ShardMaxMatchCount", "TotalMaxMatchCount"), self.most + 1)
        options = {"MaxDocDisplayCount": self.most, "MaxWallTime": int(seconds * 1e9), "Whole": self.whole}
        return {"Q": self.query, "Opts": limits | options}


@attrs.frozen
class Line:
    number: int
    data: bytes
    marks: tuple[tuple[int, int], ...]
    """In bytes."""


@attrs.frozen
class Row:
    """One version of a file."""

    repo: str
    path: str
    branches: tuple[str, ...]
    data: bytes = attrs.field(repr=False)
    """Empty unless it was asked for."""
    lines: tuple[Line, ...] = attrs.field(repr=False)

    @property
    def skipped_since(self) -> str | None:
        """Why the indexer left its text out, if it did."""
        found = _PLACEHOLDER.fullmatch(self.lines[0].data if self.lines and self.lines[0].number == 1 else self.data)
        return found[1].decode() if found else None


@attrs.frozen
class Found:
    rows: tuple[Row, ...]
    matches: int
    stopped: bool
    """Whether it left files unexamined, for a limit or for lack of time."""
    crashed: bool
    """Whether a shard failed, or is not loaded yet."""


@attrs.frozen
class Repository:
    name: str
    url: str | None
    template: str
    """Of a file's URL."""
    branches: Mapping[str, str]
    """Each one's commit, with the default first. A plain folder has none."""
    files: int
    indexed: datetime


@attrs.frozen
class Catalog:
    repos: Mapping[str, Repository]
    """Sorted."""
    crashed: bool


def found(reply: Reply) -> Found:
    with _opened(reply) as data:
        result = data["Result"]
        stopped = bool(result["FilesSkipped"] or result["ShardsSkipped"])
        return Found(tuple(map(_row, result["Files"] or ())), result["MatchCount"], stopped, bool(result["Crashes"]))


def _row(file: Any) -> Row:
    # A match in the path is dressed as a line.
    lines = (_line(match) for match in file.get("LineMatches") or () if not match["FileName"])
    return Row(
        file["Repository"],
        decode_path(file["FileName"].encode()),
        tuple(file.get("Branches") or ()),
        b64decode(file.get("Content") or ""),
        tuple(sorted(lines, key=lambda line: line.number)),
    )


def _line(match: Any) -> Line:
    marks = ((part["LineOffset"], part["LineOffset"] + part["MatchLength"]) for part in match["LineFragments"])
    return Line(match["LineNumber"], b64decode(match["Line"] or ""), tuple(marks))


def catalog(reply: Reply) -> Catalog:
    with _opened(reply) as data:
        repos = sorted(map(_repository, data["List"]["Repos"] or ()), key=lambda repo: repo.name)
        return Catalog({repo.name: repo for repo in repos}, bool(data["List"]["Crashes"]))


def _repository(entry: Any) -> Repository:
    about = entry["Repository"]
    # In a query, HEAD always means the first branch, so one of that name further on cannot be asked for.
    branches = {b["Name"]: b["Version"] for i, b in enumerate(about["Branches"] or ()) if not i or b["Name"] != "HEAD"}
    indexed = datetime.fromisoformat(entry["IndexMetadata"]["IndexTime"])
    files = entry["Stats"]["Documents"]
    return Repository(about["Name"], about["URL"] or None, about["FileURLTemplate"], branches, files, indexed)


@contextmanager
def _opened(reply: Reply) -> Iterator[Any]:
    """A reply's JSON. Whatever is not Zoekt's own raises, in here or in the block."""
    if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise AuthError(f"{reply.url} refused us (HTTP {reply.status}). {SIGN_IN_ADVICE}")
    is_page = reply.status == HTTPStatus.OK and reply.media_type == "text/html"
    if reply.status == HTTPStatus.NOT_FOUND or (is_page and b"<title>Zoekt" in reply.body):
        raise ConfigError(f"There is no JSON API at {reply.url}. {_NO_API}")
    if is_page:
        raise AuthError(f"{reply.url} gave a page that is not Zoekt's: most likely a sign-in page. {SIGN_IN_ADVICE}")
    try:
        data = fitted(json.loads(reply.body), _REPLY)
        if reply.status == HTTPStatus.BAD_REQUEST:
            raise QueryError(f"Zoekt refused the query: {data['Error'][:300]}")
        if reply.status != HTTPStatus.OK:
            raise Unavailable(f"{reply.url} failed (HTTP {reply.status}): {data['Error'][:300]}")
        yield data
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unavailable(f"{reply.url} gave a reply that is cut or not Zoekt's (HTTP {reply.status}).") from error
