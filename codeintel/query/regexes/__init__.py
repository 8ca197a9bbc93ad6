"""ripgrep's regex syntax as a tree, which each engine then gets in its own dialect."""

from codeintel.query.regexes.dialects import escape, render
from codeintel.query.regexes.parsing import parse
from codeintel.query.regexes.tree import Assertion, Cased, Class, Group, Node, Regex, Repeat, may_be_empty, required

__all__ = [
    "Assertion",
    "Cased",
    "Class",
    "Group",
    "Node",
    "Regex",
    "Repeat",
    "escape",
    "may_be_empty",
    "parse",
    "render",
    "required",
]
