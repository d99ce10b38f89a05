"""The inference rules (inverse, symmetric, transitive, chain) that the predicates declare."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.model.predicates import Predicate, read_step


class Face(NamedTuple):
    """A predicate and a direction: subject to value if `forward`, otherwise value to subject."""

    predicate: str
    forward: bool = True

    def flipped(self) -> "Face":
        return Face(self.predicate, not self.forward)


class Rules:
    """The defined predicates by name, and what their rules imply for each other."""

    def __init__(self, predicates: Iterable[Predicate]) -> None:
        self._defined = {predicate.name: predicate for predicate in predicates}
        self._mirrors: dict[str, set[str]] = {}
        for each in self._defined.values():
            for other in filter(None, (each.inverse, each.symmetric and each.name)):
                self._mirrors.setdefault(each.name, set()).add(str(other))
                self._mirrors.setdefault(str(other), set()).add(each.name)
        self.containments = sorted(p.name for p in self._defined.values() if p.containment)

    def __getitem__(self, name: str) -> Predicate:
        return self._defined.get(name) or Predicate(name)

    def __contains__(self, name: str) -> bool:
        return name in self._defined or name in self._mirrors

    def derived(self) -> list[str]:
        """The names of the predicates for which some rule can derive facts, sorted."""
        ruled = {p.name for p in self._defined.values() if p.transitive or p.chain}
        return sorted(ruled | self._mirrors.keys())

    def excluding(self) -> list[str]:
        """The predicates under which two asserted values can be rivals."""
        return sorted(p.name for p in self._defined.values() if p.excludes)

    def faces(self, face: Face) -> list[Face]:
        """`face`, then every face that means the same through inverses and symmetry.

        If `owns` is the inverse of `owned_by`, `owns` forwards is `owned_by` backwards.
        """
        found = [face]
        for each in found:  # which grows
            mirrors = sorted(self._mirrors.get(each.predicate, ()))
            found += [m for name in mirrors if (m := Face(name, not each.forward)) not in found]
        return found

    def is_transitive(self, name: str) -> bool:
        return any(self[face.predicate].transitive for face in self.faces(Face(name)))

    def shares(self, name: str) -> list[str]:
        """The names of this predicate's qualifiers that some rule reads as percentage shares."""
        alike = {face.predicate for face in self.faces(Face(name))}
        return sorted(
            {
                each.share
                for each in self._defined.values()
                if each.share and not alike.isdisjoint([each.name, *_steps_of(each)])
            }
        )

    def sharing(self) -> set[str]:
        """The names of the predicates that have a qualifier which some rule reads as a share."""
        named = {n for p in self._defined.values() if p.share for n in (p.name, *_steps_of(p))}
        return {face.predicate for name in named for face in self.faces(Face(name))}

    def check(self) -> None:
        """Raise `InputError` if a chain depends on itself, directly or through others.

        A summed share or an ultimate end would then have no meaning.
        """
        needs = {
            name: [
                face.predicate for step in _steps_of(self[name]) for face in self.faces(Face(step))
            ]
            for name in sorted(self._defined)
        }
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            circle = " needs ".join(reversed(error.args[1]))
            raise InputError(
                f"the chain goes round in a circle: {circle}; "
                "give the chain a name of its own, or make the predicate transitive"
            ) from None


def _steps_of(predicate: Predicate) -> list[str]:
    return [read_step(step).predicate for step in predicate.chain]
