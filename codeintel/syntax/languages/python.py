import builtins
import re
from collections.abc import Iterable

import attrs
from tree_sitter import Node

from codeintel.syntax.chains import CHILDREN, ITSELF, text
from codeintel.syntax.facts import (
    ANY,
    CALL,
    EACH,
    EITHER,
    FUNCTION,
    INSIDE,
    ITEM,
    LIST,
    LITERAL,
    NONE,
    OTHER,
    TUPLE,
    ImportedName,
    Role,
)
from codeintel.syntax.language import Folding, Gives, Language, Mark, Shape, quoted, table
from codeintel.syntax.layouts.python import PythonLayout
from codeintel.syntax.origins import AS_IS, BY_PLACE

_LAZY = re.compile(rb"lazy (?<![\w.]lazy )(import|from)(?= [\w.])")
_CHECKING = re.compile(r"(?!.*\bor\b)(?:.* and )?(?:\w+\.)?TYPE_CHECKING(?: and .*)?")
_LITERALS = "string concatenated_string integer float set_comprehension dictionary_comprehension dictionary"
_PARAMETERS = rb"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_NEXT_LINE = rb"(?:[ \t\r]*+(?:#[^\n]*+)?\n)++(?P=indent)[ \t]++"
_FUNCTION = rb"\n(?P<indent>[ \t]*+)(?:async )?def \w++(?:\[[^\n(]*+)?%b[^\n:]*+:%b(?P<body>.++(?:%b.++)*+)"


class Python(Language):
    family = "python"
    grammar = ("tree_sitter_python", "language")
    queries = ("python.scm",)
    layout = PythonLayout()
    shapes = {
        "attribute": ("object", "attribute"),
        "call": ("function", CALL),
        "decorator": (0, CALL),
        "member_type": (0, 1),
        "subscript": ("value", Mark(ITEM, "subscript")),
        "generic_type": (0, Mark(ITEM, 1)),
        "await": (0, INSIDE),
        "none": (NONE,),
        "ellipsis": (NONE,),
        "lambda": (Mark(FUNCTION, ITSELF),),
        "conditional_expression": (Mark(EITHER, 0, 2),),
        "named_expression": ("value",),
        "assignment": ("right",),
        "list_comprehension": (Mark(LIST, "body"),),
        "generator_expression": (Mark(LIST, "body"),),
        **dict.fromkeys(["type", "parenthesized_expression"], (0,)),
        **dict.fromkeys(["boolean_operator", "union_type"], (Mark(EITHER, CHILDREN),)),
        **dict.fromkeys(["tuple", "expression_list"], (Mark(TUPLE, CHILDREN),)),
        **dict.fromkeys(["list", "set"], (Mark(LIST, CHILDREN),)),
        "list_splat": (0,),  # The grammar reads `[*f()]` as a call of `*f`.
        **dict.fromkeys(_LITERALS.split(), (LITERAL,)),
    }
    scopes = frozenset(
        {"function_definition", "lambda", "generator_expression"}
        | {f"{kind}_comprehension" for kind in ("list", "set", "dictionary")}
    )
    wrappers = frozenset({"decorated_definition"})
    folding = Folding(
        _FUNCTION % (_PARAMETERS, _NEXT_LINE, _NEXT_LINE),
        defines=[
            *(rb"%b\b(?<!\w%b)" % (word, word) for word in (b"def", b"class", b"import", b"global")),
            rb"type(?<![\w.]type)[\s\\]++[\w\x80-\xff]++[\s\\]*+[=[]",
        ],
        prose=[
            rb"#[^\n]*+",
            rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""',
            rb"'''(?:[^'\\]++|\\.|'(?!''))*+'''",
            rb'""".*',  # Never closed, and no pair of short strings.
            rb"'''.*",
            quoted(b'"'),
            quoted(b"'"),
        ],
        brackets=b"()",
    )
    selves = frozenset({"self", "cls"})
    supers = frozenset({"super"})
    makers = frozenset({"cls"})
    constructors = frozenset({"__init__", "__new__"})
    builtin_types = frozenset({"dict", "list", "set", "frozenset", "tuple", "str", "bytes", "int", "float"})
    patterns = table({BY_PLACE: "pattern_list tuple_pattern list_pattern", AS_IS: "as_pattern_target"})
    transparent = frozenset({"Optional", "Annotated", "Final", "ClassVar", "Required", "NotRequired", "type", "Type"})
    markers = frozenset({"object", "ABC", "Generic", "Protocol"})
    synonyms = table({EITHER: "Union", TUPLE: "tuple Tuple", LIST: "list List", ANY: "Any"})
    gives = table(
        {
            Gives.FIRST: "__enter__ popleft result",
            Gives.LAST: "get pop setdefault",
            Gives.SAME: "copy",
            Gives.KEYS: "keys",
            Gives.VALUES: "values",
            Gives.PAIRS: "items",
        }
    )
    passes_on = table({Role.VALUE: "copy deepcopy iter reversed sorted type", Role.TYPE: "cast"})
    protocols = {EACH: ("__iter__", CALL, EACH), ITEM: ("__getitem__", CALL), CALL: ("__call__",), "__class__": ()}
    hoists = is_dynamic = True
    defining = r"(?:def|class|type)[ \t]+NAME|(?:^|[:;=])[ \t]*NAME[ \t]*[:=]|^[\w \t,(]*NAME[\w \t,*)]*(?:=|,[ \t]*$)"

    def shape_of(self, node: Node) -> Shape | None:
        kind = node.type
        if kind == "binary_operator" and node.children[1].type == "|" and _is_annotation(node):
            return (Mark(EITHER, "left", "right"),)
        if kind == "subscript" and node.children[2].type == "slice":
            return (OTHER,)
        return self.shapes.get(kind)

    def prepare(self, source: bytes) -> bytes:
        """The grammar is older than lazy imports."""
        return _LAZY.sub(rb"\1     ", source)

    def imported(self, found: ImportedName, statement: Node) -> Iterable[ImportedName]:
        if (type_only := _for_checkers(statement)) or " " in found.module:
            found = attrs.evolve(found, module=found.module.replace(" ", ""), type_only=type_only)
        if found.alias or statement.type != "import_statement":
            return [found]
        # `import a.b` loads a.b, and binds a.
        package = found.module.partition(".")[0]
        bound = attrs.evolve(found, module=package, alias=package)
        return [bound] if package == found.module else [found, attrs.evolve(bound, implied=True)]

    def extended(self, text: str) -> set[str]:
        # Each regex starts with a literal, which is many times quicker. So `a as b` is sought backwards.
        renamed = (word[::-1] for word in re.findall(r"sa(?<!\wsa)[\s\\]++(\w+)", text[::-1]))
        headings = re.findall(r"class\s+\w+\s*[(\[](?:#.*|[^#])*?(?:\)\s*:|\Z)", text)
        aliased = re.findall(r"=\s*+[\w.]++(?![(,)])", text)
        return {*renamed, *re.findall(r"\w+", " ".join(headings + aliased))}

    def may_be_built_in(self, name: str) -> bool:
        return hasattr(builtins, name)

    def is_starred(self, name: str, module: str) -> bool:
        return not name.startswith("_") or ("__all__" in module and any(q + name + q in module for q in "'\""))


def _is_annotation(node: Node) -> bool:
    step = node.parent
    while step and step.type in ("binary_operator", "subscript", "parenthesized_expression"):
        step = step.parent
    return bool(step and step.type == "type")


def _for_checkers(statement: Node) -> bool:
    node = statement
    while statement.start_point.column and (parent := node.parent):
        condition = parent.child_by_field_name("condition")
        if condition and node.type == "block" and _CHECKING.fullmatch(text(condition)):
            return True
        if condition and node.type == "else_clause" and re.fullmatch(r"not (?:\w+\.)?TYPE_CHECKING", text(condition)):
            return True
        node = parent
    return False
