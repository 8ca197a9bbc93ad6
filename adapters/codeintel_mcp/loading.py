"""Loading the MCP SDK, which is most of the time that a client waits for its list of tools."""

import gc
import sys
from importlib import import_module

_UNUSED = (
    *("httpx2", "starlette", "uvicorn", "mcp.client"),
    *("mcp.server.auth", "mcp.server.mcpserver", "mcp.server.streamable_http", "mcp.server.transport_security"),
)
"""What a server on standard input and output has no use for, by the start of its name."""


def load_for_stdio() -> None:
    """The SDK's imports of those parts become lazy, so each still loads if it is ever used."""
    sys.set_lazy_imports_filter(lambda importer, name, _: _is_sdk(importer) and name.startswith(_UNUSED))
    sys.set_lazy_imports("all")
    gc.disable()
    try:
        import_module("mcp.server")
    finally:
        sys.set_lazy_imports("normal")
        sys.set_lazy_imports_filter(None)
        # What is loaded stays, so no collection need look at it, now or on the way out.
        gc.freeze()
        gc.enable()


def _is_sdk(module: str | None) -> bool:
    return (module or "").partition(".")[0] == "mcp"
