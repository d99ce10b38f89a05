"""Matchers for slots that hold something other than a name: a job title, a code, a number.

Each takes a sentence's units and a `start` index, and returns every index at which such a phrase
can end (exclusive). An empty list means no match.
"""

from collections.abc import Container

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_gerund, is_participle
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun
from claimledger.extract.grammar.syntax import trade
from claimledger.extract.grammar.syntax.interruptions import aside, deed
from claimledger.extract.grammar.syntax.phrases import ADVERBS, is_open
from claimledger.extract.grammar.syntax.titles import title
from claimledger.extract.grammar.syntax.units import DATE, NAME, NATIONALITY, Unit, Units
from claimledger.extract.kinds import PERSON
from claimledger.extract.regexes import regex

# The symbol under which `Sieve` indexes what `number` may match.
NUMBER = "<number>"
OFFICES = words("offices") | {"head", "owner", "partner", "editor", "publisher", "principal"}
_OFFICE_MODIFIERS = words("office_modifiers") - words("formerly")
_SIDE = frozenset("in on at with as from to near under of for after during into aged".split())
_COUNTS = frozenset("two three four five six seven eight nine ten many several".split())
_AGENT = regex(r"[a-z-]{3,}(?:er|or|ist|ian|eur)")
_BEFORE_ADJECTIVE = ("a", "an", NATIONALITY)
_ADJECTIVE = regex(r"[a-z]{2,}(?:[bp]le|onic|ical|ive|ous|ful|less)")
_AFTER_A_PHRASE = ADVERBS.union(
    words("joiners", "subordinators") - {"that"}, "so much very these right if unless".split()
)
_CODE = regex(r"(?=.*\d)[\w/-]{2,40}")
_NUMBER = regex(r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*(?:\.\d+)?")
_VAGUE = frozenset(
    "it this that those myself things stuff what how them everything something".split()
)


def modifiers(units: Units, start: int) -> list[int]:
    """The ends of a run of up to four adjectives and nouns."""
    ends = []
    for index in range(start, min(start + 4, len(units))):
        unit = units[index]
        is_adjective = is_participle(unit.symbol) and units.symbol(index - 1) in _BEFORE_ADJECTIVE
        if not (is_open(unit) or is_adjective or unit.symbol == NATIONALITY) or (
            index > start and unit.has_article
        ):
            break
        ends.append(index + 1)
    return ends


def side_phrases(units: Units, start: int) -> list[int]:
    """The ends of a run of phrases such as "in 1998" and "as a nurse": none, or up to four."""
    ends, index, count = [start], start, 0
    while index < len(units) and count < 4:
        symbol = units[index].symbol
        if (
            symbol == DATE
            or symbol in ADVERBS
            or (symbol, units.symbol(index + 1)) == ("along", "with")
            or (
                (symbol == "," and index > start)
                or (symbol == "," and units.symbol(index + 1) in _SIDE)
            )
        ):
            index += 1
        elif symbol in _SIDE and (end := _simple_phrase(units, index + 1)):
            index, count = end, count + 1
        else:
            break
        ends.append(index)
    return ends


def _simple_phrase(units: Units, start: int) -> int | None:
    index = start + (units.symbol(start) in ("a", "an"))
    first = units.at(index)
    if (
        units.symbol(start - 1) == "to"
        and index == start
        and is_open(first)
        and not first.has_article
    ):
        return None  # an infinitive
    while index < start + 8:
        unit = units.at(index)
        is_noun = (
            (is_open(unit) and not is_gerund(unit.symbol))
            or (is_open(unit) and index > start)
            or unit.symbol in ("'s", "<money>", "<quantity>")
            or (unit.symbol in _COUNTS and index == start)
        )
        is_joined = (
            unit.symbol == "and" and is_open(units.at(index + 1)) and is_open(units.at(index - 1))
        )
        # "Born to Ana and Lev in Riga"
        is_joined |= (
            unit.symbol == "and"
            and units.symbol(start - 1) in ("to", "with", "under")
            and bool(units.at(index - 1).text and units.at(index + 1).text)
        )
        if not (is_noun or is_joined or unit.symbol in (NAME, NATIONALITY)) or (
            unit.word in ("he", "she", "i", "they")
        ):
            break
        index += 1
    return index if index > start else None


def office(units: Units, start: int) -> list[int]:
    """The ends of a title like "managing director", alone and as in "Governor of Texas"."""
    if units.symbol(start - 1) in _OFFICE_MODIFIERS and not units[start].has_article:
        return []  # "President" is only a part of "Vice President"
    index = start
    seat = units.at(start + 2).referent
    if (units.symbol(start), units.symbol(start + 1)) == ("member", "of") and seat:
        return [start + 3] if seat.kinds == {"assembly"} else []
    while (
        units.symbol(index) in _OFFICE_MODIFIERS
        and index < start + 3
        and (units.symbol(index + 1) in OFFICES or units.symbol(index + 1) in _OFFICE_MODIFIERS)
    ):
        index += 1
    is_whole = units.symbol(index) in OFFICES or (units.symbol(index), index > start) == (
        "executive",
        True,
    )
    if units.symbol(index) == "general" and units.symbol(index - 1) in OFFICES:
        is_whole = True
    if not is_whole:
        return []
    index += 1 + (units.symbol(index + 1) in ("general", "officer"))
    ends = [index]
    while units.symbol(index) in ("of", "for", "to") and len(ends) < 3:
        following = units.at(index + 1)
        is_named = following.symbol == NAME and following.text and units.symbol(index + 2) != "'s"
        if not (
            is_named or following.symbol in ("state", "defence", "defense", "finance", "justice")
        ):
            break
        index += 2
        ends.append(index)
    return ends


def plain_phrase(units: Units, start: int) -> list[int]:
    """The end of a short free-text value that finishes its clause: "jazz" in "I like jazz"."""
    first, before = units.at(start), units.symbol(start - 1)
    if first.has_article and first.symbol != NAME:
        return []
    is_activity = is_gerund(first.symbol)
    end = start
    while _is_plain(units.at(end)) and end < start + 5:
        end += 1
    stop = units.at(end)
    is_joined = stop.symbol in (",", "and")
    if before in ("and", ",") and not (first.text or is_activity):
        # After "and" it may be another verb, unless it is one word that ends the list.
        is_over = end == start + 1 and (is_joined or stop.symbol in ("", ".", "!"))
    elif is_joined and end == start + 1 and _ADJECTIVE.fullmatch(first.symbol):
        is_over = not is_open(units.at(end + 1))  # "simple, small tools"
    else:
        is_over = (
            not (stop.symbol[:1].isalnum() or stop.symbol in (NAME, "'s"))
            or stop.symbol in _AFTER_A_PHRASE
            or (before.startswith("prefer") and stop.symbol in ("to", "over"))
            or (is_activity and end > start + 1 and stop.symbol in ("in", "on", "at", "with"))
        )
    return [end] if end > start and is_over else []


def _is_plain(unit: Unit) -> bool:
    is_word = is_open(unit) or unit.symbol == NATIONALITY or (unit.symbol == NAME and unit.text)
    return bool(is_word) and unit.word not in _VAGUE and unit.symbol not in _AFTER_A_PHRASE


def code(units: Units, start: int) -> list[int]:
    """The end of a reference such as C-1042, which the tokenizer may have split."""
    end = start + 1
    while (
        end < len(units)
        and units[end].start == units[end - 1].end
        and (
            units[end].word[:1].isalnum()
            or (units[end].word in "–/" and units.at(end + 1).start == units[end].end)
        )
    ):
        end += 1
    written = "".join(unit.word for unit in units[start:end]).replace("–", "-")
    return [end] if _CODE.fullmatch(written) else []


def one_of(units: Units, start: int, phrases: Container[str]) -> list[int]:
    """The ends of those of the `phrases` that start here."""
    ahead = [unit.word for unit in units[start : start + 6]]
    lengths = range(1, len(ahead) + 1)
    return [start + length for length in lengths if " ".join(ahead[:length]) in phrases]


def number(units: Units, start: int) -> list[int]:
    """The end of an exact number. One followed by a dash, "or", "%" or "+" does not match."""
    symbol, is_exact = units.symbol(start), units.symbol(start + 1) not in ("–", "or", "%", "+")
    return [start + 1] if is_exact and (symbol == "<quantity>" or _NUMBER.fullmatch(symbol)) else []


def someone(units: Units, start: int) -> list[int]:
    """The end of a noun for a person, such as "nurse" or "geologist"."""
    word = units.symbol(start)
    kinds = kinds_of_noun(word)
    # An Italian food lover need not be Italian, so nouns such as "lover" do not match.
    is_agent = kinds is None and _AGENT.fullmatch(word) and word not in words("devotees")
    return [start + 1] if kinds == PERSON or (is_agent and is_open(units[start])) else []


FINDERS = {
    "words": modifiers,
    "office": office,
    "title": title,
    "text": plain_phrase,
    "code": code,
    "number": number,
    "someone": someone,
    "aside": aside,
    "deed": deed,
    **trade.FINDERS,
}
