"""What a read of one subject stores and does stays the same as its past, or the ledger, grows."""

import pytest

from claimledger import RefusedError
from claimledger.ledger.db.sqlite_handles import driver_of
from claimledger.services import reads


@pytest.fixture
def changed(memory):
    """A ledger in which a value has changed 29 times, each by a source of its own."""
    memory.define("tier")
    rows = (
        {"value": f"V{n}", "valid_from": f"{1990 + n}-01-01", "source": f"s{n}"} for n in range(30)
    )
    memory.claim_many(rows, subject="Ana", predicate="tier")
    return memory


def test_a_requisition_has_the_last_of_the_past_and_counts_the_rest(changed):
    value = changed.require("Ana", "tier")
    replay = changed.replay(value.receipt)
    assert (value, replay.matches, replay.result) == ("V29", True, value.to_dict())
    past = [claim["value"] for claim in replay.result["answer"]["superseded"]]
    assert (past, replay.result["omitted"]) == (["V24", "V25", "V26", "V27", "V28"], 24)
    assert len(changed.get("Ana", "tier").superseded) == 29
    with pytest.raises(RefusedError) as refusal:
        changed.as_of(valid_at="1997-06-01").require("Ana", "tier", min_trust=100)
    assert (len(refusal.value.answer.superseded), refusal.value.result.omitted) == (5, 2)


def test_a_requisition_that_was_logged_with_all_its_past_still_replays(changed, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("claimledger.algebra.requirements._MOST_PAST", 1000)
        earlier.setitem(vars(reads.REQUIRE), "version", 2)
        number = changed.require("Ana", "tier").receipt
    replay = changed.replay(number)
    assert (replay.matches, len(replay.result["answer"]["superseded"])) == (True, 29)


def test_impact_and_erasure_reckon_with_the_past_that_was_left_out(changed):
    number = changed.require("Ana", "tier").receipt
    changed.retract(source="s3", reason="mistaken")
    assert not changed.as_of().impact()
    changed.erase(source="s2", reason="asked")
    replay = changed.replay(number)
    assert (replay.matches, replay.erased, replay.result["value"]) == (None, True, "V29")
    for n in range(20, 30):
        changed.retract(source=f"s{n}", reason="mistaken")
    [found] = changed.as_of().impact()
    assert found.receipt == number


@pytest.mark.parametrize("scope", [None, "user/1"])
def test_a_subjects_diff_and_replay_pass_over_no_other_subject(memory, scope):
    memory.define("tier")
    ledger = memory.within(scope) if scope else memory
    counted = []

    def steps_after(name, subjects):
        since = ledger.claim(name, "tier", "Gold", source="form", valid_from="2020").position
        number = ledger.get(name, "tier").receipt
        rows = [{"subject": f"S{n}", "value": value} for n in subjects for value in "AB"]
        ledger.claim_many(rows, predicate="tier", source="list")
        for n in subjects[::10]:
            ledger.decide(ledger.as_of().conflicts(f"S{n}")[0], "A", reason="seen")
            ledger.link(f"S{n + 1}", f"S{n + 2}", reason="renamed")
        ledger.claim(name, "tier", "Silver", source="form", valid_from="2022")
        counted.clear()
        changes = ledger.as_of().diff(since, name).changes
        assert [it.kind for it in changes] == ["learned", "superseded"]
        assert ledger.replay(number).matches
        return len(counted)

    with memory._store.database.reading() as connection:
        driver_of(connection).set_progress_handler(lambda: counted.append(1), 1)
    few, many = steps_after("Ana", range(10)), steps_after("Ben", range(10, 200))
    assert 0 < many < 1.05 * few
