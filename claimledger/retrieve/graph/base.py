"""What all reads of the graph share: looking up a named entity, and a result's common fields."""

from collections.abc import Iterable, Sequence
from typing import Any

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.edges import Edge
from claimledger.algebra.inference.facts import Facts
from claimledger.algebra.inference.proofs import Hop, rules_of
from claimledger.algebra.inference.spells import Spell, either, moment, overall, overlap
from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.read.entities import read_directory
from claimledger.ledger.read.graph import index
from claimledger.ledger.read.graph.reader import InferringReader
from claimledger.ledger.read.graph.stated import StatedGraph
from claimledger.ledger.read.reader import Reader, named
from claimledger.model.names import check_entity, name_key
from claimledger.model.time import ALL_TIME, Interval, format_instant
from claimledger.results import Entity, graph
from claimledger.results.wording import spelt
from claimledger.retrieve.duplicates import similar

# Suggesting a name means reading every claim, which is too slow for a message in a longer log.
_SUGGESTS_UP_TO = 200_000


class GraphRead:
    """One read of the graph: its facts, its bounds and the valid time that it covers.

    `facts` is the stated graph, with what rules derive if the reader infers.
    """

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.facts: Facts
        if isinstance(reader, InferringReader):
            self.graph, self.facts = reader.graph, reader.inference
        else:
            self.graph = self.facts = StatedGraph(reader)
        self.prefix, self.bounds = reader.prefix, self.graph.bounds
        self.presenter = self.graph.presenter
        self.is_timed = reader.viewpoint.valid_at_given
        self.now = moment(reader.viewpoint.valid_at)
        self.within = self.now if self.is_timed else ALL_TIME
        self._asked: list[Entity] = []

    def node(self, given: object, what: str) -> Node:
        """The node of an entity that the caller named. Refuses an unknown or ambiguous name."""
        entity = check_entity(given, what)
        key = name_key(entity.name, self.prefix.version)
        if not index.is_named(self.prefix, self.graph.nodes.linked(key)):
            raise NotFoundError(f"no claim names {entity.name}; {self._remedy(entity)}")
        self._asked.append(entity)
        return self._only(entity)

    def _only(self, entity: Entity) -> Node:
        meant = self.graph.nodes.meant(entity)
        if len(meant) == 1:
            return meant[0][0]
        if not meant:
            raise NotFoundError(f"no claim names {spelt(entity)}; `entities` lists the namesakes")
        choices = "; ".join(spelt(named(entity, mark)) for _, mark in meant)
        raise InputError(f"{entity.name} is ambiguous; ask for one of: {choices}")

    def _remedy(self, entity: Entity) -> str:
        is_small = self.prefix.position <= _SUGGESTS_UP_TO
        close = similar(read_directory(self.prefix), entity, 3) if is_small else []
        if close:
            return f"did you mean {' or '.join(each.name for each in close)}?"
        return "`entities` lists the names"

    def edge(self, edge: Edge, during: Sequence[Interval]) -> graph.Edge:
        """The public `Edge`, with the status and claims that it has in the intervals `during`."""
        spells = [s for s in edge.spells if any(overlap(s.interval, each) for each in during)]
        claims = [claim for spell in spells for claim in spell.claims]
        return graph.Edge(
            subject=end_of(spells[0], far=False),
            predicate=edge.predicate,
            value=end_of(spells[0], far=True),
            status=overall(spell.status for spell in spells),
            periods=self.presenter.periods(either(edge.spells)),
            claims=self.presenter.claims(claims),
            rivals=self.presenter.claims(rival for spell in spells for rival in spell.rivals),
            rules=rules_of(claims),
        )

    def cut_to(self, limit: int, items: Sequence[Any]) -> tuple[Any, ...]:
        """The first `limit` items. Notes a cut if there were more."""
        if len(items) > limit:
            self.bounds.cuts.add("limit")
        return tuple(items[:limit])

    def frame(self, shown: Iterable[Any], *, timed: bool = False) -> dict[str, Any]:
        """The fields that every graph result has (those of `Bounded`), as keyword arguments.

        The result is marked as imported if anything in `shown` is. Raises if a name that was asked
        for has turned out to be ambiguous.
        """
        for entity in self._asked:
            self._only(entity)  # the read may have met a hub's namesakes
        viewpoint = self.reader.viewpoint
        return {
            "truncated": bool(self.bounds.cuts),
            "cuts": tuple(sorted(self.bounds.cuts)),
            "valid_at": format_instant(viewpoint.valid_at) if timed or self.is_timed else None,
            "known_at": format_instant(viewpoint.known_at),
            "position": viewpoint.position,
            "imported": any(each.imported for each in shown),
        }


def end_of(spell: Spell, *, far: bool) -> Entity:
    """The value of a spell's edge if `far`, and otherwise its subject."""
    value = Hop(spell, True).end(far=far)
    return Entity(value.text, value.id)
