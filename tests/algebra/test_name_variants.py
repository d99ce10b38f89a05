"""Conflicts whose sides are likely to be one entity."""

import json
import shlex

import pytest

from claimledger import Entity, RefusedError
from claimledger.algebra.name_variants import why_one


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ivo C. Marsh", "Ivo Marsh"),
        ("Ivo C. Marsh", "Ivo Carl Marsh"),
        ("Marsh, Ivo C.", "Ivo Marsh"),
        ("I. Marsh", "Ivo Marsh"),
        ("J. Ivo Marsh", "Ivo Marsh"),
        ("Mr. Marsh", "Ivo C. Marsh"),
        ("Marsh", "Ivo Marsh"),
        ("Dr. van der Lind", "Ida van der Lind"),
        ("Bob Marsh", "Robert T. Marsh"),
        ("Muhammad Haddad", "Mohammed Haddad"),
        ("Tarn", "Tarn, Inc."),
        ("Tarn", "Tarn Foods, Inc."),
        ("Tarn Foods", "Tarn Foods, Inc."),
        ("TFG", "Tarn Foods Group"),
    ],
)
def test_two_forms_of_one_name(one, other):
    assert why_one(Entity(one), Entity(other)) == why_one(Entity(other), Entity(one)) is not None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ivo C. Marsh", "Ivo J. Marsh"),
        ("Ivo Marsh Jr.", "Ivo Marsh Sr."),
        ("Ivo Marsh, Jr.", "Ivo Marsh, Sr."),
        ("Mr. Marsh", "Ms. Ida Marsh"),
        ("Ivo Marsh", "Ana Marsh"),
        ("Ivo Marsh", "Ivo Lind"),
        ("Tarn Ltd", "Tarn GmbH"),
        ("Tarn Foods, Inc.", "Tarn Rope, Inc."),
        ("Tarn Inc.", "Tarn Foods Inc."),
        ("Tarn Fund 1", "Tarn Fund 2"),
        ("Virginia", "West Virginia"),
        ("York", "New York"),
        ("Austria", "Australia"),
        ("Head of Sales", "Head of Global Sales"),
        ("Class A", "Class B"),
    ],
)
def test_two_entities(one, other):
    assert (why_one(Entity(one), Entity(other)), why_one(Entity(other), Entity(one))) == (
        None,
        None,
    )


def links_among(ledger, *names):
    for number, name in enumerate(names):
        ledger.claim("Tarn Ltd", "cfo", name, source=f"file {number}")
    [conflict] = ledger.as_of().conflicts()
    return conflict.likely_links


def test_the_refusal_gives_the_command(ledger):
    [link] = links_among(ledger, "Ivo O'Marsh", "Mr. O'Marsh")
    names = ["Ivo O'Marsh", "Mr. O'Marsh"]
    assert shlex.split(link.command) == ["claimledger", "link", *names, "--reason", link.reason]
    view = ledger.as_of(receipts=True)
    with pytest.raises(RefusedError, match="likely to be one entity") as refusal:
        view.require("Tarn Ltd", "cfo")
    assert str(refusal.value).endswith(link.command)
    ledger.link(*link.names, reason=link.reason)
    assert ledger.as_of().require("Tarn Ltd", "cfo") in names
    assert ledger.replay(refusal.value.result.receipt).matches is True


def test_a_name_that_fits_two_sides_is_linked_to_neither(ledger):
    assert links_among(ledger, "Ivo Marsh", "Ivo C. Marsh", "Ivo J. Marsh") == ()


def test_a_real_rival_does_not_hide_a_likely_link(ledger):
    [link] = links_among(ledger, "Ivo Marsh", "Ivo C. Marsh", "Ana Roe")
    assert {each.name for each in link.names} == {"Ivo Marsh", "Ivo C. Marsh"}


def test_names_that_are_told_apart_are_not_proposed(ledger):
    assert links_among(ledger, Entity("Ivo Marsh", "1"), Entity("Ivo C. Marsh", "2")) == ()


def test_a_judgement_silences_it(ledger):
    [link] = links_among(ledger, "Ivo Marsh", "Ivo C. Marsh")
    ledger.distinguish(*link.names, reason="father and son")
    assert "likely_links" not in ledger.as_of().conflicts()[0].to_dict()


def test_the_holders_of_a_unique_value(ledger):
    ledger.define("passport", unique=True)
    for name in ("Ivo Marsh", "Ivo C. Marsh"):
        ledger.claim(name, "passport", "X123", source=name)
    [conflict] = ledger.as_of().conflicts()
    assert [link.reason for link in conflict.likely_links] == ["a shorter form"]


def test_an_erased_name_leaves_no_command_in_a_receipt(ledger):
    links_among(ledger, "Ivo O'Marsh", "Ivo Carl O'Marsh")
    with pytest.raises(RefusedError) as refusal:
        ledger.as_of(receipts=True).require("Tarn Ltd", "cfo")
    ledger.erase(source="file 1", reason="asked")
    assert "Carl" not in json.dumps(ledger.replay(refusal.value.result.receipt).to_dict())


def test_a_firms_short_name_is_a_likely_duplicate(ledger):
    pairs = [
        ("Tarn", "Tarn Foods, Inc."),
        ("Ohio", "Ohio Rope Works LLC"),
        ("Ana Roe", "Ana Roe Consulting LLC"),
        ("Wexo", "Wexo Mining Ltd"),
        ("Orrin", "Wexo Shipping Ltd"),
        ("Orrin", "Orrin Canada Ltd"),
        ("Kelp Lab", "Kelp Lab USA, Inc."),
    ]
    for one, other in pairs:
        ledger.claim(one, "mentions", other, source="notes")
    proposed = [{each.name for each in pair.names} for pair in ledger.as_of().duplicates()]
    assert sorted(proposed, key=min) == [
        {"Kelp Lab", "Kelp Lab USA, Inc."},
        {"Tarn", "Tarn Foods, Inc."},
    ]
