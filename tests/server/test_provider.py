"""JWTs from an identity provider, whose keys are served on loopback."""

import json
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

import claimledger
from claimledger.server import IdentityProvider, create_app
from support import loopback
from support.servers import serving

KEY, STRANGERS = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
SHARED = "a secret that anyone who reads the keys has too"
ISSUER = "https://id.example"
KEYS = [
    jwt.algorithms.ECAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "ours"},
    jwt.algorithms.HMACAlgorithm.to_jwk(SHARED, as_dict=True) | {"kid": "shared"},
]


def issued(key=KEY, algorithm="ES256", kid="ours", **changes):
    claims = {"iss": ISSUER, "aud": "claimledger", "exp": time.time() + 3600, "sub": "dana"}
    claims |= {"realm": {"roles": ["staff", "writer"]}, f"{ISSUER}/scopes": ["user/1"]} | changes
    said = {name: it for name, it in claims.items() if it is not None}
    return jwt.encode(said, key, algorithm, {"kid": kid})


def provider_at(url):
    paths = {"roles": "realm.roles", "scopes": f"{ISSUER}/scopes"}
    return IdentityProvider(url, ISSUER, "claimledger", paths)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    db = str(tmp_path_factory.mktemp("provider") / "a.db")
    keys = loopback.Reply(200, json.dumps({"keys": KEYS}).encode(), "application/json")
    with (
        loopback.confined(),
        loopback.serving(lambda _: keys) as url,
        serving(db, provider=provider_at(url)) as running,
    ):
        yield running


def test_the_actor_the_role_and_the_scope_come_from_the_claims(served):
    fact = {"subject": "Ana", "predicate": "plan", "value": "Gold", "source": "crm"}
    [claim] = served.call(issued(), "claim", **fact)["claims"]
    assert (claim["actor"], claim["citation"]["scope"]) == ("dana", "user/1")
    assert served.post(issued(), "claim", **fact, scope="user/2").status_code == 403
    assert served.post(issued(), "retract", claim_id=claim["id"], reason="no").status_code == 403
    both = issued(realm={"roles": ["auditor", "writer"]}, **{f"{ISSUER}/scopes": "**"})
    assert served.call(both, "verify")["position"] < served.call(both, "claim", **fact)["position"]
    assert served.post(served.token("reader"), "stats").status_code == 200


def test_a_jwt_is_for_the_servers_ledger_unless_it_names_others(served):
    claimledger.open(served.db, "east").close()
    east = issued(ledgers=["east", "west"])
    asked = [(issued(), "east"), (east, "east"), (east, "default"), (issued(ledgers=[]), "default")]
    statuses = [served.post(token, "stats", ledger=it).status_code for token, it in asked]
    assert statuses == [403, 200, 403, 403]
    assert served.post(east, "stats", ledger="west").json()["detail"] == (
        "there is no ledger named 'west'"
    )


@pytest.mark.parametrize(
    ("changes", "status", "complaint"),
    [
        ({"exp": 1_700_000_000}, 401, "expired"),
        ({"exp": None}, 401, "exp"),
        ({"nbf": 4_000_000_000}, 401, "not yet valid"),
        ({"iss": "https://id.example.org"}, 401, "issuer"),
        ({"aud": "payroll"}, 401, "Audience"),
        ({"aud": None}, 401, "aud"),
        ({"key": STRANGERS}, 401, "Signature"),
        ({"kid": "unknown"}, 401, "signing key"),
        ({"key": None, "algorithm": "none"}, 401, "alg"),
        ({"key": SHARED, "algorithm": "HS256", "kid": "shared"}, 401, "alg"),
        ({"sub": None}, 401, "no one name"),
        ({"realm": {"roles": {"admin": True}}}, 401, "is not text"),
        ({"realm": {"roles": ["staff"]}}, 403, "has none of"),
        ({"realm": "admin"}, 403, "has none of"),
        ({f"{ISSUER}/scopes": None}, 403, "has no scopes"),
        ({f"{ISSUER}/scopes": []}, 403, "has no scopes"),
    ],
)
def test_a_jwt_that_is_not_right_is_refused(served, changes, status, complaint):
    reply = served.post(issued(**changes), "stats")
    assert (reply.status_code, complaint in reply.json()["detail"]) == (status, True), reply.text


@pytest.mark.parametrize("reply", [(500, b""), (200, b"<html>"), (200, b"[]"), (200, b"{}")])
def test_keys_that_cannot_be_read_let_no_jwt_in_and_stop_no_token(tmp_path, reply):
    with (
        loopback.confined(),
        loopback.serving(lambda _: loopback.Reply(*reply)) as url,
        serving(str(tmp_path / "a.db"), provider=provider_at(url)) as served,
    ):
        assert served.post(issued(), "stats").status_code in (401, 503)
        assert served.post(served.token("reader"), "stats").status_code == 200


@pytest.mark.parametrize("url", ["http://id.example/keys", "file:///keys.json", "keys.json"])
def test_keys_must_come_by_https(tmp_path, url):
    with pytest.raises(claimledger.InputError, match="give an https address"):
        create_app(tmp_path / "a.db", provider=provider_at(url))
