"""When commits were made, as bars along an axis."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime

from codeintel.model.errors import counted
from codeintel.render.html.blocks import figure
from codeintel.render.markup import Markup, markup

_WIDTH, _HEIGHT, _MARGIN, _BARS = 900, 40, 34, 110
_MOST_TICKS = 8


def timeline(dates: Sequence[datetime]) -> Markup:
    days = [moment.toordinal() for moment in dates]
    first, last = min(days, default=0), max(days, default=0)
    if first == last:
        return Markup()
    per_bar = (last - first) // _BARS + 1
    scale = (_WIDTH - 2 * _MARGIN) / (last - first)
    bars = Counter((day - first) // per_bar for day in days)
    tallest = max(*bars.values(), 2)

    def bar(index: int, commits: int) -> object:
        height, start = max(3, _HEIGHT * commits / tallest), date.fromordinal(first + index * per_bar)
        return (
            t'<rect x="{_MARGIN + index * per_bar * scale - 2.5:.1f}" y="{_HEIGHT - height:.1f}" width="5" rx="1.5" '
            t'height="{height:.1f}"><title>{start}: {counted(commits, "commit")}</title></rect>'
        )

    def tick(day: date, label: str) -> object:
        x = _MARGIN + (day.toordinal() - first) * scale
        return (
            t'<path d="M{x:.1f} {_HEIGHT + 1}v4" stroke="currentColor"/>'
            t'<text x="{x:.1f}" y="{_HEIGHT + 16}">{label}</text> '
        )

    ticks = [*_ticks(date.fromordinal(first), date.fromordinal(last))]
    picture = markup(
        t'<svg class="ci-timeline" role="img" aria-label="Commits over time" viewBox="0 0 {_WIDTH} {_HEIGHT + 20}">'
        t"<g>{(bar(*pair) for pair in sorted(bars.items()))}</g>"
        t'<g fill="currentColor" opacity=".65" font-size="11" text-anchor="middle">'
        t'<path d="M0 {_HEIGHT + 1}H{_WIDTH}" stroke="currentColor" opacity=".5"/>'
        t"{(tick(*pair) for pair in ticks[:: len(ticks) // (_MOST_TICKS + 1) + 1])}</g></svg>"
    )
    return figure(picture)


def _ticks(first: date, last: date) -> Iterator[tuple[date, str]]:
    """The starts of years, months or days: the longest of which there are a few."""
    span = (last - first).days
    if span > 3 * 365:
        yield from ((date(year, 1, 1), str(year)) for year in range(first.year + 1, last.year + 1))
        return
    for day in map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1)):
        if span <= 70:
            yield day, day.isoformat()
        elif day.day == 1:
            yield day, f"{day:%Y-%m}"
