"""An entry written under a fast clock leaves the log ahead of the time, and moves nothing else."""

from datetime import UTC, datetime, timedelta
from time import time_ns
from types import SimpleNamespace

import pytest

import claimledger
from claimledger import ErasureBlockedError, RefusedError

TODAY, NEXT_YEAR = "2025-03-01T12:00Z", "2026-03-01T12:00Z"


@pytest.fixture
def ahead(ledger, clock):
    clock(TODAY)
    ledger.retain("kyc", at_least=180, at_most=200)
    ledger.ingest("Ana Roe lives in Cork.", "form", retention="kyc")
    ledger.claim("K", "limit", "$5", source="bank", valid_from="2025-09-01")
    clock(NEXT_YEAR)
    ledger.get("Ana Roe", "residence")
    clock(TODAY)
    return ledger


def test_nothing_expires_until_the_clock_has_caught_up_and_the_log_says_why(ahead, clock):
    why = "the clock, which reads 2025-03-01 12:00Z though the log has reached 2026-03-01 12:00Z"
    assert [block[: len(why)] for block in ahead.expire(dry_run=True).blocked_by] == [why]
    head = ahead.position
    with pytest.raises(ErasureBlockedError, match=why):
        ahead.expire()
    assert ahead.as_of().log()[-1].body == {"blocked_by": [head]}
    assert len(ahead.as_of().sources("form")) == 1
    clock(NEXT_YEAR)
    assert ahead.expire().sources == ("form",)
    ahead.verify()


def test_a_minimum_term_runs_by_the_clock(ahead, clock):
    with pytest.raises(ErasureBlockedError, match="keeps a source until 2025-08-28"):
        ahead.erase(source="form", reason="asked")
    clock("2025-08-29T00:00Z")
    assert ahead.erase(source="form", reason="asked").sources == ("form",)


def test_what_holds_now_is_judged_by_the_clock(ahead):
    ahead.claim("K", "ceo", "Ada", source="registry")
    for view in (ahead.as_of(), ahead.as_of("2025-03-01"), ahead.as_of(ahead.position)):
        assert view.valid_at == "2025-03-01T12:00:00Z"
        assert view.get("K", "limit").status == "unknown"
        assert view.get("K", "ceo").status == "supported"


def test_what_is_stamped_now_is_stamped_by_the_clock(ahead):
    ahead.remember("I moved to Oslo yesterday.", user="Lev Marsh")
    ahead.prefer("Lev Marsh", "seat", "aisle")
    for text in ("Be kind.", "Be brief."):
        ahead.set_procedure("triage", text)
    answers = [ahead.get("Lev Marsh", each) for each in ("residence", "prefers_seat")]
    starts = [answer.values[0].claims[0].valid_from for answer in answers]
    assert starts == ["2025-02-28", "2025-03-01T12:00:00Z"]
    assert ahead.procedure("triage").text == "Be brief."
    assert ahead.set_procedure("triage", "Be brief.").duplicate
    ahead.retract(source="triage", reason="withdrawn")
    assert ahead.procedure("triage").text is None


@pytest.mark.parametrize("subject", ["Ana Roe", "Lev Marsh"], ids=["before", "after"])
def test_a_claim_from_before_or_after_the_jump_is_fresh_and_then_ages(ahead, clock, subject):
    ahead.claim("Lev Marsh", "residence", "Cork", source="call")
    ahead.as_of(ahead.position, receipts=True).facts()
    fresh = ahead.require(subject, "residence", max_age="1d")
    for later in ("2025-05-01T00:00Z", "2026-03-02T00:00Z"):
        clock(later)
        with pytest.raises(RefusedError, match="last confirmed at 2025-03-01T12:00:00Z"):
            ahead.require(subject, "residence", max_age="30d")
    assert (fresh, ahead.replay(fresh.receipt).matches) == ("Cork", True)


def test_a_clock_that_is_set_back_a_moment_hides_no_write(ledger, clock):
    clock("2025-03-01T12:00:02Z")
    ledger.prefer("Ana Roe", "seat", "aisle")
    clock("2025-03-01T12:00:00Z")
    assert ledger.require("Ana Roe", "prefers_seat") == "aisle"
    assert ledger.expire().blocked_by == ()


def test_on_postgres_a_hosts_fast_clock_counts_for_nothing(postgres_db, monkeypatch):
    a_year_fast = SimpleNamespace(time_ns=lambda: time_ns() + 365 * 86_400 * 10**9)
    with claimledger.open(postgres_db) as ledger:
        ledger.retain("kyc", at_least=180, at_most=200)
        ledger.ingest("Ana Roe lives in Cork.", "form", retention="kyc")
        monkeypatch.setattr("claimledger.ledger.log.positions.time", a_year_fast)
        assert ledger.require("Ana Roe", "residence", max_age="1d") == "Cork"
        assert ledger.expire().sources == ()
        view = ledger.as_of()
        assert max(map(datetime.fromisoformat, (view.known_at, view.valid_at))) <= datetime.now(UTC)


def test_but_one_that_is_a_moment_ahead_has_its_own_now_and_a_settled_past(
    postgres_db, monkeypatch
):
    ahead = SimpleNamespace(time_ns=lambda: time_ns() + 300_000_000)
    monkeypatch.setattr("claimledger.ledger.log.positions.time", ahead)
    with claimledger.open(postgres_db) as ledger:
        now = datetime.now(UTC) + timedelta(milliseconds=300)
        ledger.claim("K", "ceo", "Ada", source="registry", valid_from=now)
        assert ledger.get("K", "ceo").status == "supported"
        then = ledger.as_of(now).position
        ledger.claim("K", "ceo", "Bo", source="press")
        assert ledger.as_of(now).position == then
