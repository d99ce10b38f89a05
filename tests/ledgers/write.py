"""Write a small ledger with every kind of entry, and what it must always give."""

import json
import sys
import tempfile
from pathlib import Path

import claimledger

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
    results = [ledger.get("Ana Roe", "residence", reference="case-1"), ledger.search("Kelpworks")]
    ledger.record("wrote to her", receipts=[results[0].receipt])
    expected = {
        "key": claimledger.keygen(Path(scratch, "key"), "example.org/tests"),
        "checkpoint": ledger.checkpoint(Path(scratch, "key")),
        "root": ledger.verify().root,
        "digest": ledger.as_of().digest(),
        "results": [result.to_dict() for result in results],
    }
(folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
