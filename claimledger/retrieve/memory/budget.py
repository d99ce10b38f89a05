"""Sharing one budget among the sections of a context. What is counted is the prompt itself."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.results import Item
from claimledger.results.memory_prompt import SECTIONS, context_block, context_prompt
from claimledger.retrieve.search.budget import Counter, PlacedItem

# The order in which sections are filled, each with the most it may take in that round, in percent
# of the budget. Profile and turns get a second round, for what the evidence leaves.
_ROUNDS = (("turns", 30), ("profile", 30), ("items", 100), ("profile", 100), ("turns", 100))


class FittedContext(NamedTuple):
    """The items of each section, the cost of their prompt, and whether any was left out."""

    sections: dict[str, tuple[Item, ...]]
    tokens: int
    is_cut: bool


class ContextBudget:
    """Chooses the items of a context that fit its budget.

    `offered` has each section's items, the most needed first. An item is never cut to fit.
    """

    def __init__(
        self, offered: Mapping[str, Sequence[PlacedItem]], budget: int | None, count: Counter
    ) -> None:
        self._waiting = {section: list(offered[section]) for section in SECTIONS}
        self._budget, self._count = budget, count
        self._taken: list[tuple[str, PlacedItem]] = []
        self._spent = count(context_prompt({section: [] for section in SECTIONS}))
        for section, share in _ROUNDS:
            self._fill(section, share)

    def close(self, is_cut: bool, notes: Sequence[str]) -> FittedContext:
        """What was chosen, less the last items taken if the whole prompt is over the budget."""
        is_cut = is_cut or any(self._waiting.values())
        while True:
            sections = self._numbered()
            data = {name: [item.to_dict() for item in items] for name, items in sections.items()}
            tokens = self._count(context_prompt({**data, "truncated": is_cut, "notes": notes}))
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
            if section != "profile" and self._is_shown(placed.item):
                continue
            # A conversation with a gap in it would mislead.
            if left and section == "turns":
                left.append(placed)
                continue
            cost = self._count(context_block(section, placed.item.to_dict()))
            fits = most is None or (used + cost <= most and self._has_room(cost))
            if fits:
                self._taken.append(
                    (section, placed._replace(item=replace(placed.item, tokens=cost)))
                )
                self._spent += cost
                used += cost
            else:
                left.append(placed)
        self._waiting[section] = left

    def _has_room(self, cost: int) -> bool:
        return self._budget is None or self._spent + cost <= self._budget

    def _is_shown(self, item: Item) -> bool:
        """Whether the item's passage, or its claim if it has no quote, is already taken."""
        return any(
            placed.item.citation == item.citation
            and (item.citation.quote is not None or placed.item.claims[0].id == item.claims[0].id)
            for _, placed in self._taken
        )

    def _numbered(self) -> dict[str, tuple[Item, ...]]:
        """The items taken, by section, numbered in the prompt's order.

        The evidence section is listed best first. The other sections are listed by number.
        """
        sections, first = {}, 1
        for name in SECTIONS:
            own = [placed for section, placed in self._taken if section == name]
            order = sorted(range(len(own)), key=lambda place: own[place].when)
            items = {at: replace(own[at].item, number=n) for n, at in enumerate(order, first)}
            sections[name] = tuple(
                items[at] for at in (sorted(items) if name == "items" else order)
            )
            first += len(own)
        return sections
