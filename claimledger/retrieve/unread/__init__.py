"""Unread passages: later text that may bear on a value, and from which no claim on it was read.

Start at `passages`, and then `net`, which decides what is later and unread. `texts` finds the
sources that speak for or of a subject, and `sentences` puts their words in one plain form. `topic`
has a predicate's words, with which `values` and `marks` mark a sentence. `signs` decides whether it
casts doubt, `replies` whether it does as an answer, and `hints` whether it does more loosely. The
words are in `english/topics.toml`. `sweep` finds those of a whole ledger, for the queue.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
