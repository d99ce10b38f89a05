"""What has been dismissed. A dismissal is indexed as relying on the sources that it is about."""

from collections.abc import Iterable

from sqlalchemy import select

from claimledger.ledger.db.prefix import AMONG, Prefix, lookup, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import entries, reliances
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import DismissalBody

_DISMISSALS = Prepared(
    select(reliances.c.number, lookup(entries.c.body, entries, reliances.c.number)).where(
        ours(reliances), written(reliances), reliances.c.basis.in_(AMONG)
    )
)


def dismissed(prefix: Prefix, sources: Iterable[int]) -> set[str]:
    """The ids of the dismissed passages and discrepancies of these sources, by their entries."""
    return set(dismissals_of(prefix, sources))


def dismissals_of(prefix: Prefix, sources: Iterable[int]) -> dict[str, int]:
    """As `dismissed`, each with the entry that dismissed it."""
    if not prefix.may_have("dismissal"):
        return {}
    rows = prefix.fetch_among(_DISMISSALS, sorted(set(sources)))
    return {decode_body(body, DismissalBody, n).doubt.id: n for n, body in rows if body}
