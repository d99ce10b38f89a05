"""The names in first-format entries to which the second format gives another key.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

The first format filed "MS Orrin" as Ms Orrin. Nothing files a claim again, so from the second
format on, the entry that first used such a name also stands as a link between the two spellings.
`unlink` undoes that like any other link.
"""

from collections.abc import Iterator

from sqlalchemy import select

from claimledger.ledger.db.prefix import POSITION, Prefix, ours
from claimledger.ledger.db.schema import entries
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import JudgementBody
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.model.names import former_spelling
from claimledger.results import Entity

REASON = "an earlier claimledger took the initials for an honorific"

_NAMING = (
    select(entries.c.number, entries.c.kind, entries.c.body)
    .where(ours(entries), entries.c.number <= POSITION, entries.c.body.is_not(None))
    .where(entries.c.kind.in_(["claim", "judgement"]))
    .order_by(entries.c.number)
)


def first_uses(before: Prefix) -> set[int]:
    """The entries of a first-format ledger that first use each such name. It reads every claim."""
    first: dict[Entity, int] = {}
    for number, kind, encoded in before.stream(_NAMING):
        for name, _ in former_names(number, kind, encoded):
            first.setdefault(name, number)
    return set(first.values())


def former_names(number: int, kind: str, encoded: str) -> Iterator[tuple[Entity, Entity]]:
    """Each such name in a claim or a judgement, with a spelling that still has its old key."""
    if kind == "judgement":
        named = [(it.name, it.id) for it in decode_body(encoded, JudgementBody, number).names()]
    else:
        claim = decode_body(encoded, ClaimBody, number)
        named = [(claim.subject, claim.subject_id)]
        named += [(claim.value, claim.value_id)] * (claim.value_type == "entity")
    for name, identifier in named:
        if former := former_spelling(name):
            yield Entity(name, identifier), Entity(former, identifier)
