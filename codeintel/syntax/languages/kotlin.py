import re

from tree_sitter import Node

from codeintel.syntax.chains import NAME
from codeintel.syntax.facts import CALL, OTHER
from codeintel.syntax.language import Shape
from codeintel.syntax.languages.name_matched import UNQUALIFIED, NameMatched

_ONE_LINE_BODY = re.compile(rb"\b(?:class|interface|object)\b[^{\n]{0,300}+\{.*")
_LATE_CONSTRUCTOR = re.compile(
    rb"(\bclass \w+(?:<.{1,200}>)?)(\r?\n(?:\s|//.*|@[\w.]+|public|internal|protected|private|actual)*+constructor)\("
)
_SOFT_KEYWORD = re.compile(rb"(?m)^([ \t]*+)(?=(?:final|open|inner|data|value|actual|expect) [-+]?=)\w")
_ANNOTATED = re.compile(
    rb"(@[\w.]++(?:\((?:[^()]|\([^()]*+\))*+\))?\s++)((?:(?!enum)[a-z]+ ){1,3})(?=class |interface )"
)


class Kotlin(NameMatched):
    family = "kotlin"
    grammar = ("tree_sitter_kotlin", "language")
    queries = ("kotlin.scm",)
    shapes = {
        "navigation_expression": (0, -1),
        "call_expression": (0, CALL),
        "constructor_invocation": (0, CALL),
        "unary_expression": ("argument",),  # The grammar reads `!f()` as a call of `!f`.
        "nullable_type": (0,),
        **dict.fromkeys(["this", "super", "this_expression", "super_expression", "constructor"], (NAME,)),
    }
    scopes = frozenset(
        {"function_declaration", "secondary_constructor", "anonymous_function", "lambda_literal", "setter"}
        | {"block", "for_statement", "catch_block", "when_expression", "function_type"}
    )
    bodies = frozenset({"function_body", "block", "class_body", "enum_class_body", "lambda_literal"})
    selves = frozenset({"this"})
    supers = frozenset({"super"})
    makers = selves | supers
    constructors = frozenset({"constructor"})
    implicit_self = True
    passed_after = ("::",)
    defining = UNQUALIFIED + r"|\b(?:fun|va[lr])\b.*NAME|^[ \t]*[A-Z(].*\.NAME"

    def shape_of(self, node: Node) -> Shape | None:
        if node.type == "user_type":
            return tuple(index for index, child in enumerate(node.named_children) if child.type == "identifier")
        if node.type == "constructor_invocation" and node.parent and node.parent.type == "annotation":
            return None
        return (OTHER,) if node.type == "this_expression" and node.named_children else super().shape_of(node)

    def prepare(self, source: bytes) -> bytes:
        # After an annotation, the grammar reads `open class Pool {}` as an infix call of `class`.
        return _ANNOTATED.sub(lambda found: found[1] + _blank(found[2]), source)

    def repair(self, source: bytes, root: Node) -> bytes:
        # It wants a line break or a semicolon after a class's last member, and none before its constructor.
        repaired = _ONE_LINE_BODY.sub(lambda line: re.sub(rb"(?<=[^{;\s]) \}", b";}", line[0]), source)
        repaired = _LATE_CONSTRUCTOR.sub(lambda found: found[1] + b"(" + _blank(found[2]), repaired)
        return _SOFT_KEYWORD.sub(rb"\1 ", repaired)


def _blank(code: bytes) -> bytes:
    return re.sub(rb"\S", b" ", code)
