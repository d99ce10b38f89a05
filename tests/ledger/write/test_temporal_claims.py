"""Durations, times of day and their tolerances, in a ledger."""

import pytest

from claimledger import InputError


def status_of(ledger, *values, predicate="p", **details):
    for number, value in enumerate(values):
        ledger.claim("Tarn", predicate, value, source=f"s{number}", **details)
    ledger.verify()
    answer = ledger.as_of().get("Tarn", predicate)
    assert bool(ledger.as_of().conflicts()) == (answer.status == "contested")
    return answer.status


@pytest.mark.parametrize(
    ("definition", "values", "status"),
    [
        ({"value_type": "duration"}, ["12 months", "one (1) year"], "supported"),
        ({"value_type": "duration"}, ["1 month", "30 days"], "contested"),
        ({"value_type": "duration"}, ["5 days", "5 business days"], "contested"),
        ({"value_type": "duration", "tolerance": "1 day"}, ["2 weeks", "15 days"], "supported"),
        ({"value_type": "duration", "tolerance": "1 month"}, ["1 year", "13 months"], "supported"),
        ({"value_type": "time"}, ["14:30", "2:30 pm CET"], "supported"),
        ({"value_type": "time", "tolerance": "5 min"}, ["23:58", "12:02 am UTC"], "supported"),
        ({"value_type": "time", "tolerance": "5 min"}, ["9:00 CET", "9:01 EST"], "contested"),
        ({"tolerance": "5 min"}, ["14:30", "2:35 pm"], "supported"),
        ({"tolerance": "5 min"}, ["14:30", "14:36"], "contested"),
        ({"tolerance": "5 min"}, ["2025-01-02 23:58", "2025-01-03T00:02Z", "2025"], "supported"),
        ({"tolerance": "5 min"}, ["2025-01-02 14:30", "2025-01-02"], "supported"),
        ({"tolerance": "5 min"}, ["2025-01-02 14:30", "2025-01-03 14:30"], "contested"),
        ({"tolerance": "2 days"}, ["2025-01-02", "2025-01-04"], "supported"),
        ({"tolerance": "2 days"}, ["2025-01-02", "2025-01-05"], "contested"),
        ({"tolerance": "1%"}, ["2025-01-02", "2025-01-03"], "contested"),
        ({}, ["12 months", "1 year"], "contested"),
    ],
)
def test_what_agrees(ledger, definition, values, status):
    ledger.define("p", **definition)
    assert status_of(ledger, *values) == status


def test_an_untyped_value_has_the_type_that_it_always_had(ledger):
    written = [ledger.claim("K", "p", it, source="s") for it in ("30 days", "2 weeks", "14:30")]
    assert [each.claims[0].value_type for each in written] == ["number", "entity", "entity"]


def test_a_predicate_can_be_given_the_type_that_its_claims_are_written_in(ledger):
    ledger.define("p")
    ledger.claim("Tarn", "p", "14 days", source="a", valid_from="2020")
    ledger.claim("Tarn", "p", "2 weeks", source="b", valid_from="2021")
    ledger.define("p", value_type="duration")
    assert status_of(ledger, "a fortnight") == "supported"
    with pytest.raises(InputError, match="retract such claims"):
        ledger.define("p", value_type="time")


@pytest.mark.parametrize("others", [0, 70], ids=["small", "large"])
def test_a_typed_value_agrees_with_the_same_words_untyped(ledger, others):
    ledger.define("p", value_type="duration")
    ledger.claim("Tarn", "p", "12 months", source="typed", valid_from="2019")
    ledger.define("p", value_type=None)
    rows = [{"value": "12 months", "source": f"r{n}"} for n in range(others)]
    ledger.claim_many(rows, subject="Tarn", predicate="p", valid_from="2020")
    assert status_of(ledger, "12 months", "1 year", valid_from="2021") == "supported"


@pytest.mark.parametrize(
    ("kind", "tolerance"), [("time", "1%"), ("time", 5), ("duration", "2 kg"), ("duration", 2)]
)
def test_a_tolerance_that_cannot_measure_the_type_is_refused(ledger, kind, tolerance):
    with pytest.raises(InputError, match=f"cannot measure a {kind}"):
        ledger.define("p", value_type=kind, tolerance=tolerance)


def test_a_quote_may_spell_the_value_otherwise(ledger):
    ledger.define("p", value_type="duration")
    ledger.ingest("Pay within thirty (30) days.", "terms")
    ledger.claim("Tarn", "p", "P30D", source="terms", quote="within thirty (30) days")
    with pytest.raises(InputError, match="does not contain the value"):
        ledger.claim("Tarn", "p", "1 month", source="terms", quote="within thirty (30) days")
