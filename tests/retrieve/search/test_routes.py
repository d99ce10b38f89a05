"""Each route, on the smallest ledger in which leaving it out changes the result."""

import pytest

from claimledger import Embedder, InputError, NotFoundError
from support.embedder import SubjectEmbedder


def names(evidence):
    return [item.citation.source for item in evidence.items]


def first_with_and_without(ledger, route, query):
    view = ledger.as_of()
    return names(view.search(query))[0], names(view.search(query, without=route))[0]


def talk(ledger, thread, *turns, **details):
    for number, (speaker, text) in enumerate(turns):
        ledger.ingest(text, f"{thread}{number}", speaker=speaker, thread=thread, **details)


def test_an_answer_borrows_the_words_of_its_question_within_its_thread(memory):
    talk(memory, "a", ("Ana", "What colour is the dinghy?"))
    talk(memory, "b", ("Lev", "Lunch was late."))
    memory.ingest("Green, mostly.", "answer", speaker="Lev", thread="a")
    assert set(names(memory.search("dinghy colour"))) == {"a0", "answer"}
    assert names(memory.search("dinghy colour", without="neighbours")) == ["a0"]


def test_a_thread_on_the_subject_lifts_its_turns(memory):
    gap = [("Lev", f"Well {word}.") for word in ("yes", "quite", "indeed")]
    talk(memory, "a", ("Ana", "The price was fair."), *gap, ("Ana", "A dinghy, a long old one."))
    talk(memory, "b", ("Ana", "The price was high."), *gap, ("Ana", "A coat, a long old one."))
    for without, order in (((), ["a0", "b0"]), ("thread", ["b0", "a0"])):
        found = names(memory.search("dinghy price", without=without))
        assert [name for name in found if name in order] == order


@pytest.mark.parametrize(
    ("speaker", "query"), [("Ana Roe", "What did Ana bake?"), ("user", "What did I bake?")]
)
def test_whoever_is_asked_about_comes_first(memory, speaker, query):
    talk(memory, "a", (speaker, "I baked rye bread."))
    talk(memory, "b", ("Lev", "Ana, I baked."))
    assert first_with_and_without(memory, "speaker", query) == ("a0", "b0")


def test_a_standing_preference_bears_on_a_request(memory):
    memory.ingest("Window seats on a train.", "wish", kind="preference")
    memory.ingest("The train left.", "note")
    assert first_with_and_without(memory, "preferences", "Book a train") == ("wish", "note")


@pytest.mark.parametrize(
    ("text", "said", "query"),
    [
        ("We sailed to the reef.", "2024-03-10", "Where did we sail in March 2024?"),
        ("We sailed to the reef.", "2024-04-02", "Where did we sail in March 2024?"),
        ("We sailed to the reef last month.", "2024-04-28", "Where did we sail in March?"),
        ("We sailed to the reef yesterday.", "2024-03-10", "When did we sail?"),
    ],
)
def test_time_favours_what_was_said_or_happened_then(memory, text, said, query):
    memory.ingest(text, "then", time=said)
    memory.ingest("We sailed home.", "later", time="2024-11-01")
    assert first_with_and_without(memory, "time", query) == ("then", "later")


def test_the_source_about_a_name_comes_before_one_that_repeats_it(memory):
    memory.ingest("A tower on a rock, lit by oil until the war.", "about", title="Skerry Light")
    memory.ingest("Skerry Light, Skerry Light!", "song", title="Shanty")
    assert first_with_and_without(memory, "names", "What is Skerry Light?") == ("about", "song")


@pytest.mark.parametrize("title", ["Orla Venn", None])
def test_a_hop_follows_a_title_or_a_rare_name(memory, title):
    memory.ingest("A film shot at sea by Orla Venn.", "film", title="Salt Road")
    memory.ingest("Tromsø saw the childhood of young Orla Venn.", "maker", title=title or "Tromsø")
    query = "Where is the director of the film Salt Road from?"
    assert names(memory.search(query)) == ["film", "maker"]
    assert names(memory.search(query, without="hops")) == ["film"]
    assert names(memory.search("Salt Road")) == ["film"]


def test_a_restated_sentence_ranks_lower_unless_the_past_is_asked_about(memory):
    memory.ingest("The mascot of Norvane is Pip.", "old")
    memory.ingest("The mascot of Norvane is Captain Barnacle Bill.", "new")
    assert first_with_and_without(memory, "recency", "Norvane mascot") == ("new", "old")
    assert names(memory.search("the former Norvane mascot")) == ["old", "new"]
    assert [item.labels for item in memory.search("Norvane mascot").items] == [(), ()]


@pytest.mark.parametrize("new", ["Stoke-on-Trent", "Cork, Ireland", "Ayr"])
def test_an_older_sentence_ranks_higher_only_for_a_word_that_the_newer_lacks(memory, new):
    memory.ingest("Norvane is famous for Norvane Quay Norvane Bay.", "old")
    memory.ingest(f"Norvane is famous for {new}.", "new")
    assert names(memory.search("Norvane")) == ["new", "old"]
    assert names(memory.search("Norvane quay and bay")) == ["old", "new"]


@pytest.mark.parametrize("title", ["Summer of 1999 Blues", "Salt Road (1999 film)"])
def test_a_date_inside_a_title_is_no_window(memory, title):
    memory.ingest("A film.", "film", title=title)
    memory.ingest("We sailed.", "diary", time="1999-07-01")
    assert names(memory.search(f"Who made {title}?")) == ["film"]


def test_a_chain_follows_only_claims_that_hold_at_the_valid_time(memory):
    for who, since, city in (("Dana Royle", "2015", "Cork"), ("Piet Smalberg", "2022", "Riga")):
        memory.claim("Kelpworks Ltd", "ceo", who, source=f"ceo {since}", valid_from=since)
        memory.claim(who, "lives_in", city, source=city)
    query = "Where does the CEO of Kelpworks live?"
    assert names(memory.search(query)) == ["ceo 2022", "Riga", "ceo 2015"]
    assert names(memory.as_of(valid_at="2018-06-01").search(query)) == ["ceo 2015", "Cork"]
    assert names(memory.search(query, without="claims")) == []


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Where does Ana Roe live?", "Cork"),
        ("where does she live?", "Cork"),
        ("Where did Ana Roe live in 2012?", "Oslo"),
        ("Where did Ana Roe live before 2009?", "Riga"),
    ],
)
def test_the_value_of_the_time_asked_about_comes_first(memory, query, first):
    for city, year in (("Oslo", 2010), ("Cork", 2020), ("Riga", 2001)):
        memory.ingest(f"Ana Roe moved to {city} in {year}.", city)
    assert names(memory.search(query))[0] == first


def test_a_question_about_the_past_puts_the_current_value_last(memory):
    for city, year in (("Oslo", 2010), ("Cork", 2020)):
        memory.ingest(f"Ana Roe moved to {city} in {year}.", city)
    assert names(memory.search("Where did Ana Roe use to live?")) == ["Oslo", "Cork"]


def test_a_misspelt_name_is_mended_and_the_result_says_so(memory):
    memory.claim("Kelpworks Ltd", "ceo", "Dana Royle", source="registry")
    memory.ingest("Piet Smalberg sold pump HX-7731.", "note")
    for query, read_as, found in (
        ("Who runs Kelpwroks?", "Who runs Kelpworks?", "registry"),
        ("What did Smallberg sell?", "What did Smalberg sell?", "note"),
    ):
        evidence = memory.search(query)
        assert (evidence.searched_for, names(evidence)) == (read_as, [found])
    assert memory.search("pump HX-7732").searched_for is None


def test_one_long_source_does_not_crowd_out_the_rest(memory):
    memory.ingest(
        "\n\n".join(f"Oh, kelp, kelp. {f'Bed {n} is deep. ' * 42}"[:690] for n in range(3)), "long"
    )
    memory.ingest(f"Oh, kelp. {'The bay is wide. ' * 40}", "short")
    assert names(memory.search("kelp", limit=2)) == ["long", "short"]
    assert names(memory.search("kelp", limit=2, without="variety")) == ["long", "long"]


def test_the_dense_route_finds_other_words_and_replays_without_the_model(ledger):
    ledger.ingest("The terrier barked.", "dog")
    ledger.ingest("The trawler sank.", "boat")
    assert (ledger.embed(SubjectEmbedder()).added, ledger.embed(SubjectEmbedder()).added) == (2, 0)
    ledger.ingest("A puppy slept.", "late")
    assert ledger.search("my pet").abstained
    evidence = ledger.search("my pet", embedder=SubjectEmbedder())
    assert (names(evidence), evidence.unembedded) == (["dog"], 1)
    ledger.embed(SubjectEmbedder())
    ledger.rebuild()
    assert ledger.replay(evidence.receipt).matches
    assert ledger.search("sourdough", embedder=SubjectEmbedder()).abstained


@pytest.mark.parametrize(("others", "is_found"), [("", True), ("ship", False)])
def test_a_cosine_of_a_short_paraphrase_is_enough_to_answer(memory, others, is_found):
    """These have 0.32 and 0.24. Under MiniLM, "car problems" and a failed gearbox have 0.30."""
    memory.ingest(f"terrier boat trawler vessel {others}", "note")
    memory.embed(SubjectEmbedder())
    assert bool(memory.search("pet", embedder=SubjectEmbedder()).items) == is_found


def test_vectors_go_with_their_erased_source(ledger):
    ledger.ingest("The terrier barked.", "dog")
    ledger.ingest("The trawler sank.", "boat")
    ledger.embed(SubjectEmbedder())
    ledger.erase(source="dog", reason="asked")
    assert names(ledger.search("pet or ship", embedder=SubjectEmbedder())) == ["boat"]
    ledger.verify()


def test_vectors_of_another_model_are_never_compared(memory):
    memory.ingest("The terrier barked.", "dog")
    memory.embed(SubjectEmbedder())
    with pytest.raises(InputError, match="no vectors from this model"):
        memory.search("pet", embedder=SubjectEmbedder("another"))


def test_a_folder_that_holds_no_model_is_refused(tmp_path):
    pytest.importorskip("onnxruntime")
    with pytest.raises(NotFoundError, match="check the path"):
        Embedder(tmp_path)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="not a usable model"):
        Embedder(tmp_path)
