"""Date expressions, scored by their data's own rule, and the cost of reading dates in prose.

    python benchmarks/dates.py DATA

DATA holds the folders dates and timeqa. The baseline is dateparser, if it is installed.
"""

import json
import sys
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

import spacy

from claimledger.english.dates import periods
from claimledger.extract.grammar.dates import Calendar

Answer = tuple[date, date] | None
KINDS = ("day", "period", "range", "vague")


def read_jsonl(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").strip().split("\n")]


def overlaps(one: tuple, other: tuple) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def ours(case: dict) -> Answer:
    today = datetime.fromisoformat(case["reference"]).date()
    for period in periods(case["text"], today, day_first=False):
        if overlaps(period.span, case["span"]):
            return period.start and (period.start, period.end)
    return None


def baseline(case: dict) -> Answer:
    from dateparser.date import DateDataParser
    from dateparser.search import search_dates

    settings = {"RELATIVE_BASE": datetime.fromisoformat(case["reference"])}
    for words, moment in search_dates(case["text"], ["en"], settings) or ():
        start = case["text"].find(words)
        if overlaps((start, start + len(words)), case["span"]):
            day = moment.date()
            unit = DateDataParser(["en"], settings=settings).get_date_data(words).period
            if unit == "year":
                return date(day.year, 1, 1), date(day.year + 1, 1, 1)
            if unit == "month":
                return day.replace(day=1), (day.replace(day=28) + timedelta(4)).replace(day=1)
            if unit == "week":
                return day - timedelta(day.weekday()), day + timedelta(7 - day.weekday())
            return day, day + timedelta(1)
    return None


def is_right(case: dict, answer: Answer) -> bool:
    if answer is None:
        return False
    start, end = (day.isoformat() for day in answer)
    if case["kind"] == "vague":
        return overlaps((start, end), (case["start"], case["end"]))
    is_alternative = case["kind"] == "range" and end == case.get("end_alt")
    return start == case["start"] and (end == case["end"] or is_alternative)


def score(label: str, resolve: Callable[[dict], Answer], cases: list[dict]) -> None:
    answers = [resolve(case) for case in cases]
    right = [case["kind"] for case, it in zip(cases, answers, strict=True) if is_right(case, it)]
    kinds = [case["kind"] for case in cases]
    by_kind = ", ".join(f"{kind} {right.count(kind)}/{kinds.count(kind)}" for kind in KINDS)
    print(
        f"{label} ({len(cases)}): accuracy {len(right) / len(cases):.3f}, "
        f"precision {len(right) / max(1, sum(map(bool, answers))):.3f}; {by_kind}"
    )


def speed(texts: list[str]) -> None:
    """One pass, so neither side has met the text before. Taking turns evens out a busy machine."""
    language = spacy.blank("en")
    language.add_pipe("sentencizer")
    theirs = mine = found = read = 0
    for text in texts:
        start = time.process_time()
        document = language(text)
        theirs += time.process_time() - start
        sentences = [sentence.text for sentence in document.sents]
        start = time.process_time()
        calendar = Calendar(date(2021, 6, 1), UTC)
        found += sum(1 for sentence in sentences for _ in calendar.dates(sentence))
        mine += time.process_time() - start
        read += len(sentences)
    print(
        f"{found} dates in {read} sentences: {mine:.2f} s of CPU, "
        f"{mine / theirs:.2f} times spaCy's tokenizer and sentencizer"
    )


if __name__ == "__main__":
    data = Path(sys.argv[1])
    speed([document["text"] for document in read_jsonl(data / "timeqa" / "docs.jsonl")])
    everything = read_jsonl(data / "dates" / "cases.jsonl")
    score("tuning", ours, [case for index, case in enumerate(everything) if index % 3 != 2])
    score("held out", ours, everything[2::3])
    score("all", ours, everything)
    if find_spec("dateparser"):
        score("dateparser, all", baseline, everything)
