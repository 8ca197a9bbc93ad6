"""Ask a codebase where a name is defined, who calls it, what depends on it and why it changed."""

from codeintel import sync
from codeintel.analysis.search import Stream
from codeintel.analysis.shaping import snippets
from codeintel.backends.local import Local
from codeintel.backends.protocols import Backend
from codeintel.catalog import Operation, Parameter, operations
from codeintel.client import Client
from codeintel.model.changes import Affected, Changes, Impact, SymbolChange
from codeintel.model.code import (
    Certainty,
    Count,
    Entry,
    Excerpt,
    File,
    FileMatch,
    Hit,
    Kind,
    Links,
    Located,
    Repo,
    Span,
    Symbol,
)
from codeintel.model.compiling import CompileInfo
from codeintel.model.errors import (
    Ambiguous,
    AuthError,
    ConfigError,
    Error,
    NotFound,
    QueryError,
    Unavailable,
    Unsupported,
)
from codeintel.model.findings import Finding, Findings
from codeintel.model.graphs import (
    CallEdge,
    CallGraph,
    CallPath,
    Dependency,
    DependencyMap,
    EdgeKind,
    FolderDependency,
    FolderMap,
    Import,
)
from codeintel.model.hierarchy import Hierarchy, Inheritance, Relation
from codeintel.model.history import (
    Activity,
    Blame,
    Change,
    Commit,
    Contributor,
    Diff,
    FileDiff,
    Hunk,
    Ref,
    RefKind,
    Status,
)
from codeintel.model.progress import Progress, on_progress
from codeintel.model.reports import Checkout, Conversation, Group, Health, Outcome, Overview, SymbolContext, Term
from codeintel.model.results import Answer, Gap, GapKind, Results
from codeintel.model.serial import from_json, to_json
from codeintel.render.budget import fit
from codeintel.render.style import Style
from codeintel.render.text import to_text
from codeintel.sources import connect
lazy from codeintel.backends.opengrok import OpenGrok
lazy from codeintel.backends.several import FirstOf, Together
lazy from codeintel.backends.sourcegraph import Sourcegraph
lazy from codeintel.backends.zoekt import Zoekt
lazy from codeintel.config import Models, Provider
lazy from codeintel.configuring import ConfigFile

__all__ = [
    "Activity",
    "Affected",
    "Ambiguous",
    "Answer",
    "AuthError",
    "Backend",
    "Blame",
    "CallEdge",
    "CallGraph",
    "CallPath",
    "Certainty",
    "Change",
    "Changes",
    "Checkout",
    "Client",
    "Commit",
    "CompileInfo",
    "ConfigError",
    "ConfigFile",
    "Contributor",
    "Conversation",
    "Count",
    "Dependency",
    "DependencyMap",
    "Diff",
    "EdgeKind",
    "Entry",
    "Error",
    "Excerpt",
    "File",
    "FileDiff",
    "FileMatch",
    "Finding",
    "Findings",
    "FirstOf",
    "FolderDependency",
    "FolderMap",
    "Gap",
    "GapKind",
    "Group",
    "Health",
    "Hierarchy",
    "Hit",
    "Hunk",
    "Impact",
    "Import",
    "Inheritance",
    "Kind",
    "Links",
    "Local",
    "Located",
    "Models",
    "NotFound",
    "OpenGrok",
    "Operation",
    "Outcome",
    "Overview",
    "Parameter",
    "Progress",
    "Provider",
    "QueryError",
    "Ref",
    "RefKind",
    "Relation",
    "Repo",
    "Results",
    "Sourcegraph",
    "Span",
    "Status",
    "Stream",
    "Style",
    "Symbol",
    "SymbolChange",
    "SymbolContext",
    "Term",
    "Together",
    "Unavailable",
    "Unsupported",
    "Zoekt",
    "connect",
    "fit",
    "from_json",
    "on_progress",
    "operations",
    "snippets",
    "sync",
    "to_json",
    "to_text",
]
