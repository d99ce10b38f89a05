"""Time the overview of the 2WikiMultiHopQA passages, and list its communities.

    python benchmarks/graph_overview.py DATA DB

DB is a SQLite file. It is filled from DATA/2wiki if it is empty, and kept.
"""

import argparse
import time
from pathlib import Path

import claimledger


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("db")
    arguments = parser.parse_args()
    with claimledger.open(arguments.db, actor="benchmark") as ledger:
        if not ledger.position:
            ledger.ingest_path(arguments.data / "2wiki" / "wiki.docs.jsonl")
        view = ledger.as_of()
        print(f"{view.stats().claims:,} claims.")
        for topic in ("silent film", None):
            start = time.process_time()
            overview = view.overview(topic)
            print(
                f"{topic or 'Everything'}: {overview.entities:,} entities from "
                f"{overview.sources:,} sources in {overview.found} communities, "
                f"{time.process_time() - start:.1f} s of CPU time."
            )
    print("| Entities | Most central | Terms |\n| --- | --- | --- |")
    for each in overview.communities:
        print(f"| {each.size:,} | {'; '.join(each.entities[:3])} | {', '.join(each.terms[:4])} |")


if __name__ == "__main__":
    main()
