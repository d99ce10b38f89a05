"""A question, as plain text: nothing in it is an operator."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from claimledger.english.index_words import STOP_WORDS
from claimledger.english.messages import CHATTER
from claimledger.english.questions import FILLERS, FIRST_PERSON
from claimledger.ledger.textindex.terms import words, written_words
from claimledger.model.names import LEGAL_FORMS, name_key

_SMALL = FILLERS | CHATTER
_PERSONAL = FIRST_PERSON | {"im", "ive", "us", "you", "your", "u"}
_LONGEST_NAME = 8
_MOST_TOKENS = 100
_SHORT_FORMS = sorted(set(LEGAL_FORMS.values()))

_WHEN = re.compile(
    r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:date|day|week|month|year|time)\b"
    r"|\bhow many (?:day|week|month|year)s\b",
    re.IGNORECASE,
)
_FORMERLY = re.compile(
    r"\b(?:used? to|previous(?:ly)?|former(?:ly)?|originally|initially|at first|before|prior"
    r"|in the past|no longer)\b",
    re.IGNORECASE,
)
_RECALL = re.compile(r"\b(?:did|was|were|had|have (?:I|we))\b", re.IGNORECASE)
# These address the reader, but leave a question as impersonal as it was.
_ASKING = re.compile(
    r"\b(?:(?:can|could|would|do|did) you (?:please )?(?:know|remember|find|say|tell|check)"
    r"|(?:tell|show|give|remind) (?:me|us)|I(?: want|['’]d like| need) to know|thank you)\b"
    r"(?: (?:me|us)\b)?",
    re.IGNORECASE,
)
_MANNERS = re.compile(
    r"\b(?i:hi|hiya|hello|hey|dear|morning|afternoon|evening|thanks|thank you|cheers|regards),?"
    r"(?: (?:Mrs?|Ms|Dr)\.?)?(?: [A-Z][\w'’-]*){1,2}(?=[,.!:\n]|$| [a-z])"
)
# A sentence's first word has a capital anyway, unless the next has one too.
_FIRST_WORD = re.compile(r"(?:^|(?<=[.!?\n]))\W{0,9}[A-Z][\w'’]*+(?! [A-Z])")


class Run(NamedTuple):
    """Consecutive tokens of the question, with the keys that they could have as a name."""

    keys: list[str]
    text: str
    start: int
    end: int


class Query:
    """The words of a question, and what its form shows without a look at the ledger."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.written = written_words(text)
        self.words = [word.casefold() for word in self.written]
        self._capitalised = {word.casefold() for word in self.written if word[0].isupper()}
        # Some people give names no capitals, and some give them to every word.
        cased = [word[0].isupper() for word in self.written[1:] if word[:2] not in ("I", "I'")]
        self.marks_names = any(cased) and not text.isupper()
        # "US" and "WHO" are no small words.
        loud = {word.casefold() for word in self.written if word.isupper() and len(word) > 1}
        small = _SMALL if text.isupper() else _SMALL - loud
        # A question made only of small words still has to find them.
        telling = [word for word in self.words if word not in small] or self.words
        self.telling = list(dict.fromkeys(telling))
        self.asks_when = bool(_WHEN.search(text))
        self.asks_of_former = bool(_FORMERLY.search(text))
        self.is_recall = bool(_RECALL.search(text))
        self.is_first_person = not FIRST_PERSON.isdisjoint(self.words)
        self.is_personal = not _PERSONAL.isdisjoint(words(_ASKING.sub(" ", text)))

    @property
    def within_sentences(self) -> str:
        """The text without the capitals that mark no subject: greetings, and first words."""
        return _FIRST_WORD.sub(" ", _MANNERS.sub(".", self.text))

    def may_be_name(self, word: str) -> bool:
        return not self.marks_names or word.casefold() in self._capitalised

    def runs(self, version: int) -> Iterator[Run]:
        """Each run of tokens that could be a name, with its name keys under format `version`."""
        tokens = [_bare(token) for token in self.text.split()[:_MOST_TOKENS]]
        is_small = [token.lower() in STOP_WORDS and not token.isupper() for token in tokens]
        # Where names have capitals, none starts or ends with a small word that lacks one.
        is_edge = [not (self.marks_names and token in STOP_WORDS) for token in tokens]
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
                if all(is_small[start:end]) or not (is_edge[start] and is_edge[end - 1]):
                    continue
                run = tokens[start:end]
                text = " ".join(run)
                key = name_key(text, version)
                keys = [key]
                # People leave the "Ltd" off.
                last = run[-1].lower()
                is_name = run[-1] != last or not self.marks_names
                if is_name and last not in STOP_WORDS and len(run) <= _LONGEST_NAME // 2:
                    keys += [f"{key} {form}" for form in _SHORT_FORMS]
                yield Run(keys, text, start, end)


def _bare(token: str) -> str:
    return token.strip(",;:!?()[]\"'“”‘’").removesuffix("'s").removesuffix("’s")
