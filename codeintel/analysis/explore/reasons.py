"""A place as a finding: why it was chosen, in the code's own words, and the line that shows it best."""

from collections.abc import Iterator

from codeintel.analysis.explore.inquiry import Inquiry
from codeintel.analysis.explore.lines import Role
from codeintel.analysis.explore.ranking import Place
from codeintel.analysis.explore.words import identifiers, split
from codeintel.model.findings import Finding
from codeintel.model.text import make_hit

_MOST_WORDS = 4
_LONGEST_QUOTE = 40


def finding(inquiry: Inquiry, place: Place, confidence: float) -> Finding:
    source, region = place.candidate.source, place.region
    number = _telling_line(inquiry, place)
    text = make_hit(source.file, number, "".join(source.document.lines[number - 1 : number]), ()).text.strip()
    symbol = source.symbol(region.definition) if region.definition else None
    reason = "; ".join(filter(None, [*_reasons(inquiry, place), place.link]))
    reason = reason or "its file has part of a word of the question"
    return Finding(*source.file.where, region.start, region.end, symbol, reason, confidence, text, text_line=number)


def _pointed_line(place: Place) -> int | None:
    line = place.pointer.line if place.pointer else None
    return line if line and place.region.holds(line) else None


def _telling_line(inquiry: Inquiry, place: Place) -> int:
    region = place.region
    numbered = region.numbered(place.candidate.source.document)
    quoted = (n for n, line in numbered for quote in inquiry.question.quotes if quote.lower() in line.lower())
    if exact := _pointed_line(place) or next(quoted, None):
        return exact
    head = region.definition.line if region.definition else region.start
    if any(name.text == region.name and name.is_sure for name in inquiry.question.names):
        return next((line.number for line in place.lines if line.name == region.name), head)
    said = [line for line in place.lines if line.role is not Role.IMPORT] or place.lines
    return max(said, key=lambda line: (inquiry.weigh(line.has), line.number == head)).number if said else head


def _reasons(inquiry: Inquiry, place: Place) -> Iterator[str]:
    """Each word of the question is told once, where it counts most."""
    source, region, vocabulary = place.candidate.source, place.region, inquiry.vocabulary
    text = region.text(source.document)
    told: set[int] = set()
    if pointed := _pointed_line(place):
        yield f"the question points at line {pointed}"
    elif place.pointer:
        yield f"the trace names {place.pointer.function}, which is not at line {place.pointer.line} here"
    elif source.file in inquiry.pointed:
        yield "the question names this file"
    for quote in inquiry.question.quotes:
        if quote.lower() in text.lower():
            told.update(vocabulary.within(quote))
            yield f'holds "{quote[:_LONGEST_QUOTE]}{"…" * (len(quote) > _LONGEST_QUOTE)}"'
    if any(name.text == region.name for name in inquiry.question.names):
        told.update(vocabulary.within(region.name))
        yield f"{'defines' if region.definition else 'seems to define'} {region.name}"
    elif held := [name.text for name in inquiry.question.names if name.is_sure and name.text in identifiers(text)]:
        told.update(vocabulary.within(" ".join(held)))
        yield f"mentions {', '.join(held)}"
    for where, said in (("name", region.name), ("path", source.file.path), ("text", text)):
        best: dict[int, str] = {}
        for word in dict.fromkeys([*split(said), *identifiers(said)]):
            for index, likeness in vocabulary[word].items():
                if index not in told and (index not in best or likeness > vocabulary[best[index]][index]):
                    best[index] = word
        told.update(index for index, word in best.items() if vocabulary[word][index] == 1)
        if weightiest := sorted(best, key=lambda i: -inquiry.weights[i] * vocabulary[best[i]][i])[:_MOST_WORDS]:
            yield f"{where} has {', '.join(dict.fromkeys(best[index] for index in sorted(weightiest)))}"
