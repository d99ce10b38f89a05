"""Matchers for what a firm sells, and for the loose phrases that lead up to it.

Like those of `spans`, each takes a sentence's units and a `start` index, and returns every index at
which such a phrase can end.
"""

from collections.abc import Iterator
from itertools import takewhile

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite, is_gerund, is_participle
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun
from claimledger.extract.grammar.syntax.chains import QUALIFYING
from claimledger.extract.grammar.syntax.phrases import ADVERBS, is_open
from claimledger.extract.grammar.syntax.units import NAME, NATIONALITY, Unit, Units
from claimledger.extract.kinds import PERSON
from claimledger.extract.regexes import regex

_LONGEST_PHRASE = 12
_LONGEST_ITEM = 7
_LONGEST_WARE = 4
_LONGEST_LIST = 60
_IN_A_SECTOR = words("sectors", "sector_modifiers")
_MAKERS = frozenset(["maker", "manufacturer", "producer", "supplier"])
_WARES = words("wares", "mass_goods", "product_nouns")
_IN_A_WARE = (_IN_A_SECTOR | _WARES | _MAKERS) - {"contract"}
_VAGUE_WARES = {noun.removesuffix("s") for noun in words("vague_goods")}
_UNSURE = QUALIFYING | words("negators", "stand_ins") - {"regional"} | {"no", "defunct"}
_ABSTRACT = regex(r".*(?:ments|[st]ions|[ae]nces|ities|ings|nesses)")
_SINGULAR_ENDINGS = ("ss", "us", "is", "'s")
_WHEREVER = frozenset("worldwide nationwide online globally internationally directly".split())
_COUNTS = frozenset("eleven twelve dozen dozens twenty thirty forty fifty hundred hundreds".split())
_SEVERAL = frozenset("many several some numerous various other two three four five six".split())
_MANNER = regex(r"\w+(?:ally|ely|ntly|usly|arly)")
# "LED", "3D", "SaaS", "AI-powered".
_INITIALISM = regex(r"(?:[A-Z\d]{2,4}|[A-Z]aaS|\w+-as-a-Service|IoT|VoIP|Internet)(?:-[a-z]+)?")
_COUNTING = words("determiners") - {"no", "that"}
_MATERIALS = words("mass_goods") - {"content", "media", "music"}
_IN_PUFFERY = words("puffery") | {",", "and"}
_JOINTS = (",", "and", ";")


def epithets(units: Units, start: int) -> list[int]:
    """The ends of the words that lead up to a noun: "a leading, privately held", "one of the top".

    A word that casts doubt on the noun, such as "former" or "potential", is not taken.
    """
    first, second = units.at(start), units.symbol(start + 1)
    if (first.symbol, second) == ("one", "of"):
        index = start + 2
    elif first.symbol in ("a", "an"):
        index = start + 1
    elif first.has_article or second == "'s":
        index = start
    else:
        return []
    ends = [index] if index > start else []
    while index < start + _LONGEST_PHRASE and _is_epithet(units, index):
        index += 1
        ends.append(index)
        if units.at(index).has_article:
            break
    return ends


def _is_epithet(units: Units, index: int) -> bool:
    unit, before = units.at(index), units.symbol(index - 1)
    if unit.symbol in (",", "and"):
        # "A bank, and software firm Wexo" has gone on to another, unlike "a maker and seller of".
        return before != NAME and (kinds_of_noun(before) is None or before.endswith(("er", "or")))
    if unit.symbol == NAME:
        return bool(unit.text) or units.symbol(index + 1) == "'s"
    is_adjective = is_participle(unit.symbol) and kinds_of_noun(before) is None
    is_mark = unit.symbol in ("'s", "-based", "–", "most", NATIONALITY)
    is_verb = is_gerund(unit.symbol) and kinds_of_noun(before) is not None
    return (is_open(unit) or is_adjective or is_mark) and not is_verb and unit.symbol not in _UNSURE


def phrase(units: Units, start: int) -> list[int]:
    """The ends of a loose phrase for things of some sort: "a number of banks and insurers"."""
    ends = []
    for index in range(start, min(start + _LONGEST_PHRASE, len(units))):
        unit = units[index]
        if (is_open(unit) and unit.symbol not in _UNSURE) or unit.symbol in _SEVERAL:
            ends.append(index + 1)
        elif not _is_within_phrase(units, index, is_first=index == start):
            break
    return ends


def _is_within_phrase(units: Units, index: int, *, is_first: bool) -> bool:
    symbol = units[index].symbol
    if symbol in (",", "and", "of", "'s", "-based"):
        return not is_first
    if symbol == NAME:
        following = units.at(index + 1)
        return is_open(following) or following.symbol in ("'s", "-based")
    is_adjective = is_participle(symbol) and not _is_plural(units.symbol(index - 1))
    is_counting = symbol in _COUNTING or symbol == "over"
    return is_adjective or is_counting or symbol in (NATIONALITY, "<quantity>")


def ware(units: Units, start: int) -> list[int]:
    """The end of what a maker is named for: "car battery" in "the car battery maker Tarn"."""
    if _is_ware(units.at(start - 1)) and not units.at(start).has_article:
        return []
    run = list(takewhile(_is_ware, units[start : start + _LONGEST_WARE + 1]))
    ends = [start + at for at, unit in enumerate(run) if at and unit.symbol in _MAKERS]
    # The producer of a film or a show is a person.
    ends = [end for end in ends if units[end].symbol != "producer" or _is_material(units[end - 1])]
    known = (end for end in ends if _names_a_ware(units[start:end]))
    is_plain = units.symbol(start - 1) not in ("and", "or", "–")
    return [end for end in known if is_plain and units.symbol(end + 1) != "'s"]


def _names_a_ware(phrase: list[Unit]) -> bool:
    """Whether some words say what is made: "parts" does not, but "car parts" does."""
    forms = set(_forms(phrase[-1].word))
    is_vague = len(phrase) == 1 and not forms.isdisjoint(_VAGUE_WARES)
    return not (is_vague or forms.isdisjoint(_WARES))


def _is_material(unit: Unit) -> bool:
    return unit.symbol in _MATERIALS


def _is_ware(unit: Unit) -> bool:
    """Whether a word is a known noun for goods, for their field or for their maker."""
    return not _IN_A_WARE.isdisjoint(_forms(unit.word))


def _forms(noun: str) -> tuple[str, str]:
    return noun, noun.removesuffix("s")


def goods(units: Units, start: int) -> list[int]:
    """The end of a list of things that are sold: "a range of pumps, valves and seals"."""
    return [item.stop for item in listed_goods(units, start)[-1:]]


def listed_goods(units: Units, start: int) -> list[range]:
    """The units of each item of the list of goods at `start`, less any that says too little.

    Words that share a noun, as in "voice and data services", are one item.
    """
    items: list[range] = []
    opening: int | None = None
    runs = list(_runs(units, _past_assortment(units, start)))
    closing = [at for at, run in enumerate(runs) if at and units.symbol(run.start - 1) == "and"]
    for at, run in enumerate(runs):
        opening = run.start if opening is None else opening
        if _is_complete(units.symbol(run.stop - 1)):
            # With no "and" to come, what follows a comma may be anything.
            if items and at > max(closing, default=0):
                break
            items.append(range(opening, run.stop))
            opening = None
    trimmed = (_with_purpose(units, _without_puffery(units, item)) for item in items)
    return [item for item in trimmed if _is_worth_keeping(units, item)]


def _past_assortment(units: Units, start: int) -> int:
    """The index after an opening such as "a wide range of", or `start` if there is none."""
    index = start + (units.symbol(start) in ("a", "an"))
    while units.symbol(index) in words("puffery"):
        index += 1
    is_counted = units.symbol(index) in words("assortments") and units.symbol(index + 1) == "of"
    return index + 2 if is_counted else start


def _runs(units: Units, index: int) -> Iterator[range]:
    """Each run of adjectives and nouns, for as long as only commas and "and" come between."""
    first = index
    while index < first + _LONGEST_LIST:
        end = index
        while end < index + _LONGEST_ITEM and _is_in_run(units, end, is_first=end == index):
            end += 1
        # After "and", a word such as "exports" with more to come is a verb.
        following = units.at(index + 1)
        has_object = is_open(following) or following.has_article or following.symbol == "a"
        is_verb = index > first and _is_plural(units.symbol(index)) and has_object
        is_verb &= units.symbol(index) not in _IN_A_SECTOR
        is_verb &= following.symbol not in _WHEREVER and not is_gerund(following.symbol)
        is_cut_short = units.symbol(end) in ("of", "'s", "or", "/", "–", "-based", NAME)
        is_cut_short &= units.at(end).word not in ("we", "it", "they")
        is_subject = index > first and is_finite(units.symbol(end)) and not _is_reduced(units, end)
        if end == index or is_verb or is_cut_short or is_subject or end == index + _LONGEST_ITEM:
            return
        yield range(index, end)
        if units.symbol(end) not in _JOINTS:
            return
        index = end + 1 + (units.symbol(end + 1) == "and")


def _is_reduced(units: Units, verb: int) -> bool:
    """Whether a verb only describes the noun before it: "valves used in mining"."""
    return is_participle(units.symbol(verb)) and units.symbol(verb + 1) in words("prepositions")


def _is_in_run(units: Units, index: int, *, is_first: bool) -> bool:
    unit, before = units.at(index), units.symbol(index - 1)
    symbol = unit.symbol
    is_count = symbol[:1].isdigit() or symbol in _COUNTS
    if unit.has_article or is_count or symbol in _UNSURE or _MANNER.fullmatch(symbol):
        return False
    if symbol == "-based":  # "cloud-based software"
        return not is_first and is_open(units.at(index + 1))
    if symbol in words("puffery") or symbol == NATIONALITY:
        return is_first or not _is_complete(before)
    if is_gerund(symbol) or is_participle(symbol):
        following = units.at(index + 1)
        is_paired = following.symbol == "and" and is_participle(units.symbol(index + 2))
        is_modifier = is_open(following) or _is_initialism(following) or is_paired
        goes_on = is_modifier and (is_first or not _is_complete(before))
        return goes_on or symbol in words("mass_goods")
    if symbol == NAME:
        following = units.at(index + 1)
        is_modifier = is_open(following) or following.symbol in ("-based", ",", "and")
        return (
            _is_initialism(unit)
            and is_modifier
            and (following.symbol not in _JOINTS or not is_first)
        )
    is_after_end = not is_first and _is_plural(before) and before not in _IN_A_SECTOR
    is_adverb = symbol in ADVERBS or (symbol in _WHEREVER and not is_first)
    return is_open(unit) and not (is_after_end or is_adverb)


def _is_initialism(unit: Unit) -> bool:
    return unit.text is not None and _INITIALISM.fullmatch(unit.text) is not None


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(_SINGULAR_ENDINGS) and len(word) > 3


def _is_complete(word: str) -> bool:
    """Whether a word can end the name of some goods: "pumps" or "software", but not "hydraulic"."""
    return _is_plural(word) or word in words("mass_goods")


def _without_puffery(units: Units, item: range) -> range:
    skipped = takewhile(lambda at: units.symbol(at) in _IN_PUFFERY, item)
    return item[len(list(skipped)) :]


def _with_purpose(units: Units, item: range) -> range:
    """An item that says too little alone, with what it is for: "treatments for cancer"."""
    is_vague = len(item) == 1 and units.symbol(item.start) in words("vague_goods")
    if not (is_vague and units.symbol(item.stop) == "for"):
        return item
    purpose = next(_runs(units, item.stop + 1), None)
    is_whole = purpose and units.symbol(purpose.stop) in (".", "", ";")
    return range(item.start, purpose.stop) if purpose and is_whole else item


def _is_worth_keeping(units: Units, item: range) -> bool:
    if not 0 < len(item) <= _LONGEST_ITEM:
        return False
    noun = units.symbol(item[-1])
    is_act = _ABSTRACT.fullmatch(noun) and noun not in words("concrete_goods")
    is_vague = len(item) == 1 and noun in words("vague_goods")
    return not (is_act or is_vague or noun in words("no_goods") or kinds_of_noun(noun) == PERSON)
