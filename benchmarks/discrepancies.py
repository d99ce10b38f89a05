"""Discrepancies found and false alarms, in search and in a sweep, and what each costs.

    python benchmarks/discrepancies.py DATA [PART ...] [--keep FOLDER]

DATA holds a folder for each set. An alarm is a discrepancy or a conflict of claims. A third of each
set of pairs was not read in tuning, and is reported apart.
"""

import argparse
import gc
import json
import re
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean
from unittest import mock

import claimledger
from claimledger.retrieve.search import evidence

CASES = Path(__file__).parents[1] / "tests" / "retrieve" / "discrepancies"
PAIRS = ("revisions", "summedits", "vitaminc", "symmetric")
CHATS = ("contradiction_resolution", "knowledge_update")
SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9)]{2}[.!?])\s+|\n+")
QUESTIONS = 200


def read_jsonl(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").strip().split("\n")]


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"


def seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


@contextmanager
def ledger_of(path: Path, how: argparse.Namespace) -> Iterator[claimledger.Ledger]:
    with claimledger.open(how.keep / f"{path.parent.name}-{path.stem}.db") as ledger:
        ledger.ingest_path(path)
        yield ledger


@contextmanager
def view_of(pairs: list[dict]) -> Iterator[claimledger.View]:
    with claimledger.open(":memory:") as ledger:
        for pair in pairs:
            for side in "ab":
                ledger.ingest(pair[side], pair["id"] + side, title=pair[f"title_{side}"])
        yield ledger.as_of()


def sources_flagged(item: claimledger.Item) -> set[str]:
    """The sources that an item is said to disagree with."""
    rivals = {claim.citation.source for claim in item.claims if claim.id in item.rivals}
    return rivals | {each.citation.source for each in item.discrepancies}


def cases(how: argparse.Namespace) -> None:
    """All the pairs of a file are in one ledger, and each is searched for by its question."""
    table("cases, in search", "close pairs", "in other words", "controls")
    for name in ("given", "own", "blind"):
        pairs = read_jsonl(CASES / f"{name}.jsonl")
        with view_of(pairs) as view:
            for pair in pairs:
                own = {pair["id"] + side for side in "ab"}
                items = [
                    it for it in view.search(pair["question"]).items if it.citation.source in own
                ]
                # A control is disturbed by an alarm with any source, and not only with its pair.
                others = set().union(*map(sources_flagged, items))
                pair["flagged"] = bool(others if pair["label"] == "consistent" else others & own)
        kinds = (True, False, None)
        row(name, *(share([it["flagged"] for it in pairs if it.get("close") is k]) for k in kinds))


def is_alarm(pair: dict) -> bool:
    with claimledger.open(":memory:") as ledger:
        for side in "ab":
            ledger.ingest(pair[side], side, title=pair.get("title"))
        view = ledger.as_of()
        found = [[side.citation.source for side in it.sides] for it in view.discrepancies()]
        found += [
            [claim.citation.source for side in it.values for claim in side.claims]
            for it in view.conflicts()
        ]
    return any(set(sources) == {"a", "b"} for sources in found)


def pairs(how: argparse.Namespace) -> None:
    """Each pair is a ledger of its own, and is swept."""
    table("pairs, in a sweep", "pairs", "precision", "recall", "held out: precision", "recall")
    for name in PAIRS:
        every = read_jsonl(how.data / name / "pairs.jsonl")
        judged = [(is_alarm(pair), pair["label"] == "contradiction") for pair in every]
        keys = (zlib.crc32((pair.get("title") or pair["a"]).encode()) for pair in every)
        held_out = [it for it, key in zip(judged, keys, strict=True) if key % 3 == 0]
        cells = []
        for some in (judged, held_out):
            right = some.count((True, True))
            cells += [f"{right / max(sum(it[at] for it in some), 1):.3f}" for at in (0, 1)]
        row(name, len(every), *cells)


def pools(how: argparse.Namespace) -> None:
    """Ordinary text, in which nearly every discrepancy is a false alarm."""
    newest = {it["id"]: it for it in read_jsonl(how.data / "policies" / "versions.jsonl")}
    policies = how.keep / "policies.jsonl"
    policies.write_text("".join(json.dumps(it) + "\n" for it in newest.values()), "utf-8")
    paths = {name: sorted((how.data / name).glob("*.docs.jsonl")) for name in ("2wiki", "locomo")}
    table("pool, in a sweep", "sentences", "discrepancies", "per 1,000")
    for name, files in (paths | {"policies": [policies]}).items():
        sentences = alarms = 0
        for path in files:
            sentences += sum(
                len(SENTENCE_BREAK.split(it["text"].strip())) for it in read_jsonl(path)
            )
            with ledger_of(path, how) as ledger:
                alarms += len(ledger.as_of().discrepancies())
        row(name, sentences, alarms, f"{1000 * alarms / sentences:.2f}")


def chats(how: argparse.Namespace) -> None:
    """The questions whose context shows a discrepancy, and one with a turn of their evidence."""
    found: dict[str, list[tuple[bool, bool]]] = {name: [] for name in (*CHATS, "the rest")}
    for path in sorted((how.data / "beam").glob("*.docs.jsonl")):
        with ledger_of(path, how) as ledger:
            view = ledger.as_of()
            for asked in read_jsonl(path.with_name(path.name.replace(".docs.", ".questions."))):
                items = view.context(asked["question"]).items
                cited = {s.citation.source for i in items for d in i.discrepancies for s in d.sides}
                group = found.get(asked["category"], found["the rest"])
                group.append((bool(cited), not cited.isdisjoint(asked["evidence"])))
    table("beam, in a context", "any discrepancy", "one that cites its evidence")
    for name, flags in found.items():
        row(name, *(share([it[at] for it in flags]) for at in (0, 1)))


def none_found(*_: object) -> dict:
    """Stands in for the step that is being timed. A mock's own cost would flatter it."""
    return {}


def search_cost(view: claimledger.View, questions: list[str]) -> tuple[float, float]:
    """The seconds that these searches take without discrepancies, and with them.

    Each is timed once, since a second time would find its sentences already parsed.
    """
    without = whole = 0.0
    gc.disable()  # or one collection, falling on either side, would outweigh the difference
    for question in questions:
        search = partial(view.search, question)
        with mock.patch.object(evidence, "discrepancies_of", none_found):
            search()
            without += seconds(search)
        whole += seconds(search)
    gc.enable()
    return without, whole


def speed(how: argparse.Namespace) -> None:
    """CPU time, as ratios within this run."""
    table("search", "ms without", "with discrepancies, times that")
    for name in ("2wiki", "locomo", "beam"):
        without = whole = count = 0
        paths = sorted((how.data / name).glob("*.docs.jsonl"))
        for path in paths:
            asked = read_jsonl(path.with_name(path.name.replace(".docs.", ".questions.")))
            questions = [it["question"] for it in asked[: QUESTIONS // len(paths)]]
            with ledger_of(path, how) as ledger:
                plain, full = search_cost(ledger.as_of(), questions)
            without, whole, count = without + plain, whole + full, count + len(questions)
        row(name, f"{1000 * without / count:.1f}", f"{whole / without:.2f}")
    given = read_jsonl(CASES / "given.jsonl")
    with view_of(given) as view:
        without, whole = search_cost(view, [it["question"] for it in given])
    row("the given cases", f"{1000 * without / len(given):.1f}", f"{whole / without:.2f}")
    table("sweep of 2wiki", "seconds for a tenth", "for the whole", "ratio")
    path, tenth = how.data / "2wiki" / "wiki.docs.jsonl", how.keep / "tenth.jsonl"
    tenth.write_text("".join(json.dumps(it) + "\n" for it in read_jsonl(path)[::10]), "utf-8")
    with ledger_of(tenth, how) as few, ledger_of(path, how) as many:
        # Means over as much text on each side. The best run of a small one collects no garbage.
        small = mean(seconds(few.as_of().discrepancies) for _ in range(30))
        large = mean(seconds(many.as_of().discrepancies) for _ in range(3))
    row("", f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}")


def main() -> None:
    parts = {part.__name__: part for part in (cases, pairs, pools, chats, speed)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--keep", type=Path, help="a folder to keep the ledgers in between runs")
    how = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        how.keep = how.keep or Path(scratch)
        for name in how.parts:
            parts[name](how)


if __name__ == "__main__":
    main()
