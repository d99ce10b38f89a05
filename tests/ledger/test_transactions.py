"""Several writes as one commit, and the asyncio front."""

import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import claimledger
from claimledger import AsyncLedger, InputError, StorageError
from claimledger.ledger.textindex import cache


def like(ledger, value):
    return ledger.claim("Ana Roe", "likes", value, source="chat")


def likes(ledger):
    return {side.value for side in ledger.as_of().get("Ana Roe", "likes").values}


def test_no_one_else_sees_any_of_it_until_it_commits(ledger, open_ledger):
    other = open_ledger("default")
    with ThreadPoolExecutor(1) as pool, ledger.transaction() as same:
        like(same, "tea")
        ledger.ingest("Tor Aasen lives in Oslo.", "note")
        inside = ledger.as_of()
        assert (likes(ledger), len(ledger.search("Oslo").items)) == ({"tea"}, 1)
        assert (other.position, pool.submit(likes, ledger).result()) == (0, set())
        with pytest.raises(InputError, match="another thread"):
            pool.submit(inside.facts).result()
    assert (likes(other), len(inside.facts())) == ({"tea"}, 2)
    ledger.verify()


def test_a_rollback_leaves_no_trace_even_in_a_cache(ledger):
    ledger.ingest("The kettle is red.", "kept")
    earlier = ledger.as_of(receipts=True)
    with suppress(ZeroDivisionError), ledger.transaction():
        ledger.ingest("Tor Aasen lives in Oslo.", "undone")
        like(ledger, "tea")
        inside = ledger.as_of()
        assert inside.search("Oslo").items
        assert earlier.search("kettle").receipt
        raise ZeroDivisionError
    assert ledger.position == earlier.position
    ledger.ingest("Ila Nair lives in Pune.", "next")
    like(ledger, "jazz")
    assert (len(ledger.search("Oslo").items), len(ledger.search("Pune").items)) == (0, 1)
    with pytest.raises(InputError, match="rolled back"):
        inside.facts()
    ledger.verify()


def test_searches_are_cached_again_after_a_transaction(memory):
    with memory.transaction(), memory.transaction():
        like(memory, "tea")
    with memory._store.reading() as prefix:
        assert cache.shelf(prefix) is cache.shelf(prefix)


def test_a_write_or_an_inner_block_that_fails_is_undone_alone(ledger):
    rows = [{"subject": "Ana Roe", "predicate": "likes", "value": f"v{n}"} for n in range(2)]
    with ledger.transaction():
        like(ledger, "tea")
        with pytest.raises(InputError):
            ledger.claim_many([*rows, {}], source="chat")
        with suppress(ZeroDivisionError), ledger.transaction():
            like(ledger, "gin")
            raise ZeroDivisionError
        with ledger.transaction():
            like(ledger, "jazz")
    assert likes(ledger) == {"tea", "jazz"}
    ledger.verify()


def test_after_a_storage_fault_nothing_commits_though_it_was_caught(ledger):
    def carry_on():
        with ledger.transaction():
            like(ledger, "tea")
            with pytest.raises(StorageError), ledger._store.locked() as prefix:
                prefix.connection.exec_driver_sql("DELETE FROM claimledger_entries")

    with pytest.raises(StorageError, match="run all of it again"):
        carry_on()
    assert ledger.position == 0


def test_nothing_is_signed_or_erased_in_a_transaction(memory):
    calls = [memory.close, memory.expire, lambda: memory.checkpoint("key")]
    with memory.transaction():
        for call in (*calls, lambda: memory.erase(source="a", reason="b")):
            with pytest.raises(InputError, match="cannot be part of a transaction"):
                call()


def test_open_async_takes_what_open_takes():
    def arguments(function):
        return [(it.name, it.default) for it in inspect.signature(function).parameters.values()]

    assert arguments(claimledger.open_async) == arguments(claimledger.open)


def test_the_loop_runs_while_a_write_waits_for_the_lock(db):
    async def run():
        async with await claimledger.open_async(db) as ledger:
            is_locked, may_commit = asyncio.Event(), asyncio.Event()

            async def hold():
                async with ledger.transaction():
                    await asyncio.gather(like(ledger, "tea"), like(ledger, "jazz"))
                    is_locked.set()
                    await may_commit.wait()

            holder = asyncio.create_task(hold())
            await is_locked.wait()
            waiter = asyncio.create_task(like(ledger, "gin"))
            await asyncio.sleep(0.05)
            assert (waiter.done(), await ledger.position()) == (False, 0)
            may_commit.set()
            await asyncio.gather(holder, waiter)
            history = await (await ledger.as_of()).history("Ana Roe")
            return [claim.value for claim in sorted(history, key=lambda claim: claim.entry)]

    assert asyncio.run(run()) == ["tea", "jazz", "gin"]


def test_a_cancelled_transaction_rolls_back_and_frees_the_lock(ledger):
    async def run():
        front, has_written = AsyncLedger(ledger), asyncio.Event()

        async def stall():
            async with front.transaction():
                await like(front, "gin")
                has_written.set()
                await asyncio.Event().wait()

        task = asyncio.create_task(stall())
        await has_written.wait()
        task.cancel()
        await like(front, "tea")
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(run())
    assert likes(ledger) == {"tea"}
