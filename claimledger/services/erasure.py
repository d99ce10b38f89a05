"""Erasure, and the holds and retention classes that govern it."""

import msgspec

from claimledger.errors import ErasureBlockedError, InputError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.erasure import apply, retention
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.log.bodies.definitions import RetentionBody
from claimledger.ledger.log.bodies.records import HoldBody, RetractionBody
from claimledger.ledger.log.positions import Now, now
from claimledger.ledger.store import Store
from claimledger.ledger.tables.definitions import in_force
from claimledger.model.checks import check_flag, check_text, check_whole
from claimledger.model.names import check_entity
from claimledger.model.sources import check_source_name
from claimledger.model.time import format_instant
from claimledger.results import Entity, Erasure, Write
from claimledger.results.wording import minute
from claimledger.services.reads import READS

_LONGEST_KEEP = 365_000
_TREATMENTS = {name: read.erasure for name, read in READS.items()}


def _target(source: object, entity: object) -> tuple[str | None, Entity | None]:
    if source is not None and entity is not None:
        raise InputError("give a source or an entity, not both")
    named = None if entity is None else check_entity(entity, "entity")
    return None if source is None else check_source_name(source), named


def _planned(
    prefix: Prefix, source: object, entity: object, redact: object
) -> tuple[Plan, list[retention.Block]]:
    if source is None and entity is None:
        raise InputError("there is nothing to erase; give a source or an entity")
    name, whom = _target(source, entity)
    if check_flag(redact, "redact") and whom is None:
        raise InputError("redact takes the passages that name an entity; give one, or leave it out")
    plan = retention.plan_for(prefix, _TREATMENTS, name, whom, redact is True)
    return plan, retention.Protection(prefix, _TREATMENTS, now(prefix).time).blocks(plan)


def preview(store: Store, source: object, entity: object, redact: object) -> Erasure:
    with store.reading() as prefix:
        return apply.describe(prefix, *_planned(prefix, source, entity, redact))


def erase(
    store: Store,
    source: object,
    entity: object,
    reason: object,
    shown: Erasure | None,
    redact: object,
) -> Erasure:
    why = check_text(reason, "the reason")
    with store.own_write() as write:
        plan, blocks = _planned(write.before, source, entity, redact)
        if plan.seeds.test and any(map(plan.seeds.test, (why, store.actor))):
            raise InputError("the reason or the actor names the entity, and would stay; change it")
        report = apply.describe(write.before, plan, blocks)
        if shown and _extent(shown) != _extent(report):
            raise InputError("the ledger has changed since the preview; look at it again")
        position = write.position
        if blocks:
            write.append(apply.refusal(blocks), why)
            write.finish()
        elif any(_extent(report)):
            position = apply.erase(write, store.ledger, plan, why)
    if blocks:
        raise ErasureBlockedError(f"nothing was erased, because of {'; '.join(report.blocked_by)}")
    return _scrubbed(store, report, position)


def _extent(erasure: Erasure) -> tuple[object, ...]:
    return erasure.entries, erasure.parts, erasure.passages


def expire(store: Store, reason: object, dry_run: bool) -> Erasure:
    """Erase the sources that are due. One under a hold is passed over, and that is logged."""
    why = check_text(reason, "the reason")
    if dry_run:
        with store.reading() as prefix:
            return apply.describe(prefix, *_due(prefix, now(prefix)))
    with store.own_write() as write:
        plan, blocks = _due(write.before, write.now)
        report = apply.describe(write.before, plan, blocks)
        if blocks:
            write.append(apply.refusal(blocks), why)
        if report.entries:
            position = apply.erase(write, store.ledger, plan, why)
        else:
            position = write.finish().position
    if write.now.is_behind_log:
        raise ErasureBlockedError(f"nothing was erased, because of {report.blocked_by[0]}")
    return _scrubbed(store, report, position)


def _due(prefix: Prefix, present: Now) -> tuple[Plan, list[retention.Block]]:
    if present.is_behind_log:
        clock, head = (minute(format_instant(instant)) for instant in present)
        doubt = (
            f"the clock, which reads {clock} though the log has reached {head}: one of the two is "
            "wrong, so set the clock right, or else use `erase` until it has caught up"
        )
        return Plan(prefix, _TREATMENTS, Seeds()), [retention.Block(prefix.position, doubt)]
    protection = retention.Protection(prefix, _TREATMENTS, present.time)
    blocks: set[retention.Block] = set()

    def free(sources: list[int]) -> list[int]:
        """The sources, among these, that no hold or retention class protects. Adds to `blocks`.

        It bisects the list instead of trying each source, since each plan reads the whole log.
        """
        found = protection.blocks(Plan(prefix, _TREATMENTS, Seeds(sources))) if sources else []
        if found and len(sources) > 1:
            return free(sources[: len(sources) // 2]) + free(sources[len(sources) // 2 :])
        blocks.update(found)
        return [] if found else sources

    going = set(free(retention.due(prefix, present.time)))
    return Plan(prefix, _TREATMENTS, Seeds(going)), sorted(blocks)


def _scrubbed(store: Store, report: Erasure, position: int) -> Erasure:
    """Clear the database's free space, and give the report its position.

    This is done even when nothing was found, so that a second run finishes one that was cut short.
    """
    store.database.scrub()
    return msgspec.structs.replace(report, position=position)


def hold(store: Store, source: object, entity: object, reason: object) -> Write:
    name, whom = _target(source, entity)
    if whom and whom.id:
        raise InputError("a hold covers everyone of a name; give the name alone, or a source")
    body, why = HoldBody(name, whom.name if whom else None), check_text(reason, "the reason")
    with store.own_write() as write:
        write.append(body, why)
        return Write(write.finish().position, duplicate=False)


def release(store: Store, number: object, reason: object) -> Write:
    entry, why = check_whole(number, "the hold", 1), check_text(reason, "the reason")
    with store.own_write() as write:
        if entry not in [each.entry for each in retention.holds_in_force(write.before)]:
            raise NotFoundError(f"entry {entry} is no hold in force; `holds` lists them")
        write.append(RetractionBody((entry,)), why)
        return Write(write.finish().position, duplicate=False)


def retain(store: Store, name: object, at_least: object, at_most: object) -> Write:
    least, most = (
        None if days is None else check_whole(days, what, 0, _LONGEST_KEEP)
        for days, what in ((at_least, "at_least"), (at_most, "at_most"))
    )
    if least is not None and most is not None and most < least:
        raise InputError(f"at_most is {most} days, less than at_least; raise it")
    body = RetentionBody(check_text(name, "the class", limit=100), least, most)
    with store.own_write() as write:
        current = in_force(write.before, RetentionBody, body.name)
        duplicate = current is not None and current.body == body
        if not duplicate:
            write.append(body)
        return Write(write.finish().position, duplicate)
