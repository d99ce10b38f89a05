"""Reads the names of products and works, alone or in a list: "the films Far from Home and Dusk".

A title may have small words in it, and so take up several units. Its capitals show where it ends.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite, is_gerund, is_participle
from claimledger.extract.grammar.names.legal_forms import ends_in_form
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun, read_name
from claimledger.extract.grammar.syntax.enumerations import is_announced
from claimledger.extract.grammar.syntax.phrases import ADVERBS, is_open
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import DATE, NAME, NATIONALITY, Units
from claimledger.extract.kinds import ORG, PERSON, PLACE

_LONGEST_DESCRIPTION = 7
_LONGEST_TITLE = 9
_MOST_TITLES = 30
_MOST_EPITHETS = 3
_JOINTS = (",", "and", ";")
# After one of these, a name is more often a place or a customer than the rest of a title.
_OUTSIDE = frozenset("at by for from in into on to with".split())
_OPENING_ANOTHER = (_OUTSIDE | words("relatives", "subordinators", "negators", "excluding")).union(
    "and but among including such like . : ;".split()
)


class _Item(NamedTuple):
    """An item of a list: where it starts, its title if that is clear, and whether a noun leads."""

    start: int
    title: str | None
    is_described: bool


def products(units: Units, start: int) -> list[int]:
    """The end of the first name in a list of titles. `listed_products` reads the whole list."""
    first = _past_description(units, start)
    if first == start and is_announced(units, start):
        first = _past_epithets(units, start)
        if units.symbol(first) != NAME and (comma := _next_comma(units, start)):
            first = comma + 1  # an odd first item
    return [first + 1] if units.at(first).symbol == NAME and units[first].text else []


def _past_description(units: Units, start: int) -> int:
    """The index after words such as "its first feature film," or `start` if there are none."""
    for index in range(start, min(start + _LONGEST_DESCRIPTION, len(units))):
        unit = units[index]
        if _is_product_noun(unit.symbol):
            link = units.symbol(index + 1)
            # A comma may set a name off from "its first game", but not from "games".
            is_one = units[start].has_article or units.symbol(start) in ("a", "an", NAME)
            is_linked = link in (":", "–", "called", "named", "titled", "entitled", "dubbed") or (
                link == "," and is_one
            )
            ahead = index + 1 + is_linked
            if units.symbol(ahead) == NAME:
                return ahead
        is_owner = units.symbol(index + 1) == "'s" and unit.anaphor is not None
        is_owner |= units.symbol(index + 1) == "-based" and unit.symbol == NAME
        # A name may be a network's or a platform's: "the Tarn series Dusk".
        is_label = unit.text is not None and index < start + 2 and units[start].has_article
        is_word = is_open(unit) or is_participle(unit.symbol) or unit.word == "tv" or is_label
        is_word |= unit.symbol == "and" and index > start and is_open(units.at(index + 1))
        is_small = (
            unit.symbol in ("a", "an", "'s", "-based", NATIONALITY, DATE) and index < start + 3
        )
        if unit.symbol == NAME and unit.text and _is_owned(units, index) and index < start + 4:
            return index if _is_product_noun(units.symbol(index + 1)) else start
        if not (is_word or is_owner or is_small):
            break
    return start


def _is_product_noun(word: str) -> bool:
    noun = word.rpartition("-")[2]
    return not words("product_nouns").isdisjoint([noun, noun.removesuffix("s")])


def listed_products(sentence: Sentence, units: Units, start: int) -> list[str]:
    """Each title in the list at `start`, as far as it is clear where each begins and ends."""
    items = list(islice(_items(sentence, units, start), _MOST_TITLES))
    if not items or not (items[0].title or is_announced(units, start)):
        return []
    if not items[0].title and sum(bool(item.title) for item in items) < 2:
        return []  # a list of goods, one of which has a capital
    is_closed = any(units.symbol(item.start - 1) in ("and", "as") for item in items[1:])
    if len(items) == 2 and is_closed and not (items[1].title or items[0].is_described):
        return []  # in "Skylark and Tidewell accessories", both names describe that noun
    # Of two names with only a comma between them, the second may describe the first.
    return [
        item.title for item in (items if is_closed or len(items) > 2 else items[:1]) if item.title
    ]


def _items(sentence: Sentence, units: Units, start: int) -> Iterator[_Item]:
    """The items of a list, up to the one after "and", or the last that opens like a title."""
    index, is_open_list = start, is_announced(units, start)
    # Only a list that is known to be one can go on past an item that is not understood.
    is_sure = is_open_list
    while True:
        first = _past_description(units, index)
        if is_open_list and first == index:
            first = _past_epithets(units, index)
        last = _last_word(sentence, units, first)
        if last is None:
            comma = _next_comma(units, index) if is_open_list or index > start else None
            if comma is None or not is_sure or units.symbol(index - 1) == "and":
                return
            yield _Item(index, None, False)
            index = comma + 1 + (units.symbol(comma + 1) == "and")
            continue
        is_sure |= first > index
        is_listed = index > start or first > index or is_open_list
        whole = _title_end(units, first, last, is_listed=is_listed)
        is_definite = units[index].has_article or _is_owned(units, first)
        end = _item_end(
            units, last, is_later=index > start, may_have_noun=is_definite or is_open_list
        )
        is_bare = not is_listed and end == last + 1
        is_title = whole is not None and end is not None
        is_title &= not (is_bare and _is_someone(units, first, whole or first))
        title = _written(sentence, units, first, whole or first) if is_title else None
        yield _Item(index, title, first > index)
        end = end or last + 1
        end += units.at(end).when is not None
        is_last = index > start and units.symbol(index - 1) == "and"
        if (units.symbol(end), units.symbol(end + 1)) == (",", "as"):
            end += 1
        if is_listed and [unit.symbol for unit in units[end : end + 3]] == ["as", "well", "as"]:
            index = end + 3
            continue
        joint = (
            end if units.symbol(end) in _JOINTS else _next_comma(units, end) if is_sure else None
        )
        if joint is None:
            return
        index = joint + 1 + (units.symbol(joint + 1) == "and")
        # After the last of one sort, another may follow: "and Dusk, and the films Far and Near".
        if is_last and not (
            units.at(index).has_article and _past_description(units, index) > index
        ):
            return


def _next_comma(units: Units, start: int) -> int | None:
    """The index of the comma that ends an item, unless its words may open a list of others."""
    for index in range(start, min(start + _LONGEST_TITLE, len(units))):
        symbol = units[index].symbol
        if symbol == ",":
            return index if index > start else None
        if symbol in _OPENING_ANOTHER or is_finite(symbol) or is_gerund(symbol):
            break
    return None


def _past_epithets(units: Units, start: int) -> int:
    """The index of the name in "the two-seat Skylark", or `start` if no such words lead to one."""
    index = start
    while index < start + _MOST_EPITHETS and _is_noun(units, index):
        if kinds_of_noun(units.symbol(index)) or units.symbol(index).endswith("s"):
            return start  # "the director Ana Roe"
        index += 1
    is_named = units.symbol(index) == NAME and units[index].text and units[start].has_article
    return index if is_named else start


def _last_word(sentence: Sentence, units: Units, first: int) -> int | None:
    """The index of the last of the capitalised words from `first`. None if none is there."""
    if not _is_capitalised(sentence, units, first):
        return None
    last = first
    for index in range(first + 1, min(first + _LONGEST_TITLE, len(units))):
        unit = units[index]
        is_attached = unit.start == units[index - 1].end and unit.symbol in ("'s", ":", "!")
        is_ampersand = sentence.between(unit.start, unit.end) == "&"
        is_number = unit.symbol[:1].isdigit() and last == index - 1
        if is_number or _is_capitalised(sentence, units, index):
            last = index
        elif not (is_attached or is_ampersand or unit.symbol in words("title_links")):
            break
    return last if units[last].symbol == NAME or last > first else None


def _title_end(units: Units, first: int, last: int, *, is_listed: bool) -> int | None:
    """The index of a title's last unit, among capitalised words that run to `last`.

    "Dusk for Tarn Ltd" ends at "Dusk". "Far from Home" may be the like, so it is None, unless it
    is in the middle of a list.
    """
    outside = next((at for at in range(first + 1, last) if units[at].symbol in _OUTSIDE), None)
    if outside is None:
        return last
    if units[outside + 1].symbol == NATIONALITY and outside + 1 == last:
        return outside - 1  # "The Tain Express in English"
    after = units[outside + 1].referent
    is_credit = units[outside].symbol in ("by", "for", "with") and units[outside - 1].text
    if is_credit and after and (after.is_known_as(ORG) or after.is_known_as(PERSON)):
        return outside - 1
    return last if is_listed and units.symbol(last + 1) in (",", "and") else None


def _is_capitalised(sentence: Sentence, units: Units, index: int) -> bool:
    unit = units.at(index)
    if unit.symbol == NAME and unit.text:
        return True
    return bool(unit.word) and sentence.between(unit.start, unit.end)[:1].isupper()


def _item_end(units: Units, last: int, *, is_later: bool, may_have_noun: bool) -> int | None:
    """The index after a title and any noun for it, as in "the Skylark games console".

    None if the title only describes something else, or is the subject of a verb.
    """
    end = last + 1
    while end < last + 5 and _is_noun(units, end):
        end += 1
    if end > last + 1:
        is_own = may_have_noun and _is_product_noun(units.symbol(end - 1))
        return end if is_own and units.symbol(end) not in ("of", NAME) else None
    following = units.symbol(end)
    is_subject = is_later and is_finite(following) and not is_participle(following)
    return None if is_subject or following in ("'s", "or", "/", "-based", ":", "–") else end


def _is_owned(units: Units, first: int) -> bool:
    """Whether "its" or "its new" stands before a title."""
    mark = first - 1 - (units.symbol(first - 1) in words("puffery"))
    return units.symbol(mark) == "'s" and units.at(mark - 1).anaphor is not None


def _is_noun(units: Units, index: int) -> bool:
    unit = units.at(index)
    return is_open(unit) and not (unit.symbol in ADVERBS or is_gerund(unit.symbol))


def _is_someone(units: Units, first: int, last: int) -> bool:
    """Whether a name is by its form that of a person, a place or an organisation."""
    kinds = read_name(units[first].text or units[first].word)[0]
    is_named = kinds in (PERSON, PLACE) or kinds <= ORG or bool(units[first].within)
    return is_named and (first == last or units.symbol(first + 1) == "'s")


def _written(sentence: Sentence, units: Units, first: int, last: int) -> str:
    """A title as it is written, with its "The" if that has a capital."""
    start = units[first].start
    article = sentence.between(max(sentence.start, start - len("The ")), start)
    ending = units[last].text or sentence.between(units[last].start, units[last].end)
    written = article * (article == "The ") + sentence.between(start, units[last].start) + ending
    return " ".join(written.split())


def mark(units: Units, start: int) -> list[int]:
    """The end of a name that may be a brand's or a model's, before its noun: "Skylark phones"."""
    unit = units.at(start)
    if unit.symbol != NAME or not unit.text or unit.within:
        return []
    is_its = units.at(start - 2).word == "its" or units.at(start - 3).word == "its"
    if is_its and sum(bool(each.text and each.symbol == NAME) for each in units[:start]) > 1:
        return []  # "Tarn bought Wexo, known for its Skylark software" leaves its owner in doubt
    kinds = read_name(unit.text)[0]
    is_other = kinds == PLACE or "department" in kinds or ends_in_form(unit.text)
    # "Its IT systems" and "its Phase 3 drug" name no product.
    is_generic = unit.word.split()[0] in words("no_marks")
    number = units.symbol(start + 1)
    return [] if is_other or is_generic else [start + 1 + (number.isdecimal() and len(number) < 4)]


def spelling(units: Units, start: int) -> list[int]:
    """The end of a name that is wanted as it is written, whatever it refers to."""
    unit, following = units.at(start), units.at(start + 1)
    is_whole = not _is_noun(units, start + 1) and following.symbol not in ("'s", "/", "-based")
    return [start + 1] if unit.symbol == NAME and unit.text and is_whole else []
