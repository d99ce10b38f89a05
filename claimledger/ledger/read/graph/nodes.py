"""Resolves names and values to graph nodes, looking up only those that a read meets."""

from collections.abc import Collection, Iterable
from functools import cache

from claimledger.algebra.identity import Identities, Node, no_identities
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.graph.adjacency import FEW, degree
from claimledger.ledger.read.graph.index import judged_keys, value_marks
from claimledger.ledger.tables.claims import value_key
from claimledger.ledger.tables.judgements import judgements_reaching, read_marks
from claimledger.model.names import UNMARKED, Mark, Namesakes, mark_of, name_key
from claimledger.model.values import Value
from claimledger.results import Entity

_SAMPLE = 64


class Nodes:
    """Finds the node of each name or value that a read meets, and remembers it.

    A name with at most one identified bearer has the unmarked node. So a bare name's node is known
    without looking, and only a name that has been met with a mark or a judgement needs all its
    mentions read. That keeps a walk past a hub cheap.
    """

    def __init__(self, prefix: Prefix) -> None:
        self._prefix, self._version = prefix, prefix.version
        self._judged = judged_keys(prefix)
        self.any_judged = bool(self._judged)
        self._links: dict[str, Identities] = {}
        self._known: dict[str, Identities] = {}
        self._unshared: set[str] = set()
        self._is_plain_hub = cache(self._seems_plain_hub)

    def linked(self, key: str) -> list[str]:
        """This key and the keys of the names judged to be the same entity, in sorted order."""
        return self.links(key).keys_with(key) if key in self._judged else [key]

    def least(self, key: str) -> str:
        """The first of the `linked` keys, which is used to represent them all."""
        return self.linked(key)[0] if key in self._judged else key

    def with_linked(self, keys: set[str]) -> set[str]:
        return keys.union(*map(self.linked, keys & self._judged))

    def links(self, key: str) -> Identities:
        """The `Identities` for a name, built from its judgements alone, without reading marks."""
        if key in self._judged and key not in self._links:
            found, reached = judgements_reaching(self._prefix, [key])
            self._links |= dict.fromkeys(reached, Identities({}, found, self._version))
        return self._links.get(key, no_identities(self._version))

    def of_entity(self, entity: Entity) -> Node:
        self.meet([entity])
        key = name_key(entity.name, self._version)
        if key not in self._known or key in self._unshared:
            return Node(key, UNMARKED)
        return self._known[key].entity_of(entity)

    def of_value(self, value: Value) -> Node:
        if value.type == "entity":
            return self.of_entity(Entity(value.text, value.id))
        return Node(value_key(value), Mark(repr(value.key)))

    def meant(self, entity: Entity) -> list[tuple[Node, Mark]]:
        """The nodes that someone who asks for this name may mean, each with a mark to pick it out.

        None fits if all who bear the name have another identifier, or the other sex. A hub is taken
        to have no namesakes until the read meets a mark on its name, so ask again at the end.
        """
        key = name_key(entity.name, self._version)
        if (
            key not in self._known
            and not any(mark_of(entity, self._version))
            and self._is_plain_hub(key)
        ):
            return [(Node(key, UNMARKED), UNMARKED)]
        self._learn([key])
        identities = self._known[key]
        found = identities.candidates(entity)
        if len(found) > 1:
            return sorted(found.items())
        fits = found or not identities.has_marked(key)
        return [(self.of_entity(entity), mark_of(entity, self._version))] if fits else []

    def meet(self, entities: Iterable[Entity]) -> None:
        """Look up many names at once, ahead of asking for their nodes."""
        nodes = (Node.of(each, self._version) for each in entities)
        self._learn({key for key, mark in nodes if any(mark) or key in self._judged})

    def _seems_plain_hub(self, key: str) -> bool:
        """Whether a name is a hub with no judgement and, going by a sample, no marks.

        Marks on values are in no index, and reading all of a hub's would outweigh any walk.
        """
        prefix = self._prefix
        if key in self._judged or degree(prefix, [key], False, FEW) < FEW:
            return False
        marks = {mark for _, mark in value_marks(prefix, [key], _SAMPLE)}
        return not any(map(any, marks.union(*read_marks(prefix, [key]).values())))

    def _learn(self, keys: Collection[str]) -> None:
        """Load and cache the marks and judgements of those of these names that are not yet
        known.
        """
        if not (fresh := {key for key in keys if key not in self._known}):
            return
        found, reached = judgements_reaching(self._prefix, fresh)
        marks = read_marks(self._prefix, reached)
        for key, mark in value_marks(self._prefix, reached):
            marks.setdefault(key, set()).add(mark)
        identities = Identities(marks, found, self._version)
        links = (j for j in identities.standing if j.verdict == "same")
        linked = {identities.key(name.name) for link in links for name in link.names}
        self._known |= dict.fromkeys(reached, identities)
        self._unshared |= {
            key for key in reached - linked if len(Namesakes(marks.get(key, ())).entities) < 2
        }
