"""Who asked what, as JSON lines. docs/audit.md is the contract."""

import asyncio
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import attrs

import codeintel
from codeintel_mcp import replies
from codeintel_mcp.callers import CALLER

VERSION = 1
_PLACES = ("source", "repo", "rev", "path", "scope_hint", "defined_in")
"""The only arguments whose values are kept. Any other may be a secret: people search for their leaked keys."""
_LONGEST = 500


@attrs.frozen
class Audit:
    file: Path | None = None
    """With none, nothing is written."""

    def write(self, event: str, **facts: object) -> None:
        if self.file is None:
            return
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        line = json.dumps({"version": VERSION, "time": now, "event": event} | facts)
        try:
            # Opened for each line, so that the file can be rotated; appended in one write, so that it can be shared.
            with open(self.file, "ab", buffering=0, opener=partial(os.open, mode=0o600)) as log:
                log.write(f"{line}\n".encode())
        except OSError as error:
            raise codeintel.ConfigError(f"The audit log {self.file} cannot be written: {error.strerror}.") from error

    @contextmanager
    def call(self, tool: str, event: str = "call") -> Iterator[dict[str, Any]]:
        """Gives a place for the call's options. If its line cannot be written, the call fails."""
        options: dict[str, Any] = {}
        started, outcome = time.monotonic(), "ok"
        try:
            yield options
        except BaseException as error:
            outcome = "cancelled" if isinstance(error, asyncio.CancelledError) else replies.kind(error)
            raise
        finally:
            # What was not found may be anything that was pasted in the wrong place.
            places = {name: _place(options[name]) for name in _PLACES if options.get(name) and outcome == "ok"}
            seconds = round(time.monotonic() - started, 3)
            facts = {"arguments": sorted(options), "places": places, "outcome": outcome, "seconds": seconds}
            self.write(event, caller=CALLER.get(), tool=tool, **facts)


def _place(value: object) -> str:
    if isinstance(value, codeintel.Located):
        value = f"{value.repo}/{value.path}"
    return str(value.id if isinstance(value, codeintel.Commit) else value)[:_LONGEST]
