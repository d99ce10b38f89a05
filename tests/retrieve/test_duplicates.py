import random

import pytest

from claimledger import Entity
from claimledger.retrieve import duplicates, name_pairs
from claimledger.retrieve.duplicates import alike_pairs

CROWD = [
    f"{given} {family}"
    for given in ("Bo", "Kit", "Uma", "Xan")
    for family in ("Quill", "Thorne", "Vasquez")
]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Dana Royle", "D. Royle", "initials"),
        ("Dana Royle", "Royle, Dana", "the same words"),
        ("José Muñoz", "Jose Munoz", "the same words"),
        ("Анна Петрова", "Anna Petrova", "the same words"),
        ("Kelpworks Ltd", "Kelp Works GmbH", "the same words"),
        ("Norvane Shipping Agency", "NSA", "acronym"),
        ("Bank of the North", "B.N.", "acronym"),
        ("Imara Doyle", "Imara Jane Doyle", "a shorter form"),
        ("Piet Smalberg", "Piet Smallberg", "spelling"),
        ("Yusuf Rahman", "Yousef Rahman", "spelling"),
    ],
)
def test_likely_duplicates_are_found_among_others(one, other, reason):
    assert [(a, b, found.reason) for a, b, found in alike_pairs([one, other, *CROWD])] == [
        (0, 1, reason)
    ]


@pytest.mark.parametrize(
    "names",
    [
        ("HX-7731", "HX-7732"),
        ("Kelp Fund 1 LP", "Kelp Fund 2 LP"),
        ("Kelp Fund II", "Kelp Fund III"),
        ("Kelp Fund A", "Kelp Fund B"),
        ("Ana Roe", "Lev Roe"),
        ("Norvane Ltd", "Norvane Chile Ltd"),
        ("D. Royle", "P. Royle"),
    ],
)
def test_different_names_are_not_proposed(names):
    assert list(alike_pairs(names)) == []


def test_proposals_respect_identifiers_judgements_and_the_position(ledger):
    subjects = [
        Entity("Ana Roe", "1"),
        Entity("Anna Roe", "2"),
        "Mr Quill",
        "Mrs Quill",
        "Dana Royle",
    ]
    ledger.claim_many([{"subject": s, "predicate": "p", "value": 1} for s in subjects], source="s")
    before = ledger.claim("Kelpworks", "ceo", "D. Royle", source="s").position
    ledger.link("D. Royle", "Dana Royle", reason="same")
    [proposal] = ledger.as_of(before).duplicates()
    assert [name.name for name in proposal.names] == ["D. Royle", "Dana Royle"]
    assert not ledger.as_of().duplicates()
    assert [each.name for each in ledger.as_of().entities("Kelpwork Ltd")] == ["Kelpworks"]
    assert not ledger.as_of().entities("Norvane")


def test_a_pairing_that_starts_from_another_finds_the_same_and_compares_less(monkeypatch):
    chance = random.Random(1)
    words = ["".join(chance.choices("abn", k=5)) for _ in range(25)]
    pool = sorted(
        {" ".join(chance.sample([*words, "7"], chance.choice([1, 2, 2]))) for _ in range(90)}
    )
    pairing, chosen = None, set(pool[::2])
    for _ in range(12):
        chosen ^= set(chance.sample(pool, 3))
        pairing = name_pairs.Pairing({name: name for name in sorted(chosen)}, pairing)
        assert pairing.pairs() == alike_pairs(sorted(chosen)) != []
    compared = []
    monkeypatch.setattr(name_pairs, "likeness", lambda *pair: compared.append(pair))
    name_pairs.Pairing({name: name for name in [*sorted(chosen), "Quilt Works"]}, pairing)
    assert not compared


def test_a_restricted_view_starts_from_its_own_pairing_and_from_no_other(memory, monkeypatch):
    ana, ben = memory.within("ana"), memory.within("ben")
    memory.claim("Imara Doyle", "role", "pilot", source="s")
    ana.claim("Imarra Doyle", "role", "pilot", source="s")
    ben.claim("Lev Marsh", "role", "cook", source="s")
    started, pairing = [], duplicates.Pairing
    monkeypatch.setattr(
        duplicates, "Pairing", lambda *it: started.append(bool(it[1])) or pairing(*it)
    )
    found = [len(it.as_of().duplicates()) for it in (ana, memory, ana, ben)]
    assert (found, started) == ([1, 1, 1, 0], [False, False, True, False])
