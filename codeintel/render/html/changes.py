"""Which definitions changed, and who is affected."""

from collections.abc import Sequence

from codeintel.model.changes import Affected, Changes, Impact, SymbolChange
from codeintel.model.code import Kind, Symbol
from codeintel.model.errors import counted, some
from codeintel.model.history import Status
from codeintel.render import wording
from codeintel.render.html import diffs, graphs, history
from codeintel.render.html.blocks import doubt, drawer, faint, mono, named, note, place, section, table, tag
from codeintel.render.html.timeline import timeline
from codeintel.render.labels import style_for
from codeintel.render.markup import Markup, markup

_LOOKS = {Status.ADDED: "ci-added", Status.DELETED: "ci-removed"}


def changes(found: Changes) -> Markup:
    commits = markup([timeline([commit.date for commit in found.commits]), history.headlines(found.commits)])
    files = found.diff.files
    patch = drawer(f"The diff of {counted(len(files), 'file')}", diffs.files(files)) if files else None
    return markup([section("Commits", commits), section("Definitions", symbols(found.symbols)), patch])


def impact(found: Impact) -> Markup:
    if not (found.changed or found.callers or found.tests):
        return Markup()
    is_drawn = any(each.through for each in (*found.callers, *found.tests))
    return markup(
        [
            graphs.picture(found) if is_drawn else None,
            section("Changed", symbols(found.changed)),
            section("Callers", affected(found.callers) or note(f"None {wording.absent(found)}.")),
            section("Tests", affected(found.tests) or note(f"None {wording.absent(found)}.")),
        ]
    )


def symbols(found: Sequence[SymbolChange]) -> Markup:
    def cells(change: SymbolChange) -> list[object]:
        symbol, old = change.symbol, change.old
        was = old and faint([" was ", mono(old.qualname), f" in {old.path}" * (old.path != symbol.path)])
        ids = wording.ids(change)
        return [
            tag(change.status, _LOOKS.get(change.status, "")),
            [_name(symbol), was],
            place(symbol, None if symbol.kind is Kind.FILE else symbol.line),
            diffs.counts(change.added, change.removed),
            faint(mono(some(ids, 1))) if ids else None,
        ]

    # In the order of paths, dotfiles and docs would fill all the rows that show.
    return table(sorted(found, key=lambda change: change.symbol.kind is Kind.FILE), cells, "definition", shown=15)


def affected(found: Sequence[Affected]) -> Markup:
    style = style_for(symbol.home for each in found for symbol in (each.symbol, *each.through))

    def cells(each: Affected) -> list[object]:
        where = graphs.sites(each.sites, style) or place(each.symbol, each.symbol.line, style)
        return [[_name(each.symbol), doubt(each.certainty)], where, faint(each.reason)]

    return table(found, cells, "definition", shown=10)


def _name(symbol: Symbol) -> Markup:
    return faint(wording.TOP_LEVEL) if symbol.kind is Kind.FILE else named(symbol)
