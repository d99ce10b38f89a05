"""Tokens as entries of the log."""

from datetime import timedelta

import pytest

import claimledger
from claimledger import InputError, NotFoundError, RestrictedError, Token
from claimledger import add_token as add
from support.sql import prompt, unguarded


def states(db):
    return [(it.name, it.ledgers, it.state) for it in claimledger.list_tokens(db)]


def test_a_token_is_logged_by_its_hash_and_shown_once(db, ledger):
    added = add(db, "dana", role="reviewer", scopes=["user/*"], also=["policies"], actor="ops")
    found = ledger.authenticate(added.secret)
    assert (found.name, found.role, found.scopes, found.also, found.actor, found.state) == (
        ("dana", "reviewer", ("user/*",), ("policies",), "ops", "active")
    )
    assert claimledger.list_tokens(db) == (found,)
    assert found.secret is None
    random = added.secret.partition(".")[0].removeprefix("clt_")
    assert len(random) >= 43
    assert random not in repr(added) + str(ledger.as_of().log().to_dict())
    assert ledger.authenticate(added.secret + "A") is None
    assert ledger.authenticate(ledger.as_of().log()[-1].body["name"]) is None
    assert ledger.verify().position == 2


def test_a_token_changes_no_answer_and_no_scope_sees_it(db, ledger):
    ledger.claim("Kelpworks", "ceo", "Dana", source="registry")
    digest, seen = ledger.as_of().digest(), ledger.within("a").as_of().log()
    secret = add(db, "ana", role="reader", scopes=["b"]).secret
    assert ledger.as_of().digest() == digest
    assert ledger.within("a").as_of().log().items == seen.items
    with pytest.raises(RestrictedError):
        ledger.within("b").authenticate(secret)


def test_a_revocation_is_logged_in_each_of_its_ledgers(db, open_ledger):
    east, west, north = map(open_ledger, ("east", "west", "north"))
    secret = add(db, "agent", role="writer", ledgers=["east", "west"]).secret
    assert Token.ledgers_of(secret) == ("east", "west")
    assert north.authenticate(secret) is None
    claimledger.revoke_token(db, "agent", reason="leaked", actor="ops")
    for ledger in (east, west):
        assert ledger.authenticate(secret).state == "revoked"
        last = ledger.as_of().log()[-1]
        assert (last.actor, last.reason) == ("ops", "leaked")
    position = east.position
    claimledger.revoke_token(db, "agent")
    assert (east.position, north.position) == (position, 0)


def test_one_name_in_two_tenants_is_not_revoked_by_guess(db):
    ours, theirs = (add(db, "agent", role="writer", ledgers=[it]) for it in ("east", "west"))
    with pytest.raises(InputError, match=f"{ours.id} for east; {theirs.id} for west"):
        claimledger.revoke_token(db, "agent")
    claimledger.revoke_token(db, "agent", ledger="east")
    assert states(db) == [("agent", ("east",), "revoked"), ("agent", ("west",), "active")]
    claimledger.revoke_token(db, theirs.secret)
    assert states(db)[1][2] == "revoked"
    with pytest.raises(NotFoundError, match=r"^no token has that secret"):
        claimledger.revoke_token(db, "clt_x." + theirs.secret.partition(".")[2])


@pytest.mark.parametrize("expires", ["2d", timedelta(days=2), "2030-01-03T00:00Z", "2030-01-02"])
def test_a_token_expires(db, ledger, clock, expires):
    clock("2030-01-01T00:00Z")
    secret = add(db, "temp", role="reader", expires=expires).secret
    clock("2030-01-02T23:59Z")
    assert ledger.authenticate(secret).state == "active"
    clock("2030-01-03T00:00Z")
    assert ledger.authenticate(secret).state == "expired"


@pytest.mark.parametrize(
    ("terms", "complaint"),
    [
        ({"role": "root"}, "role is 'root'"),
        ({"scopes": "user/*"}, "give a list"),
        ({"scopes": [" a"]}, "a space at one end"),
        ({"also": ["policies"]}, "no scopes sees them all"),
        ({"ledgers": []}, "1 to 20 ledgers"),
        ({"expires": "2001-01-01"}, "is past"),
        ({"expires": "999999y"}, "over a century"),
        ({"expires": "soon"}, "expires"),
    ],
)
def test_bad_terms_log_nothing(tmp_path, terms, complaint):
    with claimledger.open(tmp_path / "a.db") as ledger:
        with pytest.raises(InputError, match=complaint):
            add(tmp_path / "a.db", "dana", **{"role": "reader", **terms})
        assert ledger.position == 0


@pytest.mark.parametrize("has_entries", [True, False])
def test_erasing_a_scope_takes_the_tokens_that_name_it(db, ledger, has_entries):
    hers, anyones = (add(db, "app", role="writer", scopes=[it]) for it in ("user/8f3a", "user/*"))
    if has_entries:
        ledger.within("user/8f3a").claim("Ana", "plan", "Gold", source="crm")
    erased = ledger.erase(scope="user/8f3a", reason="asked")
    assert f"tokens that go, and so stop working in this ledger: {hers.id}" in erased.notes
    assert ledger.authenticate(hers.secret) is None
    assert ledger.authenticate(anyones.secret).state == "active"
    assert "8f3a" not in str(ledger.as_of().log().to_dict())
    ledger.verify()


def test_erasing_whoever_revoked_a_token_does_not_bring_it_back(db, ledger):
    secret = add(db, "agent", role="admin").secret
    claimledger.revoke_token(db, "agent", reason="Dana Royle leaked it", actor="Dana Royle")
    assert ledger.erase(entity="Dana Royle", reason="asked").matched
    assert ledger.authenticate(secret).state == "revoked"


def test_a_token_moves_with_its_ledger(db, ledger, tmp_path):
    secret = add(db, "dana", role="reader").secret
    ledger.export(tmp_path / "log.jsonl")
    claimledger.restore(tmp_path / "log.jsonl", tmp_path / "moved.db")
    with claimledger.open(tmp_path / "moved.db") as moved:
        assert moved.authenticate(secret) == ledger.authenticate(secret)


def test_verify_finds_a_role_that_was_raised_by_sql(db, ledger):
    add(db, "dana", role="reader")
    with unguarded(db), prompt(db) as sql:
        sql("UPDATE claimledger_entries SET body = replace(body, 'reader', 'admin')")
    claimledger.upgrade(db)
    with pytest.raises(claimledger.VerificationError, match="entry 2"):
        ledger.verify()
