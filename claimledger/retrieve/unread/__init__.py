"""Unread passages: later text that may bear on a value, and from which no claim on it was read.

Start at `passages`. `texts` finds the sources that speak for or of a subject, and `sentences` puts
their words in one plain form. `topic` has a predicate's words, `values` marks its values in a
sentence, and `signs` decides whether the sentence casts doubt. The words themselves are in
`english/topics.toml`.
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
