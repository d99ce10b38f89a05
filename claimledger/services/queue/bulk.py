"""Settles many items of the queue in one commit: the rows of a sheet, or by a policy.

Every step is checked against the log as it was before the first, so none can make another look
changed. Rulings, approvals, dismissals and notes are then one write. Each rejection and each
judgement on names follows as a write of its own, since it depends on those before it.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.algebra.policies import prefer
from claimledger.errors import ConflictChangedError, InputError
from claimledger.ledger import transactions
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.store import Store
from claimledger.ledger.write.appender import Appender
from claimledger.model.checks import check_flag, check_text
from claimledger.results import Note, Refusal
from claimledger.results.queue import DecideReport, Settlement
from claimledger.retrieve.queue import conflicts
from claimledger.retrieve.queue.notes import Notes
from claimledger.services.queue import since, strangers
from claimledger.services.queue.sheets import Sheet, read_sheet
from claimledger.services.queue.steps import Planner, Step, dated, ruling_step


class PolicyOptions(NamedTuple):
    """The arguments of `decide_many` that choose a policy and its conflicts, still unchecked."""

    policy: object
    precedence: object
    subject: object
    predicate: object


class BulkOptions(NamedTuple):
    """Its other arguments."""

    reason: object
    dry_run: object
    encoding: object
    recorded_at: object


class _Outcome:
    """What has become of each step so far. A refusal is kept under its row's place in the sheet."""

    def __init__(self) -> None:
        self.settled: list[Settlement] = []
        self.undecided: list[Settlement] = []
        self.refused: dict[int, Refusal] = {}
        self.duplicate = 0
        self.notes: list[Note] = []

    @contextmanager
    def refusing(self, order: int, place: str) -> Iterator[None]:
        try:
            yield
        except (InputError, ConflictChangedError) as error:
            self.refused[order] = Refusal(place, str(error))


class _DryRun(Exception):
    """Raised to roll back a transaction that was only a trial."""


def decide_many(
    store: Store,
    rows: object,
    selected: PolicyOptions,
    options: BulkOptions,
) -> DecideReport:
    reason = None if options.reason is None else check_text(options.reason, "the reason")
    is_dry = check_flag(options.dry_run, "dry_run")
    weighing, selection = selected[:2], Selection(*selected[2:])
    is_by_policy = any(each is not None for each in weighing)
    if is_by_policy == (rows is not None):
        raise InputError("give either a sheet or a policy")
    if not is_by_policy and (selection.subject or selection.predicate):
        raise InputError("a subject or predicate selects for a policy; leave it out with a sheet")
    sheet = Sheet([]) if is_by_policy else read_sheet(rows, options.encoding)
    outcome = _Outcome()
    with suppress(_DryRun), transactions.transaction(store):
        inner = transactions.current(store)
        with inner.write(options.recorded_at) as write:
            position, reader = write.position, inner.reader_of(write.before)
            if is_by_policy:
                steps = _of_policy(reader.weighing(*weighing), selection, reason, outcome)
            else:
                steps = _of_sheet(Planner(reader, store.actor, reason), sheet, outcome)
            logged = _log(write, store.actor, steps)
            end = write.finish().position
        for order, step in steps.items():
            with outcome.refusing(order, step.settlement.place or step.settlement.item):
                later = step.later(inner, options.recorded_at) if step.later else None
                end = later.position if later else end
                if order in logged or (later and not later.duplicate):
                    outcome.settled.append(step.settlement)
                else:
                    outcome.duplicate += 1
        if is_dry:
            raise _DryRun
        position = end
    return DecideReport(
        settled=tuple(outcome.settled),
        duplicate=outcome.duplicate,
        blank=sum(row.is_blank for row in sheet.rows),
        refused=tuple(outcome.refused[order] for order in sorted(outcome.refused)),
        undecided=tuple(outcome.undecided),
        notes=(*sheet.notes, *outcome.notes),
        dry_run=is_dry,
        position=position,
    )


def _of_policy(
    reader: Reader, selection: Selection, reason: str | None, outcome: _Outcome
) -> dict[int, Step]:
    """A ruling for the preferred side of each open conflict that has no ruling pending."""
    presenter, steps = reader.presenter, {}
    if presenter.policy in (None, "keep", "confirm"):
        raise InputError(
            f"the policy {presenter.policy} prefers no side; use evidence, latest or precedence"
        )
    # The policy's own words name values and sources, which an erasure could not find in the log.
    why = reason or f"preferred by the {presenter.policy} policy"
    found = conflicts.still_open(reader, conflicts.conflicts(reader, selection))
    outcome.notes += strangers.in_precedence(reader.prefix, presenter.precedence or (), found)
    if not found:
        outcome.notes += strangers.in_selection(reader.prefix, selection)
    for order, item in enumerate(it for it in found if not it.pending):
        precedence = presenter.precedence or item.timeline.predicate.precedence
        if presenter.policy == "precedence" and not precedence:
            name = item.timeline.predicate.name
            raise InputError(f"{name} has no order of sources; give one as precedence")
        side, told = prefer(
            item.timed.conflict, presenter.policy, precedence, presenter.reliability
        )
        what = dated(reader, item)
        if side and (revocation := since.revoked(item, side)):
            side, told = None, f"{told}, but {revocation}"
        if side is None:
            outcome.undecided.append(Settlement(None, item.id, item.kind, what, None, told))
            continue
        with outcome.refusing(order, f"conflict {item.id[:8]} ({what})"):
            step = ruling_step(reader, item, side, None, why)
            steps[order] = step._replace(settlement=replace(step.settlement, reason=told))
    return steps


def _of_sheet(planner: Planner, sheet: Sheet, outcome: _Outcome) -> dict[int, Step]:
    """The step of each row that is filled in. Rows that contradict each other are all refused."""
    steps: dict[int, Step] = {}
    for order, row in enumerate(sheet.rows):
        outcome.notes += planner.misplaced(row)
        if not row.is_blank:
            with outcome.refusing(order, row.place):
                steps[order] = planner.step(row)
    rivals: dict[object, list[int]] = defaultdict(list)
    for order, step in steps.items():
        for question in step.answers:
            rivals[question].append(order)
    for question, orders in rivals.items():
        places = {steps[it].answers[question]: steps[it].settlement.place for it in orders}
        for order in orders if len(places) > 1 else ():
            own = steps[order].answers[question]
            other = next(place for answer, place in places.items() if answer != own)
            cause = f"{other} says otherwise of the same item; make them agree"
            outcome.refused[order] = Refusal(sheet.rows[order].place, cause)
    return {order: step for order, step in steps.items() if order not in outcome.refused}


def _log(write: Appender, actor: str, steps: dict[int, Step]) -> set[int]:
    """Append what the steps add to the one write, each thing once. Returns those that added any."""
    notes = Notes(write.before)
    seen: set[object] = set()
    logged = set()
    for order, step in steps.items():
        before = write.position
        if step.body and step.body not in seen:
            seen.add(step.body)
            write.append(step.body, step.reason)
        for item in step.annotated:
            earlier, (text, assignee) = notes.on(item), step.annotation
            said = {(item.blank_note, "text", it.text) for it in earlier if it.actor == actor}
            remark, assignment = (item.blank_note, "text", text), (item.blank_note, "to", assignee)
            new = step.annotation._replace(
                text=None if remark in said or remark in seen else text,
                assignee=None if assignment in seen else assignee,
            )
            seen |= {remark, assignment}
            new.log(write, item, earlier)
        if write.position > before:
            logged.add(order)
    return logged
