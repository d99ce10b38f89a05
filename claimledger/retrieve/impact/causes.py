"""The writes that made an answer differ, each with who made it, when and why."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from claimledger.algebra.answers import Reading, ruling_of
from claimledger.algebra.slots import SlotKey
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.read.corrections import correction_of, replaced_by, viewed_in_its_slot
from claimledger.ledger.read.impact import trust_entry
from claimledger.ledger.read.reader import HOLDING, Reader
from claimledger.ledger.read.sources import Version, versions_named
from claimledger.ledger.tables import definitions
from claimledger.ledger.tables.claims import claims_numbered, slots_by
from claimledger.ledger.tables.dismissals import dismissals_of
from claimledger.ledger.tables.judgements import judgements_reaching, names_of
from claimledger.ledger.tables.slots import read_slot, read_slots, timelines_of
from claimledger.model.claims import CitedClaim
from claimledger.model.doubts import read_doubt
from claimledger.model.names import UNMARKED, mark_of, name_key
from claimledger.model.predicates import RULES
from claimledger.model.time import ALWAYS
from claimledger.results import Entity, Unread, ViewedClaim, wording
from claimledger.results.impact import ImpactChange, ImpactKind
from claimledger.retrieve.impact.citations import Revision, restatement
from claimledger.retrieve.impact.outlines import Point

_Changes = Iterator[ImpactChange]


class Causes:
    """Explains the differences between two readers that are at one valid time."""

    def __init__(self, then: Reader, now: Reader) -> None:
        self._then, self._now = then, now
        self._since = then.prefix.position

    def of(self, before: Point | None, after: Point | None) -> list[ImpactChange]:
        """The changes behind one point of an outline. Incidental ones are a last resort."""
        points = [point for point in (before, after) if point]
        cited = (claim for point in points for claim in point.claims)
        slots = dict.fromkeys(
            [
                *(point.slot for point in points if point.slot),
                *((Entity(it.subject, it.subject_id), it.predicate) for it in cited),
            ]
        )
        found = list(self._of_doubts(*(point.unread if point else () for point in (before, after))))
        incidental: list[ImpactChange] = []
        for subject, predicate in slots:
            found += self._of_slot(subject, predicate, incidental)
        return found or incidental or list(self._of_namesakes(slots)) or list(self._of_rules())

    def of_withdrawn(self, entries: Sequence[int]) -> _Changes:
        """The retraction of each of these claims, with any correction."""
        for claim in claims_numbered(self._now.prefix, entries):
            for reading in self._now.get(claim.subject, claim.predicate).readings:
                own = (it for it in reading.timeline.claims if it.entry == claim.entry)
                yield from (self._retraction(reading, it) for it in own)

    def of_revision(self, revision: Revision) -> _Changes:
        source, successor = revision
        if successor:
            yield self._version(successor)
            return
        for version in versions_named(self._now.prefix, [source.id]):
            if version.number == source.number and version.retracted:
                yield self._change("retracted", version.retracted, f"source {source.name}")

    def of_procedure(self, name: str) -> _Changes:
        """Its withdrawals and its back-dated versions, or else any that are new."""
        versions = versions_named(self._now.prefix, [name])
        gone = [it.retracted for it in versions if it.retracted and it.retracted > self._since]
        yield from (self._change("retracted", entry, f"source {name}") for entry in gone)
        new = [it for it in versions if it.number > self._since]
        due = [it for it in new if it.time is not None and it.time <= self._now.viewpoint.valid_at]
        yield from map(self._version, due or new * (not gone))

    def _version(self, version: Version) -> ImpactChange:
        return self._change("revised", version.number, f"{version.name} has another version")

    def _of_slot(self, subject: Entity, predicate: str, incidental: list[ImpactChange]) -> _Changes:
        """The changes to one slot. Those that moved none of its values go in `incidental`."""
        earlier = self._then.get(subject, predicate).readings
        was = {it.entry: each.viewed(it) for each in earlier for it in _claims_of(each)}
        held = {(it.value, it.negated) for it in was.values() if it.state in HOLDING}
        readings = self._now.get(subject, predicate).readings
        told: list[ImpactChange] = []
        for reading in readings:
            told += filter(None, (self._of_claim(reading, it, was) for it in _claims_of(reading)))
            yield from self._of_rulings(reading)
        named = {change.cause.entry for change in told if change.cause}
        for change in told:
            new = change.claim if change.kind == "learned" else None
            if new and new.entry in named:
                continue
            if new and not _adds_a_side(readings, new, held):
                incidental.append(change)
            else:
                yield change
        claims = [claim for reading in (*earlier, *readings) for claim in _claims_of(reading)]
        settings = list(self._of_names(subject, claims))
        if was:
            settings += [*self._of_definition(predicate), *self._of_trust(readings, was)]
        for change in settings:
            before, after = (self._sides(subject, predicate, change.entry + it) for it in (-1, 0))
            if before == after:
                incidental.append(change)
            else:
                yield change

    def _sides(self, subject: Entity, predicate: str, position: int) -> list[object]:
        """The status and the sides of a slot at a position, which may be within a write."""
        prefix, instant = self._now.prefix.at(position), self._now.viewpoint.valid_at
        slot = read_slot(prefix, SlotKey(name_key(subject.name, prefix.version), predicate))
        standings = (line.at(instant) for line in slot.timelines_for(subject))
        return [
            (it.status, sorted(sorted(side.own_entries) for side in it.values)) for it in standings
        ]

    def _of_claim(
        self, reading: Reading, claim: CitedClaim, was: dict[int, ViewedClaim]
    ) -> ImpactChange | None:
        now, before = reading.viewed(claim), was.get(claim.entry)
        if claim.entry > self._since:
            return None if claim.retraction else self._of_new(now, claim)
        if before is None or before.state == "retracted":
            return None
        if claim.retraction:
            if restatement(reading.timeline, claim):
                return None
            had_ended = any(it.succeeded_by == claim.id for it in was.values())
            return (
                self._retraction(reading, claim) if before.state in HOLDING or had_ended else None
            )
        is_ended = before.state in HOLDING and now.state in ("superseded", "possible")
        if not (is_ended and now.succeeded_at != before.succeeded_at and now.succeeded_at):
            return None
        cause = next((it for it in reading.timeline.claims if it.id == now.succeeded_by), None)
        if cause is None:
            return self._of_snapshot(now)
        if cause.entry <= self._since:
            return None
        if old := replaced_by(self._now.prefix, cause):
            return self._correction(old, cause)
        ended = f"{_told(now)} ends at {wording.minute(now.succeeded_at)}"
        text = f"{ended}, because of {_value(reading.viewed(cause))}"
        return self._change(
            "superseded", cause.entry, text, cause, claim=now, cause=reading.viewed(cause)
        )

    def _of_new(self, viewed: ViewedClaim, claim: CitedClaim) -> ImpactChange:
        if old := replaced_by(self._now.prefix, claim):
            return self._correction(old, claim)
        return self._change("learned", claim.entry, _told(viewed), claim, claim=viewed)

    def _of_snapshot(self, claim: ViewedClaim) -> ImpactChange | None:
        versions = versions_named(self._now.prefix, [claim.citation.source])
        due = [it for it in versions if (it.time or ALWAYS) <= self._now.viewpoint.valid_at]
        if not (new := [it.number for it in due if it.number > self._since]):
            return None
        text = f"{_told(claim)} is not in the snapshot of {claim.succeeded_at}"
        return self._change("superseded", new[-1], text, claim=claim, back_dated=True)

    def _retraction(self, reading: Reading, claim: CitedClaim) -> ImpactChange:
        assert claim.retraction
        new = (it for it in reading.timeline.claims if it.entry > self._since)
        if fix := correction_of(self._now.prefix, claim, new):
            return self._correction(claim, fix)
        old = reading.viewed(claim)
        return self._change("retracted", claim.retraction.entry, _told(old), claim, claim=old)

    def _correction(self, claim: CitedClaim, fix: CitedClaim) -> ImpactChange:
        assert claim.retraction
        old, new = (viewed_in_its_slot(self._now, it) for it in (claim, fix))
        is_moved = wording.topic(old) != wording.topic(new)
        text = f"{_told(old)} to {_told(new) if is_moved else _value(new)}"
        return self._change("corrected", claim.retraction.entry, text, fix, claim=old, cause=new)

    def _of_rulings(self, reading: Reading) -> _Changes:
        for logged in reading.timeline.rulings:
            ruling = ruling_of(reading.timeline, logged)
            if not logged.interval.holds(reading.instant):
                continue
            text, revocation = f"for {wording.ruled_for(ruling)}", ruling.revocation
            # Under four eyes it counts from its approval, if ever.
            counted = ruling.approval if ruling.four_eyes else ruling
            if counted and revocation and counted.entry <= self._since < revocation.entry:
                yield self._change("revoked", revocation.entry, text, ruling=ruling)
            elif counted and not revocation and counted.entry > self._since:
                kind: ImpactKind = "approved" if ruling.approval else "ruled"
                yield self._change(kind, counted.entry, text, ruling=ruling)

    def _of_names(self, subject: Entity, claims: Iterable[CitedClaim]) -> _Changes:
        prefix = self._now.prefix
        names = [subject.name, *(it.value.text for it in claims if it.value.type == "entity")]
        found, _ = judgements_reaching(prefix, {name_key(it, prefix.version) for it in names})
        for each in (it for it in found if it.entry > self._since):
            yield self._change("judged", each.entry, wording.judged(each), judgement=each)

    def _of_definition(self, name: str) -> _Changes:
        before, after = (
            definitions.read_predicate(it.prefix, name) for it in (self._then, self._now)
        )
        logged = definitions.in_force(self._now.prefix, PredicateBody, name)
        if logged and before != after:
            settings = (
                (it, getattr(before, it), getattr(after, it)) for it in after.__struct_fields__
            )
            changed = [f"{it} {_setting(new)}" for it, old, new in settings if old != new]
            yield self._change("defined", logged.number, f"{name}, with {', '.join(changed)}")

    def _of_trust(self, readings: Iterable[Reading], was: dict[int, ViewedClaim]) -> _Changes:
        for claim in (it for reading in readings for it in reading.timeline.claims):
            before = was.get(claim.entry)
            if before and before.trust != claim.trust and not claim.retraction:
                entry = trust_entry(self._now.prefix, claim.source_entry)
                text = f"{claim.citation.source} at {claim.trust}, from {before.trust}"
                yield self._change("trusted", entry, text)

    def _of_doubts(self, before: Sequence[Unread], after: Sequence[Unread]) -> _Changes:
        for passage in after:
            if (entry := read_doubt(passage.id).places[0].source) > self._since:
                yield self._change("unread", entry, _quoted(passage))
        for passage in before:
            source = read_doubt(passage.id).places[0].source
            if dismissal := dismissals_of(self._now.prefix, [source]).get(passage.id):
                yield self._change("dismissed", dismissal, _quoted(passage))
            for version in versions_named(self._now.prefix, [passage.citation.source_id]):
                if version.number == source and version.retracted:
                    yield self._change("retracted", version.retracted, f"source {version.name}")

    def _of_namesakes(self, slots: Collection[tuple[Entity, str]]) -> _Changes:
        """The claims, under any predicate, that gave or took these subjects' ids and titles."""
        prefix = self._now.prefix
        names = {key for subject, _ in slots for key in names_of(prefix, subject.name)}
        for line in timelines_of(
            read_slots(prefix, slots_by(prefix, "subject_key", names)).values()
        ):
            reading = self._now.reading(line)
            for claim in line.claims:
                if mark_of(claim.subject, claim.version) == UNMARKED:
                    continue
                if claim.retraction and claim.entry <= self._since < claim.retraction.entry:
                    yield self._retraction(reading, claim)
                elif not claim.retraction and claim.entry > self._since:
                    yield self._of_new(reading.viewed(claim), claim)

    def _of_rules(self) -> _Changes:
        before, after = (definitions.read_predicates(it.prefix) for it in (self._then, self._now))
        for name, predicate in after.items():
            if any(
                getattr(it, rule, None) for it in (predicate, before.get(name)) for rule in RULES
            ):
                yield from self._of_definition(name)

    def _change(
        self,
        kind: ImpactKind,
        entry: int,
        text: str,
        dated: CitedClaim | None = None,
        **fields: Any,
    ) -> ImpactChange:
        """The change that this entry made. It is back-dated if the `dated` claim is."""
        [(stamp, _)] = stamped(self._now.prefix, [entry])
        if dated:
            times = (it for it in (dated.valid_from, dated.seen_at, dated.valid_to) if it)
            fields["back_dated"] = any(it.earliest <= self._now.viewpoint.valid_at for it in times)
        has_reason = kind not in (
            "learned",
            "superseded",
            "defined",
            "trusted",
            "revised",
            "unread",
        )
        return ImpactChange(
            kind,
            text=text,
            entry=entry,
            actor=stamp["actor"],
            recorded_at=stamp["recorded_at"],
            reason=stamp["reason"] if has_reason else None,
            **fields,
        )


def _claims_of(reading: Reading) -> list[CitedClaim]:
    """A timeline's claims, and those of other subjects that vie with them for a unique value."""
    rivals = (claim for conflict in reading.standing.conflicts for claim in conflict.claims)
    return list({claim.entry: claim for claim in (*rivals, *reading.timeline.claims)}.values())


def _adds_a_side(
    readings: Iterable[Reading], new: ViewedClaim, held: set[tuple[str, bool]]
) -> bool:
    """Whether a new claim holds a value that was not `held`, or contests one by its end."""
    if new.state in HOLDING and (new.value, new.negated) not in held:
        return True
    sides = (side for reading in readings for side in reading.standing.values)
    return any(it.negated != new.negated and new.entry in it.own_entries for it in sides)


def _setting(value: object) -> str:
    if isinstance(value, bool) or not value:
        return "on" if value else "off"
    return value if isinstance(value, str) else "changed"


def _told(claim: ViewedClaim) -> str:
    return f"{wording.topic(claim)}: {_value(claim)}"


def _value(claim: ViewedClaim) -> str:
    details = ", ".join([*wording.dates_of(claim), wording.place_of(claim.citation)])
    return f"{wording.value_of(claim)} ({details})"


def _quoted(passage: Unread) -> str:
    return f"{wording.place_of(passage.citation)}: “{passage.citation.quote}”"
