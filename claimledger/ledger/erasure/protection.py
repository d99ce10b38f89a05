"""What legal holds and retention classes keep from an erasure."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, partial

from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.db.schema import SHARED
from claimledger.ledger.erasure.bearings import bears_on
from claimledger.ledger.erasure.originals import has_name_in_bytes
from claimledger.ledger.erasure.persons.entities import bases_of, seeds_to_hold
from claimledger.ledger.erasure.pieces import Logged, Piece, has_name, read_logged
from claimledger.ledger.erasure.plan import Plan
from claimledger.ledger.erasure.retention import Block, Classes, has_holds, holds_in_force, longest
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.erasure.treatments import Treatments
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import FRAME, REQUEST, ActionBody, ReceiptBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.tables.erasable import actions_relying
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.ledger.tables.scopes import members_of, names_in
from claimledger.ledger.tables.sources import sources_numbered, versions_in
from claimledger.ledger.tables.traces import Trace, of_hold, traced
from claimledger.model.names import name_key
from claimledger.results import Entity, Hold

# The pieces that must stay, each with what keeps it.
Bars = dict[Piece, set[Block]]
_BEARING = frozenset(["ruling", "retraction", "judgement", "definition"])


class Protection:
    """The holds in force, and the retention `classes`.

    It looks only at what would go, and finds the holds on that by their index. A receipt's result
    is a copy, so only a hold on everything, or on the scope that it is in, protects its items. But
    if it `is_expiry`, a hold keeps whole the receipts that showed what it is on, and their actions.
    What keeps a claim also keeps the entries that bear on it: see `bears_on`.
    """

    def __init__(self, prefix: Prefix, classes: Classes, *, is_expiry: bool = False) -> None:
        self._prefix, self._classes = prefix, classes
        wide = self._holds([of_hold()])[of_hold()]
        self._on_all = {Block.of(hold) for hold in wide if not hold.entity}
        self._on_entities = [hold for hold in wide if hold.entity]
        self._seeds = cache(lambda name: seeds_to_hold(prefix, Entity(name)))
        self._spoken_in = cache(partial(_scopes_spoken_in, prefix))
        self._home = cache(lambda scope: members_of(prefix, scope)[0])
        self._has_holds = cache(partial(has_holds, prefix))
        self._covers_reads = cache(lambda: is_expiry and self._has_holds())

    def free_plan(
        self, treatments: Treatments, seeds: Seeds, chosen: Mapping[int, Logged] | None = None
    ) -> tuple[Plan, Bars]:
        """The plan for all of the seeds that is free to go, and what it leaves.

        A receipt or an action that a class keeps does not keep what it repeats, or a source that is
        read daily would never go. Nor does a reason. Those parts are deferred. `chosen` are the
        seeds, if they are read.
        """
        # Most of what is kept shows in the seeds themselves, which is much less to read.
        chosen = read_logged(self._prefix, seeds.entries) if chosen is None else chosen
        kept = self._on(
            [Piece(n) for n, it in chosen.items() if it.header.kind == "source"], chosen
        )
        while True:
            plan = Plan(self._prefix, treatments, seeds, kept, chosen.values())
            if not (bars := _with_causes(plan, self._on_own(plan, kept))):
                break
            assert bars.keys() - kept.keys(), "a plan passes over what is kept"
            kept = bars | kept
        copies = self._on_copies(plan, kept)
        for number in {piece.number for piece in copies}:
            plan.defer(number)
        return plan, copies | kept

    def bars(self, plan: Plan) -> Bars:
        """The pieces of a plan that are protected, or that cannot go while those stay."""
        return _with_causes(plan, self._on_own(plan, {}), self._on_copies(plan, {}))

    def held(self, sources: Mapping[int, Logged]) -> set[int]:
        """Those of these sources that a hold keeps."""
        bars = self._on(list(map(Piece, sources)), sources)
        return {it.number for it, blocks in bars.items() if not all(each.until for each in blocks)}

    def _on_own(self, plan: Plan, kept: Bars) -> Bars:
        # A piece of a receipt that merely sums up what goes is nobody's own.
        own = [
            piece
            for piece in plan.pieces
            if piece in plan.causes or plan.logged[piece.number].header.kind != "receipt"
        ]
        found = {Piece(block.entry): {block} for block in self._classes.in_use(plan.whole)}
        found |= {Piece(n): it for n, it in self._on_bearing(plan.whole.values(), kept).items()}
        return found | self._on(own, plan.logged)

    def _on_copies(self, plan: Plan, kept: Bars) -> Bars:
        """What keeps the parts that receipts, actions and reasons are to lose."""
        losing = [plan.logged[number] for number in plan.cut]
        found = self._on_records([it for it in losing if it.header.kind in ("receipt", "action")])
        found |= self._on_bearing(losing, kept)
        return {Piece(n, at): blocks for n, blocks in found.items() if blocks for at in plan.cut[n]}

    def _on_bearing(self, entries: Iterable[Logged], kept: Bars) -> dict[int, set[Block]]:
        """For each of these entries that bears on something that is kept, what keeps that."""
        found = {}
        for entry in (it for it in entries if it.header.kind in _BEARING):
            is_guarded = self._classes or self._has_holds()
            groups = bears_on(self._prefix, entry) if is_guarded else []
            if groups and all(blocks := [self._on_newest(group, kept) for group in groups]):
                found[entry.number] = longest(set[Block]().union(*blocks))
        return found

    def _on_newest(self, numbers: Collection[int], kept: Bars) -> set[Block]:
        """What keeps the newest of these entries that are kept. The rest need not be read."""
        batches = batched(sorted(numbers, reverse=True), 200)
        found = (self._on_any(read_logged(self._prefix, batch), kept) for batch in batches)
        return next(filter(None, found), set())

    def _on_any(self, entries: Mapping[int, Logged], kept: Bars) -> set[Block]:
        """What keeps any of these entries, the texts that they quote, or what they bear on."""
        there = {n: it for n, it in entries.items() if it.body and it.header.kind != "hold"}
        cited = {it.body.source for it in there.values() if isinstance(it.body, ClaimBody)}
        texts = [n for n, row in sources_numbered(self._prefix, cited).items() if row.has_text]
        there |= read_logged(self._prefix, texts)
        pieces = list(map(Piece, there))
        return set[Block]().union(
            *self._on(pieces, there).values(),
            *(kept.get(piece, ()) for piece in pieces),
            *self._on_bearing(there.values(), kept).values(),
        )

    def _on_records(self, records: list[Logged]) -> dict[int, set[Block]]:
        """The classes that keep each receipt or action. A receipt is kept for its actions too."""
        found = {entry.number: set(self._classes.keeping(entry)) for entry in records}
        for receipt, action in self._relying(found if self._classes else ()):
            found[receipt].update(self._classes.keeping(action, "an action and its receipts"))
        return found

    def _relying(self, receipts: Collection[int]) -> list[tuple[int, Logged]]:
        pairs = actions_relying(self._prefix, receipts)
        actions = read_logged(self._prefix, {action for _, action in pairs})
        return [(receipt, actions[action]) for receipt, action in pairs]

    def _on(self, pieces: list[Piece], logged: Mapping[int, Logged]) -> Bars:
        entries = {piece.number: logged[piece.number] for piece in pieces}
        bases = self._sources_under(entries)
        sources = {n: it for n, it in entries.items() if isinstance(it.body, SourceBody)}
        sources |= read_logged(self._prefix, set().union(*bases.values()) - sources.keys())
        on_sources = self._on_sources(sources)
        on_scopes = self._on_scopes({entry.audience for entry in entries.values()})
        holds = [number for number, entry in entries.items() if entry.header.kind == "hold"]
        on_holds = {hold.entry: Block.of(hold) for hold in holds_in_force(self._prefix, holds)}
        on_whole = self._on_whole_records([logged[number] for number, at in pieces if not at])
        found = {}
        for piece in pieces:
            entry = entries[piece.number]
            body, blocks = entry.body, self._on_all | on_scopes[entry.audience]
            if isinstance(body, SourceBody):
                blocks |= on_sources[entry.number]
            elif entry.header.kind != "receipt" or (not piece.ordinal and self._covers_reads()):
                blocks.update(self._naming(entry, piece.ordinal))
            if isinstance(body, SourceBody | ClaimBody):
                blocks.update(self._classes.keeping(entry))
            if isinstance(body, ActionBody) or (
                isinstance(body, ReceiptBody) and not piece.ordinal
            ):
                blocks.update(self._served(entry))
                blocks.update(on_whole.get(entry.number, ()))
            is_item = isinstance(body, ReceiptBody | ActionBody) and piece.ordinal
            for source in () if is_item else bases.get(entry.number, ()):
                blocks.update(on_sources.get(source, ()))
            if isinstance(body, OriginalBody):
                blocks.update(self._on_original(body, sources))
            if entry.number in on_holds and not piece.ordinal:
                blocks.add(on_holds[entry.number])
            if blocks:
                found[piece] = blocks
        return found

    def _on_original(self, file: OriginalBody, sources: Mapping[int, Logged]) -> set[Block]:
        """The classes that keep a file, each for the source in it that it keeps longest."""
        return longest(
            block
            for entry in map(sources.__getitem__, file.sources)
            if isinstance(entry.body, SourceBody)
            for what in [f"the original of {file.name}, for its source {entry.body.name},"]
            for block in self._classes.keeping(entry, what if file.sources[1:] else None)
        )

    def _on_whole_records(self, going: list[Logged]) -> dict[int, set[Block]]:
        """What keeps the receipts and actions among these by a class, or for a held action."""
        records = [entry for entry in going if entry.header.kind in ("receipt", "action")]
        found = self._on_records(records)
        if records and self._covers_reads() and (pairs := self._relying(found)):
            actions = {action.number: action for _, action in pairs}
            held = self._on(list(map(Piece, actions)), actions)
            for receipt, action in pairs:
                blocks = held.get(Piece(action.number), set())
                found[receipt] |= blocks.difference(self._classes.keeping(action))
        return found

    def _sources_under(self, entries: Mapping[int, Logged]) -> dict[int, set[int]]:
        """For each of these entries, the sources whose holds cover it."""
        kinds = {"claim", "original"}
        records = {it.header.kind for it in entries.values()} & {"receipt", "action"}
        if records and self._covers_reads():
            kinds |= records
        found = {n: set(bases_of(it.body)) for n, it in entries.items() if it.header.kind in kinds}
        indirect = {n for n in found if entries[n].header.kind in records}
        if indirect:
            shown = read_logged(self._prefix, set().union(*map(found.__getitem__, indirect)))
            below = self._sources_under(shown)
            for number in indirect:
                found[number] = {it for base in found[number] for it in below.get(base, [base])}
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
            if test and (
                any(has_name(entry, each, test) for each in ordinals)
                or (
                    isinstance(entry.body, OriginalBody)
                    and has_name_in_bytes(self._prefix, entry.number, entry.body, test)
                )
            ):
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


def _with_causes(plan: Plan, *each: Bars) -> Bars:
    found: Bars = defaultdict(set)
    for piece, blocks in (pair for bars in each for pair in bars.items()):
        for needed in plan.with_causes(piece):
            found[needed] |= blocks
    return dict(found)


def _scopes_spoken_in(prefix: Prefix, name: str) -> set[int]:
    """The scopes that have a turn of someone's, under any alias that they have ever had."""
    _, keys = judgements_reaching(prefix, [name_key(name, prefix.version)])
    return {it.audience for it in traced(prefix, (Trace("speaker", name_key(key)) for key in keys))}
