"""Agent memory: what a context holds, which proposals pass, and what each call costs.

python benchmarks/agent_memory.py DATA [context] [proposals] [speed]
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from statistics import mean, median

import claimledger

BUDGETS = (1000, 2000)
QUESTIONS_EACH = 60
SIZE = 2000


def read_jsonl(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def contexts(data: Path) -> None:
    """The share of LoCoMo's evidence turns in a context, beside a search with the same budget."""
    recalls, overruns = defaultdict(list), 0
    for path in sorted((data / "locomo").glob("*.docs.jsonl")):
        turns = read_jsonl(path)
        questions = read_jsonl(Path(str(path).replace(".docs.", ".questions.")))
        with claimledger.open(":memory:") as ledger:
            for thread, said in groupby(turns, lambda turn: turn["thread"]):
                messages = [
                    {"role": "user", "content": it["text"], "name": it["speaker"]}
                    | {"id": it["id"], "time": it["time"]}
                    for it in said
                ]
                ledger.remember(messages, thread=thread)
            view = ledger.as_of()
            for asked in random.Random(0).sample(questions, QUESTIONS_EACH):
                for budget in BUDGETS:
                    context = view.context(asked["question"], budget=budget)
                    overruns += len(context.to_prompt().encode()) > 4 * budget
                    found = {
                        "context": context.profile + context.items + context.turns,
                        "search": view.search(asked["question"], budget=budget).items,
                    }
                    for how, items in found.items():
                        ids = {item.citation.source.partition("#id:")[2] for item in items}
                        recalls[budget, how].append(mean(it in ids for it in asked["evidence"]))
    for (budget, how), each in recalls.items():
        print(f"{how}, {budget} tokens: recall {mean(each):.1%} on {len(each)} questions")
    print(f"contexts over budget: {overruns}")


def proposals(data: Path) -> None:
    """Re-DocRED's facts that one sentence states, as they are and with one part made wrong."""
    documents = {each["id"]: each for each in read_jsonl(data / "redocred" / "docs.jsonl")}
    facts = defaultdict(list)
    for fact in read_jsonl(data / "redocred" / "gold.jsonl"):
        facts[fact["doc"]].append(fact)
    tried, passed, chance = Counter(), Counter(), random.Random(0)
    with claimledger.open(":memory:") as ledger:
        for key, stated in list(facts.items())[1::2]:
            text = documents[key]["text"]
            ledger.ingest(text, key, title=documents[key]["title"])
            named = [it[part] for it in stated for part in ("subject", "object")]
            for fact in (it for it in stated if it["same_sentence"]):
                pairs = ((s, o) for s in fact["subject"]["spans"] for o in fact["object"]["spans"])
                subject, value = min(pairs, key=lambda pair: abs(pair[0][0] - pair[1][0]))
                true = {
                    "subject": fact["subject"]["aliases"][0],
                    "predicate": fact["predicate"],
                    "value": text[slice(*value)],
                    "quote": text[min(subject[0], value[0]) : max(subject[1], value[1])],
                }
                related = [it["subject"] for it in stated if it["object"] == fact["object"]]
                others = [it for it in named if it["type"] == fact["subject"]["type"]]
                others = [it for it in others if it not in (*related, fact["object"])]
                trials = {"true": true, "negated": true | {"negated": True}}
                trials["invented date"] = true | {"valid_from": "1066"}
                if others:
                    trials["other subject"] = true | {
                        "subject": chance.choice(others)["aliases"][0]
                    }
                for kind, claim in trials.items():
                    tried[kind] += 1
                    passed[kind] += is_accepted(ledger, key, claim)
    for kind, count in tried.items():
        print(f"{kind}: {passed[kind] / count:.1%} of {count} accepted")


def is_accepted(ledger: claimledger.Ledger, source: str, claim: dict) -> bool:
    try:
        ledger.propose(**claim, source=source)
    except claimledger.InputError:
        return False
    return True


def speed(data: Path) -> None:
    """Medians in CPU time, each as a ratio to a plainer call in the same run."""
    from claimledger.integrations.langgraph import LedgerStore

    paths = sorted((data / "locomo").glob("*.docs.jsonl"))
    texts = [turn["text"] for path in paths for turn in read_jsonl(path)]
    spare = iter(texts[SIZE:])

    def cost(call) -> float:
        spent = []
        for _ in range(31):
            start = time.process_time()
            call()
            spent.append(time.process_time() - start)
        return median(spent)

    def report(what: str, spent: float, base: float) -> None:
        print(f"{what}: {spent / base:.1f}x ({1000 * spent:.1f} ms)")

    question = "When did Caroline go to the support group?"
    with tempfile.TemporaryDirectory() as folder:
        with claimledger.open(Path(folder) / "talk.db") as ledger:
            ledger.remember(texts[:SIZE], user="Ana Roe")
            ingest = cost(lambda: ledger.ingest(next(spare), "note", speaker="Ana Roe"))
            search = cost(lambda: ledger.search(question))
            report("context / search", cost(lambda: ledger.context(question)), search)
            aged = cost(lambda: ledger.search(question, half_life="30d"))
            report("search with a half-life / without", aged, search)
            ledger.feedback(ledger.as_of().sources(limit=SIZE), True)
            report(
                f"search after {SIZE} votes / before", cost(lambda: ledger.search(question)), search
            )
        with claimledger.open(Path(folder) / "store.db") as ledger:
            store = LedgerStore(ledger)
            with ledger.transaction():
                for number, text in enumerate(texts[:SIZE]):
                    store.put(("users", str(number % 20)), str(number), {"text": text})
            put = cost(lambda: store.put(("notes",), "key", {"text": next(spare)}))
            report("store put / ingest", put, ingest)
            for size, namespace in ((SIZE // 20, ("users", "0")), (SIZE, ("users",))):
                spent = cost(lambda namespace=namespace: store.search(namespace, query=question))
                report(f"store search among {size} items / search", spent, search)


if __name__ == "__main__":
    parts = {"context": contexts, "proposals": proposals, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.data)
