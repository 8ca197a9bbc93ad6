"""From a description of a source to a client."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Literal

from codeintel.backends import SERVERS, server_class
from codeintel.backends.local import Local
from codeintel.backends.protocols import Backend
from codeintel.client import Client
from codeintel.llm import ModelStage
from codeintel.model.errors import ConfigError, Unsupported, suggest
lazy from codeintel.backends.several import FirstOf, Together
lazy from codeintel.config import Config, Described, Joined, Models, credentials_for

Source = str | os.PathLike[str] | Backend


def connect(
    *sources: Source,
    config: str | os.PathLike[str] | None = None,
    fallback: bool = False,
    models: Models | Literal[False] | None = None,
) -> Client:
    """A client for a folder, a server such as `opengrok+URL`, a name from the config file, or a backend object.

    Several are asked together; or, with `fallback`, in turn until one can answer. With no source, it is the config
    file's default, or else the current folder. No request is made yet.

    `models` are those that `explore` may send code to: by default the config file's, if it has any; with False, none.
    """
    return Client(_joined(sources, config, fallback), None if models is False else ModelStage(models, config))


def _joined(sources: tuple[Source, ...], config: str | os.PathLike[str] | None, fallback: bool) -> Backend:
    backends = [_backend(source, config) for source in sources or [None]]
    if len(backends) == 1:
        return backends[0]
    unnamed = {
        i: b for i, b in enumerate(backends) if isinstance(b, Local) and b is not sources[i] and b.name == "local"
    }
    folders = [local.folder for local in unnamed.values()]
    for index, local in unnamed.items() if len(unnamed) > 1 else ():
        name = _short_name(local.folder, folders)
        backends[index] = Local(local.folder, name=name, compile_commands=local.compile_commands, timeout=local.timeout)
    return (FirstOf if fallback else Together)(*backends)


def _short_name(folder: str, folders: Collection[str]) -> str:
    """As much of the end of its path as tells it from the others."""
    parts, others = Path(folder).parts, [Path(other).parts for other in folders if other != folder]
    size = next((n for n in range(1, len(parts)) if all(other[-n:] != parts[-n:] for other in others)), len(parts))
    return "-".join(part.strip("/\\") or "root" for part in parts[-size:])


def _backend(source: Source | None, config: str | os.PathLike[str] | None) -> Backend:
    if source is None or (isinstance(source, str) and not re.search(r"[/\\]|^[.~]*$", source)):
        return _named(source, config)
    if isinstance(source, str | os.PathLike):
        return _at(os.fspath(source))
    if not isinstance(source, Backend):
        raise ConfigError(f"A source is a folder, a URL, a name or a backend object, not a {type(source).__name__}.")
    return source


def _named(name: str | None, path: str | os.PathLike[str] | None) -> Backend:
    """A name in the config wins over a folder, so that no checkout can stand in for a source."""

    def build(described: Described | Joined) -> Backend:
        if not isinstance(described, Joined):
            return _at(described.place, described.name, described.settings)
        kind = FirstOf if described.fallback else Together
        return kind(*map(build, described.members), name=described.name, **described.settings)

    config = Config.load(path)
    name = name or config.default
    if name in config.names:
        return build(config.source(name))
    if name and not os.path.isdir(os.path.expanduser(name)):
        # What holds an @ may be a URL with a password and no scheme.
        shown = name.rpartition("@")[2]
        raise ConfigError(
            f"The source {shown!r} is not a folder, nor a name in {config.file}.{suggest(name, config.names)}"
        )
    return Local(name or ".")


def _at(place: str, name: str | None = None, settings: Mapping[str, Any] | None = None) -> Backend:
    # The rest of a URL may hold a password, so only its scheme is repeated.
    scheme = re.match(r"\s*([\w+]{2,}):/", place)
    if not scheme and re.match(r"[^/\\]*:[^/\\]*@", place) and not os.path.isdir(place):
        raise ConfigError("That source is no folder. A server's URL starts like opengrok+https://")
    if not scheme:
        return Local(place, name=name or "local", **(settings or {}))
    kind, plus, _ = scheme[1].lower().partition("+")
    if not plus:
        raise ConfigError(f"Say what kind of server that is, as in opengrok+{kind}://")
    if kind not in SERVERS:
        raise Unsupported(f"{kind} is no kind of server that we know: use {', '.join(SERVERS)}.")

    url, own = place.partition("+")[2], dict(settings or {})
    if not own.keys() & {"username", "password", "token"} and "authorization" not in map(
        str.lower, own.get("headers", ())
    ):
        own |= credentials_for(kind, url)
    backend: Backend = server_class(kind)(url, name=name, **own)
    return backend
