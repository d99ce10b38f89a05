"""Lists every entity that live claims name, with its spellings and identifiers."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import select

from claimledger.algebra.identity import Identities, Node
from claimledger.ledger.db.prefix import Prefix, live, lookup, ours
from claimledger.ledger.db.schema import claims, entries
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.tables.judgements import all_judgements
from claimledger.model.names import Mark, mark_of, name_key
from claimledger.results import Entity, Identity

_BODIES = select(
    claims.c.number,
    *(lookup(entries.c[name], entries, claims.c.number) for name in ("body", "imported_at")),
).where(ours(claims), live(claims))


class Directory(NamedTuple):
    """Every entity that live claims name, by its node, and the identities that tell them apart."""

    identities: Identities
    entities: dict[Node, Identity]
    # Each entity's spellings, the most used first.
    names: dict[Node, list[Entity]]


def read_directory(prefix: Prefix) -> Directory:
    """Make the directory, which takes reading every live claim."""
    uses: Counter[Entity] = Counter()
    imported = set()
    marks: dict[str, set[Mark]] = defaultdict(set)
    for number, encoded, imported_at in prefix.stream(_BODIES):
        body = decode_body(encoded, ClaimBody, number)
        named = [Entity(body.subject, body.subject_id)]
        named += [Entity(body.value, body.value_id)] * (body.value_type == "entity")
        uses.update(named)
        if imported_at is not None:
            imported.update(named)
    for entity in uses:
        if any(mark := mark_of(entity, prefix.version)):
            marks[name_key(entity.name, prefix.version)].add(mark)
    identities = Identities(marks, all_judgements(prefix), prefix.version)
    names: dict[Node, list[Entity]] = defaultdict(list)
    for entity in by_use(uses):
        names[identities.entity_of(entity)].append(entity)
    entities = {
        node: identity_of(
            {each: uses[each] for each in spellings}, not imported.isdisjoint(spellings)
        )
        for node, spellings in sorted(names.items())
    }
    return Directory(identities, entities, dict(names))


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
