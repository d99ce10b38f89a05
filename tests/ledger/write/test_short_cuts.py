"""Each quick way gives what the slow and obvious way does."""

import pickle
import random
from contextlib import suppress
from datetime import UTC, date, timedelta

import pytest

import claimledger
from claimledger.algebra import holdings, timeline
from claimledger.ledger.db import prepared
from claimledger.ledger.log.bodies import decode_body, encode_body
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.verify import tables
from claimledger.ledger.write import last_readings, outcomes, partial_refresh, rectangles
from claimledger.model.claim_input import read_call
from claimledger.model.predicates import Predicate
from claimledger.model.sources import Source
from support.sql import prompt

VIEW = ("claimledger_rectangles", "claimledger_conflicts")


def a_time(choose, day):
    return str(date(1900, 1, 1) + timedelta(day))[: choose([10] * 5 + [7, 7, 4])]


def busy_slot(seed, size=70):
    """Mostly one value after another, with a little of all that could upset that."""
    chance = random.Random(seed)
    days = range(0, chance.choice([6000, 40_000]), chance.choice([1, 61]))
    values = [f"V{n}" for n in range(chance.choice([2, 5, 1000]))]
    values += ["Ms V1", "1984", "1984-03-02"] * (seed % 5 == 0)
    for number in range(size):
        day = chance.choice(days)
        row = {"value": chance.choice(values), "valid_from": a_time(chance.choice, day)}
        if seed % 2 and chance.random() < 0.25:
            row["valid_to"] = a_time(chance.choice, day + chance.choice([1, 40, 400, 2000]))
        if number > size - 6 and seed % 3 == 0:
            row |= chance.choice([{"negated": True}, {"valid_from": None}, {"subject": "Mr S"}])
        trust = chance.choice([50] * 12 + [20, 80]) if seed % 4 > 1 else 50
        yield {"subject": "S", "predicate": "p", "source": f"s{trust}", "trust": trust} | row


def agreeing_sources(seed, size=25):
    chance = random.Random(seed)
    for number in range(size):
        day = a_time(chance.choice, chance.randrange(2000))
        rare = [{"valid_to": day}, {"value": "W"}, {"negated": True}, {"modality": "hedged"}, {}]
        dates = [{"valid_from": day}, {"seen_at": f"{day}-06-15"[:10]}]
        row = chance.choice(rare if chance.random() < 0.1 else dates)
        trust = chance.choice([20, 50, 80])
        yield {"subject": "T", "value": "V", "source": f"t{number}{trust}", "trust": trust} | row


def view_of(path):
    with prompt(path) as sql:
        return [sorted(sql(f"SELECT * FROM {table}"), key=repr) for table in VIEW]


def without_short_cuts(monkeypatch):
    monkeypatch.setattr(rectangles, "read_portion", lambda *_: None)
    monkeypatch.setattr(rectangles, "read_tail", lambda *_: None)
    monkeypatch.setattr(rectangles, "read_sightings", lambda *_: None)
    monkeypatch.setattr(rectangles, "grow_afresh", lambda *_: None)
    monkeypatch.setattr(rectangles, "rectangles_of", lambda _: None)
    monkeypatch.setattr(timeline, "condensed", lambda given, by_claim: given)
    monkeypatch.setattr(holdings, "_one_after_another", lambda _: None)


def spy(monkeypatch, owner, name):
    """A list that gathers the function's results."""
    results, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: results.append(real(*given)) or results[-1])
    return results


@pytest.mark.parametrize("cardinality", ["one", "many"])
def test_refreshing_a_portion_of_a_slot_equals_refreshing_it_all(
    tmp_path, monkeypatch, cardinality
):
    seeds = range(10)
    monkeypatch.setattr(partial_refresh, "SMALL", 3)
    extended = spy(monkeypatch, rectangles, "_refresh_large")
    with claimledger.open(path := str(tmp_path / "a.db")) as ledger:
        for seed in seeds:
            ledger.define(f"p{seed}", cardinality=cardinality)
        with ledger.transaction():
            for seed in seeds:
                rows = [row | {"predicate": f"p{seed}"} for row in busy_slot(seed, 40)]
                for row in agreeing_sources(seed):
                    ledger.claim(**row, predicate=f"p{seed}")
                while rows:
                    some = [rows.pop(0) for _ in rows[: 1 + (len(rows) % 7 == 0)]]
                    if all((r.get("valid_to") or "9") > (r["valid_from"] or "") for r in some):
                        ledger.claim_many(some)
        assert sum(extended) > len(extended) / 2
        quick = view_of(path)
        without_short_cuts(monkeypatch)
        ledger.rebuild()
    assert quick == view_of(path)


def readings(seed, size=45):
    """Mostly daily readings by a few voices, some of which fall silent."""
    chance = random.Random(seed)
    values = [f"${n}" for n in range(chance.choice([2, 4, 1000]))]
    values += ["1984", "1984-03-02"] * (seed % 8 == 0)
    for number in range(size):
        day = date(2024, 1, 1) + timedelta(number - chance.choice([0] * 6 + [1, 3, 30]))
        before, after = (str(day + timedelta(days)) for days in (-9, chance.choice([1, 5])))
        rare = [
            {"valid_from": str(day)},
            {"valid_from": str(day)[:7]},
            {"valid_from": before, "seen_at": str(day)},
            {"seen_at": str(day), "valid_to": after},
            {"seen_at": str(day), "negated": True},
            {"seen_at": str(day), "subject": claimledger.Entity("S", "7")},
            *[{"valid_to": str(day)}, {}] * (seed % 6 == 0),
        ]
        usual = {"seen_at": f"{day}{chance.choice(['', '', 'T10:00'])}"}
        dates = chance.choice(rare) if seed % 3 != 1 and chance.random() < 0.2 else usual
        voice = chance.choice(
            ["bank", "bank", "app", "letter"][: 1 + seed % 4 - (number > 20)] or "b"
        )
        trust = chance.choice([50] * 9 + [20, 80])
        row = {"subject": "S", "value": chance.choice(values), "trust": trust}
        yield row | dates | {"source": f"{voice} 19{trust}"}


@pytest.mark.parametrize("changes", [{}, {"cardinality": "many"}, {"tolerance": "50%"}], ids=str)
def test_refreshing_the_last_readings_equals_refreshing_them_all(tmp_path, monkeypatch, changes):
    monkeypatch.setattr(partial_refresh, "SMALL", 3)
    tails = spy(monkeypatch, rectangles, "read_tail")
    with claimledger.open(path := str(tmp_path / "a.db")) as ledger:
        with ledger.transaction():
            for seed in range(8):
                ledger.define(f"p{seed}", sampled=True, **changes)
                for row in readings(seed):
                    ledger.claim(**row, predicate=f"p{seed}")
        assert sum(map(bool, tails)) > len(tails) / 2
        quick = view_of(path)
        without_short_cuts(monkeypatch)
        ledger.rebuild()
    assert quick == view_of(path)


def test_sweeping_from_a_sighting_on_equals_sweeping_all(tmp_path, monkeypatch):
    monkeypatch.setattr(partial_refresh, "SMALL", 3)
    tails = spy(monkeypatch, rectangles, "read_sightings")
    with claimledger.open(path := str(tmp_path / "a.db")) as ledger:
        with ledger.transaction():
            for seed in range(0, 12, 2):
                ledger.define(f"p{seed}", tolerance="50%")
                for number, row in enumerate(readings(seed, 14)):
                    ledger.claim(**row, predicate=f"p{seed}")
                    if number == 8 and (open_ := ledger.as_of().conflicts(predicate=f"p{seed}")):
                        with suppress(claimledger.InputError):  # if no side settles it
                            ledger.decide(open_[-1], "A", reason="seen")
        assert sum(map(bool, tails)) > len(tails) / 2
        quick = view_of(path)
        without_short_cuts(monkeypatch)
        ledger.rebuild()
    assert quick == view_of(path)


def test_one_more_reading_loads_only_the_last_few(ledger, monkeypatch):
    ledger.define("balance", sampled=True)
    days = [date(2024, 1, 1) + timedelta(n) for n in range(200)]
    rows = [{"value": n, "seen_at": day} for n, day in enumerate(days)]
    ledger.claim_many(rows, subject="S", predicate="balance", source="bank")
    ledger.claim("S", "balance", 3, source="letter", seen_at=days[3])
    tails = spy(monkeypatch, rectangles, "read_tail")
    ledger.claim("S", "balance", 200, source="bank", seen_at="2024-08-01")
    [[line]] = [tail.timelines for tail in tails]
    assert len(line.claims) < 8
    assert {it.value for it in ledger.as_of().get("S", "balance").values} == {"3", "200"}
    ledger.verify()


def test_readings_are_looked_for_again_after_a_rollback(tmp_path, monkeypatch):
    monkeypatch.setattr(partial_refresh, "SMALL", 1)
    path = str(tmp_path / "a.db")
    with claimledger.open(path, actor="a") as ledger, claimledger.open(path, actor="a") as other:
        ledger.define("p", sampled=True)

        def read(writer, *months):
            for month in months:
                writer.claim("S", "p", month, source="bank", seen_at=date(2024, month, 1))

        read(ledger, 1, 2)
        with suppress(KeyError), ledger.transaction():
            read(ledger, 3, 4)
            raise KeyError
        other.claim("S", "p", 9, source="bank", seen_at=date(2024, 9, 1), negated=True)
        read(other, 10)
        found = spy(monkeypatch, last_readings, "_recent")
        read(ledger, 8)
        assert len(found[0]) == 3
        ledger.verify()


def test_a_run_of_successions_has_the_rectangles_and_answers_that_the_rules_give(
    tmp_path, monkeypatch
):
    rows = [
        row | {"subject": f"S{seed}", "valid_to": None}
        for seed in range(300)
        for row in busy_slot(seed, 2 + seed % 7)
    ]
    shapes = spy(monkeypatch, rectangles, "rectangles_of")
    with claimledger.open(path := str(tmp_path / "a.db")) as ledger:
        ledger.define("p", cardinality="one")
        ledger.claim_many(rows)
        ledger.link("V2", "V3", reason="one and the same")
        ledger.claim_many(row | {"value": "V3", "valid_from": "2015"} for row in rows[::9])
        assert sum(map(bool, shapes)) > 50
        views = [ledger.as_of(valid_at=day) for day in ("1905-06-15", "2020-01-01")]
        quick = view_of(path), [view.facts() for view in views]
        without_short_cuts(monkeypatch)
        ledger.rebuild()
        assert quick == (view_of(path), [view.facts() for view in views])


def test_one_more_claim_in_a_large_slot_loads_only_its_neighbours(db, ledger, monkeypatch):
    ledger.define("one", cardinality="one")
    rows = [{"value": f"V{year}", "valid_from": f"{year}-01-01"} for year in range(1700, 2000)]
    loaded = spy(monkeypatch, rectangles, "read_portion")
    for predicate in ("one", "many"):
        ledger.claim_many(rows, subject="S", predicate=predicate, source="s")
        ledger.claim("S", predicate, "New", source="s", valid_from="1850-06-01")
    found = [[c.value.text for c in each.after.timelines[0].claims] for each in loaded]
    assert found == [["V1850", "New", "V1851"], ["New"]]
    ledger.claim_many(
        [row | {"value": "V"} for row in rows], subject="T", predicate="one", source="s"
    )
    ledger.claim("T", "one", "V", source="another", seen_at="2020-01-01")
    assert [c.citation.source for c in loaded[-1].after.timelines[0].claims] == ["s", "another"]
    ledger.verify()


def test_a_sound_ledger_is_verified_without_being_copied(ledger, monkeypatch):
    ledger.ingest("\n\n".join(f"Ana Roe saw tide {n}. " * 40 for n in range(80)), "long")
    ledger.define("id", unique=True)
    for subject, city in [("Ana", "Cork"), ("Ana", "Oslo"), ("Ana", "Riga"), ("Mr Tor", "Cork")]:
        ledger.claim(subject, "id", city, source=city, trust=60)
    ledger.claim_many(
        [{"value": "Ada"}, {"value": "Ben"}], subject="K", predicate="ceo", source="s"
    )
    ruling = ledger.decide(ledger.as_of().conflicts("K")[0], "Ada", reason="seen").ruling
    ledger.revoke(ruling, reason="too hasty")
    ledger.link("Ana", "K", reason="a spelling")
    ledger.retract(source="Oslo", reason="wrong")
    ledger.erase(source="Riga", reason="asked")
    ledger.get("Ana", "id", reference="case")
    copies = spy(monkeypatch, tables, "_copied")
    assert ledger.verify().position == ledger.position
    assert not copies


def test_a_large_write_reports_the_same_claims_packed_even_after_closing(open_ledger, monkeypatch):
    ledger = open_ledger()
    rows = [
        {"subject": f"S{n % 9}", "value": n % 20, "source": f"s{n % 2}", "confidence": 50 + n}
        for n in range(40)
    ]
    ledger.claim_many(rows[:3], predicate="p", trust=70)
    monkeypatch.setattr(outcomes, "_PAGE", 8)
    write = ledger.claim_many([*rows, rows[20]], predicate="p")
    monkeypatch.undo()
    plain = ledger.claim_many([*rows, rows[20]], predicate="p")
    ledger.close()
    assert isinstance(write.claims, outcomes.PackedClaims)
    assert (write.added, len(write.claims)) == (37, 41)
    assert write.claims == plain.claims == pickle.loads(pickle.dumps(write)).claims
    assert (write.claims[-1], write.claims[7:9]) == (plain.claims[20], plain.claims[7:9])
    assert write.to_dict()["claims"] == plain.to_dict()["claims"]
    assert hash(write.claims) == hash(plain.claims)


def test_a_repeat_is_found_though_its_first_has_been_stored_meanwhile(memory):
    rows = [{"subject": f"S{n % 2100}", "predicate": "p", "value": "V"} for n in range(4200)]
    write = memory.claim_many(rows, source="s")
    assert write.added == 2100
    assert write.claims[2100:] == write.claims[:2100]


def test_a_bulk_load_on_postgres_uses_copy_and_keeps_text_as_it_is(postgres_db, monkeypatch):
    import psycopg

    copied, real = set(), psycopg.Cursor.copy
    monkeypatch.setattr(
        psycopg.Cursor, "copy", lambda self, sql: copied.add(sql.split()[1]) or real(self, sql)
    )
    values = [f"a\tb\n\\N \\. %s ' {n} é😀" for n in range(prepared._COPY_VALUES // 10)]
    with claimledger.open(postgres_db) as ledger:
        rows = ({"subject": "\\N", "predicate": "p\t\\", "value": value} for value in values)
        ledger.claim_many(rows, source="s")
        assert {side.value for side in ledger.as_of().get("\\N", "p\t\\").values} == set(values)
        ledger.verify()
    assert copied == {f"claimledger_{name}" for name in ("entries", "claims", "rectangles")}


@pytest.mark.parametrize("details", [{}, {"value": "$5m", "modality": "hedged", "negated": True}])
def test_a_claim_has_one_id_and_one_body_however_it_has_travelled(details):
    row = {"subject": "S", "predicate": "p", "value": "V", "source": "s", "qualifiers": {"a": "b"}}
    draft = read_call(row | details, UTC, Predicate).draft
    copy = pickle.loads(pickle.dumps(draft))
    body, copied = (ClaimBody.of(each, 1, Source("s")) for each in (draft, copy))
    decoded = decode_body(encode_body(body), ClaimBody, 2)
    assert encode_body(body) == encode_body(copied) == encode_body(decoded)
    ids = {each.id_in("f0").hex() for each in (body, copied, decoded)}
    assert ids == {copy.id_in("f0")} == {draft.id_in("f0")}


class Updates:
    name, version = "updates", "1"

    def extract(self, document):
        row = {
            "subject": "S",
            "predicate": "p",
            "value": document.text,
            "valid_from": document.time,
        }
        yield row | {"span": (0, len(document.text)), "qualifiers": {"ends": "any"}}


def test_an_update_ends_values_in_a_large_slot_whenever_they_are_written(db, ledger, monkeypatch):
    monkeypatch.setattr(partial_refresh, "SMALL", 1)
    for value in ("Old", "Older"):
        ledger.claim("S", "p", value, source="s", seen_at="2020-01-01")
    ledger.ingest("New", "letter", time="2024-01-01", extractors=[Updates()])
    ledger.claim("S", "p", "Late", source="s", seen_at="2021-01-01")
    assert [it.value for it in ledger.as_of().get("S", "p").values] == ["New"]
    quick = view_of(db)
    without_short_cuts(monkeypatch)
    ledger.rebuild()
    assert quick == view_of(db)
