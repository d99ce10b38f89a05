"""A speaker's later word ends their earlier one, though the two share an instant."""

import pytest

NOON = "2024-05-01T12:00:00Z"
LIVES, MOVED = "I live in Cork.", "I've just moved to Oslo."


def turns(*texts):
    return [{"role": "user", "content": text} for text in texts]


def standing(ledger):
    answer = ledger.get("Ana Roe", "residence")
    ledger.verify()
    return answer.status, [side.value for side in answer.values]


@pytest.mark.parametrize("texts", [(LIVES, MOVED), (f"{LIVES} {MOVED}",)])
def test_in_one_call_or_one_turn(ledger, texts):
    ledger.remember(turns(*texts), user="Ana Roe", time=NOON)
    assert standing(ledger) == ("supported", ["Oslo"])
    assert [claim.value for claim in ledger.get("Ana Roe", "residence").superseded] == ["Cork"]


def test_an_earlier_word_ends_nothing(ledger):
    ledger.remember(turns(MOVED, LIVES), user="Ana Roe", time=NOON)
    assert standing(ledger) == ("contested", ["Cork", "Oslo"])


def test_separate_threads_have_no_order(ledger):
    for thread, text in enumerate([LIVES, MOVED]):
        ledger.remember(text, user="Ana Roe", thread=f"chat {thread}", time=NOON)
    assert standing(ledger) == ("contested", ["Cork", "Oslo"])


@pytest.mark.parametrize("ending", ["I no longer work at Tarn Ltd.", "I quit Tarn Ltd."])
@pytest.mark.parametrize("joint", [" ", "|"], ids=["one turn", "two turns"])
def test_an_ending_in_one_call(ledger, ending, joint):
    texts = f"I work at Tarn Ltd.{joint}{ending}".split("|")
    ledger.remember(turns(*texts), user="Ana Roe", time=NOON)
    answer = ledger.get("Ana Roe", "employer")
    assert (answer.status, answer.conflicts) == ("refuted", ())
    assert [claim.value for claim in answer.superseded] == ["Tarn Ltd"]
