"""From a question in plain words to ranked places."""

from codeintel.analysis.explore.steps import explore

__all__ = ["explore"]
