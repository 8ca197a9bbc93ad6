"""A model's verdict, less what does not hold: it may cite only lines that it was shown and that the source has."""

from collections.abc import Sequence

import attrs

from codeintel.client import Client
from codeintel.llm.conversation import Place, Verdict, WrittenVerdict
from codeintel.llm.mentions import Cited, cited, full_path
from codeintel.llm.tools import Tools
from codeintel.model.code import Excerpt, File
from codeintel.model.errors import NotFound, QueryError, counted, some
from codeintel.model.findings import Finding
from codeintel.model.text import LONGEST_LINE
from codeintel.render.style import extent
from codeintel.transport.tasks import each

_MOST = 10
"""Of places, and of sentences."""
_LONGEST_REASON = 200
_LONGEST_SENTENCE = 1000
_CHOSEN = 0.5
"""The least confidence of a place that a model chose. It is nominal: no hit rate has been measured for it."""


@attrs.define
class Citations:
    code: Client
    tools: Tools
    ranked: Sequence[Finding]
    dropped: list[str] = attrs.Factory(list)
    """The locations that failed."""

    async def findings(self, verdict: Verdict) -> list[Finding]:
        found = await each(self._finding, verdict.places[:_MOST])
        return apart([finding for finding in found if finding])

    async def answer(self, verdict: Verdict) -> str | None:
        """A sentence falls with any of its citations, and the answer if none is left that has one."""
        given = verdict.answer[:_MOST] if isinstance(verdict, WrittenVerdict) else []
        sentences = [" ".join(text.split()) for text in given if len(text) <= _LONGEST_SENTENCE]
        kept = [text for text in sentences if await self._holds(text)]
        return " ".join(kept) if any(cited(text, self.tools.shown) for text in kept) else None

    @property
    def complaint(self) -> str:
        places = [ascii(place[:200]) for place in dict.fromkeys(self.dropped)]
        return (
            f"Dropped {counted(len(places), 'place')} that the model cited but the source did not show: {some(places)}."
        )

    async def _finding(self, place: Place) -> Finding | None:
        if not (whole := await self._checked(Cited(place.path, place.start, place.end))):
            return None
        lines = await self.code.read(File(*whole.where), start=place.start, end=place.end, expand=True)
        symbol = lines.symbol if lines.symbol and place.end <= lines.symbol.end_line else None
        reason = " ".join(place.reason.split())[:_LONGEST_REASON]
        reason = f"model: {reason if reason and await self._holds(reason) else 'no reason'}"
        first = symbol.line if symbol and place.start <= symbol.line <= place.end else place.start
        text = whole.text.split("\n")[first - 1].strip()[:LONGEST_LINE]
        finding = Finding(*whole.where, place.start, place.end, symbol, reason, _CHOSEN, text, text_line=first)
        ranked = [other.confidence for other in self.ranked if _overlap(finding, other)]
        return attrs.evolve(finding, confidence=max([_CHOSEN, *ranked]))

    async def _holds(self, text: str) -> bool:
        return all([await self._checked(citation) for citation in cited(text, self.tools.shown)])

    async def _checked(self, citation: Cited) -> Excerpt | None:
        """The whole file, if the citation holds."""
        path, start, end = citation
        file, shown = self.tools.shown.get(full_path(path, self.tools.shown), (None, []))
        if file and 1 <= start <= end and any(first <= end and start <= last for first, last in shown):
            try:
                if end <= (whole := await self.tools.open(file)).end:
                    return whole
            except NotFound, QueryError:
                pass
        self.dropped.append(f"{path}:{extent(start, end)}")
        return None


def apart(findings: Sequence[Finding], others: Sequence[Finding] = ()) -> list[Finding]:
    """The findings without repeats, then those of the others that touch none of them."""
    kept: list[Finding] = []
    for finding in findings:
        if not any(_overlap(finding, other) for other in kept):
            kept.append(finding)
    return [*kept, *(other for other in others if not any(_overlap(one, other) for one in kept))]


def _overlap(one: Finding, other: Finding) -> bool:
    return (
        (one.home, one.path) == (other.home, other.path) and one.line <= other.end_line and other.line <= one.end_line
    )
