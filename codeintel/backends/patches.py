"""A patch in git's format, read into values."""

import codecs
import re

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from codeintel.model.errors import Unavailable
from codeintel.model.history import FileDiff, Hunk, Status
from codeintel.model.text import decode_path


def parse_patch(patch: bytes) -> tuple[FileDiff, ...]:
    files: dict[str, FileDiff] = {}
    for section in re.split(rb"^diff --git ", patch, flags=re.MULTILINE)[1:]:
        try:
            file = _parse_file(section)
        except (UnidiffParseError, ValueError) as error:
            raise Unavailable("The source gave a patch that is cut short, or not in git's format.") from error
        # A file that becomes a symlink, or stops being one, is deleted and then added.
        if old := files.get(file.path):
            hunks = old.hunks + file.hunks
            file = FileDiff(file.path, old.path, Status.MODIFIED, file.added, old.removed, hunks, old.binary)
        files[file.path] = file
    return tuple(files.values())


def _parse_file(section: bytes) -> FileDiff:
    # unidiff reads the hunks. It would leave paths quoted, and split one that holds " b/".
    head, at, body = section.partition(b"\n@@ ")
    names, _, _ = head.partition(b"\n")
    old_path: str | None
    if renamed := re.search(rb"\nrename from (.*)\nrename to (.*)", head):
        status, old_path, path = Status.RENAMED, _unquote(renamed[1]), _unquote(renamed[2])
    else:
        status = Status.DELETED if b"\ndeleted file mode " in head else Status.MODIFIED
        old_path = path = _unquote(names[: len(names) // 2]).removeprefix("a/")
    if b"\nnew file mode " in head:
        status, old_path = Status.ADDED, None
    [parsed] = PatchSet("--- a\n+++ b" + (at + body).decode(errors="replace"))
    hunks = tuple(
        Hunk(
            hunk.source_start,
            hunk.source_length,
            hunk.target_start,
            hunk.target_length,
            tuple(str(line).removesuffix("\n").removesuffix("\r") for line in hunk if line.line_type != "\\"),
            hunk.section_header.strip(),
        )
        for hunk in parsed
    )
    return FileDiff(path, old_path, status, parsed.added, parsed.removed, hunks, b"\nBinary files " in head)


def _unquote(name: bytes) -> str:
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return decode_path(name)
