"""What uses mean. The parts of the work call each other through the resolver, which remembers their answers."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, cast

import attrs

from codeintel.analysis.resolution import library
from codeintel.analysis.resolution.expressions import AS_TYPE, Expressions, type_parameter
from codeintel.analysis.resolution.functions import Functions
from codeintel.analysis.resolution.linker import Linker
from codeintel.analysis.resolution.meanings import (
    Foreign,
    Found,
    Given,
    Held,
    Instance,
    Meaning,
    Module,
    Nothing,
    Options,
    Record,
    Want,
    Written,
    first_known,
    merged,
    one_of,
    options_of,
)
from codeintel.analysis.resolution.members import Members
from codeintel.analysis.resolution.modules import Modules
from codeintel.analysis.resolution.overloads import Overloads
from codeintel.analysis.resolution.scopes import Scopes
from codeintel.analysis.resolution.values import Values
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import Workspace, for_all
from codeintel.model.code import FUNCTIONS, TYPES, VARIABLES
from codeintel.syntax.facts import Expression, Extent, Origin, Role, Use

_DEEPEST = 60
_MOST_STEPS = 2000
"""For one use. Generic code can make new types without end."""
_NOTHING_GIVEN = Given()


class Resolver:
    """Serves one job, on one thread at a time. Any method may raise `Wanted`."""

    def __init__(self, workspace: Workspace, *, search_program: bool = True) -> None:
        """Without `search_program`, a C name is sought only in its file and the headers that it includes."""
        self.workspace = workspace
        self.expressions = Expressions(self)
        self.scopes = Scopes(self)
        self.linker = Linker(self, search_program)
        self.modules = Modules(self)
        self.members = Members(self)
        self.values = Values(self)
        self.functions = Functions(self)
        self.overloads = Overloads(self)
        self._shared = workspace.known if search_program else {}
        self._own: dict[Hashable, Any] = {}
        self._open: set[Hashable] = set()
        self._cuts = self._steps = 0

    @cached_property
    def nearby(self) -> Resolver:
        return Resolver(self.workspace, search_program=False)

    def once[T, C](self, key: Hashable, work: Callable[[], T], circular: C) -> T | C:
        """Remember an answer, and cut off code that defines a thing by itself."""
        if key in self._shared:
            return cast("T", self._shared[key])
        self._steps = self._steps + 1 if self._open else 0
        if key in self._own or key in self._open or len(self._open) > _DEEPEST or self._steps > _MOST_STEPS:
            self._cuts += 1
            is_bottomless = circular is Nothing.NULL and key not in self._open
            return cast("T", self._own.get(key, Nothing.UNKNOWN if is_bottomless else circular))
        cuts = self._cuts
        self._open.add(key)
        try:
            answer = work()
        finally:
            self._open.remove(key)
        # An answer that was cut depends on where the work began, so other jobs must not see it.
        (self._shared if cuts == self._cuts else self._own)[key] = answer
        return answer

    def meaning(self, source: Source, use: Use) -> Meaning:
        if len(use.expression.chain) == 1 and type_parameter(source, use.expression, use.role):
            return Nothing.LOCAL
        passed = self.written(source, use.arguments, _NOTHING_GIVEN)
        found = self.evaluate(source, use.expression, Want(use.role, None if passed is None else len(passed)))
        if found is Nothing.EXTERNAL and use.on_object and source.parsed.language.links:
            return Nothing.UNKNOWN  # A macro may have hidden the variable's declaration.
        return merged(one_of(_accessor(self.overloads.choose(option, passed), use) for option in options_of(found)))

    def called(self, source: Source, use: Use, meaning: Meaning) -> Found | None:
        """The functions or classes that are in a variable, where that is called."""
        is_variable = meaning is Nothing.LOCAL or (isinstance(meaning, Found) and not meaning.are(FUNCTIONS | TYPES))
        if use.role is not Role.CALL or not is_variable or source.parsed.language.calls_skip_variables:
            return None
        binding, parsed = use.expression.binding, source.parsed
        if binding and len(use.expression.chain) == 1 and not parsed.language.is_dynamic:
            # Its declared type says nothing of which function it holds.
            stores = [u for u in parsed.uses_in(use.owner) if u.stored_in and parsed.word_at(u.stored_in) == use.name]
            seen = [u for u in stores if binding.scope[0] <= u.expression.at < binding.scope[1]]
            held = merged(one_of(for_all(lambda store: self.meaning(source, store), seen)))
        else:
            held = merged(self.values.held(self.evaluate(source, use.expression, None)))
        if not isinstance(held, Found) or not held.are(FUNCTIONS | TYPES):
            return None
        # Anything may change an object's field, and only some languages' locals are followed in order.
        is_fixed = not (isinstance(meaning, Found) and meaning.through) and source.parsed.language.is_dynamic
        return attrs.evolve(held, reason=f"through {use.name}, which is set to it", sure=held.sure and is_fixed)

    def evaluate(
        self, source: Source, expression: Expression, want: Want | None, given: Given = _NOTHING_GIVEN
    ) -> Meaning:
        """With no `want`, a local stands for its value."""
        key = source, expression, want, given
        return self.once(key, lambda: self.expressions.walk(source, expression, want, given), Nothing.NULL)

    def typed(self, source: Source, expression: Expression, given: Given = _NOTHING_GIVEN) -> Meaning:
        """A value that is declared to have a type."""
        return self.values.of_type(source, self.evaluate(source, expression, AS_TYPE, given), expression.name)

    def read(self, held: Held) -> Meaning:
        if not isinstance(held, Written):
            return held
        source, origin, given = held.source, held.origin, held.given

        def work() -> Meaning:
            meaning: Meaning = Nothing.UNKNOWN
            if origin.type:
                meaning = self.typed(source, source.parsed.expression(origin.type, is_type=True), given)
            elif origin.value and origin.is_callee:
                return self.functions.expected(source, origin, given)
            elif origin.value:
                meaning = self.evaluate(source, source.parsed.expression(origin.value), None, given)
            return self.values.along(source, meaning, origin.steps)

        return self.once(held, work, Nothing.NULL)

    def read_any(self, options: Iterable[Held]) -> Meaning:
        return one_of(for_all(self.read, options))

    def written(
        self, source: Source, extents: tuple[Extent, ...] | None, given: Given, *, are_types: bool = False
    ) -> tuple[Written, ...] | None:
        origins = (Origin(type=extent) if are_types else Origin(value=extent) for extent in extents or ())
        return None if extents is None else tuple([Written(source, origin, given) for origin in origins])

    def member(self, holder: Meaning, name: str, want: Want) -> Meaning:
        if isinstance(holder, Found):
            named = holder.targets[0] if holder.targets and not holder.are(TYPES) else None
            attached = named and self.modules.attached(named, name, want)
            if isinstance(attached, Found) and holder.are(VARIABLES) and _is_within(attached, named):
                # It is written somewhere in the variable's value, which may be a call that it is only passed to.
                inner = self.member(self.values.held(holder), name, want)
                if isinstance(inner, Found) and inner.targets and holder.targets[0].definition.type:
                    return attrs.evolve(inner, bodies=tuple(t for t in attached.targets if t not in inner.targets))
                return first_known([inner, attrs.evolve(attached, sure=False)])
            if attached:
                return attached
            holder = self.values.held(holder)
        match holder:
            case Found() if (types := holder.instances()) and name in ("this", "super"):  # `Outer.this`
                return attrs.evolve(types[0], inherited_only=name == "super" and not types[0].is_interface)
            case Found() if types := holder.instances(exact=True):
                return one_of(self.member(instance, name, attrs.evolve(want, is_static=True)) for instance in types)
            case Instance():
                found = self.members.find(holder, name, want)
                if found.targets:
                    return found
                return self.members.embedded(holder, name) or self.members.pointed_to(holder, name, want) or found
            case Foreign():
                return library.member(self, holder, name, want)
            case Module():
                return self.modules.member(holder, name, want)
            case Record():
                return self.members.of_record(holder, name, want)
            case Options(is_all=True):
                return first_known(self.member(part, name, want) for part in holder.meanings)
            case Options():
                return one_of(for_all(lambda option: self.member(option, name, want), holder.meanings))
        return holder if holder in (Nothing.LOCAL, Nothing.EXTERNAL, Nothing.NULL) else Nothing.UNKNOWN


def _is_within(found: Found, holder: Defined | None) -> bool:
    return holder is not None and all(target.definition.parent is holder.definition for target in found.targets)


def _accessor(meaning: Meaning, use: Use) -> Meaning:
    """Of a property's functions, the one that a use runs."""
    if not isinstance(meaning, Found) or not any(target.definition.is_getter for target in meaning.targets):
        return meaning
    fitting = [target for target in meaning.targets if target.definition.is_getter != bool(use.assigned)]
    return attrs.evolve(meaning, targets=tuple(fitting[:1] or meaning.targets))
