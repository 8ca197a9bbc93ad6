"""The config file, for a program that checks or adds to it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from codeintel.backends import server_class
from codeintel.client import Client
from codeintel.config import Config, Described, keychain, values
from codeintel.config.file import named_file, own_file
from codeintel.configuring import checking, storing
from codeintel.model.errors import ConfigError
from codeintel.model.reports import Health
from codeintel.model.results import Results
from codeintel.sources import connect
from codeintel.transport.address import Address
lazy from codeintel.configuring.editing import with_source


class ConfigFile:
    """The file that `connect` would read, or the one at `path`. It need not exist yet; a broken one raises.

    A source's `table` is what the file holds for it, with absolute paths. A `secret` is its password if it has a
    username, and otherwise its token.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = named.absolute() if (named := named_file(path)) else own_file()
        if not self.path.is_absolute():
            raise ConfigError("There is no home folder to keep a config file in. Set CODEINTEL_CONFIG.")
        self._load()

    @property
    def names(self) -> list[str]:
        """Of the file's sources, and of those that variables define."""
        return self._load().names

    @property
    def default(self) -> str | None:
        return self._load().default

    def variables(self, name: str) -> list[str]:
        """The environment variables that a source reads, which a program that starts us must pass on."""
        return self._load().variables(name)

    async def check(self, *sources: str, seconds: float = 20) -> Results[Health]:
        """The state of these sources or else of all, asked at once. With none at all, that of the current folder.

        Among all, a `[models]` part that is described wrongly counts as one more.
        """
        path = self._readable
        names = list(dict.fromkeys(sources or self.names or ["."]))
        states = await checking.check(names, lambda name: connect(name, config=path), seconds)
        try:
            if not sources:
                self._load().models()
        except ConfigError as error:
            states.append(Health("[models]", "unknown", False, 0, {}, (str(error),)))
        return Results.whole(states)

    async def attempt(self, name: str, table: Mapping[str, Any], secret: str = "", *, seconds: float = 20) -> Health:
        """The state that a source would have if it were saved. Nothing is changed."""
        [health] = await checking.check([name], lambda name: _client(name, table, secret), seconds)
        return health

    def check_name(self, name: str) -> None:
        """Raise unless a source can be saved under this name."""
        if not re.fullmatch(r"(?a)\w[\w-]{0,39}", name):
            raise ConfigError("A source's name is up to 40 ASCII letters, digits, _ and -, and does not start with -.")
        if name in Config.load(os.devnull).names:
            raise ConfigError(f"A variable defines the source {name}, and would hide this one. Choose another name.")

    def check_writable(self) -> None:
        """Raise unless the file can be made or changed."""
        storing.check_writable(self.path)

    @staticmethod
    def read_secrets(file: str | os.PathLike[str], called: str) -> str:
        """The text of a file of secrets, read as the config's own are.

        An error says what it is `called` and not its path, since a secret may have been typed in the path's place.
        """
        return values.read(Path(file), called)

    def save(
        self, name: str, table: Mapping[str, Any], secret: str = "", *, default: bool = False, replace: bool = False
    ) -> None:
        """Add a server or a folder, and put its secret in the keychain; `Unavailable` says that there is none.

        The rest of the file stays as it is. If anything fails, so do the file and the keychain.
        """

        def change(data: bytes) -> bytes:
            if name in self.names and not replace:
                raise ConfigError(f"{self.path} already has a source named {name}.")
            return with_source(data, name, saved, default=default)

        self.check_name(name)
        self.check_writable()
        # A secret that the table points to may not be there yet.
        plain = {key: value for key, value in table.items() if not (key in ("token", "password") and _is_store(value))}
        _client(name, plain, secret)
        saved, entry = dict(table), ""
        if secret:
            # With the server in its name, a namesake in another file never gets this secret.
            entry = f"{name}@{Address.of(table['url'].partition('+')[2]).url.partition('://')[2].partition('/')[0]}"
            saved[_secret_key(table)] = {"keychain": entry}
        change(self._readable.read_bytes())  # So that a refusal comes before the keychain is touched.
        with keychain.holding(entry, secret) if secret else nullcontext():
            storing.rewrite(self.path, change)

    @property
    def _readable(self) -> Path:
        return self.path if os.path.exists(self.path) else Path(os.devnull)

    def _load(self) -> Config:
        return Config.load(self._readable)


def _secret_key(table: Mapping[str, Any]) -> str:
    return "password" if "username" in table else "token"


def _is_store(value: object) -> bool:
    return isinstance(value, Mapping) and value.keys() in ({"env"}, {"file"}, {"keychain"})


def _client(name: str, table: Mapping[str, Any], secret: str) -> Client:
    with _alone(name, table) as draft:
        if not secret:
            return connect(name, config=draft)
        source = Config.load(draft).source(name)
    if not isinstance(source, Described) or "url" not in table:
        raise ConfigError("Only a server has a secret.")
    kind, _, url = source.place.partition("+")
    return connect(server_class(kind.lower())(url, name=name, **{**source.settings, _secret_key(table): secret}))


@contextmanager
def _alone(name: str, table: Mapping[str, Any]) -> Iterator[Path]:
    """A config file with only this source, so that it is judged by the very rules that will read it."""
    with TemporaryDirectory() as folder:
        draft = Path(folder, "config.toml")
        draft.write_bytes(with_source(b"", name, table))
        try:
            yield draft
        except ConfigError as error:
            raise ConfigError(str(error).removeprefix(f"In {draft}: ").removeprefix(f"sources.{name}.")) from None
