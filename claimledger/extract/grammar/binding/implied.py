"""Fills a slot that a pattern lacks, from the organisation under discussion or a recent claim."""

from itertools import product

from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.binding.anchors import AnchoredMatch
from claimledger.extract.grammar.binding.appointments import past_other_titles
from claimledger.extract.grammar.binding.slots import Filler, Pair
from claimledger.extract.grammar.syntax.phrases import is_open, is_whole
from claimledger.extract.grammar.syntax.trade.stakes import is_security
from claimledger.extract.grammar.syntax.units import Dropped, Referent, Units, Unlike
from claimledger.extract.kinds import ORG, PERSON

_IT = ("it", "its")
_GOING_ON = frozenset(["of", "at", "for", "by", "to", "'s", "from"])


def implied_pairs(
    found: AnchoredMatch, end: int, subjects: list[Filler], values: list[Filler]
) -> list[Pair]:
    """The (subject, value) pairs of a match that lacks its subject, its value or both.

    What is missing comes from the organisation under discussion or a recent claim. Raises `Dropped`
    or `Unlike` if there is no one clear candidate.
    """
    shape, units = found.shape, found.units
    if shape.packed.value_kinds == {"trade"}:
        return list(product([Filler(_only_firm(found))], values))
    given = [filler.value for filler in (*subjects, *values)]
    following = units.at(end)
    is_open_ended = (
        (following.referent and following.text)
        or following.symbol in _GOING_ON
        or (is_open(following) and not is_whole(units, end - 1))
    )
    if (is_open_ended or _shares_a_workplace(found, end)) and units[end - 1].when is None:
        raise Dropped("it goes on to say of what, and that is no name")
    if shape.is_about_topic and any(it.word in _IT for it in units[found.match.start : end]):
        firm = [Filler(_workplace(found, given))]
        return list(product(subjects or firm, values or firm))
    if shape.is_about_topic and not given:
        return _awaited(found)
    if shape.is_about_topic and units.symbol(end + bool(following.when)) == "by" and not values:
        raise Dropped("it goes on to say by whom")
    if shape.is_about_topic or (not subjects and shape.packed.period):
        others = [each for each in given if isinstance(each, Referent)]
        topic = _organisation(found, others)
        if topic is None or is_security(topic.name):
            raise Dropped("it is not clear which organisation is meant")
        return list(product(subjects or [Filler(topic)], values or [Filler(topic)]))
    return _recalled(found, given)


def _shares_a_workplace(found: AnchoredMatch, end: int) -> bool:
    """Whether a later title in the same list says where: "CEO, and Director of Wexo"."""
    units = found.units
    offices = (each for each in found.match.filled if each.slot and each.slot.kind == "office")
    is_named = any(units[each.end - 1].referent for each in offices)
    return is_named or units.symbol(past_other_titles(units, end)) in ("of", "at")


def _organisation(found: AnchoredMatch, others: list[Referent]) -> Referent | None:
    """The organisation that a match is about, though it names none. It is none of `others`."""
    referents, before = found.context.referents, found.units[: found.match.start]
    where = [index for index, unit in enumerate(before) if unit.symbol == "where"]
    if where:  # "works for Wexo, a maker of pumps, where she is CFO"
        named = {unit.referent for unit in before[: where[-1]] if unit.referent}
        firms = {each for each in named if each.may_be(ORG) and each not in others}
        firms = {each for each in firms if each.is_known_as(ORG)} or firms
        return firms.pop() if len(firms) == 1 else None
    is_deal = found.shape.is_between_firms and found.shape.rule.event == "start"
    if is_deal and referents.last_resort() in others:
        return None  # in "the acquisition of the Company", nothing says who the buyer is
    is_own = found.shape.rule.implied and referents.principal not in (None, *others)
    topic = referents.principal if is_own else referents.organisation(others)
    is_state = found.shape.rule.event is None and not is_own
    return None if is_state and _is_placed_elsewhere(found, others, topic) else topic


def _workplace(found: AnchoredMatch, given: list[Referent | str]) -> Referent:
    """What "it" means in "Ida was CEO of Wexo until it was acquired by Tarn".

    That Wexo is a firm is known only once the first claim has been read, which is too late for
    `Referents`. Raises `Unlike` unless a person is the subject, and one other name comes before.
    """
    units, subject = found.units, found.context.clauses.subject
    person = None if subject is None else units[subject].referent
    named = {unit.referent for unit in units[: found.match.start] if unit.text} - {person, None}
    firms = [each for each in named if each and each.may_be(ORG)]
    is_personal = subject is not None and units[subject].anaphor in ("he", "she")
    is_personal |= person is not None and person.is_known_as(PERSON)
    if not is_personal or len(firms) != 1 or not firms[0].is_known_as(ORG) or firms[0] in given:
        raise Unlike
    return firms[0]


def _only_firm(found: AnchoredMatch) -> Referent:
    """The firm that a description such as "the software company" means.

    Raises `Dropped` unless it is the only one that has just been named.
    """
    units, start, referents = found.units, found.match.start, found.context.referents
    if not units[start].has_article or units.symbol(start - 1) in (",", "of", "with", "and"):
        raise Unlike
    firm = referents.organisation([]) or _quoted(units, start)
    named: set[object] = {unit.referent for unit in units[:start] if unit.text}
    named |= {end for each in found.context.earlier for end in (each.subject, each.value)}
    others = (it for it in named if isinstance(it, Referent) and it is not firm and it.may_be(ORG))
    # A filer calls itself "we" or "the Company", and so describes only others.
    if firm is None or firm is referents.principal or any(others) or referents.organisation([firm]):
        raise Dropped("it is not clear which organisation is meant")
    if any(unit.referent is firm for unit in units[start:]):
        raise Unlike
    return firm


def _quoted(units: Units, end: int) -> Referent | None:
    """The firm in an opening such as "Shares of Tarn rose", which has no name for its subject."""
    is_opening = units.at(0).word in ("shares", "stock") and units.symbol(1) in ("of", "in")
    named = units.at(2).referent
    return named if is_opening and end > 2 and named and named.may_be(ORG) else None


def _is_placed_elsewhere(found: AnchoredMatch, people: list[Referent], at: Referent | None) -> bool:
    """Whether someone was last said to be with an organisation other than the one `at` hand.

    After "Ida works for Wexo", "She is CFO" is not said of the firm whose document it is.
    """
    for each in reversed(found.context.earlier):
        ends = {each.subject, each.value}
        places = [it for it in ends if isinstance(it, Referent) and it.is_known_as(ORG)]
        is_current = not (each.stance.past_tense or each.stance.former or each.event == "end")
        if places and is_current and not ends.isdisjoint(people):
            return at not in places
    return False


def _recalled(found: AnchoredMatch, given: list[Referent | str]) -> list[Pair]:
    """The subject and value of the recent binding that a match refers back to.

    In "Ana joined Norvane in 2019. She left in 2021", "left" refers back to Ana and Norvane. Raises
    `Unlike` unless exactly one pair fits, or all describe the match's own subject: "Ana, a director
    of Tarn and of Tarn Bank, resigned".
    """
    said = [
        each
        for each in found.context.earlier
        if each.event not in ("end", "always")
        and not (each.stance.negated or each.packed.timeless)
        and all(it is each.subject or it is each.value for it in given)
    ]
    if given and said:
        said = _latest(said)
    said = [each for each in said if each.predicate == found.shape.predicate]
    meant = dict.fromkeys((each.subject, each.value) for each in (said if given else said[-1:]))
    is_apposed = all(each.words[0] > found.units[found.link.start].start for each in said)
    if not meant or (len(meant) > 1 and not is_apposed):
        raise Unlike
    return [(Filler(subject), Filler(value)) for subject, value in meant]


def _awaited(found: AnchoredMatch) -> list[Pair]:
    """The subject and value of the deal just told of, for "The merger was completed in May".

    Raises `Unlike` unless the last few sentences tell of exactly one.
    """
    deals = dict.fromkeys(
        (each.subject, each.value)
        for each in found.context.earlier
        if each.predicate == found.shape.predicate
        and each.event in ("start", "plan")
        and not each.stance.negated
        and (each.stance.hedged or each.event == "plan" or not each.dates)
    )
    if len(deals) != 1:
        raise Unlike
    return [(Filler(subject), Filler(value)) for subject, value in deals]


def _is_title(binding: Binding) -> bool:
    return binding.packed.value_kinds == {"title"}


def _latest(said: list[Binding]) -> list[Binding]:
    """The bindings of the last match, with any title that was given in or after its words."""
    others = [each for each in said if not _is_title(each)] or said
    last = others[-1].words
    first_said = next((each for each in reversed(others) if not each.is_recalled), others[-1])
    return [
        each
        for each in said
        if each.words == last or (_is_title(each) and each.words[1] > first_said.words[0])
    ]
