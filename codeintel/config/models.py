"""The models that `explore` may ask, and their budgets. docs/models.md describes each setting."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import attrs

from codeintel.config.values import naming, stored
from codeintel.model.errors import ConfigError, suggest
from codeintel.transport.address import Address

_URLS = {
    "anthropic": "https://api.anthropic.com",
    "gemini": "https://generativelanguage.googleapis.com",
    "openai": "https://api.openai.com/v1",
    "openai-compatible": "",
}


def _number(default: float, least: float, most: float = 1e9) -> Any:
    whole = isinstance(default, int)

    def check(_: object, field: attrs.Attribute[float], value: float) -> None:
        if type(value) not in (int, type(default)) or not least <= value <= most:
            bounds = f"from {least} to {most}" if most < 1e9 else f"{least} or more"
            raise ConfigError(f"{field.name} must be a {'whole ' * whole}number, {bounds}.")

    return attrs.field(default=default, validator=check, kw_only=True)


def _names(given: str | Sequence[str]) -> tuple[str, ...]:
    names = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not names or not all(isinstance(name, str) and name.strip() for name in names):
        raise ConfigError("models must be a model's name, or a list of them.")
    return tuple(name.strip() for name in names)


@attrs.frozen
class Provider:
    """A server of language models, and which of them to ask, in order."""

    kind: Literal["anthropic", "gemini", "openai", "openai-compatible"]
    models: tuple[str, ...] = attrs.field(converter=_names)
    key: str | Callable[[], str] | None = attrs.field(default=None, kw_only=True, repr=False)
    """The API key, or a function that fetches it. No variable is read unless you name it."""
    url: str | None = attrs.field(default=None, kw_only=True)
    """By default, the maker's own."""
    timeout: float = _number(30.0, 0.01)
    """Seconds for one request."""

    def __attrs_post_init__(self) -> None:
        if self.kind not in [*_URLS]:
            raise ConfigError(f"kind must be one of {', '.join(_URLS)}.{suggest(str(self.kind), _URLS)}")
        if self.url is None and not _URLS[self.kind]:
            raise ConfigError('url must be set, like "http://127.0.0.1:8080/v1".')
        if self.url is None and not self.key:
            raise ConfigError(f"key must be set, since {self.kind} needs one.")
        with naming("url: "):
            address = self.address
        if address.username or address.password:
            raise ConfigError("url holds a user or a password. Set key instead.")

    @property
    def address(self) -> Address:
        return Address.of(_URLS[self.kind] if self.url is None else str(self.url))

    def fetch_key(self) -> str | None:
        try:
            key = self.key() if callable(self.key) else self.key
        except ConfigError:
            raise
        except Exception as error:  # Its text may hold the key.
            raise ConfigError(f"key is a function that raised {type(error).__name__}.") from error
        if key is not None and not (isinstance(key, str) and re.fullmatch(r"\s*[!-~]+\s*", key)):
            raise ConfigError("key must be printable ASCII, with no space in it.")
        return key and key.strip()


def _providers(given: Provider | Sequence[Provider]) -> tuple[Provider, ...]:
    providers = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not providers or not all(isinstance(provider, Provider) for provider in providers):
        raise ConfigError("providers must be a Provider, or a list of them.")
    return providers


@attrs.frozen
class Models:
    """The providers that `explore` may send code to, in order, and what one question may cost."""

    providers: tuple[Provider, ...] = attrs.field(converter=_providers)
    check_below: float = _number(0.9, 0, 1)
    """If the best finding's confidence is lower, a model checks the candidates."""
    search_below: float = _number(0.3, 0, 1)
    """If it is lower than this too, a model may search."""
    turns: int = _number(8, 1)
    tokens: int = _number(60_000, 1)
    deadline: float = _number(120.0, 0.01)
    """Seconds for all that a model does about one question."""
    cooldown: float = _number(60.0, 0)
    """Seconds for which a model that failed is passed over."""


def models_in(config: Path, table: Any) -> Models | None:
    """What a config file's `[models]` says. An error's text goes on from the word `models`."""
    listed = table.get("providers", []) if isinstance(table, dict) else None
    if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
        raise ConfigError(" must be a table, with a [[models.providers]] for each provider.")
    providers = []
    for index, one in enumerate(listed):
        with naming(f".providers[{index}]."):
            key = stored(config, "key", one["key"]) if "key" in one else None
            kind = str(one.get("kind", "")).strip().lower()
            providers.append(Provider(**{"models": None, **_known(Provider, one), "kind": kind, "key": key}))
    with naming("."):
        settings = {**_known(Models, table), "providers": providers}
        return Models(**settings) if providers else None


def _known(kind: type[Provider | Models], table: Mapping[str, Any]) -> Mapping[str, Any]:
    for key in table.keys() - attrs.fields_dict(kind).keys():
        raise ConfigError(f"{key} is not a setting.{suggest(key, attrs.fields_dict(kind))}")
    return table
