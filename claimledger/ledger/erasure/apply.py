"""Carries out an erasure. It is the only change ever made to old entries, and is itself logged."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import bindparam, update

from claimledger.ledger.db.prefix import Prefix, in_ledger
from claimledger.ledger.db.schema import entries, parts
from claimledger.ledger.erasure import scrub
from claimledger.ledger.erasure.history import remake_history
from claimledger.ledger.erasure.marks import marks_of
from claimledger.ledger.erasure.parcels import unpack
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.retention import Block
from claimledger.ledger.erasure.rows import remove_rows
from claimledger.ledger.erasure.slots import affected_slots
from claimledger.ledger.log.bodies.records import ErasureBody
from claimledger.ledger.log.catalog import LedgerRow
from claimledger.ledger.tables.former_names import former_names
from claimledger.ledger.tables.replies import blank_replies
from claimledger.ledger.textindex.erasure import passage_counts, remove_texts
from claimledger.ledger.verify.tables import rebuild
from claimledger.ledger.write.appender import Appender
from claimledger.model.formats import FIRST
from claimledger.model.time import ALWAYS, FOREVER

_BODY = update(entries).where(in_ledger(entries), entries.c.number == bindparam("entry"))
_PART = update(parts).where(
    in_ledger(parts), parts.c.number == bindparam("entry"), parts.c.ordinal == bindparam("part")
)


def refusal(blocks: Iterable[Block]) -> ErasureBody:
    return ErasureBody(blocked_by=tuple(sorted({block.entry for block in blocks})))


def erase(write: Appender, ledger: LedgerRow, plan: Plan, reason: str) -> int:
    """Log the erasure, blank what it lists, mend the derived tables, and return the position."""
    body = _body(write.before, plan)
    write.append(body, reason)
    after = write.finish()
    scrub.owe(after.connection)
    blank_replies(after, {plan.logged[it].header.scope for it in (*plan.whole, *plan.cut)})
    if _needs_rebuild(plan):
        _blank(after, body)
        return rebuild(after, ledger).position
    slots = affected_slots(after, plan.whole.values())
    _blank(after, body)
    remove_rows(after, plan)
    remove_texts(after, plan.sources)
    if slots:
        remake_history(after, slots, min(plan.whole))
    return after.position


def _body(prefix: Prefix, plan: Plan) -> ErasureBody:
    groups = defaultdict(list)
    for (since, claim), until in sorted(marks_of(prefix, plan).items()):
        groups[since, until].append(claim)
    touched = groups.pop((min(plan.whole, default=0), None), [])
    marks = [(since, until, tuple(claims)) for (since, until), claims in groups.items()]
    return ErasureBody(
        entries=tuple(plan.entries),
        parts=tuple((number, ordinal) for number, ordinal in plan.parts),
        touched=tuple(touched),
        passages=passage_counts(plan.sources | plan.redacted),
        touched_since=tuple((since, claims) for since, until, claims in marks if until is None),
        touched_until=tuple(
            (since, None if until == FOREVER else until, claims)
            for since, until, claims in marks
            if until not in (None, ALWAYS)
        ),
        touched_past=tuple((since, claims) for since, until, claims in marks if until == ALWAYS),
        deferred=tuple((number, ordinal) for number, ordinal in plan.newly_deferred),
        settles=tuple(plan.settled),
    )


def _blank(prefix: Prefix, body: ErasureBody) -> None:
    unpacked = unpack(prefix, {*body.entries, *(n for n, _ in body.parts)}, set(body.parts))
    prefix.run_each(_BODY.values(body=None, salt=None), [{"entry": n} for n in body.entries])
    named = [{"entry": n, "part": ordinal} for n, ordinal in body.parts if n not in unpacked]
    prefix.run_each(_PART.values(text=None, salt=None), named)


def _needs_rebuild(plan: Plan) -> bool:
    """Whether the derived tables must be made afresh, and cannot be mended in place.

    An entity's erasure has read the whole log anyway, and a redaction changes ids. The link that a
    former name stands for passes to the next entry that has the name, and no index finds that.
    """
    return bool(plan.seeds.test or plan.seeds.passages) or any(
        any(former_names(entry.number, entry.header.kind, entry.encoded or ""))
        for entry in plan.whole.values()
        if entry.header.version == FIRST and entry.header.kind in ("claim", "judgement")
    )
