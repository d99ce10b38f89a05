"""The median search among 100,000 passages, as a ratio to FTS5's for the same words.

    python benchmarks/search_speed.py DATA [documents] [chat] [--passages N] [--keep FOLDER]

No set in DATA is that large, so its sentences are dealt at random into new sources: titled
documents from 2wiki and musique, or turns from locomo. The questions are those sets' own. To keep
the build short, the rules read only each source's opening sentence, and each of those once.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from unittest import mock

from msgspec.structs import replace
from retrieval import Finder, fts5, read_jsonl

import claimledger
from claimledger.extract.grammar import engine
from claimledger.ledger.textindex.terms import PASSAGE_LENGTH

SETS = {"documents": ("2wiki", "musique"), "chat": ("locomo",)}
QUESTIONS = 100
TURNS_PER_THREAD = 20
SENTENCE_BREAK = re.compile(r"(?<=[a-z]{2}[.!?]) ")


def rows(data: Path, shape: str, part: str) -> list[dict]:
    paths = (path for name in SETS[shape] for path in sorted((data / name).glob(f"*.{part}.jsonl")))
    return [row for path in paths for row in read_jsonl(path)]


def dealt(originals: list[dict]) -> Iterator[dict]:
    """Each opens as an original does, under its title or speaker, and goes on as others do."""
    chance = random.Random(0)
    split = [SENTENCE_BREAK.split(each["text"]) for each in originals]
    sentences = [sentence for each in split for sentence in each]
    number = 0
    while True:
        for original, (opening, *_) in zip(originals, split, strict=True):
            text = " ".join([opening, *chance.sample(sentences, 2)])[:PASSAGE_LENGTH]
            source = original | {"id": str(number), "text": text}
            if "thread" in source:
                thread = number // TURNS_PER_THREAD
                source |= {"thread": str(thread), "time": str(date(2011, 1, 1) + timedelta(thread))}
            yield source
            number += 1


def reading_openings():
    extract, found = engine.extract, {}

    def read(source, *how):
        key = (source.title, source.speaker, SENTENCE_BREAK.split(source.text)[0])
        if key not in found:
            found[key] = extract(replace(source, text=key[-1]), *how)
        return found[key]

    return mock.patch.object(engine, "extract", read)


def ingest(ledger: claimledger.Ledger, sources: list[dict], path: Path) -> int:
    """Returns the position just after the last, even in a ledger that had them already."""
    mark = path.with_suffix(".position")
    if not mark.exists():
        path.write_text("\n".join(map(json.dumps, sources)))
        if refused := ledger.ingest_path(path).refused:
            raise SystemExit(f"{len(refused)} sources were refused, first {refused[0]}")
        mark.write_text(str(ledger.position))
    return int(mark.read_text())


def compare(label: str, view: claimledger.View, theirs: Finder, questions: list[str]) -> None:
    """The two take turns, so that a busy machine slows both. The time is the process's own."""
    finders = (lambda question, k: view.search(question, limit=k), theirs)
    times: tuple[list[float], ...] = ([], [])
    for question in questions:
        for find, taken in zip(finders, times, strict=True):
            start = time.process_time()
            find(question, 10)
            taken.append(1000 * (time.process_time() - start))
    mine, other = map(median, times)
    slow = ", ".join(f"{quantiles(each, n=20)[-1]:.1f}" for each in times)
    print(
        f"{label}: {mine:.1f} ms, FTS5 {other:.1f} ms, ratio {mine / other:.2f} "
        f"(95th percentiles {slow}; our first {times[0][0]:.0f})",
        flush=True,
    )


def measure(shape: str, how: argparse.Namespace, scratch: Path) -> None:
    sources = list(islice(dealt(rows(how.data, shape, "docs")), how.passages))
    asked = [row["question"] for row in rows(how.data, shape, "questions")]
    questions = random.Random(0).sample(asked, QUESTIONS)
    early, stem = len(sources) * 9 // 10, (how.keep or scratch) / f"{shape}-{how.passages}"
    with claimledger.open(f"{stem}.db") as ledger, reading_openings():
        past = ingest(ledger, sources[:early], Path(f"{stem}-early.jsonl"))
        now = ingest(ledger, sources[early:], Path(f"{stem}-late.jsonl"))
    for position, count in ((now, len(sources)), (past, early)):
        theirs = fts5(sources[:count], str(scratch / f"{shape}-{count}.fts5"))
        with claimledger.open(f"{stem}.db", read_only=True) as ledger:
            label = f"{shape}, {count:,} of {len(sources):,} passages"
            compare(label, ledger.as_of(position), theirs, questions)
            if position == now:
                keywords = [max(re.findall(r"\w+", each), key=len) for each in questions]
                compare(f"{label}, longest word alone", ledger.as_of(position), theirs, keywords)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("shapes", nargs="*", default=list(SETS))
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="a folder to keep the ledgers in between runs")
    how = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for shape in how.shapes:
            measure(shape, how, Path(scratch))


if __name__ == "__main__":
    main()
