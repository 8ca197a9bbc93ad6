"""Types: their members, their bases, and which one `self` is."""

import re
from collections.abc import Iterator, Sequence

import attrs

from codeintel.analysis.resolution.meanings import (
    Foreign,
    Found,
    Given,
    Instance,
    Meaning,
    Nothing,
    Options,
    Record,
    Want,
    Written,
    first_known,
    pick,
)
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import for_all
from codeintel.model.code import TYPES, VARIABLES, Kind
from codeintel.syntax.facts import Binding, Definition, Expression, Origin, Role
lazy from codeintel.analysis.resolution.resolver import Resolver

Ancestor = Instance | Foreign | Record | Nothing


@attrs.frozen(eq=False)
class Members:
    resolver: Resolver

    def enclosing(self, source: Source, at: int) -> list[Instance]:
        """The types that `self` or a bare member name may belong to, innermost first."""
        found, holders = [], source.parsed.around(at)
        if source.parsed.language.implicit_self:  # An anonymous class has code outside its methods too.
            holders += [c for c in source.parsed.containers if c.extent[0] <= at < c.extent[1]]
        for d in sorted(holders, key=lambda d: -d.extent[0]):
            if d.kind is Kind.METHOD and d.container:
                found.append(self.owner(Defined(source, d)))
            elif d.kind in TYPES:
                found.append(Instance.of(Defined(source, d)))
        return list(dict.fromkeys(found))

    def receiver(self, source: Source, binding: Binding) -> list[Instance]:
        """The same, for a `self` that is a local. Only a method's or a class's own is known to be one."""
        start, end = binding.scope
        holder = next(iter(source.parsed.around(start)), None)
        is_own = holder and holder.extent[1] == end and (holder.kind is Kind.METHOD or holder.kind in TYPES)
        return self.enclosing(source, start) if binding.is_receiver and is_own else []

    def owner(self, member: Defined) -> Instance:
        """The type that a member belongs to, which may be defined in another file."""
        source, d = member.source, member.definition
        is_inside = d.parent and d.parent.kind in TYPES and d.parent.qualname == d.container
        here = Instance.of(Defined(source, d.parent)) if d.parent and is_inside else Instance(source, d.container)
        if not source.parsed.language.open_types or here.definitions or source.parsed.type_parameter(here.name, d.at):
            return here
        typed = self.resolver.typed(source, Expression((here.name,), _just_before(d)))
        if not isinstance(typed, Instance):
            return here
        # The B of `void A::B::f() {}` is not one that stands beside A.
        return here if source.parsed.language.links and not typed.qualname.endswith(d.container) else typed

    def find(self, instance: Instance, name: str, want: Want) -> Found:
        return self.resolver.once((instance, name, want), lambda: self._find(instance, name, want), Found((), ""))

    def embedded(self, instance: Instance, name: str) -> Instance | Foreign | None:
        """In Go, a base is also a field, which has its type's name."""
        bases = () if instance.source.parsed.language.inherits else self.lineage(instance)
        return next((base for base in bases if isinstance(base, Instance | Foreign) and base.name == name), None)

    def pointed_to(self, instance: Instance, name: str, want: Want) -> Found | None:
        """In C++, the member of whatever a type's own `operator->` gives."""
        resolver, source = self.resolver, instance.source
        named = source.named("operator->") if source.parsed.language.links else ()
        arrow = next((d for d in named if d.definition.container == instance.qualname), None)
        if arrow is None:
            return None

        def work() -> Found | None:
            found = resolver.member(resolver.functions.returned(arrow, self.given(instance), None), name, want)
            return found if isinstance(found, Found) and found.targets else None

        return resolver.once((instance, "->", name, want), work, None)

    def of_record(self, record: Record, name: str, want: Want) -> Meaning:
        entries = record.source.parsed.entries(record.extent, name)
        defined = [Defined(record.source, entry) for entry in entries if isinstance(entry, Definition)]
        if found := pick(defined, want, "a member of an object that is written in place"):
            return attrs.evolve(found, given=record.given)
        values = (
            Written(record.source, entry, record.given) for entry in reversed(entries) if isinstance(entry, Origin)
        )
        return first_known(map(self.resolver.read, values))

    def constructors(self, instance: Instance, passed: Sequence[Written] | None) -> list[Found]:
        """What runs when a type is called."""
        names = instance.source.parsed.language.constructors
        if instance.inherited_only and not names:
            bases = (base for base in self.lineage(instance) if isinstance(base, Instance))
            parent = next((b for b in bases if any(d.definition.kind is Kind.CLASS for d in b.definitions)), None)
            return self.constructors(parent, passed) if parent else []
        want = Want(Role.CALL, None if passed is None else len(passed))
        found = (self.find(instance, name, want) for name in sorted(names) or [instance.name])
        return [chosen for each in found if isinstance(chosen := self.resolver.overloads.choose(each, passed), Found)]

    def lineage(self, instance: Instance) -> list[Ancestor]:
        """A type's ancestors, each before its own bases, and without their type arguments."""
        return list(map(_bare, self._lineage(instance.type)))

    def ancestry(self, instance: Instance) -> Iterator[Ancestor]:
        """Itself and its ancestors. Lazy, so that bases are fetched only if the type itself lacks a name."""
        if not instance.inherited_only:
            yield instance
        yield from self._lineage(attrs.evolve(instance.type, arguments=instance.arguments))

    def bases(self, source: Source, definition: Definition) -> list[Ancestor]:
        return list(map(_bare, self._bases(source, definition, Given())))

    def foreign_base(self, instance: Instance) -> Foreign | None:
        """The container that a type extends, or is made of."""
        given = self.given(instance)
        made_of = (Written(instance.source, Origin(type=p.definition.type), given) for p in instance.parts)
        candidates = [*map(self.resolver.read, made_of), *self.ancestry(instance)]
        return next((base for base in candidates if isinstance(base, Foreign) and base.arguments), None)

    def given(self, ancestor: Instance, receiver: Instance | None = None) -> Given:
        """What the code in a type has been given."""
        parts = ancestor.parts if ancestor.arguments else []
        names = next(filter(None, (ancestor.source.parsed.type_parameters(part.definition) for part in parts)), [])
        if receiver and receiver.inherited_only:  # What `super` calls has the whole object as its `self`.
            receiver = attrs.evolve(receiver, inherited_only=False, exact=False)
        return Given(tuple(zip(names, ancestor.arguments, strict=False)), receiver)

    def required(self, interface: Instance) -> list[Defined]:
        """The methods that a type leaves to whatever implements it."""

        def work() -> list[Defined]:
            types = [part for a in self.ancestry(interface) if isinstance(a, Instance) for part in a.parts]
            methods = {
                d.name: Defined(t.source, d) for t in reversed(types) for d in t.source.parsed.children(t.definition)
            }
            return [method for method in methods.values() if method.is_abstract]

        return self.resolver.once((interface.type, "required"), work, [])

    def satisfies(self, instance: Instance, interface: Instance) -> bool:
        """Whether a type has all that an interface asks for, in a language where that is enough."""

        def has(required: Defined) -> bool:
            found = self.find(instance, required.definition.name, Want(Role.CALL)).targets
            if not found:
                return any(isinstance(base, Foreign | Nothing) for base in self.lineage(instance))
            return instance.source.parsed.language.is_dynamic or _have_same_parameters(found[0], required)

        return self.resolver.once(
            (instance, interface.type), lambda: all(for_all(has, self.required(interface))), False
        )

    def own(self, instance: Instance, name: str, want: Want) -> list[Defined]:
        source, language = instance.source, instance.source.parsed.language
        found = [d for d in source.named(name) if d.definition.container == instance.qualname]
        if instance.scope >= 0:
            found = [d for d in found if self.owner(d).scope == instance.scope]
        if language.has_globals:
            found = [d for d in found if d.is_static == want.is_static] or found
        if want.role is Role.CALL and (language.calls_skip_variables or language.implicit_modules):
            found = [d for d in found if d.definition.kind not in VARIABLES or _is_callable(d.definition)]
        settled = any(not d.definition.is_declaration for d in found) and not language.overloads
        if not language.open_types or settled or (found and found[0].definition.kind in VARIABLES | TYPES):
            return found
        elsewhere = (
            self.resolver.scopes.in_package(source, name)
            if language.has_packages
            else self.resolver.workspace.defining(name)
        )
        return found + [
            d
            for d in elsewhere
            if (d.definition.kind is Kind.METHOD or (language.links and d.definition.kind in TYPES))
            and d.definition.container.rpartition(".")[2] == instance.name
            and d.source.family == source.family
            and d not in found
            and (language.has_packages or _is_same(self.owner(d), instance))
        ]

    def _find(self, instance: Instance, name: str, want: Want) -> Found:
        language = instance.source.parsed.language
        sure, misfits = True, None
        for ancestor in self.ancestry(instance):
            if isinstance(ancestor, Record) and isinstance(inner := self.of_record(ancestor, name, want), Found):
                return inner
            if not isinstance(ancestor, Instance):
                # Only where a class has several superclasses can one that we cannot see come first.
                sure &= (
                    not language.is_dynamic or language.has_globals or getattr(ancestor, "name", "") in language.markers
                )
                continue
            members = self.own(ancestor, name, want)
            if found := pick(members, want, f"a member of {instance.name}"):
                found = attrs.evolve(found, through=(instance,), name=name, given=self.given(ancestor, instance))
                sure &= not any(map(_is_hidden, found.targets))
                if found.sure:
                    return attrs.evolve(found, targets=self._with_overloads(found.targets, instance, want), sure=sure)
                misfits = misfits or attrs.evolve(found, sure=len(found.targets) == 1 and not language.converts)
        return misfits or Found((), "", through=(instance,), name=name)

    def _lineage(self, instance: Instance) -> list[Ancestor]:
        def work() -> list[Ancestor]:
            found: list[Ancestor] = []
            # An enum's constant that has a body extends the enum.
            outer = Instance(instance.source, instance.qualname.rpartition(".")[0])
            if not instance.parts and any(part.definition.kind is Kind.ENUM for part in outer.parts):
                return [outer, *self._lineage(outer)]
            if not instance.source.parsed.language.inherits:
                return self._by_depth(instance)
            for base in self._parents(instance):
                found += [base, *self._lineage(base)] if isinstance(base, Instance) else [base]
            # Keeping the last of each puts a shared base after all that extend it, as Python does.
            lasts = {_bare(base): base for base in reversed(found)}
            return list(reversed(lasts.values()))

        return self.resolver.once(instance, work, [])

    def _by_depth(self, instance: Instance) -> list[Ancestor]:
        """Of the types that are embedded in one, the shallowest with a name has it."""
        found: list[Ancestor] = [instance]
        seen: set[Ancestor] = {instance.type}
        for ancestor in found:
            for base in self._parents(ancestor) if isinstance(ancestor, Instance) else ():
                if _bare(base) not in seen:
                    seen.add(_bare(base))
                    found.append(base)
        return found[1:]

    def _parents(self, instance: Instance) -> list[Ancestor]:
        given = self.given(instance)
        return [base for part in instance.parts for base in self._bases(instance.source, part.definition, given)]

    def _bases(self, source: Source, definition: Definition, given: Given) -> list[Ancestor]:
        found: list[Meaning] = []
        for base in definition.bases:
            is_parameter = source.parsed.type_parameter(base.chain[0], definition.at)
            stated = attrs.evolve(base, at=_just_before(definition))
            typed = Nothing.UNKNOWN if is_parameter else self.resolver.typed(source, stated, given)
            found += typed.meanings if isinstance(typed, Options) else [typed]
        return [base if isinstance(base, Instance | Foreign | Record) else Nothing.UNKNOWN for base in found]

    def _with_overloads(self, found: tuple[Defined, ...], instance: Instance, want: Want) -> tuple[Defined, ...]:
        """Some methods, and the inherited ones that take as many arguments and are not overridden."""
        if not (instance.source.parsed.language.inherits_overloads and want.arguments) or found[0].constructs:
            return found
        for base in self.lineage(instance):
            others = self.own(base, found[0].definition.name, want) if isinstance(base, Instance) else ()
            found += tuple(
                other
                for other in others
                if other.definition.takes(want.arguments)
                and not any(overrides(own, other) for own in found)
                and not other.definition.is_private
            )
        return found


def overrides(method: Defined, other: Defined) -> bool:
    """Whether the parameters are the same, or fill in the type parameters of the other's class."""
    d = other.definition

    def matches(own: str, theirs: str) -> bool:
        parameter = other.source.parsed.type_parameter(theirs.rstrip("[]."), d.at)
        if parameter is None or own == theirs:
            return own.rstrip("=") == theirs.rstrip("=")
        if parameter.scope[0] >= d.code[0]:  # The method's own, which an override can only rename.
            return own.rstrip("[].") in ("Object", *method.source.parsed.type_parameters(method.definition))
        return "@Override" in method.source.parsed.signature(method.definition) or not _has_sibling(method)

    return method.definition.arity == d.arity and all(
        map(matches, method.definition.parameters or (), d.parameters or (), strict=True)
    )


def _bare(ancestor: Ancestor) -> Ancestor:
    """Without its type arguments."""
    return ancestor.type if isinstance(ancestor, Instance) else ancestor


def _have_same_parameters(one: Defined, other: Defined) -> bool:
    """As far as the last words of their types show. A short word may be a type parameter."""

    def words(d: Defined) -> list[str]:
        types = (parameter.type for parameter in d.source.parsed.routine(d.definition.code).parameters)
        return [re.split(r"\W", d.source.parsed.text(kind))[-1] if kind else "" for kind in types]

    own, theirs = words(one), words(other)
    return len(own) == len(theirs) and all(a == b or min(len(a), len(b)) < 2 for a, b in zip(own, theirs, strict=True))


def _is_same(owner: Instance, instance: Instance) -> bool:
    """In C++, an owner that was not found is known by its full name."""
    is_named = owner.source.parsed.language.links and not owner.parts and owner.qualname == instance.qualname
    return is_named or owner == instance.type


def _is_callable(variable: Definition) -> bool:
    """Where methods have their own names: whether it is an enum's variant, or a record's component."""
    return variable.type is None or (variable.parent is not None and variable.at < variable.parent.heading[1])


def _is_hidden(method: Defined) -> bool:
    """Whether its class puts something else in an attribute of its name. To bind or to wrap it is not that."""
    d, parsed = method.definition, method.source.parsed
    if d.kind is not Kind.METHOD or not parsed.language.is_dynamic or not d.parent or d.parent.kind is not Kind.CLASS:
        return False
    is_property = any(other.is_getter for other in parsed.named(d.name))
    values = () if is_property else (origin.value for origin in parsed.assigned(d.parent, d.name))
    return any(value and f".{d.name}" not in parsed.text(value) for value in values)


def _has_sibling(method: Defined) -> bool:
    d = method.definition
    return any(other is not d and other.parent is d.parent for other in method.source.parsed.named(d.name))


def _just_before(definition: Definition) -> int:
    """An offset at which names mean what they do in a definition's heading."""
    return definition.extent[0] - 1
