"""Changing a file in full or not at all."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from codeintel.model.errors import ConfigError


def check_writable(path: Path) -> None:
    """It is replaced by a new file, so its folder must be writable too."""
    file = path.resolve()
    if os.path.exists(file) and not (file.is_file() and os.access(file, os.W_OK)):
        raise ConfigError(f"{path} is read-only.")
    folder = next(filter(os.path.exists, file.parents), file.parent)
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)):
        raise ConfigError(f"{path} cannot be written, since no file can be made in {folder}.")


def rewrite(path: Path, change: Callable[[bytes], bytes]) -> None:
    """The new file is also the lock, as in git, so that two writers cannot lose each other's change."""
    check_writable(path)
    file = path.resolve()
    draft = file.with_name(f"{file.name}.lock")
    try:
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
