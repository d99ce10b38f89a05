"""The claims that every contender is given, and the stopwatch."""

import random
import resource
import statistics
import sys
import time
from datetime import date, timedelta

PREDICATES = ("p1", "p2", "p3", "p4")
SOURCE = "registry"
DAYS = [str(date(1990, 1, 1) + timedelta(n)) for n in range(12_000)]
MONTHS = sorted({day[:7] for day in DAYS})
TODAY = "2025-01-01"


def claims(size, *, count=None, seed=1, values=5000, starts=DAYS):
    """Tuples of subject, predicate, value and start, for a ledger of `size` claims."""
    choose = random.Random(seed).choice
    subjects = [f"Subject {n}" for n in range(size // 10)]
    names = [f"Value {n}" for n in range(values)]
    return [
        (choose(subjects), choose(PREDICATES), choose(names), choose(starts))
        for _ in range(count or size)
    ]


def as_rows(tuples):
    return ({"subject": s, "predicate": p, "value": v, "valid_from": t} for s, p, v, t in tuples)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(contenders, items, turns=10):
    """The mean seconds that each takes for an item. They take turns, so they share any noise."""
    spent = {name: [] for name in contenders}
    for turn in range(turns):
        share = items[turn::turns]
        for name, work in contenders.items():
            start = time.perf_counter()
            for item in share:
                work(*item)
            spent[name].append((time.perf_counter() - start) / len(share))
    return {name: statistics.mean(times) for name, times in spent.items()}


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def print_table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
