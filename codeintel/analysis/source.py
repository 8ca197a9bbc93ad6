"""A file that has been read for one call, and is parsed when something is asked of it."""

import re
import threading
from collections.abc import Collection
from itertools import filterfalse

import attrs

from codeintel.backends.protocols import Document
from codeintel.model.code import Certainty, File, Hit, Home, Kind, Symbol
from codeintel.model.errors import Unsupported
from codeintel.model.text import make_hit
from codeintel.syntax.facts import Definition, Use
from codeintel.syntax.parsed import Parsed, parse

_UNITS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu")
_FEW_NAMES = 30
"""Past this many, one pass over the text is quicker than one for each name."""


@attrs.define(eq=False)
class Source:
    document: Document
    problem: str | None = None
    """Why it could not be parsed, once that was tried."""
    _parsed: Parsed | None = None
    _symbols: dict[Definition, Symbol] = attrs.Factory(dict)
    _words: str = ""
    """Each once. As one string, they take a tenth of the memory of a set."""
    _parsing: threading.Lock = attrs.Factory(threading.Lock)

    @property
    def file(self) -> File:
        return self.document.file

    def try_parse(self) -> Parsed | None:
        if self._parsed:
            return self._parsed
        # Definitions are compared by identity, so jobs that run together must all get the same parse.
        with self._parsing:
            if self._parsed is None and self.problem is None:
                try:
                    self._parsed = parse(self.file.path, self.document.text)
                except Unsupported as error:
                    self.problem = str(error)
        return self._parsed

    @property
    def parsed(self) -> Parsed:
        if parsed := self._parsed or self.try_parse():
            return parsed
        raise Unsupported(f"Cannot parse {self.file.path}: {self.problem}. It can still be searched and read.")

    @property
    def family(self) -> str:
        return self.parsed.language.family

    @property
    def is_unit(self) -> bool:
        """Whether it is C or C++, and no header."""
        return self.file.path.lower().endswith(_UNITS)

    def holds(self, names: Collection[str]) -> list[str]:
        """Those of the names that may be in it as words."""
        text = self.document.text
        if len(names) > _FEW_NAMES:
            self._words = self._words or " ".join(set(re.findall(r"\w+", text)))
            odd = [name for name in filterfalse(str.isidentifier, names) if name in text]
            return sorted({*odd, *set(self._words.split()).intersection(names)})
        return sorted(name for name in names if name in text)

    def named(self, name: str) -> list[Defined]:
        """Its definitions of a name, found without parsing if it lacks the word."""
        parsed = self._parsed or (self.try_parse() if name in self.document.text else None)
        return [Defined(self, definition) for definition in parsed.named(name)] if parsed else []

    def symbol(self, definition: Definition | None) -> Symbol:
        """A definition as a value; None is the file's top level."""
        if definition is None:
            name = self.file.path.rpartition("/")[2]
            lines = max(len(self.document.lines), 1)
            return Symbol(*self.file.where, name, self.file.path, Kind.FILE, 1, 1, lines, "")
        d = definition
        if d not in self._symbols:
            extent, signature = (d.line, d.start_line, d.end_line), self.parsed.signature(d)
            self._symbols[d] = Symbol(
                *self.file.where, d.name, d.qualname, d.kind, *extent, signature, d.is_declaration
            )
        return self._symbols[d]

    def enclosing(self, line: int) -> Symbol | None:
        parsed = self.try_parse()
        definition = parsed and parsed.at_line(line)
        return self.symbol(definition) if definition else None

    def hit(self, uses: list[Use], certainty: Certainty) -> Hit:
        """The hit for uses on one line."""
        line = uses[0].line
        spans = sorted({(use.column, use.column + len(use.name)) for use in uses})
        hit = make_hit(self.file, line, self.document.lines[line - 1], spans)
        return attrs.evolve(hit, symbol=self.symbol(uses[0].owner), certainty=certainty)


@attrs.frozen
class Defined:
    """A definition, with its file."""

    source: Source
    definition: Definition

    @property
    def symbol(self) -> Symbol:
        return self.source.symbol(self.definition)

    @property
    def constructs(self) -> str | None:
        """The name of its class, if it is a constructor."""
        d = self.definition
        owner = d.container.rpartition(".")[2]
        language = self.source.parsed.language
        is_constructor = d.name in (language.constructors or [owner] * language.inherits)
        return owner if d.kind is Kind.METHOD and is_constructor else None

    @property
    def is_confined(self) -> bool:
        """Whether it is private to a file that is no header, as a `static` in a .c file is."""
        return self.definition.is_private and self.source.is_unit

    @property
    def is_abstract(self) -> bool:
        """Whether it is a method with no body, and is not optional."""
        d, parsed = self.definition, self.source.parsed
        has_body = d.code[1] > d.heading[1]
        return d.kind is Kind.METHOD and not has_body and not parsed.text(d.heading).startswith(f"{d.name}?")

    @property
    def is_static(self) -> bool:
        """Whether that word stands before its name."""
        d = self.definition
        return "static" in self.source.parsed.text((d.code[0], d.at)).split()

    @property
    def is_macro(self) -> bool:
        """Whether it is a #define."""
        d, parsed = self.definition, self.source.parsed
        return parsed.language.links and parsed.text((d.extent[0], d.at)).startswith("#")

    @property
    def place(self) -> tuple[Home, str, int]:
        return self.source.file.home, self.source.file.path, self.definition.line
