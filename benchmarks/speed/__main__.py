"""Speed, memory and size, as ratios within one run. docs/benchmarks/speed.md has the method."""

import argparse
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

import mariadb
import shapes
import steps
from workload import MONTHS, Spent, print_table

VARIANTS = {"days": {}, "months": {"starts": MONTHS}, "fresh-values": {"values": 1_000_000}}
# Each row's title, its figure, and the figure that it is set against.
RATIOS = [
    ("`claim_many`", "load", "baseline load"),
    ("One durable `claim`", "claim", "baseline claim"),
    ("`view.get`, now", "get", "baseline get"),
    ("`view.get`, at a past position", "past", "baseline past"),
    ("MariaDB from a client, against `claim_many`", "peer client", "load"),
    ("MariaDB in a stored procedure, against `claim_many`", "peer load", "load"),
    ("`verify`, against `claim_many`", "verify", "load"),
    ("`rebuild`, against `claim_many`", "rebuild", "load"),
    ("`export`, against `claim_many`", "export", "load"),
    ("The `get` command, against importing SQLAlchemy", "command", "import"),
]
_BULK = ("load", "verify", "export", "rebuild")


def measure(size, options):
    todo = [steps.load_baseline, steps.load, steps.verify, steps.export, steps.rebuild]
    todo += [steps.load_peer] * (mariadb.is_installed() and not options.no_peer)
    figures = {}
    with tempfile.TemporaryDirectory(dir=options.folder, prefix="speed-") as folder:
        run = steps.Run(Path(folder), size, VARIANTS[options.workload], options.postgres)
        for step in [*todo, steps.write_and_read, steps.command]:
            with multiprocessing.get_context("spawn").Pool(1) as process:
                found = process.apply(step, [run])
            print(f"{size:,}: {found}; load average {os.getloadavg()[0]:.1f}", file=sys.stderr)
            figures |= found
    return figures


def _time(seconds):
    return f"{seconds * 1e3:,.0f} ms" if seconds > 0.01 else f"{seconds * 1e6:,.1f} µs"


def report(sizes, measured, clock):
    runs = [{name: getattr(it, clock, it) for name, it in run.items()} for run in measured]
    rows = [
        [title, *(f"{r[a] / r[b]:.2f}x ({_time(r[a])} / {_time(r[b])})" for r in runs)]
        for title, a, b in RATIOS
        if a in runs[0]
    ]
    memory = [" / ".join(f"{run[f'{step} memory']:.0f}" for step in _BULK) for run in runs]
    rows.append([f"Peak MB: {' / '.join(_BULK)}", *memory])
    if "bytes" in runs[0]:
        rows.append(["Bytes a claim", *(f"{run['bytes']:.0f}" for run in runs)])
    print_table([f"{clock} time", *(f"{size:,} claims" for size in sizes)], rows)
    if len(runs) > 1:
        growth = {name: runs[-1][name] / runs[0][name] for name in runs[0]}
        rows = [
            [title, *(f"{it:.2f}x" for it in (growth[a], growth[b], growth[a] / growth[b]))]
            for title, a, b in [*RATIOS[:4], ("`verify`", "verify", "baseline load")]
        ]
        print_table(["Time per operation", "Growth", "The baseline's", "Ratio"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--workload", choices=VARIANTS, default="days")
    parser.add_argument("--folder", help="where the databases go; it must be on a real disk")
    parser.add_argument("--postgres", metavar="URL", help="a database to add the ledgers to")
    parser.add_argument("--no-peer", action="store_true", help="leave out MariaDB")
    parser.add_argument(
        "--shapes", nargs="?", type=float, const=1, metavar="SCALE", help="run the hard shapes"
    )
    options = parser.parse_args()
    if options.shapes:
        shapes.main(options.folder, options.shapes)
    else:
        measured = [measure(size, options) for size in options.sizes]
        for clock in Spent._fields:
            report(options.sizes, measured, clock)


if __name__ == "__main__":
    main()
