"""What a page says of the rivals and shares that no conflict shows."""

import pytest

from claimledger.report import bounds
from support.reports import page_at, words

SHARES = "The shares of D Ltd add up to 115% from 2020-01-01 to 2021-01-01: Xa 60%, Yb 55%."


def hold(ledger, company, holder, share):
    dates = {"valid_from": "2020-01-01", "valid_to": "2021-01-01"}
    given = {"source": holder, "qualifiers": {"share": share}, **dates}
    return ledger.claim(company, "owned_by", holder, **given)


@pytest.mark.parametrize("entity", [None, "D Ltd"])
def test_each_stop_has_the_gaps_that_conflicts_gives_there_at_any_valid_time(memory, entity):
    hold(memory, "D Ltd", "Xa", "60%")
    wrong = hold(memory, "D Ltd", "Yb", "55%").claims[0]
    for rating in ("AA", "BB"):
        memory.claim("D Ltd", "rating", rating, source=rating)
    memory.retract(wrong.id, reason="Sold.")
    memory.define("rating", cardinality="one")
    stops = memory.report("r.html", entity, valid_at="2030-01-01", verify=False).stops
    kinds = []
    for stop, position in enumerate(stops):
        page, listing = page_at(stop), memory.as_of(position).conflicts(entity)
        kinds.append([it.attributes["data-kind"] for it in page.css(".gap")])
        cited = {it.attributes["href"] for it in page.css(".gap .cite")}
        assert cited == {f"#claim-{it.entry}" for gap in listing.gaps for it in gap.claims}
        assert cited <= {f"#{it.id}" for it in page.css(".exhibit")}
        assert ("but see below" in words(page, "#conflicts")[0]) == bool(listing.gaps)
        assert bool(page.css("#summary .gaps")) == bool(listing.gaps and not entity)
    assert kinds == [[], ["shares"], ["shares"], ["shares", "undefined"], ["undefined"], []]
    page = page_at(3)
    assert words(page, ".gap li > p")[0] == SHARES
    assert "claimledger define rating --cardinality one" in words(page, ".gap")[1]
    if not entity:
        assert "over 100%: D Ltd (115%). Undefined predicates" in words(page, "#summary")[0]
        assert words(page, ".totals tbody th") == ["rating * ≠sources differ", "owned_by *"]


def test_a_holders_page_and_a_receipts_have_the_gaps_of_their_own_timelines(memory):
    for company in ("D Ltd", "E Ltd"):
        hold(memory, company, "Yb", "55%")
        hold(memory, company, "Xa" if company == "D Ltd" else "Zc", "60%")
    for about in ({"entity": "Xa"}, {"receipt": memory.get("D Ltd", "owned_by").receipt}):
        memory.report("r.html", **about, verify=False)
        assert words(page_at(), ".gap li > p") == [SHARES]


def test_a_list_of_gaps_that_is_cut_says_so(memory, monkeypatch):
    monkeypatch.setattr(bounds, "CLAIMS_A_GAP", 1)
    rows = [{"subject": "K", "predicate": f"p{number}"} for number in range(12)]
    for value in "AB":
        memory.claim_many([row | {"value": value} for row in rows], source=value)
    assert "Long lists are cut" in memory.report("r.html", verify=False).omissions[0]
    page = page_at()
    assert words(page, "#summary .gaps")[0].endswith(", and the list is cut.")
    assert words(page, ".gap .more") == ["Not shown: 1 further claim."] * 10
    assert words(page, ".gap li > p")[-1].startswith("and 2 others")
