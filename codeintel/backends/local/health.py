"""Whether a folder's programs run, and its checkouts can be read."""

import re
import time

from codeintel.backends.local.git import OLDEST, TOO_OLD
from codeintel.backends.local.selection import Selector
from codeintel.model.errors import Error
from codeintel.model.reports import Health
from codeintel.transport.process import find_program, spawn
from codeintel.transport.tasks import attempt, each


async def check_health(select: Selector) -> Health:
    started = time.monotonic()
    details = {"folder": select.folder}
    problems = set()
    for name, program in {"ripgrep": select.ripgrep, "git": find_program("git")}.items():
        try:
            details[name] = await _version(program, select) if program else "not installed"
        except Error as error:
            problems.add(str(error))
    if details.get("git") == "not installed":
        problems.add("git is not installed, or is not on PATH.")
    elif () < tuple(map(int, re.findall(r"\d+", details.get("git", "")))) < OLDEST:
        problems.add(TOO_OLD)
    try:
        repositories = await select.repositories(None)
    except Error as error:
        problems.add(str(error))
    else:
        checkouts = [git for repository in repositories if (git := repository.git(""))]
        heads = await each(lambda git: attempt(git.head()), checkouts)
        problems.update(str(head) for head in heads if isinstance(head, Error))
        details |= {"repositories": str(len(repositories)), "with history": str(len(checkouts))}
    return Health(select.origin, "local", not problems, time.monotonic() - started, details, (*sorted(problems),))


async def _version(program: str, select: Selector) -> str:
    with spawn([program, "--version"], select.folder, select.timeout) as child:
        return (await child.finish()).stdout.decode(errors="replace").partition("\n")[0].strip()
