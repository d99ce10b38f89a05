"""A search at a position is the search of a ledger that stops there."""

import json
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claimledger
from claimledger.ledger.textindex import BLOCK
from support.embedder import SubjectEmbedder

PEOPLE = ["Ana Roe", "Lev Marsh", "Imara Doyle"]
FIRMS = ["Kelpworks Ltd", "Norvane Ltd"]
SENTENCES = [
    *(f"{who} is the CEO of {firm}." for who, firm in product(PEOPLE, FIRMS)),
    *(
        f"{who} moved to {place}."
        for who, place in product(PEOPLE, ["Cork in 2019", "Riga in 2022"])
    ),
    "The keeper of Skerry Light is Ana Roe.",
    "The keeper of Skerry Light is Lev Marsh.",
    "Did you mend the trawler?",
    "We painted the boat last week.",
    "I prefer a boat with red sails.",
    "The tide came in over the rope and went out again. " * 20,
]
QUESTIONS = [
    ("Where does the CEO of Kelpworks live?", {}),
    ("Who is the keeper of Skery Light?", {"budget": 150}),
    ("When did Lev paint the boat in March?", {}),
    ("Where did Ana Roe live in 2020?", {"min_trust": 40}),
    ("Which rope suits my boat and the tide?", {"limit": 3}),
    ("Norvane trawler", {"thread": "a", "since": "2024-03"}),
]
EMBEDDER = SubjectEmbedder()

people, firms = st.sampled_from(PEOPLE), st.sampled_from(FIRMS)
names = st.sampled_from(["one", "two", "three"])
steps = st.one_of(
    st.tuples(st.just("pour"), st.integers(0, 99), st.sampled_from([3, 20, BLOCK - 1])),
    st.tuples(st.just("correct"), names, st.sampled_from(SENTENCES), st.sampled_from([10, 90])),
    st.tuples(st.just("state"), firms, people),
    st.tuples(st.just("withdraw"), st.integers(0, 99), st.booleans()),
    st.tuples(st.just("link"), st.permutations(PEOPLE)),
    st.tuples(st.just("define"), st.sampled_from(["one", "many"])),
    st.tuples(st.just("embed")),
)


def drawn(seed, count):
    chance = random.Random(seed)
    manners = [{}, {"title": "Ana Roe"}, {"title": "Skerry Light"}, {"origin": "model"}]
    manners += [{"speaker": who, "thread": each} for who, each in product(["Lev", "user"], "ab")]
    for number in range(count):
        text = " ".join(chance.sample(SENTENCES[:-1], chance.choice([1, 1, 2])))
        time = f"2024-0{chance.randint(1, 5)}-1{chance.randint(0, 9)}"
        yield {"id": f"{seed}-{number}", "text": text, "time": time, **chance.choice(manners)}


def pour(ledger, sources):
    ledger.ingest_bytes("\n".join(map(json.dumps, sources)).encode(), "sources.jsonl")


def take(ledger, step):
    match step:
        case "pour", seed, count:
            pour(ledger, drawn(seed, count))
        case "correct", name, text, trust:
            ledger.ingest(f"Draft {ledger.position}.", name)
            ledger.ingest(text, name, trust=trust, replaces=True)
        case "state", firm, who:
            ledger.claim(firm, "ceo", who, source="registry", valid_from="2023")
        case "withdraw", place, is_whole:
            items = ledger.as_of().search("Kelpworks Ltd", budget=None).items
            if live := [c for item in items for c in item.claims if not c.retraction]:
                claim = live[place % len(live)]
                what = {"source": claim.citation.source} if is_whole else {"claim_id": claim.id}
                ledger.retract(**what, reason="wrong")
        case "link", (one, other, _):
            ledger.link(one, other, reason="the same person")
        case "define", cardinality:
            ledger.define("ceo", cardinality=cardinality)
        case _:
            ledger.embed(EMBEDDER)


def searches(ledger, position):
    found = [ledger.as_of(position).search(text, **how) for text, how in QUESTIONS]
    found.append(ledger.as_of(position, valid_at="2021-06-01").search("Where is Ana Roe?"))
    found.append(ledger.as_of(position).search("a vessel", embedder=EMBEDDER))
    return [evidence.to_dict() for evidence in found]


@settings(max_examples=4)
@given(st.integers(100, 199), st.lists(steps, min_size=4, max_size=7), st.integers(0, 3))
def test_later_entries_change_no_search(open_ledger, clock, seed, history, stop):
    """The twin never has the later entries, is always on SQLite, and shares no cache."""
    clock("2025-01-01T00:00:00+00:00")
    before = [("pour", seed, 25), ("embed",), *history[:stop]]
    with open_ledger() as ledger, claimledger.open(":memory:", actor="tester") as twin:
        for step in before:
            take(ledger, step)
            take(twin, step)
        expected = searches(twin, twin.position)
        assert any(evidence["items"] for evidence in expected)
        for step in [*history[stop:], ("pour", 200, BLOCK // 2)]:
            take(ledger, step)
        assert searches(ledger, twin.position) == expected


@pytest.mark.parametrize("is_warm", [False, True], ids=["new reader", "old reader"])
def test_packing_and_merging_change_no_search(open_ledger, is_warm):
    writer, found = open_ledger("logs"), {}
    notes = ({"id": str(n), "text": f"kelp {'rope ' * (n % 7)}lot{n}"} for n in range(10**3))
    for count in (BLOCK - 1, 1, 2 * BLOCK + 5, BLOCK):
        pour(writer, [next(notes) for _ in range(count)])
        found[writer.position] = writer.as_of(writer.position).search("kelp rope lot7 lot130")
    reader = writer if is_warm else open_ledger("logs")
    assert {at: reader.as_of(at).search("kelp rope lot7 lot130") for at in found} == found
    assert {item.citation.source for item in found[writer.position].items[:2]} == {"7", "130"}


def test_a_reader_sees_an_erasure_that_another_made(open_ledger):
    writer, reader = open_ledger("logs"), open_ledger("logs")
    pour(writer, ({"id": str(n), "text": f"kelp lot{n}"} for n in range(BLOCK + 3)))
    assert reader.as_of().search("lot5").items
    writer.erase(source="5", reason="asked")
    writer.ingest("kelp lot500", "500")
    assert reader.as_of().search("lot5").abstained
    assert [item.citation.quote for item in reader.as_of().search("lot6").items] == ["kelp lot6"]
