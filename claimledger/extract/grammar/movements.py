"""Claims that a figure in the accounts rose or fell: "a $2 million decrease in interest expense".

The subject is the measure. Many firms have "net sales", so its identifier says whose it is. Like
an attribute, `rose_by` and `fell_by` are undefined, so their values never conflict.
"""

from collections.abc import Iterator

from claimledger.english.lexicon import words
from claimledger.english.verbs import is_finite, is_participle
from claimledger.extract.grammar.agreements.wording import plain_units
from claimledger.extract.grammar.attributes import packed_for
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.layout.page import Page
from claimledger.extract.grammar.syntax.hedges import HEDGES, NEGATORS
from claimledger.extract.grammar.syntax.phrases import ADVERBS, CLOSED
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import DATE, DURATION, Referent, Unit, Units
from claimledger.extract.kinds import NAMED, ORG
from claimledger.extract.regexes import regex
from claimledger.model.reserved import ATTRIBUTE

_NOUNS = dict.fromkeys("increase rise growth jump".split(), "rose_by")
_NOUNS |= dict.fromkeys("decrease decline reduction drop fall".split(), "fell_by")
_VERBS = dict.fromkeys("increased rose grew risen grown climbed jumped".split(), "rose_by")
_VERBS |= dict.fromkeys("decreased declined fell fallen dropped".split(), "fell_by")
_AMOUNTS = frozenset(["<money>", "<percent>"])
_UNSURE = HEDGES | NEGATORS | words("supposing", "doubting") | {"hypothetical", "assumed", "?"}
_UNSURE -= {"due", "set", "reported", "said"}
_OPENERS = frozenset(["", ",", ";", "that", "while", "but", "as", "said", DATE])
_OWNERS = frozenset(["our", "its", "their", "'s"])
# After one of these the name of the measure goes on: "cash used for acquisitions".
_NARROWING = frozenset("for per on to used provided paid held recognized /".split())
# These start what is said about the change, though they are no verbs or prepositions.
_COMMENTS = frozenset("due primarily mainly largely partially partly resulting reflecting".split())
_PERCENT = regex(r"[\d.]+ percent")
_MOST_WORDS = 7


def movements(sentence: Sentence, units: Units, page: Page, source: str) -> Iterator[Binding]:
    """The changes that a sentence reports. `source` identifies a measure that has no owner."""
    if units.lacks(_AMOUNTS):
        return
    said = {text.lower() for text in sentence.texts}
    if said.isdisjoint(_NOUNS.keys() | _VERBS.keys()) or _is_unsure(units):
        return
    plain = plain_units(sentence, units, None)
    for index, unit in enumerate(plain):
        predicate = _NOUNS.get(unit.symbol) or _VERBS.get(unit.symbol)
        read = _around_noun if unit.symbol in _NOUNS else _around_verb
        measure, amounts = read(plain, index) if predicate else (range(0), [])
        if predicate and measure and predicate not in page.book.predicates:
            start, end = plain[measure.start].start, plain[measure.stop - 1].end
            if any(_is_firm(it, sentence) and it.start < end <= it.end for it in units):
                continue  # "Tarn Inc. fell 4%" is of its shares
            name = " ".join(sentence.between(start, end).split())
            subject = Referent(name, NAMED["work"], id=_owner(units, page) or source)
            for amount in (plain[at] for at in amounts):
                span = (min(start, amount.start), max(end, amount.end))
                rule = predicate, packed_for(amount.symbol[1:-1]), f"{ATTRIBUTE}movement"
                yield Binding(*rule, "always", subject, _spelt(amount, sentence), span)


def _spelt(amount: Unit, sentence: Sentence) -> str:
    written = sentence.between(amount.start, amount.end)
    return written if _PERCENT.fullmatch(written) else amount.text or ""


def _is_unsure(units: Units) -> bool:
    return any(unit.symbol in _UNSURE for unit in units)


def _is_firm(unit: Unit, sentence: Sentence) -> bool:
    """Whether a unit is likely a firm, and not a measure: "ADR", or "Sales" as it opens."""
    if unit.referent is None or unit.referent.is_known_as(ORG):
        return unit.referent is not None
    return unit.start > sentence.start and not (unit.text or "").isupper()


def _owner(units: Units, page: Page) -> str | None:
    """The one firm that the sentence names, or else the one whose document it is."""
    firms = {it for unit in units if (it := unit.referent) and it.is_known_as(ORG)}
    own = page.referents.last_resort()
    firm = own if own or not firms else firms.pop() if len(firms) == 1 else None
    return firm.name if firm and firms <= {firm} else None


def _around_noun(units: Units, noun: int) -> tuple[range, list[int]]:
    """The measure and amounts of "a 5% rise in X", "a rise of 5% in X" or "a rise in X of 5%"."""
    following = units.symbol(noun + 1)
    if units.symbol(noun - 1) in _AMOUNTS and following == "in":
        return _measure_from(units, noun + 2), [noun - 1]
    if following == "of" and (amounts := _amounts_from(units, noun + 2)):
        after = amounts[-1] + 1 + (units.symbol(amounts[-1] + 1) == ",")
        is_linked = units.symbol(after) in ("in", "of")
        return (_measure_from(units, after + 1) if is_linked else range(0)), amounts
    measure = _measure_from(units, noun + 2) if following == "in" else range(0)
    is_linked = units.symbol(measure.stop) == "of"
    return measure, _amounts_from(units, measure.stop + 1) if is_linked else []


def _around_verb(units: Units, verb: int) -> tuple[range, list[int]]:
    """The measure and amounts of "X rose by $2 million, or 5%"."""
    amounts = _amounts_from(units, verb + 1 + (units.symbol(verb + 1) == "by"))
    end = verb - (units.symbol(verb - 1) in ("has", "have", "had"))
    end = _before_period(units, end)
    start = end
    while start > end - _MOST_WORDS and _is_within(units, start - 1):
        start -= 1
    is_whole = units.symbol(start - 1) in _OPENERS | _OWNERS and _opens_name(units.symbol(start))
    return range(start, end) if is_whole and _is_word(units.symbol(end - 1)) else range(0), amounts


def _before_period(units: Units, end: int) -> int:
    """Where any period that ends at an index starts: "for the three months ended 31 March"."""
    if units.symbol(end - 1) != DATE:
        return end
    is_spelt = [units.symbol(end - step) for step in (4, 3, 2)] == ["for", DURATION, "ended"]
    return end - (4 if is_spelt else 1)


def _amounts_from(units: Units, index: int) -> list[int]:
    """The amount at an index, and the same change after "or". None if they are a rate or range."""
    if units.symbol(index) not in _AMOUNTS:
        return []
    other = index + 2 + (units.symbol(index + 1) == ",")
    is_repeated = units.symbol(other - 1) == "or" and units.symbol(other) in _AMOUNTS
    amounts = [index, other] if is_repeated else [index]
    is_range = units.symbol(amounts[-1] + 1) == "and" and units.symbol(amounts[-1] + 2) in _AMOUNTS
    return [] if is_range or units.symbol(index + 1) in ("per", "a") else amounts


def _measure_from(units: Units, start: int) -> range:
    start += units.symbol(start) in _OWNERS
    end = start
    while end - start <= _MOST_WORDS and _is_within(units, end):
        end += 1
    is_cut = units.symbol(end) in _NARROWING | {"'s"} or end - start > _MOST_WORDS
    return range(0) if is_cut or not _opens_name(units.symbol(start)) else range(start, end)


def _is_within(units: Units, index: int) -> bool:
    """Whether a unit may be part of a measure's name, as "of" is in "cost of sales"."""
    before, symbol, following = (units.symbol(index + step) for step in (-1, 0, 1))
    if symbol in ("of", "and"):
        is_joined = _is_word(following) or following == "other"
        return _is_word(before) and is_joined and not is_participle(before)
    if symbol == "other" or (before, symbol) == ("goods", "sold"):
        return True
    # "Deferred" in "deferred revenue" is no verb, but "driven" in "costs driven by" is.
    is_verb = (is_participle(symbol) or is_finite(symbol)) and not symbol.endswith("s")
    return _is_word(symbol) and (not is_verb or _is_word(following))


def _opens_name(symbol: str) -> bool:
    return _is_word(symbol) or symbol == "other"


def _is_word(symbol: str) -> bool:
    is_open = symbol not in CLOSED and symbol not in ADVERBS and symbol not in _COMMENTS
    is_other = symbol in _NOUNS or symbol in _VERBS or symbol in _OPENERS | _OWNERS
    return symbol[:1].isalpha() and is_open and not is_other and symbol not in words("no_measures")
