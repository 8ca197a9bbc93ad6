"""C and C++ made fit for a parser that has no preprocessor, by blanking text and keeping every offset."""

import re
from collections.abc import Iterable

from codeintel.syntax.folds import blank

# One that is never closed takes the rest, or each of many would be followed to the end.
_COMMENT = rb"/\*(?s:.*?)(?:\*/|\Z)"
_DIRECTIVE = re.compile(
    rb"""\n[ \t]*#[ \t]*(if|el|endif|define)(?:[^\n\\/"]++|%b|//[^\n]*|"[^"\n]*"|\\\n|[^\n])*+""" % _COMMENT
)
_NOT_CODE = re.compile(
    _COMMENT + rb"""|//[^\n]*|"(?:[^"\\\n]|\\.)*"|'\\?.'|\n[ \t]*#(?:[^\n]*\\\n)*[^\n]*""", re.DOTALL
)
_ARGUMENTS = rb"\((?:[^()\n]|\([^()\n]*\))*\)"

# Macros that stand for attributes, told by where they are. Each pattern's first group is blanked.
_ATTRIBUTES = [
    # class UI_API Pane {
    rb"(?:class|struct) ([A-Z][A-Z\d_]+(?:%s)?) +\w+(?: final)?\s*(?:\{|:(?!:))" % _ARGUMENTS,
    # API int f(
    rb"\n([A-Z](?:\w{0,80}_)?[A-Z\d_]++) +(?=\w+[ *]+[\w *]*\w ?\()",
    # static int ALWAYS_INLINE f(
    rb"\n(?:(?:static|inline|extern|const|unsigned) +)*+(?!struct|enum|union|class|return|typedef)"
    rb"\w+[ *]+([A-Z][A-Z\d_]+)\s+(?=\w+ ?\()",
    # void like_printf(1, 2) f(
    rb"\n\w[\w *]*?[ *](\w+\((?:\w+, *)?\d[\d, ]*\))\s+(?=[\w *]+\()",
    # DEFINE_LIST(name), with no semicolon
    rb"\n([A-Z][A-Z\d_]+%s)[ \t\r]*(?=\n(?:\s*\n(?!\s*\{)|[A-Z][A-Z\d_]+\(|static|#|/|\Z))" % _ARGUMENTS,
    # int count GUARDED_BY(mutex);
    rb"\n[ \t]++(?=[^\n(]*+\()(?:(?:static|const|mutable|unsigned|struct|enum) )*+\w[\w:<>,*& ]*?[ *&]"
    rb"(?!(?:const|return|new|throw|int|long|char)\b)[a-z]\w*+(?:\[[^\]\n]*\])? +([A-Z]+_[A-Z_]+%s)(?=;| =)"
    % _ARGUMENTS,
    # void f() LOCKS(mutex) {
    rb"\)(?: const| override)*\s+((?:(?:[A-Z]+_[A-Z_]+|__[a-z_]+)%s\s*)+)(?=\{|;|= 0|const)" % _ARGUMENTS,
]
# `HANDLER(open, int, flags) {` and `TEST(Group, name) {` keep one word, to be the function's name.
_MACRO_FUNCTION = re.compile(
    rb"\n[A-Z][A-Z\d_]{3,}\((?:(?P<group>\w+,\s*)\w+|(?P<name>\w+)(?P<rest>,[^(){};]*))\)\s*\{"
)
_MACRO_LOOP = re.compile(rb"\n[ \t]++(?!(?:if|for|while|switch)\b)(\w++ ?\((?:[^(){};]++|\([^(){};]*+\))*+\))[ \t]*+\{")
# Alone on its line, and not the type of a name on the next.
_LONE_MACRO = re.compile(
    rb"\n[ \t]*+([A-Z][A-Za-z\d]*+_[A-Z\d_]++(%s)?)[ \t\r]*+(?=\n)"
    rb"(?![ \t\r]*+\n[ \t*]*+\w++(?:::\w++)*+ ?[;,=(\[])(?!\s*+[{;])" % _ARGUMENTS
)
_OPENS_TYPE = re.compile(rb"(?<!enum )\b(?:struct|union|class)\b[^;{}()=]*\{\Z")
_ENDS_HEADING = re.compile(rb"(?:\n\S[^\n]*\)(?: const)? *|\)\s*\n)$")
_RESERVED = re.compile(rb"__[a-z][a-z_]*[a-z]\b(?:%s)?" % _ARGUMENTS)
_QUALIFIERS = frozenset(b"static extern inline const volatile typedef unsigned".split())
_TYPES = frozenset(b"void char short int long float double bool".split())
_TAGS = frozenset(b"struct union enum".split())
_NAME_FOLLOWS = _TAGS | frozenset(b"return else sizeof goto case".split())


def prepare(source: bytes, *, has_methods: bool) -> bytes:
    text = bytearray(b"\n" + source)
    _flatten_conditionals(text)
    for pattern in _ATTRIBUTES:
        for found in list(re.finditer(pattern, text)):
            if not re.match(rb"\s*(?:\}? ?else )?(?:if|for|while)\b|\s*#", _line_before(text, found.start() + 1)):
                blank(text, *found.span(1))
    for found in list(_MACRO_FUNCTION.finditer(text)):
        blank(text, *found.span("rest" if found["name"] else "group"))
    # In C++, this is also how a constructor looks.
    for found in [] if has_methods else list(_MACRO_LOOP.finditer(text)):
        blank(text, *found.span(1))
    for found in list(_LONE_MACRO.finditer(text)):
        if _stands_for_fields(text, found):
            blank(text, *found.span(1))
    for found in list(_RESERVED.finditer(text)):
        if _is_attribute(text, *found.span()):
            blank(text, *found.span())
    # To the C grammar, `auto` is no type.
    return bytes(text[1:]) if has_methods else re.sub(rb"auto(?<=\Wauto)(?= +\w+ *=)", b"int ", bytes(text[1:]))


def without_conditionals(source: bytes) -> bytes:
    text = bytearray(b"\n" + source)
    _flatten_conditionals(text)
    return bytes(text[1:])


def without_bodies(source: bytes, braces: Iterable[int]) -> bytes:
    """Blank from each brace that opens a function to the next closing brace at the margin."""
    text, end = bytearray(source), 0
    for brace in sorted(braces):
        if brace >= end and _ENDS_HEADING.search(b"\n" + source[max(brace - 200, 0) : brace]):
            if (end := source.find(b"\n}", brace)) < 0:
                break
            blank(text, brace + 1, end)
    return bytes(text)


def _line_before(text: bytearray, at: int) -> bytes:
    return bytes(text[max(at - 200, 0) : at]).rpartition(b"\n")[2]


def _flatten_conditionals(text: bytearray) -> None:
    """Drop #if lines, so that all branches are read in a row. Where that cannot parse, keep the first alone."""
    groups: list[list[re.Match[bytes]]] = []
    for directive in list(_DIRECTIVE.finditer(bytes(text))):
        if directive[1] == b"define":
            _join_definition(text, directive)
        elif directive[1] == b"if":
            groups.append([directive])
        elif groups and directive[1] == b"el":
            groups[-1].append(directive)
        elif groups:
            marks = [*groups.pop(), directive]
            if re.match(rb"\s*#\s*if\s+0\b", marks[0][0]):
                blank(text, marks[0].end(), marks[1].start())
            elif len(marks) > 2 and not _stands_alone(text[marks[0].end() : marks[1].start()]):
                blank(text, marks[1].start(), directive.start())
            for mark in marks:
                blank(text, *mark.span())


def _stands_alone(branch: bytearray) -> bool:
    code = _NOT_CODE.sub(b"", bytes(branch)).strip()
    balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return balanced and (not code or code.endswith((b";", b"}", b",")))


def _join_definition(text: bytearray, directive: re.Match[bytes]) -> None:
    """The grammar ends a macro at its first comment, and would take the rest for code."""
    if b"/*" in directive[0]:
        for comment in re.finditer(_COMMENT, directive[0]):
            if comment.end() < len(directive[0].rstrip()):
                start, end = (directive.start() + offset for offset in comment.span())
                text[start:end] = re.sub(rb".\n", rb"\\\n", comment[0].replace(b"/", b"*"))


def _stands_for_fields(text: bytearray, macro: re.Match[bytes]) -> bool:
    """As `PyObject_HEAD` does, with no semicolon. The grammar would lose the struct's end, and all that follows."""
    before = _NOT_CODE.sub(b"", bytes(text[max(macro.start() - 500, 0) : macro.start()])).rstrip()
    if before.endswith(b"{"):
        return bool(_OPENS_TYPE.search(before))
    return before.endswith(b";") and not macro[2]


def _is_attribute(text: bytearray, start: int, end: int) -> bool:
    """`int __init f(`, `char __user *p`, `static __always_inline int` and `x __aligned(8);`; not `int __f(`."""
    line = _line_before(text, start)
    if line.endswith(b"(") and text[end : end + 2] == b" *":
        return True  # A calling convention.
    if line[-1:] not in b" \t*" or line.lstrip().startswith(b"#") or text[start:end].endswith(b"_t"):
        return False
    before = re.findall(rb"\w+|\S", line)[-2:]
    after = re.findall(rb"\w+|\S", text[end : end + 120])[:2]
    if len(after) < 2 or (before and before[-1] in _NAME_FOLLOWS):
        return False
    if not before or before[-1] in _QUALIFIERS:
        # It is the type itself, unless a type and then a name follow.
        return _is_word(after[0]) and (_is_word(after[1]) or after[1] == b"*") and after[0] != b"return"
    if _is_word(after[0]) or (after[0] == b"*" and text[end - 1 : end] != b")"):
        return _is_word(before[-1]) or before[-1] == b"*"
    is_declared = len(before) == 2 and _is_word(before[1]) and (_is_word(before[0]) or before[0] == b"*")
    is_named = is_declared and before[0] not in _QUALIFIERS | _TAGS and before[1] not in _TYPES
    return after[0] in (b";", b"=") and (before[-1] in (b"}", b"]") or (is_named and text[end - 1 : end] != b")"))


def _is_word(token: bytes) -> bool:
    return token[:1].isalpha() or token[:1] == b"_"
