"""Divides a network into communities with the Leiden algorithm, and describes each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from heapq import nlargest

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.edges import Edge
from claimledger.algebra.inference.rules import Rules
from claimledger.algebra.inference.spells import distinct, overlap
from claimledger.algebra.inference.stakes import stakes_on
from claimledger.algebra.timeline import TimedConflict, Timeline
from claimledger.algebra.voices import voices_of
from claimledger.model.claims import CitedClaim
from claimledger.model.time import Interval
from claimledger.retrieve.graph.mentions import years_in
from claimledger.retrieve.graph.network import Network, Passage

_SEED = 1
# A group of no more names than this is not divided further.
_SMALL = 12


class Group:
    """One community: some nodes of the network, and the passages that go with them."""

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

    @cached_property
    def entities(self) -> list[Node]:
        """Its entities, the most central first.

        If some of its members are words and not names, every entity that its passages name is
        included, and the most often named come first.
        """
        own = [node for node in self.centrality if node in self._network.spellings]
        if len(own) == len(self.members):
            return own
        named = Counter(node for passage in self.passages for node in passage.names)
        return sorted({*own, *named}, key=lambda node: (-named[node], node))

    def central(self, count: int) -> tuple[str, ...]:
        nodes = [node for node in self.entities if node not in self._network.vague]
        return tuple(map(self._network.name, (nodes or self.entities)[:count]))

    def parts(self) -> list["Group"]:
        """The smaller groups that it divides into, largest first. Empty if it cannot be divided.

        A passage goes to the part that has the most of its `marks`.
        """
        if self._parent and len(self.members) <= _SMALL:
            return []
        parted = _leiden(self._network, self.members)
        part_of = {node: number for number, members in enumerate(parted) for node in members}
        passages = defaultdict(list)
        for passage in self.passages:
            if votes := Counter(part_of[node] for node in passage.marks if node in part_of):
                passages[votes.most_common(1)[0][0]].append(passage)
        groups = [Group(self._network, each, passages[n], self) for n, each in enumerate(parted)]
        groups = [g for g in groups if g.passages or g.edges or len(g.members) > 1]
        return [] if self._parent and len(groups) < 2 else groups

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(term for passage in self.passages for term in passage.terms)

    def terms(self, count: int) -> tuple[str, ...]:
        """The `count` words that are most over-represented here, compared with the parent group.

        The arithmetic is in integers alone.
        """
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

    def conflicts(self) -> list[tuple[Timeline, TimedConflict]]:
        """The conflicts about its members that no ruling covers."""
        found = (each for node in self.centrality for each in self._network.conflicts.get(node, ()))
        return list({c.id: (line, c) for line, c in found if not c.conflict.ruling}.values())

    def times(self) -> list[str]:
        """The dates of its sources and claims, and any other years in its passages, sorted."""
        stated = [passage.text.source.time for passage in self.passages]
        claims = [claim for edge in self.edges for spell in edge.spells for claim in spell.claims]
        stated += [time for c in claims for time in (c.valid_from, c.seen_at, c.valid_to)]
        dates = {time.text for time in stated if time}
        dates |= {claim.value.text for claim in claims if claim.value.type == "date"}
        years = {year for passage in self.passages for year in years_in(passage.quote)}
        return sorted(dates | (years - {date[:4] for date in dates}))

    def best_claims(self, within: Interval, rules: Rules) -> list[CitedClaim]:
        """The best uncontested claim about each subject.

        They are ranked by the trust of their independent voices, and then by centrality.
        """
        ranked = []
        for edge in self.edges:
            spells = [spell for spell in edge.spells if overlap(spell.interval, within)]
            if not any(spell.rivals for spell in spells) and not _has_rival_shares(edge, rules):
                claims = distinct(claim for spell in spells for claim in spell.claims)
                best = max(claims, key=lambda c: (bool(c.citation.quote), c.trust, c.id))
                ends = self.centrality[edge.subject], self.centrality.get(edge.target, 0)
                support = sum(voices_of(claims).values())
                ranked.append(((support, ends[0] * (1 + ends[1]), best.id), edge.subject, best))
        first: dict[Node, CitedClaim] = {}
        for _, subject, claim in sorted(ranked, key=lambda each: each[0], reverse=True):
            first.setdefault(subject, claim)
        return list(first.values())

    def best_passages(self, count: int, besides: set[int]) -> list[Passage]:
        """The `count` passages that name the most of its central entities.

        Passages of the sources whose entry numbers are in `besides` are left out.
        """
        central = set(list(self.centrality)[:8])
        others = (passage for passage in self.passages if passage.text.number not in besides)
        return nlargest(count, others, key=lambda p: len(central.intersection(p.marks)))


def _has_rival_shares(edge: Edge, rules: Rules) -> bool:
    if not any(claim.qualifiers for spell in edge.spells for claim in spell.claims):
        return False
    timeless = rules[edge.predicate].timeless
    shares = rules.shares(edge.predicate)
    return any(each.contested for name in shares for each in stakes_on(edge, name, timeless))


def _leiden(network: Network, members: Sequence[Node]) -> list[list[Node]]:
    """The members, divided into communities, the largest first.

    The input is sorted and its weights are whole numbers, so the seed settles the result.
    """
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
