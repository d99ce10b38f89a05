"""A receipt's page: what the agent got, what came after, and what an erasure leaves of that."""

from pathlib import Path

import pytest

import claimledger
from claimledger import RefusedError
from support.reports import page_at, words

NAME, SCOPE = "Zorvath Quillon", "user/7"
# Each read, with something that its page must show.
READS = {
    "compare": (lambda view: view.compare("terms"), "within 5 working days"),
    "conflicts": (lambda view: view.conflicts(), "Dana Royle ≠ Piet Smalberg"),
    "context": (lambda view: view.context("Who owns Norvane?", user=NAME), "As a prompt"),
    "diff": (lambda view: view.diff(0), "Kind: learned"),
    "digest": (lambda view: view.digest(), "Digest"),
    "entities": (lambda view: view.entities(), f"Name: {NAME}"),
    "facts": (lambda view: view.facts(infer=True), f"Norvane Holdings, beneficial_owner: {NAME}"),
    "gaps": (lambda view: view.gaps(), "Kind: conflict"),
    "get": (lambda view: view.get("Tain Ltd", "beneficial_owner", infer=True), "share 60%"),
    "graph": (lambda view: view.graph(), "Link Tain Ltd, owned_by: Norvane Holdings"),
    "history": (lambda view: view.history("Norvane Holdings"), f"{NAME} owns 75%"),
    "log": (lambda view: view.log(), "Kind: claim"),
    "overview": (lambda view: view.overview(), "Entities: Tain Ltd"),
    "path": (lambda view: view.path("Tain Ltd", NAME), f"Tain Ltd — Norvane Holdings — {NAME}"),
    "query": (lambda view: view.query("?source owned_by ?quote"), "source: Norvane Holdings"),
    "queue": (lambda view: view.queue(), "Piet Smalberg"),
    "require": (lambda view: view.require("Norvane Holdings", "owned_by"), f"granted {NAME}"),
    "search": (lambda view: view.search("Who owns Norvane?"), "Norvane Holdings owns 80%"),
    "show": (lambda view: view.show("Norvane Holdings"), f"owned_by: {NAME}"),
    "sources": (lambda view: view.sources(), "Rope is sold by the yard."),
    "stats": (lambda view: view.stats(), "Claims 4"),
    "why": (lambda view: view.why("Norvane Holdings", "owned_by"), f"supported {NAME}"),
}
ERASURES = {
    "source": {"source": "register", "scope": SCOPE},
    "entity": {"entity": NAME},
    "redaction": {"entity": NAME, "redact": True},
    "scope": {"scope": SCOPE},
}


@pytest.fixture
def bank(memory):
    memory.ingest("Norvane Holdings owns 80% of Tain Ltd.", "filing", time="2025-01-20")
    register = f"{NAME} owns 75% of Norvane Holdings.\n\nRope is sold by the yard."
    memory.within(SCOPE).ingest(register, "register", time="2025-01-20")
    for days in (2, 5):
        memory.ingest(f"A transfer arrives within {days} working days.", "terms")
    memory.define("ceo", cardinality="one")
    for name in ("Dana Royle", "Piet Smalberg"):
        memory.claim("Tain Ltd", "ceo", name, source=name)
    return memory


def page_of(ledger, receipt):
    ledger.report("r.html", receipt=receipt, verify=False)
    return page_at()


def receipts_of(ledger):
    view = ledger.as_of(receipts=True)
    return {name: read(view).receipt for name, (read, _) in READS.items()}


def test_each_kind_of_read_shows_what_it_returned(bank):
    for name, receipt in receipts_of(bank).items():
        page = page_of(bank, receipt)
        [got] = words(page, "#returned")
        assert READS[name][1] in got
        assert not page.css("#loss, #returned .empty")
        assert "undermined." not in words(page, "#impact b")[0]
    nothing = bank.as_of(receipts=True).conflicts("Norvane Holdings").receipt
    assert words(page_of(bank, nothing), "#returned .empty") == ["It returned nothing."]


@pytest.mark.parametrize("erasure", ERASURES.values(), ids=list(ERASURES))
def test_no_erasure_makes_a_page_say_what_is_false(bank, erasure):
    receipts = receipts_of(bank)
    with pytest.raises(RefusedError) as refusal:
        bank.require("Norvane Holdings", "owned_by", min_trust=90, reference="loan")
    receipts["refusal"] = refusal.value.receipt
    before = {name: bank.replay(receipt).result for name, receipt in receipts.items()}
    bank.erase(**erasure, reason="asked")
    outcomes, lost = {}, set()
    for name, receipt in receipts.items():
        page = page_of(bank, receipt)
        # A source's erasure leaves the name where a request has it.
        assert ("owns 75%" if "source" in erasure else NAME) not in Path("r.html").read_text(
            "utf-8"
        )
        assert not page.css("#returned .empty")
        assert not [it for it in words(page, ".empty") if "was known" in it or "There is no" in it]
        if bank.replay(receipt).result != before[name]:
            lost.add(name)
            assert words(page, "#loss")[0].startswith("The result has since been erased")
            assert "stands." not in words(page, "#impact b")[0]
            outcomes[name] = words(page, "#outcome"), words(page, "#loss")[0]
        else:
            assert not page.css("#loss")
    assert lost >= {"get", "require", "refusal", "search", "path", "stats", "why"}
    assert outcomes["refusal"][0] == ["✕refused " + refusal.value.cause.replace("_", " ")]
    assert outcomes["require"][0] == ["✓granted"]
    assert outcomes["get"][0] == ["●supported"]
    assert "It cited 2 claims, of which 1 has been erased." in outcomes["get"][1]
    assert "Its list of values had 1 item (1 erased)." in outcomes["get"][1]


def test_an_action_that_was_erased_is_not_denied(memory):
    memory.ingest("Ana Roe lives in Leeds.", "call")
    memory.ingest("Lev Marsh lives in Riga.", "chat")
    receipt = memory.get("Ana Roe", "residence").receipt
    memory.record("Paid.", receipts=[receipt], reference="complaint of Lev Marsh")
    assert words(page_of(memory, receipt), "#actions b") == ["Paid."]
    memory.erase(entity="Lev Marsh", reason="asked")
    [actions] = words(page_of(memory, receipt), "#actions")
    assert actions == "The ledger holds none, but it may have held one that was erased."


def test_each_change_has_its_dates_actor_and_reason_and_says_if_it_undermines():
    with claimledger.open("a.db", actor="ana") as one, claimledger.open("a.db", actor="lev") as two:
        one.define("home", cardinality="one")
        first = one.claim("K", "home", "Bristol", source="call", valid_from="2025-03-15").claims[0]
        receipt = one.as_of(valid_at="2025-04-01", receipts=True).get("K", "home").receipt
        two.claim("K", "home", "Oslo", source="note", valid_from="2025-09-01")
        page = page_of(one, receipt)
        assert words(page, "#impact b") == ["This read stands."]
        assert len(page.css(".change")) == 2
        assert not page.css(".undermines")

        two.correct(first.id, valid_from="2025-05-01", reason="The lease is later.")
        page = page_of(one, receipt)
        assert "then Bristol, now" in words(page, "#impact")[0]
        [change] = [it for it in words(page, ".change") if "undermines" in it]
        assert change.partition(" by lev, entry ")[2].partition(" ")[2] == (
            "Corrected, back-dated: K, home !undermines was Bristol, from 2025-03-15 call "
            "now Bristol, from 2025-05-01, until 2025-09-01 call reason The lease is later."
        )


def test_a_quoted_source_that_was_retracted_or_revised_is_a_change(memory):
    memory.ingest("Refunds take a week.", "terms")
    memory.ingest("Refunds need a receipt.", "leaflet")
    receipt = memory.search("refunds").receipt
    memory.ingest("Refunds take a month.", "terms")
    memory.retract(source="leaflet", reason="Never issued.")
    revised, retracted = words(page_of(memory, receipt), ".change")
    assert "Revised: the source terms has another version" in revised
    assert "Retracted: the source leaflet !undermines reason Never issued." in retracted


def test_a_ruling_whose_winner_was_erased_is_not_said_to_have_chosen_no_side(memory):
    memory.define("ceo", cardinality="one")
    for name in ("Ana", "Lev", "Mo"):
        memory.claim("K", "ceo", name, source=name)
    receipt = memory.get("K", "ceo").receipt
    memory.decide(memory.as_of().conflicts()[0], "Ana", reason="Filed.")
    memory.erase(source="Ana", reason="asked")
    stops = memory.report("r.html", receipt=receipt).stops
    page = page_at(len(stops) - 1)
    assert words(page, "#outcome") == ["≠contested"]
    assert "for no side that remains" in words(page, ".ruling")[0]
    assert "It saw at least 2 claims." in words(page, ".ruling")[0]
    assert "for no side that remains" in words(page, "#changes")[0]
    assert words(page_at(len(stops) - 2), ".events") == ["Ruled for an erased side."]
