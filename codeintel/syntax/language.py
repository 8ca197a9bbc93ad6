"""What a language must say about itself: a query file, and these rules. It has no walker of its own.

The query file has two parts, divided by the line `; Locals`. The first is run over a whole file:

    @definition.KIND, @declaration.KIND   a definition's extent, with
        @name                             its name, or a declarator or path that leads to it
        @owner, @base, @type, @value      what it belongs to, extends, is declared as, and is set to
        @parameters, @private             its parameter list; a mark that other files cannot see it
        @getter, @promoted                marks that reading it calls it; that it is a parameter which is a field too
        @unscoped                         a mark that it belongs to the file, wherever it stands
    @detail                               more about a @name that another pattern defines
    @container                            something that qualifies names but defines none, with @name and @base
    @reassigned                           a name that is given a new value
    @generic                              a list of type parameters, with one's @name and its bounds as @base
    @import                               a statement, with @module, @name, @alias, @wildcard, @exported

The second is run only over the statements in which a name of interest is used:

    @local                                a parameter or variable, with its @type (of each, if @repeated) and @value
    @pattern                              what takes apart a @type, @value, @each, @item or @entered into locals
    @narrowed                             a variable that a @test shows to have a @type, or that has it in a @scope
    @binder, @outer                       code, and an expression that cannot see the locals which that code binds
    @receiver                             a mark that a @local is its function's first parameter
    @assigned                             a variable that is given a new @value, but not declared
    @nonlocal                             a name declared to belong to an outer scope
    @key                                  a field named in a literal, such as `.open = f`
    @call                                 a name that is called, with its @passed, though the grammar does not say so
    @applied                              a name that is called if it turns out to be a function or a type
    @global                               a name that is sought from the top level, as in `::close`
    @ignore                               a name that is no use of anything, such as a keyword argument

Where two patterns capture one name, the earlier decides its kind.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import ClassVar, NamedTuple

import tree_sitter

from codeintel.syntax.facts import Chain, ImportedName, Role, Step
from codeintel.syntax.layout import Layout


class Mark:
    """One of the marks in `facts`, with the parts of the node that are its operands."""

    def __init__(self, name: str, *operands: str | int) -> None:
        self.name, self.operands = name, operands


Shape = tuple[str | int | Mark, ...]
"""The parts of a node that make its chain: field names, indexes of named children, and the marks in `facts`."""


class Gives(Enum):
    """What a method of a library's container gives, in terms of that container's type arguments."""

    FIRST = auto()
    LAST = auto()
    SAME = auto()
    KEYS = auto()
    VALUES = auto()
    PAIRS = auto()


class Folding(NamedTuple):
    """How to tell the bodies that an outline can do without."""

    function: bytes
    """A regex whose group `body` is that of a function which is in no other."""
    defines: Sequence[bytes]
    """Regexes, one of which is in any code that adds to the outline. Each starts with a literal, to be quick."""
    prose: Sequence[bytes]
    """Regexes for its comments and strings, in which a dot matches a line break too."""
    brackets: bytes = b"{}"
    """What makes a valid body, with only blanks between."""


def quoted(quote: bytes) -> bytes:
    """A regex for a string with backslash escapes, for `Folding.prose`."""
    return rb"%b(?:[^%b\\\n]++|\\\r?.)*+%b" % (quote, quote, quote)


def table[T](words: Mapping[T, str]) -> dict[str, T]:
    """Each of the words, to the value that it is listed under."""
    return {word: value for value, listed in words.items() for word in listed.split()}


class Language:
    family: ClassVar[str]
    """Calls never cross from one family to another."""
    grammar: ClassVar[tuple[str, str]]
    """The grammar's module, and its function."""
    queries: ClassVar[tuple[str, ...]]
    layout: ClassVar[Layout]

    shapes: ClassVar[Mapping[str, Shape]]
    scopes: ClassVar[frozenset[str]]
    """Nodes that hold their own names."""
    sealed: ClassVar[frozenset[str]] = frozenset()
    """Those of them that cannot see the locals round them."""
    wrappers: ClassVar[frozenset[str]] = frozenset()
    """Nodes that belong to the extent of the definition inside them."""
    unparsed: ClassVar[frozenset[str]] = frozenset()
    """Nodes whose code the grammar leaves as bare tokens, such as a macro's."""
    member_access: ClassVar[frozenset[str]] = frozenset()
    """Nodes that can only name a member of a value, and only a field unless they are called."""
    patterns: ClassVar[Mapping[str, str]] = {}
    """The step that each node in a pattern takes: a mark, or one of those in `origins`."""
    fillers: ClassVar[frozenset[str]] = frozenset()
    """Words in a definition's path that name no container."""
    bodies: ClassVar[frozenset[str]] = frozenset()
    """Nodes that are the body of a definition or an accessor, where the grammar has no `body` field to say so."""
    word: ClassVar[re.Pattern[bytes]] = re.compile(rb"#?[A-Za-z_$\x80-\xff][\w$\x80-\xff]*")
    """What may be a name."""
    folding: ClassVar[Folding | None] = None
    """With it, a function's body is parsed only when it is asked about."""

    selves: ClassVar[frozenset[str]] = frozenset()
    binds_self: ClassVar[frozenset[str]] = frozenset()
    """Nodes that have their own `this`, with no parameter to say so."""
    supers: ClassVar[frozenset[str]] = frozenset()
    constructors: ClassVar[frozenset[str]] = frozenset()
    makers: ClassVar[frozenset[str]] = frozenset()
    """Those of `selves` and `supers` that run a constructor when they are called."""
    builtin_types: ClassVar[frozenset[str]] = frozenset()
    """Concrete types whose methods cannot be the project's."""
    standard: ClassVar[frozenset[str]] = frozenset()
    """Other built-in names, which no script is taken to define."""
    transparent: ClassVar[frozenset[str]] = frozenset()
    """A library's types that stand for their first argument, as `Optional` does."""
    markers: ClassVar[frozenset[str]] = frozenset()
    """Those that give no methods to a class that extends them."""
    synonyms: ClassVar[Mapping[str, str]] = {}
    """Built-in names for the marks that start a chain, as `Union` is for EITHER."""
    gives: ClassVar[Mapping[str, Gives | str]] = {}
    """What the methods of the standard library's types give: a part of a container, or a built-in type."""
    passes_on: ClassVar[Mapping[str, Role]] = {}
    """The standard functions that give their first argument, or a value of the type that it names."""
    factories: ClassVar[frozenset[str]] = frozenset()
    """The functions by which a library's types make their own values."""
    visitors: ClassVar[frozenset[str]] = frozenset()
    """The methods of containers that call a function with each item."""
    protocols: ClassVar[Mapping[str, tuple[Step, ...]]] = {}
    """What a mark does to an object of the project's own type, as ITEM calls `__getitem__`."""
    converts: ClassVar[Mapping[str, str] | None] = None
    """For each built-in type, those that it may be passed as, best first. None if a project can add conversions."""
    extends_builtins: ClassVar[bool] = False
    """The project can give methods to a string or an array."""
    has_methods: ClassVar[bool] = True
    """Without them, a call through a member can reach no function by name."""
    hoists: ClassVar[bool] = False
    """A local is one throughout its scope, even above where it is bound."""
    is_dynamic: ClassVar[bool] = False
    """A variable with no declared type can be given a value of any other."""
    implicit_self: ClassVar[bool] = False
    """A bare name in a method may be a member."""
    overloads: ClassVar[bool] = False
    inherits_overloads: ClassVar[bool] = False
    """A method hides only those of its bases that have the same parameters."""
    open_types: ClassVar[bool] = False
    """A type's methods may be in other files."""
    has_packages: ClassVar[bool] = False
    """Some files see each other's names with no import: its layout says which."""
    links: ClassVar[bool] = False
    """Top-level names are shared by the whole program."""
    has_globals: ClassVar[bool] = False
    """A name that a file neither defines nor imports may still be another file's."""
    shares_macros: ClassVar[bool] = False
    """The same, for macros alone."""
    calls_skip_variables: ClassVar[bool] = False
    """Methods and variables have separate names, so a local hides no method."""
    implicit_modules: ClassVar[bool] = False
    """A path may start with a module that was never imported."""
    inherits: ClassVar[bool] = True
    """A subtype can override a concrete type's methods."""
    structural: ClassVar[bool] = False
    """A type implements an interface without saying so."""

    defining: ClassVar[str]
    """A ripgrep regex that every line defining NAME matches. Tighter is faster, but it must not miss."""

    def shape_of(self, node: tree_sitter.Node) -> Shape | None:
        return self.shapes.get(node.type)

    def scope_of(self, node: tree_sitter.Node) -> tree_sitter.Node | None:
        """The node that holds the names which this one binds; None at the top level."""
        scope = node.parent
        while scope and scope.type not in self.scopes:
            scope = scope.parent
        return scope

    def name_of(self, spelled: str) -> str:
        """What a definition is called, given how it is spelled there."""
        return spelled

    def namespace_of(self, node: tree_sitter.Node) -> list[str]:
        """The words that qualify a top-level definition, by a statement that does not hold it."""
        return []

    def prepare(self, source: bytes) -> bytes:
        """The text to parse: blanked where the grammar would trip, with every offset kept."""
        return source

    def disguise(self, source: bytes) -> bytes:
        """The text with other letters in the names that the grammar takes for keywords. Nodes keep their true text."""
        return source

    def has_overrun(self, function: tree_sitter.Node, source: bytes) -> bool:
        """Whether an error in a function made it swallow what follows."""
        return False

    def hidden(self, root: tree_sitter.Node, source: bytes) -> Iterable[tree_sitter.Node]:
        """The names of what seem to be definitions, in code that the grammar leaves as bare tokens."""
        return ()

    def repair(self, source: bytes, root: tree_sitter.Node) -> bytes:
        """Text that may parse better than that which gave this tree, or else the same."""
        return source

    def imported(self, found: ImportedName, statement: tree_sitter.Node) -> Iterable[ImportedName]:
        """What one match of the query imports."""
        return [found]

    def package_of(self, text: str) -> str:
        """The package that a file says it is in, where one folder can hold several."""
        return ""

    def package_words(self, chain: Chain) -> int:
        """How many words at the start of a chain could be the package of a class that is named in full."""
        return 0

    def extended(self, text: str) -> set[str] | None:
        """Each name that a file extends or renames, among other words, so that most files need no parsing."""
        return None

    def may_be_built_in(self, name: str) -> bool:
        """Whether a name that is neither defined nor imported can be the language's own."""
        return True

    def is_starred(self, name: str, module: str) -> bool:
        """Whether `import *` takes a name from a module with this text."""
        return True

    @cached_property
    def parser_language(self) -> tree_sitter.Language:
        module, function = self.grammar
        return tree_sitter.Language(getattr(import_module(module), function)())

    @cached_property
    def outline_query(self) -> tree_sitter.Query:
        return self._query(0)

    @cached_property
    def locals_query(self) -> tree_sitter.Query:
        return self._query(1)

    def _query(self, part: int) -> tree_sitter.Query:
        folder = Path(__file__).with_name("languages")
        texts = ((folder / name).read_text("utf-8") for name in self.queries)
        parts = (re.split(r"(?m)^; Locals$", text)[part] for text in texts)
        return tree_sitter.Query(self.parser_language, "\n".join(parts))
