import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimledger import InputError
from claimledger.ledger.textindex.terms import PASSAGE_LENGTH, passage_spans


def names(evidence):
    return [item.citation.source for item in evidence.items]


def naive_bm25(texts, query):
    counts = {name: Counter(text.split()) for name, text in texts.items()}
    mean = sum(count.total() for count in counts.values()) / len(counts)
    scores = Counter()
    for term in set(query):
        having = [name for name, count in counts.items() if term in count]
        rarity = math.log(1 + (len(counts) - len(having) + 0.5) / (len(having) + 0.5))
        for name in having:
            frequency, length = counts[name][term], counts[name].total()
            scores[name] += (
                rarity * frequency * 2.2 / (frequency + 1.2 * (0.5 + 0.5 * length / mean))
            )
    return scores


words = st.lists(st.sampled_from(["kelp", "rope", "salt", "tide", "dock"]), min_size=1, max_size=6)


@settings(max_examples=15)
@given(st.lists(st.tuples(words, st.booleans()), min_size=1, max_size=6), words)
def test_every_position_is_scored_as_bm25_of_the_sources_then_live(open_ledger, writes, query):
    with open_ledger() as ledger:
        live, states = {}, []
        for number, (text, retract_oldest) in enumerate(writes):
            live[f"s{number}"] = " ".join([*text, str(number)])
            ledger.ingest(live[f"s{number}"], f"s{number}")
            if retract_oldest and len(live) > 1:
                ledger.retract(source=min(live), reason="old")
                del live[min(live)]
            states.append((ledger.position, dict(live)))
        for position, texts in states:
            known = [word for word in query if any(word in text for text in texts.values())]
            items = ledger.as_of(position).search(" ".join(known) or "x", without="recency").items
            scores = {item.citation.source: item.score / 1000 for item in items}
            assert scores == pytest.approx(dict(naive_bm25(texts, query)), abs=0.02)
            assert list(scores.values()) == sorted(scores.values(), reverse=True)


def test_a_query_is_plain_text(ledger):
    texts = {
        "O'Neil": "Pay O’Neil today.",
        "INV-2041": "Invoice INV-2041 is late.",
        "who?": "Guess who.",
        '"a AND (b': "Plan B.",
        "100%": "It is 100% cotton.",
        "杭州": "她去年搬到杭州工作。",
        "zoe": "Zoë called.",
        "dockers": "A docker waved.",
    }
    for query, text in texts.items():
        ledger.ingest(text, query)
    ledger.ingest("Invoice INV-2042 is paid.", "decoy")
    assert {query: names(ledger.search(query))[0] for query in texts} == {q: q for q in texts}


def test_a_question_that_nothing_bears_on_gets_no_items(memory):
    assert memory.search("anything?").items == ()
    memory.ingest("What is the matter with the rope?", "note")
    for query in ("what is the capital of Peru?", "?!"):
        evidence = memory.search(query)
        assert (evidence.items, evidence.truncated) == ((), False)


def test_a_tie_goes_to_the_newest_source(memory):
    times = {"undated": None, "new": "2025", "old": "2020", "new too": "2025"}
    for number, (name, time) in enumerate(times.items()):
        memory.ingest(f"kelp rope {number}", name, time=time)
    assert names(memory.search("kelp")) == ["new too", "new", "old", "undated"]


def test_a_long_source_gives_the_passage_that_matters_with_its_claims(memory):
    filler = "The tide came in and went out again. " * 60
    text = f"Lev Marsh lives in Riga. {filler}Ana Roe lives in Cork. {filler}"
    source_id = memory.ingest(text, "diary").source_id
    [item] = memory.search("Cork").items
    assert item.citation.source_id == source_id
    assert item.citation.quote == text[item.citation.start : item.citation.end]
    assert "Ana Roe lives in Cork." in item.citation.quote
    assert [claim.value for claim in item.claims] == ["Cork"]


@given(
    st.lists(st.sampled_from(["word ", "x" * 300, ". ", "\n\n", " " * 800, "杭州。"]), max_size=30)
)
def test_passages_are_bounded_and_lose_nothing(pieces):
    text = "".join(pieces)
    passages = [text[start:end] for start, end in passage_spans(text)]
    assert all(0 < len(passage) <= PASSAGE_LENGTH for passage in passages)
    assert "".join("".join(passages).split()) == "".join(text.split())


def test_front_matter_is_searched_but_not_quoted(memory):
    memory.ingest("---\ncase: K881\n---\nAll in order.", "note")
    assert [item.citation.quote for item in memory.search("k881").items] == ["All in order."]


def test_a_claim_made_by_a_call_is_found_by_either_name_and_cited(ledger):
    ledger.claim("Kelpworks Limited", "headquarters", "Aberdeen", source="map")
    [claim] = ledger.claim("Kelpworks Ltd", "ceo", "Dana Royle", source="registry").claims
    for query in ("who runs kelpworks?", "What is Dana Royle's job?"):
        best = ledger.search(query).items[0]
        assert (best.citation, best.claims[0].id) == (claim.citation, claim.id)
    ledger.retract(claim.id, reason="wrong")
    assert names(ledger.search("Dana Royle")) == []


def test_a_contested_claim_comes_with_its_rivals_or_not_at_all(ledger):
    ledger.ingest("Dana Royle is the CEO of Kelpworks Ltd.", "release", time="2025-03-01")
    ledger.ingest("Piet Smalberg is the CEO of Kelpworks Ltd.", "press", time="2025-04-01")
    evidence = ledger.search("Royle", limit=1)
    [item] = evidence.items
    assert item.contested
    assert [(c.value, c.state, c.citation.source) for c in item.claims] == [
        ("Dana Royle", "contested", "release"),
        ("CEO", "current", "release"),
        ("Piet Smalberg", "contested", "press"),
    ]
    assert ledger.search("Royle", limit=1, budget=evidence.tokens).items == (item,)
    too_small = ledger.search("Royle", limit=1, budget=item.tokens)
    assert (too_small.items, too_small.truncated) == ((), True)
    assert not ledger.as_of(valid_at="2025-03-15").search("Royle").items[0].contested


@pytest.fixture
def thirty_moves(memory):
    for year in [*range(2005, 2021), *range(1990, 2005)]:
        memory.ingest(f"Ana Roe moved to Port{year} on 1 May {year}.", str(year))
    return memory


@pytest.mark.parametrize("who", ["Ana Roe", "she"])
def test_the_current_value_comes_first_and_the_rest_are_labelled(thirty_moves, who):
    evidence = thirty_moves.search(f"where does {who} live?", limit=5)
    assert (names(evidence)[0], len(evidence.items), evidence.truncated) == ("2020", 5, True)
    assert [item.claims[0].state for item in evidence.items] == ["current"] + ["superseded"] * 4


def test_a_valid_time_leaves_out_what_did_not_hold_then(thirty_moves):
    assert names(thirty_moves.as_of(valid_at="1995-06-01").search("Ana Roe")) == ["1995"]


def test_the_budget_is_never_passed(thirty_moves):
    for budget in (0, 20, 100):
        evidence = thirty_moves.search("Ana Roe", limit=40, budget=budget)
        assert -(-len(evidence.to_prompt().encode()) // 4) == evidence.tokens <= budget
        assert evidence.truncated
    whole = thirty_moves.search("Ana Roe", limit=31, budget=None)
    assert (len(whole.items), whole.truncated) == (31, False)


@pytest.mark.parametrize(
    ("query", "how"),
    [("", {}), (None, {}), ("x" * 10_001, {}), ("x", {"limit": 0}), ("x", {"budget": -1})],
)
def test_a_bad_search_is_refused(memory, query, how):
    with pytest.raises(InputError):
        memory.search(query, **how)


def test_a_retracted_claim_is_labelled_so_beside_its_words(memory):
    memory.retract(memory.ingest("Ana Roe lives in Cork.", "note").claims[0].id, reason="wrong")
    assert [claim.state for claim in memory.search("Cork").items[0].claims] == ["retracted"]
