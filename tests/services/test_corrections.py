"""Correcting a claim, and rejecting the claims of one rule in one source."""

import pytest

from claimledger import InputError, NotFoundError, RestrictedError

NOTE = "Dana Royle is the CEO of Kelpworks Ltd. Kelpworks Ltd is headquartered in Leeds."


def extracted(ledger, predicate="ceo", text=NOTE, source="note"):
    claims = ledger.ingest(text, source=source, time="2025-03-01").claims
    return next(claim for claim in claims if claim.predicate == predicate)


def values(ledger, predicate="ceo", subject="Kelpworks Ltd"):
    return [side.value for side in ledger.get(subject, predicate).values]


def test_a_correction_keeps_its_words_and_outlives_reading_again(ledger, open_ledger):
    old = extracted(ledger)
    before = ledger.as_of(receipts=True).get("Kelpworks Ltd", "ceo")
    bo = open_ledger("default", actor="bo")
    write = bo.correct(old.id[:8], value="Dana Boyle", valid_from="2024", reason="a typo")
    [new] = write.claims
    assert (new.citation, new.seen_at, new.valid_from) == (old.citation, old.seen_at, "2024")
    assert (new.rule, new.actor, write.added) == ("correction", "bo", 1)
    assert "does not contain 'Dana Boyle'" in write.notes[0].text
    assert bo.correct(old.id, value="Dana Boyle", valid_from="2024", reason="again").duplicate

    report = ledger.reextract()
    assert (report.added, report.retracted, report.withheld) == (0, 0, 1)
    assert ledger.ingest(NOTE, source="note", time="2025-03-01").duplicate
    assert values(ledger) == ["Dana Boyle"]
    [change] = ledger.replay(before.receipt).changes
    assert (change.kind, change.claim.id, change.cause.id) == ("corrected", old.id, new.id)
    assert change.claim.retraction.reason == "a typo"
    ledger.verify()


def test_a_claim_can_move_to_another_subject_or_predicate(memory):
    old, start = extracted(memory), memory.as_of().position
    [new] = memory.correct(
        old.id, subject="Marsh plc", predicate="cfo", seen_at=None, reason="misread"
    ).claims
    assert (values(memory), values(memory, "cfo", "Marsh plc")) == ([], ["Dana Royle"])
    assert new.seen_at is None
    for subject in (None, "Kelpworks Ltd", "Marsh plc"):
        [change] = memory.as_of().diff(start, subject).changes
        assert (change.kind, change.claim.id, change.cause.id) == ("corrected", old.id, new.id)
        assert (change.claim.state, change.cause.state) == ("retracted", "current")
    for asked in (old, new):
        told = {each.claim.id for each in memory.as_of().why(asked.id).testimony}
        assert told == {old.id, new.id}
    [denial] = memory.correct(new.id, negated=True, modality="hedged", reason="no").claims
    assert (denial.negated, denial.modality, denial.subject) == (True, "hedged", "Marsh plc")


def test_a_correction_hides_no_rival_that_the_rules_read(memory):
    old = extracted(memory, "auditor", "The auditor of Kelpworks Ltd is Marsh Roe LLP.")
    extracted(memory, "auditor", "The auditor of Kelpworks Ltd is Tern Hale LLP.", "other")
    memory.correct(old.id, value="Marsh Rowe LLP", reason="a typo")
    assert sorted(values(memory, "auditor")) == ["Marsh Rowe LLP", "Tern Hale LLP"]


def test_a_corrected_cell_outlives_importing_its_table_again(memory, tmp_path):
    path = tmp_path / "fees.csv"
    path.write_text("name,fee\nKelpworks Ltd,$500\n")
    memory.import_table(path, key="name")
    [old] = memory.as_of().history("Kelpworks Ltd")
    [new] = memory.correct(old.id, value="$50", qualifiers={"by": "phone"}, reason="typo").claims
    assert (new.citation.row, new.citation.column, new.value_type) == (2, "fee", "money")
    for replace in (False, True):
        assert memory.import_table(path, key="name", replace=replace).added == 0
        assert values(memory, "fee") == ["$50"]
    assert not memory.correct(new.id, qualifiers={"by": None}, reason="no").claims[0].qualifiers


def test_a_correction_that_cannot_be_made_writes_nothing(memory):
    old = extracted(memory)
    [new] = memory.correct(old.id, value="Ivo Marsh", reason="misread").claims
    position = memory.as_of().position
    for claim, changes, error in (
        (old, {"value": "Ada"}, f"correct {new.id[:8]}, which replaced it"),
        (new, {}, "leaves claim .* as it is"),
        (new, {"quote": "Dana"}, "quote"),
        (new, {"value": None}, "value"),
        (new, {"valid_from": "2026"}, "seen_at"),
        (new, {"predicate": "revenue"}, "is no money"),
    ):
        with pytest.raises(InputError, match=error):
            memory.correct(claim.id, reason="wrong", **changes)
    with pytest.raises(RestrictedError):
        memory.within("desk").correct(new.id, value="Ada", reason="wrong")
    assert memory.as_of().position == position


def test_one_rules_claims_are_rejected_in_one_source(memory):
    old, other = extracted(memory), extracted(memory, source="other")
    with pytest.raises(NotFoundError, match=rf"its rules are: .*{old.rule} \(1\), headq"):
        memory.retract(source="note", rule="ceo", reason="misread")
    with pytest.raises(InputError, match="give that source"):
        memory.retract(old.id, rule=old.rule, reason="misread")
    write = memory.retract(source="note", rule=old.rule, reason="misread")
    assert [claim.id for claim in write.claims] == [old.id]
    assert memory.retract(source="note", rule=old.rule, reason="again").duplicate
    assert memory.reextract().added == 0
    assert [c.id for c in memory.get("Kelpworks Ltd", "ceo").values[0].claims] == [other.id]
    assert len(memory.get("Kelpworks Ltd", "headquarters").values[0].claims) == 2


def test_a_correction_stands_when_the_claim_that_it_replaced_is_erased(memory):
    [old] = memory.claim("Ana Roe", "fee", "$5", source="desk").claims
    [new] = memory.correct(old.id, subject="Bo Lind", reason="not Ana Roe's").claims
    memory.erase(entity="Ana Roe", reason="request")
    account = memory.as_of().why(new.id)
    assert [each.claim.id for each in account.testimony] == [new.id]
    assert "Ana Roe" not in str(memory.as_of().log().to_dict())
    memory.verify()


def test_a_new_version_says_what_it_undoes(memory, tmp_path):
    path = tmp_path / "firms.csv"

    def imported(*rows):
        path.write_text("\n".join(["subject,predicate,value", *rows]))
        return [note.text for note in memory.import_table(path, replace=True).notes]

    rows = ["K,ceo,Ann", "J,ceo,Bo", "L,ceo,Cy"]
    assert imported(*rows) == []
    ids = {it.subject: it.values[0].claims[0].id for it in memory.as_of().facts()}
    memory.correct(ids["K"], value="Anne", reason="a typo")
    memory.correct(ids["L"], value="Cyd", reason="a typo")
    memory.retract(ids["J"], reason="wrong")
    dropped, back = imported(*rows[:2], "L,ceo,Cyd")
    assert dropped.startswith("1 correction was dropped with the earlier version (K, ceo: Anne)")
    assert back.startswith("1 retracted claim is made again by this version (J, ceo: Bo)")
    assert imported(*rows[:2]) == []


def test_a_text_that_was_retracted_and_is_given_again_says_so_too(memory):
    text = "Tarn Ltd is headquartered in York."
    [claim] = memory.ingest(text, "note").claims
    memory.correct(claim.id, value="Hull", reason="misread")
    memory.retract(source="note", reason="by mistake")
    [note] = memory.ingest(text, "note").notes
    assert (note.place, "Tarn Ltd, headquarters: Hull" in note.text) == ("note", True)
    assert memory.ingest(text, "note").notes == ()
