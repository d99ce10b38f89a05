"""Takes bracketed text out of a sentence, and matches it separately with the name before it."""

from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise

from msgspec.structs import replace

from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.phrases import PREPOSITIONS, fold, is_open
from claimledger.extract.grammar.syntax.units import NAME, NATIONALITY, NOTHING, Unit, Units
from claimledger.extract.kinds import PERSON

_BRACKETS = frozenset("()[]")
_LAST_LATIN = "\u024f"
_PEERS = ("baronet", "baron", "viscount", "earl")


def set_aside(flat: list[Unit]) -> Units:
    """The units with each bracketed run moved to the `aside` of the unit before it.

    Brackets that open a sentence, or never close, stay.
    """
    if (whole := Units(flat)).lacks(_BRACKETS):
        return whole
    kept = Units()
    opened: list[int] = []
    for unit in flat:
        if unit.symbol == "]" and not (opened and kept[opened[-1]].symbol == "["):
            continue
        if unit.symbol in ("(", "["):
            opened.append(len(kept))
        elif unit.symbol in (")", "]") and opened and (start := opened.pop()):
            aside = kept[start + 1 :]
            del kept[start:]
            # A comma or quotation mark may stand between a name and its brackets.
            host = kept[-2] if kept[-1].symbol in ',"' and len(kept) > 1 else kept[-1]
            joint = [Unit(";", ";", unit.start, unit.start)]
            host.aside = host.aside + joint + aside if host.aside else aside
            continue
        kept.append(unit)
    return kept


def stretches(clauses: Clauses) -> Iterator[Clauses]:
    """The runs of units to match patterns in: one for each bracket after a name, then the sentence.

    A bracket's run has the name in front, as in "Ana Roe (born 1970)". Semicolons split a bracket
    into several runs.
    """
    for index, unit in enumerate(clauses.units):
        if not unit.aside:
            continue
        if unit.when and unit.aside[0].start < unit.end:  # "until her death in 2007"
            yield Clauses(Units(unit.aside))
        elif unit.symbol == NAME or _describes_subject(clauses, index):
            index = _host(clauses, index)
            host = replace(clauses.units[index], aside=None, lead=0)
            # With its verb, the rules can tell a life from a term of office.
            verb = (
                [clauses.units[clauses.main.verb]]
                if clauses.main and index == clauses.subject
                else []
            )
            for is_joint, part in groupby(_parted(unit.aside), lambda each: each.symbol == ";"):
                if not is_joint:
                    inside = list(dropwhile(lambda each: each.symbol == ",", part))
                    if not inside:
                        continue
                    opening = Unit("(", "(", inside[0].start, inside[0].start)
                    closing = Unit(")", ")", inside[-1].end, inside[-1].end)
                    yield Clauses(fold(Units([host, opening, *inside, closing, *verb])))
    yield clauses


def _describes_subject(clauses: Clauses, index: int) -> bool:
    """Whether the brackets at `index` are like those of "Ana Roe is a poet (born 1950)"."""
    units, main = clauses.units, clauses.main
    if main is None or clauses.subject is None or units.symbol(main.verb) not in ("is", "was"):
        return False
    is_plain = all(
        is_open(it) or it.symbol == NATIONALITY for it in units[main.verb + 2 : index + 1]
    )
    opening = (units[index].aside or [NOTHING])[0].symbol
    return is_plain and index > main.verb + 1 and opening in ("born", "died")


def _parted(aside: list[Unit]) -> list[Unit]:
    """The units in brackets, with a semicolon for the comma of "(or Nan Roe, born 1970)".

    So too for that of "(Latvian: Levs Maršs, 1901–1980)", where a spelling comes first.
    """
    parted = [
        replace(unit, symbol=";") if (unit.symbol, following.symbol) == (",", "born") else unit
        for unit, following in pairwise([*aside, NOTHING])
    ]
    first = next((index for index, unit in enumerate(parted) if unit.when), 0)
    before = parted[:first]
    is_spelling = any(unit.symbol == NATIONALITY for unit in before[:2]) and any(
        unit.symbol == ":" for unit in before
    )
    is_spelling |= any(unit.word[:1].isalpha() and unit.word[0] > _LAST_LATIN for unit in before)
    if is_spelling and before[-1].symbol == "," and all(it.symbol != "born" for it in before):
        parted[first - 1] = replace(before[-1], symbol=";")
    return parted


def _host(clauses: Clauses, index: int) -> int:
    """The index of the name that dates in brackets belong to.

    In "Ana Roe, Baroness Tain (1901-80), was" and "Ana, née Lund (1901-80)", they are Ana's.
    """
    units, main, subject = clauses.units, clauses.main, clauses.subject
    if subject is not None and units.symbol(index) != NAME:
        return subject
    if not any(each.when for each in units[index].aside or ()):
        return index
    maiden = index - 2 - (units.symbol(index - 2) == ",")
    if units.symbol(index - 1) == "née" and units.symbol(maiden) == NAME:
        return maiden
    bearer = units.at(index - 2)
    is_person = " " in bearer.word and bearer.referent and bearer.referent.kinds == PERSON
    if units.symbol(index - 1) == "of" and is_person:
        return index - 2  # "Lev Marsh of Tain (died 1547)"
    if units[index].word in _PEERS and units.symbol(index - 2) == ",":
        return index - 3 if units.symbol(index - 3) == NAME else index  # "Lev Marsh, 1st Baronet"
    if main is None or subject is None or subject >= index:
        return index
    is_last = index == main.verb - 1 - (units.symbol(main.verb - 1) == ",")
    is_seat = units.symbol(index - 1) == "of" and bool(bearer.text) and " " not in units[index].word
    if is_seat and units.symbol(subject + 1) == "," and units.symbol(index - 3) in _PEERS:
        return subject  # "Lev Marsh, 1st Baron Marsh of Tain"
    is_another = any(each.symbol in PREPOSITIONS - {"as"} for each in units[subject:index])
    return subject if is_last and not is_another else index
