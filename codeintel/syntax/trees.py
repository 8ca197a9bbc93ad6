"""Parsing and querying within bounds: tree-sitter takes time in the square of a tree's depth or an error's width."""

import re
import time
from collections.abc import Iterator, Sequence

import attrs
from tree_sitter import Node, Parser, Query, QueryCursor, Range

from codeintel.model.errors import Unsupported
from codeintel.syntax import folds
from codeintel.syntax.chains import Captures
from codeintel.syntax.facts import Extent
from codeintel.syntax.language import Language

SECONDS = 5.0
DEEPEST = 200
_WIDEST_ERROR = 5000
# Each `<` may be a comparison too, so the parser's memory grows with the square of such a run.
_OPEN_GENERICS = rb"<[\w\s.,]++(?:<[\w\s.,]++){%d}" % (DEEPEST - 1)
_REPAIRS = 4
_PIECE = 1024
"""Bytes between two looks at the clock. Junk takes time in the square of its length."""
_UNTIMED = 12 * _PIECE
"""So few that junk takes about the limit. They are parsed with no callback, and so without the GIL."""


@attrs.frozen
class Tree:
    root: Node
    text: bytes
    """What was parsed: the source, with some of it blanked."""
    size: int
    """How many bytes of code it holds."""
    tangles: list[Node]
    """Nodes so deep or so broken that what they hold is read as bare tokens."""
    folded: Sequence[Extent] = ()
    """The functions whose bodies it lacks, in order."""


def prepare(language: Language, source: bytes) -> bytes:
    if re.search(_OPEN_GENERICS, source):
        raise Unsupported("its type arguments are nested too deep")
    return language.prepare(source)


def build(language: Language, text: bytes) -> Tree:
    """The tree of a prepared text."""
    deadline = time.thread_time() + SECONDS
    tree = _without_bodies(language, text, deadline) or _whole(language, text, deadline)
    if any(map(_is_too_wide, tree.tangles)):
        raise Unsupported("too much of it is not valid code")
    return tree


def build_function(language: Language, text: bytes, function: Extent, seconds: float) -> Tree | None:
    """The tree of one of those that are folded, at its own offsets. None if it is too broken, or takes too long."""
    start, end = function
    # Only an outline reads rows and columns.
    ranges = [Range((0, 0), (0, end - start), start, end)]
    try:
        root = _parse(language, text, time.thread_time() + seconds, ranges)
    except Unsupported:
        return None
    tangles = list(_tangles(root))
    is_closed = root.child_count and root.children[0].type in language.scopes
    return Tree(root, text, end - start, tangles) if is_closed and not any(map(_is_too_wide, tangles)) else None


def matches(query: Query, node: Node) -> list[tuple[int, Captures]]:
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(DEEPEST)
    return cursor.matches(node)


def _without_bodies(language: Language, text: bytes, deadline: float) -> Tree | None:
    bodies = folds.likely_bodies(language, text)
    size = len(text) - sum(end - start for start, end in bodies)
    if size >= 0.9 * len(text):
        return None  # A wrong guess would cost more than a right one saves.
    text = folds.folded(language, text, bodies)
    root = _parse(language, text, deadline, folds.outside(text, bodies))
    # An error may come of a wrong guess; but sound C is full of short ones, where a macro stands.
    if root.has_error and not (language.links and language.repair(text, root) == text):
        return None
    functions = [function for body in bodies if (function := folds.function_of(language, root, body))]
    return Tree(root, text, size, list(_tangles(root)), functions) if len(functions) == len(bodies) else None


def _whole(language: Language, text: bytes, deadline: float) -> Tree:
    root = _parse(language, text, deadline)
    for _ in range(_REPAIRS):
        if not root.has_error or (repaired := language.repair(text, root)) == text:
            break
        text, root = repaired, _parse(language, repaired, deadline)
    return Tree(root, text, len(text), list(_tangles(root)))


def _parse(language: Language, text: bytes, deadline: float, ranges: Sequence[Range] = ()) -> Node:
    parser = Parser(language.parser_language, included_ranges=list(ranges))
    disguised, parsing = language.disguise(text), True

    def read(offset: int, _: object) -> bytes:
        if not parsing:
            return text[offset : offset + 256]  # For Node.text.
        # Ending the text early stops the parser.
        return disguised[offset : offset + _PIECE] if time.thread_time() < deadline else b""

    size = sum(each.end_byte - each.start_byte for each in ranges) or len(text)
    is_plain = size <= _UNTIMED and disguised == text
    root = (parser.parse(text) if is_plain else parser.parse(read)).root_node
    parsing = False
    if time.thread_time() > deadline:
        raise Unsupported(f"it takes over {SECONDS:.0f} seconds")
    return root


def _tangles(root: Node) -> Iterator[Node]:
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        if depth == DEEPEST or _is_too_wide(node):
            yield node
        else:
            stack += [(child, depth + 1) for child in node.children if child.descendant_count > 2 * DEEPEST]


def _is_too_wide(node: Node) -> bool:
    return node.is_error and node.child_count > _WIDEST_ERROR
