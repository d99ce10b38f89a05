"""The graph of the stated claims. A slot is loaded when a walk first comes to it, and kept."""

from collections.abc import Collection, Iterable
from functools import cache

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.answers import InferencePresenter
from claimledger.algebra.inference.bounds import CLAIM, Bounds
from claimledger.algebra.inference.edges import Edge, edges_of
from claimledger.algebra.inference.rules import Face
from claimledger.algebra.inference.timeline import MirroredClaim
from claimledger.algebra.slots import Setting, Slot, SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.db.prefix import batched
from claimledger.ledger.read.graph import adjacency, index
from claimledger.ledger.read.graph.nodes import Nodes
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.definitions import read_predicate
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALL_TIME
from claimledger.model.values import Value
from claimledger.results import Entity, ViewedClaim

_SMALL_SLOT = 32


class StatedGraph:
    """The stated claims as nodes and edges, loaded on demand within one read's `bounds`."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.prefix = reader.prefix
        self.bounds = Bounds()
        self.nodes = Nodes(reader.prefix)
        self.presenter = InferencePresenter(self._viewed, reader.viewpoint.zone, self.bounds)
        self._slots: dict[SlotKey, Slot] = {}
        self._homes: dict[int, Timeline] = {}
        self._ends: dict[int, tuple[Node, Node]] = {}
        self._reading = cache(reader.reading)
        self.edges_on = cache(lambda line: edges_of([(ALL_TIME, line)], self.ends))
        self._into = cache(self._find_slots_into)
        self._edges_into = cache(self._find_edges_into)

    def node(self, value: Value) -> Node:
        return self.nodes.of_value(value)

    def ends(self, claim: CitedClaim) -> tuple[Node, Node]:
        """The nodes of a claim's subject and value."""
        if claim.entry not in self._ends or isinstance(claim, MirroredClaim):
            ends = self.nodes.of_entity(claim.subject), self.nodes.of_value(claim.value)
            return (
                ends
                if isinstance(claim, MirroredClaim)
                else self._ends.setdefault(claim.entry, ends)
            )
        return self._ends[claim.entry]

    def interpreted(self, value: Value, predicate: Predicate) -> Value:
        """The value with the predicate's tolerance and exclusive sets, and any links on its name,
        applied.
        """
        links = self.nodes.links(name_key(value.text, self.prefix.version))
        return Setting(predicate, links, {}, ()).read(value)

    def load(self, keys: Collection[SlotKey]) -> list[Timeline]:
        """The timelines of these slots, reading those that have not been read yet."""
        for batch in batched(sorted({key for key in keys if key not in self._slots}), 500):
            self.bounds.spend(len(batch))
            self._keep(read_slots(self.prefix, batch))
        return [
            line for slot in dict.fromkeys(self._slots[k] for k in keys) for line in slot.timelines
        ]

    def edges_in(self, keys: Collection[SlotKey]) -> list[Edge]:
        return [edge for line in self.load(keys) for edge in self.edges_on(line)]

    def between(self, subjects: Collection[str], values: Collection[str]) -> list[Edge]:
        """The edges from any of `subjects` to any of `values`. Other edges may be included."""
        return self.edges_to(adjacency.claims_between(self.prefix, subjects, values), values)

    def edges_to(self, keys: Collection[SlotKey], values: Collection[str]) -> list[Edge]:
        """The edges in these slots that lead to these values, and perhaps others.

        Of a hub's slot, only the claims with those values are read.
        """
        unread, edges = {key for key in keys if key not in self._slots}, []
        for name in self._divisible(unread):
            parts = {key for key in unread if key.predicate == name}
            found = adjacency.claims_between(
                self.prefix, {key.subject_key for key in parts}, values
            )
            numbers = sorted(number for key in parts for number in found.get(key, ()))
            slots = read_slots(self.prefix, parts, claims_numbered(self.prefix, numbers))
            edges += [edge for line in self._admit(slots) for edge in self.edges_on(line)]
            keys = [key for key in keys if key not in parts]
        return edges + self.edges_in(keys)

    def _divisible(self, keys: set[SlotKey]) -> list[str]:
        """The predicates of these slots for which it is safe to load only some of the claims.

        They are those whose values cannot conflict, so that no claim's status depends on the
        others. The list is empty if the slots are small enough to load whole.
        """
        subjects = {key.subject_key for key in keys}
        most = _SMALL_SLOT * len(subjects)
        if not keys or adjacency.degree(self.prefix, subjects, True, most) < most:
            return []
        names = sorted({key.predicate for key in keys})
        return [name for name in names if not read_predicate(self.prefix, name).excludes]

    def timeline(self, node: Node, predicate: Predicate) -> Timeline:
        lines = self.load([SlotKey(node.key, predicate.name)])
        about = [(c, line) for line in lines for c in line.claims if self.ends(c)[0] == node]
        if not about:
            return Timeline(node, [], predicate, self.prefix.version)
        return min(about, key=lambda pair: bool(pair[0].retraction))[1]

    def claims(self, node: Node, face: Face) -> list[CitedClaim]:
        return [
            claim
            for line in self.load(self._slots_of(node, face))
            for claim in line.claims
            if not claim.retraction and _is_at(node, self.ends(claim)[not face.forward])
        ]

    def edges(self, node: Node, face: Face) -> list[Edge]:
        if face.forward:
            found = self.edges_in(self._slots_of(node, face))
        else:
            found = self._edges_into(node.key, face.predicate)
        return [edge for edge in found if _is_at(node, edge.far_end(not face.forward))]

    def starts(self, face: Face) -> list[Node]:
        """Every node that is the subject of a live claim under the face's predicate or, if the face
        is not `forward`, the value of one.
        """
        lines = self.load(index.live_slots(self.prefix, face.predicate))
        live = (claim for line in lines for claim in line.claims if not claim.retraction)
        return sorted({self.ends(claim)[not face.forward] for claim in live})

    def _slots_of(self, node: Node, face: Face) -> list[SlotKey]:
        if face.forward:
            return [SlotKey(node.key, face.predicate)]
        return self._into(node.key, face.predicate)

    def _find_slots_into(self, key: str, predicate: str) -> list[SlotKey]:
        return index.slots_into(self.prefix, self.nodes.linked(key), predicate)

    def _find_edges_into(self, key: str, predicate: str) -> list[Edge]:
        return self.edges_to(self._into(key, predicate), self.nodes.linked(key))

    def _keep(self, slots: dict[SlotKey, Slot]) -> None:
        self._admit(slots)
        for key, slot in slots.items():
            for name in slot.subject_keys:
                self._slots.setdefault(SlotKey(name, key.predicate), slot)

    def _admit(self, slots: dict[SlotKey, Slot]) -> list[Timeline]:
        """Charge the bounds for newly read slots, look up their names, and return the timelines."""
        lines = timelines_of(slots.values())
        self.bounds.spend(CLAIM * sum(len(line.claims) for line in lines))
        self.nodes.meet(_named(c for line in lines for c in line.claims if not c.retraction))
        for line in lines:
            self._homes |= {claim.entry: line for claim in line.claims}
            for holding in (each for _, theirs in line.outsiders for each in theirs):
                self._homes.setdefault(holding.claim.entry, line)
        return lines

    def _viewed(self, claim: CitedClaim) -> ViewedClaim:
        return self._reading(self._homes[claim.entry]).viewed(claim)


def _is_at(node: Node, end: Node) -> bool:
    return end == node or (end.key == node.key and not index.is_name_key(node.key))


def _named(claims: Iterable[CitedClaim]) -> set[Entity]:
    names = set()
    for claim in claims:
        names.add(claim.subject)
        if claim.value.type == "entity":
            names.add(Entity(claim.value.text, claim.value.id))
    return names
