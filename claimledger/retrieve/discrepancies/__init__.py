"""Sentences that say nearly the same of one subject, and disagree.

sweep            finds them in the whole ledger
shown            finds them for the passages that a search shows
sentences        cuts passages into the sentences that state something
headers          what a source's title and opening say of its subject
tokens, figures  read a sentence as words, names and figures
vocabulary       the word lists
alignment        what two sentences share, and what stands in place of what
differences      whether they differ in a way that matters
subjects         whether they speak of one subject
denials          a speaker's "I have never" against their own earlier words
restatements     two figures from one speaker for what a question asks
findings         drops the pairs that are settled, and cites the rest
"""

from typing import TYPE_CHECKING

from claimledger import lazy

# Within the package, write `import package.module as module`: it skips the deferral, which costs an
# import for each name that is read.
if not TYPE_CHECKING:
    __getattr__ = lazy.submodules(__name__)
