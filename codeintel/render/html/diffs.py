"""Diffs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise, takewhile

from codeintel.model.code import Span
from codeintel.model.history import Diff, FileDiff, Hunk, Status
from codeintel.render.html.blocks import MOST, card, code_line, faint, fold, mono, note, tag
from codeintel.render.html.colouring import clip, coloured
from codeintel.render.markup import Markup, markup

_OPEN = 40
_WORD = re.compile(r"\w+|\W")


def diff(changes: Diff) -> Markup:
    return files(changes.files)


def files(found: Sequence[FileDiff]) -> Markup:
    return fold(found, lambda some: map(_file, some), "file", length, _OPEN)


def length(file: FileDiff) -> int:
    return 2 + sum(len(hunk.lines) + 1 for hunk in file.hunks)


def counts(added: int, removed: int) -> Markup:
    return markup(
        t'<span class="ci-counts"><span class="ci-added">+{added:,}</span> '
        t'<span class="ci-removed">\N{MINUS SIGN}{removed:,}</span></span>'
    )


def _file(file: FileDiff) -> Markup:
    moved = [mono(file.old_path), faint(" → ")] if file.old_path not in (None, file.path) else None
    status = None if file.status is Status.MODIFIED else tag(file.status)
    size = t' <span class="ci-right">{counts(file.added, file.removed)}</span>'
    body = note("A binary file.") if file.binary else hunks(file.hunks)
    return card([moved, mono(t"<b>{file.path}</b>"), status, size], body)


def hunks(found: Sequence[Hunk]) -> Markup:
    width = max([3, *(len(str(max(h.old_start + h.old_lines, h.new_start + h.new_lines))) for h in found)])
    drawn = [*islice((row for hunk in found for row in _rows(hunk, width)), MOST)]
    every = range(sum(len(hunk.lines) + 1 for hunk in found))
    return fold(every, lambda some: t"<pre>{[drawn[index] for index in some]}</pre>", "line", shown=_OPEN)


def _rows(hunk: Hunk, width: int) -> Iterator[Markup]:
    """Syntax is not coloured: a hunk may start inside a string, and the colours would fight those of the change."""
    ranges = f"@@ -{hunk.old_start},{hunk.old_lines} +{hunk.new_start},{hunk.new_lines} @@"
    yield markup(t'<span class="ci-line ci-bare ci-hunk">{ranges} {clip(hunk.heading)}\n</span>')
    lines = [clip(line.removesuffix("\r")) for line in hunk.lines[:MOST]]
    changed = dict(_changed_words(lines))
    old, new = hunk.old_start, hunk.new_start
    for index, line in enumerate(lines):
        is_old, is_new = not line.startswith("+"), not line.startswith("-")
        gutter = f"{old if is_old else '':>{width}} {new if is_new else '':>{width}} {line[:1]}"
        old, new = old + is_old, new + is_new
        text = coloured(line[1:], spans=[changed[index]] if index in changed else [])
        yield code_line(gutter, text, name="span" if is_old and is_new else "del" if is_old else "ins")


def _changed_words(lines: Sequence[str]) -> Iterator[tuple[int, Span]]:
    """Where some lines give way to as many others, the part of each that differs, if most of it does not."""
    runs = [(sign, [*run]) for sign, run in groupby(range(len(lines)), lambda index: lines[index][:1])]
    for (first, removed), (second, added) in pairwise(runs):
        if first + second != "-+" or len(removed) != len(added):
            continue
        for pair in zip(removed, added, strict=True):
            old, new = (_WORD.findall(lines[index][1:]) for index in pair)
            head = _shared(old, new)
            start, end = len("".join(head)), len("".join(_shared(old[len(head) :][::-1], new[len(head) :][::-1])))
            if len("".join(head).strip()) + end >= min(len(lines[index][1:].strip()) for index in pair) / 3:
                yield from ((index, Span(start, len(lines[index]) - 1 - end)) for index in pair)


def _shared(old: Sequence[str], new: Sequence[str]) -> list[str]:
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))]
