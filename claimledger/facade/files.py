"""Finding and loading the files that a caller names."""

import os
import stat
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from claimledger.algebra.checks import shown
from claimledger.errors import InputError, NotFoundError
from claimledger.extract.readers import check_suffix


class File(NamedTuple):
    """`name` is its POSIX path within the ingested folder, so it is the same on every machine."""

    path: Path
    name: str
    size: int

    def read(self) -> bytes:
        if os.path.isfile(self.path):  # noqa: PTH113 - Path.is_file raises where this answers False
            check_suffix(self.name)
        return read_file(self.path)


def check_path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or given == "" or "\0" in str(given):
        raise InputError(f"{shown(given)} is not a path; name a file or a folder")
    return Path(given).expanduser()


def read_file(path: Path) -> bytes:
    with open_file(path) as file:
        return file.read()


def open_file(path: Path) -> BinaryIO:
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            next(path.iterdir(), None)  # if it could not be listed, this says why
            raise InputError("this is a folder, or a link to one; name it or its files directly")
        if not stat.S_ISREG(mode):
            raise InputError("this is not a regular file; save its text to one")
        return path.open("rb")
    except FileNotFoundError:
        raise NotFoundError("there is no such file or folder; check the path") from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}); check its permissions") from None


def find_files(paths: Sequence[object], is_ours: Callable[[Path], bool]) -> list[File]:
    """In a fixed order. What cannot be read is listed too, so that it is reported, not lost."""
    files = []
    for root in map(check_path, paths):
        if os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises where this answers False
            inside = [path for path in _walk(root) if not is_ours(path)]
            named = sorted((path.relative_to(root).as_posix(), path) for path in inside)
        else:
            named = [(root.name, root)]
        files += [File(path, name, _size(path)) for name, path in named]
    return files


def _walk(root: Path) -> list[Path]:
    """All that is not hidden: the files, and any folder that was not entered."""
    found: list[Path] = []
    tree = os.walk(root, onerror=lambda error: found.append(Path(error.filename)))
    for folder, folders, names in tree:
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        found += [Path(folder, name) for name in names + links if not name.startswith(".")]
    return found


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # reading it will say what is wrong
