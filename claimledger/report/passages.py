"""A quote with the words around it."""

from typing import NamedTuple

from claimledger.model.sources import FRONT_MATTER
from claimledger.report import bounds

# How much of the text on either side of a quote `passage_at` looks at.
REACH = 2 * bounds.CONTEXT


class Passage(NamedTuple):
    """`before` and `after` start and end with "…" where the source goes on."""

    before: str = ""
    quote: str = ""
    after: str = ""


def end_of_front_matter(text: str) -> int:
    return front.end() if (front := FRONT_MATTER.match(text)) else 0


def passage_at(text: str, start: int, end: int, *, is_cell: bool) -> Passage:
    """The passage of a span. A table cell's is its row, since other rows are about others."""
    # The heading shows what the front matter says.
    top = front if (front := end_of_front_matter(text)) <= start else 0
    before = text[max(top, start - bounds.CONTEXT) : start]
    after = text[end : end + bounds.CONTEXT]
    lines = 1 if is_cell else bounds.CONTEXT_LINES
    before, after = "\n".join(before.split("\n")[-lines:]), "\n".join(after.split("\n")[:lines])
    if start - len(before) > top and not is_cell:
        before = (
            "… " + (before.split(" ", 1)[-1] if len(before) == bounds.CONTEXT else before).lstrip()
        )
    if text[end + len(after) : end + REACH].strip() and not is_cell:
        after = (after.rsplit(" ", 1)[0] if len(after) == bounds.CONTEXT else after).rstrip() + " …"
    if end - start > bounds.QUOTE:
        return Passage(before, text[start : start + bounds.QUOTE], " … (the quote goes on)")
    return Passage(before.lstrip(), text[start:end], after.rstrip())
