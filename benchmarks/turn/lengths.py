"""`remember` on a thread, and on one ten times as long, in the ways that hosts send their turns."""

from itertools import count, cycle, islice

from race import ratios
from speed.workload import median, print_table, timed

import claimledger

SHORT, LONG = 200, 2000
CALLS = 21
USERS = {SHORT: "Ana Roe", LONG: "Ben Ito"}
# How many of the thread's last turns are sent, if not all, and whether they have ids.
HOSTS = {
    "The new turn": (1, False),
    "The new turn, with an id": (1, True),
    "The last 20 turns": (20, False),
    "The whole history": (None, False),
    "The whole history, with ids": (None, True),
}


def main(talks, scratch, options):
    texts = [turn["text"] for talk in talks for turn in talk.turns]
    rows = []
    with scratch() as folder:
        for title, (window, has_ids) in HOSTS.items():
            with claimledger.open(folder / "ledger.db", title) as ledger:
                hosts = [_host(ledger, texts, size, window, has_ids) for size in (LONG, SHORT)]
                spent = [[timed(host) for host in hosts] for _ in range(CALLS)]
            rows.append([title, *ratios(*map(median, zip(*spent, strict=True)))])
    print_table([f"{LONG:,} turns against {SHORT}", "Wall time", "CPU time"], rows)


def _host(ledger, texts, size, window, has_ids):
    """Log a thread of this size. Returns a function that adds a turn, the same to any thread."""
    history, numbers, later = [], count(), cycle(texts[-CALLS:])

    def add(text):
        number = next(numbers)
        role = "assistant" if number % 2 else "user"
        history.append({"role": role, "content": text} | ({"id": f"m{number}"} if has_ids else {}))

    def send():
        add(next(later))
        said = ledger.remember(history[-window:] if window else history, **thread)
        assert len(said.sources) == 1

    thread = {"thread": f"thread of {size}", "user": USERS[size]}
    for text in islice(cycle(texts[:-CALLS]), size):
        add(text)
    ledger.remember(history, **thread)
    return send
