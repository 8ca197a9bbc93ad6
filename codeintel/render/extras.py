"""The packages that only the viz extra brings."""

from importlib.util import find_spec

from codeintel.model.errors import ConfigError

INSTALL = "In a checkout of codeintel: pip install '.[viz]'"


def has(package: str) -> bool:
    return find_spec(package) is not None


def require(package: str) -> None:
    if not has(package):
        raise ConfigError(f"This needs the viz extra. {INSTALL}")
