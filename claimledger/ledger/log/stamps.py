"""Who wrote an entry, when, and for what reason."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict

from sqlalchemy import select

from claimledger.ledger.db.prefix import AMONG, Prefix, lookup_any, ours
from claimledger.ledger.db.schema import entries, parts
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.definitions import ActorBody
from claimledger.model.time import format_instant
from claimledger.results import Retraction

ERASED = "(erased)"

_actors = entries.alias("actors")
# For a query on `entries`.
ACTOR_BODY = lookup_any(_actors.c.body, _actors, entries.c.actor)
REASON = (
    select(parts.c.text)
    .where(ours(parts), parts.c.number == entries.c.number, parts.c.ordinal == 1)
    .where(entries.c.kind != "original")
    .scalar_subquery()
)

_STAMPED = select(
    *entries.c["number", "body", "recorded_at", "actor"],
    ACTOR_BODY.label("actor_body"),
    REASON.label("reason"),
).where(ours(entries), entries.c.number.in_(AMONG))


class Stamp(TypedDict):
    """Who wrote an entry, when and why, under the names that results have for those fields."""

    entry: int
    actor: str
    recorded_at: str
    reason: str


class StampedBody(NamedTuple):
    stamp: Stamp
    encoded: str


def actor_name(row: Any) -> str:
    """The name of the actor of a row that has `actor`, and `ACTOR_BODY` as `actor_body`."""
    return name_in(row.actor_body, row.actor)


def name_in(actor_body: str | None, number: int) -> str:
    """The name in the body of an actor's entry, or `ERASED`."""
    return ERASED if actor_body is None else decode_body(actor_body, ActorBody, number).name


def stamped(prefix: Prefix, numbers: Iterable[int]) -> list[StampedBody]:
    """The stamp and the encoded body of each of these entries, in order."""
    return [
        StampedBody(
            {
                "entry": row.number,
                "actor": actor_name(row),
                "recorded_at": format_instant(row.recorded_at),
                "reason": ERASED if row.reason is None else row.reason,
            },
            row.body,
        )
        for row in sorted(prefix.among(_STAMPED, set(numbers)), key=lambda row: row.number)
    ]


def retractions(prefix: Prefix, numbers: Iterable[int | None]) -> dict[int | None, Retraction]:
    """The retractions at these entry numbers, by number.

    None, and any number past the prefix's position, are skipped.
    """
    made = (number for number in numbers if number and number <= prefix.position)
    return {stamp["entry"]: Retraction(**stamp) for stamp, _ in stamped(prefix, made)}
