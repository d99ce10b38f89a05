"""Time three-hop paths against `get`, in a large made-up ledger with hubs.

    python benchmarks/graph_paths.py DB [--claims 1000000]

DB is a SQLite file. It is filled if it is empty, which takes some minutes, and kept.
"""

import argparse
import random
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, islice
from statistics import median

import claimledger

CLAIMS_PER_FIRM = 8
CITIES, BANKS = 200, 50
HUBS = ["Bank 0", "City 0", "Firm 0", "Agent 0"]
# CPU time, which a busy machine does not stretch.
CLOCK = time.process_time


def skewed(chance: random.Random, count: int) -> int:
    """Low numbers are far likelier, as in Zipf's law: they become the hubs."""
    return int((count + 1) ** chance.random()) - 1


def rows(firms: int) -> Iterator[dict]:
    chance = random.Random(7)
    for number in range(firms):
        year = chance.randrange(1995, 2020)
        first, second, third = (f"Person {chance.randrange(firms)}" for _ in range(3))
        said = [
            ("owner", f"Firm {skewed(chance, firms)}", year, None),
            ("owner", f"Firm {chance.randrange(firms)}", year, None),
            ("director", first, year, year + 3),
            ("director", second, year + 3, None),
            ("director", third, year, None),
            ("seat", f"City {skewed(chance, CITIES)}", year, None),
            ("banker", f"Bank {skewed(chance, BANKS)}", year, None),
            ("staff", chance.randrange(5, 900), year, None),
        ]
        for predicate, value, start, end in said:
            yield {
                "subject": f"Firm {number}",
                "predicate": predicate,
                "value": value,
                "valid_from": f"{start}-01-01",
                "valid_to": end and f"{end}-01-01",
                "source": f"register-{number % 20}",
            }


def fill(ledger: claimledger.Ledger, firms: int) -> None:
    batch = []
    for row in rows(firms):
        batch.append(row)
        if len(batch) == 20_000:
            ledger.claim_many(batch)
            batch = []
    ledger.claim_many(batch)
    add_agent(ledger, firms)


def add_agent(ledger: claimledger.Ledger, firms: int) -> None:
    """The other hubs are values. This one is a subject, with all its claims in one slot."""
    clients = ({"value": f"Firm {number}"} for number in range(3, firms, 6))
    said = {"subject": "Agent 0", "predicate": "client", "valid_from": "2000-01-01"}
    ledger.claim_many((said | client for client in clients), source="register-0")


def walked(view: claimledger.View, start: str, chance: random.Random) -> str:
    """Where three steps from firm to firm, or to a hub and out again, lead."""
    name = start
    for _ in range(3):
        edges = view.graph(name, limit=40).edges
        edge = chance.choice(edges)
        name = edge.value.name if edge.subject.name == name else edge.subject.name
    return name


def pairs(view: claimledger.View, firms: int, count: int) -> Iterator[tuple[str, str, str]]:
    """Of each kind, pairs whose shortest paths have three steps."""
    chance = random.Random(11)

    def firm() -> str:
        return f"Firm {chance.randrange(firms)}"

    def person() -> str:
        return view.history(firm(), "director")[0].value

    kinds: dict[str, Callable[[], tuple[str, str]]] = {
        "firm to firm": lambda: (firm(), firm()),
        "person to firm": lambda: (person(), firm()),
        "along a random walk": lambda: (start := firm(), walked(view, start, chance)),
        "firm to a hub": lambda: (firm(), chance.choice(HUBS)),
        "person to a hub": lambda: (person(), chance.choice(HUBS)),
    }
    for kind, draw in kinds.items():
        drawn = (draw() for _ in range(200 * count))
        found = (pair for pair in drawn if is_three_steps(view, *pair))
        yield from ((kind, *pair) for pair in islice(found, count))


def is_three_steps(view: claimledger.View, start: str, end: str) -> bool:
    paths = view.path(start, end, depth=3, limit=1).paths
    return bool(paths) and len(paths[0].edges) == 3


def seconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=3, timer=CLOCK))


def peak_megabytes(call: Callable[[], object]) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db")
    parser.add_argument("--claims", type=int, default=1_000_000)
    parser.add_argument("--pairs", type=int, default=40, help="of each kind")
    arguments = parser.parse_args()
    firms = arguments.claims // CLAIMS_PER_FIRM
    with claimledger.open(arguments.db, actor="benchmark") as ledger:
        if not ledger.position:
            fill(ledger, firms)
        view = ledger.as_of()
        some = [f"Firm {number}" for number in range(0, firms, max(1, firms // 15))]

        def get() -> float:
            """Timed beside each path, since a busy machine's speed drifts."""
            return median(seconds(partial(view.get, name, "seat")) for name in some)

        print(f"Position {view.position:,}. A get takes {get() * 1000:.2f} ms.")
        print(
            "| Pairs | Number | Median | Slowest | Most memory |\n| --- | --- | --- | --- | --- |"
        )
        for kind, group in groupby(pairs(view, firms, arguments.pairs), lambda each: each[0]):
            calls = [partial(view.path, start, end) for _, start, end in group]
            ratios = [seconds(call) / get() for call in calls]
            memory = max(map(peak_megabytes, calls))
            figures = f"{median(ratios):.0f} | {max(ratios):.0f} | {memory:.1f} MB"
            print(f"| {kind} | {len(calls)} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
