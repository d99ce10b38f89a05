"""What erasing one person costs a file of company filings, with and without `redact`.

    python benchmarks/redaction.py FOLDER

FOLDER has `manifest.csv` (file, time) and `docs/`. Each person who has a job title is erased from a
fresh copy of the ledger. Their own claims have their surname in the subject or the value.
"""

import csv
import sys
from collections import Counter
from pathlib import Path
from shutil import copy
from tempfile import TemporaryDirectory

import claimledger
from claimledger.ledger.log.passages import GAP


def usable(view: claimledger.View) -> set[tuple[str, str]]:
    """The subjects and predicates that are supported, with no doubt from an erasure."""
    facts = view.facts()
    return {
        (it.subject, it.predicate) for it in facts if it.status == "supported" and not it.erased
    }


def main(folder: Path, scratch: Path) -> None:
    with claimledger.open(scratch / "all.db") as ledger, (folder / "manifest.csv").open() as rows:
        for row in csv.DictReader(rows):
            ledger.ingest_path(folder / "docs" / row["file"], time=row["time"])
        view = ledger.as_of()
        claims = [entry.body for entry in view.log(limit=None, kind="claim")]
        before, stats = usable(view), view.stats()
    people = sorted({it["subject"] for it in claims if it["predicate"] == "job_title"})
    people = [name for name in people if " " in name]
    print(f"{stats.sources} sources, {stats.claims} claims, {len(people)} people")
    for redact in (False, True):
        total: Counter[str] = Counter()
        for name in people:
            surname = name.partition(",")[0].split()[-1]
            with claimledger.open(copy(scratch / "all.db", scratch / "one.db")) as ledger:
                erased = ledger.erase(entity=name, redact=redact, reason="a request")
                own = [it for it in erased.claims if surname in f"{it.subject} {it.value}"]
                theirs = {(it.subject, it.predicate) for it in own}
                view = ledger.as_of()
                texts = [it.body.get("text", "") for it in view.log(limit=None, kind="source")]
                total["sources"] += len(erased.sources)
                total["passages"] += len(erased.passages)
                total["own claims"] += len(own)
                total["other claims"] += len(erased.claims) - len(own)
                total["other facts lost or in doubt"] += len(before - usable(view) - theirs)
                left = [text for text in texts if GAP in text and surname in text]
                total["redacted texts that keep the surname"] += len(left)
        print(f"redact={redact}:", ", ".join(f"{count} {what}" for what, count in total.items()))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
