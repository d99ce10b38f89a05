"""Durations and times of day: how they are read, and what they agree with."""

import pytest

from claimledger import InputError
from claimledger.model.values import typed_value

SAME = {
    "duration": [
        ["30 days", "thirty (30) days", "30 (thirty) Days", "30-day", "P30D", "720 hours"],
        ["30 business days", "thirty working days", "Thirty (30) Business Days'"],
        ["30 trading days"],
        ["1 month", "a month", "one (1) calendar month", "P1M", "1 month(s)"],
        ["2 weeks", "14 days", "a fortnight", "fourteen calendar days", "P2W", "2 wks."],
        ["1 year", "12 months", "one-year", "twelve (12) months", "P1Y", "4 quarters"],
        ["365 days", "three hundred and sixty-five (365) days"],
        ["18 months", "1.5 years", "1 year and 6 months", "1 year, 6 months", "P1Y6M"],
        ["1 month and 15 days", "P1M15D"],
        ["90 min", "1h 30min", "PT1H30M", "1.5 hours"],
        ["0 days", "zero days", "P0D"],
    ],
    "time": [
        ["14:30", "2:30 pm", "2:30PM", "2.30 p.m.", "14:30:00", "14h30", "14:30 hrs"],
        ["2:30", "02:30", "2:30 a.m."],
        ["noon", "12:00", "12 pm", "12 noon", "Midday", "12:00 noon"],
        ["midnight", "00:00", "24:00", "12 a.m.", "12:00 midnight"],
        ["17:00 CET", "5 pm (CET)", "5 o'clock pm cet"],
        ["16:00 UTC", "16:00Z"],
        ["17:00 New York City time", "5:00 p.m., New York City Time"],
        ["17:00 Europe/London"],
    ],
}
REFUSED = {
    "duration": "30|thirty (60) days|-3 days|soon|P|PT|1990s|3 days ago|3 days and|2 to 3 days",
    "time": "14|14.30|25:00|24:01|14:60|13 pm|0 am|14:30 sharp|9:30-10:30|3 amber|2025-01-02 14:30",
}


@pytest.mark.parametrize("kind", SAME)
def test_spellings_of_one_value_have_one_key_and_others_another(kind):
    keys = [{typed_value(kind, text).key for text in group} for group in SAME[kind]]
    assert [len(group) for group in keys] == [1] * len(keys)
    assert len(set.union(*keys)) == len(keys)


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind in REFUSED for text in REFUSED[kind].split("|")]
)
def test_what_is_not_one_is_refused(kind, text):
    with pytest.raises(InputError, match=f"is no {kind}; write"):
        typed_value(kind, text)


def test_a_fixed_length_is_the_number_that_it_always_was():
    assert typed_value("duration", "P30D").includes(typed_value("number", "30 days"))


def test_a_time_with_no_zone_includes_that_time_in_any():
    bare, paris, york = (typed_value("time", f"17:00 {zone}") for zone in ("", "CET", "EST"))
    assert bare.includes(paris)
    assert not paris.is_compatible(york)
