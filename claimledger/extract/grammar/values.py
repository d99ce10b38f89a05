"""Checks what fills a slot, and turns it into a claim's subject or value."""

from collections.abc import Sequence
from functools import cache

from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import (
    ADDRESS,
    NAME,
    NATIONALITY,
    Dropped,
    Referent,
    Unit,
)
from claimledger.extract.kinds import ORG, Kinds, passes_for
from claimledger.extract.rules.pack import PackedPredicate


def check_referent(unit: Unit, kinds: Kinds, must_be_known: bool) -> Referent:
    """What a unit refers to. Raises `Dropped` if that is unclear, or is of none of the `kinds`."""
    referent = unit.referent
    if referent is None:
        raise Dropped(f'it is not clear whom or what "{unit.text or unit.word}" means')
    if not referent.may_be(kinds):
        raise Dropped(f"{referent.name} is no {_in_words(kinds)}")
    if must_be_known and not passes_for(referent.kinds, kinds):
        wanted = _in_words(kinds)
        article = "an" if wanted[0] in "aeiou" else "a"
        raise Dropped(f"nothing shows that {referent.name} is {article} {wanted}")
    return referent


@cache
def _in_words(kinds: Kinds) -> str:
    is_any = len(kinds & ORG) > 2
    return " or ".join(sorted(kinds - ORG | {"organisation"} if is_any else kinds))


def written_value(sentence: Sentence, units: Sequence[Unit], packed: PackedPredicate | None) -> str:
    """The text for a value such as a date, amount or job title. Raises `Dropped` if too vague."""
    last = units[-1]
    if last.when:
        if (
            last.when.time is None
            or last.when.role not in ("at", "from", "as_of")
            or last.when.coming
        ):
            raise Dropped("its date is too vague")
        return last.when.time.text
    written = " ".join(sentence.between(units[0].start, last.end).split())
    if packed and packed.values:
        return next(
            value
            for value, spelt in packed.values.items()
            if " ".join(u.word for u in units) in spelt
        )
    if packed and packed.value_kinds == {"office"} and len(units) == 1 and written.islower():
        raise Dropped("it does not say of what or where the office is")
    if last.symbol == NATIONALITY and len(units) == 1:
        return (last.text or "").rpartition("-")[2]
    if last.symbol == NAME and len(units) == 1 and last.referent:
        return last.referent.name
    if last.within:
        written = written[: written.rindex(last.text or "") + len(last.text or "")]
    return last.text if len(units) == 1 and last.text and last.symbol != ADDRESS else written
