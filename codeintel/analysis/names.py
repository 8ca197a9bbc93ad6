"""From what a user calls a definition to the definitions themselves."""

import re

import attrs

from codeintel.analysis.source import Defined, Source
from codeintel.analysis.workspace import MOST_FILES, Workspace
from codeintel.model.code import TYPES, VARIABLES, Excerpt, File, Hit, Kind, Located, Symbol
from codeintel.model.errors import Error, QueryError, counted, some
from codeintel.model.results import Gap, GapKind
from codeintel.query.categories import is_aside
from codeintel.query.languages import is_code, is_in
from codeintel.query.pattern import check_text
from codeintel.query.scope import clean_path
from codeintel.syntax.languages import rules_for
from codeintel.transport.tasks import compute
lazy from codeintel.analysis import positions, spelling


@attrs.frozen
class Name:
    """A name, a location, or both."""

    words: tuple[str, ...] = ()
    path: str = ""
    line: int | None = None
    file: File | None = None
    column: int | None = None
    """From 1."""
    rest: str | None = None
    """What followed the column and another colon."""
    is_use: bool = False
    """The words are used at the location, and mean whatever they do there."""

    @classmethod
    def used(cls, given: str | Located, used_at: str | Located) -> Name:
        """A name, with a place where it is used."""
        words = cls.of(given).words[-1:]
        if not words:
            raise QueryError("used_at goes with a name, such as acquire, not with another location.")
        if isinstance(used_at, Located):
            place = cls.of(used_at)
            if isinstance(used_at, Hit) and not used_at.clipped:
                starts = (used_at.text.find(words[0], span.start, span.end) for span in used_at.spans)
                place = attrs.evolve(place, column=next((start + 1 for start in starts if start >= 0), None))
        else:
            check_text(used_at, "used_at")
            place = cls.of(used_at) if split_location(used_at)[1] else cls((), clean_path(used_at))
        return attrs.evolve(place, words=words, is_use=True)

    @classmethod
    def of(cls, given: str | Located, defined_in: str | None = None) -> Name:
        if isinstance(given, Located):
            file = File(*given.where)
            if isinstance(given, Symbol) and given.kind is not Kind.FILE:
                return cls(_words(given.qualname), given.path, given.line, file)
            line = given.line if isinstance(given, Hit) else given.start if isinstance(given, Excerpt) else None
            return cls((), given.path, line, file)
        text = given.strip()
        check_text(text, "The name")
        path, lines = split_location(text)
        if at := re.fullmatch(r":\d+:(\d{1,9})(?::(.*))?", text[len(path) :], re.DOTALL):
            return cls((), clean_path(path), lines and lines[0], column=int(at[1]), rest=at[2])
        if lines:
            return cls((), clean_path(path), lines[0])
        if (in_file := re.fullmatch(r"(.+?\.\w+)::?([^/]+|.*operator.*)", text)) and is_code(in_file[1]):
            text, defined_in = in_file[2], in_file[1]
        elif "/" in text and "operator" not in text:
            return cls((), clean_path(text))
        # Go writes a method as (*Pool).Acquire, Ruby as Pool#acquire or Pool#size=, and PHP a class as Harbor\Pool.
        plain = re.sub(r"^\(\*?(\w+)\)|(?<!operator)(?:\(\)|(?<=\w)=)$", r"\1", text)
        words = tuple(re.split(r"\.|::|->(?=.)|\\(?=\w)|(?<=\w)#(?=\w)", plain))
        if not all(words[-1:]) or re.match(r"(?!`.*`$).*\s", words[-1]):
            raise QueryError(f"{given!r} is not a name: write acquire, Pool.acquire, or src/pool.py:12.")
        path, lines = split_location(defined_in or "")
        return cls(tuple(filter(None, words)), clean_path(path), lines and lines[0])

    def __str__(self) -> str:
        place = self.path + (f":{self.line}" if self.line else "") + (f":{self.column}" if self.column else "")
        return " in ".join(filter(None, [".".join(self.words), place]))


def _words(qualname: str) -> tuple[str, ...]:
    return tuple(re.split(r"(?:\.|::)(?=\w)|\.", qualname))


def split_location(text: str) -> tuple[str, tuple[int, int | None] | None]:
    """The path and the lines of `path:12`, `path:12-20` or `path:12:text`."""
    found = re.fullmatch(r"(.+?):(\d{1,9})(?:-(\d{1,9}))?(?:[:,].*)?", text, re.DOTALL)
    return (found[1], (int(found[2]), int(found[3]) if found[3] else None)) if found else (text, None)


async def open_named(workspace: Workspace, name: Name) -> Source:
    source = await workspace.open(name.file or await workspace.locate(name.path))
    await compute(lambda source: source.parsed, [source], "Parsing")
    return source


async def find(workspace: Workspace, name: Name, languages: tuple[str, ...] = ()) -> list[Defined]:
    """Every definition and declaration that a name fits, in the order of their files."""
    if name.path:
        source = await open_named(workspace, name)
        if name.is_use or not name.words:
            return await _at(workspace, source, name)
        note_hidden(workspace, source, name.words[-1])
        named = _qualified(source.named(name.words[-1]), name.words)
        named = named or _qualified([Defined(source, d) for d in source.parsed.containers], name.words)
        # The line is only a hint, since the file may have changed since it was printed.
        return [d for d in named if d.definition.line == name.line] or named
    # A member's file spells its holder too, which spares parsing all the others that have a `get`.
    for holder in dict.fromkeys(["".join(name.words[-2:-1]), ""]):
        await workspace.find_definers(name.words[-1:], in_any_language=True, beside=holder)
        named = workspace.defining(name.words[-1], holder)
        if any(_ends_in(d, name.words) for d in named):
            break
    for source in await _with_macros(workspace, name.words[-1]):
        note_hidden(workspace, source, name.words[-1])
    if all(d.definition.is_declaration for d in named):
        workspace.note_hiding_places(name.words[-1])
    return _qualified([d for d in named if not languages or is_in(d.source.file.path, languages)], name.words)


async def _at(workspace: Workspace, source: Source, name: Name) -> list[Defined]:
    """What the name at a place means; or, if the place is only a line, the definition round it."""
    line, length = name.line, len(source.document.lines)
    if line is not None and not 1 <= line <= max(length, 1):
        raise QueryError(f"{source.file.path} has {counted(length, 'line')}, so there is no line {line}.")
    word = positions.word_at(source, line, name.column, name.rest) if line and name.column is not None else None
    if name.is_use:
        used = positions.Word(source, name.words[0], line, word.column if word else None)
        return await positions.required(workspace, used)
    if word and (found := await positions.meant(workspace, word)) is not None:
        return found
    if not line:
        return []
    # Rust's `impl` defines no name, but stands in a hierarchy for a type from elsewhere.
    around = source.parsed.at_line(line) or next((d for d in source.parsed.containers if d.line == line), None)
    if word and not (around and around.line == line):
        message = f"{word} is not a use of a name, so the definition round that line is meant."
        workspace.notes.append(Gap(GapKind.UNSUPPORTED, workspace.backend.name, message))
    return [Defined(source, around)] if around else []


async def _with_macros(workspace: Workspace, word: str) -> list[Source]:
    """The files, already read, in which a macro may hide a definition of a word."""
    files = [mention.file for mention in await workspace.mentions([word]) if mention.may_define]
    files = [file for file in files[:MOST_FILES] if (rules := rules_for(file.path)) and rules.shares_macros]
    return await workspace.load(files)


def note_hidden(workspace: Workspace, source: Source, word: str) -> None:
    """Say where a macro holds a definition of a word."""
    parsed = source.try_parse() if source.holds([word]) else None
    for name, line in parsed.hidden if parsed else ():
        if name == word:
            workspace.note_damage(source, line)


def principal(found: list[Defined]) -> list[Defined]:
    """What a name most likely means: bodies over prototypes, and a class over its constructors."""
    found = [d for d in found if not d.definition.is_declaration] or found
    has_type = any(d.definition.kind in TYPES for d in found)
    return [d for d in found if not (has_type and d.constructs)]


async def require(
    workspace: Workspace, name: Name, languages: tuple[str, ...] = ()
) -> tuple[list[Defined], list[Defined]]:
    """A name's definitions, likeliest first, and its declarations. Raises if it has neither."""
    found = await find(workspace, name, languages)
    if not found:
        raise await _undefined(workspace, name)
    meant = principal(found)
    meant = [d for d in meant if d.definition.kind is not Kind.FIELD] or meant
    meant.sort(
        key=lambda d: (
            is_aside(d.source.file.path),
            d.definition.kind in VARIABLES,
            d.definition.qualname != ".".join(name.words),
            d.definition.is_private,
        )
    )
    return meant, [d for d in found if d.definition.is_declaration and d not in meant]


async def _undefined(workspace: Workspace, name: Name) -> Error:
    if name.is_use or name.column:
        return workspace.not_found(f"No definition for {name}.")
    others = await find(workspace, Name(name.words[-1:])) if name.words else []
    known = dict.fromkeys(f"{d.definition.qualname} ({d.source.file.path})" for d in others)
    if known or not name.words:
        advice = f" There is {some(known, 5)}."
    else:
        advice = await spelling.advice(workspace, name.words[-1]) or " Names are exact; a search finds any text."
    return workspace.not_found(f"No definition {'of' if name.words else 'at'} {name}.{advice if name.words else ''}")


def _ends_in(named: Defined, words: tuple[str, ...]) -> bool:
    return _words(named.definition.qualname)[-len(words) :] == words


def _qualified(named: list[Defined], words: tuple[str, ...]) -> list[Defined]:
    """Those whose qualname ends in the words; or failing that, whose module supplies the first of them."""

    def is_in_module(d: Defined) -> bool:
        own = _words(d.definition.qualname)
        folders = re.split(r"[/.]", f"{d.source.file.repo}/{d.source.file.path}".replace("-", "_"))
        return own == words[-len(own) :] and set(words[: -len(own)]) <= {*folders, "crate"}

    return [d for d in named if _ends_in(d, words)] or [d for d in named if is_in_module(d)]
