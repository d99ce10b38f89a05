"""Following edges as far as they lead. No walk visits an entity twice, so cycles end."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.bounds import Bounds
from claimledger.algebra.inference.edges import Edge
from claimledger.algebra.inference.proofs import Proof
from claimledger.algebra.inference.spells import FIRM, distinct, overlap, strength, sweep, weakest

DEPTH = 100

Reached = list[tuple[Node, Proof]]


class Sieve:
    """Lets through the first few proofs for each end and time, and any later one that adds to them.

    A dense graph has too many walks to list. This loses only repetitions, never a fact, a time or
    a stronger status; but a sum over what is left is not `complete`.
    """

    def __init__(self, bounds: Bounds, most: int, *, reports: bool = True) -> None:
        self.bounds = bounds
        self.complete = True
        self._most = most
        self._cuts = bounds.cuts if reports else set()

    def fresh(self) -> Callable[[Node, Proof], bool]:
        """A test of whether to keep a proof, for a new search that has kept none yet."""
        kept: dict[Node, list[Proof]] = defaultdict(list)

        def admits(end: Node, proof: Proof) -> bool:
            self.bounds.spend(1)
            if len(kept[end]) >= self._most and self._repeats(proof, kept[end]):
                self._cuts.add("alternatives")
                self.complete = False
                return False
            kept[end].append(proof)
            return True

        return admits

    def _repeats(self, proof: Proof, kept: list[Proof]) -> bool:
        self.bounds.spend(len(kept) // 16)
        alongside = [other for other in kept if overlap(other.interval, proof.interval)]
        covered = proof.interval.start
        for start, end in sorted(
            other.interval
            for other in alongside
            if strength(other.status) >= strength(proof.status)
        ):
            covered = max(covered, end) if start <= covered else covered
        return len(alongside) >= self._most and covered >= proof.interval.end


def steps(edges: Iterable[Edge], forward: bool) -> Reached:
    """The far end of each edge, with a proof of one hop for each of its spells."""
    return [(e.far_end(forward), Proof.of(spell, forward)) for e in edges for spell in e.spells]


def closure(start: Node, onward: Callable[[Node], Reached], sieve: Sieve) -> Reached:
    """The walks of one step or more, shortest first."""
    found: Reached = []
    admits = sieve.fresh()
    waiting: deque[tuple[tuple[Node, ...], Proof]] = deque([((start,), Proof())])
    while waiting:
        visited, proof = waiting.popleft()
        for end, step in onward(visited[-1]):
            if end in visited or (longer := proof.then(step)) is None:
                sieve.bounds.spend(1)
            elif len(visited) > DEPTH:
                sieve.bounds.cuts.add("depth")
                sieve.complete = False
            elif admits(end, longer):
                found.append((end, longer))
                waiting.append(((*visited, end), longer))
    return found


def extended(reached: Reached, onward: Callable[[Node], Reached], sieve: Sieve) -> Reached:
    """The walks, each made longer in every way that `onward` offers."""
    admits = sieve.fresh()
    return [
        (end, longer)
        for node, proof in reached
        for end, step in onward(node)
        if (longer := proof.then(step)) and admits(end, longer)
    ]


def reachable(starts: Iterable[Node], onward: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """The nodes that are one step or more from the starts, whenever those steps hold."""
    found: set[Node] = set()
    waiting = sorted(starts)
    for node in waiting:  # which grows
        fresh = sorted(set(onward(node)) - found)
        found.update(fresh)
        waiting += fresh
    return found


def while_last(proof: Proof, beyond: Iterable[Edge]) -> Iterator[Proof]:
    """The proof, for the times at which no edge surely leads on from its end."""
    spells = [spell for edge in beyond if edge.subject != edge.target for spell in edge.spells]
    for interval, onward in sweep(spells, proof.interval):
        # Where sources disagree only on who the owner is, they agree that there is one.
        if not any(
            s.status in FIRM or (s.status == "contested" and not s.deniable) for s in onward
        ):
            doubts = distinct(claim for s in onward for claim in (*s.claims, *s.rivals))
            status = weakest(proof.status, *(spell.status for spell in onward))
            yield Proof(interval, status, proof.hops, doubts)
