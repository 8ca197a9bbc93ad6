"""The user's config file, and the variables that define sources. docs/sources.md is the format.

No file in a checkout is ever read as config: it could send a secret to any host.
"""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import attrs
from platformdirs import user_config_path

from codeintel.backends import SERVERS
from codeintel.config.values import naming, path_in, read, text_in, trimmed
from codeintel.model.errors import ConfigError, suggest
from codeintel.transport.address import Address
from codeintel.transport.settings import FILES, checked
lazy from codeintel.config.models import Models, models_in

_PARTS = ("default", "sources", "models")
_OF_A_FOLDER = ("compile_commands", "timeout")
_DEEPEST = 4
_SECRETS = ("password", "token")
_SECRET_HEADERS = r"(?i)auth|cookie|key|pass|secret|session|token"
_JOINS = ("together", "first_of")
_URL_VARIABLES = {"opengrok": "OPENGROK_BASE_URL", "sourcegraph": "SRC_ENDPOINT"}
"""Each defines the source that is named for its kind."""
_KINDS_VARIABLES = {
    "opengrok": [f"OPENGROK_{key}" for key in ("BASE_URL", "USERNAME", "PASSWORD", "PASSWORD_FILE", "TOKEN")],
    "sourcegraph": ["SRC_ENDPOINT", "SRC_ACCESS_TOKEN"],
}


@attrs.frozen
class Described:
    """A source as `connect` takes it, with what the config adds."""

    place: str = attrs.field(repr=False)
    name: str | None = None
    settings: Mapping[str, Any] = attrs.field(factory=dict, repr=False)


@attrs.frozen
class Joined:
    name: str
    members: Sequence[Described | Joined]
    fallback: bool
    settings: Mapping[str, Any]


@attrs.frozen
class Config:
    file: Path
    default: str | None
    _sources: Mapping[str, Any] = attrs.field(repr=False)
    _models: Any = attrs.field(factory=dict, repr=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None) -> Self:
        """A file that is named must exist; the user's own need not."""
        named = named_file(path)
        file = named or own_file()
        if not named and not (file.is_absolute() and file.exists()):
            return cls(file, None, {})
        with naming(f"In {file}: "):
            try:
                data = tomllib.loads(read(file))
            except (tomllib.TOMLDecodeError, RecursionError) as error:
                raise ConfigError(f"this is not TOML: {error}.") from None
            for key in data.keys() - _PARTS:
                raise ConfigError(f"{key} is not a setting.{suggest(key, _PARTS)}")
            config = cls(file.absolute(), data.get("default"), data.get("sources", {}), data.get("models", {}))
            if not isinstance(config._sources, dict):
                raise ConfigError("sources must be a table, as in [sources.work].")
            if config.default is not None and config.default not in config.names:
                raise ConfigError(f"default names no source.{suggest(str(config.default), config.names)}")
        return config

    @property
    def names(self) -> list[str]:
        return [*self._sources, *(kind for kind, variable in _URL_VARIABLES.items() if os.environ.get(variable))]

    def source(self, name: str, within: Sequence[str] = ()) -> Described | Joined:
        """Secrets are fetched now, and only this source's."""
        if _base(name):
            return Described(f"{name}+{os.environ[_URL_VARIABLES[name]].strip()}", name)
        table = self._sources[name]
        with naming(f"In {self.file}: sources.{name}"):
            if not isinstance(table, dict) or len(table.keys() & {"url", "folder", *_JOINS}) != 1:
                raise ConfigError(" must be a table with one of url, folder, together and first_of.")
            with naming("."):
                if not table.keys() & _JOINS:
                    return self._folder(name, table) if "folder" in table else self._server(name, table)
                names = self._members(table, [*within, name])
        members = [self.source(member, [*within, name]) for member in names]
        return Joined(name, members, "first_of" in table, {key: table[key] for key in table.keys() - _JOINS})

    def variables(self, name: str) -> list[str]:
        """Those that a source reads, or any that it joins."""
        names, found = [name], []
        for each in names:
            table = self._sources.get(each)
            if _base(each):
                found += [variable for variable in _KINDS_VARIABLES[each] if os.environ.get(variable)]
            elif isinstance(table, dict):
                found += _variables_in(table)
                joined = (table[key] for key in _JOINS if isinstance(table.get(key), list))
                names += [str(member) for members in joined for member in members if str(member) not in names]
        return list(dict.fromkeys(found))

    def models(self) -> Models | None:
        """None if no provider is named. A key is fetched only when its provider is asked."""
        with naming(f"In {self.file}: models"):
            return models_in(self.file, self._models)

    def _members(self, table: dict[str, Any], within: Sequence[str]) -> list[str]:
        [key] = table.keys() & _JOINS
        for other in table.keys() - {key, "patience"}:
            raise ConfigError(f"{other} is not a setting of {key}.{suggest(other, ['patience'])}")
        if type(patience := table.get("patience", 1)) not in (int, float) or not patience > 0:
            raise ConfigError("patience must be a number of seconds over 0.")
        names: list[str] = table[key]
        if not (isinstance(names, list) and names and all(isinstance(name, str) for name in names)):
            raise ConfigError(f"{key} must be a list of other sources' names.")
        for name in names:
            if name not in self.names:
                raise ConfigError(f"{key} has {name!r}, which is no source.{suggest(name, self.names)}")
            if name in within or len(within) > _DEEPEST:
                raise ConfigError(f"{key} has {name!r}, which holds it or is over {_DEEPEST} levels down.")
        return names

    def _folder(self, name: str, table: dict[str, Any]) -> Described:
        for key in table.keys() - {"folder", *_OF_A_FOLDER}:
            raise ConfigError(f"{key} is not a setting of a folder.{suggest(key, _OF_A_FOLDER)}")
        folder = path_in(self.file, "folder", table["folder"])
        if not folder.is_dir():
            raise ConfigError(f"folder {folder} is not a folder.")
        settings = {key: table[key] for key in table.keys() - {"folder"}}
        checked({"timeout": settings.get("timeout")})
        if "compile_commands" in settings:
            settings["compile_commands"] = path_in(self.file, "compile_commands", settings["compile_commands"])
        return Described(str(folder), name, settings)

    def _server(self, name: str, table: dict[str, Any]) -> Described:
        url, settings = table["url"], {key: value for key, value in table.items() if key != "url"}
        kind = re.match(rf"(?i)\s*({'|'.join(SERVERS)})\+(?=https?://)", url) if isinstance(url, str) else None
        if not kind:
            raise ConfigError('url must be like "opengrok+https://grok.example.com/source".')
        with naming("url: "):
            has_password = Address.of(url[kind.end() :]).password
        if has_password:
            raise ConfigError("url holds a password. Set username and password instead.")
        for key, value in settings.items():
            if key in FILES:
                settings[key] = path_in(self.file, key, value)
            elif key in (*_SECRETS, "username", "proxy"):
                settings[key] = text_in(
                    self.file, key, value, is_secret=key in _SECRETS or (key == "proxy" and "@" in str(value))
                )
            elif key == "headers" and isinstance(value, dict):
                settings[key] = {
                    header: text_in(
                        self.file, f"headers.{header}", text, is_secret=bool(re.search(_SECRET_HEADERS, header))
                    )
                    for header, text in value.items()
                }
            elif key == "client":
                raise ConfigError("client can be set only in Python.")
        checked(settings)
        return Described(url.strip(), name, settings)


def named_file(path: str | os.PathLike[str] | None) -> Path | None:
    named = path or os.environ.get("CODEINTEL_CONFIG")
    return Path(os.path.expanduser(named)) if named else None


def own_file() -> Path:
    """It is relative if there is no home folder, and must not be read then."""
    return user_config_path("codeintel", appauthor=False) / "config.toml"


def _variables_in(table: dict[str, Any]) -> list[str]:
    inner = (variable for value in table.values() if isinstance(value, dict) for variable in _variables_in(value))
    return [table["env"]] if isinstance(table.get("env"), str) else list(inner)


def _base(kind: str) -> Address | None:
    variable = _URL_VARIABLES.get(kind, "")
    with naming(f"In {variable}: "):
        return Address.of(url) if (url := os.environ.get(variable)) else None


def credentials_for(kind: str, url: str) -> dict[str, str]:
    """What a kind's variables hold, if a URL has the origin and the user that they were set for."""
    base, asked = _base(kind), Address.of(url)
    if not base or base.origin != asked.origin or asked.password:
        return {}
    if kind == "opengrok":
        return _for_opengrok(base, asked)
    found = {"token": token.strip()} if (token := os.environ.get("SRC_ACCESS_TOKEN", "")).strip() else {}
    with naming("In SRC_ACCESS_TOKEN: "):
        checked(found)
    return found


def _for_opengrok(base: Address, asked: Address) -> dict[str, str]:
    variables = os.environ
    found = {key: value for key in ("username", *_SECRETS) if (value := variables.get(f"OPENGROK_{key.upper()}"))}
    if base.username and not base.password and "token" not in found:
        found.setdefault("username", base.username)
    if asked.username and asked.username != found.get("username"):
        return {}
    if "password" not in found and (file := variables.get("OPENGROK_PASSWORD_FILE")):
        with naming("In OPENGROK_PASSWORD_FILE: "):
            found["password"] = read(Path(os.path.expanduser(file)))
    found = {key: trimmed(key, value) for key, value in found.items()}
    with naming("In the OPENGROK_ variables: "):
        checked(found)
    return found
