"""Shares of one company that add up to over 100%."""

import pytest

from claimledger import Entity

K = "Kelpworks Ltd"


def hold(ledger, holder, share, company=K, predicate="owned_by", source="register", **details):
    qualifiers = {"share": share, **details.pop("qualifiers", {})}
    write = ledger.claim(
        company, predicate, holder, source=source, qualifiers=qualifiers, **details
    )
    return write.claims[0]


def totals(ledger):
    view = ledger.as_of()
    found = view.gaps("shares").items
    assert found == tuple(gap for gap in view.conflicts().gaps if gap.kind == "shares")
    return [gap.total for gap in found]


def test_an_excess_is_cited_and_dated(ledger):
    ana = hold(ledger, "Ana Roe", "60%", valid_from="2020-01-01", valid_to="2024-01-01")
    bo = hold(ledger, "Bo Lind", "55%", valid_from="2022-01-01")
    hold(ledger, "Cy Marsh", "80%", company="Tarn Ltd")
    listing = ledger.as_of(receipts=True).conflicts()
    [gap] = listing.gaps
    assert gap.reason == (
        f"the shares of {K} add up to 115% from 2022-01-01 to 2024-01-01: Ana Roe 60%, Bo Lind 55%"
    )
    assert [claim.id for claim in gap.claims] == [ana.id, bo.id]
    assert ledger.replay(listing.receipt).matches is True
    view = ledger.as_of()
    assert view.conflicts(K, "owned_by").gaps == view.gaps("shares").items == (gap,)
    assert not view.conflicts("Tarn Ltd").gaps
    assert not view.conflicts(predicate="ceo").gaps
    assert not ledger.as_of(valid_at="2024-06-01").conflicts().gaps
    ledger.correct(bo.id, qualifiers={"share": "40%"}, reason="a typo")
    assert totals(ledger) == []


def test_extracted_holdings_are_added_up(memory):
    memory.ingest(f"Ana Roe holds a 70% stake in {K}.", source="one")
    memory.ingest(f"Bo Lind indirectly owns 60% of {K}.", source="two")
    assert totals(memory) == []
    memory.ingest(f"{K} is 45% owned by Norvane Holdings.", source="three")
    assert totals(memory) == ["115%"]


@pytest.mark.parametrize(
    ("predicate", "column", "cells"),
    [
        ("shareholder", "stake", "K,{0},Ana Roe,60%|K,{0},Bo Lind,50%"),
        ("Owns", "percent", "Ana Roe,{0},K,60|Bo Lind,{0},K,50|Bo Lind,{0},Tarn,90"),
        ("backed_by", "part", "K,{0},Ana Roe,60%|K,{0},Bo Lind,50%"),
    ],
)
def test_imported_holdings_are_added_up(memory, tmp_path, predicate, column, cells):
    path = tmp_path / "holders.csv"
    path.write_text(
        f"subject,predicate,value,{column}|{cells}".format(predicate).replace("|", "\n")
    )
    memory.import_table(path)
    if predicate == "backed_by":
        assert totals(memory) == []
        memory.define("backer", chain=["backed_by+"], share="part")
    assert totals(memory) == ["110%"]


@pytest.mark.parametrize(
    "holdings",
    [
        [("Ana", "60%", {"valid_to": "2021"}), ("Bo", "60%", {"valid_from": "2021"})],
        [("Ana", "100%", {"valid_from": "2010"}), ("Bo", "100%", {"valid_from": "2021"})],
        [
            *((name, "50%", {"seen_at": "2020-01-01"}) for name in ("Ana", "Bo")),
            *((name, "50%", {"seen_at": "2023-01-01"}) for name in ("Ana", "Cy")),
        ],
        [
            ("Ana", "80%", {"valid_from": "2010"}),
            ("Ana", "30%", {"valid_from": "2021"}),
            ("Bo", "50%", {"valid_from": "2021"}),
        ],
        [("Ana", "60%", {}), ("Ana", "60%", {"source": "press"})],
        [("Ana", "60%", {}), ("Ana", "70%", {"source": "press"}), ("Bo", "40%", {})],
        [("Norvane Holdings", "60%", {}), ("Norvane Holdings Ltd", "60%", {})],
        [("Norvane", "60%", {}), ("Norvane", "60%", {"predicate": "parent_organization"})],
        [("Norvane", "100%", {}), ("Ana", "60%", {"predicate": "beneficial_owner"})],
        [("Norvane", "100%", {}), ("Ana", "60%", {"qualifiers": {"held": "indirectly"}})],
        [("Norvane", "100%", {}), ("Ana", "60%", {}), ("Ana", "60%", {"company": "Norvane"})],
        [
            ("Ana", "90%", {"qualifiers": {"class": "A"}}),
            ("Bo", "90%", {"qualifiers": {"class": "B"}}),
        ],
        [("Ana", "90%", {}), ("Bo", "90%", {"modality": "hedged"})],
        [("Ana", "90%", {}), ("Bo", "90%", {"negated": True})],
        [("Ana", "66.7%", {}), ("Bo", "16.7%", {}), ("Cy", "16.7%", {})],
        [("Ana", "90%", {"company": Entity(K, "1")}), ("Bo", "90%", {"company": Entity(K, "2")})],
    ],
)
def test_no_alarm_is_false(memory, holdings):
    for holder, share, details in holdings:
        hold(memory, holder, share, **details)
    assert totals(memory) == []


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("share", {"60 55": "115%", "0.6 0.55": "115%", "3/4 1/2": "125%", "60% 55": "115%"}),
        ("stake", {"1 0.2": "120%", "1 1": None, "0.6 0.5 30": None, "0.6 0.5 30%": None}),
        ("share", {"60 55 4000": None, "0.67 0.17 0.17": None, "2/3 1/6 1/6": None}),
        ("shares", {"60 55": None, "60% 55%": "115%"}),
    ],
)
def test_shares_with_no_percent_sign(memory, name, cases):
    memory.claim_many(
        [
            {"subject": f"Firm {case}", "value": holder, "qualifiers": {name: share}}
            for case in cases
            for holder, share in zip(("Ana", "Bo", "Cy"), case.split(), strict=False)
        ],
        predicate="owned_by",
        source="register",
    )
    found = {gap.subject: gap for gap in memory.as_of().gaps("shares").items}
    assert {it: found[it].total for it in found} == {f"Firm {k}": v for k, v in cases.items() if v}
    assert all(("written as" in it.reason) == (name != "shares") for it in found.values())


def test_links_and_judgements_decide_who_is_one(memory):
    hold(memory, "Holder A", "60%"), hold(memory, "Holder B", "41%", company="KW")
    assert totals(memory) == []
    memory.link(K, "KW", reason="one firm")
    assert totals(memory) == ["101%"]
    memory.link("Holder A", "Holder B", reason="one holder")
    assert totals(memory) == []
    hold(memory, "Ida K. Lund", "40%"), hold(memory, "Ida Lund", "40%")
    assert totals(memory) == []
    memory.distinguish("Ida K. Lund", "Ida Lund", reason="cousins")
    assert totals(memory) == ["121%"]
