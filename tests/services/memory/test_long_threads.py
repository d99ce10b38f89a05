"""What is kept of a thread between calls: that it spares work, and never changes a result."""

import random
from collections import Counter
from contextlib import suppress

import pytest

import claimledger
from claimledger.extract.readers.chat.turns import Chat
from claimledger.ledger.db import loans
from claimledger.ledger.read import rosters, sources
from claimledger.services.memory import threads
from support.threads import Host, talk, texts


class UndoneError(Exception):
    pass


@pytest.fixture
def work(monkeypatch):
    """Counts the rows listed, bodies read, places aligned with and messages parsed."""
    counts = Counter()

    def count(owner, name, what, size):
        function = getattr(owner, name)

        def counted(*arguments):
            result = function(*arguments)
            counts[what] += size(result, *arguments)
            return result

        monkeypatch.setattr(owner, name, counted)

    count(rosters, "sources_of_thread", "listed", lambda rows, *_: len(rows))
    count(rosters, "source_bodies", "read", lambda bodies, *_: len(bodies))
    count(threads, "Alignment", "places", lambda _, turns, places: len(places))
    count(Chat, "turn", "parsed", lambda *_: 1)
    return counts


@pytest.mark.parametrize(
    ("style", "last", "parsed", "places"),
    [("plain", 1, 1, 7), ("stable ids", 4, 4, 10), ("plain", None, 1, 0), ("timed", None, 1, 0)],
)
def test_one_more_turn_does_not_go_over_the_thread(memory, work, style, last, parsed, places):
    host = Host(memory, style)
    host.send(talk(80))
    host.send(talk(81), last)
    memory.remember("Elsewhere.", thread="other")
    work.clear()
    assert len(host.send(talk(82), last).sources) == 1
    assert +work == +Counter(listed=2, parsed=parsed, places=places)


def test_a_new_system_prompt_does_not_have_the_history_read_again(memory, work):
    memory.remember([("system", "It is Monday."), ("system", "Be brief."), *talk(8)], thread="t")
    work.clear()
    memory.remember([("system", "It is Friday."), ("system", "Be brief."), *talk(9)], thread="t")
    assert work["parsed"] == 2
    assert memory.as_of().procedure("t#system").text == "It is Friday.\n\nBe brief."


def test_a_system_prompt_can_name_the_thread(memory):
    said = memory.remember([{"role": "system", "content": "Be brief.", "thread": "t"}, *talk(8)])
    assert said.sources[0] == "t#1"


def test_an_erasure_elsewhere_does_not_bring_the_whole_thread_into_each_alignment(memory, work):
    memory.remember("Forget this.", thread="other")
    memory.remember(talk(80), thread="t")
    memory.erase(source="other#1", reason="asked")
    work.clear()
    assert memory.remember("And now this.", thread="t").sources == ("t#81",)
    assert work["places"] < 10


def test_another_writers_turns_retractions_and_erasures_are_seen(db):
    with claimledger.open(db) as ours, claimledger.open(db) as theirs:
        for size in (8, 10):
            ours.remember(talk(size), thread="t")
        theirs.remember(talk(12), thread="t")
        assert ours.remember(talk(13), thread="t").sources == ("t#13",)
        theirs.erase(source="t#3", reason="asked")
        said = ours.remember(talk(14), thread="t")
        assert (said.sources, said.duplicate) == (("t#14",), 12)
        assert said.notes[0].startswith("message 3: left out, having been erased")
        assert ours.remember(talk(2), thread="u").duplicate == 0
        ours.remember(talk(2, 2), thread="u")
        theirs.retract(source="u#1", reason="wrong")
        assert ours.remember(talk(2), thread="u").duplicate == 2


def test_turns_that_were_rolled_back_are_forgotten_though_others_take_their_entries(ledger):
    ledger.remember(talk(8), thread="t")
    with suppress(UndoneError), ledger.transaction():
        for size in (10, 12, 12):
            ledger.remember(talk(size), thread="t")
        raise UndoneError
    with ledger.transaction():
        for number, (_, text) in enumerate(talk(4, 20), 9):
            ledger.ingest(text, f"t#{number}", thread="t", origin="user", speaker="user")
    said = ledger.remember(talk(12), thread="t")
    assert said.sources == ("t#13", "t#14", "t#15", "t#16")


def test_a_kept_turn_is_stamped_when_it_is_logged(memory):
    with suppress(UndoneError), memory.transaction():
        memory.remember(talk(8), thread="t")
        first = memory.as_of().sources("t#1")[0].time
        raise UndoneError
    memory.remember(talk(8), thread="t")
    assert memory.as_of().sources("t#1")[0].time != first


def test_scopes_that_share_a_threads_name_share_nothing_of_it(ledger):
    ana, ben = ledger.within("ana"), ledger.within("ben", also=["ana"])
    for size in (8, 10):
        for each in (ana, ben, ledger):
            assert each.remember(talk(size), thread="t").duplicate == (8 if size > 8 else 0)


def test_a_thread_is_found_by_name_among_many_sources(ledger):
    for name in ("é t", "é t$", "é T", "é t#1"):
        ledger.remember(talk(2), thread=name)
    ledger.claim_many(
        ({"subject": f"Firm {n}", "predicate": "p", "value": "v"} for n in range(110)), source="s"
    )
    assert ledger.remember(talk(3), thread="é t").sources == ("é t#3",)
    assert len(ledger.as_of().sources(prefix="é t#")) == 5


@pytest.mark.parametrize(("before", "after"), [("Cork", "Oslo"), (1, 1.0), (1, True)])
def test_a_message_that_is_changed_in_place_is_read_again(memory, before, after):
    result = {"role": "tool", "content": {"found": before}}
    history = [*talk(8), result]
    memory.remember(history, thread="t")
    result["content"]["found"] = after
    assert memory.remember(history, thread="t").sources == ("t#10",)


def test_details_that_the_caller_changes_afterwards_are_not_used(memory):
    tags = {"desk": "a"}
    memory.remember(talk(8), thread="t", tags=tags)
    tags["desk"] = "b"
    memory.remember(talk(9), thread="t", tags={"desk": "a"})
    assert memory.as_of().sources("t#9")[0].tags == {"desk": "a"}


def test_a_later_message_can_name_the_thread_of_those_before(memory):
    memory.remember(talk(8))
    said = memory.remember([*talk(8), {"role": "user", "content": "Go on.", "thread": "t"}])
    assert {it.thread for it in memory.as_of().sources(*said.sources)} == {"t"}
    assert len(said.sources) == 9


def test_a_bad_message_leaves_nothing_half_read(memory):
    memory.remember(talk(8), thread="t")
    with pytest.raises(claimledger.InputError, match="message 10: the role is"):
        memory.remember([*talk(9), ("clerk", "Next.")], thread="t")
    assert memory.remember(talk(10), thread="t").sources == ("t#9", "t#10")


def test_the_stalest_threads_are_dropped_to_keep_within_the_limit(memory, work, monkeypatch):
    monkeypatch.setattr(loans, "MOST_BYTES", 12_000)
    for name in "abc":
        memory.remember(talk(4), thread=name)
        memory.remember("One more.", thread=name)
    for name, listed in (("c", 2), ("a", 5)):
        work.clear()
        assert memory.remember("The last.", thread=name).sources == (f"{name}#6",)
        assert work["listed"] == listed


def _wander(seed):
    """What a host is told, and what is logged, as it branches, erases and sends odd windows."""
    draw, history, told = random.Random(seed), [], []
    with claimledger.open(":memory:") as ledger:
        host = Host(ledger, draw.choice(["plain", "stable ids", "fresh ids", "timed"]))
        for _ in range(10):
            if draw.random() < 0.2:
                del history[-draw.randint(1, 4) :]
            for _ in range(draw.choice([1, 2, 5])):
                role = ("user", "assistant")[len(history) % 2]
                history.append((role, draw.choice(["Yes.", f"Item {draw.randrange(40)}"])))
            sent = history[: draw.choice([None, None, None, len(history) // 2 + 1])]
            said = host.send(sent, draw.choice([None, None, 1, 2, 6]))
            told.append((said.sources, said.duplicate, said.notes))
            if said.sources and seed % 2 and draw.random() < 0.15:
                ledger.erase(source=said.sources[0], reason="asked")
        return told, texts(ledger)


@pytest.mark.parametrize("seed", range(8))
def test_it_is_the_same_as_keeping_nothing_and_aligning_with_every_turn(monkeypatch, seed):
    monkeypatch.setattr(threads, "_MARGIN", 7)
    quick = _wander(seed)
    monkeypatch.setattr(loans, "MOST_BYTES", 0)
    monkeypatch.setattr(threads.Thread, "_is_all_sent_again", lambda *_: False)
    monkeypatch.setattr(threads.Thread, "_bearing", lambda self, *_: range(len(self._logged)))
    assert _wander(seed) == quick


def test_a_system_prompt_costs_no_more_for_having_often_changed(memory, monkeypatch):
    stamps, recorded_times = [], sources.recorded_times

    def noted(prefix, numbers):
        stamps.append(len(numbers))
        return recorded_times(prefix, numbers)

    monkeypatch.setattr(sources, "recorded_times", noted)
    for day in (1, 2, 3, 4, 4, 4):
        memory.remember([("system", f"It is day {day}.")], thread="t")
    assert stamps == [0, 1, 1, 1]
    assert memory.as_of().procedure("t#system").text == "It is day 4."
