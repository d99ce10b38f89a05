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
    """Limits the proofs that a search keeps for each node reached to about `most` at any one time.

    A dense graph has too many walks to list. A proof over the limit is still kept if it covers a
    new time or has a stronger status, so only repetitions are lost. But once any is dropped, a sum
    of shares would be too low, and `complete` becomes False.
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
    """Every walk of one step or more from `start` that the sieve keeps, shortest first."""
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
    """Extend each walk in `reached` by each step that `onward` gives from its last node."""
    admits = sieve.fresh()
    return [
        (end, longer)
        for node, proof in reached
        for end, step in onward(node)
        if (longer := proof.then(step)) and admits(end, longer)
    ]


def reachable(starts: Iterable[Node], onward: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """The nodes that are one step or more from `starts`, regardless of when the steps hold."""
    found: set[Node] = set()
    waiting = sorted(starts)
    for node in waiting:  # which grows
        fresh = sorted(set(onward(node)) - found)
        found.update(fresh)
        waiting += fresh
    return found


def while_last(proof: Proof, beyond: Iterable[Edge]) -> Iterator[Proof]:
    """Yield the parts of the proof's interval in which no edge in `beyond` certainly holds.

    Those are the times at which its last node may be the ultimate one, such as the top owner.
    """
    spells = [spell for edge in beyond if edge.subject != edge.target for spell in edge.spells]
    for interval, onward in sweep(spells, proof.interval):
        # Where sources disagree only on who the owner is, they agree that there is one.
        if not any(
            s.status in FIRM or (s.status == "contested" and not s.deniable) for s in onward
        ):
            doubts = distinct(claim for s in onward for claim in (*s.claims, *s.rivals))
            status = weakest(proof.status, *(spell.status for spell in onward))
            yield Proof(interval, status, proof.hops, doubts)
