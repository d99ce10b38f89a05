"""Dividing a network with the Leiden algorithm, and saying what marks each group out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from claimledger.algebra.claims import CitedClaim
from claimledger.algebra.graph.edges import Edge
from claimledger.algebra.graph.spells import distinct, overlap
from claimledger.algebra.identity import Node
from claimledger.algebra.time import Interval
from claimledger.algebra.timeline import Clash, Timeline
from claimledger.algebra.voices import voices_of
from claimledger.retrieve.graph.network import Network, Passage

_SEED = 1
# A group of no more names than this is not divided further.
_SMALL = 12


class Group:
    def __init__(
        self,
        network: Network,
        members: Sequence[Node],
        passages: Sequence[Passage],
        parent: "Group | None" = None,
    ) -> None:
        self._network, self._parent = network, parent
        self.members, self.passages = members, passages

    @cached_property
    def centrality(self) -> dict[Node, int]:
        """The weight of each member's edges within the group, the greatest first."""
        network, own = self._network, set(self.members)
        weights = {
            node: sum(weight for other, weight in network.weights[node].items() if other in own)
            for node in self.members
        }
        return dict(sorted(weights.items(), key=lambda pair: (-pair[1], pair[0])))

    def central(self, count: int) -> tuple[str, ...]:
        nodes = [node for node in self.centrality if node not in self._network.adjectives]
        return tuple(map(self._network.name, (nodes or list(self.centrality))[:count]))

    def parts(self) -> list["Group"]:
        """The largest first. A passage goes to the part that has the most of its names."""
        if self._parent and len(self.members) <= _SMALL:
            return []
        parted = _leiden(self._network, self.members)
        part_of = {node: number for number, members in enumerate(parted) for node in members}
        passages = defaultdict(list)
        for passage in self.passages:
            if votes := Counter(part_of[node] for node in passage.names if node in part_of):
                passages[votes.most_common(1)[0][0]].append(passage)
        groups = [Group(self._network, each, passages[n], self) for n, each in enumerate(parted)]
        return [] if self._parent and len(groups) == 1 else groups

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(term for passage in self.passages for term in passage.terms)

    def terms(self, count: int) -> tuple[str, ...]:
        """Those that it has most in excess of the rest of its parent, in integers alone."""
        whole = self._parent or self
        ours, everyones = len(self.passages), len(whole.passages)

        def excess(term: str) -> tuple[bool, int, int, str]:
            uses = self.uses[term]
            surplus = max(0, uses * everyones - whole.uses[term] * ours)
            is_rare = uses < max(3, ours // 30)  # and so may be all in one group by chance
            return is_rare or not surplus, -(surplus**2 // whole.uses[term]), -uses, term

        return tuple(sorted(self.uses, key=excess)[:count])

    @property
    def edges(self) -> list[Edge]:
        return [edge for node in self.centrality for edge in self._network.edges.get(node, ())]

    def clashes(self) -> list[tuple[Timeline, Clash]]:
        found = (each for node in self.centrality for each in self._network.clashes.get(node, ()))
        return list({c.id: (line, c) for line, c in found if not c.rivalry.ruling}.values())

    def times(self) -> Iterator[str]:
        """Every date that its sources bear or its claims state."""
        stated = [passage.text.source.time for passage in self.passages]
        for claim in (c for edge in self.edges for spell in edge.spells for c in spell.claims):
            stated += [claim.valid_from, claim.seen_at, claim.valid_to]
            yield from [claim.value.text] * (claim.value.type == "date")
        yield from (time.text for time in stated if time)

    def best_claims(self, within: Interval) -> list[CitedClaim]:
        """One for each subject, by independent voices and then centrality. None has a rival."""
        ranked = []
        for edge in self.edges:
            spells = [spell for spell in edge.spells if overlap(spell.interval, within)]
            if not any(spell.rivals for spell in spells):
                claims = distinct(claim for spell in spells for claim in spell.claims)
                best = max(claims, key=lambda c: (bool(c.citation.quote), c.trust, c.id))
                ends = self.centrality[edge.subject], self.centrality.get(edge.target, 0)
                support = sum(voices_of(claims).values())
                ranked.append(((support, ends[0] * (1 + ends[1]), best.id), edge.subject, best))
        first: dict[Node, CitedClaim] = {}
        for _, subject, claim in sorted(ranked, key=lambda each: each[0], reverse=True):
            first.setdefault(subject, claim)
        return list(first.values())

    def best_passage(self) -> Passage | None:
        """That which names the most of its central entities."""
        central = set(list(self.centrality)[:8])
        return max(self.passages, key=lambda p: len(central.intersection(p.names)), default=None)


def _leiden(network: Network, members: Sequence[Node]) -> list[list[Node]]:
    """The input is sorted and its weights are whole numbers, so the seed settles the result."""
    from graspologic_native import leiden

    ordered = sorted(members)
    number = {node: place for place, node in enumerate(ordered)}
    edges = sorted(
        (number[node], number[other], weight)
        for node in ordered
        for other, weight in network.weights[node].items()
        if node < other and other in number
    )
    named = [(str(one), str(other), float(weight)) for one, other, weight in edges]
    labels = leiden(named, seed=_SEED, iterations=2)[1] if edges else {}
    groups = defaultdict(list)
    for place, node in enumerate(ordered):
        groups[labels.get(str(place), node)].append(node)
    return sorted(groups.values(), key=lambda group: (-len(group), group[0]))
