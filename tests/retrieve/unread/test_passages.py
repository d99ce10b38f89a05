"""Which passages an answer lists: by time, position, name, confirmation and dismissal."""

import pytest

import claimledger
from claimledger import Entity
from claimledger.ledger.textindex import lookups
from claimledger.results.memory_prompt import context_prompt
from claimledger.retrieve.unread import texts

ANA, HOME = "Ana Roe", "14 Harbour Road, Bristol BS1 4RN"
# No rule of extraction reads this, so it stays unread.
DOUBT = "been on my sisters sofa since the landlord sold up"


def say(ledger, time, *turns, user=ANA, **how):
    roles = ["user", "assistant"] * len(turns)
    said = [{"role": role, "content": it} for role, it in zip(roles, turns[::-1], strict=False)]
    return ledger.remember(said[::-1], user=user, time=time, **how)


def quotes(ledger, subject=ANA, predicate="address", **view):
    return [it.citation.quote for it in ledger.as_of(**view).get(subject, predicate).unread]


def fill(ledger, count):
    text = "\n\n".join(f"Rope number {at} is sound. " * 20 for at in range(count))
    ledger.ingest(text, f"filler of {count}")


@pytest.fixture
def ana(memory):
    say(memory, "2025-01-15", f"I live at {HOME}.")
    return memory


def test_a_passage_is_cited_and_reads_alike_in_a_block_and_out_of_one(ledger):
    say(ledger, "2025-01-15", f"I live at {HOME}.")
    say(ledger, "2025-06-15", f"Hello. {DOUBT}")
    ledger.ingest("Post to Ana Roe was returned.", "note", time="2025-07-01")
    answer = ledger.as_of().get(ANA, "address")
    note, turn = answer.unread
    assert (answer.status, note.citation.source, note.speaker) == ("supported", "note", None)
    assert (turn.citation.quote, turn.citation.start) == (DOUBT, 7)
    assert (turn.speaker, turn.time, turn.predicate) == (ANA, "2025-06-15", "address")
    fill(ledger, 70)
    assert ledger.as_of().get(ANA, "address").unread == answer.unread


def test_only_what_the_view_can_see_counts(ana):
    before = ana.as_of().position
    say(ana, "2025-06-15", DOUBT)
    assert quotes(ana) == quotes(ana, valid_at="2025-06-16") == [DOUBT]
    assert quotes(ana, valid_at="2025-06-01") == quotes(ana, known_at=before) == []


def test_time_decides_what_is_later_and_not_the_order_of_writing(memory):
    say(memory, "2025-06-15", DOUBT, thread="june")
    say(memory, "2025-01-15", f"I live at {HOME}.", thread="january")
    say(memory, "2024-06-15", "got evicted", thread="last year")
    assert quotes(memory) == [DOUBT]


def test_an_event_of_an_earlier_year_is_none(ana):
    say(ana, "2025-06-15", "got evicted in 2019")
    assert quotes(ana) == []


@pytest.mark.parametrize(
    "turns",
    [
        [f"I live at {HOME}."],
        ["Are you still at 14 Harbour Road?", "yep"],
        ["Do you live at 14 Harbour Road?", "Yes I do"],
        ["Is your address still the same?", "yes"],
    ],
)
def test_saying_it_again_clears_it(ana, turns):
    say(ana, "2025-06-15", DOUBT)
    say(ana, "2025-07-15", *turns)
    assert quotes(ana) == []


@pytest.mark.parametrize(
    "question", ["Shall I remove 14 Harbour Road?", "Is it right that your address has changed?"]
)
def test_a_yes_to_another_question_does_not_clear_it(ana, question):
    say(ana, "2025-06-15", DOUBT)
    say(ana, "2025-07-15", question, "yes")
    assert DOUBT in quotes(ana)


def test_a_callers_claim_clears_it_and_a_models_echo_does_not(ana):
    say(ana, "2025-06-15", DOUBT)
    echo = {"role": "assistant", "content": f"Ana Roe lives at {HOME}."}
    assert ana.remember([echo], user=ANA, time="2025-07-01").claims
    assert quotes(ana) == [DOUBT]
    ana.claim(ANA, "address", HOME, source="call")
    assert quotes(ana) == []


def test_dismissing_retracting_or_erasing_it_clears_it(ana):
    for month, text in enumerate([DOUBT, "got evicted", "handed the keys back"], 6):
        say(ana, f"2025-0{month}-15", text)
    keys, evicted, sofa = ana.as_of().get(ANA, "address").unread
    ana.dismiss(sofa, reason="she is back")
    ana.retract(source=evicted.citation.source, reason="someone else's")
    assert quotes(ana) == [keys.citation.quote]
    ana.erase(source=keys.citation.source, reason="asked")
    assert quotes(ana) == []


def test_a_linked_name_speaks_for_the_subject_and_a_namesake_does_not(memory):
    one, other = Entity(ANA, "1"), Entity(ANA, "2")
    say(memory, "2025-01-15", f"I live at {HOME}.", user=one)
    say(memory, "2025-05-15", "got evicted", user=other)
    say(memory, "2025-06-15", DOUBT, user="Annie Marsh")
    memory.claim("Annie Marsh", "likes", "jazz", source="form")
    assert quotes(memory, one) == []
    memory.link(one, "Annie Marsh", reason="her married name")
    assert quotes(memory, one) == [DOUBT]


@pytest.mark.parametrize("ids", [False, True])
def test_a_reply_is_read_with_its_own_threads_question(ana, ids):
    def turn(role, text, user):
        message = {"role": role, "content": text} | ({"id": text} if ids else {})
        ana.remember([message], user=user, time="2025-06-15")

    turn("assistant", "Is the flat on Harbour Road where you are?", ANA)
    turn("assistant", "Would you like a receipt?", "Lev Marsh")
    turn("user", "not really", ANA)
    assert quotes(ana) == ["not really"]


def test_a_value_is_taken_back_after_a_mere_acknowledgement(ana):
    say(ana, "2025-01-15", "Noted, thank you.", "oh ignore that")
    assert quotes(ana) == ["oh ignore that"]


def test_a_further_value_doubts_the_first_only_if_it_is_told_as_a_change(memory):
    for user, text in [
        (ANA, "My mobile is now 07700 900871"),
        ("Lev", "My mobile is 07700 900871"),
    ]:
        memory.claim(user, "phone", "07700 900123", source="form")
        memory.ingest(text, user, speaker=user)
    changed, added = (memory.as_of().get(user, "phone") for user in (ANA, "Lev"))
    assert len(changed.values) == 1 + len(changed.unread)
    assert (len(added.values), added.unread) == (2, ())


@pytest.mark.parametrize("story", ["Smashed my phone and got a new contract.", "Typo, sorry."])
def test_a_further_value_that_was_read_does_not_hide_the_change_told_with_it(memory, story):
    memory.claim(ANA, "phone", "07700 900123", source="form")
    memory.ingest(f"{story} You can reach me on 07700 900871.", "chat", speaker=ANA)
    answer = memory.as_of().get(ANA, "phone")
    assert answer.unread or [side.value for side in answer.values] == ["07700 900871"]


def test_at_most_five_are_listed_newest_first(ana):
    for day in range(1, 9):
        say(ana, f"2025-06-0{day}", f"{DOUBT}, day {day}")
    assert [quote[-1] for quote in quotes(ana)] == list("87654")


def test_beyond_the_newest_passages_the_topics_words_still_find_one(ana, monkeypatch):
    monkeypatch.setattr(texts, "WHOLE", 3)
    say(ana, "2025-06-01", DOUBT)
    for day in range(2, 8):
        say(ana, f"2025-06-0{day}", f"lovely weather, day {day}")
    assert quotes(ana) == [DOUBT]
    fill(ana, 70)
    assert quotes(ana) == [DOUBT]


def test_other_peoples_texts_are_not_read(tmp_path, monkeypatch):
    with claimledger.open(tmp_path / "a.db") as ledger:
        say(ledger, "2025-01-15", f"I live at {HOME}.")
        say(ledger, "2025-06-15", DOUBT)
        say(ledger, "2025-06-15", *(f"moved house {at}" for at in range(126)), user="Lev Marsh")
        read, whole = [], lookups.read_bodies
        monkeypatch.setattr(lookups, "read_bodies", lambda *it: read.extend(it[1]) or whole(*it))
        assert quotes(ledger) == [DOUBT]
    assert len(read) == 2


def test_a_models_many_turns_that_name_the_subject_are_not_fetched(tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "WHOLE", 3)
    with claimledger.open(tmp_path / "a.db") as ledger:
        say(ledger, "2025-01-15", f"I live at {HOME}.")
        say(ledger, "2025-06-15", DOUBT)
        echoes = [{"role": "assistant", "content": f"Noted, {ANA}: {at}"} for at in range(126)]
        ledger.remember(echoes, user=ANA, time="2025-06-16")
        read, whole = [], lookups.read_bodies
        monkeypatch.setattr(lookups, "read_bodies", lambda *it: read.extend(it[1]) or whole(*it))
        assert quotes(ledger) == [DOUBT]
    assert len(read) == 2


@pytest.mark.parametrize(
    ("first", "then", "predicate"),
    [
        ("I'm pregnant.", "I had the baby on Tuesday!", "health_condition"),
        ("Take me off your mailing list.", "Actually you can send me offers again.", "opt_out"),
        ("I'm on the Gold plan.", "I've gone down to the cheapest one.", "plan"),
    ],
)
def test_the_ending_of_a_profiles_value_is_listed(memory, first, then, predicate):
    say(memory, "2025-01-15", first)
    say(memory, "2025-06-15", then)
    assert quotes(memory, predicate=predicate) == [then]


def test_an_ending_doubts_only_its_own_value(memory):
    say(memory, "2025-01-15", "I'm pregnant. I have asthma.")
    say(memory, "2025-06-15", "I had the baby on Tuesday!")
    assert quotes(memory, predicate="health_condition") == ["I had the baby on Tuesday!"]
    say(memory, "2026-06-15", "I'm pregnant.")
    assert quotes(memory, predicate="health_condition") == []


def test_a_source_about_the_subject_need_not_name_it(ana):
    ana.ingest("Post came back undelivered.", "note", about=ANA, time="2025-06-15")
    assert quotes(ana) == ["Post came back undelivered."]
    fill(ana, 70)
    assert quotes(ana) == ["Post came back undelivered."]


def test_a_claim_that_gave_way_to_a_callers_is_unread(memory):
    memory.claim("Tarn Ltd", "jurisdiction", "Scotland", source="registry")
    memory.ingest("Tarn Ltd, a Delaware corporation, makes rope.", "filing")
    answer = memory.as_of().get("Tarn Ltd", "jurisdiction")
    assert [side.value for side in answer.values] == ["Scotland"]
    assert [it.citation.source for it in answer.unread] == ["filing"]


def test_a_value_that_is_only_inferred_has_none(ana):
    ana.define("spouse", symmetric=True)
    ana.claim("Lev Marsh", "spouse", ANA, source="form")
    say(ana, "2025-06-15", "hello")
    answer = ana.as_of().get(ANA, "spouse", infer=True)
    assert ([side.value for side in answer.values], answer.unread) == (["Lev Marsh"], ())


@pytest.mark.parametrize(
    ("text", "is_listed"),
    [("my address(es) changed {see letter}", True), ("address = changed(old='x')", False)],
)
def test_a_line_of_code_is_passed_over_and_prose_with_brackets_is_not(ana, text, is_listed):
    say(ana, "2025-06-15", text)
    assert quotes(ana) == [text] * is_listed


def test_a_predicate_with_accents_is_found_by_its_name(ana):
    ana.claim(ANA, "café", "Lune", source="form")
    say(ana, "2025-06-15", "my café has changed")
    assert quotes(ana, predicate="café") == ["my café has changed"]


def test_a_far_sentence_of_a_document_does_not_excuse_another_value(ana):
    text = "Keep the receipt. " + "It is blue. " * 5 + "Ana Roe is at 3 Mill Lane, Leeds."
    ana.ingest(text, "note", about=ANA, time="2025-06-15")
    assert quotes(ana) == ["Ana Roe is at 3 Mill Lane, Leeds."]


def test_a_prompt_cites_a_tool_result_by_its_path_but_form_1_by_its_row(ana):
    record = '{"customer": {"name": "Ana Roe", "email": "ana@example.org"}}'
    ana.remember([{"role": "tool", "content": record}], user=ANA, time="2025-06-15")
    context = ana.as_of().context("email", user=ANA)
    assert '"Ana Roe#2" at "$.customer.email"\n' in context.to_prompt()
    logged = context.to_dict()
    for item in logged["profile"]:
        del item["unread"], item["discrepancies"]
    assert '"Ana Roe#2" row 1\n' in context_prompt(logged)


def test_a_ledgers_first_text_is_seen_after_reads_that_found_none(ledger, open_ledger):
    ledger.claim(ANA, "address", HOME, source="form", valid_from="2020")
    ana, ben = ledger.within("ana"), ledger.within("ben")
    assert [quotes(it) for it in (ledger, ana, ben)] == [[], [], []]
    say(open_ledger("default").within("ana"), "2025-03-01", DOUBT)
    assert [quotes(it) for it in (ben, ledger, ana)] == [[], [DOUBT], [DOUBT]]
    say(open_ledger("default"), "2025-03-02", DOUBT)
    assert quotes(ben) == [DOUBT]
