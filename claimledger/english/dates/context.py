"""Rejects false dates by the words around them: "1500 books" and "May Lee" are not dates.

This decides stored bytes, as the index files passages by date: see `ledger.textindex.vocabulary`.
"""

import re

from claimledger.english.dates.readings import RELATIVE, STATED, Reading

_NEXT_WORD = re.compile(r" {1,3}([^\W\d_]{1,30})")
_RUNS_ON = re.compile(r"(?!T\d\d:?\d\d)[\w%°€£$@]|[.,:/]\d| %")
_IN_A_CODE = re.compile(r"(?:[\w$£€¥₹#№+@=]|\d[.,:]|[$£€¥₹#] )\Z")
_HYPHENATED = re.compile(r"\w[-/.]\Z")
_LABELS = frozenset(
    "no nos number p pp page pages room suite flight route ext box ref id code pin invoice order "
    "ticket case model version iso rfc port postcode zip tel phone usd eur gbp chf".split()
)
_NUMBERED = frozenset("version v build release section clause article paragraph rule".split())
_CHANGE = re.compile(r"\b(?:rose|fell|grew|up|down|\w{2}creased|dropped|ranged?|cut|raised) \Z")
_MEASURES = frozenset(
    "people men women children staff feet foot ft m km kg g mm cm cc mi lb mph rpm hp kw mw mhz sq "
    "square hours hrs dollars euros pounds usd eur gbp percent per million billion metres meters "
    "miles words times units years days employees students tonnes tons acres".split()
)
_NOT_PLURAL = frozenset(
    "as is was has his its this thus us does plus across towards onwards afterwards besides unless "
    "whereas perhaps always sometimes versus various numerous previous".split()
)
# Words that can follow a date ("on the 15th we left"), but not a rank used as an adjective.
_FUNCTION_WORDS = _NOT_PLURAL | frozenset(
    "a an the and or but at in on to for from with by when while after before until because so "
    "if i we he she it they you my our her their that which will would were had have too".split()
)
_SPELLED_RANK = re.compile(r"(?:the )?(?:t\w+ty[ -])?(?:first|second|third|[a-z]+th)\b", re.I)
_CAPITALISED = re.compile(r"[A-Z]\w* \Z")
_SURE_BEFORE_A_NAME = ("in", "since", "until", "till", "during", "back in", "as of")
_SURE_BEFORE_A_CODE = ("on", "since", "until", "till", "by", "from", "between", "dated", "as of")
_ALSO_WORDS = frozenset("may march mar jan sat sun wed mon fall spring".split())
_REACH = 12


def is_a_date(text: str, start: int, end: int, preposition: str, reading: Reading) -> bool:
    """Whether the words around an expression show it to be a date, not a number, name or code.

    `start` and `end` are those of the expression without its preposition.
    """
    if _RUNS_ON.match(text, end):
        return False
    before = "" if preposition else text[max(0, start - _REACH) : start]
    if before and _IN_A_CODE.search(before, len(before) - 2):
        return False
    if text[start].isdecimal() and "." in text[start:end] and last_word(before) in _NUMBERED:
        return False  # "version 1.10.2020"
    doubt = reading.doubt
    if doubt is None:
        is_titled = reading.basis == RELATIVE and text[start].isupper()
        return not (is_titled and _CAPITALISED.search(before))  # "USA Today"
    if doubt == "loose":
        return reading.kind != "half"
    following = found[1] if (found := _NEXT_WORD.match(text, end)) else ""
    opens = preposition != "" and start <= len(preposition) + 1
    if doubt == "name":
        if reading.kind == "season" and following == "of":  # "the fall of Rome"
            return False
        return _is_no_name(text[start:end], preposition, following, opens)
    if doubt == "rank":
        is_led = preposition in _SURE_BEFORE_A_CODE or not text[start].isdecimal()
        is_done = not following or following.lower() in _FUNCTION_WORDS
        return is_led and is_done and (preposition == "on" or not _SPELLED_RANK.match(text, start))
    if following.islower() and _is_a_count(following, preposition, reading, opens=opens):
        return False
    if doubt == "code":
        is_whole = reading.recurring is None and reading.ends is None
        return preposition in _SURE_BEFORE_A_CODE or (is_whole and last_word(before) not in _LABELS)
    if doubt == "count":
        return True
    hyphenated = text[end + 1 : end + 2] if text.startswith("-", end) else ""
    if hyphenated.isdecimal() or (hyphenated.isalpha() and preposition != "in"):
        return False
    if not preposition:
        return not (_HYPHENATED.search(before[-2:]) or last_word(before) in _LABELS)
    return _is_no_amount(text, start - len(preposition) - 1, preposition, reading)


def last_word(text: str) -> str:
    """The last word of `text`, in lower case, with no bracket before it or stop after it."""
    return text.rstrip(" .:").rpartition(" ")[2].lstrip("([").lower()


def _is_a_count(following: str, preposition: str, reading: Reading, *, opens: bool) -> bool:
    """Whether the number counts the word after it, as in "1500 books" but not "2019 sales"."""
    is_measure = following in _MEASURES
    if not (is_measure or (following[-1] == "s" and following not in _NOT_PLURAL)):
        return False
    year = reading.span.start.year
    if reading.basis != STATED or year < 1000:  # "in May 5 soldiers died"
        return preposition != "on" or year < 1000
    if opens or reading.doubt == "count":
        return year < 1900 and year % 50 == 0
    return is_measure or year < 1900 or year % 50 == 0


def _is_no_name(written: str, preposition: str, following: str, opens: bool) -> bool:
    """Whether a word like "April" is a date and not a name.

    It is a date in "In May Ana left", but not in "by April Jones". `opens` is whether its
    preposition starts the text.
    """
    if following.istitle() and following != "I" and not opens:
        return False
    if written.lower() in _ALSO_WORDS and written not in ("May", "March"):
        return preposition in _SURE_BEFORE_A_NAME or (preposition == "on" and written.istitle())
    return preposition != "" or written not in ("May", "March") or not following


def _is_no_amount(text: str, lead: int, preposition: str, reading: Reading) -> bool:
    """Whether a number is a year, unlike those of "sold for 1500" and "rose from 1200 to 1500"."""
    year = reading.span.start.year
    if reading.ends is None:
        return preposition != "for" or 2000 < year < 2050
    is_round = year % 10 == 0 and reading.span.end.year % 10 == 1
    return not (is_round and _CHANGE.search(text[max(0, lead - _REACH) : lead]))
