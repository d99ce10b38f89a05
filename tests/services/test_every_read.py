"""The promises that hold of every read, on a ledger that has every kind of entry."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest

import claimledger
from claimledger import InputError, NotFoundError, RefusedError, VersionError, View
from claimledger.facade.calls import VIEW_CALLS
from claimledger.services import reads
from support.embedder import SubjectEmbedder
from support.packs import LENDING, pack

NAME, EMBEDDER = "Zorvath Quillon", SubjectEmbedder()
READS = {
    "compare": lambda view: view.compare("terms"),
    "conflicts": lambda view: view.conflicts(infer=True),
    "context": lambda view: view.context("Who owns Norvane?", count_tokens=len),
    "diff": lambda view: view.diff(0),
    "digest": View.digest,
    "discrepancies": View.discrepancies,
    "duplicates": View.duplicates,
    "entities": View.entities,
    "examples": lambda view: view.examples("Refund"),
    "facts": lambda view: view.facts(infer=True),
    "gaps": View.gaps,
    "get": lambda view: view.get("Tain Ltd", "beneficial_owner", infer=True),
    "graph": View.graph,
    "history": lambda view: view.history("Norvane Holdings"),
    "holds": View.holds,
    "impact": View.impact,
    "log": View.log,
    "overview": View.overview,
    "path": lambda view: view.path("Tain Ltd", "Bristol"),
    "procedure": lambda view: view.procedure("triage"),
    "query": lambda view: view.query("?firm owned_by ?who"),
    "queue": View.queue,
    "receipts": View.receipts,
    "require": lambda view: view.require("Norvane Holdings", "owned_by"),
    "rules": View.rules,
    "rulings": View.rulings,
    "search": lambda view: view.search("Who owns Norvane?", embedder=EMBEDDER, half_life="1y"),
    "show": lambda view: view.show("Tain Ltd", infer=True),
    "sources": View.sources,
    "stats": View.stats,
    "why": lambda view: view.why("Tain Ltd", "ceo"),
}


@pytest.fixture
def bank(tmp_path):
    with claimledger.open(tmp_path / "bank.db", actor="tester", zone="Asia/Tokyo") as ledger:
        ledger.adopt_rules(pack(LENDING, ("Kelpworks Ltd", NAME)))
        ledger.ingest("Norvane Holdings owns 80% of Tain Ltd.", "filing", time="2025-01-20")
        ledger.ingest(f"{NAME} owns 75% of Norvane Holdings.", "register", time="2025-01-20")
        ledger.remember("I moved to Bristol in March 2025.", user=NAME)
        for days in (2, 5):
            terms = f"A transfer to {NAME} arrives within {days} working days of the instruction."
            ledger.ingest(terms, "terms", replaces=days == 5)
            ledger.ingest(terms, f"leaflet {days}", title="Transfers")
        ledger.remember("Bristol is behind me now, so please hold my post.", user=NAME)
        [passage] = ledger.as_of().get(NAME, "residence").unread
        ledger.dismiss(passage, reason=f"{NAME} is on holiday")
        ledger.prefer(NAME, "seat", "aisle")
        ledger.record_episode("Refund a charge", "Done.", success=True, feedback=f"{NAME} smiled")
        ledger.set_procedure("triage", f"Escalate to {NAME}.")
        for name in ("Dana Royle", "D. Royle", "Piet Smalberg"):
            ledger.claim("Tain Ltd", "ceo", name, source=name)
        ledger.note(ledger.as_of().conflicts()[0], f"ask {NAME}", assign=NAME)
        ledger.link("Dana Royle", "D. Royle", reason=f"says {NAME}")
        ledger.decide(ledger.as_of().conflicts()[0], "Dana Royle", reason=f"{NAME} phoned")
        ledger.retract(source="D. Royle", reason=f"{NAME} objected")
        [seat] = ledger.ingest("Tain Ltd is headquartered in Cork.", "letter").claims
        ledger.correct(seat.id, value="Bonn", reason=f"{NAME} saw the typo")
        ledger.claim("Tain Ltd", "headquarters", "Oslo", source="press")
        ledger.note(ledger.as_of().queue(kind="conflict")[0], f"ask {NAME}")
        ledger.hold(source="filing", reason=f"{NAME} sued")
        ledger.feedback("filing", True, comment=f"{NAME} agreed")
        ledger.embed(EMBEDDER)
        ledger.record(f"paid {NAME}", receipts=[ledger.search(NAME).receipt])
        yield ledger


def audit(ledger):
    view = ledger.as_of(receipts=True)
    return [read(view) for read in READS.values()]


def test_every_method_of_a_view_is_in_the_table_of_reads_and_is_tried_here():
    methods = {name for name in dir(View) if name[0] != "_" and callable(getattr(View, name))}
    assert methods == set(reads.READS) == set(READS)


def test_each_logs_its_own_name_and_version(bank):
    logged = [bank.replay(result.receipt).receipt for result in audit(bank)]
    assert [(it.operation, it.ranker) for it in logged] == [
        (name, reads.READS[name].version) for name in READS
    ]


@pytest.mark.parametrize("call", VIEW_CALLS.values(), ids=list(VIEW_CALLS))
def test_a_read_takes_an_entity_from_its_receipt_wherever_its_method_takes_one(call):
    taken = {name for name, it in call.arguments.items() if "Entity" in str(it.annotation)}
    assert call.read._entities == taken


@pytest.mark.parametrize("given", [{}, {"nme": "Tain Ltd"}])
def test_a_mapping_that_is_no_entity_is_refused(memory, given):
    with pytest.raises(InputError, match="subject is"):
        memory.as_of().get(given, "ceo")


def test_a_receipt_of_a_read_that_only_a_later_version_has_is_erased_whole(bank, monkeypatch):
    later = replace(reads.STATS, name="census")
    monkeypatch.setattr(reads, "STATS", later)
    receipt = bank.as_of(receipts=True).stats().receipt
    with pytest.raises(VersionError, match="census"):
        bank.replay(receipt)
    bank.release(bank.as_of().holds()[0].entry, reason="settled")
    assert "claims" in bank.as_of().stats().to_dict()
    bank.erase(source="register", reason="asked")
    assert "claims" not in bank.replay(receipt).result


def test_each_replays_after_later_writes_and_a_restore(bank, db, tmp_path):
    results = audit(bank)
    bank.ingest("Lev Marsh owns 20% of Tain Ltd. Norvane has a boat.", "later")
    bank.retract(source="register", reason="withdrawn")
    bank.link("Tain Ltd", "Norvane Holdings", reason="merged")
    bank.feedback("filing", False)
    bank.set_procedure("triage", "Be brief.")
    bank.drop_rules("lending")
    bank.embed(EMBEDDER)
    bank.export(tmp_path / "log.jsonl")
    claimledger.restore(tmp_path / "log.jsonl", db)
    with claimledger.open(db) as restored:
        replays = [restored.replay(result.receipt) for result in results]
    assert [replay.receipt.operation for replay in replays if not replay.matches] == []
    assert [json.dumps(replay.result) for replay in replays] == [
        json.dumps(result.to_dict()) for result in results
    ]


@pytest.mark.parametrize("quotes_only", [False, True])
def test_each_goes_in_a_bundle_that_verifies(bank, tmp_path, quotes_only):
    view = bank.as_of(reference="case")
    receipts = [read(view).receipt for read in READS.values()]
    public, path = claimledger.keygen(tmp_path / "key", "bank"), tmp_path / "case.json"
    bank.bundle(reference="case", path=path, key=tmp_path / "key", quotes_only=quotes_only)
    assert [it.id for it in claimledger.verify_bundle(path, public).receipts] == receipts


def test_none_keeps_an_erased_name(bank, tmp_path):
    past, results = bank.as_of(), audit(bank)
    [hold] = past.holds()
    bank.release(hold.entry, reason="settled")
    bank.erase(entity=NAME, reason="asked")
    shown = [bank.replay(result.receipt).to_dict() for result in results]
    for read in READS.values():
        with suppress(NotFoundError, RefusedError):
            shown.append(read(past).to_dict())
    assert len(shown) == 2 * len(READS) - 3  # path, require and compare rested on the name
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("bank.db*"))
    assert b"quillon" not in (json.dumps(shown).encode() + stored).lower()
    bank.verify()
