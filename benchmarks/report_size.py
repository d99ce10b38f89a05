"""How a report's size and time grow with its ledger.

    python benchmarks/report_size.py [--claims N] [--conflicts N] [--keep FOLDER]

The ledger is made up: firms with a chief and an owner, of which one in fifty is disputed, all in
one city; a price with a claim a day, in 100 writes; and a fund whose 40 figures all change in each
of 60 writes. It is reported on at a tenth of its size and at its full size, without `verify`.
Then more firms are disputed, until it has so many conflicts, and it is reported on once more.
"""

import argparse
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import claimledger

ABOUT = {
    "the ledger": None,
    "a firm": "Firm 50",
    "the city": "Leeds",
    "the price": "Rope",
    "the fund": "Fund",
}
FIGURES = [f"figure_{number}" for number in range(40)]


def fill(ledger: claimledger.Ledger, firms: range, days: range) -> None:
    rows = []
    for number in firms:
        said = [("ceo", f"Chief {number}"), ("owner", f"Firm {number // 7}"), ("city", "Leeds")]
        said += [("ceo", f"Rival {number}")] * (number % 50 == 0)
        rows += [{"subject": f"Firm {number}", "predicate": p, "value": it} for p, it in said]
    ledger.claim_many(rows, source="registry")
    prices = [
        {"subject": "Rope", "predicate": "price", "value": f"${day + 1}"}
        | {"valid_from": date(2010, 1, 1) + timedelta(day)}
        for day in days
    ]
    size = max(1, len(prices) // 50)
    for start in range(0, len(prices), size):
        ledger.claim_many(prices[start : start + size], source="market")


def revalue(ledger: claimledger.Ledger, months: range) -> None:
    for month in months:
        dated = {"subject": "Fund", "valid_from": date(2020 + month // 12, month % 12 + 1, 1)}
        rows = [dated | {"predicate": it, "value": f"${month + 1}m"} for it in FIGURES]
        ledger.claim_many(rows, source="manager")


def dispute(ledger: claimledger.Ledger, firms: int, conflicts: int) -> None:
    calm = [number for number in range(firms) if number % 50]
    wanted = calm[: max(0, conflicts - (firms - len(calm)))]
    rivals = [{"subject": f"Firm {n}", "predicate": "ceo", "value": f"Rival {n}"} for n in wanted]
    ledger.claim_many(rivals, source="press")


def measure(ledger: claimledger.Ledger, name: str, entity: str | None, folder: Path) -> None:
    path = folder / f"{name.split()[1]}.html"
    start = time.process_time()
    report = ledger.report(path, entity, verify=False)
    seconds, size = time.process_time() - start, path.stat().st_size
    counts = f"{report.position:9,}{report.timelines:11}{len(report.stops):7}"
    print(f"{name:12}{counts}{size / 1e6:7.2f}{seconds:7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--claims", type=int, default=100_000)
    parser.add_argument("--conflicts", type=int, default=5_000)
    parser.add_argument("--keep", type=Path, help="leave the pages in this folder")
    given = parser.parse_args()
    if given.claims < 2_000:
        parser.error("give at least 2,000 claims, so that each thing reported on exists")
    firms, days = given.claims // 3, given.claims // 50
    print(f"{'About':12}{'entries':>9}{'timelines':>11}{'stops':>7}{'MB':>7}{'CPU s':>7}")
    with tempfile.TemporaryDirectory() as folder, claimledger.open(f"{folder}/a.db") as ledger:
        for predicate in ("ceo", "price", *FIGURES):
            ledger.define(predicate, cardinality="one")
        for start, end in ((0, 1), (1, 10)):
            tenths = [range(it * start // 10, it * end // 10) for it in (firms, days, 60)]
            fill(ledger, *tenths[:2])
            revalue(ledger, tenths[2])
            for name, entity in ABOUT.items():
                measure(ledger, name, entity, given.keep or Path(folder))
        dispute(ledger, firms, given.conflicts)
        measure(ledger, "in dispute", None, given.keep or Path(folder))


if __name__ == "__main__":
    main()
