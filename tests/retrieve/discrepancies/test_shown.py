"""The discrepancies of a search's items. The cases in the .jsonl files are model-labelled."""

import json
from contextlib import ExitStack
from pathlib import Path

import pytest

import claimledger

CASES = [
    json.loads(line)
    for name in ("given", "own", "blind")
    for line in Path(__file__).with_name(f"{name}.jsonl").read_text("utf-8").splitlines()
]
LEAVE = "Full-time staff receive {} days of annual leave."


@pytest.fixture(scope="module")
def views():
    """A view for each file of cases, with all its pairs in one ledger."""
    with ExitStack() as stack:
        starts = sorted({case["id"][:3] for case in CASES})
        ledgers = {it: stack.enter_context(claimledger.open(":memory:")) for it in starts}
        for case in CASES:
            for side in "ab":
                title = case[f"title_{side}"]
                ledgers[case["id"][:3]].ingest(case[side], case["id"] + side, title=title)
        yield {name: ledger.as_of() for name, ledger in ledgers.items()}


# The same fact in quite other words is beyond the rules.
@pytest.mark.parametrize(
    "case", [it for it in CASES if it.get("close", True)], ids=lambda case: case["id"]
)
def test_case(views, case):
    own = {case["id"] + side for side in "ab"}
    items = views[case["id"][:3]].search(case["question"]).items
    is_flagged = any(
        item.contested or any(it.citation.source in own for it in item.discrepancies)
        for item in items
        if item.citation.source in own
    )
    assert is_flagged == (case["label"] == "contradiction")


def test_each_item_has_its_own_side_first_and_the_id_of_the_sweep(ledger):
    ledger.ingest(LEAVE.format(25), "handbook")
    ledger.ingest(LEAVE.format(28), "faq")
    view = ledger.as_of()
    [swept] = view.discrepancies()
    items = view.search("How much annual leave do staff get?").items
    assert len(items) == 2
    for item in items:
        [it] = item.discrepancies
        assert it.id == swept.id
        assert it.sides[0].citation.source == item.citation.source != it.citation.source


def test_the_other_side_need_not_be_shown(ledger):
    ledger.ingest(LEAVE.format(25), "handbook")
    ledger.ingest("Parking is free. " * 20 + LEAVE.format(28), "faq")
    [item] = ledger.as_of().search("annual leave", limit=1).items
    assert [it.citation.quote for it in item.discrepancies] == [LEAVE.format(28)]


@pytest.mark.parametrize("how", ["retracted", "dismissed", "replaced"])
def test_a_settled_pair_is_left_out(memory, how):
    memory.ingest(LEAVE.format(25), "handbook")
    memory.ingest(LEAVE.format(28), "faq")
    if how == "retracted":
        memory.retract(source="faq", reason="a draft")
    elif how == "dismissed":
        memory.dismiss(memory.as_of().discrepancies()[0], reason="the FAQ counts bank holidays")
    else:
        memory.ingest(LEAVE.format(28), "handbook")
    items = memory.as_of().search("annual leave").items
    assert items
    assert not any(item.discrepancies for item in items)


def test_a_turn_that_the_filters_leave_out_is_not_quoted(memory):
    memory.ingest(LEAVE.format(25), "handbook", thread="hr")
    memory.remember(LEAVE.format(28), user="Ben Ode", thread="ben")
    view = memory.as_of()
    assert all(item.discrepancies for item in view.search("annual leave").items)
    assert [item.discrepancies for item in view.search("annual leave", thread="hr").items] == [()]


def test_a_question_finds_a_figure_that_its_speaker_gave_in_other_words(memory):
    memory.remember("My Zotero library has 45 sources, all tagged.", user="Ana Roe", thread="1")
    memory.remember("I've got 52 sources in my Zotero library by now.", user="Ana Roe", thread="2")
    items = memory.as_of().search("How many sources are in my Zotero library?").items
    words = {side.words for item in items for it in item.discrepancies for side in it.sides}
    assert words == {"45", "52"}


def test_a_receipt_replays_its_discrepancies_after_they_are_dismissed(ledger):
    ledger.ingest(LEAVE.format(25), "handbook")
    ledger.ingest(LEAVE.format(28), "faq")
    evidence = ledger.as_of(receipts=True).search("annual leave", limit=1)
    ledger.dismiss(evidence.items[0].discrepancies[0], reason="the FAQ counts bank holidays")
    assert ledger.replay(evidence.receipt).to_prompt() == evidence.to_prompt()
    assert "25 days" in evidence.to_prompt()
    assert "28 days" in evidence.to_prompt()
