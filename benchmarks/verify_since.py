"""`verify(since=)` on a large ledger, as a ratio to a small one and to a full `verify`.

    python benchmarks/verify_since.py [--postgres] [--entries N]

Both ledgers are imported tables, one a hundredth the size of the other. Each gets a checkpoint, and
then more rows. They take turns, so that a busy machine slows both alike. Times are this process's
CPU time, or with `--postgres`, which starts a server on a private socket, the wall's.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import claimledger
from claimledger import Ledger
from support import postgres

ROUNDS = 9
ROWS_A_WRITE = 1000


def grow(ledger: Ledger, entries: int) -> None:
    for done in range(0, entries, ROWS_A_WRITE):
        first = ledger.position
        rows = [
            {"subject": f"Account {first + row}", "predicate": "limit", "value": row}
            for row in range(min(ROWS_A_WRITE, entries - done))
        ]
        ledger.claim_many(rows, source="accounts")


def timed(call: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    call()
    return clock() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--entries", type=int, default=100_000)
    given = parser.parse_args()
    clock = time.perf_counter if given.postgres else time.process_time
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        places: list[object] = [folder / "small.db", folder / "large.db"]
        if given.postgres:
            server = stack.enter_context(postgres.cluster(postgres.needed_binaries()))
            places = [stack.enter_context(postgres.schema(server)) for _ in places]
        public, checks = claimledger.keygen(folder / "key", "bank"), []
        ledgers = [stack.enter_context(claimledger.open(place)) for place in places]
        for ledger, size in zip(ledgers, (given.entries // 100, given.entries), strict=True):
            grow(ledger, size)
            checks.append(
                partial(ledger.verify, since=ledger.checkpoint(folder / "key"), key=public)
            )
        for new, more in [(100, 100), (1000, 900), (10_000, 9000)]:
            for ledger in ledgers:
                grow(ledger, more)
            rounds = [[timed(check, clock) for check in checks] for _ in range(ROUNDS)]
            small, large = map(median, zip(*rounds, strict=True))
            print(f"{new:>6,} new: {large * 1000:.0f} ms, {large / small:.2f} of the small's")
        print(f"A full verify of the large one: {timed(ledgers[1].verify, clock):.1f} s")


if __name__ == "__main__":
    main()
