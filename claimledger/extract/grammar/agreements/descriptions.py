"""Reads what one sentence says of each agreement that it mentions: its date and its parties."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.agreements.mentions import Mention, mentions
from claimledger.extract.grammar.agreements.parties import Party, distinct, parties_in
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.syntax.hedges import HEDGES, NEGATORS
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import DATE, Unit, Units

LISTING = frozenset(["between", "among", "amongst"])
_DATING = frozenset(["dated", "made", "entered", "executed", "date", "effective"])
_SIGNING = frozenset(["entered", "signed", "executed"])
_ENDING = frozenset(["terminated", "repaid", "prepaid", "replaced", "refinanced", "replaces"])
_AGREEING = (("agree", "as", "follows"), ("promises", "to", "pay"))
_UNSURE = HEDGES | NEGATORS | words("supposing")
# How many units away from a mention a verb, a hedge or "with" may be.
_REACH = 10


class Description(NamedTuple):
    """A mention, with the agreement's date and parties, and the `terms` that are defined for it.

    It `is_listed` if "between" or "among" follows, even with no name yet. It `is_over` if the
    sentence reports its end, which was on the day `ended` if that is known. It `is_heading` if the
    sentence is only its title, and `is_opening` if the sentence starts with that.
    """

    mention: Mention
    terms: list[str]
    dated: When | None
    parties: list[Party]
    is_listed: bool
    is_opening: bool
    is_heading: bool
    is_over: bool = False
    ended: When | None = None

    @property
    def has_details(self) -> bool:
        return bool(self.dated or self.parties)


def descriptions(sentence: Sentence, units: Units) -> Iterator[Description]:
    found = list(mentions(sentence))
    for index, mention in enumerate(found):
        if mention.is_term or _is_bracketed(mention, sentence):
            continue
        later = (it for it in found[index + 1 :] if not (it.is_term or _is_bracketed(it, sentence)))
        end = next((it.start for it in later), sentence.ends[-1])
        terms = [it.title.lower() for it in found[index + 1 :] if it.is_term and it.start < end]
        before = [unit for unit in units if unit.end <= mention.start]
        after = [unit for unit in units if mention.end <= unit.start < end]
        listing = next((at for at, unit in enumerate(after) if unit.word in LISTING), None)
        is_opening = not mention.determiner and len(before) < 3
        parties = [] if listing is None else parties_in(after[listing:])
        if listing is None and (mention.determiner == "this" or is_opening):
            parties = _makers(before, after)
        description = Description(
            mention,
            terms,
            date_in(after),
            parties,
            is_listed=listing is not None or bool(parties),
            is_opening=is_opening,
            is_heading=is_opening and not any(it.symbol[0].isalnum() or it.when for it in after),
        )
        is_own = mention.determiner == "this" or is_opening
        yield description if is_own else _reported(description, before, after)


def agreeing(units: Units) -> list[Party]:
    """The parties in a preamble that names no agreement: "Tarn and Wexo agree as follows"."""
    symbols = [unit.symbol for unit in units]
    verb = next((at for at in range(len(units)) if tuple(symbols[at : at + 3]) in _AGREEING), 0)
    parties = _subjects(units[:verb])
    if verb and symbols[verb] == "promises":
        payee = verb + 4 + 2 * (symbols[verb + 4 : verb + 6] == ["order", "of"])
        makers = [it._replace(roles={"borrower"}) for it in parties[:1]]
        parties = makers + [it._replace(roles={"lender"}) for it in parties_in(units[payee:])[:1]]
    return parties if len(parties) > 1 else []


def _makers(before: list[Unit], after: list[Unit]) -> list[Party]:
    """The parties of "this Lease is made by A and B", or of "A and B enter into this Lease"."""
    parties = []
    if [unit.symbol for unit in before[-3:]][:2] == ["enter", "into"]:
        parties = _subjects(before[:-3])
    elif (by := next((at for at, it in enumerate(after) if it.symbol == "by"), None)) is not None:
        is_made = not _DATING.isdisjoint(unit.word for unit in after[:by])
        parties = parties_in(after[by:]) if is_made else []
    return parties if len(parties) > 1 else []


def date_in(after: list[Unit]) -> When | None:
    """The date of "dated as of 1 May 2024", among the units that follow a title."""
    for index, unit in enumerate(after):
        if unit.when and unit.when.time and not unit.when.coming:
            is_first = all(each.symbol in (",", "is") for each in after[:index])
            cues = {each.word for each in after[max(0, index - _REACH) : index]}
            cues.update(unit.when.preposition.split())
            return unit.when if is_first or not _DATING.isdisjoint(cues) else None
    return None


def _reported(description: Description, before: list[Unit], after: list[Unit]) -> Description:
    """A description with what its verb adds: "On 2 May, Tarn entered into it with Wexo"."""
    before, after = _clauses(before, 2)[-1], _clauses(after, 1)[0]
    said = [unit.symbol for unit in before]
    near = said[-_REACH:]
    if not _UNSURE.isdisjoint(near) or (after and after[-1].symbol == "?"):
        return description._replace(parties=[])
    opening = next((unit.when for unit in before if unit.when), None)
    is_signed = not _SIGNING.isdisjoint(near)
    is_over = not is_signed and not _ENDING.isdisjoint([*said, *(it.symbol for it in after)])
    signed = opening or next((it.when for it in after if it.when and it.when.role == "at"), None)
    parties = description.parties
    verbs = [at for at, word in enumerate(said) if word in _SIGNING | _ENDING]
    if len(parties) < 2 and verbs and len(said) - verbs[-1] <= _REACH:
        joint = next((at for at, it in enumerate(after[:_REACH]) if it.symbol == "with"), None)
        others = parties if joint is None else parties_in(after[joint + 1 :])
        parties = distinct([*_subjects(before[: verbs[-1]]), *others])
    return description._replace(
        parties=parties if len(parties) > 1 else [],
        dated=description.dated or (signed if is_signed else None),
        is_over=is_over,
        ended=opening if is_over else None,
    )


def _clauses(units: list[Unit], first: int) -> list[list[Unit]]:
    """The units, cut before each "and Lev entered", from the `first` verb of signing on."""
    verbs = [at for at, unit in enumerate(units) if unit.symbol in _SIGNING][first - 1 :]
    subjects = [at - 1 for at in verbs if at > 1 and units[at - 1].referent]
    cuts = [at for at in subjects if units[at - 1].symbol == "and"]
    return [units[start:end] for start, end in pairwise([0, *cuts, len(units)])]


def _subjects(before: list[Unit]) -> list[Party]:
    """The parties that are the subject of a verb, from the units before it."""
    for index, unit in enumerate(before):
        is_opening = not index or before[index - 1].symbol in (",", "that", DATE)
        if unit.referent and is_opening and (parties := parties_in(before[index:])):
            return parties
    return []


def _is_bracketed(mention: Mention, sentence: Sentence) -> bool:
    before = sentence.between(sentence.start, mention.start)
    return before.count("(") > before.count(")")
