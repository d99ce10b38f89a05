"""Making, approving and revoking rulings, by the caller's own choice or by asking a judge.

A new ruling is checked here, in `_find_case` and `ruling_for`. Whether a logged one still covers
its conflict is worked out at each read, in `algebra.conflicts`.
"""

from collections.abc import Callable
from threading import Lock
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec.structs import replace

from claimledger.algebra.answers import Reading, ruling_of
from claimledger.algebra.conflicts import HeldValue, InstantConflict, LoggedRuling, winner_among
from claimledger.algebra.policies import label
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import TimedConflict, Timeline
from claimledger.errors import ConflictChangedError, InputError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import RetractionBody, RulingBody
from claimledger.ledger.log.stamps import ERASED, stamped
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import id_range
from claimledger.ledger.tables.rectangles import conflicts_by_id
from claimledger.ledger.tables.rulings import slots_ruled
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.ledger.write.appender import Appender
from claimledger.model.actors import is_same_actor
from claimledger.model.checks import check_text, check_whole, shown
from claimledger.model.time import ALWAYS, FOREVER
from claimledger.results import Conflict, Ruling, Side, Write
from claimledger.services.winners import chosen, chosen_or_lettered

Choice = Side | str | None
# It answers with a side, or None to abstain, and may pair that with its reason.
Judge = Callable[[Conflict], Choice | tuple[Choice, str]]

# Threads that race to one judge ask it once. Processes may each ask, and one verdict is logged.
_asking: WeakValueDictionary[object, Lock] = WeakValueDictionary()
_registry = Lock()
# The record of a ruling that is only being tried: the time rules ask no more than that it is live.
_UNWRITTEN = Ruling(0, "", None, None, False, (), "", None, "", "", "standing", None)


class Case(NamedTuple):
    """An open conflict that is to be ruled on, with the reading of its timeline."""

    reading: Reading
    timed: TimedConflict

    def verdict_of(self, judge: str) -> LoggedRuling | None:
        """This judge's earlier ruling on exactly these claims, even if revoked, or else None."""
        (start, end), conflict = self.timed
        entries = {claim.entry for claim in conflict.claims}
        for ruling in self.reading.timeline.rulings:
            covers = ruling.interval.start <= start and end <= ruling.interval.end
            if covers and ruling.seen == entries and ruling.record.judge == judge:
                return ruling
        return None

    def awaiting(self, side: HeldValue | None) -> LoggedRuling | None:
        """A ruling for this side, over the whole conflict, that only awaits approval."""
        (start, end), conflict = self.timed
        timeline = self.reading.timeline
        for ruling in timeline.rulings:
            covers = ruling.interval.start <= start and end <= ruling.interval.end
            is_for = covers and winner_among(conflict.sides, ruling) is side
            if is_for and timeline.state_of(ruling) == "pending":
                return ruling
        return None

    def repeat(self, ruling: LoggedRuling, position: int) -> Write:
        """The report of a write that would only have repeated this ruling."""
        return Write(position, duplicate=True, ruling=ruling_of(self.reading.timeline, ruling))


def decide(
    store: Store,
    conflict: object,
    winner: object,
    reason: object,
    judge: object,
    judge_id: object,
    when: object,
) -> Write:
    if judge is not None or judge_id is not None:
        if winner is not None or reason is not None:
            raise InputError("a judge gives its own winner and reason; leave those out")
        return _ask(store, conflict, judge, judge_id, when)
    why = check_text(reason, "the reason")
    with store.write(when) as write:
        case = _find_case(store.reader_of(write.before), conflict)
        return _rule(write, case, winner, why, None)


def approve(store: Store, ruling: object, reason: object, when: object) -> Write:
    why = check_text(reason, "the reason")
    number = _number_of(ruling)
    with store.write(when) as write:
        found = _ruling_numbered(write.before, number)
        if found.approval and not found.revocation:
            return Write(write.position, duplicate=True, ruling=found)
        write.append(approval_for(write.before, found, store.actor), why)
        after = write.finish()
        return Write(after.position, duplicate=False, ruling=_ruling_numbered(after, number))


def approval_for(prefix: Prefix, ruling: Ruling, actor: str) -> RulingBody:
    """The entry by which `actor` would approve a ruling, as it stands in `prefix`; or an error."""
    _check_approvable(ruling, actor)
    [(_, encoded)] = stamped(prefix, [ruling.entry])
    body = decode_body(encoded, RulingBody, ruling.entry)
    return replace(body, judge=None, pending=False, approves=ruling.entry)


def _check_approvable(ruling: Ruling, actor: str) -> None:
    place = f"ruling {ruling.entry}"
    if ruling.revocation:
        raise ConflictChangedError(
            f"{place} was revoked by {ruling.revocation.actor}; decide the conflict again"
        )
    if not ruling.four_eyes:
        raise InputError(
            f"{place} needs no approval; `rulings --state pending` lists those that do"
        )
    if ruling.actor == ERASED:
        raise InputError(
            f"{place} was made by an actor who has been erased, so no one can be shown to be "
            "another; revoke it, and decide the conflict again"
        )
    for name in filter(None, (ruling.actor, ruling.judge)):
        if is_same_actor(actor, name):
            raise InputError(f"{place} was made by {name}; another actor has to approve it")
    if ruling.state == "moot":
        raise ConflictChangedError(
            f"{place} is moot: its conflict has closed, or another ruling has decided it"
        )
    if ruling.state != "pending":
        raise ConflictChangedError(
            f"{place} has lapsed: its conflict has changed since; `rulings` shows how, and the "
            "conflict has to be decided again"
        )


def _number_of(ruling: object) -> int:
    return check_whole(
        ruling.entry if isinstance(ruling, Ruling) else ruling, "the ruling", 1, 2**62
    )


def revoke(store: Store, ruling: object, reason: object, when: object) -> Write:
    why = check_text(reason, "the reason")
    number = _number_of(ruling)
    with store.write(when) as write:
        duplicate = _ruling_numbered(write.before, number).revocation is not None
        if not duplicate:
            write.append(RetractionBody((number,)), why)
        after = write.finish()
        return Write(after.position, duplicate, ruling=_ruling_numbered(after, number))


def _ask(store: Store, conflict: object, judge: object, judge_id: object, when: object) -> Write:
    """Have a judge rule, unless it already has on these very claims."""
    if not callable(judge):
        raise InputError(f"judge is {shown(judge)}; give a function that takes a Conflict")
    name = check_text(judge_id, "judge_id, which names the judge in the log,", limit=200)
    with _registry:
        turn = _asking.setdefault((store.database.label, store.ledger.id, name), Lock())
    with turn:
        with store.reader() as reader:
            case = _find_case(reader, conflict)
            if verdict := case.verdict_of(name):
                return case.repeat(verdict, reader.prefix.position)
            _check_undecided(case)
            shown_to_judge = reader.presenter.conflict(*case)
        # A judge may take minutes, so no lock on the ledger is held while it thinks.
        answer = judge(shown_to_judge)
        winner, reason = (
            answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
        )
        why = "the judge gave no reason" if reason is None else check_text(reason, "the reason")
        with store.write(when) as write:
            case = _find_case(store.reader_of(write.before), shown_to_judge)
            return _rule(write, case, winner, why, name)


def _find_case(reader: Reader, conflict: object) -> Case:
    """Find an open conflict, given a `Conflict`, its id or the start of its id.

    Raises `ConflictChangedError` if it has since changed or closed.
    """
    conflict_id = conflict.id if isinstance(conflict, Conflict) else conflict
    rows = conflicts_by_id(reader.prefix, *id_range(conflict_id, "conflict"))
    if not rows:
        raise NotFoundError(f"there is no conflict {conflict_id}; `conflicts` lists them")
    if len({row.id for row in rows}) > 1:
        raise InputError(f"several conflicts start with {conflict_id}; give more of the id")
    for row in rows:
        if row.known_to is None or row.known_to > reader.prefix.position:
            return Case(
                *reader.timed_conflict(SlotKey(row.subject_key, row.predicate), row.id.hex())
            )
    fate = "changed" if rows[0].continued else "closed"
    raise ConflictChangedError(
        f"conflict {conflict_id} {fate} at position {rows[0].known_to}; list the conflicts again"
    )


def _rule(write: Appender, case: Case, winner: object, reason: str, judge: str | None) -> Write:
    """Check the winner against the case, and log the ruling.

    The case must have been found under this write's lock, so that no claim can have come between.
    """
    if judge and (verdict := case.verdict_of(judge)):
        return case.repeat(verdict, write.position)
    conflict = case.timed.conflict
    if judge:  # which is shown no letters
        side = None if winner is None else chosen(conflict, winner)
    else:
        side = chosen_or_lettered(conflict, winner)
    ruling = ruling_for(case, side, judge)
    if isinstance(ruling, LoggedRuling):
        return case.repeat(ruling, write.position)
    number = write.append(ruling, reason)
    after = write.finish()
    return Write(after.position, duplicate=False, ruling=_ruling_numbered(after, number))


def ruling_for(
    case: Case, side: HeldValue | None, judge: str | None = None
) -> RulingBody | LoggedRuling:
    """The entry that would rule for this side, or the logged ruling that it would only repeat.

    Raises if another side has won already, or if the ruling would not settle the conflict. Only a
    judge may choose no side.
    """
    (interval, conflict), timeline = case.timed, case.reading.timeline
    if conflict.ruling and side is conflict.winner and not judge:
        return conflict.ruling
    if side and side is not conflict.winner:
        _check_undecided(case)
    is_pending = side is not None and timeline.predicate.four_eyes
    if is_pending and not judge and (waiting := case.awaiting(side)):
        return waiting
    winners = (
        [claim.entry for claim in side.claims if claim.entry in side.own_entries] if side else []
    )
    body = RulingBody(
        claims=tuple(sorted({claim.entry for claim in conflict.claims})),
        winners=tuple(winners),
        negated=bool(side and side.negated),
        valid_from=None if interval.start == ALWAYS else interval.start,
        valid_to=None if interval.end == FOREVER else interval.end,
        judge=judge,
        pending=is_pending,
    )
    trial = LoggedRuling(
        interval, frozenset(body.claims), frozenset(winners), body.negated, _UNWRITTEN
    )
    if side and not _settles(trial, conflict, timeline):
        raise InputError(
            f"a ruling for {label(side, conflict)} would leave other sides in conflict; choose a "
            "winner that settles them all, or else `correct` or `retract` a claim that is wrong"
        )
    return body


def _settles(ruling: LoggedRuling, conflict: InstantConflict, timeline: Timeline) -> bool:
    """Whether it would decide the conflict throughout. Others may share a claim, and stay open."""
    return all(
        each.ruling is ruling
        for interval, standing in timeline.with_ruling(ruling).stretches()
        if ruling.interval.holds(interval.start)
        for each in standing.conflicts
        if each.key == conflict.key
    )


def _check_undecided(case: Case) -> None:
    if ruling := case.timed.conflict.ruling:
        raise ConflictChangedError(
            f"conflict {case.timed.id[:8]} has been decided by {ruling.record.actor}; "
            f"to decide it otherwise, first revoke ruling {ruling.record.entry}"
        )


def _ruling_numbered(prefix: Prefix, number: int) -> Ruling:
    for timeline in timelines_of(read_slots(prefix, slots_ruled(prefix, [number])).values()):
        for ruling in timeline.rulings:
            if ruling.record.entry == number:
                return ruling_of(timeline, ruling)
            if (approval := ruling.record.approval) and approval.entry == number:
                raise InputError(
                    f"entry {number} is the approval of ruling {ruling.record.entry}; give that"
                )
    raise NotFoundError(f"entry {number} is no ruling; `rulings` lists them")
