"""Write a small ledger with every kind of entry, and what it must always give."""

import json
import sys
import tempfile
from pathlib import Path

import claimledger
from support.embedder import SubjectEmbedder
from support.packs import LENDING, pack

folder = Path(sys.argv[1])
with (
    tempfile.TemporaryDirectory() as scratch,
    claimledger.open(folder / "ledger.db", actor="clerk", zone="Europe/London") as ledger,
):
    table = Path(scratch, "table.csv")
    table.write_text("Firm,Revenue\nKelpworks Ltd,$5m\n")
    ledger.retain("kyc", at_most=3650)
    ledger.ingest("I moved to Cork in July 2020.", "call", speaker="Ana Roe", retention="kyc")
    ledger.ingest("Lev Marsh lives in Riga.", "rumour", trust=10)
    ledger.import_table(table, key="Firm", source="index", snapshot="2025-06-30")
    ledger.claim("A. Roe", "residence", "Oslo", source="crm", seen_at="2024-05-01")
    ledger.link("A. Roe", "Ana Roe", reason="one passport")
    ledger.decide(ledger.as_of().conflicts()[0], "Cork", reason="her own word")
    ledger.release(ledger.hold(reason="audit").position, reason="done")
    ledger.erase(source="rumour", reason="libel")
    ledger.adopt_rules(pack(LENDING))
    ledger.ingest("Norvane Holdings owns 80% of Kelpworks Ltd.", "filing", time="2025-01-20")
    ledger.ingest("Ana Roe owns 75% of Norvane Holdings.", "register", time="2025-01-20")
    ledger.remember("I love my boat.", user=claimledger.Entity("Ida Lund", id="C-7"))
    ledger.prefer("Ana Roe", "seat", "aisle")
    ledger.record_episode("Refund a charge", "Done.", success=True)
    ledger.set_procedure("triage", "Be brief.")
    ledger.feedback("filing", True, comment="useful")
    ledger.embed(SubjectEmbedder())
    view = ledger.as_of(receipts=True, reference="case-1")
    results = [
        view.get("Ana Roe", "residence"),
        view.get("Kelpworks Ltd", "beneficial_owner", infer=True),
        view.search("Kelpworks"),
        view.search("trawler", embedder=SubjectEmbedder()),
        view.context("Who owns Kelpworks?", user="Ana Roe"),
        view.path("Kelpworks Ltd", "Ana Roe"),
        view.overview(),
    ]
    ledger.record("wrote to her", receipts=[results[0].receipt])
    expected = {
        "key": claimledger.keygen(Path(scratch, "key"), "example.org/tests"),
        "checkpoint": ledger.checkpoint(Path(scratch, "key")),
        "root": ledger.verify().root,
        "digest": ledger.as_of().digest(),
        "results": [result.to_dict() for result in results],
    }
(folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
