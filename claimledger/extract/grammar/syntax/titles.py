"""Job titles as they are written: "nurse", "Senior Vice President of Sales".

A title is a head noun, the words before it that give its rank or field, and any field after it.
All of them come from closed lists, so "a terrible cook" is none, and the firm in "President of
Norvane" is no part of one. Capitals make some of these words into names, which count all the same.
"""

from functools import lru_cache

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_gerund
from claimledger.extract.grammar.syntax.phrases import ADVERBS, is_open
from claimledger.extract.grammar.syntax.units import NAME, Unit, Units

# Posts in an organisation, as opposed to trades.
POSTS = words("offices", "posts")
HEADS = POSTS | words("jobs") - words("pastimes")
_FIELDS = words("fields", "departments")
MODIFIERS = (_FIELDS | words("office_modifiers", "grades")) - words("formerly")
_BOARD = ("board", "board of directors", "board of trustees", "board of managers")
_LONGEST = 6


def title(units: Units, start: int) -> list[int]:
    """The end of the whole title that begins at `start`, as a list of at most one."""
    if _is_modifier(units.at(start - 1)) and not units[start].has_article:
        return []
    head = None
    for index in range(start, min(start + _LONGEST, len(units))):
        unit = units[index]
        if index > start and unit.has_article:
            break
        if is_head(unit):
            head = index
        elif not (_is_modifier(unit) or (head is None and _joins_fields(units, index))):
            break
    if head is None or (head == start and units[head].word in words("titles_with_field")):
        end = _field_end(units, start + 1) if head is not None else start + 1
        return [end] if end > start + 1 else []
    end = head + 1 + (units.at(head + 1).word in ("general", "emeritus", "emerita"))
    end += 2 * (units.symbol(end) == "in" and units.symbol(end + 1) == "chief")
    return [] if _goes_on(units.at(end)) else [_field_end(units, end)]


def is_head(unit: Unit) -> bool:
    """Whether a unit is the noun of a title, or a name that is a title: "Software Engineer"."""
    return unit.anaphor is None and _is_title(unit.word)


@lru_cache(maxsize=65_536)
def _is_title(written: str) -> bool:
    *modifiers, head = written.partition(" of ")[0].split() or [""]
    field = written.partition(" of ")[2]
    is_known = head in HEADS or head.removeprefix("co-") in HEADS
    return is_known and MODIFIERS.issuperset(modifiers) and (not field or _is_field(field))


def _is_field(written: str) -> bool:
    return bool(written) and all(it in MODIFIERS or it in ("and", "&") for it in written.split())


def _is_modifier(unit: Unit) -> bool:
    return unit.anaphor is None and unit.symbol != "and" and _is_field(unit.word)


def _joins_fields(units: Units, index: int) -> bool:
    """Whether the word at `index` is the "and" of "sales and marketing manager"."""
    return units.symbol(index) == "and" and units.at(index - 1).word in _FIELDS


def _goes_on(following: Unit) -> bool:
    """Whether the noun phrase has another noun after the title: "a doctor friend"."""
    word = following.symbol
    is_verb = word.endswith("s") or is_gerund(word) or "-" in word
    is_noun = is_open(following) and word.isalpha() and not is_verb
    return word == "'s" or (is_noun and word not in ADVERBS | words("after_titles"))


def _field_end(units: Units, index: int) -> int:
    """Where a field such as "of the Board" or ", Sales and Marketing" ends. `index` if none."""
    if units.symbol(index) not in ("of", "for", ","):
        return index
    if units.symbol(index) == "of" and units.at(index + 1).word in _BOARD:
        is_spelt_out = (units.symbol(index + 2), units.symbol(index + 3)) == ("of", "directors")
        return index + (4 if is_spelt_out else 2)
    end, at = index, index + 1
    while at < index + _LONGEST and (run := _run_end(units, at)) > at:
        following = units.at(run)
        # In "President and Chief Operating Officer", the run opens the next title.
        if is_head(following) or _goes_on(following) or units[at].has_article:
            break
        if _FIELDS.isdisjoint(units[run - 1].word.split()[-1:]):
            break
        end, at = run, run + 1
        if following.symbol != "and":
            break
    is_before_a_name = units.symbol(index) == "," and units.symbol(end) == NAME
    return index if is_before_a_name else end


def _run_end(units: Units, start: int) -> int:
    end = start
    while end < start + _LONGEST and _is_modifier(units.at(end)):
        end += 1
    return end
