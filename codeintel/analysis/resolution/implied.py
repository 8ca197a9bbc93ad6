"""The calls of constructors that Java makes where the code spells none."""

import re
from collections.abc import Iterable, Iterator

from codeintel.analysis.resolution.meanings import Instance
from codeintel.analysis.resolution.resolver import Resolver
from codeintel.analysis.source import Defined, Source
from codeintel.model.code import Kind
from codeintel.syntax.facts import Definition, Expression, Extent, Role, Use

_EXPLICIT = re.compile(r"\b(?:this|super)\s*\(")


def implied_type(holder: Definition) -> str | None:
    """The name of the type that an enum or a class may construct without saying so."""
    return holder.name if holder.kind is Kind.ENUM else holder.bases[0].name if holder.bases else None


def implied_calls(resolver: Resolver, source: Source, types: Iterable[Definition]) -> Iterator[tuple[Use, Instance]]:
    """Each enum constant of some types, and each `super()` that they leave out, with the type that it constructs."""
    parsed = source.parsed
    for d in types if parsed.language.inherits_overloads else ():
        if d.kind is Kind.ENUM:
            for constant in (c for c in parsed.children(d) if c.kind is Kind.CONSTANT and not c.type):
                passed = parsed.expression(constant.code).operands.get(1, ())
                yield _call(source, constant, d, passed), Instance.of(Defined(source, d), exact=True)
        elif d.kind is Kind.CLASS and d.bases:
            base = resolver.members.bases(source, d)[0]
            own = [c for c in parsed.children(d) if Defined(source, c).constructs]
            silent = [c for c in own if not _EXPLICIT.search(parsed.text(c.code))] if own else [d]
            if isinstance(base, Instance):
                yield from ((_call(source, caller, caller, ()), base) for caller in silent)


def _call(source: Source, at: Definition, owner: Definition, passed: tuple[Extent, ...]) -> Use:
    column = len(source.parsed.text((max(at.at - 1000, 0), at.at)).rpartition("\n")[2])
    return Use(Expression((at.name,), at.at), Role.CALL, at.line, column, owner, arguments=passed)
