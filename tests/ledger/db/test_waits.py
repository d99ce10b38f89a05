"""Who waits for the writer lock: a read of the past does, and no caller waits for itself."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from datetime import UTC, datetime

import pytest

import claimledger
from claimledger import AsyncLedger, InputError
from support import postgres
from support.faults.children import until
from support.sql import is_postgres

ITSELF = "this call would wait for"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """So that a hang is a failure within seconds."""
    monkeypatch.setattr("claimledger.ledger.db.sqlite_handles.PATIENCE_SECONDS", 10)
    monkeypatch.setattr("claimledger.ledger.db.locks._GRACE_SECONDS", 1)


@pytest.fixture
def db(db):
    return postgres.with_setting(db, "lock_timeout", "10s") if is_postgres(db) else db


def ceo(ledger, name):
    return ledger.claim("K", "ceo", name, source=name)


def test_an_answer_for_a_past_time_is_the_same_during_a_write_and_after(ledger, open_ledger):
    ceo(ledger, "Ada")
    reader = open_ledger("default", read_only=True)
    with ThreadPoolExecutor(1) as pool:
        with ledger.transaction():
            ceo(ledger, "Bo")
            passed = datetime.now(UTC)
            during = pool.submit(lambda: reader.as_of(passed).get("K", "ceo"))
            wait([during], timeout=0.3)
            ceo(ledger, "Cy")
        assert during.result() == reader.as_of(passed).get("K", "ceo")
    assert [side.value for side in during.result().values] == ["Ada", "Bo"]


def test_no_other_read_waits_for_a_writer(ledger):
    first = ceo(ledger, "Ada")
    last = ceo(ledger, "Bo").position
    whens = [None, last, first.claims[0].recorded_at, datetime.now(UTC).date(), datetime.now(UTC)]
    with ThreadPoolExecutor(1) as pool, ledger.transaction():
        ceo(ledger, "Cy")
        positions = [pool.submit(ledger.as_of, when).result(5).position for when in whens]
        assert ledger.as_of(datetime.now(UTC)).position == ledger.position
    assert positions == [last, last, first.position, last, last]


def test_nor_does_a_past_time_of_another_ledger(open_ledger):
    alice, bob = open_ledger("alice"), open_ledger("bob")
    with ThreadPoolExecutor(1) as pool, alice.transaction():
        assert pool.submit(bob.as_of, datetime.now(UTC)).result(5).position == 0


@pytest.mark.parametrize("is_in_transaction", [False, True])
def test_any_row_of_a_generator_may_read_without_a_receipt(ledger, monkeypatch, is_in_transaction):
    monkeypatch.setattr("claimledger.services.claims._ROWS_AHEAD", 0)
    ceo(ledger, "Ada")
    whens = {"L": None, "M": datetime.now(UTC)}
    rows = ({"subject": it, "value": ledger.as_of(whens[it]).require("K", "ceo")} for it in whens)
    with ledger.transaction() if is_in_transaction else nullcontext():
        assert ledger.claim_many(rows, predicate="ceo", source="copy").added == 2


def test_of_two_transactions_that_want_each_others_ledger_one_fails_at_once(ledger, tmp_path):
    both_begun = threading.Barrier(2)

    def work(own, other):
        with own.transaction():
            both_begun.wait()
            return other.get("K", "ceo")

    with claimledger.open(tmp_path / "other.db") as other, ThreadPoolExecutor(2) as pool:
        calls = [pool.submit(work, ledger, other), pool.submit(work, other, ledger)]
        failures = [str(call.exception()) for call in calls if call.exception()]
    assert failures
    assert all(ITSELF in failure for failure in failures)


def test_a_generator_may_read_the_ledger_that_it_is_written_to(ledger):
    ceo(ledger, "Ada")
    ledger.record("wrote", receipts=(ledger.get("K", each).receipt for each in ("ceo", "cfo")))
    rows = ({"subject": name, "value": ledger.require("K", "ceo")} for name in "LM")
    assert ledger.claim_many(rows, predicate="ceo", source="copy").added == 2
    assert [len(each.actions) for each in ledger.as_of().receipts()] == [1, 1, 0, 0]


@pytest.mark.parametrize("is_in_transaction", [False, True])
def test_past_the_rows_that_are_taken_ahead_it_fails_at_once(
    ledger, monkeypatch, is_in_transaction
):
    monkeypatch.setattr("claimledger.services.claims._ROWS_AHEAD", 0)
    rows = ({"subject": "K", "value": ledger.get("K", "ceo").status} for _ in range(2))
    with ledger.transaction() if is_in_transaction else nullcontext():
        with pytest.raises(InputError, match=f"{ITSELF}.*make a list of the rows first"):
            ledger.claim_many(rows, predicate="state", source="s")
        ceo(ledger, "Ada")
    assert len(ledger.as_of().facts()) == 1
    ledger.verify()


def test_in_memory_a_read_and_a_write_do_not_wait_for_each_other(memory, monkeypatch):
    memory.ingest("Ana Roe lives in Cork.", "note")
    with pytest.raises(InputError, match=ITSELF):
        memory.as_of().search("Cork", count_tokens=lambda text: ceo(memory, "Ada").position)
    monkeypatch.setattr("claimledger.services.claims._ROWS_AHEAD", 0)
    rows = ({"subject": "K", "value": memory.position} for _ in range(2))
    with pytest.raises(InputError, match=ITSELF):
        memory.claim_many(rows, predicate="size", source="s")


def test_a_second_handle_fails_at_once_inside_a_transaction(db, ledger, tmp_path):
    (link := tmp_path / "link.db").symlink_to(db)
    spelt_otherwise = f"{db}&application_name=other" if is_postgres(db) else link
    with claimledger.open(spelt_otherwise) as again, ledger.transaction():
        for call in (lambda: again.get("K", "ceo"), lambda: again.as_of(datetime.now(UTC))):
            with pytest.raises(InputError, match=f"{ITSELF}.*the Ledger that opened it"):
                call()
        ceo(ledger, "Ada")
    assert ledger.require("K", "ceo") == "Ada"


def test_another_ledger_of_the_file_fails_at_once_and_of_the_server_works(db, open_ledger):
    alice, bob = open_ledger("alice"), open_ledger("bob")
    with alice.transaction():
        assert bob.as_of(datetime.now(UTC)).get("K", "ceo").status == "unknown"
        for call in (lambda: bob.get("K", "ceo"), lambda: open_ledger("carol")):
            if is_postgres(db):
                assert call()
            else:
                with pytest.raises(InputError, match=f"{ITSELF}.*share one lock"):
                    call()
    assert bob.get("K", "ceo").receipt


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_so_it_does_from_a_task_or_the_loop_of_an_async_transaction(open_ledger):
    plain = open_ledger("bob")
    alice, bob = AsyncLedger(open_ledger("alice")), AsyncLedger(plain)

    async def run():
        async with alice.transaction():
            with pytest.raises(InputError, match=ITSELF):
                await asyncio.create_task(bob.get("K", "ceo"))
            with pytest.raises(InputError, match=ITSELF):
                plain.get("K", "ceo")
            for_afterwards = asyncio.create_task(ceo(bob, "Ada"))
            await asyncio.sleep(0.05)
        return await for_afterwards

    assert asyncio.run(run()).added == 1


def test_calls_that_wait_for_a_transaction_leave_it_the_threads_that_it_needs(ledger, open_ledger):
    front, other = AsyncLedger(ledger), AsyncLedger(open_ledger("other"))

    async def run():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2))
        is_locked = asyncio.Event()

        async def later(call):
            await is_locked.wait()
            return await call()

        waiting = [asyncio.create_task(later(lambda: front.get("K", "ceo"))) for _ in range(40)]
        plain_read = asyncio.create_task(later(front.position))
        async with front.transaction():
            await ceo(front, "Ada")
            is_locked.set()
            await asyncio.sleep(0.05)
            needed = [asyncio.to_thread(int), other.position(), plain_read]
            assert await asyncio.wait_for(asyncio.gather(*needed), 5) == [0, 0, 0]
        return {answer.receipt for answer in await asyncio.gather(*waiting)}

    assert len(asyncio.run(run())) == 40


def test_async_diffs_that_wait_for_a_writer_leave_other_reads_their_threads(ledger, open_ledger):
    ceo(ledger, "Ada")
    front = AsyncLedger(open_ledger("default", read_only=True))

    async def run():
        view = await front.as_of()
        with ThreadPoolExecutor(1) as writer:
            block = ledger.transaction()
            writer.submit(block.__enter__).result()
            passed = datetime.now(UTC)
            waiting = [asyncio.create_task(view.diff(passed)) for _ in range(40)]
            try:
                await asyncio.sleep(0.05)
                return await asyncio.wait_for(view.get("K", "ceo"), 5)
            finally:
                writer.submit(block.__exit__, None, None, None).result()
                await asyncio.gather(*waiting)

    assert asyncio.run(run()).status == "supported"


def test_closing_ends_the_ledgers_threads(tmp_path):
    async def run():
        async with await claimledger.open_async(tmp_path / "a.db") as ledger:
            await asyncio.gather(ledger.position(), ceo(ledger, "Ada"))
        return ledger

    before = set(threading.enumerate())
    closed = asyncio.run(run())
    until(lambda: set(threading.enumerate()) <= before)
    with pytest.raises(InputError, match="has been closed"):
        asyncio.run(closed.position())
