"""The `code` toolset: a model's script asks many questions, and only its result comes back."""

from codeintel_mcp.scripts.sandbox import tools

__all__ = ["tools"]
