"""Uses of names in a tree, with the locals that they start from."""

import re
from itertools import accumulate
from typing import NamedTuple

import attrs
from tree_sitter import Node

from codeintel.syntax import origins, trees
from codeintel.syntax.chains import expression, field, is_name, items, parts, text, widen
from codeintel.syntax.facts import CALL, OF, OTHER, Binding, Definition, Expression, Extent, Origin, Role
from codeintel.syntax.language import Language
from codeintel.syntax.locals import Locals

_HEADING = re.compile(r"(?!return|else)\w[\w *]*")
_CLOSURE = re.compile(r"(?:[(\[{,=]|\bmove)\s*\|(?P<parameters>[^|]*)(?:\||$)")
_LONGEST_CLOSURE = 1000
_AROUND_VALUES = ("cast_expression", "parenthesized_expression", "conditional_expression", "ternary_expression")


class Reading(NamedTuple):
    """A `Use`, without its place."""

    expression: Expression
    role: Role
    on_object: bool = False
    arguments: tuple[Extent, ...] | None = None
    is_applied: bool = False
    stored_in: int | None = None
    assigned: Extent | None = None


class UseReader:
    def __init__(self, language: Language, tree: trees.Tree, source: bytes, defined_at: set[int]) -> None:
        self._language = language
        self._root = tree.root
        self._tangles = tree.tangles
        self._source = source
        self._prepared = tree.text
        self._locals = Locals(language, tree.root, defined_at)

    def node(self, extent: Extent) -> Node:
        """The innermost named node that has an extent."""
        return self._tangle(extent[0]) or self._root.named_descendant_for_byte_range(*extent) or self._root

    def expression(self, node: Node) -> Expression:
        return self._bound(expression(self._language, node), node)

    def read(self, start: int, end: int) -> Reading | None:
        """The use that the word at these offsets is; None in a comment, a string or a binding."""
        language = self._language
        if tangle := self._tangle(start):
            return self._from_tokens(tangle, start, end)
        node = self._root.descendant_for_byte_range(start, end)
        if node is None:
            return None
        named = node.byte_range == (start, end) and is_name(language, node)
        holder = node.parent if named else node
        blanked = self._prepared[start] in b" ()"  # Brackets stand for a body that is left out.
        if blanked or (holder and (holder.type in language.unparsed or (named and holder.is_error))):
            return self._from_tokens(node, start, end)
        if not named or start in (marked := (near := self._locals.near(node)).marked)["ignore"]:
            return None
        if start in marked["key"]:
            literal, value = origins.keyed(node)
            key = Expression((OTHER, text(node)), start, Binding(node.byte_range, (literal,)))
            return Reading(key, Role.FIELD, on_object=True, assigned=value)
        whole, called = widen(language, node)
        found = expression(language, whole)
        names = found.chain[:-1] if called else found.chain
        arguments = found.operands.get(len(names)) if called else near.passed.get(start)
        names = names[:-1] if names[-1] == OF else names
        if names[-1] != text(node):
            names = (OTHER, text(node))
        on_object = any(n.type in language.member_access for n in (node.parent, whole) if n) and len(names) > 1
        if start in marked["global"]:
            found = Expression(names, len(self._source))
        else:
            found = self._bound(Expression(names, start, operands=found.operands), node)
        if called and language.links and _HEADING.fullmatch(self._before(whole.start_byte)):
            return None  # A prototype, with a macro that tripped the grammar.
        if called or start in marked["call"]:
            return Reading(found, Role.CALL, on_object, arguments)
        role = Role.TYPE if node.type == "type_identifier" else Role.FIELD if on_object else Role.VALUE
        if start in marked["applied"] and (listed := whole.next_named_sibling):
            return Reading(found, role, on_object, tuple(item.byte_range for item in items(listed)), is_applied=True)
        return Reading(found, role, on_object, stored_in=self._stored_in(whole), assigned=origins.given_to(whole))

    def in_function(self, offset: int, within: Definition) -> bool:
        """Whether an offset is in a function literal inside a definition."""
        node = self._tangle(offset) or self._root.descendant_for_byte_range(offset, offset) or self._root
        step = self._locals.unit(node)
        while step != node:
            is_function = field(step, "parameters", "parameter") or step.type in self._language.bodies
            if is_function and step.start_byte >= within.extent[0]:
                return True
            step = step.child_with_descendant(node) or node
        return False

    def _stored_in(self, value: Node) -> int | None:
        statement = value.parent
        while statement and _is_around(statement, value):
            value, statement = statement, statement.parent
        if not statement or field(statement, "value", "right") != value or statement.child_by_field_name("body"):
            return None
        target = field(statement, "left", "name", "declarator", "designator", "pattern")
        name = parts(self._language, target)[-1] if target and not statement.type.startswith(("bin", "bool")) else None
        return name.start_byte if isinstance(name, Node) else None

    def _tangle(self, offset: int) -> Node | None:
        return next((node for node in self._tangles if node.start_byte <= offset < node.end_byte), None)

    def _before(self, offset: int) -> str:
        return self._source[max(offset - 200, 0) : offset].decode(errors="ignore").rpartition("\n")[2]

    def _from_tokens(self, node: Node, start: int, end: int) -> Reading | None:
        before = self._before(start)
        in_prose = before.count('"') % 2 or re.search(r"//|/\*(?!.*\*/)|^\s*\* ", before)
        if _HEADING.fullmatch(before) or (in_prose and not is_name(self._language, node)):
            return None
        # Matched backwards, so that it is anchored.
        path = re.match(r"(?:(?:\.(?!\.)|::|>-)\w*)*", before[::-1])
        qualifier = path[0][::-1] if path else ""
        words = [word or OTHER for word in re.split(r"\.|::|->", qualifier)[:-1]]
        found = Expression((*words, self._source[start:end].decode()), start)
        found = found if re.match(r"[a-z]\w*::", qualifier) else self._bound(found, node)
        if self._language.shares_macros and self._is_closures_own(found.chain[0], node, end):
            found = attrs.evolve(found, binding=Binding((start, end), (Origin(),)))
        on_object = qualifier.endswith((".", "->"))
        called = re.match(rb"\s*(?:(?:::<[^()]*>)?\(|![(\[{])", self._source[end : end + 80])
        return Reading(found, Role.CALL if called else Role.FIELD if on_object else Role.VALUE, on_object)

    def _is_closures_own(self, name: str, token: Node, end: int) -> bool:
        """Whether a name among a Rust macro's tokens is a parameter of a closure that is written round it."""
        before = self._source[max(token.start_byte - _LONGEST_CLOSURE, 0) : end].decode(errors="ignore")
        for closure in _CLOSURE.finditer(before):
            if name in re.findall(r"\w+", re.sub(r":[^,]*", "", closure["parameters"])):
                body = before[closure.end() :]
                depths = accumulate((char in "([{") - (char in ")]}") for char in body)
                if not any(d < 0 or (d == 0 and char in ",;") for d, char in zip(depths, body, strict=True)):
                    return True
        return False

    def _starts_path(self, node: Node) -> bool:
        """Whether the first name of the expression round a node is a module's, as in `config::load`."""
        if not (self._language.implicit_modules or self._language.links):
            return False
        first = parts(self._language, widen(self._language, node)[0])[0]
        return isinstance(first, Node) and self._source.startswith(b"::", first.end_byte)

    def _bound(self, found: Expression, node: Node) -> Expression:
        first = found.chain[0]
        if first in self._language.supers and found.chain[1:2] == (CALL,):
            # `super(A, self)` starts from A.
            stated = found.operands.get(1)
            binding = Binding(stated[0], (Origin(type=stated[0]),)) if stated else None
        else:
            binding = None if first.startswith("<") else self._locals.binding(first, node)
        if binding and found.chain[1:] and first[0].islower() and self._starts_path(node):
            return found
        return Expression(found.chain, found.at, binding, found.operands) if binding else found


def _is_around(node: Node, value: Node) -> bool:
    """Whether a node may have the value of one of its children."""
    is_alone = node.type == "expression_list" and node.named_child_count == 1
    return is_alone or (node.type in _AROUND_VALUES and value != field(node, "condition", "type"))
