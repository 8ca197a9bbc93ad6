"""Definitions and references from an index that a compiler made, where one was uploaded."""

import re
from collections import defaultdict

import attrs

from codeintel.backends.protocols import Document
from codeintel.backends.sourcegraph import graphql
from codeintel.backends.sourcegraph.files import Files
from codeintel.backends.sourcegraph.wire import Data
from codeintel.model.code import Certainty, File, Hit
from codeintel.model.errors import Error, NotFound, Unsupported
from codeintel.model.results import GapKind, Results
from codeintel.model.text import make_hit

MOST_PLACES = 2000
_AT_ONCE = 500
_ADVICE = "`definitions` and `references` need none."


async def locations(
    files: Files, file: File, line: int, name: str, *, references: bool, if_alone: bool = False
) -> Results[Hit]:
    """For the first such name on the line; with `if_alone`, for the only one."""
    server = files.server
    [document] = server.across(await files.read([file]))
    text = document.lines[line - 1] if 0 < line <= len(document.lines) else ""
    words = list(re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text))
    if if_alone and len(words) != 1:
        raise Unsupported(f"Line {line} of {file.path} does not tell which {name!r} is defined there.")
    if not words:
        raise NotFound(f"Line {line} of {file.path} does not hold the name {name!r}.")
    asked: Data = {"repo": file.repo, "rev": file.rev or "HEAD", "path": file.path, "first": _AT_ONCE}
    asked |= {"line": line - 1, "character": len(text[: words[0].start()].encode("utf-16-le")) // 2}
    question = graphql.REFERENCES if references else graphql.DEFINITIONS
    nodes: list[Data] = []
    while True:
        try:
            commit = (await server.ask_repo(question, **asked))["commit"]
        except Unsupported as error:
            raise Unsupported(f"{server.name} has no precise navigation; {_ADVICE}") from error
        if not (commit["blob"] and commit["blob"]["lsif"]):
            raise Unsupported(f"No precise index covers {file.path}; {_ADVICE}")
        page = commit["blob"]["lsif"]["found"]
        nodes += page["nodes"]
        more = page["pageInfo"]["hasNextPage"]
        if not (more and references and page["nodes"]) or len(nodes) >= MOST_PLACES:
            break
        asked["after"] = page["pageInfo"]["endCursor"]
    ranges: dict[File, list[Data]] = defaultdict(list)
    for node in nodes:
        place = node["resource"]
        repo, oid = place["repository"]["name"], place["commit"]["oid"]
        rev = file.rev if (repo, oid) == (file.repo, commit["oid"]) else oid
        ranges[server.root(repo, rev).file(place["path"])] += filter(None, [node["range"]])
    gaps = [server.gap(GapKind.LIMIT, f"Only the first {len(nodes):,} places were taken.")] * more
    hits: list[Hit] = []
    for (where, held), read in zip(ranges.items(), await files.read(list(ranges)), strict=True):
        if isinstance(read, Error):
            gaps.append(server.gap(GapKind.SKIPPED, f"The places in {where.path} were left out: {read}"))
        else:
            hits += _hits(read, held)
    return Results.whole(sorted(hits, key=lambda hit: (hit.repo, hit.path, hit.line)), gaps)


def _hits(document: Document, ranges: list[Data]) -> list[Hit]:
    """The server counts lines from 0, and columns in UTF-16 units."""
    spans: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for start, end in ((each["start"], each["end"]) for each in ranges if each["start"]["line"] < len(document.lines)):
        units = document.lines[start["line"]].encode("utf-16-le")
        stop = end["character"] if end["line"] == start["line"] else len(units)
        first, last = (len(units[: 2 * column].decode("utf-16-le", "ignore")) for column in (start["character"], stop))
        spans[start["line"]].add((first, last))
    hits = (make_hit(document.file, n + 1, document.lines[n], sorted(held)) for n, held in spans.items())
    return [attrs.evolve(hit, certainty=Certainty.PRECISE) for hit in hits]
