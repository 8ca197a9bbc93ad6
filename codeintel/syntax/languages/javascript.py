import re
from collections.abc import Iterable
from typing import ClassVar

import attrs
from tree_sitter import Node

from codeintel.syntax.chains import CHILDREN, ITSELF, NAME, text
from codeintel.syntax.facts import (
    ALL,
    ANY,
    CALL,
    DEFAULT,
    EACH,
    EITHER,
    FUNCTION,
    INSIDE,
    ITEM,
    LIST,
    LITERAL,
    MAP,
    NEW,
    NONE,
    OF,
    RECORD,
    TUPLE,
    ImportedName,
    Role,
)
from codeintel.syntax.language import Gives, Language, Mark, Shape, table
from codeintel.syntax.layouts.javascript import JavaScriptLayout
from codeintel.syntax.origins import AS_IS, BY_NAME, BY_PLACE

_FUNCTIONS = """function_declaration function_expression generator_function generator_function_declaration
    arrow_function method_definition function_signature method_signature function_type"""
_SIGNATURES = "arrow_function function_expression function_type constructor_type method_signature call_signature"
_WRAPPERS = """parenthesized_expression non_null_expression satisfies_expression type_annotation parenthesized_type
    readonly_type literal_type type_arguments"""
_GENERIC_SIGNATURE = re.compile(rb"(?<=[\w>\])}/])\s*\n[ \t]+(?=<(?:\s*\n|\w+ extends |\w+ = |[\w, ]+>\())")
_TOO_NEW = re.compile(
    rb"(?<=[<,])\s*+(?:in |out )++(?=[A-Z]\w*\s*(?:extends|[,=>]))"  # Variance.
    rb"|(?<=\w)<(?:[^`<>]|<[^`<>]{0,200}>){1,500}+>(?=`)"  # A tagged template's type arguments.
    rb"|(?<=import )defer(?= \*)"
)
_USING_AS_NAME = re.compile(rb"using(?![ \t]+(?!(?:as|from|in|instanceof|of|satisfies)\b)[\w$\x80-\xff])")
_FOR_TYPES = re.compile(r"(?:import|export)\s*(?:type\b\s*(?!from\b)[\w$*{]|/\*t\*/|\{(?:\s*type [^,}]++,?)++\s*\})")
_PREDEFINED = table({ANY: "any unknown object", NONE: "void never"})
_LOOKUPS = ("subscript_expression", "lookup_type")
_BODIES = frozenset([*_FUNCTIONS.split(), "class_static_block", "internal_module", "module"])


class JavaScript(Language):
    family = "javascript"
    grammar = ("tree_sitter_javascript", "language")
    queries: ClassVar[tuple[str, ...]] = ("javascript.scm", "ecmascript.scm", "jsx.scm")
    layout = JavaScriptLayout()
    shapes = {
        "member_expression": ("object", "property"),
        "nested_identifier": ("object", "property"),
        "nested_type_identifier": ("module", "name"),
        "call_expression": ("function", Mark(OF, "type_arguments"), CALL),
        "new_expression": ("constructor", Mark(OF, "type_arguments"), CALL),
        "jsx_opening_element": ("name", CALL),
        "jsx_self_closing_element": ("name", CALL),
        "generic_type": ("name", Mark(OF, "type_arguments")),
        "subscript_expression": ("object", ITEM),
        "extends_clause": ("value", Mark(OF, "type_arguments")),
        "decorator": (0, CALL),
        "await_expression": (0, INSIDE),
        "as_expression": (1, NEW),
        "type_assertion": (0, NEW),
        "assignment_expression": ("right",),
        "ternary_expression": (Mark(EITHER, "consequence", "alternative"),),
        "conditional_type": (Mark(EITHER, "consequence", "alternative"),),
        "union_type": (Mark(EITHER, CHILDREN),),
        "intersection_type": (Mark(ALL, CHILDREN),),
        "tuple_type": (Mark(TUPLE, CHILDREN),),
        **dict.fromkeys(["array", "array_type"], (Mark(LIST, CHILDREN),)),
        **dict.fromkeys(["object", "object_type"], (Mark(RECORD, ITSELF),)),
        **dict.fromkeys(["null", "undefined"], (NONE,)),
        **dict.fromkeys(_SIGNATURES.split(), (Mark(FUNCTION, ITSELF),)),
        **dict.fromkeys(_WRAPPERS.split(), (0,)),
        **dict.fromkeys(["this", "this_type", "super", "default", "shorthand_property_identifier_pattern"], (NAME,)),
        **dict.fromkeys(["string_fragment", "template_string", "regex", "number", "true", "false"], (LITERAL,)),
    }
    scopes = frozenset([*_FUNCTIONS.split(), "statement_block", "for_statement", "for_in_statement", "catch_clause"])
    fillers = frozenset({"module", "exports", "prototype"})
    selves = frozenset({"this"})
    binds_self = frozenset(
        {"function_declaration", "function_expression", "generator_function", "generator_function_declaration"}
        | {"method_definition", "class_body"}
    )
    supers = frozenset({"super"})
    makers = selves | supers
    constructors = frozenset({"constructor"})
    builtin_types = frozenset({"Map", "Set", "WeakMap", "Array", "RegExp", "Date"})
    standard = frozenset({"Object", "Promise", "Record", "ReadonlyArray", "ReadonlyMap", "Iterable"})
    patterns = table(
        {
            BY_PLACE: "array_pattern",
            BY_NAME: "pair_pattern",
            AS_IS: "object_pattern assignment_pattern object_assignment_pattern required_parameter optional_parameter",
        }
    )
    transparent = frozenset({"Readonly", "Partial", "Required", "NonNullable", "Omit", "Pick", "InstanceType"})
    synonyms = table({LIST: "Array ReadonlyArray", MAP: "Map ReadonlyMap WeakMap", ALL: "assign"})
    gives = table(
        {
            Gives.LAST: "get at find findLast pop shift deref",
            Gives.SAME: "filter slice concat sort reverse splice toSorted finally",
            Gives.KEYS: "keys",
            Gives.VALUES: "values",
            Gives.PAIRS: f"entries {EACH}",
        }
    )
    passes_on = table({Role.VALUE: "freeze"})
    visitors = frozenset(
        ["forEach", "map", "flatMap", "filter", "find", "findIndex", "findLast", "some", "every", "sort", "then"]
    )
    hoists = is_dynamic = has_globals = structural = True
    defining = r"(?:^|[ \t*{\[,;:])NAME|\.NAME[ \t]*="

    def shape_of(self, node: Node) -> Shape | None:
        kind = node.type
        if kind == "member_expression" and node.end_byte - node.start_byte == 14 and node.text == b"module.exports":
            return ("property",)
        if kind == "binary_expression":
            return (Mark(EITHER, "left", "right"),) if node.children[1].type in ("||", "??") else None
        if kind == "predefined_type":
            return (_PREDEFINED.get(text(node), LITERAL),)
        if kind == "as_expression" and node.named_child_count == 1:
            return (0,)  # `as const`
        if kind == "await_expression" and node.parent and node.parent.child_by_field_name("function") == node:
            return (0,)  # The grammar reads `await f<T>()` as a call of `await f`.
        if kind == "subscript_expression" and _is_key(node.child_by_field_name("index")):
            return ("object", "index")
        if kind in ("string", "string_fragment"):
            string = node if kind == "string" else node.parent
            return ((0,) if kind == "string" else (NAME,)) if _is_key(string) else (LITERAL,)
        if kind == "lookup_type":
            return (0, NEW, 1) if any(map(_is_key, node.named_children[-1].children)) else (0, NEW, EACH)
        return self.shapes.get(kind)

    def disguise(self, source: bytes) -> bytes:
        return _USING_AS_NAME.sub(b"usinG", source)

    def may_be_built_in(self, name: str) -> bool:
        return name not in ("window", "globalThis", "global")  # Anything can be put in these.

    def scope_of(self, node: Node) -> Node | None:
        if node.type == "function_expression" and node.parent and node.parent.type in ("arguments", "return_statement"):
            return node  # Only it sees its own name.
        scope, step = super().scope_of(node), node
        while step != scope and step.parent and step.type != "variable_declaration":
            step = step.parent
        keyword = step.child_by_field_name("kind")
        if step.type == "variable_declaration" or (keyword and keyword.type == "var"):
            # A `var` belongs to the whole body of its function.
            while scope and not (scope.parent and scope.parent.type in _BODIES and scope.type == "statement_block"):
                scope = super().scope_of(scope)
        return scope

    def imported(self, found: ImportedName, statement: Node) -> Iterable[ImportedName]:
        if _is_for_types(statement):
            found = attrs.evolve(found, type_only=True)
        if found.exported and not found.module and "exports" in (found.alias or "").split(".")[:2]:
            alias = (found.alias or "").rpartition(".")[2]
            return [attrs.evolve(found, alias=DEFAULT if alias == "exports" else alias)]
        if statement.type == "import_statement" and found.alias and not found.name:
            whole = re.search(rf"\*\s*as\s+{re.escape(found.alias)}(?![\w$])", text(statement))
            return [attrs.evolve(found, is_namespace=True) if whole else attrs.evolve(found, name=DEFAULT)]
        return [found]


def _is_for_types(statement: Node) -> bool:
    node: Node | None = statement
    while node and not node.type.endswith(("statement", "statement_block")):
        if node.type in ("type_alias_declaration", "type_annotation", "type_arguments"):
            return True  # `import("a").T`
        node = node.parent
    return bool(node and _FOR_TYPES.match(text(node if node.type.startswith("import") else statement)))


def _is_key(string: Node | None) -> bool:
    """Whether a node is a string that names a member, as in `a["b"]`."""
    holder = string.parent if string and string.type == "string" else None
    holder = holder.parent if holder and holder.type == "literal_type" else holder
    return bool(string and holder and holder.type in _LOOKUPS and text(string)[1:-1].isidentifier())


class TypeScript(JavaScript):
    grammar = ("tree_sitter_typescript", "language_typescript")
    queries: ClassVar[tuple[str, ...]] = ("typescript.scm", "ecmascript.scm")

    def repair(self, source: bytes, root: Node) -> bytes:
        # The grammar needs a semicolon before a call signature that starts with type parameters.
        repaired = _GENERIC_SIGNATURE.sub(lambda found: found[0][:-1] + b";", source)
        repaired = _TOO_NEW.sub(lambda found: re.sub(rb".", b" ", found[0]), repaired)
        return repaired.replace(b"export type *", b"export /*t*/*")


class Tsx(TypeScript):
    grammar = ("tree_sitter_typescript", "language_tsx")
    queries = (*TypeScript.queries, "jsx.scm")
