"""A `Reader` whose answers include inferred facts as well as stated claims."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec

from claimledger.algebra.answers import Reading, subject_of
from claimledger.algebra.identity import Node
from claimledger.algebra.inference.answers import InferredReading
from claimledger.algebra.inference.bounds import Exhausted
from claimledger.algebra.inference.engine import Inference
from claimledger.algebra.inference.proofs import InferredFact, logged
from claimledger.algebra.inference.rules import Face
from claimledger.algebra.inference.spells import overlap
from claimledger.algebra.inference.stakes import share_conflicts
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import TimedConflict
from claimledger.ledger.read.graph import index
from claimledger.ledger.read.graph.stated import StatedGraph
from claimledger.ledger.read.reader import Reader, Selection, SlotAnswer, named
from claimledger.ledger.tables.definitions import read_rules
from claimledger.model.claims import CitedClaim
from claimledger.model.names import check_entity
from claimledger.model.time import ALL_TIME, Interval
from claimledger.results import Answer, Conflict, Entity, ViewedClaim


class InferringReader(Reader):
    """A reader whose answers include the facts that rules derive.

    Where the bounds run out, it answers as a plain reader would, and `graph.bounds` says so.
    """

    def __init__(self, plain: Reader) -> None:
        super().__init__(plain.prefix, plain.viewpoint, *plain.arguments)
        self.graph = StatedGraph(plain)
        self.rules = read_rules(plain.prefix)
        self.inference = Inference(self.graph, self.rules)
        self._plain = plain
        # An erased premise leaves no mark on what was derived from it.
        self.presenter = self.presenter._replace(touched=lambda *_: self._has_erasures)

    @property
    def truncated(self) -> bool:
        return bool(self.graph.bounds.cuts)

    def ruled(self) -> list[str]:
        """The names of the predicates whose answers inference may change."""
        rules = self.rules
        contained = rules.excluding() if rules.containments else ()
        return sorted({*rules.derived(), *rules.sharing(), *contained})

    def cited(
        self, reading: Reading, claims: Iterable[CitedClaim]
    ) -> list[tuple[CitedClaim, ViewedClaim]]:
        own = list(claims)
        facts = [
            c for c in own if isinstance(c, InferredFact) and c.interval.holds(reading.instant)
        ]
        if isinstance(reading, InferredReading):
            facts += [fact for _, fact in reading.containments]
        found = super().cited(reading, (c for c in own if not isinstance(c, InferredFact)))
        told = {claim.entry for claim, _ in found}
        beneath = logged([*facts, *(r for fact in facts for p in fact.proofs for r in p.rivals)])
        return found + [(c, self.graph.presenter.viewed(c)) for c in beneath if c.entry not in told]

    def get(self, subject: object, predicate: object) -> SlotAnswer:
        plain, readings, slot = self._plain.get(subject, predicate)
        entity, name, answer = check_entity(subject, "subject"), plain.predicate, plain
        meant = self.graph.nodes.meant(entity)
        with suppress(Exhausted):
            if meant and not plain.candidates:
                found = [self._reading(node, name) for node, _ in meant]
                several = tuple(named(entity, mark) for _, mark in meant if len(meant) > 1)
                taken = {claim.entry for each in found for claim in each.timeline.claims}
                apart = [each for each in readings if each.timeline.claims[0].entry not in taken]
                readings = [*found, *(apart if several else ())]
                answer = self._answer(entity, name, readings, several, plain.unattributed)
        return SlotAnswer(self._flagged(answer), readings, slot)

    def facts(self, selection: Selection) -> Iterator[Answer]:
        found = {self._key(answer): answer for answer in self._plain.facts(selection)}
        with suppress(Exhausted):
            for node, name in self._asked(selection):
                if (reading := self._reading(node, name)).standing.values:
                    plain = found.get((node, name))
                    vague = (plain.candidates, plain.unattributed) if plain else ((), ())
                    subject = subject_of(reading.timeline)
                    found[node, name] = self._answer(subject, name, [reading], *vague)
                else:
                    found.pop((node, name), None)
        return (self._flagged(found[key]) for key in sorted(found))

    def conflicts(self, selection: Selection) -> Iterator[Conflict]:
        found: dict[tuple[Node, str], list[Conflict]] = {}
        for conflict in self._plain.conflicts(selection):
            found.setdefault(self._key(conflict), []).append(conflict)
        with suppress(Exhausted):
            for node, name in self._asked(selection):
                found[node, name] = list(self._conflicts(node, name))
        listed: dict[str, Conflict] = {}
        for conflict in (conflict for key in sorted(found) for conflict in found[key]):
            # One that an inverse repeats is listed under the predicate of its claims.
            stated = {claim.predicate for side in conflict.values for claim in side.claims}
            if conflict.id not in listed or conflict.predicate in stated:
                listed[conflict.id] = conflict
        return iter(listed.values())

    def _answer(
        self,
        subject: Entity,
        name: str,
        readings: Sequence[Reading],
        candidates: tuple[Entity, ...],
        unattributed: tuple[ViewedClaim, ...],
    ) -> Answer:
        answer = self.presenter.answer(subject, name, readings, candidates, unattributed)
        over_shares = (
            self.graph.presenter.conflict(conflict, name, self.viewpoint)
            for reading in readings
            if isinstance(reading, InferredReading)
            for conflict in reading.share_conflicts
            if conflict.interval.holds(reading.instant)
        )
        # The presenter goes by the timeline, which knows of no premise and takes facts for claims.
        return msgspec.structs.replace(
            answer,
            status=readings[0].status if readings and not candidates else answer.status,
            conflicts=(*answer.conflicts, *over_shares),
            superseded=tuple(c for r in readings for c in r.claims_in("superseded", "ended")),
        )

    def _conflicts(self, node: Node, name: str) -> Iterator[Conflict]:
        now = self.viewpoint
        for era, timeline in self.inference.timelines(node, name):
            reading = InferredReading(timeline, now.valid_at, self.graph.presenter, ())
            for timed in timeline.conflicts:
                interval = overlap(timed.interval, era)
                if interval and self._concerns(interval):
                    yield self.presenter.conflict(reading, TimedConflict(interval, timed.conflict))
        staked = self.inference.staked(node, name)
        for conflict in (each for edge in staked for each in share_conflicts(edge)):
            if self._concerns(conflict.interval):
                yield self.graph.presenter.conflict(conflict, name, now)

    def _concerns(self, interval: Interval) -> bool:
        return interval.holds(self.viewpoint.valid_at) or not self.viewpoint.valid_at_given

    def _reading(self, node: Node, name: str) -> InferredReading:
        instant = self.viewpoint.valid_at
        [(era, line)] = (e for e in self.inference.timelines(node, name) if e[0].holds(instant))
        if era != ALL_TIME:
            line.conflicts = [
                TimedConflict(interval, timed.conflict)
                for timed in line.conflicts
                if (interval := overlap(timed.interval, era))
            ]
        return InferredReading(
            line, instant, self.graph.presenter, self.inference.staked(node, name)
        )

    def _asked(self, selection: Selection) -> Iterator[tuple[Node, str]]:
        """The subjects and predicates in the selection that inference may change."""
        meant = dict(self.graph.nodes.meant(selection.subject)) if selection.subject else None
        for name in (name for name in self.ruled() if selection.predicate in (None, name)):
            nodes = self.inference.starts(Face(name)) if meant is None else meant
            yield from ((node, name) for node in nodes if index.is_name_key(node.key))

    def _key(self, found: Answer | Conflict) -> tuple[Node, str]:
        return self.graph.nodes.of_entity(Entity(found.subject, found.subject_id)), found.predicate

    def _flagged(self, answer: Answer) -> Answer:
        return msgspec.structs.replace(answer, truncated=self.truncated)

    def _opening(self, key: SlotKey, conflict_id: str) -> tuple[int, int]:
        """The position and time at which a conflict opened.

        No write opens a conflict that only inference finds, so it is dated by the view.
        """
        found = self._openings.of(key, conflict_id)
        return found or (self.viewpoint.position, self.viewpoint.known_at)
