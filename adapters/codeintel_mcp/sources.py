"""Where the sources are, and so what a caller can read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import codeintel


def places(code: codeintel.Client) -> set[str]:
    """Their real folders and their URLs."""
    return {leaf.folder if isinstance(leaf, codeintel.Local) else leaf.url for leaf in _leaves(code.backend)}


def keep_out(code: codeintel.Client, private: Mapping[str, Path | None]) -> None:
    """Refuses a private path that `read` or `search` would give to every caller. Each is keyed by what it is."""
    folders = [leaf.folder for leaf in _leaves(code.backend) if isinstance(leaf, codeintel.Local)]
    for what, path in private.items():
        for folder in folders:
            if path and path.resolve().is_relative_to(folder):
                raise codeintel.ConfigError(
                    f"Every caller could read {what}, since {path} is inside the source {folder}. Keep them apart."
                )


def _leaves(source: Any) -> list[Any]:
    if isinstance(source, codeintel.Together | codeintel.FirstOf):
        return [leaf for member in source.members for leaf in _leaves(member)]
    return [source]
