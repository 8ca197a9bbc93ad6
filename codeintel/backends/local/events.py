"""Reading the events that `rg --json` prints, one on each line."""

import base64
import json
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from operator import index
from typing import Any

import attrs

from codeintel.backends.protocols import Root
from codeintel.model.code import Hit
from codeintel.model.errors import Unavailable
from codeintel.model.text import decode_path
from codeintel.query.packed import PACK, Row, hits_of, pack
from codeintel.transport.shapes import fitted


@attrs.define
class Reader:
    """Turns events into hits, a file at a time."""

    root: Root
    context: int
    is_done: bool = False
    _rows: list[Row] = attrs.Factory(list)
    """As yet without their context."""
    _texts: dict[int, str] = attrs.Factory(dict)
    _packs: list[bytes] = attrs.Factory(list)

    def feed(self, events: bytes) -> Iterator[Sequence[Hit]]:
        try:
            yield from self._read(events)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Unavailable("The program named rg printed something that is not ripgrep's JSON.") from error

    def _read(self, events: bytes) -> Iterator[Sequence[Hit]]:
        for event in json.loads(b"[%s]" % events[:-1].replace(b"\n", b",")):
            kind, data = event["type"], event["data"]
            if kind in ("match", "context"):
                row = _row(data)
                if self.context:
                    self._texts[row[0]] = row[1]
                if kind == "match":
                    self._rows.append(row)
            elif kind == "end":
                if data["binary_offset"] is None:
                    file = self.root.file(decode_path(_bytes(data["path"]))[2:])
                    yield hits_of(file, self._with_context(self._rows), self._packs)
                self._rows, self._texts, self._packs = [], {}, []
            else:
                self.is_done = fitted(kind, str) == "summary"
        # By then the first so many have all the lines after them.
        while len(self._rows) > PACK + self.context:
            self._packs.append(pack(self._with_context(self._rows[:PACK])))
            del self._rows[:PACK]
            self._texts = {n: text for n, text in self._texts.items() if n >= self._rows[0][0] - self.context}

    def _with_context(self, rows: list[Row]) -> list[Row]:
        texts, reach = self._texts, self.context
        if not reach:
            return rows

        def between(start: int, stop: int) -> tuple[str, ...]:
            return tuple([texts[line] for line in range(start, stop) if line in texts])

        return [(n, text, spans, between(n - reach, n), between(n + 1, n + 1 + reach)) for n, text, spans, *_ in rows]


def _row(data: Any) -> Row:
    """A line, with its matches counted in characters where ripgrep counts bytes."""
    text = data["lines"].get("text")
    spans = [(index(match["start"]), index(match["end"])) for match in data["submatches"]]
    if text is None or not text.isascii():
        raw = _bytes(data["lines"])
        text = raw.decode(errors="replace")
        spans = [(start, end) for start, end in spans if start < end]  # An empty one may split a character.
        edges = [0, *chain.from_iterable(spans)]
        counts = list(accumulate(len(raw[a:b].decode(errors="replace")) for a, b in pairwise(edges)))
        spans = list(zip(counts[::2], counts[1::2], strict=True))
    text = text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")
    return index(data["line_number"]), text, spans, (), ()


def _bytes(field: dict[str, str]) -> bytes:
    """ripgrep sends base64 in place of text that is not UTF-8."""
    return field["text"].encode() if "text" in field else base64.b64decode(field["bytes"])
