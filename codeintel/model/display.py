"""How values show and export themselves.

This is the one place where the model names `render`, so that these are real methods. Nothing loads until one is called.
"""

from typing import Any

lazy import networkx
lazy import pandas

lazy from codeintel.render import frames, records, summaries
lazy from codeintel.render.drawing import dot, exporting, mermaid, svg
lazy from codeintel.render.html import page


class Value:
    """A value with a short repr, that shows itself in a notebook."""

    __slots__ = ()

    @classmethod
    def __attrs_init_subclass__(cls) -> None:
        # attrs has just written a repr of every field, which runs to megabytes for a graph.
        cls.__repr__ = Value.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return summaries.short_repr(self)

    def _repr_html_(self) -> str:
        return page.to_html(self)


class Table(Value):
    """A result that has rows: a page's items, a graph's edges, a diff's files."""

    __slots__ = ()

    def to_records(self) -> list[dict[str, Any]]:
        """The rows as dictionaries of JSON types. A list has no room for the gaps: see `gaps`."""
        return records.to_records(self)

    def to_pandas(self, kind: type[Value] | None = None) -> pandas.DataFrame:
        """The rows in flat columns, with dates in UTC and the gaps in `.attrs["gaps"]`. Needs the viz extra.

        A page with no items cannot tell what it would have held: give their `kind`, such as `Commit`, for its columns.
        """
        return frames.to_pandas(self, kind)


class Graph(Table):
    """A result that can be drawn. Past `nodes`, or twice as many edges, the rest is folded away and counted."""

    __slots__ = ()

    def to_networkx(self) -> networkx.MultiDiGraph[str]:
        """Every node and edge, with the gaps in `.graph["gaps"]`. Needs the viz extra."""
        return exporting.to_networkx(self)

    def to_dot(self, *, nodes: int | None = None) -> str:
        """The graph for Graphviz, with the gaps as its caption."""
        return dot.to_dot(self, nodes)

    def to_mermaid(self, *, nodes: int | None = 100) -> str:
        """A Mermaid flowchart, with the gaps in a note. By default it stays within what Mermaid agrees to draw."""
        return mermaid.to_mermaid(self, nodes)

    def to_svg(self, *, nodes: int | None = 100) -> str:
        """A picture, with its legend and gaps. Needs the viz extra."""
        return svg.to_svg(self, nodes)
