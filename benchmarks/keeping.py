"""What it costs to keep originals, and to put receipts under a retention class.

    python benchmarks/keeping.py [--files N] [--megabytes N] [--receipts N]

Each file is a mail of one line with a picture of random bytes, so that reading it costs little.
Memory is the peak that Python allocates. Times are this process's CPU time, on SQLite, unscrubbed.
"""

import argparse
import random
import tempfile
import time
import tracemalloc
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from statistics import median

import claimledger
from claimledger import Ledger


def seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def peak(call: Callable[[], object]) -> int:
    tracemalloc.start()
    call()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def originals(folder: Path, files: int, size: int) -> None:
    (inbox := folder / "inbox").mkdir()
    for number in range(files):
        noise = b64encode(random.Random(number).randbytes(size * 3 // 4))
        head = b"From: a@example.com\nContent-Type: multipart/mixed; boundary=x\n\n--x\n\n"
        picture = b"--x\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\n"
        mail = head + b"Note %d.\n" % number + picture + noise + b"\n--x--\n"
        (inbox / f"{number}.eml").write_bytes(mail)
    with claimledger.open(folder / "files.db") as ledger, claimledger.open(":memory:") as plain:
        plain.ingest("Load the rules.", "first")
        export = folder / "all.jsonl"
        calls: dict[str, Callable[[], object]] = {
            "ingest, without originals": lambda: plain.ingest_path(inbox),
            "ingest": lambda: ledger.ingest_path(inbox, keep_original=True),
            "original": lambda: ledger.original("0.eml"),
            "verify": ledger.verify,
            "export": lambda: ledger.export(export),
            "restore": lambda: claimledger.restore(export, folder / "copy.db"),
            "log": lambda: ledger.as_of().log(limit=None),
            "an entity's erasure": lambda: ledger.preview_erasure(entity="Ana Roe"),
        }
        for name, call in calls.items():
            print(f"{name:28} {peak(call) / size:5.1f} times one file")
        taken = seconds(calls["an entity's erasure"])
        print(f"searching them for a name    {files * size / 1e6 / taken:5.0f} MB a second")
    print(f"on disk {(folder / 'files.db').stat().st_size / (files * size):.2f} times their size")


def expiry(receipts: int) -> None:
    def read(ledger: Ledger, times: int, retention: str | None = None) -> None:
        for _ in range(times):
            ledger.get("Kelpworks", "fee", retention=retention)

    with claimledger.open(":memory:") as ledger:
        ledger.claim("Kelpworks", "fee", "$5", source="bank")
        ledger.retain("audit", at_least=184, at_most=365, default=True)
        ledger.retain("brief", at_most=0)
        read(ledger, receipts)
        idle, busy = [], []
        for _ in range(7):
            idle.append(seconds(lambda: ledger.expire(scrub=False)))
            read(ledger, 10, "brief")
            busy.append(seconds(lambda: ledger.expire(scrub=False)))
    print(
        f"expire among {receipts:,} receipts: {median(idle) * 1e3:.1f} ms with none due, "
        f"{median(busy) * 1e3:.1f} ms with ten"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10)
    parser.add_argument("--megabytes", type=int, default=20)
    parser.add_argument("--receipts", type=int, default=500)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        originals(Path(folder), given.files, given.megabytes * 10**6)
    for receipts in (given.receipts, given.receipts * 10):
        expiry(receipts)


if __name__ == "__main__":
    main()
