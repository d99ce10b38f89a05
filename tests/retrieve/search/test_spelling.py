"""A question finds its passage though it spells a word otherwise."""

import pytest

import claimledger

POLICIES = {
    "leaving": "Guests must check out by 11am.",
    "refunds": "Refunds are paid within 5 working days.",
    "wireless": "Wi-Fi is free in every room.",
    "portal": "Log in with your surname.",
    "parking": "The carpark closes at midnight.",
    "orders": "An order cannot be changed after dispatch.",
    "animals": "A pet may not be left in a car.",
    "cancelling": "To cancel, ring reception.",
    "rent": "Set up a standing instruction for the rent.",
}


@pytest.fixture(scope="module")
def view():
    with claimledger.open(":memory:") as ledger:
        for name, text in POLICIES.items():
            ledger.ingest(text, name)
        yield ledger.as_of()


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("What time is checkout?", "leaving"),
        ("is there wifi", "wireless"),
        ("how do i login", "portal"),
        ("where is the car park", "parking"),
        ("help with setup", "rent"),
        ("when do i get my refnd", "refunds"),
        ("wheres my ordr", "orders"),
        ("how do i cancl", "cancelling"),
    ],
)
def test_another_spelling_finds_the_passage(view, question, source):
    assert [it.citation.source for it in view.search(question).items][:1] == [source]


def test_a_word_is_not_cut_into_two_that_are_written_apart(view):
    assert not view.search("who cleans the carpet").items
