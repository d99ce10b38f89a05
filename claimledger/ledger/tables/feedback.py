"""The index of feedback. Only ranking and the choice of examples read it.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, Prefix, lookup, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.log.bodies.records import FeedbackBody
from claimledger.ledger.log.stamps import ACTOR_BODY, REASON, actor_name
from claimledger.model.time import format_instant
from claimledger.results.memory import Feedback


class Vote(NamedTuple):
    """One piece of feedback. `worth` is 1 for helpful, -1 for unhelpful, and 0 for a comment."""

    number: int
    about: int
    worth: int
    span_start: int | None
    span_end: int | None
    recorded_at: int


_VOTES = Prepared(
    select(
        *schema.feedback.c[Vote._fields[:-1]],
        lookup(schema.entries.c.recorded_at, schema.entries, schema.feedback.c.number),
    ).where(
        ours(schema.feedback),
        written(schema.feedback),
        schema.feedback.c.number > bindparam("after", type_=BigInteger),
    )
)


def index_feedback(prefix: Prefix, number: int, body: FeedbackBody) -> None:
    start, end = body.span or (None, None)
    worth = {True: 1, False: -1, None: 0}[body.helpful]
    row = {"about": body.about, "worth": worth, "span_start": start, "span_end": end}
    prefix.insert(schema.feedback, [{"number": number, **row}])


def votes(prefix: Prefix, after: int = 0) -> list[Vote]:
    """All the feedback `after` an entry and up to the position, oldest first."""
    if not prefix.may_have("feedback"):
        return []
    return sorted(map(Vote._make, prefix.fetch(_VOTES, after=after)))


def well_received(cast: Iterable[Vote]) -> set[int]:
    """The entry numbers with more helpful votes than unhelpful. The latest vote settles a tie."""
    worths: dict[int, list[int]] = defaultdict(list)
    for vote in cast:
        if vote.worth:
            worths[vote.about].append(vote.worth)
    return {about for about, each in worths.items() if (sum(each) or each[-1]) > 0}


def described(prefix: Prefix, cast: Collection[Vote]) -> tuple[Feedback, ...]:
    """These votes with their comments and actors, as a caller is given them."""
    entries = schema.entries
    query = select(
        *entries.c["number", "actor"], ACTOR_BODY.label("actor_body"), REASON.label("comment")
    ).where(ours(entries), entries.c.number.in_(AMONG))
    rows = {row.number: row for row in prefix.among(query, [vote.number for vote in cast])}
    return tuple(
        Feedback(
            entry=vote.number,
            helpful=vote.worth > 0 if vote.worth else None,
            comment=rows[vote.number].comment,
            actor=actor_name(rows[vote.number]),
            recorded_at=format_instant(vote.recorded_at),
        )
        for vote in cast
    )


def recorded_times(prefix: Prefix, numbers: Iterable[int]) -> dict[int, int]:
    """The transaction time of each of these entries."""
    entries = schema.entries
    query = select(*entries.c["number", "recorded_at"]).where(
        ours(entries), entries.c.number.in_(AMONG)
    )
    return dict(prefix.among(query, numbers))
