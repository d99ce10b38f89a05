"""The turn itself: each side remembers a conversation, and is then asked its questions."""

import os
from collections import defaultdict
from contextlib import ExitStack, closing
from functools import partial
from statistics import mean

import peer
from sides import Audited, Floor
from speed.workload import Spent, print_table

# How many calls a side makes before the next has its turn.
ROUND = 20
OURS, FLOOR, PEER = "claimledger", "the floor", "Mem0"


def main(talks, scratch, options):
    makers = {OURS: Audited.inside, FLOOR: Floor}
    with ExitStack() as stack:
        if options.peer:
            process = peer.started(options.peer, stack.enter_context(scratch()))
            makers[PEER] = partial(peer.Peer, stack.enter_context(process))
        _compare(talks, options.conversations, makers, scratch)


def _compare(talks, most, makers, scratch):
    spent, found = defaultdict(Spent), defaultdict(list)
    # Untimed, so that no side pays for its imports, or for compiling its rules and statements.
    last = talks[-1]
    _race(last.turns[-2 * ROUND :], last.questions[-ROUND:], makers, scratch, defaultdict(Spent))
    talks = talks[:most]
    for talk in talks:
        for side, results in _race(talk.turns, talk.questions, makers, scratch, spent).items():
            found[side] += results
    questions = [it for talk in talks for it in talk.questions]
    counts = {"remember": sum(len(talk.turns) for talk in talks), "ask": len(questions)}
    print(f"{counts['remember']:,} turns and {counts['ask']:,} questions", end="; ")
    print(f"load average {os.getloadavg()[0]:.1f}\n")
    _print_times({key: total / counts[key[1]] for key, total in spent.items()})
    _print_recall(found, questions)


def _race(turns, questions, makers, scratch, spent):
    """Add to `spent`, by side and call. Returns what each side found for each question."""
    found = defaultdict(list)
    with ExitStack() as stack:
        folder = stack.enter_context(scratch())
        sides = {name: stack.enter_context(closing(make(folder))) for name, make in makers.items()}
        for call, items in (("remember", turns), ("ask", [it["question"] for it in questions])):
            for start in range(0, len(items), ROUND):
                for name, side in sides.items():
                    results, took = side.run(call, items[start : start + ROUND])
                    spent[name, call] += Spent(*took)
                    found[name] += results if call == "ask" else []
    return found


def ratios(ours, theirs):
    """A cell for each clock."""
    pairs = zip(ours, theirs, strict=True)
    return [f"{a / b:.2f}x ({a * 1e3:.2f} ms / {b * 1e3:.2f} ms)" for a, b in pairs]


def _print_times(each):
    calls = {"`remember`": ["remember"], "`context` with its receipt": ["ask"]}
    calls["The two together"] = ["remember", "ask"]
    rows = [
        [
            f"{title}, against {other}",
            *ratios(*(sum((each[side, it] for it in made), Spent()) for side in (OURS, other))),
        ]
        for other in (FLOOR, PEER)
        if (other, "ask") in each
        for title, made in calls.items()
    ]
    print_table(["", "Wall time", "CPU time"], rows)


def _print_recall(found, questions):
    def recall(results, most=None):
        pairs = zip(results, questions, strict=True)
        return mean(mean(it in ids[:most] for it in asked["evidence"]) for ids, asked in pairs)

    rows = [
        [
            side,
            f"{recall(ids):.1%}",
            f"{mean(len(set(it)) for it in ids):.0f}",
            f"{recall(ids, 10):.1%}",
        ]
        for side, ids in found.items()
    ]
    print_table(["", "Evidence recall", "Turns given", "Recall in the first ten"], rows)
