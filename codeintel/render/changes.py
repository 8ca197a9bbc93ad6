"""What changed, and who is affected."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from codeintel.model.changes import Affected, Changes, Impact, SymbolChange
from codeintel.model.code import Kind, Symbol
from codeintel.model.errors import some
from codeintel.model.history import Status
from codeintel.render import history, wording
from codeintel.render.style import Style

_MOST_NAMED = 8


def _name(symbol: Symbol) -> str:
    return symbol.path if symbol.kind is Kind.FILE else symbol.qualname


def _nothing(found: Changes | Impact) -> str:
    return "No changes found." if found.gaps else "No changes."


def symbols(found: Sequence[SymbolChange], style: Style) -> Iterator[str]:
    for path, changes in groupby(found, lambda change: style.path(change.symbol)):
        first, *others = changes
        is_of_file = first.symbol.kind is Kind.FILE and not (others and first.status is Status.MODIFIED)
        yield " ".join([path, *(_facts(first, "", style, sized=not others) if is_of_file else ())])
        for change in others if is_of_file else (first, *others):
            symbol = change.symbol
            name = f"{style.paint('name', symbol.qualname)}:{style.paint('line', str(symbol.line))}"
            yield "  " + " ".join(_facts(change, wording.TOP_LEVEL if symbol.kind is Kind.FILE else name, style))


def _facts(change: SymbolChange, name: str, style: Style, *, sized: bool = True) -> Iterator[str]:
    yield f"{change.status} {name}".rstrip()
    if old := change.old:
        was = dict.fromkeys([_name(old), *[old.path] * (old.path != change.symbol.path)])
        yield style.text(f"(was {' in '.join(was)})")
    if sized:
        yield f"{style.paint('added', f'+{change.added}')} {style.paint('removed', f'-{change.removed}')}"
    if ids := wording.ids(change):
        yield style.paint("commit", some(ids))


def changes(found: Changes, style: Style) -> Iterator[str]:
    if not (found.commits or found.symbols):
        yield _nothing(found)
    named = defaultdict(list)
    for change in found.symbols:
        for commit in change.commits:
            named[commit].append(_name(change.symbol))
    for one in found.commits:
        yield history.commit(one, style)
        if names := named[one.id]:
            yield f"  {style.text(some(names, len(names) if style.verbose else _MOST_NAMED))}"
    yield from [""] * bool(found.commits and found.symbols)
    yield from symbols(found.symbols, style)


def impact(found: Impact, style: Style, to_list: str = wording.BY_FLAG) -> Iterator[str]:
    def section(title: str, affected: Sequence[Affected]) -> Iterator[str]:
        shown, guesses = wording.guesses_apart(affected, listed=style.guesses)
        yield f"{title}:{'' if affected else f' none {wording.absent(found)}'}"
        for each in shown:
            symbol = each.symbol
            name = style.paint("name", wording.name(symbol))
            line = each.sites[0].line if each.sites else symbol.line
            yield f"  {name} {style.place(symbol, line)}: {style.text(each.reason)}"
        if guesses:
            paths = dict.fromkeys(style.path(guess.symbol) for guess in guesses)
            yield f"  {len(guesses):,} by name only ({some(paths)}); {to_list}"

    if not (found.changed or found.callers or found.tests):
        yield _nothing(found)
        return
    yield from symbols(found.changed, style)
    yield from section("callers", found.callers)
    yield from section("tests", found.tests)
