"""Noun phrases: a name with the words that describe it, and lists of those."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word
from claimledger.english.verbs import is_finite, is_gerund, is_participle
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun, read_name, sex_of_noun
from claimledger.extract.grammar.syntax.units import DATE, NAME, NATIONALITY, Unit, Units
from claimledger.extract.kinds import ORG, PERSON, PLACE

ADVERBS = words("adverbs", "sequence", "hedges") | {"formerly", "previously", "once"}
PREPOSITIONS = words("prepositions")
CLOSED = PREPOSITIONS | words(
    "joiners", "subordinators", "relatives", "determiners", "be", "negators", "conditions"
).union(["or", "nor", "has", "have", "had"])
_VERBAL = words("reporting", "doubting", "denying")
_WIDER = words("countries", "regions")
_TOWNS = words("cities")
_PLACES = (_WIDER | _TOWNS) - {"us", "usa", "uk", "uae"}
_ONLY_REGIONS = words("regions") - words("cities")
_OFFSPRING = ("children", "kids", "twins", "boys", "girls")
_NEW = frozenset(["established", "formed", "founded", "created", "opened", "merged", "renamed"])
_TERMS = tuple(sorted(words("terms_of_art")))
_SUFFIXES = ("-based", "-born", "-owned", "-backed", "-listed")
_RENOWN = words("praise") | {"famed", "noted", "distinguished", "beloved"}
_LONGEST_DESCRIPTION = 9


class Item(NamedTuple):
    """A name in a list, and where its own details end: "Marsh College in York (1990-95)"."""

    head: int
    end: int


def is_open(unit: Unit) -> bool:
    """Whether a unit is a content word, probably a noun or adjective.

    That is any word or number that is not in `CLOSED` and does not look like a tensed verb.
    """
    return is_open_word(unit.symbol)


@by_word
def is_open_word(symbol: str) -> bool:
    """`is_open`, for a unit's symbol."""
    return symbol[:1].isalnum() and symbol not in CLOSED and not is_finite(symbol)


def is_plural(word: str) -> bool:
    """Whether a word is a noun for several people or things that have names."""
    return (word.endswith("s") and kinds_of_noun(word) is not None) or word in _OFFSPRING


def fold(units: Units) -> Units:
    """Merge "Sudbury, Ontario" or a quoted title into one unit, and set the `lead` of each name.

    An age or a degree after a name is left out. The list is new, but the units in it are
    changed in place.
    """
    folded = Units()
    index = 0
    while index < len(units):
        unit = units[index]
        index += 1
        if not _may_fold(unit.symbol):
            folded.append(unit)
            continue
        if unit.symbol == '"' and units.symbol(index) == NAME and units.symbol(index + 1) == '"':
            unit, index = units[index], index + 2
        while unit.symbol == NAME and _is_wider_place(
            units, index, unit, folded.symbol(len(folded) - 1)
        ):
            wider = units[index + 1]
            unit.within, unit.end = (*unit.within, wider.text or ""), wider.end
            unit.aside = unit.aside or wider.aside
            index += 2
        while unit.symbol == NAME and unit.text and (end := _tag_end(units, index)):
            unit.aside = unit.aside or units[end - 1].aside
            # The comma that closes the tag goes too, unless a description follows.
            index = end + (units.symbol(end) == "," and is_finite(units.symbol(end + 1)))
        if unit.symbol == NAME and unit.word.endswith(_TERMS):
            folded += _plain_words(unit)
            continue
        if unit.symbol.endswith("-born") and unit.word.removesuffix("-born") in _PLACES:
            folded += _birthplace(unit, len(folded))
            continue
        folded.append(unit)
        if unit.symbol == NAME:
            unit.lead = _lead(folded, len(folded) - 1)
    return folded


@by_word
def _may_fold(symbol: str) -> bool:
    return symbol in (NAME, '"') or symbol.endswith("-born")


def _plain_words(name: Unit) -> list[Unit]:
    """The words of a term such as "UK Sanctions List", each with the span of the whole."""
    units = [Unit(word, word, name.start, name.end) for word in name.word.split()]
    units[0].has_article, units[-1].aside = name.has_article, name.aside
    return units


def _birthplace(unit: Unit, index: int) -> list[Unit]:
    """The two units of "Riga-born", which is to stand at `index`."""
    place, end = unit.word.removesuffix("-born"), unit.end - len("-born")
    name = Unit(NAME, place, unit.start, end, place.title(), lead=index)
    name.has_article = unit.has_article
    return [name, Unit("-born", "-born", end, unit.end)]


def _tag_end(units: Units, comma: int) -> int | None:
    """The end of the age or the letters that follow a name: ", 56", ", aged 56", ", Ph.D."."""
    if units.symbol(comma) != ",":
        return None
    index = comma + 1 + (units.symbol(comma + 1) in ("age", "aged"))
    word = units.at(index).word
    if word.isdecimal() and len(word) == 2:
        return index + 1 if units.symbol(index + 1) == "," else None
    letters = word.replace(".", "").split()
    is_tag = units.symbol(index) == NAME and letters and words("letters").issuperset(letters)
    return (
        index + 1 + (units.symbol(index + 1) == "." and index + 2 < len(units)) if is_tag else None
    )


def _is_wider_place(units: Units, comma: int, place: Unit, before: str) -> bool:
    wider = units.at(comma + 1)
    if units.symbol(comma) != "," or wider.symbol != NAME or not (wider.text and place.text):
        return False
    following = units.symbol(comma + 2)
    if following == "-based" and wider.word in _WIDER and before not in PREPOSITIONS - {"of"}:
        return read_name(place.text)[0] >= PLACE  # "Tain, Ohio-based"
    kinds, inner = read_name(wider.text)[0], read_name(place.text)[0]
    is_subject = is_finite(following) or following in ADVERBS or following == "'s"
    if wider.has_article and place.has_article:
        return False  # "the US, the UK and the EU"
    if place.word in words("countries") and wider.word not in ("uk", "united kingdom", "usa"):
        return place.word == "georgia" and wider.word in _WIDER
    if wider.word in _WIDER or wider.word in ("d.c.", "d.c", "dc") or kinds == PLACE:
        is_listed = place.word in _ONLY_REGIONS and following in (",", "and")
        if is_subject and wider.word in words("regions") and before not in PREPOSITIONS:
            return inner == PLACE or "person" in inner
        if wider.word not in _WIDER and following == "and" and units.at(comma + 3).word in _TOWNS:
            return False  # "Riga, Cork and Leeds"
        is_someone = inner == PERSON and not (before in ("in", "near") and " " not in place.text)
        return not is_someone and not (is_listed and wider.word in words("regions"))
    is_located = before in ("in", "near") and "place" in inner and "place" in kinds
    return (
        is_located and not is_subject and following not in ("and", "or") and not wider.has_article
    )


def _lead(units: Units, head: int) -> int:
    """Where the words that describe the name at `head` begin. `head` itself if none do."""
    unit, index = units[head], head - 1
    link = units.symbol(index)
    if not unit.text:
        return head
    if link in _NEW and units.at(index - 1).has_article and units.symbol(index - 1) in ADVERBS:
        return index - 1  # "the newly formed Tain Bank"
    if link == "'s" and units.at(index - 1).word in words("countries"):
        return index - 1 if read_name(unit.text)[0] <= ORG else head  # "Japan's Tarn Motors"
    if link in _SUFFIXES and units.symbol(index - 1) == NAME:
        return index - 1  # "Tokyo-based Norvane"
    is_epithet = link in words("praise") or (
        "-" in link and link not in words("formerly", "not_yet")
    )
    if is_epithet and units.at(index).has_article and read_name(unit.text)[0] <= ORG:
        return index  # "the left-wing Harbour Party"
    if link in ("late", "former") and units[index].has_article and " " in unit.word:
        return index if read_name(unit.text)[0] == PERSON else head  # "the late Lev Marsh"
    if link in (",", "of", "called", "named"):
        index -= 1
    noun = units.at(index)
    kinds = kinds_of_noun(noun.symbol) or (PLACE if noun.symbol in words("compass") else None)
    if kinds is None or (link == "of" and kinds != PLACE and not _is_firm_of(units, head)):
        return head
    if unit.has_article and link not in (",", "called", "named") and "person" in kinds:
        return head
    if not kinds & read_name(unit.text)[0] and kinds != ORG | PERSON and "person" in kinds:
        return head
    while index > max(0, head - _LONGEST_DESCRIPTION) and not units[index].has_article:
        before = units[index - 1]
        if before.symbol in ("a", "an"):
            index -= 1
            break
        is_joined = (
            before.symbol == "and" and kinds_of_noun(units.symbol(index - 2)) == kinds == PERSON
        )
        is_joined |= before.symbol == "and" and kinds <= ORG and _follows_article(units, index - 2)
        is_activity = is_gerund(before.symbol) and not _follows_article(units, index - 1)
        is_modifier = is_open(before) and before.symbol not in _VERBAL and not is_activity
        is_modifier |= before.symbol in _RENOWN
        # "Her husband, actor Lev Marsh"
        is_joined |= before.symbol == "," and bool(sex_of_noun(units.symbol(index - 2)))
        is_name = before.symbol == NAME and (before.text or units[index].symbol == "'s")
        if not (
            is_joined
            or is_modifier
            or is_name
            or before.symbol in ("'s", NATIONALITY, *_SUFFIXES, "managing", "acting")
        ):
            break
        index -= 1
    # A comma sets off a name only from "his wife" or "the founder", not from "he was a poet".
    is_definite = units[index].has_article or any(u.symbol == "'s" for u in units[index:head])
    return index if link != "," or is_definite else head


def _follows_article(units: Units, index: int) -> bool:
    """Whether the word at `index` modifies a later noun: "toy" in "the Dutch toy and game firm"."""
    for at in range(index, max(-1, index - 4), -1):
        unit = units[at]
        if unit.symbol == NAME or not (is_open(unit) or unit.symbol == NATIONALITY):
            return False
        if kinds_of_noun(unit.symbol) and unit.symbol not in words("fields"):
            return False
        if unit.has_article or unit.symbol == NATIONALITY or units.symbol(at - 1) in ("a", "an"):
            return True
    return False


def _is_firm_of(units: Units, head: int) -> bool:
    """Whether the name at `head` is that of the firm in "the law firm of Marsh Roe LLP"."""
    return units.symbol(head - 2) == "firm" and read_name(units[head].text or "")[0] <= ORG


def head_of(units: Units, start: int) -> int | None:
    """The index of the name in the phrase that begins at `start`, if it has one."""
    head = start if units.symbol(start) == NAME else None
    for index, unit in enumerate(units[start + 1 : start + 1 + _LONGEST_DESCRIPTION], start + 1):
        if unit.symbol == NAME and unit.lead <= start:
            head = index
    return head


def is_whole(units: Units, head: int) -> bool:
    """Whether the name at `head` ends its noun phrase, unlike "Norvane shares" or "Ana's flat"."""
    following = units.at(head + 1)
    symbol = following.symbol
    if symbol in ("'s", "or", "/", *_SUFFIXES, "<percent>", NATIONALITY) or symbol[:1].isdigit():
        return False
    if symbol == NAME:
        return following.anaphor is not None or following.has_article
    if not is_open(following) or following.has_article:
        return True
    if symbol in _GENERIC and (units[head].has_article or symbol == "magazine"):
        after = units.at(head + 2)  # "the Tarn group", but not "the Tarn group's"
        return bool(units[head].text) and (after.symbol in (".", ",", "", "and", DATE))
    return symbol in ADVERBS or symbol in _TRAILING or is_participle(symbol) or is_gerund(symbol)


_GENERIC = ("group", "magazine", "newspaper", "band")
_TRAILING = frozenset(
    "these last next this every more effective aged due prior right alone early late twice".split()
)


def items(units: Units, head: int, preposition: str) -> list[Item]:
    """The name at `head`, and any that are listed with it. `preposition` may be repeated."""
    found = [Item(head, _details_end(units, head))]
    for item, closes in _following_items(units, found[0].end, preposition):
        named = units[item.head].referent
        if units.symbol(found[-1].head + 1) == "of" and not (named and named.kinds == PERSON):
            break  # "Lev of Tain and Ross" is one man
        found.append(item)
        if closes:
            return found
    # With no "and" it is a list only if each has its dates, and otherwise perhaps an apposition.
    is_dated = all(dates_of(units, item) for item in found)
    return found if is_dated else found[:1]


def _following_items(units: Units, index: int, preposition: str) -> Iterator[tuple[Item, bool]]:
    while units.symbol(index) in (",", "and", ";", "as"):
        start = index + 1 + (units.symbol(index + 1) == "and")
        closes = units.symbol(start - 1) == "and"
        also = index + (units.symbol(index) == ",")
        if [unit.symbol for unit in units[also : also + 3]] == ["as", "well", "as"]:
            start, closes = also + 3, True
        elif units.symbol(index) == "as":
            return
        while units.symbol(start) in ("later", "then", "also", "subsequently", "finally"):
            start += 1
        start += units.symbol(start) == preposition
        head = head_of(units, start)
        if head is None or not _is_listable(units[head]) or not is_whole(units, head):
            return
        following = units.symbol(head + 1)
        if is_finite(following) or (following in ADVERBS and is_finite(units.symbol(head + 2))):
            return
        index = _details_end(units, head)
        yield Item(head, index), closes


def _is_listable(unit: Unit) -> bool:
    """Whether a unit is a name, or a term for one: "the Bank" in "the Company and the Bank"."""
    return bool(unit.text) or unit.anaphor in ("bank", "company", "corporation")


def _details_end(units: Units, head: int) -> int:
    index, named = head + 1, units[head].referent
    is_person = named is not None and named.kinds == PERSON
    links = ("in", "of") if is_person else ("in",)
    for _ in range(3):
        place = units.at(index + 1).referent
        if units.symbol(index) == DATE:
            index += 1
        elif units.symbol(index) in links and place and place.may_be(PLACE):
            index += 2
        elif is_person and (end := _trade_end(units, index)):
            index = end
    return index


def _trade_end(units: Units, comma: int) -> int | None:
    """The index of the second comma in "Ana Roe, a nurse, and Lev Marsh". None for other words."""
    if units.symbol(comma) != "," or units.symbol(comma + 1) not in ("a", "an"):
        return None
    for index in range(comma + 2, comma + 7):
        if units.symbol(index) == ",":
            is_trade = kinds_of_noun(units.symbol(index - 1)) == PERSON
            return index if is_trade and units.symbol(index + 1) == "and" else None
        if not (is_open(units.at(index)) or units.symbol(index) in (NATIONALITY, "and")):
            break
    return None


def dates_of(units: Units, item: Item) -> list[Unit]:
    """The date units that go with a list item, including any in brackets that hold only dates."""
    details = units[item.head : item.end]
    asides = [each.aside for each in details if each.aside]
    bracketed = [
        unit for aside in asides if all(u.when or u.symbol in ",;" for u in aside) for unit in aside
    ]
    return [unit for unit in (*details, *bracketed) if unit.when]
