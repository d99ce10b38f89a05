"""Finding and loading the files that a caller names."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from claimledger.algebra.checks import shown
from claimledger.errors import InputError, NotFoundError
from claimledger.extract.readers import check_suffix
from claimledger.results import Refusal

_MISSING = "there is no such file or folder; check the path"


class File(NamedTuple):
    """`name` is its POSIX path within the ingested folder, so it is the same on every machine."""

    path: Path
    name: str
    size: int

    def read(self) -> bytes:
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                raise InputError("this is not a regular file; save its text to one")
            check_suffix(self.name)
            return self.path.read_bytes()
        except FileNotFoundError:
            raise NotFoundError(_MISSING) from None
        except OSError as error:
            raise InputError(_unreadable(error)) from None


def find_files(
    paths: Sequence[object], is_ours: Callable[[Path], bool]
) -> tuple[list[File], list[Refusal]]:
    """The files, in a fixed order, and the folders that could not be listed."""
    files: list[File] = []
    refused: list[Refusal] = []
    for given in paths:
        if not isinstance(given, str | os.PathLike) or given == "" or "\0" in str(given):
            raise InputError(f"{shown(given)} is not a path; name a file or a folder")
        root = Path(given).expanduser()
        if os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises where this answers False
            inside = [path for path in _walk(root, refused) if not is_ours(path)]
            named = sorted((path.relative_to(root).as_posix(), path) for path in inside)
        else:
            named = [(root.name, root)]
        files += [File(path, name, _size(path)) for name, path in named]
    return files, refused


def _walk(root: Path, refused: list[Refusal]) -> Iterator[Path]:
    """Hidden files are passed over. A link to a folder is yielded as a file, to be refused."""

    def note(error: OSError) -> None:
        refused.append(Refusal(str(error.filename), _unreadable(error)))

    for folder, folders, names in os.walk(root, onerror=note):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        yield from (Path(folder, name) for name in names + links if not name.startswith("."))


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # reading it will say what is wrong


def _unreadable(error: OSError) -> str:
    return f"it cannot be read ({error.strerror}); check its path and permissions"
