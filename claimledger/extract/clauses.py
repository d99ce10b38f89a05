"""Just enough grammar to find a verb's subject and object.

Every step accepts only words that it knows. An unknown word ends the search with no claim, which
is how "deputy CEO" and "Ana's brother lives in" are kept out without rules of their own.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from claimledger.extract.pack import Kind, words
from claimledger.extract.units import DATE, NAME, RANGE, Unit

_Units = Sequence[Unit]
_DATES = (DATE, RANGE)
_OPENING = ("", ",", ";", ":", '"', "(", "—", "–", "-", "--", "-based", *_DATES)
_DESCRIPTORS: dict[Kind, tuple[str, ...]] = {
    "person": ("jobs", "titles", "kin", "male_kin", "female_kin"),
    "org": ("org_nouns",),
    "place": ("place_nouns", "street_words"),
    "other": (),
}


class Link(NamedTuple):
    """A verb's subjects, and the words that stand between: its auxiliaries, adverbs and dates."""

    subjects: list[int]
    chain: list[Unit]
    # Whether the verb opens its own clause, as opposed to hanging from a noun.
    is_main: bool = True


def symbol_at(units: _Units, index: int) -> str:
    return units[index].symbol if 0 <= index < len(units) else ""


def main_subject(units: _Units) -> int | None:
    """The name that the sentence is about, if its subject is a name."""
    for index, unit in enumerate(units):
        if unit.symbol == NAME and _opens_clause(units, index) and _leads_to_verb(units, index):
            is_fronted = index == 0 or symbol_at(units, 0) != NAME or symbol_at(units, 1) in ",:"
            return index if is_fronted else None
        if unit.symbol in words("be") and index:
            return None
    return None


def defining_nouns(units: _Units, subject: int) -> list[str]:
    """For "X is a Dutch shipping company in ...", the words "dutch shipping company"."""
    start = _definition(units, subject)
    if start is None:
        return []
    nouns: list[str] = []
    for unit in units[start : start + 8]:
        if unit.symbol in words("prepositions", "relatives") or (nouns and _is_participle(unit)):
            break
        nouns.append(unit.symbol)
    return nouns


def link(units: _Units, verb: int, wants_be: bool) -> Link | None:
    stop = _chain_start(units, verb, wants_be)
    chain = list(units[stop:verb])
    has_be = any(unit.symbol in words("be") for unit in chain)
    before = symbol_at(units, stop - 1)
    if has_be and not wants_be and not any(unit.symbol == "to" for unit in chain):
        return None  # a passive, where the rule is about an active verb
    if before in words("joiners") and not (wants_be and not has_be):
        return _coordinated(units, stop - 1, chain)
    if wants_be and not has_be:
        return _reduced(units, stop, chain)
    if before in words("relatives"):
        return _hanging(units, stop - 1, chain)
    if before == ",":
        return _across_apposition(units, stop - 1, chain)
    head = _before_brackets(units, stop - 1)
    subjects = _subjects_ending(units, head)
    return Link(subjects, chain) if subjects else None


def objects(units: _Units, start: int, kinds: Sequence[Kind]) -> list[int]:
    """The name at `start`, past a description of it, and any that are listed with it."""
    first = _past_description(units, start, kinds)
    if first is None:
        return []
    found = [first]
    listed: list[int] = []
    index = _after_brackets(units, first + 1)
    while symbol_at(units, index) in (",", "and"):
        closes = "and" in (symbol_at(units, index), symbol_at(units, index + 1))
        step = 2 if closes and symbol_at(units, index) == "," else 1
        name = _past_description(units, index + step, kinds)
        if name is None or not ends_phrase(units, name + 1) or _is_verb(units, name + 1):
            break
        listed.append(name)
        if closes:
            return found + listed
        index = _after_brackets(units, name + 1)
    return found


def ends_phrase(units: _Units, index: int) -> bool:
    """Whether a name before `index` is whole, and not as in "Norvane shares" or "Ana's flat"."""
    symbol = symbol_at(units, index)
    if symbol in ("'s", "or", "/", "-based", "%") or symbol[:1].isdigit():
        return False
    if symbol == NAME:
        return units[index].anaphor is not None
    return not symbol[:1].isalpha() or symbol in _function_words() or symbol.endswith(("ed", "ing"))


def _chain_start(units: _Units, verb: int, wants_be: bool) -> int:
    index = verb
    while index:
        symbol, before = symbol_at(units, index - 1), symbol_at(units, index - 2)
        if symbol in _chain_words() or symbol in _DATES:
            index -= 1
        elif wants_be and symbol in ("and", ",") and before in _offices():
            index -= 2  # "founder and CEO of"
        else:
            break
    return index


def _coordinated(units: _Units, joiner: int, chain: list[Unit]) -> Link | None:
    """In "Tor joined in 2021 and left in 2024", the second verb shares the first's subject."""
    main = main_subject(units)
    if main is None or main > joiner:
        return None
    if any(_changes_subject(units, index, main) for index in range(main + 1, joiner)):
        return None
    # "may move to York and work at Norvane": the hedge covers both, and so may a negation.
    shared = []
    for unit in units[main + 1 : joiner]:
        if unit.symbol not in _chain_words():
            break
        shared.append(unit)
    if not any(unit.symbol in words("be") or unit.symbol in ("has", "have") for unit in chain):
        chain = [
            u for u in shared if u.symbol in words("modals", "hedges") or u.symbol == "used"
        ] + chain
    return Link(_subjects_ending(units, main) or [main], chain)


def _changes_subject(units: _Units, index: int, main: int) -> bool:
    if units[index].symbol in words("relatives"):
        head = _antecedent(units, index)
        return symbol_at(units, head) == NAME and head != main
    is_subject = _opens_clause(units, index) and _is_verb(units, index + 1)
    is_other = units[index].symbol == NAME and units[index].referent is not units[main].referent
    return is_subject and is_other


def _reduced(units: _Units, stop: int, chain: list[Unit]) -> Link | None:
    """No verb: "Dana Royle, CEO of ...", "a firm based in ...", "Founded in 1998, ..."."""
    before = symbol_at(units, stop - 1)
    main = main_subject(units)
    if main is not None and main > stop:
        is_fronted = stop == 0 or (before in ("and", ",") and _is_participle(units[0]))
        copula = [unit for unit in units[main + 1 : main + 2] if unit.symbol in words("be")]
        return Link([main], copula + chain, is_main=False) if is_fronted else None
    if before in words("joiners"):
        found = _coordinated(units, stop - 1, chain)
        copulas = [unit for unit in units[(main or 0) : stop] if unit.symbol in words("be")]
        return found._replace(chain=copulas[:1] + found.chain) if found and copulas else None
    if before == ";" and "(" in (symbols := [unit.symbol for unit in units[:stop]]):
        stop, before = len(symbols) - symbols[::-1].index("("), "("
    if before == "(" and symbol_at(units, stop - 2) == NAME:
        return Link([stop - 2], chain, is_main=False)
    return _hanging(units, stop, chain, needs_comma=True)


def _hanging(units: _Units, at: int, chain: list[Unit], needs_comma: bool = False) -> Link | None:
    """A clause at `at` describes the name just before it, or the subject being defined."""
    head = _antecedent(units, at)
    is_name = symbol_at(units, head) == NAME
    governor = symbol_at(units, head - 1)
    is_set_off = not needs_comma or symbol_at(units, at - 1) == ","
    is_second_part = governor in (",", "and") and symbol_at(units, head - 2) == NAME
    if is_name and is_set_off and governor not in ("of", "in", "at", "near") and not is_second_part:
        return Link([head], chain, is_main=False)
    main = main_subject(units)
    start = None if main is None else _definition(units, main)
    if main is None or start is None or start > at:
        return None
    if needs_comma and not _can_describe(units, at, at + len(chain)):
        return None
    for index in range(start, at):
        symbol = units[index].symbol
        takes_a_noun = (
            symbol in ("of", "by", "for", "with", "to") and symbol_at(units, index + 1) != NAME
        )
        if symbol in words("relatives", "subordinators", "be") or symbol == ";" or takes_a_noun:
            return None
    if is_name and governor in ("of", "by") and units[at].symbol in words("relatives"):
        return None
    copula = [unit for unit in units[main:start] if unit.symbol in _chain_words()]
    tensed = any(unit.symbol in words("be") for unit in chain)
    return Link([main], chain if tensed else copula + chain, is_main=False)


def _can_describe(units: _Units, at: int, verb: int) -> bool:
    """As in "a firm based in" and "a poet, founder of", but not "deputy CEO" or "partly owned"."""
    before = symbol_at(units, at - 1)
    if before == ",":
        return True
    is_degree = before == "%" or (before.endswith("ly") and before not in ("company", "family"))
    return not is_degree and (
        _is_participle(units[verb]) or units[verb].symbol in ("with", "living")
    )


def _across_apposition(units: _Units, comma: int, chain: list[Unit]) -> Link | None:
    """In "Dana Royle, 52, lives in York", or as one of a list of verbs."""
    main = main_subject(units)
    if main is None or main > comma:
        return None
    if symbol_at(units, _after_brackets(units, main + 1)) == ",":
        return Link([main], chain)
    return _coordinated(units, comma, chain)


def _subjects_ending(units: _Units, last: int) -> list[int]:
    """The name at `last`, with those listed before it, if together they open a clause."""
    if symbol_at(units, last) != NAME:
        return []
    if symbol_at(units, last - 1) == "and" and symbol_at(units, last - 2) == NAME:
        listed = [last - 2, last]
        while symbol_at(units, listed[0] - 1) == "," and symbol_at(units, listed[0] - 2) == NAME:
            listed.insert(0, listed[0] - 2)
        if _opens_clause(units, listed[0]):
            return listed
    # The second half of "Springfield, Illinois" is no subject.
    is_second_part = last == 2 and [u.symbol for u in units[:2]] == [NAME, ","] and units[last].name
    return [last] if _opens_clause(units, last) and not is_second_part else []


def _opens_clause(units: _Units, index: int) -> bool:
    before = index - 1
    if symbol_at(units, before) in words(*_DESCRIPTORS["person"], "org_nouns", "demonyms"):
        # "our client Imara Doyle": look past the description, but not past a preposition.
        while symbol_at(units, before) not in _OPENING and index - before < 6:
            if symbol_at(units, before) in words(
                "prepositions", "subordinators", "joiners", "reporting"
            ):
                break
            before -= 1
    symbol = symbol_at(units, before)
    return symbol in _OPENING or symbol in _leading_words()


def _leads_to_verb(units: _Units, index: int) -> bool:
    after = _after_brackets(units, index + 1)
    if symbol_at(units, after) == "and" and symbol_at(units, after + 1) == NAME:
        return False
    if symbol_at(units, after) == ",":
        return (
            all(unit.symbol in _OPENING for unit in units[:index]) and units[index].name is not None
        )
    return _is_verb(units, after)


def _is_verb(units: _Units, index: int) -> bool:
    symbol = symbol_at(units, index)
    closed = words("prepositions", "joiners", "subordinators", "relatives", "determiners", "titles")
    return symbol[:1].isalpha() and symbol not in closed and symbol not in ("or", "together", "too")


def _is_participle(unit: Unit) -> bool:
    return (unit.symbol.endswith("ed") and "-" not in unit.symbol) or unit.symbol == "born"


def _definition(units: _Units, subject: int) -> int | None:
    """Where the description starts, in "X is a ..."."""
    index = _after_brackets(units, subject + 1)
    if symbol_at(units, index) == ",":
        ends = [i for i in range(index, len(units)) if units[i].symbol in words("be")]
        index = ends[0] if ends and symbol_at(units, ends[0] - 1) in (",", ")") else index
    if symbol_at(units, index) not in words("be"):
        return None
    following = symbol_at(units, index + 1)
    if following in ("a", "an"):
        return index + 2
    is_other_verb = following in _chain_words() or following.endswith("ing")
    return None if is_other_verb or not following or _is_participle(units[index + 1]) else index + 1


def _past_description(units: _Units, start: int, kinds: Sequence[Kind]) -> int | None:
    """Skip "the city of" or "the Dutch engineer" on the way to a name."""
    descriptors = words(*(group for kind in kinds for group in _DESCRIPTORS[kind]))
    for index in range(start, min(start + 6, len(units))):
        symbol = units[index].symbol
        if symbol in descriptors:
            name = (
                index + 1 + (symbol_at(units, index + 1) in ("of" if "place" in kinds else "", ","))
            )
            if symbol_at(units, name) == NAME and units[name].name:
                return name
        elif symbol not in (NAME, "'s", "a", "an", "new", "former") and (
            symbol in _function_words() or not symbol[-1].isalnum()
        ):
            break
    if "place" in kinds and _is_street_address(units, start):
        return start + 3
    return start if symbol_at(units, start) == NAME else None


def _is_street_address(units: _Units, start: int) -> bool:
    symbols = [symbol_at(units, start + offset) for offset in range(4)]
    if not symbols[0][:1].isdigit() or symbols[1:] != [NAME, ",", NAME]:
        return False
    return (units[start + 1].name or "-").split()[-1].rstrip(".").lower() in words("street_words")


def _antecedent(units: _Units, at: int) -> int:
    return _before_brackets(units, at - 1 - (symbol_at(units, at - 1) == ","))


def _before_brackets(units: _Units, index: int) -> int:
    if symbol_at(units, index) == ")":
        return next((i - 1 for i in range(index, -1, -1) if units[i].symbol == "("), -1)
    return index


def _after_brackets(units: _Units, index: int) -> int:
    if symbol_at(units, index) == "(":
        return next((i + 1 for i in range(index, len(units)) if units[i].symbol == ")"), index)
    return index


@cache
def _chain_words() -> frozenset[str]:
    verbal = ("be", "auxiliaries", "negators", "modals")
    return words(*verbal, "hedges", "formerly", "sequence", "adverbs")


@cache
def _offices() -> frozenset[str]:
    return words("titles", "jobs") - words("stand_ins", "formerly")


@cache
def _leading_words() -> frozenset[str]:
    frames = ("reporting", "doubting", "denying", "hedges", "sequence", "openers", "conditions")
    return words("joiners", "subordinators", *frames) | {"now", "also", "currently", "actually"}


@cache
def _function_words() -> frozenset[str]:
    return _chain_words() | words(
        "prepositions", "joiners", "subordinators", "relatives", "determiners"
    )
