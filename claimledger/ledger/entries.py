"""Entries as they are stored and hashed.

A leaf covers the header and salted commitments, never content itself. So a body or a part can be
erased, with its salt, and leave the tree whole and nothing to guess from.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from secrets import token_bytes
from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, select

from claimledger.algebra import canonical
from claimledger.ledger.bodies import SHAPES, Body, decode_body
from claimledger.ledger.merkle import leaf_hash
from claimledger.ledger.prefix import POSITION, Prefix, ours
from claimledger.ledger.schema import entries, parts

FORMAT_VERSION = 1
SALT_BYTES = 16
_PAGE = 256


class Header(NamedTuple):
    """`actor` is the number of the entry that names the actor."""

    version: int
    number: int
    kind: str
    recorded_at: int
    imported_at: int | None
    ends_write: bool
    actor: int

    @property
    def stamp(self) -> tuple[int, int | None, int]:
        """What the entries of one write have in common."""
        return self.recorded_at, self.imported_at, self.actor


class Committed(NamedTuple):
    """A text, and the salted hash that stands for it in a leaf. Erasure leaves only the hash."""

    text: str | None
    salt: bytes | None
    commitment: bytes

    @classmethod
    def to(cls, text: str) -> "Committed":
        salt = token_bytes(SALT_BYTES)
        return cls(text, salt, _commitment(salt, text))

    def is_intact(self) -> bool:
        if not isinstance(self.text, str) or not isinstance(self.salt, bytes):
            return False
        return len(self.salt) == SALT_BYTES and _commitment(self.salt, self.text) == self.commitment

    def is_erased(self) -> bool:
        return self.text is None and self.salt is None


class StoredEntry(NamedTuple):
    header: Header
    body: Committed
    parts: tuple[Committed, ...]
    leaf: bytes

    def decoded(self) -> Body | None:
        if self.body.text is None:
            return None
        body: Body = decode_body(self.body.text, SHAPES[self.header.kind], self.header.number)
        return body


def _commitment(salt: bytes, text: str) -> bytes:
    return sha256(salt + text.encode()).digest()


def leaf_of(header: Header, committed: Sequence[Committed]) -> bytes:
    return leaf_hash(canonical.encode([*header, [each.commitment.hex() for each in committed]]))


def make_entry(header: Header, body: str, texts: Sequence[str]) -> StoredEntry:
    committed = [Committed.to(text) for text in (body, *texts)]
    return StoredEntry(header, committed[0], tuple(committed[1:]), leaf_of(header, committed))


def store_entries(prefix: Prefix, batch: Sequence[StoredEntry]) -> None:
    rows = [
        header._asdict()
        | {"leaf": leaf, "body": body.text, "salt": body.salt, "commitment": body.commitment}
        for header, body, _, leaf in batch
    ]
    prefix.insert(entries, rows)
    rows = [
        {"number": entry.header.number, "ordinal": ordinal, **part._asdict()}
        for entry in batch
        for ordinal, part in enumerate(entry.parts, 1)
    ]
    prefix.insert(parts, rows)


HEADER_COLUMNS = [entries.c[name] for name in Header._fields]
_AFTER = bindparam("after", type_=BigInteger)
_ENTRIES = (
    select(*HEADER_COLUMNS, entries.c.body, entries.c.salt, entries.c.commitment, entries.c.leaf)
    .where(ours(entries), entries.c.number > _AFTER, entries.c.number <= POSITION)
    .order_by(entries.c.number)
    .limit(_PAGE)
)
_PARTS = (
    select(parts.c.number, parts.c.text, parts.c.salt, parts.c.commitment)
    .where(ours(parts), parts.c.number > _AFTER, parts.c.number <= POSITION)
    .order_by(parts.c.number, parts.c.ordinal)
)


def read_entries(prefix: Prefix, after: int = 0) -> Iterator[StoredEntry]:
    """The entries in order, a page at a time, so the connection is free between them."""
    width = len(HEADER_COLUMNS)
    while rows := prefix.run(_ENTRIES, after=after).all():
        found: dict[int, list[Committed]] = defaultdict(list)
        for part in prefix.at(rows[-1].number).run(_PARTS, after=after):
            found[part.number].append(Committed(part.text, part.salt, part.commitment))
        for row in rows:
            body = Committed(*row[width:-1])
            yield StoredEntry(Header(*row[:width]), body, tuple(found[row.number]), row.leaf)
        after = rows[-1].number


def read_entry(prefix: Prefix, number: int) -> StoredEntry | None:
    return next(read_entries(prefix.at(min(number, prefix.position)), number - 1), None)
