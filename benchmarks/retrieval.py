"""Mean evidence recall over the first k items, beside SQLite FTS5 and bm25s.

    python benchmarks/retrieval.py DATA [SET ...] [--ablate] [--dense] [--keep FOLDER]

DATA holds a folder for each set. Every third question is held out of tuning. An item counts only
for the source that it cites: not for its duplicates, nor for the rivals that it brings.
"""

import argparse
import json
import re
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from statistics import mean
from typing import NamedTuple, get_args

import bm25s
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS

import claimledger
from claimledger.results.evidence import Route

Finder = Callable[[str, int], list[str]]

DEPTHS = {
    "locomo": 10,
    "2wiki": 5,
    "hotpotqa": 5,
    "musique": 5,
    "beam": 10,
    "factconsolidation": 10,
}

# The rest build on the first. The others do nothing until they are asked for, or with no versions.
NOT_ABLATED = ("words", "dense", "feedback", "age", "versions")
OF_CONVERSATION = ("neighbours", "thread", "speaker", "preferences")


class Case(NamedTuple):
    """One question, and the recall of each system. With no evidence, 1 is for an empty answer."""

    group: str
    category: str
    depth: int
    is_held_out: bool
    recalls: dict[str, float]


def read_jsonl(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").strip().split("\n")]


def whole_text(document: dict) -> str:
    return " ".join(filter(None, map(document.get, ("title", "speaker", "text"))))


def fts5_query(question: str) -> str:
    words = dict.fromkeys(re.findall(r"[^\W_]+", question.lower()))
    telling = [word for word in words if word not in STOPWORDS_EN_PLUS] or words
    return " OR ".join(f'"{word}"' for word in telling)


def fts5(documents: list[dict], location: str = ":memory:") -> Finder:
    database = sqlite3.connect(location)
    database.execute("CREATE VIRTUAL TABLE t USING fts5(id UNINDEXED, text, tokenize=porter)")
    with database:
        database.executemany(
            "INSERT INTO t VALUES (?, ?)", ((each["id"], whole_text(each)) for each in documents)
        )
    best = "SELECT id, text FROM t WHERE t MATCH ? ORDER BY rank LIMIT ?"
    return lambda question, k: [row[0] for row in database.execute(best, (fts5_query(question), k))]


def bm25(documents: list[dict]) -> Finder:
    how = {"stopwords": "en_plus", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    model = bm25s.BM25()
    model.index(bm25s.tokenize(list(map(whole_text, documents)), **how), show_progress=False)

    def find(question: str, k: int) -> list[str]:
        [places], _ = model.retrieve(bm25s.tokenize(question, **how), k=k, show_progress=False)
        return [documents[place]["id"] for place in places]

    return find


def ours(view: claimledger.View, **options: object) -> Finder:
    def find(question: str, k: int) -> list[str]:
        evidence = view.search(question, limit=k, budget=None, **options)
        return [item.citation.source for item in evidence.items]

    return find


def systems(path: Path, ledger: claimledger.Ledger, how: argparse.Namespace) -> dict[str, Finder]:
    ledger.ingest_path(path)
    if how.embedder:
        ledger.embed(how.embedder)
    documents, view = read_jsonl(path), ledger.as_of()
    found = {"FTS5": fts5(documents), "bm25s": bm25(documents), "claimledger": ours(view)}
    if how.embedder:
        found["with dense"] = ours(view, embedder=how.embedder)
    if how.ablate:
        routes = [route for route in get_args(Route) if route not in NOT_ABLATED]
        if not any("speaker" in each or "thread" in each for each in documents):
            routes = [route for route in routes if route not in OF_CONVERSATION]
        found |= {f"without {route}": ours(view, without=route) for route in routes}
        found["words alone"] = ours(view, without=routes)
    return found


def cases(name: str, how: argparse.Namespace) -> Iterator[Case]:
    is_held_out = cycle([False, False, True])
    for path in sorted((how.data / name).glob("*.docs.jsonl")):
        questions = read_jsonl(path.with_name(path.name.replace(".docs.", ".questions.")))
        with claimledger.open(how.keep / f"{name}-{path.stem}.db") as ledger:
            finders = systems(path, ledger, how)
            for question in questions:
                category, gold = question["category"], set(question["evidence"])
                group, depth = name, DEPTHS[name]
                if name == "factconsolidation":
                    group, depth = f"{name}, {category}", 1 if category == "single_hop" else depth
                    category = path.name.partition(".")[0]
                if not gold:
                    group = f"{name}, share abstained on"
                found = {each: find(question["question"], depth) for each, find in finders.items()}
                recalls = {
                    each: len(gold.intersection(cited)) / len(gold) if gold else float(not cited)
                    for each, cited in found.items()
                }
                yield Case(group, category, depth, next(is_held_out), recalls)


def report(group: list[Case]) -> None:
    columns = {
        "all": group,
        "tuning": [case for case in group if not case.is_held_out],
        "held out": [case for case in group if case.is_held_out],
    }
    for category in sorted({case.category for case in group}):
        columns[category] = [case for case in group if case.category == category]
    columns = {heading: some for heading, some in columns.items() if some}
    print(f"\n| {group[0].group} @{group[0].depth} | {' | '.join(columns)} |")
    print(f"|{' --- |' * (len(columns) + 1)}")
    print(f"| questions | {' | '.join(str(len(some)) for some in columns.values())} |")
    for system in group[0].recalls:
        means = (100 * mean(case.recalls[system] for case in some) for some in columns.values())
        print(f"| {system} | {' | '.join(f'{each:.1f}' for each in means)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=list(DEPTHS))
    parser.add_argument("--ablate", action="store_true", help="also leave out each route in turn")
    parser.add_argument("--dense", action="store_true", help="also embed; fetches the model")
    parser.add_argument("--keep", type=Path, help="a folder to keep the ledgers in between runs")
    how = parser.parse_args()
    how.embedder = claimledger.Embedder.fetch(threads=1) if how.dense else None
    with tempfile.TemporaryDirectory() as scratch:
        how.keep = how.keep or Path(scratch)
        for name in how.sets:
            groups = defaultdict(list)
            for case in cases(name, how):
                groups[case.group].append(case)
            for group in groups.values():
                report(group)


if __name__ == "__main__":
    main()
