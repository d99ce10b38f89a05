"""Whom a source means by "it", "the Company" or "I", given its title and its speakers."""

from datetime import UTC

import pytest

from claimledger.extract import read, rulebook
from claimledger.model.sources import read_source


def claims(text, predicate, **details):
    drafts = read(read_source("s", text, details, UTC), UTC, rulebook(())).drafts
    return [(it.subject.name, it.value.text) for it in drafts if it.predicate == predicate]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Tarn plc", "It is based in Leeds."),
        ("tarnworks Ltd", "The company is based in Leeds."),
        ("Tarn Sparebank", "The bank is based in Leeds."),
        ("Tarn Foods plc", "Tarn is based in Leeds."),
        ("Tarn, Inc.", "Wexo Inc. sued. The Company is based in Leeds."),
    ],
)
def test_a_title_names_the_firm_that_is_meant(title, text):
    assert claims(text, "headquarters", title=title) == [(title, "Leeds")]


@pytest.mark.parametrize(
    "text", ["Wexo Ltd sued. The bank is based in Leeds.", "The supplier is based in Leeds."]
)
def test_a_title_is_not_just_any_firm_that_the_text_describes(text):
    assert claims(text, "headquarters", title="Tarn Ltd") == []


def test_a_life_with_no_title_is_about_whom_it_opens_with():
    text = "Lev Marsh (born 1950) is a poet. A book on Ana Roe and Tom Lund sold. He lives in Cork."
    assert claims(text, "residence") == [("Lev Marsh", "Cork")]


def test_a_paragraph_of_a_transcript_is_not_the_callers_own():
    text = "Tom Lund: Hello.\n\nAna Roe: Hello.\n\nI live in Cork."
    assert claims(text, "residence", speaker="Tor Aasen") == []


def test_a_paragraph_after_another_speakers_own_words_is_not_the_callers():
    text = "Tom Lund: I live in Ghent.\n\nI live in Cork."
    assert claims(text, "residence", speaker="Tor Aasen") == [("Tom Lund", "Ghent")]


def test_a_writer_who_gives_a_name_is_the_speaker():
    assert claims("My name is Ana Roe. I live in Cork.", "residence") == [("Ana Roe", "Cork")]
