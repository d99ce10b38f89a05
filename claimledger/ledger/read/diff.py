"""What changed between two positions."""

from collections.abc import Iterator

from claimledger.algebra.answers import Reading, Viewpoint, ruling_of
from claimledger.algebra.holdings import OPEN, Ending
from claimledger.algebra.timeline import Timeline
from claimledger.errors import InputError
from claimledger.ledger.db.prefix import batched
from claimledger.ledger.read.corrections import correction_of, replaced_by, viewed_in_its_slot
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.read.versions import gained_since
from claimledger.ledger.tables.claims import claims_numbered, slots_written_since
from claimledger.ledger.tables.judgements import all_judgements, judgements_reaching
from claimledger.ledger.tables.rectangles import slots_changed_since
from claimledger.ledger.tables.rulings import slots_ruled_since
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.model.time import format_instant, parse_time
from claimledger.results import Change, ChangeKind, Conflict, Diff, RulingState


def diff(reader: Reader, since: Viewpoint, selection: Selection) -> Diff:
    """The changes to the selection between `since` and the reader's own viewpoint.

    Of the sources that gained a version, a selection keeps those that its changes cite.
    """
    now = reader.viewpoint
    if since.position > now.position:
        raise InputError(
            f"since is position {since.position}, after the view's {now.position}; swap them"
        )
    window = _Window(reader, since, selection)
    changes = tuple(
        dict.fromkeys([*window.of_claims(), *window.of_conflicts(), *window.of_names()])
    )
    rest_on = [each for change in changes for each in (change.claim, change.conflict) if each]
    names = None
    if selection.subject or selection.predicate:
        cited = claims_numbered(reader.prefix, [it.claim.entry for it in changes if it.claim])
        names = {claim.source_entry: claim.citation.source for claim in cited}
    return Diff(
        versions=tuple(gained_since(reader.prefix, since.position, names)),
        changes=changes,
        since=format_instant(since.known_at),
        since_position=since.position,
        valid_at=format_instant(now.valid_at),
        known_at=format_instant(now.known_at),
        position=now.position,
        imported=any(each.imported for each in rest_on),
    )


class _Window:
    """The stretch of log between two viewpoints, and the changes of each kind in it."""

    def __init__(self, reader: Reader, since: Viewpoint, selection: Selection) -> None:
        self._reader, self._selection = reader, selection
        self._start = since.position
        # The earlier view's valid time. Anything dated before it is back-dated.
        self._then = since.valid_at
        self._wanted = selection.filter(reader.prefix, None)

    def of_claims(self) -> Iterator[Change]:
        prefix, selection, names = self._reader.prefix, self._selection, self._wanted.subject_keys
        found = slots_written_since(prefix, self._start, names)
        found |= slots_ruled_since(prefix, self._start, names)
        keys = sorted(
            key
            for key in found | slots_changed_since(prefix, self._start, self._wanted)
            if selection.predicate in (None, key.predicate)
            and (not names or key.subject_key in names)
        )
        for batch in batched(keys, 500):
            earlier = timelines_of(read_slots(prefix.at(self._start), batch).values())
            ended = {h.claim.entry: h.succession for line in earlier for h in line.holdings}
            stood = {r.record.entry: line.state_of(r) for line in earlier for r in line.rulings}
            for slot in dict.fromkeys(read_slots(prefix, batch).values()):
                for line in (
                    slot.timelines_for(selection.subject) if selection.subject else slot.timelines
                ):
                    reading = self._reader.reading(line)
                    yield from self._written(reading)
                    yield from self._succeeded(reading, ended)
                    yield from self._ruled(line, stood)

    def _written(self, reading: Reading) -> Iterator[Change]:
        """The claims of a timeline that were learned, retracted or corrected in the window."""
        claims = reading.timeline.claims
        new = [claim for claim in claims if claim.entry > self._start]
        corrections = set()
        for claim in claims:
            if claim.retraction and claim.retraction.entry > self._start:
                fix = correction_of(self._reader.prefix, claim, new)
                corrections.add(fix and fix.entry)
                yield self._change("corrected" if fix else "retracted", reading, claim, fix)
        for claim in new:
            if claim.entry in corrections:
                continue
            if old := replaced_by(self._reader.prefix, claim):  # of another subject or predicate
                yield self._change("corrected", reading, old, claim)
            else:
                yield self._change("learned", reading, claim, None)

    def _succeeded(self, reading: Reading, ended: dict[int, Ending | None]) -> Iterator[Change]:
        """A "superseded" or "restored" change for each claim whose end a successor has moved.

        `ended` maps each claim's entry to its ending at the start of the window.
        """
        for holding in reading.timeline.holdings:
            claim, now = holding.claim, holding.succession
            if holding.negated != claim.negated or claim.entry not in ended:
                continue
            before = ended[claim.entry]
            was, is_ = ((each or OPEN).possible_to for each in (before, now))
            if was != is_:
                cause = reading.viewed(now.cause) if now and now.cause else None
                moved = min((each or OPEN).certain_to for each in (before, now))
                kind: ChangeKind = "superseded" if is_ < was else "restored"
                yield Change(kind, moved < self._then, reading.viewed(claim), cause)

    def _ruled(self, timeline: Timeline, stood: dict[int, RulingState]) -> Iterator[Change]:
        """A change for each ruling that was made, was revoked or lapsed in the window.

        `stood` maps each ruling's entry to its state at the start of the window.
        """
        for ruling in timeline.rulings:
            record = ruling.record
            if record.entry > self._start:
                yield Change("ruled", ruling=ruling_of(timeline, ruling))
            if record.approval and record.approval.entry > self._start:
                yield Change("approved", ruling=ruling_of(timeline, ruling))
            was_open = stood.get(record.entry) in ("standing", "pending")
            if record.revocation and record.revocation.entry > self._start:
                yield Change("revoked", ruling=ruling_of(timeline, ruling))
            elif was_open and "lapsed" in timeline.state_of(ruling):
                yield Change("lapsed", ruling=ruling_of(timeline, ruling))

    def of_conflicts(self) -> Iterator[Change]:
        reader = self._reader
        closed = list(reader.closed_conflicts(self._selection, self._start))
        for conflict in [*closed, *reader.conflicts(self._selection)]:
            if conflict.opened_position > self._start:
                yield Change("opened", self._reaches_back(conflict), conflict=conflict)
        for conflict in closed:
            yield Change("closed", self._reaches_back(conflict), conflict=conflict)

    def of_names(self) -> Iterator[Change]:
        if self._selection.predicate is not None:
            return
        prefix, names = self._reader.prefix, self._wanted.subject_keys
        found = all_judgements(prefix) if names is None else judgements_reaching(prefix, names)[0]
        for judgement in sorted(found, key=lambda it: it.entry):
            keys = (name_key(each.name, prefix.version) for each in judgement.names)
            is_about = names is None or any(key in names for key in keys)
            if is_about and judgement.entry > self._start:
                yield Change("judged", judgement=judgement)

    def _change(
        self, kind: ChangeKind, reading: Reading, claim: CitedClaim, cause: CitedClaim | None
    ) -> Change:
        dates = [
            time.latest
            for each in (claim, cause)
            if each and each.modality == "stated"
            for time in (each.valid_from, each.seen_at, each.valid_to)
            if time
        ]
        is_back_dated = bool(self._start) and any(date < self._then for date in dates)
        if cause and cause.corrects and not _has_both(reading, claim, cause):
            old, new = (viewed_in_its_slot(self._reader, each) for each in (claim, cause))
            return Change(kind, is_back_dated, old, new)
        return Change(
            kind, is_back_dated, reading.viewed(claim), reading.viewed(cause) if cause else None
        )

    def _reaches_back(self, conflict: Conflict) -> bool:
        """Whether the conflict is back-dated: it starts before the earlier view's valid time."""
        start, zone = conflict.valid_from, self._reader.viewpoint.zone
        return bool(self._start and start and parse_time(start, zone).earliest < self._then)


def _has_both(reading: Reading, one: CitedClaim, other: CitedClaim) -> bool:
    return {one.entry, other.entry} <= {claim.entry for claim in reading.timeline.claims}
