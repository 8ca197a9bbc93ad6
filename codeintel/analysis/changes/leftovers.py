"""What still uses or imports a definition that was deleted, renamed or moved."""

import re
from collections.abc import Sequence

import attrs

from codeintel.analysis.changes.comparison import Comparison
from codeintel.analysis.indirect import callers_of
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.resolution.verdicts import Link
from codeintel.analysis.source import Defined, Source
from codeintel.model.code import Hit, Symbol
from codeintel.model.errors import NotFound, Unsupported, some
from codeintel.model.results import Gap, GapKind
from codeintel.model.text import make_hit
from codeintel.syntax.facts import Use
from codeintel.syntax.layout import stem
from codeintel.transport.tasks import compute


async def uses_left(found: Comparison, gone: Sequence[Defined], narrowing: Narrowing) -> list[Link]:
    """They are resolved in the old code, and count if they are still in the new."""
    names = {old.definition.name for old in gone}
    # To learn that nothing spells the names is much quicker than to search another revision.
    if not await found.new.mentions(names):
        return []
    try:
        links = [link for link in await callers_of(found.old, gone, narrowing) if not link.is_vague]
    except (Unsupported, NotFound) as error:  # A submodule's commit is no revision of the repository round it.
        message = f"What used {some(sorted(names))} before the change is not known: {error}"
        found.new.notes.append(Gap(GapKind.UNSUPPORTED, found.diff.origin, message))
        return []
    renamed = {file.old_path: file.path for file in found.diff.files}
    paths = {link.source: renamed.get(link.source.file.path, link.source.file.path) for link in links}
    loaded = await found.new.load({found.new.file(old.file.home, path) for old, path in paths.items()})
    sources = {source.file.path: source for source in loaded}

    def still(link: Link) -> list[Link]:
        source = sources.get(paths[link.source])
        if not (source and source.try_parse()):
            return []
        same = (use for use in source.parsed.uses(link.use.name) if _trait(use) == _trait(link.use))
        return [attrs.evolve(link, source=source, use=use) for use in same]

    return [link for each in await compute(still, links, "Resolving") for link in each]


def _trait(use: Use) -> object:
    return use.owner and use.owner.qualname, use.expression.chain


async def imports_left(found: Comparison, gone: Sequence[Defined]) -> list[tuple[Symbol, Hit, Symbol]]:
    """Each file and line that takes such a name from a module called as its old file was. An import is not a use."""
    wanted = {(stem(old.symbol.path), old.symbol.name): old.symbol for old in gone if not old.definition.container}
    names = {name for _, name in wanted}
    files = [mention.file for mention in await found.new.mentions(names)]

    def within(source: Source) -> list[tuple[Symbol, Hit, Symbol]]:
        return [
            (source.symbol(None), make_hit(source.file, line, source.document.lines[line - 1], ()), old)
            for imported in (source.parsed.imports if source.holds(names) and source.try_parse() else ())
            for word in re.split(r"[./:]", imported.module)[-2:]
            if (line := imported.line) and (old := wanted.get((word, imported.name or "")))
        ]

    sources = await found.new.load(found.new.within_bound(files, f"mention {some(sorted(names))}"))
    return [pair for each in await compute(within, sources, "Parsing") for pair in each]
