"""The options that several methods share. The text on each is its help, wherever it is offered."""

from collections.abc import Sequence
from typing import Annotated

from codeintel.model.code import Located
from codeintel.model.history import Commit
from codeintel.query.commits import Moment

Text = Annotated[str, "The text to find."]
Regex = Annotated[bool, "Read the text as a regex in ripgrep's syntax. Start it with (?s) to span lines."]
CaseSensitive = Annotated[bool, "Match letter case exactly."]
Word = Annotated[bool, "Match whole words only."]
Context = Annotated[int, "Lines to give on each side of a hit."]

Name = Annotated[
    str | Located,
    "A name (acquire, Pool.acquire, Pool::acquire) or a location: src/pool.py:12 for the definition round that line, "
    "src/dock.py:7:17 for what the name at that column means.",
]
DefinedIn = Annotated[str | None, "The file that picks one of several definitions of the name."]
UsedAt = Annotated[str | Located | None, "A file or line (src/dock.py:7) that uses the name, to say which is meant."]
FilePath = Annotated[str | Located, "A file."]
AnyPath = Annotated[str | Located | None, "A file or folder; by default, everything."]
Lines = Annotated[str | Located, "A file, a location (src/pool.py:12-30), or the name of a definition."]
Start = Annotated[int | None, "The first line, counting from 1."]
End = Annotated[int | None, "The last line."]
Depth = Annotated[int, "How many steps to follow."]

Repo = Annotated[str | None, "Only this repository."]
Rev = Annotated[str | None, "A branch, tag or commit to look at, in place of the current files."]
Under = Annotated[str | None, "Only this file or folder."]
Language = Annotated[Sequence[str] | str | None, "Only files in these languages."]
Glob = Annotated[Sequence[str] | str | None, "Only paths that match; start a pattern with ! to leave out."]
Skip = Annotated[Sequence[str] | str | None, "Leave out any of: tests, docs, vendored, generated."]
RepoContains = Annotated[str | None, "Only repositories whose name holds this, in any letter case."]
PathContains = Annotated[str | None, "Only files whose path holds this, in any letter case."]
HitsPerFile = Annotated[int | None, "The most hits to give from one file."]
FilesPerRepo = Annotated[int | None, "The most files to give from one repository."]

Since = Annotated[Moment | None, "Not before this: 2024-03-05, 2024-03-05T14:30Z, 24h, 7d, 6mo."]
Base = Annotated[str | Commit | None, "A branch, tag or commit. Changes start where the code parted from it."]
Until = Annotated[Moment | None, "Not after this. A day counts whole."]

Limit = Annotated[int | None, "The most to give."]
Cursor = Annotated[str | None, "Go on from the page that gave this cursor."]

STARTS_WORK = "starts work"
"""On a method's result: the call leaves something behind on the server, so it is not read-only."""
