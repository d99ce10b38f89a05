"""The "mark": a short hash of the word lists and stemmer that the index is built with.

This decides stored bytes: each stored block carries the mark.

A later version may know more words and dates. The mark is what tells an index that such a version
has outgrown from one that has been altered.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from hashlib import sha256
from types import ModuleType

import Stemmer
from sqlalchemy import select

from claimledger.english import index_words
from claimledger.english.dates import context, holidays, words
from claimledger.ledger.db.prefix import Prefix, in_ledger, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import blocks

# The word lists are hashed, but code cannot be. Raise this when a change to the code of `terms`,
# this package or the date grammar, or to `zones.zip`, alters what any passage is filed under.
EDITION = 1

_MARK = re.compile("[0-9a-f]{16}")
_MARKS = select(blocks.c.vocabulary).where(in_ledger(blocks)).distinct()
_OLDEST = Prepared(select(blocks.c.vocabulary).where(ours(blocks), blocks.c.first == 0))
# Enough for a holiday to fall on every day of the week.
_YEARS = range(2020, 2032)


@cache
def current() -> str:
    """This version's mark: a hash of its word lists, holidays, stemmer and `EDITION`."""
    lists = sorted(each for module in (index_words, words, context) for each in _lists_in(module))
    days = sorted((name, list(map(rule, _YEARS))) for name, rule in holidays.HOLIDAYS.items())
    stemmer = Stemmer.version().split(".")[:2]
    return sha256(repr([EDITION, stemmer, lists, days]).encode()).hexdigest()[:16]


def _lists_in(module: ModuleType) -> Iterator[str]:
    """A module's word lists as text, without names or order, so that tidying keeps the hash."""
    for name, value in vars(module).items():
        if name.isupper() and isinstance(value, Mapping | frozenset | list | tuple):
            yield repr(sorted(value.items() if isinstance(value, Mapping) else value))


def others(prefix: Prefix) -> set[str]:
    """The marks of the ledger's blocks that are not this version's."""
    return set(prefix.run(_MARKS).scalars()) - {current()}


def is_mark(text: str) -> bool:
    """Whether a text has the form of a mark, of whichever version."""
    return bool(_MARK.fullmatch(text))


def ask_in_use(prefix: Prefix) -> Callable[[], str]:
    """This version's mark and any other that a section's oldest block has, joined by spaces."""
    rows = prefix.ask(_OLDEST)
    return lambda: " ".join(sorted({current(), *(mark for (mark,) in rows())}))
