"""Words that are in a text and that its writer does not assert.

`struck`, `boxes`, `prompts`, `retypings` and `slips` each find words that give no claim. They are
blanked, not cut out, so that offsets hold. `reach` bounds a box's words within running text.
`voices` finds what is someone else's, or only supposed.
"""

import re
from collections.abc import Iterable

from claimledger.english.markup import without_tags
from claimledger.extract.extraction import Span
from claimledger.extract.grammar.unsaid.boxes import unticked
from claimledger.extract.grammar.unsaid.prompts import prompts
from claimledger.extract.grammar.unsaid.retypings import retypings
from claimledger.extract.grammar.unsaid.slips import slips
from claimledger.extract.grammar.unsaid.struck import struck


def without_unsaid(text: str) -> str:
    """The text with spaces in place of every word that it does not assert."""
    for find in (struck, prompts, unticked):
        text = _blanked(text, find(text))
    for find in (retypings, slips):
        # Tags would hide where a slip's sentence starts and ends.
        text = _blanked(text, find(without_tags(text)))
    return text


def _blanked(text: str, spans: Iterable[Span]) -> str:
    """Line ends are kept, and so are the bars between a table's cells."""
    if not (ordered := sorted(spans)):
        return text
    pieces, done = [], 0
    for start, end in ordered:
        if end > (start := max(start, done)):
            pieces += [text[done:start], re.sub(r"[^\n|]", " ", text[start:end])]
            done = end
    return "".join([*pieces, text[done:]])
