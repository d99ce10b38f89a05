"""Detects, without opening a file, whether it may be a database that this process is using.

POSIX locks belong to a process, and closing any descriptor of a file drops all of them. So merely
to read a live database's first bytes would let another process delete the WAL that we write to.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_SIDE_FILES = ("-wal", "-shm")
_SQLITE_HEADER = b"SQLite format 3\0"
_OPENING_BYTES = 4096


def may_be_live(path: Path) -> bool:
    """Whether the file, under any name or link, may be a database that is in use.

    It may be ours or the host program's.
    """
    real = os.path.realpath(path)
    return _has_side_files(real) or any(map(_is_database, _descriptors_of(real)))


def _has_side_files(path: str) -> bool:
    """Whether the file has SQLite's side files beside it, or is one of them.

    This finds a database in WAL mode even where descriptors cannot be listed.
    """
    return any(
        os.path.isfile(path.removesuffix(side) if path.endswith(side) else path + side)  # noqa: PTH113
        for side in _SIDE_FILES
    )


def _descriptors_of(path: str) -> Iterator[int]:
    """The descriptors that this process has open on the file."""
    with suppress(OSError):
        wanted = os.stat(path)  # noqa: PTH116 - it is compared with what os.fstat gives
        for descriptor in map(int, os.listdir("/dev/fd")):  # noqa: PTH208
            with suppress(OSError):  # it was closed meanwhile, or was that of the listing
                if os.path.samestat(os.fstat(descriptor), wanted):
                    yield descriptor


def _is_database(descriptor: int) -> bool:
    """Whether an open file is a database.

    It is read through its owner's descriptor, whose offset `pread` leaves as it is.
    """
    with suppress(OSError):
        opening = os.pread(descriptor, _OPENING_BYTES, 0)
        if opening.startswith(_SQLITE_HEADER):
            return True
        # Any other engine, or an encrypted SQLite, is known on Linux by the lock that it holds.
        is_binary = not opening or b"\0" in opening
        return is_binary and "POSIX" in Path(f"/proc/self/fdinfo/{descriptor}").read_text()
    return False
