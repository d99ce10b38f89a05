"""Feedback and age change the order of results, and nothing else."""

from datetime import timedelta

import pytest

import claimledger
from claimledger import InputError, NotFoundError

QUERY = "reset the router"


def order(found):
    return [item.citation.source for item in found.items]


def fill(ledger):
    ledger.ingest("To reset the router, hold its button.", "manual", time="2020-01-01")
    ledger.ingest(
        "You could also reset a router from its web page, some say.", "forum", time="2025-01-01"
    )


def test_feedback_moves_an_item_and_forgets_nothing(ledger):
    fill(ledger)
    before, digest = ledger.search(QUERY), ledger.as_of().digest()
    assert order(before) == ["manual", "forum"]
    with ledger.transaction():
        for _ in range(10):
            ledger.feedback(before.items[0], False, comment="Outdated", receipt=before.receipt)
    after = ledger.search(QUERY)
    assert order(after) == ["forum", "manual"]
    assert after.items[1].score == sum(after.items[1].routes.values()) > 0
    assert order(ledger.search(QUERY, without="feedback")) == order(before)
    assert ledger.as_of().digest() == digest
    assert ledger.replay(before.receipt).matches
    [entry] = ledger.as_of().log(kind="feedback", limit=1)
    assert (entry.reason, entry.actor, entry.body["helpful"]) == ("Outdated", "tester", False)


def test_a_half_life_favours_the_recent_and_use_renews(memory, clock):
    clock("2025-01-31T00:00:00+00:00")
    fill(memory)
    plain = {item.citation.source: item.score for item in memory.search(QUERY).items}
    aged = memory.search(QUERY, half_life=timedelta(days=30))
    assert order(aged) == ["forum", "manual"]
    left = [item.score / plain[item.citation.source] for item in aged.items]
    assert left == pytest.approx([0.625, 0.25], abs=0.01)
    assert len(memory.search(QUERY, half_life="1s").items) == 2
    memory.feedback("manual", True)
    assert order(memory.search(QUERY, half_life="30d")) == ["manual", "forum"]
    clock("2031-01-01T00:00:00+00:00")
    assert memory.replay(aged.receipt).matches


def test_what_has_no_time_ages_from_when_it_was_recorded(memory, clock):
    clock("2020-01-01T00:00:00+00:00")
    memory.ingest("To reset the router, hold its button.", "manual")
    clock("2025-01-01T00:00:00+00:00")
    memory.ingest("You could also reset a router from its web page, some say.", "forum")
    assert order(memory.search(QUERY, half_life="30d")) == ["forum", "manual"]


def test_feedback_on_a_passage_leaves_the_rest_of_its_source(memory):
    filler = "Nothing of note happens here. " * 80
    memory.ingest(f"The router is blue.\n\n{filler}\n\nThe kettle is red.", "house")
    memory.feedback(memory.search("router").items, False)
    assert memory.search("router").items[0].routes["feedback"] < 0
    assert "feedback" not in memory.search("kettle").items[0].routes


def test_feedback_on_a_claim_never_settles_a_conflict(memory):
    dana = memory.claim("Kelpworks Ltd", "ceo", "Dana Royle", source="a").claims[0]
    memory.claim("Kelpworks Ltd", "ceo", "Tor Aasen", source="b")
    memory.feedback(dana.id, True)
    first = memory.search("Kelpworks ceo").items[0]
    assert (first.claims[0].id, first.contested) == (dana.id, True)
    assert first.routes["feedback"] > 0
    answer = memory.get("Kelpworks Ltd", "ceo")
    assert (answer.status, answer.preferred) == ("contested", None)


def test_it_is_verified_rebuilt_restored_and_erased_like_any_entry(ledger, tmp_path):
    fill(ledger)
    ledger.feedback("manual", False, comment="The zebra step is wrong")
    ledger.feedback("forum", True, comment="Ana Roe liked it")
    found = ledger.search(QUERY)
    assert ledger.rebuild() == ledger.verify()
    ledger.export(tmp_path / "all.jsonl")
    claimledger.restore(tmp_path / "all.jsonl", tmp_path / "copy.db")
    with claimledger.open(tmp_path / "copy.db") as copy:
        assert copy.replay(found.receipt).matches
    ledger.erase(source="manual", reason="withdrawn")
    ledger.erase(entity="Ana Roe", reason="on request")
    entries = ledger.as_of().log(kind="feedback")
    assert [(each.erased, each.reason) for each in entries] == [(True, None), (False, None)]
    assert ledger.search(QUERY).items[0].routes["feedback"] > 0
    ledger.verify()


@pytest.mark.parametrize(
    ("error", "about", "how"),
    [
        (InputError, "manual", {}),
        (InputError, "manual", {"helpful": 1}),
        (InputError, 3, {"helpful": True}),
        (NotFoundError, ["manual", "nothing"], {"helpful": True}),
        (NotFoundError, "manual", {"helpful": True, "receipt": 1}),
    ],
)
def test_bad_feedback_writes_nothing(memory, error, about, how):
    position = memory.set_procedure("manual", "Hold the button.").position
    with pytest.raises(error):
        memory.feedback(about, **how)
    assert memory.position == position


@pytest.mark.parametrize("half_life", ["0d", "soon", 30, timedelta(days=-1)])
def test_a_bad_half_life_is_named(memory, half_life):
    with pytest.raises(InputError, match="half_life is"):
        memory.search(QUERY, half_life=half_life)
