"""What calls give, and what functions expect."""

from collections.abc import Iterator, Sequence

import attrs

from codeintel.analysis.resolution import library
from codeintel.analysis.resolution.meanings import (
    Foreign,
    Found,
    Function,
    Given,
    Instance,
    Meaning,
    Module,
    Nothing,
    Options,
    Record,
    Want,
    Written,
    first_known,
    one_of,
    options_of,
)
from codeintel.analysis.source import Defined, Source
from codeintel.model.code import FUNCTIONS, TYPES, Kind
from codeintel.syntax.facts import (
    ALL,
    ANY,
    CALL,
    DEFAULT,
    EACH,
    FUNCTION,
    ITEM,
    LIST,
    MAP,
    OF,
    Extent,
    Origin,
    Role,
    Routine,
    Slot,
    Step,
)
from codeintel.syntax.locals import MOST_ORIGINS
lazy from codeintel.analysis.resolution.resolver import Resolver

Passed = Sequence[Written] | None


@attrs.frozen(eq=False)
class Functions:
    resolver: Resolver

    def result(self, source: Source, called: Meaning, name: str, passed: Passed) -> Meaning:
        """What a call gives. `name` is the word before its brackets."""
        resolver, language = self.resolver, source.parsed.language
        match called:
            case Options():
                return one_of([self.result(source, option, name, passed) for option in called.meanings])
            case Function():
                return self._returned(called.source, called.source.parsed.routine(called.extent), called.given)
            case Module():
                itself = resolver.modules.export(called, DEFAULT, Want(Role.CALL))
                return self.result(source, itself or Nothing.UNKNOWN, name, passed)
            case Instance() | Record():
                # Unless its objects can be called, it is the class: `cls()`, `super()`, `Pool<int>()`.
                ways = [] if name in language.makers | language.supers else self._ways_to_call(called, passed)
                return self.result(source, ways[0], name, passed) if ways else called
            case Foreign():
                if called.name == FUNCTION and called.arguments:
                    return resolver.read(called.arguments[-1])
                is_type = name[:1].isupper() or called.is_closed or name in language.synonyms
                return called if is_type else Nothing.UNKNOWN
            case Found():
                return self._of_found(source, called, passed)
        if called is not Nothing.EXTERNAL:
            return called if called is Nothing.NULL else library.result(resolver, source, Foreign(ANY), name)
        if language.synonyms.get(name) == ALL and passed:
            return library.made(resolver, source, ALL, passed)
        if name in language.passes_on and passed:
            given = passed[0]
            is_type = language.passes_on[name] is Role.TYPE
            return resolver.read(attrs.evolve(given, origin=Origin(type=given.origin.value)) if is_type else given)
        is_type = name in language.builtin_types or bool(language.converts and name[:1].isupper())
        return library.made(resolver, source, name) if is_type else library.result(resolver, source, Foreign(ANY), name)

    def returned(self, function: Defined, given: Given, passed: Passed) -> Meaning:
        source, d = function.source, function.definition
        if d.kind is Kind.MACRO:
            return Nothing.UNKNOWN
        routine = source.parsed.routine(d.code)
        if passed and (names := source.parsed.type_parameters(d)):
            stated = dict(given.types)
            inferred = [(n, w) for n, w in _inferred(source, routine, passed) if n in names and n not in stated]
            given = Given((*reversed(inferred), *given.types), given.receiver)
        return self._returned(source, routine, given)

    def expected(self, source: Source, origin: Origin, given: Given) -> Meaning:
        """A parameter of a function that is written as an argument."""
        assert origin.value
        resolver, call = self.resolver, source.parsed.expression(origin.value)
        last = len(call.chain) - 1
        if call.chain[last] != CALL or not last:
            return Nothing.UNKNOWN
        passed = resolver.written(source, call.operands.get(last), given)
        want = Want(Role.CALL, None if passed is None else len(passed))
        callee = resolver.evaluate(source, attrs.evolve(call, chain=call.chain[:last]), want, given)
        slot, *steps = origin.steps
        assert isinstance(slot, Slot)
        if callee is Nothing.LOCAL:
            callee = resolver.evaluate(source, attrs.evolve(call, chain=call.chain[:last]), None, given)
        options = (resolver.overloads.choose(option, passed) for option in options_of(callee))
        return resolver.values.along(
            source, one_of([self.parameter(source, o, slot.index, passed) for o in options]), steps
        )

    def parameter(self, source: Source, function: Meaning, index: int, passed: Passed = None) -> Meaning:
        """A value of the type that a function takes at some place."""
        resolver = self.resolver
        match function:
            case Options():
                return one_of([self.parameter(source, option, index, passed) for option in function.meanings])
            case Function():
                return self._parameter(
                    function.source, function.source.parsed.routine(function.extent), index, function.given
                )
            case Instance() | Record():
                # Of several overloads, the argument is a function only where one that can be called is expected.
                types = (self.parameter(source, way, index) for way in self._ways_to_call(function, passed))
                return first_known(kind for kind in types if not (isinstance(kind, Foreign) and kind.is_closed))
            case Foreign() if function.name == FUNCTION or source.parsed.language.converts:
                # A library's functional interface lists its parameters' types first.
                last = len(function.arguments) - 1
                return resolver.read(function.arguments[min(index, last)]) if last >= 0 else Nothing.UNKNOWN
            case Found() if function.are(TYPES):
                made = (f for t in function.instances() for f in resolver.members.constructors(t, passed))
                return one_of([self.parameter(source, found, index) for found in made if found.targets])
            case Found() if function.are(FUNCTIONS):
                found = []
                for target in function.targets:
                    routine = target.source.parsed.routine(target.definition.code)
                    names = target.source.parsed.type_parameters(target.definition)
                    known = [(n, w) for n, w in _inferred(target.source, routine, (passed or ())[:index]) if n in names]
                    given = Given((*known, *function.given.types), function.given.receiver)
                    found.append(self._parameter(target.source, routine, index, given))
                return one_of(found)
            case Found() if function.targets:
                return self.parameter(source, resolver.values.held(function), index, passed)
            case Found() if function.name in source.parsed.language.visitors and (holder := self._container(function)):
                each = library.part(resolver, source.parsed.language, holder, ITEM if holder.name == MAP else EACH)
                is_pair = source.parsed.language.converts and holder.name != LIST and len(holder.arguments) == 2
                count = 2 if function.name.lower().endswith(("sort", "sorted")) else 1
                return Foreign(FUNCTION, (*(holder.arguments if is_pair else [each] * count), Nothing.UNKNOWN))
        return Nothing.UNKNOWN

    def _of_found(self, source: Source, called: Found, passed: Passed) -> Meaning:
        resolver, language = self.resolver, source.parsed.language
        if types := called.instances(exact=True):
            # In C and Go, to call a type is to convert to it.
            is_conversion = not language.has_methods or (language.structural and not language.hoists)
            return resolver.values.of_type(source, called, "") if is_conversion else one_of(types)
        if called.are(FUNCTIONS) and not called.targets[0].definition.is_getter:
            chosen = resolver.overloads.choose(called, passed, for_result=True)
            assert isinstance(chosen, Found)
            return one_of([self.returned(target, called.given, passed) for target in chosen.targets])
        value = resolver.values.held(called)
        if value is Nothing.UNKNOWN and not called.targets:
            return library.result(resolver, source, self._container(called) or Foreign(ANY), called.name)
        return resolver.once((called, CALL), lambda: self.result(source, value, "", passed), Nothing.UNKNOWN)

    def _container(self, missing: Found) -> Foreign | None:
        """The library's type that may have a member which none of the project's has."""
        [holder, *_] = missing.through or [None]
        return self.resolver.members.foreign_base(holder) if isinstance(holder, Instance) else holder

    def _ways_to_call(self, value: Instance | Record, passed: Passed) -> Sequence[Meaning]:
        """What may run when an object is called."""
        members, source, language = self.resolver.members, value.source, value.source.parsed.language
        if isinstance(value, Record):
            return _fitting(
                [Function(source, way, value.given) for way in source.parsed.signatures(value.extent)], passed
            )
        if language.has_globals:
            parts = (part.definition for part in value.parts if part.definition.kind is Kind.INTERFACE)
            ways = (way for part in parts for way in source.parsed.signatures(part.code))
            return _fitting([Function(source, way, members.given(value)) for way in ways], passed)
        if CALL in language.protocols or language.converts:
            abstract = [method.definition.name for method in members.required(value)] if language.converts else []
            names = language.protocols.get(CALL) or abstract * (len(abstract) == 1)
            return [found for name in names if (found := members.find(value, str(name), Want(Role.CALL))).targets]
        made_of = (Written(source, Origin(type=part.definition.type), members.given(value)) for part in value.parts)
        return [underlying for underlying in map(self.resolver.read, made_of) if isinstance(underlying, Function)]

    def _returned(self, source: Source, routine: Routine, given: Given) -> Meaning:
        if routine.result:
            return self.resolver.read(Written(source, Origin(type=routine.result), given))
        if not 0 < len(routine.returned) <= MOST_ORIGINS:
            return Nothing.UNKNOWN
        return self.resolver.read_any(Written(source, origin, given) for origin in routine.returned)

    def _parameter(self, source: Source, routine: Routine, index: int, given: Given) -> Meaning:
        parameters = routine.parameters
        if not parameters or (index >= len(parameters) and not parameters[-1].is_repeated):
            return Nothing.UNKNOWN
        parameter = parameters[min(index, len(parameters) - 1)]
        steps = (index + 1 - len(parameters),) if parameter.is_repeated and source.parsed.language.has_globals else ()
        return self.resolver.read(Written(source, Origin(type=parameter.type, steps=steps), given))


def _fitting(overloads: Sequence[Function], passed: Passed) -> Sequence[Function]:
    def takes(function: Function) -> bool:
        parameters = function.source.parsed.routine(function.extent).parameters
        return len(parameters) >= len(passed or ()) or any(parameter.is_repeated for parameter in parameters)

    return list(filter(takes, overloads))


def _inferred(source: Source, routine: Routine, passed: Sequence[Written]) -> Iterator[tuple[str, Written]]:
    """The names in the parameters' types, each with the part of an argument that it stands for."""
    for parameter, argument in zip(routine.parameters, passed, strict=False):
        if not parameter.type:
            continue
        stated = source.parsed.expression(parameter.type, is_type=True)
        places: list[tuple[Extent | None, tuple[Step, ...]]] = [(parameter.type, ())]
        if stated.chain[0] == FUNCTION:
            places = [(source.parsed.routine(stated.operands[0][0]).result, (CALL,))]
        elif OF in stated.chain or stated.chain[0] == LIST:
            listed = stated.operands.get(max(stated.operands, default=0), ())
            places = [(listed[0], (EACH,))] if len(listed) == 1 else places
        for extent, steps in places:
            if extent and len(chain := source.parsed.expression(extent, is_type=True).chain) == 1:
                yield chain[0], attrs.evolve(argument, origin=attrs.evolve(argument.origin, steps=steps))
