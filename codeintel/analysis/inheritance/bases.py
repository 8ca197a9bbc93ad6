"""What one type says that it extends."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence

import attrs

from codeintel.analysis.matching import kin, original
from codeintel.analysis.resolution.meanings import Foreign, Instance, Written
from codeintel.analysis.resolution.members import Ancestor
from codeintel.analysis.resolution.resolver import Resolver
from codeintel.analysis.source import Defined
from codeintel.model.code import TYPES, VARIABLES, Certainty, Kind
from codeintel.syntax.facts import CALL, Expression, Origin
from codeintel.syntax.languages.name_matched import NameMatched

Suspects = Mapping[str, Sequence[Defined]]
"""By name, the types that a base may be if it cannot be followed."""


@attrs.frozen
class Tie:
    """A type or a member, and one that it extends or overrides."""

    child: Defined
    parent: Defined
    certainty: Certainty
    reason: str
    is_stated: bool = True
    """False where only their methods tie two Go types."""


@attrs.frozen
class Loose:
    """A base that leads to none of the project's types."""

    written: Expression
    is_foreign: bool
    """False if it was not followed, and so may yet be the project's."""


def types_of(instance: Instance) -> list[Defined]:
    found = instance.definitions
    return [d for d in found if not d.definition.is_declaration] or found


def is_interface(named: Defined) -> bool:
    return named.definition.kind is Kind.INTERFACE


def is_block(named: Defined) -> bool:
    """Whether it defines no name: an anonymous class, or Rust's `impl`."""
    return named.definition not in named.source.parsed.named(named.definition.name)


def is_anonymous(named: Defined) -> bool:
    """Such a class is named for its base, which stands before it."""
    return named.definition.at < named.definition.extent[0]


def has_impls(named: Defined) -> bool:
    """Whether its language ties a type to a trait in a block of its own."""
    language = named.source.parsed.language
    return not language.inherits and not language.structural


def is_matched_by_name(named: Defined) -> bool:
    return isinstance(named.source.parsed.language, NameMatched)


def aliased(resolver: Resolver, named: Defined) -> list[Defined]:
    """The types that it is another name for, as in `Base = models.Model` or `using Base = Widget`."""
    d, language = named.definition, named.source.parsed.language
    found: Sequence[object] = ()
    if _is_typedef(named):
        found = list(_behind(resolver, Instance.of(named)))
    elif d.value and (d.kind is Kind.TYPE or (d.kind in VARIABLES and language.is_dynamic and not d.is_member)):
        chain = named.source.parsed.expression(d.value, is_type=True).chain
        found = [] if CALL in chain else [resolver.read(Written(named.source, Origin(type=d.value)))]
    return [each for instance in found if isinstance(instance, Instance) for each in types_of(instance)]


def stated(resolver: Resolver, child: Defined, suspects: Suspects) -> tuple[list[Tie], list[Loose]]:
    """A type's direct bases, through any aliases; and those that lead nowhere."""
    ties, loose = [], []
    # A `typedef`, or Go's `type A B`, has a base only so that its members can be found.
    for written in () if child.definition.kind is Kind.TYPE else child.definition.bases:
        alone = attrs.evolve(child.definition, bases=(written,))
        found = [each for base in resolver.members.bases(child.source, alone) for each in _behind(resolver, base)]
        parents = [parent for base in found if isinstance(base, Instance) for parent in types_of(base)]
        if len(parents) == len(found) == 1:
            reason = "an anonymous class" if is_anonymous(child) else "named as a base"
            ties.append(Tie(child, parents[0], Certainty.RESOLVED, reason))
        elif parents:
            ties += [Tie(child, p, Certainty.POSSIBLE, f"{written.name} has several definitions") for p in parents]
        elif named := _by_name(resolver, child, written):
            ties += named
        else:
            loose.append(Loose(written, all(isinstance(base, Foreign) for base in found)))
            ties += _guesses(child, loose[-1], suspects)
    return ties, loose


def subject(resolver: Resolver, named: Defined) -> list[Defined]:
    """The type that an `impl` is for. One for a type from elsewhere stands for itself, as anything else does."""
    d = named.definition
    if not is_block(named) or is_anonymous(named) or named.source.parsed.type_parameter(d.name, d.at):
        return [named]
    use = next((use for use in named.source.parsed.uses(d.name) if use.expression.at == d.at), None)
    found = (
        _behind(resolver, typed)
        if use and isinstance(typed := resolver.typed(named.source, use.expression), Instance)
        else ()
    )
    return [each for instance in found if isinstance(instance, Instance) for each in types_of(instance)] or [named]


def _is_typedef(named: Defined) -> bool:
    d = named.definition
    return d.kind is Kind.TYPE and bool(d.bases) and not named.source.parsed.language.structural


def _behind(resolver: Resolver, base: Ancestor) -> Iterator[Ancestor]:
    """A base, or what it is a `typedef` of."""
    seen, waiting = {base}, deque([base])
    while waiting:
        each = waiting.popleft()
        types = types_of(each) if isinstance(each, Instance) else []
        if not types or not all(map(_is_typedef, types)):
            yield each
            continue
        further = [b for t in types for b in resolver.members.bases(t.source, t.definition) if b not in seen]
        seen.update(further)
        waiting += further


def _by_name(resolver: Resolver, child: Defined, base: Expression) -> list[Tie]:
    """In a language whose imports are not followed, the types that have a base's name."""
    if not is_matched_by_name(child) or not base.name.isidentifier():
        return []
    families, named = kin([child.source.family]), resolver.workspace.defining(original(child.source, base.name))
    types = [d for d in named if d.definition.kind in TYPES and d.source.family in families and d != child]
    # `Other::Base` may well be a library's, whatever the project calls Base.
    qualifiers = [word for word in base.chain if word.isidentifier()][-2:-1]
    if len(types) == 1 and qualifiers in ([], types[0].definition.container.split(".")[-1:]):
        return [Tie(child, types[0], Certainty.POSSIBLE, "the only type of that name")]
    return [Tie(child, each, Certainty.NAME_ONLY, "imports are not followed in this language") for each in types]


def _guesses(child: Defined, base: Loose, suspects: Suspects) -> Iterator[Tie]:
    # What `Manager.from_queryset(...)` gives is likely to extend Manager.
    words = base.written.chain if CALL in base.written.chain else [base.written.name]
    why = "from outside its own repository or language" if base.is_foreign else "the base was not followed"
    own = child.source
    for suspect in (suspect for word in words for suspect in suspects.get(original(own, word), ())):
        is_abroad = (suspect.source.file.home, suspect.source.family) != (own.file.home, own.family)
        if suspect.source.family in kin([own.family]) and (is_abroad or not base.is_foreign):
            yield Tie(child, suspect, Certainty.NAME_ONLY, why)
