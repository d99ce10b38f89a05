"""Erasure, and the holds and retention classes that govern it."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.errors import ErasureBlockedError, InputError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.db.schema import NOWHERE
from claimledger.ledger.erasure import apply, retention
from claimledger.ledger.erasure.accounts import blocks_in, describe
from claimledger.ledger.erasure.persons.entities import seeds_to_erase
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.protection import Bars, Protection
from claimledger.ledger.erasure.retention import Block
from claimledger.ledger.erasure.scopes import seeds_of_scope, test_for_name
from claimledger.ledger.erasure.scrub import settle
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.log.bodies.definitions import RetentionBody
from claimledger.ledger.log.bodies.records import HoldBody, RetractionBody
from claimledger.ledger.log.positions import Now, now
from claimledger.ledger.read.listings import listing_of
from claimledger.ledger.store import Store
from claimledger.ledger.tables.definitions import all_in_force
from claimledger.ledger.tables.erasable import KINDS, LONGEST_CLASS, undefined_classes
from claimledger.ledger.tables.scopes import names_in, numbers_of
from claimledger.ledger.tables.sources import all_versions, section_named, versions_in
from claimledger.ledger.write.appender import Appender
from claimledger.model.checks import check_choice, check_flag, check_text, check_whole
from claimledger.model.names import check_entity
from claimledger.model.scopes import check_scope
from claimledger.model.sources import check_source_name
from claimledger.model.time import format_instant
from claimledger.results import Entity, Erasure, Listing, Write
from claimledger.results.retention import RetentionClass
from claimledger.results.wording import minute
from claimledger.services.reads import READS
from claimledger.services.retention import on_terms, undefined

_LONGEST_KEEP = 365_000
_BLOCKS_NAMED = 10
TREATMENTS = {name: read.erasure for name, read in READS.items()}


class Target(NamedTuple):
    """What an erasure or a hold is on. With a `source`, the `scope` is the one that has it."""

    source: str | None
    entity: Entity | None
    scope: str | None

    @classmethod
    def of(cls, source: object, entity: object, scope: object) -> "Target":
        if entity is not None and (source is not None or scope is not None):
            other = "scope" if source is None else "source"
            raise InputError(f"give a {other} or an entity, not both")
        return cls(
            None if source is None else check_source_name(source),
            None if entity is None else check_entity(entity, "entity"),
            None if scope is None else check_scope(scope),
        )


class Request(NamedTuple):
    """An erasure as it was asked for."""

    target: Target
    redact: bool
    only_free: bool

    @classmethod
    def of(
        cls, source: object, entity: object, scope: object, redact: object, only_free: object
    ) -> "Request":
        target = Target.of(source, entity, scope)
        if not any(target):
            raise InputError("there is nothing to erase; give a source, an entity or a scope")
        request = cls(target, check_flag(redact, "redact"), check_flag(only_free, "only_free"))
        if request.redact and target.entity is None:
            raise InputError(
                "redact takes the passages that name an entity; give one, or leave it out"
            )
        return request


def _seeds(prefix: Prefix, request: Request) -> Seeds:
    source, entity, scope = request.target
    if entity is not None:
        return seeds_to_erase(prefix, entity, redact=request.redact)
    if source is None:
        return seeds_of_scope(prefix, scope or "")
    if scope is None:
        return Seeds(all_versions(prefix, source))
    section = prefix.section(numbers_of(prefix, [scope]).get(scope, NOWHERE))
    return Seeds(versions_in(section, source))


def _planned(prefix: Prefix, request: Request) -> tuple[Plan, Bars]:
    seeds = _seeds(prefix, request)
    protection = Protection(prefix, retention.Classes(prefix))
    if request.only_free:
        return protection.free_plan(TREATMENTS, seeds)
    plan = Plan(prefix, TREATMENTS, seeds)
    return plan, protection.bars(plan)


def preview(store: Store, request: Request) -> Erasure:
    with store.reading() as prefix:
        return describe(prefix, *_planned(prefix, request))


def erase(
    store: Store, request: Request, reason: object, shown: Erasure | None, scrub: object
) -> Erasure:
    why, scrubs = check_text(reason, "the reason"), check_flag(scrub, "scrub")
    with store.own_write() as write:
        plan, bars = _planned(write.before, request)
        _check_unnamed(plan.seeds, why, store.actor)
        report = describe(write.before, plan, bars)
        _check_as_shown(report, shown)
        is_refused = bool(bars) and not request.only_free
        if bars:
            write.append(apply.refusal(blocks_in(bars)), why)
        position = write.finish().position if is_refused else _carry_out(store, write, plan, why)
    if scrubs:  # even if nothing went, so that a second run finishes one that was cut short
        settle(store.database)
    if is_refused:
        named, more = report.blocked_by[:_BLOCKS_NAMED], len(report.blocked_by[_BLOCKS_NAMED:])
        causes = "; ".join(named) + f"; and {more:,} more, which the preview lists" * bool(more)
        raise ErasureBlockedError(f"nothing was erased, because of {causes}")
    return replace(report, position=position)


def _carry_out(store: Store, write: Appender, plan: Plan, reason: str) -> int:
    """Finish the write, with the erasure if there is anything to it, and return the position."""
    if plan.pieces or plan.newly_deferred:
        return apply.erase(write, store.ledger, plan, reason)
    return write.finish().position


def _check_unnamed(seeds: Seeds, *staying: str) -> None:
    """Raise if a text that will be logged with an erasure has the name that it is to remove."""
    what, test = ("scope", test_for_name(seeds.scope)) if seeds.scope else ("entity", seeds.test)
    if test and any(map(test, staying)):
        raise InputError(f"the reason or the actor names the {what}, and would stay; change it")


def _check_as_shown(report: Erasure, shown: Erasure | None) -> None:
    if shown and _extent(shown) != _extent(report):
        raise InputError("the ledger has changed since the preview; look at it again")


def _extent(erasure: Erasure) -> tuple[object, ...]:
    return erasure.entries, erasure.parts, erasure.passages


def expire(
    store: Store, reason: object, dry_run: bool, shown: Erasure | None, scrub: object
) -> Erasure:
    """Erase what is due. What a hold or a class keeps is passed over, and that is logged."""
    why, scrubs = check_text(reason, "the reason"), check_flag(scrub, "scrub")
    if dry_run:
        with store.reading() as prefix:
            return _due(prefix, now(prefix), shown)[-1]
    with store.own_write() as write:
        plan, blocks, report = _due(write.before, write.now, shown)
        if not write.now.is_behind_log:
            _check_as_shown(report, shown)
        if blocks:
            write.append(apply.refusal(blocks), why)
        position = _carry_out(store, write, plan, why)
    if scrubs:
        settle(store.database)
    if write.now.is_behind_log:
        raise ErasureBlockedError(f"nothing was erased, because of {report.blocked_by[0]}")
    return replace(report, position=position)


def _due(prefix: Prefix, present: Now, shown: Erasure | None) -> tuple[Plan, list[Block], Erasure]:
    if present.is_behind_log:
        clock, head = (minute(format_instant(instant)) for instant in present)
        doubt = (
            f"the clock, which reads {clock} though the log has reached {head}: one of the two is "
            "wrong, so set the clock right, or else use `erase` until it has caught up"
        )
        plan = Plan(prefix, TREATMENTS, Seeds())
        report = replace(describe(prefix, plan, {}), blocked_by=(doubt,))
        return plan, [Block(prefix.position, doubt)], report
    classes = retention.Classes(prefix, present.time)
    due = classes.due()
    if shown:  # more falls due with every moment, and that can wait for the next run
        seen = {*shown.entries, *(each.entry for each in shown.kept)}
        due = {number: entry for number, entry in due.items() if number in seen}
    seeds = retention.seeds_to_expire(prefix, due)
    plan, bars = Protection(prefix, classes, is_expiry=True).free_plan(TREATMENTS, seeds, due)
    report = describe(prefix, plan, bars)
    notes = (*report.notes, *map(undefined, undefined_classes(prefix)))
    return plan, blocks_in(bars), replace(report, notes=notes)


def scrub_file(store: Store) -> bool:
    return settle(store.database)


def hold(store: Store, target: Target, reason: object) -> Write:
    (source, entity, scope), why = target, check_text(reason, "the reason")
    if entity and entity.id:
        raise InputError("a hold covers everyone of a name; give the name alone, or a source")
    with store.own_write() as write:
        if source is not None and scope is None:
            home = section_named(write.before, source).home
            scope = next(iter(names_in(write.before, home)), None)
        write.append(HoldBody(source, entity.name if entity else None, scope), why)
        return Write(write.finish().position, duplicate=False)


def release(store: Store, number: object, reason: object) -> Write:
    entry, why = check_whole(number, "the hold", 1, 2**62), check_text(reason, "the reason")
    with store.own_write() as write:
        if not retention.holds_in_force(write.before, [entry]):
            raise NotFoundError(f"entry {entry} is no hold in force; `holds` lists them")
        write.append(RetractionBody((entry,)), why)
        return Write(write.finish().position, duplicate=False)


def retain(
    store: Store, name: object, at_least: object, at_most: object, covers: object, default: object
) -> Write:
    least, most = (
        None if days is None else check_whole(days, what, 0, _LONGEST_KEEP)
        for days, what in ((at_least, "at_least"), (at_most, "at_most"))
    )
    if least is not None and most is not None and most < least:
        raise InputError(f"at_most is {most} days, less than at_least; raise it")
    own = check_text(name, "the class", limit=LONGEST_CLASS)
    kinds = None if covers is None else _kinds(covers)
    is_default = None if default is None else check_flag(default, "default")
    with store.own_write() as write:
        others = {it.name: it for it in all_in_force(write.before, RetentionBody)}
        current = others.pop(own, None)
        reach = current or RetentionBody(own)
        body = RetentionBody(
            own,
            least,
            most,
            reach.covers if kinds is None else kinds,
            reach.default if is_default is None else is_default,
        )
        for other in others.values():
            _check_apart(body, other)
        if body != current:
            write.append(body)
        after = write.finish()
        notes = tuple(on_terms(after, body, current))
        return Write(after.position, duplicate=body == current, notes=notes)


def _kinds(covers: object) -> tuple[str, ...]:
    given = [covers] if isinstance(covers, str) or not isinstance(covers, Iterable) else covers
    singular = (it.removesuffix("s") if isinstance(it, str) else it for it in given)
    wanted = {check_choice(each, "covers", KINDS) for each in singular}
    return tuple(kind for kind in KINDS if kind in wanted)


def _check_apart(new: RetentionBody, other: RetentionBody) -> None:
    """Raise if two classes would have the same entries, since neither term could be relied on."""
    if new.default and other.default:
        raise InputError(
            f"class {other.name} is the default already; change its terms, or first define it "
            "again with --no-default (default=False)"
        )
    if shared := [kind for kind in new.covers if kind in other.covers]:
        raise InputError(
            f"class {other.name} covers {shared[0]}s already; change its terms, or first define it "
            "again without them"
        )


def classes(store: Store) -> Listing[RetentionClass]:
    with store.reader() as reader:
        return listing_of(reader, retention.classes_in_force(reader.prefix))
