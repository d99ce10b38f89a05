"""Groups a sentence's tokens into units, so that each name, date or amount is one unit.

"The" becomes `has_article` on the next unit, and bracketed text the `aside` of the previous one.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from claimledger.english.lexicon import words
from claimledger.english.memo import by_word
from claimledger.english.verbs import is_finite
from claimledger.extract.grammar.dates import Calendar, When
from claimledger.extract.grammar.denominations import Denominations
from claimledger.extract.grammar.durations import clock_times, durations
from claimledger.extract.grammar.literals import literals
from claimledger.extract.grammar.names.capitals import recased
from claimledger.extract.grammar.names.name_kinds import kinds_of_noun
from claimledger.extract.grammar.names.proper_names import (
    demonym_length,
    is_honour,
    may_start_name,
    name_length,
    opens_with_figure,
    opens_with_heading,
    style_length,
)
from claimledger.extract.grammar.syntax.addresses import addresses
from claimledger.extract.grammar.syntax.brackets import set_aside
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import (
    ADDRESS,
    COMPOSITE,
    DATE,
    DURATION,
    NAME,
    NATIONALITY,
    TIME,
    UNSURE,
    Unit,
    Units,
)
from claimledger.extract.regexes import regex
from claimledger.model.names import LEGAL_FORMS

_PRONOUNS = {"i": "i", "me": "i", "he": "he", "him": "he", "she": "she", "her": "she", "it": "it"}
_PRONOUNS |= {"we": "we", "us": "we", "they": "they", "them": "they", "you": "you"}
_POSSESSIVES = {"my": "i", "his": "he", "her": "she", "its": "it"}
_POSSESSIVES |= {"our": "we", "your": "you", "their": "they"}
_RESPELT = {"n't": "not", "nt": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_RESPELT |= {"'d": "would", "wo": "will", "ca": "can", "'": "'s", "“": '"', "”": '"'}
_RESPELT |= {"(:": "(", "(;": "(", "):": ")", "&": "and"}
_RESPELT |= {"c.e.o.": "ceo", "c.f.o.": "cfo", "c.o.o.": "coo", "c.t.o.": "cto"}
_RESPELT |= {"—": "–", "--": "–", "-": "–"}
_AFTER_I = {"m": "am", "ve": "have"}
_PERFECTS = ("been", "lived", "worked", "moved", "joined", "left", "relocated", "just", "never")
_SPECIAL = frozenset([*_PRONOUNS, *_POSSESSIVES, *_AFTER_I, "the", "this", "'s", "account"])
_CLOSED = words("prepositions", "joiners", "subordinators", "determiners", "relatives")
_LOWER_CASE_WORD = regex(r"(?<![\w@./-])[a-z]{3,}(?![\w@/-]|\.\w)")
_WORD_WITH_A_CAPITAL = regex(r"\b[A-Z][a-z][A-Za-z]+")
_LETTERS = regex(r"[^\W_]+")
# `Tarn Inc. ("Parent")` makes a name of what is otherwise a noun.
_DEFINED_ROLE = regex(r'["“](Parent|Subsidiary)["”]')
_ACCOUNT = regex(r"account (?:(?:no\.?|number|#) ?)?[A-Z]{0,4}-?\d[\dA-Z-]{2,30}\b", re.I)
# "30 days prior to the sale" is a length, and "21st Century Rope" a name.
_AFTER_NO_DATE = regex(
    r"(?i:(?<=prior)\s+(?:to|thereto|written|notice|notification)\b"
    r"|(?:(?<=earlier)|(?<=later))\s+than\b)|(?<=[a-z] Century) [A-Z]"
)
_AFTER_A_HYPHEN = regex(r"(?<=\w-)\s+")
_DEATH = regex(r"\b(his|her) (?:\w+ )?(death) (?=(?:in|on) )")
_PLACES = words("countries", "cities") - words("common_words")
_UNUSUAL = _SPECIAL | _PLACES | {"any"}
_NAMED_IN_LOWER = _PLACES | {"account"}
_NO_NAMES = _SPECIAL - {"account"} | {"C.E.O.", "C.F.O.", "C.O.O.", "C.T.O."}
_STOPS = frozenset(",.;:()")
_DROPPED_TITLES = frozenset("sir dame dr doctor prof professor rev reverend".split())
_DEFINED_TERMS = frozenset("Company Corporation Registrant Issuer Bank".split())
_AFTER_A_TERM = frozenset("of effective commencing beginning starting pursuant prior today".split())
_OPENING = ("", '"', "(", "[", ":", ";")


class Chunker:
    """Makes the units of each sentence of one source.

    `known` has names to take whole, and `plain` has phrases that are no name.
    """

    def __init__(
        self, text: str, calendar: Calendar, known: Iterable[str], plain: frozenset[str]
    ) -> None:
        self._calendar, self._undated = calendar, calendar.undated()
        self._lowered = frozenset(_LOWER_CASE_WORD.findall(text))
        self._text = text
        self._plain = plain
        self._denominations = Denominations(text)
        self._learnt: list[re.Pattern[str]] = []
        self._known: dict[str, list[str]] = {}
        for name in sorted(known, key=len, reverse=True):
            self._known.setdefault(name.split()[0], []).append(name)

    @cached_property
    def _defined(self) -> frozenset[str]:
        return frozenset(_DEFINED_ROLE.findall(self._text))

    @cached_property
    def _proper(self) -> frozenset[str]:
        titled = frozenset(map(str.lower, _WORD_WITH_A_CAPITAL.findall(self._text)))
        return titled - self._lowered - words("common_words", "parties", "paper_words")

    def learn(self, name: str) -> None:
        """From now on, take this name whole, in any case and with or without commas and stops."""
        if parts := _LETTERS.findall(name):
            spelling = r"[\W_]{0,3}".join(map(re.escape, parts))
            self._learnt.append(re.compile(rf"(?<![\w.-]){spelling}(?!\w)", re.IGNORECASE))

    def units(self, sentence: Sentence) -> Units:
        """The units of a sentence, with what is in brackets set aside."""
        return set_aside(self.flat_units(sentence))

    def flat_units(self, sentence: Sentence) -> list[Unit]:
        """The units of a sentence, with brackets left in their place."""
        flat: list[Unit] = []
        fixed = self._fixed(sentence)
        texts = recased(sentence.texts, lambda: self._proper)
        sentence = sentence if texts is sentence.texts else sentence._replace(texts=texts)
        starts, ends = sentence.starts, sentence.ends
        index, has_article = int(opens_with_heading(texts)), False
        plain = list(map(_plain_word, texts))
        while index < len(texts):
            is_fixed = fixed and ends[index] > fixed[-1].start
            if not is_fixed and (word := plain[index]):
                flat.append(unit := Unit(word, word, starts[index], ends[index]))
                unit.has_article, has_article = has_article, False
                index += 1
                continue
            text = texts[index]
            word, count = text.lower(), len(flat)
            if is_fixed:
                flat.append(fixed.pop())
                while index < len(texts) and starts[index] < flat[-1].end:
                    index += 1
            elif text == "the" and not _may_be_anaphor(texts, index):
                index += 1
            elif word == "any" and _is_anymore(texts[index + 1 : index + 3]):
                flat.append(Unit("anymore", "anymore", starts[index], ends[index + 1]))
                index += 2
            elif text == "any":
                flat.append(Unit(word, word, starts[index], ends[index]))
                index += 1
            else:
                stop = bisect_right(ends, fixed[-1].start, index) if fixed else len(texts)
                index += self._add(flat, sentence, index, stop)
            if has_article and len(flat) > count:
                flat[count].has_article = True
            is_quoted = has_article and len(flat) > count and flat[-1].symbol == '"'
            has_article = is_quoted or (word == "the" and len(flat) == count)
        return flat

    def _fixed(self, sentence: Sentence) -> list[Unit]:
        """The units for a sentence's learnt names, addresses, literals, dates and times.

        Where two overlap, the one that is earlier in that list wins. They come last first.
        """
        text, offset = sentence.text, sentence.start
        found = list(self._learnt_names(sentence)) if self._learnt else []
        for start, end, town in addresses(text):
            found.append(Unit(ADDRESS, "", offset + start, offset + end, text[start:end], town))
        for start, end, kind, written in literals(text, with_rough=True):
            value: str | None = written
            if kind.endswith("money"):
                value = self._denominations.value(text, start, end, written, offset)
            elif kind == "quantity" and self._denominations.is_scaled(text, end, written, offset):
                value = None
            symbol = f"<{kind}>" if value else UNSURE
            found.append(Unit(symbol, "", offset + start, offset + end, value))
        # The "yesterday" of a quoted reply is not that of the source.
        calendar = self._undated if sentence.is_reply else self._calendar
        for when in calendar.dates(text):
            if not _AFTER_NO_DATE.match(text, when.end):
                found.append(Unit(DATE, "", offset + when.start, offset + when.end, when=when))
                found[-1].aside = _death_in(text, offset, when)
        for symbol, find in ((DURATION, durations), (TIME, clock_times)):
            for start, end, written in find(text):
                found.append(Unit(symbol, "", offset + start, offset + end, written))
        if len(found) < 2:
            return found
        kept: list[Unit] = []
        for unit in found:
            if all(unit.end <= other.start or other.end <= unit.start for other in kept):
                kept.append(unit)
        return sorted(kept, key=lambda unit: -unit.start)

    def _learnt_names(self, sentence: Sentence) -> Iterator[Unit]:
        """A unit for each learnt name in a sentence that its capitals alone would cut short."""
        texts, offset = sentence.texts, sentence.start
        for found in chain.from_iterable(it.finditer(sentence.text) for it in self._learnt):
            first = bisect_left(sentence.starts, offset + found.start())
            last = bisect_left(sentence.ends, offset + found.end())
            if found[0].islower() or sentence.starts[first : first + 1] != [offset + found.start()]:
                continue
            is_whole = may_start_name(texts[first]) and (
                name_length(texts, first, False, self._lowered) > last - first
            )
            if not is_whole and sentence.ends[last] <= offset + found.end() + 1:
                start, end = sentence.starts[first], sentence.ends[last]
                name = _tidy(sentence.between(start, end), ends_sentence=last == len(texts) - 1)
                yield Unit(NAME, name.lower(), start, end, name)

    def _add(self, flat: list[Unit], sentence: Sentence, index: int, stop: int) -> int:
        """Append to `flat` any units that start at token `index`. Returns the tokens consumed."""
        text, before = sentence.texts[index], flat[-1].symbol if flat else ""
        may_be_named = _may_be_named(text) or text in self._known
        if may_be_named and (length := self._add_name(flat, sentence, index, stop)):
            return length
        word, start, end = text.lower(), sentence.starts[index], sentence.ends[index]
        following = list(map(str.lower, sentence.texts[index + 1 : index + 3]))
        is_determiner = word in ("the", "this") and index + 1 < stop
        if is_determiner and _opens_anaphor(sentence.texts, index, following, before):
            flat.append(
                Unit(NAME, following[0], start, sentence.ends[index + 1], None, following[0])
            )
            return 2
        if word in words("parties") and before in _OPENING and _is_anaphor([word, *following]):
            flat.append(Unit(NAME, word, start, end, None, word))
        elif word in _POSSESSIVES and not (word == "her" and _is_object(following)):
            flat += [_pronoun(sentence, index, _POSSESSIVES), Unit("'s", "'s", end, end)]
        elif word in _PRONOUNS:
            flat.append(_pronoun(sentence, index, _PRONOUNS))
        elif word != "the":
            word = _respelt(word, flat[-1].anaphor if flat else None, following)
            flat.append(Unit(word, word, start, end))
        return 1

    def _add_name(self, flat: list[Unit], sentence: Sentence, index: int, stop: int) -> int:
        """`_add` for a name, or for the letters or style that go with one. 0 if there is none."""
        texts = sentence.texts
        if is_honour(texts[index]) and _drops_comma(flat):
            return 1
        if (length := style_length(texts, index)) or texts[index] in _NO_NAMES:
            return length
        symbol, length = self._name_at(
            sentence, texts[:stop], index, flat[-1].symbol if flat else ""
        )
        if length:
            start, end = sentence.starts[index], sentence.ends[index + length - 1]
            if texts[index].startswith("ex-"):  # "ex-Norvane engineers"
                flat.append(Unit("ex", "ex", start, start + len("ex")))
                start += len("ex-")
            name = _tidy(sentence.between(start, end), ends_sentence=end == sentence.ends[-1])
            flat.append(Unit(symbol, name.lower(), start, end, name))
        return length

    def _name_at(
        self, sentence: Sentence, texts: list[str], index: int, before: str
    ) -> tuple[str, int]:
        """The symbol of the name or nationality at `index`, and its length in tokens, or 0."""
        text, start = texts[index], sentence.starts[index]
        for name in self._known.get(text, ()):
            if sentence.text.startswith(name, start - sentence.start):
                last = start + len(name)
                if last in sentence.ends[index : len(texts)]:
                    length = sentence.ends.index(last) + 1 - index
                    if name_length(texts, index, False, self._lowered) <= length:
                        return NAME, length
        if text.lower() == "account" and (
            code := _ACCOUNT.match(sentence.text, start - sentence.start)
        ):
            return NAME, sum(
                start < end <= sentence.start + code.end() for end in sentence.ends[: len(texts)]
            )
        if text[0].isdigit() and index + 1 < len(texts) and opens_with_figure(texts, index):
            return NAME, (
                length := name_length(texts, index + 1, False, self._lowered)
            ) and length + 1
        if not may_start_name(text):
            # Someone who uses no capitals at all still means the town.
            is_town = text in _PLACES and before in ("in", "to", "from") and sentence.text.islower()
            return NAME, int(is_town)
        length = name_length(texts, index, before in _OPENING, self._lowered)
        length = _before_gap(sentence, index, length)
        if nationality := demonym_length(texts, index, length):
            # A French teacher need not be French.
            following = " ".join(texts[index + nationality : index + nationality + 1])
            is_language = following in words("language_roles") or (text, following) == (
                "American",
                "football",
            )
            return NATIONALITY, 0 if is_language else nationality
        is_plain = " ".join(texts[index : index + length]).lower() in self._plain
        return NAME, 0 if is_plain and not (length == 1 and text in self._defined) else length


@by_word
def _plain_word(text: str) -> str:
    """The word of a token that is a unit by itself wherever it stands, or else ""."""
    is_plain = text in _STOPS or (text == text.lower() and text.isalpha() and text not in _UNUSUAL)
    return _RESPELT.get(text, text) if is_plain else ""


@by_word
def _may_be_named(text: str) -> bool:
    """Whether `_add_name` can take a token that opens no known name."""
    return text != text.lower() or text[0].isupper() or text[0].isdigit() or text in _NAMED_IN_LOWER


def in_words(sentence: Sentence, units: Units) -> Units:
    """A copy of `units` with each duration, clock time and rough amount split into its words."""
    flat: list[Unit] = []
    for unit in units:
        if unit.symbol not in COMPOSITE:
            flat.append(replace(unit))
            continue
        first = bisect_right(sentence.ends, unit.start)
        for index in range(first, bisect_left(sentence.starts, unit.end)):
            word = sentence.texts[index].lower()
            word = _RESPELT.get(word, word)
            flat.append(Unit(word, word, sentence.starts[index], sentence.ends[index]))
            flat[-1].has_article = unit.has_article and index == first
        flat[-1].aside = unit.aside
    return set_aside(flat)


def _death_in(text: str, offset: int, when: When) -> list[Unit] | None:
    """The units of "her death in 2007", if they are inside a date: "until her death in 2007"."""
    found = _DEATH.search(text, when.start, when.end)
    if found is None:
        return None
    (start, end), (noun, noun_end) = ([offset + at for at in found.span(n)] for n in (1, 2))
    day = when._replace(role="at", time=when.until or when.time, until=None)
    return [
        Unit(NAME, found[1], start, end, None, _POSSESSIVES[found[1]]),
        Unit("'s", "'s", end, end),
        Unit("death", "death", noun, noun_end),
        Unit(DATE, "", noun_end + 1, offset + when.end, when=day),
    ]


def _before_gap(sentence: Sentence, index: int, length: int) -> int:
    """How many of the `length` tokens from `index` come before a gap between columns."""
    if length < 2 or not sentence.columns:
        return length
    gaps = (
        at for at in range(index + 1, index + length) if sentence.starts[at] in sentence.columns
    )
    return next(gaps, index + length) - index


def _drops_comma(flat: list[Unit]) -> bool:
    """Whether `flat` ends with a name, or a name and a comma, as before "OBE" in "Ana Roe, OBE".

    If so, the comma is removed from `flat`.
    """
    has_comma = len(flat) > 1 and flat[-1].symbol == ","
    follows_name = bool(flat) and flat[-1 - has_comma].symbol == NAME
    if follows_name and has_comma:
        flat.pop()
    return follows_name


def _respelt(word: str, pronoun: str | None, following: list[str]) -> str:
    if word == "'s" and pronoun in ("he", "she", "it"):
        return "has" if following and following[0] in _PERFECTS else "is"
    if word in _AFTER_I and pronoun == "i":
        return _AFTER_I[word]
    if unicodedata.category(word[0]) == "So":  # an emoji parts clauses as punctuation does
        return ";"
    return _RESPELT.get(word, word)


def _pronoun(sentence: Sentence, index: int, table: Mapping[str, str]) -> Unit:
    word, start = sentence.texts[index].lower(), sentence.starts[index]
    is_someone_else = table[word] in ("i", "we") and sentence.is_quoted(start)
    anaphor = "you" if is_someone_else else table[word]
    return Unit(NAME, word, start, sentence.ends[index], None, anaphor)


def _may_be_anaphor(texts: list[str], article: int) -> bool:
    return article + 1 < len(texts) and _stands_for_a_name(texts[article + 1].lower())


@by_word
def _stands_for_a_name(noun: str) -> bool:
    kinds = kinds_of_noun(noun)
    is_thing = kinds is not None and "person" not in kinds and noun[-1] != "s"
    return is_thing or noun in words("parties") or noun in ("couple", "business")


def _opens_anaphor(texts: list[str], index: int, following: list[str], before: str) -> bool:
    # In "the customer, Ana Roe, rang", the noun only introduces the name.
    ahead = texts[index + 2 : index + 4]
    if before in _OPENING and len(ahead) == 2 and ahead[0] == "," and may_start_name(ahead[1]):
        return False
    return _is_anaphor(following) or _is_defined_term(texts, index + 1)


def _is_anaphor(following: list[str]) -> bool:
    """Whether "the" starts a phrase like "the company", and not "the company car"."""
    noun, after, *_ = [*following, ".", "."]
    if not _stands_for_a_name(noun):
        return False
    is_verb = is_finite(after) or after.endswith("s") or after in words("adverbs", "sequence")
    return after != "of" and (is_verb or _ends_phrase([after])) and after != ":"


def _is_defined_term(texts: list[str], noun: int) -> bool:
    """Whether this is the "Company" of "told the Company of it", and not of "the Bank of Tain"."""
    term, after, later, *_ = [*texts[noun : noun + 3], "", "", ""]
    is_going_on = after in ("of", "for") and not later.islower()
    return term in _DEFINED_TERMS and after in _AFTER_A_TERM and not is_going_on


def _ends_phrase(following: list[str]) -> bool:
    return not following or not following[0][0].isalpha() or following[0] in _CLOSED


def _is_anymore(following: list[str]) -> bool:
    """Whether "any" starts "any more" or "any longer" as an adverb, unlike "any more tea"."""
    is_adverb = following[:1] in (["more"], ["longer"]) and following[1:] not in (["than"], ["of"])
    return is_adverb and _ends_phrase(following[1:])


def _is_object(following: list[str]) -> bool:
    """Whether "her" is an object, as in "paid her 30" but not "sold her 30% stake"."""
    return _ends_phrase(following) and following[1:] != ["%"]


def _tidy(written: str, *, ends_sentence: bool) -> str:
    parts = (_AFTER_A_HYPHEN.sub("", written) if "-" in written else written).split()
    # Mr and Mrs tell two people apart, and stay. Other titles do not.
    while (
        len(parts) > 2
        and parts[0].rstrip(".").lower() in _DROPPED_TITLES
        and parts[-1].rstrip(".").lower() not in LEGAL_FORMS
    ):
        del parts[0]
    if ends_sentence and re.fullmatch(r"[^.]{2,}\.", parts[-1]):
        parts[-1] = parts[-1][:-1]
    return " ".join(parts)
