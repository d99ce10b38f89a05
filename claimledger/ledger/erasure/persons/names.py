"""The names and identifiers by which one entity is known, and told from its namesakes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache

import msgspec

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.erasure.persons.introductions import (
    Introduction,
    all_introductions,
    is_handle,
)
from claimledger.ledger.erasure.persons.mentions import mentions, short_mentions
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.judgements import judgements_reaching, read_identities
from claimledger.model.names import name_key
from claimledger.results import Entity

# A longer subject that has the name in it is something else, such as an agreement.
_LONGEST_NAME = 5
# The fields of a source that are its text, or hold only the format's own terms.
_NO_LABELS = frozenset(["text", "origin", "kind", "time", "sha256", "asked"])
# A name, and the identifier that comes with it.
Person = tuple[str | None, str | None]


class Match(Enum):
    """How a name with its identifier, if it has one, compares with the entity's."""

    # It has the entity's identifier.
    CERTAIN = auto()
    # It has the name, and one side or the other has no identifier.
    BY_NAME = auto()
    NAMESAKE = auto()


class Names:
    """One entity's names. `ids` has the key of each, with the identifiers that it must have if any.

    `test` finds them in any text, and `short_test` finds a part of one, such as the surname.
    `spellings` are the names as they were written.
    """

    def __init__(
        self,
        entity: Entity,
        ids: Mapping[str, Collection[str]],
        version: int,
        spellings: Collection[str] = (),
    ) -> None:
        self.entity, self.keys = entity, sorted(ids)
        self.test = mentions(ids, {entity.name, *spellings})
        # By key and identifier, the scopes in which a handle has given this name and no other.
        self.handles: dict[tuple[str, str | None], set[str | None]] = defaultdict(set)
        # By source, each other speaker who gave a name there, and whether it was this one.
        self.introduced: dict[int, tuple[str, bool]] = {}
        self.short_test = short_mentions(ids)
        # "Ana Roe" has the name Ana in it, but need not be her.
        self._is_full_name = mentions(key for key in ids if " " in key)
        self._ids, self._version = ids, version
        self.match = lru_cache(maxsize=4096)(self._match)

    @classmethod
    def linked(cls, prefix: Prefix, entity: Entity) -> "Names":
        """The entity's name and those now linked to it, but for any that are a namesake's.

        It also has the handles that have given one of them as their name.
        """
        key = name_key(entity.name, prefix.version)
        identities = read_identities(prefix, [key])
        links = [it for it in identities.judgements_on(entity) if it.verdict == "same"]
        aliases = [name for link in links for name in link.names]
        ids: dict[str, set[str]] = {each: set() for each in identities.keys_with(key)}
        if entity.id is not None:
            ids = {key: {entity.id}}
            for name in aliases:
                ids.setdefault(identities.key(name.name), set()).update(filter(None, [name.id]))
        names = cls(entity, ids, prefix.version, [name.name for name in aliases])
        names._read_introductions(prefix)
        return names

    @classmethod
    def ever_linked(cls, prefix: Prefix, entity: Entity) -> "Names":
        """The entity's name and all that have ever been linked to it, whatever their ids."""
        links, keys = judgements_reaching(prefix, [name_key(entity.name, prefix.version)])
        spellings = [name.name for link in links for name in link.names]
        return cls(entity, dict.fromkeys(keys, ()), prefix.version, spellings)

    def _read_introductions(self, prefix: Prefix) -> None:
        given: dict[tuple[str, str | None, str | None], list[tuple[Introduction, bool]]] = {}
        for made in all_introductions(prefix):
            is_theirs = bool(self._match(made.name))
            # "I'm Imara" neither shows that it is Imara Doyle, nor that it is someone else.
            if (is_theirs or not self.short_test(made.name)) and not self._match(made.subject):
                who = name_key(made.subject, self._version), made.subject_id, made.scope
                given.setdefault(who, []).append((made, is_theirs))
        for (key, identifier, scope), each in given.items():
            if all(is_theirs for _, is_theirs in each) and is_handle(prefix, each[0][0]):
                self.handles[key, identifier].add(scope)
            else:
                self.introduced |= {
                    it.source: (it.subject, own) for it, own in each if it.is_spoken
                }

    def is_handle(self, name: str, identifier: str | None, scope: str | None) -> bool:
        """Whether this is a handle of theirs in a scope. With no scope, in any."""
        scopes = self.handles.get((name_key(name, self._version), identifier), set())
        return bool(scopes) and (scope is None or not scopes.isdisjoint([scope, None]))

    def _match(
        self, name: str | None, identifier: str | None = None, scope: str | None = None
    ) -> Match | None:
        """How a speaker, subject or value compares with the entity. None if it is someone else."""
        if name is None:
            return None
        ids = self._ids.get(name_key(name, self._version))
        if ids is None:
            is_full_name = len(name.split()) <= _LONGEST_NAME and self._is_full_name(name)
            if not (is_full_name or self.is_handle(name, identifier, scope)):
                return None
            ids = [each for known in self._ids.values() for each in known]
        if not (ids and identifier):
            return Match.BY_NAME
        return Match.CERTAIN if identifier in ids else Match.NAMESAKE

    def matches_in(self, source: SourceBody) -> set[Match]:
        """How a source's speaker, its user and whom it is about compare with the entity."""
        people = [(source.speaker, source.speaker_id), (source.user, source.user_id)]
        people.append((source.about, None))
        return {match for person in people if (match := self.match(*person, source.scope))}

    def is_label_of(self, source: SourceBody) -> bool:
        """Whether anything of a source but its text has the name: its title or speaker, say."""
        return bool(self.matches_in(source)) or any(map(self.test, _labels(source)))


def _labels(source: SourceBody) -> Iterator[str]:
    for field, value in msgspec.structs.asdict(source).items():
        if field == "tags":
            yield from (text for pair in value for text in pair)
        elif isinstance(value, str) and field not in _NO_LABELS:
            yield value
