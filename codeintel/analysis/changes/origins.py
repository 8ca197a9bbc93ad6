"""What a definition was before the diff in which it seems to be new."""

import asyncio
import re
from collections.abc import Sequence

from codeintel.analysis.changes.likeness import Version, forerunners
from codeintel.analysis.changes.tracking import namesakes, version_of
from codeintel.analysis.source import Defined, Source
from codeintel.backends.protocols import Binary, Document, Lineage
from codeintel.model.code import File, Symbol
from codeintel.model.errors import Error, NotFound
from codeintel.model.history import Diff, FileDiff
from codeintel.syntax.languages import rules_for
from codeintel.transport.tasks import both

_MOST_SUSPECTS = 4
"""How many of the diff's files are parsed."""


async def origin_of(source: Lineage, new: Version, diff: Diff) -> Defined | None:
    suspects = _suspects(new, diff.files) if diff.base else []
    olds = [File(diff.origin, diff.repo, diff.base, file.old_path or "", None) for file in suspects]
    news = [File(diff.origin, diff.repo, diff.head, file.path, None) for file in suspects]
    before, after = await both(source.versions(olds), (source.versions if diff.head else source.read)(news))
    for error in (each for each in before if isinstance(each, Error) and not isinstance(each, NotFound | Binary)):
        raise error

    def find() -> Defined | None:
        successors = {
            Source(old): Source(now) if isinstance(now, Document) else None
            for old, now in zip(before, after, strict=True)
            if isinstance(old, Document)
        }
        defined = (Defined(old, d) for old in successors if old.try_parse() for d in old.parsed.definitions)
        by_version = {version_of(each): each for each in defined}
        alike = (by_version[version] for version in forerunners(new, by_version))
        return next((old for old in alike if _is_gone(old, successors[old.source], new)), None)

    return await asyncio.to_thread(find) if suspects else None


def _suspects(new: Version, files: Sequence[FileDiff]) -> list[FileDiff]:
    """The files that lost its name or its lines, or that hold some of it already."""
    symbol, rules = new.symbol, rules_for(new.symbol.path)
    own = {line.strip() for line in new.text.split("\n") if sum(map(str.isalnum, line)) > 3}
    name = re.compile(rf"(?<!\w){re.escape(symbol.name)}(?!\w)")

    def evidence(file: FileDiff) -> int:
        lost = {line[1:].strip() for hunk in file.hunks for line in hunk.lines if line[0] == "-"}
        signs = any(map(name.search, lost)) + 2 * (file.path == symbol.path and _is_reworked(file, symbol))
        return len(lost & own) + signs * (len(own) + 1)

    kin = (f for f in files if f.old_path and (r := rules_for(f.old_path)) and rules and r.family == rules.family)
    ranked = sorted(((evidence(file), file) for file in kin), key=lambda pair: -pair[0])
    return [file for weight, file in ranked[:_MOST_SUSPECTS] if weight]


def _is_reworked(file: FileDiff, symbol: Symbol) -> bool:
    """Whether a definition's lines are anything but an insertion."""
    for hunk in file.hunks:
        if 0 <= (at := symbol.start_line - hunk.new_start) < hunk.new_lines:
            marks = "".join(line[0] for line in hunk.lines)
            return "-" in marks or not marks.startswith("+" * (symbol.end_line - symbol.start_line + 1), at)
    return True


def _is_gone(old: Defined, now: Source | None, successor: Version) -> bool:
    """Whether its file has fewer of its name than it had; or keeps the name, and less of it than the successor does."""
    own, was = (successor.symbol.path, successor.symbol.line), version_of(old)
    left = [v for v in (namesakes(now, old.symbol) if now else ()) if (v.symbol.path, v.symbol.line) != own]
    if len(left) < len(namesakes(old.source, old.symbol)):
        return all(was.text != other.text for other in left)
    return all(was.likeness(other) < was.likeness(successor) for other in left)
