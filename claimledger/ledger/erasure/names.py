"""The names and identifiers by which one entity is known, and told from its namesakes."""

from collections.abc import Collection, Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache

import msgspec

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.erasure.mentions import mentions, short_mentions
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.tables.judgements import judgements_reaching, read_identities
from claimledger.model.names import name_key
from claimledger.results import Entity

# A longer subject that has the name in it is something else, such as an agreement.
_LONGEST_NAME = 5
# The fields of a source that are its text, or hold only the format's own terms.
_NO_LABELS = frozenset(["text", "origin", "kind", "time", "sha256", "asked"])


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
    """

    def __init__(self, entity: Entity, ids: Mapping[str, Collection[str]], version: int) -> None:
        self.entity, self.keys = entity, sorted(ids)
        self.test = mentions(ids)
        self.short_test = short_mentions(ids)
        # "Ana Roe" has the name Ana in it, but need not be her.
        self._is_full_name = mentions(key for key in ids if " " in key)
        self._ids, self._version = ids, version
        self.match = lru_cache(maxsize=4096)(self._match)

    @classmethod
    def linked(cls, prefix: Prefix, entity: Entity) -> "Names":
        """The entity's name and those now linked to it, but for any that are a namesake's."""
        key = name_key(entity.name, prefix.version)
        identities = read_identities(prefix, [key])
        if entity.id is None:
            return cls(entity, dict.fromkeys(identities.keys_with(key), ()), prefix.version)
        ids = {key: {entity.id}}
        for judgement in identities.judgements_on(entity):
            for name in judgement.names if judgement.verdict == "same" else ():
                ids.setdefault(identities.key(name.name), set()).update(filter(None, [name.id]))
        return cls(entity, ids, prefix.version)

    @classmethod
    def ever_linked(cls, prefix: Prefix, entity: Entity) -> "Names":
        """The entity's name and all that have ever been linked to it, whatever their ids."""
        _, keys = judgements_reaching(prefix, [name_key(entity.name, prefix.version)])
        return cls(entity, dict.fromkeys(keys, ()), prefix.version)

    def _match(self, name: str | None, identifier: str | None = None) -> Match | None:
        """How a speaker, subject or value compares with the entity. None if it is someone else."""
        if name is None:
            return None
        ids = self._ids.get(name_key(name, self._version))
        if ids is None:
            if len(name.split()) > _LONGEST_NAME or not self._is_full_name(name):
                return None
            ids = [each for known in self._ids.values() for each in known]
        if not (ids and identifier):
            return Match.BY_NAME
        return Match.CERTAIN if identifier in ids else Match.NAMESAKE

    def matches_in(self, source: SourceBody) -> set[Match]:
        """How a source's speaker, its user and whom it is about compare with the entity."""
        people = (source.speaker, source.speaker_id), (source.user, source.user_id), (source.about,)
        return {match for person in people if (match := self.match(*person))}

    def is_label_of(self, source: SourceBody) -> bool:
        """Whether anything of a source but its text has the name: its title or speaker, say."""
        return bool(self.matches_in(source)) or any(map(self.test, _labels(source)))


def _labels(source: SourceBody) -> Iterator[str]:
    for field, value in msgspec.structs.asdict(source).items():
        if field == "tags":
            yield from (text for pair in value for text in pair)
        elif isinstance(value, str) and field not in _NO_LABELS:
            yield value
