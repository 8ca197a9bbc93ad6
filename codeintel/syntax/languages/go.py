import re
from collections.abc import Iterable

import attrs
from tree_sitter import Node

from codeintel.syntax.chains import CHILDREN, ITSELF
from codeintel.syntax.facts import (
    ANY,
    CALL,
    EACH,
    FUNCTION,
    ITEM,
    LIST,
    LITERAL,
    MAP,
    NEW,
    NONE,
    OF,
    OTHER,
    RECORD,
    TUPLE,
    ImportedName,
    Role,
)
from codeintel.syntax.language import Folding, Language, Mark, Shape, quoted, table
from codeintel.syntax.layouts.go import GoLayout
from codeintel.syntax.origins import BY_PLACES

_GENERIC_METHOD = re.compile(rb"(?m)^(func \([^()\n]*\) \w+)\[(?:[^][\n]|\[[^][\n]*\])*\]")
_LITERALS = "interpreted_string_literal raw_string_literal"


class Go(Language):
    family = "go"
    grammar = ("tree_sitter_go", "language")
    queries = ("go.scm",)
    layout = GoLayout()
    shapes = {
        "selector_expression": ("operand", "field"),
        "qualified_type": ("package", "name"),
        "call_expression": ("function", CALL),
        "type_conversion_expression": ("type", CALL),
        "composite_literal": ("type", NEW),
        "type_assertion_expression": ("type", NEW),
        "generic_type": ("type", Mark(OF, "type_arguments")),
        "index_expression": ("operand", Mark(ITEM, "index")),
        "slice_expression": ("operand",),
        "unary_expression": ("operand",),
        "parameter_declaration": ("type",),
        "map_type": (Mark(MAP, "key", "value"), NEW),
        "channel_type": (Mark(LIST, "value"), NEW),
        "nil": (NONE,),
        "field_declaration_list": (Mark(RECORD, ITSELF),),
        **dict.fromkeys(["func_literal", "function_type"], (Mark(FUNCTION, ITSELF),)),
        **dict.fromkeys(["slice_type", "array_type", "implicit_length_array_type"], (Mark(LIST, "element"), NEW)),
        **dict.fromkeys(["parameter_list", "expression_list"], (Mark(TUPLE, CHILDREN),)),
        **dict.fromkeys(
            ["pointer_type", "parenthesized_expression", "parenthesized_type", "struct_type", "type_elem"], (0,)
        ),
        **dict.fromkeys(_LITERALS.split(), (LITERAL,)),
    }
    scopes = frozenset(
        {
            "function_declaration",
            "method_declaration",
            "func_literal",
            "function_type",
            "method_elem",
            "block",
        }
        | {"if_statement", "for_statement", "expression_switch_statement", "type_switch_statement"}
        | {"expression_case", "type_case", "default_case", "communication_case"}
    )
    folding = Folding(
        rb"\nfunc .*(?P<body>\{\r?\n(?:(?!\}|func ).*+\n)*+\}?)",
        defines=[rb"type[\s(]", rb"interface\s*\{(?!\})"],
        prose=[rb"//[^\n]*+", rb"/\*.*?\*/", rb"`[^`]*+`", quoted(b'"'), quoted(b"'")],
    )
    patterns = {"expression_list": BY_PLACES}
    builtin_types = frozenset({"string", "bool", "byte", "rune", "int", "int32", "int64", "uint", "uint64", "float64"})
    synonyms = {"any": ANY}
    passes_on = table({Role.VALUE: "append Clone OnceValue OnceValues", Role.TYPE: "make new"})
    open_types = has_packages = structural = True
    inherits = False
    defining = (
        r"func[ \t]*(?:\([^)]*\))?[ \t]*NAME"
        r"|(?:^|[{(;]|type|var|const)[ \t]*(?:[^ \t(),]+,[ \t]*)*NAME(?:[ \t,\[]|$)|^[ \t]*NAME\(|\{[ \t]*NAME\("
    )

    def shape_of(self, node: Node) -> Shape | None:
        kind = node.type
        if kind in ("parameter_list", "expression_list") and node.named_child_count == 1:
            return (0,) if len(node.named_children[0].children_by_field_name("name")) < 2 else (OTHER,)
        if kind == "unary_expression" and node.children[0].type == "<-":
            return ("operand", EACH)
        return self.shapes.get(kind)

    def repair(self, source: bytes, root: Node) -> bytes:
        """The grammar is older than a method's own type parameters."""
        return _GENERIC_METHOD.sub(lambda found: found[1].ljust(len(found[0])), source)

    def package_of(self, text: str) -> str:
        clause = re.search(r"(?m)^package[ \t]+(\w+)", text)
        return clause[1] if clause else ""

    def imported(self, found: ImportedName, statement: Node) -> Iterable[ImportedName]:
        alias = {".": "*", "_": None, None: _package_name(found.module)}.get(found.alias, found.alias)
        return [attrs.evolve(found, alias=alias)]


def _package_name(module: str) -> str:
    """By convention the last part of the path, without a version or a `go-`."""
    return re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2].removeprefix("go-").removesuffix("-go")
