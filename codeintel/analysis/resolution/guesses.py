"""What is left where resolving fails: the definitions of a name that nothing rules out."""

from codeintel.analysis.resolution.meanings import Foreign, Found, Instance, Meaning, Nothing
from codeintel.analysis.source import Defined, Source
from codeintel.model.code import FUNCTIONS, TYPES, Kind
from codeintel.syntax.facts import OTHER, Role, Use


def fits(source: Source, use: Use, target: Defined) -> bool:
    """What the syntax alone allows."""
    d, language = target.definition, source.parsed.language
    if source.family != target.source.family or (use.on_object and not d.is_member):
        return False
    if use.on_object and d.kind in FUNCTIONS and not language.has_methods:
        return False
    if language.converts and (count := argument_count(use)) is not None and not d.takes(count):
        return False
    if use.role is Role.TYPE:
        return d.kind in TYPES or d.kind is Kind.MODULE or (language.links and d.kind is Kind.CONSTANT)
    is_variable = use.role is Role.FIELD or (language.calls_skip_variables and len(use.expression.chain) == 1)
    return use.role is Role.CALL or not is_variable or d.kind not in FUNCTIONS


def doubt(source: Source, use: Use, meaning: Meaning) -> str | None:
    """Why a name alone is all that we have to go on; None if the use is accounted for."""
    if isinstance(meaning, Found):
        unknown = [r for r in meaning.through if not _is_closed(r)]
        if meaning.is_open or (unknown and unknown[0].name[0] == "<"):
            return "the receiver's type is unknown"
        if unknown and not meaning.targets:
            return f"{unknown[0].name} is not known to have it"
        if any(isinstance(r, Instance) and r.source.parsed.language.structural and r.is_interface for r in unknown):
            return f"its type is not known to implement {unknown[0].name}"
        meaning = Nothing.LOCAL if meaning.through and not meaning.targets else meaning
    if meaning is Nothing.UNKNOWN:
        return "the receiver's type is unknown" if len(use.expression.chain) > 1 else "its import was not followed"
    if meaning is Nothing.LOCAL and use.on_object and source.parsed.language.extends_builtins:
        return "a trait may add it to a built-in type"
    return "from outside its own repository" if meaning is Nothing.EXTERNAL else None


def is_open_to(source: Source, use: Use, meaning: Meaning, target: Defined) -> bool:
    d = target.definition
    if d.is_private and source is not target.source and not source.parsed.language.links:
        return False
    # What cannot be named can still be called through an interface, as a test's stand-in is.
    is_method_call = use.role is Role.CALL and d.kind is Kind.METHOD
    if not is_method_call and not source.parsed.language.layout.can_name(source.file.path, target.source.file.path):
        return False
    if isinstance(meaning, Found) and (meaning.is_open or not all(map(_is_closed, meaning.through))):
        return d.is_member
    if meaning is Nothing.LOCAL or isinstance(meaning, Found):
        # A trait's own method, or one for a type whose name, unlike a struct's, has no capital.
        in_trait = d.parent is not None and d.parent.kind is Kind.INTERFACE
        return d.kind is Kind.METHOD and (in_trait or not d.container.rpartition(".")[2][:1].isupper())
    in_module = d.parent is not None and d.parent.kind is Kind.MODULE and not d.is_member
    is_public = (d.is_top_level or in_module) and not d.is_private
    if meaning is Nothing.EXTERNAL:
        # A declaration file may add to what is global.
        return target.source.file.path.endswith(".d.ts") or (is_public and source.file.home != target.source.file.home)
    if len(use.expression.chain) == 1:
        return is_public or (d.is_member and not d.container)  # As in `module.exports = { f() {} }`.
    # An unknown receiver may also be a module, in languages where modules are values. Elsewhere it may
    # be a package that is not named for its folder.
    may_be_package = len(use.expression.chain) == 2 and use.expression.chain[0] != OTHER and not use.expression.binding
    return d.is_member or (is_public and (may_be_package or not source.parsed.language.has_packages))


def _is_closed(receiver: Instance | Foreign) -> bool:
    return isinstance(receiver, Foreign) and receiver.is_closed


def argument_count(use: Use) -> int | None:
    return None if use.arguments is None else len(use.arguments)
