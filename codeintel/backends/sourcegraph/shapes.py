"""The type of each field that we read. A new question's new fields belong here."""

from datetime import datetime

from codeintel.transport.shapes import Nullable, Shape

_POINT: Shape = {"line": int, "character": int, "column": int}
_RANGE: Shape = {"start": _POINT, "end": _POINT}
_PERSON: Shape = {"date": datetime.fromisoformat, "person": {"name": str, "email": str}}
_PAGE: Shape = {"hasNextPage": bool, "endCursor": Nullable(str)}
_FILE_DIFFS: Shape = {"rawDiff": str, "nodes": [{"oldPath": Nullable(str), "newPath": Nullable(str)}]}
_ENTRY: Shape = {"path": str, "isDirectory": bool, "submodule": Nullable(dict)}
_LOGGED: dict[str, Shape] = {
    "oid": str,
    "message": str,
    "author": _PERSON,
    "parents": [{"oid": str, "committer": Nullable(_PERSON)}],
    "diff": {"fileDiffs": _FILE_DIFFS},
    "path": Nullable({"__typename": str, "content": str, "binary": bool, "entries": [_ENTRY]}),
}
_PLACE: Shape = {
    "resource": {"path": str, "repository": {"name": str}, "commit": {"oid": str}},
    "range": Nullable(_RANGE),
}
_BLOB: Shape = {
    "blame": [{"startLine": int, "endLine": int, "rev": str}],
    "lsif": Nullable({"found": {"nodes": [_PLACE], "pageInfo": _PAGE}}),
}
_COMMIT: Shape = _LOGGED | {
    "blob": Nullable(_BLOB),
    "ancestors": {"nodes": [_LOGGED], "pageInfo": _PAGE},
}
_COMPARISON: Shape = {"fileDiffs": _FILE_DIFFS, "commits": {"nodes": [_LOGGED]}}
_REFS: Shape = {"nodes": [{"abbrevName": str, "target": {"oid": str}}]}
_SIZED: Shape = {"repository": {"name": str}, "file": {"path": str, "byteSize": int, "binary": bool}}

ANSWER: Shape = {
    "productVersion": str,
    "username": str,
    "nodes": [{"name": str}],
    "pageInfo": _PAGE,
    "results": {"limitHit": bool, "results": [_SIZED]},
    "name": str,
    "branches": _REFS,
    "tags": _REFS,
    "commit": Nullable(_COMMIT),
    "base": Nullable(_LOGGED),
    "ahead": _COMPARISON,
    "behind": _COMPARISON,
}
"""To any one GraphQL question."""

_MATCH: Shape = {
    **dict.fromkeys(["type", "repository", "path", "commit", "oid", "message", "authorName", "content"], str),
    **dict.fromkeys(["authorDate", "committerDate"], datetime.fromisoformat),
    "branches": Nullable([str]),
    "ranges": Nullable(list),
    "symbols": Nullable([{"line": int, "name": str}]),
    "chunkMatches": Nullable([{"content": str, "contentTruncated": bool, "contentStart": _POINT, "ranges": [_RANGE]}]),
}
_NOTE: Shape = {"reason": str, "title": str, "message": Nullable(str), "description": Nullable(str)}

EVENTS: dict[bytes, Shape] = {
    b"matches": [_MATCH],
    b"progress": {"matchCount": int, "durationMs": int, "skipped": Nullable([_NOTE])},
    b"alert": _NOTE,
    b"error": _NOTE,
    b"done": dict,
}
"""Of the search stream."""
