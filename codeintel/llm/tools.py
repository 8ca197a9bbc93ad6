"""All that a model can see and do: read, within one question's filters. What it was shown is noted."""

import hashlib
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, Self

import attrs
from pydantic import TypeAdapter, ValidationError
from pydantic_ai.tools import ToolDefinition

from codeintel.analysis.names import Name
from codeintel.analysis.narrowing import Narrowing
from codeintel.client import Client
from codeintel.model.code import Excerpt, File, Hit, Located, Symbol
from codeintel.model.errors import Ambiguous, Error, NotFound, QueryError, Unsupported
from codeintel.model.findings import Finding
from codeintel.model.results import Answer, Gap, GapKind, Results
from codeintel.query.categories import Skipper
from codeintel.query.scope import Scope
from codeintel.render.style import Style, extent

CHECKING = ("read", "outline")
SEARCHING = (*CHECKING, "search", "find_files", "definitions", "references")
LONGEST_RESULT = 6000
"""In bytes."""
_LONGEST_CANDIDATE = 1500
_LONGEST_LINE = 200
_MOST_ITEMS = 40
_FAILURES = (GapKind.UNAVAILABLE, GapKind.TIMEOUT)


@attrs.frozen
class Row:
    """A line of text for the model, and the lines of a file that it tells of."""

    text: str
    file: Located | None = None
    lines: tuple[int, int] = (0, 0)


class Tools:
    """For one question."""

    def __init__(self, code: Client, filters: Mapping[str, Any], narrowing: Narrowing, style: Style) -> None:
        self._code, self._filters, self._narrowing = code, filters, narrowing
        self.label = style.path
        self._methods: dict[str, Any] = {name: getattr(self, name) for name in SEARCHING}
        self.shown: dict[str, tuple[File, list[tuple[int, int]]]] = {}
        """By the path as it was shown: the file, and its lines that were."""
        self.calls: list[tuple[str, str]] = []
        self.digests: set[bytes] = set()
        """Of each call with its result, and of each file that was opened."""
        self.gaps: list[Gap] = []
        """Where the source failed."""

    @classmethod
    async def of(cls, code: Client, filters: Mapping[str, Any]) -> Self:
        scope = Scope.of(**{name: value for name, value in filters.items() if name != "skip"})
        narrowing = await Narrowing.of(code.backend, scope, Skipper(filters["skip"]))
        several = not (filters["repo"] or code.is_mixed) and len(await code.repos(limit=2)) > 1
        return cls(code, filters, narrowing, Style(repos=several, origins=code.is_mixed))

    # The model reads the docstrings of these six.

    async def read(self, path: str, start: int = 1, end: int | None = None) -> list[Row]:
        """Read some lines of a file."""
        return self._numbered(await self.open(await self._locate(path)), start, end)

    async def outline(self, path: str) -> list[Row]:
        """List the types and functions of a file."""
        return self._listed(await self._code.outline(await self._locate(path)))

    async def search(self, text: str, regex: bool = False) -> list[Row]:
        """Find the lines that hold some exact text, in any letter case; or that match a regex."""
        found = await self._code.search(text, regex=regex, hits_per_file=5, limit=_MOST_ITEMS, **self._filters)
        return self._listed(found)

    async def find_files(self, pattern: str) -> list[Row]:
        """Find files by a part of their path, or by a glob."""
        return self._listed(await self._code.find_files(pattern, limit=_MOST_ITEMS, **self._filters))

    async def definitions(self, name: str) -> list[Row]:
        """Find where a name, such as acquire or Pool.acquire, is defined."""
        return self._listed(await self._code.definitions(_plain(name), limit=_MOST_ITEMS, **self._filters))

    async def references(self, name: str) -> list[Row]:
        """Find where a name is called or used."""
        return self._listed(await self._code.references(_plain(name), limit=_MOST_ITEMS, **self._filters))

    async def call(self, name: str, arguments: str) -> str:
        """Run a tool, with its arguments as JSON."""
        self.calls.append((name, arguments))
        # For a function, validating its arguments also calls it.
        checked = TypeAdapter[Any](self._methods[name])
        return await self._show((name, arguments), lambda: checked.validate_json(arguments), LONGEST_RESULT)

    def definition(self, name: str) -> ToolDefinition:
        method = self._methods[name]
        schema = TypeAdapter[Any](method).json_schema()
        return ToolDefinition(name=name, description=method.__doc__, parameters_json_schema=schema)

    async def candidate(self, finding: Finding) -> str:
        async def rows() -> list[Row]:
            return self._numbered(await self.open(File(*finding.where)), finding.line, finding.end_line)

        return await self._show((finding.path, finding.line), rows, _LONGEST_CANDIDATE)

    async def open(self, file: File) -> Excerpt:
        """The whole file, as it is now."""
        if not self._narrowing.keeps(file):
            raise NotFound
        whole = await self._code.read(file)
        self._note(whole, self.label(file), whole.text)
        return whole

    async def _locate(self, path: str) -> File:
        file = await self._code.backend.locate(Scope.of(self._filters["repo"], self._filters["rev"], path))
        if not self._narrowing.keeps(file):
            raise NotFound
        return file

    async def _show(self, asked: object, get: Callable[[], Awaitable[list[Row]]], room: int) -> str:
        try:
            rows = await get()
        except ValidationError as error:
            rows = [Row(complaint(error))]
        except NotFound, Ambiguous:
            # Their messages suggest other names and paths, which may be outside the filters.
            rows = [Row("That names nothing here, or several things. Give a whole path, or Type.name.")]
        except (QueryError, Unsupported) as error:
            rows = [Row(str(error))]
        except Error as error:
            self.gaps.append(Gap(GapKind.UNAVAILABLE, self._code.backend.name, str(error)))
            rows = [Row("The source failed.")]
        text = "\n".join(self._within(rows, room))
        self._note(None, asked, text)
        return text

    def _within(self, rows: Iterable[Row], room: int) -> Iterable[str]:
        for row in rows:
            if (room := room - len(row.text.encode(errors="replace")) - 1) < 0:
                yield "(There is more.)"
                return
            if row.file:
                self.shown.setdefault(self.label(row.file), (File(*row.file.where), []))[1].append(row.lines)
            yield row.text

    def _note(self, answer: Answer | None, *seen: object) -> None:
        self.gaps += [gap for gap in (answer.gaps if answer is not None else ()) if gap.kind in _FAILURES]
        self.digests.add(hashlib.sha256(ascii(seen).encode()).digest())

    def _numbered(self, whole: Excerpt, start: int, end: int | None) -> list[Row]:
        start, end = max(start, 1), min(end or whole.end, whole.end)
        if start > end:
            return [Row(f"There are no such lines. The file has {whole.end}.")]
        lines = whole.text.split("\n")[start - 1 : min(end, start + LONGEST_RESULT)]
        return [
            Row(f"{self.label(whole)}:{extent(start, end)}"),
            # With a number before each, no line of code can pass for a line of ours.
            *(Row(f"{n} {line[:_LONGEST_LINE]}", whole, (n, n)) for n, line in enumerate(lines, start)),
        ]

    def _listed(self, found: Results[Any]) -> list[Row]:
        """Its gaps are not shown, since they may name files outside the filters."""
        self._note(found)
        rows = [self._row(item) for item in found] or [Row("Nothing was found.")]
        return [*rows, Row("(There is more.)")] if found.cursor else rows

    def _row(self, item: Located) -> Row:
        match item:
            case Hit():
                lines, text = (item.line, item.line), item.text
            case Symbol():
                lines, text = (item.start_line, item.end_line), item.signature or item.qualname
            case _:
                return Row(self.label(item))
        return Row(f"{self.label(item)}:{extent(*lines)} {' '.join(text.split())[:_LONGEST_LINE]}", item, lines)


def _plain(name: str) -> str:
    """A location in place of a name would open a file that the filters may leave out."""
    if Name.of(name).path:
        raise QueryError("Give a name, not a location.")
    return name


def complaint(error: ValidationError) -> str:
    problems = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
    return f"Wrong arguments. {'; '.join(problems)}"[:1000]
