"""Who or what fills the subject and the value of a match, lists included."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.binding.anchors import AnchoredMatch
from claimledger.extract.grammar.binding.couples import couple
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun, read_name, sex_of_noun
from claimledger.extract.grammar.patterns.matcher import FilledSlot
from claimledger.extract.grammar.patterns.parser import PatternSlot
from claimledger.extract.grammar.references.register import sexes_fit
from claimledger.extract.grammar.syntax.enumerations import (
    enumerated,
    is_announced,
    is_long_list,
)
from claimledger.extract.grammar.syntax.phrases import Item, dates_of, is_plural, is_whole, items
from claimledger.extract.grammar.syntax.times import VAGUE, dates_after
from claimledger.extract.grammar.syntax.units import NAME, Dropped, Referent, Unit, Unlike
from claimledger.extract.grammar.values import check_referent, written_values
from claimledger.extract.kinds import NAMED, NAMES, ORG, PERSON, Kinds


class Filler(NamedTuple):
    """One subject or value, with the details that belong to it alone.

    These are its dates, the percentage of "Ana (60%)", and the rest of "Cork, Ireland".
    """

    value: Referent | str
    dates: Sequence[When] = ()
    share: str | None = None
    within: tuple[str, ...] = ()


_SHARED = ("child_of", "residence")
Pair = tuple[Filler, Filler]


class Slots:
    """Reads the fillers of one match's slots.

    `end` is where the match ends, once a list that runs on past it has been taken in.
    """

    def __init__(self, found: AnchoredMatch) -> None:
        self._found, self._match = found, found.match
        self._shape, self._units = found.shape, found.units
        self.end = found.match.end

    def fillers(self, role: str) -> list[Filler]:
        """The subjects or the values of the match, as `role` says. A list of names gives several.

        It moves `end` past such a list. Raises `Dropped` or `Unlike` if a filler does not suit.
        """
        shape = self._shape
        if shape.leading and shape.leading.name == role:
            subjects = [self._units[index] for index in self._found.link.subjects]
            return self._couple(subjects[0], shape.leading) or [
                self._leading(unit, shape.leading) for unit in subjects
            ]
        if role == "value" and shape.packed.value_type == "date":
            return []
        return [
            filler
            for each in self._match.filled
            if each.slot and each.slot.name == role
            for filler in self._filled(each, each.slot)
        ]

    def _couple(self, unit: Unit, slot: PatternSlot) -> list[Filler]:
        """Both spouses, if a pronoun means them and the predicate is one that they share."""
        is_shared = self._shape.predicate in _SHARED and self._shape.kinds_for(slot) == PERSON
        return [Filler(each) for each in couple(unit, self._found.context)] if is_shared else []

    def _leading(self, unit: Unit, slot: PatternSlot) -> Filler:
        nouns = unit.referent.nouns if unit.referent else set()
        if slot.kind == "player" and nouns.isdisjoint(words("players")):
            raise Unlike
        referent = check_referent(unit, self._shape.kinds_for(slot), bool(slot.kind))
        noun = self._units[self._match.end - 1].symbol if self._shape.is_noun else ""
        if not sexes_fit(referent.sex, sex_of_noun(noun)):
            raise Unlike  # "he is the son of Lev and his wife"
        return Filler(referent, share=_share(unit))

    def _filled(self, filled: FilledSlot, slot: PatternSlot) -> Iterator[Filler]:
        units, shape, head = self._units, self._shape, filled.end - 1
        kinds = shape.kinds_for(slot)
        is_named = units[head].symbol == NAME and not kinds.isdisjoint(NAMES)
        if not is_named and not (units[head].referent and "place" in kinds):
            sentence = self._found.context.sentence
            values = written_values(sentence, units, filled.start, filled.end, kinds, shape.packed)
            bracketed = [unit.when for unit in dates_of(units, Item(head, head + 1))]
            own = bracketed if units[head].when is None else []
            dates = [when for when in (self._own_date(filled, slot), *own) if when]
            yield from (Filler(value, dates) for value in values)
            return
        if self._describes_the_name_before(filled, kinds):
            raise Dropped("the description may be of the name before it")
        if spouses := self._couple(units[head], slot):
            yield from spouses
            return
        listed = [Item(head, head + 1)]
        is_open_list = shape.packed.cardinality == "many" or slot.name == "subject"
        is_announcing = is_announced(units, filled.start) or (
            kinds <= ORG and self._found.link.is_main and is_long_list(units, head)
        )
        is_open_list &= filled.end == self._match.end and is_announcing
        if is_open_list:
            yield from self._enumerated(head, slot)
            return
        if filled.end == self._match.end:
            self._check_whole(head, kinds)
            listed = items(units, head, units.symbol(filled.start - 1))
        first = check_referent(units[head], kinds, bool(slot.kind))
        if len(listed) > 1:
            listed[1:] = self._others(listed[1:], slot, first)
        if len(listed) > 1:
            self.end = listed[-1].end
        else:
            dated = bool(self._own_date(filled, slot)) * (1 + (units.symbol(head + 1) == ","))
            listed = [Item(head, head + 1 + dated)]
        is_life = kinds == PERSON == shape.packed.subject_kinds and len(listed) == 1
        for item in listed:
            dates = [] if is_life else [unit.when for unit in dates_of(units, item) if unit.when]
            dates = dates or [VAGUE] * self._follows_a_dated_item(filled, slot)
            named = units[item.head]
            yield Filler(check_referent(named, kinds, False), dates, _share(named), named.within)

    def _describes_the_name_before(self, filled: FilledSlot, kinds: Kinds) -> bool:
        """Whether a phrase stands between two names: "met Ana, its CEO, Lev and Tom"."""
        units, start = self._units, self._match.start
        if (
            self._shape.leading
            or self._match.has_verb
            or start < 2
            or filled.end != self._match.end
        ):
            return False
        commas = [units.symbol(at) == "," for at in (start - 3, start - 1, filled.end - 2)]
        earlier = units[start - 2].referent
        return commas == [False, True, True] and earlier is not None and earlier.is_known_as(kinds)

    def _enumerated(self, head: int, slot: PatternSlot) -> list[Filler]:
        """The names of the right kind in a list that a word such as "including" announces."""
        kinds = self._shape.kinds_for(slot)
        self._check_whole(head, kinds)
        listed = enumerated(self._units, head)
        self.end, fillers = listed[-1].end, []
        for named in (self._units[item.head] for item in listed):
            with suppress(Dropped):
                referent = check_referent(named, kinds, bool(slot.kind))
                fillers.append(Filler(referent, share=_share(named)))
        if not fillers:
            raise Dropped("it lists no name of the right kind")
        return fillers

    def _own_date(self, filled: FilledSlot, slot: PatternSlot) -> When | None:
        """The date just after a slot that the pattern repeats.

        In "at Tain in 1994 and at Riga in 2001", 1994 is for Tain alone.
        """
        later = (each.slot for each in self._match.filled if each.start >= filled.end)
        is_repeated = any(each and each.name == slot.name for each in later)
        after = filled.end + (self._units.symbol(filled.end) == ",")
        return self._units.at(after).when if is_repeated else None

    def _follows_a_dated_item(self, filled: FilledSlot, slot: PatternSlot) -> bool:
        """Whether the match's only dates are an earlier item's: "at Tain in 1994 and at Riga"."""
        units, match = self._units, self._match
        earlier = [it for it in match.filled if it.end <= filled.start and it.slot == slot]
        has_date = bool(earlier) and any(unit.when for unit in units[match.start : filled.start])
        return has_date and filled.end == match.end and not dates_after(units, filled.end)

    def _others(self, listed: list[Item], slot: PatternSlot, first: Referent) -> list[Item]:
        """The names after the first in a list that the claim also applies to.

        Raises `Dropped` if only one value can hold, or if two names may be one firm: "Marsh and
        Roe".
        """
        units, match, kinds = self._units, self._match, self._shape.kinds_for(slot)
        if not (
            self._shape.leading
            or match.has_verb
            or any(is_plural(unit.word) for unit in units[match.start : match.end])
        ):
            return []
        # In "Wexo, a subsidiary of Tarn, and Orrin", the second comma closes the description.
        link = self._found.link
        is_apposed = not link.is_main and units.symbol(link.start - 1) == ","
        is_apposed &= link.subjects == (link.start - 2,) and self._shape.voice == "role"
        if is_apposed and len(listed) == 1 and units.symbol(match.end) == ",":
            return []
        referents = [units[item.head].referent for item in listed]
        fitting = [
            item for item, it in zip(listed, referents, strict=True) if it and it.may_be(kinds)
        ]
        if kinds == NAMED["party"]:  # "sat for Labour, and Tain for the Greens"
            fitting = [it for it in fitting if read_name(units[it.head].word)[0] == kinds]
        is_dated = all(dates_of(units, item) for item in listed)
        is_single = slot.name == "value" and self._shape.packed.cardinality == "one"
        # "Lived in Riga and Cork" tells of one after the other.
        is_history = units.symbol(match.start) in ("lived", "resided") and not any(
            unit.when or unit.symbol in ("has", "have") for unit in units
        )
        if is_single and fitting and not (is_dated or is_history):
            raise Dropped("it names several, where only one can hold")
        is_bare = kinds <= ORG and not any(
            it and (it.is_known_as(ORG) or " " in it.name) for it in [first, *referents]
        )
        if is_bare and len(listed) == 1 and not is_dated:
            raise Dropped("the two names may be those of one firm")
        return fitting

    def _check_whole(self, head: int, kinds: Kinds) -> None:
        """Raise `Dropped` if the name at `head` is only a part of a longer phrase."""
        units, shape = self._units, self._shape
        following, later = units.symbol(head + 1), units.at(head + 2)
        own = units[head].referent
        is_settled = bool(own and own.is_known_as(ORG | PERSON))
        # "CEO of Retail at Norvane Ltd", "left Norvane at 5pm", "joined Norvane as a customer".
        is_part = following == "of" and later.symbol == NAME and shape.leading and not is_settled
        is_firm = later.referent and later.referent.is_known_as(ORG) and not is_settled
        is_elsewhere = following == "at" and (
            later.symbol == "<time>" or later.symbol[:1].isdigit() or (is_firm and kinds <= ORG)
        )
        is_patron = following == "as" and units.symbol(head + 3) in words("patrons")
        is_patron &= "party" not in shape.packed.value_kinds
        if shape.leading or self._match.has_verb:
            is_partial = not is_whole(units, head)
        else:  # it may be a subject, with its verb next: "Kelpworks CEO Dana Royle said"
            is_noun = kinds_of_noun(following) is not None and not following.endswith("s")
            is_partial = following == "or" or is_noun
        if is_part or is_elsewhere or is_patron or is_partial:
            raise Dropped(f"{units[head].text or units[head].word} is only part of what is meant")


def _share(named: Unit) -> str | None:
    aside = named.aside or ()
    return aside[0].text if len(aside) == 1 and aside[0].symbol == "<percent>" else None
