"""Truth finding, snapshots and duplicate names, each scored by its data's own rule.

    python benchmarks/contradictions.py DATA

DATA holds the folders flights, sp500, names and aliases.
"""

import csv
import json
import random
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from rapidfuzz import fuzz, utils

import claimledger
from claimledger.retrieve.duplicates import alike_pairs, short_names

AIRLINES = {"aa", "ua", "CO"}


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_jsonl(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").strip().split("\n")]


def clock_time(value: str) -> str | None:
    found = re.search(r"(\d{1,2}):(\d\d)\s*(a|p|noon)", value, re.IGNORECASE)
    return found and f"{int(found[1])}:{found[2]} {'am' if found[3].lower() == 'a' else 'pm'}"


def flights(folder: Path, left_out: set[str]) -> None:
    truth = {
        (r["flight"], r["attribute"]): clock_time(r["value"])
        for r in read_csv(folder / "truth.csv")
    }
    rows = [
        row | {"value": value}
        for row in read_csv(folder / "claims.csv")
        if (value := clock_time(row["value"])) and row["source"] not in left_out
    ]
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row in rows:
        votes[row["flight"], row["attribute"]][row["value"]] += 1
    with tempfile.TemporaryDirectory() as scratch, claimledger.open(":memory:") as ledger:
        table = Path(scratch, "claims.jsonl")
        table.write_text("\n".join(map(json.dumps, rows)), "utf-8")
        for attribute in sorted({attribute for _, attribute in truth}):
            ledger.define(attribute, policy="evidence")
        ledger.import_table(table, rename={"flight": "subject", "attribute": "predicate"})
        raised = {(each.subject, each.predicate) for each in ledger.as_of().conflicts()}
        chosen = {
            (fact.subject, fact.predicate): fact.preferred
            if fact.conflicts
            else fact.values[0].value
            for fact in ledger.as_of().facts()
        }
    real = {key for key, counts in votes.items() if len(counts) > 1}
    right = sum(chosen.get(key) == value for key, value in truth.items())
    majority = sum(votes[key].most_common(1)[0][0] == truth[key] for key in truth if votes[key])
    print(
        f"flights{' without airlines' * bool(left_out)}: {len(raised & real)} of {len(real)} "
        f"disagreements raised, {len(raised - real)} false; evidence {right / len(truth):.3f}, "
        f"majority {majority / len(truth):.3f}, of {len(truth)}"
    )


def snapshots(folder: Path, *, shuffled: bool) -> None:
    series = read_jsonl(folder / "snapshots.jsonl")
    rename = {"Security": "Name", "GICS Sector": "Sector"}
    with claimledger.open(":memory:", importing=not shuffled) as ledger:
        refused = 0
        for each in random.Random(0).sample(series, len(series)) if shuffled else series:
            report = ledger.import_table(
                folder / each["file"],
                key="Symbol",
                rename=rename,
                source="index",
                snapshot=each["time"][:10],
                recorded_at=None if shuffled else each["time"],
            )
            refused += len(report.refused)
        exact = cells = 0
        for each in series:
            expected = {
                (row["Symbol"], re.sub(r"\W", "_", rename.get(column, column).lower())): [
                    cell.strip()
                ]
                for row in read_csv(folder / each["file"])
                if None not in row and None not in row.values()
                for column, cell in row.items()
                if column != "Symbol" and cell.strip()
            }
            view = ledger.as_of(None, each["time"]) if shuffled else ledger.as_of(each["time"])
            held = {
                (f.subject, f.predicate): [side.value for side in f.values] for f in view.facts()
            }
            exact, cells = exact + (held == expected), cells + len(expected)
        conflicts = len(ledger.as_of().conflicts()) + len(ledger.as_of().conflicts(closed=True))
    print(
        f"sp500 {'shuffled' if shuffled else 'in turn'}: {exact} of {len(series)} exact "
        f"({cells} cells), {conflicts} conflicts ever, {refused} ragged rows reported"
    )


def scores(pairs: list[dict], field: str, least: float) -> tuple[float, float, float]:
    proposed = [pair["same"] for pair in pairs if pair[field] >= least]
    hits, same = sum(proposed), sum(pair["same"] for pair in pairs)
    return hits / max(1, len(proposed)), hits / same, 2 * hits / (len(proposed) + same)


def names(folder: Path) -> None:
    """Each pair goes through blocking as well as scoring, on its names alone."""
    pairs = read_jsonl(folder / "pairs.jsonl")
    for pair in pairs:
        both = [pair["a"], pair["b"]]
        found = [likeness.score for *_, likeness in (*alike_pairs(both), *short_names(both))]
        pair["ours"] = max(found, default=0)
        pair["plain"] = fuzz.token_sort_ratio(pair["a"], pair["b"], processor=utils.default_process)
    subsets = {"all": pairs}
    if "synthetic" in pairs[0]:
        subsets["not synthetic"] = [pair for pair in pairs if not pair["synthetic"]]
    for label, subset in subsets.items():
        sweep = [scores(subset, "ours", least) for least in range(1, 101)]
        careful = max((recall for precision, recall, _ in sweep if precision >= 0.98), default=0)
        plain = max(scores(subset, "plain", least)[2] for least in range(50, 101))
        precision, recall, f1 = sweep[0]
        print(
            f"{folder.name}, {label} ({len(subset)}): precision {precision:.2f}, "
            f"recall {recall:.2f}, F1 {f1:.2f}; recall at precision 0.98: {careful:.2f}; "
            f"token_sort_ratio's best F1 {plain:.2f}"
        )


def many_names(count: int = 100_000, planted: int = 1000) -> None:
    chance = random.Random(0)

    def word() -> str:
        syllables = (
            chance.choice("bdfghjklmnprstvz") + chance.choice("aeiou")
            for _ in range(chance.randint(2, 4))
        )
        return "".join(syllables).title()

    given, family = [word() for _ in range(2000)], [word() for _ in range(20_000)]
    # Some names are far more common than others, which is what makes blocks large.
    firsts, lasts = (
        chance.choices(pool, [1 / (rank + 10) for rank in range(len(pool))], k=2 * count)
        for pool in (given, family)
    )
    people = list(dict.fromkeys(map(" ".join, zip(firsts, lasts, strict=True))))[: count - planted]
    slips = {}
    for name in chance.sample(people, planted):
        place = chance.randrange(1, len(name))
        slips[name] = name[:place] + chance.choice("aeioumnrst") + name[place:]
    with claimledger.open(":memory:") as ledger:
        start = time.perf_counter()
        rows = (
            {"subject": name, "predicate": "seen", "value": True}
            for name in [*people, *slips.values()]
        )
        ledger.claim_many(rows, source="list")
        loaded = time.perf_counter()
        found = {frozenset(each.name for each in p.names) for p in ledger.as_of().duplicates()}
        done = time.perf_counter()
    caught = sum(frozenset(pair) in found for pair in slips.items())
    print(
        f"{len(people) + planted} names: proposals in {done - loaded:.0f} s, "
        f"{(done - loaded) / (loaded - start):.1f} times the load; "
        f"{caught} of {planted} slips found"
    )


if __name__ == "__main__":
    data = Path(sys.argv[1])
    flights(data / "flights", set())
    flights(data / "flights", AIRLINES)
    snapshots(data / "sp500", shuffled=False)
    snapshots(data / "sp500", shuffled=True)
    names(data / "names")
    names(data / "aliases")
    many_names()
