"""The claims that every contender is given, and the stopwatch."""

import random
import resource
import statistics
import sys
import time
from collections import deque
from datetime import date, timedelta
from functools import partial
from itertools import starmap
from typing import NamedTuple

PREDICATES = ("p1", "p2", "p3", "p4")
SOURCE = "registry"
DAYS = [str(date(1990, 1, 1) + timedelta(n)) for n in range(12_000)]
MONTHS = sorted({day[:7] for day in DAYS})
TODAY = "2025-01-01"


class Claims:
    """Tuples of subject, predicate, value and start. They are kept by column, in less memory."""

    def __init__(self, columns):
        self._columns = columns

    def __len__(self):
        return len(self._columns[0])

    def __iter__(self):
        return zip(*self._columns, strict=True)

    def __getitem__(self, some):
        return Claims([column[some] for column in self._columns])


def claims(size, *, count=None, seed=1, values=5000, starts=DAYS):
    """Random claims for a ledger of `size`."""
    choose = partial(random.Random(seed).choices, k=count or size)
    subjects = [f"Subject {n}" for n in range(size // 10)]
    names = [f"Value {n}" for n in range(values)]
    return Claims([choose(each) for each in (subjects, PREDICATES, names, starts)])


def as_rows(tuples):
    return ({"subject": s, "predicate": p, "value": v, "valid_from": t} for s, p, v, t in tuples)


class Spent(NamedTuple):
    """Seconds by both clocks. On a busy machine only the second says much, and it omits waits."""

    wall: float = 0
    cpu: float = 0

    def __add__(self, other):
        return Spent(self.wall + other.wall, self.cpu + other.cpu)

    def __truediv__(self, count):
        return Spent(self.wall / count, self.cpu / count)


def _cpu():
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(work):
    wall, cpu = time.perf_counter(), _cpu()
    work()
    return Spent(time.perf_counter() - wall, _cpu() - cpu)


def median(times):
    return Spent(*map(statistics.median, zip(*times, strict=True)))


def in_turns(contenders, items, turns=10):
    """The mean that each spends on an item. They take turns, so they share any noise."""
    spent = dict.fromkeys(contenders, Spent())
    for turn in range(turns):
        for name, work in contenders.items():
            spent[name] += timed(partial(deque, starmap(work, items[turn::turns]), maxlen=0))
    return {name: total / len(items) for name, total in spent.items()}


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def print_table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
