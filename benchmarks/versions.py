"""Whether `compare` gives every changed sentence and row of real policies, and no other.

    python benchmarks/versions.py DATA

DATA/policies has two versions of each policy, and no labels. So the changes are checked against the
texts themselves, with none of claimledger's own cutting into sentences:

missed    Take the cited words out of both versions. What is left must be the same words, each as
          often, and each run of three within a line must be in the other version's text.
needless  A cited text that the other version has too, as often and as whole sentences or rows.
planted   One word is changed in each of up to 20 lines of the newer version. Then its paragraphs
          are shuffled and its prose is re-wrapped. Exactly those words must be found.
"""

import argparse
import random
import re
import textwrap
import time
from collections import Counter, defaultdict
from pathlib import Path

from retrieval import read_jsonl

import claimledger

PLANTED = "zqx"
# What opens a line only to lay it out.
MARKS = re.compile(r"(?m)^[ \t>]*(?:[-*+] )?(?:(?:#+|[-*+]|\d+[.)]|\(?(?:[a-z]|[ivx]+)[.)])\s+)?")


def plain(text: str) -> str:
    return " ".join(MARKS.sub("", text).replace("|", " ").split())


def words(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s|:=#*_`~>-]", text)


def left(text: str, cited: list[claimledger.Citation]) -> list[list[str]]:
    """The words that no change cites, in runs that end at each change, line and stop."""
    text = MARKS.sub(lambda found: " " * len(found[0]), text)
    for each in cited:
        text = text[: each.start] + "\n" * (each.end - each.start) + text[each.end :]
    return [words(run) for run in re.split(r"\n|(?<=[.!?])(?=\W)", text)]


def missed(texts: list[str], cited: list[list[claimledger.Citation]]) -> int:
    rests = list(map(left, texts, cited))
    old, new = (Counter(word for run in rest for word in run) for rest in rests)
    count = (old - new).total() + (new - old).total()
    for rest, other in zip(rests, reversed(texts), strict=True):
        flow = " ".join(words(plain(other)))
        count += sum(
            " ".join(run[at : at + 3]) not in flow for run in rest for at in range(len(run) - 2)
        )
    return count


def times_whole(quote: str, text: str) -> int:
    """How often the text has these words from the start of a line or sentence to the end of one."""
    said = r"[\s|>]+".join(map(re.escape, quote.replace("|", " ").split()))
    opening, closing = r"(?:^[\s|]*|[.!?][\"”)*_]*\s+)", r"(?:(?<=[.!?])(?=\s)|[ |]*$)"
    return len(re.findall(f"{opening}(?={said}{closing})", MARKS.sub("", text), re.MULTILINE))


def needless(texts: list[str], cited: list[list[claimledger.Citation]]) -> list[str]:
    return [
        each.quote
        for own, other, some in zip(texts, reversed(texts), cited, strict=True)
        for each in some
        if times_whole(each.quote, other) >= max(times_whole(each.quote, own), 1)
    ]


def with_plants(text: str, chance: random.Random) -> tuple[str, int]:
    lines = text.split("\n")
    word = re.compile(r"(?<=[a-z] )[a-z]{4,}(?= [a-z])")
    able = [at for at, line in enumerate(lines) if word.search(line)]
    chosen = chance.sample(able, min(20, len(able)))
    for at in chosen:
        found = chance.choice(list(word.finditer(lines[at])))
        lines[at] = lines[at][: found.start()] + PLANTED + lines[at][found.end() :]
    how = {"width": chance.randint(40, 100), "break_long_words": False, "break_on_hyphens": False}
    wrapped = (
        textwrap.fill(line, **how) if line[:1].isalpha() and "|" not in line else line
        for line in lines
    )
    paragraphs = "\n".join(wrapped).split("\n\n")
    chance.shuffle(paragraphs)
    return "\n\n".join(paragraphs), len(chosen)


def measure(name: str, versions: list[dict]) -> Counter[str]:
    texts = [each["text"] for each in versions]
    planted, count = with_plants(texts[1], random.Random(name))
    with claimledger.open(":memory:") as ledger:
        # No rule reads an episode, which keeps the run short.
        for text in (*texts, planted):
            ledger.ingest(text, name, kind="episode")
        view, started = ledger.as_of(), time.process_time()
        numbers = (1, 1, 2) if texts[0] == texts[1] else (1, 2, 3)
        changes = view.compare(name, *numbers[:2]).changes
        spent = time.process_time() - started
        found = view.compare(name, *numbers[1:]).changes
    cited = [[it.old for it in changes if it.old], [it.new for it in changes if it.new]]
    right = [it for it in found if it.kind == "changed" and PLANTED in it.new.quote]
    return Counter(each.kind for each in changes) + Counter(
        {
            "policies": 1,
            "words missed": missed(texts, cited),
            "needless": len(needless(texts, cited)),
            "planted": count,
            "planted, found": sum(each.new.quote.count(PLANTED) for each in right),
            "planted, others": len(found) - len(right),
            "ms": round(1000 * spent),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    policies = defaultdict(list)
    for line in read_jsonl(parser.parse_args().data / "policies" / "versions.jsonl"):
        policies[line["id"]].append(line)
    parts = {"tuning": Counter(), "held out": Counter()}
    for at, (name, versions) in enumerate(policies.items()):
        parts["held out" if at % 3 == 2 else "tuning"] += measure(name, versions)
    columns = ["policies", "changed", "added", "removed", "words missed", "needless"]
    columns += ["planted", "planted, found", "planted, others", "ms"]
    print(f"| Part | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for part, counts in parts.items():
        print(f"| {part} | {' | '.join(str(counts[column]) for column in columns)} |")


if __name__ == "__main__":
    main()
