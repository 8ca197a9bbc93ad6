"""Which definitions differ between two versions of some files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

import attrs
lazy from rapidfuzz.distance import LCSseq

from codeintel.analysis.changes.likeness import Version, forerunners, nearest
from codeintel.analysis.changes.tracking import is_minified, version_of
from codeintel.analysis.source import Defined, Source
from codeintel.model.changes import SymbolChange
from codeintel.model.code import FUNCTIONS, VARIABLES
from codeintel.model.history import Status
from codeintel.syntax.facts import Definition

Key = tuple[str, bool]

_COMMENT = re.compile(r"\s*(?://|/\*|\*(?:[\s/]|$)|#(?![a-z]))")
_MOST_RIVALS = 200
"""If a file lost more definitions than this, only those of the same name are tried for a rename."""


@attrs.frozen(eq=False)
class Piece(Version):
    """The lines that are a definition's own, with the comment above it. No definition is the rest of the file."""

    source: Source
    definition: Definition | None
    holder: Piece | None

    @property
    def key(self) -> Key:
        """What it is called in every version of its file."""
        return (self.symbol.qualname if self.definition else ""), self.symbol.is_declaration

    @property
    def depth(self) -> int:
        return self.holder.depth + 1 if self.holder else 0

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n") if self.text else []


@attrs.frozen
class Difference:
    old: Piece | None
    new: Piece | None

    @property
    def piece(self) -> Piece:
        piece = self.new or self.old
        assert piece
        return piece

    @property
    def is_edit(self) -> bool:
        """False if it only moved, or what holds it was renamed."""
        return not (self.old and self.new and self.old.text == self.new.text)

    @property
    def counts(self) -> tuple[int, int]:
        """The lines added, and those removed."""
        old, new = (piece.lines if piece else [] for piece in (self.old, self.new))
        kept = LCSseq.similarity(old, new)
        return len(new) - kept, len(old) - kept

    @property
    def status(self) -> Status:
        if not (self.old and self.new):
            return Status.ADDED if self.new else Status.DELETED
        old, new = self.old.symbol, self.new.symbol
        return Status.MODIFIED if (old.path, old.qualname) == (new.path, new.qualname) else Status.RENAMED


def pieces(source: Source) -> list[Piece]:
    """Blocking. What is nested in a function, or in a variable's value, counts as part of that."""
    lines, parsed = source.document.lines, source.try_parse()
    holders: dict[Definition, Definition | None] = {}
    owners: list[Definition | None] = [None] * len(lines)
    around: list[Definition] = []
    minified: dict[Definition | None, str] = {}
    for d in parsed.definitions if parsed else ():
        around = [outer for outer in around if d.extent[1] <= outer.extent[1] and d.extent != outer.extent]
        holder = around[-1] if around else None
        if holder and holder.kind in FUNCTIONS | VARIABLES:
            continue
        holders[d] = holder
        around.append(d)
        if is_minified(Defined(source, d)):
            minified[d] = version_of(Defined(source, d)).text
            continue
        first = d.start_line - 1
        while first and owners[first - 1] is holder and _COMMENT.match(lines[first - 1]):
            first -= 1
        owners[first : d.end_line] = [d] * len(lines[first : d.end_line])
    # Several definitions may start on one line, and it is the own of each.
    numbers: dict[Definition | None, set[int]] = {None: set(), **{d: {d.line - 1} for d in holders}}
    for number, owner in enumerate(owners):
        numbers[owner].add(number)
    containers = {None, *holders.values()}
    found: dict[Definition | None, Piece] = {}
    for owner, own in numbers.items():
        text = minified.get(owner) or "\n".join(
            lines[n] for n in sorted(own) if owner not in containers or lines[n].strip()
        )
        found[owner] = Piece(source.symbol(owner), text, source, owner, found[holders[owner]] if owner else None)
    return list(found.values())


def differences(old: Source | None, new: Source | None) -> list[Difference]:
    """Blocking. Each piece that is not as it was. None is a file that is not there."""
    olds: dict[Key, list[Piece]] = defaultdict(list)
    news: dict[Key, list[Piece]] = defaultdict(list)
    for source, groups in ((old, olds), (new, news)):
        for piece in pieces(source) if source else ():
            groups[piece.key].append(piece)
    found = (pair for key in {**news, **olds} for pair in _paired(olds[key], news[key]))
    return [d for d in found if d.is_edit or d.status is not Status.MODIFIED]


def _paired(olds: list[Piece], news: list[Piece]) -> Iterator[Difference]:
    """Namesakes, such as overloads: first those with the same text, then the same signature, then the most alike."""
    for trait in (attrgetter("text"), attrgetter("symbol.signature")):
        waiting = defaultdict(list)
        for piece in olds:
            waiting[trait(piece)].append(piece)
        pairs = {new: waiting[trait(new)].pop(0) for new in news if waiting[trait(new)]}
        yield from (Difference(old, new) for new, old in pairs.items())
        olds, news = [old for rest in waiting.values() for old in rest], [new for new in news if new not in pairs]
    for new in news:
        if old := nearest(new, olds):
            olds.remove(old)
        yield Difference(old, new)
    yield from (Difference(old, None) for old in olds)


def with_renames(found: Sequence[Difference]) -> list[Difference]:
    """Blocking. A deleted and an added definition become one, if they are alike and share a name or a file."""
    became: dict[Piece, Piece] = {}
    taken: set[Piece] = set()
    for trait in (attrgetter("symbol.name"), attrgetter("symbol.path")):
        gone = defaultdict(list)
        for piece in (d.old for d in found if d.old and d.old.definition and not d.new):
            gone[trait(piece)].append(piece)
        for new in (d.new for d in found if d.new and not d.old and d.new not in became):
            rivals = gone[trait(new)] if len(gone[trait(new)]) <= _MOST_RIVALS else []
            for old in forerunners(new, (old for old in rivals if old not in taken))[:1]:
                became[new] = old
                taken.add(old)
    return [Difference(became[d.new], d.new) if d.new in became else d for d in found if d.new or d.old not in taken]


@attrs.frozen
class Reported:
    change: SymbolChange
    differences: Sequence[Difference]
    """Those that it stands for. None if its file was not parsed."""


def reported(found: Iterable[Difference]) -> list[Reported]:
    """Blocking. By file and line. What came, went or moved with its holder goes without saying."""
    ordered = sorted(found, key=lambda d: (d.piece.symbol.path, d.piece.symbol.start_line, d.piece.depth))
    heads: dict[Piece | None, Difference] = {}
    groups: dict[Difference, list[Difference]] = defaultdict(list)
    for d in ordered:
        head = heads.get(d.piece.holder)
        if d.status is Status.RENAMED:
            follows = d.counts == (0, 0)
        else:  # What a new or deleted file defines is worth naming.
            follows = d.piece.depth > 1 and d.status is not Status.MODIFIED
        heads[d.piece] = head if head and follows and head.status is d.status else d
        groups[heads[d.piece]].append(d)

    def told(head: Difference, group: Sequence[Difference]) -> Reported:
        added, removed = map(sum, zip(*(d.counts for d in group), strict=True))
        symbol, status, holder = head.piece.symbol, head.status, heads.get(head.piece.holder)
        was = head.old.symbol if head.old and status is Status.RENAMED else None
        if was and was.name == symbol.name and holder and holder.status is status:
            status, was = Status.MODIFIED, None
        return Reported(SymbolChange(symbol, status, added, removed, was), group)

    return [told(head, group) for head, group in groups.items()]
