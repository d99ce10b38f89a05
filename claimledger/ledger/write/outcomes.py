"""What a finished write reports. The claims of a large one stay packed until they are looked at."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple, overload

import msgspec
from sqlalchemy import select

from claimledger.ledger.db.prefix import Prefix, among_numbers, batched, lookup, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, entries
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.write.additions import Additions
from claimledger.results import Claim, Note, Write

_PAGE = 512
_BODY = lookup(entries.c.body, entries, claims.c.number)
_ROWS = Prepared(
    lambda dialect: select(*claims.c["number", "source", "write", "id"], _BODY).where(
        ours(claims), among_numbers(claims, dialect)
    )
)


def _reported_claims(prefix: Prefix, numbers: Sequence[int]) -> Sequence[Claim]:
    """The claims at these entries, for a write's result: a tuple, or packed if they are many."""
    if len(numbers) > _PAGE:
        return PackedClaims(prefix, numbers)
    return tuple(claim.public() for claim in claims_numbered(prefix, numbers))


class PackedClaims(Sequence[Claim]):
    """A read-only sequence of claims, kept compressed and decoded on access.

    It acts as a tuple, in far less memory, and needs no database once it is made.
    """

    def __init__(self, prefix: Prefix, numbers: Sequence[int]) -> None:
        self._length, self._page_size = len(numbers), _PAGE
        self._pages: list[bytes] = []
        examples = {}
        for page in batched(numbers, _PAGE):
            fetched = prefix.fetch_among(_ROWS, page, least=min(page), most=max(page))
            rows = {row[0]: row for row in fetched}
            examples.update({row[1:3]: number for number, row in rows.items()})
            self._pages.append(zlib.compress(msgspec.msgpack.encode([rows[n] for n in page]), 1))
        # Claims of one source and one write differ only in what their own rows say.
        found = claims_numbered(prefix, list(examples.values()))
        self._examples = {(claim.source_entry, claim.write): claim for claim in found}
        self._open: tuple[int, list[Any]] = (-1, [])

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Claim: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Claim, ...]: ...
    def __getitem__(self, index: int | slice) -> Claim | tuple[Claim, ...]:
        if isinstance(index, slice):
            return tuple(self[n] for n in range(self._length)[index])
        page, place = divmod(range(self._length)[index], self._page_size)
        if (opened := self._open)[0] != page:
            opened = self._open = page, msgspec.msgpack.decode(zlib.decompress(self._pages[page]))
        number, source, write, raw_id, encoded = opened[1][place]
        like, body = self._examples[source, write], decode_body(encoded, ClaimBody, number)
        own = msgspec.structs.asdict(body.draft(like.version))
        citation = body.citation(like.citation.source, like.citation.source_id, like.citation.scope)
        claim = msgspec.structs.replace(
            like, **own, id=raw_id.hex(), entry=number, citation=citation
        )
        return claim.public()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | PackedClaims) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"<{self._length:,} claims>"


class Outcome(NamedTuple):
    """A finished write. `claims` are the entry numbers of the claims that it concerned."""

    after: Prefix
    duplicate: bool
    claims: Sequence[int] = ()
    added: int = 0
    source_id: str | None = None
    retracted: int = 0
    notes: tuple[Note, ...] = ()
    # What added the claims, if it can `recall` them.
    additions: Additions | None = None

    def report(self) -> Write:
        recalled = self.additions.recall(self.after, self.claims) if self.additions else None
        claims = _reported_claims(self.after, self.claims) if recalled is None else recalled
        position = self.after.position
        return Write(position, self.duplicate, claims, self.added, self.source_id, notes=self.notes)
