"""Imports a table from a file, as one write."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast
from zipfile import BadZipFile

from claimledger.errors import InputError, located
from claimledger.extract import built_in_predicate
from claimledger.extract.readers import limits
from claimledger.extract.readers.decoding import check_encoding
from claimledger.extract.readers.records import hash_of
from claimledger.extract.tables.cells import ImportContext, rows_by_source
from claimledger.extract.tables.grids import SUFFIXES
from claimledger.extract.tables.layout import Layout, read_table
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.source_names import source_names_like
from claimledger.ledger.store import Store
from claimledger.ledger.tables.erasable import check_class
from claimledger.ledger.tables.sources import earlier_versions, live_sources
from claimledger.ledger.write.additions import Additions
from claimledger.ledger.write.claims import NewSource, add_table
from claimledger.model.checks import check_flag
from claimledger.model.predicates import Predicate
from claimledger.model.sources import Source, check_source_name, check_trust
from claimledger.model.time import parse_moment
from claimledger.results import ImportReport, Note, Refusal
from claimledger.services.files import FileBytes, check_path, name_of, read_file, read_up_to
from claimledger.services.ingest.originals import Keeper
from claimledger.services.retention import on_class, on_duplicate

_EARLIER = (
    "an earlier claimledger imported it, and its cells would now be read otherwise; "
    "to have it read afresh, import it with --replace (replace=True)"
)


class ImportOptions(NamedTuple):
    """The arguments of `import_table` that are not about its columns, still unchecked."""

    source: object
    snapshot: object
    trust: object
    replace: object
    recorded_at: object
    encoding: object
    keep_original: object
    retention: object


def import_table(
    store: Store, given: object, options: ImportOptions, given_layout: Mapping[str, object]
) -> ImportReport:
    """Log the rows of a table as sources and claims. A row that cannot be read is reported."""
    stream = cast(BinaryIO, given) if hasattr(given, "read") else None
    path = check_path(given) if stream is None else _path_for(stream, options.source)
    layout, zone = Layout(given_layout), store.ledger.zone
    day = None if options.snapshot is None else parse_moment(options.snapshot, zone, "snapshot")
    if day and options.source is None:
        raise InputError("a snapshot is one of a series; name the series with source")
    name = check_source_name(path.name if options.source is None else options.source)
    trust, replace = check_trust(options.trust), check_flag(options.replace, "replace")
    keep = check_flag(options.keep_original, "keep_original")
    retention = check_class(options.retention)

    def on_first_use(predicate: str) -> Predicate | None:
        is_column = day is not None and layout.key is not None
        return built_in_predicate(predicate) or (Predicate(predicate, "one") if is_column else None)

    with located(str(path)):
        data = _read(path, stream)
        table = read_table(data, path.name, layout, check_encoding(options.encoding))
    with store.writes() as start:
        write = start()
        write.date(options.recorded_at)
        additions = Additions(write, on_first_use)
        with located(str(path)):
            like = partial(source_names_like, write.before.local)
            context = ImportContext(name, day, zone, additions.predicate, like)
            parts, faults, notes = rows_by_source(table, layout, context)
            if not parts:
                cause = "line {}: {}".format(*faults[0]) if faults else "add one below the header"
                raise InputError(f"no row can be read; {cause}")
        # A hash of the file would outlive the erasure of any other source in it.
        sha256 = hash_of(data) if len(parts) == 1 else None
        documents = [
            NewSource(
                Source(
                    source,
                    "\n".join(part.lines),
                    day,
                    snapshot=day is not None,
                    sha256=sha256,
                    retention=retention,
                    scope=write.scope,
                ),
                part.drafts.copy,
                trust if part.trust is None else part.trust,
                replace,
            )
            for source, part in parts.items()
        ]
        sources = [it.source for it in documents]
        if not replace and (earlier := _as_logged(write.before, sources[0])):
            documents, sources, notes = [], [earlier], [_EARLIER]
        remarks = [Note(str(path), note) for note in notes]
        remarks += dict.fromkeys(
            it for source in sources for it in on_duplicate(write.before, source, str(path))
        )
        remarks += on_class(write.before, retention)
        position = add_table(additions, documents)
        remarks += additions.notes
        keeper = Keeper(remarks)
        if keep:
            keeper.add(write, {source.id: sha256 for source in sources})
            keeper.keep(last := start(), FileBytes(path.name, str(path), data))
            position = last.position
    return ImportReport(
        rows=sum(len(part.lines) for part in parts.values()),
        claims=sum(len(part.drafts) for part in parts.values()),
        added=additions.added,
        refused=tuple(Refusal(f"{path}:{it.line}", it.cause) for it in faults),
        position=position,
        notes=tuple(remarks),
        originals=keeper.kept,
    )


def _as_logged(prefix: Prefix, source: Source) -> Source | None:
    """These rows of this very file, if an earlier release logged them and wrote them otherwise."""
    if source.sha256 is None or live_sources(prefix, [source.id]):
        return None
    wanted = source.sha256, source.time, _first_cells(source)
    earlier = earlier_versions(prefix, source.name)
    return next((it for it in earlier if (it.sha256, it.time, _first_cells(it)) == wanted), None)


def _first_cells(source: Source) -> list[str]:
    """The start of each row, which tells one sheet of a workbook from another."""
    return [line.partition(" | ")[0] for line in (source.text or "").split("\n")]


def _path_for(stream: BinaryIO, source: object) -> Path:
    """What an open file is called, in messages and for its format. Nothing is opened by it."""
    name = name_of(stream)
    if name is not None and (source is None or Path(name).suffix):
        return Path(name)
    if source is None:
        raise InputError("the open file has no name; give one as source, such as customers.csv")
    return Path(check_source_name(source))


def _read(path: Path, stream: BinaryIO | None) -> bytes:
    if path.suffix.lower() not in SUFFIXES and (stream is not None or path.is_file()):
        remedy = "save it as .csv or .xlsx" + ", under a name that ends so" * (not path.suffix)
        raise InputError(f"this is no kind of table that can be read; {remedy}")
    if stream is None:
        limits.check_size(path.stat().st_size if path.is_file() else 0, limits.COLLECTION_BYTES)
        data = read_file(path)
    else:
        data = read_up_to(stream, limits.COLLECTION_BYTES + 1)
        limits.check_size(len(data), limits.COLLECTION_BYTES)
    if path.suffix.lower().startswith(".xls"):
        with suppress(BadZipFile):  # reading it will say so
            limits.check_archive(data, limits.COLLECTION_BYTES)
    return data
