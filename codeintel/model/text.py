"""Bytes to text, lines and paths, in the same way for every source."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from codeintel.model.code import File, Hit, Located, Span

LONGEST_LINE = 1000
BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ESCAPE = re.compile(rb"\\x([89a-f][0-9a-f]|5c)")
_SURROGATES = re.compile(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")
_span = lru_cache(4096)(Span)
"""Most hits repeat a few spans, and making one is a quarter of the cost of a hit."""


def decode(data: bytes) -> str:
    """A file's text as ripgrep sees it, with `\\n` for line ends."""
    encoding = "utf-16" if data.startswith(BYTE_ORDER_MARKS) else "utf-8-sig"
    return data.decode(encoding, "replace").replace("\r\n", "\n")


def load_json(text: str) -> Any:
    """Half of a surrogate pair is valid JSON but cannot be printed, so it is replaced as a stray byte is."""
    return json.loads(_SURROGATES.sub(lambda escape: escape[1] or r"\ufffd", text))


def split_lines(text: str) -> list[str]:
    # str.splitlines() also breaks at form feeds and U+2028; git and ripgrep do not.
    return text.removesuffix("\n").split("\n") if text else []


def decode_path(raw: bytes) -> str:
    # Lone surrogates, Python's own spelling for stray bytes, cannot be printed or sent as JSON.
    # A backslash that would be taken for such a byte's is spelled out too, so that no two paths read alike.
    return _ESCAPE.sub(rb"\\x5cx\1", raw).decode("utf-8", "backslashreplace")


def encode_path(path: str) -> bytes:
    """The bytes that `decode_path` was given."""
    plain = path.encode("utf-8", "surrogateescape")
    if "\\" not in path:
        return plain
    raw = _ESCAPE.sub(lambda escape: bytes.fromhex(escape[1].decode()), plain)
    return raw if decode_path(raw) == path else plain


def make_hit(
    file: File,
    line: int,
    text: str,
    spans: Iterable[tuple[int, int]],
    before: Sequence[str] = (),
    after: Sequence[str] = (),
) -> Hit:
    """A hit on a line, clipped round its first match if it is very long."""
    size = len(text)
    clipped = size > LONGEST_LINE
    if clipped:
        spans = list(spans)
        left = max(0, min(spans[0][0] - LONGEST_LINE // 4, size - LONGEST_LINE)) if spans else 0
        right = left + LONGEST_LINE
        head, tail = "…" * (left > 0), "…" * (right < size)
        text, size = head + text[left:right] + tail, len(head) + LONGEST_LINE
        spans = [(start - left + len(head), end - left + len(head)) for start, end in spans]
    marks = tuple([_span(start, min(end, size)) for start, end in spans if start < end and start < size])
    return Hit(*file.where, line, text, marks, _shortened(before), _shortened(after), clipped)


def lines_of(hits: Sequence[Hit]) -> dict[int, str]:
    """One file's hits and their context, by line number and in order. A hit's own text wins over another's context."""
    lines: dict[int, str] = {}
    for hit in hits:
        for number, text in enumerate((*hit.before, "", *hit.after), hit.line - len(hit.before)):
            lines.setdefault(number, text)
        lines[hit.line] = hit.text
    return dict(sorted(lines.items()))


def by_file[L: Located](values: Iterable[L]) -> Iterator[list[L]]:
    """The runs of values that are in one file."""
    return (list(run) for _, run in groupby(values, lambda value: (value.home, value.path)))


def _shortened(lines: Sequence[str]) -> tuple[str, ...]:
    if not lines:
        return ()
    return tuple(line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…" for line in lines)
