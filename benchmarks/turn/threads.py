"""Audited reads from several threads on one ledger: their rate, and use of the writer lock."""

import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

from speed.workload import print_table

import claimledger
from claimledger.ledger.db import locks

SUBJECTS = 100
READS = 320
THREADS = (1, 4, 16)
ROUNDS = 2


def main(talks, scratch, options):
    with scratch() as folder:
        rows = _rows("SQLite", folder / "ledger.db")
    if options.postgres:
        rows += _rows("PostgreSQL", options.postgres)
    heads = ["Reads a second", "Against one thread", "Receipts a commit", "Lock held a read, ms"]
    print_table(["Database", "Threads", *heads], rows)


def _rows(name, database):
    with claimledger.open(database, f"threads-{uuid.uuid4().hex}") as ledger:
        claims = ({"subject": f"S{n}", "predicate": "fee", "value": n} for n in range(SUBJECTS))
        ledger.claim_many(claims, source="registry")
        # The counts take turns, so that a busy spell falls on all. The first round warms up.
        rounds = [[_run(ledger, count) for count in THREADS] for _ in range(ROUNDS + 1)][1:]
    totals = [[sum(it) for it in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)]
    reads, alone = READS * ROUNDS, totals[0][0]
    return [
        [
            name,
            str(count),
            f"{reads / seconds:,.0f}",
            f"{alone / seconds:.1f}x",
            f"{reads / commits:.1f}",
            f"{held / reads * 1000:.2f}",
        ]
        for count, (seconds, commits, held) in zip(THREADS, totals, strict=True)
    ]


def _run(ledger, threads):
    """The seconds that the reads took, their commits, and the seconds that they held the lock."""
    holds, holding = [], locks.holding

    @contextmanager
    def timed(*lock):
        start = time.perf_counter()
        with holding(*lock):
            yield
        holds.append(time.perf_counter() - start)

    with patch.object(locks, "holding", timed), ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        answers = list(pool.map(lambda n: ledger.get(f"S{n % SUBJECTS}", "fee"), range(READS)))
        seconds = time.perf_counter() - start
    assert len({answer.receipt for answer in answers}) == READS
    return seconds, len(holds), sum(holds)
