"""The signs that a file, or a region of one, answers a question. `weights.py` says what each is worth."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from codeintel.analysis.explore import paths
from codeintel.analysis.explore.inquiry import Inquiry
from codeintel.analysis.explore.lines import Line, Role
from codeintel.analysis.explore.question import Name
from codeintel.analysis.explore.regions import Region
from codeintel.analysis.explore.vocabulary import Likeness, joined
from codeintel.analysis.explore.words import split
from codeintel.backends.protocols import Document
from codeintel.model.code import TYPES, VARIABLES

Signs = dict[str, float]
"""Most are from 0 to 1. One that is missing is 0."""

_HEAD = 40
_PASSAGE = 30


def of_file(inquiry: Inquiry, document: Document, lines: Sequence[Line]) -> Signs:
    path, size, weigh = document.file.path, len(document.lines), inquiry.weigh
    types, functions = ({line.name for line in lines if line.role is role} for role in (Role.TYPE, Role.FUNCTION))
    signs = _of_path(inquiry, path) | {
        "code": _frequency(inquiry, (line for line in lines if line.role is Role.CODE), 1 + size / 200),
        "prose": _frequency(inquiry, (line for line in lines if line.role is Role.PROSE), 1 + size / 500),
        "head": weigh(joined(line.has for line in lines if line.number <= _HEAD and line.role is not Role.IMPORT)),
        "line": max((weigh(line.has) for line in lines), default=0),
        "passage": _best_passage(inquiry, lines),
        "type": max((_fit(inquiry, name) for name in types), default=0),
        "function": max((_fit(inquiry, name) for name in functions), default=0),
        "quote": _quoted(inquiry, document.text),
        "pointer": max((strength for _, strength in inquiry.pointed.get(document.file, ())), default=0),
    }
    title, names = split(paths.title(path)), defaultdict(list)
    for name in inquiry.question.names:
        names[_standing(inquiry, name)].append(name)
    for standing, alike in names.items():
        tests = {
            "held": [name.text in document.text for name in alike],
            "defined": [name.text in types or name.text in functions for name in alike],
            "type": [name.text in types for name in alike],
            "title": [split(name.text) == title for name in alike],
            "owner": [_is_owned(name, path, types) and name.text in types | functions for name in alike],
        }
        signs |= {f"{standing} {test}": sum(passed) / len(alike) for test, passed in tests.items()}
    return signs


def of_region(inquiry: Inquiry, document: Document, region: Region, lines: Sequence[Line]) -> Signs:
    """`lines` are the region's own."""
    vocabulary, definition = inquiry.vocabulary, region.definition
    size = max(region.end - region.preface + 1 - len(region.members), 1)
    container = definition.container if definition else ""
    said = [line for line in lines if line.role is not Role.IMPORT]
    around = vocabulary.within(f"{document.file.path} {container}")
    signs = {
        "name": inquiry.weigh(vocabulary.within(region.name)),
        "name share": vocabulary.share(region.name),
        "words": inquiry.weigh(joined([around, *(line.has for line in said)])),
        "density": _frequency(inquiry, said, 1 + size / 8),
        "size": math.log(size) / 5,
        "oversize": math.log(max(size / 100, 1)),
        "minor": bool(definition and (definition.kind in VARIABLES or definition.is_declaration)),
        "nameless": not region.name,
        "quote": _quoted(inquiry, region.text(document)) if inquiry.question.quotes else 0,
    }
    for name in inquiry.question.names:
        if name.is_sure and any(name.text in document.lines[line.number - 1] for line in said):
            signs["held"] = 1
        if name.text == region.name:
            signs[_standing(inquiry, name)] = 1
            signs["owner"] = bool(name.owner) and name.owner == container.rpartition(".")[2]
            signs["named type"] = bool(definition and definition.kind in TYPES and inquiry.question.is_lone)
    return signs


def _of_path(inquiry: Inquiry, path: str) -> Signs:
    vocabulary, title, folder = inquiry.vocabulary, paths.title(path), path.rpartition("/")[0]
    in_title, kind = vocabulary.within(title), paths.kind_of(path)
    return {
        "title share": vocabulary.share(title),
        # A question tends to start with its subject.
        "title subject": max((likeness / (1 + index) for index, likeness in in_title.items()), default=0),
        "folder": inquiry.weigh({i: like for i, like in vocabulary.within(folder).items() if i not in in_title}),
        "folder share": vocabulary.share(folder.rpartition("/")[2]),
        "depth": math.log(1 + path.count("/")),
        "declarations": path.endswith((".h", ".d.ts", ".pyi")),
        f"{kind} asked for" if kind in inquiry.asks_for else kind: 1,
    }


def _standing(inquiry: Inquiry, name: Name) -> str:
    return "lone name" if inquiry.question.is_lone else "sure name" if name.is_sure else "maybe name"


def _is_owned(name: Name, path: str, types: set[str]) -> bool:
    return bool(name.owner) and (name.owner in types or name.owner.lower() in path.lower())


def _fit(inquiry: Inquiry, name: str) -> float:
    """1 if a name has every word of the question, and no other."""
    has = inquiry.vocabulary.within(name)
    return inquiry.weigh(has) * inquiry.vocabulary.share(name) if has else 0


def _frequency(inquiry: Inquiry, lines: Iterable[Line], half: float) -> float:
    """As in BM25, each further line with a word adds less; `half` of them earn half its weight."""
    counts: Likeness = defaultdict(float)
    for line in lines:
        for index, likeness in line.has.items():
            counts[index] += likeness * likeness
    return inquiry.weigh({index: count / (count + half) for index, count in counts.items()})


def _best_passage(inquiry: Inquiry, lines: Sequence[Line]) -> float:
    halves = defaultdict(list)
    for line in lines:
        halves[2 * line.number // _PASSAGE].append(line.has)
    has = {at: joined(half) for at, half in halves.items()}
    return max((inquiry.weigh(joined([has[at], has.get(at + 1, {})])) for at in has), default=0)


def _quoted(inquiry: Inquiry, text: str) -> float:
    quotes = inquiry.question.quotes
    return sum(inquiry.rarity(quote) for quote in quotes if quote.lower() in text.lower()) / (len(quotes) or 1)
