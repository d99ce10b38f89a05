"""Conversations: whether a change leaves a value silently stale, and what fills a profile.

python benchmarks/conversations.py CASES [updates] [profile] [--show]

CASES is a folder with updates*.jsonl and profile*.jsonl. Each file is reported apart.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

import claimledger

USER = "Ana Roe"
FIRST, THEN, ASKED = "2025-01-15T10:00:00", "2025-06-15T10:00:00", "2025-07-01"


def read_jsonl(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def is_same(wanted: str | None, value: str) -> bool:
    """Whether a claim's value is the one wanted, whatever its case, spacing and legal form."""
    if wanted is None:
        return False
    if "@" in wanted:  # a dot tells two addresses apart
        return wanted.casefold() == value.casefold()
    one, other = (
        plain(re.sub(r"(?i) (ltd|limited|plc|inc)\.?$", "", it)) for it in (wanted, value)
    )
    return one == other


def outcomes(case: dict) -> list[str]:
    """What became of one update or control."""
    with claimledger.open(":memory:") as ledger:
        ledger.remember([{"role": "user", "content": case["first"]}], user=USER, time=FIRST)
        before = ledger.as_of(valid_at=ASKED).get(USER, case["predicate"])
        ledger.remember(case["then"], user=USER, time=THEN)
        answer = ledger.as_of(valid_at=ASKED).get(USER, case["predicate"])
    if not any(is_same(case["old"], side.value) for side in before.values):
        return ["first turn unread"]
    held = [side for side in answer.values if not side.negated]
    holds = answer.status == "supported" and any(is_same(case["old"], it.value) for it in held)
    is_doubted = bool(getattr(answer, "unread", ()))
    if not case["changed"]:
        return ["control", *["disturbed"] * (is_doubted or not holds)]
    found = ["change"]
    if holds:
        found.append("caught by an unread passage" if is_doubted else "silently stale")
    if case["new"]:
        is_alone = len(held) == 1 and is_same(case["new"], held[0].value)
        found += ["new", *["alone"] * (is_alone and answer.status == "supported")]
    return found


def updates(path: Path, show: bool) -> None:
    counts = Counter()
    for case in read_jsonl(path):
        counts.update(found := outcomes(case))
        faults = {"silently stale", "disturbed", "first turn unread"}.intersection(found)
        if "new" in found and "alone" not in found:
            faults.add("not the new value alone")
        if show and faults:
            said = " / ".join(turn["content"] for turn in case["then"])
            print(f"  {case['id']} {case['predicate']}, {', '.join(sorted(faults))}: {said}")
    print(
        f"{path.name}: silently stale {counts['silently stale']} of {counts['change']} "
        f"({counts['caught by an unread passage']} more caught by an unread passage); "
        f"the new value alone {counts['alone']} of {counts['new']}; "
        f"controls disturbed {counts['disturbed']} of {counts['control']}; "
        f"left out, as the first turn gave no claim: {counts['first turn unread']}"
    )


def profile(path: Path, show: bool) -> None:
    counts = Counter()
    for case in read_jsonl(path):
        with claimledger.open(":memory:") as ledger:
            ledger.remember(case["turns"], user=USER, time=FIRST)
            claims = list(ledger.as_of().history(USER))
        values = [claim.value for claim in claims]
        stated = [it.value for it in claims if it.modality == "stated" and not it.negated]
        missed = [it for it in case["facts"] if not any(plain(it) in plain(v) for v in values)]
        wrong = [it for it in case["not_facts"] if any(plain(it) in plain(v) for v in stated)]
        counts.update(facts=len(case["facts"]), missed=len(missed))
        counts.update(not_facts=len(case["not_facts"]), wrong=len(wrong))
        if show and (missed or wrong):
            print(f"  {case['id']}: missed {missed}, wrongly claimed {wrong}")
    print(
        f"{path.name}: facts found {counts['facts'] - counts['missed']} of {counts['facts']}; "
        f"not_facts claimed {counts['wrong']} of {counts['not_facts']}"
    )


def main() -> None:
    parts = {"updates": updates, "profile": profile}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--show", action="store_true", help="list each case that falls short")
    given = parser.parse_args()
    folder = given.cases / "conversations"
    for name in given.parts or parts:
        for path in sorted((folder if folder.is_dir() else given.cases).glob(f"{name}*.jsonl")):
            parts[name](path, given.show)


if __name__ == "__main__":
    main()
