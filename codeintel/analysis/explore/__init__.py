"""From a question in plain words to ranked places."""

from codeintel.analysis.explore.explorer import Explorer

__all__ = ["Explorer"]
