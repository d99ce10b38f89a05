"""From a matched phrase to who, what, in what stance and with which dates."""

from collections.abc import Sequence
from typing import NamedTuple

from claimledger.extract.clauses import Link, ends_phrase, link, objects, symbol_at
from claimledger.extract.dates import When
from claimledger.extract.pack import Kind, words
from claimledger.extract.patterns import Match
from claimledger.extract.referents import Referents
from claimledger.extract.scope import Stance, stance_of
from claimledger.extract.timing import dates_after, dates_before
from claimledger.extract.units import NAME, Referent, Unit

_SUBJECT, _VALUE = "{subject}", "{value}"
_Slots = dict[str, list[int]]


class Binding(NamedTuple):
    predicate: str
    rule: str
    event: str
    subjects: list[Referent]
    values: list[Referent]
    stance: Stance
    dates: list[When]
    span: tuple[int, int]


def bind(
    units: Sequence[Unit], match: Match, referents: Referents, earlier: Sequence[Binding]
) -> Binding | None:
    """None if anything about the match is unclear. `earlier` are the sentence's other bindings."""
    shape = match.shape
    joined = link(units, match.start, shape.wants_be) if shape.is_clause else _prefix(units, match)
    slots = None if joined is None else _slots(units, match, joined)
    if joined is None or slots is None:
        return None
    placed = _Placed(units, match, joined, slots)
    stance = placed.stance()
    subjects = placed.referents(_SUBJECT, shape.packed.subject)
    values = placed.referents(_VALUE, shape.packed.value)
    if _SUBJECT not in slots:
        subjects = referents.organisation(other_than=values)
    if _VALUE not in slots:
        same = [b for b in earlier if (b.predicate, b.subjects) == (shape.predicate, subjects)]
        values = same[-1].values if same else []
    barred = words(*shape.packed.never_with)
    values = [v for v in values if v not in subjects and barred.isdisjoint(v.name.lower().split())]
    event, dates = placed.event()
    if stance is None or not subjects or (shape.packed.value and not values):
        return None
    if not placed.is_vouched_for(subjects, values, dates):
        return None
    for found, kinds in ((subjects, shape.packed.subject), (values, shape.packed.value)):
        for referent in found if len(kinds) == 1 else ():
            referent.kind = kinds[0]
    span = (units[placed.first].start, units[placed.last].end)
    return Binding(shape.predicate, shape.rule_name, event, subjects, values, stance, dates, span)


def _prefix(units: Sequence[Unit], match: Match) -> Link | None:
    """What qualifies a phrase from the left: "former Kelpworks CEO", "the deputy CEO of"."""
    before = symbol_at(units, match.start - 1)
    if before in words("formerly", "hedges", "not_yet"):
        return Link([], [units[match.start - 1]], is_main=False)
    # After these, the phrase starts in the middle of something longer.
    is_inside = before in (NAME, "'s", "of", "to") or before[:1].isdigit()
    return None if is_inside or before in words("stand_ins") else Link([], [], is_main=False)


def _slots(units: Sequence[Unit], match: Match, joined: Link) -> _Slots | None:
    shape, following = match.shape, symbol_at(units, match.end)
    slots = {slot: [match.start + offset] for offset, slot in shape.inner}
    if shape.leading:
        slots[shape.leading] = joined.subjects
    if shape.trailing is None:
        # "was appointed CEO of a charity" is not about the organisation under discussion.
        is_open = _SUBJECT not in slots and following in ("of", "at", "for", "by")
        is_whole = not shape.wants_be or ends_phrase(units, match.end)
        return slots if is_whole and not is_open else None
    is_subject = shape.trailing == _SUBJECT
    kinds = shape.packed.subject if is_subject else shape.packed.value
    found = objects(units, match.end, kinds)
    if not found or not _is_whole(units, found[0], shape.is_clause):
        return None
    if len(found) > 1 and shape.is_clause:
        if not is_subject and shape.packed.cardinality == "one":
            return None  # "lives in Leeds and York" is not two rival claims, nor either one
        if kinds == ("org",) and not any(_is_known(units[index]) for index in found):
            return None  # "Marks and Spencer" may be one firm
    return slots | {shape.trailing: found if shape.is_clause else found[:1]}


def _is_whole(units: Sequence[Unit], name: int, is_clause: bool) -> bool:
    following = symbol_at(units, name + 1)
    referent = units[name].referent
    if following == "of" and not (referent and referent.kind == "person"):
        return False
    later = [symbol_at(units, name + offset) for offset in (2, 3)]
    firm = units[name + 2].referent if later[0] == NAME else None
    # "CEO of Retail at Norvane Ltd", "left Norvane at 5pm", "joined Norvane as a customer".
    if following == "at" and (later[0][:1].isdigit() or (firm and firm.kind == "org")):
        return False
    if following == "as" and later[1] in words("patrons"):
        return False
    # A phrase may be a subject, with its verb next: "Kelpworks CEO Dana Royle said".
    is_noun = following in ("'s", "or") or following in words("org_nouns", "jobs")
    return ends_phrase(units, name + 1) or not (is_clause or is_noun)


def _is_known(unit: Unit) -> bool:
    return bool(unit.referent and unit.referent.kind)


class _Placed:
    """A match whose slots have been found. It runs from unit `first` to unit `last`."""

    def __init__(self, units: Sequence[Unit], match: Match, joined: Link, slots: _Slots) -> None:
        self._units, self._shape, self._joined, self._slots = units, match.shape, joined, slots
        self._phrase = units[match.start : match.end]
        self.first = min([match.start, *joined.subjects])
        self.last = max([match.end - 1, *slots.get(match.shape.trailing or "", [])])

    def referents(self, slot: str, kinds: Sequence[Kind]) -> list[Referent]:
        found = [self._units[index].referent for index in self._slots.get(slot, ())]
        return [referent for referent in found if referent and referent.may_be(*kinds)]

    def stance(self) -> Stance | None:
        # Of the phrase's own words, only these can bear on its stance.
        telling = words("be", "negators", "formerly") | {"has", "have", "had"}
        verbal = [*self._joined.chain, *(unit for unit in self._phrase if unit.symbol in telling)]
        is_active = self._shape.is_clause and not self._shape.wants_be
        verb = self._phrase[0].symbol if is_active else ""
        return stance_of(self._units, self.first, self.last, [u.symbol for u in verbal], verb)

    def event(self) -> tuple[str, list[When]]:
        """What happened, and its dates, nearest first."""
        shape, joined = self._shape, self._joined
        event, end = shape.rule.event, self.last + 1
        has_verb = shape.is_clause or any(u.symbol in words("be") for u in self._phrase)
        if not joined.is_main and (departure := self._departure()):
            event, end, has_verb = "end", departure + 1, True
        dates = [unit.when for unit in (*self._phrase, *joined.chain) if unit.when]
        if has_verb or event != "state":
            following = dates_after(self._units, end)
            dates += [w for w in following if w.role != "range" or not shape.packed.timeless]
        is_later = any(unit.symbol in words("sequence") for unit in joined.chain)
        if not is_later and (joined.is_main or (event != "start" and not shape.packed.timeless)):
            dates += dates_before(self._units, self.first, any_clause=not joined.is_main)
        return event, dates

    def _departure(self) -> int | None:
        """The verb in "Dana Royle, CEO of Kelpworks, has resigned", which undoes the title."""
        index = self.last + 1
        while symbol_at(self._units, index) in (",", "has", "had", "was", "been", "just"):
            index += 1
        if symbol_at(self._units, index) not in words(*self._shape.packed.ended_by):
            return None
        is_leaving = symbol_at(self._units, index) != "stepped" or (
            symbol_at(self._units, index + 1) in ("down", "aside")
        )
        return index if is_leaving else None

    def is_vouched_for(
        self, subjects: list[Referent], values: list[Referent], dates: list[When]
    ) -> bool:
        """Whether a weak verb has the support that its rule asks for."""
        needs, packed = self._shape.rule.needs, self._shape.packed
        # It is the organisation that tells "left Norvane" from "left Leeds".
        sides = ((subjects, packed.subject), (values, packed.value))
        telling = [each for found, kinds in sides if kinds[:1] == ("org",) for each in found]
        if needs == "nothing" or all(referent.kind for referent in telling or subjects):
            return True
        following = symbol_at(self._units, self.last + 1)
        is_dated = bool(dates) and following not in ("for", "at", "on")
        return needs == "known-or-dated" and (is_dated or following == "as")
