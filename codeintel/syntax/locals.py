"""Parameters and local variables: which one a name is, and which statements may have set it."""

from collections import defaultdict

import attrs
from tree_sitter import Node

from codeintel.syntax import folds, trees
from codeintel.syntax.chains import Captures, field, items, parts, text
from codeintel.syntax.facts import Binding, Extent, Origin
from codeintel.syntax.language import Language
from codeintel.syntax.origins import function_round, origin_of

MOST_ORIGINS = 8
_MOST_STATEMENTS = 50
"""A variable that is set more often has no known type, since each use would have to look at them all."""
_MARKS = ("ignore", "key", "call", "applied", "global")
_CONJUNCTIONS = ("and", "&&")
_DISJUNCTIONS = ("or", "||")
_NEGATIONS = ("not_operator", "!")
_EXITS = ("return", "throw", "raise", "continue", "break")


@attrs.frozen
class Near:
    """What the query finds in one outermost scope."""

    bound: dict[str, list[Captures]] = attrs.Factory(lambda: defaultdict(list))
    changed: dict[str, list[Captures]] = attrs.Factory(lambda: defaultdict(list))
    narrowed: dict[str, list[tuple[Extent, Extent]]] = attrs.Factory(lambda: defaultdict(list))
    """Where a variable is known to have a type, and that type."""
    patterns: dict[int, Captures] = attrs.Factory(dict)
    """By a node's id."""
    marked: dict[str, set[int]] = attrs.Factory(lambda: defaultdict(set))
    """The offsets of the names that have each of _MARKS."""
    passed: dict[int, tuple[Extent, ...]] = attrs.Factory(dict)
    """By a called name's offset, its arguments."""
    outer: dict[int, list[Node]] = attrs.Factory(lambda: defaultdict(list))
    """By a node's id, the expressions that cannot see what it binds."""


@attrs.frozen
class _Bound:
    """One statement that binds a name."""

    captures: Captures
    scope: Node
    hidden_from: list[Node]

    def is_seen_at(self, at: int) -> bool:
        return _holds(self.scope, at) and not any(_holds(node, at) for node in self.hidden_from)


class Locals:
    def __init__(self, language: Language, root: Node, defined_at: set[int]) -> None:
        self._language = language
        self._root = root
        self._defined_at = defined_at
        self._near: dict[int, Near] = {}
        self._scopes: dict[tuple[int, str], list[_Bound]] = {}

    def binding(self, name: str, node: Node) -> Binding | None:
        """The innermost local of this name that `node` can see."""
        language, at = self._language, node.start_byte
        if language.binds_self and name in language.selves:
            holder = node.parent
            while holder and (holder.type not in language.binds_self or _is_computed_method(holder)):
                holder = holder.parent
            return Binding(holder.byte_range, is_receiver=True) if holder else None
        unit = self.unit(node)
        visible = [
            (bound.scope, bound.captures)
            for bound in self._bound(name, unit)
            if bound.is_seen_at(at) and (language.hoists or _ends(bound.captures) <= at)
        ]
        inner = node if visible and language.sealed else None
        while inner and inner.type not in language.sealed:
            inner = inner.parent
        visible = [(scope, captures) for scope, captures in visible if not inner or _holds(inner, scope.start_byte)]
        outward = {scope.id for scope, captures in visible if "nonlocal" in captures}
        visible = [(scope, captures) for scope, captures in visible if scope.id not in outward]
        if not visible:
            return None
        scope = max((scope for scope, _ in visible), key=lambda scope: scope.start_byte)
        statements = [captures for other, captures in visible if other == scope]
        if not language.hoists:
            statements = [max(statements, key=_ends)]
        is_receiver = any("receiver" in captures for captures in statements)
        return Binding(scope.byte_range, self._origins(name, node, scope, statements, self._in(unit)), is_receiver)

    def near(self, node: Node) -> Near:
        return self._in(self.unit(node))

    def unit(self, node: Node) -> Node:
        return folds.unit(self._language, self._root, node)

    def _origins(
        self, name: str, node: Node, scope: Node, statements: list[Captures], near: Near
    ) -> tuple[Origin, ...]:
        # What an assignment or an inner function puts in a variable counts as much as its first value.
        changes = [c for c in near.changed.get(name, ()) if _holds(scope, _name(c).start_byte)]
        if len(statements) + len(changes) > _MOST_STATEMENTS:
            return (Origin(),)
        at = node.start_byte
        tested = [
            kind
            for (start, end), kind in near.narrowed.get(name, ())
            if scope.start_byte <= start <= at < end
            and not any(start < _ends(c) <= at and _holds(_block(_name(c)), at) for c in [*statements, *changes])
        ]
        if tested:
            return (Origin(type=max(tested)),)
        declared = [captures for captures in statements if "type" in captures]
        reaching = declared or _reaching([*statements, *changes], node)
        if len(reaching) > MOST_ORIGINS:
            return (Origin(),)
        return tuple(origin_of(self._language, _name(captures), captures, near.patterns) for captures in reaching)

    def _bound(self, name: str, unit: Node) -> list[_Bound]:
        """Each binding of a name in a unit, with its scope."""
        if (unit.id, name) not in self._scopes:
            near, found = self._in(unit), []
            for captures in near.bound.get(name, ()):
                step = _name(captures)
                scope = self._language.scope_of(step) or unit
                hidden_from: list[Node] = []
                while step != scope and step.parent:
                    step = step.parent
                    hidden_from += near.outer.get(step.id, ())
                at = _name(captures).start_byte
                found.append(_Bound(captures, scope, [node for node in hidden_from if not _holds(node, at)]))
            self._scopes[unit.id, name] = found
        return self._scopes[unit.id, name]

    def _is_local(self, name: Node) -> bool:
        return name.start_byte not in self._defined_at and not (self._language.has_globals and _is_echo(name))

    def _in(self, unit: Node) -> Near:
        if unit.id not in self._near:
            near = Near()
            by_offset: dict[int, Captures] = defaultdict(dict)
            for _, captures in trees.matches(self._language.locals_query, unit):
                for mark, nodes in captures.items():
                    if mark in ("local", "nonlocal"):
                        name = parts(self._language, nodes[0])[-1]
                        if isinstance(name, Node) and self._is_local(name):
                            by_offset[name.start_byte] |= captures | {mark: [name]}
                    if mark in ("assigned", "nonlocal"):
                        near.changed[text(nodes[0])].append(captures)
                    elif mark in _MARKS:
                        name = parts(self._language, nodes[0])[-1]
                        at = (name if isinstance(name, Node) else nodes[0]).start_byte
                        near.marked[mark].add(at)
                        for listed in captures.get("passed", ()):
                            near.passed[at] = tuple(item.byte_range for item in items(listed))
                    elif mark == "binder":
                        near.outer[nodes[0].id] += captures["outer"]
                    elif mark == "pattern":
                        near.patterns[nodes[0].id] = near.patterns.get(nodes[0].id, {}) | captures
                    elif mark == "narrowed":
                        where = (
                            captures["scope"][0].byte_range if "scope" in captures else _guarded(captures["test"][0])
                        )
                        near.narrowed[text(nodes[0])].append((where, captures["type"][0].byte_range))
            for captures in by_offset.values():
                near.bound[text(_name(captures))].append(captures)
            near.marked["ignore"].update(by_offset)
            self._near[unit.id] = near
        return self._near[unit.id]


def _reaching(statements: list[Captures], use: Node) -> list[Captures]:
    """Those that are not surely overwritten, by a later one that every way to a use runs through."""
    if len(statements) < 2:
        return statements
    at, function = use.start_byte, function_round(use)
    earlier = [c for c in statements if _ends(c) <= at and "nonlocal" not in c]
    last = max((c for c in earlier if _holds(_block(_name(c)), at)), key=_ends, default=None)
    if last is None or function_round(_name(last)) != function:
        return statements
    # A loop round the use, but not round that statement, brings later values back to it.
    end, step = at, use.parent
    while step and step.start_byte > _name(last).start_byte:
        end = step.end_byte if step.type.startswith(("for_", "while_", "do_")) else end
        step = step.parent
    return [c for c in statements if _ends(last) <= _ends(c) <= end or function_round(_name(c)) != function]


def _block(name: Node) -> Node:
    """The code that surely runs after a name is bound, if at all."""
    step = name
    while step.parent and not step.type.endswith(("expression_statement", "declaration", "parameters")):
        if field(step, "body", "consequence", "operator"):
            return step
        step = step.parent
    return step.parent or step


def _guarded(test: Node) -> Extent:
    """The code that runs only if a test holds."""
    step, end, holds = test, test.end_byte, True
    while parent := step.parent:
        operator = parent.child_by_field_name("operator")
        sign = operator.type if operator else parent.type
        if sign in _NEGATIONS and holds:
            holds = False
        elif sign in (_CONJUNCTIONS if holds else _DISJUNCTIONS):
            end = parent.end_byte
        elif sign != "parenthesized_expression":
            break
        step = parent
    is_condition = parent and step == parent.child_by_field_name("condition")
    then = field(parent, "consequence", "body") if parent and is_condition else None
    if then and not holds:
        last = (items(then) or [then])[-1] if then.type.endswith("block") else then
        if last.type.startswith(_EXITS) and parent and parent.parent:
            return then.end_byte, parent.parent.end_byte
    elif then:
        end = then.end_byte
    elif holds and parent and parent.type == "assert_statement" and parent.parent:
        end = parent.parent.end_byte
    return test.end_byte, end


def _holds(node: Node, offset: int) -> bool:
    return node.start_byte <= offset < node.end_byte


def _is_computed_method(node: Node) -> bool:
    """As `[Symbol.iterator]() {}` is. It is no definition, so its class must say what `this` is."""
    name = node.child_by_field_name("name")
    return bool(name and name.type.startswith("computed") and node.parent and node.parent.type == "class_body")


def _is_echo(name: Node) -> bool:
    """Whether it is the second f of `var f = function f() {}`, which means what the first does."""
    value = name.parent
    variable = value.parent if value and value.child_by_field_name("name") == name else None
    first = (
        variable.child_by_field_name("name") if variable and variable.child_by_field_name("value") == value else None
    )
    return first is not None and first.text == name.text


def _name(captures: Captures) -> Node:
    return (captures.get("local") or captures.get("assigned") or captures["nonlocal"])[0]


def _ends(captures: Captures) -> int:
    """Where a binding takes effect: `let x = x + 1` reads the earlier x."""
    return (captures.get("value") or [_name(captures)])[0].end_byte
