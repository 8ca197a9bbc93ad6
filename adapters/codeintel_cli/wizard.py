"""The questions of `codeintel setup`. They change nothing, so leaving at any of them is safe."""

import asyncio
import os
import re
from typing import Any

import codeintel
from codeintel_cli.agents import AGENTS
from codeintel_cli.plan import SERVERS, Plan, absolute, in_variable, name_for, table_for
from codeintel_cli.terminal import ask, ask_secret, choose, confirm, say, show


def interview(config: codeintel.ConfigFile, color: str) -> tuple[Plan, list[str]]:
    """The source to save, and the clients to tell of it."""
    say(f"This adds a source of code to {config.path}.\nNothing changes until the last answer; Ctrl-C leaves.\n")
    plan = Plan("", _place())
    _sign_in(plan)
    while not _works(config, plan, color) and _mend(plan):
        pass
    say()
    _name(config, plan)
    if config.default != plan.name:
        now = config.default or "the current folder"
        plan.default = confirm(f"Use it when no source is given, in place of {now}?", default=False)
    options = {key: agent.title + " (installed)" * bool(agent.path) for key, agent in AGENTS.items()}
    agents = choose("Which agents should be able to use it?", options | {"none": "None"}, "none", several=True)
    return plan, [agent for agent in agents if agent != "none"]


def store_elsewhere(plan: Plan) -> None:
    """Where there is no keychain, the user keeps the secret and we note where."""

    def read(answer: str) -> dict[str, str]:
        if plan.secret.strip() in (answer, answer.strip("'\"")):
            raise codeintel.ConfigError(f"That is the {plan.secret_key} itself. Say where you will keep it.")
        return {"file": absolute(answer)} if re.match(r"[~./\\]|\w:", answer) else in_variable(answer)

    say(f"A {plan.secret_key} is never written in the config file, so keep it in a variable or a file of your own.")
    usual = re.sub(r"^(?=\d)|\W", "_", f"{plan.name}_{plan.secret_key}").upper()
    plan.table[plan.secret_key], plan.secret = ask("The variable's name, or the file's path", read, usual), ""


def _place(before: str = "") -> dict[str, Any]:
    def read(place: str) -> dict[str, Any]:
        place = place.strip("'\"")
        if os.path.isdir(absolute(place)) or re.match(r"\w+\+", place):
            return table_for(place)
        if not re.match(r"(?i)https?://", place):
            raise codeintel.ConfigError("There is no such folder. A URL starts with https:// or http://.")
        if _server(place) == _server(before):
            return table_for(f"{before.partition('+')[0]}+{place}")
        guess = next((kind for kind in SERVERS if kind.removeprefix("open") in place.lower()), "")
        return table_for(f"{choose('What kind of server is it?', SERVERS, guess)[0]}+{place}")

    return ask("A folder, or the URL of a server's home page", read, before)


def _server(url: str) -> str:
    """Its scheme, host and port."""
    found = re.search(r"https?://[^/]*", url.lower())
    return found[0] if found else ""


def _sign_in(plan: Plan) -> None:
    plan.secret = ""
    plan.table.pop("username", None)
    if "url" not in plan.table:
        return
    ways = {"none": "No sign-in", "token": "A token", "password": "A user name and password"}
    [way] = choose("How do you sign in?", ways, "token" if plan.table["url"].startswith("sourcegraph") else "none")
    if way == "password":
        plan.table["username"] = ask("User name", str)
        plan.secret = ask_secret("Password")
    elif way == "token":
        plan.secret = ask_secret("Token").strip()


def _works(config: codeintel.ConfigFile, plan: Plan, color: str) -> bool:
    say("\nTrying it...")
    state = asyncio.run(config.attempt(name_for(plan.table), plan.table, plan.secret))
    show([state], color)
    return state.ok


def _mend(plan: Plan) -> bool:
    """False to go on with the source as it is."""
    url = plan.table.get("url", "")
    options = {"again": "Try again", "place": f"Change the {'URL' if url else 'folder'}"}
    options |= {"sign-in": "Sign in another way"} if url else {}
    options |= {"ca": "Trust a private certificate authority"} if "+https:" in url else {}
    match choose("What now?", options | {"save": "Save it as it is", "leave": "Leave"}, "again"):
        case ["place"]:
            table = _place(url)
            if url and _server(table.get("url", "")) == _server(url):
                plan.table |= table
            else:
                plan.table = table
                _sign_in(plan)  # Afresh, since a secret is for one server.
        case ["sign-in"]:
            _sign_in(plan)
        case ["ca"]:
            plan.table["ca"] = ask("Its PEM file", absolute)
        case ["save"]:
            return False
        case ["leave"]:
            raise EOFError
    return True


def _name(config: codeintel.ConfigFile, plan: Plan) -> None:
    def read(name: str) -> str:
        config.check_name(name)
        plan.replace = name in config.names
        if plan.replace and not confirm(f"There is a source named {name}. Replace all its settings?", default=False):
            raise codeintel.ConfigError("Then give another name.")
        return name

    usual, taken = name_for(plan.table), config.names
    free = next(name for name in [usual, *(f"{usual}-{n}" for n in range(2, len(taken) + 2))] if name not in taken)
    plan.name = ask("A name for it", read, free)
