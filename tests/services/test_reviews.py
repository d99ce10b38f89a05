"""What the console asks of the library: reads that rely on nothing, excerpts, and whole cases."""

import pytest

from claimledger import InputError

TEXT = "Imara Doyle lives in Leeds and has a 🐈.\n\nKelpworks Ltd is headquartered in Aberdeen."


def test_a_review_counts_as_reliance_only_once_an_action_relies_on_it(ledger):
    ledger.claim("K", "ceo", "Ada", source="one")
    looked = ledger.as_of(receipts="review").get("K", "ceo").receipt
    read = ledger.as_of(receipts=True).get("K", "ceo").receipt
    ledger.claim("K", "ceo", "Ben", source="two")

    def counted():
        view = ledger.as_of()
        return view.queue()[0].receipts, [it.receipt for it in view.impact()]

    assert counted() == (1, [read])
    ledger.record("acted on it", receipts=[looked])
    assert counted() == (2, [looked, read])
    assert ledger.replay(looked).matches is True
    ledger.verify()


def test_a_span_gives_part_of_a_text_with_the_claims_that_quote_it(ledger):
    ledger.ingest(TEXT, "note")
    start = TEXT.index("Kelpworks")
    found = ledger.as_of(receipts=True).sources("note", claims=True, span=(start, start + 9))
    assert (found[0].text, [it.value for it in found[0].claims]) == ("Kelpworks", ["Aberdeen"])
    assert ledger.replay(found.receipt).matches is True
    for bad in ([3], [5, 2], [-1, 2], "ab"):
        with pytest.raises(InputError, match="span"):
            ledger.as_of().sources("note", span=bad)


@pytest.mark.parametrize("redact", [False, True])
def test_erasure_reaches_an_excerpt_that_lacks_the_name(ledger, redact):
    ledger.ingest(TEXT, "note")
    found = ledger.as_of(receipts=True).sources("note", span=(12, 26))
    assert found[0].text == "lives in Leeds"
    ledger.erase(entity="Imara Doyle", redact=redact, reason="asked")
    assert "Leeds" not in str(ledger.replay(found.receipt).result)


def test_sources_are_paged_from_the_last(ledger):
    for name in "abcde":
        ledger.ingest(f"Text {name}.", name)
    pages = [ledger.as_of().sources(limit=2, offset=offset) for offset in (0, 2, 4, 6)]
    assert ["".join(it.name for it in page) for page in pages] == ["de", "bc", "a", ""]
    assert [page.truncated for page in pages] == [True, True, False, False]


def test_a_case_has_the_receipts_that_its_actions_relied_on(ledger):
    ana = ledger.within("ana")
    own = ana.as_of(reference="loan").get("K", "ceo").receipt
    bare, hidden = (ana.as_of(receipts=True).get("K", "ceo").receipt for _ in "12")
    ana.record("lent", receipts=[bare], reference="loan")
    ledger.record("looked into it", receipts=[hidden], reference="loan")
    assert [it.id for it in ledger.as_of().receipts(reference="loan")] == [own]
    assert [it.id for it in ledger.as_of().receipts(case="loan")] == [own, bare, hidden]
    seen = [it.id for it in ana.as_of().receipts() if it.actions]
    assert [it.id for it in ana.as_of().receipts(case="loan")] == [own, *seen]
    assert not ledger.within("bo").as_of().receipts(case="loan")
