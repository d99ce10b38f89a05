"""The sentences of a source that are about one subject, all put in the first person.

"Ms Roe's address" becomes "my address", so one set of phrases serves turns and documents alike.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from claimledger.english import lexicon
from claimledger.english.index_words import ROLES, STOP_WORDS
from claimledger.english.markup import without_tags
from claimledger.english.typed import plain, sentence_spans
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.textindex.terms import PASSAGE_LENGTH, unaccented, words
from claimledger.model.names import HONORIFICS, LEGAL_FORMS, name_key

_FORMS = "|".join(LEGAL_FORMS)
# Apart from the names, since compiling it with each of thousands would take most of a sweep.
_FORM = re.compile(rf"(?:,? (?:{_FORMS})\b\.?)?", re.I)
_CAPITALISED = re.compile(r"\b[A-Z][\w&-]*(?: (?:[A-Z]\. )?[A-Z][\w&-]*)*")
_WRITER = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Mm]e|us)\b")
_FIRM = r"\b[Tt]he (?:[Cc]ompany|[Ff]irm|[Gg]roup|[Bb]usiness|Corporation|Registrant|Issuer)\b"
_WE = re.compile(r"\b[Ww]e\b")
# The words that may stand for a firm and for a person, and their possessives.
_OF_A_FIRM = (r"^It\b", r"\b[Ii]ts\b")
_OF_A_PERSON = (r"\b(?:[Hh]e|[Ss]he)\b", r"\b(?:[Hh]is|[Hh]er)\b")
_OURS = re.compile(r"\b[Oo]ur\b")
_DEFINED = r"\((?:[^()]{0,60})[\"“](?:Company|Corporation|Registrant|Issuer)\b"
_DEFINITION = re.compile(rf"{_FORM.pattern}[^.\n]{{0,120}}?{_DEFINED}", re.I)
_BRACKETS = re.compile(r" ?\([^()]{0,80}[\"“][^()]{0,80}\)")
_CODE = re.compile(r"\w\([\w'\"{]*[.,=_'\"){]|</[a-z]|\w=[\"']|[{}]\s*$| = ['\"\[{]|^\s*\w+: '")
_SPEAKER = re.compile(r"(?:^|(?<=\s))(?:I|[Ww]e|[Mm]y|[Ii]['’]?(?:ve|m)) [a-z]")
# Such as "{sigh}", which would pass for code.
_ASIDE = re.compile(r"\{[a-z]+\}")
_TITLE_LENGTH, _LONGEST_TEXT = 200, 1_000_000
# Stand for the subject until the writer's own "I" has been put aside.
_IT, _ITS = "\0", "\1"


class Subject(NamedTuple):
    """The keys of a subject's linked names, and its identifier."""

    keys: tuple[str, ...]
    id: str | None


class Sentence:
    """One sentence, in the form of `typed.plain`. `names` are its runs of capitalised words."""

    __slots__ = ("end", "has_figure", "is_question", "names", "start", "text", "words")

    def __init__(self, start: int, end: int, written: str) -> None:
        self.start, self.end = start, end
        self.text = plain(unaccented(written))
        self.words = frozenset(self.text.split())
        self.is_question = "?" in written[-3:]
        self.has_figure = bool(re.search(r"[\d@]", written))
        self.names = tuple(_names(unaccented(written)))


class Text:
    """A source that the subject spoke (`is_spoken`), or that names it.

    `signs` and `before` keep what has been worked out: its signs by topic, and the turn before it.
    """

    def __init__(self, entry: int, body: SourceBody, subject: Subject | None = None) -> None:
        self.entry, self.body, self.source = entry, body, body.source()
        self.is_spoken, self._subject = subject is None, subject
        self.passages = 1 + len(body.text or "") // PASSAGE_LENGTH
        self.signs: dict[object, Any] = {}
        self.before: tuple[Text | None, ...] = ()

    @cached_property
    def sentences(self) -> list[Sentence]:
        if self._subject:
            return list(_said_of(self._subject, self.body))
        text = _ASIDE.sub(lambda found: " " * len(found[0]), without_tags(self.source.text or ""))
        return [Sentence(start, end, text[start:end]) for start, end in _prose(text)]

    @cached_property
    def written(self) -> frozenset[str]:
        """Its words, as the search index takes them."""
        return frozenset(words(self.source.text or ""))


def text_of(entry: int, body: SourceBody, subject: Subject) -> Text | None:
    """The source as a text of the subject's, or None if it is none.

    What a model says is none: it only repeats what it was told.
    """
    if body.origin == "model" or body.kind == "procedure" or not body.text:
        return None
    if body.speaker and name_key(body.speaker) in subject.keys:
        is_namesake = subject.id and body.speaker_id and subject.id != body.speaker_id
        return None if is_namesake else Text(entry, body)
    named, title = _naming(subject).whole, (body.title or "")[:_TITLE_LENGTH]
    is_named = named.search(unaccented(body.text)) or named.search(unaccented(title))
    return Text(entry, body, subject) if is_named or _is_about(body, subject) else None


def _is_about(body: SourceBody, subject: Subject) -> bool:
    return bool(body.about and name_key(body.about) in subject.keys)


def short_name(key: str) -> str:
    """A name's key without its legal form."""
    name, _, form = key.rpartition(" ")
    return name.rstrip(",") if name and form in LEGAL_FORMS else key


class _Naming(NamedTuple):
    """What matches a subject's whole name; and that or, where it has one, its short form."""

    whole: re.Pattern[str]
    any: re.Pattern[str]

    def marked(self, text: str) -> tuple[str, int]:
        """The text with `_IT` for each naming and any legal form after it, and their count."""
        pieces, at = [], 0
        while found := self.any.search(text, at):
            pieces.append(text[at : found.start()])
            form = _FORM.match(text, found.end())
            at = form.end() if form else found.end()
        return _IT.join([*pieces, text[at:]]), len(pieces)

    def is_defined_in(self, text: str) -> bool:
        """Whether the text goes on from the name to call it the "Company", or the like."""
        return any(_DEFINITION.match(text, it.end()) for it in self.whole.finditer(text))


@lru_cache(maxsize=256)
def _naming(subject: Subject) -> _Naming:
    wholes, shorts = [], []
    for key in (key for key in subject.keys if key not in ROLES):
        parts, is_firm = words(short_name(key)), short_name(key) != key
        name = r"\W{1,3}".join(map(re.escape, parts))
        # "Target" is a name, and "target" is not.
        is_plain = len(parts) == 1 and parts[0] in lexicon.words("common_words")
        if parts:
            # A group in capitals among figures, as in an IBAN, is no name.
            wholes.append(rf"{'(?-i:(?=[A-Z]))' * is_plain}{name}(?! \d{{4}} \d)")
        if len(parts) > 1 and (short := parts[0 if is_firm else -1]) not in STOP_WORDS:
            # Only capitalised, and not as a part of a longer name.
            shorts.append(rf"(?-i:(?<![A-Z][a-z] ){re.escape(short.title())}(?! [A-Z]))")
            shorts += [] if is_firm else [rf"(?:{'|'.join(HONORIFICS)})\.? {re.escape(short)}"]
    longest = sorted(wholes, key=len, reverse=True)

    def compiled(names: list[str]) -> re.Pattern[str]:
        either = "|".join(names) or "(?!)"
        # It ends where a word of the search index does, or the index would not find it.
        return re.compile(rf"(?<![\w@.])(?<!\w')(?:{either})(?![\w@]|'(?!s\b)\w)", re.I)

    return _Naming(compiled(longest), compiled(longest + shorts[::-1]))


def _said_of(subject: Subject, body: SourceBody) -> Iterator[Sentence]:
    """The sentences that name the subject or follow one that does; all, in its own source."""
    naming, text = _naming(subject), body.text or ""
    is_defined = naming.is_defined_in(text)
    is_titled = naming.whole.search(unaccented(body.title or ""))
    is_own = is_defined or is_titled or _is_about(body, subject)
    given = lexicon.words("female_names", "male_names", "given_names")
    is_firm = any(short_name(key) != key for key in subject.keys)
    is_person = not is_firm and any(key.partition(" ")[0] in given for key in subject.keys)
    kinds = [_OF_A_PERSON] * (not is_firm) + [_OF_A_FIRM] * (not is_person)
    is_company = not is_person and (is_defined or not re.search(_DEFINED, text))
    pronoun = re.compile("|".join([it for it, _ in kinds] + [_FIRM] * bool(is_company)))
    possessive = re.compile("|".join(its for _, its in kinds))
    follows = False
    for start, end in _prose(text):
        said, count = naming.marked(unaccented(text[start:end]))
        if count or follows or is_own:
            if is_own and is_company:
                said = _OURS.sub(_ITS, _WE.sub(_IT, said))
            said = possessive.sub(_ITS, pronoun.sub(_IT, _BRACKETS.sub("", said)))
            said = re.sub(f"{_IT}['’]s?", _ITS, _WRITER.sub("someone", said))
            yield Sentence(start, end, said.replace(_IT, " i ").replace(_ITS, " my "))
        follows = count > 0


def _prose(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the sentences, but for lines of code, in which nobody says "I" or "my"."""
    spans = sentence_spans(text[:_LONGEST_TEXT])
    return (it for it in spans if not _CODE.search(text, *it) or _SPEAKER.search(text, *it))


def _names(written: str) -> Iterator[str]:
    common = lexicon.words("common_words")
    for found in _CAPITALISED.finditer(written):
        parts = plain(found[0]).split()
        while parts and (parts[0] in STOP_WORDS or (not found.start() and parts[0] in common)):
            del parts[0]
        if parts and not found[0].startswith("I "):
            yield " ".join(parts)
