"""Entries as JSON, and exports of the whole log. docs/format.md specifies them.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, BinaryIO, Literal, TypeVar

import msgspec

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log import tree
from claimledger.ledger.log.catalog import LedgerRow
from claimledger.ledger.log.entries import (
    CommittedText,
    StoredEntry,
    in_batches,
    leaf_of,
    read_entries,
    store_entries,
)
from claimledger.ledger.log.headers import Header
from claimledger.ledger.log.validation import check_form
from claimledger.ledger.verify.tables import rebuild
from claimledger.model.formats import FIRST, LATEST
from claimledger.results import Verification

_LONGEST_HEAD = 10_000
_Shape = TypeVar("_Shape")
Hash = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
_Whole = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _Text(Strict):
    text: Annotated[str, msgspec.Meta(pattern="^[^\\x00]*$")] | None
    salt: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{32}$")] | None
    commitment: Hash


def _written(committed: CommittedText) -> _Text:
    text, salt, commitment = committed
    return _Text(text, salt.hex() if salt else None, commitment.hex())


class Line(Strict, omit_defaults=True):
    """An entry as JSON: a line of an export, or an item of a bundle."""

    version: Annotated[int, msgspec.Meta(ge=FIRST, le=LATEST)]
    number: _Whole
    kind: Annotated[str, msgspec.Meta(pattern="^[a-z]+$")]
    recorded_at: _Whole
    imported_at: _Whole | None
    ends_write: bool
    actor: _Whole
    body: _Text
    parts: list[_Text]
    scope: _Whole | None = None

    @classmethod
    def of(cls, entry: StoredEntry) -> "Line":
        body, parts = _written(entry.body), list(map(_written, entry.parts))
        return cls(*entry.header[:-1], body, parts, entry.header.scope)

    def entry(self) -> StoredEntry:
        header = Header._make(getattr(self, name) for name in Header._fields)
        committed = [
            CommittedText(
                each.text,
                bytes.fromhex(each.salt) if each.salt else None,
                bytes.fromhex(each.commitment),
            )
            for each in (self.body, *self.parts)
        ]
        return StoredEntry(header, committed[0], tuple(committed[1:]), leaf_of(header, committed))


class ExportHead(Strict):
    """The first line of an export: the ledger's settings, and the root that its entries give."""

    format: Literal["claimledger-export-1"]
    ledger: str
    zone: str
    importing: bool
    position: int
    root: Hash


def read_json(data: bytes, shape: type[_Shape], what: str) -> _Shape:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"this is not {what} ({error}); use the file as it was written") from None


def export_lines(prefix: Prefix, ledger: LedgerRow) -> Iterator[bytes]:
    """The lines of an export: its head, and then each entry."""
    zone, importing, root = ledger.settings.zone, ledger.settings.importing, tree.root(prefix).hex()
    head = ExportHead("claimledger-export-1", ledger.name, zone, importing, prefix.position, root)
    yield msgspec.json.encode(head) + b"\n"
    for entry in read_entries(prefix):
        yield msgspec.json.encode(Line.of(entry)) + b"\n"


def read_export_head(file: BinaryIO) -> ExportHead:
    return read_json(file.readline(_LONGEST_HEAD), ExportHead, "the first line of an export")


def restore(
    empty: Prefix, ledger: LedgerRow, head: ExportHead, lines: Iterable[bytes]
) -> Verification:
    """Fill an empty ledger from an export's entries, and check that they give the head's root."""
    count = 0
    for batch in in_batches(_checked(lines), 1000):
        store_entries(empty, batch)
        count += len(batch)
    restored = rebuild(empty.at(count), ledger)
    if restored != Verification(head.position, head.root):
        raise VerificationError("the entries do not give the root in the export's first line")
    return restored


def _checked(lines: Iterable[bytes]) -> Iterator[StoredEntry]:
    for number, line in enumerate(lines, 1):
        entry = read_json(line, Line, f"an entry, at line {number + 1}").entry()
        if entry.header.number != number:
            raise VerificationError(f"entry {number} is missing from the export", entry=number)
        check_form(entry)
        yield entry
