"""Zoekt's query language. Every value in it is a regex, even in quotes, so text is escaped twice."""

import re
from collections.abc import Iterable, Sequence

from codeintel.model.text import encode_path
from codeintel.query import re2
from codeintel.query.languages import LANGUAGES, endings_of
from codeintel.query.regexes import escape
from codeintel.query.scope import Scope, is_under

PLACEHOLDER = r"NOT-INDEXED: ([ -~]+)"
"""The whole text of a file that the indexer skipped."""


def atom(field: str, value: str) -> str:
    quoted = re.sub(r'[\\"]', r"\\\g<0>", value)
    return f'{field}:"{quoted}"'


def cased(field: str, regex: str, *, sensitive: bool = True) -> str:
    """Left to itself, Zoekt decides by whether there is a capital."""
    return f"( case:{'yes' if sensitive else 'no'} {atom(field, regex)} )"


def all_of(*clauses: str | None) -> str | None:
    """None is the clause that every file meets."""
    return _joined(" ", [clause for clause in clauses if clause])


def any_of(clauses: Iterable[str | None]) -> str | None:
    every = list(dict.fromkeys(clauses))
    return None if None in every else _joined(" or ", [*filter(None, every)])


def _joined(word: str, clauses: Sequence[str]) -> str | None:
    # With no spaces inside them, brackets are read as part of a regex.
    return f"( {word.join(clauses)} )" if len(clauses) > 1 else next(iter(clauses), None)


def query(repo: str | None, clause: str | None, *, lines: bool = False) -> str:
    """`type:filename` spares us the lines, and makes each file count as one match."""
    matching = clause if lines or not clause else f"( type:filename {clause} )"
    return " ".join(filter(None, [atom("repo", "^") if repo is None else in_repo(repo), matching]))


def in_repo(name: str) -> str:
    return atom("repo", f"^{escape(name)}$")


def on_branch(name: str | None) -> str | None:
    """It also selects any branch whose name holds this one's."""
    return atom("branch", name) if name else None


def at_paths(paths: Iterable[str]) -> str:
    return cased("file", rf"\A(?:{'|'.join(map(_path, paths))})\z")


def within(scope: Scope, clause: str | None) -> str | None:
    """Those files of a clause that may be in the scope's path and languages."""
    return all_of(in_path(scope), _in_languages(scope.languages), clause)


def in_path(scope: Scope) -> str | None:
    """For every reading of a path, before it is known which repositories there are."""
    parts = scope.path.split("/")
    starts = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)] if scope.repo is None else [scope.repo]
    inside = (
        all_of(in_repo(repo), under(scope.path[len(repo) + 1 :])) for repo in starts if is_under(scope.path, repo)
    )
    return any_of([under(scope.path), *inside])


def under(path: str) -> str | None:
    return cased("file", rf"\A{_path(path)}(?:/|\z)") if path else None


def _path(path: str) -> str:
    return escape(encode_path(path).decode(errors="replace")).replace("\ufffd", re2.STRAY_BYTES)


def path_holding(letters: str) -> str | None:
    return cased("file", _path(letters), sensitive=False) if letters else None


def _in_languages(languages: tuple[str, ...]) -> str | None:
    """Not `lang:`, which goes by a file's text as well as its name."""
    endings = "|".join(map(escape, sorted(endings_of(languages))))
    return cased("file", rf"(?:{endings})\z", sensitive=False) if languages else None


def skipped() -> str | None:
    """Files whose text is not in the index. Zoekt takes UTF-16 for binary, so there a name has to tell."""
    may_be_text = any_of([f"-{cased('content', 'binary')}", _in_languages(LANGUAGES)])
    return all_of(cased("content", rf"\A{PLACEHOLDER}\z"), may_be_text)
