"""Text from a repository, made fit for a page or a picture. Each format still escapes it in its own way."""

import re
from collections.abc import Iterable

from codeintel.model.code import Home, Located
from codeintel.model.results import Gap
from codeintel.render.style import Style

_NOT_XML = r"\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"
_REORDERING = r"\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
_INVISIBLE = r"\xad\u200b\u2060-\u2064\ufeff\U000e0000-\U000e007f"
_HIDDEN = re.compile(f"[{_NOT_XML}{_REORDERING}{_INVISIBLE}]")

# How a page's address names a line, by the form of that address; the first that fits counts. Those with a commit id
# are the hosts that Zoekt links to (its gitindex/index.go).
_COMMIT = "[0-9a-f]{40,64}"
_ANCHORS = {
    "^file:": "#L{0}",
    rf"/(blob|commit)/{_COMMIT}/": "#L{0}",  # GitHub, GitLab, Gitea
    rf"/(\+|src)/{_COMMIT}/|\?at={_COMMIT}$": "#{0}",  # Gitiles, Bitbucket
    rf"\?id={_COMMIT}$": "#n{0}",  # cgit
    rf"&version=GC{_COMMIT}&": "&line={0}&lineEnd={0}&lineStartColumn=1&lineEndColumn=200",  # Azure DevOps
    "/-/blob/": "?L{0}",  # Sourcegraph
    "/xref/": "#{0}",  # OpenGrok
}


def visible(text: str) -> str:
    """With control and invisible characters spelled out, apart from tabs and newlines."""
    return _HIDDEN.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return visible(text).replace("\n", r"\n").replace("\t", r"\t")


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def abridged(text: str, most: int) -> str:
    """A name without its middle, or a path without its first folders."""
    if len(text) <= most:
        return text
    if "/" in (end := text[1 - most :]).rstrip("/"):
        return "…" + end[end.index("/") :]
    return f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"


def style_for(homes: Iterable[Home]) -> Style:
    """Names a repository or a source only where there are several."""
    distinct = {*homes}
    return Style(repos=len(distinct) > 1, origins=len({origin for origin, _ in distinct}) > 1)


def gap_text(gap: Gap) -> str:
    return f"{gap.kind}: {gap.message} {gap.remedy}".rstrip()


def safe_url(url: str | None) -> str | None:
    """A server chooses its files' addresses, and `javascript:` is one."""
    return url if url and url.isprintable() and re.fullmatch(r'(?i)(https?|file)://[^ "<>\\]*', url) else None


def link_to(value: Located, line: int | None = None) -> str | None:
    url = safe_url(value.url)
    if not (url and line) or "#" in url:
        return url
    return url + next((anchor for form, anchor in _ANCHORS.items() if re.search(form, url)), "#L{0}").format(line)
