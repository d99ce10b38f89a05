import asyncio
import json

import pytest

from claimledger import AsyncLedger, Entity, InputError, RestrictedError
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
    assert "in 2 scopes" in ledger.disclose(entity="Ana Roe").notes[0]
    with pytest.raises(RestrictedError, match="disclose concerns the whole ledger"):
        ana.disclose(scope="user/1")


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
