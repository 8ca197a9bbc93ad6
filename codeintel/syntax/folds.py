"""The bodies of functions, left out of a file's tree until a question leads into one.

Most of a file is in bodies that define nothing. They are found by the look of the text, so each is only a guess
until the tree of what is left shows it to be a body.
"""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

from tree_sitter import Node, Range

from codeintel.syntax.facts import Extent
from codeintel.syntax.language import Language

_LONGEST = 2**15
_MOST = 400
"""The parser looks through all that it is to skip, at each word."""
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_UNCLOSED = rb"\".*|'.*|`.*|/\*.*"
"""A string or a comment that is never closed takes the rest, with its last line break."""
_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
"""What each bracket adds to the depth, as a signed byte."""
_NOT_BRACKETS = bytes(range(256)).translate(None, b"([{)]}")


def blank(text: bytearray, start: int, end: int) -> None:
    """Keeps every offset and line."""
    text[start:end] = text[start:end].translate(_SPACES)


def likely_bodies(language: Language, text: bytes) -> list[Extent]:
    if not (folding := language.folding):
        return []
    found = ((match.start("body"), match["body"].rstrip()) for match in re.finditer(folding.function, text))
    defines = [re.compile(pattern).search for pattern in folding.defines]
    prose = re.compile(b"|".join([*folding.prose, _UNCLOSED]), re.DOTALL)

    def can_fold(body: bytes) -> bool:
        code = prose.sub(b" ", body + b"\n")
        return _is_whole(code, folding.brackets) and not any(search(code) for search in defines)

    return [(at, at + len(body)) for at, body in found if 2 < len(body) <= _LONGEST and can_fold(body)][:_MOST]


def folded(language: Language, text: bytes, bodies: Iterable[Extent]) -> bytes:
    """The text, with empty brackets in place of each body."""
    assert language.folding
    result = bytearray(text)
    for start, end in bodies:
        blank(result, start, end)
        result[start], result[end - 1] = language.folding.brackets
    return bytes(result)


def outside(text: bytes, bodies: Iterable[Extent]) -> list[Range]:
    """All of a text but what is between the bodies' brackets, since even blanks take the parser time."""
    edges = [0, *(edge for start, end in bodies for edge in (start + 1, end - 1)), len(text)]
    rows = accumulate((text.count(b"\n", *between) for between in pairwise(edges)), initial=0)
    points = [(row, edge - text.rfind(b"\n", 0, edge) - 1) for row, edge in zip(rows, edges, strict=True)]
    return [Range(points[at], points[at + 1], edges[at], edges[at + 1]) for at in range(0, len(edges), 2)]


def function_of(language: Language, root: Node, body: Extent) -> Extent | None:
    """The outermost function that has a body; None if it is no such thing."""
    start, end = body
    function = unit(language, root, root.descendant_for_byte_range(start, end) or root)
    own = function.child_by_field_name("body") if function.type in language.scopes else None
    return function.byte_range if own and own.start_byte == start and own.end_byte >= end else None


def unit(language: Language, root: Node, node: Node) -> Node:
    """The outermost scope round a node, or else its top-level statement."""
    step = statement = root.child_with_descendant(node) or node
    while step != node and step.type not in language.scopes:
        step = step.child_with_descendant(node) or node
    return statement if step == node else step


def _is_whole(code: bytes, brackets: bytes) -> bool:
    """False if a body ends in the middle of a string, a comment or a statement, or if it closes before its end."""
    if not code.endswith(b"\n") or code.endswith(b"\\\n"):
        return False
    if code[0] == brackets[0]:
        if code[-2] != brackets[1]:
            return False
        code = code[1:-2]
    depths = [0, *accumulate(memoryview(code.translate(_STEPS, _NOT_BRACKETS)).cast("b"))]
    return min(depths) == depths[-1] == 0
