"""`gaps` and `stats` load few slots, and give what they would by loading every one."""

import random
from collections import Counter

import pytest

import claimledger
from claimledger.ledger.read import reader
from claimledger.ledger.read.graph import calm_slots, index
from claimledger.ledger.tables import slot_history, slots
from claimledger.retrieve.graph import gaps, undefined

PREDICATES = {
    "one": {},
    "many": {"cardinality": "many"},
    "fixed": {"timeless": True},
    "unique": {"unique": True},
    "near": {"tolerance": "10%"},
    "span": {"value_type": "duration"},
}
VALUES = {
    "near": [100, 105, 200],
    "span": ["2 weeks", "14 days", "1 month"],
    "term": ["2 weeks", "14 days", "a month"],
}
NAMES = ["Ana", "Ms Ana", "Tor", "Cork", "1984", "1984-03-02"]
DATES = [
    *[{}, {"seen_at": "2001-02-03"}, {"seen_at": "2030-01-01"}, {"valid_to": "2040"}],
    *({"valid_from": day} for day in ("2001", "2001-05", "2001-05-06", "2009-01-01", "2015")),
]


def fill(ledger, seed):
    """A little of everything that makes one claim depend on another."""
    chance = random.Random(seed)
    for name, options in PREDICATES.items():
        ledger.define(name, **options)
    rows = []
    for _ in range(420):
        name, trust = chance.choice([*PREDICATES, "loose", "term"]), chance.choice([20, 50, 50])
        origin = chance.choice(["model", *["document"] * 5])
        row = {
            "subject": f"{chance.choice(['Mr ', *[''] * 30])}S{chance.randrange(30)}",
            "predicate": name,
            "value": chance.choice(VALUES.get(name, NAMES)),
            "negated": chance.random() < 0.05,
            "modality": chance.choice(["hedged", *["stated"] * 20]),
        }
        source = {"source": f"{origin} {trust}", "origin": origin, "trust": trust}
        rows.append(row | source | chance.choice(DATES))
    ledger.claim_many(rows[:300])
    ledger.link("S1", "S2", reason="renamed")
    ledger.link("Tor", "Cork", reason="renamed")
    for conflict in ledger.as_of().conflicts(predicate="one")[:2]:
        ledger.decide(conflict, "A", reason="seen")
    ledger.retract(ledger.claim_many(rows[300:]).claims[0].id, reason="mistaken")


def surveys(ledger):
    asked = {"2001-05-20": 500, "2020-01-01": 2}.items()
    return [ledger.as_of(valid_at=day).gaps(limit=most, min_trust=40) for day, most in asked]


@pytest.fixture(scope="module")
def mixed():
    with claimledger.open(":memory:") as ledger:
        fill(ledger, 0)
        yield ledger


def test_the_gaps_are_those_that_loading_every_slot_gives(mixed, monkeypatch):
    quick = surveys(mixed)
    assert all(quick[-1].counts[kind] > 2 for kind in ("conflict", "stale", "weak"))

    def every_slot(prefix, *_):
        return ((key, None) for key in index.live_slots(prefix))

    def none_calm(prefix, predicates):
        found = calm_slots.subjects_under(prefix, predicates).items()
        return {name: type(it)(set(), Counter(), it.calm | it.others) for name, it in found}

    monkeypatch.setattr(gaps, "doubtful_facts", every_slot)
    monkeypatch.setattr(undefined, "subjects_under", none_calm)
    assert quick == surveys(mixed)


def test_a_restricted_survey_is_that_of_a_ledger_that_stores_its_slots(mixed):
    restricted = mixed.within("nobody")
    assert surveys(restricted) == surveys(mixed)
    for day in ("2000-01-01", "2001-02-03", "2001-05-06", "2009-01-01", "2035-01-01"):
        assert restricted.as_of(valid_at=day).stats() == mixed.as_of(valid_at=day).stats()


def test_a_snapshot_or_a_reading_makes_no_plain_slot(memory, tmp_path):
    memory.define("level", sampled=True)
    memory.ingest("It reads 5.", "meter", time="2020-01-01")
    memory.claim("Tank", "level", 5, source="meter", quote="5")
    for day, firm in (("2020-01-01", "Tarn"), ("2021-01-01", "Kelp")):
        (tmp_path / "list.csv").write_text(f"subject,predicate,value\n{firm},listed,yes\n")
        memory.import_table(tmp_path / "list.csv", source="list", snapshot=day)
    for day, holding in (("2019-01-01", 0), ("2022-01-01", 2)):
        stats = memory.within("nobody").as_of(valid_at=day).stats()
        assert stats == memory.as_of(valid_at=day).stats()
        assert sum(stats.facts.values()) == holding


def test_a_restricted_survey_loads_no_plain_slot_and_few_pasts(memory, monkeypatch):
    memory.define("ceo")
    ana = memory.within("ana")
    plain = [("staff", 5, None), ("ceo", "Ana", "2001"), ("ceo", "Tor", "2005")]
    rows = [
        {"subject": f"S{n}", "predicate": name, "value": value, "valid_from": start}
        for n in range(30)
        for name, value, start in plain
    ]
    memory.claim_many(rows, source="register")
    for n in range(10):
        ana.claim_many([{"value": it} for it in "AB"], subject=f"T{n}", predicate="ceo", source="s")
    loaded, pasts, real = set(), [], slots._read_under
    monkeypatch.setattr(slots, "_read_under", lambda *it: loaded.update(it[2]) or real(*it))
    past = slot_history.SlotHistory
    monkeypatch.setattr(slot_history, "SlotHistory", lambda *it: pasts.append(it) or past(*it))
    assert dict(ana.as_of().stats().facts) == {"contested": 10, "supported": 60}
    assert ana.as_of().gaps("stale").counts["stale"] == 0
    oldest = ana.as_of().gaps("conflict", limit=2).items
    assert [gap.conflict.subject for gap in oldest] == ["T0", "T1"]
    assert loaded == {f"t{n}" for n in range(10)}
    assert len(pasts) == 3


def test_conflicts_are_counted_and_ranked_as_they_are_listed(mixed):
    for view in (mixed.as_of(), mixed.as_of(valid_at="2005-01-01")):
        listed, stats = view.conflicts(), view.stats()
        counts = Counter(conflict.status for conflict in listed)
        assert (stats.open_conflicts, stats.decided_conflicts) == (
            counts["contested"],
            counts["decided"],
        )
        contested = [conflict for conflict in listed if conflict.status == "contested"]
        contested.sort(key=lambda conflict: conflict.opened_position)
        for limit in (3, 500):
            found = view.gaps("conflict", limit=limit)
            assert [gap.conflict for gap in found.items] == contested[:limit]
            assert found.truncated == (limit == 3)


def test_a_survey_loads_only_the_slots_that_it_shows(ledger, monkeypatch):
    ledger.define("ceo")
    facts = [("ceo", "Ana"), ("ceo", "Tor"), ("staff", 5)]
    rows = [{"subject": f"S{n}", "predicate": p, "value": v} for n in range(100) for p, v in facts]
    for row in rows[2::3]:
        row |= {"seen_at": "2001-01-01"}
    ledger.claim_many(rows, source="register")
    loaded, real = [], reader.read_slots
    monkeypatch.setattr(reader, "read_slots", lambda *it: loaded.extend(it[1]) or real(*it))
    view = ledger.as_of()
    assert view.stats().open_conflicts == 100
    counts = view.gaps(limit=2, min_trust=0).counts
    assert (counts["conflict"], counts["stale"], counts["undefined"]) == (100, 100, 1)
    assert len(loaded) == 9


def test_a_subject_counts_though_the_name_that_it_is_filed_under_has_no_such_claim(memory):
    memory.claim("Ana", "staff", 5, source="register")
    for subject in ("Ben", "Cy"):
        memory.claim(subject, "branches", 2, source="register")
    memory.link("Ana", "Ben", reason="renamed")
    [gap] = memory.as_of().gaps("undefined").items
    assert gap.reason.startswith("used for 2 subjects")
