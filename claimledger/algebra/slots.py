"""Slots: the claims under one name and predicate, split into a timeline for each entity.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from claimledger.algebra.conflicts import LoggedRuling
from claimledger.algebra.holdings import Holding, Snapshots
from claimledger.algebra.identity import Identities, Node
from claimledger.algebra.timeline import Timeline
from claimledger.model.claims import CitedClaim, Draft
from claimledger.model.formats import LATEST, SECOND
from claimledger.model.names import UNMARKED, name_key
from claimledger.model.predicates import Predicate
from claimledger.model.quantities import SECONDS
from claimledger.model.tolerances import read_tolerance
from claimledger.model.values import TEMPORAL_TYPES, Value, as_temporal, typed_value, with_moment
from claimledger.results import Entity


class SlotKey(NamedTuple):
    """What names a slot: the key of the subject's name, and the predicate."""

    subject_key: str
    predicate: str

    @classmethod
    def of(cls, claim: Draft) -> "SlotKey":
        version = claim.version if isinstance(claim, CitedClaim) else LATEST
        return cls(name_key(claim.subject.name, version), claim.predicate)


class Setting(NamedTuple):
    """Everything besides the claims that is needed to build a predicate's timelines."""

    predicate: Predicate
    identities: Identities
    snapshots: Snapshots
    rulings: Sequence[LoggedRuling]
    # Whether a claim in the slot has a duration or a time of day, with which the rest are compared.
    any_temporal: bool = False

    def interpreted(self, claim: CitedClaim) -> CitedClaim:
        """The claim, with its value as `read` gives it."""
        value = self.read(claim.value)
        return claim if value is claim.value else msgspec.structs.replace(claim, value=value)

    def read(self, value: Value) -> Value:
        """The value, with the links, tolerance and exclusive sets that now apply to it."""
        value, version = self._meant(value), self.identities.version
        if is_measured_date := value.type == "date" and self._measures_time:
            value = with_moment(value)
        if self.predicate.tolerance and (value.quantity or is_measured_date):
            tolerance = read_tolerance(self.predicate.tolerance)
            value = msgspec.structs.replace(value, tolerance=tolerance, family=("quantity",))
        sets = frozenset(
            number
            for number, members in enumerate(self.predicate.exclusive)
            if any(
                self._meant(typed_value(*member, None, version)).includes(value)
                for member in members
            )
        )
        return msgspec.structs.replace(value, exclusive=sets) if sets else value

    @property
    def is_temporal(self) -> bool:
        """Whether an untyped "2 weeks" or "14:30" is taken for a duration or a time of day."""
        return (
            self.any_temporal or self.predicate.value_type in TEMPORAL_TYPES or self._measures_time
        )

    @property
    def _measures_time(self) -> bool:
        if self.identities.version < SECOND or not self.predicate.tolerance:
            return False
        return read_tolerance(self.predicate.tolerance).margin.unit == SECONDS

    def _meant(self, value: Value) -> Value:
        value = self.identities.read(value)
        return as_temporal(value) if self.is_temporal else value


class Slot:
    """The timelines under one name and predicate, one for each entity.

    It is the unit that a write refreshes and a read loads. Linked names share one.
    """

    def __init__(self, keys: Sequence[str], claims: Sequence[CitedClaim], setting: Setting) -> None:
        self.subject_keys = keys
        if any(claim.value.type in TEMPORAL_TYPES and not claim.retraction for claim in claims):
            setting = setting._replace(any_temporal=True)
        predicate, self.identities, snapshots, rulings, _ = setting
        self.predicate, version = predicate, self.identities.version
        is_as_written = not (predicate.tolerance or predicate.exclusive or setting.is_temporal)
        if self.identities.is_plain and is_as_written:
            entity = Node(keys[0], UNMARKED)
            self.timelines = (
                [Timeline(entity, claims, predicate, version, snapshots, rulings)] if claims else []
            )
            return
        parted: dict[Node, list[CitedClaim]] = defaultdict(list)
        for claim in claims:
            parted[self.identities.entity_of(claim.subject)].append(setting.interpreted(claim))
        self.timelines = [
            Timeline(entity, parted[entity], predicate, version, snapshots, rulings)
            for entity in sorted(parted)
        ]

    def timelines_for(self, subject: Entity) -> list[Timeline]:
        """The timelines that a name may mean: several only if it is ambiguous."""
        if self.identities.is_plain:
            return self.timelines if self.identities.key(subject.name) in self.subject_keys else []
        entities = {self.identities.entity_of(subject), *self.identities.candidates(subject)}
        return [timeline for timeline in self.timelines if timeline.entity in entities]

    def unattributed(self, entity: Node) -> list[Timeline]:
        """The timelines whose name may mean this entity, but may also mean another."""
        return [
            timeline
            for timeline in self.timelines
            if timeline.entity != entity
            and entity in self.identities.candidates(timeline.claims[0].subject)
        ]


def introduce_outsiders(timelines: Iterable[Timeline], everyone: Iterable[Timeline]) -> None:
    """Set each timeline's `outsiders` to the other entities in `everyone` that hold its values.

    It is for a unique predicate, where two entities with one value are in conflict.
    """
    holders: dict[object, dict[Node, list[Holding]]] = defaultdict(lambda: defaultdict(list))
    for other in everyone:
        for holding in other.holdings:
            if not holding.negated:
                holders[holding.value.family][other.entity].append(holding)
    for timeline in timelines:
        families = sorted({holding.value.family for holding in timeline.holdings})
        timeline.outsiders = [
            (entity, holdings)
            for family in families
            for entity, holdings in sorted(holders[family].items())
            # A name that could not be told from this one may well be this one.
            if not (entity.key == timeline.entity.key and entity.mark.fits(timeline.entity.mark))
        ]
