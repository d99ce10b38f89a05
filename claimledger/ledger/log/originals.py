"""Reads the files that are kept in the log, a part at a time, and checks them."""

from collections.abc import Collection, Iterator
from io import BytesIO
from itertools import count

from sqlalchemy import BigInteger, Integer, bindparam, select

from claimledger.errors import VerificationError
from claimledger.ledger.db.prefix import AMONG, Prefix, batched, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import entries, parts
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.passages import decode_sources

_BODIES = Prepared(
    select(*entries.c["number", "body", "kind"]).where(
        ours(entries), written(entries), entries.c.number.in_(AMONG)
    )
)
_PART = Prepared(
    select(parts.c.text).where(
        ours(parts),
        parts.c.number == bindparam("entry", type_=BigInteger),
        parts.c.ordinal == bindparam("part", type_=Integer),
    )
)


def originals_among(prefix: Prefix, numbers: Collection[int]) -> dict[int, OriginalBody]:
    """Those of these entries that are originals, unerased and seen by the prefix, in order."""
    return {
        number: decode_body(encoded, OriginalBody, number)
        for number, encoded, kind in sorted(prefix.fetch_among(_BODIES, numbers))
        if kind == "original" and encoded
    }


def logged_hashes(prefix: Prefix, numbers: Collection[int]) -> dict[int, str | None]:
    """The `sha256` of each of these entries that is a source and has not been erased."""
    found: dict[int, str | None] = {}
    for batch in batched(numbers, 100):
        rows = [row for row in prefix.fetch_among(_BODIES, batch) if row[2] == "source"]
        found |= {number: body.sha256 for number, body in decode_sources(prefix, rows).items()}
    return found


def fault_in(prefix: Prefix, body: OriginalBody) -> str | None:
    """What is wrong between an original and its sources. Its form is checked with its bytes."""
    hashes = logged_hashes(prefix, body.sources)
    if hashes.keys() != set(body.sources):
        return "is the original of an entry that is no source, or has been erased"
    if body.split == (body.sha256 in hashes.values()):
        return "has bytes that do not agree with the hash that its source logs"
    return None


def read_bytes(prefix: Prefix, number: int, body: OriginalBody) -> bytes:
    """The file in entry `number`. Raises `VerificationError` unless it has the logged hash."""
    data = BytesIO()
    try:
        data.writelines(body.chunks(_texts(prefix, number)))
    except ValueError:
        message = f"entry {number} no longer has the bytes of {body.name}; run `verify`"
        raise VerificationError(message, entry=number) from None
    return data.getvalue()


def _texts(prefix: Prefix, number: int) -> Iterator[str | None]:
    for ordinal in count(1):
        if not (rows := prefix.fetch(_PART, entry=number, part=ordinal)):
            return
        yield rows[0][0]
