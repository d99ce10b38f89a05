"""A sum is a claim's value only as the source means it: its scale, its currency, and no rate."""

import pytest

from support.extracted import stated

SAID = "Fenwick Marine Ltd reported revenue of {} for 2023."


@pytest.mark.parametrize(
    "written",
    (
        "$1.25 per share|$1.25 a share|$1.25/share|$1.25 per diluted share|$1.25 (per share)"
        "|$40,000 per employee|$40,000 a month|$40,000 monthly|$900 for each store|$900 each"
        "|$1.25 on a per-share basis"
    ).split("|"),
)
def test_a_rate_is_no_total(written):
    assert stated(SAID.format(written)) == []
    assert stated(f"In 2023, Fenwick Marine Ltd's net income was {written}.") == []


def test_a_headcount_for_each_site_is_no_headcount():
    assert stated("Fenwick Marine Ltd employs 40 people per site.") == []


@pytest.mark.parametrize(
    ("note", "written", "value"),
    [
        ("All figures are in thousands.", "$9,100", None),
        ("(Dollars in millions, except per share data)\n", "$9,100", None),
        ("Amounts are stated in thousands of pounds.", "£9,100", None),
        ("Results (£'000)\n", "£9,100", None),
        ("All figures are in thousands.", "$9.1 million", "$9.1 million"),
        ("It has invested in thousands of stores.", "$9,100", "$9,100"),
        ("", "$9,100 (in thousands)", "$9,100 thousand"),
        ("", "$4 million (CAD)", "CAD 4 million"),
        ("", "$4 million in Australian dollars", "AUD 4 million"),
        ("", "$4 million Canadian", "CAD 4 million"),
        ("", "CAD $4 million", "CAD 4 million"),
        ("", "$4 million (Jamaican dollars)", None),
        ("", "$4 million (USD)", "$4 million"),
        ("All amounts are in Canadian dollars.", "$4 million", "CAD 4 million"),
        ("All amounts are in Canadian dollars.", "US$4 million", "US$4 million"),
        ('References to "$" are to New Zealand dollars.', "$4 million", "NZD 4 million"),
        ("All amounts are in U.S. dollars.", "$4 million", "$4 million"),
        ("(in Singapore dollars)\n", "$4 million", None),
    ],
)
def test_a_stated_scale_or_currency_is_applied_or_there_is_no_claim(note, written, value):
    expected = [f"Fenwick Marine Ltd: {value}"] * bool(value)
    assert stated(f"{note} {SAID.format(written)}") == expected
    assert stated(f"{SAID.format(written)}\n{note}") == expected
