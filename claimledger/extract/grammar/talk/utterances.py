"""A sentence as a row of plain words, and the patterns that are matched against it.

A pattern has words, `(a|b)`, `[a|b]` and `$class`, as in a pack. `*` is any one word, `#` any that
starts with a digit, and `...` up to six words. `^` is the start of a clause, and `.` any mark or
the end. An address, phone number, e-mail address or IBAN is one word, such as `<phone>`.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from claimledger.english.lexicon import words
from claimledger.extract.grammar.literals import literals
from claimledger.extract.grammar.talk.spellings import plain_words
from claimledger.extract.grammar.talk.streets import street_addresses

CONTACTS = ("address", "email", "phone", "iban")
MARKS = frozenset(["", ".", ",", ";", ":", "!", "?", "-", "(", ")", '"'])
_WORD = re.compile(r"[$£€#]?\w(?:[\w+#%]|[-'/.&](?=\w)|[,:](?<=\d.)(?=\d))*+|[^\w\s]")
_HAS_LITERAL = re.compile(r"[\d@]")
_BARE_PHONE = re.compile(r"(?<![\w+-])0[1-9]\d{9}\b")
_PIECE = re.compile(r"\.\.\.|[()\[\]|]|[^\s()\[\]|]+")
_SYNTAX = {
    "(": "(?:",
    ")": ")",
    "[": "(?:",
    "]": ")?",
    "|": "|",
    "*": r"[\w$£€#<'][^ ]* ",
    "#": r"[$£€]?\d[^ ]* ",
    "...": r"(?:[\w$£€#<'][^ ]* ){0,6}?",
    ".": r"(?:[^\w$£€<'] |$)",
    "^": r"(?:^|(?<=[.,;:!?(-] )|(?<=\band )|(?<=\bbut )|(?<=\bso ))",
}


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
        self._starts = [0, *accumulate(len(word) + 1 for word in self.words)]

    def _add_words(self, start: int, end: int) -> None:
        typed = _WORD.finditer(self.text, start, end)
        found = [(word, it.span()) for it in typed for word in plain_words(it[0])]
        self.words += [word for word, _ in found]
        self.spans += [span for _, span in found]

    def __len__(self) -> int:
        return len(self.words)

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def typed(self, start: int, end: int) -> str:
        """The words from `start` up to `end`, as they were typed."""
        return " ".join(self.text[self.spans[start][0] : self.spans[end - 1][1]].split())

    def plain(self, start: int, end: int) -> str:
        return " ".join(self.words[start:end])

    def has_capital(self, index: int) -> bool:
        """Whether a word other than "I" starts with a capital, in a sentence not all in them."""
        is_word = self.word(index) not in ("", "i", "'s") and not self.text.isupper()
        return is_word and self.text[self.spans[index][0]].isupper()

    def after(self, start: int, pattern: str) -> int:
        """The index after a match of the pattern at `start`, or 0 if there is none."""
        found = _compiled(pattern).match(self._plain, self._starts[min(start, len(self.words))])
        return self._index(found.end()) if found else 0

    def skip(self, start: int, pattern: str) -> int:
        """The index after the pattern if it is at `start`, or else `start`."""
        return self.after(start, pattern) or start

    def follows(self, index: int, pattern: str) -> bool:
        """Whether a match of the pattern ends just before `index`."""
        reach = self._starts[max(0, index - 14)]
        return bool(_compiled(pattern, r"\Z").search(self._plain, reach, self._starts[index]))

    def find(self, pattern: str) -> Iterator[tuple[int, int]]:
        """The start and end of each match."""
        for found in _compiled(pattern).finditer(self._plain):
            yield self._index(found.start()), self._index(found.end())

    def has(self, pattern: str, start: int = 0, end: int | None = None) -> bool:
        last = self._starts[-1 if end is None else min(end, len(self.words))]
        return bool(_compiled(pattern).search(self._plain, self._starts[start], last))

    def _index(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _contacts(text: str) -> list[tuple[int, int, str, str]]:
    if not _HAS_LITERAL.search(text):
        return []
    found = [(it.start, it.end, str(it.kind), it.text) for it in literals(text)]
    found += ((*it.span(), "phone", it[0]) for it in _BARE_PHONE.finditer(text))
    found += ((s, e, "address", " ".join(text[s:e].split())) for s, e in street_addresses(text))
    return sorted(each for each in found if each[2] in CONTACTS)


@cache
def _compiled(pattern: str, ending: str = "") -> re.Pattern[str]:
    pieces = (_SYNTAX.get(piece) or _choice(piece) for piece in _PIECE.findall(pattern))
    return re.compile(f"(?<![^ ])(?:{''.join(pieces)}){ending}")


def _choice(piece: str) -> str:
    listed = words(piece[1:]) if piece[0] == "$" else [piece]
    return f"(?:{'|'.join(map(re.escape, sorted(listed, key=lambda it: (-len(it), it))))}) "
