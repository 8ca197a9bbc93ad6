"""The uses that lead to some definitions, and those that lead out of one."""

import operator
import posixpath
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from codeintel.analysis.matching import NameMatcher, may_be_of, note_other_languages
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.renames import Renamed, follow_renames, local_names, may_pass_on, renames
from codeintel.analysis.resolution.dispatch import may_be_subtype
from codeintel.analysis.resolution.meanings import Found, Given, Instance, Meaning, Nothing
from codeintel.analysis.resolution.resolver import Resolver
from codeintel.analysis.resolution.verdicts import Link, Targets, as_meant, implied_by, made_by
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import MOST_FILES, Wanted, Workspace, for_all
from codeintel.model.code import FUNCTIONS, File, Kind
from codeintel.model.errors import some
from codeintel.query.languages import is_code
from codeintel.syntax.facts import DEFAULT, Definition, Role, Use
from codeintel.syntax.layout import shared_depth, stem

_FRONTS = ("__init__", "index", "lib", "mod")


class _Search:
    """Judges each use once, however often its file has to wait for others."""

    def __init__(self, workspace: Workspace, targets: Sequence[Defined], narrowing: Narrowing) -> None:
        self._workspace, self._targets, self._narrowing = workspace, targets, narrowing
        self._indexed = Targets(targets)
        self._constructs = any(target.constructs for target in targets)
        self._judged: dict[Source, tuple[Resolver, dict[Use, list[Link]]]] = {}
        self._done: dict[Source, tuple[set[str], list[Link]]] = {}

    def links_in(self, names: set[str], source: Source) -> list[Link]:
        if source not in self._done or self._done[source][0] != names:
            self._done[source] = names, self._links_in(names, source) if self._narrowing.keeps(source.file) else []
        return self._done[source][1]

    def _links_in(self, names: set[str], source: Source) -> list[Link]:
        uses, indexed = _uses(source, names), self._indexed
        if matcher := NameMatcher.of(self._workspace, source):
            return matcher.links_to(self._targets, uses)
        if self._constructs and (parsed := source.try_parse()):
            makers = source.holds(parsed.language.makers - names)
            uses += [use for word in makers for use in parsed.uses(word) if use.role is Role.CALL]
        resolver, judged = self._judged.setdefault(source, (Resolver(self._workspace), {}))
        waiting: set[Hashable] = set()

        def judge(use: Use) -> None:
            # One that reads like a use which is waiting would only want the same.
            binding, passed = use.expression.binding, source.parsed.language.overloads and use.arguments
            likeness = use.expression.chain, binding and binding.origins, passed, use.owner and use.owner.container
            if likeness not in waiting and indexed.may_concern(source, use):
                waiting.add(likeness)
                judged[use] = indexed.links(resolver, source, use, resolver.meaning(source, use))
                waiting.remove(likeness)

        for_all(judge, [use for use in uses if use not in judged])
        found = [link for use in uses for link in judged.get(use, ())]
        may_imply = self._constructs and source.holds(names) and source.try_parse()
        return found + indexed.implied(resolver, source) if may_imply else found


async def links_to(
    workspace: Workspace,
    targets: Sequence[Defined],
    narrowing: Narrowing,
    most_files: int = MOST_FILES,
    remedy: str = "",
) -> list[Link]:
    """One search for all the targets, and more only if a module renames one or a class inherits one."""
    names = {name for target in targets for name in _spellings(target)}
    families = {target.source.family for target in targets}
    constructors = [target for target in targets if target.constructs]
    inherited = [c for c in constructors if c.definition.name in c.source.parsed.language.constructors]
    importable = any(t.definition.kind is not Kind.METHOD or t.constructs for t in targets)
    search = _Search(workspace, targets, narrowing)
    sources: dict[Source, None] = {}

    def read(names: set[str], source: Source) -> Renamed:
        matters = narrowing.keeps(source.file) or may_pass_on(workspace, source, names)
        if not (matters and source.holds(names) and source.try_parse()):
            return set(), set()
        # What can be judged now spares parsing the file again, once its tree is dropped.
        with suppress(Wanted):
            search.links_in(names, source)
        return renames(workspace, source, names, importable, inherited)

    async def read_users(names: set[str], words: set[str]) -> list[Renamed]:
        files = [mention.file for mention in await workspace.mentions(words)]
        note_other_languages(workspace, families, files)
        files = [file for file in files if may_be_of(file, families)]
        files += [t.source.file for t in targets if t.is_confined or not is_code(t.source.file.path)]
        # A file that passes a name on is needed even where its own uses are not.
        wants_all = inherited or all(map(workspace.is_rare, words))
        files = [file for file in files if narrowing.keeps(file) or wants_all or stem(file.path) in _FRONTS]
        files.sort(key=lambda file: -_closeness(file, targets[0].source.file))
        files = workspace.within_bound(files, f"mention {some(sorted(words))}", most_files, remedy)
        loaded = await workspace.load_with_listings(files)
        sources.update(dict.fromkeys(loaded))
        return await workspace.settle(partial(read, names), loaded, "Parsing")

    clues = {word for target in targets for word in _clues(workspace, target)}
    names = await follow_renames(workspace, names, clues, read_users, "Uses")
    # A base's `cls()` may make a subclass that its file never names.
    for ancestors in await workspace.settle(partial(_ancestors, workspace), inherited):
        sources |= dict.fromkeys(ancestors)

    found = [link for links in await workspace.settle(partial(search.links_in, names), list(sources)) for link in links]
    for link in found:
        workspace.note_damage(link.source, link.use.line)
    return found


async def links_from(workspace: Workspace, callers: Sequence[tuple[Source, Definition | None]]) -> list[Link]:
    """The calls that each caller makes, and the functions that it uses as values."""

    def job(resolving: tuple[Source, Definition | None, Resolver]) -> list[Link]:
        source, caller, resolver = resolving
        if matcher := NameMatcher.of(workspace, source):
            return matcher.links_from(caller)

        def link(use: Use) -> list[Link]:
            meaning = resolver.meaning(source, use)
            use = as_meant(resolver, source, use, meaning)
            found = _candidates(resolver, source, use, meaning)
            wanted = [d for d in found if use.role is Role.CALL or d.definition.kind in FUNCTIONS]
            return Targets(wanted).links(resolver, source, use, meaning)

        uses = [use for use in source.parsed.uses_in(caller) if use.owner is caller and _may_be_function(source, use)]
        # Both are asked at once, so that what they lack comes in one round.
        parts = [*(partial(link, use) for use in uses), partial(implied_by, resolver, source, caller)]
        return [found for links in for_all(operator.call, parts) for found in links]

    jobs = [(source, caller, Resolver(workspace)) for source, caller in callers]
    return [link for links in await workspace.settle(job, jobs) for link in links]


def _candidates(resolver: Resolver, source: Source, use: Use, meaning: Meaning) -> Iterator[Defined]:
    """All that a use may lead to, and perhaps more."""
    for meant in filter(None, [meaning, resolver.called(source, use, meaning)]):
        yield from meant.targets + meant.bodies if isinstance(meant, Found) else ()
        if made := made_by(source, use, meant):
            constructors = resolver.members.constructors(made, resolver.written(source, use.arguments, Given()))
            yield from (target for found in constructors for target in found.targets)
    if isinstance(meaning, Found) and meaning.targets:
        is_open = meaning.is_open or any(may_be_subtype(source, receiver) for receiver in meaning.through)
    else:
        is_open = isinstance(meaning, Found) or meaning is Nothing.UNKNOWN
    if is_open and use.role is Role.CALL and source.parsed.language.has_methods:
        named = resolver.workspace.defining(use.name)
        yield from (d for d in named if d.definition.kind in FUNCTIONS and not d.definition.is_declaration)


def _may_be_function(source: Source, use: Use) -> bool:
    if use.role is Role.CALL or use.is_applied:
        return True
    # These are constants and attributes, each defined in so many places that looking would be slow.
    is_macro = use.name.isupper() or (use.name.startswith("__") and source.parsed.language.links)
    return use.role is Role.VALUE and not is_macro


def _spellings(target: Defined) -> set[str]:
    return {target.definition.name, target.constructs or target.definition.name}


def _clues(workspace: Workspace, target: Defined) -> set[str]:
    """Words, one of which is in every other file that uses a definition."""
    if target.is_confined and not workspace.is_rare(target.definition.name):
        return {posixpath.basename(target.source.file.path)}  # Only a file that includes this one could.
    return _spellings(target)


def _closeness(file: File, to: File) -> int:
    return shared_depth(file.path, to.path) if file.home == to.home else -1


def _ancestors(workspace: Workspace, member: Defined) -> list[Source]:
    members = Resolver(workspace).members
    return [base.source for base in members.lineage(members.owner(member)) if isinstance(base, Instance)]


def _uses(source: Source, names: set[str]) -> list[Use]:
    """The uses of some names, under whatever a file calls them, and the calls of variables that they are put in."""
    parsed = source.try_parse() if source.holds(names) or DEFAULT in names else None
    if parsed is None:
        return []
    words = source.holds(local_names(source, names))
    uses = [use for word in words for use in parsed.uses(word)]
    variables = {parsed.word_at(use.stored_in) for use in uses if use.stored_in is not None} - {*words, ""}
    return uses + [use for word in sorted(variables) for use in parsed.uses(word) if use.role is Role.CALL]
