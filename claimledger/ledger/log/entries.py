"""Entries as they are stored and hashed.

This decides stored bytes: change it only as `model.formats` says.

A leaf covers the header and salted commitments, never content itself. So a body or a part can be
erased, with its salt, and leave the tree whole and nothing to guess from.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import groupby
from secrets import token_bytes
from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, ours
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import entries, parcels, parts
from claimledger.ledger.log.bodies import Body, decode_body, kind_of, shapes_in
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.headers import HEADER_COLUMNS, Header, WriteStamp
from claimledger.ledger.log.merkle import leaf_hash
from claimledger.ledger.log.parcels import SALT_BYTES, Parcels, damaged, rows_of, salts_of
from claimledger.ledger.log.passages import divided, joined
from claimledger.model import canonical
from claimledger.model.formats import FIRST

_PAGE = 256


class CommittedText(NamedTuple):
    """A text, and the salted hash that stands for it in a leaf. Erasure leaves only the hash."""

    text: str | None
    salt: bytes | None
    commitment: bytes

    @classmethod
    def to(cls, text: str) -> "CommittedText":
        """Commit to a text, under a new salt."""
        return cls.under(text, token_bytes(SALT_BYTES))

    @classmethod
    def under(cls, text: str, salt: bytes) -> "CommittedText":
        return cls(text, salt, _commitment(salt, text))

    def is_intact(self) -> bool:
        if not isinstance(self.text, str) or not isinstance(self.salt, bytes):
            return False
        return len(self.salt) == SALT_BYTES and _commitment(self.salt, self.text) == self.commitment

    def is_erased(self) -> bool:
        return self.text is None and self.salt is None


class PackedParts(tuple[str, ...]):
    """The texts of a new receipt's parts, with all that can be worked out before the writer lock.

    That is their `parcel`, their `commitments` in hex, and the keys of the receipt's `traces`.
    """

    parcel: bytes
    commitments: list[str]
    traces: set[int]

    @classmethod
    def of(cls, texts: Sequence[str], parcel: bytes, traces: set[int]) -> "PackedParts":
        made = cls(texts)
        made.parcel, made.traces = parcel, traces
        made.commitments = [it.hex() for it in map(_commitment, salts_of(parcel, len(made)), made)]
        return made


class StoredEntry(NamedTuple):
    """A whole entry: its header, its body and parts with their commitments, and its leaf hash.

    One that `is_packed` had its parts read from a parcel.
    """

    header: Header
    body: CommittedText
    parts: tuple[CommittedText, ...]
    leaf: bytes
    is_packed: bool = False

    def decoded(self) -> Body | None:
        """The body, or None if it has been erased. A source's has its whole text."""
        if self.body.text is None:
            return None
        shape = shapes_in(self.header.version)[self.header.kind]
        body: Body = decode_body(self.body.text, shape, self.header.number)
        if isinstance(body, SourceBody):
            return joined(body, [part.text for part in self.parts], self.header.number)
        return body


def _commitment(salt: bytes, text: str) -> bytes:
    return sha256(salt + text.encode()).digest()


def leaf_of(header: Header, committed: Sequence[CommittedText]) -> bytes:
    """An entry's leaf hash. `committed` is its body, and then its parts."""
    return leaf_hash(leaf_data(header, committed))


def leaf_data(header: Header, committed: Sequence[CommittedText]) -> bytes:
    """The bytes that an entry's leaf is the hash of."""
    return _leaf_data(header[:-1], [each.commitment.hex() for each in committed], header.scope)


def _leaf_data(fields: tuple[object, ...], hashes: list[str], scope: int | None) -> bytes:
    # The scope comes last, and only if there is one, so that any other leaf is as in format 1.
    return canonical.encode((*fields, hashes) if scope is None else (*fields, hashes, scope))


def append_entries(
    prefix: Prefix,
    version: int,
    stamp: WriteStamp,
    bodies: Sequence[Body],
    texts: Mapping[int, Sequence[str]],
    scopes: Mapping[int, int],
    *,
    ends_write: bool,
) -> None:
    """Salt, hash and store these bodies as the entries that follow `prefix`.

    `texts` maps an entry's number to the texts of its parts, if it has any, and `scopes` likewise
    to its scope.
    """
    recorded_at, imported_at, actor = stamp
    last = prefix.position + len(bodies) if ends_write else None
    packed = {number: each for number, each in texts.items() if isinstance(each, PackedParts)}
    committed = {n: list(map(CommittedText.to, it)) for n, it in texts.items() if n not in packed}
    salts, rows = token_bytes(SALT_BYTES * len(bodies)), []
    for index, body in enumerate(bodies):
        number, kind = prefix.position + index + 1, kind_of(body)
        if version > FIRST and isinstance(body, SourceBody):
            body, passages = divided(body, number, bodies)
            if passages:
                committed[number] = list(map(CommittedText.to, passages))
        salt, data = salts[index * SALT_BYTES : (index + 1) * SALT_BYTES], canonical.encode(body)
        commitment = sha256(salt + data).digest()
        hashes = [commitment.hex()]
        if number in committed:
            hashes += [part.commitment.hex() for part in committed[number]]
        elif number in packed:
            hashes += packed[number].commitments
        rest = (kind, recorded_at, imported_at, number == last, actor)
        scope = scopes.get(number)
        leaf = leaf_hash(_leaf_data((version, number, *rest), hashes, scope))
        content = (commitment, salt, data.decode())
        rows.append((prefix.ledger_id, number, version, *rest, leaf, *content, scope))
    prefix.load(entries, rows)
    for number, each in packed.items():
        prefix.load(parcels, rows_of(prefix, number, each.parcel))
    store_parts(prefix, committed)


def store_entries(prefix: Prefix, batch: Sequence[StoredEntry]) -> None:
    """Store entries that were made elsewhere, with the salts and hashes that they have.

    None gets a parcel, since that decides its salts.
    """
    rows = [
        (
            prefix.ledger_id,
            number,
            version,
            *rest,
            leaf,
            body.commitment,
            body.salt,
            body.text,
            scope,
        )
        for (version, number, *rest, scope), body, _, leaf, _ in batch
    ]
    prefix.load(entries, rows)
    store_parts(prefix, {entry.header.number: entry.parts for entry in batch})


def store_parts(prefix: Prefix, committed: Mapping[int, Sequence[CommittedText]]) -> None:
    rows = [
        (prefix.ledger_id, number, ordinal, part.commitment, part.salt, part.text)
        for number, each in committed.items()
        for ordinal, part in enumerate(each, 1)
    ]
    prefix.load(parts, rows)


_AFTER = bindparam("after", type_=BigInteger)
_ROWS = select(*HEADER_COLUMNS, *entries.c["body", "salt", "commitment", "leaf"])
_NUMBERED = Prepared(_ROWS.where(ours(entries), entries.c.number.in_(AMONG)))
_ENTRIES = Prepared(
    _ROWS.where(ours(entries), entries.c.number > _AFTER, entries.c.number <= POSITION)
    .order_by(entries.c.number)
    .limit(_PAGE)
)
_PARTS = Prepared(
    select(parts.c.number, parts.c.text, parts.c.salt, parts.c.commitment)
    .where(ours(parts), parts.c.number > _AFTER, parts.c.number <= POSITION)
    .order_by(parts.c.number, parts.c.ordinal)
)


def read_entries(
    prefix: Prefix, after: int = 0, *, with_files: bool = True
) -> Iterator[StoredEntry]:
    """The entries in order, a page at a time, so the connection is free between them.

    An original's parts are a whole file, so each is read alone, and only `with_files`.
    """
    while page := prefix.fetch(_ENTRIES, after=after):
        for file, run in groupby(page, lambda row: row[2] == "original" and row[1]):
            rows = list(run)
            first, after = rows[0][1], rows[-1][1]
            found: dict[int, list[CommittedText]] = defaultdict(list)
            if with_files or not file:
                for number, *part in prefix.at(after).fetch(_PARTS, after=first - 1):
                    found[number].append(CommittedText(*part))
            packed = Parcels(prefix, [row[1] for row in rows if may_have_parcel(row)])
            for row in rows:
                yield _entry(row, found.get(row[1], ()), packed)


def read_packed(prefix: Prefix, packed: Parcels) -> list[StoredEntry]:
    """The entries that have these parcels."""
    return [_entry(row, (), packed) for row in prefix.fetch_among(_NUMBERED, packed.rows)]


def may_have_parcel(row: Row) -> bool:
    """Whether a row that starts with `HEADER_COLUMNS` is of a receipt, in a format with parcels."""
    return bool(row[2] == "receipt" and row[0] != FIRST)


def _entry(row: Row, own: Sequence[CommittedText], packed: Parcels) -> StoredEntry:
    version, number, kind, at, imported, ends, actor, scope, *content, leaf = row
    header = Header(version, number, kind, at, imported, bool(ends), actor, scope)
    if is_packed := number in packed.rows:
        if own:  # the parcel would still have whatever was erased from these
            raise damaged(number)
        own = [CommittedText.under(text, salt) for text, salt in packed.opened(number)]
    return StoredEntry(header, CommittedText(*content), tuple(own), leaf, is_packed)


def in_batches(stored: Iterable[StoredEntry], size: int) -> Iterator[list[StoredEntry]]:
    """The entries, `size` at a time. An original ends its batch, since it holds a whole file."""
    batch = []
    for entry in stored:
        batch.append(entry)
        if len(batch) >= size or entry.header.kind == "original":
            yield batch
            batch = []
    if batch:
        yield batch


def read_entry(prefix: Prefix, number: int) -> StoredEntry | None:
    return next(read_entries(prefix.at(min(number, prefix.position)), number - 1), None)
