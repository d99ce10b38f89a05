"""Legal holds and retention classes: what blocks an erasure, and what calls for one."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select

from claimledger.ledger.db.prefix import Prefix, live, lookup, ours
from claimledger.ledger.db.schema import entries, holds, sources
from claimledger.ledger.erasure.entities import seeds_to_erase, seeds_to_hold
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.erasure.treatments import Treatments
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.definitions import RetentionBody
from claimledger.ledger.log.bodies.records import HoldBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.entries import read_entry
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.definitions import all_in_force, in_force
from claimledger.ledger.tables.sources import all_versions
from claimledger.model.time import DAY, format_instant
from claimledger.results import Entity, Hold
from claimledger.results.wording import minute

_SOURCES = select(
    sources.c.number,
    *(lookup(entries.c[name], entries, sources.c.number) for name in ("body", "recorded_at")),
).where(ours(sources))


class Block(NamedTuple):
    """A hold or retention class that bars an erasure: its entry, and the reason in words."""

    entry: int
    reason: str

    @classmethod
    def of(cls, hold: Hold) -> "Block":
        return cls(hold.entry, f"hold {hold.entry} ({hold.reason})")


def holds_in_force(prefix: Prefix) -> list[Hold]:
    numbers = prefix.run(select(holds.c.number).where(ours(holds), live(holds))).scalars().all()
    return [
        Hold(**stamp, source=body.source, entity=body.entity)
        for stamp, encoded in stamped(prefix, numbers)
        for body in [decode_body(encoded, HoldBody, stamp["entry"])]
    ]


class Protection:
    """The holds and retention classes that can block an erasure at the time `now`."""

    def __init__(self, prefix: Prefix, treatments: Treatments, now: int) -> None:
        self._prefix, self._now = prefix, now
        self._held = [(hold, _kept_by(prefix, treatments, hold)) for hold in holds_in_force(prefix)]

    def blocks(self, plan: Plan) -> list[Block]:
        going = plan.pieces
        held = [h for h, kept in self._held if going and (kept is None or going & kept)]
        return sorted({*map(Block.of, held), *_too_young(self._prefix, plan, self._now)})


def _kept_by(prefix: Prefix, treatments: Treatments, hold: Hold) -> set[tuple[int, int]] | None:
    """The `Plan.pieces` that a hold protects: all that erasing its source or entity would remove.

    None means that it holds the whole ledger.
    """
    if hold.entity:
        return Plan(prefix, treatments, seeds_to_hold(prefix, Entity(hold.entity))).pieces
    if hold.source:
        return plan_for(prefix, treatments, hold.source, None).pieces | {(hold.entry, 0)}
    return None


def plan_for(
    prefix: Prefix,
    treatments: Treatments,
    source: str | None,
    entity: Entity | None,
    redact: bool = False,
) -> Plan:
    """The plan for an entity, under all its linked names, or for every version of a source."""
    if entity is not None:
        return Plan(prefix, treatments, seeds_to_erase(prefix, entity, redact=redact))
    return Plan(prefix, treatments, Seeds(all_versions(prefix, source or "")))


def _too_young(prefix: Prefix, plan: Plan, now: int) -> Iterator[Block]:
    """A block for each source in the plan that its retention class still keeps.

    A claim made by a call has no class of its own, and goes when its entity does.
    """
    for number, source in (plan.sources | plan.redacted).items():
        if source.retention is None or (entry := read_entry(prefix, number)) is None:
            continue
        # The term in force when it was recorded still binds, if that is the longer.
        for then in (prefix.at(number), prefix):
            rule = in_force(then, RetentionBody, source.retention)
            if rule and rule.body.at_least:
                until = entry.header.recorded_at + rule.body.at_least * DAY
                if now < until:
                    end = minute(format_instant(until))
                    yield Block(rule.number, f"class {rule.body.name} keeps a source until {end}")


def due(prefix: Prefix, now: int) -> list[int]:
    """The entry numbers of the sources, retracted ones too, that have reached their retention
    class's `at_most`.
    """
    limits = {rule.name: rule.at_most for rule in all_in_force(prefix, RetentionBody)}
    return [
        number
        for number, encoded, recorded_at in prefix.stream(_SOURCES)
        if (days := limits.get(decode_body(encoded, SourceBody, number).retention or ""))
        is not None
        and recorded_at + days * DAY <= now
    ]
