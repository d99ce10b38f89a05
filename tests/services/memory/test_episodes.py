"""Episodes, procedures and preferences."""

import pytest

import claimledger
from claimledger import InputError


def test_only_episodes_that_went_well_are_examples(ledger):
    good = ledger.record_episode(
        "Refund a double charge\nOutcome: none yet",
        "Refunded.\n  Twice.",
        success=True,
        feedback="Quick",
    )
    bad = ledger.record_episode("Refund a late parcel", "Refused.", success=False)
    ledger.record_episode("Refund a gift card", "Asked a manager.")
    ledger.record_episode("Reset a password", "Sent a link.", success=True)
    found = ledger.examples("refund a charge")
    [episode] = found.items
    assert episode.task == "Refund a double charge\nOutcome: none yet"
    assert (episode.outcome, episode.feedback[0].comment) == ("Refunded.\n  Twice.", "Quick")
    ledger.feedback(good, False, comment="It was the wrong card.")
    ledger.feedback(bad, True)
    assert [each.outcome for each in ledger.examples("refund").items] == ["Refused."]
    replay = ledger.replay(found.receipt)
    assert (replay.matches, replay.to_prompt()) == (True, found.to_prompt())


def test_examples_keep_to_the_limit_and_the_budget(memory):
    assert memory.examples("refund").to_prompt() == ""
    for n in range(5):
        memory.record_episode(f"Refund order {n}", f"Paid back £{n}0.", success=True)
    memory.record_episode("Refund order", "Refund order. " * 900, success=True)
    three, few = memory.examples("refund order 2"), memory.examples("refund order", budget=90)
    assert (len(three.items), three.items[0].task, three.truncated) == (3, "Refund order 2", True)
    assert 0 < len(few.to_prompt().encode()) <= 4 * few.tokens <= 360


def test_episodes_and_procedures_make_no_claims(memory):
    memory.record_episode("Check that Ana Roe lives in Leeds", "Ana Roe lives in Leeds.")
    memory.set_procedure("prompt", "Dana Royle is the CEO of Kelpworks Ltd.")
    memory.reextract()
    assert not memory.as_of().facts()


def test_which_prompt_was_in_force_on_that_day(ledger, clock):
    for day, text in [("01-10", "One"), ("02-10", "Two"), ("02-20", "Two"), ("03-10", "One")]:
        clock(f"2025-{day}T12:00:00+00:00")
        ledger.set_procedure("triage", text)
    clock("2025-04-10T12:00:00+00:00")
    ledger.retract(source="triage", reason="retired")
    days = [f"2025-0{month}-01" for month in range(1, 5)]
    for when in ("known_at", "valid_at"):
        found = [ledger.as_of(**{when: day}).procedure("triage").text for day in days]
        assert found == [None, "One", "Two", "One"]
    assert ledger.procedure("triage").text is None
    versions = ledger.as_of().sources("triage", retracted=True)
    assert [each.text for each in versions] == ["One", "Two", "One"]


def test_a_version_dated_ahead_or_behind_leaves_todays(memory, clock):
    clock("2025-03-01T12:00:00+00:00")
    memory.set_procedure("triage", "Today's")
    memory.set_procedure("triage", "June's", time="2025-06-01")
    memory.set_procedure("triage", "January's", time="2025-01-01")
    days = ["2025-02-01", "2025-03-02", "2025-06-02"]
    found = [memory.as_of(valid_at=day).procedure("triage").text for day in days]
    assert found == ["January's", "Today's", "June's"]


def test_a_procedure_cannot_replace_a_document(memory):
    memory.ingest("Ana Roe lives in Leeds.", "form")
    with pytest.raises(InputError, match="kind fact"):
        memory.set_procedure("form", "Be brief.")
    assert memory.procedure("form").text is None


def test_a_procedures_receipt_bundles_its_text(memory, tmp_path):
    memory.set_procedure("triage", "Be brief.")
    receipt = memory.procedure("triage").receipt
    memory.set_procedure("triage", "Be kind.")
    claimledger.keygen(tmp_path / "key", "bank")
    assert memory.bundle(receipt, tmp_path / "b", key=tmp_path / "key").discloses == ("triage",)
    assert memory.replay(receipt).matches


def test_a_preference_changes_and_keeps_its_history(ledger):
    for value in ("aisle", "window", "window", "aisle"):
        ledger.prefer("Ana Roe", "Seat type", value)
    answer = ledger.get("Ana Roe", "prefers_seat_type")
    assert (answer.status, answer.values[0].value) == ("supported", "aisle")
    history = ledger.as_of().history("Ana Roe")
    assert [(claim.value, claim.state) for claim in history][1:] == [
        ("window", "superseded"),
        ("aisle", "current"),
    ]
    then = ledger.as_of(valid_at=history[1].valid_from).get("Ana Roe", "prefers_seat_type")
    assert [side.value for side in then.values] == ["window"]
    ledger.verify()


@pytest.mark.parametrize("value", ["aisle", "12", "true", "2024-05-01"])
def test_a_claim_that_came_before_the_first_preference_agrees_with_it(memory, value):
    memory.claim("Ana Roe", "prefers_seat", value, source="crm")
    memory.prefer("Ana Roe", "seat", value, time="2024-01-01")
    memory.claim("Ana Roe", "prefers_seat", value, source="call")
    answer = memory.get("Ana Roe", "prefers_seat")
    assert (answer.status, [len(side.claims) for side in answer.values]) == ("supported", [3])


def test_changes_of_mind_under_a_frozen_clock_are_no_conflict(memory, clock):
    clock("2025-03-01T12:00:00+00:00")
    for value in ("tea", "coffee", "tea"):
        memory.prefer("Ana Roe", "drink", value)
        assert [side.value for side in memory.get("Ana Roe", "prefers_drink").values] == [value]
    assert len(memory.as_of().history("Ana Roe")) == 3


def test_sources_by_prefix_are_matched_to_the_letter(ledger):
    for name in ("a_1", "ab1", "A_2", "a%3", "a_é", "a`"):
        ledger.set_procedure(name, "Text.")
    view = ledger.as_of()
    assert [each.name for each in view.sources(prefix="a_")] == ["a_1", "a_é"]
    last = view.sources(limit=1)
    assert (last[0].name, last.truncated) == ("a`", True)
    assert view.sources(last[0].source_id).items == last.items
