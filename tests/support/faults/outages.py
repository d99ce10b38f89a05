"""A full disk, and a server that goes down in the middle of a write."""

import os
import random
import shutil
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import claimledger
from support.faults.children import Child, command, limit_files
from support.faults.workload import sound_digest, warm_up

_PAGE = 4096
_LARGEST_SMALL_DISK = 512 * 2**20


@contextmanager
def files_limited(room):
    """Yields how to run a command that can grow no file past `room`."""
    yield {"prepare": partial(limit_files, room + _PAGE)}


class SmallDisk:
    """A file system that is there to be filled: small, empty, and named by its mount point."""

    def __init__(self, path):
        self.path = Path(path).resolve()
        is_small = self.path.is_mount() and shutil.disk_usage(path).total <= _LARGEST_SMALL_DISK
        if not is_small or any(self.path.iterdir()):
            raise ValueError(f"{path} is not an empty file system of at most 512 MB")

    @contextmanager
    def filled(self, room):
        """Leaves only `room` free."""
        with tempfile.TemporaryFile(dir=self.path) as ballast:
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(self.path).free - room)
            try:
                yield {}
            finally:
                ballast.truncate(0)  # a child may still have it open


def full_disk(ingest, fresh, scarce, times, seed, recover=lambda: None):
    """Counts how far `ingest` had got when there was no more room. `scarce` takes the room away."""
    warm_up()
    chance, outcomes, most = random.Random(seed), Counter(), 2**21
    with fresh() as db:
        assert ingest.start(db).ran().code == 0
        digest = sound_digest(db)
    while outcomes.total() < times:
        with fresh() as db:
            assert command(db, "init").code == 0
            with scarce(room := chance.randrange(most)) as how:
                ran = ingest.start(db, **how).ran()
            recover()
            if ran.code == 0:
                most = max(room, _PAGE)
                continue
            ran.check_fault("room", "server")
            outcomes[ingest.check(db, [])] += 1
            assert ingest.start(db).ran().code == 0
            assert sound_digest(db) == digest
    return outcomes


def full_disk_at_erasure(erase, fresh, scarce, times, seed):
    """The erasure may be logged and the file not yet scrubbed. A second run must finish that."""
    warm_up()
    chance, outcomes, most = random.Random(seed), Counter(), 2**20
    erasing = ["erase", "--entity", erase.NAMES[0], "--reason", "asked", "--yes"]
    while outcomes.total() < times:
        with fresh() as db:
            erase.prepare(db)
            with scarce(room := chance.randrange(most)) as how:
                ran = command(db, *erasing, **how)
            if ran.code == 0:
                most = max(room, _PAGE)
                continue
            ran.check_fault("room")
            done = erase.check(db, [])
            assert (done != "none") == ("erasure is logged" in ran.errors), ran
            outcomes[done] += 1
            assert command(db, *erasing).code == 0
            erase.check(db, erase.NAMES[:1])
    return outcomes


def restarts(server, db, times, seed):
    """One ledger object writes throughout, and tries each failed write again."""
    warm_up()
    chance, stop = random.Random(seed), server.data.parent / "stop"

    def write(tell):
        with claimledger.open(db) as ledger:
            number = 0
            while not stop.exists():
                rows = [{"subject": f"S{number}", "predicate": "p", "value": v} for v in "abc"]
                try:
                    ledger.claim_many(rows, source="s")
                except claimledger.StorageError as error:
                    tell(str(error))
                    time.sleep(0.05)
                else:
                    tell(number := number + 1)

    child = Child(write)
    for turn in range(times):
        _hear(child, int)
        time.sleep(chance.uniform(0, 0.1))
        server.stop("fast" if turn % 2 else "immediate")
        _hear(child, str)
        server.start()
    _hear(child, int)
    stop.touch()
    told = child.finish()
    stop.unlink()
    done = max(each for each in told if isinstance(each, int))
    with claimledger.open(db) as ledger:
        ledger.verify()
        subjects = Counter(each.body["subject"] for each in ledger.as_of().log(kind="claim"))
    assert subjects == {f"S{number}": 3 for number in range(done)}
    errors = [each for each in told if isinstance(each, str)]
    assert not [error for error in errors if "\n" in error or "try again" not in error]
    return Counter(restarts=times, writes=done, in_doubt=sum("a commit" in e for e in errors))


def _hear(child, kind):
    while not isinstance(child.hear(), kind):
        pass
