"""The day on which a document says that it was written.

A wrong time is worse than none, so a date counts only where some kind of document puts its own:
a filing's header or cover, the head of a letter or memo, a press release's dateline, or the opening
of a contract. Only the start of the text is read.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC
from itertools import chain
from typing import NamedTuple

from claimledger.errors import InputError
from claimledger.extract.regexes import regex
from claimledger.model.time import MONTHS, parse_time

_OPENING = 6000  # characters
_HEAD = 30  # lines
# A line with this many words in lower case is a sentence, and so ends the head of the document.
_PROSE = 6


class StatedDate(NamedTuple):
    """A day, as YYYY-MM-DD, and the words that state it."""

    day: str
    words: str


def _pattern(pattern: str) -> re.Pattern[str]:
    return regex(pattern, re.IGNORECASE)


_TO_NINETEENTH = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
).split()
_TWENTIES = ["twentieth", *(f"twenty-{word}" for word in _TO_NINETEENTH[:9])]
_ORDINALS = [*_TO_NINETEENTH, *_TWENTIES, "thirtieth", "thirty-first"]
_DAY_NUMBERS = {word: str(number) for number, word in enumerate(_ORDINALS, 1)}

_MONTH = rf"(?:{'|'.join(MONTHS)})\b\.?"
_DAY = r"\d\d?(?: ?(?:st|nd|rd|th))?"
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?"
_DATE = (
    rf"{_WEEKDAY}(?P<date>{_MONTH} {_DAY} ?[, ] ?\d{{4}}"
    rf"|(?:{_DAY}|{'|'.join(_ORDINALS)})(?: day)?(?: of)?[ -]{_MONTH},?[ -]\d{{4}}"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)"
)
_YEAR = regex(r"(?:1[89]|2\d)\d\d")
_DATE_FILLER = _pattern(r"(?<=\d) ?(?:st|nd|rd|th)\b|\b(?:day|of)\b|,")
_MARKUP = regex(r"^#+ |\*+|(?<!\w)_+|_+(?!\w)|\|")

_FILED = _pattern(r"FILED AS OF DATE ?:? (\d{4})-?(\d\d)-?(\d\d)")
_REPORT_LABEL = (
    r"\(?date of report\b(?: ?\(?date of (?:the )?earliest event(?: reported)?)?\)*[ :]*"
)
_REPORT = _pattern(rf"{_REPORT_LABEL}\(?{_DATE}")
_BARE_REPORT_LABEL = _pattern(_REPORT_LABEL)
_REPORT_DATES = _pattern(rf"{_DATE}(?: \(.{{6,30}}\))?[ :]*")
_REPORT_AFTER_DATE = _pattern(_REPORT_DATES.pattern + _REPORT_LABEL)

_OWN_LABEL = (
    r"(?:(?:issue|invoice|report|statement|letter|memo|document|publication|filing) )?date"
    r"|date (?:of (?:issue|publication|(?:this )?(?:letter|notice))|issued|sent|filed|published)"
    r"|dated|issued|published|sent|for immediate release"
)
_CLOCK = r"(?:(?:T|,? (?:at )?)\d\d?:\d\d.{0,25})?"
_LABELLED = _pattern(
    rf"(?:(?:y?our )?ref\w*\.?:.{{1,30}} )?(?:{_OWN_LABEL})"
    rf"(?: ?: ?| (?:on |as of )?(?:the )?)[\"']?{_DATE}{_CLOCK}[\"'.]?"
)
_ALONE = _pattern(rf"(?:(?-i:[A-Z])[a-z]+, )?{_DATE}\.?")
_ADDRESSED = _pattern(
    r"(?:dear|ladies and gentlemen|gentlemen|to whom it may)\b|(?:re|subject|to) ?:"
)
_ANNOUNCED = _pattern(r"(?:(?:press|news|media|for immediate) release|memo(?:randum)?)\b.{0,40}")
# After such words, a date is that of something which the document tells of.
_OTHER_MATTER = _pattern(
    r"\b(?:birth|born|dob|death|died|marriage|incident|accident|expir\w+|due|deadline|effective"
    r"|ended|ending|start|end|opened|closing|hearing|interview|delivery|follows)\b"
)
_AMENDS = _pattern(r"\b(?:amendment|addendum|supplement)\b.*\bto\b")
_INVITATION = _pattern(r"(?:venue|where|location|place|rsvp|departure|check-in) ?:")
_LEADS_ON = _pattern(r"(?::|\b(?:on|of|from|until|by|since|date|dated))$")

_DASH = r" ?[–—―-]++ ?+"
_WIRE = r"[(/](?:[\w .-]{0,25}(?:wire|reuters|firstcall)[\w -]{0,15}|AP|AFP)[)/]"
_PLACE_WORD = r"(?-i:[A-ZÀ-Þ])[\w.'’-]{0,25}"
_PLACE = rf"{_PLACE_WORD}(?:,? (?:(?:and|&|de|am|upon) )?{_PLACE_WORD}){{0,7}}"
_DATELINE = _pattern(
    rf"(?P<place>{_PLACE})(?P<joint>,? \(?|,?{_DASH})(?P<before>{_WIRE}(?:{_DASH}| ))?{_DATE}\)?"
    rf"(?: ?(?P<after>{_WIRE})|{_DASH}|[.:] )"
    rf"(?! ?(?:{_MONTH} \d|\d\d? {_MONTH}))"  # not the start of a range
)
_NEWS = _pattern(
    r"\btoday\b.{0,20}\b(?:announc|report)|\b(?:announce|report)\w* today|\bannounces\b"
)
_NEWS_VERB = _pattern(r"\b(?:announced|appointed|acquired|completed|reported|said)\b")

_INSTRUMENT = (
    r"\b(?:agreement|contract|amendment|addendum|lease|sublease|deed|indenture|guarant(?:y|ee)"
    r"|licen[cs]e|note|memorandum|assignment|waiver|certificate|supplement|statement of work)\b"
)
_MADE = r"(?:made|entered into|entered|executed|dated|signed|concluded)"
_MADE_ON = (
    rf"{_MADE}(?:(?:,| and|, and) (?:is )?(?:{_MADE}|effective|delivered)){{0,3}}"
    rf"(?: effective| on and| (?:at|in) [\w ]{{1,30}}?(?= on))?"
    rf"(?: as of| as at| on)?(?: this| the)?:? {_DATE}"
)
# "This Agreement", or a title in capitals.
_PREAMBLE = regex(
    rf"(?:\d\.? )?(?:This |THIS |[A-Z\d .,&-]{{0,90}}(?=[A-Z]{{4}})(?i:{_INSTRUMENT}))"
)
_NAMES_INSTRUMENT = _pattern(_INSTRUMENT)
_PREAMBLE_DATE = _pattern(rf"(?P<verb>\bis (?:hereby |being )?)?\b{_MADE_ON}")
_AFTER_PARTIES = _pattern(
    rf"(?P<verb>\bis ){_MADE}(?: and {_MADE})? (?:by and )?(?:between|among) "
    rf"(?:(?!{_INSTRUMENT}|\b(?:dated|effective|who|which|is|was|has)\b).){{1,250}}? as of {_DATE}"
)
_NAMES_ITSELF = _pattern(
    r"\((?:this\b|[^()]{0,30}[\"“](?:\w+ )?(?:amendment|addendum))[^()]{0,40}\),? $"
)
_NAMES_ANOTHER = _pattern(rf"\b(?:to|of|under|amending|with|the|our|that)\b.*{_INSTRUMENT}")
_PARENTHESIS = regex(r"\([^()]*\)")
_NEW_CLAUSE = _pattern(
    r"\b(?:which|who|how|when|whereas|was|were|that(?! certain))\b"
    r"|(?<!\bno)(?<!\binc)(?<!\b\w)\. (?-i:[A-Z][a-z])"  # the end of a sentence
)
_OTHER_VERB = _pattern(r"\b(?:is|are|has|shall|will|amends|replaces|supersedes)\b")
_PARTIES = _pattern(r"\b(?:between|among)\b")


def stated_date(text: str) -> StatedDate | None:
    """The document's own date, or None if it states none beyond doubt."""
    opening = text[:_OPENING]
    if not _YEAR.search(opening):
        return None
    plain = (" ".join(_MARKUP.sub(" ", line).split()) for line in opening.split("\n"))
    lines = [line for line in plain if line]
    for kind in (_in_header, _on_cover, _in_head, _in_dateline, _in_preamble):
        if found := list(kind(lines)):
            # Several days are those of several documents, or of the entries in a diary.
            days = {each and each.day for each in found}
            return found[0] if len(days) == 1 else None
    return None


def _in_header(lines: Sequence[str]) -> Iterator[StatedDate | None]:
    """The day on which EDGAR took a filing."""
    for found in filter(None, map(_FILED.fullmatch, lines)):
        yield _checked("-".join(found.groups()), found[0])


def _on_cover(lines: Sequence[str]) -> Iterator[StatedDate | None]:
    """A "Date of Report", which may stand beside, below or above its label."""
    for place, line in enumerate(lines):
        if found := _REPORT.match(line) or _REPORT_AFTER_DATE.fullmatch(line):
            yield _stated(found)
        elif _BARE_REPORT_LABEL.match(line):
            wrapped = _REPORT.match(" ".join(lines[place : place + 3]))
            is_caption = place and _BARE_REPORT_LABEL.fullmatch(line)
            above = _REPORT_DATES.fullmatch(lines[place - 1]) if is_caption else None
            yield from map(_stated, filter(None, [wrapped, above]))


def _in_head(lines: Sequence[str]) -> Iterator[StatedDate | None]:
    """A line that is only a date, above the first sentence of a letter, memo, form or contract."""
    head = _head(lines)
    if any(map(_INVITATION.match, head)) and "minutes" not in " ".join(head).lower():
        return
    is_memo = any(map(_ANNOUNCED.fullmatch, head))
    for place, line in enumerate(head):
        above = head[:place]
        if _may_date_other_matter(line, above):
            continue
        if found := _LABELLED.fullmatch(line):
            yield _stated(found)
            label = line[: found.start("date")]
            if not any(map(_ADDRESSED.match, head)):
                again = (_LABELLED.fullmatch(it) for it in lines[place:] if it.startswith(label))
                yield from map(_stated, filter(None, again))
            return
        if (found := _ALONE.fullmatch(line)) and not (above and _LEADS_ON.search(above[-1])):
            is_letter = any(map(_ADDRESSED.match, lines[place : place + _HEAD // 2]))
            if is_letter or is_memo:
                yield _stated(found)
                return


def _head(lines: Sequence[str]) -> Sequence[str]:
    """The lines above the first sentence. A first line with no full stop is a title."""
    for place, line in enumerate(lines[:_HEAD]):
        if _is_prose(line) and (place or line.endswith((".", ":")) or ". " in line):
            return lines[:place]
    return lines[:_HEAD]


def _is_prose(line: str) -> bool:
    small = sum(word.islower() for word in line.split())
    is_sentence = small >= _PROSE or (small > 1 and line.endswith("."))
    return is_sentence and not (_ADDRESSED.match(line) or _LABELLED.fullmatch(line))


def _may_date_other_matter(line: str, above: Sequence[str]) -> bool:
    """Whether the headings above a line name something else that its date may belong to."""
    # A line with a label and its own value says nothing of the next.
    headings = [each if ": " not in each else "" for each in above]
    runs_on = line[0].islower() and above and sum(map(str.islower, above[-1].split())) > 1
    is_under_other = _OTHER_MATTER.search(" ".join(headings[-2:]))
    return bool(runs_on or is_under_other or _AMENDS.search(" ".join(headings)))


def _in_dateline(lines: Sequence[str]) -> Iterator[StatedDate | None]:
    """A press release's "LEEDS, May 3, 2024 --"."""
    is_release = any(map(_ANNOUNCED.fullmatch, lines[:_HEAD]))
    for place in range(min(len(lines), 2 * _HEAD)):
        paragraph = " ".join(lines[place : place + 6])
        found = _DATELINE.match(paragraph)
        if not found or found.end("place") > len(lines[place]):
            continue
        if _OTHER_MATTER.search(found["place"]) or _LEADS_ON.search(found["place"]):
            continue
        in_capitals = found["place"].split()[0].isupper()
        is_city = (in_capitals and found["joint"] == ", ") or (
            (in_capitals or "," in found["place"]) and _NEWS_VERB.search(paragraph)
        )
        starts_sentence = not paragraph[found.end() :].split(" ", 1)[0].islower()
        is_news = ((is_release or is_city) and starts_sentence) or _NEWS.search(paragraph)
        if is_news or found["before"] or found["after"]:
            yield _stated(found)


def _in_preamble(lines: Sequence[str]) -> Iterator[StatedDate | None]:
    """A contract's "This Agreement is made on ...", but not the date of one that it refers to."""
    for place, line in enumerate(lines):
        if line.upper().startswith(("WHEREAS", "RECITALS")):
            return
        if not _PREAMBLE.match(line):
            continue
        sentence = " ".join(lines[place : place + 8])[:600]
        for found in chain(_PREAMBLE_DATE.finditer(sentence), _AFTER_PARTIES.finditer(sentence)):
            if _is_said_of_itself(sentence[: found.start()], has_verb=bool(found["verb"])):
                yield _stated(found)
                return


def _is_said_of_itself(subject: str, *, has_verb: bool) -> bool:
    """Whether a "dated" or "is made" that follows these words is said of the contract itself."""
    bare = _PARENTHESIS.sub("", subject)
    if not _NAMES_INSTRUMENT.search(bare) or _NEW_CLAUSE.search(bare):
        return False
    if has_verb:
        return not _OTHER_VERB.search(bare) or bare.endswith(" and ")
    if _OTHER_VERB.search(bare) or _PARTIES.search(bare):
        return False
    return bool(_NAMES_ITSELF.search(subject)) or not _NAMES_ANOTHER.search(bare)


def _stated(found: re.Match[str]) -> StatedDate | None:
    words = _DATE_FILLER.sub(" ", found["date"]).lower().split()
    spelt = " ".join(_DAY_NUMBERS.get(word, word) for word in words)
    return _checked(spelt, found[0].strip(" -–—:"))


def _checked(spelt: str, words: str) -> StatedDate | None:
    """None for a day that does not exist, or one such as 03/04/2025 that may be either of two."""
    try:
        return StatedDate(parse_time(spelt, UTC).text, words)
    except InputError:
        return None
