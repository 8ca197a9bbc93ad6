from collections.abc import Iterable
from typing import ClassVar

import attrs
from tree_sitter import Node

from codeintel.syntax.chains import CHILDREN, ITSELF, NAME
from codeintel.syntax.facts import (
    CALL,
    FUNCTION,
    ITEM,
    LIST,
    LITERAL,
    NEW,
    OF,
    OTHER,
    POINTER,
    WHOLE_FILE,
    ImportedName,
    Role,
)
from codeintel.syntax.language import Folding, Gives, Language, Mark, quoted, table
from codeintel.syntax.languages import preprocess
from codeintel.syntax.layouts.c import CLayout

_DECLARATORS = "pointer_declarator function_declarator array_declarator init_declarator"
_DECLARATIONS = ("declaration", "parameter_declaration", "field_declaration", "type_definition", "type_descriptor")
_OPENS = rb"[^;=(){}]{0,200}+(?:\{|\(\()"
"""What follows `struct` where it is defined, perhaps with an attribute."""


class C(Language):
    family = "c"
    grammar = ("tree_sitter_c", "language")
    queries: ClassVar[tuple[str, ...]] = ("c.scm",)
    layout = CLayout()
    shapes = {
        "field_expression": ("argument", "field"),
        "call_expression": ("function", CALL),
        "pointer_expression": ("argument",),
        "subscript_expression": ("argument", ITEM),
        "cast_expression": ("type", NEW),
        "type_descriptor": ("type",),
        "struct_specifier": ("name",),
        "union_specifier": ("name",),
        "parenthesized_expression": (0,),
        "field_designator": (0,),
        "parenthesized_declarator": (-1,),
        "attributed_declarator": (0,),
        "string_literal": (LITERAL,),
        **dict.fromkeys(_DECLARATORS.split(), ("declarator",)),
    }
    scopes = frozenset({"function_definition", "compound_statement", "for_statement", "preproc_function_def"})
    unparsed = frozenset({"preproc_arg"})
    member_access = frozenset({"field_expression"})
    folding: ClassVar[Folding | None] = Folding(
        # What starts with `.field` is the value of a struct.
        rb"\)\s*+(?P<body>\{[ \t\r]*+\n(?!\s*+\.)(?:(?:[ \t\r#/].*+|\w+:.*+)?\n)*+\}?)",
        defines=[rb"#\s*(?:define|include)", b"typedef", *(tag + _OPENS for tag in (b"struct", b"union", b"enum"))],
        prose=[rb"//(?:[^\\\n]++|\\\r?.)*+", rb"/\*.*?\*/", quoted(b'"'), quoted(b"'")],
    )
    protocols = {ITEM: ()}
    links = True
    has_methods = False
    defining = "|".join(
        [
            r"^(?:[^ \t#/][^=]*)?NAME",  # At the margin.
            r"^[^ \t].*[,;{}/][ \t*]*NAME[ \t]*[,;=\[}]",  # A later name on such a line.
            r"define[ \t]+NAME",
            r"\([\w \t]*\*[ \t]*NAME[)\[]",  # A pointer to a function.
            r"(?:enum|typedef).*NAME|\}[^(=]*NAME[ \t]*[,;=\[]",
            r"^[ \t]+(?:[A-Za-df-qs-z_\[]|e[^l]|el[^s]|r[^e]|re[^t]|ret[^u])"  # After a word but `else` or `return`.
            r"[^=(|?]*[ \t*&:~]NAME[ \t]*(?:[,;:=\[({A-Z_/]|$)",
            r"^[ \t]+(?:[^(]*,[ \t]*)?\**NAME[ \t]*(?:[,=:;/\[}]|$)",  # In a list of enum items or fields.
            r"^[ \t]+~?NAME\([^;]*\)[^;,)|&]*$|\)[ \t][\w \t]*NAME[;\[]",  # A constructor; a field after a macro.
        ]
    )

    def scope_of(self, node: Node) -> Node | None:
        """The parameters of a prototype or of a pointer to a function are seen only in their own list."""
        scope, step = super().scope_of(node), node
        parameters = None
        while step != scope and step.parent:
            step = step.parent
            if parameters and step.type in _DECLARATIONS:
                return parameters
            parameters = step if step.type == "parameter_list" else parameters
        return scope

    def prepare(self, source: bytes) -> bytes:
        return preprocess.prepare(source, has_methods=self.has_methods)

    def has_overrun(self, function: Node, source: bytes) -> bool:
        return source.find(b"\n}", function.start_byte, function.end_byte - 1) >= 0

    def repair(self, source: bytes, root: Node) -> bytes:
        """Blank each body that a macro kept from closing. Its calls are then read as bare tokens."""
        braces = []
        stack = [root]
        while stack:
            node = stack.pop()
            body = node.child_by_field_name("body") if node.type == "function_definition" else None
            if body and self.has_overrun(node, source):
                braces.append(body.start_byte)
            elif node.is_error:
                braces += [child.start_byte for child in node.children if child.type == "{"]
            stack += [] if body else [child for child in node.children if child.has_error]
        return preprocess.without_bodies(source, braces)

    def imported(self, found: ImportedName, statement: Node) -> Iterable[ImportedName]:
        return [attrs.evolve(found, module=found.module.strip('"'), alias="*", scope=WHOLE_FILE)]


class Cpp(C):
    grammar = ("tree_sitter_cpp", "language")
    queries = ("cpp.scm", "c.scm")
    shapes = {
        **C.shapes,
        "qualified_identifier": ("scope", "name"),
        "nested_namespace_specifier": (CHILDREN,),
        "new_expression": ("type", CALL),
        "compound_literal_expression": ("type", NEW),
        "reference_declarator": (0,),
        "placeholder_type_specifier": (OTHER,),
        "lambda_expression": (Mark(FUNCTION, ITSELF),),
        **dict.fromkeys(["template_type", "template_function", "template_method"], ("name", Mark(OF, "arguments"))),
        **dict.fromkeys(["this", "destructor_name", "operator_name"], (NAME,)),
    }
    scopes = C.scopes | {"lambda_expression", "for_range_loop", "catch_clause"}
    scopes |= {"if_statement", "while_statement", "switch_statement"}
    wrappers = frozenset({"template_declaration"})
    folding = None
    selves = frozenset({"this"})
    transparent = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})
    synonyms = table({POINTER: "unique_ptr shared_ptr optional make_unique make_shared", LIST: "vector deque list set"})
    gives = table({Gives.FIRST: "get value", Gives.LAST: "at front back top"})
    passes_on = {"move": Role.VALUE}
    has_methods = implicit_self = overloads = open_types = True
