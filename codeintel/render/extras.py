"""The packages that only an extra brings."""

from importlib.util import find_spec

from codeintel.model.errors import ConfigError


def how_to_install(extra: str) -> str:
    return f"In a checkout of codeintel: pip install '.[{extra}]'"


def has(package: str) -> bool:
    return find_spec(package) is not None


def require(package: str) -> None:
    if not has(package):
        raise ConfigError(f"This needs the viz extra. {how_to_install('viz')}")
