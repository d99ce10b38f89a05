"""Write a ledger whose derived tables show which Python and which zone data made them.

It is for a release that took both from the machine: the README has the command.
"""

import json
import sys
from pathlib import Path

from write_indexed import ZONE, chatter

import claimledger

# A Han character and a Cyrillic modifier letter, both new in Unicode 15.
NAME = "Li \U00031350. \U0001e030"

folder = Path(sys.argv[1])
with claimledger.open(folder / "ledger.db", actor="clerk", zone=ZONE, importing=True) as ledger:
    ledger.ingest(f"A letter from {NAME} came today.", "letter", recorded_at="2021-01-01")
    chatter(ledger, 70)
    ledger.seal()
    ledger.claim(NAME, "residence", "Cork", source="crm")
    for town, day in [("Riga", "2023-05-01"), ("Oslo", "2023-07-01")]:
        ledger.claim("Ana Roe", "residence", town, source="crm", valid_from=day)
        ledger.claim("Ana Roe", "residence", "Bern", source=town, valid_from=day)
    view = ledger.as_of(receipts=True)
    results = [
        view.get("Ana Roe", "residence"),
        view.conflicts(),
        view.search("letter \U00031350"),
        view.search("What happened to the lease in July 2023?"),
    ]
    expected = {"root": ledger.verify().root, "results": [it.to_dict() for it in results]}
(folder / "expected.json").write_text(json.dumps(expected) + "\n")
