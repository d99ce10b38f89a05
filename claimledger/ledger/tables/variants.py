"""The index of predicates' definitions by what they say, to find the few that changed anything.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

Each scope logs a built-in predicate again, so a ledger can have thousands that are all alike.
"""

from collections.abc import Collection, Iterator
from hashlib import blake2b
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import Prefix, ours
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import variants
from claimledger.ledger.log.bodies import encode_body
from claimledger.ledger.log.bodies.definitions import PredicateBody

_AFTER, _VARIANT = (bindparam(name, type_=BigInteger) for name in ("after", "variant"))
_MOST: Any = bindparam("most", type_=BigInteger)
_OF_PREDICATE = (ours(variants), variants.c.predicate == bindparam("name"))
_NEXT_VARIANT = Prepared(
    select(variants.c.variant)
    .where(*_OF_PREDICATE, variants.c.variant > _AFTER)
    .order_by(variants.c.variant)
    .limit(1)
)
_NEXT_LOGGED = Prepared(
    select(variants.c.number)
    .where(*_OF_PREDICATE, variants.c.variant == _VARIANT, variants.c.number > _AFTER)
    .order_by(variants.c.number)
    .limit(_MOST)
)


class Redefinition(NamedTuple):
    """The entry from which a variant of a predicate's definition was in force."""

    number: int
    variant: int


def variant_row(prefix: Prefix, number: int, body: PredicateBody) -> Row:
    digest = blake2b(encode_body(replace(body, implied=False)).encode(), digest_size=7).digest()
    return prefix.ledger_id, body.name, int.from_bytes(digest), number


def redefinitions(prefix: Prefix, name: str, without: Collection[int] = ()) -> list[Redefinition]:
    """The definitions of a predicate that differed from the one before, in the whole ledger.

    Those at the entries `without` count as never written.
    """
    known, found = list(_variants(prefix, name)), [Redefinition(0, -1)]
    while later := [
        Redefinition(number, variant)
        for variant in known
        if variant != found[-1].variant
        for (number,) in prefix.fetch(
            _NEXT_LOGGED, name=name, variant=variant, after=found[-1].number, most=len(without) + 1
        )
        if number not in without
    ]:
        found.append(min(later))
    return found[1:]


def _variants(prefix: Prefix, name: str) -> Iterator[int]:
    variant = -1
    while rows := prefix.fetch(_NEXT_VARIANT, name=name, after=variant):
        [(variant,)] = rows
        yield variant
