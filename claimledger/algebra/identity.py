"""Works out which names refer to the same entity, at one position of the log.

This decides stored bytes: change it only as `model.formats` says.

Judgements stand beside the claims and never change them, so a link alters no id and can be undone.
The last judgement on a pair of names is the one that stands.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import cache
from typing import NamedTuple, TypeVar

import msgspec

from claimledger.model.formats import LATEST
from claimledger.model.names import NO_NAMESAKES, UNMARKED, Mark, Namesakes, mark_of, name_key
from claimledger.model.values import Value, typed_value
from claimledger.results import Entity, Judgement

_Member = TypeVar("_Member", bound=Hashable)


class Node(NamedTuple):
    """A name's key, with the mark (such as an id) that distinguishes it from its namesakes.

    Of several linked nodes, the one that sorts first represents the whole entity.
    """

    key: str
    mark: Mark

    @classmethod
    def of(cls, entity: Entity, version: int = LATEST) -> "Node":
        return cls(name_key(entity.name, version), mark_of(entity, version))


class Identities:
    """Says which entity a name means, given the marks and judgements at a position.

    `marks` and `judgements` must cover every name asked about, and every name linked to one.
    `version` is that of the format at the position.
    """

    def __init__(
        self, marks: Mapping[str, Collection[Mark]], judgements: Iterable[Judgement], version: int
    ) -> None:
        self.version = version
        judgements = sorted(judgements, key=lambda judgement: judgement.entry)
        last = {
            frozenset(Node.of(each, version) for each in judgement.names): judgement
            for judgement in judgements
        }
        self.standing = [judgement for judgement in last.values() if judgement.verdict != "unsure"]
        links = [judgement.names for judgement in self.standing if judgement.verdict == "same"]
        written = defaultdict(set, {key: set(found) for key, found in marks.items()})
        for key, mark in (Node.of(entity, version) for link in links for entity in link):
            written[key].add(mark)
        self._namesakes = {key: Namesakes(found) for key, found in written.items()}
        # Old claims stay under the key that the first rule gave a name, even once it is unlinked.
        refiled = [
            (a, b)
            for a, b in (judgement.names for judgement in judgements if judgement.verdict == "same")
            if name_key(a.name) == name_key(b.name) and self.key(a.name) != self.key(b.name)
        ]
        self._keys = _components((self.key(a.name), self.key(b.name)) for a, b in links + refiled)
        self._entities = _components((self._own(a), self._own(b)) for a, b in links)
        values = [
            [typed_value("entity", each.name, each.id, version) for each in link] for link in links
        ]
        self._values = _components((a.key, b.key) for a, b in values)
        self._broader = {value.key: value.broader for pair in values for value in pair}
        # Whether each key is simply one entity, as most are.
        self.is_plain = not (written or refiled)

    def key(self, name: str) -> str:
        return name_key(name, self.version)

    def keys_with(self, key: str) -> list[str]:
        """This name key and every key linked to it, sorted. Their claims are read together."""
        return sorted(self._keys.get(key, [key]))

    def entity_of(self, entity: Entity) -> Node:
        if self.is_plain:
            return Node(self.key(entity.name), UNMARKED)
        return self._whole(self._own(entity))

    def candidates(self, entity: Entity) -> dict[Node, Mark]:
        """The identified entities that a name may mean, each with a mark that picks it out."""
        if self.is_plain:
            return {}
        key, mark = Node.of(entity, self.version)
        fitting = self._namesakes.get(key, NO_NAMESAKES).candidates(mark)
        return {self._whole(Node(key, each)): each for each in reversed(fitting)}

    def has_marked(self, key: str) -> bool:
        """Whether an entity with this key has an identifier or a sex."""
        return bool(self._namesakes.get(key, NO_NAMESAKES).entities)

    def judgements_on(self, *entities: Entity) -> list[Judgement]:
        """The judgements in force between two entities or, given one, all that name it."""
        wholes = {self.entity_of(entity) for entity in entities}
        return [j for j in self.standing if wholes <= {self.entity_of(name) for name in j.names}]

    def direct_link(self, one: Entity, other: Entity) -> Judgement | None:
        """The judgement in force on exactly this pair of names, whatever its verdict, or None."""
        pair = {self._own(one), self._own(other)}
        return next((j for j in self.standing if set(map(self._own, j.names)) == pair), None)

    def read(self, value: Value) -> Value:
        """The value, given the key that it shares with linked names so that they compare equal.

        A value that is no entity is returned unchanged.
        """
        if value.type != "entity":
            return value
        if name_key(value.text) != name_key(value.text, LATEST):  # its entry may have another rule
            value = typed_value("entity", value.text, value.id, self.version)
        if (key := self.key(value.text)) not in self._keys:
            return value
        family = ("entity", min(self._keys[key]))
        vaguer = [each for key in self._values.get(value.key, ()) for each in self._broader[key]]
        # "Ms Roe" is not herself linked, but is one of those that a linked "Roe" may mean.
        broader = set(map(self._shared_key, (*value.broader, *vaguer)))
        own = self._shared_key(value.key)
        return msgspec.structs.replace(
            value, key=own, broader=tuple(sorted(broader - {own})), family=family
        )

    def _shared_key(self, key: tuple[str, ...]) -> tuple[str, ...]:
        return min(self._values.get(key, [key]))

    def _own(self, entity: Entity) -> Node:
        key, mark = Node.of(entity, self.version)
        return Node(key, self._namesakes.get(key, NO_NAMESAKES).entity_of(mark))

    def _whole(self, node: Node) -> Node:
        return min(self._entities.get(node, [node]))


@cache
def no_identities(version: int) -> Identities:
    """The identities of names that have no marks and no judgements."""
    return Identities({}, (), version)


def _components(edges: Iterable[tuple[_Member, _Member]]) -> dict[_Member, list[_Member]]:
    """Connected components: maps each member to all the members of its component."""
    found: dict[_Member, list[_Member]] = {}
    for edge in edges:
        smaller, larger = sorted((found.setdefault(end, [end]) for end in edge), key=len)
        if smaller is not larger:
            larger += smaller
            found |= dict.fromkeys(smaller, larger)
    return found
