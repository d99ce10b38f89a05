"""Kill, crowd, starve and damage ledgers, and check each promise afterwards.

    python benchmarks/faults.py [TRIAL ...] [--small-disk FOLDER] [--scale 0.1] [--seed N]

It starts PostgreSQL servers of its own, on private sockets. FOLDER is an empty file system of at
most 512 MB to fill, such as a tmpfs. Without one, a limit on file size stands in for SQLite's
full disk, and PostgreSQL's is left out. The first promise that is broken stops the run.
"""

import argparse
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import claimledger
from support import postgres
from support.faults import crowds, damage, fuzz, kills, operations, outages

Results = Iterator[tuple[str, Counter]]
# In each file that is ingested.
SOURCES = 8
INPUTS = {"dates": 50_000, "patterns": 200, "packs": 500, "searches": 1000, "exports": 1000}


@contextmanager
def sqlite_file(inside: Path | None = None) -> Iterator[str]:
    with tempfile.TemporaryDirectory(dir=inside) as folder:
        yield f"{folder}/ledger.db"


class Trials:
    def __init__(self, folder: Path, server: postgres.Server, given: argparse.Namespace) -> None:
        self._folder, self._server, self._given, self._seed = folder, server, given, given.seed
        self._places = {"SQLite": sqlite_file, "PostgreSQL": partial(postgres.schema, server.url)}

    def kills(self) -> Results:
        for name, times in {"ingest": 100, "erase": 60, "upgrade": 40}.items():
            operation = operations.OPERATIONS[name](self._scratch(), SOURCES)
            for engine, fresh in self._places.items():
                counts = kills.kill(operation, fresh, self._scaled(times), self._seed)
                yield f"kill -9 of {name}, {engine}", counts

    def interrupts(self) -> Results:
        ingest = operations.Ingest(self._scratch(), SOURCES)
        for engine, fresh in self._places.items():
            yield f"Ctrl-C, {engine}", kills.interrupt(ingest, fresh, self._scaled(20), self._seed)
            with fresh() as db:
                counts = kills.interrupt_calls(db, self._scaled(100), self._seed)
            yield f"Ctrl-C caught, {engine}", counts

    def crowds(self) -> Results:
        for engine, fresh in self._places.items():
            for crowd in (crowds.processes, crowds.threads):
                with fresh() as db:
                    yield f"8 {crowd.__name__}, {engine}", crowd(db, 8, self._scaled(50))

    def backups(self) -> Results:
        with sqlite_file() as db:
            yield "backups", crowds.backups(db, self._scratch(), self._scaled(50), self._seed)

    def disks(self) -> Results:
        ingest, disk = operations.Ingest(self._scratch(), SOURCES), self._given.small_disk
        fill = partial(outages.full_disk, ingest, times=self._scaled(20), seed=self._seed)
        scarce = disk.filled if disk else outages.files_limited
        file = partial(sqlite_file, disk and disk.path)
        yield "full disk at ingest, SQLite", fill(file, scarce)
        erase = operations.Erase(self._scratch(), SOURCES)
        counts = outages.full_disk_at_erasure(erase, file, scarce, self._scaled(20), self._seed)
        yield "full disk at erasure, SQLite", counts
        if disk:
            small = {"min_wal_size": "32MB", "max_wal_size": "32MB"}
            with postgres.server(postgres.find_binaries(), inside=disk.path, **small) as server:
                fresh = partial(postgres.schema, server.url)
                yield "full disk at ingest, PostgreSQL", fill(fresh, scarce, recover=server.restart)

    def damage(self) -> Results:
        how = {"size": 30, "times": self._scaled(30), "seed": self._seed}
        yield "damaged pages, SQLite", damage.of_sqlite(self._scratch(), **how)
        with postgres.schema(self._server.url) as db:
            counts = damage.of_postgres(self._server, db, self._scratch(), **how)
        yield "damaged pages, PostgreSQL", counts

    def restarts(self) -> Results:
        with postgres.schema(self._server.url) as db:
            yield "restarts", outages.restarts(self._server, db, self._scaled(20), self._seed)

    def parsers(self) -> Results:
        with claimledger.open(":memory:") as ledger:
            parsers = fuzz.Parsers(self._scratch(), ledger)
            for name in fuzz.NAMES:
                times = self._scaled(INPUTS.get(name, 3000))
                yield f"fuzzed {name}", fuzz.fuzz(parsers, name, times, self._seed)

    def _scaled(self, count: int) -> int:
        return max(1, round(count * self._given.scale))

    def _scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._folder))


def main() -> None:
    names = [name for name in vars(Trials) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=f"of: {', '.join(names)}")
    parser.add_argument("--small-disk", type=outages.SmallDisk, metavar="FOLDER")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every count")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if unknown := set(given.trials) - set(names):
        parser.error(f"there is no trial {min(unknown)}")
    if not (binaries := postgres.find_binaries()):
        parser.error("PostgreSQL is not installed")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))  # so the servers are stopped too
    # A server that would lose the last commits in a crash, were it left to choose.
    careless = {"synchronous_commit": "off"}
    with tempfile.TemporaryDirectory() as folder, postgres.server(binaries, **careless) as server:
        trials, started = Trials(Path(folder), server, given), time.monotonic()
        for name in given.trials or names:
            for title, counts in getattr(trials, name)():
                found = ", ".join(f"{what} {count:,}" for what, count in sorted(counts.items()))
                print(f"{time.monotonic() - started:5.0f} s  {title}: {found}", flush=True)


if __name__ == "__main__":
    main()
