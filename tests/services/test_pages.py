"""Reads that list things give them by the page, and a page's receipt is of that page."""

import pytest

from claimledger import InputError, Ledger

FIRMS = ("Birch Ltd", "Birch Limited Group", "Fern Ltd", "Larch Ltd", "Rowan Ltd")


def add(ledger: Ledger, firm: str, ceo: str = "Ana Roe") -> None:
    ledger.claim(firm, "ceo", ceo, source=f"letter from {ceo}")


def undermined(ledger: Ledger) -> dict[int, list[str]]:
    return {it.receipt: [d.about for d in it.differences] for it in ledger.as_of().impact()}


def test_pages_add_up_to_the_whole_and_replay(ledger: Ledger) -> None:
    for firm, ceo in zip(FIRMS, ("Ana Roe", "A. Roe", "Ben Oak", "B. Oak", "Cy Yew"), strict=True):
        add(ledger, firm, ceo)
        ledger.get(firm, "ceo")
    view = ledger.as_of(receipts=True)
    for name in ("facts", "entities", "duplicates", "receipts"):
        read = getattr(view, name)
        whole = read()
        pages = [read(limit=1, offset=offset) for offset in range(len(whole))]
        assert len(whole) > 1, name
        assert [item for page in pages for item in page] == list(whole)
        assert [page.truncated for page in pages] == [True] * (len(whole) - 1) + [False]
        replay = ledger.replay(pages[1].receipt)
        assert replay.matches is True
        assert replay.result["items"] == [whole[1].to_dict()]
        assert "limit" not in (ledger.replay(whole.receipt).receipt.arguments or {})
        with pytest.raises(InputError, match="limit"):
            read(limit=0)


def test_a_page_of_facts_has_its_unread_passages(ledger: Ledger) -> None:
    ledger.remember("I live in Leeds. I work at Fern Ltd.", user="Ana Roe", time="2025-01-01")
    ledger.remember("Leeds is behind me, home is by the sea.", user="Ana Roe", time="2025-02-01")
    view = ledger.as_of()
    [last] = view.facts("Ana Roe", limit=1, offset=1)
    assert last.unread
    assert last == view.facts("Ana Roe")[1]


def test_a_page_is_undermined_by_its_own_rows_only(ledger: Ledger) -> None:
    for firm in ("Birch Ltd", "Fern Ltd", "Larch Ltd", "Rowan Ltd"):
        add(ledger, firm)
    view = ledger.as_of(receipts=True)
    first, second = view.facts(limit=2).receipt, view.facts(limit=2, offset=2).receipt
    add(ledger, "Alder Ltd")  # which moves every row along
    assert undermined(ledger) == {first: ["Alder Ltd, ceo"]}
    add(ledger, "Rowan Ltd", "Ben Oak")  # which is no longer on the second page
    assert undermined(ledger) == {first: ["Alder Ltd, ceo"], second: ["Rowan Ltd, ceo"]}
