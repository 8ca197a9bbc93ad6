"""`codeintel status`: is the config file in order, and every source in it?"""

import argparse
import asyncio
import json

import codeintel
from codeintel_cli.terminal import say, show

WELL, AILING, BROKEN = 0, 1, 2


def run(given: argparse.Namespace) -> int:
    try:
        config = codeintel.ConfigFile(given.config)
        if given.config and not config.path.exists():
            raise codeintel.ConfigError(f"There is no file {config.path}.")
    except codeintel.ConfigError as error:
        if not given.json:
            raise
        print(json.dumps({"ok": False, "file": None, "problem": str(error), "default": None, "sources": []}))
        return BROKEN
    file = str(config.path) if config.path.exists() else None
    if not given.json:
        say(f"Config file: {config.path}" + " (not there yet; codeintel setup makes it)" * (not file))
        say(f"Default source: {config.default or 'the current folder'}\n")
    states = asyncio.run(config.check(*given.source, *given.names, seconds=given.timeout))
    ailing = [state.origin for state in states if not state.ok]
    if given.json:
        report = {"ok": not ailing, "file": file, "problem": None, "default": config.default}
        print(json.dumps(report | {"sources": [json.loads(codeintel.to_json(state)) for state in states]}))
    else:
        show(states, given.color)
        if ailing and len(states) > 1:
            say(f"\nNot ok: {', '.join(ailing)}")
    return AILING if ailing else WELL
