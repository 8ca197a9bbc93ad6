"""Every GraphQL document that is sent, how several questions become one request, and how its reply is taken apart."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import attrs

from codeintel.backends.sourcegraph.shapes import ANSWER
from codeintel.backends.sourcegraph.wire import Data, check, understanding
from codeintel.model.errors import Error, NotFound, Unavailable, Unsupported
from codeintel.transport.http import Reply
from codeintel.transport.shapes import Nullable, fitted
from codeintel.transport.unkept import Partial

Variables = Mapping[str, object]

_TYPES = {
    "first": "Int!",
    "line": "Int!",
    "character": "Int!",
    "follow": "Boolean",
    "after": "String",
    "since": "String",
    "base": "String",
    "text": "String",
    "under": "String",
    "names": "[String!]",
    "paths": "[String!]",
}
"""Any other variable is a `String!`."""


@attrs.frozen
class Question:
    """One field of the root, with all that is asked of it."""

    field: str
    older: Question | None = None
    """The same, for a server whose schema refuses this one."""


class NotInSchema(Unsupported):
    pass


def _of_repo(fields: str) -> Question:
    return Question(f"repository(name: $repo) {{ name {fields} }}")


def _of_commit(fields: str, others: str = "") -> Question:
    return _of_repo(f"commit(rev: $rev) {{ oid {fields} }} {others}")


def _resumed(fields: str) -> Question:
    """A log from a date or a cursor. In 7.6, `after` went from the one to the other; each schema refuses one form."""
    new, old = (
        _of_commit(f"ancestors({_OF_LOG}, {names}) {{ {fields} }}")
        for names in ("afterDate: $since, after: $after", "after: $since, afterCursor: $after")
    )
    return Question(new.field, old)


_SIGNED = "oid message author { date person { name email } }"
_TOUCHED = "parents { oid } diff(base: $base) { fileDiffs { nodes { oldPath newPath } } }"
_OF_LOG = "first: $first, path: $under, follow: $follow, query: $text"
_ANCESTORS = f"ancestors({_OF_LOG})"
_TEXT = "path(path: $path) { __typename ... on GitBlob { content binary } }"
_ENTRY = "{ path isDirectory submodule { commit } }"
_PAGE = "pageInfo { hasNextPage endCursor }"
_REF = "nodes { abbrevName target { oid } }"
_RANGE = "range { start { line character } end { line character } }"
_PLACES = f"nodes {{ resource {{ path repository {{ name }} commit {{ oid }} }} {_RANGE} }} {_PAGE}"

SITE = Question("site { productVersion }")
USER = Question("currentUser { username }")
REPOS = Question(
    f"repositories(first: $first, after: $after, query: $text, names: $names) {{ nodes {{ name }} {_PAGE} }}"
)
SIZES = Question(
    "search(query: $query, version: V3, patternType: standard) { results { limitHit "
    "results { ... on FileMatch { repository { name } file { path byteSize binary } } } } }"
)
REFS = _of_repo(f"branches {{ {_REF} }} tags {{ {_REF} }}")
KIND = _of_commit("path(path: $path) { __typename }")
TEXT = _of_commit(_TEXT)
ENTRIES = _of_commit(f"path(path: $path) {{ __typename ... on GitTree {{ entries {_ENTRY} }} }}")
FILES = _of_commit(f"path(path: $path) {{ __typename ... on GitTree {{ entries(recursive: true) {_ENTRY} }} }}")
LOG = _of_commit(f"{_ANCESTORS} {{ nodes {{ {_SIGNED} }} }}")
LOG_SINCE = _resumed(f"nodes {{ {_SIGNED} }}")
WHOLE_LOG = _of_commit(f"{_ANCESTORS} {{ nodes {{ {_SIGNED} {_TOUCHED} }} }}")
TOUCHED = _of_commit(f"{_SIGNED} {_TOUCHED}")
SIGNED = _of_commit(_SIGNED)
STEPS = _resumed(f"nodes {{ oid parents {{ oid }} }} {_PAGE}")
VERSIONS = _of_commit(f"{_ANCESTORS} {{ nodes {{ oid {_TEXT} }} }}")
IDS = _of_commit(f"{_ANCESTORS} {{ nodes {{ oid }} }}")
AHEAD = _of_commit(
    "",
    "base: commit(rev: $old) { oid } ahead: comparison(base: $old, head: $rev, fetchMissing: false) "
    f"{{ commits(first: $first) {{ nodes {{ {_SIGNED} parents {{ oid committer {{ date }} }} }} }} }}",
)
PATCH = _of_commit(f"{_SIGNED} parents {{ oid }} diff(base: $base) {{ fileDiffs(paths: $paths) {{ rawDiff }} }}")
COMPARISON = _of_commit(
    "",
    "base: commit(rev: $old) { oid } "
    "ahead: comparison(base: $old, head: $rev, fetchMissing: false) { fileDiffs(paths: $paths) { rawDiff } } "
    "behind: comparison(base: $rev, head: $old, fetchMissing: false) { commits(first: 1) { nodes { oid } } }",
)
# Asked for each run's commit, the server would run git for each; the file's log has nearly all of them.
BLAME = _of_commit(
    "blob(path: $path) { blame(startLine: 1, endLine: 100000000) { startLine endLine rev } } "
    f"{_ANCESTORS} {{ nodes {{ {_SIGNED} }} }}"
)
DEFINITIONS = _of_commit(
    f"blob(path: $path) {{ lsif {{ found: definitions(line: $line, character: $character) {{ {_PLACES} }} }} }}"
)
REFERENCES = _of_commit(
    "blob(path: $path) { lsif { found: references(line: $line, character: $character, first: $first, after: $after) "
    f"{{ {_PLACES} }} }} }}"
)


def request(question: Question, rows: Sequence[Variables]) -> Data:
    """The question, once for each row. A variable that is null is left out."""
    names = sorted(set(re.findall(r"\$(\w+)", question.field)))
    declared = ", ".join(f"${name}{n}: {_TYPES.get(name, 'String!')}" for n in range(len(rows)) for name in names)
    fields = (f"a{n}: " + re.sub(r"\$\w+", rf"\g<0>{n}", question.field) for n in range(len(rows)))
    given = {f"{name}{n}": row.get(name) for n, row in enumerate(rows) for name in names}
    return {
        "query": f"query{f'({declared})' if declared else ''} {{ {' '.join(fields)} }}",
        "variables": {name: value for name, value in given.items() if value is not None},
    }


@attrs.frozen
class Answers:
    """Reads the reply to a `request`."""

    question: Question
    rows: int

    def __call__(self, reply: Reply) -> list[Data | Error | None]:
        """For each row: its data, None if the server has no such thing, or what went wrong with it."""
        # A question that costs too much is refused with a 400, and its reason.
        is_refusal = (reply.status, reply.media_type) == (400, "application/json")
        check(attrs.evolve(reply, status=200) if is_refusal else reply, "application/json")
        with understanding(reply.url):
            body = fitted(json.loads(reply.body), {"errors": Nullable([{"message": str, "path": Nullable(list)}])})
            data, errors = body.get("data"), body.get("errors") or []
            if not data or not all(error.get("path") for error in errors):
                raise _error(errors[0])
            failed = {error["path"][0]: _error(error) for error in reversed(errors)}
            found = [failed.get(f"a{n}") or self._checked(data[f"a{n}"]) for n in range(self.rows)]
        if failed:
            raise Partial(found)
        return found

    def _checked(self, answer: Data | None) -> Data | None:
        [(name, fields)] = _selection(self.question.field).items()
        _check_fields(fitted(answer, Nullable(ANSWER) if name in ("repository", "currentUser") else ANSWER), fields)
        return answer


@cache
def _selection(text: str) -> Data:
    """The tree of fields that a question asks for, under their aliases. `on Type` holds a fragment's."""
    stack: list[Data] = [{}]
    for token in re.findall(r"\bon \w+|\w+|[{}]", re.sub(r"\(.*?\)|: \w+", "", text)):
        if token == "{":
            stack.append(next(reversed(stack[-1].values())))
        elif token == "}":
            stack.pop()
        else:
            stack[-1][token] = {}
    return stack[0]


def _check_fields(node: Any, fields: Data) -> None:
    """A KeyError if one is missing. GraphQL sends all that was asked for, if only as a null."""
    if isinstance(node, list):
        for item in node:
            _check_fields(item, fields)
    elif node is not None:
        for name, inner in fields.items():
            if not name.startswith("on "):
                _check_fields(node[name], inner)
            elif node.get("__typename") in (None, name.removeprefix("on ")):
                _check_fields(node, inner)


def _error(error: Data) -> Error:
    message = error["message"]
    if re.search("Cannot query field|Unknown argument", message):
        return NotInSchema(f"This Sourcegraph cannot answer that: {message}")
    if "Complexity" in str(error.get("extensions")):
        return Unsupported(f"This Sourcegraph cannot answer that: {message}")
    if "repository does not exist" in message:
        return Unavailable(f"Sourcegraph has not cloned a repository yet ({message}).")
    # rev-parse also fails when git cannot be reached, and then git has said nothing.
    is_unknown = re.search(r'revision not found|got bad commit|git rev-parse .*\(stderr: "[^"]', message)
    return (NotFound if is_unknown else Unavailable)(f"Sourcegraph says: {message}")
