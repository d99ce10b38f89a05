"""Finds a name in a text, however it is written, so that erasure can tell what to remove."""

import html
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from claimledger.algebra.name_variants import is_familiar
from claimledger.english.lexicon import words as listed
from claimledger.english.word_names import (
    is_given_name,
    is_used_as_abbreviation,
    is_used_as_name,
    is_used_as_word,
    is_word,
    word_after,
    word_before,
)
from claimledger.ledger.erasure.persons.fields import has_cells, split_names
from claimledger.ledger.textindex.terms import UNSPACED
from claimledger.model.names import HONORIFICS, LEGAL_FORMS

Test = Callable[[str], bool]
_Check = Callable[[re.Match[str]], bool]
_Words = tuple[str, ...]

_ESCAPE = re.compile(r"\\(?:[bfnrt]|u([0-9a-fA-F]{4}))")
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,300}>")
_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]")
# Letters that lose no accent by decomposing, and are typed otherwise where a keyboard lacks them.
_LETTERS = str.maketrans(
    dict(zip("øØłŁđĐıς", "oOlLdDiσ", strict=True)) | {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae"}
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_WORD = re.compile(r"[^\W_]+")
_HAS_NO_EDGE = re.compile(f"[{UNSPACED}\u1100-\u11ff]")
_GAP = r"[\W_]*"
# Between a given name and a surname: initials, and one middle name or nickname.
_INITIALS = r"(?:[\s._-]{0,9}[^\W\d_](?![^\W\d_])){1,3}|(?-i:[A-Z]{1,2})"
_MIDDLE_NAME = r"\s{0,9}[\"“'‘(]?(?-i:(?P<middle>[A-Z][A-Za-z]{1,19}))[\"”'’)]?"
_ROW_BREAK = re.compile(r"[^\W_][\s|]*\n[\s|]*[^\W_]|[\]}]\s*,\s*[\[{]")
_SUFFIXES = frozenset(["jr", "sr", "ii", "iii", "iv"])
_SHORTEST_PREFIX = 4


class _Form(NamedTuple):
    """One way of writing a name. A text that lacks its `anchor` need not be searched."""

    anchor: str
    pattern: re.Pattern[str]
    check: _Check

    def is_in(self, text: str) -> bool:
        at = 0
        while found := self.pattern.search(text, at):
            if _stands_alone(found) and self.check(found):
                return True
            at = found.start() + 1
        return False


class _SplitForm(NamedTuple):
    """A person's name with its parts in separate fields or cells. `anchor` is the surname."""

    anchor: str
    given: str
    whole: list[_Form]

    def is_in(self, text: str) -> bool:
        if self.given not in text.casefold():
            return False
        # A labelled field is a name whatever its case.
        joined = (found.name.title() for found in split_names(text))
        is_labelled = any(form.is_in(name) for name in joined for form in self.whole)
        return is_labelled or has_cells(text, self.given, self.anchor)


def mentions(keys: Iterable[str], spellings: Collection[str] = ()) -> Test:
    """Build a test of whether a text contains any of these names, which are given by their keys.

    It ignores case, accents, spacing, punctuation, markup and middle names. A name of one word does
    not count where it is used as an ordinary word. `spellings` are the names as they were given,
    which tell the handle "jsmith" and the firm "IBM" from a person called Pin.
    """
    spelt = [words for key in keys for words in _spelt(key)]
    return _test([form for words in spelt for form in _forms(words, spellings)])


def word_mentions(keys: Iterable[str]) -> Test:
    """Build a test for those of these names that are one word, however a text uses that."""
    spelt = [words for key in keys for words in _spelt(key)]
    return _test([_form(words, lambda _: True) for words in spelt if len(words) == 1])


def short_mentions(keys: Iterable[str]) -> Test:
    """Build a test for a person's surname or given name alone: "Mr. Doyle", or "Imara".

    It is for texts that are already known to be about them.
    """
    return _test([form for key in keys for words in _spelt(key) for form in _short_forms(words)])


def _test(forms: Collection[_Form | _SplitForm]) -> Test:
    def test(text: str) -> bool:
        for plain in map(_plain, _readings(text)):
            folded = plain.casefold().replace("ς", "σ")
            if any(form.anchor in folded and form.is_in(plain) for form in forms):
                return True
        return False

    return test


def _readings(text: str) -> set[str]:
    """The text as it is, and without the escapes and tags of JSON, URLs and HTML."""
    found = {text}
    if "\\" in text:
        found.add(_ESCAPE.sub(lambda it: chr(int(it[1], 16)) if it[1] else " ", text))
    if "%" in text:
        found |= set(map(unquote, found))
    if "&" in text:
        # Twice, for "&amp;nbsp;".
        found |= {html.unescape(html.unescape(each)) for each in found}
    return found | {_TAG.sub(" ", each) for each in found if "<" in each}


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return _UNSEEN.sub("", unicodedata.normalize("NFKD", text)).translate(_LETTERS)


def _spelt(key: str) -> set[_Words]:
    """The words of a name, with its umlauts dropped and with them written out."""
    return {tuple(_WORD.findall(_plain(each))) for each in (key, key.translate(_UMLAUTS))} - {()}


def _form(words: _Words, check: _Check, between: str | None = None) -> _Form:
    pieces = ["(?:and)?" if word == "and" else re.escape(word) for word in words]
    gap = f"(?:{between})?{_GAP}" if between else _GAP
    pattern = pieces[0] + "".join(
        (_GAP if place else gap) + piece for place, piece in enumerate(pieces[1:])
    )
    anchor = max(words, key=lambda word: (word != "and", len(word)))
    return _Form(anchor, re.compile(pattern, re.IGNORECASE), check)


def _forms(words: _Words, spellings: Collection[str]) -> Iterator[_Form | _SplitForm]:
    if len(words) == 1:
        yield _form(words, _check_of_one(words[0], spellings))
    elif words[-1] in LEGAL_FORMS:
        # Without its "Ltd" a name may be a common word, so then it needs a capital.
        yield _form(words[:-1], lambda found: not found[0].islower())
        for spelling, form in LEGAL_FORMS.items():
            if form == words[-1]:
                yield _form((*words[:-1], spelling), lambda _: True)
    else:
        yield from (whole := list(_full_forms(words)))
        if _is_personal(words):
            first, *_, last = _without_suffix(words)
            yield _SplitForm(last, first, whole)


def _check_of_one(word: str, spellings: Collection[str]) -> _Check:
    """The check that a match of a one-word name is that name."""
    if is_word(word):
        return _is_name_there
    if not word.isalpha() or word in spellings:
        return lambda _: True
    is_titled = word.title() in spellings

    def check(found: re.Match[str]) -> bool:
        place = found.string, *found.span()
        return not (is_used_as_word(*place) or (is_titled and is_used_as_abbreviation(*place)))

    return check


def _full_forms(words: _Words) -> Iterator[_Form]:
    """The forms of a name of several words that is not plainly a firm's."""
    ordinary = [word for word in words if is_word(word)]

    def has_capitals(found: re.Match[str]) -> bool:
        # "The bill may rise" is not Bill May, but an address such as bill.may@ is.
        is_spaced = any(map(str.isspace, found[0]))
        return not is_spaced or set(ordinary).isdisjoint(_WORD.findall(found[0]))

    def is_in_order(found: re.Match[str]) -> bool:
        middle = found.groupdict().get("middle")
        if middle and is_word(middle.lower()) and not is_given_name(middle.lower()):
            return False
        return len(ordinary) < len(words) or has_capitals(found)

    yield _form(words, is_in_order)

    def is_reversed(found: re.Match[str]) -> bool:
        # One row's last cell and the next row's first are two people's.
        return has_capitals(found) and not (_ROW_BREAK.search(found[0]) and _is_in_row(found))

    yield _form((words[-1], *words[:-1]), is_reversed)  # "Doyle, Imara"
    if not _is_personal(words):
        return
    first, *middles, last = _without_suffix(words)
    if middles:
        # Only their own middle names, so that Imara J. Doyle is not Imara K. Doyle.
        initials = "".join(word[0] for word in middles)
        between = rf"(?:[\s._-]{{0,9}}[{initials}][^\W\d_]{{0,19}}?){{1,{len(middles)}}}"
    else:
        between = f"(?:{_INITIALS})|(?:{_INITIALS})?{_MIDDLE_NAME}(?:{_INITIALS})?"
    yield _form((first, last), is_in_order, between)
    yield _form((last, first), is_reversed)


def _without_suffix(words: _Words) -> _Words:
    return words[:-1] if len(words) > 2 and words[-1] in _SUFFIXES else words


def _is_personal(words: _Words) -> bool:
    """Whether a name may be a person's, and so has a given name and a surname."""
    if len(words) < 2 or words[-1] in LEGAL_FORMS or not all(map(str.isalpha, words)):
        return False
    first, *middles, last = _without_suffix(words)
    if is_given_name(first) or any(len(word) == 1 for word in middles):
        return len(first) > 1
    is_firm = last in listed("common_words") or any(map(is_word, middles))
    return len(first) > 1 and not is_firm


def _short_forms(words: _Words) -> Iterator[_Form]:
    if len(words) > 2 and len(words[0]) == 1:
        words = words[1:]  # "J. Imara Doyle" goes by her second name
    if not _is_personal(words):
        return
    first, *_, last = _without_suffix(words)

    def is_surname(found: re.Match[str]) -> bool:
        before, gap = word_before(found.string, found.start())
        if before.lower() in HONORIFICS:
            return True
        is_anothers = gap.isspace() and before.istitle() and is_given_name(before.lower())
        if is_anothers:
            return any(before.lower() == it or is_familiar(before.lower(), it) for it in words)
        return _is_name_there(found) if is_word(last) else True

    def is_given(found: re.Match[str]) -> bool:
        after, gap = word_after(found.string, found.end())
        if gap == " " and after.istitle() and not is_word(after.lower()) and after != "I":
            return after.lower() in words
        return _is_name_there(found) if is_word(first) else True

    yield _form((last,), is_surname)
    yield _form((first,), is_given)


def _is_in_row(found: re.Match[str]) -> bool:
    """Whether a match starts after another cell of a row."""
    before, gap = word_before(found.string, found.start())
    return bool(before) and "\n" not in gap and any(mark in gap for mark in "|,;\t")


def _is_name_there(found: re.Match[str]) -> bool:
    return is_used_as_name(found.string, *found.span())


def _stands_alone(found: re.Match[str]) -> bool:
    """Whether a match is no part of a longer word or number. A capital starts a new word."""
    text, (start, end) = found.string, found.span()
    if start == end:
        return False
    if start and _runs_on(text[start - 1], text[start]):
        # "customerDonald" has the name, and "McDonald" has not.
        before = word_before(text, start)[0]
        is_prefix = not before.istitle() or len(before) >= _SHORTEST_PREFIX
        is_hump = text[start].isupper() and (before[-1:].islower() or found[0][1:2].islower())
        if not (is_hump and (is_prefix or not found[0].istitle())):
            return False
    if end < len(text) and _runs_on(text[end], text[end - 1]):
        return text[end].isupper() and text[end - 1].islower()
    return True


def _runs_on(outside: str, inside: str) -> bool:
    """Whether two neighbouring characters are of one word or number."""
    if inside.isdigit():
        return outside.isdigit()
    return outside.isalpha() and not (_HAS_NO_EDGE.match(inside) or _HAS_NO_EDGE.match(outside))
