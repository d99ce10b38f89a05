"""Many writers on one ledger, while others read."""

import itertools
import multiprocessing
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import claimledger
from support.faults.children import Child, until
from support.faults.workload import notes, warm_up

_READERS = 2


def _write(ledger, worker, turns):
    """All of them quarrel over the same few subjects. Returns the position of each write."""
    acknowledged = []
    for turn in range(turns):
        name = f"{worker}-{turn}"
        if turn % 3 == 0:
            write = ledger.ingest(notes(1, worker * turns + turn)[0]["text"], name)
        else:
            values = [f"Chief {name}-{each}" for each in range(turn % 3)]
            rows = [{"subject": f"Kelp{turn % 17} Ltd", "value": value} for value in values]
            placed = [row | {"predicate": "ceo", "valid_from": f"{1900 + turn}"} for row in rows]
            write = ledger.claim_many(placed, source=name)
        acknowledged.append((write.position, [claim.id for claim in write.claims]))
    return acknowledged


def _seen(view):
    return (
        str(view.digest()),
        view.get("Kelp1 Ltd", "ceo").to_dict(),
        view.search("Kelp1").to_dict(),
    )


def _read(ledger, stop):
    """What it saw at each position that it read."""
    seen, last = {}, 0
    while not (stop.is_set() and seen):
        position = ledger.position
        assert position >= last
        last, found = position, _seen(ledger.as_of(position))
        assert seen.setdefault(position, found) == found
        time.sleep(0.02)
    return seen


def _check(db, written, read):
    with claimledger.open(db, read_only=True) as ledger:
        size = ledger.verify().position
        log = ledger.as_of().log(limit=None)
        assert [entry.number for entry in log] == list(range(1, size + 1))
        # Each write is one unbroken run of entries, which ends where its writer was told it did.
        claims, writes = [], []
        for entry in log:
            claims += [entry.id] * (entry.kind == "claim")
            if entry.ends_write:
                writes.append((entry.number, sorted(claims)))
                claims = []
        assert writes == sorted((end, sorted(ids)) for each in written for end, ids in each)
        for seen in read:
            assert seen == {position: _seen(ledger.as_of(position)) for position in seen}
    return Counter(writes=len(writes), entries=size, positions_read=sum(map(len, read)))


def processes(db, writers, turns):
    """They also race to create the tables and the ledger."""
    warm_up()
    stop = multiprocessing.get_context("fork").Event()

    def start(job, *arguments):
        def opened(tell):
            with claimledger.open(db) as ledger:
                tell(job(ledger, *arguments))

        return Child(opened)

    reading = [start(_read, stop) for _ in range(_READERS)]
    try:
        writing = [start(_write, worker, turns) for worker in range(writers)]
        written = [child.finish()[0] for child in writing]
    finally:
        stop.set()
    return _check(db, written, [child.finish()[0] for child in reading])


def threads(db, writers, turns):
    stop = multiprocessing.get_context("fork").Event()
    with claimledger.open(db) as ledger, ThreadPoolExecutor(writers + _READERS) as pool:
        reading = [pool.submit(_read, ledger, stop) for _ in range(_READERS)]
        try:
            written = list(pool.map(lambda n: _write(ledger, n, turns), range(writers)))
        finally:
            stop.set()
    return _check(db, written, [future.result() for future in reading])


def backups(db, folder, times, seed):
    """Each copy, taken while two processes write, must be a whole prefix of the log."""
    warm_up()
    chance, stop = random.Random(seed), multiprocessing.get_context("fork").Event()

    def write(tell, worker):
        with claimledger.open(db) as ledger:
            for turn in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
                ledger.claim(f"S{turn}", "p", f"v{worker}", source="s")

    with claimledger.open(db) as ledger:
        ledger.define("p")
        writing, copied = [Child(partial(write, worker=n)) for n in range(2)], []
        try:
            for number in range(times):
                last = ledger.position
                until(lambda last=last: ledger.position > last)
                time.sleep(chance.uniform(0, 0.01))
                before, path = ledger.position, folder / f"copy-{number}.db"
                copied.append((before, path, claimledger.backup(db, path)["default"]))
        finally:
            stop.set()
        for child in writing:
            child.finish()
        for before, path, position in copied:
            with claimledger.open(path, read_only=True) as copy:
                found = copy.verify()
            assert before <= found.position == position
            assert found.root == ledger.prove(entry=1, position=position).root
    return Counter(copies=len({position for *_, position in copied}))
