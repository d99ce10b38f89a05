"""Parcels: all the parts of a receipt in a few bytes, from which the very same bytes come back.

This decides stored bytes: change it only as `model.formats` says.

A parcel is a random seed and then a zlib stream of the parts' texts, one to a line. In place of a
citation and its quote, the stream may say where the log has them. The salts are a hash of the whole
parcel, so no byte of it can change and leave the entry's leaf as it was. Only the way to open one
is fixed: another zlib may make other bytes, and every zlib reads them.

Nothing can be erased from a parcel, or from a source that it quotes, until `erasure.parcels` has
stored its parts as rows.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from hashlib import shake_256
from secrets import token_bytes
from typing import NamedTuple

from sqlalchemy import select

from claimledger import lazy
from claimledger.errors import StorageError, VerificationError
from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import entries, parcels
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.parcel_dictionary import DICTIONARY
from claimledger.ledger.log.passages import decode_sources
from claimledger.model import canonical

SALT_BYTES = 16
_SEED_BYTES = 16
# SQLite leaves the rest of a page empty if a row does not fit, so longer rows waste up to a half.
_SLICE_BYTES = 1000
# JSON escapes control characters, so no part has a line feed, or the start of a reference.
_REFERENCE = lazy.pattern(r"\x01([0-9]+)(?:,([0-9]+),([0-9]+))?")
_TEXT, _ID = r'"[^"\\]*(?:\\.[^"\\]*)*"', r'_id":"([0-9a-f]{32})"'
# What a reference may stand for: a citation, or a whole text. The sources' ids are in the groups.
_REPEATED = lazy.pattern(
    f'"source(?:":{_TEXT},"source{_ID},"start":([0-9]+),"end":([0-9]+),"quote"|{_ID},"text"):{_TEXT}'
)
_PARCELS = Prepared(
    select(parcels)
    .where(in_ledger(parcels), parcels.c.number.in_(AMONG))
    .order_by(parcels.c.number, parcels.c.slice)
)
_SOURCES = Prepared(
    select(entries.c.number, entries.c.body).where(in_ledger(entries), entries.c.number.in_(AMONG))
)


class Quotable(NamedTuple):
    """A source, as the log has it. With only its entry's `number`, nothing will refer to it."""

    number: int
    name: str = ""
    id: str = ""
    text: str = ""

    @classmethod
    def of(cls, number: int, body: SourceBody) -> "Quotable":
        return cls(number, body.name, body.source().id, body.text or "")

    def fields(self, start: str | None, end: str | None) -> str:
        """The JSON that a reference to it stands for, with a span or without."""
        if start is None or end is None:
            return f'"source_id":"{self.id}","text":{_encoded(self.text)}'
        quote = _encoded(self.text[int(start) : int(end)])
        return (
            f'"source":{_encoded(self.name)},"source_id":"{self.id}",'
            f'"start":{start},"end":{end},"quote":{quote}'
        )


def _encoded(text: str) -> str:
    return canonical.encode(text).decode()


def packed(texts: Sequence[str], sources: Mapping[str, Quotable]) -> bytes:
    """A new parcel of these texts, which are compact JSON. It may refer to `sources`, by id."""

    def referring(found: re.Match[str]) -> str:
        cited, start, end, shown = found.groups()
        source = sources.get(cited or shown)
        if source is None or source.fields(start, end) != found[0]:
            return found[0]
        return f"\x01{source.number},{start},{end}" if cited else f"\x01{source.number}"

    # Most parcels are small, and zlib's usual tables take as long to clear as to use.
    compressor = zlib.compressobj(memLevel=5, strategy=zlib.Z_FILTERED, zdict=DICTIONARY)
    lines = _REPEATED.sub(referring, "\n".join(texts))
    return token_bytes(_SEED_BYTES) + compressor.compress(lines.encode()) + compressor.flush()


def salts_of(parcel: bytes, count: int) -> list[bytes]:
    """The salts of a parcel's parts, of which it has `count`."""
    stream = shake_256(parcel).digest(SALT_BYTES * count)
    return [stream[at : at + SALT_BYTES] for at in range(0, len(stream), SALT_BYTES)]


def rows_of(prefix: Prefix, number: int, parcel: bytes) -> list[Row]:
    """The rows of `schema.parcels` that an entry's parcel is stored in."""
    starts = enumerate(range(0, len(parcel), _SLICE_BYTES), 1)
    return [(prefix.ledger_id, number, n, parcel[at : at + _SLICE_BYTES]) for n, at in starts]


class Parcels:
    """The parcels of some receipts, each opened on request. They share the sources that they read.

    The caller must have the right to see those receipts.
    """

    def __init__(self, prefix: Prefix, numbers: Sequence[int]) -> None:
        self._prefix = prefix
        # By entry, for those that have a parcel.
        self.rows: dict[int, list[Row]] = defaultdict(list)
        for row in prefix.fetch_among(_PARCELS, numbers):
            self.rows[row[1]].append(row)
        self._sources: dict[int, Quotable] = {}

    def opened(self, number: int) -> list[tuple[str, bytes]]:
        """The text and the salt of each part. Raises `VerificationError` if they cannot be had."""
        try:
            parcel = b"".join(row[-1] for row in self.rows[number])
            if self.rows[number] != rows_of(self._prefix, number, parcel):
                raise damaged(number)
            lines = _inflated(parcel[_SEED_BYTES:])
            self._read({int(source) for source, _, _ in _REFERENCE.findall(lines)})
            texts = _REFERENCE.sub(self._fields, lines).split("\n")
        except (zlib.error, StorageError, LookupError, OverflowError, TypeError, ValueError):
            raise damaged(number) from None
        return list(zip(texts, salts_of(parcel, len(texts)), strict=True))

    def _read(self, numbers: set[int]) -> None:
        rows = self._prefix.fetch_among(_SOURCES, numbers.difference(self._sources))
        for number, body in decode_sources(self._prefix, rows).items():
            self._sources[number] = Quotable.of(number, body)

    def _fields(self, reference: re.Match[str]) -> str:
        number, start, end = reference.groups()
        return self._sources[int(number)].fields(start, end)


def _inflated(data: bytes) -> str:
    stream = zlib.decompressobj(zdict=DICTIONARY)
    lines = stream.decompress(data)
    if not stream.eof:
        raise ValueError("the stream is cut short")
    return lines.decode()


def damaged(number: int) -> VerificationError:
    fault = "has a parcel that is damaged, or that quotes a damaged source; compare a backup"
    return VerificationError(f"entry {number} {fault}", entry=number)
