"""What is measured on the main workload. Each step has a process, and so its own peak memory."""

import os
import subprocess
import sys
from contextlib import closing
from functools import partial

import mariadb
from baseline import Baseline
from workload import (
    PREDICATES,
    SOURCE,
    TODAY,
    as_rows,
    claims,
    in_turns,
    median,
    peak_megabytes,
    timed,
)

import claimledger

_WRITES = 2000
_READS = 10_000


def load_baseline(run):
    """Several times over if it is brief, since other ratios rest on it."""
    given, times = claims(run.size, **run.variant), []
    for _ in range(max(1, min(10, 3_000_000 // run.size))):
        run.baseline.unlink(missing_ok=True)
        with closing(Baseline(run.baseline)) as baseline:
            times.append(timed(partial(baseline.load, given)))
    return {"baseline load": median(times) / run.size}


def load(run):
    """Closing is timed too, so the WAL has been folded into the file, as the baseline's has."""
    given = claims(run.size, **run.variant)
    ledger = run.open()
    for predicate in PREDICATES:
        ledger.define(predicate, cardinality="one")
    spent = timed(lambda: ledger.claim_many(as_rows(given), source=SOURCE))
    spent += timed(ledger.close)
    found = {"load": spent / run.size, "load memory": peak_megabytes()}
    return found | ({} if run.postgres else {"bytes": run.file.stat().st_size / run.size})


def load_peer(run):
    given = claims(run.size, **run.variant)
    asked = [claim[:2] for claim in given[:200]]
    within, from_client, values = mariadb.load(given, asked, run.folder)
    with run.open() as ledger:
        _check(ledger, asked, values)
    return {"peer load": within, "peer client": from_client}


def _check(ledger, asked, values):
    """A rival's answer must be among ours. Only we keep both sides of a conflict."""
    view = ledger.as_of(valid_at=TODAY)
    for slot, value in zip(asked, values, strict=True):
        if value not in [side.value for side in view.get(*slot).values]:
            raise SystemExit(f"the answers for {slot} differ")


def verify(run):
    with run.open() as ledger:
        return {"verify": timed(ledger.verify) / run.size, "verify memory": peak_megabytes()}


def rebuild(run):
    with run.open() as ledger:
        return {"rebuild": timed(ledger.rebuild) / run.size, "rebuild memory": peak_megabytes()}


def export(run):
    path = run.folder / "export.jsonl"
    with run.open() as ledger:
        spent = timed(partial(ledger.export, path))
    path.unlink()
    return {"export": spent / run.size, "export memory": peak_megabytes()}


def write_and_read(run):
    with run.open() as ledger, closing(Baseline(run.baseline)) as baseline:
        loaded = ledger.position

        def claim(subject, predicate, value, start):
            ledger.claim(subject, predicate, value, source=SOURCE, valid_from=start)

        later = claims(run.size, count=_WRITES, seed=2, **run.variant)
        found = in_turns({"baseline claim": baseline.claim, "claim": claim}, later)
        asked = [claim[:2] for claim in claims(run.size, count=_READS, seed=3)]
        now, past = (ledger.as_of(position, TODAY) for position in (None, loaded))
        # Each view has its own half, so that neither finds its pages cached by the other.
        reads = in_turns({"baseline get": baseline.get, "get": now.get}, asked[::2])
        reads |= in_turns({"baseline past": baseline.get, "past": past.get}, asked[1::2])
        _check(ledger, [c[:2] for c in later], [baseline.get(*c[:2])[0] for c in later])
    return found | reads


def command(run):
    get = ["-m", "claimledger", "--db", run.postgres or run.file, "--ledger", run.name, "get"]
    commands = {"import": ["-c", "import sqlalchemy"], "command": [*get, "Subject 1", "p1"]}
    times = {name: [] for name in commands}
    # Both have their bytecode cached, as installed packages do. The first round writes it.
    env = os.environ | {
        "PYTHONPYCACHEPREFIX": str(run.folder / "pyc"),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    for _ in range(10):
        for name, words in commands.items():
            process = [sys.executable, *words]
            once = partial(subprocess.run, process, check=True, capture_output=True, env=env)
            times[name].append(timed(once))
    return {name: median(spent[1:]) for name, spent in times.items()}


class Run:
    """One size of the workload, and where its databases are."""

    def __init__(self, folder, size, variant, postgres):
        self.folder, self.size, self.variant, self.postgres = folder, size, variant, postgres
        self.name = folder.name
        self.file, self.baseline = folder / "ledger.db", folder / "baseline.db"

    def open(self):
        return claimledger.open(self.postgres or self.file, self.name, actor="benchmark")
