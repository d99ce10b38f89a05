"""How often a customer's message finds its policy, and how often one that is off topic abstains.

    python benchmarks/helpdesk.py [FILE ...] [--misses]

A file has a line for each policy (`id`, `text`) and for each message (`message`, and its `policy`
or null). The default is the model-written, model-labelled desks in benchmarks/helpdesks/.
"""

import argparse
from pathlib import Path

from retrieval import fts5, ours, read_jsonl

import claimledger

DEPTH = 3


def measure(path: Path, show_misses: bool) -> list[str]:
    lines = read_jsonl(path)
    policies = [each for each in lines if "text" in each]
    asked = [each for each in lines if each.get("policy")]
    strays = [each["message"] for each in lines if "message" in each and not each["policy"]]
    with claimledger.open(":memory:") as ledger:
        for policy in policies:
            ledger.ingest(policy["text"], policy["id"])
        view, found, abstained = ledger.as_of(), [], []
        default = ours(view)
        for find in (fts5(policies), default, ours(view, abstain=False)):
            missed = [each for each in asked if each["policy"] not in find(each["message"], DEPTH)]
            answered = [message for message in strays if find(message, DEPTH)]
            found.append(f"{len(asked) - len(missed)} of {len(asked)}")
            abstained.append(f"{len(strays) - len(answered)} of {len(strays)}")
            if show_misses and find is default:
                for message in [each["message"] for each in missed] + answered:
                    print(f"    {message} -> {', '.join(find(message, DEPTH)) or 'nothing'}")
    return [path.stem, *found, *abstained[:2]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="also print what goes wrong")
    how = parser.parse_args()
    print("| Desk | Found: FTS5 | claimledger | `abstain=False` | Abstains: FTS5 | claimledger |")
    print("|" + " --- |" * 6)
    for path in how.files or sorted(Path(__file__).with_name("helpdesks").glob("*.jsonl")):
        print(f"| {' | '.join(measure(path, how.misses))} |", flush=True)


if __name__ == "__main__":
    main()
