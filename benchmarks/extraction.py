"""How right and how complete the extracted claims are, by each data set's own scoring rule.

Usage: python benchmarks/extraction.py DATA

Every third document is held out of the tuning of the rules, and is reported apart.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path
from statistics import fmean

import claimledger

REDOCRED = """employer position_held date_of_birth place_of_birth date_of_death place_of_death
citizenship spouse educated_at political_party residence chairperson headquarters
parent_organization owned_by founded_by inception dissolved member_of""".split()
# TimeQA's name for each predicate that it shares with the packs.
TIMEQA = {name: name for name in REDOCRED} | {"chief_executive_officer": "ceo"}
PARTS = {"tuned on": (0, 1), "held out": (2,), "all": (0, 1, 2)}


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def normal(name):
    words = re.findall(r"\w+", name.casefold())
    return " ".join(words[1:] if words[:1] == ["the"] else words)


def overlaps(one, other):
    first, second = set(normal(one).split()), set(normal(other).split())
    return bool(first and second) and (first <= second or second <= first)


def extract(documents):
    """For each document, the claims that it asserts; and the conflicts among all of them."""
    with claimledger.open(":memory:") as ledger:
        claims = {}
        for document in documents:
            write = ledger.ingest(document["text"], document["id"], title=document["title"])
            claims[document["id"]] = [
                claim for claim in write.claims if not claim.negated and claim.modality != "hedged"
            ]
        return claims, len(ledger.as_of().conflicts())


def names(entity, name, lenient):
    if normal(name) in map(normal, entity["aliases"]) or name == entity.get("value"):
        return True
    is_loose = lenient and entity["type"] != "TIME"
    return is_loose and any(overlaps(name, alias) for alias in entity["aliases"])


def fits(fact, prediction, lenient):
    predicate, subject, value = prediction
    orders = [(subject, value), (value, subject)][: 1 + (predicate == "spouse")]
    return fact["predicate"] == predicate and any(
        names(fact["subject"], one, lenient) and names(fact["object"], other, lenient)
        for one, other in orders
    )


def judge(claims, facts, lenient):
    """The indexes of the facts credited, and the predictions that match nothing."""
    distinct = {
        (claim.predicate, normal(claim.subject), normal(claim.value)): claim
        for claim in claims
        if claim.predicate in REDOCRED
    }
    credited, wrong = set(), []
    for claim in distinct.values():
        prediction = claim.predicate, claim.subject, claim.value
        matching = [index for index, fact in enumerate(facts) if fits(fact, prediction, lenient)]
        credited.update([index for index in matching if index not in credited][:1])
        wrong += [claim] * (not matching)
    return credited, wrong


def tally(documents, claims, gold, lenient):
    counts = defaultdict(Counter)
    for document in documents:
        facts = gold[document["id"]]
        credited, wrong = judge(claims[document["id"]], facts, lenient)
        for index, fact in enumerate(facts):
            for row in ["all", fact["predicate"], *["same sentence"] * fact["same_sentence"]]:
                counts[row].update(gold=1, right=index in credited)
        for claim in wrong:
            for row in ("all", claim.predicate):
                counts[row]["wrong"] += 1
    return counts


def scores(count):
    precision = count["right"] / max(1, count["right"] + count["wrong"])
    return f"{precision:.3f} / {count['right'] / max(1, count['gold']):.3f}"


def part_of(documents, part):
    return [document for index, document in enumerate(documents) if index % 3 in PARTS[part]]


def redocred(folder):
    documents, gold = lines(folder / "docs.jsonl"), defaultdict(list)
    for fact in lines(folder / "gold.jsonl"):
        gold[fact["doc"]].append(fact)
    claims, conflicts = extract(documents)
    print("Re-DocRED: precision / recall")
    for part in PARTS:
        strict, lenient = (
            tally(part_of(documents, part), claims, gold, it) for it in (False, True)
        )
        near = strict["same sentence"]
        print(
            f"  {part:9} strict {scores(strict['all'])}  lenient {scores(lenient['all'])}"
            f"  recall within a sentence {near['right'] / near['gold']:.3f}"
        )
    for name in REDOCRED:
        row = f"strict {scores(strict[name])}  lenient {scores(lenient[name])}"
        print(f"    {name:20} {row}  of {strict[name]['gold']}")
    stated = {key: [c for c in found if c.modality == "stated"] for key, found in claims.items()}
    print(f"  without `past` claims: strict {scores(tally(documents, stated, gold, False)['all'])}")
    print(f"  conflicts: {100 * conflicts / len(documents):.1f} per 100 documents")


def last_year(end):
    """The year of the last day covered. A day is an exclusive bound; a month or year is not."""
    return str((date.fromisoformat(end) - timedelta(1)).year) if len(end) == 10 else end[:4]


def is_found(row, claims, scoped):
    for claim in claims:
        is_fact = (
            claim.predicate == TIMEQA[row["predicate"]]
            and overlaps(claim.subject, row["subject"])
            and any(overlaps(claim.value, each["text"]) for each in row["objects"])
        )
        starts = (claim.valid_from or "")[:4] == row["from"][:4]
        ends = not row["to"] or (claim.valid_to and last_year(claim.valid_to) == row["to"][:4])
        if is_fact and (not scoped or (starts and ends)):
            return True
    return False


def timeqa(folder):
    documents = lines(folder / "docs.jsonl")
    gold = [
        row for row in lines(folder / "gold.jsonl") if row["objects"] and row["predicate"] in TIMEQA
    ]
    claims, _ = extract(documents)
    print("TimeQA: recall, of the 19 predicates above and chief_executive_officer")
    for part in PARTS:
        ids = {document["id"] for document in part_of(documents, part)}
        rows = [row for row in gold if row["doc"] in ids]
        near = [row for row in rows if row["years_in_paragraph"]]
        shares = [
            f"{label} {fmean(is_found(row, claims[row['doc']], scoped) for row in among):.3f}"
            f" of {len(among)}"
            for label, among, scoped in [
                ("fact", rows, False),
                ("scoped", rows, True),
                ("scoped with years in the paragraph", near, True),
            ]
        ]
        print(f"  {part:9} {';  '.join(shares)}")


if __name__ == "__main__":
    redocred(Path(sys.argv[1]) / "redocred")
    timeqa(Path(sys.argv[1]) / "timeqa")
