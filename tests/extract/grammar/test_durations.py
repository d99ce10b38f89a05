import pytest

from support.units import values


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("thirty (30) days", "30 days"),
        ("THIRTY (30) DAYS", "30 days"),
        ("30 (thirty) days", "30 days"),
        ("a 30-day term", "30 days"),
        ("30 calendar days", "30 days"),
        ("thirty days' notice", "30 days"),
        ("at least 30 days prior to the end", "30 days"),
        ("60 days prior written notice", "60 days"),
        ("one (1) year", "1 year"),
        ("one-year terms", "1 year"),
        ("one (1) additional year", "1 year"),
        ("a period of one year", "1 year"),
        ("five (5) Business Days", "5 business days"),
        ("ten working days", "10 business days"),
        ("one hundred eighty (180) days", "180 days"),
        ("three hundred and sixty-five days", "365 days"),
        ("two and a half years", "2.5 years"),
        ("48 hours", "48 hours"),
    ],
)
def test_a_duration_is_normalised(written, value):
    assert values(f"It needs {written}, they say.", "<duration>") == [value]


@pytest.mark.parametrize(
    "written",
    (
        "thirty (60) days|three years ago|42 years old|a 42-year-old|aged 42 years|30-60 days"
        "|two to three weeks|30 days to 60 days|between two and three years|30 days or more"
        "|two years and six months|the 2024 calendar year|the twenty-second|two years later"
    ).split("|"),
)
def test_what_is_no_one_length_is_no_duration(written):
    assert values(f"It was {written}, they say.", "<duration>") == []


def test_a_change_has_two_durations():
    text = "The term was cut from 60 days to 30 days."
    assert values(text, "<duration>") == ["60 days", "30 days"]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("5:00 p.m.", "17:00"),
        ("5pm", "17:00"),
        ("12:01 A.M.", "00:01"),
        ("14:30 CET", "14:30 CET"),
        ("9:30", "09:30"),
        ("noon", "12:00"),
        ("12:00 noon", "12:00"),
        ("midnight", "00:00"),
        ("5:00 p.m., New York City time", "17:00 ET"),
        ("9 a.m. (Pacific Standard Time)", "09:00 PST"),
        ("9:00-17:00", None),
        ("14.30", None),
        ("25:00", None),
        ("a 1:10 split", None),
    ],
)
def test_a_clock_time_is_normalised(written, value):
    assert values(f"It closes at {written} in Cork.", "<time>") == [value] * bool(value)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("Five Million Dollars ($5,000,000.00)", "$5,000,000.00"),
        ("Two Hundred Fifty Thousand U.S. Dollars (US$250,000)", "US$250,000"),
        ("Ten and 50/100 Dollars ($10.50)", "$10.50"),
        ("Ten Dollars and Fifty Cents ($10.50)", "$10.50"),
        ("Ten Canadian Dollars ($10)", "CAD 10"),
        ("$5,000 (five thousand dollars)", "$5,000"),
        ("U.S.$ 4.0 billion", "US$4.0 billion"),
        ("six percent (6%)", "6%"),
        ("six (6%) percent", "6%"),
        ("six (6) per cent", "6%"),
        ("one and one-half percent (1 1/2%)", "1.5%"),
        ("one-half of one percent (.5%)", "0.5%"),
        ("Five Million Dollars ($500,000)", None),
        ("six percent (8%)", None),
        ("$5,000 (six thousand dollars)", None),
    ],
)
def test_an_amount_in_words_and_figures_is_one_unit_if_they_agree(written, value):
    text = f"It pays {written} in all."
    assert values(text, "<money>") + values(text, "<percent>") == [value] * bool(value)
