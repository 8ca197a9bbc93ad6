"""An answer for a model: within a size, cut between items, and saying how to go on."""

import json
import re
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import attrs

from codeintel.model.code import Excerpt
from codeintel.model.errors import QueryError, Unsupported, counted, some
from codeintel.model.history import Change, Diff
from codeintel.model.reports import SymbolContext
from codeintel.model.results import NEXT_PAGE, WITHIN_PAGE, Answer, Gap, GapKind, Results
from codeintel.model.serial import to_data, to_json
from codeintel.render.style import Style
lazy from codeintel.render import compact, folding
lazy from codeintel.render.parts import Parts, clipped, parts_of

SMALLEST = 4096

Place = tuple[int, ...]
"""The index of an item, then of an item in that one, and so on."""
Fits = Callable[[Any], bool]

_FOLDED = "A long definition is folded to its main lines."
_ROOM_FOR_CUT = 250
"""For the gap that says where a cut is. It doubles until that fits, since a cursor may hold a long path."""


def fit(
    answer: Answer | Sequence[object],
    budget: int = 16384,
    *,
    cursor: str | None = None,
    json: bool = False,
    repos: bool = False,
    origins: bool = False,
    verbose: bool = False,
) -> str:
    """An answer and its gaps in at most `budget` bytes of UTF-8, as compact text or as JSON.

    A cut answer names a cursor. Give that to `fit`, and to the method too if it takes one, for the next part.
    `repos` starts paths with their repository, and `origins` with their source too.
    `verbose` adds signatures, guesses, blamed lines and commits' details.
    """
    if budget < SMALLEST:
        raise QueryError(f"A budget must be {SMALLEST:,} bytes or more, got {budget:,}.")
    if not isinstance(answer, Answer):  # Such as a slice of a result.
        answer = Results.whole(answer)
    page, _, within = (cursor or "").partition(WITHIN_PAGE)
    if page and not (isinstance(answer, Results) and answer.total != len(answer)):
        raise QueryError("That cursor is not of this question: start again without it.")
    style = Style(terminal=True, repos=repos, guesses=verbose, verbose=verbose, origins=origins)
    writer = _Writer(answer, page, _place(answer, within), budget, json, style)
    for width in (None, budget // 2, budget // 8, budget // 32, 40):
        if (text := attrs.evolve(writer, width=width).write()) is not None:
            return text
    raise Unsupported(f"One item of the answer is larger than {budget:,} bytes. Ask for text, or raise the budget.")


@attrs.frozen
class _Writer:
    answer: Any
    page: str
    start: Place
    budget: int
    json: bool
    style: Style
    width: int | None = None
    """What lines are clipped to, if nothing else will do."""

    def write(self) -> str | None:
        if not self.start and (whole := self.within(self.answer, self.budget)) is not None:
            return whole
        spare = _ROOM_FOR_CUT + len(self.left(0).encode())
        while spare < self.budget and (part := self.part(self.budget - spare)) is not None:
            if (text := self.within(part, self.budget)) is not None:
                return text
            spare *= 2
        return None

    def part(self, room: int) -> Any:
        """The next part, with the gap for its cut; or None if not even one item fits."""

        def fits(part: object) -> bool:
            return self.within(part, room, is_part=True) is not None

        answer = self.with_short_body(room) if isinstance(self.answer, SymbolContext) else self.answer
        # What every part repeats must leave room for its items.
        if not fits(answer) and self.within(parts_of(answer).join(0, ()), room * 3 // 4, is_part=True) is None:
            return None
        part, rest = _cut(answer, self.start, fits)
        return self.marked(part, rest) if fits(part) else None

    def with_short_body(self, room: int) -> SymbolContext:
        """A body has the room that the lists leave, and at least half. Later parts have only its first lines."""

        def fits(body: Excerpt) -> bool:
            whole = attrs.evolve(self.answer, excerpt=body)
            sizes = (whole, room), (parts_of(whole).join(0, ()), room // 2)
            return not self.start and any(self.within(*size, is_part=True) is not None for size in sizes)

        body = self.answer.excerpt
        context: SymbolContext = attrs.evolve(self.answer, excerpt=body if fits(body) else _fold(body, fits))
        return attrs.evolve(context, declaration=None, last_change=None) if self.start else context

    def marked(self, part: Any, rest: Place | None) -> Any:
        """A part with the gap that says how much it is, and how to go on."""
        if not self.start and rest is None:
            return part
        onward = self.answer.cursor if isinstance(self.answer, Results) else None
        if rest is not None:
            onward = f"{self.page}{WITHIN_PAGE}{'.'.join(map(str, (_mark(self.answer, rest[0]), *rest)))}"
        parts, first = parts_of(self.answer), self.start[0] if self.start else 0
        shown = len(parts.items) - first if rest is None else rest[0] + (len(rest) > 1) - first
        total = self.answer.total if isinstance(self.answer, Results) else len(parts.items)
        share = counted(shown, parts.noun) + ("" if total is None else f" of {total:,}")
        split = ", in part" * (len(self.start) > 1 or len(rest or ()) > 1)
        message = f"{'Cut to fit' if onward else 'The end'}: {share}{split}.{self.left(rest[0]) if rest else ''}"
        gap = Gap(GapKind.LIMIT, _origin(self.answer), message, _repeat(onward) if onward else "")
        part = _with_gaps(part, gap)
        return attrs.evolve(part, cursor=onward) if isinstance(part, Results) else part

    def left(self, first: int) -> str:
        """For a diff, the files from this one on: which they are matters more than the first one's lines."""
        if not isinstance(self.answer, Diff | Change):
            return ""
        files = [f"{file.path} +{file.added} -{file.removed}" for file in parts_of(self.answer).items[first:]]
        most = _most(lambda count: len(some(files, count).encode()) < self.budget // 8, min(len(files), 100))
        return f" To come: {some(files, most)}." if most else ""

    def within(self, value: Any, room: int, *, is_part: bool = False) -> str | None:
        if is_part:
            value = _with_gaps(value)
        elif isinstance(value, Results) and value.cursor:
            onward = _repeat(value.cursor)
            gaps = [attrs.evolve(gap, remedy=onward) if gap.remedy == NEXT_PAGE else gap for gap in value.gaps]
            value = attrs.evolve(value, gaps=gaps)
        value = self.noted(value)
        lines, size = [], -1
        for line in [_dense(value)] if self.json else compact.lines(value, self.style):
            lines.append(line)
            if (size := size + len(line.encode()) + 1) > room:
                return None
        return "\n".join(lines)

    def noted(self, value: Any) -> Any:
        notes = []
        if self.width:
            lost: set[str] = set()
            onward = [gap for gap in value.gaps if gap.remedy.startswith(_repeat(""))]
            others = [gap for gap in value.gaps if gap not in onward]
            value = clipped(attrs.evolve(value, gaps=others), self.width, lost)
            message = f"Too long, so clipped: {', '.join(sorted(lost))}."
            remedy = "A search shows any part of a line." * ("lines" in lost)
            notes += [Gap(GapKind.LIMIT, _origin(value), message, remedy)] * bool(lost) + onward
        if any(excerpt.folds for excerpt in _excerpts(value)):
            notes.insert(0, Gap(GapKind.LIMIT, _origin(value), _FOLDED, "Read any others by start and end."))
        return attrs.evolve(value, gaps=[*value.gaps, *notes]) if notes else value


def _cut(value: object, start: Place, fits: Fits) -> tuple[Any, Place | None]:
    """As much as fits from a place on, and the place after it. An item is cut only if it is too large alone."""
    if isinstance(value, Excerpt) and value.symbol and not start:
        short = _fold(value, fits)
        # No later page would give a match that was folded away.
        if not any(hit.spans for hit in {*value.hits} - {*short.hits}):
            return short, None
    parts = parts_of(value)
    if not parts.items:
        return value, None
    first, *inner = start or (0,)
    if first >= len(parts.items):
        raise QueryError("That is not a cursor that we gave.")
    count = 0 if inner else _most(lambda count: fits(_run(parts, first, count)), len(parts.items) - first)
    if count:
        part, rest = _run(parts, first, count), None
    else:
        item, rest = _cut(parts.items[first], tuple(inner), lambda item: fits(parts.join(first, [item])))
        part, count = parts.join(first, [item]), 1
    return part, (first, *rest) if rest else (first + count,) if first + count < len(parts.items) else None


def _run(parts: Parts, first: int, count: int) -> Any:
    return parts.join(first, parts.items[first : first + count])


def _fold(excerpt: Excerpt, fits: Fits) -> Excerpt:
    ranked = folding.by_importance(excerpt)
    count = _most(lambda count: fits(folding.folded(excerpt, ranked[:count])), len(ranked))
    return folding.folded(excerpt, ranked[: max(count, 4)])


def _most(fits: Callable[[int], bool], limit: int) -> int:
    """The largest count that fits, without trying one that is far too large."""
    low, high = 0, min(64, limit)
    while low < high and fits(high):
        low, high = high, min(high * 2, limit)
    return low + bisect_left(range(low + 1, high), True, key=lambda count: not fits(count))


def _place(answer: object, within: str) -> Place:
    if not within:
        return ()
    if not re.fullmatch(r"\d{1,10}(\.\d{1,10}){1,5}", within):
        raise QueryError("That is not a cursor that we gave.")
    mark, *place = map(int, within.split("."))
    if mark != _mark(answer, place[0]):
        raise QueryError("That cursor belongs to another question, or the code has changed: start again without it.")
    return tuple(place)


def _mark(answer: object, index: int) -> int:
    """Tells whether a cursor's place still lies between the same two items."""
    items = parts_of(answer).items
    return zlib.crc32(ascii(to_json([len(items), *items[max(index - 1, 0) : index + 1]])).encode()) % 1_000_000


def _dense(value: object) -> str:
    return json.dumps(to_data(value), ensure_ascii=False, separators=(",", ":"))


def _repeat(cursor: str) -> str:
    return f"Repeat with cursor={cursor}"


def _with_gaps(value: Any, *gaps: Gap) -> Any:
    """A part does not end where its page does, so the page's own gap would mislead."""
    return attrs.evolve(value, gaps=[*(gap for gap in value.gaps if gap.remedy != NEXT_PAGE), *gaps])


def _excerpts(value: object) -> Iterator[Excerpt]:
    inner = value if isinstance(value, Results) else [value.excerpt if isinstance(value, SymbolContext) else value]
    return (item for item in inner if isinstance(item, Excerpt))


def _origin(value: Any) -> str:
    """The source of the first thing in a value that names one."""
    if isinstance(origin := getattr(value, "origin", None), str):
        return origin
    inside = attrs.astuple(value, recurse=False) if attrs.has(type(value)) else value if type(value) is tuple else ()
    return next(filter(None, map(_origin, inside)), "")
