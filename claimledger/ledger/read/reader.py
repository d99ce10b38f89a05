"""Answers `get`, `facts`, `history` and `conflicts` from the stated claims, at one viewpoint."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

import msgspec

from claimledger.algebra.answers import Presenter, Reading, Viewpoint, subject_of
from claimledger.algebra.conflicts import InstantConflict
from claimledger.algebra.identity import Node
from claimledger.algebra.slots import Slot, SlotKey
from claimledger.algebra.timeline import TimedConflict, Timeline
from claimledger.algebra.voices import Reliability
from claimledger.errors import StorageError
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.erased import any_touched, has_erasures
from claimledger.ledger.tables.judgements import names_of, read_identities
from claimledger.ledger.tables.rectangles import (
    Filter,
    Openings,
    closed_conflicts,
    slots_in_view,
)
from claimledger.ledger.tables.slots import read_slot, read_slots
from claimledger.model.claims import CitedClaim
from claimledger.model.formats import FIRST
from claimledger.model.names import Mark, check_entity, name_key
from claimledger.model.predicates import check_policy, check_precedence, check_predicate_name
from claimledger.model.time import format_instant
from claimledger.results import Answer, Conflict, Entity, LikelyLink, State, ViewedClaim

HOLDING: tuple[State, ...] = ("current", "possible", "contested", "upheld", "overruled")
_TITLES = {"f": "Ms ", "m": "Mr "}


class Selection:
    """The subject and predicate that a read is about. None stands for "any"."""

    def __init__(self, subject: object = None, predicate: object = None) -> None:
        self.subject = None if subject is None else check_entity(subject, "subject")
        self.predicate = None if predicate is None else check_predicate_name(predicate)

    def filter(self, prefix: Prefix, valid_at: int | None) -> Filter:
        """The selection as a filter on stored rows, with every name linked to its subject."""
        if self.subject is None:
            return Filter(valid_at, None, self.predicate)
        return Filter(valid_at, names_of(prefix, self.subject.name), self.predicate)

    def timelines(self, prefix: Prefix, keys: list[SlotKey]) -> Iterator[Timeline]:
        return (timeline for _, timeline in self.in_slots(prefix, keys))

    def in_slots(self, prefix: Prefix, keys: list[SlotKey]) -> Iterator[tuple[Slot, Timeline]]:
        """Yield (slot, timeline) for each timeline in these slots that matches the selected
        subject.

        An entity with linked names is yielded only under its node's key, which is the one that the
        materialised view files it under.
        """
        for batch in batched(keys, 500):
            for key, slot in read_slots(prefix, batch).items():
                meant = slot.timelines_for(self.subject) if self.subject else slot.timelines
                yield from ((slot, line) for line in meant if line.entity.key == key.subject_key)


class SlotAnswer(NamedTuple):
    """An answer, with the readings and the slot from which it was made."""

    answer: Answer
    readings: list[Reading]
    slot: Slot


class ReaderArguments(NamedTuple):
    """A `Reader`'s arguments for settling conflicts, kept unchanged to build similar readers."""

    reliability: Callable[[Prefix], Reliability]
    policy: object
    precedence: object


class Reader:
    """Answers questions about claims at one viewpoint, from what is stated alone.

    `reliability` gives what the `evidence` policy needs, and is called only for that.
    """

    def __init__(
        self,
        prefix: Prefix,
        viewpoint: Viewpoint,
        reliability: Callable[[Prefix], Reliability],
        policy: object = None,
        precedence: object = None,
    ) -> None:
        self.prefix = prefix
        self.viewpoint = viewpoint
        self._openings = Openings(prefix, viewpoint.valid_at)
        self.arguments = ReaderArguments(reliability, policy, precedence)
        order = None if precedence is None else check_precedence(precedence)
        chosen = "precedence" if policy is None and order else policy
        self.presenter = Presenter(
            viewpoint,
            None if chosen is None else check_policy(chosen),
            order,
            lambda: reliability(prefix),
            self._opening,
            self._is_touched,
            self._likely_links,
        )

    def at(self, position: int) -> "Reader":
        viewpoint = self.viewpoint._replace(position=position)
        return Reader(self.prefix.at(position), viewpoint, *self.arguments)

    def weighing(self, policy: object, precedence: object) -> "Reader":
        """A plain reader at the same viewpoint that settles conflicts by this policy."""
        own = self.arguments
        if policy is own.policy and precedence is own.precedence and type(self) is Reader:
            return self
        return Reader(self.prefix, self.viewpoint, own.reliability, policy, precedence)

    def reading(self, timeline: Timeline) -> Reading:
        return Reading(timeline, self.viewpoint.valid_at)

    def cited(
        self, reading: Reading, claims: Iterable[CitedClaim]
    ) -> list[tuple[CitedClaim, ViewedClaim]]:
        """Pair each claim with its `ViewedClaim`, which has its state in this reading.

        `InferringReader` overrides this to replace a derived fact with the logged claims behind it.
        """
        return [(claim, reading.viewed(claim)) for claim in claims]

    @property
    def truncated(self) -> bool:
        """Whether a limit on work cut the read short. Only an `InferringReader` has such limits."""
        return False

    def get(self, subject: object, predicate: object) -> SlotAnswer:
        """What holds of one subject and predicate at the viewpoint."""
        entity = check_entity(subject, "subject")
        key = SlotKey(name_key(entity.name, self.prefix.version), check_predicate_name(predicate))
        slot = read_slot(self.prefix, key)
        candidates = _candidates(slot, entity)
        readings = [self.reading(timeline) for timeline in slot.timelines_for(entity)]
        others: tuple[ViewedClaim, ...] = ()
        if not (candidates or slot.identities.is_plain):
            others = self._unattributed(slot, slot.identities.entity_of(entity))
        answer = self.presenter.answer(entity, key.predicate, readings, candidates, others)
        return SlotAnswer(answer, readings, slot)

    def _unattributed(self, slot: Slot, entity: Node) -> tuple[ViewedClaim, ...]:
        """The claims in force whose subject is ambiguous: it may be this entity or a namesake."""
        vague = map(self.reading, slot.unattributed(entity))
        return tuple(claim for reading in vague for claim in reading.claims_in(*HOLDING))

    def facts(self, selection: Selection) -> Iterator[Answer]:
        """An answer for each subject and predicate in the selection of which something holds."""
        keys = slots_in_view(self.prefix, selection.filter(self.prefix, self.viewpoint.valid_at))
        for slot, timeline in selection.in_slots(self.prefix, keys):
            if (reading := self.reading(timeline)).standing.values:
                subject = subject_of(timeline)
                others = self._unattributed(slot, timeline.entity)
                candidates = _candidates(slot, subject)
                yield self.presenter.answer(
                    subject, slot.predicate.name, [reading], candidates, others
                )

    def history(self, subject: object, predicate: object) -> Iterator[ViewedClaim]:
        """Every claim about a subject, retracted ones too, with how each stands now."""
        selection = Selection(check_entity(subject, "subject"), predicate)
        names = selection.filter(self.prefix, None).subject_keys or ()
        used = {key.predicate for key in slots_by(self.prefix, "subject_key", names)}
        keys = [
            SlotKey(n, p) for p in sorted(used) for n in names if selection.predicate in (None, p)
        ]
        for timeline in selection.timelines(self.prefix, keys):
            yield from map(self.reading(timeline).viewed, timeline.claims)

    def conflicts(self, selection: Selection) -> Iterator[Conflict]:
        """The open conflicts in the selection, at any valid time unless one was given."""
        keys = slots_in_view(self.prefix, self.filter(selection), in_conflict=True)
        return starmap(self.presenter.conflict, self.timed_conflicts(selection, keys))

    def timed_conflicts(
        self, selection: Selection, keys: list[SlotKey]
    ) -> Iterator[tuple[Reading, TimedConflict]]:
        """Those of `conflicts` that are in these slots, as they are before being presented."""
        listed, now = set(), self.viewpoint
        for reading in map(self.reading, selection.timelines(self.prefix, keys)):
            for timed in reading.timeline.conflicts:
                is_then = not now.valid_at_given or timed.interval.holds(now.valid_at)
                if is_then and timed.id not in listed:
                    listed.add(timed.id)
                    yield reading, timed

    def closed_conflicts(self, selection: Selection, since: int = 0) -> Iterator[Conflict]:
        """The conflicts that closed after `since`, each as it was when its claims last changed."""
        for row in closed_conflicts(self.prefix, self.filter(selection), since):
            then = self.at(row.known_from)
            key = SlotKey(row.subject_key, row.predicate)
            reading, timed = then.timed_conflict(key, row.id.hex())
            yield msgspec.structs.replace(
                then.presenter.conflict(reading, timed),
                closed_at=format_instant(row.closed_at or 0),
                closed_position=row.known_to,
                likely_links=(),
                pending=(),
            )

    def timed_conflict(self, key: SlotKey, conflict_id: str) -> tuple[Reading, TimedConflict]:
        """Find the conflict with this id in a slot, and return its timeline's reading with it.

        The id comes from the table of conflicts, so `StorageError` is raised if it is not found.
        """
        for timeline in read_slot(self.prefix, key).timelines:
            for timed in timeline.conflicts:
                if timed.id == conflict_id:
                    return self.reading(timeline), timed
        raise _stale_index()

    def filter(self, selection: Selection) -> Filter:
        """The selection as a filter on stored rows, at any valid time unless one was given."""
        viewpoint = self.viewpoint
        return selection.filter(
            self.prefix, viewpoint.valid_at if viewpoint.valid_at_given else None
        )

    def _is_touched(self, claims: Sequence[CitedClaim], is_weighed: bool) -> bool:
        """Whether an erasure may have changed an answer that rests on these claims.

        Where no claim is left, there is no telling whether one was erased.
        """
        if not (self.prefix.may_have("erasure") and self._has_erasures):
            return False
        live = [claim.entry for claim in claims if claim.retraction is None]
        return not live or is_weighed or any_touched(self.prefix, live, self.viewpoint.valid_at)

    @cached_property
    def _has_erasures(self) -> bool:
        return has_erasures(self.prefix)

    def _likely_links(self, conflict: InstantConflict) -> tuple[LikelyLink, ...]:
        if self.prefix.version == FIRST:  # its answers were given without them, and must not change
            return ()
        # Imported here because it loads two libraries, which a read with no conflict never needs.
        from claimledger.algebra.name_variants import likely_links

        return likely_links(conflict, self._may_link)

    def _may_link(self, *names: Entity) -> bool:
        """Whether each name means one entity, and no judgement has told the two apart."""
        keys = {name_key(each.name, self.prefix.version) for each in names}
        identities = read_identities(self.prefix, keys)
        is_clear = all(len(identities.candidates(name)) < 2 for name in names)
        return is_clear and not identities.judgements_on(*names)

    def _opening(self, key: SlotKey, conflict_id: str) -> tuple[int, int]:
        """The position and time at which a conflict opened."""
        if found := self._openings.of(key, conflict_id):
            return found
        raise _stale_index()


def _candidates(slot: Slot, name: Entity) -> tuple[Entity, ...]:
    """The entities that a name may mean, if there are several."""
    fitting = sorted(slot.identities.candidates(name).values())
    return tuple(named(name, mark) for mark in fitting) if len(fitting) > 1 else ()


def named(asked: Entity, mark: Mark) -> Entity:
    """The name with an identifier or title added, so that it means only the entity with this
    mark.
    """
    return Entity(asked.name, mark.id) if mark.id else Entity(_TITLES[mark.sex] + asked.name)


def _stale_index() -> StorageError:
    return StorageError("the table of conflicts does not match the log; run `verify` and `rebuild`")
