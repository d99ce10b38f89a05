"""Which pairs of sentences a sweep reports, and which it leaves alone."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claimledger
from claimledger.retrieve.discrepancies import sweep

LEAVE = "Full-time staff receive {} days of annual leave."


def found(ledger, **when):
    """Each discrepancy as its reason and the words that differ."""
    listed = ledger.as_of(**when).discrepancies()
    return [(it.reason, *(side.words for side in it.sides)) for it in listed]


def both(text):
    return [re.sub(r"\[(.*?)\|(.*?)\]", rf"\{side}", text) for side in (1, 2)]


def say(ledger, user, *texts):
    for month, text in enumerate(texts, 1):
        ledger.remember(text, user=user, thread=f"{user}-{month}", time=f"2025-{month:02}-01")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The loading dock has [forty-two|55] bays.", ("number", "forty-two", "55")),
        ("A spare door key costs [£5|£7.50].", ("amount", "£5", "£7.50")),
        ("A spare door key costs [£100|$100].", ("amount", "£100", "$100")),
        ("A spare door key costs [EUR 100|100 dollars].", ("amount", "EUR 100", "100 dollars")),
        ("The long-term credit rating of the bond is [BBB+|A-].", ("number", "BBB+", "A-")),
        (
            "In May [Kelpworks bought Wexo Freight|Wexo Freight bought Kelpworks].",
            ("name", "Kelpworks", "Wexo Freight"),
        ),
        ("Sales grew by [19% and costs by 38%|38% and costs by 19%].", ("number", "19%", "38%")),
        (
            "The witness saw a [red|blue] van leave the yard gate at speed.",
            ("antonym", "red", "blue"),
        ),
        ("Guests [can|are unable to] bring dogs indoors.", ("negation", "bring", "unable")),
        ("Call recordings are kept for [a year|90 days].", ("duration", "a year", "90 days")),
        ("Bids for lot 3 close on [4 May|5 may].", ("date", "4 May", "5 may")),
        ("The nightly backup job starts at [14:30|3 pm].", ("time", "14:30", "3 pm")),
        ("The legal team sits on the [third|5th] floor.", ("ordinal", "third", "5th")),
        ("Bug DB-902 was fixed in release [5.1.2|5.2.0].", ("number", "5.1.2", "5.2.0")),
        ("The site visit was led by [Ida Lund|Raj Rao].", ("name", "Ida Lund", "Raj Rao")),
        ("[Ida Lund|Raj Rao] chairs the fire safety group.", ("name", "Ida Lund", "Raj Rao")),
        ("Guests [can|can't] bring dogs indoors.", ("negation", "bring", "can't")),
        ("Claim CL-9034 was [approved|rejected].", ("antonym", "approved", "rejected")),
        ("The hall deposit is [refundable|non-refundable].", ("negation", "refundable", "non")),
    ],
)
def test_the_reason_and_the_words(memory, text, expected):
    for name, said in zip("ab", both(text), strict=True):
        memory.ingest(said, name, title="Notes")
    assert found(memory) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "The loading dock has [55 bays.|60 bays?]",
        "[# |]The loading dock has [55|60] bays",
        "[> |]The loading dock has [55|60] bays.",
        "The loading dock has [~~55~~|60] bays.",
        "The loading dock [opens|is cleaned] at [8|9] am.",
        "A spare door key costs [£100|$130].",
        "A spare door key costs [$100|CAD 100].",
        "In May [Ida Lund met Raj Rao|Raj Rao met Ida Lund] at the depot.",
        "In May [Kelpworks bought Wexo|Wexo was bought by Kelpworks].",
        "The board thanked [Ida, Raj|Raj, Ida] and the night staff.",
        "The [red|blue] form must be signed by the site manager before work starts.",
        "[Ida Lund|Raj Rao] will lead the fire safety training at the Leeds depot next spring.",
        "The spare parts store is [tidy|cramped].",
        "The site inspection took place on [03/04/2025|04/03/2025].",
        "The site inspection took place [before 9 May|on 2 May].",
        "The new bridge cost [£1.2 million|£1,213,000] to build.",
        "The engineer's visit starts at [2:30|14:30].",
        "The fire alarm test was held [yesterday|last week].",
    ],
)
def test_what_is_no_discrepancy(memory, text):
    for name, said in zip("ab", both(text), strict=True):
        memory.ingest(said, name, title="Notes")
    assert found(memory) == []


def test_the_sides_cite_their_sentences_in_the_order_of_the_log(ledger):
    texts = {"handbook": f"# Leave\n\n4.2 {LEAVE.format(25)} Ask first.", "faq": LEAVE.format(28)}
    for name, text in texts.items():
        ledger.ingest(text, name, time="2025-03-01")
    [it] = ledger.as_of().discrepancies()
    assert [side.citation.source for side in it.sides] == ["handbook", "faq"]
    for side, days in zip(it.sides, (25, 28), strict=True):
        cited = side.citation
        assert texts[cited.source][cited.start : cited.end] == cited.quote == LEAVE.format(days)
        assert side.time == "2025-03-01"


def test_a_wrapped_line_is_one_sentence(memory):
    text = "Invoices from Harlow Fasteners for goods that we have accepted are\npayable in {} days."
    memory.ingest(text.format(30), "a")
    memory.ingest(text.format(45).replace("\n", " "), "b")
    assert found(memory) == [("duration", "30 days", "45 days")]


@pytest.mark.parametrize("how", ["retracted", "dismissed", "replaced"])
def test_a_settled_pair_is_left_out_from_then_on(ledger, how):
    ledger.ingest(LEAVE.format(25), "handbook")
    ledger.ingest(LEAVE.format(28), "faq")
    before = ledger.as_of()
    [it] = before.discrepancies()
    if how == "retracted":
        ledger.retract(source="faq", reason="a draft")
    elif how == "dismissed":
        ledger.dismiss(it, reason="the FAQ counts bank holidays")
    else:
        ledger.ingest(LEAVE.format(28), "handbook")
    assert found(ledger) == []
    assert list(before.discrepancies()) == [it]


def test_the_latest_version_is_the_one_with_the_latest_time(memory):
    memory.ingest(LEAVE.format(26), "handbook", time="2025-01-01")
    memory.ingest(LEAVE.format(25), "handbook", time="2024-01-01")
    memory.ingest(LEAVE.format(28), "faq")
    assert found(memory) == [("duration", "26 days", "28 days")]


@pytest.mark.parametrize(("valid_at", "days"), [(None, 26), ("2024-06-01", 25), ("2999-01-01", 27)])
def test_only_the_version_in_force_is_compared(memory, valid_at, days):
    for count, time in ((25, "2024-01-01"), (26, "2025-01-01"), (27, "2900-01-01")):
        memory.ingest(LEAVE.format(count), "handbook", time=time)
    memory.ingest(LEAVE.format(28), "faq")
    assert found(memory, valid_at=valid_at) == [("duration", f"{days} days", "28 days")]
    items = memory.as_of(valid_at=valid_at).search("annual leave").items
    words = {side.words for item in items for it in item.discrepancies for side in it.sides}
    assert words == {f"{days} days", "28 days"}


def test_a_conflict_of_claims_is_not_reported_twice(memory):
    for name, day in (("a", 4), ("b", 5)):
        memory.ingest(f"Ida Lund was born on {day} May 1970.", name)
    assert len(memory.as_of().conflicts()) == 1
    assert found(memory) == []


@pytest.mark.parametrize(
    ("opening", "details", "count"),
    [
        ("", {}, 1),
        ("", {"about": "[Tarn Ltd|Tarn Ltd]"}, 1),
        ("", {"about": "[Tarn Ltd|Wexo Inc]"}, 0),
        ("", {"title": "[Supply terms|Welcome pack]"}, 1),
        ("", {"title": "Invoice [3301|3302]"}, 0),
        ("", {"title": "Annual report [2023|2024]"}, 0),
        ("Invoice no. [3301|3302]\n", {}, 0),
        ("[Kelpworks|Wexo] is a firm. ", {"title": "[Kelpworks|Wexo]"}, 0),
        ("We agree with [Kelpworks|Wexo] as follows. ", {"title": "[Kelpworks|Wexo] lease"}, 0),
        ("This is between us and [Kelpworks Marine|Wexo Freight]. ", {}, 0),
    ],
)
def test_sources_about_other_things(memory, opening, details, count):
    for at, text in enumerate(both(opening + "The late payment charge is [£40|£65].")):
        memory.ingest(text, f"doc-{at}", **{key: both(it)[at] for key, it in details.items()})
    assert len(found(memory)) == count


@pytest.mark.parametrize(("between", "count"), [("", 1), ("\n# Temporary staff\n\n", 0)])
def test_one_source_can_disagree_with_itself_under_one_heading(memory, between, count):
    filler = "Ask your manager before you book anything. " * 10
    memory.ingest(f"{LEAVE.format(25)} {filler}\n{between}{LEAVE.format(28)}", "handbook")
    assert len(found(memory)) == count


@pytest.mark.parametrize(("title", "count"), [(None, 5), ("Invoice", 5), ("Kelpworks Marine", 13)])
def test_a_form_that_many_sources_fill_in_is_no_discrepancy(memory, title, count):
    for number in range(count):
        memory.ingest(
            f"The total amount payable is £{100 + number}.", f"bill-{number}", title=title
        )
    assert found(memory) == []


@pytest.mark.parametrize(("title", "count"), [("Operation Tern", 1), ("Offer letter", 0)])
def test_another_name_as_the_subject_counts_only_under_a_title_that_is_a_name(memory, title, count):
    text = "[Ida Lund|Raj Rao] is paid a fixed salary for commanding the northern supply fleet."
    for name, said in zip("ab", both(text), strict=True):
        memory.ingest(said, name, title=title)
    assert len(found(memory)) == count


def test_other_invoices_are_told_apart_without_being_parsed(memory, monkeypatch):
    monkeypatch.setattr(sweep, "compare", pytest.fail)
    for number in range(20):
        memory.ingest(f"Invoice {3300 + number}\nThe total payable is £{number}.", f"bill-{number}")
    assert found(memory) == []


def test_two_people_may_differ_about_themselves(memory):
    say(memory, "Ana Roe", "My monthly train ticket costs £90.")
    say(memory, "Ben Ode", "My monthly train ticket costs £140.")
    assert found(memory) == []


@pytest.mark.parametrize(
    ("turns", "count"),
    [
        (["I baked sourdough bread with my aunt.", "I've never baked sourdough bread."], 1),
        (["i baked sourdough bread today", "ive never baked sourdough bread, how do i start?"], 1),
        (["I want to bake sourdough bread with my aunt.", "I've never baked sourdough bread."], 0),
        (["I visited Rome with my aunt.", "I have never visited Paris with my aunt."], 0),
        (["I've never baked sourdough bread.", "I baked sourdough bread with my aunt."], 0),
        (["I felt tired after the run.", "I have never felt so tired after a run!"], 0),
    ],
)
def test_never_against_ones_own_earlier_words(memory, turns, count):
    say(memory, "Ana Roe", *turns)
    assert [it[0] for it in found(memory)] == ["negation"] * count


def test_the_comparisons_grow_no_faster_than_the_text(memory, monkeypatch):
    compared = []
    monkeypatch.setattr(sweep, "are_near", lambda *pair: compared.append(pair))
    memory.ingest(" ".join(f"The parcel weighs {n} kg." for n in range(400)), "log")
    memory.as_of().discrepancies()
    assert 400 <= len(compared) <= 8 * 400


PIECES = """I have never not no The fee is was Ida Lund UK by of on 4 May 31 February 2024 Q2 £5
$ 1.5 million 0 -3 007 25:61 9 pm one twice a month days % over under first
lot 3 PAY-311 , ( ) . ? é İ ß ١٢ 東京 paid unpaid if as without Friday yesterday 1990s
03/04/2025 ﾞ B+ been or red blue""".split()
WORDS = st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join)


@settings(max_examples=40, deadline=None)
@given(WORDS, WORDS, WORDS, WORDS)
def test_any_text_gives_sides_that_quote_it(start, one, other, end):
    with claimledger.open(":memory:") as ledger:
        texts = {
            it: f"{start} spare key fee {said} {end}" for it, said in (("a", one), ("b", other))
        }
        for name, text in texts.items():
            ledger.ingest(text, name, title="Notes", speaker="Ana Roe")
        for it in ledger.as_of().discrepancies():
            for side in it.sides:
                cited = side.citation
                assert texts[cited.source][cited.start : cited.end] == cited.quote
                assert side.words
                assert side.words in cited.quote
