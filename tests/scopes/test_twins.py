"""The two promises of a restricted ledger, each checked against a twin on random stories."""

from functools import partial
from random import Random

from hypothesis import HealthCheck, Phase, given, settings

import claimledger
from claimledger.ledger.log.bodies import encode_body
from claimledger.ledger.log.bodies.definitions import ActorBody
from claimledger.ledger.log.bodies.records import ActionBody
from claimledger.ledger.log.entries import (
    CommittedText,
    StoredEntry,
    leaf_of,
    read_entries,
    store_entries,
)
from claimledger.ledger.tables import crowds
from claimledger.ledger.verify.tables import rebuild
from claimledger.services import reads
from support.worlds import CALLS, READS, minute, opened, outcome, randoms, steps

# A story is too long to shrink.
few = settings(max_examples=3, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
# An unrestricted ledger sees more of the log's own record than any restricted one: the stand-ins.
OF_THE_RECORD = {"log", "receipts", "holds"}
# These pick one source or thread by name, and a restricted ledger picks its own scope's first.
BY_NAME = {"compare": "terms", "procedure": "triage", "context": "chat#1"}
OF_SLOTS = ["conflicts", "diff", "facts", "gaps", "get", "stats", "why"]


def test_every_read_is_tried():
    assert set(READS) == set(reads.READS)


def test_the_stories_carry_out_every_call(memory, tmp_path):
    waiting, ledger = CALLS.keys() - {"define", "hold"}, opened(memory)
    for step in steps(Random(3), 600, ["ana"]):
        if (
            step.call in waiting | {"ingest"}
            and waiting
            and "error" not in step.run(ledger, tmp_path)
        ):
            waiting.discard(step.call)
    assert not waiting


def all_reads(view, names=READS):
    return {
        (name, number): outcome(lambda read=read: read(view))
        for name in names
        for number, read in enumerate(READS[name])
    }


def stand_in(entry):
    """An entry that says nothing, with the number and times of one that is hidden."""
    if isinstance(entry.decoded(), ActorBody):
        header, texts = entry.header._replace(scope=0), [entry.body.text]
    else:
        header = entry.header._replace(kind="action", scope=0)
        texts = [encode_body(ActionBody(())), "nothing"]
    committed = list(map(CommittedText.to, texts))
    return StoredEntry(header, committed[0], tuple(committed[1:]), leaf_of(header, committed))


def given_only(ledger, scopes):
    """A new ledger with the entries that these scopes may see, and stand-ins for the rest."""
    needs = {it.number: set(it.scopes) for it in ledger.as_of().log(limit=None)}
    with ledger._store.reading() as prefix:
        log = [
            it if it.header.scope != 0 and needs[it.header.number] <= scopes else stand_in(it)
            for it in read_entries(prefix)
        ]
    twin = claimledger.open(":memory:")
    with twin._store.locked() as empty:
        store_entries(empty, log)
        rebuild(empty.at(len(log)), twin._store.ledger)
    return twin


@few
@given(random=randoms)
def test_a_restricted_view_equals_a_ledger_that_was_given_only_what_it_may_see(
    open_ledger, clock, tmp_path, random
):
    clock(minute(0))
    ledger, ends = opened(open_ledger()), []
    for number, step in enumerate(steps(random, 45)):
        clock(minute(number))
        step.run(ledger, tmp_path)
        ends.append(ledger.position)
    also = random.choice([[], ["desk"], ["desk", "bob"]])
    restricted = ledger.within("ana", also=also)
    with given_only(ledger, {"ana", *also}) as twin:
        homes = {(it.name, it.scope) for it in twin.as_of().sources(retracted=True)}
        shared = {read for read, name in BY_NAME.items() if sum(n == name for n, _ in homes) > 1}
        apart = OF_THE_RECORD | shared
        for when in ((None, None), (random.choice(ends), "2021-09-01")):
            view, names = restricted.as_of(*when), READS.keys() - apart
            assert all_reads(view, names) == all_reads(twin.as_of(*when), names)
            assert all_reads(view, apart) == all_reads(
                twin.within("ana", also=also).as_of(*when), apart
            )
    assert all(ledger.replay(it.id).matches for it in ledger.as_of().receipts())
    assert ledger.verify().position == ledger.position


@settings(few, max_examples=1)
@given(random=randoms)
def test_a_crowded_slot_reads_as_it_would_if_it_were_stored(
    open_ledger, clock, tmp_path, monkeypatch, random
):
    story = steps(random, 50, calls={"claim", "table", "judge", "decide", "define", "retract"})
    answers = []
    for most in (0, random.choice([1, 2]), 9):
        monkeypatch.setattr(crowds, "MOST_SCOPES", most)
        clock(minute(0))
        ledger, outcomes = opened(open_ledger()), []
        for number, step in enumerate(story):
            clock(minute(number))
            outcomes.append(step.run(ledger, tmp_path))
        views = ledger.as_of(), ledger.as_of(minute(30), "2021-09-01")
        answers.append([outcomes, *(all_reads(view, OF_SLOTS) for view in views)])
        assert ledger.verify().position == ledger.position
    assert answers[0] == answers[2]
    assert answers[1] == answers[2]


def without_leaves(data):
    """A leaf's hash is salted, so no two ledgers have the same."""
    if isinstance(data, dict):
        return {key: without_leaves(it) for key, it in data.items() if key != "leaf"}
    return list(map(without_leaves, data)) if isinstance(data, list) else data


@settings(few, max_examples=1)
@given(random=randoms)
def test_nothing_that_a_restricted_ledger_returns_or_raises_changes_with_hidden_content(
    open_ledger, clock, tmp_path, random
):
    clock(minute(0))
    worlds = opened(open_ledger()), opened(open_ledger())
    # The operator's own calls, which do not look at what any scope holds.
    plain = {"define", "claim", "ingest", "table", "procedure", "remember"}
    for number in range(22):
        clock(minute(number))
        for ledger, count in zip(worlds, (2, number % 2), strict=True):
            hidden = steps(random, count, ["bob", "fraud"], ["ana", "desk", "bob"])
            for step in hidden + steps(random, min(count, 1), [None], calls={"act", "hold"}):
                step.run(ledger, tmp_path)
            if count and number % 5 == 4:
                what = random.choice([{}, {"source": "crm"}, {"source": "chat#1"}])
                outcome(partial(ledger.erase, scope="bob", reason="asked", scrub=False, **what))
            ledger.record("a first entry of the operator's")
        # Only entry numbers may differ, so they are kept the same.
        for ledger in worlds:
            with ledger.transaction():
                for _ in range(max(it.position for it in worlds) - ledger.position):
                    ledger.record("nothing")
        seen = steps(random, 2, ["ana", "ana", "desk"], ["desk"], CALLS.keys() - {"define"})
        for step in seen + steps(random, number % 2, [None], calls=plain):
            one, other = (step.run(ledger, tmp_path) for ledger in worlds)
            assert step.scope is None or without_leaves(one) == without_leaves(other), step
    for also in ([], ["desk"]):
        one, other = (all_reads(it.within("ana", also=also).as_of()) for it in worlds)
        assert without_leaves(one) == without_leaves(other)
