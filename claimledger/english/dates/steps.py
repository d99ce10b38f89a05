"""Dates a step from today: "last week", "next Friday", "the past three days"."""

from claimledger.english.dates import named, numerals, words
from claimledger.english.dates.cursor import Cursor, Phrases
from claimledger.english.dates.placement import Form
from claimledger.english.dates.readings import RELATIVE, STORY, Basis, Kind, Reading
from claimledger.english.dates.spans import ONE_DAY, Span, Unit, around, one_day, shifted

UNITS = Phrases(words.UNITS)
STEPS = Phrases(words.STEPS)
_ROUGH_COUNTS = Phrases(words.ROUGH_COUNTS)
TO_DATE = Phrases(words.table({"to date|-to-date|so far": True}))


def how_many(c: Cursor) -> tuple[int, bool] | None:
    """How many, and whether that is only roughly so."""
    if count := c.phrase(_ROUGH_COUNTS):
        return count, True
    count = 1 if c.take("a") else c.cardinal()
    return (count, False) if count else None


def stepped(c: Cursor, point: Form) -> Reading | None:
    """This month, last Friday, the next three days, the following spring."""
    is_definite = c.words[c.at - 1] == "the"
    step = c.phrase(STEPS)
    if step is None:
        return None
    word, at = c.words[c.at - 1], c.at
    basis = STORY if word in words.STORY_STEPS or (is_definite and word == "next") else RELATIVE
    if step and c.word != "a" and (count := how_many(c)) and (unit := c.phrase(UNITS)):
        return stretch(c, step * count[0], unit, basis).but(rough=count[1])
    c.at = at
    if c.phrase(numerals.FISCAL):
        return Reading("fiscal", around(c.today, "year", step), basis, rough=True)
    is_fiscal = c.take("fiscal")
    if (part := named.week_part(c)) and part.recurring:
        return part.fixed(part.recurring.at(c.today, step), basis)
    if unit := c.phrase(UNITS):
        if c.word == "of" and is_definite:  # "the last year of the war"
            basis = STORY
        span, wider = around(c.today, unit, step), None
        if word in ("past", "coming") or (is_definite and word == "last"):
            # "The past year" is also the twelve months up to today.
            wider = span.joined(one_day(c.today))
        if step == 0 and c.phrase(TO_DATE):
            return Reading("stretch", Span(span.start, c.today + ONE_DAY), basis)
        kind: Kind = "day" if unit == "workday" else unit
        return Reading(kind, span, basis, None, wider, is_fiscal)
    reading = point(c) if c.word != "the" and word not in ("present", "current") else None
    if reading and reading.kind == "day" and c.words[at] in words.WEEKDAYS and c.at > at + 1:
        # In "next Friday, 4 May", the date decides.
        rule = reading.recurring
        return reading.fixed(rule.at(c.today), RELATIVE) if rule else reading
    if reading is None or reading.recurring is None or reading.doubt in ("rank", "loose"):
        return None
    if step == 0 and c.written(at) in ("may", "march", "fall", "sat", "sun", "wed", "mar"):
        return _occurrence(c, reading, word, step, basis).but(doubt="rank")  # "this may help"
    return _occurrence(c, reading, word, step, basis)


def _occurrence(c: Cursor, reading: Reading, word: str, step: int, basis: Basis) -> Reading:
    rule, today = reading.recurring, c.today
    assert rule is not None
    if step == 0:
        is_winter = reading.kind == "season" and today.month < 3
        return reading.fixed(rule.nearest(today) if is_winter else rule.at(today), basis)
    if step < 0:
        closest = rule.seek(today, -1, lambda span: span.end <= today)
    else:
        closest = rule.seek(today, 1, lambda span: span.start > today)
    if rule.cycle != "week" or word in ("past", "coming", "upcoming"):
        return reading.fixed(closest, basis)
    # Said on a Thursday, "last Monday" is three days ago to some people and ten to others.
    span = rule.at(today, step)
    wider = None if span == closest else span.joined(closest)
    return Reading(reading.kind, span, basis, wider=wider)


def stretch(c: Cursor, count: int, unit: Unit, basis: Basis) -> Reading:
    """So many units up to today, or from tomorrow. Quarters and decades are whole ones."""
    if unit in ("quarter", "decade", "century"):
        span = around(c.today, unit, count).joined(around(c.today, unit, 1 if count > 0 else -1))
    elif count > 0:
        span = Span(c.today + ONE_DAY, shifted(c.today, count, unit) + ONE_DAY)
    else:
        span = Span(shifted(c.today, count, unit), c.today)
    is_part = c.word == "of"  # "the last three years of his life"
    return Reading(
        "stretch", span, STORY if is_part else basis, wider=span.joined(one_day(c.today))
    )
