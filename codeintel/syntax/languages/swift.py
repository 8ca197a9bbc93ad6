from tree_sitter import Node

from codeintel.syntax.chains import NAME
from codeintel.syntax.facts import CALL, OTHER
from codeintel.syntax.language import Shape
from codeintel.syntax.languages.name_matched import UNQUALIFIED, NameMatched

_OPERATIONS = "additive multiplicative comparison equality conjunction disjunction infix nil_coalescing range ternary"


class Swift(NameMatched):
    family = "swift"
    grammar = ("tree_sitter_swift", "language")
    queries = ("swift.scm",)
    shapes = {
        "navigation_expression": ("target", "suffix"),
        "navigation_suffix": ("suffix",),
        "call_expression": (0, CALL),
        "constructor_expression": ("constructed_type", CALL),
        # The grammar reads `a + f()` as a call of `a + f`.
        **{f"{kind}_expression": (-1,) for kind in [*_OPERATIONS.split(), "prefix", "try", "await"]},
        "bitwise_operation": (-1,),
        **dict.fromkeys(["self_expression", "super_expression", "init", "deinit", "subscript"], (NAME,)),
    }
    scopes = frozenset(
        {f"{kind}_declaration" for kind in ("function", "protocol_function", "init", "subscript")}
        | {f"{kind}_statement" for kind in ("if", "for", "while")}
        | {"statements", "lambda_literal", "switch_entry", "catch_block"}
        | {"computed_property", "computed_setter", "willset_didset_block"}
    )
    bodies = frozenset({"computed_property", "willset_didset_block", "lambda_literal"})
    selves = frozenset({"self", "Self"})
    supers = frozenset({"super"})
    makers = frozenset({"Self"})
    constructors = frozenset({"init"})
    implicit_self = open_types = inherits_constructors = True
    defining = UNQUALIFIED

    def shape_of(self, node: Node) -> Shape | None:
        kind = node.type
        if kind == "user_type":
            return tuple(index for index, child in enumerate(node.named_children) if child.type == "type_identifier")
        if kind == "prefix_expression" and node.children[0].type == ".":
            return (OTHER, -1)  # `.shared`, a member of whatever type is expected.
        if kind == "call_expression" and _is_subscript(node):
            return None
        if (kind == "custom_operator" or not node.is_named) and (before := node.prev_sibling) and before.type == "func":
            return (NAME,)
        return self.shapes.get(kind)


def _is_subscript(call: Node) -> bool:
    listed = call.children[-1].children[:1]
    return any(token.type == "[" for arguments in listed for token in arguments.children[:1])
