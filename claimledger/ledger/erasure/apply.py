"""Carries out an erasure. It is the only change ever made to old entries, and is itself logged."""

from msgspec.structs import replace
from sqlalchemy import bindparam, update

from claimledger.ledger.db.prefix import Prefix, in_ledger
from claimledger.ledger.db.schema import entries, parts
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.redaction import cite_passages
from claimledger.ledger.erasure.retention import Block
from claimledger.ledger.log.bodies.records import ErasureBody
from claimledger.ledger.log.catalog import LedgerRow
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.textindex.erasure import passage_counts
from claimledger.ledger.verify.tables import rebuild
from claimledger.ledger.write.appender import Appender
from claimledger.results import Erasure

_BODY = update(entries).where(in_ledger(entries), entries.c.number == bindparam("entry"))
_PART = update(parts).where(
    in_ledger(parts), parts.c.number == bindparam("entry"), parts.c.ordinal == bindparam("part")
)


def describe(prefix: Prefix, plan: Plan, blocks: list[Block]) -> Erasure:
    return Erasure(
        sources=tuple(body.name for body in plan.sources.values()),
        claims=tuple(claim.public() for claim in claims_numbered(prefix, plan.claims)),
        receipts=plan.receipts,
        entries=tuple(plan.entries),
        parts=sum(n not in plan.sources and n not in plan.redacted for n, _ in set(plan.parts)),
        blocked_by=tuple(block.reason for block in blocks),
        position=prefix.position,
        definitions=tuple(sorted(plan.definitions)),
        passages=tuple(cite_passages(plan.redacted, plan.seeds.passages)),
        notes=plan.seeds.notes,
    )


def refusal(blocks: list[Block]) -> ErasureBody:
    return ErasureBody(blocked_by=tuple(sorted({block.entry for block in blocks})))


def erase(write: Appender, ledger: LedgerRow, plan: Plan, reason: str) -> int:
    """Log the erasure, blank what it lists, and return the new position.

    Every derived table is then made afresh, so that no index can keep a trace.
    """
    body = replace(plan.body(), passages=passage_counts(plan.sources | plan.redacted))
    write.append(body, reason)
    after = write.finish()
    after.run_each(_BODY.values(body=None, salt=None), [{"entry": n} for n in body.entries])
    named = [{"entry": number, "part": ordinal} for number, ordinal in body.parts]
    after.run_each(_PART.values(text=None, salt=None), named)
    return rebuild(after, ledger).position
