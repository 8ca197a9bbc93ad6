"""What text, compact text, pages and pictures all say in the same words. Each escapes them in its own way."""

from collections.abc import Sequence

from codeintel.model.changes import Affected, SymbolChange
from codeintel.model.code import Certainty, Kind, Symbol
from codeintel.model.errors import counted
from codeintel.model.graphs import CallEdge
from codeintel.model.hierarchy import Inheritance
from codeintel.model.history import Blame, Commit, FileDiff, Hunk
from codeintel.model.reports import Outcome, Overview
from codeintel.model.results import Answer, GapKind

ID = 10
"""How many characters of a commit's id are shown."""
TOP_LEVEL = "(top level)"
BY_FLAG, BY_VERBOSE = "--guesses lists them", "verbose lists them"
"""How to see the guesses that are counted: on the command line, and in compact text."""


def is_cut(answer: Answer) -> bool:
    return any(gap.kind is GapKind.LIMIT for gap in answer.gaps)


def absent(answer: Answer) -> str:
    """In an answer that was cut, to see none is not to know that there are none."""
    return "shown" if is_cut(answer) else "found"


def name(symbol: Symbol) -> str:
    return TOP_LEVEL if symbol.kind is Kind.FILE else symbol.qualname


def doubt(edge: CallEdge | Inheritance) -> str:
    return "" if edge.certainty is Certainty.RESOLVED else f"{edge.certainty}: {edge.reason}"


def sites(edge: CallEdge) -> str:
    return ",".join(str(site.line) for site in edge.sites)


def guesses_apart[T: CallEdge | Inheritance | Affected](found: Sequence[T], *, listed: bool) -> tuple[list[T], list[T]]:
    """What to list, and what only to count: those that match by name only, unless they are to be `listed`."""
    shown: list[T] = []
    guesses: list[T] = []
    for each in found:
        (guesses if each.certainty is Certainty.NAME_ONLY and not listed else shown).append(each)
    return shown, guesses


def body(commit: Commit) -> str:
    """Its message, after the subject."""
    return commit.message.partition("\n\n")[2].strip("\n")


def no_commit(run: Blame) -> str:
    return "not committed" if run.uncommitted else "not in the history at hand"


def ids(change: SymbolChange) -> list[str]:
    return [*["uncommitted"] * change.uncommitted, *(commit[:ID] for commit in change.commits)]


def ranges(hunk: Hunk) -> str:
    return f"@@ -{hunk.old_start},{hunk.old_lines} +{hunk.new_start},{hunk.new_lines} @@"


def totals(files: Sequence[FileDiff]) -> tuple[int, int]:
    """The lines that were added, and removed."""
    return sum(file.added for file in files), sum(file.removed for file in files)


def state(outcome: Outcome) -> str:
    repeats = f", and {outcome.repeats:,} listed above" if outcome.repeats else ""
    return "failed" if outcome.error else counted(len(outcome.hits), "hit") + repeats


def size(view: Overview) -> str:
    return counted(view.files, "file") if view.lines is None else counted(view.lines, "line")
