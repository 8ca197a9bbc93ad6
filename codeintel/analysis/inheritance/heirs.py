"""The types that may extend some others, found by their headings alone, since most uses of a type are no base."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import compress

from codeintel.analysis.matching import kin, may_be_of
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.renames import Renamed, follow_renames, local_names, may_pass_on, renames
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import Workspace
from codeintel.model.code import TYPES, VARIABLES, Kind
from codeintel.model.errors import some
from codeintel.transport.tasks import compute

_PLAIN_NAME = re.compile(r"(?:[\w$]+(?:\.|::))*([\w$]+)\s*(?:<.*>|\[.*\])?", re.DOTALL)


async def suspected(workspace: Workspace, types: Sequence[Defined], narrowing: Narrowing) -> list[Defined]:
    """One search for all the types, and another only if one is given a new name."""
    families = kin({each.source.family for each in types})
    sources: dict[Source, None] = {}

    async def read_users(names: set[str], words: set[str]) -> list[Renamed]:
        files = [mention.file for mention in await workspace.mentions(words)]
        files = [file for file in files if may_be_of(file, families)]
        # A file that passes a name on is needed even where its own types are not, so it is only last in line.
        files.sort(key=lambda file: not narrowing.keeps(file))
        loaded = await workspace.load_with_listings(workspace.within_bound(files, f"mention {some(sorted(words))}"))
        matter = await compute(lambda s: may_pass_on(workspace, s, names) and s.try_parse(), loaded, "Parsing")
        loaded = list(compress(loaded, matter))
        sources.update(dict.fromkeys(loaded))
        return await workspace.settle(partial(_other_names, workspace, names), loaded)

    own = {each.definition.name for each in types}
    names = await follow_renames(workspace, own, own, read_users, "Subtypes")
    found = await compute(partial(_extending, names), [s for s in sources if narrowing.keeps(s.file)], "Resolving")
    return [heir for heirs in found for heir in heirs]


def _other_names(workspace: Workspace, names: set[str], source: Source) -> Renamed:
    """Those that imports and aliases give."""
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
