"""Checks what fills a slot, and turns it into a claim's subject or value."""

from collections.abc import Sequence
from functools import cache

from claimledger.english.lexicon import words
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.trade.goods import listed_goods
from claimledger.extract.grammar.syntax.trade.listings import exchange_name, is_exchange, is_symbol
from claimledger.extract.grammar.syntax.trade.products import listed_products
from claimledger.extract.grammar.syntax.units import (
    ADDRESS,
    NAME,
    NATIONALITY,
    Dropped,
    Referent,
    Unit,
    Units,
    Unlike,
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
    *subject, noun = referent.name.lower().split()
    if noun == "committee" and words("committees").issuperset(subject):
        raise Dropped(f"it does not say whose {referent.name} is meant")
    if must_be_known and not passes_for(referent.kinds, kinds):
        wanted = _in_words(kinds)
        article = "an" if wanted[0] in "aeiou" else "a"
        raise Dropped(f"nothing shows that {referent.name} is {article} {wanted}")
    return referent


@cache
def _in_words(kinds: Kinds) -> str:
    is_any = len(kinds & ORG) > 2
    return " or ".join(sorted(kinds - ORG | {"organisation"} if is_any else kinds))


def written_values(
    sentence: Sentence, units: Units, start: int, end: int, kinds: Kinds, packed: PackedPredicate
) -> list[str]:
    """The texts for a slot of these `kinds` that runs from `start` to `end`. A list gives several.

    Raises `Dropped` or `Unlike` if it gives none.
    """
    first = units[start]
    if not kinds.isdisjoint(["exchange", "symbol"]) and is_exchange(units[0]):
        raise Unlike  # in "the London Stock Exchange (LSE: TRN)", the listing is not the exchange's
    if "goods" in kinds:
        return [
            _as_written(sentence, units[it.start : it.stop]) for it in listed_goods(units, start)
        ]
    if "products" in kinds:
        if names := listed_products(sentence, units, start):
            return names
        raise Unlike
    if "exchange" in kinds and first.text:
        return [exchange_name(first.text)]
    if "spelling" in kinds and first.text:
        return [first.text]
    return [written_value(sentence, units[start:end], packed)]


def _as_written(sentence: Sentence, units: Sequence[Unit]) -> str:
    return " ".join(sentence.between(units[0].start, units[-1].end).split())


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
    written = _as_written(sentence, units)
    if packed and packed.value_kinds == {"symbol"}:
        if not is_symbol(written := written.removesuffix(".")):
            raise Dropped(f"{written} is no ticker symbol")
        return written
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
