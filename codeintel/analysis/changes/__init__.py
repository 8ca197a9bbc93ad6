"""What changed, why a definition is as it is, and who is affected."""

from codeintel.analysis.changes.impact import impact
from codeintel.analysis.changes.recent import what_changed
from codeintel.analysis.changes.story import symbol_history

__all__ = ["impact", "symbol_history", "what_changed"]
