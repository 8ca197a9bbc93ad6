"""The `codeintel` command."""

import gc
from typing import NoReturn

lazy from codeintel_cli.run import run_and_exit

__all__ = ["main"]


def main() -> NoReturn:
    # A command makes many small values and few cycles, and is soon over. So does loading the library, which comes next.
    gc.set_threshold(100_000)
    run_and_exit()
