"""Commits, blame and people."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby

from codeintel.model.errors import some
from codeintel.model.history import Blame, Change, Commit, Contributor
from codeintel.render import wording
from codeintel.render.html import diffs
from codeintel.render.html.blocks import (
    MOST,
    OPEN,
    bar,
    day,
    drawer,
    faint,
    file_card,
    fold,
    mono,
    note,
    prose,
    table,
    tag,
)
from codeintel.render.html.code import numbered
from codeintel.render.html.timeline import timeline
from codeintel.render.labels import shortened, style_for
from codeintel.render.markup import Markup, markup
from codeintel.render.wording import ID

_LONGEST_MESSAGE = 4000


def headline(commit: Commit, home: str) -> Markup:
    merge = tag("merge") if len(commit.parents or ()) > 1 else None
    about = faint([commit.author, " · ", home and f"{home} ", mono(commit.id[:ID])])
    return markup(t'{day(commit.date)} <span class="ci-subject">{shortened(commit.subject, 200)}{merge}</span> {about}')


def body(commit: Commit) -> Markup:
    return prose(shortened(wording.body(commit), _LONGEST_MESSAGE))


def stops[T](
    items: Sequence[T],
    commit: Callable[[T], Commit],
    details: Callable[[T], object] = lambda _: None,
) -> Markup:
    """Each commit as a stop on a line."""
    style = style_for((one.origin, one.repo) for one in map(commit, items))

    def stop(item: T) -> object:
        event = headline(one := commit(item), style.prefix(one.origin, one.repo))
        return t'<div class="ci-stop"><div class="ci-event">{event}</div>{details(item)}</div>'

    return fold(items, lambda part: map(stop, part), "commit", shown=15)


def headlines(found: Sequence[Commit]) -> Markup:
    return stops(found, lambda commit: commit)


def commits(found: Sequence[Commit]) -> Markup:
    if len(found) > 1:
        return markup([timeline([commit.date for commit in found]), headlines(found)])
    paths = table(found[0].files, lambda path: [mono(path)], "file")
    return stops(found, lambda commit: commit, lambda commit: [body(commit), paths])


def changes(found: Sequence[Change]) -> Markup:
    """Every commit has its line. The first diffs are open, later ones are behind a click, and the last are left out."""
    lengths = (sum(map(diffs.length, change.diff.files)) for change in found)
    starts = dict(zip(map(id, found), accumulate(lengths, initial=0), strict=False))

    def details(change: Change) -> object:
        message, files = body(change.commit), change.diff.files
        size = diffs.counts(*wording.totals(files))
        if starts[id(change)] >= 2 * MOST:
            return note([size, " not shown here."])
        if starts[id(change)] >= OPEN:
            return drawer([size, " ", some(map(diffs.name, files))], [message, diffs.diff(change.diff)])
        is_long = len(found) > 1 and message.count("\n") > 4
        return [drawer("Message", message) if is_long else message, diffs.diff(change.diff)]

    return markup([timeline([change.commit.date for change in found]), stops(found, lambda c: c.commit, details)])


def blame(runs: Sequence[Blame]) -> Markup:
    lines = {number: text for run in runs for number, text in enumerate(run.text.split("\n"), run.start)}
    owners = {number: run for run in runs for number in range(run.start, run.end + 1)}
    rows = numbered(runs[0], lines)
    # By rank, since one old commit would otherwise make all the others look alike.
    dates = sorted({run.commit.date for run in runs if run.commit})
    newness = {date: rank / len(dates) for rank, date in enumerate(dates, 1)}

    def block(run: Blame, numbers: Sequence[int]) -> object:
        shade = newness[run.commit.date] if run.commit else float(run.uncommitted)
        if commit := run.commit:
            hint = f"{commit.id[:ID]} {commit.author}: {shortened(commit.subject, 200)}"
            words = [day(commit.date), " ", shortened(commit.author, 16), " ", faint(shortened(commit.subject))]
            who = t'<div title="{hint}">{words}</div>'
        else:
            who = t"<div><i>{wording.no_commit(run)}</i></div>"
        code = [rows[number] for number in numbers]
        return t'<div class="ci-blame" style="--ci-new:{shade:.2f}">{who}<pre>{code}</pre></div>'

    def draw(part: Sequence[int]) -> object:
        return (block(owners[run[0]], run) for run in ([*run] for _, run in groupby(part, lambda n: owners[n].start)))

    scale = t' <span class="ci-right ci-faint">older <span class="ci-ages"></span> newer</span>'
    return file_card(runs[0], fold([*lines], draw, "line", shown=40), runs[0].start, scale)


def contributors(people: Sequence[Contributor]) -> Markup:
    most = max(person.commits for person in people) or 1

    def cells(person: Contributor) -> list[object]:
        name = [person.name, " ", faint(person.email)]
        return [name, person.commits, bar(person.commits / most), day(person.first), day(person.last)]

    return table(people, cells, "contributor", "Author", "Commits", "", "First", "Last", shown=15)
