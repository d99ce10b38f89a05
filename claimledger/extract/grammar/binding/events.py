"""Reads a match's event (a state, a start or an end), its stance and its dates."""

from itertools import product

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite, is_participle, is_past
from claimledger.extract.grammar.binding.anchors import TELLING, AnchoredMatch
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.syntax.chains import BEGINNING, ENDING
from claimledger.extract.grammar.syntax.hedges import THIRD_PERSON, Stance, echo_of, stance_of
from claimledger.extract.grammar.syntax.phrases import CLOSED
from claimledger.extract.grammar.syntax.times import dates_after, dates_before
from claimledger.extract.grammar.syntax.units import NAME, Dropped, Units, Unlike
from claimledger.extract.kinds import PERSON
from claimledger.extract.rules.pack import Event

# "Step" and "stand" end a role only with "down" or "aside".
_ENDINGS = {"down", "aside"} | {
    verb for verb in ENDING - BEGINNING if not verb.startswith(("step", "stand", "stood"))
}
_BEARING = TELLING | words("be") | {"has", "have", "had"}
_DEPARTURES = {*product(["stepped", "stood"], ["down", "aside"]), ("passed", "away")}
_BEFORE_A_DEPARTURE = (",", "has", "had", "was", "been", "just")
_STINTS = frozenset("years months decade decades career stint spell <duration>".split())
_APPEARING = {"appear": "be", "appears": "is", "appeared": "was"}
_TERMS = ("since", "from", "until", "effective", "as ")


def stance(found: AnchoredMatch, end: int) -> Stance:
    """Whether the sentence denies or hedges a match that ends at unit `end`, and in what tense.

    Raises `Dropped` if it neither asserts nor denies the match, as in a question.
    """
    link = found.link
    first = min([link.start, *(index for index in link.subjects if index < found.match.start)])
    units = found.units
    pronoun = units[first].anaphor
    pronouns = {pronoun} if pronoun in ("i", "we", "you") else THIRD_PERSON
    echo = echo_of(units[:first], units[end:], pronouns)
    verbal = _verbal(found)
    if "would" in verbal and "have" in verbal[verbal.index("would") : -1]:
        raise Dropped("it tells what would have been")
    told = stance_of(units, first, end - 1, verbal, echo)
    if found.shape.packed.flag and found.shape.rule.negated:
        told = told._replace(past_tense=False)  # "no matches were found" is how things stand
    # "Joins Tarn after a merger" and "joined Tarn after nine years at Wexo" are news.
    is_news = told.prospective or _follows_a_stint(units, end)
    return told._replace(
        negated=told.negated != found.shape.rule.negated,
        narrated=told.narrated and not is_news,
        former=told.former or found.shape.rule.past,
    )


def _follows_a_stint(units: Units, end: int) -> bool:
    """Whether the words from `end` are like "after nine years at", and all else is one clause."""
    symbols = [unit.symbol for unit in units]
    cues = [index for index, word in enumerate(symbols) if word in words("narration", "sequence")]
    if len(cues) != 1 or symbols[cues[0]] not in ("after", "following"):
        return False
    is_last = not any(map(is_finite, symbols[end:]))
    return is_last and not _STINTS.isdisjoint(symbols[cues[0] : cues[0] + 6])


def _verbal(found: AnchoredMatch) -> list[str]:
    """The verbs, auxiliaries and adverbs in and before a match, for `stance_of` to read."""
    units, match, shape = found.units, found.match, found.shape
    own = [u for each in match.filled if each.slot is None for u in units[each.start : each.end]]
    taken = {index for each in match.filled for index in range(each.start, each.end)}
    plain = [units[index] for index in range(match.start, match.end) if index not in taken]
    own += [unit for unit in plain if unit.symbol in _BEARING]
    # In a noun, as in "registered number", a participle is no verb.
    if not (own or shape.leading or (shape.is_noun and shape.rule.event is None)):
        own = [unit for unit in plain if unit.symbol.endswith("ed")][:1]
    verb = [units[match.start]] if shape.voice == "active" else []
    symbols = [unit.symbol for unit in (*found.link.chain, *verb, *own) if unit.when is None]
    if verb and verb[0].symbol in _APPEARING:  # "appears on a list" is no hedge
        return [_APPEARING.get(word, word) for word in symbols]
    return symbols


def event_and_dates(found: AnchoredMatch, end: int) -> tuple[Event | None, list[When]]:
    """A match's event, such as "start" or "end", and the dates that apply to it, nearest first."""
    shape, link, clauses = found.shape, found.link, found.context.clauses
    event = _event(found)
    has_verb = link.is_main or shape.leading is not None
    if not link.is_main and shape.is_noun and (departure := _departure(found, end)):
        opening = dates_before(clauses, link.start, any_clause=True)
        return "end", dates_after(found.units, departure) or opening
    is_timed = has_verb or event not in (None, "state") or shape.packed.period
    after = dates_after(found.units, end) if is_timed else []
    dates = _dates_within(found, after) + [unit.when for unit in link.chain if unit.when] + after
    if any(unit.symbol in words("sequence") for unit in link.chain):
        return event, dates  # "and later" is not at the time that opened the sentence
    if link.is_main or shape.packed.period:
        return event, dates + dates_before(clauses, link.start, any_clause=False)
    if event in (None, "state") and not (shape.packed.timeless or dates):
        opening = dates_before(clauses, link.start, any_clause=True)
        return event, [when for when in opening if when.role in ("at", "as_of")]
    return event, dates


def _event(found: AnchoredMatch) -> Event | None:
    """The rule's event, unless the verbs of the sentence make it a start or an end."""
    shape, event = found.shape, found.shape.rule.event
    is_done = shape.packed.values and is_participle(found.units[found.match.end - 1].word)
    if is_done and not {"was", "were", "been", "be"}.isdisjoint(_verbal(found)):
        return "start"  # "was closed", as opposed to "was dormant"
    if shape.voice == "role" and event in (None, "state"):
        verbs = {unit.symbol for unit in found.link.chain}
        return "end" if verbs & _ENDINGS else "start" if verbs & BEGINNING else event
    return event


def _dates_within(found: AnchoredMatch, after: list[When]) -> list[When]:
    """The dates inside a match, other than one that fills its value slot.

    If the match has dates `after` it, those before an "and" or "but" are left out: in "closed in
    March and reopened in May", March does not date the reopening.
    """
    match, units = found.match, found.units
    values = {each.start for each in match.filled if each.slot and each.slot.name == "value"}
    dates: list[When] = []
    for index in range(match.start, match.end):
        unit = units[index]
        if unit.when and index not in values:
            dates.append(unit.when)
        elif unit.symbol in ("and", "but") and after and _goes_on(found, index):
            dates.clear()
    return dates


def _goes_on(found: AnchoredMatch, joint: int) -> bool:
    """Whether a match's own verb or noun is after the "and" at `joint`, not just other titles."""
    match = found.match
    taken = {index for each in match.filled for index in range(each.start, each.end)}
    own = (found.units[at].symbol for at in range(joint + 1, match.end) if at not in taken)
    return not found.shape.is_noun or any(word.isalpha() and word not in CLOSED for word in own)


def _departure(found: AnchoredMatch, index: int) -> int | None:
    """The index after a verb at `index` that says the title was given up, or None if there is none.

    An example is "has resigned" in "Dana Royle, CEO of Kelpworks, has resigned".
    """
    units = found.units
    while units.symbol(index) in _BEFORE_A_DEPARTURE or _is_since(units, index):
        index += 1
    if (units.symbol(index), units.symbol(index + 1)) in _DEPARTURES:
        index += 1
    elif units.symbol(index) not in words("departures"):
        return None
    is_of_another = units.symbol(index + 1) in ("as", "from", NAME)
    return None if is_of_another or found.shape.packed.timeless else index + 1


def _is_since(units: Units, index: int) -> bool:
    when = units.at(index).when
    return when is not None and when.preposition == "since"


def date_value(found: AnchoredMatch, beside: list[When]) -> str:
    """The value for a predicate whose values are dates, such as a date of birth.

    It is the date in the value slot or, with no such slot, the first of `beside`. From a range, the
    rule's event picks the start or the end. Raises `Dropped` or `Unlike` if no date suits.
    """
    units, event = found.units, found.shape.rule.event
    slots = [each for each in found.match.filled if each.slot and each.slot.name == "value"]
    when = units[slots[0].start].when if slots else next(iter(beside), None)
    if when and when.until and when.time and event in ("start", "end"):
        years = int(when.until.text[:4]) - int(when.time.text[:4])
        # A term of office is written as a life is.
        is_life = 24 < years < 120 or (when.until.precision == "day" and units[-1].symbol == "was")
        if found.shape.packed.subject_kinds == PERSON and not is_life:
            raise Dropped("the dates are too close for those of a life")
        return (when.time if event == "start" else when.until).text
    is_obituary = units.symbol(1) == "(" and units[-1].symbol == "was"
    if when and when.until and event == "end" and is_obituary:
        return when.until.text  # "(c. 1620 – 1685) was"
    if event and when and not (slots and event == "always"):
        _check_bound(found, when)
    if when and when.coming:
        when = _in_its_year(found, when)
    if when is None or when.time is None or when.coming or when.role in ("vague", "range"):
        raise Dropped("it gives no date, or one that is too vague")
    if not (event or slots or when.role in ("at", "from")):
        raise Dropped("the date is of something else")
    return when.time.text


def _in_its_year(found: AnchoredMatch, when: When) -> When:
    """A date that names no year, placed by its nearness to the source's day, or else by the tense.

    The date of a birth or a founding is left as it is, for that may be of any year.
    """
    packed, told = found.shape.packed, {unit.symbol for unit in found.units}
    is_over = any(map(is_past, _verbal(found)[:1]))
    if packed.timeless and (is_over or packed.subject_kinds == PERSON):
        return when
    is_ahead = not told.isdisjoint(words("ahead"))
    time = when.near or (when.time if is_over else when.coming if is_ahead else None)
    return when._replace(time=time, coming=None)


def _check_bound(found: AnchoredMatch, when: When) -> None:
    """Check that a single date is the start, or the end, that the rule's event asks for.

    Raises `Dropped` if nothing shows that it is, and `Unlike` for a term of office: "(since 2019)".
    """
    units = found.units
    is_bracketed = units.symbol(1) == "("
    written = found.context.sentence.between(units[2].start, units[2].end) if is_bracketed else ""
    if written.lower().startswith(_TERMS):
        raise Unlike  # a term of office, and no life
    is_paired = sum(bool(unit.when) or unit.symbol == "–" for unit in units) > 1
    wanted = "from" if found.shape.rule.event == "start" else "until"
    if not (is_bracketed and is_paired) and when.role != wanted:
        raise Dropped("it gives one date, where a span is needed")
