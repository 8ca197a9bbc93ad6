"""An investigation's task and log, on disk. docs/notes.md is the contract."""

import asyncio
import hashlib
import json
import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import attrs
from filelock import FileLock
from platformdirs import user_data_path

import codeintel
from codeintel_mcp import replies, sources
from codeintel_mcp.callers import CALLER
from codeintel_mcp.tools import Tool

VERSION = 1
LONGEST = {"task": 2048, "note": 4096}
"""In bytes. A task and any one entry fit the smallest reply."""
FULL = 32 * 1024
"""A file of this size takes no more entries, since each write is of a whole file."""
_PATIENCE = 10
_ROOM_FOR_ADVICE = 500

Data = dict[str, Any]


def home() -> Path:
    return user_data_path("codeintel", appauthor=False) / "notes"


@attrs.frozen
class Notes:
    """One caller's notes on one workspace: a folder of files, each named by the number of its first entry."""

    workspace: str
    caller: str | None

    @property
    def folder(self) -> Path:
        # Hashed, since either may hold anything, and a file system may not tell letter cases apart.
        key = hashlib.sha256(json.dumps([self.workspace, self.caller]).encode()).hexdigest()[:32]
        return home() / key

    def add(self, **texts: str) -> int:
        """Adds a `task`, a `note` or both, and gives the last one's number once they are safely on disk."""
        for kind, text in texts.items():
            if (size := len(text.encode())) > LONGEST[kind]:
                raise codeintel.QueryError(f"A {kind} may have {LONGEST[kind]:,} bytes, not {size:,}. Shorten it.")
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock():
            file, held = next(self._files(), (None, Data(task=None, log=[])))
            log = held["log"]
            # Whatever was done to the numbers by hand, the next file must sort last and replace none.
            last: int = max([int(file.stem) - 1 + len(log), *(entry["number"] for entry in log)]) if file else 0
            if file is None or file.stat().st_size >= FULL:
                file, log = self.folder / f"{last + 1:08}.json", []
            now = datetime.now(UTC).isoformat(timespec="seconds")
            for number, (kind, text) in enumerate(texts.items(), last + 1):
                log.append({"number": number, "time": now, "kind": kind, "text": text})
            task = texts.get("task", held["task"])
            _replace(file, {"version": VERSION, **attrs.asdict(self)} | held | {"task": task, "log": log})
        return last + len(texts)

    def read(self, budget: int, before: int | None = None) -> str:
        """The task, and as many of the latest entries as fit."""
        if not self.folder.is_dir():
            return "No notes yet."
        with self._lock():
            if not (latest := next(self._files(), None)):
                return "No notes yet."
            head = _shown(f"Task: {latest[1]['task'] or 'none set'}", budget // 3)
            lines = list(self._lines(before, budget - len(head.encode()) - _ROOM_FOR_ADVICE))
        return "\n".join([head, *reversed(lines)])

    def _lines(self, before: int | None, most: int) -> Iterator[str]:
        """Newest first. One entry always fits, so that each page gets further."""
        room = most
        try:
            for entry in self._entries(before):
                kind = "" if entry["kind"] == "note" else f"{entry['kind']}: "
                time = re.sub(r":\d\d\+00:00$", "Z", entry["time"])
                line = _shown(f"{entry['number']} {time} {kind}{entry['text']}", most - 1)
                if (room := room - len(line.encode()) - 1) < 0:
                    yield f"! Older entries are kept. Repeat with before={entry['number'] + 1}"
                    return
                yield line
        except codeintel.ConfigError as error:
            yield replies.shortened(f"! Older entries cannot be read: {error}", _ROOM_FOR_ADVICE - 2)

    def _lock(self) -> FileLock:
        """Readers take it too, since Windows cannot replace a file that is open."""
        return FileLock(self.folder / "lock", timeout=_PATIENCE)

    def _entries(self, before: int | None) -> Iterator[Data]:
        for _, held in self._files(before):
            yield from (entry for entry in reversed(held["log"]) if not before or entry["number"] < before)

    def _files(self, before: int | None = None) -> Iterator[tuple[Path, Data]]:
        """Newest first."""
        files = sorted(self.folder.glob("[0-9]" * 8 + ".json"), reverse=True)
        return ((file, _load(file)) for file in files if not before or int(file.stem) < before)


def _shown(text: str, budget: int) -> str:
    """Later lines are indented, so that none can pass for an entry or a gap."""
    return replies.shortened("\n ".join(text.splitlines()), budget)


def _load(file: Path) -> Data:
    cause = "a field is missing, or of the wrong type"
    try:
        held = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        held, cause = None, str(error)
    match held:
        case {"version": int(version)} if version > VERSION:
            raise codeintel.ConfigError(f"{file} is from a later codeintel (format {version}). Upgrade to use it.")
        case {"version": 1, "task": str() | None, "log": list(log)} if all(map(_is_entry, log)):
            return dict(held)
    raise codeintel.ConfigError(f"{file} is damaged ({cause}), and was left as it is. Mend it, or move it away.")


def _is_entry(entry: object) -> bool:
    match entry:
        case {"number": int(), "time": str(), "kind": str(), "text": str()}:
            return True
    return False


def _replace(file: Path, held: Data) -> None:
    draft = file.with_name("draft")
    with draft.open("wb") as opened:
        # A stray byte of a folder's name is a lone surrogate, and Python escapes that as JSON does.
        opened.write(json.dumps(held, ensure_ascii=False, indent=1).encode(errors="backslashreplace"))
        opened.flush()
        os.fsync(opened.fileno())
    draft.replace(file)
    # The new name must outlast a power cut too. Windows cannot open a folder.
    if os.name == "posix":
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def tool(code: codeintel.Client, name: str, budget: int) -> Tool:
    """The workspace is the one that is named; or else the sources, in any order and by any name."""
    workspace = name or "\n".join(sorted(sources.places(code)))

    async def notes(
        _: object,
        *,
        task: Annotated[str | None, "Replace the current task: the goal, and the next step."] = None,
        note: Annotated[str | None, "Add to the log: a finding with its path:line, or a dead end."] = None,
        before: Annotated[int | None, "Read the entries before this number."] = None,
    ) -> str:
        """Notes that outlast this conversation. With no arguments, read the task and the latest of the log."""
        own = Notes(workspace, CALLER.get())
        texts = {kind: text for kind, text in (("task", task), ("note", note)) if text}
        try:
            if texts:
                return f"Saved as entry {await asyncio.to_thread(own.add, **texts)}."
            return await asyncio.to_thread(own.read, budget, before)
        except OSError as error:
            raise codeintel.Unavailable(f"The notes in {own.folder} cannot be used: {error}") from error

    return Tool.of(codeintel.Operation("notes", notes), is_text=True, writes=True)
