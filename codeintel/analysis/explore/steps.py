"""Gather candidates for a question, and rank them.

Nothing is remembered but parses, which are keyed by content, so an answer always fits the files as they are.
"""

import asyncio
from collections import Counter
from collections.abc import Sequence
from functools import partial

from codeintel.analysis.explore import neighbours, ranking, reasons
from codeintel.analysis.explore.gathering import MOST_READ, shortlist
from codeintel.analysis.explore.inquiry import Inquiry, sought
from codeintel.analysis.explore.question import Question
from codeintel.analysis.explore.ranking import MOST_IN_FILE, Candidate, Place
from codeintel.analysis.source import Source
from codeintel.analysis.workspace import Workspace
from codeintel.backends.protocols import Backend
from codeintel.backends.surveying import survey
from codeintel.model.code import File
from codeintel.model.errors import counted, some
from codeintel.model.findings import Finding, Findings
from codeintel.model.results import Gap, GapKind
from codeintel.query.categories import Skipper
from codeintel.query.scope import Scope
from codeintel.transport.tasks import compute

MOST_SCANNED = 16_000_000
"""Characters, in all the files that are read."""


async def explore(backend: Backend, text: str, scope: Scope, skipper: Skipper, limit: int | None) -> Findings:
    workspace = Workspace(backend, scope)
    inquiry, files = await candidates(workspace, Question.of(text), scope, skipper)
    if not files:
        return Findings.whole((), workspace.gaps)
    ranked = await best_places(inquiry, files, limit)

    def describe() -> list[Finding]:
        shown = zip(ranked[:limit], ranking.doubts(inquiry.question, ranked, files), strict=False)
        return [reasons.finding(inquiry, place, ranking.confidence(signs)) for place, signs in shown]

    found = await asyncio.to_thread(describe)
    if full := [f.path for f, count in Counter(File(*f.where) for f in found).items() if count == MOST_IN_FILE]:
        _cut(workspace, f"No more than {MOST_IN_FILE} places are shown in {some(full)}.", "Search there for the rest.")
    if len(found) < max(len(ranked), len(files)):
        _cut(workspace, f"Showing the best {counted(len(found), 'place')}; there are more.", "Raise the limit.")
        return Findings(tuple(found), gaps=workspace.gaps)
    return Findings.whole(found, workspace.gaps)


async def candidates(
    workspace: Workspace, question: Question, scope: Scope, skipper: Skipper
) -> tuple[Inquiry, list[Candidate]]:
    """The files that were read and have something of the question, best first."""
    if question.left_out:
        _cut(workspace, f"The question is too long to look for: {some(question.left_out)}.", "Shorten it.")
    surveys = await survey(workspace.backend, sought(question), scope)
    inquiry = await asyncio.to_thread(Inquiry, question, surveys)
    files = await asyncio.to_thread(shortlist, inquiry, await _definers(workspace, inquiry), skipper)
    workspace.notes += [*surveys.gaps, *skipper.gaps(workspace.backend.name)]
    if len(files) < (files.total or 0):
        message = f"{files.total:,} files have part of the question; the {len(files)} most promising were read."
        _cut(workspace, message, "Give a path, or use rarer words.")
    sources = _within_bound(workspace, await workspace.load(files))
    found = await compute(partial(ranking.candidate, inquiry), sources, "Ranking", width=1)
    return inquiry, sorted((file for file in found if file.is_relevant), key=lambda file: -file.score)


async def best_places(inquiry: Inquiry, files: Sequence[Candidate], limit: int | None) -> list[Place]:
    """Only the files that can have one of the first `limit` places are parsed."""
    near = neighbours.AMONG_FILES
    found = await compute(partial(ranking.places, inquiry), files[: limit and max(limit, near)], "Parsing")
    lifted = await asyncio.to_thread(neighbours.lift, _in_order(*found[:near]))
    return _in_order(lifted, *found[near:])


def _in_order(*groups: Sequence[Place]) -> list[Place]:
    return sorted((place for group in groups for place in group), key=lambda place: -place.score)


async def _definers(workspace: Workspace, inquiry: Inquiry) -> list[File]:
    """The files that may define the names that are in too many for all to be read."""
    names = [name.text for name in inquiry.question.names if inquiry.holders(name.text) > MOST_READ // 2]
    return [mention.file for mention in await workspace.mentions(names) if mention.may_define]


def _within_bound(workspace: Workspace, sources: Sequence[Source]) -> list[Source]:
    room, kept, left = MOST_SCANNED, [], []
    for source in sources:
        if (size := len(source.document.text)) <= room:
            room -= size
            kept.append(source)
        else:
            left.append(source.file.path)
    if left:
        _cut(workspace, f"Too large to rank along with the rest: {some(left)}.", "Give one as the path.")
    return kept


def _cut(workspace: Workspace, message: str, remedy: str) -> None:
    workspace.notes.append(Gap(GapKind.LIMIT, workspace.backend.name, message, remedy))
