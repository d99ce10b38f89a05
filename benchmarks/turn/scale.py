"""Many turns over many scopes on PostgreSQL: whether a turn slows as the ledger grows.

Each scope is one user's conversation. They advance together, a turn at a time, so no cache of a few
scopes can help. The run is cut into stages, after each of which some scopes are asked a question.
"""

import multiprocessing
import os
import random
import time
import uuid
from functools import partial

from sides import Audited
from speed.workload import median, peak_megabytes, print_table, timed

import claimledger

STAGES = 10
QUESTIONS = 100


def main(talks, scratch, options):
    name, workers = f"scale-{uuid.uuid4().hex}", options.processes
    claimledger.open(options.postgres, name).close()
    began, done, rows = time.time(), 0, []
    deadline = began + 60 * options.minutes
    setup = (options.postgres, name, talks, options.scopes)
    with multiprocessing.get_context("spawn").Pool(workers, _open, setup) as pool:
        for stage in range(STAGES):
            start, end = (options.turns * it // STAGES for it in (stage, stage + 1))
            shares = [range(start + it, end, workers) for it in range(workers)]
            since = time.time()
            written = pool.starmap(_remember, [(it, deadline) for it in shares], 1)
            spent = [it for times, _ in written for it in times]
            if not spent:
                break
            done, rate = done + len(spent), len(spent) / (time.time() - since)
            reads, reader = pool.apply(_ask, [stage, min(done, options.scopes)])
            peak = workers * max(reader, *(it for _, it in written)) + peak_megabytes()
            rows.append([f"{done:,}", f"{rate:.0f}", _cell(spent), _cell(reads), f"{peak:,.0f}"])
            print(*rows[-1], sep="; ", flush=True)
    print(
        f"\n{done:,} of {options.turns:,} turns over {min(done, options.scopes):,} scopes in "
        f"{(time.time() - began) / 60:.1f} minutes, by {workers} processes; "
        f"load average {os.getloadavg()[0]:.1f}; the ledger is {name}\n"
    )
    calls = [f"`{call}`, wall / CPU ms" for call in ("remember", "context")]
    print_table(["Turns", "Turns a second", *calls, "Peak MB"], rows)


def _cell(times):
    return " / ".join(f"{1e3 * it:.1f}" for it in median(times))


class _Worker:
    """What each process keeps between stages."""

    def __init__(self, url, name, talks, scopes):
        self.ledger, self.talks, self.scopes = claimledger.open(url, name), talks, scopes

    def side(self, scope):
        return Audited(self.ledger.within(f"user/{scope}"))

    def talk(self, scope):
        return self.talks[scope % len(self.talks)]

    def turn(self, number):
        """The scope of the run's turn with this number, and the turn."""
        place, scope = divmod(number, self.scopes)
        turns = self.talk(scope).turns
        # Scopes that share a conversation begin at different places in it.
        lap, index = divmod(scope // len(self.talks) % len(turns) + place, len(turns))
        return scope, turns[index] | {"thread": f"{turns[index]['thread']}.{lap}"}


def _open(*setup):
    global _worker
    _worker = _Worker(*setup)


def _remember(numbers, deadline):
    """What each of these turns took, up to the deadline, and the process's peak memory."""
    spent = []
    for scope, turn in map(_worker.turn, numbers):
        if time.time() > deadline:
            break
        spent.append(timed(partial(_worker.side(scope).remember, turn)))
    return spent, peak_megabytes()


def _ask(stage, scopes):
    """What a question took in each of some of the first `scopes`, and the process's peak memory."""
    draw, spent = random.Random(stage), []
    for scope in draw.choices(range(scopes), k=QUESTIONS):
        asked = draw.choice(_worker.talk(scope).questions)
        spent.append(timed(partial(_worker.side(scope).ask, asked["question"])))
    return spent, peak_megabytes()
