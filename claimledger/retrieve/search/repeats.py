"""Passages that say the same thing, gathered so that they take one place.

A changed word, figure or name makes a different passage, however long the rest is: "approved" for
"rejected" is the very thing that must not be folded away. So one repeats another only if its words
are all in the other, in order, and what it leaves out is short and qualifies nothing.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from itertools import chain

from claimledger.english.index_words import ARTICLES
from claimledger.english.questions import QUALIFIERS
from claimledger.ledger.textindex.memo import Memo
from claimledger.ledger.textindex.terms import unaccented
from claimledger.retrieve.search.items import Piece

_SHARED_PERCENT = 80
_COMPARED = 50
# Words and figures, the signs that change what a figure means, and a table's bars and ticks.
_TOKEN = re.compile(r"[^\W\d]++(?:'\w+)*+|-?\d+(?:[.,:/]\d+)*|[$€£¥₹%<>=≠+?|✓✔✗✘☐☑☒]|(?<=\S)\t++")


class Group:
    """Pieces that say the same thing. `wording` is the tokens of the longest."""

    def __init__(self) -> None:
        self.wording: tuple[str, ...] = ()
        self._pieces: list[Piece] = []
        self._fullest = 0
        # For each source's name, its first piece.
        self._versions: dict[Hashable, Piece] = {}

    def admits(self, piece: Piece) -> bool:
        """False if another version of the piece's source is here, and differs in any way.

        The longer of the two would be shown, and could be the one that is no longer in force.
        """
        first = self._versions.get(_name(piece), piece)
        return first.spot.entry == piece.spot.entry or _said(first) == _said(piece)

    def add(self, piece: Piece, wording: tuple[str, ...]) -> None:
        if len(wording) > len(self.wording):
            self.wording, self._fullest = wording, len(self._pieces)
        self._pieces.append(piece)
        self._versions.setdefault(_name(piece), piece)

    def shown(self) -> tuple[Piece, list[Piece]]:
        """The longest piece, given the score of the best-ranked one, and a list of the others."""
        if len(self._pieces) == 1:
            return self._pieces[0], []
        others = list(self._pieces)
        fullest, best = others.pop(self._fullest), self._pieces[0].spot
        return fullest._replace(
            spot=fullest.spot._replace(score=best.score, routes=best.routes)
        ), others


class Groups:
    """The groups of one search, in the order in which their first pieces were added."""

    def __init__(self, memo: Memo) -> None:
        self._memo = memo
        self.all: list[Group] = []
        self._exact: dict[Hashable, Group] = {}
        self._by_voice: dict[Hashable, list[Group]] = defaultdict(list)

    def add(self, piece: Piece) -> None:
        wording, voice = self._wording(piece), piece.voice
        group = None
        if wording:
            near = (each for each in self._by_voice[voice][:_COMPARED] if _joins(each, wording))
            exact = [self._exact[voice, wording]] if (voice, wording) in self._exact else []
            group = next((each for each in chain(exact, near) if each.admits(piece)), None)
        if group is None:
            group = Group()
            self.all.append(group)
            self._by_voice[voice].append(group)
        self._exact[voice, wording] = group
        group.add(piece, wording)

    def add_if_a_copy(self, piece: Piece) -> None:
        wording = self._wording(piece)
        group = self._exact.get((piece.voice, wording)) if wording else None
        if group and group.admits(piece):
            group.add(piece, wording)

    def _wording(self, piece: Piece) -> tuple[str, ...]:
        return self._memo.pure(_wording, piece.citation.quote or "")


def _name(piece: Piece) -> Hashable:
    return piece.source.scope, piece.source.name


def _said(piece: Piece) -> list[str]:
    return (piece.citation.quote or "").split()


def _wording(quote: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(unaccented(quote).casefold()))


def _joins(group: Group, wording: tuple[str, ...]) -> bool:
    shorter, longer = group.wording, wording
    if len(longer) < len(shorter):
        shorter, longer = longer, shorter
    if len(shorter) * 100 < len(longer) * _SHARED_PERCENT:
        return False
    if shorter[0] not in longer[: len(longer) - len(shorter) + 1]:
        return False
    matched = 0
    for word in longer:
        if matched < len(shorter) and word == shorter[matched]:
            matched += 1
        elif (
            word in QUALIFIERS
            or word.endswith("n't")
            or (0 < matched < len(shorter) and word not in ARTICLES)
        ):
            return False
    return matched == len(shorter)
