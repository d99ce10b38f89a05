"""Each call emits one span, one duration and one record, and none of them has a user's text."""

import asyncio
import inspect
from contextlib import suppress

import pytest
from opentelemetry.trace import StatusCode

import claimledger
from claimledger.facade.calls import LEDGER_CALLS, VIEW_CALLS
from support.telemetry import collecting

MARK = "Zqxmark"


@pytest.fixture
def emitted(caplog):
    with collecting(caplog) as found:
        yield found


def test_a_call_is_told_of_once_with_its_receipt(memory, emitted):
    memory.claim("Kelpworks Ltd", "ceo", "Dana Royle", source="registry")
    answer = memory.get("Kelpworks Ltd", "ceo")
    claim, get = emitted.spans
    assert (claim.name, claim.attributes["claimledger.added"]) == ("claimledger.claim", 1)
    assert dict(get.attributes) == {
        "claimledger.call": "get",
        "claimledger.ledger": "default",
        "claimledger.outcome": "supported",
        "claimledger.position": answer.position,
        "claimledger.receipt": answer.receipt,
        "claimledger.values": 1,
        "claimledger.unread": 0,
    }
    points = emitted.points("claimledger.call.duration")
    assert [(it.attributes["claimledger.call"], it.count) for it in points] == [
        ("claim", 1),
        ("get", 1),
    ]
    assert "claimledger.receipt" not in points[1].attributes
    _, record = emitted.records
    assert f"receipt={answer.receipt} " in record.getMessage()
    assert vars(record)["claimledger.receipt"] == answer.receipt


def test_a_refusal_is_an_outcome_and_a_fault_is_an_error(memory, emitted):
    with pytest.raises(claimledger.RefusedError) as refusal:
        memory.require("Kelpworks Ltd", "ceo")
    with pytest.raises(claimledger.NotFoundError):
        memory.replay(999)
    refused, failed = emitted.spans
    assert refused.attributes["claimledger.outcome"] == "unknown"
    assert refused.attributes["claimledger.receipt"] == refusal.value.receipt
    assert (refused.status.status_code, failed.status.status_code) == (
        StatusCode.UNSET,
        StatusCode.ERROR,
    )
    assert failed.attributes["error.type"] == "NotFoundError"


def test_an_awaited_call_is_within_its_callers_span(memory, emitted):
    async def turn():
        with emitted.tracers.get_tracer("agent").start_as_current_span("turn"):
            twin = claimledger.AsyncLedger(memory)
            await twin.get("Kelpworks Ltd", "ceo")
            await (await twin.as_of()).facts()

    asyncio.run(turn())
    get, facts, outer = emitted.spans
    assert get.parent.span_id == facts.parent.span_id == outer.context.span_id


def test_no_argument_result_or_message_gets_out(emitted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # some calls take the marker for a path
    with claimledger.open(f"{MARK}.db", actor=MARK) as ledger:
        own = ledger.within(MARK)
        for each in (own, ledger):
            each.remember(f"I live in {MARK}. I work at {MARK} Ltd.", user=MARK, thread=MARK)
            each.ingest(f"{MARK} Roe is the CEO of {MARK} Ltd.", MARK, tags={MARK: MARK})
            each.claim(MARK, MARK.lower(), MARK, source=MARK)
        messages = []
        views = [it.as_of(reference=MARK) for it in (own, ledger)]
        for targets, calls in ((views, VIEW_CALLS), ((own, ledger), LEDGER_CALLS)):
            for target, call in ((target, call) for target in targets for call in calls.values()):
                named = {n: it for n, it in call.arguments.items() if it.kind != it.VAR_POSITIONAL}
                needed = [n for n, it in named.items() if it.default is inspect.Parameter.empty]
                for names in (needed, named):
                    before = len(emitted.spans)
                    try:
                        getattr(target, call.name)(**dict.fromkeys(names, MARK.lower()))
                    except Exception as error:
                        messages.append(str(error))
                    assert [it.name for it in emitted.spans[before:]] == [
                        f"claimledger.{call.name}"
                    ]

        def failing(_):
            raise RuntimeError(MARK)

        with suppress(RuntimeError):
            ledger.search(MARK, count_tokens=failing)
    assert emitted.spans[-1].attributes["error.type"] == "RuntimeError"
    assert sum(MARK.lower() in message for message in messages) > 50
    assert len(emitted.records) == len(emitted.spans)
    assert MARK.lower() not in emitted.text().lower()
