"""The words that dates are made of.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

from typing import TypeVar

from claimledger.english.dates.spans import Unit

_T = TypeVar("_T")


def table(meanings: dict[str, _T]) -> dict[str, _T]:
    """Expand keys that list phrases between bars: {"a|b": 1} gives {"a": 1, "b": 1}."""
    return {phrase: it for phrases, it in meanings.items() for phrase in phrases.split("|")}


def _numbered(small: str, tens: str) -> dict[str, int]:
    numbers = {word: number for number, word in enumerate(small.split(), 1)}
    return numbers | {word: 10 * number for number, word in enumerate(tens.split(), 2)}


CARDINALS = _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "twenty thirty forty fifty sixty seventy eighty ninety",
)
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    "twentieth thirtieth",
)
DECADES = {f"{word[:-1]}ies": number for word, number in CARDINALS.items() if number >= 20}
ROUGH_COUNTS = table(
    {
        "a couple of|a couple|couple of|couple": 2,
        "a few|few|some": 3,
        "several|many": 5,
    }
)

WEEKDAYS = table(
    {
        "monday|mon": 0,
        "tuesday|tue|tues": 1,
        "wednesday|wed|weds": 2,
        "thursday|thu|thur|thurs": 3,
        "friday|fri": 4,
        "saturday|sat": 5,
        "sunday|sun": 6,
    }
)
# The first month of each, in the northern hemisphere.
SEASONS = table({"spring": 3, "summer": 6, "autumn|fall": 9, "winter": 12})
_UNITS: dict[str, Unit] = {
    "day|days": "day",
    "business day|business days|working day|working days|work days|workday|workdays": "workday",
    "weekday|weekdays": "workday",
    "week|weeks|wk|wks": "week",
    "fortnight|fortnights": "fortnight",
    "month|months|calendar month|calendar months": "month",
    "quarter|quarters|qtr": "quarter",
    "half year|half-year": "half",
    "year|years|yr|yrs|calendar year|calendar years|cy": "year",
    "decade|decades": "decade",
    "century|centuries": "century",
}
UNITS = table(_UNITS)
# The days of the week that each covers.
WEEK_PARTS = table({"weekend": (5, 7), "working week|work week|workweek": (0, 5)})
FISCAL = table(
    {
        "fy|fiscal|fiscal year|fiscal years|financial year|financial years|tax year": True,
        "full year|full-year|accounting year|trading year": True,
    }
)
TERMS = table({"season|seasons|campaign|school year|academic year": True})

# Days from today. A night runs past midnight, but people date it by its evening.
NAMED_DAYS = table(
    {
        "today|tonight|this morning|this afternoon|this evening|earlier today|later today": 0,
        "eod": 0,
        "yesterday|last night|yesterday morning|yesterday afternoon|yesterday evening": -1,
        "tomorrow|tmrw|tomorrow morning|tomorrow afternoon|tomorrow evening": 1,
    }
)
PRESENT = table({"now|present|the present|the present day|present day|date|current": True})
STEPS = table(
    {
        "this|current|present|that|same|that same": 0,
        "last|past|this past|previous|prior|preceding": -1,
        "next|coming|this coming|upcoming|this upcoming|following|subsequent": 1,
    }
)
# These count from whatever time the text was last speaking of, which need not be today.
STORY_STEPS = frozenset("that same previous prior preceding following subsequent".split())
# The part of a period that each phrase means, as fractions of its length.
PARTS = table(
    {
        "early|early in|earlier|earlier in|beginning of|start of|early part of": (0, 1 / 3),
        "mid|middle of|midway through|halfway through": (1 / 3, 2 / 3),
        "late|late in|later|later in|end of|close of|latter part of": (2 / 3, 1),
        "early to mid|early-to-mid|early-mid": (0, 2 / 3),
        "mid to late|mid-to-late|mid-late|latter half of": (1 / 3, 1),
    }
)
_ENDS: dict[str, Unit] = {
    "eoy|year end|year-end": "year",
    "eoq|quarter end|quarter-end": "quarter",
    "eom|month end|month-end": "month",
    "eow": "week",
}
ENDS = table(_ENDS)
TO_DATE: dict[str, Unit] = {"ytd": "year", "qtd": "quarter", "mtd": "month"}
# The direction of an offset, back (-1) or forwards (1): from today in `AWAY`, and from the date
# that follows in `AWAY_FROM`.
AWAY = table(
    {
        "ago|back|earlier|before|previously|prior": -1,
        "later|after|hence|afterwards": 1,
    }
)
AWAY_FROM = table({"before|prior to|ahead of": -1, "after|from|following": 1})
ENDING = table(
    {"ended|ending|ended on|ending on|ended in|ending in|to|that ended|then ended": True}
)
STARTING = table(
    {
        f"{verb}|{verb} on|{verb} from|{verb} in": True
        for verb in ("starting", "beginning", "commencing")
    }
)
ABOUT = table({"c.|c|ca.|ca|circa|about|around|approximately|roughly|nearly|almost": True})
BOUNDS = frozenset("over under than least half hundred thousand".split())
RANGE_LINKS = table({"-|~|to|until|till|til|through|thru|up to|up until|through to": True})
# As in "from 1990 until his death in 2001".
OWNERS = frozenset("his her their its my our the".split())
ENDINGS = frozenset(
    "death retirement resignation dismissal departure defeat assassination murder abdication "
    "removal closure dissolution abolition demolition merger sale bankruptcy divorce end".split()
)

# The role that each preposition gives to the date after it.
PREPOSITIONS = table(
    {
        "in|on|during|back in|back on|throughout|for|dated": "at",
        "as of|as at|as on": "as_of",
        "since|ever since|from|as from|with effect from": "from",
        "effective|effective on|effective in|effective from|effective as of": "from",
        "|".join(STARTING): "from",
        "until|till|til|up to|up until|through|thru": "until",
        "before|after|by|prior to|between|no later than|on or before|on or after": "vague",
        "no earlier than|as early as|as late as|since at least|until at least": "vague",
    }
)
