import pytest

from claimledger import InputError


@pytest.fixture
def case(open_ledger):
    ledger = open_ledger(importing=True)
    ledger.ingest(
        "We met. Ana Roe moved to Cork in 2010. All is well.", "form", recorded_at="2024-01-01"
    )
    ledger.ingest(
        "Ana Roe moved to Oslo on 1 June 2024.", "call", time="2024-06-02", recorded_at="2024-07-01"
    )
    return ledger


def test_why_gives_the_full_account_of_an_answer(case):
    case.retract(source="call", reason="another Ana", recorded_at="2024-08-01")
    case.claim(
        "A. Roe", "residence", "Riga", source="crm", valid_from="2020", recorded_at="2024-08-01"
    )
    case.link("A. Roe", "Ana Roe", reason="one passport", recorded_at="2024-08-02")
    view = case.as_of()
    account = view.why("Ana Roe", "residence")
    assert account.answer == view.get("Ana Roe", "residence")
    cork, riga, oslo = account.testimony
    assert (cork.before, cork.claim.citation.quote, cork.after) == (
        "We met. ",
        "Ana Roe moved to Cork in 2010.",
        " All is well.",
    )
    assert (cork.claim.rule, cork.claim.actor, cork.claim.succeeded_by) == (
        "residence.moved",
        "tester",
        riga.claim.id,
    )
    assert (oslo.source_time, oslo.claim.retraction.reason) == ("2024-06-02", "another Ana")
    assert [judgement.reason for judgement in account.judgements] == ["one passport"]
    assert account.to_dict()["definition"]["cardinality"] == "one"
    assert [each.claim.value for each in view.why(cork.claim.id[:8]).testimony] == ["Cork", "Riga"]


def changes(diff):
    return [
        (
            each.kind,
            each.claim and each.claim.value,
            each.cause and each.cause.valid_from,
            each.back_dated,
        )
        for each in diff.changes
    ]


def test_diff_tells_news_from_back_dated_corrections(case):
    assert changes(case.as_of("2024-07-01").diff("2024-01-01")) == [
        ("learned", "Oslo", None, False),
        ("superseded", "Cork", "2024-06-01", False),
    ]
    case.ingest(
        "Ana Roe moved to Oslo on 1 March 2024.", "lease", replaces="call", recorded_at="2024-08-01"
    )
    assert changes(case.as_of().diff("2024-07-31")) == [
        ("corrected", "Oslo", "2024-03-01", True),
        ("superseded", "Cork", "2024-03-01", True),
    ]
    position = case.position
    case.retract(source="lease", reason="forged", recorded_at="2024-09-01")
    assert changes(case.as_of().diff(position)) == [
        ("retracted", "Oslo", None, True),
        ("restored", "Cork", None, True),
    ]
    assert case.as_of().diff(case.position).changes == ()
    assert (
        case.as_of().diff(0, "Lev Marsh").changes == case.as_of().diff(0, None, "ceo").changes == ()
    )
    with pytest.raises(InputError, match="swap them"):
        case.as_of(position).diff(case.position)


def test_diff_follows_conflicts_rulings_and_links(ledger):
    def kinds(since):
        return [each.kind for each in ledger.as_of().diff(since).changes]

    ledger.claim("K", "ceo", "Ada", source="a")
    start = ledger.claim("KW", "ceo", "Ben", source="b").position
    linked = ledger.link("K", "KW", reason="renamed").position
    assert kinds(start) == ["opened", "judged"]
    ledger.claim("K", "ceo", "Ben", source="c")
    ruled = ledger.decide(ledger.as_of().conflicts()[0], "Ben", reason="two say so")
    assert kinds(linked) == ["learned", "ruled"]
    late = ledger.claim("K", "ceo", "Ada", source="a", qualifiers={"again": "yes"})
    assert kinds(ruled.position) == ["learned", "lapsed"]
    ledger.revoke(ruled.ruling, reason="hasty")
    ledger.retract(source="a", reason="wrong")
    assert kinds(late.position) == ["retracted", "retracted", "revoked", "closed"]
