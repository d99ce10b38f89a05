"""What a source's title and opening say of its subject."""

import re
from functools import cached_property

import claimledger.retrieve.discrepancies.vocabulary as vocabulary
from claimledger.english.index_words import ROLES, USER_ROLES
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.retrieve.discrepancies.figures import FIGURE_WORDS
from claimledger.retrieve.discrepancies.tokens import is_common

# How many characters are a source's opening, and how many are searched for a name.
OPENING = 300
REACH = 5000

_MACHINES = ROLES - USER_ROLES
_LABELLED = re.compile(
    rf"\b({'|'.join(sorted(vocabulary.RECORDS))})(?: no\.?| number)?:? #?((?:[a-z]+-?)?\d[\w-]*)"
)
_WORD = re.compile(r"[^\W\d_]+")
_TERM = re.compile(r"[^\W_]+")
_ASIDE = re.compile(r"[(,].*")


class Header:
    """A source, with what is known of its subject. All its sentences share one."""

    def __init__(self, entry: int, source: SourceBody) -> None:
        self.entry = entry
        self.source = source
        self.text = source.text or ""
        self.title = (source.title or "").casefold()
        speaker = (source.speaker or "").casefold()
        # A name or a thread in one scope is not that of another.
        self.name, self.thread = (source.scope, source.name), (source.scope, source.thread)
        # The same for all the turns of one speaker, and None for a document. Each scope has its
        # own "user".
        scope = source.scope if speaker in ROLES and not source.speaker_id else None
        self.voice = (speaker, source.speaker_id, scope) if speaker else None
        is_machine = source.origin in ("model", "agent", "tool") or speaker in _MACHINES
        # It is no document, and no turn of an assistant or a tool.
        self.is_person = bool(speaker) and not is_machine

    @cached_property
    def title_words(self) -> frozenset[str]:
        return frozenset(_WORD.findall((self.source.title or "").lower()))

    @cached_property
    def title_name(self) -> tuple[str, ...]:
        """The title's capitalised words, if it names a thing and not a kind of document."""
        written = _WORD.findall(_ASIDE.sub("", self.source.title or ""))
        named = tuple(word.lower() for word in written if word[0].isupper())
        if not named or not written[-1][0].isupper() or named[-1] in vocabulary.DOCUMENTS:
            return ()
        return named if len(named) > 1 or not is_common(named[0]) else ()

    @cached_property
    def topic(self) -> tuple[str, ...]:
        """The `title_name`, if the text opens with it, as an article does."""
        if not (named := self.title_name):
            return ()
        lines = self.text[:OPENING].splitlines()
        opening = next((it for it in lines if it[:1] != "#" and it != self.source.title), "")
        used = {word.lower() for word in _WORD.findall(opening) if word[0].isupper()}
        return named if 2 * sum(word in used for word in named) > len(named) else ()

    @cached_property
    def series(self) -> tuple[frozenset[str], frozenset[str]]:
        """The title's telling words, and its codes and figures: "Annual report", and "2024"."""
        said = frozenset(_TERM.findall(self.title))
        marks = frozenset(it for it in said if it in FIGURE_WORDS or not it.isalpha())
        return frozenset(map(vocabulary.root, said - marks - vocabulary.LIGHT)), marks

    @cached_property
    def records(self) -> dict[str, set[str]]:
        """The codes in the opening, by the word that labels them: "invoice", "3301"."""
        found: dict[str, set[str]] = {}
        for label, code in _LABELLED.findall(self.text[:OPENING].lower()):
            found.setdefault(label, set()).add(code)
        return found

    @cached_property
    def start(self) -> str:
        """The title and the start of the text, in lower case."""
        return f"{self.source.title or ''} {self.text[:REACH]}".lower()

    def writes_as_name(self, word: str) -> bool:
        """Whether the text writes the word with a capital, other than to open a sentence."""
        written = rf"[a-z,] {re.escape(word.title())}\b"
        return not is_common(word) and bool(re.search(written, self.text[:REACH]))
