"""Links in the languages that have no import or type rules: by name, unless the syntax rules them out."""

from collections.abc import Collection, Iterable, Sequence
from typing import Self

import attrs

from codeintel.analysis.resolution.verdicts import MOST_GUESSES, Link
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import Workspace, for_all
from codeintel.model.code import FUNCTIONS, TYPES, VARIABLES, Certainty, File, Kind
from codeintel.model.errors import counted, some
from codeintel.model.results import Gap, GapKind
from codeintel.syntax.facts import Definition, Role, Use
from codeintel.syntax.languages import rules_for
from codeintel.syntax.languages.name_matched import NameMatched

_HOLDERS = TYPES | {Kind.MODULE}
_REASON = "imports and types are not followed in this language"
_JVM = frozenset({"java", "kotlin", "scala"})


def kin(families: Collection[str]) -> set[str]:
    """Some languages, and those whose types can extend theirs."""
    return {*families, *(() if _JVM.isdisjoint(families) else _JVM)}


def may_be_of(file: File, families: Collection[str]) -> bool:
    """True also if it has no grammar, so that it becomes a gap."""
    rules = rules_for(file.path)
    return rules is None or rules.family in families


def note_other_languages(workspace: Workspace, families: Collection[str], mentions: Iterable[File]) -> None:
    """The JVM's languages call each other directly, but we match a name only within one."""
    others = kin(families).difference(families)
    if others and (paths := [f.path for f in mentions if (rules := rules_for(f.path)) and rules.family in others]):
        message = f"Uses from another language were not sought in {counted(len(paths), 'file')}: {some(paths, 5)}."
        workspace.notes.append(Gap(GapKind.SKIPPED, workspace.backend.name, message, "Search them for the name."))


def note_last_level(workspace: Workspace, links: Iterable[Link]) -> None:
    """A graph follows no guess, so in these languages it ends after one level whatever its depth."""
    if families := {link.source.family for link in links if link.reason == _REASON}:
        message = f"Calls in {some(sorted(families))} are matched by name only, and were followed for one level."
        workspace.notes.append(Gap(GapKind.LIMIT, workspace.backend.name, message, "Ask about the next definition."))


@attrs.frozen
class NameMatcher:
    """Serves one file. Any method may raise `Wanted`."""

    workspace: Workspace
    source: Source
    language: NameMatched

    @classmethod
    def of(cls, workspace: Workspace, source: Source) -> Self | None:
        parsed = source.try_parse()
        return cls(workspace, source, parsed.language) if parsed and isinstance(parsed.language, NameMatched) else None

    def links_to(self, targets: Sequence[Defined], uses: Sequence[Use]) -> list[Link]:
        wanted, names = set(targets), {target.definition.name for target in targets}
        constructs = any(target.constructs for target in targets)
        # These call a definition without its name.
        implied = [use for word in self.source.holds(self.language.makers) for use in self.source.parsed.uses(word)]
        implied = [use for use in implied if constructs or (use.owner and use.owner.name in names)]

        def link(use: Use) -> list[Link]:
            return self._links(use, [d for d in self.reached(use, constructs=constructs) if d in wanted])

        return [found for links in for_all(link, dict.fromkeys([*uses, *implied])) for found in links]

    def links_from(self, caller: Definition | None) -> list[Link]:
        def link(use: Use) -> list[Link]:
            kinds = FUNCTIONS | TYPES if use.role is Role.CALL else FUNCTIONS
            found = [d for d in self.reached(use) if d.definition.kind in kinds]
            return self._links(use, [d for d in found if not d.definition.is_declaration] or found)

        own = (use for use in self.source.parsed.uses_in(caller) if use.owner is caller)
        uses = [use for use in own if use.role is Role.CALL or self._may_pass(use)]
        return [found for links in for_all(link, uses) for found in links]

    def _links(self, use: Use, targets: Iterable[Defined]) -> list[Link]:
        call = attrs.evolve(use, role=Role.CALL) if self.language.calls_bare else use
        links = [
            Link(
                self.source, call if target.definition.kind in FUNCTIONS else use, target, Certainty.NAME_ONLY, _REASON
            )
            for target in dict.fromkeys(targets)
        ]
        return links if len(links) <= MOST_GUESSES else [attrs.evolve(links[0], is_vague=True)]

    def reached(self, use: Use, *, constructs: bool = False) -> list[Defined]:
        """All that a use may mean. With `constructs`, the call of a type reaches its constructors too."""
        language, (*path, name) = self.language, use.expression.chain
        is_call = use.role is Role.CALL
        if not path and use.expression.binding and not (is_call and language.calls_skip_variables):
            return []
        if name in language.makers | language.constructors:
            return self._implied(use) if is_call else []
        found = [d for d in self._defining(name if path else original(self.source, name)) if self._fits(use, d)]
        return found + self._constructors(found) if constructs and is_call else found

    def _implied(self, use: Use) -> list[Defined]:
        """What `super`, `this(...)`, `new self` or `Pool.init` calls."""
        language, parsed, (first, *rest) = self.language, self.source.parsed, use.expression.chain
        around = [*parsed.around(use.expression.at), *parsed.containers]
        holders = (d for d in around if d.kind in _HOLDERS and d.extent[0] <= use.expression.at < d.extent[1])
        holder = max(holders, key=lambda d: d.extent[0], default=None)
        if rest and first not in language.selves | language.supers:
            found = self._constructors(self._defining(use.expression.chain[-2]))
        elif holder is None:
            found = []
        elif first not in language.supers:
            found = self._constructors(self._defining(holder.name))
        elif language.calls_bare and use.owner and not Defined(self.source, use.owner).constructs:
            found = [d for d in self._defining(use.owner.name) if d.definition.kind is Kind.METHOD]
        else:
            found = self._constructors(self._bases(Defined(self.source, holder)))
        return [d for d in found if d.definition is not use.owner]

    def _constructors(self, named: Sequence[Defined], seen: frozenset[Defined] = frozenset()) -> list[Defined]:
        """Those of the types among some definitions, or else those that they inherit."""
        types = [d for d in named if d.definition.kind in TYPES and d not in seen]

        def of(made: Defined) -> list[Defined]:
            name = made.definition.name
            words = sorted(self.language.constructors) or [name]
            # Only a type that can be reopened has constructors in other files.
            look_up = self._defining if self.language.open_types else made.source.named
            own = [d for word in words for d in look_up(word) if d.constructs == name]
            if own or not self.language.inherits_constructors:
                return own
            return self._constructors(self._bases(made), seen.union(types))

        return [constructor for found in for_all(of, types) for constructor in found]

    def _bases(self, made: Defined) -> list[Defined]:
        names = [original(made.source, base.name) for base in made.definition.bases]
        return [d for found in for_all(self._defining, names) for d in found]

    def _fits(self, use: Use, target: Defined) -> bool:
        """What the syntax alone allows."""
        language, d, is_bare = self.language, target.definition, len(use.expression.chain) == 1
        if target.constructs or (use.on_object and not d.is_member):
            return False
        if not d.is_member and d.parent and d.parent.kind in FUNCTIONS and d.container:
            return target.source is self.source and is_bare and d.scope[0] <= use.expression.at < d.scope[1]
        if is_bare and d.is_member and d.kind not in _HOLDERS and not language.implicit_self:
            return False
        if use.role is Role.TYPE:
            return d.kind in _HOLDERS
        if use.role is Role.CALL:
            return d.kind is not Kind.MODULE and (language.calls_variables or d.kind not in VARIABLES)
        return d.kind not in FUNCTIONS or self._may_pass(use)

    def _may_pass(self, use: Use) -> bool:
        """Whether a name that is not called can be a function's."""
        line = self.source.document.lines[use.line - 1]
        return use.role is Role.VALUE and line.endswith(self.language.passed_after, 0, use.column)

    def _defining(self, name: str) -> list[Defined]:
        # No search finds a script that only its first line shows to be code.
        named = dict.fromkeys([] if name.startswith("<") else self.workspace.defining(name) + self.source.named(name))
        return [d for d in named if d.definition.name == name and d.source.family == self.language.family]


def original(source: Source, name: str) -> str:
    """A name as it was before an import gave it another."""
    return next((i.name for i in source.parsed.imports if i.alias == name and i.name), name)
