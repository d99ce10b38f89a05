"""A manifest: a table that gives each file of an ingest its details."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import tzinfo
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from claimledger.errors import InputError, NotFoundError, located
from claimledger.extract.readers.records import Fault, Remark
from claimledger.extract.tables.blanks import Blanks
from claimledger.extract.tables.grids import grids
from claimledger.extract.tables.layout import snake_case
from claimledger.extract.tables.locales import DATES, Column, respell
from claimledger.extract.tables.rows import Grid, Row
from claimledger.ledger.store import Store
from claimledger.model.checks import shown
from claimledger.services.files import File, Input, check_path, find_files, read_file
from claimledger.services.ingest.arrivals import DETAILS, of_text

_OTHER_HEADERS = {"date": "time", "filename": "file", "file_name": "file", "path": "file"}
# A column `tag:NAME` gives one tag. One called `tags` is likely to be a list of keywords.
_TAG = "tag:"
_COLUMNS = tuple(name for name in DETAILS if name != "tags")
_MOST_TITLE_ROWS = 10
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


class _Listed(NamedTuple):
    """A row of a manifest: where it stands, the file that it names, and its other cells."""

    place: str
    file: str
    cells: dict[str, str]
    fault: str | None


def input_of(
    store: Store, paths: Sequence[object], encoding: object, day_first: object, manifest: object
) -> Input:
    """The files at these paths, with the details that a manifest, if there is one, gives them.

    With no paths, they are the files that it lists.
    """
    is_ours = store.database.owns
    given = Input.of_paths(paths, encoding, day_first, is_ours)
    if manifest is None:
        return given
    path = check_path(manifest)
    with located(str(path)):
        rows, remarks = _read(path, given.encoding, given.day_first)
    found = given.files if paths else _listed_files(rows, path.parent, is_ours)
    files = [file for file in found if isinstance(file, File) and _real(file.path) != _real(path)]
    index, rows_of = _FileIndex(files, path.parent), defaultdict(list)
    has_folder = not paths or any(check_path(each).is_dir() for each in paths)
    reports: list[Fault | Remark] = [*remarks]
    for row in rows:
        meant = index.meant_by(row.file)
        for file in meant:
            rows_of[file.path].append(row if len(meant) == 1 else _of_several(row, meant))
        if not meant:
            reports.append(_without_file(row, path.parent, is_expected=has_folder))
    described = []
    for file in files:
        if not rows_of[file.path]:
            reports.append(Remark(str(file.path), f"{path.name} has no row for it"))
        details = _details(file, rows_of[file.path], store.ledger.zone)
        if isinstance(details, Fault):
            reports.append(details)
        else:
            described.append(file._replace(details=details))
    return given._replace(files=described, reports=reports)


def _read(
    path: Path, encoding: str | None, day_first: bool | None
) -> tuple[list[_Listed], list[Remark]]:
    """The rows of a manifest, and what was assumed or left out in reading it."""
    grid, first, header = _with_header(grids(read_file(path), path.name, encoding))
    known = [name for name in header if name == "file" or _is_detail(name)]
    if twice := [name for name in known if known.count(name) > 1]:
        raise InputError(f"line {first.line}: two columns are named {twice[0]}; keep one")
    notes = list(grid.notes)
    if unknown := [name for name in header if name and name not in known]:
        fields = ", ".join([*_COLUMNS, f"{_TAG}NAME"])
        notes.append(f"columns left out: {', '.join(unknown)}; a source has {fields}")
    listed = [_listed(row, header, str(path)) for row in grid.rows if row.fault or any(row.cells)]
    blanks = Blanks()
    listed = _with_plain_times(_without_placeholders(listed, blanks), day_first)
    return listed, [Remark(str(path), note) for note in (*notes, *blanks.notes())]


def _with_header(ways: Iterable[Grid]) -> tuple[Grid, Row, list[str]]:
    """The first grid that has a column of files, read up to its header, and the columns' names."""
    for grid in ways:
        with suppress(InputError):  # under the wrong delimiter, quotes need not make sense
            for row in islice(grid.rows, _MOST_TITLE_ROWS):
                written = list(map(_column_name, row.cells))
                others = {it: name for it, name in _OTHER_HEADERS.items() if name not in written}
                if "file" in (header := [others.get(it, it) for it in written]):
                    return grid, row, header
    raise InputError("its header names no column file; start it like file,time,title")


def _column_name(cell: str) -> str:
    if cell.strip().lower().startswith(_TAG):
        return _TAG + cell.partition(":")[2].strip()
    return snake_case(cell)


def _is_detail(column: str) -> bool:
    return column in _COLUMNS or column.startswith(_TAG)


def _listed(row: Row, header: Sequence[str], manifest: str) -> _Listed:
    if row.fault:  # there is no telling which file it would have described
        raise InputError(f"line {row.line}: {row.fault}")
    cells = dict(zip(header, row.cells, strict=False))
    fault = None
    if any(row.cells[len(header) :]):
        fault = "it has more cells than the header; put quotes round a cell that has a comma"
    details = {name: cell for name, cell in cells.items() if cell and _is_detail(name)}
    file = cells.get("file", "").replace("\\", "/")
    return _Listed(f"{manifest}:{row.line}", file, details, fault)


def _without_placeholders(rows: list[_Listed], blanks: Blanks) -> list[_Listed]:
    """The rows without cells such as N/A, which give nothing."""
    names = list(dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row.cells)]))
    columns = [blanks.of_values([row.cells.get(name, "") for row in rows]) for name in names]
    return [
        row._replace(cells={name: cell for name, cell in zip(names, cells, strict=True) if cell})
        for row, *cells in zip(rows, *columns, strict=True)
    ]


def _with_plain_times(rows: list[_Listed], day_first: bool | None) -> list[_Listed]:
    """The rows with a time such as 03/04/2025 spelt out, if the order is given or shown."""
    column = Column("time", range(len(rows)), [row.cells.get("time", "") for row in rows])
    with suppress(InputError):  # each row that is in doubt is refused in its turn
        [column] = respell([column], DATES, day_first, None)
    return [
        row._replace(cells=row.cells | {"time": time}) if time else row
        for row, time in zip(rows, column.cells, strict=True)
    ]


def _listed_files(
    rows: Sequence[_Listed], folder: Path, is_ours: Callable[[Path], bool]
) -> list[File]:
    """The files that the rows name, each under its path within the manifest's folder."""
    files = {}
    for path in (folder / row.file for row in rows if row.file):
        if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises where this answers False
            [file] = find_files([path], is_ours)
            within = Path(os.path.relpath(path, folder))
            name = path.name if ".." in within.parts else within.as_posix()
            files[_real(path)] = file._replace(name=name)
    return sorted(files.values(), key=lambda file: file.name)


class _FileIndex:
    """Finds the files that a row may mean: by name, by path, or else by how their paths end."""

    def __init__(self, files: Sequence[File], folder: Path) -> None:
        self._folder = folder
        self._by_name: dict[str, list[File]] = defaultdict(list)
        self._by_path: dict[str, list[File]] = defaultdict(list)
        self._by_ending: dict[str, list[File]] = defaultdict(list)
        for file in files:
            self._by_name[file.name].append(file)
            self._by_path[_real(file.path)].append(file)
            for ending in _endings(file.path.absolute().as_posix()):
                self._by_ending[ending].append(file)

    def meant_by(self, written: str) -> list[File]:
        if not written or "\0" in written:
            return []
        named = self._by_name.get(written, [])
        if len(named) == 1:
            return named
        if os.path.isfile(beside := self._folder / written):  # noqa: PTH113 - as above
            return self._by_path.get(_real(beside)) or named
        return named or self._by_ending.get(next(_endings(written), ""), [])


def _real(path: Path) -> str:
    return os.path.realpath(path)


def _endings(path: str) -> Iterator[str]:
    """A path and each of its ends, longest first, whatever their case and form of accents."""
    parts = PurePosixPath(unicodedata.normalize("NFC", path).casefold()).parts
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _of_several(row: _Listed, meant: Sequence[File]) -> _Listed:
    either = " or ".join(str(file.path) for file in meant[:2])
    return row._replace(fault=f"{shown(row.file)} may be {either}; give more of its path")


def _without_file(row: _Listed, folder: Path, *, is_expected: bool) -> Fault | Remark:
    """The report on a row that describes none of the files. It is no fault if few were chosen."""
    if not row.file:
        return Fault(row.place, InputError("it names no file; fill in its file, or remove it"))
    if not is_expected or os.path.isfile(folder / row.file):  # noqa: PTH113 - as above
        return Remark(row.place, f"{shown(row.file)} is not among the files given")
    cause = f"there is no file {shown(row.file)}; check its path, or name the folder that has it"
    return Fault(row.place, NotFoundError(cause))


def _details(file: File, rows: Sequence[_Listed], zone: tzinfo) -> dict[str, object] | Fault:
    """What a file's rows say of it, or the fault for which the file is left out."""
    details: dict[str, object] = {}
    for row in rows:
        details = {name: _typed(name, cell) for name, cell in row.cells.items() if name in _COLUMNS}
        if tags := {it[len(_TAG) :]: cell for it, cell in row.cells.items() if it not in _COLUMNS}:
            details["tags"] = tags
        try:
            if row.fault:
                raise InputError(row.fault)
            if row.cells != rows[0].cells:
                raise InputError(f"{rows[0].place} gives it other details; keep one row")
            of_text("-", "-", details, zone)
        except InputError as error:
            return Fault(row.place, InputError(f"{file.name} was left out: {error}"))
    return details


def _typed(name: str, cell: str) -> object:
    if name == "trust":
        with suppress(ValueError):
            return int(cell) if cell.isdecimal() else float(cell)
    if name == "replaces":
        return _FLAGS.get(cell.lower(), cell)
    return cell.lower() if name in ("origin", "kind") else cell
