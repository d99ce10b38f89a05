"""Searches that should not grow with what is remembered, at one size and at ten times that.

    python benchmarks/search_growth.py [--postgres URL] [PART ...]

The parts are profile, votes and store. Each read is timed on its own, and again just after a write,
which is not timed. Times are the median CPU time of this process, and the two sizes take turns.
"""

import argparse
import itertools
import statistics
from functools import partial

from growth import ledgers
from speed.workload import print_table, timed

TURNS = 21
USER = "Ana Roe"
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
QUESTIONS = ["What do I like?", "Is {} a thing for me?", "Where does Ana Roe live?", "Why {}?"]


def word(number):
    """A made-up word, another for each number."""
    return "".join(SYLLABLES[number // len(SYLLABLES) ** at % len(SYLLABLES)] for at in range(3))


def note(number):
    return f"The {word(number % 40)} report says that {word(100 + number)} is {word(number % 7)}."


def questions():
    return (each.format(word(n)) for n, each in enumerate(itertools.cycle(QUESTIONS)))


def one_list(_):
    return "likes"


def its_own(number):
    return f"{word(number + 9)}_rating"


def claimed(ledger, size, predicate_of):
    rows = [{"predicate": predicate_of(n), "value": word(n)} for n in range(size)]
    ledger.claim_many(rows, subject=USER, source="form")


def told(ledger, size):
    turns = [f"I like {word(n)}." if n else "I live in Cork." for n in range(size)]
    ledger.remember(turns, user=USER, thread="earlier")


def profile(fill):
    def prepare(ledger, size):
        fill(ledger, size)
        asked, said = questions(), map(note, itertools.count())
        return (
            lambda: ledger.context(next(asked), user=USER),
            lambda: ledger.remember(next(said), user=USER, thread="today"),
        )

    return prepare


def growing(predicate_of):
    """As `profile`, where each write adds a fact."""

    def prepare(ledger, size):
        read, _ = profile(partial(claimed, predicate_of=predicate_of))(ledger, size)
        more = ((USER, predicate_of(n), word(n)) for n in itertools.count(size))
        return read, lambda: ledger.claim(*next(more), source="form")

    return prepare


def votes(**options):
    def prepare(ledger, size):
        names = [f"note {n}" for n in range(200)]
        with ledger.transaction():
            for number, name in enumerate(names):
                ledger.ingest(note(number), name)
            for turn in range(size // len(names)):
                ledger.feedback(names, helpful=turn % 3 > 0)
        asked, voted = (f"{word(n % 40)} report" for n in itertools.count()), itertools.cycle(names)
        return (
            lambda: ledger.as_of().search(next(asked), **options),
            lambda: ledger.feedback(next(voted), helpful=True),
        )

    return prepare


def store(has_query=True, **options):
    def prepare(ledger, size):
        from langgraph.store.base import PutOp

        from claimledger.integrations.langgraph import LedgerStore

        items = LedgerStore(ledger)
        puts = (
            PutOp(("notes",), str(n), {"text": note(n), "shelf": n % 2}) for n in itertools.count()
        )
        items.batch(itertools.islice(puts, size))
        asked = (f"{word(n % 40)} report" if has_query else None for n in itertools.count())
        return (
            lambda: items.search(("notes",), query=next(asked), **options),
            lambda: items.batch([next(puts)]),
        )

    return prepare


# For each row, the larger size, and what gives a read and a write of a ledger of some size.
PARTS = {
    "profile": {
        "`context`, by the facts in one list": (
            2000,
            profile(partial(claimed, predicate_of=one_list)),
        ),
        "The same, each from a turn": (2000, profile(told)),
        "The same, when each write adds to the list": (2000, growing(one_list)),
        "`context`, by the predicates": (2000, profile(partial(claimed, predicate_of=its_own))),
        "The same, when each write adds one": (2000, growing(its_own)),
    },
    "votes": {
        "`search`, by the votes": (10_000, votes()),
        "The same, with a `half_life`": (10_000, votes(half_life="30d")),
    },
    "store": {
        "The store's search, by its items": (2000, store()),
        "The same, with a filter": (2000, store(filter={"shelf": 1})),
        "The same, with no query": (2000, store(has_query=False)),
    },
}


def cpu(work):
    return timed(work).cpu


def compared(sizes, *, is_written):
    """The time of the read at each size, and their ratio, as a cell of a table."""
    times = [[], []]
    for _ in range(TURNS):
        for taken, (read, write) in zip(times, sizes, strict=True):
            if is_written:
                write()
            taken.append(cpu(read))
    small, large = map(statistics.median, times)
    return f"{large / small:.1f}x ({small * 1e3:.1f} ms, {large * 1e3:.1f} ms)"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--postgres", metavar="URL")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
    rows = []
    for part in arguments.parts or PARTS:
        for name, (size, prepare) in PARTS[part].items():
            with ledgers(arguments.postgres) as new:
                sizes = [prepare(new({}, None), each) for each in (size // 10, size)]
                first = f"{cpu(sizes[0][0]) * 1e3:.0f} ms, {cpu(sizes[1][0]) * 1e3:.0f} ms"
                cells = [compared(sizes, is_written=each) for each in (False, True)]
                rows.append([name, f"{size // 10:,}, {size:,}", *cells, first])
    print_table(["Read", "Sizes", "Alone", "After a write", "First read"], rows)


if __name__ == "__main__":
    main()
