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
        # For each source's name, the entry and the words of its first piece.
        self._versions: dict[Hashable, tuple[int, list[str]]] = {}

    def admits(self, piece: Piece) -> bool:
        """False if another version of the piece's source is here, and differs in any way.

        The longer of the two would be shown, and could be the one that is no longer in force.
        """
        entry, said = self._versions.get(_name(piece), (piece.spot.entry, []))
        return entry == piece.spot.entry or said == _said(piece)

    def add(self, piece: Piece, wording: tuple[str, ...]) -> None:
        if len(wording) > len(self.wording):
            self.wording, self._fullest = wording, len(self._pieces)
        self._pieces.append(piece)
        self._versions.setdefault(_name(piece), (piece.spot.entry, _said(piece)))

    def shown(self) -> tuple[Piece, list[Piece]]:
        """The longest piece, given the score of the best-ranked one, and a list of the others."""
        others = list(self._pieces)
        fullest, best = others.pop(self._fullest), self._pieces[0].spot
        return fullest._replace(
            spot=fullest.spot._replace(score=best.score, routes=best.routes)
        ), others


class Groups:
    """The groups of one search, in the order in which their first pieces were added."""

    def __init__(self) -> None:
        self.all: list[Group] = []
        self._exact: dict[Hashable, Group] = {}
        self._by_voice: dict[Hashable, list[Group]] = defaultdict(list)

    def add(self, piece: Piece) -> None:
        wording, voice = _wording(piece), piece.voice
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
        group = self._exact.get((piece.voice, wording)) if (wording := _wording(piece)) else None
        if group and group.admits(piece):
            group.add(piece, wording)


def _name(piece: Piece) -> Hashable:
    return piece.source.scope, piece.source.name


def _said(piece: Piece) -> list[str]:
    return (piece.citation.quote or "").split()


def _wording(piece: Piece) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(unaccented(piece.citation.quote or "").casefold()))


def _joins(group: Group, wording: tuple[str, ...]) -> bool:
    shorter, longer = sorted((group.wording, wording), key=len)
    if len(shorter) * 100 < len(longer) * _SHARED_PERCENT:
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
