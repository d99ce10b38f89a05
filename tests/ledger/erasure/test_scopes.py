"""Erasing a scope takes all of it, and nothing else."""

import json
import os
import signal
from functools import partial

import pytest

import claimledger
from claimledger import Entity, InputError, NotFoundError, RefusedError, RestrictedError
from claimledger.ledger.erasure import apply
from claimledger.ledger.tables.traces import CITING_READS
from claimledger.services import erasure
from support.faults.children import Child
from support.sql import is_postgres, stored_bytes

ANA, BOB = "user/8f3a", "user/77c1"
HERS = [
    b"user/8f3a",
    b"zorvath",
    b"quillon",
    b"xanthia",
    b"4111 1111",
    b"agent-of-hers",
    b"her-call",
]


def fill(ledger, hers=None):
    ledger.ingest("Refunds will be paid within five days.", "policy")
    ana, bob = (hers or ledger).within(ANA), ledger.within(BOB)
    turns = [
        {"role": "user", "content": "I live in Xanthia. Where is my refund?"},
        {"role": "assistant", "content": "Your card is 4111 1111 1111 1111; the refund is on it."},
    ]
    ana.remember(turns, user="Zorvath Quillon", thread="her-call")
    bob.remember("I live in Oslo. My refund is late.", user="Bob Lee", thread="chat")
    return ana, bob


def test_nothing_of_it_is_left_in_any_output_or_byte(db, ledger, open_ledger, tmp_path):
    ana, bob = fill(ledger, open_ledger("default", actor="agent-of-hers"))
    own = ana.context("refund", reference="Quillon's case")
    ana.record("refunded 4111 1111", receipts=[own.receipt])
    ana.feedback("policy", True, comment="Zorvath liked it")
    ana.distinguish("Zorvath Quillon", "Xanthia", reason="Quillon is no place")
    ledger.within("fraud").ingest("Refunds over a limit are checked.", "note")
    ledger.within(ANA, also=["fraud"]).search("refund for Quillon")
    ana.claim("Kelpworks", "ceo", "Quillon", source="her-call")
    bob.claim("Kelpworks", "ceo", "Ada", source="chat")
    ledger.define("ceo")
    ruling = ledger.decide(ledger.as_of().conflicts()[0], "Ada", reason="Quillon is wrong")
    ledger.revoke(ruling.position, reason="or Quillon is right")
    hold = ledger.hold(scope=ANA, reason="Quillon sued").position
    audited = ledger.as_of(receipts=True)
    receipts = [
        ledger.search("refund").receipt,
        ledger.context("refund", user="Zorvath Quillon").receipt,
        ledger.get("Zorvath Quillon", "residence").receipt,
        ledger.within("fraud", also=[ANA]).search("refund").receipt,
        *(read().receipt for read in (audited.log, audited.holds, audited.entities)),
        audited.diff(0).receipt,
    ]
    ledger.record(f"wrote to {ANA}.", receipts=receipts[:1])
    ledger.release(hold, reason="Quillon settled")
    assert all(word in stored_bytes(db, tmp_path) for word in HERS)

    preview = ledger.preview_erasure(scope=ANA)
    done = ledger.erase(scope=ANA, reason="request 114", preview=preview)

    assert (done.sources, done.definitions) == (("her-call#1", "her-call#2", "her-call"), ())
    replays = [ledger.replay(receipt).to_dict() for receipt in receipts]
    left = json.dumps([replays, ledger.as_of().log(limit=None).to_dict()]).lower().encode()
    assert [word for word in HERS if word in left + stored_bytes(db, tmp_path)] == []
    for mixed in (replays[0], replays[3]):
        assert mixed["receipt"]["arguments"]["query"] == "refund"
        assert "policy" in [it.get("citation", {}).get("source") for it in mixed["result"]["items"]]
    with pytest.raises(NotFoundError, match="has been erased"):
        ledger.replay(own.receipt)
    assert bob.require("Bob Lee", "residence") == "Oslo"
    ledger.verify()


def test_a_view_that_cannot_see_it_does_not_change(ledger):
    ana, bob = fill(ledger)
    ledger.claim("Kelpworks", "ceo", "Ada", source="registry")
    hers = ana.claim("Kelpworks", "ceo", "Ben", source="rumour").source_id
    view = bob.as_of(receipts=True)
    reads = [view.stats, view.log, view.entities, partial(view.get, "Kelpworks", "ceo")]
    reads += [partial(view.get, "Nobody", "ceo"), partial(view.search, f"refund {hers} {ANA}")]
    before = [read() for read in reads]
    ledger.search("Kelpworks"), ledger.as_of(receipts=True).stats()
    for target in ({"source": "rumour"}, {}):
        ledger.erase(scope=ANA, **target, reason="asked")
        replays = [bob.replay(each.receipt) for each in before]
        assert [(it.matches, it.erased) for it in replays] == [(True, False)] * len(reads)
        assert [read().to_dict() | {"receipt": 0} for read in reads[2:]] == [
            each.to_dict() | {"receipt": 0} for each in before[2:]
        ]
        assert bob.require("Kelpworks", "ceo") == "Ada"
        assert ledger.get("Kelpworks", "ceo").erased


def test_one_expiry_flags_each_scope_only_for_its_own_loss(memory):
    memory.retain("brief", at_most=0)
    memory.ingest("Ana Roe lives in Cork.", "form")
    memory.within(BOB).ingest("A note.", "note", retention="brief")
    for scope in (ANA, "third"):
        memory.within(scope).ingest("Ana Roe lives in Oslo.", "note", retention="brief")
    assert len(memory.expire().sources) == 3
    flags = [memory.within(it).get("Ana Roe", "residence").erased for it in (ANA, BOB, "third")]
    assert flags == [True, False, True]
    memory.verify()


def test_a_later_write_under_the_name_starts_a_new_scope(memory):
    ana, _ = fill(memory)
    memory.erase(scope=ANA, reason="asked")
    assert not memory.erase(scope=ANA, reason="asked again").matched
    assert ana.remember("I live in Riga.", user="Ana Roe", thread="her-call").notes == ()
    answer = ana.get("Ana Roe", "residence")
    assert (answer.values[0].value, answer.erased) == ("Riga", False)
    assert not any(entry.erased for entry in ana.as_of().log(limit=None))
    assert memory.erase(scope=ANA, reason="asked").sources == ("her-call#1",)
    memory.verify()


def test_erasing_a_scope_that_others_read_leaves_them_their_receipts_and_actions(memory):
    _, bob = fill(memory)
    memory.within("team/fraud").ingest("A refund to Vexley is suspect.", "note")
    reader = memory.within(BOB, also=["team/fraud"])
    receipt = reader.search("refund").receipt
    reader.record("paid", receipts=[receipt])
    memory.erase(scope="team/fraud", reason="closed")
    replay = memory.replay(receipt)
    assert [action.action for action in replay.receipt.actions] == ["paid"]
    assert ("Vexley" in json.dumps(replay.result), "Oslo" in json.dumps(replay.result)) == (0, 1)
    assert bob.require("Bob Lee", "residence") == "Oslo"
    memory.erase(scope=BOB, reason="asked")
    with pytest.raises(NotFoundError, match="has been erased"):
        memory.replay(receipt)
    memory.verify()


def test_a_source_is_picked_by_its_scope(memory):
    for writer in (memory.within(ANA), memory.within(BOB)):
        writer.ingest("A form.", "form", trust=70)
    with pytest.raises(InputError, match="several scopes have a source named 'form'"):
        memory.erase(source="form", reason="asked")
    memory.ingest("A shared form.", "form")
    assert not memory.erase(source="form", scope="user/typo", reason="asked").matched
    assert len(memory.erase(source="form", scope=ANA, reason="asked").entries) == 2
    left = memory.as_of().sources()
    assert {(it.scope, it.trust == 70) for it in left} == {(None, False), (BOB, True)}


def test_an_entity_in_a_scopes_name_takes_the_scope_whole(memory):
    scope = memory.within("user/zorvath-quillon")
    scope.ingest("A note.", "note"), scope.search("note")
    done = memory.erase(entity="Zorvath Quillon", reason="asked")
    assert done.notes == ("the scope user/zorvath-quillon has the name, so it goes whole",)
    assert [it.kind for it in memory.as_of().log(limit=None) if not it.erased] == [
        "definition",
        "erasure",
    ]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"scope": ANA, "reason": "USER/8f3a asked."}, "names the scope"),
        ({"scope": ""}, "the scope is ''"),
        ({"scope": ANA, "entity": "Ana"}, "give a scope or an entity, not both"),
        ({"scope": ANA, "redact": True}, "redact takes"),
        ({"scope": ANA, "only_free": "yes"}, "only_free is"),
        ({}, "give a source, an entity or a scope"),
    ],
)
def test_a_bad_request_is_refused(memory, given, message):
    memory.within(ANA).claim("K", "p", "v", source="s")
    with pytest.raises(InputError, match=message):
        memory.erase(**{"reason": "asked"} | given)
    with pytest.raises(RestrictedError):
        memory.within(ANA).erase(scope=ANA, reason="asked")
    assert memory.erase(scope=ANA, reason="as user/8f3a0 asked").sources == ("s",)


def test_no_read_that_the_index_takes_to_cite_everything_is_a_summary():
    assert {erasure.TREATMENTS[name].name for name in CITING_READS} == {"CITED", "SEARCH"}


@pytest.mark.parametrize("step", ["remake_history", "scrub"])
def test_a_kill_leaves_all_or_nothing_and_the_next_run_finishes(db, tmp_path, step):
    with claimledger.open(db) as ledger:
        fill(ledger)
        position = ledger.position

    def job(_):
        with claimledger.open(db) as ledger:
            owner, name = (erasure, "settle") if step == "scrub" else (apply, step)
            setattr(owner, name, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
            ledger.erase(scope=ANA, reason="asked")

    child = Child(job)
    assert child.wait() == -signal.SIGKILL
    child.settle(db)
    assert (b"xanthia" in stored_bytes(db, tmp_path)) == (step != "scrub" or not is_postgres(db))
    with claimledger.open(db) as ledger:
        assert (ledger.verify().position > position) == (step == "scrub")
        assert ledger.erase(scope=ANA, reason="asked").matched == (step != "scrub")
        assert [word for word in HERS if word in stored_bytes(db, tmp_path)] == []
        assert not ledger.scrub()


def test_a_namesakes_identifier_goes_from_the_candidates_that_a_read_gave(memory):
    for scope, identifier in ((ANA, "hers-77"), (BOB, "his-12")):
        memory.within(scope).claim(Entity("Sam Roe", identifier), "plan", "gold", source="crm")
    view = memory.as_of(receipts=True)
    with pytest.raises(RefusedError) as refusal:
        view.require("Sam Roe", "plan")
    results = [view.get("Sam Roe", "plan"), view.context("plan", user="Sam Roe"), refusal.value]
    memory.erase(scope=ANA, reason="asked")
    shown = json.dumps([memory.replay(each.receipt).result for each in results])
    assert ("hers-77" in shown, "his-12" in shown) == (False, True)
    memory.verify()


def test_erasing_from_a_crowded_slot_flags_it_and_can_thin_it(memory, monkeypatch):
    for module in ("tables.crowds", "erasure.history"):
        monkeypatch.setattr(f"claimledger.ledger.{module}.MOST_SCOPES", 3)
    memory.define("plan")
    for number in range(7):
        memory.within(f"user/{number}").claim("user", "plan", f"p{number}", source="crm")
    late = memory.within("user/6")
    late.claim("user", "plan", "p7", source="chat")
    memory.erase(scope="user/6", source="chat", reason="asked")
    views = (memory, late, memory.within("user/0"))
    assert [view.get("user", "plan").erased for view in views] == [True, True, False]
    for left, number in zip((6, 5, 4, 3, 2), (0, 5, 1, 2, 6), strict=True):
        memory.erase(scope=f"user/{number}", reason="asked")
        memory.verify()
        [conflict] = memory.as_of().conflicts()
        assert len(conflict.values) == left


def test_a_built_in_predicate_that_only_it_used_flags_no_callers_claim(memory):
    memory.claim("Tain Ltd", "auditor", "Orrin LLP", source="crm")
    assert memory.within(ANA).ingest("The auditor of Kelpworks Ltd is Marsh Roe plc.", "n").claims
    memory.erase(scope=ANA, reason="asked")
    assert memory.require("Tain Ltd", "auditor") == "Orrin LLP"
    memory.verify()


@pytest.mark.parametrize(
    ("query", "stays"),
    [
        ("parcel 4111222233334444", False),
        ("parcel for vexley", False),
        ("sick", False),
        ("parcel", True),
    ],
)
def test_a_request_goes_if_it_repeats_what_only_the_scope_told_it(memory, query, stays):
    memory.within(ANA).ingest("The parcel of sick Vexley is on card 4111222233334444.", "reply")
    memory.within(BOB).ingest("A parcel is late.", "note")
    receipt = memory.search(query).receipt
    memory.erase(scope=ANA, reason="asked")
    assert (memory.replay(receipt).receipt.arguments is not None) == stays


def test_a_receipt_loses_the_name_of_a_scope_that_was_empty_when_it_was_read(memory, tmp_path):
    receipt = memory.within(ANA, also=["sanctions"]).get("Bo Lin", "listed").receipt
    memory.within("sanctions").claim("Cy Dunn", "listed", "yes", source="list")
    memory.erase(scope="sanctions", reason="asked")
    assert memory.replay(receipt).receipt.scopes == (ANA,)
    memory.export(path := tmp_path / "all.jsonl")
    assert "sanctions" not in path.read_text()
    memory.verify()
