"""The queue's conflicts, and the rulings on them that await approval."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from claimledger.algebra.conflicts import HeldValue, LoggedRuling
from claimledger.algebra.letters import in_letter_order
from claimledger.algebra.policies import label
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import TimedConflict, Timeline
from claimledger.errors import InputError
from claimledger.ledger.log.bodies.notes import CONFLICT, UNIQUE, NoteBody
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.claims import id_range
from claimledger.ledger.tables.rectangles import conflicts_by_id, slots_in_view
from claimledger.ledger.tables.slots import read_slot
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.time import ALWAYS, FOREVER
from claimledger.results.answers import ViewedRuling
from claimledger.results.queue import QueueKind
from claimledger.retrieve.queue.items import Particulars, lettered


@dataclass(frozen=True, eq=False)
class ConflictItem:
    """A conflict or, with a `pending` ruling on it, the approval that this awaits."""

    timeline: Timeline
    timed: TimedConflict
    pending: ViewedRuling | None = None

    @cached_property
    def id(self) -> str:
        return f"ruling-{self.pending.entry}" if self.pending else self.timed.id

    @property
    def kind(self) -> QueueKind:
        return "approval" if self.pending else "conflict"

    @property
    def is_contested(self) -> bool:
        return not self.timed.conflict.ruling

    @property
    def slot(self) -> SlotKey:
        return SlotKey(self.timeline.entity.key, self.timeline.predicate.name)

    @property
    def source_count(self) -> int:
        return len({claim.source_key for claim in self.timed.conflict.claims})

    @cached_property
    def basis(self) -> frozenset[int]:
        return frozenset(claim.entry for claim in self.timed.conflict.claims)

    @cached_property
    def sides(self) -> list[HeldValue]:
        return in_letter_order(self.timed.conflict)

    @cached_property
    def blank_note(self) -> NoteBody:
        (start, end), conflict = self.timed
        return NoteBody(
            UNIQUE if conflict.kind == "unique" else CONFLICT,
            tuple(sorted(self.basis)),
            valid_from=None if start == ALWAYS else start,
            valid_to=None if end == FOREVER else end,
        )

    @cached_property
    def ancestry(self) -> frozenset[int]:
        """Its claims, and the withdrawn ones that they have taken the place of.

        Those were corrected, or gave the same values, as a table since replaced does, or were
        rivals that left while the conflict stayed open.
        """
        line, conflict = self.timeline, self.timed.conflict
        found = conflict.claims
        corrected = {claim.corrects for claim in found}
        values = {claim.value.key for claim in found}
        are_rivals = line.predicate.cardinality == "one" and conflict.kind != "unique"
        withdrawn = [(it.retraction.entry, it) for it in line.claims if it.retraction]
        for left_at, claim in sorted(withdrawn, key=lambda pair: -pair[0]):
            is_replaced = claim.entry in corrected or claim.value.key in values
            if is_replaced or (are_rivals and _differed(found, left_at)):
                found.append(claim)
                corrected.add(claim.corrects)
                values.add(claim.value.key)
        return frozenset({claim.entry for claim in found} | set(filter(None, corrected)))

    def continues(self, earlier: NoteBody) -> bool:
        """Whether this is the conflict that a note was written on, or what that has become."""
        is_then = self.timed.interval.overlaps(earlier.interval)
        is_alike = earlier.item == (UNIQUE if self.timed.conflict.kind == "unique" else CONFLICT)
        return is_then and is_alike and not self.ancestry.isdisjoint(earlier.about)

    def opened(self, reader: Reader) -> int:
        if self.pending:
            return self.pending.entry
        return reader.presenter.opening(self.slot, self.timed.id)[0]

    def particulars(self, reader: Reader) -> Particulars:
        reading = reader.reading(self.timeline)
        conflict = reader.presenter.conflict(reading, self.timed)
        if self.timeline.version == FIRST:  # which leaves this out, so that its receipts replay
            _, lapsed = reader.presenter.rulings(reading).unsettled(self.timed)
            conflict = replace(conflict, lapsed=lapsed)
        held = self.timed.conflict
        liked = [it for it, side in zip(held.sides, conflict.values, strict=True) if side.preferred]
        plain = lettered((label(it, held), (c.citation for c in it.claims)) for it in self.sides)
        sides = tuple(
            replace(side, preferred=any(it is each for each in liked))
            for side, it in zip(plain, self.sides, strict=True)
        )
        summary = " | ".join(side.value for side in sides)
        if held.kind == "unique":
            summary = f"{held.sides[0].value.text} is held by {summary}"
        found: Particulars = {
            "subject": conflict.subject,
            "subject_id": conflict.subject_id,
            "predicate": conflict.predicate,
            "summary": summary,
            "sides": sides,
            "lapsed": conflict.lapsed.entry if conflict.lapsed else None,
            "conflict": conflict,
        }
        if ruling := self.pending:
            found["ruling"], found["summary"] = ruling, f"{ruling.actor} ruled for {ruling.chosen}"
        return found


def _differed(claims: Iterable[CitedClaim], position: int) -> bool:
    """Whether two of these claims that were live at a position said different things."""
    said = (
        (claim.negated, claim.value.key)
        for claim in claims
        if claim.entry < position and not (claim.retraction and claim.retraction.entry <= position)
    )
    first = next(said, None)
    return any(each != first for each in said)


def conflicts(reader: Reader, selection: Selection) -> list[ConflictItem]:
    """The selected conflicts, decided ones too, at any valid time unless one was given."""
    viewpoint = reader.viewpoint
    valid_at = viewpoint.valid_at if viewpoint.valid_at_given else None
    wanted = selection.filter(reader.prefix, valid_at)
    found: dict[str, ConflictItem] = {}
    for line in selection.timelines(
        reader.prefix, slots_in_view(reader.prefix, wanted, in_conflict=True)
    ):
        for timed in line.conflicts:
            if valid_at is None or timed.interval.holds(valid_at):
                item = ConflictItem(line, timed)
                found.setdefault(item.id, item)  # each holder of a unique value has it
    return list(found.values())


def still_open(reader: Reader, found: Collection[ConflictItem]) -> list[ConflictItem]:
    """Those that no ruling decides. One with pending rulings gives way to their approvals."""
    return list({it.id: it for conflict in found for it in _awaiting(reader, conflict)}.values())


def _awaiting(reader: Reader, item: ConflictItem) -> Iterator[ConflictItem]:
    if not item.is_contested:
        return
    pending: tuple[ViewedRuling, ...] = ()
    if any(ruling.is_pending for ruling in item.timeline.rulings):
        pending, _ = reader.presenter.rulings(reader.reading(item.timeline)).unsettled(item.timed)
    yield from [ConflictItem(item.timeline, item.timed, ruling) for ruling in pending] or [item]


def as_last_known(reader: Reader, digits: str) -> ConflictItem | None:
    """The conflict whose id starts so, as it stood when it first had that id, if any ever had."""
    rows = conflicts_by_id(reader.prefix, *id_range(digits, "conflict"))
    if len({row.id for row in rows}) > 1:
        raise InputError(f"several conflicts start with {digits}; give more of the id")
    for row in rows:
        key = SlotKey(row.subject_key, row.predicate)
        reading, timed = reader.at(row.known_from).timed_conflict(key, row.id.hex())
        return ConflictItem(reading.timeline, timed)
    return None


def successors(reader: Reader, earlier: ConflictItem) -> list[ConflictItem]:
    """What a conflict is now, decided or not: itself, or those that it has changed into."""
    timelines = read_slot(reader.prefix, earlier.slot).timelines
    now = [ConflictItem(line, timed) for line in timelines for timed in line.conflicts]
    same = [item for item in now if item.id == earlier.id]
    return same[:1] or [item for item in now if item.continues(earlier.blank_note)]


def rulings_on(reader: Reader, earlier: ConflictItem) -> list[LoggedRuling]:
    """The rulings, as they stand now, in the slot that an earlier conflict was in."""
    timelines = read_slot(reader.prefix, earlier.slot).timelines
    return [ruling for timeline in timelines for ruling in timeline.rulings]
