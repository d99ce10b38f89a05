import random
from datetime import UTC, date
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from claimledger.english.dates import periods, words
from claimledger.extract.grammar.dates import Calendar

THURSDAY = date(2025, 4, 10)


def read(text, today=THURSDAY):
    return "; ".join(
        " ".join([when.role, *(time.text for time in (when.time, when.until) if time)])
        for when in Calendar(today, UTC).dates(text)
    )


def rows(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


FILINGS = """
Ms Okafor was appointed with effect from 1st July 2024. | from 2024-07-01
He resigned effective December 31, 2023. | from 2023-12-31
He resigned, effective immediately. | from 2025-04-10
The deed is dated as of the 3rd day of March, 2021. | as_of 2021-03-03
As at 31.12.2023 it held the shares. | as_of 2023-12-31
At 31 December 2024, it had no debt. | as_of 2024-12-31
She joined in Sept. 2019 and left in Jan '22. | at 2019-09; at 2022-01
She was treasurer from Nov to Feb 2020. | range 2019-11 2020-02
She chaired it from 1990 until her death in 2001. | range 1990 2001
Treasurer (Jan 2015 - Present) | from 2015-01
Treasurer (2015–) | from 2015
Treasurer, 03/2015 - 06/2019 | range 2015-03 2019-06
He served through 2019. | until 2019
He left at the end of 2019. | at 2019
The audit ran 4–6 May 2021. | range 2021-05-04 2021-05-06
"""
CASE_NOTES = """
DOB 23-Mar-84 | at 1984-03-23
DOB: 23/03/05 | at 2005-03-23
Opened on 13/02/2024. | at 2024-02-13
Opened on 02/13/2024. | at 2024-02-13
Frozen 2024-03-05T10:22:00Z by ops. | at 2024-03-05
Client moved out on 5 JANUARY 2020. | at 2020-01-05
Seen on Sunday 5 May 2024. | at 2024-05-05
Tenant left the day before yesterday. | at 2025-04-08
Tenant left a week ago yesterday. | at 2025-04-02
Arrears began 2 years 3 months ago. | at 2023-01
Keys were returned on the Monday after Easter 2025. | at 2025-04-21
Keys were returned on Monday after last week's row. | at 2025-04-07
"""
MESSAGES = """
i moved here 3 yrs ago | at 2022
started on monday | at 2025-04-07
starting next monday i work at Kelpworks | from 2025-04-14
I've been here since last summer | from 2024
I've been here since the start of the year | from 2025
She is away until Friday. | until 2025-04-11
He left at the end of last month. | at 2025-03
We open tomorrow, April 11. | at 2025-04-11
I joined 18 months ago. | at 2023-10
"""
UNSURE = """
Opened on 01/02/2024. | at 2024
Opened on 3/4. | vague
DOB: 23/03/55 | vague
Born on 23/03/28. | vague
The lease ends on 23/03/55. | vague
The lease ends on 23/03/28. | at 2028-03-23
Moved out on 31 February 2024. | vague
Seen on Monday 5 May 2024. | vague
She led it from 1 April 2019 to 31 March 2018. | vague
He was born c. 1950. | vague
He was born in the 1950s. | vague
He left before 5 May 2020. | vague 2020-05-05
She has led it since at least 2019. | vague 2019
She joined 2-3 weeks ago. | vague
Two years later he left. | vague
He starts a week on Friday. | vague
He starts on Tuesday week. | vague
In 1990 he joined, and in March he left. | at 1990; vague
In 1990 he joined, and left at the end of the year. | at 1990; vague
"""


@pytest.mark.parametrize(
    ("text", "meaning"), [*rows(FILINGS), *rows(CASE_NOTES), *rows(MESSAGES), *rows(UNSURE)]
)
def test_a_date_has_its_role_and_no_more_precision_than_is_sure(text, meaning):
    assert read(text) == meaning


@pytest.mark.parametrize(
    "text",
    [
        "Ask April about it.",
        "It was written by June Adeyemi.",
        "This may help.",
        "It has 2000 employees.",
        "He lives at 1999 Harbour Road.",
        "Upgrade to version 1.10.2020 now.",
        "Section 12.03.2020 applies.",
        "The score was 10-12-14.",
        "It is liable under the Companies Act 2006.",
        "It was sold for 2010 dollars.",
        "Output rose from 1200 to 1500.",
        "He scored in the second half of the match.",
        "I have worked here for three years.",
        "Support is open 24/7.",
    ],
)
def test_what_only_looks_like_a_date(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("I left yesterday.", "at"),
        ("I left in March.", "at"),
        ("I have been here since last year.", "from"),
        ("He resigned with immediate effect.", "from"),
        ("I left on 4 May 2019.", "at 2019-05-04"),
    ],
)
def test_a_source_with_no_time_resolves_only_what_is_stated(text, meaning):
    assert read(text, None) == meaning


def test_a_date_with_no_year_offers_the_last_and_the_next():
    [when] = Calendar(THURSDAY, UTC).dates("The lease expires on 30 June.")
    assert (when.time.text, when.coming.text) == ("2024-06-30", "2025-06-30")


def test_a_source_may_be_written_on_the_last_day_of_the_calendar():
    assert read("from 2019 until yesterday", date.max) == "range 2019 9999-12-30"


def test_days_are_those_of_the_ledgers_zone():
    [tokyo], [utc] = (
        Calendar(None, zone).dates("on 4 May 2019") for zone in (ZoneInfo("Asia/Tokyo"), UTC)
    )
    assert utc.time.earliest - tokyo.time.earliest == 9 * 3600 * 10**6


@pytest.mark.parametrize(
    ("text", "period"),
    rows("""
for the fiscal year ended June 30, 2024 | 2023-07-01 2024-07-01
for the six months ended 30 June 2024 | 2024-01-01 2024-07-01
in the first nine months of 2024 | 2024-01-01 2024-10-01
our Q3 2024 revenue | 2024-07-01 2024-10-01
last year's Q3 revenue | 2024-07-01 2024-10-01
in FY24 | 2024-01-01 2025-01-01
in Q1 FY24 |
in the 2019/20 financial year |
It lost in the year ended 30 June 2023, but not in FY24 | 2023-07-01 2024-07-01
It lost in the year ended 30 June 2023, but not in Q1 FY24 | 2023-07-01 2023-10-01
It lost in the year ended 31 March 2019, but not in FY2019/20 | 2019-04-01 2020-04-01
It lost in the year ended 31 January 2023, but not in FY24 |
"""),
)
def test_reporting_periods(text, period):
    last = Calendar(THURSDAY, UTC).dates(text)[-1]
    assert " ".join(day.text for day in last.period or ()) == period


@pytest.mark.parametrize("today", [THURSDAY, None, date.min, date.max])
def test_any_text_is_read_without_an_error(today):
    tables = (words.UNITS, words.STEPS, words.PARTS, words.PREPOSITIONS, words.WEEKDAYS, words.AWAY)
    pools = [
        *map(list, tables),
        "the the of of and to a - – / , . ' 's ( ) ended after ago first last half İ ٣ ²".split(),
        "May Feb Dec. Easter winter weekend today FY Q4 H1 AD BC two twenty 3rd 31st".split(),
        "0 1 5 29 31 55 999 0001 1990s 2019 2024 9999 3/4 1/x 01/02/2024 2024-02-30".split(),
    ]
    chance = random.Random(1)
    resolved = 0
    for _ in range(4000):
        chosen = chance.choices(pools, [1] * len(tables) + [4, 4, 4], k=chance.randint(1, 9))
        text = "".join(chance.choice(pool) + chance.choice([" "] * 4 + [""]) for pool in chosen)
        found = Calendar(today, UTC).dates(text)
        assert all(0 <= when.start < when.end <= len(text) for when in found), text
        assert all(one.end <= other.start for one, other in pairwise(found)), text
        for period in periods(text, today):
            assert period.start is None or period.start < period.end, text
            resolved += period.start is not None
    assert resolved > 300
