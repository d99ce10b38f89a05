"""Lists every entity that live claims name, with its spellings and identifiers."""

from collections import defaultdict
from collections.abc import Mapping, Set
from itertools import starmap

import msgspec
from sqlalchemy import select

from claimledger.algebra.identity import Identities, Node
from claimledger.ledger.db.prefix import Prefix, beside, live, ours
from claimledger.ledger.db.schema import claims, entries
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.tables.judgements import all_judgements
from claimledger.model.names import Mark, mark_of, name_key
from claimledger.results import Entity, Identity


class _Names(msgspec.Struct, gc=False):
    """The fields of a claim's body that can name an entity."""

    subject: str
    value: str
    subject_id: str | None = None
    value_id: str | None = None
    value_type: str = "entity"


class Directory:
    """Every entity that live claims name, by its node, and the identities that tell them apart.

    `uses` counts each spelling, and `imported` has those that an imported claim uses.
    """

    def __init__(
        self, identities: Identities, uses: Mapping[Entity, int], imported: Set[Entity]
    ) -> None:
        self.identities, self._uses, self._imported = identities, uses, imported
        self.imported = bool(imported)
        # Each entity's spellings, the most used first.
        self.names: dict[Node, list[Entity]] = {}
        for entity in by_use(uses):
            self.names.setdefault(identities.entity_of(entity), []).append(entity)

    def identity(self, node: Node) -> Identity:
        uses = {each: self._uses[each] for each in self.names[node]}
        return identity_of(uses, not self._imported.isdisjoint(uses))


def read_directory(prefix: Prefix) -> Directory:
    """Make the directory, which takes reading every live claim."""
    joined, entry = beside(claims, entries, claims.c.number, prefix.connection.dialect.name)
    bodies = select(claims.c.number, entry.c.body, entry.c.imported_at).select_from(joined)
    # By plain pairs, since an `Entity` for each claim would take as long as all the rest.
    counts: dict[tuple[str, str | None], int] = defaultdict(int)
    imported = set()
    for number, encoded, imported_at in prefix.stream(bodies.where(ours(claims), live(claims))):
        body = decode_body(encoded, _Names, number)
        named = [(body.subject, body.subject_id)]
        if body.value_type == "entity":
            named.append((body.value, body.value_id))
        for name in named:
            counts[name] += 1
        if imported_at is not None:
            imported.update(named)
    uses, version = {Entity(*name): count for name, count in counts.items()}, prefix.version
    marks: dict[str, set[Mark]] = defaultdict(set)
    for entity in uses:
        if any(mark := mark_of(entity, version)):
            marks[name_key(entity.name, version)].add(mark)
    identities = Identities(marks, all_judgements(prefix), version)
    return Directory(identities, uses, set(starmap(Entity, imported)))


def by_use(uses: Mapping[Entity, int]) -> list[Entity]:
    """The spellings, the most used first and then the longest."""
    return sorted(uses, key=lambda e: (-uses[e], -len(e.name), e.name, e.id or ""))


def identity_of(uses: Mapping[Entity, int], imported: bool = False) -> Identity:
    """The `Identity` of one entity, given how often each of its spellings is used."""
    name = by_use(uses)[0].name
    return Identity(
        name=name,
        aliases=tuple(sorted({each.name for each in uses} - {name})),
        ids=tuple(sorted({each.id for each in uses if each.id})),
        claims=sum(uses.values()),
        imported=imported,
    )
