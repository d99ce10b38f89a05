"""A built-in name that is not reserved leaves a caller's own use of it as it was."""

import io
from itertools import permutations

import pytest

import claimledger
from claimledger.extract import rulebook
from claimledger.model.reserved import RESERVED_PREDICATES
from support.stored import LEDGERS, upgraded

FIRM = "Tarn Ltd"
OWN_PACK = """\
name = "mine"
[predicates.auditor]
subject = "org"
value = "number"
"""


def audited_by(ledger, firm):
    write = ledger.ingest(f"The auditor of {FIRM} is {firm}.", firm, time="2024-05-01")
    assert [(claim.predicate, claim.value) for claim in write.claims] == [("auditor", firm)]


def sides(ledger):
    return [sorted(side.value for side in each.values) for each in ledger.as_of().conflicts()]


def values(ledger, **when):
    answer = ledger.as_of(**when).get(FIRM, "auditor")
    return {(side.value, side.claims[0].value_type) for side in answer.values}


def own_claims(ledger):
    ledger.claim(FIRM, "auditor", "Orrin LLP", source="crm", valid_from="2019-01-01")
    ledger.claim(FIRM, "auditor", 17, source="erp", valid_from="2025-01-01")


def test_no_later_name_gives_a_callers_claims_a_type_a_rival_or_a_definition(ledger):
    later = sorted(rulebook().predicates.keys() - RESERVED_PREDICATES)
    rows = [{"predicate": name, "value": value} for name in later for value in ("soon", 3)]
    write = ledger.claim_many([{"subject": FIRM, **row} for row in rows], source="crm")
    assert {(it.value, it.value_type) for it in write.claims} == {
        ("soon", "entity"),
        ("3", "number"),
    }
    assert sides(ledger) == []
    defined = {entry.body["defines"] for entry in ledger.as_of().log(kind="definition")}
    assert "predicate" not in defined


def test_documents_conflict_with_each_other(ledger):
    audited_by(ledger, "Roe LLP")
    audited_by(ledger, "Lind LLP")
    assert sides(ledger) == [["Lind LLP", "Roe LLP"]]


def test_what_documents_say_gives_way_to_the_caller_in_any_order():
    steps = [
        own_claims,
        lambda it: audited_by(it, "Roe LLP"),
        lambda it: audited_by(it, "Lind LLP"),
    ]
    digests = set()
    for order in permutations(steps):
        with claimledger.open(":memory:") as ledger:
            for step in order:
                step(ledger)
            assert sides(ledger) == []
            assert values(ledger) == {("Orrin LLP", "entity"), ("17", "number")}
            aside = ledger.get(FIRM, "auditor").unconfirmed
            assert sorted(claim.value for claim in aside) == ["Lind LLP", "Roe LLP"]
            digests.add(ledger.as_of(ledger.verify().position).digest())
    assert len(digests) == 1


def test_an_extracted_value_comes_back_when_the_callers_is_retracted(ledger):
    audited_by(ledger, "Roe LLP")
    [own] = ledger.claim(FIRM, "auditor", "Orrin LLP", source="crm").claims
    assert ledger.require(FIRM, "auditor") == "Orrin LLP"
    ledger.retract(own.id, reason="another firm's")
    assert ledger.require(FIRM, "auditor") == "Roe LLP"
    ledger.verify()


def test_a_large_slot_takes_a_callers_claim(ledger):
    for year in range(1940, 2010):
        ledger.ingest(f"The auditor of {FIRM} is Roe LLP.", str(year), time=f"{year}-05-01")
    ledger.claim(FIRM, "auditor", "Orrin LLP", source="crm", valid_from="2015-01-01")
    ledger.verify()


def test_what_a_customer_says_gives_way_to_a_record_but_is_not_hidden(ledger):
    ledger.claim("Ana Roe", "plan", "Gold", source="crm", seen_at="2025-01-10")
    ledger.remember("I'm on the Bronze tier.", user="Ana Roe", time="2025-06-10")
    assert ledger.require("Ana Roe", "plan") == "Gold"
    assert len(ledger.get("Ana Roe", "plan").unread) == 1
    ledger.define("plan", cardinality="many", with_extracted=True)
    assert len(ledger.get("Ana Roe", "plan").values) == 2


def test_extracted_values_stand_beside_a_proposal_where_there_are_many(ledger):
    text = "I'm allergic to nuts. Latex gives me a rash."
    ledger.ingest(text, "chat", speaker="Ana Roe")
    ledger.propose("Ana Roe", "allergy", "Latex", source="chat", quote="Latex gives me a rash")
    assert {side.value for side in ledger.get("Ana Roe", "allergy").values} == {"nuts", "Latex"}


def test_an_attribute_gives_way_until_its_name_is_defined(ledger):
    ledger.claim("Ana Roe", "credit_limit", "£500", source="crm")
    ledger.ingest("Ana Roe's credit limit is £900.", "note")
    assert ledger.require("Ana Roe", "credit_limit") == "£500"
    [gap] = ledger.as_of().gaps("undefined").items
    assert gap.predicate == "credit_limit"
    ledger.define("credit_limit")
    assert sides(ledger) == [["£500", "£900"]]


def test_no_attribute_is_read_under_a_packs_predicate(ledger):
    pack = 'name = "mine"\n[predicates.credit_limit]\nsubject = "person"\nvalue = "money"\n'
    ledger.adopt_rules(io.StringIO(pack))
    assert ledger.ingest("Ana Roe's credit limit is £900.", "note").claims == ()


def test_a_packs_own_rules_still_contest_a_callers_claim(ledger):
    pack = OWN_PACK.replace('"number"', '"org"') + 'cardinality = "one"\nnouns = ["auditor"]\n'
    ledger.adopt_rules(io.StringIO(pack))
    audited_by(ledger, "Roe LLP")
    ledger.claim(FIRM, "auditor", "Orrin LLP", source="crm")
    assert sides(ledger) == [["Orrin LLP", "Roe LLP"]]


def test_a_callers_values_do_not_succeed_each_other(ledger):
    ledger.ingest("The auditor of Wexo Inc is Roe LLP.", "report")
    own_claims(ledger)
    assert values(ledger) == {("Orrin LLP", "entity"), ("17", "number")}
    assert [len(fact.values) for fact in ledger.as_of().facts(FIRM)] == [2]


def test_a_caller_can_end_an_extracted_value(ledger):
    audited_by(ledger, "Roe LLP")
    ledger.claim(FIRM, "auditor", "Roe LLP", source="crm", valid_to="2025-01-01")
    assert (values(ledger, valid_at="2025-02-01"), sides(ledger)) == (set(), [])


@pytest.mark.parametrize("defines_first", [True, False])
def test_extracted_values_of_another_type_are_set_aside(ledger, defines_first):
    if defines_first:
        ledger.define("auditor", value_type="number")
    audited_by(ledger, "Roe LLP")
    ledger.define("auditor", value_type="number")
    assert values(ledger) == set()
    ledger.claim(FIRM, "auditor", "17", source="erp")
    assert (values(ledger), sides(ledger)) == ({("17", "number")}, [])
    audited_by(ledger, "Lind LLP")
    ledger.claim(FIRM, "auditor", "18", source="crm")
    assert sides(ledger) == [["17", "18"]]
    assert ledger.reextract().changed == ()
    ledger.verify()


def test_a_definition_weighs_extracted_claims_against_the_callers_if_asked(ledger):
    audited_by(ledger, "Roe LLP")
    ledger.claim(FIRM, "auditor", "Orrin LLP", source="crm")
    assert sides(ledger) == []
    [gap] = ledger.as_of().gaps("undefined").items
    assert gap.command == "claimledger define auditor --cardinality one --with-extracted"
    assert not ledger.define("auditor").duplicate
    assert sides(ledger) == []
    ledger.define("auditor", with_extracted=True)
    assert sides(ledger) == [["Orrin LLP", "Roe LLP"]]


def test_a_keyed_snapshot_defines_its_column_after_an_ingest_too(ledger, tmp_path):
    ledger.ingest("The auditor of Wexo Inc is Roe LLP.", "report")
    (table := tmp_path / "firms.csv").write_text(f"firm,auditor\n{FIRM},Orrin LLP\n")
    ledger.import_table(table, key="firm", source="register", snapshot="2024-01-01")
    ledger.claim(FIRM, "auditor", "Lind LLP", source="crm")
    assert sides(ledger) == [["Lind LLP", "Orrin LLP"]]


def test_a_packs_definition_replaces_the_built_in_one_and_outlasts_the_pack(ledger):
    audited_by(ledger, "Roe LLP")
    ledger.adopt_rules(io.StringIO(OWN_PACK))
    assert ledger.reextract().retracted == 1
    ledger.drop_rules("mine")
    assert ledger.reextract().added == 1
    with pytest.raises(claimledger.InputError, match="is no number"):
        ledger.claim(FIRM, "auditor", "Orrin LLP", source="crm")


def test_in_a_released_ledger(tmp_path):
    with claimledger.open(upgraded(LEDGERS / "format-1", tmp_path)) as ledger:
        before = sides(ledger)
        audited_by(ledger, "Roe LLP")
        own_claims(ledger)
        assert sides(ledger) == before
        ledger.verify()
