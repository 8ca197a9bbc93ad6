"""Expressions, a step at a time."""

import attrs

from codeintel.analysis.resolution import library
from codeintel.analysis.resolution.meanings import (
    Foreign,
    Function,
    Given,
    Instance,
    Meaning,
    Nothing,
    Record,
    Want,
    Written,
)
from codeintel.analysis.source import Defined, Source
from codeintel.syntax.facts import (
    ALL,
    ANY,
    CALL,
    EITHER,
    FUNCTION,
    ITEM,
    NEW,
    NONE,
    OF,
    OTHER,
    RECORD,
    Binding,
    Expression,
    ImportedName,
    Role,
    TypeParameter,
)
lazy from codeintel.analysis.resolution.resolver import Resolver

AS_TYPE = Want(Role.TYPE)


@attrs.frozen(eq=False)
class Expressions:
    resolver: Resolver

    def walk(self, source: Source, expression: Expression, want: Want | None, given: Given) -> Meaning:
        resolver, chain, language = self.resolver, expression.chain, source.parsed.language
        types_end = len(chain) if want == AS_TYPE else chain.index(NEW) if NEW in chain else 0

        def operands(index: int) -> tuple[Written, ...] | None:
            are_types = index < types_end or chain[index] in (OF, ITEM)
            return resolver.written(source, expression.operands.get(index), given, are_types=are_types)

        def wanted(index: int) -> Want:
            after = index + 1 + (chain[index + 1 : index + 2] == (OF,))
            if index + 1 == len(chain):
                return want or Want()
            if chain[after : after + 1] == (CALL,):
                passed = expression.operands.get(after)
                return Want(Role.CALL, None if passed is None else len(passed))
            return AS_TYPE if index < types_end and not chain[index + 1][0].isalpha() else Want()

        name = chain[0]
        if name[0] == "<":
            meaning = expression.binding or self._marked(source, expression, operands(0), given)
        else:
            meaning = self._first(source, expression, wanted(0), given)
        if isinstance(meaning, Binding):
            is_named = want and len(chain) == 1
            meaning = (
                Nothing.LOCAL if is_named else resolver.read_any(Written(source, o, given) for o in meaning.origins)
            )
        start = 0
        if meaning is Nothing.UNKNOWN and not expression.binding and (start := language.package_words(chain)):
            name = chain[start]
            meaning = resolver.modules.imported(source, ImportedName(".".join(chain[: start + 1]), name), wanted(start))
        for index, step in enumerate(chain[start + 1 :], start + 1):
            if meaning is Nothing.UNKNOWN and not language.converts:
                break
            if step == CALL and meaning is Nothing.EXTERNAL and name in language.factories and index > 1:
                meaning = library.from_factory(resolver, source, chain[index - 2], operands(index) or ())
            elif step == CALL:
                meaning = resolver.functions.result(source, meaning, name, operands(index))
            elif step == NEW:
                meaning = resolver.values.of_type(source, meaning, name)
            elif step == OF or (step == ITEM and index < types_end):
                meaning = resolver.values.applied(source, meaning, name, operands(index) or ())
            elif step[0] == "[" or step in language.protocols:
                meaning = resolver.values.along(source, meaning, (step,))
            else:
                is_of_class = index == 1 and _is_class(source, expression)
                how = attrs.evolve(wanted(index), is_static=True) if is_of_class else wanted(index)
                meaning, name = resolver.member(meaning, step, how), step
        return meaning

    def _marked(
        self, source: Source, expression: Expression, operands: tuple[Written, ...] | None, given: Given
    ) -> Meaning:
        resolver, mark = self.resolver, expression.chain[0]
        if mark in (FUNCTION, RECORD):
            return (Function if mark == FUNCTION else Record)(source, expression.operands[0][0], given)
        if mark == OTHER or (mark in (EITHER, ALL) and not operands):
            return Nothing.UNKNOWN
        return Nothing.NULL if mark == NONE else library.made(resolver, source, mark, operands or ())

    def _first(self, source: Source, expression: Expression, want: Want, given: Given) -> Meaning | Binding:
        resolver = self.resolver
        language, name, binding = source.parsed.language, expression.chain[0], expression.binding
        if name in language.supers and binding and binding.origins:
            below = resolver.read(Written(source, binding.origins[0]))
            return attrs.evolve(below, exact=True, inherited_only=True) if isinstance(below, Instance) else below
        is_declared = binding and any(origin.type for origin in binding.origins)
        if name in language.selves | language.supers and not is_declared:
            own = (
                resolver.members.receiver(source, binding)
                if binding
                else resolver.members.enclosing(source, expression.at)
            )
            if own and name in language.supers:
                return attrs.evolve(own[0], exact=True, inherited_only=True)
            return (given.receiver or own[0]) if own else Nothing.UNKNOWN
        if parameter := type_parameter(source, expression, want.role):
            stated = resolver.read(dict(given.types).get(name, Nothing.UNKNOWN))
            if stated is not Nothing.UNKNOWN and stated != Foreign(ANY):
                return stated
            bounds = resolver.written(source, parameter.bounds, given, are_types=True)
            return library.made(resolver, source, ALL, bounds) if bounds else Foreign(ANY)
        if want == AS_TYPE and name in dict(given.types):
            return resolver.read(dict(given.types)[name])  # One that is declared elsewhere, as Python's and Go's are.
        if want == AS_TYPE and name == "Self" and given.receiver:
            return given.receiver
        return resolver.scopes.look_up(source, expression, want)


def _is_class(source: Source, expression: Expression) -> bool:
    """Whether it starts with the `this` or the `super` of a static member, which in JavaScript is a class."""
    language = source.parsed.language
    if not (language.has_globals and expression.chain[0] in language.makers):
        return False
    member = next((d for d in source.parsed.around(expression.at) if d.is_member), None)
    return member is not None and Defined(source, member).is_static


def type_parameter(source: Source, expression: Expression, role: Role | None) -> TypeParameter | None:
    """The type parameter that an expression starts with, unless a local hides it."""
    parameter, binding = source.parsed.type_parameter(expression.chain[0], expression.at), expression.binding
    if source.parsed.language.has_globals and role is not Role.TYPE:
        return None  # TypeScript's types hide no values.
    return None if parameter and binding and binding.scope[0] > parameter.scope[0] else parameter
