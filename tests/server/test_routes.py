"""Every route, with every role and with the tokens of another scope and another ledger."""

import jsonschema_rs
import pytest

import claimledger
from claimledger.facade.calls import LEDGER_CALLS, VIEW_CALLS
from support.routes import ANA, BOB, MARKERS
from support.servers import bearing

# Written out, so that a new call cannot reach a role unnoticed.
READS = """
    compare conflicts context diff digest discrepancies duplicates entities examples facts gaps get
    graph history holds impact log overview path procedure query queue receipts require rules
    rulings search show sources stats why
"""
WRITES = """
    claim claim_many extract feedback import_table ingest ingest_bytes prefer propose propose_many
    record record_episode remember set_procedure
"""
INQUIRIES = " original replay report scopes "
RULINGS = (
    "approve contest correct decide decide_many dismiss distinguish link note retract revoke unlink"
)
PROOFS = "bundle checkpoint prove retention_classes verify"
ADMINISTRATION = """
    adopt_rules define disclose drop_rules erase expire export hold preview_erasure rebuild
    reextract release retain scrub seal
"""
ALLOWED = {
    "reader": READS,
    "writer": READS + WRITES,
    "reviewer": READS + WRITES + INQUIRIES + RULINGS,
    "auditor": READS + INQUIRIES + PROOFS,
    "admin": " ".join([READS, WRITES, INQUIRIES, RULINGS, PROOFS, ADMINISTRATION]),
}
CALLS = sorted(ALLOWED["admin"].split())
# Those that concern the whole ledger, and so take no restriction.
WHOLE = {*PROOFS.split(), *ADMINISTRATION.split(), "scopes"} - {"reextract"}


def schema_of(served):
    return served.http.get("/openapi.json", headers=bearing(served.token("reader", "docs"))).json()


def check_against(schema, call, reply):
    """The reply is as the schema says, and has no field that the schema lacks."""
    responses = schema["paths"][f"/v1/ledgers/{{ledger}}/{call}"]["post"]["responses"]
    described = (
        responses["200"] if reply.is_success else schema["components"]["responses"]["Problem"]
    )
    media_type = reply.headers["content-type"].partition(";")[0]
    shape = described["content"][media_type]["schema"]
    if media_type.endswith("json"):
        closed = {
            n: it | {"additionalProperties": False}
            for n, it in schema["components"]["schemas"].items()
        }
        jsonschema_rs.validate(shape | {"components": {"schemas": closed}}, reply.json())


def unseen_markers(reply, sent):
    return [it for it in MARKERS if it in reply.text.lower() and it not in str(sent).lower()]


def walk(tenants):
    """Each call and its arguments, with all sent so far: the caller's own receipts repeat that."""
    sent = []
    for call in sorted(CALLS, key=lambda it: len(tenants.arguments[it])):
        sent.append(tenants.arguments[call])
        yield call, sent[-1], sent


def held(db, scope):
    """All that a scope sees of the log."""
    with claimledger.open(db, read_only=True) as ledger:
        return ledger.within(scope).as_of().log().items


def test_the_routes_are_the_table_of_calls_less_those_that_take_the_servers_files(full, tenants):
    served = {path.rpartition("/")[2] for path in schema_of(full)["paths"]} - {"health"}
    assert served == set(CALLS) == tenants.arguments.keys()
    assert {*VIEW_CALLS, *LEDGER_CALLS} - served == {
        "embed",
        "extract_path",
        "ingest_path",
        "rotate_key",
    }


@pytest.mark.parametrize("role", ALLOWED)
def test_a_role_makes_its_own_calls_and_no_others(full, tenants, role):
    schema, token = schema_of(full), full.token(role, "dana")
    with claimledger.open(full.db, read_only=True) as ledger:
        for call in CALLS:
            before = ledger.position
            arguments = ({} if call in WHOLE else {"scope": ANA}) | tenants.arguments[call]
            reply = full.post(token, call, **arguments)
            is_allowed = call in ALLOWED[role].split()
            wanted = 422 if call == "seal" else 200  # this ledger is not importing
            assert reply.status_code == (wanted if is_allowed else 403), (call, reply.text)
            check_against(schema, call, reply)
            added = (
                ledger.as_of().log(limit=ledger.position - before)
                if ledger.position > before
                else ()
            )
            kinds = {it.kind for it in added} - {"definition"}
            assert {it.actor for it in added} <= {"dana"}, call
            if not is_allowed:
                assert not added, call
            elif call in VIEW_CALLS:
                assert (kinds, reply.json()["receipt"]) == ({"receipt"}, ledger.position), call
            elif role == "auditor":
                assert not added, call
        ledger.verify()


def test_the_walk_would_see_a_leak(full, tenants):
    token = full.token("admin", scopes=[ANA])
    replies = {call: full.post(token, call, **tenants.arguments[call]) for call in READS.split()}
    blind = {
        call for call, it in replies.items() if not unseen_markers(it, tenants.arguments[call])
    }
    assert blind <= {"digest", "duplicates", "holds", "rules", "stats"}


def test_nothing_crosses_from_one_scope_to_another(full, tenants):
    """Bob has every role, and sends what would work for Ana: her ids, her names and her scope."""
    token, before = full.token("admin", "bob", scopes=[BOB]), held(full.db, ANA)
    for call, arguments, sent in walk(tenants):
        reply = full.post(token, call, **arguments)
        assert reply.status_code in ((403,) if call in WHOLE else (200, 404, 409, 422)), call
        assert unseen_markers(reply, sent) == [], call
        for widening in ({"scope": ANA}, {"also": [ANA]}):
            refused = full.post(token, call, **arguments | widening)
            # `erase` and its like have no `also`.
            assert refused.status_code == 403 or "no argument 'also'" in refused.text, call
    assert held(full.db, ANA) == before


def test_nothing_crosses_from_one_ledger_to_another(full, tenants):
    token = full.token("admin", "olaf", ledgers=["other"])
    position = claimledger.ledgers(full.db)["default"]
    for call, arguments, sent in walk(tenants):
        theirs, missing = (
            full.post(token, call, ledger=it, **arguments) for it in ("default", "deflate")
        )
        assert theirs.status_code == 403, call
        assert theirs.text.replace("default", "deflate") == missing.text
        own = full.post(token, call, ledger="other", **arguments)
        assert own.status_code < 500, call
        assert unseen_markers(own, sent) == [], call
    assert claimledger.ledgers(full.db).keys() == {"default", "other"}
    assert claimledger.ledgers(full.db)["default"] == position


def test_only_health_answers_without_a_good_token(full):
    revoked, good = full.token("admin", "gone"), full.token("admin")
    claimledger.revoke_token(full.db, "gone")
    position = claimledger.ledgers(full.db)
    for token in (None, revoked, good[:10] + good[11:]):
        for path in [
            "/mcp",
            "/openapi.json",
            "/v1",
            *(f"/v1/ledgers/default/{it}" for it in CALLS),
        ]:
            reply = full.http.post(path, headers=bearing(token), json={})
            assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer"), path
    assert full.http.get("/openapi.json").status_code == 401
    assert full.http.get("/health").json() == {"status": "ok"}
    assert claimledger.ledgers(full.db) == position
