"""The ways in which one value of a profile ends: a pregnancy by a birth, a car by its sale."""

import re
from collections.abc import Iterator, Sequence

from claimledger.english import topics
from claimledger.english.index_words import STOP_WORDS
from claimledger.english.typed import plain
from claimledger.ledger.textindex.terms import unaccented
from claimledger.retrieve.unread.sentences import Sentence

_RUN = re.compile(r"WORD(?: WORD)+")


class Ending:
    """The `events` that end one held value, and the `forms` of that value's own words."""

    def __init__(self, predicate: str, spellings: Sequence[str]) -> None:
        endings = topics.endings_of(predicate)
        said = [plain(unaccented(it)) for it in spellings] if endings else []
        apt = [it for it in endings if not it.held.anchors or any(map(it.held.are_in, said))]
        self.events, self._fields = [it.events for it in apt], [it.field for it in apt]
        own = {word for it in said for word in it.split() if word.isalpha()}
        own -= STOP_WORDS | topics.listed("unnaming")
        self.forms = frozenset(form for word in own for form in _forms(word)) - STOP_WORDS
        # "Reading" is too loose a word for a screen reader to count without an event.
        self._nouns = {it for it in self.forms if it in own or not it.endswith("ing")}
        self.words = self.forms.union(*(it.anchors for it in self.events + self._fields))

    def mentions(self, text: str) -> list[tuple[int, int]]:
        """Where a text has a word of the value's `field`."""
        words = set(text.split())
        found = [span for field in self._fields for span in field.spans(text, words)]
        if any("WORD" in field.anchors for field in self._fields):
            found += [it.span() for it in re.finditer(r"\S+", text) if it[0] in self._nouns]
        return found

    def told_in(self, sentence: Sentence) -> Iterator[tuple[str, tuple[int, int]]]:
        """Each event that the sentence has, as a text of the sentence and a span of that."""
        if not self.events:
            return
        marked = " ".join(map(self._marked, sentence.text.split()))
        for text in dict.fromkeys([sentence.text, _RUN.sub("WORD", marked)]):
            words = set(text.split())
            yield from ((text, span) for it in self.events for span in it.spans(text, words))

    def _marked(self, word: str) -> str:
        return "WORD" if word in self.forms else "FIGURE" if word.isdigit() else word


def _forms(word: str) -> Iterator[str]:
    """The word, and others for the same thing: "nursing" for "nurse", "texts" for "text"."""
    root = re.sub("(?<=...)(?:er|e|s)$", "", word)
    yield from (word, word + "s", word.removesuffix("s"), word + "ism")
    yield from (root + "ing", root + root[-1] + "ing")
