"""Job titles as they are written: "nurse", "Senior Vice President of Sales".

A title is a head noun, the words before it that give its rank or field, and any field after it.
All of them come from closed lists, so "a terrible cook" is none, and the firm in "President of
Norvane" is no part of one. Capitals make some of these words into names, which count all the same.
"""

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word
from claimledger.english.verbs import is_gerund
from claimledger.extract.grammar.names.name_kinds import GIVEN, read_name
from claimledger.extract.grammar.syntax.phrases import ADVERBS, head_of, is_open
from claimledger.extract.grammar.syntax.units import DATE, NAME, Units
from claimledger.extract.kinds import ORG, PLACE

# The symbol under which `Sieve` indexes the start of a title.
TITLE = "<title>"
# Posts in an organisation, as opposed to trades.
POSTS = words("offices", "posts")
HEADS = POSTS | words("jobs") - words("pastimes")
_FIELDS = words("fields", "departments")
MODIFIERS = (_FIELDS | words("office_modifiers", "grades")) - words("formerly")
_BOARD = ("board", "board of directors", "board of trustees", "board of managers")
_BEFORE_A_TITLE = words("office_modifiers") | {"a", "an", "as"}
_NO_NOUNS = ADVERBS | words("after_titles")
_LONGEST = 6


def title(units: Units, start: int) -> list[int]:
    """The end of the whole title that begins at `start`, as a list of at most one."""
    is_inside = _is_modifier(units, start - 1) or (
        _joins_fields(units, start - 1) and units.at(start).word in _FIELDS
    )
    if is_inside and not units[start].has_article:
        return []
    head = None
    for index in range(start, min(start + _LONGEST, len(units))):
        if index > start and units[index].has_article:
            break
        if is_head(units, index):
            head = index
        elif not (_is_modifier(units, index) or (head is None and _joins_fields(units, index))):
            break
    if head is None:
        return []
    end = head + 1 + (units.at(head + 1).word in ("general", "emeritus", "emerita"))
    end += 2 * (units.symbol(end) == "in" and units.symbol(end + 1) == "chief")
    if _goes_on(units, end):
        return []
    end = _field_end(units, end)
    return [] if end == start + 1 and units[start].word in words("titles_with_field") else [end]


def title_starts(units: Units) -> list[int]:
    """The index of each unit at which a title begins."""
    heads = [index for index, unit in enumerate(units) if _may_end_title(unit.word)]
    if not heads:
        return heads
    near = set(heads)
    for head in heads:
        start = head - 1
        while start > head - _LONGEST and (
            _is_modifier(units, start) or _joins_fields(units, start)
        ):
            near.add(start)
            start -= 1
    return [start for start in sorted(near) if title(units, start)]


def is_head(units: Units, index: int) -> bool:
    """Whether a unit is the noun of a title, or a name that is a title: "Software Engineer"."""
    unit = units.at(index)
    if unit.anaphor or not _may_end_title(unit.word):
        return False
    if unit.symbol != NAME or unit.word in POSTS or unit.word.endswith("professor"):
        return True
    # Baker is a surname, and so is Art Baker.
    is_introduced = units.symbol(index - 1) in _BEFORE_A_TITLE
    *modifiers, _ = unit.word.partition(" of ")[0].split()
    if not modifiers or modifiers[0] in GIVEN:
        return is_introduced and MODIFIERS.issuperset(modifiers)
    return MODIFIERS.issuperset(modifiers) or (is_introduced and _are_common(modifiers))


@by_word
def _may_end_title(written: str) -> bool:
    before, _, field = written.partition(" of ")
    head = before.rpartition(" ")[2].removeprefix("co-")
    return head in HEADS and (not field or _is_field(field))


@by_word
def _is_field(written: str) -> bool:
    parts = [part for part in written.split() if part not in ("and", "&")]
    return bool(parts) and MODIFIERS.issuperset(parts)


def _are_common(parts: list[str]) -> bool:
    return words("firms").isdisjoint(parts) and all(
        part in MODIFIERS or part in words("common_words") for part in parts
    )


def _is_modifier(units: Units, index: int) -> bool:
    """Whether a unit can give a rank or a field. So can any common word in "a Fleet Manager"."""
    unit = units.at(index)
    if unit.anaphor or not unit.word:
        return False
    is_introduced = unit.symbol == NAME and units.symbol(index - 1) in _BEFORE_A_TITLE
    return _is_field(unit.word) or (is_introduced and _are_common(unit.word.split()))


def _joins_fields(units: Units, index: int) -> bool:
    """Whether the word at `index` is the "and" of "sales and marketing manager"."""
    return units.symbol(index) == "and" and units.at(index - 1).word in _FIELDS


def _goes_on(units: Units, index: int) -> bool:
    """Whether the noun phrase has another noun at `index`, as "a doctor friend" has."""
    unit = units.at(index)
    word = unit.symbol
    is_noun = is_open(unit) and word.isalpha() and not (is_gerund(word) or unit.has_article)
    return word == "'s" or (is_noun and word not in _NO_NOUNS)


def _field_end(units: Units, index: int) -> int:
    """Where a field such as "of the Board" or ", Sales and Marketing" ends. `index` if none."""
    if units.symbol(index) not in ("of", ","):
        return index
    if units.symbol(index) == "of" and units.at(index + 1).word in _BOARD:
        is_spelt_out = (units.symbol(index + 2), units.symbol(index + 3)) == ("of", "directors")
        return index + (4 if is_spelt_out else 2)
    is_committee = units.at(index + 1).word.endswith(" committee")
    if units.symbol(index) == "of" and (is_committee or _is_department(units, index + 1)):
        return index + 2
    end = index
    while end < index + _LONGEST and (end == index or units.symbol(end) == "and"):
        after = end + 1
        while after < end + _LONGEST and _is_modifier(units, after):
            after += 1
        is_field = units.at(after - 1).word.rpartition(" ")[2] in _FIELDS
        # In "President and Chief Operating Officer", these words open the next title.
        if not is_field or is_head(units, after) or _goes_on(units, after):
            break
        if units[end + 1].has_article:
            break
        end = after
    is_before_a_name = units.symbol(index) == "," and units.symbol(end) == NAME
    return index if is_before_a_name else end


def _is_department(units: Units, index: int) -> bool:
    """Whether the name at `index` is like "Retail" in "CEO of Retail at Norvane Ltd"."""
    unit, firm = units.at(index), units.at(index + 2).referent
    is_named = unit.referent is not None and unit.text is not None and not unit.has_article
    is_within = units.symbol(index + 1) == "at" and firm is not None and firm.is_known_as(ORG)
    return is_named and is_within and not read_name(unit.text or "")[0] <= ORG | PLACE


def workplace_end(units: Units, end: int) -> int:
    """Where a phrase such as "of Norvane" after a title ends. `end` itself if there is none."""
    head = head_of(units, end + 1) if units.symbol(end) in ("of", "at", "for", "with") else None
    return end if head is None else _list_end(units, head)


def _list_end(units: Units, head: int) -> int:
    """The end of "the Company and the Bank", unless the second name opens a clause."""
    second = head_of(units, head + 2) if units.symbol(head + 1) == "and" else None
    is_listed = second is not None and units.symbol(second + 1) in (DATE, ".", "")
    return second + 1 if second is not None and is_listed else head + 1
