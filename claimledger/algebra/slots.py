"""Slots: the claims under one name and predicate, parted among the entities of that name."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from claimledger.algebra.claims import CitedClaim, Draft
from claimledger.algebra.names import Mark, Namesakes, mark_of, name_key
from claimledger.algebra.predicates import Predicate
from claimledger.algebra.timeline import Timeline


class SlotKey(NamedTuple):
    subject_key: str
    predicate: str

    @classmethod
    def of(cls, claim: Draft) -> "SlotKey":
        return cls(name_key(claim.subject.name), claim.predicate)


class Slot:
    """The unit that a write refreshes and a read loads: no claim bears on another slot's."""

    def __init__(self, claims: Iterable[CitedClaim], predicate: Predicate, namesakes: Namesakes):
        self.predicate = predicate
        self.namesakes = namesakes
        parted: dict[Mark, list[CitedClaim]] = defaultdict(list)
        for claim in claims:
            parted[namesakes.entity_of(mark_of(claim.subject))].append(claim)
        self.timelines = {entity: Timeline(parted[entity], predicate) for entity in sorted(parted)}

    def timelines_for(self, mark: Mark) -> list[Timeline]:
        """Those that a name with this mark may mean: several only if it is ambiguous."""
        entities = {self.namesakes.entity_of(mark), *self.namesakes.candidates(mark)}
        return [timeline for entity, timeline in self.timelines.items() if entity in entities]
