"""Answers that gather several kinds of value, and plain lists."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from codeintel.model.code import Count, Entry, Located
from codeintel.model.errors import some
from codeintel.model.graphs import CallEdge
from codeintel.model.reports import Conversation, Health, Outcome, Overview, SymbolContext
from codeintel.model.results import Gap
from codeintel.render import wording
from codeintel.render.html import code, graphs, history
from codeintel.render.html.blocks import (
    bar,
    card,
    day,
    faint,
    fold,
    mono,
    named,
    note,
    place,
    prose,
    section,
    table,
    tag,
)
from codeintel.render.labels import safe_url, shortened, style_for
from codeintel.render.markup import Markup, link, markup
from codeintel.render.records import columns
from codeintel.render.summaries import noun_for


def symbol_context(context: SymbolContext) -> Markup:
    style = style_for(end.home for edge in (*context.callers, *context.tests) for end in (edge.caller, edge.callee))

    def uses(edges: Sequence[CallEdge], noun: str) -> Markup:
        def cells(edge: CallEdge) -> list[object]:
            return [[named(edge.caller), graphs.as_value(edge)], graphs.sites(edge.sites, style), graphs.why(edge)]

        return table(edges, cells, noun, shown=8) or note(f"None {wording.absent(context)}.")

    return markup(
        [
            code.excerpts([context.excerpt]),
            section("Declared", code.symbols([context.declaration] if context.declaration else [])),
            section("Constants", code.symbols(context.constants)),
            section("Callers", uses(context.callers, "caller")),
            section("Tests", uses(context.tests, "test")),
            section("Last change", history.headlines([context.last_change] if context.last_change else [])),
            section("Other definitions", code.symbols(context.rivals)),
        ]
    )


def overview(view: Overview) -> Markup:
    most = max(view.languages.values(), default=1)
    languages = table([*view.languages.items()], lambda pair: [*pair, bar(pair[1] / most)], "language", shown=6)
    return markup(
        [
            section("Files by language", languages) if view.lines is None else None,
            section("Imports", note(mono(some(view.imports, 200)))) if view.imports else None,
            section("Contents", files(view.entries)),
            section("Symbols", code.symbols(view.symbols)),
            section("Latest commits", history.headlines(view.commits)),
        ]
    )


def files(found: Sequence[Located]) -> Markup:
    style = style_for(file.home for file in found)

    def name(file: Located) -> list[object]:
        slash = mono("/") if isinstance(file, Entry) and file.is_dir else None
        return [place(file, style=style), slash]

    def draw(some: Sequence[Located]) -> object:
        width = max(len(file.path) + len(style.prefix(*file.home)) for file in some) + 4
        return t'<div class="ci-columns" style="column-width:{width}ch">{(t"<div>{name(f)}</div>" for f in some)}</div>'

    if counts := [file for file in found if isinstance(file, Count)]:
        most = max(count.hits for count in counts) or 1
        return table(counts, lambda count: [name(count), count.hits, bar(count.hits / most)], "file")
    return fold(found, draw, noun_for(found[0]), shown=40) if found else Markup()


def outcomes(found: Sequence[Outcome]) -> Markup:
    def one(outcome: Outcome) -> object:
        title = t'<div class="ci-section"><code><b>{outcome.query}</b></code> {faint(wording.state(outcome))}</div>'
        return [title, outcome.error and note(outcome.error), code.hits(outcome.hits)]

    return fold(found, lambda some: map(one, some), "result", lambda outcome: 2 + len(outcome.hits), 60)


def health(found: Sequence[Health]) -> Markup:
    def one(source: Health) -> Markup:
        state = tag("ok", "ci-added") if source.ok else tag("not ok", "ci-removed")
        heading = [t"<b>{source.origin}</b>", state, faint(f" {source.backend}, {source.seconds * 1000:.0f} ms")]
        details = table([*source.details.items()], lambda pair: [faint(pair[0]), pair[1]], "detail")
        return card(heading, [(warning("problem", problem) for problem in source.problems), details])

    return markup(map(one, found))


def conversations(found: Sequence[Conversation]) -> Markup:
    return markup(card(link(safe_url(talk.url), talk.question), prose(talk.answer)) for talk in found)


def gaps(found: Sequence[Gap]) -> Markup:
    several = len({gap.origin for gap in found}) > 1
    return markup(warning(gap.kind + f" in {gap.origin}" * several, gap.message, gap.remedy) for gap in found)


def warning(kind: str, message: str, remedy: str = "") -> Markup:
    return markup(t'<div class="ci-gap"><b>{kind}:</b> {message} {faint(remedy)}</div>')


def any_rows(found: Sequence[Any]) -> Markup:
    """For a value with no look of its own: the columns of its data frame, without those that are empty."""

    def cell(name: str, held: object) -> object:
        match held:
            case datetime():
                return day(held)
            case list():
                return some(map(str, held), 50)
            case str() if name in ("url", "download"):
                return link(safe_url(held), shortened(held))
        return held

    kind: type = type(found[0])
    plan = {name: one for name, one in columns(kind).items() if any(one.of(row) not in (None, []) for row in found)}
    return table(found, lambda row: [cell(name, one.of(row)) for name, one in plan.items()], noun_for(found[0]), *plan)
