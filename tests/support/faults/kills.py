"""A signal at a random moment of an operation."""

import itertools
import random
import re
import signal
import time
from collections import Counter
from functools import partial

import claimledger
from support.faults.children import Child
from support.faults.workload import sound_digest, warm_up


class _Timing:
    """Moments spread over a run, though its length drifts with the machine's load."""

    def __init__(self, seed, duration):
        self._chance, self._duration = random.Random(seed), duration

    def draw(self):
        return self._chance.uniform(0, self._duration)

    def learn(self, *, was_late):
        self._duration *= 0.75 if was_late else 1.05


def kill(operation, fresh, times, seed):
    """Counts how far it had got at each `kill -9`. One that came too late is not counted."""
    warm_up()
    outcomes = Counter()
    with fresh() as db:
        operation.prepare(db)
        child, started = Child(partial(operation.run, db)), time.monotonic()
        child.finish()
        timing = _Timing(seed, time.monotonic() - started)
    while outcomes.total() < times:
        with fresh() as db:
            operation.prepare(db)
            child = Child(partial(operation.run, db))
            time.sleep(timing.draw())
            child.signal(signal.SIGKILL)
            code = child.wait()
            timing.learn(was_late=code == 0)
            if code == 0:
                continue
            assert code == -signal.SIGKILL, child.told
            child.settle(db)
            outcomes[operation.check(db, child.told)] += 1
            again = []
            operation.run(db, again.append)
            assert operation.check(db, again) == "all"
    return outcomes


def interrupt(ingest, fresh, times, seed):
    """Ctrl-C at a random moment of the command `ingest`."""
    warm_up()
    outcomes = Counter()
    with fresh() as db:
        child, started = ingest.start(db), time.monotonic()
        assert child.ran().code == 0
        timing, digest = _Timing(seed, time.monotonic() - started), sound_digest(db)
    while outcomes.total() < times:
        with fresh() as db:
            child = ingest.start(db)
            time.sleep(timing.draw())
            child.signal(signal.SIGINT)
            ran = child.ran()
            timing.learn(was_late=bool(ran.output))
            if ran.output:
                continue
            assert ran.code == 130, ran
            assert re.fullmatch(r"Interrupted\. .*\n", ran.errors), ran
            child.settle(db)
            outcomes[ingest.check(db, [])] += 1
            assert ingest.start(db).ran().code == 0
            assert sound_digest(db) == digest
    return outcomes


def interrupt_calls(db, times, seed):
    """Ctrl-C in a program that goes on with the same `Ledger`, as a notebook does."""
    warm_up()

    def job(tell):
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with claimledger.open(db) as ledger:

            def work(number):
                rows = [{"subject": f"S{number}", "predicate": "p", "value": v} for v in range(20)]
                ledger.claim_many(rows, source="s")
                assert len(ledger.get(f"S{number}", "p").values) == 20

            work(0)
            started, numbers, outcomes = time.monotonic(), itertools.count(2), Counter()
            work(1)
            timing = _Timing(seed, time.monotonic() - started)
            while outcomes.total() < times:
                number = next(numbers)
                try:
                    signal.setitimer(signal.ITIMER_REAL, timing.draw())
                    work(number)
                    signal.setitimer(signal.ITIMER_REAL, 0)
                    timing.learn(was_late=True)
                    continue
                except KeyboardInterrupt:
                    timing.learn(was_late=False)
                # Only now: Python may skip a block's exit, which its traceback then keeps open.
                outcomes[{0: "none", 20: "all"}[len(ledger.as_of().history(f"S{number}"))]] += 1
                work(number)
            ledger.verify()
        tell(outcomes)

    return Child(job).finish()[0]
