"""Diffs."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, groupby, islice, pairwise, takewhile

from codeintel.model.code import Span
from codeintel.model.history import Diff, FileDiff, Hunk, Status
from codeintel.model.text import LONGEST_LINE
from codeintel.render import wording
from codeintel.render.html.blocks import MOST, card, code_line, fold, mono, note, tag
from codeintel.render.html.colouring import clip, coloured
from codeintel.render.labels import one_line
from codeintel.render.markup import Markup, markup

_OPEN = 40
_STEP = 200
"""A long line starts one or two of these before its change."""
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


def name(file: FileDiff) -> str:
    return one_line(file.path if file.old_path in (None, file.path) else f"{file.old_path} → {file.path}")


def _file(file: FileDiff) -> Markup:
    status = None if file.status is Status.MODIFIED else tag(file.status)
    size = t' <span class="ci-right">{counts(file.added, file.removed)}</span>'
    body = note("A binary file.") if file.binary else hunks(file.hunks)
    return card([mono(t"<b>{name(file)}</b>"), status, size], body)


def hunks(found: Sequence[Hunk]) -> Markup:
    width = max([3, *(len(str(max(h.old_start + h.old_lines, h.new_start + h.new_lines))) for h in found)])
    drawn = [*islice((row for hunk in found for row in _rows(hunk, width)), MOST)]
    every = range(sum(len(hunk.lines) + 1 for hunk in found))
    return fold(every, lambda some: t"<pre>{[drawn[index] for index in some]}</pre>", "line", shown=_OPEN)


def _rows(hunk: Hunk, width: int) -> Iterator[Markup]:
    """Syntax is not coloured: a hunk may start inside a string, and the colours would fight those of the change."""
    yield markup(t'<span class="ci-line ci-bare ci-hunk">{wording.ranges(hunk)} {clip(hunk.heading)}\n</span>')
    lines = hunk.lines[:MOST]
    pairs = [*_replacements(lines)]
    others = {
        one: lines[other][1:] for gone, come in pairs for one, other in zip(gone + come, come + gone, strict=True)
    }
    # A hunk's lines have no endings, and are decoded.
    alike = {come[0] for gone, come in pairs if all(lines[index][1:] == others[index] for index in gone)}
    old, new = hunk.old_start, hunk.new_start
    for index, line in enumerate(lines):
        is_old, is_new = not line.startswith("+"), not line.startswith("-")
        gutter = f"{old if is_old else '':>{width}} {new if is_new else '':>{width}} {line[:1]}"
        old, new = old + is_old, new + is_new
        text = _beside(line[1:], others[index]) if index in others else clip(line[1:])
        aside = "differs in line ending or encoding" * (index in alike)
        yield code_line(gutter, text, aside, name="span" if is_old and is_new else "del" if is_old else "ins")


def _replacements(lines: Sequence[str]) -> Iterator[tuple[list[int], list[int]]]:
    """Where some lines give way to as many others, the indexes of both."""
    runs = [(sign, [*run]) for sign, run in groupby(range(len(lines)), lambda index: lines[index][:1])]
    for (first, removed), (second, added) in pairwise(runs):
        if first + second == "-+" and len(removed) == len(added):
            yield removed, added


def _beside(line: str, other: str) -> Markup:
    """With the part that differs from the other marked, if most of it does not. A long line starts near that part."""
    if line == other:
        return markup(clip(line))
    if max(len(line), len(other)) > LONGEST_LINE:
        same = next(at for at in count(0, _STEP) if line[at : at + _STEP] != other[at : at + _STEP])
        line, other = (clip("…" + text[same - _STEP :] if same > _STEP else text) for text in (line, other))
    words, others = _WORD.findall(line), _WORD.findall(other)
    head = _shared(words, others)
    start, end = len("".join(head)), len("".join(_shared(words[len(head) :][::-1], others[len(head) :][::-1])))
    is_alike = len("".join(head).strip()) + end >= min(len(line.strip()), len(other.strip())) / 3
    return coloured(line, spans=[Span(start, len(line) - end)] * is_alike)


def _shared(old: Sequence[str], new: Sequence[str]) -> list[str]:
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))]
