"""What the queue needs to know of its items: what relied on each, and since when it has waited."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import select

from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, live, lookup, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import claims, entries, receipts, reliances
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import ReceiptBody
from claimledger.ledger.tables.traces import Trace, traced_in

# To look at what is open is not to rely on it, unless an action says so.
_REVIEWS = frozenset({"queue", "conflicts", "discrepancies", "rulings"})

_RELYING = Prepared(
    select(reliances.c.basis, reliances.c.number).where(
        ours(reliances), written(reliances), reliances.c.basis.in_(AMONG)
    )
)
_RECEIPTS = Prepared(
    select(receipts.c.number, lookup(entries.c.body, entries, receipts.c.number)).where(
        ours(receipts), written(receipts), receipts.c.number.in_(AMONG)
    )
)
_TIMES = Prepared(
    select(*entries.c["number", "recorded_at", "imported_at"]).where(
        ours(entries), entries.c.number.in_(AMONG)
    )
)
_NAMING = [
    Prepared(
        select(column, claims.c.number, claims.c.source).where(
            indexed(claims), live(claims), column.in_(AMONG)
        )
    )
    for column in (claims.c.subject_key, claims.c.value_key)
]


class Reliances:
    """The receipts that showed some claims (by entry) or sources (by id), and their actions."""

    def __init__(self, prefix: Prefix, claims: Collection[int], sources: Iterable[str]) -> None:
        self._showing: dict[int | str, set[int]] = defaultdict(set)
        for claim, number in prefix.fetch_among(_RELYING, claims):
            self._showing[claim].add(number)
        audiences = prefix.sections if prefix.is_restricted else None
        for source in sources:
            found = traced_in(prefix, Trace("id", source), audiences)
            self._showing[source] = {it.number for it in found}
        numbers: set[int] = set().union(*self._showing.values())
        # The unrestricted ledger's receipts and actions are in the shared section of the indexes,
        # so only their entries tell whether this prefix may see them.
        bodies = {number: body for number, body in prefix.fetch_among(_RECEIPTS, numbers) if body}
        acts = prefix.fetch_among(_RELYING, bodies)
        seen = when_written(prefix, {action for _, action in acts})
        self._actions: dict[int, list[int]] = defaultdict(list)
        for number, action in acts:
            if action in seen:
                self._actions[number].append(action)
        self._counted = {
            number
            for number, body in bodies.items()
            if number in self._actions or not _is_review(decode_body(body, ReceiptBody, number))
        }

    def on(self, shown: Iterable[int | str]) -> tuple[int, int]:
        """How many actions relied on any of these claims or sources, and how many receipts."""
        numbers = {n for each in shown for n in self._showing.get(each, ())} & self._counted
        return len({it for n in numbers for it in self._actions.get(n, ())}), len(numbers)


def _is_review(read: ReceiptBody) -> bool:
    return read.review or read.operation in _REVIEWS


class Written(NamedTuple):
    recorded_at: int
    imported: bool


def when_written(prefix: Prefix, numbers: Collection[int]) -> dict[int, Written]:
    rows = prefix.fetch_among(_TIMES, numbers)
    return {number: Written(at, imported_at is not None) for number, at, imported_at in rows}


def claims_naming(prefix: Prefix, keys: Collection[str]) -> dict[str, dict[int, int]]:
    """For each name's key, the entries of the live claims that have it, each with its source's."""
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for query in _NAMING:
        for key, number, source in prefix.fetch_among(query, keys):
            found[key][number] = source
    return found
