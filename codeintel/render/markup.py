"""HTML and SVG from template strings, in which whatever is not markup already is escaped."""

from collections.abc import Iterable
from html import escape
from string.templatelib import Template

from codeintel.render.labels import visible


class Markup(str):
    """Text that is safe to put in a page as it is."""

    __slots__ = ()


def markup(content: object) -> Markup:
    """A template's own text is trusted, and what it holds is not. None is nothing, and a collection is its items."""
    return Markup(_escaped(content))


def _escaped(content: object) -> str:
    match content:
        case Markup():
            return content
        case str():
            return escape(visible(content))
        case Template():
            return "".join(
                [
                    part
                    if isinstance(part, str)
                    else _escaped(format(part.value, spec) if (spec := part.format_spec) else part.value)
                    for part in content
                ]
            )
        case None:
            return ""
        case Iterable():
            return "".join(map(_escaped, content))
    return _escaped(str(content))


def link(url: str | None, content: object) -> Markup:
    """The URL is one that `safe_url` has passed."""
    return markup(t'<a href="{url}" target="_blank" rel="noopener noreferrer">{content}</a>' if url else content)
