"""Searches across the sections of the index, and names that are local to a scope."""

import json
import random

import pytest

import claimledger
from claimledger import InputError
from claimledger.ledger.db.sqlite_handles import driver_of
from claimledger.ledger.textindex import BLOCK, cache
from claimledger.ledger.textindex.columns import MergedPassages, SectionPassages
from claimledger.ledger.textindex.reader import Index
from support.embedder import SubjectEmbedder

SENTENCES = [
    "The keeper of Skerry Light is Ana Roe.",
    "The keeper of Skerry Light is Lev Marsh.",
    "Lev Marsh saw Riga in 2022.",
    "Did you mend the trawler?",
    "We painted the boat last week.",
    "I prefer a boat with red sails.",
    "Refunds take five days.",
    "the tide came in over the rope, {lot} " * 20,
]
QUESTIONS = [
    ("Where does the keeper of Skery Light live?", {}),
    ("When did Lev paint the boat in March?", {"limit": 20}),
    ("Which rope suits my boat and the tide?", {"half_life": "30d"}),
    ("the trawler", {"speaker": "user"}),
    ("walrus", {}),
    ("a vessel", {"embedder": SubjectEmbedder()}),
]


def writes(seed):
    """Batches of sources, each with its scope. No name, thread or text is in two scopes."""
    chance = random.Random(seed)
    for batch in range(14):
        scope = chance.choice([None, None, "ana", "ana", "policies", "fraud"])
        manners = [{}, {"title": "Skerry Light"}, {"title": "Lev Marsh"}]
        manners += [{"speaker": who, "thread": f"{scope} talk"} for who in ("Lev", "user")]
        sources = [
            {
                "id": f"{batch}-{n}",
                "text": " ".join([*chance.sample(SENTENCES, 2), "Lot {lot}."]).format(
                    lot=f"{batch}x{n}"
                )
                + " A walrus." * (scope == "fraud"),
                "time": f"2024-0{chance.randint(1, 5)}-1{chance.randint(0, 9)}",
                **chance.choice(manners),
            }
            for n in range(chance.choice([1, 4, BLOCK // 2 - 6]))
        ]
        yield scope, "\n".join(map(json.dumps, sources)).encode()


def ranked(view):
    found = [view.search(text, budget=None, **how) for text, how in QUESTIONS]
    return [
        (
            it.searched_for,
            [(item.citation.source, item.citation.start, item.routes) for item in it.items],
        )
        for it in found
    ]


def test_a_view_ranks_as_one_plain_index_of_what_it_sees(ledger, clock):
    clock("2025-01-01T00:00:00+00:00")
    ana = ledger.within("ana", also=["policies"])
    with claimledger.open(":memory:") as seen, claimledger.open(":memory:") as whole:
        for batch, (scope, content) in enumerate(writes(11)):
            for each in (ledger.within(scope) if scope else ledger, whole, seen):
                if each is not seen or scope != "fraud":
                    each.ingest_bytes(content, "notes.jsonl")
            if batch in (8, 13):
                for each in (ledger, seen, whole):
                    each.embed(SubjectEmbedder())
                assert ranked(ledger.as_of()) == ranked(whole.as_of())
                assert ranked(ana.as_of()) == ranked(seen.as_of())
            if batch == 8:
                position, then = ledger.position, ranked(seen.as_of())
        assert ranked(ana.as_of(position)) == then
        assert ledger.as_of().search("walrus").items
    with ana._store.reading() as prefix:
        assert sum(it.passages.packed > 0 for it in Index(prefix).sections) >= 2
    ledger.verify()


def test_an_erasure_reaches_every_section_and_cache(open_ledger):
    ledger, reader = open_ledger("one"), open_ledger("one")
    ana = ledger.within("ana")
    ledger.ingest("Refunds take five days.", "policy")
    ana.ingest("A walrus ate my refund.", "secret")
    ana.ingest(("tide " * 100 + "\n\n") * BLOCK + "A refund.", "tides")
    views = [reader, reader.within("ana")]
    assert all(it.as_of().search("walrus").items for it in views)
    ledger.erase(source="secret", reason="asked")
    for it in views:
        assert it.as_of().search("walrus").abstained
        assert {item.citation.source for item in it.as_of().search("refund").items} == {
            "policy",
            "tides",
        }
    ledger.verify()


def test_the_cache_is_bounded_and_has_the_shared_section_once(memory, monkeypatch):
    monkeypatch.setattr(cache, "MOST_SHELVES", 6)
    memory.ingest("Refunds take five days.", "policy")
    for n in range(10):
        memory.within(f"user/{n}").remember(f"My refund is number {n}.")
    for n in [*range(10), 0]:
        items = memory.within(f"user/{n}").as_of().search("refund").items
        assert {it.citation.scope for it in items} == {None, f"user/{n}"}
    with memory._store.reading() as prefix:
        shelves = cache.shelves(prefix)
    every = [*shelves._lasting.values(), *shelves._recent.values(), shelves._latest[1]]
    kinds = [type(it) for shelf in every for it in shelf.values()]
    assert (kinds.count(SectionPassages), kinds.count(MergedPassages)) == (1 + 3, 1)


@pytest.fixture
def views(memory):
    """The two views that see both the scopes `a` and `b`."""
    return memory, memory.within("a", also=["b"])


def test_one_name_in_two_scopes_is_two_histories(memory, views):
    a, b = memory.within("a"), memory.within("b")
    a.ingest("The fee is 10 euros. Ana Roe lives in Cork.", "terms", time="2024-01-01")
    b.ingest("The fee is 20 euros.", "terms", time="2024-02-01")
    for view in views:
        assert [it.labels for it in view.as_of().search("fee").items] == [(), ()]
        assert view.as_of().diff(0).versions == ()
    b.ingest("The fee is 30 euros.", "terms", time="2024-03-01")
    for view in views:
        items = view.as_of().search("fee").items
        assert [it.citation.quote for it in items if "outdated" in it.labels] == [
            "The fee is 20 euros."
        ]
        assert [it.number for it in view.as_of().diff(0).versions] == [2]
        assert view.as_of().diff(0, "Ana Roe").versions == ()
    [change] = memory.within("b", also=["a"]).as_of().compare("terms").changes
    assert (change.old.quote, change.old.scope) == ("The fee is 20 euros.", "b")
    with pytest.raises(InputError, match="several scopes"):
        memory.as_of().compare("terms")


@pytest.mark.parametrize("thread", ["chat", None])
def test_a_turn_has_no_neighbour_in_another_scope(memory, views, thread):
    memory.within("a").ingest("What colour is the trawler?", "1", speaker="Lev", thread=thread)
    memory.within("b").ingest("Purple, of course.", "2", speaker="Ana", thread=thread)
    memory.within("a").ingest("Green, mostly.", "3", speaker="Ana", thread=thread)
    for view in views:
        items = view.as_of().search("trawler colour", thread=thread).items
        assert sorted(it.citation.source for it in items) == ["1", "3"]


def test_two_scopes_turns_are_no_repeats(memory, views):
    for scope in "ab":
        memory.within(scope).remember("Where is the refund?", thread="chat")
    for view in views:
        assert [it.duplicates for it in view.as_of().search("refund").items] == [(), ()]


def test_a_reply_answers_its_own_scopes_question(memory, views):
    a, b = memory.within("a"), memory.within("b")
    a.remember("I live in Cork.", user="Ana Roe", thread="first")
    a.remember([("assistant", "Do you still live in Cork?")], thread="chat")
    b.remember([("assistant", "Would you like a receipt?")], thread="chat")
    a.remember("No.", user="Ana Roe", thread="chat")
    for view in views:
        assert [it.citation.quote for it in view.as_of().get("Ana Roe", "residence").unread] == [
            "No."
        ]


def test_a_context_has_the_turns_of_one_scopes_thread(memory, views):
    for scope, user in (("a", "Ana Roe"), ("b", "Lev Marsh")):
        memory.within(scope).remember(
            [("user", "Hello"), ("assistant", "Hi")], user=user, thread="chat"
        )

    def turns(view, **how):
        found = view.as_of().context("a refund", **how)
        return [it.citation.scope for it in found.turns], len(found.notes)

    whole, both = views
    assert turns(whole, user="Ana Roe") == turns(both, thread="chat") == (["a", "a"], 0)
    assert turns(whole, user="Ana Roe", thread="chat") == (["a", "a"], 0)
    assert turns(whole, thread="chat") == turns(whole) == (["b", "b"], 1)


def test_an_example_is_not_crowded_out_by_another_scopes_namesakes(memory):
    memory.within("a").record_episode("Chase a refund soon", "Paid", success=True, source="run")
    for n in range(7):
        memory.within("b").record_episode("Chase a refund", f"Lost {n}", source="run")
    assert [it.outcome for it in memory.examples("Chase a refund", limit=1).items] == ["Paid"]


def test_one_name_in_two_scopes_can_be_discrepant(memory, views):
    for scope, days in (("a", 14), ("b", 30)):
        text = f"Kelpworks Ltd pays each approved refund within {days} days of the request."
        memory.within(scope).ingest(text, "terms")
    for view in views:
        [found] = view.as_of().discrepancies()
        assert [side.citation.scope for side in found.sides] == ["a", "b"]
        assert all(it.discrepancies for it in view.as_of().search("refund days").items)


@pytest.mark.parametrize(("scopes", "count"), [("aa", 1), ("ab", 0)])
def test_each_scope_has_its_own_user_and_thread(memory, scopes, count):
    for scope, amount in zip(scopes, (40, 65), strict=True):
        said = f"I paid {amount} euros for the blue kettle. The kettle was sent in {amount} days."
        memory.within(scope).remember(said, thread="chat")
    assert bool(memory.as_of().discrepancies()) == count


def test_a_customers_calls_do_no_more_work_among_more_scopes(memory):
    """It counts the steps of SQLite's virtual machine, which a search of an index takes one of."""
    counted = []

    def steps(call):
        before = len(counted)
        call()
        return len(counted) - before

    def add(customers):
        for n in customers:
            ledger = memory.within(f"user/{n}")
            said = [("user", f"I live in {('Cork', 'Riga')[n % 2]}."), ("assistant", "Noted.")]
            ledger.remember(said, thread="chat")
        return [
            steps(lambda: ledger.remember("Where is my refund?", thread="chat")),
            steps(lambda: ledger.context("Where is my refund?")),
        ]

    with memory._store.database.reading() as connection:
        driver_of(connection).set_progress_handler(lambda: counted.append(1), 1)
    memory.ingest("Refunds take five days.", "policy")
    add(range(2))
    for few, many in zip(add(range(2, 4)), add(range(4, 44)), strict=True):
        assert 0 < many < 1.2 * few
