"""The tokens that a ledger has admitted."""

from collections.abc import Iterable

from sqlalchemy import bindparam, select

from claimledger.ledger.db.prefix import Prefix, in_ledger
from claimledger.ledger.db.prepared import Prepared, Row
from claimledger.ledger.db.schema import SHARED, definitions, entries
from claimledger.ledger.log.bodies import decode_body, topic_of
from claimledger.ledger.log.bodies.tokens import ID_LENGTH, TokenBody
from claimledger.ledger.log.positions import now
from claimledger.ledger.log.stamps import ACTOR_BODY, name_in
from claimledger.model.time import format_instant
from claimledger.results.tokens import Token, TokenState

_NUMBERS = select(definitions.c.number).where(
    in_ledger(definitions),
    definitions.c.section == SHARED,
    definitions.c.topic == topic_of(TokenBody),
)
_ENTRIES = (
    select(*entries.c["number", "body", "recorded_at", "actor"], ACTOR_BODY)
    .where(in_ledger(entries))
    .order_by(entries.c.number)
)
_ALL = Prepared(_ENTRIES.where(entries.c.number.in_(_NUMBERS)))
_ONE = Prepared(
    _ENTRIES.where(entries.c.number.in_(_NUMBERS.where(definitions.c.name == bindparam("name"))))
)


def read_tokens(prefix: Prefix, ledger: str, hashed: str | None = None) -> dict[str, Token]:
    """Every token, or just the one with this hash, by its hash and in the order of adding."""
    rows = prefix.fetch(_ALL) if hashed is None else prefix.fetch(_ONE, name=hashed)
    return dict(_described(prefix, ledger, rows))


def _described(prefix: Prefix, ledger: str, rows: list[Row]) -> Iterable[tuple[str, Token]]:
    bodies = [decode_body(encoded, TokenBody, number) for number, encoded, *_ in rows]
    revoked = {body.name for body in bodies if body.role is None}
    present = now(prefix).time if any(body.expires for body in bodies) else 0
    for body, (_, _, recorded_at, actor, actor_body) in zip(bodies, rows, strict=True):
        if body.role is None or body.holder is None:
            continue
        state: TokenState = "expired" if body.expires and body.expires <= present else "active"
        token = Token(
            id=body.name[:ID_LENGTH],
            name=body.holder,
            role=body.role,
            ledgers=(ledger,),
            scopes=body.scopes,
            also=body.also,
            expires=None if body.expires is None else format_instant(body.expires),
            state="revoked" if body.name in revoked else state,
            actor=name_in(actor_body, actor),
            recorded_at=format_instant(recorded_at),
        )
        yield body.name, token
