"""Cuts a text into blocks, and those into runs, so that claims can be marked however they overlap.

Spans count code points, as Python does. No script has to count them in another way.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from claimledger import ViewedClaim
from claimledger.report.passages import end_of_front_matter

_GAP = re.compile(r"\n\s*\n")


class Run(NamedTuple):
    """Words that all the same `claims` quote. Those that a link led to are `in_focus`."""

    text: str
    claims: tuple[ViewedClaim, ...]
    in_focus: bool


class Block(NamedTuple):
    """A paragraph or a row, with the claims whose quotes start in it."""

    runs: list[Run]
    claims: list[ViewedClaim]
    is_front_matter: bool


class _Mark(NamedTuple):
    """A span of the part that is shown. That of the focus has no claim."""

    start: int
    end: int
    claim: ViewedClaim | None


def blocks_of(
    text: str, offset: int, claims: Sequence[ViewedClaim], focus: tuple[int, int]
) -> list[Block]:
    """The blocks of a `text` that starts `offset` characters into its source."""
    spans = [(it.citation.start or 0, it.citation.end or 0, it) for it in claims]
    clipped = (
        _Mark(max(start - offset, 0), min(end - offset, len(text)), claim)
        for start, end, claim in [*spans, (*focus, None)]
    )
    marks = sorted((it for it in clipped if it.start < it.end), key=lambda it: it[:2])
    starts = [mark.start for mark in marks]
    blocks, front = [], 0 if offset else end_of_front_matter(text)
    for start, end in pairwise([0, *_breaks(text, marks, front), len(text)]):
        own = marks[bisect_left(starts, start) : bisect_left(starts, end)]
        runs = list(_runs(text, start, end, own))
        blocks.append(Block(runs, [mark.claim for mark in own if mark.claim], 0 < end <= front + 2))
    return blocks


def _breaks(text: str, marks: list[_Mark], front: int) -> Iterator[int]:
    """Where each block but the first starts: at a paragraph, or at a line in which a quote does.

    So each claim is beside its words. No quote is split.
    """
    starts = [mark.start for mark in marks]
    reach = [0, *accumulate((mark.end for mark in marks), max)]
    at, is_after_gap = 0, False
    for line in text.split("\n"):
        before, after = bisect_left(starts, at), bisect_left(starts, at + len(line))
        if at and (is_after_gap or after > before) and line.strip() and reach[before] <= at:
            yield at
        is_after_gap = not line.strip() or 0 < front == at + len(line)
        at += len(line) + 1


def _runs(text: str, start: int, end: int, marks: list[_Mark]) -> Iterator[Run]:
    edges = sorted({start, end, *(edge for mark in marks for edge in mark[:2])})
    waiting, held = marks[::-1], []
    for left, right in pairwise(edges):
        while waiting and waiting[-1].start <= left:
            held.append(waiting.pop())
        held = [mark for mark in held if left < mark.end]
        claims = tuple(mark.claim for mark in held if mark.claim)
        words = text[left:right].replace("\r\n", "\n").replace("\f", "\n")
        if not held:  # a filing can have a screenful of empty lines
            words = _GAP.sub("\n\n", words if left else words.lstrip("\n"))
        yield Run(words, claims, len(claims) < len(held))
