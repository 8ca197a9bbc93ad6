"""Text from a repository, made fit for a page or a picture. Each format still escapes it in its own way."""

import re

from codeintel.model.code import Located
from codeintel.model.results import Gap

# XML has no spelling for most of these, and the rest would reorder the text round them.
_HIDDEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """With control characters spelled out, apart from tabs and newlines."""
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


def gap_text(gap: Gap) -> str:
    return f"{gap.kind}: {gap.message} {gap.remedy}".rstrip()


def safe_url(url: str | None) -> str | None:
    """A server chooses its files' addresses, and `javascript:` is one."""
    return url if url and url.isprintable() and re.fullmatch(r'(?i)(https?|file)://[^ "<>\\]*', url) else None


def link_to(value: Located, line: int | None = None) -> str | None:
    url = safe_url(value.url)
    if not (url and line) or "#" in url:
        return url
    # OpenGrok's anchors are bare numbers. Sourcegraph, GitHub, GitLab and VS Code put an L first.
    return f"{url}#{line}" if "/xref/" in url and not url.startswith("file:") else f"{url}#L{line}"
