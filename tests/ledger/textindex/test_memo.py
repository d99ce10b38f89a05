"""What searches keep between reads is never stale, and spares the work that it should."""

import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress

import pytest

import claimledger
from claimledger import Entity
from claimledger.ledger.textindex import cache, memo
from claimledger.retrieve.memory import profile
from claimledger.retrieve.search.routes import bundles, chains
from claimledger.retrieve.search.votes import Votes
from support.sql import TIP, queries

ANA = "Ana Roe"
QUESTION = "Where does Ana Roe live, who is her boss, and what is the fee?"


def seen(ledger, *position, **when):
    view = ledger.as_of(*position, **({"valid_at": "2030-01-01"} | when))
    found = view.context(QUESTION, user=ANA), view.search(QUESTION), view.get(ANA, "residence")
    return [it.to_dict() for it in (*found, view.sources(prefix="t"))]


def seen_afresh(ledger, *position, **when):
    """As `seen`, with nothing kept, and without a change to what is."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "shelves", lambda _: cache.Shelves(None))
        return seen(ledger, *position, **when)


def say(ledger, text, time):
    ledger.remember(text, user=ANA, thread="talk", time=time)


def dismiss(ledger):
    ledger.dismiss(ledger.as_of().get(ANA, "residence").unread[0], reason="a joke")


CHANGES = [
    lambda it: say(it, "I'm moving house next week.", "2025-03-01"),
    dismiss,
    lambda it: it.claim(ANA, "boss", "Bo Chan", source="gossip"),
    lambda it: it.decide(it.as_of().conflicts(ANA)[0], "Lev Marsh", reason="checked"),
    lambda it: it.claim("Kim Wu", "badge", "B1", source="door"),
    lambda it: it.ingest("The fee is 20 euros.", "terms", time="2025-02-01"),
    lambda it: it.feedback("terms", helpful=True),
    lambda it: it.ingest("The fee is 20 euros.", "terms", time="2025-02-01", trust=20),
    lambda it: it.link(ANA, "A. Roe", reason="one person"),
    lambda it: it.retract(source="terms", reason="withdrawn"),
    lambda it: it.erase(source="staff", reason="asked"),
    lambda it: [it.claim(Entity(ANA, n), "pet", "cat", source="vet") for n in "12"],
]


def fill(ledger):
    ledger.define("boss", cardinality="one")
    ledger.define("badge", unique=True)
    say(ledger, "I live in Cork.", "2025-01-01")
    ledger.claim(ANA, "boss", "Lev Marsh", source="staff")
    ledger.claim(ANA, "badge", "B1", source="staff")
    ledger.claim("A. Roe", "likes", "jazz", source="form")
    ledger.ingest("The fee is 10 euros.", "terms", time="2025-01-01")


def test_each_change_by_another_writer_is_seen(ledger, open_ledger):
    other = open_ledger("default")
    fill(other)
    first, last = other.position, seen(ledger)
    for place, change in enumerate(CHANGES):
        change(other)
        before, last = last, seen(ledger)
        assert last == seen_afresh(ledger)
        parts = [(0, "profile"), (0, "items"), (1, "items"), (3, "items")]
        assert any(last[at][part] != before[at][part] for at, part in parts), place
    assert seen(ledger, first) == seen_afresh(ledger, first)


def test_the_past_and_other_valid_times_are_not_taken_for_now(memory):
    fill(memory)
    positions = [memory.position]
    for change in (CHANGES[0], CHANGES[2], CHANGES[5], CHANGES[6]):
        change(memory)
        positions.append(memory.position)
    memory.claim(ANA, "boss", "Jo Park", source="staff", valid_from="2025-02-15")
    positions.append(memory.position)
    chance = random.Random(1)
    for _ in range(12):
        position, day = chance.choice(positions), f"2025-0{chance.randint(1, 3)}-10"
        assert seen(memory, position, valid_at=day) == seen_afresh(memory, position, valid_at=day)


def test_what_was_rolled_back_is_not_kept(memory):
    fill(memory)
    seen(memory)
    with suppress(InterruptedError), memory.transaction():
        memory.claim(ANA, "boss", "Bo Chan", source="staff")
        assert "Bo Chan" in str(seen(memory))
        raise InterruptedError
    memory.claim(ANA, "boss", "Jo Park", source="staff")
    assert "Jo Park" in str(seen(memory))
    assert "Bo Chan" not in str(seen(memory))


def test_a_view_is_not_given_what_another_kept(memory):
    fill(memory)
    ana, fraud = memory.within("ana"), memory.within("fraud")
    views = [memory, fraud, ana, memory.within("ana", also=["fraud"])]
    for writer, boss in ((ana, "Jo Park"), (fraud, "Bo Chan"), (memory, "Kim Wu")):
        writer.claim(ANA, "boss", boss, source="tip")
        assert [seen(it) for it in views] == [seen_afresh(it) for it in views]
    assert ["Bo Chan" in str(seen(it)) for it in views] == [True, True, False, True]


def test_it_is_bounded_and_starts_again_when_far_behind(memory, monkeypatch):
    fill(memory)
    monkeypatch.setattr(memo, "MOST_BEHIND", 2)
    seen(memory)
    for boss in ("Bo Chan", "Jo Park", "Kim Wu"):
        memory.claim(ANA, "likes", "tea", source=boss)
    memory.claim(ANA, "boss", "Bo Chan", source="gossip")
    assert seen(memory) == seen_afresh(memory)
    monkeypatch.setattr(memo, "MOST_KEPT", 50)
    for number in range(30):
        memory.as_of().search(f"fee number{number}")
    with memory._store.reading() as prefix:
        assert 0 < cache.shelves(prefix).journals.size < 100


def statements(ledger, call):
    """The queries that a call makes, but for those of the head."""
    made = queries(ledger, call)
    return [it for it in made if not it.startswith(("WITH kinds", TIP))]


def test_a_context_reads_only_what_is_new(memory):
    fill(memory)
    say(memory, [f"Line {n}." for n in range(6)], "2025-02-01")
    memory.context(QUESTION)
    view = memory.as_of()
    assert len(statements(memory, lambda: view.context(QUESTION))) <= 1
    say(memory, "Lovely weather.", "2025-02-01")
    view = memory.as_of()
    assert len(statements(memory, lambda: view.context(QUESTION))) <= 5


def test_only_new_votes_are_read(memory):
    fill(memory)
    for _ in range(5):
        memory.feedback("terms", helpful=True)
    [before] = memory.as_of().search("fee").items
    memory.feedback("terms", helpful=False)
    memory.define("pet")
    with memory._store.reading() as prefix:
        known = memo.Memo(prefix).recall(Votes).position
    made = statements(memory, lambda: memory.as_of().search("fee"))
    [query] = [it for it in made if "claimledger_feedback" in it]
    assert f"claimledger_feedback.number > {known}" in query
    assert 0 < memory.as_of().search("fee").items[0].routes["feedback"] < before.routes["feedback"]


@pytest.fixture(scope="module")
def long_list():
    words = "jazz tea chess sushi maps cats films wine".split()
    with claimledger.open(":memory:") as ledger:
        rows = [
            {"value": f"{first} {second}", "valid_to": "2020" if first < "d" else None}
            for first in words
            for second in words
        ]
        ledger.claim_many(rows, subject=ANA, predicate="likes", source="form")
        ledger.remember([f"I like old {word}." for word in words], user=ANA)
        ledger.claim_many(
            [{"value": Entity(f"Kim {word.title()}")} for word in words]
            + [{"value": Entity(f"Jo {word.title()} {n}")} for word in words for n in "AB"],
            subject=ANA,
            predicate="knows",
            source="form",
        )
        for word in words:
            ledger.claim(f"Jo {word.title()} B", "boss", f"Bo {word.title()}", source="staff")
        yield ledger


@pytest.mark.parametrize(
    "question",
    [
        "What does Ana Roe like?",
        "Does Ana Roe like jazz tea or old maps?",
        "What did Ana Roe like in 2019?",
        "Who is the boss of someone whom Ana Roe knows?",
    ],
)
def test_a_long_list_ranks_as_if_each_claim_were_scored(long_list, monkeypatch, question):
    view, scored, extend = long_list.as_of(), Counter(), chains.Chains._extend

    def counting(*arguments):
        scored[chains._FEW_CLAIMS] += 1
        return extend(*arguments)

    monkeypatch.setattr(chains.Chains, "_extend", counting)
    bundled = view.search(question, limit=200, budget=None)
    monkeypatch.setattr(chains, "_FEW_CLAIMS", 1000)
    assert bundled == view.search(question, limit=200, budget=None)
    assert len(bundled.items) > 70
    assert 0 < scored[16] < scored[1000]


@pytest.mark.parametrize("more", [0, 5])
def test_nothing_of_a_lost_history_is_shown_in_the_one_that_takes_its_numbers(tmp_path, more):
    """As after a failover: the log is put back, and another scope gets the same entries."""
    path, earlier = tmp_path / "a.db", tmp_path / "earlier.db"
    with claimledger.open(path) as ledger:
        ledger.ingest("The fee is £5.", "terms")
        claimledger.backup(path, earlier)
        for scope, said in (("ana", "My PIN is 4711."), ("bob", "My PIN is 1234.")):
            with closing(sqlite3.connect(earlier)) as old, closing(sqlite3.connect(path)) as new:
                old.backup(new)
            own = ledger.within(scope)
            own.remember(said, thread="t")
            for _ in range(more * (scope == "bob")):
                own.record("waited")
            shown = own.context("What is my PIN?", thread="t")
            assert [it.citation.quote for it in (*shown.items, *shown.turns)][-1] == said
        assert "4711" not in shown.to_prompt()
        assert ledger.replay(shown.receipt).matches
        ledger.verify()


def test_a_new_fact_has_only_its_own_slot_looked_at_and_its_own_words_read(memory, monkeypatch):
    rows = [
        {"predicate": name, "value": f"thing {n}"} for n in range(20) for name in ("p", f"p{n}")
    ]
    memory.claim_many(rows, subject=ANA, source="form")
    seen(memory)
    asked, made, kept_slots, row = [], [], profile.kept_slots, bundles._Row
    monkeypatch.setattr(profile, "kept_slots", lambda *it: asked.append(it[1]) or kept_slots(*it))
    monkeypatch.setattr(bundles, "_Row", lambda *it: made.append(it) or row(*it))
    memory.claim(ANA, "p", "tea", source="form")
    found = seen(memory)
    assert asked == [{("ana roe", "p")}]
    assert len(made) == 1
    assert found == seen_afresh(memory)


def test_a_profile_that_grows_is_as_one_read_afresh(memory):
    fill(memory)
    chance, early = random.Random(1), memory.position
    memory.link(ANA, "A. Roe", reason="one person")
    for number in range(12):
        subject = chance.choice([ANA, ANA, "A. Roe", "Kim Wu"])
        predicate = chance.choice(["badge", "boss", "likes", f"p{number}"])
        start = chance.choice([None, "2025-06-01", "2035-01-01"])
        memory.claim(subject, predicate, f"B{chance.randrange(3)}", source="form", valid_from=start)
        position, day = [early] * (number % 5 == 4), f"20{(26, 25, 36)[number // 2 % 3]}-02-01"
        found = seen(memory, *position, valid_at=day)
        assert found == seen_afresh(memory, *position, valid_at=day)


def test_a_value_that_is_read_again_is_counted_once(memory):
    with memory._store.reading() as prefix:
        journals = memo.Memo(prefix).shelves.journals
    for number in range(5):
        memory.claim(ANA, "likes", f"thing {number}", source="form")
        with memory._store.reading() as prefix:
            memo.Memo(prefix).one(id, on=[memo.CLAIMS], size=lambda _: 1000)
    assert 1000 < journals.size < 2000
