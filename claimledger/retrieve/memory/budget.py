"""Sharing one budget among the sections of a context. What is counted is the prompt itself."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.ledger.textindex.memo import Memo
from claimledger.results import Item
from claimledger.results.memory_prompt import SECTIONS, framed_context
from claimledger.retrieve.search.budget import Counter, PlacedItem, abridgements, block

# The order in which sections are filled, each with the most it may take in that round, in percent
# of the budget. Profile and turns get a second round, for what the evidence leaves.
_ROUNDS = (("turns", 30), ("profile", 30), ("items", 100), ("profile", 100), ("turns", 100))


class FittedContext(NamedTuple):
    """The items of each section, the cost of their prompt, and whether any was left out."""

    sections: dict[str, tuple[Item, ...]]
    tokens: int
    is_cut: bool


class _Taken(NamedTuple):
    """An item that fits, with its key in the prompt's order, its `block` and the cost of that."""

    section: str
    item: Item
    when: tuple[int, ...]
    block: str
    cost: int


class ContextBudget:
    """Chooses the items of a context that fit its budget.

    `offered` has each section's items, the most needed first. No quote is ever cut to fit.
    """

    def __init__(
        self,
        memo: Memo,
        offered: Mapping[str, Sequence[PlacedItem]],
        budget: int | None,
        count: Counter,
    ) -> None:
        self._waiting = {section: list(offered[section]) for section in SECTIONS}
        self._memo, self._budget, self._count = memo, budget, count
        self._taken: list[_Taken] = []
        self._shown: set[Hashable] = set()
        self._spent = count("")
        for section, share in _ROUNDS:
            self._fill(section, share)

    def close(self, is_cut: bool, notes: Sequence[str]) -> FittedContext:
        """What was chosen, less the last items taken if the whole prompt is over the budget."""
        is_cut = is_cut or any(self._waiting.values())
        while True:
            sections, blocks = self._numbered()
            tokens = self._count(framed_context(blocks, is_cut, notes))
            if not self._taken:
                return FittedContext(sections, 0, is_cut)
            if self._budget is None or tokens <= self._budget:
                return FittedContext(sections, tokens, is_cut)
            self._taken.pop()
            is_cut = True

    def _fill(self, section: str, share: int) -> None:
        most = None if self._budget is None else self._budget * share // 100
        used, left = 0, list[PlacedItem]()
        for placed in self._waiting[section]:
            if section != "profile" and _shown_as(placed.item) in self._shown:
                continue
            # A conversation with a gap in it would mislead.
            if left and section == "turns":
                left.append(placed)
                continue
            for item in abridgements(placed.item):
                # As in `context_block`, a profile's claims are spelt out.
                spelt = replace(item, contested=True) if section == "profile" else item
                text = block(self._memo, spelt)
                cost = self._count(f"[{item.number}] {text}")
                if most is None or (used + cost <= most and self._has_room(cost)):
                    self._taken.append(_Taken(section, item, placed.when, text, cost))
                    self._shown.add(_shown_as(item))
                    self._spent += cost
                    used += cost
                    break
            else:
                left.append(placed)
        self._waiting[section] = left

    def _has_room(self, cost: int) -> bool:
        return self._budget is None or self._spent + cost <= self._budget

    def _numbered(self) -> tuple[dict[str, tuple[Item, ...]], dict[str, list[str]]]:
        """By section, the items taken and their blocks, numbered in the prompt's order.

        The items of the evidence are listed best first. All else is listed by number.
        """
        sections, blocks, first = {}, {}, 1
        for name in SECTIONS:
            own = [taken for taken in self._taken if taken.section == name]
            order = sorted(range(len(own)), key=lambda place: own[place].when)
            numbers = {at: number for number, at in enumerate(order, first)}
            sections[name] = tuple(
                replace(own[at].item, number=numbers[at], tokens=own[at].cost)
                for at in (range(len(own)) if name == "items" else order)
            )
            blocks[name] = [f"[{numbers[at]}] {own[at].block}" for at in order]
            first += len(own)
        return sections, blocks


def _shown_as(item: Item) -> Hashable:
    """What no two items may share: a passage, or else a claim that has no quote."""
    return item.citation if item.citation.quote is not None else (item.citation, item.claims[0].id)
