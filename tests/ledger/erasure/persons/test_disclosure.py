import asyncio
import json

import pytest

from claimledger import AsyncLedger, Entity, InputError, RestrictedError
from support.sql import stored_bytes
from support.stored import first_format

FILING = "Ben Ito is the CEO of Kelpworks Ltd. Ana Roe is the CFO of Kelpworks Ltd. She sails."
REPLY = {"role": "assistant", "content": "Your card is 4111 1111."}


def quotes(disclosure):
    return [passage.quote for source in disclosure.sources for passage in source.passages]


def test_all_on_a_person_is_disclosed_and_nothing_of_anyone_else(ledger):
    ledger.retain("chat", at_most=30)
    ledger.ingest(FILING, "filing")
    ledger.remember(["I live in Cork.", REPLY], user="Ana Roe", thread="a", retention="chat")
    ledger.remember(["I have gout. Ana Roe works at Bray Ltd."], user="Bob Marsh", thread="b")
    ledger.claim("Ana Roe", "residence", "Oslo", source="crm")
    [conflict] = ledger.as_of().conflicts()
    ledger.decide(conflict, "Cork", reason="she said so")
    [wrong] = ledger.claim("Annie", "likes", "jazz", source="crm").claims
    ledger.link("Annie", "Ana Roe", reason="a nickname")
    ledger.retract(wrong.id, reason="misheard")
    ledger.feedback("a#2", helpful=False, comment="too frank")
    own = ledger.context("my card", user="Ana Roe", thread="a").receipt
    ledger.record("sent a new card", receipts=[own], reference="case 7")
    other = ledger.search("who is the CFO, asks Bob Marsh", reference="case 9").receipt
    ledger.record("refunded Bob Marsh", receipts=[other])
    ledger.hold(source="filing", reason="audit"), ledger.hold(source="b#1", reason="gout")
    position = ledger.position

    found = ledger.disclose(entity="Ana Roe")

    assert quotes(found) == [
        "Ana Roe is the CFO of Kelpworks Ltd.",
        "She sails.",
        "I live in Cork.",
        "Your card is 4111 1111.",
    ]
    assert [(it.is_whole, it.at_most) for it in found.sources] == [(False, None), *[(True, 30)] * 2]
    states = {claim.value: claim.state for claim in found.claims}
    assert [states[it] for it in ("Cork", "Oslo", "jazz")] == ["upheld", "overruled", "retracted"]
    records = (found.rulings, found.links, found.feedback, found.actions, found.holds)
    assert [[it.text for it in each] for each in records] == [
        ["she said so"],
        ["a nickname"],
        ["too frank"],
        ["sent a new card"],
        ["audit"],
    ]
    assert [(it.entry, bool(it.arguments)) for it in found.receipts] == [
        (own, True),
        (other, False),
    ]
    for form in (found.to_text(), json.dumps(found.to_dict())):
        assert [it for it in ("Bob", "gout", "Bray", "Ben Ito", "case 9") if it in form] == []
        assert all(it in form for it in ("4111", "misheard", "my card", "case 7", "tester"))
    going = ledger.preview_erasure(entity="Ana Roe", redact=True)
    told = {it.entry for it in (*found.claims, *found.sources) if getattr(it, "is_whole", True)}
    held = {it.number for it in ledger.as_of().log() if it.kind in ("source", "claim")}
    assert told | set(found.withheld) == held.intersection(going.entries)
    assert (going.passages, ledger.position) == (found.sources[0].passages, position)


def test_a_scope_is_disclosed_without_a_hint_of_what_it_cannot_see(ledger):
    ana, fraud = ledger.within("user/1"), ledger.within("fraud", also=["user/1"])
    ledger.ingest("Refunds take a week.", "policy")
    ana.remember(["I live in Cork.", REPLY], user="Ana Roe")
    ledger.within("user/2").remember(["I have gout."], user="Ana Roe")
    fraud.claim("Ana Roe", "residence", "Oslo", source="tip")
    own, hidden = ana.search("refunds").receipt, fraud.search("Cork, a false address").receipt
    ruled = ledger.decide(ledger.as_of().conflicts()[0], "Oslo", reason="fraud").position
    ledger.hold(scope="user/1", reason="dispute")
    ledger.hold(scope="user/2", source="Ana Roe#1", reason="gout")

    found = ledger.disclose(scope="user/1")

    assert quotes(found) == ["I live in Cork.", "Your card is 4111 1111."]
    assert [(claim.value, claim.state) for claim in found.claims] == [("Cork", "current")]
    assert [(it.entry, bool(it.arguments)) for it in found.receipts] == [(own, True)]
    assert found.withheld == (hidden, ruled)
    assert [hold.text for hold in found.holds] == ["dispute"]
    form = json.dumps(found.to_dict())
    assert [it for it in ("gout", "Oslo", "fraud", "false address", "week") if it in form] == []
    assert "Nothing is held" in ledger.disclose(scope="user/3").to_text()
    with pytest.raises(RestrictedError, match="disclose concerns the whole ledger"):
        ana.disclose(scope="user/1")


def test_a_scope_has_all_that_it_wrote_in_joint_scopes_and_nothing_that_others_did(ledger):
    policies, ana = ledger.within("policies"), ledger.within("user/1", also=["policies"])
    ana.claim("Ana Roe", "residence", "Cork", source="form")
    ana.claim("Orrin Ltd", "ceo", "Ben Ito", source="form")
    policies.ingest("Refunds take 5 days.", "policy")
    policies.claim("Ana Roe", "residence", "Oslo", source="list")
    policies.claim("Orrin Ltd", "ceo", "Cy Marsh", source="list")
    policies.claim("Annie", "likes", "jazz", source="list")
    policies.claim("Mule Seven", "status", "suspect", source="list")
    found = ana.search("refunds")
    ana.feedback(found.items[0], helpful=False, comment="useless to me")
    ana.record("told her", receipts=[found.receipt])
    conflicts = {it.predicate: it for it in ana.as_of().conflicts()}
    ana.decide(conflicts["residence"], "Cork", reason="I live there")
    ana.link("Ana Roe", "Annie", reason="my nickname")
    ana.distinguish("Ben Ito", "Cy Marsh", reason="two men")
    [open_one] = [it for it in ledger.as_of().conflicts() if it.predicate == "ceo"]
    hidden = ledger.decide(open_one, "Cy Marsh", reason="secret").position
    linked = ledger.link("Cork", "Mule Seven", reason="secret").position

    held = ledger.disclose(scope="user/1")

    records = (*held.feedback, *held.actions, *held.rulings, *held.links)
    said = ["useless to me", "told her", "I live there", "my nickname", "two men"]
    assert [it.text for it in records] == said
    assert (held.withheld, "secret" in json.dumps(held.to_dict())) == ((hidden, linked), False)
    assert "useless" not in json.dumps(ledger.disclose(scope="policies").to_dict())


@pytest.mark.parametrize("redact", [False, True])
def test_nothing_that_was_disclosed_as_hers_outlives_her_erasure(db, ledger, tmp_path, redact):
    ledger.ingest("Refunds take a week.", "policy")
    ledger.ingest(FILING, "filing")
    ledger.remember("I lost my card.", user="Ana Roe")
    ledger.remember("I lost my keys.", user="Bob Marsh")
    hers, his = (
        ledger.context(f"lost {it[0]}z", user=it).receipt for it in ("Ana Roe", "Bob Marsh")
    )
    policy = ledger.search("refunds").receipt
    ledger.record("blocked card 41112222", receipts=[hers])
    ledger.record("repaid the clinic", receipts=[hers, policy])
    both = ledger.record("merged two tickets", receipts=[hers, his]).position
    ledger.feedback("policy", helpful=False, comment="I am on chemotherapy", receipt=hers)
    ledger.feedback(ledger.search("who sails").items[0], helpful=False, comment="sold the yacht")
    [iban] = ledger.claim("Ana Roe", "iban", "GB33BUKB", source="form").claims
    ledger.retract(iban.id, reason="closed after the divorce")
    for town in ("Cork", "Oslo"):
        ledger.claim("Ana Roe", "residence", town, source=town[0])
    ledger.decide(ledger.as_of().conflicts()[0], "Cork", reason="fled to a refuge")
    ledger.release(ledger.hold(entity="Ana Roe", reason="lawsuit").position, reason="settled")

    found = ledger.disclose(entity="Ana Roe")
    records = (*found.rulings, *found.feedback, *found.actions, *found.holds, *found.others)
    shown = {*quotes(found), *(it.text for it in records if it.text)}
    shown |= {it.retraction.reason for it in (*found.claims, *records) if it.retraction}
    words = "41112222 clinic chemotherapy divorce refuge lawsuit settled sails".split()
    assert [word for word in words if word not in " ".join(shown)] == []
    assert ("merged two tickets" in shown, both in found.withheld) == (False, True)
    erased = ledger.erase(entity="Ana Roe", redact=redact, reason="request")

    left = stored_bytes(db, tmp_path)
    assert [text for text in shown if text.lower().encode() in left] == []
    assert (b"merged two tickets" in left, b"lost bz" in left) == (True, True)
    assert erased.notes[0].endswith(f"read: {both}")
    ledger.verify()


def test_a_reason_stays_with_the_claim_that_a_hold_keeps(memory):
    [iban] = memory.claim("Ana Roe", "iban", "GB33BUKB", source="form").claims
    memory.retract(iban.id, reason="closed")
    memory.hold(source="form", reason="audit")
    memory.erase(entity="Ana Roe", only_free=True, reason="request")
    assert memory.disclose(entity="Ana Roe").claims[0].retraction.reason == "closed"


@pytest.mark.parametrize(
    ("users", "holders"),
    [
        ([("a", "John Smith"), ("b", "John Smith")], 2),
        ([(None, "u1"), (None, "u2")], 2),
        ([(None, None), (None, None)], 2),
        ([("a", "John Smith"), ("a", None)], 1),
        ([("a", Entity("John Smith", "c1")), ("b", Entity("John Smith", "c1"))], 1),
        ([(None, "John Smith"), (None, "John Smith")], 1),
    ],
)
def test_a_disclosure_says_when_it_may_be_of_two_people(memory, users, holders):
    for thread, (scope, user) in enumerate(users):
        ledger = memory.within(scope) if scope else memory
        said = "My name is John Smith. I live in Cork."
        ledger.remember(said, thread=f"t{thread}", **{"user": user} if user else {})
    found = memory.disclose(entity="John Smith")
    assert (found.holders, len(found.sources)) == (holders, 2)
    assert ("CHECK BEFORE SENDING" in found.to_text()) == (holders > 1)
    assert any("different people's" in note for note in found.notes) == (holders > 1)


def test_a_disclosure_is_of_one_person(memory):
    for key, town in (("c1", "Cork"), ("c2", "Oslo")):
        within = memory.within(key)
        within.remember([f"I live in {town}."], user=Entity("Ana Roe", key), thread="chat")
        within.ingest(f"Ana Roe rang from {town}.", "note")
    found = asyncio.run(AsyncLedger(memory).disclose(entity=Entity("Ana Roe", "c2")))
    assert quotes(found) == ["I live in Oslo.", "Ana Roe rang from Oslo."]
    assert quotes(memory.disclose(entity="Ana")) == ["Ana Roe rang from Cork.", quotes(found)[1]]
    with pytest.raises(InputError, match="2 identifiers have the name"):
        memory.disclose(entity="Ana Roe")
    for given in ({}, {"scope": "c1", "entity": "Ana Roe"}):
        with pytest.raises(InputError, match="give a scope or an entity"):
            memory.disclose(**given)


def test_a_text_of_the_first_format_and_a_meeting_are_disclosed_in_part(memory, tmp_path):
    with first_format():
        memory.ingest(FILING, "filing")
    (tmp_path / "minutes.txt").write_text(
        "Ana Roe: I am away.\nBob Ito: Get well, Ana. I am ill too.\nCy Marsh: I am late.\n"
        "Bob Ito: I will ask.\nAna Roe: I agree.\nCy Marsh: I am done.\n"
    )
    memory.ingest_path(tmp_path / "minutes.txt")
    assert quotes(memory.disclose(entity="Ana Roe")) == [
        "Ana Roe is the CFO of Kelpworks Ltd.",
        "She sails.",
        "I am away.",
        "Get well, Ana.",
        "I agree.",
    ]
