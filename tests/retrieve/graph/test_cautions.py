"""A list of conflicts says which undefined predicates hide more."""

import shlex

import pytest


def say(ledger, subject, predicate, *values, **details):
    rows = [
        {"subject": subject, "value": value, "source": f"source {number}"}
        for number, value in enumerate(values)
    ]
    ledger.claim_many(rows, predicate=predicate, **details)


def commands(ledger, *selection):
    return [shlex.split(gap.command)[2:] for gap in ledger.as_of().conflicts(*selection).gaps]


def test_rivals_under_an_undefined_predicate_are_told_of(ledger):
    say(ledger, "K", "ceo", "Ada", "Ben")
    assert "gaps" not in ledger.as_of().conflicts().to_dict()
    say(ledger, "AA1", "departs", "7:10 a.m.", "7:15 a.m.")
    say(ledger, "AA2", "departs", "7:10 p.m.", "19:10")
    say(ledger, "K", "filed", "2024-03-01", "2024-05-01")
    say(ledger, "K", "fee", "$5", "$5.00")
    listing = ledger.as_of(receipts=True).conflicts()
    departs, filed = listing.gaps
    assert (len(listing), filed.predicate) == (1, "filed")
    assert departs.reason == "used for 2 subjects, with time values; sources differ about 1"
    assert departs.command == "claimledger define departs --cardinality one --type time"
    assert [claim.subject for claim in departs.claims] == ["AA1", "AA1"]
    assert ledger.replay(listing.receipt).matches is True
    assert commands(ledger, "K") == [["filed", "--cardinality", "one"]]
    assert commands(ledger, "AA2") == commands(ledger, None, "fee") == []
    assert not ledger.within("desk").as_of().conflicts(closed=True).gaps

    ledger.define("departs", cardinality="one", value_type="time")
    ledger.define("filed", cardinality="many")
    assert (len(ledger.as_of().conflicts()), commands(ledger)) == (2, [])


def test_a_type_is_not_given_if_define_would_refuse_it(memory):
    say(memory, "AA1", "departs", "7:10 a.m.", "7:15 a.m.", "Contact Airline")
    [gap] = memory.as_of().conflicts().gaps
    assert gap.command == "claimledger define departs --cardinality one"
    assert gap.reason.endswith("after correcting or retracting 1 other value")


def test_lists_and_successions_are_no_rivals(memory):
    for value, start in (("red", "2020"), ("blue", "2022")):
        memory.claim("K", "tag", value, source="one")
        memory.claim("K", "livery", value, source=value, valid_from=start)
    text = "Tarn Ltd's sales increased 12% to $5,000. Tarn Ltd's sales increased 9% to $9,000."
    write = memory.ingest(text, source="release", about="Tarn Ltd")
    assert len({claim.value for claim in write.claims if claim.predicate == "rose_by"}) == 2
    assert commands(memory) == []
    for value in ("$5", "$6"):
        memory.claim("K", "fee", value, source="one")
    assert [command[0] for command in commands(memory)] == ["fee"]


def test_linked_names_can_be_rivals(memory):
    say(memory, "K", "rating", "AA"), memory.claim("KW", "rating", "BB", source="other")
    assert commands(memory) == []
    memory.link("K", "KW", reason="one firm")
    assert commands(memory) == commands(memory, "KW") == [["rating", "--cardinality", "one"]]


@pytest.mark.parametrize(
    ("rival", "said"), [("A", "sources differ about at least 1"), ("Z", "may have rival values")]
)
def test_what_is_not_read_is_not_passed_over_in_silence(memory, monkeypatch, rival, said):
    monkeypatch.setattr("claimledger.retrieve.graph.cautions._MOST_CLAIMS", 4)
    for subject in "BCD":
        for value, start in (("red", "2020"), ("blue", "2022")):
            memory.claim(subject, "livery", value, source=value, valid_from=start)
        memory.claim(subject, "owned_by", "Ana", source="register", qualifiers={"share": "50%"})
        memory.claim(subject, "owned_by", "Bo", source="register", qualifiers={"share": "50%"})
    say(memory, rival, "livery", "red", "blue")
    undefined, shares = memory.as_of().conflicts().gaps
    assert said in undefined.reason
    assert shares.reason == "the shares of 1 more company are added up by `gaps shares`"
