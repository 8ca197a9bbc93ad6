"""What an expression can turn out to mean, and how several candidates combine."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

import attrs

from codeintel.analysis.source import Defined, Source
from codeintel.model.code import FUNCTIONS, TYPES, VARIABLES, Certainty, Home, Kind
from codeintel.syntax.facts import Extent, Origin, Role
from codeintel.syntax.language import Language

_MOST_OPTIONS = 8


class Nothing(Enum):
    """A meaning that is none of the project's definitions."""

    LOCAL = auto()
    """A local variable, or a member of a built-in value."""
    EXTERNAL = auto()
    """From outside this repository."""
    UNKNOWN = auto()
    NULL = auto()
    """No value at all, and so none of a variable's options."""


@attrs.frozen(cache_hash=True)
class Given:
    """What the type parameters and the `self` of some code stand for, where it is reached from."""

    types: tuple[tuple[str, Held], ...] = ()
    receiver: Instance | None = None


@attrs.frozen(cache_hash=True)
class Written:
    """A type or a value that is not looked into until it is needed, since that may take a search."""

    source: Source
    origin: Origin
    given: Given = Given()


@attrs.frozen(cache_hash=True)
class Instance:
    """A value of one of the project's types, as something to find members in."""

    source: Source
    qualname: str
    scope: int = -1
    """Tells apart the types of one name in several blocks."""
    exact: bool = False
    """True if it cannot be a subtype."""
    inherited_only: bool = False
    arguments: tuple[Held, ...] = ()

    @classmethod
    def of(cls, defined: Defined, *, exact: bool = False) -> Instance:
        d = defined.definition
        is_shared = len(defined.source.parsed.types(d.qualname)) > 1 and not defined.source.parsed.language.open_types
        return cls(defined.source, d.qualname, d.scope[0] if is_shared else -1, exact)

    @property
    def type(self) -> Instance:
        return Instance(self.source, self.qualname, self.scope)

    @property
    def name(self) -> str:
        return self.qualname.rpartition(".")[2]

    @property
    def parts(self) -> list[Defined]:
        """Its definitions, and what only adds to it."""
        return [
            Defined(self.source, d) for d in self.source.parsed.types(self.qualname) if self.scope in (-1, d.scope[0])
        ]

    @property
    def is_interface(self) -> bool:
        return any(part.definition.kind is Kind.INTERFACE for part in self.parts)

    @property
    def definitions(self) -> list[Defined]:
        return [part for part in self.parts if part.definition in self.source.parsed.named(self.name)]


@attrs.frozen
class Foreign:
    """A value of a type that is built in, or is a library's."""

    name: str
    arguments: tuple[Held, ...] = ()
    is_closed: bool = False
    """None of the project's objects can be behind it."""


@attrs.frozen
class Function:
    """One with no name, or the type of one."""

    source: Source
    extent: Extent
    given: Given


@attrs.frozen
class Record:
    """An object or a struct that is written in place, or the type of one."""

    source: Source
    extent: Extent
    given: Given


@attrs.frozen
class Options:
    meanings: tuple[Meaning, ...]
    is_all: bool = False
    """It is all of them at once, and not one of them."""


@attrs.frozen
class Module:
    repo: Home
    paths: tuple[str, ...]
    language: Language


@attrs.frozen(cache_hash=True)
class Found:
    targets: tuple[Defined, ...]
    """Empty if the receiver's type is known, but not to have such a member."""
    reason: str
    sure: bool = True
    through: tuple[Instance | Foreign, ...] = ()
    """The receiver's types."""
    name: str = ""
    """The member that was sought in them."""
    given: Given = Given()
    is_open: bool = False
    """The receiver may also be of a type that we do not know."""
    are_variants: bool = False
    """The targets are for different builds, so that each is the one wherever it is built."""
    rivals: tuple[Defined, ...] = ()
    """Others of the name, which a build that we cannot see might use instead."""
    bodies: tuple[Defined, ...] = ()
    """Where the targets are only a variable's declared signatures, the methods that are written in its value."""

    @property
    def certainty(self) -> Certainty:
        alone = len(self.targets) == 1 or self.are_variants or self.are(VARIABLES)
        return Certainty.RESOLVED if self.sure and alone else Certainty.POSSIBLE

    def are(self, kinds: frozenset[object]) -> bool:
        return bool(self.targets) and all(target.definition.kind in kinds for target in self.targets)

    def instances(self, *, exact: bool = False) -> list[Instance]:
        """The types that were found."""
        return list(dict.fromkeys(Instance.of(t, exact=exact) for t in self.targets)) if self.are(TYPES) else []


Meaning = Found | Instance | Foreign | Function | Record | Options | Module | Nothing
Held = Meaning | Written


@attrs.frozen(cache_hash=True)
class Want:
    """How a name is used, which picks among the definitions that share it."""

    role: Role | None = None
    arguments: int | None = None
    is_static: bool = False
    """It is sought in a class, and not in one of its objects."""


def pick(candidates: Sequence[Defined], want: Want, reason: str) -> Found | None:
    """Those of a name's definitions that suit its use."""
    if not candidates:
        return None
    language = candidates[0].source.parsed.language
    if want.role is Role.CALL:
        suited = [FUNCTIONS, TYPES]
    elif want.role is Role.TYPE:
        suited = [TYPES, VARIABLES]
    elif want.role is Role.FIELD or (want.role is Role.VALUE and language.calls_skip_variables):
        suited = [VARIABLES]
    else:
        suited = [FUNCTIONS | VARIABLES] if want.role else [VARIABLES, TYPES]
    for kinds in suited:
        if fitting := [d for d in candidates if d.definition.kind in kinds]:
            candidates = fitting
            break
    sure = not any(d.definition.is_reassigned and d.definition.kind not in VARIABLES for d in candidates)
    # The signatures of an interface's overloaded method are one method.
    are_signatures = language.has_globals and len(candidates) > 1 and all(d.is_abstract for d in candidates)
    if (language.overloads or are_signatures) and want.arguments is not None:
        candidates, sure = _taking(candidates, want.arguments)
    bodies = [d for d in candidates if not d.definition.is_declaration]
    are_variants = are_signatures or not (language.is_dynamic or language.overloads)
    return Found(tuple(bodies or candidates), reason, sure, are_variants=are_variants)


def _taking(candidates: Sequence[Defined], count: int) -> tuple[Sequence[Defined], bool]:
    # In C++, only a declaration has the defaults.
    arities = {d.definition.arity for d in candidates if d.definition.is_declaration and d.definition.takes(count)}
    fitting = [d for d in candidates if d.definition.takes(count) or d.definition.arity in arities]
    # With none that fit, a base may have the right one.
    return fitting or candidates, bool(fitting) or not candidates[0].definition.is_member


def either(*meanings: Meaning | None) -> Meaning | None:
    """A name that is bound in several ways, as under `try` and `except ImportError`."""
    options = list(dict.fromkeys(meaning for meaning in meanings if meaning))
    found = [meaning for meaning in options if isinstance(meaning, Found)]
    if len(options) < 2:
        return next(iter(options), None)
    if not found:
        return next((meaning for meaning in options if isinstance(meaning, Module)), Nothing.UNKNOWN)
    targets = tuple(dict.fromkeys(target for meaning in found for target in meaning.targets))
    return Found(targets, found[0].reason, sure=len(found) == len(options) and all(f.sure for f in found))


def one_of(meanings: Iterable[Meaning]) -> Meaning:
    """A value that comes by any of several ways."""
    options = list(dict.fromkeys(o for meaning in meanings for o in options_of(meaning) if o is not Nothing.NULL))
    if len(options) > _MOST_OPTIONS:  # Many are often one type, with different arguments.
        options = list(dict.fromkeys(o.type if isinstance(o, Instance) else o for o in options))
    if len(options) > _MOST_OPTIONS:
        return Nothing.UNKNOWN
    return Options(tuple(options)) if options[1:] else next(iter(options), Nothing.NULL)


def first_known(meanings: Iterable[Meaning]) -> Meaning:
    known = (m for m in meanings if m is not Nothing.UNKNOWN and (not isinstance(m, Found) or m.targets))
    return next(known, Nothing.UNKNOWN)


def options_of(meaning: Meaning) -> tuple[Meaning, ...]:
    return meaning.meanings if isinstance(meaning, Options) and not meaning.is_all else (meaning,)


def merged(meaning: Meaning) -> Meaning:
    """What a name means, whichever of several values it is a member of."""
    options = [option for option in options_of(meaning) if option is not Nothing.LOCAL]
    found = [option for option in options if isinstance(option, Found)]
    if len(options_of(meaning)) == 1:
        return meaning if isinstance(meaning, Found | Instance | Module) or meaning in _PLAIN else Nothing.UNKNOWN
    if not found:
        return Nothing.UNKNOWN if options else Nothing.LOCAL
    having = [option for option in found if option.targets] or found
    # A type that lacks the member is one that the code has ruled out by then.
    others = [o for o in options_of(meaning) if not isinstance(o, Found) or not (o.targets or _is_ours(o))]
    agree = all(option.sure and _named(option) == _named(having[0]) for option in having)
    return attrs.evolve(
        having[0],
        targets=tuple(dict.fromkeys(target for option in having for target in option.targets)),
        sure=agree and not others,
        through=tuple(dict.fromkeys(receiver for option in found for receiver in option.through)),
        is_open=any(other is not Nothing.LOCAL for other in others),
    )


_PLAIN = (Nothing.LOCAL, Nothing.EXTERNAL)


def _named(found: Found) -> set[object]:
    """Variants of a type have one name in one folder, and so have their members."""
    if not found.are_variants:
        return set(found.targets)
    return {(target.source.file.path.rpartition("/")[0], target.definition.qualname) for target in found.targets}


def _is_ours(found: Found) -> bool:
    return all(isinstance(receiver, Instance) for receiver in found.through)
