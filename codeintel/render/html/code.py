"""Hits, excerpts, definitions and findings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, groupby

from codeintel.model.code import Excerpt, FileMatch, Hit, Located, Span, Symbol
from codeintel.model.findings import Finding
from codeintel.model.text import by_file, lines_of
from codeintel.render.html.blocks import MOST, OPEN, bar, code_line, doubt, faint, file_card, fold, named, note, tag
from codeintel.render.html.colouring import clip, coloured, looks_of
from codeintel.render.labels import link_to, shortened, style_for
from codeintel.render.markup import Markup, link, markup
from codeintel.render.style import Style, extent


def numbered(file: Located, lines: Mapping[int, str], hits: Sequence[Hit] = ()) -> dict[int, Markup]:
    """Each line after its number, which links to it. Lines past those that a page can hold are left out."""
    matched = {hit.line: hit for hit in hits}
    numbers = [*lines][:MOST]
    width = _width(numbers)
    rows = {}
    for index, run in enumerate(_runs(numbers)):
        texts = [clip(lines[number]) for number in run]
        for number, text, looks in zip(run, texts, looks_of(file.path, texts), strict=True):
            hit = matched.get(number)
            spans: Sequence[Span] = hit.spans if hit and hit.text == text else ()
            look = "ci-hit" * bool(hit and len(matched) < len(lines))
            look += " ci-apart" * bool(index and number == run[0] and len(matched) < len(lines))
            gutter = link(link_to(file, number) if hit or not hits else None, f"{number:>{width}}")
            rows[number] = code_line(gutter, coloured(text, looks, spans), hit and _about(hit), look)
    return rows


def _width(numbers: Iterable[int]) -> int:
    return max(4, len(str(max(numbers, default=0))))


def _runs(numbers: Sequence[int]) -> Iterator[list[int]]:
    return ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))


def _about(hit: Hit) -> Markup:
    return markup([hit.symbol and hit.symbol.qualname, doubt(hit.certainty)] if hit.certainty else None)


def listing(file: Located, lines: Mapping[int, str], hits: Sequence[Hit] = (), shown: int = OPEN) -> Markup:
    rows = numbered(file, lines, hits)
    return fold([*lines], lambda some: t"<pre>{[rows[number] for number in some]}</pre>", "line", shown=shown)


def hits(found: Sequence[Hit]) -> Markup:
    def draw(some: Sequence[Hit]) -> Iterator[Markup]:
        for run in by_file(some):
            yield file_card(run[0], listing(run[0], lines_of(run), run, MOST), run[0].line, style=style)

    style = style_for(hit.home for hit in found)
    firsts = {id(run[0]) for run in by_file(found)}
    return fold(found, draw, "hit", lambda hit: 1 + len(hit.before) + len(hit.after) + (id(hit) in firsts), 30)


def _excerpt(lines: Excerpt, style: Style) -> Markup:
    about = [" ", named(lines.symbol)] if lines.symbol else None
    body = listing(lines, dict(lines.numbered()), lines.hits, 40) or note("The file is empty.")
    numbers = faint(f" : {extent(lines.start, lines.end)}") if lines.end else None
    return file_card(lines, body, lines.start, [numbers, about], style)


def excerpts(found: Sequence[Excerpt]) -> Markup:
    draw = partial(_excerpt, style=style_for(lines.home for lines in found))
    return fold(found, lambda some: map(draw, some), "excerpt", lambda one: one.text.count("\n") + 3, 40)


def matches(found: Sequence[FileMatch]) -> Markup:
    def one(match: FileMatch) -> Markup:
        commits = fold(match.commits, lambda some: map(note, some), "commit")
        return file_card(match, [listing(match, lines_of(match.hits), match.hits), commits], style=style)

    style = style_for(match.home for match in found)
    return fold(found, lambda some: map(one, some), "file", lambda match: 2 + len(match.hits) + len(match.commits))


def symbols(found: Sequence[Symbol]) -> Markup:
    listed = {(symbol.home, symbol.path, symbol.qualname) for symbol in found}

    def row(symbol: Symbol, width: int) -> object:
        """Indented under its owner if that is listed, and otherwise followed by its full name."""
        owners = accumulate(symbol.qualname.split(".")[:-1], "{}.{}".format)
        depth = sum((symbol.home, symbol.path, owner) in listed for owner in owners)
        text = "  " * depth + shortened(" ".join(symbol.signature.split()) or symbol.name, 200)
        [looks] = looks_of(symbol.path, [text])
        about = [
            symbol.kind,
            *["declaration"] * symbol.is_declaration,
            *[symbol.qualname] * (not depth and "." in symbol.qualname),
        ]
        gutter = link(link_to(symbol, symbol.line), f"{symbol.line:>{width}}")
        return code_line(gutter, coloured(text, looks), " ".join(about))

    def draw(some: Sequence[Symbol]) -> Iterator[Markup]:
        for run in by_file(some):
            width = _width(symbol.line for symbol in run)
            yield file_card(
                run[0], markup(t"<pre>{(row(symbol, width) for symbol in run)}</pre>"), run[0].line, style=style
            )

    style = style_for(symbol.home for symbol in found)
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
        line = t'<pre class="ci-bare">{coloured(text, looks)}</pre>' if text else None
        return file_card(finding, [line, note(finding.reason)], finding.line, after, style)

    style = style_for(finding.home for finding in found)
    return fold(found, lambda some: map(one, some), "finding", lambda _: 3, 30)
