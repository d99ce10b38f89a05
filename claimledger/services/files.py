"""Finding and loading the files that a caller names."""

import io
import os
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from claimledger.errors import ExtractionError, InputError, NotFoundError
from claimledger.extract import readers
from claimledger.extract.readers.decoding import check_encoding
from claimledger.extract.readers.limits import MEGABYTE, check_size
from claimledger.extract.readers.records import Fault, Original, Piece, Remark, with_share
from claimledger.ledger.db.live_files import may_be_live
from claimledger.model.checks import check_flag, shown
from claimledger.model.sources import check_source_name
from claimledger.results import FrozenMap, Refusal

# Not opened even when idle, since another thread may connect to one while it is being looked at.
_DATABASES = (".db", ".db3", ".duckdb", ".sqlite", ".sqlite3")


class Opening(NamedTuple):
    """What comes before a file's pieces: its name, and the details that a manifest gives it."""

    name: str
    details: Mapping[str, object]


class FileBytes(NamedTuple):
    """What comes after the pieces of a file that is to be kept. `place` is for messages."""

    name: str
    place: str
    data: bytes


class File(NamedTuple):
    """A file on disk. `is_ours` says that it is the ledger's own database.

    `name` is its POSIX path within the ingested folder, so it is the same on every machine.
    """

    path: Path
    name: str
    size: int
    is_ours: bool
    details: Mapping[str, object] = FrozenMap()

    def pieces(
        self, encoding: str | None, day_first: bool | None, *, keep: bool = False
    ) -> Iterator[Piece | FileBytes]:
        try:
            if self.is_ours or self.path.suffix.lower() in _DATABASES:
                raise _a_database()
            with open_file(self.path) as file:
                form = readers.format_of(self.name, file.read(readers.OPENING_BYTES))
                if form is None:
                    raise readers.unreadable(self.name)
                check_size(self.size, form.most_bytes)
                file.seek(0)
                data = file.read()
        except InputError as error:
            return iter([Fault(str(self.path), error)])
        original = Original(data, self.name, str(self.path), encoding, day_first=day_first)
        return _pieces(original, form, keep)


class Given(NamedTuple):
    """A file that the caller has in memory, or has open."""

    content: bytes | BinaryIO
    name: str
    size: int = 0
    details: Mapping[str, object] = FrozenMap()

    def pieces(
        self, encoding: str | None, day_first: bool | None, *, keep: bool = False
    ) -> Iterator[Piece | FileBytes]:
        name = self.name
        stream = io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content
        try:
            data = read_up_to(stream, readers.OPENING_BYTES)
            form = readers.format_of(name, data)
            if form is None and readers.has_extension(name):
                raise readers.unreadable(name)
            form = form or readers.PLAIN_TEXT
            data += read_up_to(stream, form.most_bytes + 1 - len(data))
        except InputError as error:
            return iter([Fault(name, error)])
        return _pieces(Original(data, name, name, encoding, day_first=day_first), form, keep)


def _pieces(original: Original, form: readers.Format, keep: bool) -> Iterator[Piece | FileBytes]:
    yield from readers.read(original, form)
    if keep:
        yield FileBytes(original.name, original.place, original.data)


class Failure(NamedTuple):
    place: str
    error: InputError | ExtractionError


class Input(NamedTuple):
    """All the files that one call names.

    `lone` is the path or name if the call gave only one. If that gives no source, its failure is
    raised instead of being listed as a refusal. `reports` has what was amiss in a manifest.
    """

    files: Sequence[File | Given]
    encoding: str | None
    day_first: bool | None
    lone: str | None
    reports: Sequence[Fault | Remark] = ()

    @classmethod
    def of_paths(
        cls,
        paths: Sequence[object],
        encoding: object,
        day_first: object,
        is_ours: Callable[[Path], bool],
    ) -> "Input":
        lone = str(check_path(paths[0])) if len(paths) == 1 else None
        return cls(find_files(paths, is_ours), check_encoding(encoding), _order(day_first), lone)

    @classmethod
    def of_bytes(
        cls, content: object, name: object, encoding: object, day_first: object
    ) -> "Input":
        file = given_file(content, name)
        return cls([file], check_encoding(encoding), _order(day_first), file.name)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def pieces(self, *, keep: bool = False) -> Iterator[Piece | Opening | FileBytes]:
        """The pieces of every file, each marked with the fraction of the input read so far.

        With `keep`, a file's bytes follow its pieces.
        """
        total, done = self.size or 1, 0
        yield from self.reports
        for file in self.files:
            yield Opening(file.name, file.details)
            for piece in file.pieces(self.encoding, self.day_first, keep=keep):
                yield with_share(piece, (done + getattr(piece, "share", 0) * file.size) / total)
            done += file.size

    def refusals(self, failures: Sequence[Failure], *, has_sources: bool) -> tuple[Refusal, ...]:
        for place, error in failures:
            if place == self.lone and not has_sources:
                raise type(error)(f"{place}: {error}") from error.__cause__
        return tuple(Refusal(place, str(error)) for place, error in failures)


def _order(day_first: object) -> bool | None:
    return None if day_first is None else check_flag(day_first, "day_first")


def read_up_to(stream: BinaryIO, size: int) -> bytes:
    chunks = []
    while size > 0 and (chunk := stream.read(min(size, MEGABYTE))):
        if not isinstance(chunk, bytes):
            raise InputError("the file is open as text; open it in binary mode")
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def given_file(content: object, name: object) -> Given:
    if isinstance(content, bytes | bytearray | memoryview):
        return Given(bytes(content), check_source_name(name))
    if not hasattr(content, "read"):
        raise InputError(f"the content is {shown(content)}; give bytes, or a binary file")
    return Given(cast(BinaryIO, content), check_source_name(name))


def name_of(file: object) -> str | None:
    """The name of an open file, if it has one. A temporary file's is a number, or None."""
    name = getattr(file, "name", None)
    return (os.fsdecode(name) or None) if isinstance(name, str | bytes | os.PathLike) else None


def check_path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or given == "" or "\0" in str(given):
        raise InputError(f"{shown(given)} is not a path; name a file or a folder")
    return Path(given).expanduser()


def _a_database() -> InputError:
    return InputError(
        "this is a database, the ledger's own file or another, and opening one that is in use "
        "would break its locks; leave it out"
    )


def read_file(path: Path) -> bytes:
    with open_file(path) as file:
        return file.read()


def open_file(path: Path) -> BinaryIO:
    """Open a regular file that a caller has named, unless it may be a live database."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            next(path.iterdir(), None)  # if it could not be listed, this says why
            raise InputError("this is a folder, or a link to one; name it or its files directly")
        if not stat.S_ISREG(mode):
            raise InputError("this is not a regular file; save its text to one")
        if may_be_live(path):
            raise _a_database()
        return path.open("rb")
    except FileNotFoundError:
        raise NotFoundError("there is no such file or folder; check the path") from None
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}); check its permissions") from None


def find_files(paths: Sequence[object], is_ours: Callable[[Path], bool]) -> list[File]:
    """The files at or under these paths, in a fixed order.

    What cannot be read is listed too, so that it is reported and not lost.
    """
    files = []
    for root in map(check_path, paths):
        if os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises where this answers False
            inside = [path for path in _walk(root) if not is_ours(path)]
            named = sorted((path.relative_to(root).as_posix(), path) for path in inside)
        else:
            named = [(root.name, root)]
        files += [File(path, name, _size(path), is_ours(path)) for name, path in named]
    return files


def _walk(root: Path) -> list[Path]:
    """The files under `root`, leaving out hidden files and folders.

    A folder that was not entered, being a link or unreadable, is listed too.
    """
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
