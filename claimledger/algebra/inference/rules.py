"""The rules that the predicates in force declare, taken together."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.model.predicates import Predicate, read_step


class Face(NamedTuple):
    """A predicate, read from subject to value or else the other way."""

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
        """The predicates of which some rule can give a fact."""
        ruled = {p.name for p in self._defined.values() if p.transitive or p.chain}
        return sorted(ruled | self._mirrors.keys())

    def excluding(self) -> list[str]:
        """The predicates under which two asserted values can be rivals."""
        return sorted(p.name for p in self._defined.values() if p.excludes)

    def faces(self, face: Face) -> list[Face]:
        """This face, then all that say the same through inverses and symmetry."""
        found = [face]
        for each in found:  # which grows
            mirrors = sorted(self._mirrors.get(each.predicate, ()))
            found += [m for name in mirrors if (m := Face(name, not each.forward)) not in found]
        return found

    def is_transitive(self, name: str) -> bool:
        return any(self[face.predicate].transitive for face in self.faces(Face(name)))

    def shares(self, name: str) -> list[str]:
        """The qualifiers under this predicate that some rule takes for shares."""
        alike = {face.predicate for face in self.faces(Face(name))}
        return sorted(
            {
                each.share
                for each in self._defined.values()
                if each.share and not alike.isdisjoint([each.name, *_steps_of(each)])
            }
        )

    def sharing(self) -> set[str]:
        """The predicates that have `shares`."""
        named = {n for p in self._defined.values() if p.share for n in (p.name, *_steps_of(p))}
        return {face.predicate for name in named for face in self.faces(Face(name))}

    def check(self) -> None:
        """Refuse a chain that rests on itself: a sum or an ultimate end would have no meaning."""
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
