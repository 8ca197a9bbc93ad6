"""Values made by hand, with any text in every place where a repository or a server has a say."""

from datetime import UTC, datetime

import codeintel as ci
from codeintel import Certainty, EdgeKind, Kind

WHEN = datetime(2024, 3, 5, tzinfo=UTC)


def symbol(name, path="a.py", url=None, line=1):
    return ci.Symbol("local", "repo", None, path, url, name, name, Kind.FUNCTION, line, line, line + 1, f"def {name}()")


def call(caller, callee, certainty=Certainty.RESOLVED, kind=EdgeKind.CALL, reason="in scope"):
    return ci.CallEdge(caller, callee, kind, certainty, reason, (ci.Hit(*caller.where, 2, "call()", ()),))


def graph(*edges, gaps=()):
    return ci.CallGraph((edges[0].callee,), "callers", 2, edges, gaps=gaps)


def graphs(text, url=None):
    """One of each kind of graph."""
    gaps = [ci.Gap(ci.GapKind.SKIPPED, text, text, text)]
    one, two = symbol(text, text, url), symbol(text + "2", text, url, 5)
    file, other = ci.File(*one.where), ci.File(text, text, text, text + "2", url)
    folder, another = ci.Entry(*file.where, True), ci.Entry(*other.where, True)
    hit = ci.Hit(*one.where, 1, text, (ci.Span(0, len(text)),))
    lost = (ci.Import(file, text, 1, False),)
    heir = ci.Inheritance(two, one, ci.Relation.IMPLEMENTS, Certainty.POSSIBLE, text)
    change = ci.SymbolChange(one, ci.Status.RENAMED, 1, 1, two, (text,))
    affected = ci.Affected(two, (one,), Certainty.POSSIBLE, text, (hit,))
    return [
        graph(call(two, one, Certainty.NAME_ONLY, reason=text), call(one, one), gaps=gaps),
        ci.Hierarchy((one,), "both", (heir,), (hit,), gaps),
        ci.DependencyMap((file,), "uses", 1, (ci.Dependency(file, text, 1, True, other),), lost, lost, gaps=gaps),
        ci.FolderMap((folder,), "uses", (ci.FolderDependency(folder, another, 2, False),), (text,), lost, gaps=gaps),
        ci.Impact(text, text, text, text, (change,), (affected,), (), gaps),
    ]


def everything(text, url=None):
    """At least one value of each public type, alone and in a page."""
    drawn = calls, heirs, imports, folders, impact = graphs(text, url)
    gaps, one, where = calls.gaps, calls.roots[0], (text, text, text, text + ".py", url)
    hit = ci.Hit(*where, 2, text, (ci.Span(0, len(text) // 2),), (text,), (text,), False, one, Certainty.POSSIBLE)
    excerpt = ci.Excerpt(*where, 1, text.count("\n") + 1, text, one, gaps=gaps)
    commit = ci.Commit(text, text, text, text, text, WHEN, f"{text}\n\n{text}", (text, text), (text,))
    hunk = ci.Hunk(1, 2, 1, 2, (f" {text}", f"-{text} a", f"+{text} b"), text)
    file = ci.FileDiff(text, text + "2", ci.Status.RENAMED, 1, 1, (hunk,))
    diff = ci.Diff(text, text, text, text, (file,), text, gaps)
    finding = ci.Finding(*where, 1, 2, one, text, 0.5, text)
    items = [
        *(one, hit, excerpt, commit, hunk, file, finding, *gaps),
        *(calls.edges[0], *heirs.edges, *imports.edges, *imports.external, *folders.edges),
        *(*impact.changed, *impact.callers),
        *(ci.File(*where), ci.Entry(*where, True), ci.Links(*where, url or text), ci.Count(*where, 3)),
        ci.Repo(text, text, url),
        ci.FileMatch(*where, (hit,), (text,)),
        ci.CompileInfo(*where, text, text, (text,), (text,), (text,), text),
        ci.Blame(*where, 1, text.count("\n") + 1, text, commit),
        ci.Blame(*where, 1, text.count("\n") + 1, text, None),
        ci.Contributor(text, text, text, 1, WHEN, WHEN),
        ci.Activity(text, text, 1, WHEN),
        ci.Ref(text, text, text, ci.RefKind.TAG, text),
        ci.Change(commit, diff),
        ci.Outcome(text, ci.Results((hit,), gaps=gaps), 1, text),
        ci.Health(text, text, False, 0.1, {text: text}, (text,)),
        ci.Term(text, 1, (text,)),
        ci.Group(text, (text,)),
        ci.Checkout(text, text, text, text, text, None),
    ]
    return [
        *items,
        *(ci.Results((item,), 1, None, gaps) for item in items),
        *drawn,
        diff,
        ci.Results(gaps=gaps),
        ci.CallPath(calls.edges[:1], Certainty.POSSIBLE),
        ci.Findings((finding,), 1, None, gaps, answer=text),
        ci.Changes((commit,), impact.changed, diff),
        ci.SymbolContext(one, excerpt, one, (one,), calls.edges, calls.edges, commit, (one,)),
        ci.Overview(text, (text,), text, 1, {text: 1}, (commit,), (ci.Entry(*where, True),), gaps=gaps),
        ci.Overview(text, (text,), text, 1, {text: 1}, (), (), 5, (one,), (text,), gaps),
        ci.Conversation(text, text, text, text, text, url, gaps),
    ]
