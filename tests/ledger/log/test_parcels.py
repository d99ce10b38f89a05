"""A receipt's parts in a parcel: they come back the same, cannot be edited, and can be erased."""

import json
import re
from contextlib import suppress
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy.exc import DBAPIError

import claimledger
from claimledger import VerificationError
from claimledger.ledger.log.parcel_dictionary import DICTIONARY
from claimledger.ledger.tables.traces import ids_in
from support import verifier
from support.sql import is_postgres, prompt, stored_bytes, unguarded

NOISE = [sha256(bytes([n])).hexdigest()[:20] for n in range(210)]
PARCELS = "claimledger_parcels"
# Each has "heron", so that one search finds them all.
TEXTS = {
    "plain": "A heron stood in the weir.",
    "passages": "The heron left at dawn. It came back at noon. Nobody fed it.",
    "escapes": 'The "heron" \\ said\tnothing.\nThen 𝄞 é \u2028 it flew.',
    "controls": "A heron wrote \x011,0,5 and \x1f here. It was proud of that.",
    "imitation": 'A heron read "source":"plain","source_id":"x","start":0,"end":1,"quote":"A".',
    "long": " ".join(f"Gull {n} slept." for n in range(80)) + " The heron did not.",
}


@pytest.fixture
def birds(ledger):
    with ledger.transaction():
        for name, text in TEXTS.items():
            ledger.ingest(text, name, title="Birds" if name == "passages" else None)
    return ledger


def packed(db):
    with prompt(db) as sql:
        return verifier.packed(sql)


def test_the_dictionary_is_frozen_and_is_that_of_the_manual():
    assert verifier.DICTIONARY.encode() == DICTIONARY
    assert sha256(DICTIONARY).hexdigest()[:16] == "561b390592aea7b7"


def test_each_result_comes_back_the_same_here_to_a_stranger_and_from_an_export(db, birds, tmp_path):
    birds.set_procedure("greet", "Say hello. Then ask about the heron.")
    view = birds.as_of(receipts=True)
    results = [
        view.search("heron", budget=9000),
        view.procedure("greet"),
        view.get("\x012,0,1\n", "fee"),
    ]
    results.append(view.search(" ".join(NOISE)))
    assert {item.citation.source for item in results[0].items} >= TEXTS.keys()
    birds.export(tmp_path / "log.jsonl")
    claimledger.restore(tmp_path / "log.jsonl", tmp_path / "copy.db")
    with claimledger.open(tmp_path / "copy.db") as copy:
        for replay, result in (
            (each.replay(it.receipt), it) for each in (birds, copy) for it in results
        ):
            assert replay.matches
            assert json.dumps(replay.result) == json.dumps(result.to_dict())
    with prompt(db) as sql:
        assert verifier.root(sql) == birds.verify().root
        assert sql(f"SELECT 1 FROM {PARCELS} WHERE slice > 1")
        assert not sql("SELECT 1 FROM claimledger_parts WHERE number >= :n", n=results[0].receipt)


def test_a_receipt_does_not_copy_what_it_quotes(db, ledger):
    turns = [
        f"Heron {' '.join(NOISE[n : n + 12])}. Gull {NOISE[n + 12]}." for n in range(0, 200, 13)
    ]
    ledger.remember(turns, user="Ana Roe", thread="birds")
    context = ledger.context("heron", budget=9000)
    assert len(json.dumps(context.to_dict())) > 10_000
    assert len(packed(db)[context.receipt]) < 900


def test_the_database_refuses_to_change_a_parcel(db, ledger):
    ledger.get("K", "fee")
    changes = [f"UPDATE {PARCELS} SET data = substr(data, 2)", f"DELETE FROM {PARCELS}"]
    last = "TRUNCATE {}" if is_postgres(db) else "REPLACE INTO {0} SELECT * FROM {0}"
    with prompt(db) as sql:
        for statement in (*changes, last.format(PARCELS)):
            with pytest.raises(DBAPIError, match="append-only"):
                sql(statement)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_verify_names_a_receipt_whose_parcel_was_edited(db, ledger, tmp_path):
    public = claimledger.keygen(tmp_path / "key", "bank")
    ledger.ingest(TEXTS["plain"], "plain")
    since = {"since": ledger.checkpoint(tmp_path / "key"), "key": public}
    number = ledger.search("heron").receipt
    data = packed(db)[number]
    flipped = [data[:n] + bytes([data[n] ^ 128]) + data[n + 1 :] for n in (0, 40, len(data) - 5)]
    with unguarded(db) as sql:
        for edited in (*flipped, data + b"\0", data[:-1], b""):
            sql(f"UPDATE {PARCELS} SET data = :data", data=edited)
            with pytest.raises(VerificationError) as failure:
                ledger.verify(**since)
            assert failure.value.entry == number
            # It would otherwise be unpacked, and the edit could never be undone.
            with pytest.raises(VerificationError, match=f"entry {number} has a parcel"):
                ledger.erase(source="plain", reason="asked")


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_parcel_that_outlives_an_erasure_is_caught(db, ledger):
    ledger.ingest(TEXTS["plain"], "plain")
    number = ledger.search("heron").receipt
    data = packed(db)[number]
    ledger.erase(source="plain", reason="asked")
    with prompt(db) as sql:
        sql(f"INSERT INTO {PARCELS} VALUES (1, :number, 1, :data)", number=number, data=data)
    with pytest.raises(VerificationError, match=f"entry {number} has a parcel"):
        ledger.verify()


def test_an_erasure_unpacks_just_the_receipts_that_it_bears_on(db, birds, tmp_path):
    found, other = birds.search("heron"), birds.search("gull")
    before = packed(db)
    birds.erase(source="plain", reason="asked")
    assert packed(db) == {other.receipt: before[other.receipt]}
    items = found.to_dict()["items"]
    left = [{"erased": True} if it["citation"]["source"] == "plain" else it for it in items]
    assert birds.replay(found.receipt).result["items"] == left != items
    seed = before[found.receipt][:16]
    assert is_postgres(db) or seed.lower() not in stored_bytes(db, tmp_path)
    birds.verify()


def test_a_receipt_that_a_class_keeps_outlasts_the_source_that_it_quotes(
    db, ledger, clock, tmp_path
):
    clock("2025-01-01T00:00:00Z")
    ledger.retain("audit", at_least=100, covers=["receipt"])
    ledger.retain("memo", at_most=10)
    ledger.ingest(TEXTS["plain"], "plain", retention="memo")
    found = ledger.search("heron")
    clock("2025-02-01T00:00:00Z")
    assert ledger.expire().sources == ("plain",)
    assert ledger.replay(found.receipt).result == found.to_dict()
    clock("2025-06-01T00:00:00Z")
    ledger.expire()
    assert b"weir" not in stored_bytes(db, tmp_path)
    ledger.verify()


def test_a_receipt_names_its_sources_as_they_stand_whatever_was_kept(ledger, open_ledger):
    def shown(reader):
        found = reader.search("heron")
        assert ledger.replay(found.receipt).result == found.to_dict()
        [receipt] = ledger.as_of().log(limit=1)
        return list(receipt.body["sources"])

    def written(writer):
        writer.ingest(TEXTS["plain"], "plain")
        return [ledger.as_of().log(limit=1, kind="source")[0].number]

    other = open_ledger("default")
    with suppress(ZeroDivisionError), ledger.transaction():
        assert written(ledger) == shown(ledger)
        raise ZeroDivisionError
    ledger.claim("K", "fee", "$5m", source="bank")
    first, early = written(other), other.position
    assert shown(ledger) == first
    other.retract(source="plain", reason="wrong")
    assert written(other) == shown(ledger) != first
    assert shown(ledger.as_of(early, receipts=True)) == first
    other.erase(source="plain", reason="asked", scrub=False)
    assert written(other) == shown(ledger)
    ledger.verify()


def test_a_callers_own_fields_may_be_named_as_a_citations_are(memory):
    memory.claim("K", "fee", "$5m", source="bank", qualifiers={"source_id": "x", "text": "y"})
    answer = memory.get("K", "fee")
    assert memory.replay(answer.receipt).result == answer.to_dict()


def test_a_redacted_source_is_quoted_as_it_now_reads(memory):
    memory.ingest("The heron left. Ana Roe lives in Cork. The heron came back.", "note")
    before = memory.search("heron")
    memory.erase(entity="Ana Roe", redact=True, reason="asked")
    after = memory.search("heron")
    assert after.items
    assert memory.replay(after.receipt).result == after.to_dict()
    assert memory.replay(before.receipt).erased
    memory.verify()


@given(st.lists(st.sampled_from(["0a" * 16, "f" * 16, "g", "é", "_", " ", '"', "𝄞"])).map("".join))
def test_ids_are_the_words_of_32_hex_digits(text):
    assert ids_in(text) == re.findall(r"\b[0-9a-f]{32}\b", text)
