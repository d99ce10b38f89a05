"""What the second format changes, and what it leaves alone in a ledger begun in the first."""

import pytest

import claimledger
from claimledger import Entity, VerificationError
from claimledger.model.formats import FIRST, SECOND
from claimledger.model.names import former_spelling, key_and_sex
from support.stored import first_format


@pytest.mark.parametrize(
    ("name", "key", "sex"),
    [
        ("MS Orrin", "ms orrin", ""),
        ("DR Orrin Homes", "dr orrin homes", ""),
        ("The REV Group", "rev group", ""),
        ("D.R. Orrin", "dr orrin", ""),
        ("M. R. ORRIN", "mr orrin", ""),
        ("Mrs M.S. Orrin", "ms orrin", "f"),
        ("PROF MS Orrin", "ms orrin", ""),
        ("Ms Orrin", "orrin", "f"),
        ("MS. Orrin", "orrin", "f"),
        ("MR IVO ORRIN", "ivo orrin", "m"),
        ("Dr AB Orrin", "ab orrin", ""),
        ("Dr MS Marine Limited", "dr ms marine ltd", ""),
    ],
)
def test_initials_are_no_honorific(name, key, sex):
    assert key_and_sex(name, SECOND) == (key, sex)
    assert key_and_sex(former_spelling(name) or name, SECOND) == key_and_sex(name, FIRST)


def values(view, subject, predicate="city"):
    return sorted(side.value for side in view.get(subject, predicate).values)


def test_a_firm_with_initials_is_another_entity(ledger, tmp_path):
    (table := tmp_path / "firms.csv").write_text("name,city\nMS Orrin,Leeds\nOrrin,Ghent\n")
    ledger.define("city")
    ledger.define("insurer")
    ledger.import_table(table, key="name")
    for name in ("MS Orrin", "Orrin"):
        ledger.claim("Tarn", "insurer", name, source=name)
    view = ledger.as_of()
    assert (values(view, "MS Orrin"), values(view, "Orrin")) == (["Leeds"], ["Ghent"])
    assert [conflict.predicate for conflict in view.conflicts()] == ["insurer"]
    ledger.verify()


def seen(view):
    named = [values(view, name) for name in ("MS Orrin", "Orrin", "DR Wexo", "Wexo")]
    return named, view.get("Tarn", "insurer").status, len(view.conflicts())


def test_old_claims_stay_with_their_names_until_those_are_unlinked(ledger, tmp_path):
    with first_format():
        ledger.define("city")
        ledger.define("insurer")
        ledger.claim("MS Orrin", "city", "Leeds", source="a")
        ledger.claim("Orrin", "city", "Ghent", source="b")
        [wexo] = ledger.claim("DR Wexo", "city", "Cork", source="a", valid_from="2020").claims
        old = ledger.claim("Tarn", "insurer", "MS Orrin", source="a").position
    digest = ledger.as_of().digest()
    joined = [["Ghent", "Leeds"]] * 2 + [["Cork"]] * 2, "supported", 1
    assert seen(ledger.as_of()) == joined

    for name in ("MS Orrin", "Orrin"):
        ledger.claim("Tarn", "insurer", name, source=name)
    assert seen(ledger.as_of()) == joined

    ledger.unlink("MS Orrin", "Orrin", reason="two firms")
    ledger.unlink("DR Wexo", "Wexo", reason="two firms")
    assert seen(ledger.as_of()) == ([["Leeds"], ["Ghent"], ["Cork"], []], "contested", 1)
    cities = {(it.subject, it.values[0].value) for it in ledger.as_of().facts(predicate="city")}
    assert cities == {("MS Orrin", "Leeds"), ("Orrin", "Ghent"), ("DR Wexo", "Cork")}

    ledger.claim("DR Wexo", "city", "Oslo", source="c", valid_from="2020")
    assert len(ledger.as_of().conflicts()) == 2
    ledger.retract(wexo.id, reason="wrong")
    assert len(ledger.as_of().conflicts()) == 1
    assert (seen(ledger.as_of(old)), ledger.as_of(old).digest()) == (joined, digest)
    root = ledger.verify().root
    ledger.export(tmp_path / "all.jsonl")
    assert claimledger.restore(tmp_path / "all.jsonl", tmp_path / "copy.db").root == root


def test_old_links_and_identifiers_still_hold(ledger):
    with first_format():
        ledger.claim("Orrin", "city", "Leeds", source="a")
        ledger.claim("Tarn", "city", "York", source="a")
        ledger.link("MS Orrin", "Tarn", reason="renamed")
        for number, city in (("1", "Cork"), ("2", "Oslo")):
            ledger.claim(Entity("DR Wexo", number), "city", city, source="a")
    ledger.claim("Other", "city", "Ghent", source="a")
    view = ledger.as_of()
    assert values(view, "Tarn") == ["Leeds", "York"]
    assert [values(view, Entity("DR Wexo", number)) for number in "12"] == [["Cork"], ["Oslo"]]
    ledger.verify()


def test_a_name_that_only_old_claims_have_can_be_linked_and_walked_from(ledger):
    with first_format():
        ledger.claim("Tarn", "insurer", "MS Orrin", source="a")
    ledger.claim("Orrin Group", "city", "Leeds", source="a")
    assert [row.values["x"] for row in ledger.as_of().query('?x insurer "MS Orrin"').rows] == [
        "Tarn"
    ]
    ledger.link("MS Orrin", "Orrin Group", reason="renamed")
    assert values(ledger.as_of(), "MS Orrin") == ["Leeds"]


def test_erasure_takes_the_link_with_the_claim(ledger):
    with first_format():
        ledger.claim("MS Orrin", "city", "Leeds", source="a")
        ledger.claim("Orrin", "city", "Ghent", source="b")
    ledger.erase(source="a", reason="asked")
    assert values(ledger.as_of(), "MS Orrin") == []
    ledger.verify()


def test_a_tolerance_measures_times_from_the_first_new_entry(ledger):
    with first_format():
        ledger.define("departs", tolerance="5 min")
        for time in ("14:30", "14:33"):
            old = ledger.claim("Flight 9", "departs", time, source=time).position
    ledger.claim("Other", "city", "Ghent", source="a")
    assert [len(ledger.as_of(at).conflicts()) for at in (old, None)] == [1, 0]
    ledger.verify()


def test_a_first_format_entry_cannot_have_what_the_second_added(ledger):
    with first_format():
        ledger.ingest("Nothing happened.", "note", about="Tarn")
    with pytest.raises(VerificationError, match="that format 1 lacks"):
        ledger.verify()
