"""Which of several functions of one name the arguments of a call choose."""

from collections.abc import Sequence

import attrs

from codeintel.analysis.resolution.meanings import (
    Foreign,
    Found,
    Function,
    Instance,
    Meaning,
    Nothing,
    Written,
    options_of,
)
from codeintel.analysis.source import Defined
from codeintel.analysis.workspace import for_all
from codeintel.model.code import FUNCTIONS, Kind
from codeintel.syntax.facts import ANY, LIST, Origin
from codeintel.syntax.language import Language
lazy from codeintel.analysis.resolution.resolver import Resolver

_FARTHEST = 100


@attrs.frozen
class _Fit:
    """How an argument goes into a parameter."""

    distance: int
    """How far the parameter's type is above the argument's; if it is not sure, the least that this can be."""
    sure: bool = True


@attrs.frozen
class _Candidate:
    target: Defined
    types: Sequence[Meaning]
    fits: Sequence[_Fit]
    is_spread: bool


@attrs.frozen(eq=False)
class Overloads:
    resolver: Resolver

    def choose(self, found: Meaning, passed: Sequence[Written] | None, *, for_result: bool = False) -> Meaning:
        """With `for_result`, there is nothing to choose between functions that give the same type."""
        if not isinstance(found, Found) or passed is None or len(found.targets) < 2 or not found.are(FUNCTIONS):
            return found
        language = found.targets[0].source.parsed.language
        if not language.overloads or (for_result and len({_result_of(target) for target in found.targets}) == 1):
            return found
        values = for_all(self.resolver.read, passed)
        fitting = list(filter(None, for_all(lambda target: self._candidate(target, values), found.targets)))
        best = [c for c in fitting if not any(other is not c and self._beats(language, other, c) for other in fitting)]
        if not best or len(best) == len(found.targets):
            return found
        return attrs.evolve(
            found, targets=tuple(c.target for c in best), reason=f"{found.reason}, chosen by its arguments"
        )

    def _candidate(self, target: Defined, values: Sequence[Meaning]) -> _Candidate | None:
        source, language = target.source, target.source.parsed.language
        parameters = source.parsed.routine(target.definition.code).parameters
        types = for_all(lambda p: self.resolver.read(Written(source, Origin(type=p.type))), parameters)
        is_spread = bool(parameters) and parameters[-1].is_repeated
        if is_spread and len(values) == len(types) and isinstance(values[-1], Foreign) and values[-1].name == LIST:
            types, is_spread = [*types[:-1], Foreign(LIST, (types[-1],))], False
        types = (types + (types[-1:] if is_spread else [Nothing.UNKNOWN]) * len(values))[: len(values)]
        fits = [self._fit(language, value, kind) for value, kind in zip(values, types, strict=True)]
        if language.converts is None:
            fits = [fit if fit == _Fit(0) else _Fit(0 if fit == _Fit(0, sure=False) else 1, sure=False) for fit in fits]
        return _Candidate(target, types, list(filter(None, fits)), is_spread) if all(fits) else None

    def _beats(self, language: Language, one: _Candidate, other: _Candidate) -> bool:
        """Whether `one` is chosen wherever `other` could be."""
        places = zip(one.types, one.fits, other.types, other.fits, strict=True)
        differing = [place for place in places if _erased(place[0]) != _erased(place[2]) or place[0] is Nothing.UNKNOWN]
        if one.is_spread != other.is_spread:
            return other.is_spread and all(fit.sure for _, fit, _, _ in differing)

        def is_nearer(mine: Meaning, fit: _Fit, theirs: Meaning, their_fit: _Fit) -> bool:
            if not fit.sure or fit.distance != their_fit.distance:
                return fit.sure and fit.distance < their_fit.distance
            narrower = self._fit(language, mine, theirs)
            is_exact = fit.distance == 0 and bool(language.converts) and not their_fit.sure
            return is_exact or bool(narrower and narrower.sure)

        return bool(differing) and all(is_nearer(*place) for place in differing)

    def _fit(self, language: Language, value: Meaning, kind: Meaning) -> _Fit | None:
        """None if it cannot be passed."""
        converts = language.converts or {}
        if len(options := options_of(value)) > 1:
            fits = [self._fit(language, option, kind) for option in options]
            if all(fit and fit.sure for fit in fits):
                return max(filter(None, fits), key=lambda fit: fit.distance)
            return _Fit(0, sure=False) if any(fits) else None
        is_primitive = isinstance(kind, Foreign) and kind.name.islower() and kind.name in converts
        if not isinstance(kind, Instance | Foreign):
            return _Fit(0, sure=False)
        if value is Nothing.NULL:
            return None if is_primitive else _Fit(1)
        if isinstance(value, Function) or (isinstance(value, Found) and value.are(FUNCTIONS)):
            return self._fit_function(value, kind)
        if isinstance(value, Foreign) and value.name in converts and isinstance(kind, Foreign):
            wider = [value.name, *converts[value.name].split()]
            return _Fit(wider.index(kind.name)) if kind.name in wider else None
        if kind == Foreign(ANY):
            return _Fit(_FARTHEST)
        if isinstance(value, Instance):
            return self._fit_instance(language, value, kind)
        if value is Nothing.EXTERNAL and isinstance(kind, Instance):
            return None
        if not isinstance(value, Foreign):
            return _Fit(0, sure=False)
        if isinstance(kind, Instance):
            return None
        if value.name == kind.name == LIST and value.arguments and kind.arguments:
            inner, wanted = self.resolver.read(value.arguments[0]), self.resolver.read(kind.arguments[0])
            is_bare = any(isinstance(m, Foreign) and m.name in converts and m.name.islower() for m in (inner, wanted))
            if is_bare and inner != wanted and inner is not Nothing.UNKNOWN:
                return None  # An array of a primitive converts to no other.
            return self._fit(language, inner, wanted)
        if value.name == kind.name:
            return _Fit(0)
        return None if kind.is_closed or value.name in (LIST, ANY) else _Fit(1, sure=False)

    def _fit_instance(self, language: Language, value: Instance, kind: Instance | Foreign) -> _Fit | None:
        above = [value, *self.resolver.members.lineage(value)]
        for distance, ancestor in enumerate(above):
            known = (language.converts or {}).get(ancestor.name, "").split() if isinstance(ancestor, Foreign) else []
            if _erased(ancestor) == _erased(kind) or (isinstance(kind, Foreign) and kind.name in known):
                return _Fit(distance)
        unseen = [
            a
            for a in above
            if a is Nothing.UNKNOWN or (isinstance(a, Foreign) and a.name not in (language.converts or ()))
        ]
        is_enum = any(part.definition.kind is Kind.ENUM for part in value.parts)
        if isinstance(kind, Instance):
            return _Fit(1, sure=False) if Nothing.UNKNOWN in unseen else None
        return _Fit(1, sure=False) if (unseen or is_enum) and not kind.is_closed else None

    def _fit_function(self, value: Function | Found, kind: Instance | Foreign) -> _Fit | None:
        if isinstance(kind, Foreign):
            return None if kind.is_closed or kind.name == ANY else _Fit(1, sure=False)
        required = self.resolver.members.required(kind)
        if len(required) > 1 or all(part.definition.kind is not Kind.INTERFACE for part in kind.parts):
            return None
        if required and isinstance(value, Function):
            count = len(value.source.parsed.routine(value.extent).parameters)
            return _Fit(1, sure=False) if required[0].definition.takes(count) else None
        return _Fit(1, sure=False)


def _erased(kind: Meaning) -> object:
    if isinstance(kind, Foreign) and kind.name != LIST:
        return kind.name
    return kind.type if isinstance(kind, Instance) else kind


def _result_of(function: Defined) -> object:
    d = function.definition
    if d.type is None or function.source.parsed.type_parameters(d):
        return d
    return function.source, function.source.parsed.text(d.type)
