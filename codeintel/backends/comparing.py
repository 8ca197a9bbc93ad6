"""A patch in git's format from two versions of a file, for sources that give only the versions."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

import attrs
from rapidfuzz.distance import Indel

from codeintel.model.text import encode_path

LARGEST = 10**9
"""The product of the two sides' lines, without a shared start and end. The search takes a bit for each pair."""

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")

Step = tuple[str, int, int, int, int]


class _Shortest(SequenceMatcher[bytes]):
    """difflib's grouping into hunks, of a shortest edit: its own matching is neither shortest nor quick."""

    def __init__(self, old: Sequence[bytes], new: Sequence[bytes]) -> None:
        super().__init__(None, [], [])
        self.old, self.new = old, new

    def get_opcodes(self) -> Any:
        old, new = self.old, self.new
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        numbers: dict[bytes, int] = {}
        a, b = (
            [numbers.setdefault(line, len(numbers)) for line in side[start : len(side) - end]] for side in (old, new)
        )
        blocks = Indel.opcodes(a, b).as_matching_blocks() if len(a) * len(b) <= LARGEST else []
        middle = [(start + block.a, start + block.b, block.size) for block in blocks if block.size]
        steps: list[Step] = []
        i = j = 0
        for x, y, size in [(0, 0, start), *middle, (len(old) - end, len(new) - end, end)]:
            steps += [("replace", i, x, j, y)] * ((i, j) != (x, y))
            i, j = x + size, y + size
            steps += [("equal", x, i, y, j)] * (size > 0)
        return steps


def make_patch(path: str, old: bytes | None, new: bytes | None) -> bytes:
    """None is a file that is not there. Equal versions give nothing."""
    if old == new:
        return b""
    a, b = (_quoted(side + encode_path(path)) for side in (b"a/", b"b/"))
    patch = [b"diff --git %s %s\n" % (a, b)]
    if old is None or new is None:
        patch.append(b"%s file mode 100644\n" % (b"new" if old is None else b"deleted"))
        a, b = (b"/dev/null", b) if old is None else (a, b"/dev/null")
    old, new = old or b"", new or b""
    # git looks for a NUL no further than this.
    if b"\0" in old[:8000] + new[:8000]:
        patch.append(b"Binary files %s and %s differ\n" % (a, b))
    elif old != new:
        patch += _names(a, b)
        patch += _hunks(_LINE.findall(old), _LINE.findall(new))
    return b"".join(patch)


@attrs.frozen
class Part:
    """Some lines of a file."""

    path: str
    start: int
    text: str

    @property
    def lines(self) -> list[bytes]:
        return [f"{line}\n".encode() for line in self.text.split("\n")]


def patch_of_part(old: Part | None, new: Part, *, moved: bool = False) -> bytes:
    """What became of some lines. None is lines that were not there. If they `moved`, they are taken out and put in."""
    source = old or Part(new.path, new.start, "")
    a, b = _quoted(b"a/" + encode_path(source.path)), _quoted(b"b/" + encode_path(new.path))
    patch = [b"diff --git %s %s\n" % (a, b)]
    if source.path != new.path:
        patch.append(b"rename from %s\nrename to %s\n" % tuple(_quoted(encode_path(p.path)) for p in (source, new)))
    before, shift = old.lines if old else [], (source.start - 1, new.start - 1)
    hunks = (
        [*_hunks(before, [], shift), *_hunks([], new.lines, shift)] if moved else [*_hunks(before, new.lines, shift)]
    )
    return b"".join([*patch, *(_names(a, b) if hunks else ()), *hunks])


def _names(a: bytes, b: bytes) -> list[bytes]:
    return [b"%s %s%s\n" % (mark, name, b"\t" * (b" " in name)) for mark, name in ((b"---", a), (b"+++", b))]


def _hunks(old: list[bytes], new: list[bytes], shift: tuple[int, int] = (0, 0)) -> Iterator[bytes]:
    heading, passed = b"", 0
    for steps in _Shortest(old, new).get_grouped_opcodes():
        (_, start, _, new_start, _), (_, _, end, _, new_end) = steps[0], steps[-1]
        # As git does, name the nearest line above that starts like a definition.
        above = (b" " + line[:80].rstrip() for line in reversed(old[passed:start]) if re.match(rb"[A-Za-z_$]", line))
        heading, passed = next(above, heading), start
        extents = _extent(start + shift[0], end + shift[0]), _extent(new_start + shift[1], new_end + shift[1])
        yield b"@@ -%s +%s @@%s\n" % (*extents, heading)
        for kind, i, x, j, y in steps:
            sides = [(b" ", old[i:x])] if kind == "equal" else [(b"-", old[i:x]), (b"+", new[j:y])]
            for mark, lines in sides:
                yield from (mark + line + b"\n\\ No newline at end of file\n" * (line[-1:] != b"\n") for line in lines)


def _shared(old: Sequence[bytes], new: Sequence[bytes]) -> int:
    return next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _extent(start: int, end: int) -> bytes:
    return b"%d" % end if end - start == 1 else b"%d,%d" % (start + (end > start), end - start)


def _quoted(name: bytes) -> bytes:
    escaped = re.sub(rb'[\x00-\x1f\x7f"\\]', lambda byte: b"\\%03o" % byte[0][0], name)
    return name if escaped == name else b'"%s"' % escaped
