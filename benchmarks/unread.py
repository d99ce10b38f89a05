"""Unread passages: how often real text gives one, and what looking for them costs `get`.

python benchmarks/unread.py DATA [chats] [filings] [cost]
"""

import argparse
import csv
import json
import time
from collections import Counter
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

import claimledger

# Each speaker is given these before they speak. None is true, and no conversation mentions one.
PLANTED = {
    "address": "14 Harbour Road, Bristol BS1 4RN",
    "residence": "Leeds",
    "employer": "Kelpworks Ltd",
    "phone": "07700 900123",
    "email": "ana.roe@example.org",
    "iban": "GB82WEST12345698765432",
}
GETS = 300


def plant(ledger, name: str) -> None:
    for predicate, value in PLANTED.items():
        ledger.claim(name, predicate, value, source="form")


def report(what: str, counts: Counter) -> None:
    print(f"{what}: {counts[True]} of {counts.total()} have an unread passage")


def chats(data: Path) -> None:
    """The answers about each speaker once the whole conversation is in. Every third is apart."""
    for name in ("locomo", "beam"):
        found, planted, turns = Counter(), [Counter(), Counter()], Counter()
        for number, path in enumerate(sorted((data / name).glob("*.docs.jsonl"))):
            said = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
            speakers = sorted({it["speaker"] for it in said} - {"assistant"})
            with claimledger.open(":memory:") as ledger:
                for speaker in speakers:
                    plant(ledger, speaker)
                for thread, each in groupby(said, lambda turn: turn["thread"]):
                    ledger.remember(list(map(message, each)), thread=thread)
                for answer in (it for who in speakers for it in ledger.as_of().facts(who)):
                    is_planted = any(it.value in PLANTED.values() for it in answer.values)
                    (planted[number % 3 == 2] if is_planted else found)[bool(answer.unread)] += 1
            turns.update(speakers=len(speakers))
            turns.update(turns=sum(it["speaker"] != "assistant" for it in said))
        print(f"{name}: {turns['turns'] // turns['speakers']} turns a speaker")
        report("  answers that the rules read", found)
        report("  planted answers", planted[0])
        report("  planted answers, in the unread third", planted[1])


def message(turn: dict) -> dict:
    role = "assistant" if turn["speaker"] == "assistant" else "user"
    return {"role": role, "content": turn["text"], "name": turn["speaker"], "time": turn["time"]}


def filings(data: Path) -> None:
    """Every answer in one ledger of all the filings."""
    with (data / "filings" / "manifest.csv").open(encoding="utf-8", newline="") as manifest:
        rows = list(csv.DictReader(manifest))
    with claimledger.open(":memory:") as ledger:
        for row in rows:
            ledger.ingest_path(data / "filings" / "docs" / row["file"], time=row["time"])
        view = ledger.as_of()
        answers = (view.get(it.subject, it.predicate) for it in view.facts())
        report("filings", Counter(bool(answer.unread) for answer in answers))


def seconds(ledger, name: str) -> tuple[float, float]:
    """The least CPU time of a `get`, over five rounds: with unread passages, and without."""

    def timed() -> float:
        view, start = ledger.as_of(), time.process_time()
        for _ in range(GETS):
            view.get(name, "address")
        return (time.process_time() - start) / GETS

    def without() -> float:
        none = lambda _, answers, *__: [() for _ in answers]  # noqa: E731
        with patch("claimledger.retrieve.unread.passages.unread_of_each", none):
            return timed()

    rounds = [(timed(), without()) for _ in range(5)]
    return min(it for it, _ in rounds), min(it for _, it in rounds)


def cost(_: Path) -> None:
    def show(what: str, name: str) -> None:
        start = time.process_time()
        ledger.as_of().get(name, "address")
        first = time.process_time() - start
        whole, bare = seconds(ledger, name)
        print(f"{what}: {whole / bare:.2f} times a bare get; the first, {first / bare:.0f} times")

    def talk(name: str, count: int) -> None:
        turns = [
            {"role": "user", "content": f"is order {at} on its way yet"} for at in range(count)
        ]
        ledger.remember(turns, user=name)

    with claimledger.open(":memory:") as ledger:
        plant(ledger, "Ana Roe")
        plant(ledger, "Lev Marsh")
        show("no text", "Ana Roe")
        talk("Ana Roe", 20)
        ledger.as_of().get("Ana Roe", "address")
        users = 0
        for others in (1_000, 10_000):
            while users * 100 < others:
                talk(f"Customer {(users := users + 1)}", 100)
            show(f"no turn of the subject's, {others:,} of others", "Lev Marsh")
            show(f"20 turns of the subject's, {others:,} of others", "Ana Roe")
        talk("Lev Marsh", 1_000)
        show("1,000 turns of the subject's", "Lev Marsh")


def main() -> None:
    parts = {"chats": chats, "filings": filings, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*")
    given = parser.parse_args()
    for name in given.parts or parts:
        parts[name](given.data)


if __name__ == "__main__":
    main()
