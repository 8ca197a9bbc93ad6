"""A parsed file, cached by its content.

Definitions and imports are read at once and kept. Uses and expressions are read only when they are asked
for, from a tree that is dropped when memory is short, since a tree is many times its text's size.
"""

import hashlib
import re
import threading
import time
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, cast

from cachetools import LRUCache

from codeintel.model.code import TYPES, VARIABLES, Kind
from codeintel.model.errors import Unsupported
from codeintel.query.languages import language_of
from codeintel.syntax import origins, trees
from codeintel.syntax.chains import quoted_type
from codeintel.syntax.facts import Definition, Expression, Extent, Origin, Routine, TypeParameter, Use
from codeintel.syntax.language import Language
from codeintel.syntax.languages import rules_for
from codeintel.syntax.outline import Outline
from codeintel.syntax.uses import UseReader

LARGEST = 2 * 2**20
_LONGEST_SIGNATURE = 300
_TREES = 2**20
_QUALIFIED = re.compile(r"[\w:.-]+(?:\.|::)([\w-]+)")

_lock = threading.Lock()
_parses: LRUCache[tuple[bytes, Language], Parsed] = LRUCache(12 * LARGEST, lambda parsed: parsed.size)
_trees: LRUCache[tuple[Parsed, Extent | None], tuple[UseReader, int]] = LRUCache(
    _TREES, lambda tree: min(tree[1], _TREES // 3)
)
"""For each file, and each of its folded functions."""


def parse(path: str, text: str) -> Parsed:
    """Raises Unsupported with the reason why a file cannot be parsed. Call it off the event loop."""
    language = rules_for(path, text)
    if language is None:
        raise Unsupported(f"there is no grammar for {language_of(path) or 'its language'}")
    if "\n" not in text and "\r" in text:
        raise Unsupported("its lines end in a bare CR, so git and ripgrep see one line")
    source = text.encode()
    if len(source) > LARGEST:
        raise Unsupported(f"it is over {LARGEST >> 20} MiB")
    key = hashlib.blake2b(source).digest(), language
    with _lock:
        parsed = _parses.get(key)
    if parsed is None:
        parsed = Parsed(language, source)
        with _lock:
            _parses[key] = parsed
    return parsed


class Parsed:
    def __init__(self, language: Language, source: bytes) -> None:
        self.language = language
        self.size: int = len(source) + 1
        self._source = source
        self._prepared = trees.prepare(language, source)
        tree = trees.build(language, self._prepared)
        self._folded = tree.folded
        self._seconds: dict[Extent, float] = {}
        """What each folded function took to parse. They share one limit."""
        outline = Outline(language, tree.root, source)
        self.definitions = outline.definitions
        self.imports = outline.imports
        self.damage = outline.damage
        self.hidden = outline.hidden
        self.containers = outline.containers
        self._type_parameters: dict[str | int, list[TypeParameter]] = defaultdict(list)
        """By their names, and by where their owners end."""
        for _, parameter in sorted(outline.type_parameters.items()):
            self._type_parameters[parameter.name].append(parameter)
            self._type_parameters[parameter.scope[1]].append(parameter)
        self._import_extents = [(-1, -1)]
        for start, end in sorted(outline.import_extents, key=lambda extent: (extent[0], -extent[1])):
            if end > self._import_extents[-1][1]:
                self._import_extents.append((start, end))
        self._named: dict[str, list[Definition]] = defaultdict(list)
        for definition in self.definitions:
            self._named[definition.name].append(definition)
            # A shell function called `log::warn` is asked for as if it were qualified.
            if last := _QUALIFIED.fullmatch(definition.name):
                self._named[last[1]].append(definition)
        self._types: dict[str, list[Definition]] = defaultdict(list)
        for definition in [*self.definitions, *outline.containers]:
            if definition.kind in TYPES:
                self._types[definition.qualname].append(definition)
        self._starts = [definition.extent[0] for definition in self.definitions]
        self._uses: dict[str | Definition | None, list[Use]] = {}
        self._read_once: dict[Hashable, Any] = {}
        self._keep(None, tree)

    def named(self, name: str) -> Sequence[Definition]:
        return self._named.get(name, ())

    def signature(self, definition: Definition) -> str:
        start, end = definition.heading
        words = self._source[start : min(end, start + 8 * _LONGEST_SIGNATURE)].decode(errors="ignore").split()
        line = " ".join(words).replace("( ", "(").replace(", )", ")").replace(" )", ")").rstrip(":;{\\ ")
        return line if len(line) <= _LONGEST_SIGNATURE else line[:_LONGEST_SIGNATURE] + "…"

    def types(self, qualname: str) -> Sequence[Definition]:
        """What says which bases a type has: its definition, and containers such as Rust's `impl`."""
        return self._types.get(qualname, ())

    def type_parameter(self, name: str, at: int) -> TypeParameter | None:
        """The innermost of this name that an offset can see."""
        seen = (p for p in self._type_parameters.get(name, ()) if p.scope[0] <= at < p.scope[1])
        return max(seen, key=lambda parameter: parameter.scope[0], default=None)

    def type_parameters(self, definition: Definition) -> list[str]:
        """The names of a definition's own, in order."""
        ending = self._type_parameters.get(definition.extent[1], ())
        own = min((p.scope[0] for p in ending if p.scope[0] >= definition.extent[0]), default=None)
        return [parameter.name for parameter in ending if parameter.scope[0] == own]

    def around(self, offset: int) -> list[Definition]:
        """The definitions that hold an offset, innermost first."""
        index = bisect_right(self._starts, offset) - 1
        definition = self.definitions[index] if index >= 0 else None
        found = []
        while definition:
            if definition.extent[0] <= offset < definition.extent[1] and definition.at in self._defined_at:
                found.append(definition)
            definition = definition.parent
        return found

    def at_line(self, line: int) -> Definition | None:
        """The innermost definition that has this line."""
        holding = (d for d in self.definitions if d.start_line <= line <= d.end_line)
        return min(holding, key=lambda d: (d.line != line, d.end_line - d.start_line), default=None)

    def uses(self, name: str) -> Sequence[Use]:
        if name not in self._uses:
            found = re.finditer(re.escape(name.encode()) + rb"(?![\w$])", self._source)
            starts = (match.span() for match in found)
            self._uses[name] = self._read((s, e) for s, e in starts if not _in_word(self._source, s))
        return self._uses[name]

    def uses_in(self, definition: Definition | None) -> Sequence[Use]:
        """Every use within a definition, or within the file."""
        if definition not in self._uses:
            start, end = definition.extent if definition else (0, self.size)
            words = self.language.word.finditer(self._source, start, end)
            self._uses[definition] = self._read(match.span() for match in words)
        return self._uses[definition]

    def children(self, parent: Definition) -> list[Definition]:
        inside = self.definitions[
            bisect_left(self._starts, parent.extent[0]) : bisect_left(self._starts, parent.extent[1])
        ]
        return [definition for definition in inside if definition.parent is parent]

    def text(self, extent: Extent) -> str:
        return self._source[extent[0] : extent[1]].decode(errors="ignore")

    def word_at(self, offset: int) -> str:
        found = self.language.word.match(self._source, offset)
        return found[0].decode() if found else ""

    def expression(self, extent: Extent, *, is_type: bool = False) -> Expression:
        def read(reader: UseReader) -> Expression:
            node = reader.node(extent)
            is_quoted = is_type and self._source.startswith((b"'", b'"'), extent[0])
            return (is_quoted and quoted_type(node)) or reader.expression(node)

        return self._once(is_type, extent, read)

    def routine(self, extent: Extent) -> Routine:
        return self._once("routine", extent, lambda reader: origins.routine(reader.node(extent), self._source))

    def signatures(self, body: Extent) -> list[Extent]:
        """The ways in which an interface, or the type of an object, says that it can be called."""
        return self._once("signatures", body, lambda reader: origins.signatures(reader.node(body)))

    def entries(self, record: Extent, name: str) -> list[Definition | Origin]:
        """What a literal, or the type of one, has under a name."""
        found = self._once(("entries", name), record, lambda reader: list(origins.entries(reader.node(record), name)))
        defined = {definition.at: definition for definition in self.named(name)}
        return [defined.get(at, origin) for at, origin in found]

    def assigned(self, owner: Definition, name: str) -> list[Origin]:
        """What a class's methods put in an attribute."""
        if (owner, name) not in self._read_once:
            # One pattern for each word, since a search that starts with a literal is many times quicker.
            targets = (rf"{word}\.{re.escape(name)}(?=\s*(?:=(?!=)|[:,]))".encode() for word in self.language.selves)
            found = (re.compile(target).finditer(self._source, *owner.extent) for target in targets)
            places = sorted(m.span() for each in found for m in each if not _in_word(self._source, m.start()))
            own = (p for p in places if next(d for d in self.around(p[0]) if d.kind in TYPES) is owner)
            self._read_once[owner, name] = [o for p in own if (o := origins.assigned(self._reader(p).node(p)))]
        return cast("list[Origin]", self._read_once[owner, name])

    def _once[T](self, what: Hashable, extent: Extent, read: Callable[[UseReader], T]) -> T:
        if (what, extent) not in self._read_once:
            self._read_once[what, extent] = read(self._reader(extent))
        return cast("T", self._read_once[what, extent])

    def _read(self, words: Iterable[tuple[int, int]]) -> list[Use]:
        found = []
        at, line, column = 0, 1, 0
        for start, end in words:
            low, high = self._import_extents[bisect_right(self._import_extents, (start, self.size)) - 1]
            if start in self._defined_at or low <= start < high:
                continue
            reader = self._reader((start, end))
            if reading := reader.read(start, end):
                # Counted on from the last use, since a minified file is one line.
                if lines := self._source.count(b"\n", at, start):
                    at, line, column = self._source.rindex(b"\n", at, start) + 1, line + lines, 0
                at, column = start, column + len(self._source[at:start].decode())
                # A variable owns only the code in a function that is part of its value.
                holders = self.around(start)
                owner = next((d for d in holders if d.kind not in VARIABLES or reader.in_function(start, d)), None)
                found.append(Use(line=line, column=column, owner=owner, **reading._asdict()))
        return found

    @cached_property
    def _defined_at(self) -> set[int]:
        return {definition.at for definition in self.definitions}

    @cached_property
    def _never_local(self) -> set[int]:
        """Where definitions are named, but for the parameters that are fields too."""
        promoted = {d.at for d in self.definitions if d.kind in VARIABLES and d.parent and d.parent.kind is Kind.METHOD}
        return self._defined_at - promoted

    def _reader(self, extent: Extent) -> UseReader:
        """That of the folded function which holds an extent, or else that of the file."""
        folded = self._folded
        index = bisect_right(folded, (extent[0], self.size)) - 1
        return self._reader_of(folded[index] if index >= 0 and extent[1] <= folded[index][1] else None)

    def _reader_of(self, function: Extent | None) -> UseReader:
        with _lock:
            kept = _trees.get((self, function))
        if kept:
            return kept[0]
        if function is None:
            return self._keep(None, trees.build(self.language, self._prepared))
        if tree := self._unfold(function):
            return self._keep(function, tree)
        # The file's tree has its heading, and its body is read as bare tokens.
        with _lock:
            self._folded = [other for other in self._folded if other != function]
        return self._reader_of(None)

    def _unfold(self, function: Extent) -> trees.Tree | None:
        with _lock:
            left = trees.SECONDS - sum(self._seconds.values()) + self._seconds.get(function, 0)
        start = time.thread_time()
        tree = trees.build_function(self.language, self._prepared, function, left) if left > 0 else None
        with _lock:
            self._seconds[function] = time.thread_time() - start
        return tree

    def _keep(self, function: Extent | None, tree: trees.Tree) -> UseReader:
        reader = UseReader(self.language, tree, self._source, self._never_local)
        with _lock:
            _trees[self, function] = reader, tree.size
        return reader


def _in_word(source: bytes, offset: int) -> bool:
    return offset > 0 and (source[offset - 1 : offset].isalnum() or source[offset - 1] == ord("_"))
