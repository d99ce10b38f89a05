"""A pack's patterns match as they are written, and an example that misses says why."""

import io
import json

import pytest

import claimledger


def failures(value, wording, examples, words=""):
    listed = "\n".join(f"{json.dumps(text)} = {json.dumps(it)}" for text, it in examples.items())
    pack = f"""name = "own"
    [words]
    listed = "{words}"
    [predicates.own]
    subject = "org"
    value = "{value}"
    [predicates.own.rules.said]
    event = "always"
    {wording}
    [predicates.own.examples]
    {listed}
    """
    return claimledger.check_rules(io.StringIO(pack)).failed


def test_a_bound_matches_only_where_the_pattern_spells_it_out():
    examples = {
        "Tarn Ltd raised approximately $38 million.": ["Tarn Ltd -> $38 million"],
        "Tarn Ltd raised up to $38 million.": ["Tarn Ltd -> $38 million"],
        "Tarn Ltd raised $38 million.": ["Tarn Ltd -> $38 million"],
        "Tarn Ltd raised close to $38 million.": [],
        "Tarn Ltd raised about $38 million.": [],
    }
    assert not failures(
        "money", 'clauses = ["{subject} raise [approximately|up to] {value}"]', examples
    )


def test_a_rate_matches_where_the_pattern_spells_it_out():
    examples = {"Tarn Ltd raised $2 per share.": ["Tarn Ltd -> $2"]}
    assert not failures("money", 'clauses = ["{subject} raise {value} per share"]', examples)


def test_a_pattern_may_spell_out_a_dates_preposition_and_the_date_may_lack_its_year():
    examples = {
        "The report by Tarn Ltd is due on 26 October 2025.": ["Tarn Ltd -> 2025-10-26"],
        "The report by Tarn Ltd is due on October 26.": ["Tarn Ltd -> 2025-10-26"],
        "The report by Tarn Ltd is due on April 8.": ["Tarn Ltd -> 2025-04-08"],
        "The report by Tarn Ltd is due after 26 October 2025.": [],
    }
    assert not failures("date", 'phrases = ["report by {subject} is due on {value}"]', examples)


@pytest.mark.parametrize(
    ("value", "wording", "expected"),
    [("number", "{value} days", "30"), ("duration", "{value}", "30 days")],
)
def test_a_length_of_time_is_a_duration_or_a_number_and_a_word(value, wording, expected):
    examples = {"Tarn Ltd pays within 30 days.": [f"Tarn Ltd -> {expected}"]}
    assert not failures(value, f'clauses = ["{{subject}} pay within {wording}"]', examples)


def test_every_phrase_of_a_long_class_matches():
    kinds = [f"{a}{b}{c}" for a in "bcdfghjklm" for b in "aeiou" for c in "bcdfghjklmnprtvwz"]
    words = " ".join(f"{kind}x_bonds" for kind in kinds)
    examples = {f"Tarn Ltd sold {it}x bonds worth $5m.": ["Tarn Ltd -> $5m"] for it in kinds[::283]}
    assert len(kinds) > 800
    assert not failures(
        "money", 'clauses = ["{subject} sell $listed worth {value}"]', examples, words
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("If Tarn Ltd raised $5m, say so.", "under a condition"),
        ("It raised $5m.", 'whom or what "it" means'),
        ("Tarn Ltd raised about $5m.", "a bound or an estimate"),
        ("Tarn Ltd raised $5m per site.", "a rate"),
        ("Tarn Ltd raised a flag.", 'matched "raised", but "a" does not fit'),
        ("Tarn Ltd may raise $5m.", "own.said read it as Tarn Ltd -> $5m (hedged)"),
        ("Tarn Ltd got $5m.", "none of the words"),
    ],
)
def test_an_example_that_misses_says_why(text, reason):
    failed = failures("money", 'clauses = ["{subject} raise {value}"]', {text: ["Tarn Ltd -> $5m"]})
    assert [reason in each.reasons[0] for each in failed] == [True]
