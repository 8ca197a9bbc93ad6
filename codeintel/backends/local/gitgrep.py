"""git grep, which only nominates files: its regexes, case folding and encodings are not ripgrep's."""

import os
import re
from collections.abc import Sequence

from codeintel.backends.local.git import Git
from codeintel.backends.local.repository import Repository
from codeintel.model.text import BYTE_ORDER_MARKS, decode_path, encode_path
from codeintel.query.pattern import Pattern
from codeintel.transport.process import batches
from codeintel.transport.tasks import CORES, each

# The two letters outside ASCII that fold to letters inside it.
_FOLDS = {"k": "\N{KELVIN SIGN}", "s": "\N{LATIN SMALL LETTER LONG S}"}


def needles(pattern: Pattern) -> list[bytes]:
    """Strings, one of which is in every file that matches, ASCII case apart. Empty if there are none."""
    pieces = {max(re.split(r"[^ -~]", literal), key=len).lower() for literal in pattern.literals}
    if not pieces or "" in pieces:
        return []
    folds = {other for letter, other in _FOLDS.items() if any(letter in piece for piece in pieces)}
    # git cannot see into UTF-16, so any file that may be in it is nominated.
    return [*(piece.encode() for piece in sorted(pieces | folds)), *BYTE_ORDER_MARKS]


async def in_commit(git: Git, commit: str, path: str, wanted: Sequence[bytes]) -> set[str]:
    found = await _grep(git, wanted, commit, *git.limited_to(path))
    return {name.partition(":")[2] for name in found}


async def on_disk(repository: Repository, paths: Sequence[str], wanted: Sequence[bytes]) -> list[str]:
    git = Git(repository.folder, repository.folder, repository.timeout)

    async def among(batch: list[str]) -> list[str]:
        return await _grep(git, wanted, "--no-index", "--", *map(encode_path, batch), GIT_DIR=os.devnull)

    return [path for found in await each(among, batches(paths), CORES) for path in found]


async def _grep(git: Git, wanted: Sequence[bytes], *where: str | bytes, **env: str) -> list[str]:
    options = ("--files-with-matches", "--null", "--fixed-strings", "--ignore-case", "--no-textconv", "-f", "-")
    done = await git.attempt("grep", *options, *where, stdin=b"\n".join(wanted), env=env)
    # Better to look at every file than to lose one that git could not open.
    failed = re.findall(r"failed to stat '(.*)': |^error: '(.*)': ", done.stderr, re.MULTILINE)
    return [*decode_path(git.checked(done)).split("\0")[:-1], *map("".join, failed)]
