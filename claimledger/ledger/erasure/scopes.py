"""What in a ledger is a scope's: the seeds of its erasure, its entries, and its own words."""

import re
from collections.abc import Callable, Collection, Iterable

from sqlalchemy import BigInteger, bindparam, select, text

from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger_by_index, indexed, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import IN_A_SCOPE, entries, holds, rulings, scopes
from claimledger.ledger.erasure.persons.mentions import mentions
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import ScopeBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.tables.scopes import numbers_of
from claimledger.ledger.tables.traces import of_hold, of_token, traced
from claimledger.model.names import name_key

_SCOPE = bindparam("scope", type_=BigInteger)
_AT_HOME = Prepared(select(scopes.c.number).where(indexed(scopes), scopes.c.home == _SCOPE))
_ENTRIES = Prepared(
    select(entries.c.number, entries.c.kind).where(
        in_ledger_by_index(entries), text(IN_A_SCOPE), entries.c.scope == _SCOPE
    )
)
_WITHDRAWALS = [
    Prepared(
        select(table.c.retracted, table.c.number).where(
            condition(table), table.c.number.in_(AMONG), table.c.retracted.is_not(None)
        )
    )
    for table, condition in ((holds, ours), (rulings, indexed))
]
_IDENTIFYING = re.compile(r"@|\d\D?\d\D?\d\D?\d\D?\d")


def seeds_of_scope(prefix: Prefix, name: str) -> Seeds:
    """A scope's definition, which takes its entries along, and the tokens that name it.

    A hold may name a scope that has no entries.
    """
    defined = numbers_of(prefix, [name]).values()
    naming = traced(prefix, [of_token(name)] if defined else [of_token(name), of_hold(name)])
    return Seeds([*defined, *(it.number for it in naming)], scope=name)


def entries_in(prefix: Prefix, scope: int) -> dict[int, str]:
    """The kind of each entry of a scope, and of the joint scopes whose home it is, by number."""
    homed = prefix.fetch(_AT_HOME, scope=scope)
    return dict(row for (each,) in homed for row in prefix.fetch(_ENTRIES, scope=each))


def withdrawals_of(prefix: Prefix, numbers: Collection[int]) -> dict[int, int]:
    """Map each entry that released or revoked one of these holds or rulings to that one."""
    return dict(row for query in _WITHDRAWALS for row in prefix.fetch_among(query, numbers))


def test_for_name(name: str) -> Callable[[str], bool]:
    """A test of whether a text has a scope's name, other than within a longer word."""
    pattern = re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", re.IGNORECASE)
    return lambda text: bool(pattern.search(text))


def test_for_contents(bodies: Iterable[Body | None]) -> Callable[[str], bool]:
    """A test of whether a text repeats what identifies someone in these entries of a scope.

    That is the scope's name, a user, a claim's subject, or a value like an account number; or the
    name of a source or a thread, if it is the whole text.
    """
    names: set[str | None] = set()
    labels: set[str | None] = set()
    for body in bodies:
        if isinstance(body, ScopeBody):
            names.add(body.name)
        elif isinstance(body, SourceBody):
            names |= {body.user, body.user_id, body.speaker if body.origin == "user" else None}
            labels |= {body.name, body.thread}
        elif isinstance(body, ClaimBody):
            names |= {body.subject, body.subject_id}
            names.add(body.value if _IDENTIFYING.search(body.value) else None)
    has_name = mentions(name_key(name) for name in names if name)
    return lambda text: text in labels or has_name(text)
