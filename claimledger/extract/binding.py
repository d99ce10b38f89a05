"""From a matched phrase to who, what, in what stance and with which dates."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claimledger.extract.clauses import Link, ends_phrase, link, objects, symbol_at
from claimledger.extract.dates import When
from claimledger.extract.pack import Kind, words
from claimledger.extract.patterns import Match
from claimledger.extract.referents import Referents
from claimledger.extract.scope import Stance, stance_of
from claimledger.extract.timing import dates_after, dates_before
from claimledger.extract.units import NAME, Referent, Unit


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
) -> Iterator[Binding]:
    """The binding of a match, unless something about it is unclear."""
    shape = match.shape
    joined = link(units, match.start, shape.wants_be) if shape.is_clause else _prefix(units, match)
    slots = joined and _slots(units, match, joined)
    if joined is None or slots is None:
        return
    first = min(match.start, *joined.subjects or [match.start])
    last = max(match.end - 1, *slots.get(shape.trailing or "", [0]))
    phrase = units[match.start : match.end]
    stance = _stance(units, match, joined, first, last)
    if stance is None:
        return
    dates = [unit.when for unit in (*phrase, *joined.chain) if unit.when]
    if shape.is_clause or any(
        unit.symbol in words("be") or unit.symbol.endswith("ed") for unit in phrase
    ):
        dates += [
            w
            for w in dates_after(units, last + 1)
            if w.role != "range" or not shape.packed.timeless
        ]
    is_later = any(unit.symbol in words("sequence") for unit in joined.chain)
    if (joined.is_main or not shape.packed.timeless) and not is_later:
        dates += dates_before(units, first)

    subjects = _referents(units, slots.get("{subject}"), shape.packed.subject)
    values = _referents(units, slots.get("{value}"), shape.packed.value)
    if "{subject}" not in slots:
        subjects = list(filter(None, [referents.organisation()]))
    if "{value}" not in slots and shape.packed.value:
        same = [b for b in earlier if (b.predicate, b.subjects) == (shape.predicate, subjects)]
        values = same[-1].values if same else []
    if shape.predicate == "employer":
        values = [v for v in values if words("membership_words").isdisjoint(v.name.lower().split())]
    values = [value for value in values if value not in subjects]
    if not subjects or (shape.packed.value and not values):
        return
    if not _is_vouched_for(units, match, last, subjects, values, dates):
        return
    for found, kinds in ((subjects, shape.packed.subject), (values, shape.packed.value)):
        for referent in found if len(kinds) == 1 else ():
            referent.kind = kinds[0]
    starts = [unit.start for unit in (units[first], *joined.chain)]
    span = (min(starts), units[last].end)
    yield Binding(
        shape.predicate, shape.rule_name, shape.rule.event, subjects, values, stance, dates, span
    )


def _prefix(units: Sequence[Unit], match: Match) -> Link | None:
    """What qualifies a phrase from the left: "former Kelpworks CEO", "the deputy CEO of"."""
    before = symbol_at(units, match.start - 1)
    if before in ("deputy", "vice", "acting", "interim", "'s") or before == NAME:
        return None
    if before == "of" and symbol_at(units, match.start + 1) == "'s":
        return None  # "the Bank of Leeds's CEO"
    qualifies = before in words("formerly", "hedges") or before in (
        "then",
        "late",
        "next",
        "incoming",
    )
    return Link([], [units[match.start - 1]] if qualifies else [], is_main=False)


def _slots(units: Sequence[Unit], match: Match, joined: Link) -> dict[str, list[int]] | None:
    shape = match.shape
    slots = {slot: [match.start + offset] for offset, slot in shape.inner}
    if shape.leading:
        slots[shape.leading] = joined.subjects
    if shape.trailing is None:
        # "was appointed CEO of a charity" is not about the organisation under discussion.
        is_open = "{subject}" not in slots and symbol_at(units, match.end) in (
            "of",
            "at",
            "for",
            "by",
        )
        ends_in_noun = symbol_at(units, match.end - 1) in words("titles")
        return None if is_open or (ends_in_noun and not ends_phrase(units, match.end)) else slots
    is_subject = shape.trailing == "{subject}"
    found = objects(units, match.end, shape.packed.subject if is_subject else shape.packed.value)
    if not found:
        return None
    is_whole = ends_phrase(units, found[0] + 1)
    if not is_whole and (shape.is_clause or symbol_at(units, found[0] + 1) in ("'s", "or")):
        return None
    if len(found) > 1 and not is_subject and shape.packed.cardinality == "one":
        return None  # "lives in Leeds and York" is not two rival claims, nor either one
    return slots | {shape.trailing: found if shape.is_clause else found[:1]}


def _stance(
    units: Sequence[Unit], match: Match, joined: Link, first: int, last: int
) -> Stance | None:
    phrase = units[match.start : match.end]
    # Of the phrase's own words, only these can bear on its stance.
    telling = words("be", "negators", "formerly") | {"has", "have", "had"}
    verbal = [*joined.chain, *(unit for unit in phrase if unit.symbol in telling)]
    stance = stance_of(units, first, last, verbal)
    has_auxiliary = any(u.symbol in words("be") or u.symbol in ("has", "have") for u in verbal)
    verb = phrase[0].symbol
    if stance and match.shape.is_clause and not match.shape.wants_be and not has_auxiliary:
        is_past = verb.endswith("ed") or verb in words("past_forms")
        # "Has worked at" alone leaves open whether it still holds; "since" settles it.
        return stance._replace(past_tense=stance.past_tense or is_past)
    return stance


def _referents(
    units: Sequence[Unit], found: list[int] | None, kinds: Sequence[Kind]
) -> list[Referent]:
    referents = [units[index].referent for index in found or ()]
    return [referent for referent in referents if referent and referent.may_be(*kinds)]


def _is_vouched_for(
    units: Sequence[Unit],
    match: Match,
    last: int,
    subjects: list[Referent],
    values: list[Referent],
    dates: list[When],
) -> bool:
    """Whether a weak verb has the support that its rule asks for."""
    needs, packed = match.shape.rule.needs, match.shape.packed
    if needs == "nothing":
        return True
    # It is the organisations that tell "left Norvane" from "left Leeds"; failing those, the subject.
    sides = [
        found
        for found, kinds in ((subjects, packed.subject), (values, packed.value))
        if kinds[:1] == ("org",)
    ]
    if all(referent.kind for side in sides or [subjects] for referent in side):
        return True
    following = symbol_at(units, last + 1)
    return needs == "known-or-dated" and (
        following == "as" or (bool(dates) and following not in ("for", "at", "on"))
    )
