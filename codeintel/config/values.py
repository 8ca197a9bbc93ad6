"""Paths, text and secrets, as a config file gives them."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from codeintel.config import keychain
from codeintel.model.errors import ConfigError, Unavailable
from codeintel.model.text import decode

LARGEST = 2**20
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*|[a-z_]+")
"""A usual name. Other text in its place may be the secret itself, so no error repeats it."""
_STORES = '{ env = "NAME" }, { file = "PATH" } or { keychain = "NAME" }'


def path_in(config: Path, key: str, value: Any) -> Path:
    if not isinstance(value, str) or "\0" in value:
        raise ConfigError(f"{key} must be a path.")
    return config.parent / os.path.expanduser(value)


def text_in(config: Path, key: str, value: Any, *, is_secret: bool) -> str:
    return value if isinstance(value, str) and not is_secret else stored(config, key, value, is_secret=is_secret)()


def stored(config: Path, key: str, value: Any, *, is_secret: bool = True) -> Callable[[], str]:
    """A function that fetches some text from where `value` says that it is."""
    fetch: Callable[[], str]
    match list(value.items()) if isinstance(value, dict) else None:
        case [("env", str(variable))]:
            name = variable if _VARIABLE.fullmatch(variable) else "that env names (give its name, with no $)"
            fetch, place = lambda: os.environ.get(variable, ""), f"the variable {name}"
        case [("file", path)]:
            file = path_in(config, f"{key}.file", path)
            fetch, place = naming(f"{key}: ")(lambda: read(file)), str(file)
        case [("keychain", str(entry))]:
            place = f"the keychain's entry {entry} (keyring set {keychain.SERVICE} {entry})"
            fetch = partial(_from_keychain, key, entry)
        case _:
            rule = "is a secret, so it is not written here: give" if is_secret else "must be text,"
            raise ConfigError(f"{key} {rule} {_STORES}.")

    def fetched() -> str:
        if not (found := trimmed(key, fetch())):
            raise ConfigError(f"{key} comes from {place}, which is empty or not set.")
        return found

    return fetched


def read(file: Path, called: str | None = None) -> str:
    """A small file that the user named. An error calls it by its path, unless it is `called` something else."""
    try:
        with file.open("rb") as opened:
            data = opened.read(LARGEST + 1)
    except OSError as error:
        raise ConfigError(f"{called or file} cannot be read: {error.strerror}.") from error
    if len(data) > LARGEST:
        raise ConfigError(f"{called or file} is over {LARGEST >> 20} MiB.")
    return decode(data)


def trimmed(key: str, value: str) -> str:
    # A password may start or end with a space.
    return value.strip("\r\n" if key == "password" else None)


def _from_keychain(key: str, entry: str) -> str:
    try:
        return keychain.get(entry) or ""
    except Unavailable as error:
        raise ConfigError(f"{key} comes from the keychain. {error} Use env or file.") from error.__cause__


@contextmanager
def naming(place: str) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        raise ConfigError(f"{place}{error}") from error.__cause__
