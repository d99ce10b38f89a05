"""Count the round trips and statements that each everyday call costs on PostgreSQL.

    python benchmarks/round_trips.py [--calls N] [--in-turns] [--show CALL]

It starts a server on a private socket, and counts at a relay in front of that. BEGIN and COMMIT
are included. The first calls warm the process, and are left out. `--show` prints the statements of
one call's longest run, trip by trip.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import claimledger
from support import postgres
from support.relay import Relay, relay

WARM_UP = 48
TOWNS = ("Cork", "Oslo", "Lisbon", "Porto", "Leeds", "Ghent", "Turin")
SAID = (
    "The pottery class on Tuesday was fun, and I made bowl number {n}.",
    "I live in {town}.",
    "We walked the dog by the river for {n} minutes, and then it rained.",
    "My sister recommended a book about lighthouses. I am on page {n}.",
)
ASKED = (
    "Where does Ana live?",
    "What did Ana make in pottery class?",
    "Which book is she reading?",
)
Trips = list[list[str]]


def calls(ledger: claimledger.Ledger) -> dict[str, Callable[[int], object]]:
    """Each call, as a function of how many have gone before."""

    def claim(n: int) -> object:
        start = f"{1900 + n}-01-01"
        return ledger.claim(f"Firm {n % 20}", "rating", f"R{n}", source="agency", valid_from=start)

    def remember(n: int) -> object:
        text = SAID[n % len(SAID)].format(n=n, town=TOWNS[n % len(TOWNS)])
        return ledger.remember([{"role": "user", "content": text}], user="Ana Roe", thread="chat")

    return {
        "claim": claim,
        "get": lambda n: ledger.as_of(receipts=True).get(f"Firm {n % 20}", "rating"),
        "remember": remember,
        "context": lambda n: ledger.context(ASKED[n % len(ASKED)], user="Ana Roe"),
    }


def counted(
    counter: Relay, ledger: claimledger.Ledger, rounds: int, *, in_turns: bool
) -> dict[str, list[Trips]]:
    """The trips of each run of each call. The calls take turns, or else go one kind at a time."""
    each, found = calls(ledger), defaultdict(list)
    runs = [(name, n) for name in each for n in range(WARM_UP + rounds)]
    for name, n in sorted(runs, key=lambda run: run[1]) if in_turns else runs:
        counter.trips = []
        each[name](n)
        if n >= WARM_UP:
            found[name].append(counter.trips)
    return found


def report(label: str, found: dict[str, list[Trips]], shown: str | None) -> None:
    for name, runs in found.items():
        trips, statements = [len(run) for run in runs], [sum(map(len, run)) for run in runs]
        figures = f"{median(trips):6.0f} {mean(trips):6.1f} {max(trips):6} {mean(statements):10.1f}"
        print(f"{label:<14}{name:<10}{figures}")
    for number, trip in enumerate(max(found[shown], key=len) if shown else [], 1):
        for statement in trip:
            print(f"{number:4}  {' '.join(statement.split()).replace('claimledger_', '')[:150]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--calls", type=int, default=64, help="how many of each to count")
    parser.add_argument("--show", choices=("claim", "get", "remember", "context"))
    parser.add_argument("--in-turns", action="store_true", help="let the calls take turns")
    given = parser.parse_args()
    if not (binaries := postgres.find_binaries()):
        parser.error("PostgreSQL is not installed")
    print(f"{'round trips:':>24}{'median':>6} {'mean':>6} {'most':>6} {'statements':>10}")
    with postgres.cluster(binaries) as url, relay(url) as counter:
        for label, scope in (("unrestricted", None), ("in a scope", "user/ana")):
            with claimledger.open(counter.url, label, actor="benchmark") as ledger:
                ledger.define("rating", cardinality="one")
                seen = ledger.within(scope) if scope else ledger
                found = counted(counter, seen, given.calls, in_turns=given.in_turns)
            report(label, found, given.show)


if __name__ == "__main__":
    main()
