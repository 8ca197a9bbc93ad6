"""The members that a member overrides, where types name their bases."""

import re
from collections import deque

from codeintel.analysis.inheritance import bases
from codeintel.analysis.inheritance.bases import Suspects, Tie
from codeintel.analysis.positions import bodies
from codeintel.analysis.resolution.meanings import Instance, Want
from codeintel.analysis.resolution.members import overrides
from codeintel.analysis.resolution.resolver import Resolver
from codeintel.analysis.resolution.verdicts import weakest
from codeintel.analysis.source import Defined, Source
from codeintel.model.code import TYPES, Certainty, Kind
from codeintel.syntax.facts import Role


def owners(resolver: Resolver, member: Defined) -> list[Defined]:
    """The type, or the block, that holds a member."""
    parent = member.definition.parent
    if parent and parent.kind in TYPES and parent.qualname == member.definition.container:
        return [Defined(member.source, parent)]
    return bases.types_of(resolver.members.owner(member))


def overridden(resolver: Resolver, member: Defined, suspects: Suspects) -> list[Tie]:
    """The nearest member of its name and parameters up each line of bases."""
    holders = owners(resolver, member)
    if not _can_override(member) or (bases.has_impls(member) and not any(map(bases.is_block, holders))):
        return []
    found = []
    for above, certainty, doubt in _nearest(resolver, member, holders, suspects):
        if _is_virtual(resolver, above, member):
            reason = doubt or f"{member.definition.container} extends {above.definition.container}"
            if bases.has_impls(member):
                reason = doubt or holders[0].symbol.signature
            found += [Tie(member, body, certainty, reason) for body in bodies(resolver.workspace, above)]
    return found


def inherited(resolver: Resolver, tie: Tie, root: Defined) -> list[Tie]:
    """What a subtype has in a member's place from another of its bases, such as a mixin."""
    heir, d = tie.child, root.definition
    if len(heir.definition.bases) < 2:
        return []
    found = resolver.members.find(Instance.of(heir), d.name, Want(Role.CALL, d.arity))
    ancestors = resolver.members.lineage(resolver.members.owner(root))
    return [
        Tie(member, root, weakest(tie.certainty, verdict[0]), f"in {heir.definition.qualname}, which inherits it")
        for member in found.targets
        if (verdict := _fits(member, root))
        and resolver.members.owner(member) not in ancestors
        and not any(map(bases.is_interface, owners(resolver, member)))
        # In C++ one base's member never overrides another's.
        and not member.source.parsed.language.links
    ]


def _nearest(
    resolver: Resolver, member: Defined, holders: list[Defined], suspects: Suspects
) -> list[tuple[Defined, Certainty, str]]:
    found = []
    seen, waiting = set(holders), deque((holder, Certainty.RESOLVED, "") for holder in holders)
    while waiting:
        holder, so_far, doubt = waiting.popleft()
        for tie in bases.stated(resolver, holder, suspects)[0]:
            if tie.parent in seen:
                continue
            seen.add(tie.parent)
            certainty = weakest(so_far, tie.certainty)
            why = doubt if certainty is so_far else tie.reason
            declared = _declared(tie.parent.source, tie.parent.definition.qualname, member.definition.name)
            fitting = [(d, fit) for d in declared if _can_override(d) and (fit := _fits(member, d))]
            fitting = [(d, fit) for d, fit in fitting if fit[0] is Certainty.RESOLVED] or fitting
            found += [(d, weakest(certainty, fit[0]), why or fit[1]) for d, fit in fitting]
            if not fitting and not bases.has_impls(member):
                waiting.append((tie.parent, certainty, why))
    return found


def _declared(source: Source, container: str, name: str) -> list[Defined]:
    return [d for d in source.named(name) if d.definition.container == container and d.definition.kind not in TYPES]


def _can_override(member: Defined) -> bool:
    d = member.definition
    if not member.source.parsed.language.overloads:
        # Python mangles `__name` for each class, and `#name` is a JavaScript class's own.
        is_mangled = member.source.parsed.language.hoists and d.name.startswith("__") and not d.name.endswith("__")
        return d.is_member and d.kind not in TYPES and not d.name.startswith("#") and not is_mangled
    return d.kind is Kind.METHOD and not member.constructs and not _modifiers(member) & {"static", "private"}


def _modifiers(member: Defined) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"\([^()]*\)", " ", member.symbol.signature)))


def _fits(member: Defined, above: Defined) -> tuple[Certainty, str] | None:
    """Whether the parameters are the same, where a language has overloads."""
    ours, theirs = member.definition, above.definition
    if ours.parameters is None or theirs.parameters is None or overrides(member, above):
        return Certainty.RESOLVED, ""
    # The compiler checks that claim, and aliases and type arguments give one type many spellings.
    says_so = _modifiers(member) & {"Override", "override"} and ours.arity == theirs.arity
    is_taken = any(d != member and overrides(d, above) for d in _declared(member.source, ours.container, ours.name))
    return (Certainty.POSSIBLE, "its parameters are spelled otherwise") if says_so and not is_taken else None


def _is_virtual(resolver: Resolver, declared: Defined, member: Defined) -> bool:
    """In C++, a member only hides one that neither it nor any above it is said to be virtual."""
    if not member.source.parsed.language.links:
        return True
    seen, waiting = {declared}, [declared]
    while waiting:
        above = waiting.pop()
        if _modifiers(above) & {"virtual", "override", "final"}:
            return True
        further = [d for d, _, _ in _nearest(resolver, member, owners(resolver, above), {}) if d not in seen]
        seen.update(further)
        waiting += further
    return False
