"""The digest: a hash of a ledger's live content alone. docs/format.md specifies it.

This decides stored bytes: change it only as `model.formats` says.
"""

from collections.abc import Iterator
from hashlib import sha256

from sqlalchemy import select

from claimledger.ledger.db.prefix import Prefix, live, lookup, ours
from claimledger.ledger.db.schema import claims, ledgers, sources
from claimledger.ledger.log.bodies.definitions import ExtractorBody, PredicateBody
from claimledger.ledger.tables.definitions import SOURCE_TRUST, all_in_force, packs_in_force
from claimledger.model import canonical

# The version of the digest's own lines, not of the entries: the same content has one digest in
# every format.
_VERSION = 1
_ZONE = select(ledgers.c.zone).where(ours(ledgers))
# Ids are bytes, which both databases order alike whatever their collation.
_SOURCES = (
    select(sources.c.id, SOURCE_TRUST)
    .where(ours(sources), live(sources), sources.c.has_text)
    .order_by(sources.c.id)
)
_CLAIMS = (
    select(claims.c.id, lookup(SOURCE_TRUST, sources, claims.c.source))
    .where(ours(claims), live(claims))
    .order_by(claims.c.id)
)


def digest(prefix: Prefix) -> str:
    state = sha256()
    for line in _lines(prefix):
        state.update(canonical.encode(line) + b"\n")
    return state.hexdigest()


def _lines(prefix: Prefix) -> Iterator[list[object]]:
    yield ["ledger", _VERSION, prefix.run(_ZONE).scalar_one()]
    for extractor in all_in_force(prefix, ExtractorBody):
        yield ["extractor", extractor.name, extractor.pack or extractor.version]
    for pack in packs_in_force(prefix):
        yield ["pack", pack.name, pack.hash]
    for predicate in all_in_force(prefix, PredicateBody):
        yield ["predicate", PredicateBody.of(predicate.predicate())]  # whoever defined it
    for kind, query in (("source", _SOURCES), ("claim", _CLAIMS)):
        for raw_id, trust in prefix.stream(query):
            yield [kind, raw_id.hex(), trust]
