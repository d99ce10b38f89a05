from datetime import date, timedelta
from itertools import product

import pytest

from claimledger.english.dates import periods
from claimledger.english.dates.mentions import parse, plain

THURSDAY = date(2025, 4, 10)
# An expression, then its first day and, if that is another, its last.
MEANINGS = """
the 15th of next month | 2025-05-15
Friday the 18th | 2025-04-18
Monday the week after next | 2025-04-21
the Friday after next | 2025-04-18
Friday in two weeks | 2025-04-25
the first Monday after 5 May 2025 | 2025-05-12
the Friday before Christmas 2025 | 2025-12-19
the same day last year | 2024-04-10
today next week | 2025-04-17
2 weeks and 3 days from now | 2025-04-27
1 year 2 months 3 days ago | 2024-02-07
4 business days from May 2, 2025 | 2025-05-08
the last day of last month | 2025-03-31
Thanksgiving last year | 2024-11-28
Easter 2038 | 2038-04-25
31Dec2019 | 2019-12-31
2019-Aug-01 | 2019-08-01
the twenty third of May, twenty twenty-one | 2021-05-23
next weekend | 2025-04-19 2025-04-20
the week of the 18th | 2025-04-14 2025-04-20
week 23 of 2024 | 2024-06-03 2024-06-09
the same week last year | 2024-04-08 2024-04-14
next year's first quarter | 2026-01-01 2026-03-31
2H 2019 | 2019-07-01 2019-12-31
the year two thousand | 2000-01-01 2000-12-31
the 1990's | 1990-01-01 1999-12-31
year to date | 2025-01-01 2025-04-10
the first ten days of March 2024 | 2024-03-01 2024-03-10
next week from Tuesday to Thursday | 2025-04-15 2025-04-17
Jan to March last year | 2024-01-01 2024-03-31
4-23 next month | 2025-05-04 2025-05-23
May 2 to 7, 2024 | 2024-05-02 2024-05-07
"""


@pytest.mark.parametrize("row", MEANINGS.strip().splitlines())
def test_an_expression_is_read_whole(row):
    written, days = row.split(" | ")
    text = f"Pencil us down: {written}, please."
    [period] = periods(text, THURSDAY)
    first, last = days.split()[0], days.split()[-1]
    assert text[slice(*period.span)] == written
    assert (str(period.start), str(period.end - timedelta(1))) == (first, last)


def test_the_order_of_day_and_month_is_never_guessed_silently():
    def read(day_first):
        [period] = periods("on 01/02/2024", None, day_first=day_first)
        return period

    assert (read(True).start, read(True).vague) == (date(2024, 2, 1), False)
    assert (read(False).start, read(False).vague) == (date(2024, 1, 2), False)
    assert read(None).vague
    assert read(None).extent == (date(2024, 1, 2), date(2024, 2, 2))


def test_a_relative_date_needs_a_today():
    [period] = periods("two days ago", None)
    assert (period.span, period.start, period.end) == ((0, 12), None, None)


def test_the_short_cut_agrees_with_the_grammar():
    dates = ["1990", "2004", "May 1995", "4 May 1995", "June 30, 2001", "31 June 2001"]
    ends = ["", "–05", *map("".join, product(["–", " - ", " to ", " and "], dates))]
    leads = ["", "In ", "on ", "from ", "since ", "between ", "for "]
    taken = 0
    for run in map("".join, product(leads, dates, ends)):
        if mention := plain(run):
            assert (mention,) == parse(run, THURSDAY, None), run
            taken += 1
    assert taken > 200
