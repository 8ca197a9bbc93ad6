"""Calls that do not spell what they call: through macros, other names and pointers to functions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import attrs

from codeintel.analysis.links import links_from, links_to
from codeintel.analysis.narrowing import Narrowing
from codeintel.analysis.resolution.macros import is_conditional
from codeintel.analysis.resolution.meanings import Found, merged
from codeintel.analysis.resolution.resolver import Resolver
from codeintel.analysis.resolution.verdicts import Link, weakest
from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import MOST_FILES, Workspace
from codeintel.model.code import FUNCTIONS, VARIABLES, Certainty, Kind
from codeintel.model.errors import some
from codeintel.model.results import Gap, GapKind
from codeintel.syntax.facts import Definition, Role
from codeintel.transport.tasks import both

MOST_PROXIES = 8
"""How many macros or variables in a row a call is followed through."""
MOST_POINTER_FILES = 200
"""Fields have common names, so fewer of the files that mention one are read."""
_POINTER_REMEDY = "Search for the field, in one folder at a time."


@attrs.frozen
class _Proxy:
    """What stands for a function. Any use of a macro that calls it is a call; anything else must itself be called."""

    defined: Defined
    link: Link

    @property
    def is_pointer(self) -> bool:
        return self.defined.definition.is_member and self.defined.source.parsed.language.links

    def carry(self, outer: Link) -> Link:
        """A use of this, as one of the function."""
        d, inner = self.defined.definition, self.link
        is_macro = self.defined.is_macro
        if is_macro:
            is_fixed = len(self.defined.source.named(d.name)) == 1 or not is_conditional(self.defined)
        else:
            is_fixed = bool(d.value) and not d.is_member
        certainty = weakest(outer.certainty, inner.certainty, Certainty.RESOLVED if is_fixed else Certainty.POSSIBLE)
        use = attrs.evolve(outer.use, role=Role.CALL) if inner.use.role is Role.CALL else outer.use
        reason = f"through the macro {d.name}" if is_macro else f"through {d.qualname}, which is set to it"
        return Link(outer.source, use, inner.target, certainty, reason)


async def callers_of(
    workspace: Workspace,
    targets: Sequence[Defined],
    narrowing: Narrowing,
    most_files: int = MOST_FILES,
    remedy: str = "",
    *,
    pointers: bool = True,
) -> list[Link]:
    """The uses of some definitions, and the calls that reach them by way of something else."""

    async def users(proxies: Sequence[_Proxy], most: int, advice: str) -> list[Link]:
        standing = defaultdict(list)
        for proxy in proxies:
            standing[proxy.defined].append(proxy)
        links = await links_to(workspace, list(standing), narrowing, most, advice) if standing else []
        kept = (link for link in links if link.certainty is not Certainty.NAME_ONLY and not _is_asked_about(link))
        return [proxy.carry(link) for link in kept for proxy in standing[link.target]]

    found = fresh = await links_to(workspace, targets, narrowing, most_files, remedy)
    seen: set[tuple[Defined, Defined, Role]] = set()
    for _ in range(MOST_PROXIES):
        every = await workspace.settle(partial(_proxies, workspace), [link for link in fresh if _may_lead_on(link)])
        new = {(p.defined, p.link.target, p.link.use.role): p for each in every for p in each}
        proxies = [proxy for key, proxy in new.items() if key not in seen]
        if not proxies:
            break
        seen.update(new)
        plain, pointed = await both(
            users([proxy for proxy in proxies if not proxy.is_pointer], most_files, remedy),
            users([p for p in proxies if p.is_pointer and pointers], MOST_POINTER_FILES, _POINTER_REMEDY),
        )
        fresh = plain + [link for link in pointed if link.use.role is Role.CALL]
        found = found + [link for link in fresh if link.use.role is Role.CALL]
    else:
        names = some(sorted({proxy.defined.definition.name for proxy in proxies}))
        message = f"Calls were followed through {MOST_PROXIES} macros or variables in a row, as far as {names}."
        workspace.notes.append(Gap(GapKind.LIMIT, workspace.backend.name, message, "Ask for the callers of those."))
    return found


async def callees_of(
    workspace: Workspace, callers: Sequence[tuple[Source, Definition | None]], narrowing: Narrowing
) -> list[Link]:
    """What some definitions use, and for each field of a C struct that they call, the functions that are put in it."""
    found = await links_from(workspace, callers)
    calls: dict[Defined, list[Link]] = defaultdict(list)
    for link in found:
        if _Proxy(link.target, link).is_pointer and link.target.definition.kind in VARIABLES:
            calls[link.target] += [link] * (link.certainty is not Certainty.NAME_ONLY)
    fields = [field for field, links in calls.items() if links]
    uses = await links_to(workspace, fields, narrowing, MOST_POINTER_FILES, _POINTER_REMEDY) if fields else []
    stores = [link for link in uses if link.use.assigned and link.certainty is not Certainty.NAME_ONLY]
    held = await workspace.settle(partial(_stored, workspace), stores)
    return found + [
        _Proxy(store.target, attrs.evolve(store, target=function)).carry(call)
        for store, functions in zip(stores, held, strict=True)
        for function in functions
        for call in calls[store.target]
    ]


def _is_asked_about(link: Link) -> bool:
    return bool(re.match(r"\s*#\s*(?:undef|if|elif)", link.source.document.lines[link.use.line - 1]))


def _may_lead_on(link: Link) -> bool:
    is_function = link.target.definition.kind in FUNCTIONS and link.certainty is not Certainty.NAME_ONLY
    return is_function and (link.use.stored_in is not None or link.source.parsed.language.links)


def _proxies(workspace: Workspace, link: Link) -> list[_Proxy]:
    source, use, parsed = link.source, link.use, link.source.parsed
    holders = (Defined(source, d) for d in parsed.around(use.expression.at))
    if macro := next((holder for holder in holders if holder.is_macro), None):
        is_alias = parsed.text(macro.definition.extent).split()[-1] == use.name
        # A macro that calls a macro is followed as its caller, at the next level.
        is_plain = link.target.definition.kind is not Kind.MACRO
        return [_Proxy(macro, link)] if is_plain and (use.role is Role.CALL or is_alias) else []
    if use.stored_in is None or use.role is Role.CALL or (word := parsed.word_at(use.stored_in)) == "_":
        return []
    variables = [d for d in source.named(word) if d.definition.at == use.stored_in]
    for store in parsed.uses(word) if parsed.language.links and not variables else ():
        if store.expression.at == use.stored_in and isinstance(m := Resolver(workspace).meaning(source, store), Found):
            variables += m.targets
    return [_Proxy(variable, link) for variable in variables if variable.definition.kind in VARIABLES]


def _stored(workspace: Workspace, store: Link) -> Sequence[Defined]:
    assert store.use.assigned
    value = store.source.parsed.expression(store.use.assigned)
    meaning = merged(Resolver(workspace).evaluate(store.source, value, None))
    return meaning.targets if isinstance(meaning, Found) and meaning.are(FUNCTIONS) else ()
