"""A question, as plain text: nothing in it is an operator."""

from collections.abc import Iterator
from typing import NamedTuple

from claimledger.algebra.checks import check_text
from claimledger.algebra.names import LEGAL_FORMS, name_key
from claimledger.ledger.terms import word_term, words

QUERY_LIMIT = 10_000
_LONGEST_NAME = 8

_STOP_WORDS = frozenset(
    """
    a about after all also am an and any are as at be been before being but by can could did didn't
    do does doesn't don't for from had has have he her hers him his how i i'm if in into is isn't it
    it's its me my no not now of on or our she should so some than that the their them then there
    these they this those to us was we were what what's when where where's which while who who's
    whom whose why will with would you your
    """.split()
)


class Mention(NamedTuple):
    """A run of the question's words that may be a name."""

    key: str
    start: int
    end: int


class Query:
    def __init__(self, text: object) -> None:
        self.text = check_text(text, "the query", limit=QUERY_LIMIT)
        plain = words(self.text)
        # A question made only of common words still has to find them.
        telling = [word for word in plain if word not in _STOP_WORDS] or plain
        self.terms = frozenset(map(word_term, telling))
        self.all_terms = frozenset(map(word_term, plain))

    def mentions(self) -> Iterator[Mention]:
        tokens = [_bare(token) for token in self.text.split()]
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + _LONGEST_NAME, len(tokens)) + 1):
                run = tokens[start:end]
                if all(token.lower() in _STOP_WORDS and not token.isupper() for token in run):
                    continue
                key = name_key(" ".join(run))
                yield Mention(key, start, end)
                # People leave the "Ltd" off.
                if run[-1].lower() not in _STOP_WORDS and len(run) <= _LONGEST_NAME // 2:
                    yield from (Mention(f"{key} {form}", start, end) for form in _SHORT_FORMS)


_SHORT_FORMS = sorted(set(LEGAL_FORMS.values()))


def _bare(token: str) -> str:
    return token.strip(",;:!?()[]\"'“”‘’").removesuffix("'s").removesuffix("’s")
