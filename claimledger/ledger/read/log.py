"""Lists the log's latest entries, decoded for people to read."""

from functools import cache, partial

from msgspec.structs import replace
from sqlalchemy import func, select

from claimledger.ledger.db.prefix import POSITION, Prefix, lookup, ours
from claimledger.ledger.db.schema import claims, entries, sources
from claimledger.ledger.log.bodies import decode_body, encode_body, shapes_in
from claimledger.ledger.log.passages import decode_sources
from claimledger.ledger.log.stamps import ACTOR_BODY, REASON, actor_name
from claimledger.ledger.tables.scopes import names_in
from claimledger.model.checks import check_choice, check_whole
from claimledger.model.formats import LATEST
from claimledger.model.time import format_instant
from claimledger.results import Entry, FrozenMap

_ID = func.coalesce(*(lookup(table.c.id, table, entries.c.number) for table in (claims, sources)))
_ENTRIES = (
    select(entries, ACTOR_BODY.label("actor_body"), REASON.label("text"), _ID.label("id"))
    .where(ours(entries), entries.c.number <= POSITION)
    .order_by(entries.c.number.desc())
)


def last_entries(
    prefix: Prefix, limit: object, offset: object, kind: object
) -> tuple[list[Entry], bool]:
    """The last `limit` entries of a kind, before the last `offset`, and whether any are older.

    They are oldest first. None lifts the limit, or stands for every kind.
    """
    query = _ENTRIES.offset(min(check_whole(offset, "offset", 0), prefix.position) or None)
    if kind is not None:
        query = query.where(entries.c.kind == check_choice(kind, "kind", shapes_in(LATEST)))
    most = prefix.position if limit is None else check_whole(limit, "limit", 1)
    rows = prefix.run(query.limit(min(most, prefix.position) + 1)).all()
    rows, has_more = rows[:most], len(rows) > most
    texts = decode_sources(prefix, [(row.number, row.body) for row in rows if row.kind == "source"])
    # A source is shown with its text in one piece, however it is stored.
    whole = {n: encode_body(replace(it, passages=())) for n, it in texts.items() if it.passages}
    names = cache(partial(names_in, prefix))
    found = [
        Entry(
            number=row.number,
            kind=row.kind,
            actor=actor_name(row),
            recorded_at=format_instant(row.recorded_at),
            imported_at=None if row.imported_at is None else format_instant(row.imported_at),
            ends_write=row.ends_write,
            id=row.id and row.id.hex(),
            body=FrozenMap(
                decode_body(whole.get(row.number) or row.body or "{}", dict, row.number).items()
            ),
            reason=None if row.kind in ("receipt", "source") else row.text,
            erased=row.body is None,
            leaf=row.leaf.hex(),
            scopes=names(row.scope),
        )
        for row in reversed(rows)
    ]
    return found, has_more
