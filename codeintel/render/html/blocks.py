"""The pieces that pages are made of."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from codeintel.model.code import Certainty, Located, Symbol
from codeintel.model.errors import counted
from codeintel.render.labels import link_to, one_line
from codeintel.render.markup import Markup, link, markup
from codeintel.render.style import Style

OPEN = 25
"""About how many lines show at first."""
MOST = 600
"""About how many a list holds at all, since a notebook stores its outputs."""
_ONE_REPO = Style()


def fold[T](
    items: Sequence[T],
    draw: Callable[[Sequence[T]], object],
    noun: str,
    lines: Callable[[T], int] = lambda _: 1,
    shown: int = OPEN,
) -> Markup:
    """The first items, more behind a click, and a count of the rest. `lines` tells how long each is."""
    opened = held = used = 0
    while held < len(items) and used < MOST:
        opened += used < shown
        used += lines(items[held])
        held += 1
    # A click is not worth two lines.
    if held == len(items) and used <= shown + 3:
        opened = held
    more = drawer(_more(held - opened, noun), draw(items[opened:held])) if held > opened else None
    left = note(f"{_more(len(items) - held, noun)} not shown here.") if held < len(items) else None
    return markup([draw(items[:opened]) if opened else None, more, left])


def _more(number: int, noun: str) -> str:
    return counted(number, f"more {noun}")


def drawer(title: object, content: object) -> Markup:
    return markup(t"<details><summary>{title}</summary>{content}</details>")


def figure(svg: Markup, otherwise: str = "") -> Markup:
    """An untrusted notebook drops the styles and the picture's tags, and would be left with a heap of its words."""
    return markup(t'<div class="ci-figure" style="display:none">{svg}</div><div class="ci-stripped">{otherwise}</div>')


def code_line(gutter: object, text: object, aside: object = None, look: str = "", name: str = "span") -> Markup:
    """A line of a `pre`."""
    after = t'<span class="ci-aside">  {aside}</span>' if aside else None
    # Inline, since with no style sheet a deleted line would be struck out.
    plain = t' style="text-decoration:none"' if name != "span" else None
    return markup(
        t'<{name} class="ci-line {look}"{plain}><span class="ci-n">{gutter} </span>'
        t'<span class="ci-code">{text}</span>{after}\n</{name}>'
    )


def note(content: object) -> Markup:
    return markup(t'<div class="ci-note">{content}</div>')


def section(title: str, content: Markup) -> Markup:
    return markup(t'<div class="ci-section"><b>{title}</b></div>{content}' if content else None)


def faint(content: object) -> Markup:
    return markup(t'<span class="ci-faint">{content}</span>')


def tag(word: str, look: str = "") -> Markup:
    return markup(t' <span class="ci-tag {look}">{word}</span>')


def doubt(certainty: Certainty | None) -> Markup:
    is_sure = certainty in (None, Certainty.RESOLVED)
    return markup(None if is_sure else tag(str(certainty).replace("_", " "), f"ci-{certainty}"))


def mono(content: object) -> Markup:
    return markup(t"<code>{content}</code>")


def prose(text: str) -> Markup:
    return markup(t'<pre class="ci-prose">{text}</pre>' if text else None)


def day(date: datetime) -> Markup:
    return markup(t'<span class="ci-day" title="{date.isoformat(" ")}">{date:%Y-%m-%d}</span>')


def place(value: Located, line: int | None = None, style: Style = _ONE_REPO) -> Markup:
    """A link to a file or a line. Its repository shows on hovering, and before it if the style says so."""
    home = style.prefix(*value.home)
    linked = link(link_to(value, line), one_line(value.path or ".") + f":{line}" * bool(line))
    return markup(t'{home and faint(f"{home} / ")}<code title="{value.origin}: {value.repo}">{linked}</code>')


def named(symbol: Symbol) -> Markup:
    return mono(link(link_to(symbol, symbol.line), t"<b>{symbol.qualname}</b>"))


def card(heading: object, body: object) -> Markup:
    return markup(t'<div class="ci-card"><div class="ci-head">{heading}</div>{body}</div>')


def file_card(
    file: Located, body: object, line: int | None = None, after: object = None, style: Style = _ONE_REPO
) -> Markup:
    home = faint(f"{style.prefix(*file.home) or file.repo} / ")
    at = faint(f" at {file.rev}") if file.rev else None
    return card([home, mono(link(link_to(file, line), t"<b>{one_line(file.path)}</b>")), at, after], body)


def bar(part: float) -> Markup:
    return markup(t'<span class="ci-bar"><span style="width:{part:.1%}"></span></span>')


def table[T](
    items: Sequence[T], cells: Callable[[T], Iterable[object]], noun: str, *titles: str, shown: int = OPEN
) -> Markup:
    def cell(content: object) -> object:
        return t'<td class="ci-number">{content:,}</td>' if type(content) is int else t"<td>{content}</td>"

    def draw(some: Sequence[T]) -> object:
        head = t"<thead><tr>{(t'<th>{title}</th>' for title in titles)}</tr></thead>" if titles else None
        rows = (t"<tr>{map(cell, cells(item))}</tr>" for item in some)
        return t'<div class="ci-scroll"><table class="ci-table">{head}<tbody>{rows}</tbody></table></div>'

    return fold(items, draw, noun, shown=shown)
