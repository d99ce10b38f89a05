"""The rule packs that a ledger has adopted."""

from sqlalchemy import select

from claimledger.ledger.db.prefix import AMONG, Prefix, ours
from claimledger.ledger.db.schema import entries
from claimledger.ledger.log.bodies.definitions import PackBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.definitions import all_in_force, all_logged
from claimledger.results.extraction import RulePack

_IMPORTED = select(entries.c.number).where(
    ours(entries), entries.c.number.in_(AMONG), entries.c.imported_at.is_not(None)
)


def packs_in_force(prefix: Prefix) -> list[PackBody]:
    return [body for body in all_in_force(prefix, PackBody) if body.text]


def list_packs(prefix: Prefix) -> list[RulePack]:
    adopted = {number: body for number, body in all_logged(prefix, PackBody) if body.text}
    stamps = {stamp["entry"]: stamp for stamp, _ in stamped(prefix, adopted)}
    imported = {number for (number,) in prefix.among(_IMPORTED, adopted)}
    return [
        RulePack(
            name=body.name,
            hash=body.hash or "",
            predicates=body.predicates,
            text=body.text or "",
            entry=number,
            actor=stamps[number]["actor"],
            recorded_at=stamps[number]["recorded_at"],
            imported=number in imported,
        )
        for number, body in adopted.items()
    ]
