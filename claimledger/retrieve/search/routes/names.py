"""The "names" route: raises passages that are about a name in the question, or contain it."""

import numpy as np

from claimledger.ledger.textindex.features import FIRST
from claimledger.ledger.textindex.reader import Index
from claimledger.ledger.textindex.topics import names_in, phrase_of
from claimledger.retrieve.search.matches import Matches
from claimledger.retrieve.search.mentions import mentions
from claimledger.retrieve.search.query import Query
from claimledger.retrieve.search.scores import Scores

# How much the words of a name count again, in percent, in a passage that...
_ABOUT_IT = 200
_ABOUT_A_COMMON_WORD = 30
_HAS_IT_WHOLE = 50
# What a source's later passages get of what its first does.
LATER_PASSAGE = 70
# Each thing that a question names deserves a place, however short its name. So the best passage
# about it closes `_CLOSES` percent of its gap to the top score, unless it has no more than `_FAINT`
# percent of that score.
_CLOSES = 90
_FAINT = 20


def favour_names(scores: Scores, index: Index, query: Query, matches: Matches) -> None:
    """Raise the passages whose topic the question names, or that have one of its names in full."""
    named = mentions(index, query.written)
    longer = {phrase_of(name): name for name in names_in(query.text) if len(name) > 1}
    if not named and not longer:
        return
    about, whole = np.zeros((2, index.size), np.int64)
    for words, _, ordinals, is_proper in named:
        percent = _ABOUT_IT if is_proper or not query.marks_names else _ABOUT_A_COMMON_WORD
        worth = matches.worth(words) * percent // 100
        each = np.where(index.flagged(FIRST, ordinals), worth, worth * LATER_PASSAGE // 100)
        about[ordinals] = np.maximum(about[ordinals], each)
    for term, (ordinals, _) in index.hits(longer).items():
        worth = matches.worth(longer[term]) * _HAS_IT_WHOLE // 100
        whole[ordinals] = np.maximum(whole[ordinals], worth)
    scores.add("names", about + whole)
    best = int(scores.total.max(initial=0))
    firsts = sorted({scores.ordered(each.ordinals)[0] for each in named if each.is_proper})
    own = scores.total[firsts]
    scores.add_at("names", firsts, (best - own) * (own * 100 > best * _FAINT) * _CLOSES // 100)
