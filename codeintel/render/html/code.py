"""Hits, excerpts, definitions and findings."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from codeintel.model.code import Excerpt, FileMatch, Hit, Located, Span, Symbol
from codeintel.model.findings import Finding
from codeintel.model.text import by_file, lines_of
from codeintel.render.html.blocks import MOST, OPEN, bar, doubt, faint, file_card, fold, mono, named, note, table, tag
from codeintel.render.html.colouring import clip, coloured, looks_of
from codeintel.render.labels import link_to, shortened
from codeintel.render.markup import Markup, link, markup
from codeintel.render.style import extent


def numbered(file: Located, lines: Mapping[int, str], hits: Sequence[Hit] = ()) -> dict[int, Markup]:
    """Each line after its number, which links to it. Lines past those that a page can hold are left out."""
    matched = {hit.line: hit for hit in hits}
    numbers = [*lines][:MOST]
    width = max(3, len(str(max(numbers, default=0))))
    rows = {}
    for index, run in enumerate(_runs(numbers)):
        texts = [clip(lines[number]) for number in run]
        for number, text, looks in zip(run, texts, looks_of(file.path, texts), strict=True):
            hit = matched.get(number)
            spans: Sequence[Span] = hit.spans if hit and hit.text == text else ()
            look = " ci-hit" * bool(hit and len(matched) < len(lines))
            look += " ci-apart" * bool(index and number == run[0] and len(matched) < len(lines))
            gutter = link(link_to(file, number) if hit or not hits else None, f"{number:>{width}}")
            rows[number] = markup(
                t'<span class="ci-line{look}"><span class="ci-n">{gutter} </span>'
                t"{coloured(text, looks, spans)}{hit and _about(hit)}\n</span>"
            )
    return rows


def _runs(numbers: Sequence[int]) -> Iterator[list[int]]:
    return ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))


def _about(hit: Hit) -> Markup:
    inside = t'<span class="ci-aside">  in {hit.symbol.qualname}</span>' if hit.symbol and hit.certainty else None
    return markup([inside, doubt(hit.certainty)])


def listing(file: Located, lines: Mapping[int, str], hits: Sequence[Hit] = (), shown: int = OPEN) -> Markup:
    rows = numbered(file, lines, hits)
    return fold([*lines], lambda some: t"<pre>{[rows[number] for number in some]}</pre>", "line", shown=shown)


def hits(found: Sequence[Hit]) -> Markup:
    def draw(some: Sequence[Hit]) -> Iterator[Markup]:
        return (file_card(run[0], listing(run[0], lines_of(run), run, MOST), run[0].line) for run in by_file(some))

    firsts = {id(run[0]) for run in by_file(found)}
    return fold(found, draw, "hit", lambda hit: 1 + len(hit.before) + len(hit.after) + (id(hit) in firsts), 30)


def excerpt(lines: Excerpt) -> Markup:
    about = [" ", named(lines.symbol)] if lines.symbol else None
    body = listing(lines, dict(lines.numbered()), lines.hits, 40) or note("The file is empty.")
    return file_card(
        lines, body, lines.start, [faint(f" : {extent(lines.start, lines.end)}") if lines.end else None, about]
    )


def excerpts(found: Sequence[Excerpt]) -> Markup:
    return fold(found, lambda some: map(excerpt, some), "excerpt", lambda one: one.text.count("\n") + 3, 40)


def matches(found: Sequence[FileMatch]) -> Markup:
    def one(match: FileMatch) -> Markup:
        commits = fold(match.commits, lambda some: map(note, some), "commit")
        return file_card(match, [listing(match, lines_of(match.hits), match.hits), commits])

    return fold(found, lambda some: map(one, some), "file", lambda match: 2 + len(match.hits) + len(match.commits))


def symbols(found: Sequence[Symbol]) -> Markup:
    def cells(symbol: Symbol) -> list[object]:
        signature = shortened(" ".join(symbol.signature.split()), 200)
        [looks] = looks_of(symbol.path, [signature])
        kind = f"{symbol.kind} declaration" if symbol.is_declaration else symbol.kind
        lines = t'<span class="ci-day">{extent(symbol.start_line, symbol.end_line)}</span>'
        return [t'<span class="ci-whole">{named(symbol)}</span>', faint(kind), lines, mono(coloured(signature, looks))]

    def draw(some: Sequence[Symbol]) -> Iterator[Markup]:
        return (file_card(run[0], table(run, cells, "symbol", shown=MOST)) for run in by_file(some))

    return fold(found, draw, "symbol")


def findings(found: Sequence[Finding]) -> Markup:
    def one(finding: Finding) -> Markup:
        text = clip(finding.text.strip())
        [looks] = looks_of(finding.path, [text])
        after = [
            faint(f" : {extent(finding.line, finding.end_line)} "),
            finding.symbol and [named(finding.symbol), tag(finding.symbol.kind)],
            t' <span class="ci-right" title="confidence">{bar(finding.confidence)} {finding.confidence:.0%}</span>',
        ]
        line = t'<pre><span class="ci-line ci-bare">{coloured(text, looks)}</span></pre>' if text else None
        return file_card(finding, [line, note(finding.reason)], finding.line, after)

    return fold(found, lambda some: map(one, some), "finding", lambda _: 3, 30)
