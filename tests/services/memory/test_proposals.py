"""A proposed claim is logged only if its source bears it out."""

import pytest

import claimledger
from claimledger import InputError, NotFoundError

NOT, HEDGED, PAST = {"negated": True}, {"modality": "hedged"}, {"modality": "past"}


@pytest.fixture(scope="module")
def shared():
    with claimledger.open(":memory:") as ledger:
        yield ledger


def propose(ledger, text, details, subject="Ana Roe"):
    """The quote is the value alone: the least that an agent could get away with."""
    ledger.ingest(text, text, time="2025-04-02", speaker="Ana Roe")
    return ledger.propose(subject, "residence", "Leeds", source=text, quote="Leeds", **details)


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("Ana Roe has put down roots in Leeds.", {}),
        ("Leeds is home for me.", {}),
        ("Ana Roe (of Leeds) is not a customer.", {}),
        ("Ana Roe, of the think tank Never Again, is settled in Leeds.", {}),
        ("Ana Roe called. Her home is Leeds.", {}),
        ("Ana Roe called. It rained. It poured. Ms Roe calls Leeds home.", {}),
        ("Customer: Ana Roe\nAge: 40\nJob: none\nTown: Leeds", {}),
        ("I don't drive, and I have settled in Leeds.", {}),
        ("My home is Leeds, not Bath.", {}),
        ("My home is not Bath but Leeds.", {}),
        ("No, I am settled in Leeds.", {}),
        ("Is Leeds my home? Leeds is my home.", {}),
        ("Leeds is not my home.", NOT),
        ("I may settle in Leeds.", HEDGED),
        ("Leeds used to be my home.", PAST),
        ("I settled in Leeds in May 2021.", {"valid_from": "2021-05"}),
        ("I settled in Leeds on 3 May 2021.", {"valid_from": "2021"}),
        ("I settled in Leeds yesterday.", {"valid_from": "2025-04-01"}),
        ("Leeds was my home from 2015 to 2019.", {"valid_from": "2015", "valid_to": "2019"}),
    ],
)
def test_supported(shared, text, details):
    [claim] = propose(shared, text, details).claims
    assert text[claim.citation.start : claim.citation.end] == claim.citation.quote == "Leeds"


@pytest.mark.parametrize(
    ("text", "details", "cause"),
    [
        ("Ana Roe lives in Bath.", {}, "not in it"),
        ("Ana Roe lives in Leedsford.", {}, "not in it"),
        ("Ana Roe called. Tor Aasen is settled in Leeds.", {}, "not about"),
        ("Ana Roe called. Tor Roe is settled in Leeds.", {}, "not about"),
        ("Ana Roe says that Tor Aasen lives in Leeds.", {}, "another subject"),
        ("My brother is settled in Leeds.", {}, "not about"),
        ("Ana Roe's brother is settled in Leeds.", {}, "not about"),
        ("It is not true that Ana Roe lives in Leeds.", {}, "denies"),
        ("Leeds isn’t my home.", {}, "denies"),
        ("Leeds is NOT my home.", {}, "denies"),
        ("Ana Roe lives in Leeds (allegedly).", {}, "hedges"),
        ("My home is Bath, not Leeds.", {}, "denies"),
        ("Dr. Ana Roe never lived in\nLeeds.", {}, "denies"),
        ("My home is Leeds.", NOT, "does not deny"),
        ("I plan to settle in Leeds.", {}, "hedges"),
        ("If I settle in Leeds, call me.", {}, "condition"),
        ("Does Ana Roe live in Leeds?", {}, "question"),
        ("I left Leeds.", {}, "over"),
        ("I settled in Leeds in 2021.", {"valid_from": "2020"}, "valid_from"),
        ("I settled in Leeds in 2021.", {"valid_from": "2021-05-03"}, "valid_from"),
        ("I settled in Leeds.", {"qualifiers": {"street": "Mill Lane"}}, "qualifier"),
    ],
)
def test_refused(shared, text, details, cause):
    with pytest.raises(InputError, match=f"does not support the claim: .*{cause}"):
        propose(shared, text, details)
    assert "proposed" not in [
        c.rule for c in shared.as_of().history("Ana Roe") if c.citation.source == text
    ]


def test_it_is_marked_sighted_and_left_alone_by_the_rules(ledger):
    text = "No Limits Ltd took on\nWill Mead as its auditor for $5m."
    ledger.ingest(text, "minutes", time="2025-04-02")
    cited = {"source": "minutes", "quote": "took on Will Mead as its auditor for $5m"}
    [claim] = ledger.propose("No Limits Limited", "auditor", "Will Mead", **cited).claims
    assert (claim.rule, claim.actor, claim.seen_at) == ("proposed", "tester", "2025-04-02")
    assert ledger.propose("No Limits Limited", "auditor", "Will Mead", **cited).duplicate
    assert ledger.propose("No Limits Ltd", "audit_fee", "USD 5,000,000", **cited).added == 1
    assert ledger.reextract().retracted == 0
    ledger.verify()


@pytest.mark.parametrize("text", ["My wife is Ila.", "Ila is my wife.", "My wife, Ila, called."])
def test_a_relative_may_be_the_value(shared, text):
    shared.ingest(text, text, speaker="Ana Roe")
    assert shared.propose("Ana Roe", "wife", "Ila", source=text, quote="Ila").added == 1


def test_a_proposal_cannot_set_trust_or_cite_what_is_gone(memory):
    memory.ingest("Ana Roe is settled in Leeds.", "note")
    said = ("Ana Roe", "residence", "Leeds")
    with pytest.raises(InputError, match="no field 'trust'"):
        memory.propose(*said, source="note", quote="Leeds", trust=100)
    with pytest.raises(InputError, match="does not contain the value"):
        memory.propose(*said, source="note", quote="Ana Roe")
    memory.retract(source="note", reason="wrong")
    with pytest.raises(NotFoundError):
        memory.propose(*said, source="note", quote="Leeds")
