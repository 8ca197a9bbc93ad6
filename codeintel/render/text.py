"""Any answer as text."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from codeintel.model.changes import Changes, Impact, SymbolChange
from codeintel.model.code import Count, Entry, Excerpt, File, FileMatch, Hit, Links, Repo, Symbol
from codeintel.model.compiling import CompileInfo
from codeintel.model.errors import counted
from codeintel.model.findings import Finding, Findings
from codeintel.model.graphs import CallGraph, DependencyMap, FolderMap
from codeintel.model.hierarchy import Hierarchy
from codeintel.model.history import Activity, Blame, Change, Commit, Contributor, Diff, Ref
from codeintel.model.reports import Checkout, Conversation, Group, Health, Outcome, Overview, SymbolContext, Term
from codeintel.model.text import split_lines
from codeintel.render import changes, code, findings, graphs, hierarchy, history, reports
from codeintel.render.style import Style
lazy from codeintel.render.summaries import summary

Renderer = Callable[[Any, Style], Iterable[str]]

_ONE: dict[type, Renderer] = {
    CallGraph: graphs.call_graph,
    DependencyMap: graphs.dependency_map,
    FolderMap: graphs.folder_map,
    Hierarchy: hierarchy.tree,
    Findings: findings.answered,
    Diff: history.diff,
    Change: history.change,
    Changes: changes.changes,
    Impact: changes.impact,
    SymbolContext: reports.symbol_context,
    Overview: reports.overview,
    Conversation: lambda talk, style: map(style.text, [f"{talk.name}: {talk.state}", *split_lines(talk.answer)]),
}
_MANY: dict[type, Renderer] = {
    Hit: code.hits,
    Finding: findings.findings,
    Excerpt: code.excerpts,
    Symbol: code.symbols,
    Count: lambda counts, style: (f"{style.path(count)}: {count.hits}" for count in counts),
    File: lambda files, style: map(style.path, files),
    Repo: lambda repos, style: (
        style.paint("path", style.prefix(repo.origin, repo.name) or repo.name) for repo in repos
    ),
    Entry: reports.entries,
    Commit: history.commits,
    Change: history.story,
    SymbolChange: changes.symbols,
    Blame: history.blame,
    Ref: history.refs,
    Contributor: history.contributors,
    Activity: lambda found, style: (
        style.text(f"{one.repo}: {counted(one.commits, 'commit')}, last {one.last:%Y-%m-%d}") for one in found
    ),
    Outcome: reports.outcomes,
    CompileInfo: reports.compile_info,
    Health: reports.health,
    FileMatch: code.matches,
    Term: lambda terms, style: (style.text(f"{term.text} ({term.score})") for term in terms),
    Group: lambda groups, style: (style.text(f"{group.name}: {', '.join(group.repos)}") for group in groups),
    Checkout: reports.checkouts,
    Links: lambda found, style: (style.text(f"page: {one.url} download: {one.download}") for one in found),
}


def to_text(value: object, style: Style | None = None) -> str:
    """An answer, or a list of values, as the command line prints it. Gaps are left to the caller."""
    return "".join(f"{line}\n" for line in lines(value, style or Style()))


def lines(value: object, style: Style) -> Iterable[str]:
    if type(value) in _ONE:
        return _ONE[type(value)](value, style)
    items = value if isinstance(value, Sequence) else [value]
    return _MANY.get(type(items[0]), _summaries)(items, style) if items else ()


def _summaries(values: Sequence[object], style: Style) -> Iterable[str]:
    """For the parts of an answer, such as its edges, which have no layout apart from it."""
    return (style.text(summary(value)) for value in values)
