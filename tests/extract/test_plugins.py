"""Users' own extractors."""

from types import SimpleNamespace

import pytest

from claimledger import Document, ExtractionError, InputError
from support.files import jsonl
from support.packs import Ratings, held

TEXT = "Norvane Ltd is rated BBB. It owes $500."
DEBT = {"subject": "Norvane Ltd", "predicate": "debt", "value": "USD 500", "span": (26, 39)}


def giving(*rows, name="mine", version="1"):
    return SimpleNamespace(name=name, version=version, extract=lambda document: rows)


def test_its_claims_are_cited_and_its_identity_is_logged(ledger):
    extractors = [Ratings(), giving(DEBT | {"rule": "owes", "valid_from": "2024"})]
    debt, rating = ledger.ingest(TEXT, "note", extractors=extractors).claims
    assert (debt.rule, debt.citation.quote) == ("mine:owes", "It owes $500.")
    assert (debt.value_type, debt.valid_from) == ("money", "2024")
    assert (rating.rule, rating.citation.quote) == ("ratings", "Norvane Ltd is rated BBB")
    logged = [dict(entry.body) for entry in ledger.as_of().log(kind="definition")]
    assert {"defines": "extractor", "name": "ratings", "version": "1"} in logged
    position = ledger.position
    assert ledger.ingest(TEXT, "note", extractors=[giving(name="late")]).position == position
    ledger.verify()


def test_it_is_given_the_source_and_no_more(memory):
    seen = []
    spy = SimpleNamespace(name="spy", version="1", extract=lambda it: seen.append(it) or [])
    memory.ingest(TEXT, "note", time="2025-04-02", speaker="Ana Roe", extractors=[spy])
    assert seen == [Document("note", TEXT, time="2025-04-02", speaker="Ana Roe")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"span": (26, 40)}, "not in the text's 39 characters"),
        ({"span": (-5, -1)}, "not in the text"),
        ({"span": None}, "span is None"),
        ({"span": (26.0, 39.0)}, "span is"),
        ({"span": (26, 37), "value": "$50"}, "cuts a word or number"),
        ({"span": (0, 25)}, "does not contain the value"),
        ({"value": "$5,000"}, "does not contain the value"),
        ({"quote": "It owes nothing."}, "not its quote"),
        ({"trust": 100}, "no field 'trust'"),
        ({"source": "registry"}, "no field 'source'"),
        ({"valid_from": "soon"}, "valid_from"),
        ({"predicate": "date_of_birth"}, "USD 500"),
    ],
)
def test_what_the_source_does_not_bear_out_refuses_it_whole(memory, change, cause):
    with pytest.raises(ExtractionError, match=f"claim 2 of extractor mine in 'note': .*{cause}"):
        memory.ingest(TEXT, "note", extractors=[giving(DEBT, DEBT | change)])
    assert memory.position == 0


def test_its_failure_on_one_source_stops_no_other(memory):
    class Fussy(Ratings):
        def extract(self, document):
            yield from super().extract(document)
            assert document.name != "bad"

    lines = jsonl({"id": "bad", "text": "Tain Ltd is rated C"}, {"id": "good", "text": TEXT})
    report = memory.ingest_bytes(lines.encode(), "notes.jsonl", extractors=[Fussy()])
    [refusal] = report.refused
    assert "extractor ratings failed on 'bad' (AssertionError" in refusal.reason
    assert held(memory.as_of(), "rating") == {("Norvane Ltd", "BBB")}


@pytest.mark.parametrize(
    "extractors",
    [
        Ratings(),
        [Ratings],
        [len],
        [giving(name="english")],
        [giving(name="ceo.is")],
        [giving(name="a:b")],
        [giving(version=1)],
        [giving(), giving()],
    ],
)
def test_what_is_no_list_of_extractors_is_refused(memory, extractors):
    with pytest.raises(InputError):
        memory.ingest(TEXT, "note", extractors=extractors)


def test_a_new_version_revises_only_its_own_claims(memory):
    memory.ingest(TEXT, "note", extractors=[Ratings(), giving(DEBT)])
    refused = memory.reextract(extractors=[giving(DEBT | {"span": (0, 3)}, version="2")])
    assert (len(refused.refused), refused.retracted) == (1, 0)
    before = memory.as_of()
    report = memory.reextract(extractors=[giving(DEBT | {"predicate": "owes"}, version="3")])
    assert (report.added, report.retracted) == (1, 1)
    assert {fact.predicate for fact in before.facts()} == {"rating", "debt"}
    assert {fact.predicate for fact in memory.as_of().facts()} == {"rating", "owes"}
    digest = memory.as_of().digest()
    memory.reextract(extractors=[giving(DEBT | {"predicate": "owes"}, version="4")])
    assert memory.as_of().digest() != digest
