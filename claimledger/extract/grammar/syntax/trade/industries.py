"""Matchers for a firm's industry: "medical technology", or what it is called: "food retailer".

Like those of `spans`, each returns every index at which such a phrase can end.
"""

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word
from claimledger.english.verbs import is_participle
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun, read_name
from claimledger.extract.grammar.syntax.phrases import ADVERBS, is_open, is_open_word
from claimledger.extract.grammar.syntax.units import NAME, NATIONALITY, Units
from claimledger.extract.kinds import PERSON
from claimledger.extract.regexes import regex

_LONGEST = 7
_IN_A_SECTOR = words("sectors", "sector_modifiers")
_IN_A_PAIR = frozenset(word for pair in words("paired_sectors") for word in pair.split())
_CALLINGS = words("callings", "callings_of_a_sector")
_NO_TRADE = ADVERBS | words(
    "puffery", "firm_qualities", "praise", "plain_modifiers", "formerly", "not_yet", "stand_ins"
).union(_CALLINGS, words("outfits", "firm_epithets", "compass"))
_MARKS = (",", "-based", NATIONALITY)
_ADJECTIVE = regex(r".+(?:al|ive|ous|ful|[ai]ble|[ea]nt|ic|[ao]ry|est|ly|ish|less|ate|ern|th)")
_ACTIVITY = regex(r".{3,}(?:ing|tion|ment|ware|ogy|[ae]nce|[^su]s)")
OPENING_A_TRADE = _IN_A_SECTOR.union(
    words("callings"), (pair.split()[0] for pair in words("paired_sectors"))
)


def trade(units: Units, start: int) -> list[int]:
    """The ends of the whole name of an industry: "medical technology", "oil and gas"."""
    ends = []
    for index in _run(units, start):
        word = units[index].word
        is_sector = word in words("sectors") or _is_pair(units, index - 1)
        is_sector |= _is_activity(units, start, index)
        is_vague = index == start and word in words("vague_sectors")
        # In "a software company founder", the firm is not what is described.
        later = units.symbol(index + 2)
        if is_sector and not is_vague and later != "'s" and kinds_of_noun(later) != PERSON:
            ends.append(index + 1)
    return ends


def calling(units: Units, start: int) -> list[int]:
    """The end of a noun that tells a firm's industry, with its sector: "online food retailer"."""
    if _is_inside(units, start) or _is_of_a_person(units, start):
        return []
    noun = _run(units, start).stop
    noun -= noun > start and units.symbol(noun - 1) in _CALLINGS  # "trust" is a sector too
    word, following = units.symbol(noun), units.at(noun + 1)
    has_sector = noun > start and units.symbol(noun - 1) != "and"
    is_telling = word in words("callings") or (has_sector and word in _CALLINGS)
    is_head = following.symbol not in ("'s", "of") and not is_open(following)
    is_head |= units.symbol(noun + 1) in words("after_a_calling")
    is_owner = following.symbol == NAME and units.symbol(noun + 2) == "-based"
    return [noun + 1] if is_telling and is_head and not is_owner else []


def _is_of_a_person(units: Units, start: int) -> bool:
    """Whether a noun defines someone with a given name: "Ida Lund is a retailer" makes no firm."""
    names = [unit.text for unit in units[:start] if unit.symbol == NAME and unit.text]
    return len(names) == 1 and units.symbol(1) in words("be") and read_name(names[0])[0] == PERSON


def _run(units: Units, start: int) -> range:
    """The indexes of the words for a sector that begin at `start`."""
    end = start
    if _is_in_sector(units, start) and not _is_inside(units, start):
        while end < start + _LONGEST and _is_in_sector(units, end):
            end += 1
    return range(start, end)


def _is_inside(units: Units, start: int) -> bool:
    return _is_in_sector(units, start - 1) and not units.at(start).has_article


def _is_in_sector(units: Units, index: int) -> bool:
    unit = units.at(index)
    if unit.word == "and":
        return units.symbol(index - 1) in words("sectors")
    if unit.word in _IN_A_SECTOR:
        return True
    if unit.word in _IN_A_PAIR and (_is_pair(units, index) or _is_pair(units, index - 1)):
        return True
    return _may_be_noun(unit.symbol) and _follows_article(units, index)


@by_word
def _may_be_noun(word: str) -> bool:
    """Whether a word that no list has may help to name a trade: "wound" in "wound care"."""
    is_other = word in _NO_TRADE or kinds_of_noun(word) or _ADJECTIVE.fullmatch(word)
    return word.isalpha() and is_open_word(word) and not is_other


def _follows_article(units: Units, index: int) -> bool:
    """Whether only adjectives and nouns stand between an article and `index`: it is no verb."""
    for at in range(index, max(-1, index - _LONGEST), -1):
        unit = units[at]
        if unit.has_article or units.symbol(at - 1) in ("a", "an"):
            return True
        before = units[at - 1]
        is_modifier = is_open(before) or is_participle(before.symbol) or before.symbol in _MARKS
        is_modifier |= unit.symbol == "-based" or (before.symbol == NAME and bool(before.text))
        if not is_modifier or kinds_of_noun(before.symbol):
            break
    return False


def _is_activity(units: Units, start: int, head: int) -> bool:
    """Whether words that no list of sectors has still name one: "a pest extermination company"."""
    word = units.symbol(head)
    is_ware = not words("wares", "mass_goods").isdisjoint([word, word.removesuffix("s")])
    is_last = units.symbol(head + 1) in ("company", "firm", "companies", "firms")
    return is_last and (is_ware or (head > start and _ACTIVITY.fullmatch(word) is not None))


def _is_pair(units: Units, first: int) -> bool:
    return f"{units.at(first).word} {units.at(first + 1).word}" in words("paired_sectors")
