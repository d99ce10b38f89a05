"""Adding a claim to a pile stores what the time rules give for the whole slot, and loads little."""

import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

import claimledger
from claimledger.ledger.tables import claims
from claimledger.ledger.write import partial_refresh, piles, rectangles
from support.sql import prompt


def day(number):
    return str(date(2000, 1, 1) + timedelta(number))


def sightings(chance, n):
    dates = chance.choice([{}, *[{"seen_at": day(chance.randrange(12))}] * 5])
    return {"value": chance.choice(["V0", f"V{n // 2}", "1984-03-02", "1984-03-03"])} | dates


def rivals_from_one_day(chance, n):
    return {"value": f"V{chance.randrange(n + 1)}", "valid_from": day(0)}


def terms(chance, _):
    start = {chance.choice(["valid_from", "seen_at"]): day(chance.randrange(9))}
    return {"value": "V0", "valid_to": day(9 + chance.randrange(9))} | start


def endings(chance, _):
    return {
        "value": "V0",
        "valid_to": day(400 + chance.randrange(70))[: chance.choice([4, 7, 10, 10])],
    }


# Each makes a claim into one that a pile cannot take, or must pass over.
UPSETS = [
    {"negated": True},
    {"value": "1984"},
    {"subject": "Ms T"},
    {"modality": "hedged"},
    {"valid_from": day(9), "seen_at": None, "valid_to": day(30)},
    {"valid_from": "1999"},
    {"valid_to": "2001"},
    {"valid_to": None},
]


@pytest.fixture(autouse=True)
def few_are_many(monkeypatch):
    monkeypatch.setattr(partial_refresh, "SMALL", 1)
    monkeypatch.setattr(partial_refresh, "_FEW", 1)


@pytest.fixture
def grown(monkeypatch):
    """A list that gathers the slot of each write that is made by way of a pile."""
    keys, real = [], rectangles._refresh_pile
    monkeypatch.setattr(rectangles, "_refresh_pile", lambda *it: keys.append(it[1]) or real(*it))
    return keys


def assert_as_by_the_rules(ledger, db, monkeypatch):
    def view():
        with prompt(db) as sql:
            tables = ("claimledger_rectangles", "claimledger_conflicts")
            return [sorted(sql(f"SELECT * FROM {table}"), key=repr) for table in tables]

    quick = view()
    monkeypatch.setattr(rectangles, "_refresh_large", lambda *_: False)
    ledger.rebuild()
    assert quick == view()


@pytest.mark.parametrize("claim_of", [sightings, rivals_from_one_day, terms, endings])
def test_a_pile_has_the_rows_that_the_rules_give(tmp_path, monkeypatch, grown, claim_of):
    chance = random.Random(0)
    with claimledger.open(db := str(tmp_path / "a.db")) as ledger:
        with ledger.transaction():
            for number, upset in enumerate(UPSETS):
                options = {3: {"timeless": True}, 7: {"cardinality": "many"}}.get(number, {})
                ledger.define(f"p{number}", **options)
                rows = [claim_of(chance, n) | {"source": f"s{n}"} for n in range(16)]
                rows[-3] |= upset
                subject = "T" if "subject" in upset else "S"
                while rows:
                    some = [rows.pop(0) for _ in rows[: chance.choice([1, 1, 1, 3])]]
                    ledger.claim_many(some, subject=subject, predicate=f"p{number}")
        assert len(grown) > 60
        assert_as_by_the_rules(ledger, db, monkeypatch)


def test_a_kept_pile_outlasts_nothing_that_changes_its_slot(db, open_ledger, monkeypatch, grown):
    ledger, other = open_ledger("default"), open_ledger("default")
    ledger.define("p")
    numbers = iter(range(100))

    def add(writer=ledger):
        return writer.claim("S", "p", f"V{(n := next(numbers))}", source=f"s{n}")

    def roll_back():
        with suppress(KeyError), ledger.transaction():
            add()
            raise KeyError
        add(other)

    for _ in range(4):
        add()
    for change in (
        # First, since it makes the slot's rows again, and so would hide any that were wrong.
        lambda: other.erase(source="s2", reason="asked"),
        lambda: add(other),
        roll_back,
        lambda: add(ledger.within("fraud")),
        lambda: other.retract(source="s1", reason="mistaken"),
        lambda: other.define("p", timeless=True),
        lambda: other.link("V0", "V3", reason="renamed"),
        lambda: other.unlink("V0", "V3", reason="not so"),
    ):
        change()
        add()
    assert len(grown) > 10
    assert_as_by_the_rules(ledger, db, monkeypatch)


def test_a_pile_reckons_with_identifiers_and_rulings(tmp_path, monkeypatch, grown):
    with claimledger.open(db := str(tmp_path / "a.db")) as ledger:
        ledger.define("p")
        for subject, value in ((subject, value) for subject in "ST" for value in "ABC"):
            ledger.claim(subject, "p", value, source=value)
        ledger.claim(claimledger.Entity("S", "7"), "q", "A", source="A")
        for identifier, value in (("7", "D"), (None, "E"), ("8", "F"), ("7", "G")):
            ledger.claim(claimledger.Entity("S", identifier), "p", value, source=value)
        assert [key.subject_key for key in grown] == list("ssttss")
        ledger.decide(ledger.as_of().conflicts("T")[0], "A", reason="seen")
        ledger.claim("T", "p", "A", source="D")
        assert_as_by_the_rules(ledger, db, monkeypatch)


@pytest.mark.parametrize("scope", [None, "user/1"])
def test_one_more_claim_loads_no_other_and_few_piles_are_kept(memory, monkeypatch, scope):
    monkeypatch.setattr(piles, "MOST_CLAIMS", 50)
    memory.define("p")
    ledger = memory.within(scope) if scope else memory
    decoded, real = [], claims.decode_body
    monkeypatch.setattr(claims, "decode_body", lambda *it: decoded.append(it[2]) or real(*it))

    def loaded_by_one_more(subject, n):
        decoded.clear()
        ledger.claim(subject, "p", f"V{n}", source="bank", seen_at=day(n))
        return len(set(decoded))

    rows = [{"subject": s, "value": f"V{n}", "seen_at": day(n)} for s in "ST" for n in range(30)]
    ledger.claim_many(rows, predicate="p", source="bank")
    writes = [("S", 30), ("S", 31), ("T", 30), ("S", 32)]
    assert [loaded_by_one_more(*each) for each in writes] == [31, 1, 31, 33]
