"""Words a second from a file to committed claims, against spaCy's blank tokenizer and sentencizer.

    python benchmarks/ingest_speed.py DATA [--rounds N] [--jobs N] [--megabytes N] [--starts N]

DATA holds timeqa/docs.jsonl and locomo/. Each timing is of a fresh process, after its imports and
one short text, so neither side gains from a cache that an earlier round filled. The best round
counts. On a busy machine, the ratio by CPU time is the steadier; it leaves out other processes and
the disk.

It also times whole processes that ingest one sentence, against one that only imports spaCy, and the
rules alone on each turn of a chat.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from datetime import UTC
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import claimledger

# Its "'s" needs spaCy's tokenizer, which plain words alone would not set up.
WARM_UP = "Ana Roe moved to Leeds in May 2020, to her aunt's."
SHAPES: dict[str, Callable[[str], str]] = {
    "paragraphs": lambda text: text,
    "no line breaks or full stops": lambda text: re.sub(r"[.!?\n]", " ", text),
    "no spaces either": lambda text: re.sub(r"[.!?\s]", "-", text),
}


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    found: int
    megabytes: float


def timed(work: Callable[[], int]) -> Timing:
    start, cpu_start = time.perf_counter(), time.process_time()
    found = work()
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Timing(seconds, cpu_seconds, found, peak / (1e6 if sys.platform == "darwin" else 1e3))


def texts_in(file: Path) -> list[str]:
    return [json.loads(line)["text"] for line in file.read_bytes().splitlines()]


def split_sentences(file: Path) -> Timing:
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    pipeline(WARM_UP)
    return timed(lambda: sum(1 for doc in pipeline.pipe(texts_in(file)) for _ in doc.sents))


def ingest(file: Path, jobs: int = 1) -> Timing:
    """With several jobs, the time includes starting their processes."""
    workers = processes(jobs) if jobs > 1 else nullcontext()
    with tempfile.TemporaryDirectory() as folder, claimledger.open(f"{folder}/a.db") as ledger:
        ledger.ingest(WARM_UP, "warm-up")

        def work() -> int:
            with workers as executor:
                report = ledger.ingest_path(file, executor=executor)
            if report.refused:
                raise SystemExit(f"refused: {report.refused[0]}")
            return report.claims

        return timed(work)


def processes(number: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(number, get_context("spawn"))


def afresh(measure: Callable[..., Timing], *arguments: object) -> Timing:
    with processes(1) as process:
        return process.submit(measure, *arguments).result()


def compare(file: Path, rounds: int, jobs: int) -> None:
    words = sum(len(text.split()) for text in texts_in(file))
    sides = {"spaCy": (split_sentences, file), "ingest": (ingest, file)}
    if jobs > 1:
        sides[f"ingest, {jobs} jobs"] = (ingest, file, jobs)
    turns = [{name: afresh(*side) for name, side in sides.items()} for _ in range(rounds)]
    best = {name: min(turn[name] for turn in turns) for name in sides}
    print(f"{words:,} words gave {best['ingest'].found:,} claims\n")
    print(f"{'':18}{'words/s':>10}{'of spaCy':>10}{'seconds':>10}{'own CPU':>10}{'by CPU':>10}")
    for name, (seconds, cpu_seconds, *_) in best.items():
        share = best["spaCy"].seconds / seconds
        times = f"{seconds:10.1f}{cpu_seconds:10.1f}{best['spaCy'].cpu_seconds / cpu_seconds:10.2f}"
        print(f"{name:18}{words / seconds:10,.0f}{share:10.2f}{times}")


def whole_process(*arguments: str) -> tuple[float, float]:
    """The seconds and CPU seconds of Python with these arguments, in a folder with note.txt."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "note.txt").write_text(WARM_UP)
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=True)
        seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def first_ingests(rounds: int) -> None:
    program = f"import claimledger; claimledger.open('a.db').ingest({WARM_UP!r}, 'note')"
    sides = {
        "import spacy": ("-c", "import spacy"),
        "the library": ("-c", program),
        "the command": ("-m", "claimledger", "--db", "a.db", "ingest", "note.txt"),
    }
    turns = [{name: whole_process(*side) for name, side in sides.items()} for _ in range(rounds)]
    best = {name: [min(turn[name][at] for turn in turns) for at in (0, 1)] for name in sides}
    print(f"\n{'A first ingest':18}{'seconds':>10}{'of spaCy':>10}{'CPU':>10}{'by CPU':>10}")
    for name, times in best.items():
        pairs = zip(times, best["import spacy"], strict=True)
        print(f"{name:18}" + "".join(f"{own:10.2f}{own / spacy:10.2f}" for own, spacy in pairs))


def turn_times(file: Path) -> list[float]:
    """The CPU seconds that the rules take on each turn of a chat."""
    from claimledger.extract import read, rulebook
    from claimledger.model.sources import read_source

    rules, times = rulebook(()), []
    read(read_source("warm-up", WARM_UP, {}, UTC), UTC, rules)
    for turn in map(json.loads, file.read_bytes().splitlines()):
        source = read_source(turn["id"], turn["text"], turn | {"origin": "user"}, UTC)
        start = time.process_time()
        read(source, UTC, rules)
        times.append(time.process_time() - start)
    return times


def chat(file: Path) -> None:
    with processes(1) as process:
        times = [1000 * each for each in process.submit(turn_times, file).result()]
    print(f"\n{len(times)} turns, in CPU ms: median {median(times):.2f}, mean {mean(times):.2f}")


def long_text(file: Path, size: int) -> str:
    """The documents, again and again. Each round shifts the years, so that its claims are new."""
    whole, text = "\n\n".join(texts_in(file)), ""
    for shift in count():
        text += re.sub(r"\b(?:19|20)\d\d\b", lambda it, by=shift: str(int(it[0]) - by), whole)
        if len(text) >= size:
            break
    return text.encode()[:size].decode(errors="ignore")


def grow(file: Path, megabytes: float) -> None:
    sizes = (megabytes / 10, megabytes)
    print(f"\n{'One document':30}{'MB':>6}{'claims':>9}{'CPU s/MB':>10}{'growth':>8}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for shape, reshape in SHAPES.items():
            rates = []
            for size in sizes:
                document = Path(folder, "long.txt")
                document.write_text(reshape(long_text(file, int(size * 1e6))), "utf-8")
                _, cpu_seconds, claims, peak = afresh(ingest, document)
                rates.append(cpu_seconds / size)
                growth = rates[-1] / rates[0]
                print(f"{shape:30}{size:6g}{claims:9,}{rates[-1]:10.2f}{growth:8.2f}{peak:9,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="0 leaves out the comparison")
    parser.add_argument("--jobs", type=int, default=1, help="also time this many processes")
    parser.add_argument("--megabytes", type=float, default=10, help="0 leaves out long documents")
    parser.add_argument("--starts", type=int, default=5, help="0 leaves out the first ingest")
    given = parser.parse_args()
    file = given.data / "timeqa" / "docs.jsonl"
    if given.rounds:
        compare(file, given.rounds, given.jobs)
    if given.starts:
        first_ingests(given.starts)
    chat(given.data / "locomo" / "conv-26.docs.jsonl")
    if given.megabytes:
        grow(file, given.megabytes)


if __name__ == "__main__":
    main()
