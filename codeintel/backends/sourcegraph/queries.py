"""Search queries. A user's text is only ever inside a regex, with each mark spelled as a code."""

import re
from collections.abc import Iterable
from urllib.parse import quote_plus

import attrs

from codeintel.query import re2
from codeintel.query.languages import endings_of
from codeintel.query.pattern import Pattern
from codeintel.query.regexes import escape
from codeintel.query.scope import Scope

PLACEHOLDER = "NOT-INDEXED: "
"""The index holds this, and a reason, as the text of a file that it skipped."""
_LONGEST_PATTERN = 3500
"""Once encoded. The rest of a URL is for the filters."""
_LONGEST_PIECE = 40
_NO_TEXT = (
    r"\.(?:png|jpe?g|gif|ico|webp|bmp|tiff?|psd|pdf|zip|gz|tgz|bz2|xz|zst|7z|jar|whl|woff2?|[ot]tf|eot"
    r"|mp[34]|mov|webm|wav|ogg|mo|pyc|class|so|dll|exe|wasm)$"
)


@attrs.frozen
class Area:
    """Where one query looks: everywhere, or in a repository."""

    repo: str | None = None
    path: str = ""
    commit: str | None = None
    """An id; None for the default branch."""

    @property
    def filters(self) -> str:
        return joined(
            "fork:yes archived:yes",
            self.repo and field("repo", f"^{escape(self.repo)}$"),
            self.commit and f"rev:{self.commit}",
            self.path and field("file", f"^{escape(self.path)}(?:/|$)"),
        )


def joined(*terms: str | None) -> str:
    return " ".join(filter(None, terms))


def field(name: str, value: str) -> str:
    """A filter, for a value with no line break or tab."""
    return name + ':"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def holding(text: str) -> str:
    """A regex for some text in any letter case, where the query ignores case."""
    return re2.widened(Pattern.any_of([text], case_sensitive=False), sensitive=False) or ""


def content(pattern: Pattern, scope: Scope) -> str | None:
    """A query for the lines that may match; None if there is none that cannot miss."""
    named = _named(scope.languages)
    # Letter case is one setting, for the text and the paths.
    return (term := matching(pattern, may_keep_case=not named)) and joined("type:file", named, term)


def matching(pattern: Pattern, *, may_keep_case: bool = False) -> str | None:
    """A term for the pattern or, if that is too long, for the pieces of text that it needs."""
    pieces = Pattern.any_of({piece[:_LONGEST_PIECE] for piece in pattern.literals}, case_sensitive=False)
    for option in (pattern, pieces) if pattern.literals else (pattern,):
        sensitive = may_keep_case and re2.keeps_case(option)
        body = re2.widened(option, sensitive=sensitive)
        if body and len(quote_plus(_slashed(body))) <= _LONGEST_PATTERN:
            return joined("case:yes" * sensitive, _slashed(body))
    return None


def paths(scope: Scope, piece: str = "") -> str:
    """A query for the files in scope whose paths hold a piece."""
    return joined("type:path", _named(scope.languages), field("file", holding(piece) if piece else "."))


def skipped(languages: Iterable[str]) -> str:
    """A query for the files that may be text, and whose text the index lacks."""
    return joined("type:file", _named(languages) or field("-file", _NO_TEXT), _slashed(f"^{escape(PLACEHOLDER)}"))


def _slashed(regex: str) -> str:
    return "/" + regex.replace("\\", "\\\\") + "/"


def _named(languages: Iterable[str]) -> str:
    """The server's own `lang:` files some endings differently."""
    endings = "|".join(sorted(map(re.escape, endings_of(tuple(languages)))))
    return endings and field("file", f"(?:{endings})$")
