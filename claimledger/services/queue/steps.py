"""Turns a row of a sheet into the step that it asks for, checked against one position."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from claimledger.algebra.answers import ruling_of, subject_of
from claimledger.algebra.conflicts import HeldValue, LoggedRuling, winner_among
from claimledger.algebra.policies import label
from claimledger.algebra.timeline import Timeline
from claimledger.errors import ConflictChangedError, InputError, NotFoundError
from claimledger.ledger.log.bodies.records import DismissalBody, RulingBody
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.store import Store
from claimledger.ledger.tables.dismissals import dismissed
from claimledger.model.checks import check_text, shown
from claimledger.model.doubts import read_doubt
from claimledger.model.time import ALL_TIME, format_bound
from claimledger.results import FrozenMap, Note, Verdict, Write
from claimledger.results.cells import safe
from claimledger.results.queue import QueueKind, Settlement
from claimledger.results.sheet import WORDS, remarks
from claimledger.results.wording import extent_of, spelt
from claimledger.retrieve.queue import conflicts, listing, names
from claimledger.retrieve.queue.conflicts import ConflictItem
from claimledger.retrieve.queue.doubts import DiscrepancyItem, UnreadItem
from claimledger.retrieve.queue.items import ItemId, OpenItem, read_id
from claimledger.retrieve.queue.names import DuplicateItem
from claimledger.retrieve.queue.notes import Notes
from claimledger.services import identity, rulings
from claimledger.services.queue import since
from claimledger.services.queue.notes import Annotation
from claimledger.services.queue.sheets import SheetRow
from claimledger.services.winners import winner_in

_VERDICTS: dict[str, Verdict] = {"link": "same", "distinguish": "different"}
# A spreadsheet drops the leading zeros of a short id, and what is left might start another.
_SHORTEST_ID = 8


class Step(NamedTuple):
    """What one row adds to the log: a `body` with its `reason`, a `later` write, or neither.

    `answers` has what it says to each question that another row might answer otherwise.
    """

    settlement: Settlement
    answers: Mapping[Any, object] = FrozenMap()
    body: RulingBody | DismissalBody | None = None
    reason: str = ""
    later: Callable[[Store, object], Write] | None = None
    annotation: Annotation = Annotation(None, None)
    annotated: Sequence[OpenItem] = ()


def about(item: OpenItem) -> str:
    """What an item is about, in a few words."""
    match item:
        case ConflictItem() if item.timed.conflict.kind == "unique":
            return f"the holder of {item.timeline.predicate.name} {item.sides[0].value.text}"
        case ConflictItem():
            return f"{spelt(subject_of(item.timeline))}, {item.timeline.predicate.name}"
        case UnreadItem():
            return f"{item.answers[0].subject}, {item.found.predicate}"
        case DiscrepancyItem():
            return " and ".join(side.citation.source for side in item.found.sides)
        case DuplicateItem():
            return " and ".join(map(spelt, item.found.names))
    return item.id


def dated(reader: Reader, item: OpenItem) -> str:
    """As `about`, with the dates of a conflict that has any."""
    if not isinstance(item, ConflictItem) or item.timed.interval == ALL_TIME:
        return about(item)
    start, end = (format_bound(it, reader.viewpoint.zone) for it in item.timed.interval)
    return f"{about(item)}, {extent_of(start, end)}"


def ruling_step(
    reader: Reader, item: ConflictItem, side: HeldValue, place: str | None, reason: str
) -> Step:
    ruling = rulings.ruling_for(rulings.Case(reader.reading(item.timeline), item.timed), side)
    body = ruling if isinstance(ruling, RulingBody) else None
    choice, is_pending = label(side, item.timed.conflict), bool(body and body.pending)
    settlement = Settlement(
        place, item.id, "conflict", dated(reader, item), choice, reason, is_pending
    )
    return Step(settlement, {item.id: side.key}, body, reason)


class Planner:
    """Makes the steps of one sheet. `reason` is for the rows that give none."""

    def __init__(self, reader: Reader, actor: str, reason: str | None) -> None:
        self._reader, self._actor, self._reason = reader, actor, reason
        self._open = cache(self._read_open)

    def step(self, row: SheetRow) -> Step:
        """Raises `InputError` or `ConflictChangedError` if the row is to be refused."""
        if row.fault:
            raise InputError(row.fault)
        wanted = _id_in(row)
        if row.reason and not row.winner:
            raise InputError("it has a reason but no winner; give one, or move the words to note")
        annotation = Annotation.checked(row.note or None, row.assign or None)
        assign = annotation.assignee
        items = self._items(wanted)
        self._check_aligned(row, items)
        if row.winner:
            if not (reason := row.reason or self._reason):
                raise InputError("it has a winner but no reason; give one, or one for all rows")
            step = self._settling(row, wanted, items, check_text(reason, "the reason"))
        elif items:
            what = dated(self._reader, items[0])
            step = Step(Settlement(row.place, items[0].id, wanted.kind, what, None, None))
        else:
            raise _not_open()
        if assign is not None:
            for notes in map(self._notes.on, items):
                since.check_assignment(notes, assign, self._actor, self._position(row))
        assigned = {} if assign is None else {("assign", it.blank_note): assign for it in items}
        answers: dict[Any, object] = {**step.answers, **assigned}
        return step._replace(
            answers=answers,
            annotation=annotation,
            annotated=items if any(it is not None for it in annotation) else (),
        )

    def misplaced(self, row: SheetRow) -> Iterator[Note]:
        """A note for each column that only shows what is logged, but that has been typed in."""
        if not (row.assigned_so_far or row.notes_so_far):
            return
        try:
            logged = [self._notes.on(item) for item in self._items(_id_in(row))]
        except InputError:
            return
        names = {safe(note.assignee or "") for notes in logged for note in notes}
        texts = {safe(remarks(it[:end])).strip() for it in logged for end in range(len(it) + 1)}
        for cell, known, column, meant in (
            (row.assigned_so_far, names, "assigned so far", "assign"),
            (row.notes_so_far, texts, "notes so far", "note"),
        ):
            if logged and cell and cell not in known:
                yield Note(
                    row.place, f"what is typed under {column!r} is not read; move it to {meant}"
                )

    def _position(self, row: SheetRow) -> int | None:
        """One that the log has not reached is another ledger's, and tells nothing."""
        position = row.written_at
        return position if position and position <= self._reader.prefix.position else None

    @cached_property
    def _notes(self) -> Notes:
        return Notes(self._reader.prefix)

    @cached_property
    def _conflicts(self) -> dict[str, ConflictItem]:
        """By id and in its order, decided ones too."""
        found = conflicts.conflicts(self._reader, Selection())
        return {item.id: item for item in sorted(found, key=lambda item: item.id)}

    @cached_property
    def _conflict_ids(self) -> list[str]:
        return list(self._conflicts)

    @cached_property
    def _rulings(self) -> dict[int, tuple[Timeline, LoggedRuling]]:
        timelines = {item.timeline for item in self._conflicts.values()}
        return {it.record.entry: (line, it) for line in timelines for it in line.rulings}

    @cached_property
    def _topics(self) -> set[str]:
        return set(map(about, self._conflicts.values()))

    @cached_property
    def _judged(self) -> dict[str, Verdict]:
        return names.judged_pairs(self._reader)

    def _read_open(self, kind: QueueKind) -> dict[str, OpenItem]:
        if kind == "approval":
            return {
                it.id: it for it in conflicts.still_open(self._reader, self._conflicts.values())
            }
        return {item.id: item for item in listing.open_items(self._reader, Selection(), [kind])}

    def _items(self, wanted: ItemId) -> Sequence[OpenItem]:
        """The item with this id, if it is open. For a conflict, what it is now, decided or not."""
        if wanted.kind != "conflict":
            item = self._open(wanted.kind).get(wanted.text)
            return [item] if item else []
        if current := self._current(wanted.text):
            return [current]
        return conflicts.successors(self._reader, self._earlier(wanted.text))

    def _current(self, digits: str) -> ConflictItem | None:
        at = bisect_left(self._conflict_ids, digits)
        found = [it for it in self._conflict_ids[at : at + 2] if it.startswith(digits)]
        if len(found) > 1:
            raise InputError(f"several conflicts start with {digits}; give more of the id")
        return self._conflicts[found[0]] if found else None

    def _earlier(self, digits: str) -> ConflictItem:
        if found := conflicts.as_last_known(self._reader, digits):
            return found
        raise NotFoundError(f"there is no conflict {digits}; is the sheet of another ledger?")

    def _check_aligned(self, row: SheetRow, items: Sequence[OpenItem]) -> None:
        """Refuse a row that shows another conflict than its id, as after sorting only some columns.

        Any other difference is let pass, since a spreadsheet may have rewritten the subject.
        """
        own = [
            it
            for it in items
            if isinstance(it, ConflictItem) and it.timed.conflict.kind != "unique"
        ]
        topic = f"{row.subject}, {row.predicate}"
        if own and topic not in map(about, own) and topic in self._topics:
            raise InputError(
                f"its id is that of {about(own[0])}, not of {topic}; if only some columns were "
                "sorted, undo that"
            )

    def _settling(
        self, row: SheetRow, wanted: ItemId, items: Sequence[OpenItem], reason: str
    ) -> Step:
        if wanted.kind == "conflict":
            return self._ruling(row, wanted.text, items, reason)
        word, words = row.winner.casefold(), WORDS[wanted.kind]
        if word not in words:
            cause = f"its winner is {shown(row.winner)}, but it is no conflict"
            raise InputError(f"{cause}; write {' or '.join(words)}")
        item = items[0] if items else None
        what = dated(self._reader, item) if item else wanted.text
        settlement = Settlement(row.place, wanted.text, wanted.kind, what, word, reason)
        step = Step(settlement, {wanted.text: word}, reason=reason)
        if wanted.kind == "approval":
            return self._approval(step, int(wanted.text.removeprefix("ruling-")), item)
        if wanted.kind == "duplicate":
            return self._judgement(step, _VERDICTS[word], item, self._position(row))
        doubt = read_doubt(wanted.text)
        body = DismissalBody(tuple((*place,) for place in doubt.places), doubt.predicate)
        if not item and doubt.id not in dismissed(self._reader.prefix, body.sources):
            raise _not_open()
        return step._replace(body=body) if item else step

    def _ruling(self, row: SheetRow, digits: str, now: Sequence[OpenItem], reason: str) -> Step:
        if item := self._current(digits):
            side = winner_in(item.timed.conflict, row.winner)
            step = ruling_step(self._reader, item, side, row.place, reason)
            if step.body:
                since.check_ruling(item, side, self._position(row))
            return step
        earlier = self._earlier(digits)
        side = winner_in(earlier.timed.conflict, row.winner)
        # It may have been ruled on by this very row, and have changed only since.
        was_ruled = any(
            (ruling.seen, ruling.interval) == (earlier.basis, earlier.timed.interval)
            and not ruling.record.revocation
            and winner_among(earlier.timed.conflict.sides, ruling) is side
            for ruling in conflicts.rulings_on(self._reader, earlier)
        )
        if was_ruled and not any(isinstance(it, ConflictItem) and it.is_contested for it in now):
            return Step(Settlement(row.place, earlier.id, "conflict", about(earlier), None, None))
        place = f"conflict {digits[:8]} ({dated(self._reader, earlier)})"
        if not now:
            raise ConflictChangedError(
                f"{place} has closed since the sheet was written; drop the row"
            )
        raise ConflictChangedError(
            f"{place} has changed since the sheet was written; see `queue --item {digits[:8]}`"
        )

    def _approval(self, step: Step, number: int, item: OpenItem | None) -> Step:
        if number not in self._rulings:
            raise _not_open()
        ruling = ruling_of(*self._rulings[number])
        if step.settlement.choice == "reject":
            if not (item or ruling.revocation):
                raise ConflictChangedError(
                    f"ruling {number} no longer awaits approval; `revoke` withdraws it all the same"
                )
            return step._replace(
                later=lambda store, when: rulings.revoke(store, number, step.reason, when)
            )
        if ruling.approval and not ruling.revocation:
            return step
        body = rulings.approval_for(self._reader.prefix, ruling, self._actor)
        pending = item.pending if isinstance(item, ConflictItem) else None
        # Of the rival rulings on a conflict, only one can be approved.
        rivalry = {("approve", it): number for it in (pending.conflicts if pending else ())}
        return step._replace(body=body, answers={**step.answers, **rivalry})

    def _judgement(
        self, step: Step, verdict: Verdict, item: OpenItem | None, position: int | None
    ) -> Step:
        if isinstance(item, DuplicateItem):
            pair = item.found.names
            since.check_judgement(self._reader.prefix, verdict, pair, position)
            return step._replace(
                later=lambda store, when: identity.judge(store, verdict, pair, step.reason, when)
            )
        if self._judged.get(step.settlement.item) != verdict:
            raise _not_open()
        return step


def _id_in(row: SheetRow) -> ItemId:
    if not row.id:
        raise InputError("it has no id; copy that from the item's row")
    try:
        wanted = read_id(row.id)
    except InputError:
        if not row.id[0].isdigit():
            raise
        wanted = None
    if wanted is None or (wanted.kind == "conflict" and len(wanted.text) < _SHORTEST_ID):
        raise InputError(
            f"the id {shown(row.id)} is cut short, or a spreadsheet has rewritten it; give at "
            f'least {_SHORTEST_ID} digits, after "conflict-"'
        )
    return wanted


def _not_open() -> NotFoundError:
    return NotFoundError("its item is not open, or has changed; write the sheet again")
