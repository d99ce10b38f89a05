"""A bare answer is read with its question, however the two are remembered."""

import claimledger

QUESTION = {"role": "assistant", "content": "Do you have any allergies?", "time": "2025-06-10"}
ANSWER = {"role": "user", "content": "shellfish", "time": "2025-06-10"}
OTHER = {"role": "assistant", "content": "What do you do for a living?", "time": "2025-06-10"}


def values(ledger, predicate):
    return [side.value for side in ledger.get("Ana Roe", predicate).values if not side.negated]


def digest_of(*calls):
    with claimledger.open(":memory:") as ledger:
        for thread, turns in calls:
            ledger.remember(turns, thread=thread, user="Ana Roe")
        assert values(ledger, "allergy") == ["shellfish"]
        return ledger.as_of().digest()


def test_the_digest_is_the_same_however_the_turns_are_sent():
    together = digest_of(("a", [QUESTION, ANSWER]), ("b", [OTHER]))
    assert digest_of(("a", [QUESTION]), ("b", [OTHER]), ("a", [ANSWER])) == together
    assert digest_of(("b", [OTHER]), ("a", [QUESTION]), ("a", [QUESTION, ANSWER])) == together


def test_an_answer_sent_again_is_a_duplicate_and_is_extracted_alike(ledger):
    ledger.remember([QUESTION, ANSWER], user="Ana Roe")
    position = ledger.position
    assert ledger.remember([QUESTION, ANSWER], user="Ana Roe").duplicate == 2
    assert ledger.remember([ANSWER], user="Ana Roe").duplicate == 1
    ledger.reextract()
    assert (ledger.position, values(ledger, "allergy")) == (position, ["shellfish"])
    assert ledger.rebuild() == ledger.verify()


def test_an_answer_keeps_its_claims_when_its_question_is_erased(memory):
    memory.remember([QUESTION, ANSWER], thread="t", user="Ana Roe")
    memory.erase(source="t#1", reason="asked")
    memory.reextract()
    assert values(memory, "allergy") == ["shellfish"]


def test_the_new_one_is_what_the_user_last_spoke_of(memory):
    memory.remember("My number is 07700 900123.", user="Ana Roe", time="2025-01-10")
    for whose, number in [("my mother's", "07700 900150"), ("my", "07700 900871")]:
        asked = [f"I need to change {whose} number.", ("assistant", "What's the new one?"), number]
        memory.remember(asked, user="Ana Roe", time="2025-06-10")
        assert "07700 900150" not in values(memory, "phone")
    assert values(memory, "phone") == ["07700 900871"]


def test_a_new_mobile_leaves_the_landline(memory):
    first = "My mobile is 07700 900123 and my landline is 020 7946 0331."
    memory.remember(first, user="Ana Roe", time="2025-01-10")
    memory.remember("my new mobile is 07700 900871", user="Ana Roe", time="2025-06-10")
    assert sorted(values(memory, "phone")) == ["020 7946 0331", "07700 900871"]


def test_a_profile_never_conflicts_and_stays_out_of_the_graph(memory):
    memory.remember("I'm 44 and I have a mortgage.", user="Ana Roe", time="2024-01-10")
    memory.remember("I'm 45 and I have a van.", user="Ana Roe", time="2025-01-10")
    assert sorted(values(memory, "age")) == ["44", "45"]
    assert memory.get("Ana Roe", "age").status == "supported"
    assert not memory.as_of().graph().edges
