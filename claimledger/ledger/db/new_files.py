"""Making a file that appears whole or not at all, and never over another unless asked."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from claimledger.errors import InputError, StorageError


@contextmanager
def new_file(path: Path, mode: int = 0o600, *, replace: bool = False) -> Iterator[Path]:
    """Yield an empty temporary file to fill. When the block ends, it is synced and named `path`.

    Raises `InputError` if `path` exists, unless `replace` is set.
    """
    partial = path.parent / f".claimledger-{secrets.token_hex(4)}.partial"
    try:
        if not replace:
            check_free(path)
        partial.touch(mode, exist_ok=False)
        try:
            yield partial
            _sync(partial, os.O_RDWR)
            if replace:
                partial.replace(path)
            else:
                check_free(path)
                _name(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: {error.strerror}; name a file that can be made") from None
    except OSError as error:
        raise StorageError(f"{path}: {error.strerror}; check the disk and try again") from error
    with suppress(OSError):  # not every system can sync a folder
        _sync(path.parent, os.O_RDONLY)


def check_free(path: Path) -> None:
    """Raise if anything has this path, even a broken link."""
    if os.path.lexists(path):
        raise InputError(f"{path}: File exists; name a new file")


def _name(partial: Path, path: Path) -> None:
    """Give the finished file its name, without replacing another."""
    try:
        os.link(partial, path)  # unlike a rename, it cannot replace a file that came just now
    except OSError:  # or else this file system has no links
        check_free(path)
        partial.rename(path)


def _sync(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
