"""The logged vectors of the dense route, and the index that finds them."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, select

from claimledger.errors import StorageError
from claimledger.ledger.db.prefix import AMONG, POSITION, Prefix, live, lookup, ours
from claimledger.ledger.db.schema import embeddings, entries, sources
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import EmbeddingBody
from claimledger.ledger.write.appender import Appender

_OF_MODEL = (ours(embeddings), embeddings.c.model == bindparam("model"))
_EMBEDDED = select(embeddings.c.source).where(*_OF_MODEL)
_TEXTS = select(sources.c.number).where(ours(sources), live(sources), sources.c.has_text)
_BODIES = (
    select(embeddings.c.number, lookup(entries.c.body, entries, embeddings.c.number))
    .where(*_OF_MODEL, embeddings.c.number > bindparam("after", type_=BigInteger))
    .where(embeddings.c.number <= POSITION)
    .order_by(embeddings.c.number)
)
_SINCE = _EMBEDDED.where(embeddings.c.number > bindparam("after", type_=BigInteger))


class LoggedVectors(NamedTuple):
    """The vectors that one entry logged for the passages of one source, end to end."""

    entry: int
    source: int
    vectors: bytes


def unembedded(prefix: Prefix, model: str) -> list[int]:
    """The live texts that have no vectors from this model."""
    done = set(prefix.run(_EMBEDDED, model=model).scalars())
    return sorted(set(prefix.writable.run(_TEXTS).scalars()) - done)


def add_vectors(
    write: Appender, model: str, name: str, made: Mapping[int, Sequence[bytes]], since: int
) -> int:
    """Log the vectors `made` for each source, and return how many were logged.

    A source is passed over if it is no longer live, or got vectors after the position `since`.
    """
    before = write.before
    wanted = {n for (n,) in before.among(_TEXTS.where(sources.c.number.in_(AMONG)), made)}
    wanted -= set(before.run(_SINCE, model=model, after=since).scalars())
    for number in sorted(wanted):
        encoded = b64encode(b"".join(made[number])).decode()
        write.append(EmbeddingBody(number, model, name, len(made[number][0]), encoded))
    return sum(len(made[number]) for number in wanted)


def read_vectors(prefix: Prefix, model: str, after: int) -> Iterator[LoggedVectors]:
    """The vectors from this model that were logged after a position, in order."""
    for number, encoded in prefix.stream(_BODIES.params(model=model, after=after)):
        body = decode_body(encoded, EmbeddingBody, number)
        try:
            yield LoggedVectors(number, body.source, b64decode(body.vectors, validate=True))
        except ValueError:
            raise StorageError(f"entry {number} cannot be read; run `verify`") from None
