"""What `codeintel setup` is to do, whether it came from flags or from questions."""

import os
import re
from pathlib import Path
from typing import Any

import attrs

import codeintel

SERVERS = {"opengrok": "OpenGrok", "sourcegraph": "Sourcegraph", "zoekt": "Zoekt"}


@attrs.define
class Plan:
    name: str
    table: dict[str, Any]
    """As the config file will have it."""
    secret: str = attrs.field(default="", repr=False)
    """For the keychain."""
    default: bool = False
    replace: bool = False

    @property
    def secret_key(self) -> str:
        return "password" if "username" in self.table else "token"

    @property
    def store(self) -> dict[str, str]:
        """Where the secret is, unless that is the keychain."""
        return dict(self.table.get(self.secret_key, {}))


def table_for(place: str) -> dict[str, Any]:
    """Of a folder, or of a server's URL with its kind."""
    if os.path.isdir(folder := absolute(place)):
        return {"folder": folder}
    if not re.match(rf"(?i)({'|'.join(SERVERS)})\+https?://", place):
        if re.match(r"(?i)https?://", place):
            raise codeintel.ConfigError(f"Say what kind of server that is: {', '.join(f'{k}+URL' for k in SERVERS)}.")
        raise codeintel.ConfigError("That is no folder, nor a URL like opengrok+https://grok.example.com/source.")
    if "@" in place:
        raise codeintel.ConfigError("Leave the user name and the password out of the URL; they are given apart.")
    return {"url": place}


def name_for(table: dict[str, Any]) -> str:
    """The folder's own name, or the first part of the server's."""
    if "folder" in table:
        name = Path(table["folder"]).name
    else:
        kind, _, url = table["url"].partition("+")
        host = re.match(r"https?://([a-z][\w-]*)\.", url.lower())
        name = host[1] if host else kind.lower()
    return re.sub(r"(?a)[^\w-]+", "-", name).strip("-")[:40] or "code"


def in_variable(name: str) -> dict[str, str]:
    # A secret that was typed here by mistake must not be saved, or shown again.
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name) and name not in os.environ:
        raise codeintel.ConfigError("Give the name of a variable, such as WORK_TOKEN, and not the secret itself.")
    return {"env": name}


def absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
