"""Adding, listing, revoking and checking bearer tokens.

A token is an entry in the log of each of its ledgers, so it moves with a ledger, and `verify`
shows if one was slipped in or altered.
"""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta, tzinfo
from hashlib import sha256
from typing import get_args

from msgspec.structs import replace

from claimledger.algebra.requirements import is_age, read_age
from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db.connect import Location
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.tokens import TokenBody
from claimledger.ledger.log.catalog import check_settings, find_ledger
from claimledger.ledger.log.positions import now
from claimledger.ledger.read.tokens import read_tokens
from claimledger.ledger.store import Store
from claimledger.model.checks import check_choice, check_text, shown
from claimledger.model.scopes import check_scope
from claimledger.model.time import FOREVER, SECOND, TimeLike, format_instant, parse_moment
from claimledger.results.tokens import MOST_LEDGERS, Role, Token, secret_for
from claimledger.services import admin

_RANDOM_BYTES = 32
_LONGEST_LIFE = timedelta(days=36_500)


def add(
    database: Location,
    name: object,
    role: object,
    ledgers: object,
    patterns: tuple[object, object],
    expires: TimeLike | timedelta | None,
    actor: str | None,
) -> Token:
    names = _listed(ledgers, "ledgers")
    if not 1 <= len(names) <= MOST_LEDGERS:
        raise InputError(f"a token is for 1 to {MOST_LEDGERS} ledgers, not {len(names)}")
    for each in names:
        check_settings(each, None, False)
    scopes, also = map(_patterns, patterns, ("scopes", "also"))
    if also and not scopes:
        raise InputError("a token with no scopes sees them all; give it one, or leave out also")
    secret = secret_for(names, secrets.token_urlsafe(_RANDOM_BYTES))
    holder = check_text(name, "the token's name", limit=200)
    body = TokenBody(
        _hash(secret), holder, check_choice(role, "role", get_args(Role)), scopes, also
    )
    with _stores(database, names, actor, create=True) as stores:
        if expires is not None:
            with stores[0].reading() as prefix:
                end = _expiry(expires, now(prefix).time, stores[0].ledger.zone)
            body = replace(body, expires=end)
        for store in stores:
            _log(store, body)
        return replace(_gathered(stores)[body.name], secret=secret)


def listed(database: Location) -> tuple[Token, ...]:
    with _stores(database, list(admin.ledgers(database)), None, read_only=True) as stores:
        return tuple(_gathered(stores).values())


def revoke(
    database: Location, token: object, ledger: str | None, reason: object, actor: str | None
) -> tuple[Token, ...]:
    given = check_text(token, "the token")
    why = () if reason is None else (check_text(reason, "the reason"),)
    with _stores(database, list(admin.ledgers(database)), actor) as stores:
        chosen = {
            hashed: it
            for hashed, it in _gathered(stores).items()
            if (given in (it.name, it.id) or hashed == _hash(given))
            and ledger in (None, *it.ledgers)
        }
        if not chosen:
            what = "that secret" if Token.ledgers_of(given) else f"the name or id {shown(given)}"
            raise NotFoundError(f"no token has {what}; see the list of tokens")
        live = [it for it in chosen.values() if it.state != "revoked"]
        # Two tenants may each have an "agent", and only one of them is meant.
        if ledger is None and len({it.ledgers for it in live}) > 1:
            ids = "; ".join(f"{it.id} for {', '.join(it.ledgers)}" for it in live)
            raise InputError(f"that names tokens of different ledgers ({ids}); give an id")
        for store in stores:
            for hashed, it in _held(store).items():
                if hashed in chosen and it.state != "revoked":
                    _log(store, TokenBody(hashed), *why)
        return tuple(replace(it, state="revoked") for it in chosen.values())


def authenticate(store: Store, secret: object) -> Token | None:
    if not isinstance(secret, str):
        raise InputError(f"the secret is a {type(secret).__name__}; give it as text")
    hashed = _hash(secret)
    return _held(store, hashed).get(hashed)


def _hash(secret: str) -> str:
    # It is too random to guess, so it needs neither a salt nor a slow hash.
    return sha256(secret.encode(errors="replace")).hexdigest()


def _held(store: Store, hashed: str | None = None) -> dict[str, Token]:
    ledger = store.ledger
    return store.database.glance(
        lambda connection: read_tokens(Prefix(connection, ledger.id, FOREVER), ledger.name, hashed)
    )


def _gathered(stores: Iterable[Store]) -> dict[str, Token]:
    """Each token once, with all its ledgers. It is revoked only when it is in every one."""
    found: dict[str, Token] = {}
    for store in stores:
        for hashed, token in _held(store).items():
            known = found.get(hashed, replace(token, ledgers=()))
            state = token.state if known.state == "revoked" else known.state
            found[hashed] = replace(known, ledgers=known.ledgers + token.ledgers, state=state)
    return found


def _log(store: Store, body: TokenBody, *reason: str) -> None:
    with store.own_write() as write:
        write.append(body, *reason)
        write.finish()


@contextmanager
def _stores(
    database: Location,
    names: list[str],
    actor: str | None,
    *,
    create: bool = False,
    read_only: bool = False,
) -> Iterator[list[Store]]:
    """These ledgers of a database, on one pool of connections."""
    if not names:
        yield []
        return
    first = admin.open_store(
        database, names[0], actor, create=create, read_only=read_only, zone=None, importing=False
    )
    with closing(first.database) as opened:
        rows = [find_ledger(opened, it, create=create, zone=None, importing=False) for it in names]
        yield [Store(opened, row, first.actor) for row in rows]


def _listed(given: object, what: str) -> list[str]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"{what} is {shown(given)}; give a list")
    return list(dict.fromkeys(check_text(each, f"one of {what}") for each in given))


def _patterns(given: object, what: str) -> tuple[str, ...]:
    return tuple(map(check_scope, _listed(given, what)))


def _expiry(given: TimeLike | timedelta, present: int, zone: tzinfo) -> int:
    if isinstance(given, timedelta):
        end = present + int(given.total_seconds() * SECOND)
    elif is_age(given):
        end = present + read_age(given)
    else:
        moment = parse_moment(given, zone, "expires")
        end = moment.earliest if moment.precision == "instant" else moment.end
    if end > present + _LONGEST_LIFE.total_seconds() * SECOND:
        raise InputError("expires is over a century away; leave it out, and the token will last")
    if end <= present:
        raise InputError(f"expires is past, as it is {format_instant(present)}; give a later time")
    return end
