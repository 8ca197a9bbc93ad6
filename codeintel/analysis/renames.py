"""The other names under which files pass a definition on: by imports, exports and subclasses."""

from collections.abc import Awaitable, Callable, Sequence

from codeintel.analysis.resolution.resolver import Resolver
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import Workspace
from codeintel.model.code import Kind
from codeintel.model.errors import some
from codeintel.model.results import Gap, GapKind
from codeintel.syntax.facts import DEFAULT, WHOLE_FILE, ImportedName
from codeintel.syntax.languages import rules_for
from codeintel.syntax.layout import Outside

MOST_RENAMES = 8
"""How many times in a row we follow a name that is exported under another, or a constructor to a subclass."""

Renamed = tuple[set[str], set[str]]
"""New names, and the words by which to find their users."""


async def follow_renames(
    workspace: Workspace,
    names: set[str],
    words: set[str],
    read: Callable[[set[str], set[str]], Awaitable[Sequence[Renamed]]],
    sought: str,
) -> set[str]:
    """Call `read` with the names so far and the words not yet searched for, until it finds no more. Gives all names."""
    searched: set[str] = set()
    for _ in range(MOST_RENAMES):
        searched |= words
        found = await read(names, words)
        names = names.union(*(aliases for aliases, _ in found))
        if not (words := {word for _, more in found for word in more} - searched):
            return names
    message = f"{sought} of {some(sorted(words))} were not sought: it is {MOST_RENAMES} renames or subclasses away."
    workspace.notes.append(Gap(GapKind.LIMIT, workspace.backend.name, message))
    return names


def may_pass_on(workspace: Workspace, source: Source, names: set[str]) -> bool:
    """False if a file's text shows, without parsing, that it neither renames nor extends any of some names."""
    # Most files come up again at each level.
    if (key := (source, "extended")) not in workspace.known:
        rules = rules_for(source.file.path)
        workspace.known[key] = rules and rules.extended(source.document.text)
    extended = workspace.known[key]
    return extended is None or not names.isdisjoint(extended)


def renames(
    workspace: Workspace, source: Source, names: set[str], importable: bool, inherited: Sequence[Defined]
) -> Renamed:
    """Those under which a file passes some names on."""
    parsed = source.parsed
    renamed = [i for i in parsed.imports if i.name in names and i.alias not in (i.name, "*", "_")]
    aliases = {
        i.alias for i in renamed if i.alias and (importable or i.exported) and _is_passed_on(workspace, source, i)
    }
    aliases |= _heirs(source, names, inherited)
    if DEFAULT not in aliases and not (DEFAULT in names and parsed.named(DEFAULT)):
        return aliases, aliases
    # Each importer of a default export picks its own name for it, but must spell the module's.
    module = parsed.language.layout.import_words(source.file.path, workspace.project(source.file.home))
    return aliases, aliases - {DEFAULT} | module


def local_names(source: Source, names: set[str]) -> set[str]:
    """Some names, and whatever else a file calls them."""
    local = {
        i.alias
        for i in source.parsed.imports
        if i.alias and (i.name in names or (i.name is None and DEFAULT in names)) and not i.exported
    }
    return (names | local) - {"*"}


def _heirs(source: Source, names: set[str], constructors: Sequence[Defined]) -> set[str]:
    """The classes that extend one of some names, and lack one of its constructors."""
    bases, wanted = local_names(source, names), {c.definition.name for c in constructors}
    return {
        d.name
        for d in (source.parsed.definitions if wanted else ())
        if any(base.name in bases for base in d.bases)
        and not all(any(own.parent is d for own in source.parsed.named(name)) for name in wanted)
    }


def _is_passed_on(workspace: Workspace, source: Source, imported: ImportedName) -> bool:
    """Whether another file can import what this one does."""
    parsed = source.parsed
    if parsed.language.has_globals:
        is_listed = any(i.exported and not i.module and i.name == imported.alias for i in parsed.imports)
        return (imported.exported or is_listed) and imported.scope == WHOLE_FILE
    scopes = {WHOLE_FILE, *(d.extent for d in parsed.definitions if d.kind is Kind.MODULE)}
    if parsed.language.has_packages or imported.scope not in scopes:
        return False
    return Resolver(workspace).modules.locate(source, imported) is not Outside.EXTERNAL
