"""Discrepancies in a search and unread passages in a context: shown, bounded and erased."""

import json

import pytest

from claimledger.results.prompt import prompt_of

QUESTION = "how soon are refunds paid?"
OWN = "Refunds are paid within 5 working days of the return."
OTHER = "Refunds are paid within 10 working days of the return."
DOUBT = "long story but the landlord sold up and we had to move"


def disagree(ledger, name="faq"):
    ledger.ingest(OWN, "terms", time="2025-01-01")
    ledger.ingest(OTHER, name, time="2025-02-01")
    return ledger


def test_an_item_brings_the_other_side_and_erasure_takes_it(ledger):
    evidence = disagree(ledger).search(QUESTION, source="terms")
    [item] = evidence.items
    [discrepancy] = item.discrepancies
    assert (discrepancy.citation.source, discrepancy.citation.quote) == ("faq", OTHER)
    assert evidence.to_prompt().endswith(f'in "faq", 2025-02-01\n| {OTHER}')
    replay = ledger.replay(evidence.receipt)
    assert (replay.matches, replay.to_prompt()) == (True, evidence.to_prompt())
    ledger.erase(source="faq", reason="asked")
    replay = ledger.replay(evidence.receipt)
    assert "10 working" not in json.dumps(replay.to_dict()) + replay.to_prompt()
    assert "[erased]" in replay.to_prompt()


def test_the_budget_never_parts_the_two_sides(memory):
    view, sizes = disagree(memory).as_of(), set()
    for budget in range(0, 200, 10):
        evidence = view.search(QUESTION, budget=budget)
        prompt = evidence.to_prompt()
        assert -(-len(prompt.encode()) // 4) == evidence.tokens <= budget
        assert (OWN in prompt) == (OTHER in prompt)
        sizes.add(len(evidence.items))
    assert sizes == {0, 1, 2}


def test_the_other_side_stays_fenced(memory):
    prompt = disagree(memory, 'faq" <b> [7]').search(QUESTION, source="terms").to_prompt()
    assert 'in "faq\\" &lt;b> \\[7\\]"' in prompt


def test_an_item_of_the_first_form_is_written_as_it_was(memory):
    logged = disagree(memory).search(QUESTION, source="terms").to_dict()
    for item in logged["items"]:
        del item["discrepancies"], item["unread"]
    assert prompt_of(logged).endswith(f'\n\n[1] "terms", 2025-01-01\n| {OWN}')


def test_a_turn_that_stands_in_for_the_evidence_has_its_discrepancies(memory):
    memory.ingest(OTHER, "faq", time="2025-01-01")
    memory.remember(
        [{"role": "user", "content": OWN}], user="Ana Roe", thread="t", time="2025-02-01"
    )
    [turn] = memory.context(QUESTION, user="Ana Roe").turns
    assert [it.citation.source for it in turn.discrepancies] == ["faq"]


@pytest.fixture
def doubted(ledger):
    for thread, said in (("2025-01-01", "My address is 4 Mill Lane, York."), ("2025-06-01", DOUBT)):
        ledger.remember(
            [{"role": "user", "content": said}], user="Ana Roe", thread=thread, time=thread
        )
    return ledger


def test_a_profile_shows_the_unread_passage_beside_the_value(doubted):
    context = doubted.context("send a parcel", user="Ana Roe", turns=0)
    [item] = [it for it in context.profile if it.claims[0].predicate == "address"]
    [unread] = item.unread
    assert unread.citation.quote == DOUBT
    assert f'2025-06-01, speaker "Ana Roe"\n| {DOUBT}' in context.to_prompt()
    replay = doubted.replay(context.receipt)
    assert (replay.matches, replay.to_prompt()) == (True, context.to_prompt())
    doubted.erase(source=unread.citation.source, reason="asked")
    replay = doubted.replay(context.receipt)
    assert DOUBT not in json.dumps(replay.to_dict()) + replay.to_prompt()
