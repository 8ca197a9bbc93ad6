"""Changing a file, and the keychain, in full or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy import keyring

from codeintel.model.errors import ConfigError, Unavailable

_SERVICE = "codeintel"


def rewrite(path: Path, change: Callable[[bytes], bytes]) -> None:
    """The new file is also the lock, as in git, so that two writers cannot lose each other's change."""
    file = path.resolve()
    draft = file.with_name(f"{file.name}.lock")
    try:
        if file.exists() and not (file.is_file() and os.access(file, os.W_OK)):
            raise ConfigError(f"{path} is read-only.")
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(0o600, exist_ok=False)
        except FileExistsError:
            raise ConfigError(f"Another process is changing {path}. If none is, delete {draft}.") from None
        try:
            _write(draft, change(file.read_bytes() if file.exists() else b""), like=file)
            draft.replace(file)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise ConfigError(f"{path} cannot be written: {error.strerror}.") from error


def _write(file: Path, data: bytes, like: Path) -> None:
    with file.open("wb") as opened:
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())
    if like.exists():
        old, new = like.stat(), file.stat()
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(file, old.st_uid, old.st_gid)
        shutil.copymode(like, file)


@contextmanager
def in_keychain(entry: str, secret: str) -> Iterator[None]:
    """The secret stays only if the block succeeds."""
    try:
        before = keyring.get_password(_SERVICE, entry)
        keyring.set_password(_SERVICE, entry, secret)
        # A keychain that has been turned off takes anything, and keeps nothing.
        is_kept = keyring.get_password(_SERVICE, entry) == secret
    except Exception as error:  # Each kind of keychain lets its own library's errors through.
        raise Unavailable(f"The keychain is missing or locked here ({type(error).__name__}).") from error
    if not is_kept:
        raise Unavailable("The keychain is turned off here.")
    try:
        yield
    except BaseException:
        with suppress(Exception):
            if before is None:
                keyring.delete_password(_SERVICE, entry)
            else:
                keyring.set_password(_SERVICE, entry, before)
        raise
