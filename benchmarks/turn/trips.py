"""The round trips that each call makes to PostgreSQL, read from libpq's trace of the protocol."""

import os
import uuid
from itertools import pairwise
from statistics import mean, median

from sides import Audited
from speed.workload import print_table
from sqlalchemy import Pool, event

import claimledger

# The first half of the calls are not counted: psycopg prepares a statement on its sixth use.
CALLS = 120


def main(talks, scratch, options):
    connections = []
    event.listen(Pool, "connect", lambda connection, _: connections.append(connection))
    talk, rows = talks[0], []
    with claimledger.open(options.postgres, f"trips-{uuid.uuid4().hex}") as ledger:
        ledger.define("tariff", cardinality="one")
        side = Audited(ledger)
        calls = {
            "`claim`": lambda n: ledger.claim(f"Firm {n}", "tariff", f"T{n}", source="registry"),
            "`get` with its receipt": lambda n: ledger.as_of(receipts=True).get(
                f"Firm {n}", "tariff"
            ),
            "`remember`": lambda n: side.remember(talk.turns[n]),
            "`context` with its receipt": lambda n: side.ask(talk.questions[n]["question"]),
        }
        for title, call in calls.items():
            with scratch() as folder:
                counts = [_count(connections, folder, call, n) for n in range(CALLS)]
            trips, statements = zip(*counts[CALLS // 2 :], strict=True)
            rows.append([title, median(trips), f"{mean(trips):.1f}", median(statements)])
    print_table(["On PostgreSQL", "Round trips: median", "Mean", "Statements: median"], rows)


def _count(connections, folder, call, number):
    """How often one call waits for the server's reply, and how many statements it runs."""
    traced = [it.pgconn for it in connections if not it.closed]
    paths = [folder / str(n) for n in range(len(traced))]
    files = [os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC) for path in paths]
    for connection, file in zip(traced, files, strict=True):
        connection.trace(file)
    call(number)
    for connection, file in zip(traced, files, strict=True):
        connection.untrace()
        os.close(file)
    # A line has a time, F if it is from the client or B if from the server, a length and a kind.
    lines = [it.split(b"\t") for path in paths for it in path.read_bytes().splitlines()]
    messages = [(it[1], it[3]) for it in lines if len(it) > 3 and it[1] in (b"F", b"B")]
    trips = sum(sent[0] == b"F" and then[0] == b"B" for sent, then in pairwise(messages))
    return trips, sum(kind == b"CommandComplete" for _, kind in messages)
