"""Fitting items into a budget. What is counted is the prompt itself."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.ledger.textindex.memo import Memo
from claimledger.results import Item
from claimledger.results.prompt import block_of, framed

Counter = Callable[[str], int]

_BYTES_PER_TOKEN = 4


def estimate(text: str) -> int:
    """One token for every four bytes of UTF-8, rounded up. It needs no model."""
    return -(-len(text.encode()) // _BYTES_PER_TOKEN)


def block(memo: Memo, item: Item) -> str:
    """The item as the prompt has it, from just after its number. It is kept between reads."""
    return memo.pure(_block, replace(item, number=0, score=0, routes=None, tokens=0))


def _block(item: Item) -> str:
    return block_of(item.to_dict()).partition(" ")[2]


def abridgements(item: Item) -> Iterator[Item]:
    """The item and then, if it already omits some of one claim's rivals, the same with just one."""
    yield item
    if not item.omitted_rivals:
        return
    own = item.claims[: len(item.claims) - len(item.rivals)]
    disputed = {rival.predicate for rival in item.claims[len(own) :]}
    if item.rivals[1:] and sum(c.predicate in disputed for c in own) == 1:
        omitted = item.omitted_rivals + len(item.rivals) - 1
        claims = item.claims[: len(own) + 1]
        yield replace(item, claims=claims, rivals=item.rivals[:1], omitted_rivals=omitted)


class PlacedItem(NamedTuple):
    """An item, with the key `when` that orders it in the prompt."""

    item: Item
    when: tuple[int, ...]


class FittedItems(NamedTuple):
    """The items that fit, the cost of their prompt, and whether any was left out."""

    items: tuple[Item, ...]
    tokens: int
    is_cut: bool


class Budget:
    """Collects search items for as long as the prompt made from them fits in `tokens`.

    An item goes in with its rivals or not at all, so the budget never leaves one side alone.
    """

    def __init__(
        self, memo: Memo, tokens: int | None, count: Counter, searched_for: str | None
    ) -> None:
        self._memo, self._tokens, self._count = memo, tokens, count
        self._searched_for = searched_for
        self._taken: list[PlacedItem] = []
        # The block of each item taken, after its number.
        self._blocks: list[str] = []
        self._spent = count(framed([""], False, searched_for))

    def take(self, placed: PlacedItem) -> bool:
        """Take the item if it fits, and return whether it did."""
        for item in abridgements(placed.item):
            text = block(self._memo, item)
            cost = self._count(f"[{len(self._taken) + 1}] {text}")
            # Counted apart, each part is rounded up. `close` has the last word.
            if self._tokens is None or self._spent + cost <= self._tokens + 1:
                self._spent += cost
                self._blocks.append(text)
                self._taken.append(PlacedItem(replace(item, tokens=cost), placed.when))
                return True
        return False

    def close(self, is_cut: bool) -> FittedItems:
        """The items taken, numbered, less the last ones if the whole prompt is over the budget.

        A tokenizer's count of a whole need not be the sum for its parts, so the whole is counted.
        """
        while True:
            order = sorted(range(len(self._taken)), key=lambda place: self._taken[place].when)
            numbers = {place: number for number, place in enumerate(order, 1)}
            items = [replace(each.item, number=numbers[n]) for n, each in enumerate(self._taken)]
            blocks = [f"[{numbers[place]}] {self._blocks[place]}" for place in order]
            tokens = self._count(framed(blocks, is_cut, self._searched_for))
            if self._tokens is None or tokens <= self._tokens:
                return FittedItems(tuple(items), tokens, is_cut)
            if not self._taken:
                return FittedItems((), 0, is_cut)
            self._taken.pop()
            is_cut = True
