from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimledger import InputError
from claimledger.model.time import DAY, decode_time, format_bound, parse_time, parse_zone

LONDON = parse_zone("Europe/London")


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("2025", "2025"),
        (" 2025-03 ", "2025-03"),
        ("2025/3/1", "2025-03-01"),
        ("1st March 2025", "2025-03-01"),
        ("01-Mar-2025", "2025-03-01"),
        ("Sept. 3, 2025", "2025-09-03"),
        ("March 2025", "2025-03"),
        ("2025-03-01 09:30", "2025-03-01T09:30:00Z"),
        ("2025-03-01T09:00+09:00", "2025-03-01T00:00:00Z"),
        ("2025-03-01t00:00:00.25z", "2025-03-01T00:00:00.250000Z"),
        ("23/04/2025", "2025-04-23"),
        ("4.23.2025", "2025-04-23"),
        ("3 Apr 2025, 9:05 UTC", "2025-04-03T09:05:00Z"),
        ("2025/04/03 10:00:00 +0100", "2025-04-03T09:00:00Z"),
        ("9999-12-31", "9999-12-31"),
        (date(987, 6, 5), "0987-06-05"),
        (datetime(2025, 3, 1, 9, tzinfo=timezone(timedelta(hours=9))), "2025-03-01T00:00:00Z"),
    ],
)
def test_a_time_keeps_its_precision(given, text):
    assert parse_time(given, UTC).text == text


@pytest.mark.parametrize(
    "given", ["2025-02-30", "2025-13", "0000", "2025-03-01T25:00", "31 June 2020"]
)
def test_an_impossible_time_is_refused(given):
    with pytest.raises(InputError, match=r"valid_from .* is not a real date"):
        parse_time(given, UTC, "valid_from")


@pytest.mark.parametrize(
    "given", ["03/04/2025", "soon", "", "20250301", "Smarch 2025", 1.5, True, "２０２５"]
)
def test_an_unreadable_or_ambiguous_time_is_refused(given):
    with pytest.raises(InputError, match="write it like"):
        parse_time(given, UTC)


def test_an_ambiguous_date_says_so():
    with pytest.raises(InputError, match="day or its month first"):
        parse_time("03/04/2025 10:00", UTC)


def test_dates_and_bare_times_are_read_in_the_zone():
    assert parse_time("2025-07-01T09:00", LONDON).text == "2025-07-01T08:00:00Z"
    assert (
        parse_time("2025-07-01", LONDON).earliest == parse_time("2025-06-30T23:00Z", UTC).earliest
    )
    short_day = parse_time("2025-03-30", LONDON)
    assert short_day.end - short_day.earliest == DAY * 23 // 24
    assert short_day.encode() == "2025-03-30@0/3600"


@given(
    st.dates(),
    st.sampled_from([4, 7, 10]),
    st.sampled_from(["UTC", "Asia/Kolkata", "America/St_Johns"]),
)
def test_the_logged_form_needs_no_zone_to_read_back(day, width, zone):
    time = parse_time(day.isoformat()[:width], parse_zone(zone))
    assert decode_time(time.encode()) == time


def test_a_bound_is_shown_as_a_date_only_at_the_zones_midnight():
    midnight = parse_time("2025-07-01", LONDON).earliest
    assert format_bound(midnight, LONDON) == "2025-07-01"
    assert format_bound(midnight, UTC) == "2025-06-30T23:00:00Z"


@pytest.mark.parametrize("name", ["Mars/Olympus", "../etc", "localtime", "Europe"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(InputError, match="IANA"):
        parse_zone(name)
