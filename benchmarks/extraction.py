"""How right and how complete the extracted claims are, by each data set's own scoring rule.

    python benchmarks/extraction.py DATA [SET ...]

DATA has a folder for each set. With no SET, all that it has are run. `digests` is no set of its
own: it checks the quotes and digests of redocred and locomo, ingested in two orders.

A third of each set is held out from whoever writes rules, and is reported apart.
"""

import argparse
from pathlib import Path

from scoring import digests, filings, passages, timeqa

_REPORTS = {
    "filings": filings.report,
    **dict.fromkeys(["cuad", "knowledgenet", "fire", "core", "redocred"], passages.report),
    "timeqa": timeqa.report,
}


def _parser():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path, metavar="DATA")
    add("sets", nargs="*", metavar="SET", help=", ".join([*_REPORTS, "digests"]))
    add("--wrong", action="store_true", help="list the claims that count as wrong")
    add("--missed", action="store_true", help="list the facts that were not found")
    add("--held-out", action="store_true", help="list those of the held-out third too")
    add(
        "--sample",
        type=int,
        nargs="?",
        const=0,
        metavar="SEED",
        help="list 100 random claims from all the filings, with their quotes",
    )
    add("--postgres", metavar="URL", help="a database to which `digests` may add a ledger")
    return parser


def main():
    parser = _parser()
    options = parser.parse_intermixed_args()
    held = [name for name in _REPORTS if (options.data / name / "gold.jsonl").is_file()]
    held += ["digests"] * all((options.data / file).is_file() for file in digests.FILES)
    if not held or not set(options.sets) <= set(held):
        parser.error(f"{options.data} has these sets, and no other: {', '.join(held) or 'none'}")
    for name in options.sets or held:
        if name == "digests":
            digests.report(options.data, options)
        else:
            _REPORTS[name](options.data / name, options)


if __name__ == "__main__":
    main()
