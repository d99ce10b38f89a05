"""What legal holds and retention classes keep from an erasure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.db.schema import SHARED
from claimledger.ledger.erasure.entities import seeds_to_hold
from claimledger.ledger.erasure.pieces import Logged, Piece, has_name, read_logged
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.retention import holds_in_force
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.erasure.treatments import Treatments
from claimledger.ledger.log.bodies.definitions import RetentionBody
from claimledger.ledger.log.bodies.records import FRAME, REQUEST, ActionBody, ReceiptBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.tables.definitions import ever_logged
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.ledger.tables.scopes import members_of, names_in
from claimledger.ledger.tables.sources import sources_numbered, versions_in
from claimledger.ledger.tables.traces import Trace, of_hold, traced
from claimledger.model.names import name_key
from claimledger.model.time import DAY, format_instant
from claimledger.results import Entity, Hold
from claimledger.results.wording import minute


class Block(NamedTuple):
    """A hold or retention class that bars an erasure: its entry, and the reason in words."""

    entry: int
    reason: str

    @classmethod
    def of(cls, hold: Hold) -> "Block":
        return cls(hold.entry, f"hold {hold.entry} ({hold.reason})")


# The pieces that must stay, each with what keeps it.
Bars = dict[Piece, set[Block]]


class Protection:
    """The holds and retention classes in force at the time `now`.

    It looks only at what would go, and finds the holds on that by their index. A receipt's result
    is a copy, so only a hold on everything, or on the scope that it is in, protects its items.
    """

    def __init__(self, prefix: Prefix, now: int) -> None:
        self._prefix, self._now = prefix, now
        wide = self._holds([of_hold()])[of_hold()]
        self._on_all = {Block.of(hold) for hold in wide if not hold.entity}
        self._on_entities = [hold for hold in wide if hold.entity]
        self._seeds = cache(lambda name: seeds_to_hold(prefix, Entity(name)))
        self._spoken_in = cache(partial(_scopes_spoken_in, prefix))
        self._home = cache(lambda scope: members_of(prefix, scope)[0])
        self._terms = cache(partial(ever_logged, prefix, RetentionBody))

    def free_plan(self, treatments: Treatments, seeds: Seeds) -> tuple[Plan, Bars]:
        """The plan for all of the seeds that is free to go, and what it leaves."""
        # Most of what is kept shows in the seeds themselves, which is much less to read.
        chosen = read_logged(self._prefix, seeds.entries)
        kept = self._on(
            [Piece(n) for n, it in chosen.items() if it.header.kind == "source"], chosen
        )
        while True:
            plan = Plan(self._prefix, treatments, seeds, kept, chosen.values())
            if not (bars := self.bars(plan)):
                return plan, kept
            assert bars.keys() - kept.keys(), "a plan passes over what is kept"
            kept = bars | kept

    def bars(self, plan: Plan) -> Bars:
        """The pieces of a plan that are protected, or that cannot go while those stay."""
        # A piece of a receipt that merely sums up what goes is nobody's own.
        own = [
            piece
            for piece in plan.pieces
            if piece in plan.causes or plan.logged[piece.number].header.kind != "receipt"
        ]
        found: Bars = defaultdict(set)
        for piece, blocks in self._on(own, plan.logged).items():
            for needed in plan.with_causes(piece):
                found[needed] |= blocks
        return dict(found)

    def _on(self, pieces: list[Piece], logged: Mapping[int, Logged]) -> Bars:
        entries = {piece.number: logged[piece.number] for piece in pieces}
        cited = {it.body.source for it in entries.values() if isinstance(it.body, ClaimBody)}
        sources = {n: it for n, it in entries.items() if isinstance(it.body, SourceBody)}
        on_sources = self._on_sources(sources | read_logged(self._prefix, cited - sources.keys()))
        on_scopes = self._on_scopes({entry.audience for entry in entries.values()})
        holds = [number for number, entry in entries.items() if entry.header.kind == "hold"]
        on_holds = {hold.entry: Block.of(hold) for hold in holds_in_force(self._prefix, holds)}
        found = {}
        for piece in pieces:
            entry = entries[piece.number]
            body, blocks = entry.body, self._on_all | on_scopes[entry.audience]
            if isinstance(body, SourceBody):
                blocks |= {*on_sources[entry.number], *self._too_young(entry, body)}
            elif entry.header.kind != "receipt":
                blocks.update(self._naming(entry, piece.ordinal))
            if isinstance(body, ActionBody) or (
                isinstance(body, ReceiptBody) and not piece.ordinal
            ):
                blocks.update(self._served(entry))
            if isinstance(body, ClaimBody):
                blocks |= on_sources[body.source]
            if entry.number in on_holds and not piece.ordinal:
                blocks.add(on_holds[entry.number])
            if blocks:
                found[piece] = blocks
        return found

    def _holds(self, traces: Iterable[Trace]) -> dict[Trace, list[Hold]]:
        numbers = {it.number: it.trace for it in traced(self._prefix, traces)}
        found = defaultdict(list)
        for hold in holds_in_force(self._prefix, numbers):
            found[numbers[hold.entry]].append(hold)
        return found

    def _on_scopes(self, audiences: set[int]) -> dict[int, set[Block]]:
        homes = {it: of_hold(names_in(self._prefix, it)[0]) for it in audiences if it}
        holds = self._holds(homes.values())
        return {0: set()} | {it: set(map(Block.of, holds[home])) for it, home in homes.items()}

    def _on_sources(self, sources: Mapping[int, Logged]) -> dict[int, set[Block]]:
        """The holds on each of these sources, by its name or id or by an entity that it names."""
        rows = sources_numbered(self._prefix, sources)
        bodies = {n: it.body for n, it in sources.items() if isinstance(it.body, SourceBody)}
        traces = {
            number: {of_hold(at, it) for at in (None, body.scope) for it in (body.name, row.id)}
            for number, body in bodies.items()
            for row in [rows[number]]
        }
        holds = self._holds(set().union(*traces.values()))
        found = {}
        for number, body in bodies.items():
            named = (it for trace in traces[number] for it in holds[trace] if self._means(it, body))
            about = (it for it in self._on_entities if self._seeds(it.entity).has_source(body))
            found[number] = set(map(Block.of, (*named, *about)))
        return found

    def _means(self, hold: Hold, source: SourceBody) -> bool:
        """Whether a hold on this source's name is on it, and not on a namesake.

        One that was placed before there was any such source is on all that have come since.
        """
        shared = self._prefix.at(hold.entry).section(SHARED)
        return hold.scope == source.scope or not versions_in(shared, hold.source or "")

    def _naming(self, entry: Logged, ordinal: int) -> Iterator[Block]:
        """The holds on the entities that a piece names."""
        ordinals = [ordinal] if ordinal else [0, *entry.ordinals]
        for hold in self._on_entities:
            test = self._seeds(hold.entity).test
            if test and any(has_name(entry, each, test) for each in ordinals):
                yield Block.of(hold)

    def _served(self, entry: Logged) -> Iterator[Block]:
        """The holds on the entities that a receipt or an action was made for, or about."""
        if not self._on_entities:
            return
        reads = [entry]
        if isinstance(entry.body, ActionBody):
            reads = list(read_logged(self._prefix, entry.body.receipts).values())
        home = self._home(entry.audience) if entry.audience else None
        for hold in self._on_entities:
            test = self._seeds(hold.entity).test
            is_about = test and any(
                has_name(read, REQUEST, test)
                or any(it.kind == "shown speaker" and test(it.text) for it in traces)
                for read in reads
                for traces in [read.traces.get(FRAME, ())]
            )
            if is_about or home in self._spoken_in(hold.entity):
                yield Block.of(hold)

    def _too_young(self, entry: Logged, source: SourceBody) -> Iterator[Block]:
        """A block if a source's retention class still keeps it.

        A claim made by a call has no class of its own, and goes when its entity does.
        """
        terms = sorted(self._terms(source.retention)) if source.retention else []
        # The term in force when it was recorded still binds, if that is the longer.
        then = [rule for rule in terms if rule.number <= entry.number]
        for number, rule in (*then[-1:], *terms[-1:]):
            until = entry.header.recorded_at + (rule.at_least or 0) * DAY
            if rule.at_least and self._now < until:
                end = minute(format_instant(until))
                yield Block(number, f"class {rule.name} keeps a source until {end}")


def _scopes_spoken_in(prefix: Prefix, name: str) -> set[int]:
    """The scopes that have a turn of someone's, under any alias that they have ever had."""
    _, keys = judgements_reaching(prefix, [name_key(name, prefix.version)])
    return {it.audience for it in traced(prefix, (Trace("speaker", name_key(key)) for key in keys))}
