"""`codeintel setup`: try a source, save it, and tell agents of it."""

import argparse
import asyncio
import os
import shlex
import sys
from importlib.util import find_spec

import codeintel
from codeintel_cli import wizard
from codeintel_cli.agents import AGENTS, Server, register
from codeintel_cli.plan import Plan, absolute, in_variable, name_for, table_for
from codeintel_cli.terminal import say, show

DONE, SAVED_ONLY, FAILED, INTERRUPTED = 0, 1, 2, 130
_SECRETS = [f"{key}_{store}" for key in ("token", "password") for store in ("env", "file", "stdin")]
_SAVING = ["name", "username", *_SECRETS, "ca", "default", "replace", "no_check"]


def run(given: argparse.Namespace) -> int:
    config = codeintel.ConfigFile(given.config)
    places = [*given.source, *filter(None, [given.place])]
    has_settings = any(getattr(given, flag) for flag in _SAVING)
    if len(places) > 1:
        raise codeintel.ConfigError("Set up one source at a time.")
    if not places:
        if has_settings or given.client or not sys.stdin.isatty():
            raise codeintel.ConfigError(
                "Give a SOURCE to save; or, to be asked, run codeintel setup alone in a terminal."
            )
        config.check_writable()
        return _by_questions(config, given)
    if places[0] in config.names and given.client and not has_settings:
        return _tell(given.client, Server.of(places[0], config))
    plan = _from_flags(places[0], given)
    config.check_name(plan.name)
    config.check_writable()
    if plan.name in config.names and not plan.replace:
        raise codeintel.ConfigError(f"{config.path} has a source named {plan.name}. Give another --name, or --replace.")
    if not given.no_check:
        state = asyncio.run(config.attempt(plan.name, plan.table, plan.secret))
        show([state], given.color)
        if not state.ok:
            raise codeintel.Unavailable("Nothing was saved. --no-check saves a source without trying it.")
    try:
        _save(config, plan)
    except codeintel.Unavailable as error:
        flag = f"--{plan.secret_key}"
        raise codeintel.Unavailable(f"{error} Nothing was saved. Use {flag}-env or {flag}-file.") from error
    return _finish(config, plan, given.client, given)


def _by_questions(config: codeintel.ConfigFile, given: argparse.Namespace) -> int:
    try:
        plan, agents = wizard.interview(config, given.color)
        say()
        try:
            _save(config, plan)
        except codeintel.Unavailable as error:
            say(str(error))
            wizard.store_elsewhere(plan)
            _save(config, plan)
    except (EOFError, KeyboardInterrupt) as error:
        say("\nNothing was changed.")
        return FAILED if isinstance(error, EOFError) else INTERRUPTED
    return _finish(config, plan, agents, given)


def _from_flags(place: str, given: argparse.Namespace) -> Plan:
    table = table_for(place)
    table |= {"username": given.username} if given.username else {}
    plan = Plan(given.name or name_for(table), table, default=given.default, replace=given.replace)
    for flag in filter(lambda flag: getattr(given, flag), _SECRETS):
        key, _, store = flag.partition("_")
        if key != plan.secret_key:
            raise codeintel.ConfigError("A password goes with --username, and a token without.")
        if store == "stdin":
            plan.secret = _piped(key)
        else:
            table[key] = (
                in_variable(getattr(given, flag)) if store == "env" else {"file": absolute(getattr(given, flag))}
            )
    table |= {"ca": absolute(given.ca)} if given.ca else {}
    return plan


def _piped(key: str) -> str:
    if sys.stdin.isatty():
        raise codeintel.ConfigError(
            f"Pipe the {key} in, since it would show as you typed it; or run codeintel setup alone."
        )
    # A password may start or end with a space.
    secret = (
        sys.stdin.buffer.read(2**20).decode("utf-8-sig", "surrogateescape").strip("\r\n" if key == "password" else None)
    )
    if not secret:
        raise codeintel.ConfigError(f"There is no {key} on standard input.")
    return secret


def _save(config: codeintel.ConfigFile, plan: Plan) -> None:
    config.save(plan.name, plan.table, plan.secret, default=plan.default, replace=plan.replace)


def _finish(config: codeintel.ConfigFile, plan: Plan, agents: list[str], given: argparse.Namespace) -> int:
    key, variable, file = plan.secret_key, plan.store.get("env"), plan.store.get("file")
    say(f"Saved {plan.name} in {config.path}" + f", and its {key} in the keychain" * bool(plan.secret) + ".")
    if variable and not os.environ.get(variable):
        say(f"Set {variable} to the {key}, wherever codeintel or your agent starts.")
    if file and not os.path.exists(file):
        say(f"Put the {key} in {file}, and let only yourself read it.")
    status = _tell(agents, Server.of(plan.name, config))
    flags = ["--config", str(config.path)] * bool(given.config) + ["-s", plan.name] * (config.default != plan.name)
    say(f"\nTry: {shlex.join(['codeintel', *flags, 'repos'])}")
    return status


def _tell(agents: list[str], server: Server) -> int:
    told = [register(AGENTS[agent], server) for agent in dict.fromkeys(agents)]
    if told and find_spec("mcp") is None:
        say("The server needs the mcp extra. In a checkout of codeintel: pip install '.[mcp]'")
    return DONE if all(told) else SAVED_ONLY
