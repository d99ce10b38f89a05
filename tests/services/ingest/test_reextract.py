"""Reading the logged sources again."""

import pytest

from claimledger import InputError, NotFoundError
from claimledger.services.ingest.workers import BatchExtraction
from support.packs import GRANT, LENDING, Ratings, held, pack

GRANTED = {("Kelpworks Ltd", "$900")}
NARROWER = [
    ("be granted a limit", "be granted a firm limit"),
    ("was granted a limit", "was granted a firm limit"),
]
# The same words then give the same fact with another id: an end, where it had a start.
REDATED = [('"start"', '"end"'), ("from 2024-05", "to 2024-05")]


def counts(report):
    return report.added, report.retracted, report.withheld


def test_new_rules_append_and_retract_and_the_past_stays(ledger):
    ledger.ingest(f"{GRANT} Ana Roe lives in Leeds.", "note")
    ledger.ingest("Tor Aasen lives in Bath.", "other")
    views = [ledger.as_of()]
    ledger.adopt_rules(pack())
    report = ledger.reextract()
    assert (report.sources, report.changed, counts(report)) == (2, ("note",), (1, 0, 0))
    views.append(ledger.as_of())
    shown = [(view.facts().to_dict(), view.digest()) for view in views]
    ledger.adopt_rules(pack(LENDING, *NARROWER))
    assert counts(ledger.reextract()) == (0, 1, 0)
    assert [held(view, "credit_limit") for view in (*views, ledger.as_of())] == [
        set(),
        GRANTED,
        set(),
    ]
    assert [(view.facts().to_dict(), view.digest()) for view in views] == shown
    assert ledger.reextract().position == ledger.position == ledger.reextract().position
    ledger.adopt_rules(pack())
    assert counts(ledger.reextract()) == (1, 0, 0)
    ledger.verify()


def test_it_gives_the_ledger_that_adopting_first_would_have(open_ledger):
    first, last = open_ledger(), open_ledger()
    first.adopt_rules(pack())
    for ledger in (first, last):
        ledger.ingest(f"{GRANT} Ana Roe lives in Leeds.", "note")
    last.adopt_rules(pack())
    assert first.as_of().digest() != last.as_of().digest()
    last.reextract()
    assert first.as_of().digest() == last.as_of().digest()
    assert first.position == first.reextract().position


def test_what_a_person_retracted_stays_out_however_it_is_read(memory):
    memory.adopt_rules(pack())
    [claim] = memory.ingest(GRANT, "note").claims
    # The reason is the one that the rules give, and must not pass for theirs.
    memory.retract(claim.id, reason="the rules in force no longer make this claim")
    memory.ingest(GRANT, "withdrawn")
    memory.retract(source="withdrawn", reason="forged")
    assert counts(memory.reextract()) == (0, 0, 1)
    memory.adopt_rules(pack(LENDING, *REDATED))
    assert memory.extract(GRANT, "note").items[0].claims[0].id != claim.id
    assert counts(memory.reextract()) == (0, 0, 1)


def test_what_a_person_retracted_stays_out_under_a_fuller_name(memory):
    class Rater:
        name, version, subjects = "rater", "1", ("Norvane",)

        def extract(self, document):
            said = {"predicate": "rating", "value": "BBB", "span": (0, len(document.text))}
            return [{"subject": subject, **said} for subject in self.subjects]

    rater = Rater()
    write = memory.ingest(
        "Norvane Foods Ltd and Wexo Inc are rated BBB", "note", extractors=[rater]
    )
    memory.retract(write.claims[0].id, reason="a misprint")
    rater.version, rater.subjects = "2", ("Norvane Foods Ltd", "Wexo Inc")
    assert counts(memory.reextract(extractors=[rater])) == (1, 0, 1)
    assert held(memory.as_of(), "rating") == {("Wexo Inc", "BBB")}


def test_the_claims_of_calls_tables_and_absent_extractors_are_left(memory, tmp_path):
    memory.ingest("Norvane Ltd is rated BBB. It pays in krone.", "note", extractors=[Ratings()])
    memory.claim("Norvane Ltd", "currency", "krone", source="note", quote="It pays in krone")
    memory.claim("Norvane Ltd", "ceo", "Dana Royle", source="registry")
    table = tmp_path / "notes.csv"
    table.write_text("subject,predicate,value\nK,remark,Fine. Ana Roe lives in Leeds.\n")
    memory.import_table(table)
    position = memory.position
    report = memory.reextract()
    assert (report.sources, counts(report), memory.position) == (1, (0, 0, 0), position)
    with pytest.raises(NotFoundError, match=r"notes\.csv"):
        memory.reextract("notes.csv")


def test_a_dry_run_only_counts_and_names_choose_sources(memory):
    for name in ("a", "b"):
        memory.ingest(GRANT, name)
    position = memory.adopt_rules(pack()).position
    assert (memory.reextract(dry_run=True).changed, memory.position) == (("a", "b"), position)
    assert memory.reextract("b").changed == ("b",)
    assert memory.reextract().changed == ("a",)


def test_a_source_erased_during_the_run_is_not_brought_back(memory, monkeypatch):
    memory.ingest(GRANT, "note")
    memory.adopt_rules(pack())
    gather = BatchExtraction.gather

    def gather_and_erase(extraction):
        gather(extraction)
        memory.erase(source="note", reason="asked")

    monkeypatch.setattr(BatchExtraction, "gather", gather_and_erase)
    assert memory.reextract().sources == 0
    assert not memory.as_of().log(kind="claim")
    memory.verify()


def test_an_importing_ledger_dates_its_rules(open_ledger):
    ledger = open_ledger(importing=True)
    ledger.ingest(GRANT, "note", recorded_at="2025-01-10")
    ledger.adopt_rules(pack(), recorded_at="2025-02-10")
    with pytest.raises(InputError, match="recorded_at"):
        ledger.reextract()
    ledger.reextract(recorded_at="2025-03-10")
    february = ledger.as_of("2025-02-28")
    assert (february.rules().imported, held(february, "credit_limit")) == (True, set())
    assert held(ledger.as_of("2025-03-10"), "credit_limit") == GRANTED
