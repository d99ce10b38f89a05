"""Write a ledger with all that format 2 added, in every form it can take. Its texts are made up."""

import gzip
import json
import sys
import tempfile
from pathlib import Path

from write_indexed import ZONE, case, chatter, dump, reads

import claimledger

LEAVE = "Full-time staff are entitled to {} days of paid annual leave each year."
MINUTES = "The board met in Leeds. Ysbrand Okoro asked about the pier. The budget was agreed."


def papers(ledger, scratch):
    ledger.retain("files", at_least=1, covers=["table"])
    for name, days in [("handbook.md", 25), ("faq.md", 28), ("handbook.md", 26)]:
        ledger.within("policies").ingest(LEAVE.format(days), name, time=f"2025-01-{days}")
    ledger.ingest(MINUTES, "minutes", time="2025-02-01", about="Tarn Ltd", tags={"desk": "kyc"})
    (letter := Path(scratch, "letter.txt")).write_text("Wexo Inc is based in Austin.\n")
    ledger.ingest_path(letter, keep_original=True)
    ledger.define("balance", sampled=True)
    for day, balance in enumerate(["$10", "$12"], 1):
        ledger.claim("Tarn Ltd", "balance", balance, source="bank", seen_at=f"2025-03-0{day}")
    [term] = ledger.claim("Lease 7", "term", "18 months", source="lease").claims
    ledger.correct(term.id, value="24 months", reason="misread")


def rulings(ledger):
    ledger.define("rating", four_eyes=True)
    for rating in ("AA", "B"):
        ledger.claim("Wexo Inc", "rating", rating, source=f"agency {rating}")
    [item] = ledger.as_of().queue(subject="Wexo Inc", kind="conflict")
    ledger.note(item.id, "Asked the agency.", assign="clerk")
    ruling = ledger.decide(item.conflict, "AA", reason="the later letter").position
    ledger.acting_as("second clerk").approve(ruling, reason="checked")


def customer(ledger, name, scope):
    """What a customer's agent was shown, which a later dismissal then undermines."""
    own = ledger.within(scope, also=["policies"])
    for text, time in [
        ("I live at 27 Kiln Road, Reading RG4 8UE. I have a dog.", "2025-01-15"),
        ("landlord sold up, im on my sisters sofa", "2025-06-15"),
    ]:
        own.remember([{"role": "user", "content": text}], user=name, thread="chat", time=time)
    shown = [own.get(name, "address"), own.context("How much leave do staff get?", user=name)]
    own.record("sent a letter", receipts=[shown[0].receipt], reference=scope)
    own.dismiss(shown[0].unread[0], reason="She is back.")
    return shown


def later_reads(ledger):
    view = ledger.as_of(receipts=True, reference="case-2")
    policies = ledger.within("policies").as_of(receipts=True)
    return [
        view.get("Tarn Ltd", "balance"),
        view.search("What did the board agree?"),
        view.impact(),
        view.queue(),
        view.rulings(),
        policies.discrepancies(),
        policies.compare("handbook.md"),
    ]


def write(folder, scratch):
    path, export = folder / "ledger.db", Path(scratch, "export.jsonl")
    old_key, key = Path(scratch, "old.key"), Path(scratch, "key")
    claimledger.keygen(old_key, "example.org/tests")
    with claimledger.open(path, actor="clerk", zone=ZONE, importing=True) as ledger:
        chatter(ledger, 150)
        ledger.seal()
        case(ledger, scratch)
        papers(ledger, scratch)
        rulings(ledger)
        results = customer(ledger, "Una Tell", "user/una")
        customer(ledger, "Gil Voss", "user/gil")
        ledger.search("Who asked about the pier?")
        ledger.erase(scope="user/gil", reason="his request")
        ledger.erase(entity="Ysbrand Okoro", redact=True, reason="his request")
        claimledger.add_token(path, "agent", role="writer", scopes=["user/*"], actor="clerk")
        results = reads(ledger) + results + later_reads(ledger)
        ledger.record("wrote to her", receipts=[results[0].receipt], reference="case-1")
        public_key = claimledger.keygen(key, "example.org/tests")
        ledger.rotate_key(key, old_key=old_key, checkpoint=ledger.checkpoint(old_key))
        expected = {
            "key": public_key,
            "checkpoint": ledger.checkpoint(key),
            "root": ledger.verify().root,
            "digest": ledger.as_of().digest(),
            "results": [result.to_dict() for result in results],
        }
        ledger.bundle(results[0].receipt, folder / "bundle.json", key=key)
        ledger.bundle(reference="case-2", path=folder / "quotes.json", key=key, quotes_only=True)
        ledger.export(export)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")
    (folder / "export.jsonl.gz").write_bytes(gzip.compress(export.read_bytes(), mtime=0))
    dump(export, folder / "postgres.sql.gz")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        write(Path(sys.argv[1]), temporary)
