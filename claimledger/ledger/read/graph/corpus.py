"""The live sources as a whole: their texts, and which of them gave no claim."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import func, select

from claimledger.ledger.db.prefix import (
    AMONG,
    POSITION,
    Prefix,
    batched,
    indexed,
    live,
    ours,
    written,
)
from claimledger.ledger.db.schema import claims, entries, sources
from claimledger.ledger.log.passages import decode_sources
from claimledger.model.sources import Source
from claimledger.results import Citation

_OPENING = 200
_LIVE = (ours(sources), live(sources))
_TEXTS = select(sources.c.number, sources.c.id).where(*_LIVE, sources.c.has_text)
_CITED = select(claims.c.number).where(
    indexed(claims), written(claims), claims.c.source == sources.c.number
)
_BODIES = select(*entries.c["number", "body", "imported_at"]).where(
    ours(entries), entries.c.number.in_(AMONG)
)
_RETRACTED = select(func.count()).where(ours(claims), claims.c.retracted <= POSITION)


class Text(NamedTuple):
    """A live source that has a text, with its id and its entry's number."""

    id: str
    number: int
    source: Source
    imported: bool

    def opening(self, start: int, end: int) -> Citation:
        """A citation of the first words of a passage."""
        quote = (self.source.text or "")[start:end]
        if len(quote) > _OPENING:
            quote = quote[:_OPENING].rsplit(maxsplit=1)[0]
        return Citation(
            self.source.name, self.id, start, start + len(quote), quote, scope=self.source.scope
        )


def text_ids(prefix: Prefix, *, unclaimed: bool = False) -> dict[int, str]:
    """The ids of the live texts, by entry number, newest first.

    `unclaimed` keeps only those that never gave a claim.
    """
    rows = prefix.run(_TEXTS.where(~_CITED.exists()) if unclaimed else _TEXTS)
    return {row.number: row.id.hex() for row in sorted(rows, reverse=True)}


def read_texts(prefix: Prefix, ids: dict[int, str]) -> Iterator[Text]:
    for batch in batched(ids, 100):
        rows = sorted(prefix.among(_BODIES, batch), reverse=True)
        bodies = decode_sources(prefix, rows)
        for number, _, imported_at in rows:
            yield Text(ids[number], number, bodies[number].source(), imported_at is not None)


def count_sources(prefix: Prefix) -> int:
    return int(prefix.run(select(func.count()).where(*_LIVE)).scalar_one())


def count_retracted(prefix: Prefix) -> int:
    """How many claims had been retracted by the position."""
    return int(prefix.run(_RETRACTED).scalar_one())
