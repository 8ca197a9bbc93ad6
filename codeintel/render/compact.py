"""Answers in few tokens, for a model: a path is written once, and nothing is padded."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import attrs

from codeintel.model.changes import Impact
from codeintel.model.code import FUNCTIONS, Count, Entry, Excerpt, File, Hit, Kind, Located, Symbol
from codeintel.model.errors import counted, some
from codeintel.model.findings import Finding
from codeintel.model.graphs import CallGraph, DependencyMap
from codeintel.model.hierarchy import Hierarchy
from codeintel.model.history import Blame, Change, Commit, Diff, Status
from codeintel.model.reports import SymbolContext
from codeintel.model.results import Results
from codeintel.model.text import by_file
from codeintel.render import adjacency, code, findings, graphs, hierarchy, history, text, wording
from codeintel.render.changes import impact
from codeintel.render.style import Style, extent
from codeintel.render.walking import CALLERS

_MOST_RIVALS = 10


def lines(answer: Any, style: Style) -> Iterator[str]:
    """Any answer, and then its gaps."""
    if isinstance(answer, Results) and not answer:
        yield "Nothing found."
    elif renderer := _MANY.get(type(answer[0])) if isinstance(answer, Results) else _ONE.get(type(answer)):
        yield from renderer(answer, style)
    else:
        yield from filter(None, text.lines(answer, style))
    yield from (style.text(f"! {gap.message} {gap.remedy}".rstrip()) for gap in answer.gaps)


def _heading(file: Located, style: Style) -> str:
    return style.path(file) + (f" {style.text(file.url)}" if style.verbose and file.url else "")


def _tally(found: Results[Any], hits: int, files: int) -> str:
    return f"{'Showing ' * wording.is_cut(found)}{counted(hits, 'hit')} in {counted(files, 'file')}"


def hits(found: Results[Hit], style: Style) -> Iterator[str]:
    files = list(by_file(found))
    if not any(hit.before or hit.after for hit in found):
        files = [[attrs.evolve(hit, text=hit.text.strip()) for hit in file] for file in files]
    yield _tally(found, len(found), len(files))
    for file in files:
        _, *rows = code.hits(file, style)
        yield from (_heading(file[0], style), *rows)


def counts(found: Results[Count], style: Style) -> Iterator[str]:
    yield _tally(found, sum(count.hits for count in found), len(found))
    yield from adjacency.by_folder((style.path(count), f" ({count.hits})") for count in found)


def excerpts(found: Results[Excerpt], style: Style) -> Iterator[str]:
    files = list(by_file(found))
    if matched := sum(len(excerpt.hits) for excerpt in found):
        yield _tally(found, matched, len(files))
    for file in files:
        yield _heading(file[0], style)
        yield from code.apart((_body(excerpt, style) for excerpt in file), "--")


def excerpt(one: Excerpt, style: Style) -> Iterator[str]:
    yield _heading(one, style)
    yield from _body(attrs.evolve(one, hits=()), style) if one.end else ["(empty)"]


def _body(excerpt: Excerpt, style: Style) -> Iterator[str]:
    after = {last + 1 for _, last in excerpt.folds}
    for number, mark, line in code.numbered(excerpt, style):
        if number in after:
            yield "…"
        yield f"{number}{mark}{line}"


def symbols(found: Sequence[Symbol], style: Style) -> Iterator[str]:
    """Each under the definition that holds it, with only its own part of the name."""
    for file in by_file(found):
        yield _heading(file[0], style)
        around: list[Symbol] = []
        for symbol in file:
            around = [s for s in around if symbol.line <= s.end_line and symbol.qualname.startswith(f"{s.qualname}.")]
            name = symbol.qualname.removeprefix(f"{around[-1].qualname}.") if around else symbol.qualname
            kind = "" if symbol.kind in FUNCTIONS - {Kind.MACRO} else f"{symbol.kind} "
            # With no more than a name, one of several definitions could not be told from another.
            signature = f": {symbol.signature}" if style.verbose or symbol is found[0] is found[-1] else ""
            facts = f"{'declared ' * symbol.is_declaration}{kind}{name}{signature}"
            yield style.text(f"{' ' * len(around)}{extent(symbol.line, symbol.end_line)} {facts}")
            around.append(symbol)


def files(found: Sequence[File | Entry], style: Style) -> Iterator[str]:
    return adjacency.by_folder((style.path(file), "/" * (isinstance(file, Entry) and file.is_dir)) for file in found)


def symbol_context(context: SymbolContext, style: Style) -> Iterator[str]:
    symbol, body = context.symbol, context.excerpt
    yield f"{style.text(symbol.qualname)} {style.place(symbol, extent(body.start, body.end))}"
    yield from _body(body, style)
    if declared := context.declaration:
        yield f"declared {style.place(declared, declared.line)}"
    for constant in context.constants:
        yield f"uses {style.place(constant, constant.line)}:{style.text(constant.signature)}"
    for title, edges, most in (("callers", context.callers, 30), ("tests", context.tests, 3)):
        yield from adjacency.calls(title, edges, CALLERS, context, style, None if style.verbose else most)
    if context.last_change:
        yield f"body last changed {history.commit(context.last_change, style.bare)}"
    if rivals := [graphs.placed(rival, style) for rival in context.rivals]:
        yield f"other definitions: {some(rivals, len(rivals) if style.verbose else _MOST_RIVALS)}"


def commits(found: Sequence[Commit], style: Style) -> Iterator[str]:
    for commit in found:
        yield history.commit(commit, style)
        if style.verbose:
            yield from _message(commit, style)
            yield from [style.text(f" files: {some(commit.files, 30)}")] if commit.files else []


def _message(commit: Commit, style: Style) -> Iterator[str]:
    return (style.text(f" {line}") for line in wording.body(commit).split("\n") if line)


def blame(runs: Sequence[Blame], style: Style) -> Iterator[str]:
    yield _heading(runs[0], style)
    described = set()
    for run in runs:
        again = run.commit.id[: wording.ID] if run.commit and run.commit.id in described else None
        yield f"{extent(run.start, run.end)} {again or history.blamed(run, style)}"
        described.add(run.commit and run.commit.id)
        if style.verbose:
            yield from (f" {n}:{style.text(line)}" for n, line in enumerate(run.text.split("\n"), run.start))


def diff(changes: Diff, style: Style) -> Iterator[str]:
    if not changes.files:
        yield "No changes."
    for file in changes.files:
        status = "" if file.status is Status.MODIFIED else f"{file.status} "
        yield status + history.changed(file, style)
        for hunk in file.hunks:
            yield style.text(f"{wording.ranges(hunk)} {hunk.heading}".rstrip())
            yield from map(style.text, hunk.lines)


def change(one: Change, style: Style) -> Iterator[str]:
    yield history.commit(one.commit, style)
    yield from _message(one.commit, style)
    yield from diff(one.diff, style)


def story(changes: Sequence[Change], style: Style) -> Iterator[str]:
    for one in changes:
        yield from change(one, style) if style.verbose else (history.commit(one.commit, style), *diff(one.diff, style))


_ONE: dict[type, text.Renderer] = {
    Excerpt: excerpt,
    SymbolContext: symbol_context,
    CallGraph: adjacency.call_graph,
    DependencyMap: adjacency.dependency_map,
    Hierarchy: hierarchy.by_parent,
    Diff: diff,
    Change: change,
    Impact: partial(impact, to_list=wording.BY_VERBOSE),
}
_MANY: dict[type, text.Renderer] = {
    Hit: hits,
    Count: counts,
    Excerpt: excerpts,
    Symbol: symbols,
    File: files,
    Entry: files,
    Commit: commits,
    Change: story,
    Blame: blame,
    Finding: findings.terse,
}
