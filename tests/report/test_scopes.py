"""A page on one customer's receipt, or written under a scope, has nothing of another's."""

from pathlib import Path

import pytest

from claimledger import RestrictedError
from support.reports import page_at, shown, words


def test_a_receipts_page_is_of_the_scopes_that_it_was_read_under(memory):
    memory.define("ceo", cardinality="one")
    for name in ("Dana", "Piet"):
        memory.claim("K", "ceo", name, source="registry")
    own, other = memory.within("u2", also=["policies"]), memory.within("u1")
    other.claim("K", "ceo", "Secret Sam", source="secret chat")
    receipt, theirs = (it.get("K", "ceo").receipt for it in (own, other))
    own.record("Offered.", receipts=[receipt])
    memory.record("Filed.", receipts=[receipt])
    memory.record("Merged with Secret Sam.", receipts=[receipt, theirs])
    memory.within("fraud", also=["u2"]).record("Secret report.", receipts=[receipt])
    memory.decide(memory.as_of().conflicts()[0], "Dana", reason="Secret minutes.")
    assert memory.replay(receipt).changes == ()

    report = memory.report("r.html", receipt=receipt)
    assert (report.scopes, report.verified) == (("u2", "policies"), True)
    assert "secret" not in Path("r.html").read_text("utf-8").lower()
    page = page_at(len(report.stops) - 1)
    assert shown(page)["K", "ceo"][:2] == ("contested", ["Dana", "Piet"])
    assert words(page, "#scopes b, #impact b, #actions b") == [
        "This page is of the scopes u2, policies.",
        "This read stands.",
        "Offered.",
        "Filed.",
    ]
    assert "Not shown: 2 actions that concern another scope" in words(page, "#actions")[0]

    # This scope had no entry when the read was made.
    memory.within("policies").claim("K", "ceo", "Lev", source="list")
    for ledger in (memory, memory.within("fraud", also=["u1", "u2", "policies"])):
        last = len(ledger.report("r.html", receipt=receipt, verify=False).stops) - 1
        assert "secret" not in Path("r.html").read_text("utf-8").lower()
        assert shown(page_at(last))["K", "ceo"][1] == ["Dana", "Lev", "Piet"]
        assert "Lev" in words(page_at(), "#changes")[0]
        assert "scope policies" in words(page_at(last), ".document header")[-1]
    assert memory.within("u2").report("r.html", receipt=receipt).scopes == ("u2",)
    assert "Lev" not in Path("r.html").read_text("utf-8")


def test_a_restricted_ledgers_page_says_that_it_is_not_of_the_whole_nor_verified(memory):
    memory.claim("K", "ceo", "Dana", source="registry")
    assert memory.report("r.html").scopes == ()
    assert not page_at().css("#scopes")
    assert memory.within("u2").report("r.html").scopes == ("u2",)
    assert words(page_at(), "#scopes b") == ["This page is of the scope u2."]
    assert "whole ledger" not in words(page_at(), "#summary")[0]
    assert "written under a scope" in words(page_at(), "#integrity")[0]
    with pytest.raises(RestrictedError, match="verify concerns the whole ledger"):
        memory.within("u2").report("r.html", checkpoint="any", key="any")
