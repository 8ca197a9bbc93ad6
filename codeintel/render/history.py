"""Commits, blame and diffs."""

from collections.abc import Iterator, Sequence

from codeintel.model.errors import counted
from codeintel.model.history import Blame, Change, Commit, Contributor, Diff, FileDiff, Ref
from codeintel.render import wording
from codeintel.render.code import apart
from codeintel.render.style import Style, extent
from codeintel.render.wording import ID


def _repo(value: Commit | Ref, style: Style) -> str:
    prefix = style.prefix(value.origin, value.repo)
    return f"{style.paint('path', prefix)} " if prefix else ""


def commit(one: Commit, style: Style) -> str:
    repo = _repo(one, style)
    author = style.paint("name", one.author)
    return f"{repo}{style.paint('commit', one.id[:ID])} {one.date:%Y-%m-%d} {author}: {style.text(one.subject)}"


def commits(found: Sequence[Commit], style: Style) -> Iterator[str]:
    return (commit(one, style) for one in found)


def blamed(run: Blame, style: Style) -> str:
    return commit(run.commit, style.bare) if run.commit else wording.no_commit(run)


def blame(runs: Sequence[Blame], style: Style) -> Iterator[str]:
    for run in runs:
        yield f"{style.place(run, extent(run.start, run.end))}: {blamed(run, style)}"
        for number, text in enumerate(run.text.split("\n"), run.start):
            yield f"  {style.paint('line', str(number))}:{style.text(text)}"


def changed(file: FileDiff, style: Style) -> str:
    path = f"{file.old_path} -> {file.path}" if file.old_path not in (None, file.path) else file.path
    return f"{style.paint('path', path)} {'binary' if file.binary else f'+{file.added} -{file.removed}'}"


def diff(changes: Diff, style: Style) -> Iterator[str]:
    """A summary, which `git apply` passes over, and then the patch."""
    yield from (f"{file.status} {changed(file, style)}" for file in changes.files)
    if changes.files:
        yield ""
    yield from _patch(changes, style)


def _patch(changes: Diff, style: Style) -> Iterator[str]:
    roles = {"+": "added", "-": "removed", "@": "hunk", " ": None}
    for line in changes.unified.split("\n")[:-1]:
        role = "name" if line.startswith(("--- ", "+++ ")) else roles.get(line[:1], "name")
        shown = line.removesuffix("\r") if style.terminal else line
        yield style.paint(role, shown) if role else style.text(shown)


def change(one: Change, style: Style) -> Iterator[str]:
    c = one.commit
    yield f"{style.paint('commit', c.id)} {c.date.isoformat(' ')} {style.text(f'{c.author} <{c.email}>')}"
    yield ""
    yield from (style.text(f"    {line}".rstrip()) for line in c.message.split("\n"))
    yield ""
    yield from diff(one.diff, style)


def story(changes: Sequence[Change], style: Style) -> Iterator[str]:
    def block(one: Change) -> Iterator[str]:
        yield commit(one.commit, style)
        yield from _patch(one.diff, style)

    return apart(map(block, changes))


def refs(found: Sequence[Ref], style: Style) -> Iterator[str]:
    for ref in found:
        yield f"{_repo(ref, style)}{style.paint('commit', ref.commit[:ID])} {ref.kind} {style.text(ref.name)}"


def contributors(people: Sequence[Contributor], style: Style) -> Iterator[str]:
    for person in people:
        period = f"{person.first:%Y-%m-%d} to {person.last:%Y-%m-%d}"
        name = f"{style.paint('name', person.name)} <{style.text(person.email)}>"
        source = f"{style.paint('path', person.origin)} " * style.origins
        yield f"{source}{name}: {counted(person.commits, 'commit')}, {period}"
