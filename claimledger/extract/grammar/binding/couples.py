"""Whom "they" and "their" mean, when the text has just named a married couple."""

from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.binding.anchors import Context
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun
from claimledger.extract.grammar.syntax.phrases import is_plural
from claimledger.extract.grammar.syntax.units import Referent, Unit
from claimledger.extract.kinds import PERSON

# How many characters may follow the couple's names, if the pronoun is in the next sentence.
_REACH = 30


def couple(unit: Unit, context: Context) -> list[Referent]:
    """The two whom a pronoun means: "Ana and her husband Lev live with their son Tom".

    It is empty for any other unit, and if other people are named between the couple and it.
    """
    if unit.anaphor not in ("they", "couple") or unit.referent is not None:
        return []
    said = [each for each in context.earlier if each.words[1] <= unit.start]
    wed = [each for each in said if each.predicate == "spouse"]
    if not wed or wed[-1].stance.negated or wed[-1].stance.hedged:
        return []
    last = wed[-1]
    if not isinstance(last.value, Referent) or context.sentence.start - last.words[1] > _REACH:
        return []
    pair = [last.subject, last.value]
    between = (each for each in context.clauses.units if last.words[1] <= each.start < unit.start)
    has_kin = any(each.words[0] >= last.words[1] and _is_kinship(each) for each in said)
    return [] if has_kin or any(_is_another(each, pair) for each in between) else pair


def _is_kinship(binding: Binding) -> bool:
    return binding.packed.subject_kinds == PERSON == binding.packed.value_kinds


def _is_another(unit: Unit, pair: list[Referent]) -> bool:
    if unit.referent:
        return unit.referent.kinds == PERSON and unit.referent not in pair
    return is_plural(unit.symbol) and kinds_of_noun(unit.symbol) in (PERSON, None)
