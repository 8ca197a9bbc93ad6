"""Saying things, and asking them. Ctrl-C and the end of input are left to the caller."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
lazy import getpass

import codeintel


def say(message: str = "") -> None:
    print(harmless(message), flush=True)


def harmless(message: str) -> str:
    """With its control characters spelled out, but for line ends."""
    return "\n".join(map(codeintel.Style(terminal=True).text, message.split("\n")))


def wants_color(when: str) -> bool:
    plain = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
    return when == "always" or (when == "auto" and sys.stdout.isatty() and not plain)


def show(states: Sequence[codeintel.Health], color: str) -> None:
    style = codeintel.Style(terminal=True, color=wants_color(color))
    print(codeintel.to_text(codeintel.Results(tuple(states)), style), end="", flush=True)


def ask[T](question: str, read: Callable[[str], T], default: str = "") -> T:
    """What `read` makes of the answer. If it raises a `ConfigError`, that is shown and the question is asked again."""
    with suppress(ImportError):
        import readline  # noqa: F401 - It gives `input` the arrow keys. Windows has them without it.
    while True:
        if answer := input(f"{question}{f' [{default}]' if default else ''}: ").strip() or default:
            try:
                return read(answer)
            except codeintel.ConfigError as error:
                say(f"  {error}")


def ask_secret(question: str) -> str:
    # With an echo_char, getpass would take the end of input for an empty answer.
    while not (answer := getpass.getpass(f"{question} (not shown): ")).strip():
        pass
    return answer


def confirm(question: str, *, default: bool) -> bool:
    def read(answer: str) -> bool:
        if answer.lower() not in ("y", "yes", "n", "no"):
            raise codeintel.ConfigError("Answer y or n.")
        return answer[0] in "yY"

    return ask(f"{question} (y/n)", read, "y" if default else "n")


def choose(question: str, options: Mapping[str, str], default: str = "", *, several: bool = False) -> list[str]:
    """The keys of the options that are picked, by number or by key."""
    keys = {str(number): key for number, key in enumerate(options, 1)}

    def read(answer: str) -> list[str]:
        picked = [keys.get(word, word) for word in answer.lower().replace(",", " ").split()]
        if not picked or set(picked) - options.keys() or (len(picked) > 1 and not several):
            raise codeintel.ConfigError(f"Answer with {'numbers' if several else 'a number'} from 1 to {len(keys)}.")
        return list(dict.fromkeys(picked))

    say(f"\n{question}")
    for number, key in keys.items():
        say(f"  {number}. {options[key]}")
    return ask("Numbers" if several else "Number", read, str([*options].index(default) + 1) if default else "")
