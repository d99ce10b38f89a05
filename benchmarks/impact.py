"""`impact` after ten changes among 100,000 receipts, as a ratio to among 10,000.

    python benchmarks/impact.py [--postgres] [--receipts N]

Each firm has one claim, and ten audited reads of it. The ten changes are back-dated successions, so
each ledger has 100 undermined receipts. The two ledgers take turns, so that a busy machine slows
both alike. `--postgres` starts a server on a private socket.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import claimledger
from claimledger import Ledger
from support import postgres

READS_EACH, CHANGES, ROUNDS = 10, 10, 7


def fill(ledger: Ledger, receipts: int) -> int:
    """Log the claims, the reads and then the changes. Returns the position before the changes."""
    firms = [f"Firm {number}" for number in range(receipts // READS_EACH)]
    rows = ({"subject": firm, "predicate": "ceo", "value": "Dana Royle"} for firm in firms)
    ledger.claim_many(rows, source="register", valid_from="2020")
    for _ in range(READS_EACH):
        with ledger.transaction():
            for firm in firms:
                ledger.require(firm, "ceo")
    night = ledger.position
    for firm in firms[:: len(firms) // CHANGES]:
        ledger.claim(firm, "ceo", "Lev Marsh", source="filing", valid_from="2024-05-01")
    return night


def seconds(ledger: Ledger, since: int | None) -> float:
    start = time.perf_counter()
    found = ledger.as_of().impact(since)
    taken = time.perf_counter() - start
    assert len(found) == READS_EACH * CHANGES
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--receipts", type=int, default=100_000)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = (
            stack.enter_context(postgres.cluster(postgres.find_binaries()))
            if options.postgres
            else None
        )
        nights = {}
        for size in (options.receipts // 10, options.receipts):
            place = (
                stack.enter_context(postgres.schema(server)) if server else folder / f"{size}.db"
            )
            ledger = stack.enter_context(claimledger.open(place))
            nights[ledger] = fill(ledger, size)
        for label, is_nightly in (("since the night before", True), ("with no since", False)):
            rounds = [
                [seconds(ledger, night if is_nightly else None) for ledger, night in nights.items()]
                for _ in range(ROUNDS)
            ]
            few, many = map(median, zip(*rounds, strict=True))
            print(f"{label}: {few * 1000:.0f} ms, then {many * 1000:.0f} ms: {many / few:.2f}x")


if __name__ == "__main__":
    main()
