from claimledger import Entity
from support.claims import answered

ANA, OTHER_ANA = Entity("Ana Roe", "C-1"), Entity("Ana Roe", id="C-2")


def test_spellings_of_one_name_are_one_entity_and_are_kept_as_written(ledger):
    ledger.claim("Kelpworks Ltd", "parent_organization", "Norvane", source="a", valid_from="2020")
    ledger.claim(
        "KELPWORKS Limited", "parent_organization", "NORVANE", source="b", valid_from="2021"
    )
    answer = ledger.get("kelpworks ltd.", "parent_organization")
    assert answered(answer) == ("supported", ["Norvane"])
    assert [claim.subject for claim in answer.values[0].claims] == [
        "Kelpworks Ltd",
        "KELPWORKS Limited",
    ]


def test_codes_that_differ_by_a_digit_are_two_entities(ledger):
    ledger.claim("HX-7731", "headquarters", "Oslo", source="a")
    assert ledger.get("HX-7732", "headquarters").status == "unknown"


def test_namesakes_with_different_ids_are_two_entities(ledger):
    ledger.claim(ANA, "residence", "Cork", source="a")
    ledger.claim(OTHER_ANA, "residence", "Oslo", source="a")
    by_name = ledger.get("Ana Roe", "residence")
    assert answered(by_name) == ("ambiguous", ["Cork", "Oslo"])
    assert by_name.candidates == (ANA, OTHER_ANA)
    assert ledger.get("Ana Roe", "employer").status == "ambiguous"
    assert answered(ledger.get(ANA, "residence")) == ("supported", ["Cork"])
    assert ledger.get(Entity("Ana Roe", "C-3"), "residence").status == "unknown"
    assert [fact.subject_id for fact in ledger.as_of().facts()] == ["C-1", "C-2"]
    assert not ledger.as_of().conflicts()


def test_mr_and_mrs_are_two_entities(ledger):
    ledger.claim("Mr Roe", "residence", "Cork", source="a")
    ledger.claim("Mrs Roe", "residence", "Oslo", source="a")
    candidates = ledger.get("Dr Roe", "residence").candidates
    assert [answered(ledger.get(each, "residence"))[1] for each in candidates] == [
        ["Oslo"],
        ["Cork"],
    ]


def test_a_bare_name_belongs_to_an_entity_only_while_it_fits_no_other(ledger):
    ledger.claim(ANA, "residence", "Cork", source="a")
    one_ana = ledger.claim("Ana Roe", "residence", "Oslo", source="b").position
    [namesake] = ledger.claim(OTHER_ANA, "employer", "Norvane", source="c").claims
    assert len(ledger.as_of(one_ana).conflicts()) == 1
    assert not ledger.as_of().conflicts()
    assert answered(ledger.get(ANA, "residence")) == ("supported", ["Cork"])
    ledger.retract(namesake.id, reason="no such customer")
    assert len(ledger.as_of().conflicts()) == 1
