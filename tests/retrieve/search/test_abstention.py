"""When a search gives nothing, and when a message finds its passage despite the rest of it."""

import json
from pathlib import Path

import pytest

import claimledger
from claimledger import InputError

DESKS = sorted((Path(__file__).parents[3] / "benchmarks" / "helpdesks").glob("*.jsonl"))


def found(view, query, **options):
    return [item.citation.source for item in view.search(query, limit=3, **options).items]


@pytest.fixture(scope="module")
def small():
    with claimledger.open(":memory:") as ledger:
        ledger.ingest("Refunds are paid within 5 working days.", "refunds")
        ledger.ingest("Kelpworks launched its ferry in May.", "ferry")
        yield ledger


@pytest.mark.parametrize(
    "message",
    [
        "how long do refunds take",
        "Hi Sam, how long do refunds take?",
        "How long do refunds take? Thanks, Priya",
        "When will my Shopwell refund be paid?",
        "Is a Shopwell refund slow?",
        "wheres my refnud",
        "when am i reimbursed",
    ],
)
def test_one_telling_word_is_enough(small, message):
    assert found(small, message)[0] == "refunds"


def test_a_place_is_named_in_passing(small):
    assert found(small, "Is there a ferry to Belfast?") == ["ferry"]


@pytest.mark.parametrize(
    "message",
    [
        "How many days does it take to walk the coast?",
        "convert 5 miles to kilometres",
        "When did Zenith launch its ferry?",
        "Can you tell me when Zenith Freight launched its ferry?",
    ],
)
def test_it_abstains_unless_told_not_to(small, message):
    assert small.search(message).abstained
    assert small.context(message).items == ()
    nearest = small.search(message, abstain=False)
    assert nearest.items
    assert not nearest.abstained
    assert small.replay(nearest.receipt).matches
    assert small.context(message, abstain=False).items


def test_with_no_word_shared_the_newest_passages_are_the_nearest(small):
    assert found(small, "volcano", abstain=False) == ["ferry", "refunds"]
    assert found(small, "volcano", abstain=False, source="refunds") == ["refunds"]
    assert found(small, "ferry", abstain=False) == ["ferry"]


def test_abstain_is_true_or_false(small):
    with pytest.raises(InputError, match="abstain"):
        small.search("refunds", abstain="no")


@pytest.mark.parametrize("path", DESKS, ids=lambda path: path.stem)
def test_a_help_desk_finds_its_policies_and_no_others(path):
    lines = list(map(json.loads, path.read_text("utf-8").splitlines()))
    with claimledger.open(":memory:") as ledger:
        for policy in (line for line in lines if "text" in line):
            ledger.ingest(policy["text"], policy["id"])
        view = ledger.as_of()
        asked = [(it["policy"], found(view, it["message"])) for it in lines if "message" in it]
    hits = [policy in names for policy, names in asked if policy]
    abstentions = [not names for policy, names in asked if not policy]
    assert sum(hits) * 40 >= 32 * len(hits)
    assert sum(abstentions) * 12 >= 7 * len(abstentions)
