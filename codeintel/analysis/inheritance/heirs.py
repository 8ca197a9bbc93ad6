"""The types that may extend some others, found by their headings alone, since most uses of a type are no base."""

import re
from collections.abc import Sequence
from functools import partial

from codeintel.analysis.matching import kin
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.renames import local_names, renames
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import Workspace
from codeintel.model.code import TYPES, VARIABLES, Kind
from codeintel.model.errors import some
from codeintel.model.results import Gap, GapKind
from codeintel.syntax.languages import rules_for
from codeintel.transport.tasks import both, compute

MOST_RENAMES = 8
_PLAIN_NAME = re.compile(r"(?:[\w$]+(?:\.|::))*([\w$]+)\s*(?:<.*>|\[.*\])?", re.DOTALL)


async def suspected(workspace: Workspace, types: Sequence[Defined], narrowing: Narrowing) -> list[Defined]:
    """One search for all the types, and another only if one is given a new name."""
    families = kin({each.source.family for each in types})
    names = {each.definition.name for each in types}
    words: set[str] = set()
    sources: dict[Source, None] = {}
    fresh = set(names)
    for _ in range(MOST_RENAMES):
        words |= fresh
        files = [mention.file for mention in await workspace.mentions(fresh)]
        files = [file for file in files if not (rules := rules_for(file.path)) or rules.family in families]
        # A file that passes a name on is needed even where its own types are not, so it is only last in line.
        files.sort(key=lambda file: not narrowing.keeps(file))
        files = workspace.within_bound(files, f"mention {some(sorted(fresh))}")
        loaded, _ = await both(workspace.load(files), workspace.index({file.home for file in files}))
        matter = await compute(partial(_may_matter, workspace, names), loaded, "Parsing")
        loaded = [source for source, matters in zip(loaded, matter, strict=True) if matters]
        sources |= dict.fromkeys(loaded)
        others = await workspace.settle(partial(_other_names, workspace, names), loaded)
        names = names | {alias for aliases, _ in others for alias in aliases}
        if not (fresh := {word for _, found in others for word in found} - words):
            break
    else:
        message = f"Subtypes of {some(sorted(fresh))} were not sought: it is {MOST_RENAMES} renames away."
        workspace.notes.append(Gap(GapKind.LIMIT, workspace.backend.name, message))
    found = await compute(partial(_extending, names), [s for s in sources if narrowing.keeps(s.file)], "Resolving")
    return [heir for heirs in found for heir in heirs]


def _may_matter(workspace: Workspace, names: set[str], source: Source) -> bool:
    # Most files come up again at each level.
    if (key := (source, "extended")) not in workspace.known:
        rules = rules_for(source.file.path)
        workspace.known[key] = rules and rules.extended(source.document.text)
    extended = workspace.known[key]
    return (extended is None or not names.isdisjoint(extended)) and source.try_parse() is not None


def _other_names(workspace: Workspace, names: set[str], source: Source) -> tuple[set[str], set[str]]:
    """Those that imports and aliases give, and the words by which to find their users."""
    parsed, local = source.parsed, local_names(source, names)
    aliases = set()
    for d in parsed.definitions:
        if d.kind is Kind.TYPE or (d.kind in VARIABLES and parsed.language.is_dynamic and not d.is_member):
            value = _PLAIN_NAME.fullmatch(parsed.text(d.value)) if d.value else None
            if (value and value[1] in local) or any(base.name in local for base in d.bases):
                aliases.add(d.name)
    passed_on, words = renames(workspace, source, names | aliases, True, ())
    return aliases | passed_on, aliases | words


def _extending(names: set[str], source: Source) -> list[Defined]:
    parsed, local = source.parsed, local_names(source, names)
    types = (d for d in (*parsed.definitions, *parsed.containers) if d.kind in TYPES)
    return [Defined(source, d) for d in types if any(local.intersection(base.chain) for base in d.bases)]
