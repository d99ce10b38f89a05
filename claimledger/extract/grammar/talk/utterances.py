"""A sentence as a row of plain words, against which `patterns` are matched.

An address, phone number, e-mail address or IBAN is one word, such as `<phone>`.
"""

from bisect import bisect_right
from collections.abc import Set
from itertools import accumulate

from claimledger.extract.grammar.literals import literals
from claimledger.extract.grammar.talk.patterns import compiled, needed
from claimledger.extract.grammar.talk.spellings import plain_words
from claimledger.extract.grammar.talk.streets import street_addresses
from claimledger.extract.regexes import regex

CONTACTS = ("address", "email", "phone", "iban")
MARKS = frozenset(["", ".", ",", ";", ":", "!", "?", "-", "(", ")", '"'])
_WORD = regex(r"[$£€#]?\w(?:[\w+#%]|[-'/.&](?=\w)|[,:](?<=\d.)(?=\d))*+|[^\w\s]")
_HAS_LITERAL = regex(r"[\d@]")
_BARE_PHONE = regex(r"(?<![\w+-])0[1-9]\d{9}\b")


class Utterance:
    """The plain `words` of a sentence that starts at `offset`, and where each was typed."""

    def __init__(self, text: str, offset: int = 0) -> None:
        self.text, self.offset = text, offset
        self.words: list[str] = []
        self.spans: list[tuple[int, int]] = []
        # The value of each contact detail, by its index.
        self.contacts: dict[int, str] = {}
        done = 0
        for start, end, kind, value in _contacts(text):
            if start >= done:
                self._add_words(done, start)
                self.contacts[len(self.words)] = value
                self.words.append(f"<{kind}>")
                self.spans.append((start, end))
                done = end
        self._add_words(done, len(text))
        self._plain = " ".join(self.words) + " "
        self._starts = [0, *accumulate([len(word) + 1 for word in self.words])]
        # With "", which is all that some patterns need.
        self._present = {"", *self.words}

    def _add_words(self, start: int, end: int) -> None:
        for typed in _WORD.finditer(self.text, start, end):
            for word in plain_words(typed[0]):
                self.words.append(word)
                self.spans.append(typed.span())

    def __len__(self) -> int:
        return len(self.words)

    def word(self, index: int) -> str:
        try:
            return self.words[index] if index >= 0 else ""
        except IndexError:
            return ""

    def typed(self, start: int, end: int) -> str:
        """The words from `start` up to `end`, as they were typed."""
        return " ".join(self.text[self.spans[start][0] : self.spans[end - 1][1]].split())

    def plain(self, start: int, end: int) -> str:
        return " ".join(self.words[start:end])

    def has_capital(self, index: int) -> bool:
        """Whether a word other than "I" starts with a capital, in a sentence not all in them."""
        is_word = self.word(index) not in ("", "i", "'s") and not self.text.isupper()
        return is_word and self.text[self.spans[index][0]].isupper()

    def may_have(self, pattern: str) -> bool:
        """Whether it has a word that every match of the pattern needs."""
        return not needed(pattern).isdisjoint(self._present)

    def lacks(self, listed: Set[str]) -> bool:
        """Whether it has none of these words."""
        return self._present.isdisjoint(listed)

    def after(self, start: int, pattern: str) -> int:
        """The index after a match of the pattern at `start`, or 0 if there is none."""
        if needed(pattern).isdisjoint(self._present):
            return 0
        found = compiled(pattern).match(self._plain, self._starts[min(start, len(self.words))])
        return self._index(found.end()) if found else 0

    def skip(self, start: int, pattern: str) -> int:
        """The index after the pattern if it is at `start`, or else `start`."""
        return self.after(start, pattern) or start

    def follows(self, index: int, pattern: str) -> bool:
        """Whether a match of the pattern ends just before `index`."""
        if needed(pattern).isdisjoint(self._present):
            return False
        reach = self._starts[max(0, index - 14)]
        return bool(compiled(pattern, r"\Z").search(self._plain, reach, self._starts[index]))

    def find(self, pattern: str) -> list[tuple[int, int]]:
        """The start and end of each match."""
        if needed(pattern).isdisjoint(self._present):
            return []
        found = compiled(pattern).finditer(self._plain)
        return [(self._index(it.start()), self._index(it.end())) for it in found]

    def has(self, pattern: str, start: int = 0, end: int | None = None) -> bool:
        if needed(pattern).isdisjoint(self._present):
            return False
        last = self._starts[-1 if end is None else min(end, len(self.words))]
        return bool(compiled(pattern).search(self._plain, self._starts[start], last))

    def _index(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _contacts(text: str) -> list[tuple[int, int, str, str]]:
    if not _HAS_LITERAL.search(text):
        return []
    found = [(it.start, it.end, str(it.kind), it.text) for it in literals(text)]
    found += ((*it.span(), "phone", it[0]) for it in _BARE_PHONE.finditer(text))
    found += ((s, e, "address", " ".join(text[s:e].split())) for s, e in street_addresses(text))
    return sorted(each for each in found if each[2] in CONTACTS)
