"""Any value in a few words: its repr, and the title of its page or picture."""

from collections.abc import Iterable, Sized
from typing import Any

import attrs

from codeintel.model.changes import Affected, Changes, Impact, SymbolChange
from codeintel.model.code import Count, Entry, Excerpt, FileMatch, Hit, Located, Repo, Symbol
from codeintel.model.errors import counted, some
from codeintel.model.findings import Finding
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
from codeintel.model.results import Answer, Gap, Results
from codeintel.render import history, wording
from codeintel.render.labels import gap_text, one_line, shortened
from codeintel.render.style import Style, extent

_LISTED = 3
_LONGEST = 240
_NOUNS = {"Count": "file", "Entry": "item", "FileMatch": "file", "Health": "source", "Links": "file"}
_NOUNS |= {"Activity": "repo", "CompileInfo": "command", "Outcome": "result", "Change": "commit"}
_CALLS = {"callers": "Callers of", "callees": "Calls from", "both": "Calls to and from"}
_IMPORTS = {"uses": "Imports from", "used_by": "Importers of", "both": "Imports to and from"}
_HEIRS = {"subtypes": "Subtypes of", "supertypes": "Supertypes of", "both": "Hierarchy of"}


def short_repr(value: object) -> str:
    parts = [summary(value)]
    if isinstance(value, Answer) and (gaps := all_gaps(value)):
        parts.append(f"[{counted(len(gaps), 'gap')}: {', '.join(dict.fromkeys(gap.kind for gap in gaps))}]")
    if isinstance(value, Results) and value:
        parts.append(f"({', '.join([*map(repr, value[:_LISTED]), *['...'] * (len(value) > _LISTED)])})")
    return one_line(f"<{type(value).__name__} {' '.join(parts)}>")


def all_gaps(value: object) -> list[Gap]:
    """A value's gaps, and those of the answers inside it."""
    inner: Iterable[object] = ()
    match value:
        case Results():
            inner = value if value and isinstance(value[0], Answer | Outcome) else ()
        case Outcome():
            inner = [value.hits]
        case Change() | Changes():
            inner = [value.diff]
        case SymbolContext():
            inner = [value.excerpt]
    own = value.gaps if isinstance(value, Answer) else ()
    return list(dict.fromkeys([*own, *(gap for part in inner for gap in all_gaps(part))]))


def noun_for(item: object) -> str:
    return _NOUNS.get(name := type(item).__name__, name.lower())


def summary(value: object) -> str:
    """Generated code has names and paths of any length."""
    return shortened(_summary(value), _LONGEST)


def _summary(value: object) -> str:
    match value:
        case Results():
            return _page(value)
        case Located():
            return _located(value)
        case CallGraph() if value.to:
            return f"Calls from {_names(value.roots)} to {_names(value.to)}: {counted(len(value.paths), 'path')}"
        case CallGraph():
            return f"{_CALLS[value.direction]} {_names(value.roots)}: {_edges(value.edges)}"
        case Hierarchy():
            return f"{_HEIRS[value.direction]} {_names(value.roots)}: {_edges(value.edges)}"
        case DependencyMap() | FolderMap():
            noun = "file" if isinstance(value, DependencyMap) else "folder"
            roots = (value.roots[0].path or ".") if len(value.roots) == 1 else counted(len(value.roots), noun)
            return f"{_IMPORTS[value.direction]} {roots}: {_edges(value.edges)}"
        case CallEdge():
            return f"{value.caller.qualname} -> {value.callee.qualname} ({value.kind}, {value.certainty})"
        case CallPath():
            steps = [*(edge.caller for edge in value.edges[:1]), *(edge.callee for edge in value.edges)]
            return f"{shortened(' -> '.join(step.qualname for step in steps), 160)} ({value.certainty})"
        case Inheritance():
            return f"{value.child.qualname} {value.kind} {value.parent.qualname} ({value.certainty})"
        case Dependency():
            return f"{value.source.path}:{value.line} -> {value.target.path}"
        case Import():
            return f"{value.source.path}:{value.line} -> {shortened(value.module)}"
        case FolderDependency():
            return f"{value.source.path or '.'}/ -> {value.target.path or '.'}/ ({counted(value.imports, 'import')})"
        case Commit():
            return shortened(history.commit(value, Style()), 110)
        case Change():
            return f"{summary(value.commit)} ({_size(value.diff)})"
        case Diff():
            ends = (value.base or "nothing")[: wording.ID], value.head[: wording.ID] if value.head else "working tree"
            return f"{' to '.join(ends)}: {_size(value)}"
        case Changes():
            sizes = counted(len(value.commits), "commit"), counted(len(value.symbols), "definition"), _size(value.diff)
            return ", ".join(sizes)
        case Impact():
            uses = f"{counted(len(value.callers), 'caller')}, {counted(len(value.tests), 'test')}"
            return f"Impact of {counted(len(value.changed), 'change')}: {uses}"
        case SymbolChange():
            return f"{value.status} {summary(value.symbol)} +{value.added} -{value.removed}"
        case Affected():
            return f"{value.symbol.qualname} ({value.certainty}): {shortened(value.reason, 100)}"
        case FileDiff():
            return f"{value.status} {history.changed(value, Style())}"
        case Hunk():
            return wording.ranges(value)
        case SymbolContext():
            uses = f"{counted(len(value.callers), 'caller')}, {counted(len(value.tests), 'test')}"
            return f"{value.symbol.qualname} ({value.symbol.kind}): {uses}"
        case Overview():
            where = f"{some(value.repos)}/{value.path}".rstrip("/")
            return f"{where}: {wording.size(value)}"
        case Outcome():
            return f"{_quoted(value.query)}: {wording.state(value)}"
        case Conversation():
            return f"{value.state}: {_quoted(value.question)}"
        case Contributor():
            return f"{shortened(value.name)}: {counted(value.commits, 'commit')}"
        case Health():
            return f"{value.origin}: {'ok' if value.ok else 'not ok'}, {counted(len(value.problems), 'problem')}"
        case Repo():
            return value.name
        case Gap():
            return gap_text(value)
    return _fields(value)


def _page(page: Results[Any]) -> str:
    if page and isinstance(page[0], Blame):
        commits = {run.commit.id for run in page if run.commit}
        return f"{counted(sum(run.end - run.start + 1 for run in page), 'line')} from {counted(len(commits), 'commit')}"
    noun = noun_for(page[0]) if page else "item"
    if page.total in (None, len(page)):
        return counted(len(page), noun) + " so far" * (page.total is None and page.cursor is not None)
    return f"{len(page):,} of {counted(page.total or 0, noun)}"


def _located(value: Located) -> str:
    place = f"{value.repo}/{value.path}" + f"@{value.rev}" * bool(value.rev)
    match value:
        case Symbol():
            return f"{value.kind} {value.qualname} {place}:{value.line}"
        case Hit():
            return f"{place}:{value.line} {_quoted(value.text.strip())}"
        case Excerpt():
            return f"{place}:{extent(value.start, value.end)}" if value.end else f"{place} (empty)"
        case Blame():
            return f"{place}:{extent(value.start, value.end)} {shortened(history.blamed(value, Style()))}"
        case Finding():
            return f"{place}:{extent(value.line, value.end_line)} ({value.confidence:.0%})"
        case Count():
            return f"{place}: {counted(value.hits, 'hit')}"
        case FileMatch():
            return f"{place}: {counted(len(value.hits), 'hit')}"
        case Entry():
            return place + "/" * value.is_dir
    return place


def _fields(value: Any) -> str:
    def brief(held: object) -> str:
        if isinstance(held, str):
            return _quoted(str(held))
        return f"<{len(held):,}>" if isinstance(held, Sized) else f"{held:.3g}" if type(held) is float else str(held)

    fields = attrs.fields_dict(type(value))
    return " ".join(f"{name}={brief(getattr(value, name))}" for name in fields if name not in ("origin", "gaps"))


def _names(symbols: Iterable[Symbol]) -> str:
    return some(dict.fromkeys(shortened(symbol.qualname) for symbol in symbols))


def _edges(edges: Sized) -> str:
    return counted(len(edges), "edge")


def _size(diff: Diff) -> str:
    added, removed = wording.totals(diff.files)
    return f"{counted(len(diff.files), 'file')}, +{added:,} -{removed:,}"


def _quoted(text: str) -> str:
    return repr(shortened(text))
