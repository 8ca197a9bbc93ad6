"""Answers that gather several kinds of value."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from codeintel.model.code import Entry
from codeintel.model.compiling import CompileInfo
from codeintel.model.reports import Checkout, Health, Outcome, Overview, SymbolContext
from codeintel.render import code, graphs, history, wording
from codeintel.render.style import Style, extent
from codeintel.render.walking import CALLERS


def _section(title: str, lines: Iterable[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return ["", f"{title}:", *indented] if indented else []


def symbol_context(context: SymbolContext, style: Style) -> Iterator[str]:
    symbol = context.symbol
    place = style.place(symbol, extent(context.excerpt.start, context.excerpt.end))
    yield f"{style.paint('name', symbol.qualname)} ({symbol.kind})  {place}"
    for number, _, text in code.numbered(context.excerpt, style):
        yield f"{style.paint('line', str(number))}:{text}"
    for title, found in (("Declared", [context.declaration]), ("Constants", context.constants)):
        yield from _section(title, (f"{style.place(s, s.line)}:{style.text(s.signature)}" for s in found if s))
    for title, edges, most in (("Callers", context.callers, 50), ("Tests", context.tests, 10)):
        shown, guesses = wording.guesses_apart(edges, listed=style.guesses)
        lines = [graphs.describe(edge, CALLERS, style) for edge in shown[:most]]
        if len(shown) > most:
            lines.append(style.paint("faint", f"{len(shown) - most:,} more in the call graph"))
        lines += graphs.guessed(guesses, CALLERS, style)
        yield from _section(title, lines or [f"none {wording.absent(context)}"])
    if context.last_change:
        yield from _section("Last change", [history.commit(context.last_change, style.bare)])
    rivals = (f"{style.place(rival, rival.line)}:{code.describe(rival, style)}" for rival in context.rivals)
    yield from _section("Other definitions", rivals)


def entries(found: Sequence[Entry], style: Style) -> Iterator[str]:
    return (style.path(entry) + "/" * entry.is_dir for entry in found)


def overview(view: Overview, style: Style) -> Iterator[str]:
    where = f"{view.repos[0]}/{view.path}".rstrip("/") if len(view.repos) == 1 else f"{len(view.repos)} repositories"
    yield f"{style.paint('path', where)}: {wording.size(view)}"
    if view.languages:
        counts = (name if view.lines is not None else f"{name} {count:,}" for name, count in view.languages.items())
        yield f"Languages: {', '.join(counts)}"
    if view.imports:
        yield f"Imports: {style.text(', '.join(view.imports))}"
    yield from _section("Contents", entries(view.entries, style))
    yield from _section("Symbols", (f"{s.line}:{code.describe(s, style)}" for s in view.symbols))
    yield from _section("Latest commits", history.commits(view.commits, style))


def outcomes(found: Sequence[Outcome], style: Style) -> Iterator[str]:
    def block(outcome: Outcome) -> Iterator[str]:
        yield style.paint("name", f"# {outcome.query} ({wording.state(outcome)})")
        yield from code.hits(outcome.hits, style)

    return code.apart(map(block, found))


def checkouts(found: Sequence[Checkout], style: Style) -> Iterator[str]:
    for one in found:
        facts = " ".join(filter(None, (one.kind, one.branch, one.head, one.remote)))
        yield style.text(f"{f'{one.repo}/{one.path}'.rstrip('/')}: {facts}")


def compile_info(found: Sequence[CompileInfo], style: Style) -> Iterator[str]:
    for info in found:
        command = ", ".join(filter(None, [info.compiler, info.standard, f"in {info.directory}"]))
        yield f"{style.path(info)}: {style.text(command)}"
        parts = {"includes": info.includes, "defines": info.defines, "flags": info.flags}
        yield from (style.text(f"  {name}: {shlex.join(words)}") for name, words in parts.items() if words)


def health(found: Sequence[Health], style: Style) -> Iterator[str]:
    for source in found:
        state = "ok" if source.ok else "not ok"
        yield f"{style.paint('name', source.origin)}: {state} ({source.seconds * 1000:.0f} ms)"
        yield from (style.text(f"  {name}: {value}") for name, value in source.details.items())
        yield from (style.text(f"  problem: {problem}") for problem in source.problems)
