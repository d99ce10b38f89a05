"""One customer's `context` and `remember` among 10,000 scopes, as a ratio to among 100.

    python benchmarks/scopes.py [--postgres] [--names one|each] [--scopes N] [--keep FOLDER]

Each customer has a scope with one short conversation, in a thread that all call "support", beside
3,000 shared passages. With `--names one` all of them are called "user". The two ledgers have tables
of their own, and take turns so that a busy machine slows both alike. `--postgres` starts a server
on a private socket.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import claimledger
from claimledger import Ledger
from support import postgres

FEW = 100
SHARED_PASSAGES = 3000
ROUNDS = 45
QUESTION = "Where is my refund, and do you have my email?"
TOPICS = "refund delivery invoice warranty voucher password parcel account payment return".split()
PLACES = "Cork Leeds Riga Oslo Porto Ghent Turin Malmo Lyon Graz".split()
FIRST_NAMES = "Ana Lev Imara Dana Omar Priya Tomas Mei Kofi Elena".split()
SYLLABLES = (
    "bar den fal gor hin kel lom mar nor pel quin ros sel tor val wen yar zan bro cla".split()
)


def policies() -> bytes:
    chance = random.Random(0)

    def passage(number: int) -> dict[str, str]:
        one, other = chance.sample(TOPICS, 2)
        text = (
            f"A {one} under plan {number} is handled within {chance.randint(2, 30)} days. "
            f"Ask about the {other} by email, or at the desk in {chance.choice(PLACES)}."
        )
        return {"id": f"policy-{number}", "title": f"Plan {number}", "text": text}

    return "\n".join(json.dumps(passage(number)) for number in range(SHARED_PASSAGES)).encode()


class Shop:
    """A ledger of customers, who are known by their numbers."""

    def __init__(self, ledger: Ledger, names: str) -> None:
        self._ledger, self._names = ledger, names

    def fill(self, customers: int) -> None:
        self._ledger.ingest_bytes(policies(), "policies.jsonl")
        for first in range(0, customers, FEW):
            with self._ledger.transaction():
                for number in range(first, min(first + FEW, customers)):
                    self.greet(number)

    def greet(self, number: int) -> None:
        said = f"I live in {PLACES[number % 10]}. My email is c{number}@example.com."
        reply = f"Thank you. Your {TOPICS[number % 7]} is on its way."
        self._remember(number, [("user", said), ("assistant", reply)])

    def follow_up(self, number: int, run: int) -> None:
        said = f"I now work at {PLACES[number % 9]} Marine Ltd. This is about order {run}."
        self._remember(number, [("user", said)])

    def ask(self, number: int) -> None:
        found = self._within(number).context(QUESTION, user=self._name(number), thread="support")
        if not (found.profile and found.items and found.turns):
            raise SystemExit(f"customer {number} got an incomplete context")

    def _remember(self, number: int, turns: list[tuple[str, str]]) -> None:
        self._within(number).remember(turns, user=self._name(number), thread="support")

    def _within(self, number: int) -> Ledger:
        return self._ledger.within(f"customer/{number}")

    def _name(self, number: int) -> str:
        if self._names == "one":
            return "user"
        surname = "".join(SYLLABLES[number // 10 // 20**place % 20] for place in range(3))
        return f"{FIRST_NAMES[number % 10]} {surname.capitalize()}"


def steps(shop: Shop, customers: int, run: int) -> Iterator[tuple[str, Callable[[], None]]]:
    """What is timed, in order. `run` keeps it from repeating what a kept ledger has."""
    shop.ask(0)
    for turn, number in enumerate(random.Random(run).sample(range(1, customers), ROUNDS)):
        yield "context, first time", partial(shop.ask, number)
        yield "context, again", partial(shop.ask, number)
        yield "remember, known customer", partial(shop.follow_up, number, run)
        yield "remember, new customer", partial(shop.greet, customers + run * ROUNDS + turn)


def measure(locations: dict[int, str], names: str) -> None:
    """Print the times. `locations` has a database for each of the two numbers of customers."""
    times: dict[str, tuple[list[float], list[float]]] = {}
    with ExitStack() as stack:
        both = []
        for customers, location in locations.items():
            ledger = stack.enter_context(claimledger.open(location))
            shop = Shop(ledger, names)
            if not ledger.position:
                shop.fill(customers)
            both.append(steps(shop, customers, ledger.position))
        for pair in zip(*both, strict=True):
            for side, (name, step) in enumerate(pair):
                started = time.perf_counter()
                step()
                times.setdefault(name, ([], []))[side].append(time.perf_counter() - started)
    for name, each in times.items():
        few, many = (1000 * median(side) for side in each)
        print(f"  {name:26}{few:8.1f} ms{many:9.1f} ms{many / few:7.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="in place of SQLite")
    parser.add_argument("--names", choices=("one", "each"), action="append")
    parser.add_argument("--scopes", type=int, default=10_000)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the SQLite files here, to use again")
    given = parser.parse_args()
    if given.scopes <= FEW:
        parser.error(f"--scopes must be more than {FEW}")
    with ExitStack() as stack:
        folder = given.keep or stack.enter_context(tempfile.TemporaryDirectory())
        url = given.postgres and stack.enter_context(postgres.cluster(postgres.find_binaries()))
        for names in given.names or ("each", "one"):
            locations = {
                size: stack.enter_context(postgres.schema(url))
                if url
                else f"{folder}/{names}-{size}.db"
                for size in (FEW, given.scopes)
            }
            print(
                f"names: {names}; medians with {FEW} and {given.scopes:,} scopes, and their ratio"
            )
            measure(locations, names)


if __name__ == "__main__":
    main()
