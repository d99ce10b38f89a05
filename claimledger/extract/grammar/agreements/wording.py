"""A sentence as plain words, for the patterns of an agreement's terms.

Contracts put capitals on every defined term and on whole clauses, so capitals show no names there.
Only typed values and jurisdictions are units of more than one word.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from claimledger.extract.grammar.amounts import amounts
from claimledger.extract.grammar.jurisdictions import jurisdiction_in
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import NAME, NATIONALITY, Referent, Unit, Units
from claimledger.extract.kinds import PLACE

# A ceiling is an exact term of a contract, though in prose such an amount is only a bound.
_CEILING = re.compile(r"\b(?:exceed(?:s|ing)?|up to|(?:excess|maximum) of|than)\b", re.IGNORECASE)
_QUOTES = frozenset('"“”')
_LEFT_OUT = _QUOTES | {"the", "'", "-"}
_NO_PLACES = frozenset(["the", "us", "state", "commonwealth", "province"])
_LONGEST_PLACE = 7


def plain_units(sentence: Sentence, units: Units) -> Units:
    """The sentence's words in lower case, and the typed values among its `units`.

    Brackets are left out with their contents, unless they define a term.
    """
    typed = {unit.start: unit for unit in _typed(units)}
    if _CEILING.search(sentence.text):
        for each in amounts(_CEILING.sub(lambda found: " " * len(found[0]), sentence.text)):
            start, end = sentence.start + each.start, sentence.start + each.end
            typed.setdefault(start, Unit(f"<{each.kind}>", "", start, end, each.text))
    plain, opened, index = Units(), list[tuple[int, int]](), 0
    while index < len(sentence.texts):
        word, start = sentence.texts[index].lower(), sentence.starts[index]
        unit = typed.get(start) or _place(sentence, index)
        unit = unit or Unit(word, word, start, sentence.ends[index])
        if word == "(":
            opened.append((len(plain), index))
        if word not in _LEFT_OUT or unit.symbol != word:
            plain.append(replace(unit, lead=len(plain)))
        if word == ")" and opened:
            at, first = opened.pop()
            if _QUOTES.isdisjoint(sentence.texts[first:index]):
                del plain[at:]
        while index < len(sentence.texts) and sentence.starts[index] < unit.end:
            index += 1
    return plain


def _typed(units: list[Unit]) -> Iterator[Unit]:
    for unit in units:
        if unit.symbol.endswith(">") and unit.symbol not in (NAME, NATIONALITY, ">"):
            yield unit
        yield from _typed(unit.aside or [])


def _place(sentence: Sentence, index: int) -> Unit | None:
    """The longest name of a jurisdiction that starts at a token."""
    texts, start = sentence.texts, sentence.starts[index]
    if not texts[index][0].isupper() or texts[index].lower() in _NO_PLACES:
        return None
    for end in range(min(len(texts), index + _LONGEST_PLACE), index, -1):
        is_plain = not any(it in ",()/-" for it in texts[index:end]) and texts[end - 1] != "."
        if is_plain and (name := jurisdiction_in(sentence.between(start, sentence.ends[end - 1]))):
            place = Referent(name, PLACE)
            return Unit(NAME, name.lower(), start, sentence.ends[end - 1], name, referent=place)
    return None
