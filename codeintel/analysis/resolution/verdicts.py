"""Which of some definitions a use can reach, and how surely."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice

import attrs

from codeintel.analysis.resolution.dispatch import Dispatch
from codeintel.analysis.resolution.guesses import argument_count, doubt, fits, is_open_to
from codeintel.analysis.resolution.hints import hint
from codeintel.analysis.resolution.implied import implied_calls, implied_type
from codeintel.analysis.resolution.macros import is_called_by_macro
from codeintel.analysis.resolution.meanings import Found, Given, Instance, Meaning, Nothing
from codeintel.analysis.resolution.members import overrides
from codeintel.analysis.resolution.resolver import Resolver
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import for_all
from codeintel.model.code import FUNCTIONS, TYPES, Certainty, Kind
from codeintel.syntax.facts import Definition, Role, Use

MOST_GUESSES = 25
"""A use that could be of more definitions than this says nothing about any of them."""

Verdict = tuple[Defined, Certainty, str]


@attrs.frozen
class Link:
    """A use, and a definition that it may reach."""

    source: Source
    use: Use
    target: Defined
    certainty: Certainty
    reason: str
    is_vague: bool = False
    """It stands for more than MOST_GUESSES links that match by name only."""


def weakest(*certainties: Certainty) -> Certainty:
    return max(certainties, key=lambda certainty: certainty.doubt)


class Targets:
    """Definitions, indexed so that a use is judged in a time that does not grow with their number."""

    def __init__(self, targets: Iterable[Defined]) -> None:
        self._all = dict.fromkeys(targets)
        self._named: dict[str, list[Defined]] = defaultdict(list)
        self._constructors: set[str] = set()
        self._making: dict[str, list[Defined]] = defaultdict(list)
        for target in self._all:
            name = target.definition.name
            self._named[name].append(target)
            if made := target.constructs:
                self._constructors.add(name)
                if made != name:
                    self._making[made].append(target)
        self._fitting: dict[Hashable, list[Defined]] = {}
        self._dispatch = Dispatch(self._named)

    def may_concern(self, source: Source, use: Use) -> bool:
        """False if the syntax alone rules them all out. A use by another name may be an alias or a class."""
        return use.name not in self._named or bool(self._namesakes(source, use)) or bool(self._constructors)

    def links(self, resolver: Resolver, source: Source, use: Use, meaning: Meaning) -> list[Link]:
        use = as_meant(resolver, source, use, meaning)
        verdicts = list(self._evidence(resolver, source, use, meaning)) if isinstance(meaning, Found) else []
        if self._constructors and (made := made_by(source, use, meaning)):
            verdicts += self._constructed(resolver, source, use, made)
        if held := resolver.called(source, use, meaning):
            verdicts += [(target, held.certainty, held.reason) for target in held.targets if target in self._all]
            if self._constructors and (made := made_by(source, use, held)):
                constructed = self._constructed(resolver, source, use, made)
                verdicts += [(t, c if held.sure else Certainty.POSSIBLE, why) for t, c, why in constructed]
        known = {target for target, _, _ in verdicts}
        links = [Link(source, _as_run(use, verdict[0]), *verdict) for verdict in verdicts]
        guesses: list[Link] = []
        if reason := doubt(source, use, meaning):
            for target in self._namesakes(source, use):
                if target not in known and is_open_to(source, use, meaning, target):
                    guesses.append(Link(source, _as_run(use, target), target, Certainty.NAME_ONLY, reason))
                    if len(guesses) > MOST_GUESSES:
                        return [*links, attrs.evolve(guesses[0], is_vague=True)]
            if meaning is Nothing.UNKNOWN and use.role is Role.CALL:
                made_here = (t for t in self._making.get(use.name, ()) if t.source.family == source.family)
                links += [Link(source, use, t, Certainty.NAME_ONLY, reason) for t in islice(made_here, MOST_GUESSES)]
        hints = for_all(lambda guess: hint(resolver, source, use, meaning, guess.target), guesses)
        return links + [
            attrs.evolve(guess, certainty=Certainty.POSSIBLE, reason=why) if why else guess
            for guess, why in zip(guesses, hints, strict=True)
        ]

    def implied(self, resolver: Resolver, source: Source) -> list[Link]:
        """The calls of constructors in a file that do not name them."""
        every = source.parsed.definitions if self._constructors else ()
        calls = implied_calls(resolver, source, [d for d in every if implied_type(d) in self._constructors])
        verdicts = ((use, v) for use, made in calls for v in self._constructed(resolver, source, use, made))
        return [Link(source, use, *verdict) for use, verdict in verdicts if fits(source, use, verdict[0])]

    def _namesakes(self, source: Source, use: Use) -> list[Defined]:
        key = (
            source.parsed.language,
            use.name,
            use.role,
            use.on_object,
            len(use.expression.chain) == 1,
            argument_count(use),
        )
        if key not in self._fitting:
            self._fitting[key] = [target for target in self._named.get(use.name, ()) if fits(source, use, target)]
        return self._fitting[key]

    def _evidence(self, resolver: Resolver, source: Source, use: Use, found: Found) -> Iterator[Verdict]:
        certainty, count = found.certainty, len(found.targets)
        reason = found.reason + f", with {count} candidates" * (count > 1 and certainty is Certainty.POSSIBLE)
        yield from ((t, certainty, reason) for t in found.targets if t in self._all and fits(source, use, t))
        yield from ((t, Certainty.NAME_ONLY, "a nearer one has its name") for t in found.rivals if t in self._all)
        yield from ((t, Certainty.POSSIBLE, "written in the receiver's value") for t in found.bodies if t in self._all)
        is_final = bool(found.targets) and all(target.definition.is_private for target in found.targets)
        namesakes = self._namesakes(source, use)
        if found.through and not is_final and any(other not in found.targets for other in namesakes):
            reached = (self._dispatch.targets(resolver, source, use, each, namesakes) for each in found.through)
            others = dict(other for each in reached for other in each)
            for target, reason in others.items():
                if target not in found.targets and _may_replace(source, target, found.targets):
                    yield target, Certainty.POSSIBLE, reason

    def _constructed(self, resolver: Resolver, source: Source, use: Use, made: Instance) -> Iterator[Verdict]:
        names = self._constructors & made.source.parsed.language.constructors
        if names or made.inherited_only or made.name in self._constructors:
            for called in resolver.members.constructors(made, resolver.written(source, use.arguments, Given())):
                yield from ((t, called.certainty, f"constructs {made.name}") for t in called.targets if t in self._all)
        for name in () if made.exact else sorted(names):
            for target, owner in self._dispatch.overriders(resolver, name).get(made.type, ()):
                yield target, Certainty.POSSIBLE, f"through {made.name}, which {owner.name} extends"


def implied_by(resolver: Resolver, source: Source, caller: Definition | None) -> list[Link]:
    """The calls of constructors that one definition makes without naming them."""
    holder = caller.parent if caller and Defined(source, caller).constructs else caller
    calls = implied_calls(resolver, source, [holder] if holder else [])
    made = (instance for use, instance in calls if use.owner is caller)
    constructors = [t for each in made for found in resolver.members.constructors(each, None) for t in found.targets]
    return [link for link in Targets(constructors).implied(resolver, source) if link.use.owner is caller]


def as_meant(resolver: Resolver, source: Source, use: Use, meaning: Meaning) -> Use:
    """A use, as a call if only its meaning shows that it is one."""
    if not isinstance(meaning, Found) or use.role is Role.CALL:
        return use
    is_call = use.is_applied and meaning.are(FUNCTIONS | TYPES)
    if source.parsed.language.links and meaning.are(FUNCTIONS):
        is_call = is_call or is_called_by_macro(resolver, source, use.expression.at)
    return attrs.evolve(use, role=Role.CALL) if is_call else use


def _may_replace(source: Source, member: Defined, named: Sequence[Defined]) -> bool:
    """Whether a subtype's member may run in place of those that a use names."""
    language = source.parsed.language
    if language.has_globals and named:
        return member.is_static == named[0].is_static
    return not (language.overloads and named) or any(overrides(member, other) for other in named)


def _as_run(use: Use, target: Defined) -> Use:
    """To read or to set a property is to call one of its functions."""
    d = target.definition
    if use.role is Role.CALL or d.kind is not Kind.METHOD or len(use.expression.chain) == 1:
        return use
    is_property = any(other.is_getter and other.parent is d.parent for other in target.source.parsed.named(d.name))
    return attrs.evolve(use, role=Role.CALL) if is_property and d.is_getter != bool(use.assigned) else use


def made_by(source: Source, use: Use, meaning: Meaning) -> Instance | None:
    """The type whose constructor a use runs: one that it names, or that `cls()` or `super(1)` implies."""
    if use.role is not Role.CALL:
        return None
    if isinstance(meaning, Found):
        return next(iter(meaning.instances(exact=True)), None)
    return meaning if isinstance(meaning, Instance) and use.name in source.parsed.language.makers else None
