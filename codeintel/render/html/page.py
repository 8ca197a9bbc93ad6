"""Any value as one block of HTML: a title, the gaps, and then the value."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from codeintel.model.changes import Affected, Changes, Impact, SymbolChange
from codeintel.model.code import Count, Entry, Excerpt, File, FileMatch, Hit, Symbol
from codeintel.model.findings import Finding, Findings
from codeintel.model.graphs import (
    CallEdge,
    CallGraph,
    CallPath,
    Dependency,
    DependencyMap,
    FolderDependency,
    FolderMap,
    Import,
)
from codeintel.model.hierarchy import Hierarchy, Inheritance
from codeintel.model.history import Blame, Change, Commit, Contributor, Diff, FileDiff, Hunk
from codeintel.model.reports import Conversation, Health, Outcome, Overview, SymbolContext
from codeintel.model.results import Gap, Results
from codeintel.render.html import changes, code, diffs, graphs, history, reports
from codeintel.render.html.blocks import prose
from codeintel.render.markup import Markup, markup
from codeintel.render.summaries import all_gaps, summary

# These have a title.
_ONE: dict[type, Callable[[Any], Markup]] = {
    **dict.fromkeys([CallGraph, Hierarchy, DependencyMap, FolderMap], graphs.graph),
    CallPath: lambda path: graphs.edges(path.edges),
    Changes: changes.changes,
    Impact: changes.impact,
    Diff: diffs.diff,
    SymbolContext: reports.symbol_context,
    Overview: reports.overview,
}
# One of these alone is drawn as a list of one.
_MANY: dict[type, Callable[[Any], Markup]] = {
    **dict.fromkeys([CallEdge, Inheritance, Dependency, FolderDependency], graphs.edges),
    **dict.fromkeys([File, Entry, Count], reports.files),
    Hit: code.hits,
    Excerpt: code.excerpts,
    Symbol: code.symbols,
    FileMatch: code.matches,
    Finding: code.findings,
    Import: graphs.imports,
    Commit: history.commits,
    Change: history.changes,
    SymbolChange: changes.symbols,
    Affected: changes.affected,
    Blame: history.blame,
    Contributor: history.contributors,
    FileDiff: diffs.files,
    Hunk: diffs.hunks,
    Outcome: reports.outcomes,
    Health: reports.health,
    Conversation: reports.conversations,
    Gap: reports.gaps,
}


def to_html(value: object) -> str:
    is_titled = type(value) in _ONE or isinstance(value, Results)
    title = t'<div class="ci-title"><b>{summary(value)}</b></div>' if is_titled else None
    gaps = reports.gaps(all_gaps(value))
    answer = prose(value.answer or "") if isinstance(value, Findings) else None
    # The last two classes keep MathJax from typesetting what lies between two dollar signs.
    return str(
        markup(
            t'<div class="codeintel tex2jax_ignore mathjax_ignore"><style>{_styles()}</style>'
            t"{title}{gaps}{answer}{_body(value)}</div>"
        )
    )


def _body(value: object) -> Markup:
    if type(value) in _ONE:
        return _ONE[type(value)](value)
    items = value.items if isinstance(value, Results) else [value]
    if not items:
        return Markup()
    kind = type(items[0])
    return _MANY[kind](items) if kind in _MANY else reports.any_rows(items)


@cache
def _styles() -> Markup:
    sheet = files(__package__).joinpath("style.css").read_text("utf-8")
    return Markup(" ".join(re.sub(r"(?s)/\*.*?\*/", "", sheet).split()))
