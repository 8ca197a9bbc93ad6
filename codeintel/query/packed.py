"""One file's hits, squeezed if they are very many. A file is given whole, since only its end shows that it is text."""

import marshal
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, starmap
from typing import overload

from codeintel.model.code import File, Hit
from codeintel.model.text import make_hit

Row = tuple[int, str, list[tuple[int, int]], tuple[str, ...], tuple[str, ...]]
"""What `make_hit` takes after the file."""

PACK = 4096


def pack(rows: list[Row]) -> bytes:
    """`PACK` rows. As hits, each would take over 600 bytes."""
    return zlib.compress(marshal.dumps(rows), 1)


def hits_of(file: File, rows: Iterable[Row], earlier: Iterable[bytes] = ()) -> Sequence[Hit]:
    """The hits of rows, after those of any that are packed already."""
    packs, rows = list(earlier), iter(rows)
    while len(rest := list(islice(rows, PACK))) == PACK:
        packs.append(pack(rest))
    return _Packed(file, packs, rest) if packs else [make_hit(file, *row) for row in rest]


class _Packed(Sequence[Hit]):
    def __init__(self, file: File, packs: Sequence[bytes], rest: Sequence[Row]) -> None:
        self._hit, self._packs, self._rest = partial(make_hit, file), packs, rest
        self._open: tuple[int, Sequence[Row]] = len(packs), rest

    def __len__(self) -> int:
        return len(self._packs) * PACK + len(self._rest)

    def __iter__(self) -> Iterator[Hit]:
        for number in range(len(self._packs) + 1):
            yield from starmap(self._hit, self._rows(number))

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | Sequence[Hit]:
        if isinstance(index, slice):
            places = range(len(self))[index]
            return self if len(places) == len(self) and places.step == 1 else [self[at] for at in places]
        at = range(len(self))[index]
        return self._hit(*self._rows(at // PACK)[at % PACK])

    def _rows(self, number: int) -> Sequence[Row]:
        if self._open[0] != number:
            packed = self._packs[number : number + 1]
            self._open = number, marshal.loads(zlib.decompress(packed[0])) if packed else self._rest
        return self._open[1]
