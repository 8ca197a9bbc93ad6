"""Our entries in the system's keychain."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

lazy import keyring

from codeintel.model.errors import Unavailable

SERVICE = "codeintel"


def get(entry: str) -> str | None:
    with _asking():
        return keyring.get_password(SERVICE, entry)


@contextmanager
def holding(entry: str, secret: str) -> Iterator[None]:
    """The secret stays only if the block succeeds."""
    before = get(entry)
    with _asking():
        keyring.set_password(SERVICE, entry, secret)
    # A keychain that has been turned off takes anything, and keeps nothing.
    if get(entry) != secret:
        raise Unavailable("The keychain is turned off here.")
    try:
        yield
    except BaseException:
        with suppress(Exception):
            if before is None:
                keyring.delete_password(SERVICE, entry)
            else:
                keyring.set_password(SERVICE, entry, before)
        raise


@contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each kind of keychain lets its own library's errors through.
        raise Unavailable(f"The keychain is missing or locked here ({type(error).__name__}).") from error
