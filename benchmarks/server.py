"""What an agent's turn costs over HTTP, against the same calls in the library.

python benchmarks/server.py DATA [--db POSTGRES_URL] [--conversation conv-26]

DATA is the folder of benchmark data. A turn is one `remember` of a LoCoMo conversation and one
`context`, with its receipt, on one of its questions. The two sides take turns, each on a ledger of
its own. Over HTTP each call is authenticated, and each write has an idempotency key.
"""

import argparse
import json
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from uuid import uuid4

import httpx2

import claimledger

SCOPE = "user/8f3a"
Call = Callable[..., object]


def read_jsonl(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@contextmanager
def in_the_library(db: str) -> Iterator[Call]:
    with claimledger.open(db, f"library-{uuid4().hex}") as ledger:
        yield lambda name, **arguments: getattr(ledger.within(SCOPE), name)(**arguments)


@contextmanager
def over_http(db: str) -> Iterator[Call]:
    ledger = f"server-{uuid4().hex}"
    token = claimledger.add_token(db, "agent", role="writer", ledgers=[ledger], scopes=[SCOPE])
    command = [sys.executable, "-m", "claimledger", "--db", db, "--ledger", ledger]
    command += ["serve", "--port", "0"]
    printed = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **printed) as server:
        url = f"{server.stdout.readline().split()[-1]}/v1/ledgers/{ledger}/"
        headers = {"Authorization": f"Bearer {token.secret}"}
        try:
            with httpx2.Client(base_url=url, headers=headers, trust_env=False) as http:

                def call(name: str, **arguments: object) -> object:
                    key = {"Idempotency-Key": uuid4().hex}
                    return http.post(name, json=arguments, headers=key).raise_for_status().json()

                yield call
        finally:
            server.terminate()


def measure(sides: dict[str, Call], turns: list[dict], questions: list[dict]) -> None:
    times: dict[str, dict[str, list[float]]] = {
        side: {"remember": [], "context": []} for side in sides
    }
    for number, (turn, asked) in enumerate(zip(turns, cycle(questions))):
        said = {"id": turn["id"], "role": "user", "name": turn["speaker"], "content": turn["text"]}
        calls = {
            "remember": {"messages": [said], "thread": turn["thread"], "time": turn["time"]},
            "context": {"question": asked["question"], "user": turn["speaker"]},
        }
        for side in sorted(sides, reverse=number % 2 == 1):
            for name, arguments in calls.items():
                start = perf_counter()
                sides[side](name, **arguments)
                times[side][name].append(1000 * (perf_counter() - start))
    for own in times.values():
        own["turn"] = [sum(pair) for pair in zip(*own.values(), strict=True)]
    print(f"{len(turns)} turns, median ms   library    HTTP   ratio")
    for name in ("remember", "context", "turn"):
        library, http = (statistics.median(times[side][name]) for side in ("library", "http"))
        print(f"{name:22}{library:9.1f}{http:8.1f}{http / library:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db", help="A PostgreSQL URL. By default, a temporary SQLite file each.")
    parser.add_argument("--conversation", default="conv-26")
    given = parser.parse_args()
    turns, questions = (
        read_jsonl(given.data / "locomo" / f"{given.conversation}.{part}.jsonl")
        for part in ("docs", "questions")
    )
    with (
        TemporaryDirectory() as folder,
        in_the_library(given.db or f"{folder}/library.db") as library,
        over_http(given.db or f"{folder}/server.db") as http,
    ):
        measure({"library": library, "http": http}, turns, questions)


if __name__ == "__main__":
    main()
