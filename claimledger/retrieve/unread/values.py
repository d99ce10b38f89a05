"""Marks values in a sentence: VALUE for one that is held, and OTHER for another of its type.

For an address, TOWN is its own town and PLACE any other. For a firm, NAME may be another's name.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC
from functools import cache, cached_property
from itertools import pairwise

from claimledger.english import lexicon, topics
from claimledger.english.typed import plain
from claimledger.errors import InputError
from claimledger.ledger.textindex.terms import unaccented
from claimledger.model.names import LEGAL_FORMS
from claimledger.model.time import MONTHS
from claimledger.model.values import read_value
from claimledger.results import ValueType
from claimledger.retrieve.unread.sentences import Sentence

_MONTH = "|".join(MONTHS)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_FIGURE = r"\d[\d.,]*(?:k|m|bn)?(?: (?:thousand|million|billion|grand))?"
_MONEY = "quid|pounds|dollars|euros|gbp|usd|eur"
_COUNT = r"(?:\d[\d.]*|an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|thirty|sixty)"
_FORMS = {
    "email": r"\S+@\S+\.[a-z]+|\S+ at \S+ dot \S+",
    "phone": r"\+?(?=(?:\d[ .]?){9})\d[\d.]*(?: \d[\d.]*){0,5}",
    "iban": r"[a-z]{2}\d\d(?:[a-z\d]{11,30}|(?: [a-z\d]{4})(?: (?=[a-z]*\d)[a-z\d]{1,4}){2,7})",
    "address": (
        r"(?:flat|apt|apartment|unit|suite) \d+[a-z]?|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|po box \d+"
        r"|\d{1,5}[a-z]? (?:(?!(?:{stop}) )[a-z\d]+ ){1,3}(?:{street})"
    ),
    "date": (
        rf"{_DAY} (?:of )?(?:{_MONTH})(?: \d{{4}})?|(?:{_MONTH}) {_DAY}(?:(?: ,)? \d{{4}})?"
        rf"|(?:(?:{_MONTH}) )?(?:19|20)\d\d(?: \d\d \d\d)?|\d\d?[/.]\d\d?[/.]\d+"
        r"|\d\d?(?:st|nd|rd|th)"
    ),
    "money": rf"(?:[£$€]|(?:{_MONEY}) )?{_FIGURE}(?: (?:{_MONEY}))?",
    "number": rf"{_FIGURE}(?:%|[a-z]{{1,3}})?",
    "duration": rf"{_COUNT} (?:working |business )?(?:minute|hour|day|week|month|year)s?",
    "time": r"\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?:\d\d|noon|midnight",
    "code": r"(?:[a-z]{1,4} ?)?\d{4,}[a-z\d]*",
}
# A value of one of these forms says by itself which predicate it is for.
TELLING = ("email", "iban", "phone", "address")
_ENDING = re.compile(r"\b(?:ending|ends|finishing)(?: in| with)? (\d{2,6})\b")
# Some digits of a value, as in "the 654 one" and "41 not 14".
_PART = re.compile(r"(?<=\bnot )\d+\b|(?<=\bthe )\d{3,6}(?= one| number)")
_WHOLE_ADDRESS = re.compile(
    r"(?:OTHER|VALUE)(?:(?: ,)?(?: (?!not\b|to\b|is\b)[a-z]+){0,2}(?: ,)? OTHER)+"
)
_LISTS = {
    "place": ("cities", "towns", "countries", "regions"),
    "firm": ("firms",),
    "job": ("jobs",),
}


@cache
def _form(shape: str) -> re.Pattern[str]:
    pattern = _FORMS[shape].replace("{street}", "|".join(sorted(topics.listed("streets"))))
    pattern = pattern.replace("{stop}", "|".join(sorted(topics.listed("no_streets"))))
    return re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])")


def shape_of(predicate: str, value: str, value_type: ValueType) -> str | None:
    """The form that a value has, for a predicate whose topic gives none."""
    if value_type in _FORMS:
        return value_type
    said = plain(value)
    # Any nine digits have the form of a phone number, and most such are references.
    is_phone = said.startswith(("0", "+")) or not topics.listed("telephones").isdisjoint(
        predicate.lower().split("_")
    )
    shapes = (it for it in (*TELLING, "code") if it != "phone" or is_phone)
    return next((it for it in shapes if _form(it).match(said)), None)


@cache
def _given_as(shape: str) -> re.Pattern[str]:
    """What matches "address is" or the like, with a value of this shape."""
    nouns, links = ("|".join(sorted(topics.listed(it))) for it in ("borrowed", "linking"))
    given = rf"\b(?:{nouns}) (?:(?:{links}) ){{0,4}}"
    if shape == "phone":  # "my policy number" may have as many digits
        openers = ["my", "our", "the", "new", *sorted(topics.listed("telephones"))]
        after = "|".join(rf"(?<=\b{it} )" for it in openers)
        given = f"(?:^|{after}){given}(?=[0+])"
    return re.compile(given + _form(shape).pattern)


class Values:
    """The values that an answer holds, each in all its spellings, and the `shape` of their kind."""

    def __init__(self, held: Sequence[Sequence[str]], shape: str | None) -> None:
        self.shape, self.all = shape, tuple(range(len(held)))
        self._held = [(at, it, plain(unaccented(it))) for at in self.all for it in held[at]]
        self._parts: dict[str, set[int]] = {}
        for at, _, said in self._held:
            for part in filter(None, self._parts_of(said)):
                self._parts.setdefault(part, set()).add(at)
        self._spelling = {word for _, _, said in self._held for word in said.split()}
        self._towns = {
            word
            for _, _, said in self._held
            for word in said.partition(" , ")[2].split()
            if word.isalpha() and word not in topics.vocabulary()
        }
        self.words = frozenset(max(part.split(), key=len) for part in self._parts)

    @cached_property
    def _named(self) -> re.Pattern[str]:
        either = "|".join(map(re.escape, sorted(self._parts, key=len, reverse=True))) or "(?!)"
        return re.compile(rf"(?<![^ ])(?:{either})(?![^ ])")

    def may_be_in(self, sentence: Sentence) -> bool:
        """Whether the sentence could have a value of the shape, or has a word of one held."""
        if self.shape in _FORMS:
            # These three may be told without a figure: "two weeks", "ana at ...", "in Leeds".
            is_shaped = sentence.has_figure or self.shape in ("duration", "email", "address")
        else:
            is_shaped = self.shape is not None
        return is_shaped or not self.words.isdisjoint(sentence.words)

    def marked(self, sentence: Sentence) -> tuple[str, set[int]]:
        """The sentence's text with its marks, and the places of the held values that it names."""
        text, named = sentence.text, set[int]()

        def mark(places: set[int], otherwise: str = "OTHER") -> str:
            named.update(places)
            return "VALUE" if places else otherwise

        if sentence.has_figure and not topics.listed("borrowed").isdisjoint(sentence.words):
            for shape in (it for it in TELLING if it != self.shape):
                text = _given_as(shape).sub(self._unless_held, text)
        if sentence.has_figure and self.shape == "phone":
            text = _form("iban").sub("ELSE", text)
        if self.shape in _FORMS:
            text = _form(self.shape).sub(lambda it: mark(self._same_as(it[0])), text)
        if self.shape == "address":
            text = _WHOLE_ADDRESS.sub(lambda it: "OTHER" if "OTHER" in it[0] else "VALUE", text)
        if self.shape in ("phone", "iban", "code"):
            text = _ENDING.sub(lambda it: mark(self._ending(it[1]), it[0]), text)
        if self.shape in ("phone", "iban", "code", "address"):
            text = _PART.sub(lambda it: mark(self._having(it[0]), it[0]), text)
        if not self.words.isdisjoint(sentence.words):
            text = self._named.sub(lambda it: mark(self._parts[it[0]]), text)
        if self.shape == "address":
            text = " ".join("TOWN" if it in self._towns else it for it in text.split())
        for name, word in self._names(sentence):
            text = f" {text} ".replace(f" {name} ", f" {word} ")[1:-1]
        return text, named

    def _unless_held(self, given: re.Match[str]) -> str:
        """ELSE for another kind of detail: to an e-mail, "address is 2 Mint Street"."""
        return given[0] if self._named.search(given[0]) else "ELSE"

    def _names(self, sentence: Sentence) -> Iterator[tuple[str, str]]:
        """Each name in the sentence with its mark. One that may be a firm's is NAME."""
        if self.shape == "person":
            yield from ((name, "OTHER") for name in _people(sentence))
        kind = "place" if self.shape == "address" else self.shape
        if kind not in _LISTS:
            return
        mark, known = "PLACE" if self.shape == "address" else "OTHER", lexicon.words(*_LISTS[kind])
        for name in sentence.names:
            parts = name.split()
            if name in MONTHS or self._spelling.issuperset(parts):
                continue
            is_firm = kind == "firm" and parts[-1] in LEGAL_FORMS
            if name in known or is_firm or (kind == "place" and _is_rare(*parts)):
                yield name, mark
            elif kind == "firm" and _is_rare(parts[0]):
                yield name, "NAME"
        # Names that were typed in lower case are known only from the lists.
        pairs = map(" ".join, pairwise(sentence.text.split()))
        yield from ((name, mark) for name in pairs if name in known and name not in self._parts)
        typed = sorted((sentence.words & known) - self._spelling)
        yield from ((name, mark) for name in typed if kind == "job" or _is_rare(name))

    def _parts_of(self, said: str) -> Iterator[str]:
        """The ways in which a value is named: whole, and in short."""
        yield said
        parts = [it for it in said.split() if it != ","]
        if self.shape == "address":
            street = said.partition(" , ")[0].split()
            yield " ".join(street)
            yield " ".join(street[1:]) if len(street) > 2 else ""
            yield from filter(_is_rare, street[1:2])
        elif self.shape == "email":
            domain = said.partition("@")[2].replace(".", " ")
            yield domain
            for host in domain.split()[:1]:
                yield from [host] if _is_rare(host) else [f"{host} one", f"{host} address"]
        elif self.shape == "job":
            yield from parts[-1:]
        elif self.shape not in _FORMS and parts:
            if parts[-1] in LEGAL_FORMS:
                yield " ".join(parts := parts[:-1])
            if self.shape in ("firm", "person", None) and len(parts) <= 3:
                ends = parts[:1] if self.shape == "firm" else parts[:1] + parts[-1:]
                yield from filter(_is_rare, ends)

    def _same_as(self, found: str) -> set[int]:
        return {at for at, written, said in self._held if self._is_same(found, written, said)}

    def _is_same(self, found: str, written: str, said: str) -> bool:
        if self.shape == "address":
            return f" {found} " in f" {said} ".replace(" , ", " ")
        one, other = (re.sub(r"[\W_]", "", it) for it in (found, said))
        if self.shape == "phone":
            return one[-9:] == other[-9:]
        if self.shape == "email":
            return found.replace(" at ", "@").replace(" dot ", ".") == said
        if self.shape in ("iban", "code"):
            return one == other or (self.shape == "code" and one.endswith(other))
        if self.shape == "date" and _is_part_of_date(found, written):
            return True
        try:
            expected: ValueType | None = "time" if self.shape == "time" else None
            values = [read_value(it, UTC, expected) for it in (found, written)]
        except InputError:
            return one == other
        figures = [re.findall(r"\d[\d.]*", it.text.replace(",", "")) for it in values]
        return values[0].key == values[1].key or (
            self.shape in ("money", "number") and figures[0] == figures[1]
        )

    def _having(self, digits: str) -> set[int]:
        return {at for at, _, said in self._held if digits in said.replace(" ", "")}

    def _ending(self, digits: str) -> set[int]:
        return {at for at, _, said in self._held if said.replace(" ", "").endswith(digits)}


def _people(sentence: Sentence) -> Iterator[str]:
    given = lexicon.words("female_names", "male_names", "given_names")
    for name in sentence.names:
        parts = [it for it in name.split() if it not in topics.vocabulary()]
        if (
            len(parts) > 1
            and parts[-1] not in LEGAL_FORMS
            and (parts[0] in given or _is_rare(*parts))
        ):
            yield " ".join(parts)


def _is_rare(*parts: str) -> bool:
    """Whether none is an everyday word, so that they are likely a name."""
    common, known = lexicon.words("common_words"), topics.vocabulary()
    return all(len(it) > 2 and it not in common and it not in known for it in parts)


def _is_part_of_date(found: str, held: str) -> bool:
    """Whether each number and month that is written is one of the held date's."""
    parts = re.findall(rf"\d+|\b(?:{_MONTH})\b", found)
    return {MONTHS.get(it) or int(it) for it in parts} <= set(map(int, re.findall(r"\d+", held)))
